"""Drawing one question about a file, with the means to go back or to change any answer."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import streamlit as st

from shelf_workshop.files.trial_upload.dialogue import (
    REFUSED,
    Answered,
    Dialogue,
    Question,
    saved_answer,
)
from shelf_workshop.widgets import text
from shelf_workshop.widgets.binding import bound
from shelf_workshop.widgets.forms import Form
from shelf_workshop.widgets.labels import is_plain

MAX_BUTTONS, MAX_BUTTON_LENGTH = 9, 70
MORE = "Something else…"
# The form's fields for the answer that is being changed, and for a question shown in full.
_OPENED, _IN_FULL = "changing", "in-full"


def reopened(form: Form, dialogue: Dialogue) -> Answered | None:
    """Return the earlier answer that the user has chosen to change, if any."""
    return dialogue.answered.get(form[_OPENED] or "")


def draw(form: Form, question: Question[Any], now: Sequence[str] = ()) -> None:
    """Draw a question, whose answer is saved in the form. `now` is any answer that it has."""

    def answer(labels: Sequence[str]) -> None:
        form.collect()
        form.retype(**{question.id: saved_answer(labels), _OPENED: None, _IN_FULL: None})

    text.heading(question.wording, 3)
    if question.note:
        text.say(question.note)
    key = form.key(question.id)
    if question.fields:
        _text_fields(form, question)
        if question.problem:
            form.update(**{question.id: REFUSED})
            text.notice(question.problem, "problem")
        press = partial(answer, list(question.options))
        st.button("Go on", key=key, on_click=press, type="primary")
    elif question.takes_several:
        chosen = st.multiselect("Your answer", list(question.options), now, key=f"{key}-several")
        st.button(
            "Go on",
            key=key,
            on_click=lambda: answer(st.session_state[f"{key}-several"]),
            type="primary",
            disabled=not (chosen or question.may_be_empty),
        )
    else:
        if now:
            text.say(f"The current answer is: {now[0]}", style="quiet")
        _one_answer(form, question, answer)


def _text_fields(form: Form, question: Question[Any]) -> None:
    for field in question.fields:
        if field.caption:
            text.say("", field.caption)
        visibility = "collapsed" if field.caption else "visible"
        form.line(
            field.name, field.label, placeholder=field.placeholder, label_visibility=visibility
        )


def _one_answer(
    form: Form, question: Question[Any], answer: Callable[[Sequence[str]], None]
) -> None:
    """Draw the likely answers as buttons, or all of them in a list that can be searched."""

    def chosen(label: str | None) -> None:
        if label == MORE:
            form.retype(**{_IN_FULL: question.id})
        elif label is not None:
            answer([label])

    labels = list(question.shortlist or question.options)
    if len(labels) < len(question.options):
        labels.append(MORE)
    # A button's label is Markdown, so only a list can show every kind of text from a file.
    are_plain = all(len(each) <= MAX_BUTTON_LENGTH and is_plain(each) for each in labels)
    key = form.key(question.id)
    if are_plain and len(labels) <= MAX_BUTTONS and form[_IN_FULL] != question.id:
        binding = bound(f"{key}-buttons", None, chosen)
        st.pills("Your answer", labels, label_visibility="collapsed", wrap=True, **binding)
    else:
        options = list(dict.fromkeys([*question.shortlist, *question.options]))
        st.selectbox("Your answer", options, None, **bound(f"{key}-list", None, chosen))


def navigation(form: Form, dialogue: Dialogue, leave: Callable[[], None]) -> None:
    """Draw the button that goes back a question, and the list of every answer so far.

    From the first question, the way back is to `leave` the file.
    """
    given = [each.question.id for each in dialogue.answered.values() if each.chose]

    def back() -> None:
        form.collect()
        if form[_IN_FULL]:
            form.retype(**{_IN_FULL: None})
        else:
            undone = [] if reopened(form, dialogue) else given[-1:]
            form.retype(**dict.fromkeys([_OPENED, *undone]))

    def change(topic: str | None) -> None:
        form.collect()
        form.retype(**{_OPENED: None if topic == "file" else topic, _IN_FULL: None})
        if topic == "file":
            leave()

    topics = {id: _describe(each) for id, each in dialogue.answered.items()}
    topics["file"] = "Use another file"
    with st.container(horizontal=True, vertical_alignment="bottom", key="earlier-answers"):
        if given or form[_IN_FULL] or reopened(form, dialogue):
            # Its key changes with the question, so that a double click goes back only once.
            st.button("Back", key=form.key(f"back-{len(given)}"), on_click=back)
        else:
            st.button("Use another file", key=form.key("leave"), on_click=leave)
        st.selectbox(
            "Change how the file is read",
            list(topics),
            None,
            format_func=lambda topic: topics.get(topic, topic),
            placeholder="Columns, names, weights, filters…",
            **bound(form.key("change"), None, change),
        )


def _describe(answered: Answered) -> str:
    question = answered.question
    if question.fields:
        return question.topic
    return f"{question.topic}: {', '.join(answered.labels) or 'None'}"
