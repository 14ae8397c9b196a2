"""Unsent text whose form has disappeared, kept at the top of the page until used or discarded."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import streamlit as st

from shelf_workshop.desk import Desk
from shelf_workshop.widgets import navigation, refusals, text, typed
from shelf_workshop.widgets.forms import Form
from shelf_workshop.widgets.typed import Origin
from shelf_workshop.workshop.commands import agreeing, discussion, dossier
from shelf_workshop.workshop.commands.base import Command


class _Destination(NamedTuple):
    """A place to save unsent text: how the page offers it, and the command that saves it."""

    button: str
    explanation: str
    receipt: str
    command: Callable[[str], Command]


def show(desk: Desk) -> None:
    """Show any unsent text whose form has disappeared, with buttons to save or discard it.

    Also offer to restore a draft that was just discarded. Call this last, when the page has drawn
    all its fields.
    """
    for origin in _left_behind(desk):
        with st.container(border=True, key=origin.key):
            _draw_leftover(desk, origin)
    _offer_restore(desk)


def _left_behind(desk: Desk) -> list[Origin]:
    """Return the origins of unsent text whose forms have gone, and update the stored origins."""
    tab = typed.tab()
    step = desk.view.step.id
    left = []
    for origin in typed.origins(desk):
        if not origin.words(desk):
            desk.keep_draft(origin.key, None)
        elif origin.name in tab.drawn:
            replace(origin, step=step, is_left=False).keep(desk)
        elif origin.is_left or _was_taken_away(desk, origin):
            replace(origin, is_left=True).keep(desk)
            left.append(origin)
    tab.fingerprint = desk.fingerprint
    tab.drawn_before, tab.rescued = set(), set()
    return left


def _was_taken_away(desk: Desk, origin: Origin) -> bool:
    """Return whether the meeting removed the form, as opposed to its user leaving the page."""
    tab = typed.tab()
    if origin.name in tab.drawn_before and tab.fingerprint != desk.fingerprint:
        return True
    here = origin.section == navigation.showing("section")
    return origin.name in tab.rescued or (here and origin.step != desk.view.step.id)


def _draw_leftover(desk: Desk, origin: Origin) -> None:
    form = Form(desk, origin.form)
    about = f" about “{origin.about}”" if origin.about else ""
    said = f"The page moved on while you were writing{about}."
    text.notice(said, "warning", "This has not been sent.")
    draw_field = form.passage if origin.is_passage else form.line
    draw_field(origin.field, origin.label)

    destination = _destination(desk, origin)

    def use() -> None:
        form.collect()
        words = form[origin.field] or ""
        if destination and desk.send(f"{origin.key}-use", lambda: destination.command(words)):
            form.discard(origin.field)
            st.toast(destination.receipt)

    with st.container(horizontal=True, vertical_alignment="center"):
        if origin.section and origin.section != navigation.showing("section"):
            navigation.go_button("Go back to it", "section", origin.section, f"{origin.key}-back")
        if destination:
            st.button(destination.button, key=f"{origin.key}-use", on_click=use)
        form.cancel("Discard it", only=origin.field)
    if destination:
        text.say(destination.explanation, style="quiet")
    refusals.show(f"{origin.key}-use")


def _destination(desk: Desk, origin: Origin) -> _Destination | None:
    """Return where unsent text can be saved, which depends on where it was typed."""

    def with_subject(words: str) -> str:
        return f"{origin.about}: {words}" if origin.about and words.strip() else words

    if desk.view.me:
        if not desk.view.dossier_is_open:
            return None
        return _Destination(
            "Send it to the team",
            "If you send it, it will appear in the record without your name.",
            "Sent to the team.",
            lambda words: dossier.comment(with_subject(words), aside=True),
        )
    if origin.explains in desk.view.findings:
        return _Destination(
            "Save the reasons",
            f"They will be saved as the reasons for the values of “{origin.about}”.",
            "The reasons are saved.",
            lambda words: agreeing.explain(
                origin.explains, origin.attempt, words, add=not origin.is_edit
            ),
        )
    titles = {line.step.id: line.title for line in desk.console.agenda}
    step = origin.step if origin.step in titles else desk.view.step.id
    return _Destination(
        "Add it as a note",
        f"The note will go under “{titles[step]}”.",
        "The note is added.",
        lambda words: discussion.write_note(step, with_subject(words)),
    )


def _offer_restore(desk: Desk) -> None:
    """Draw a button that restores the drafts just discarded on this page, if there are any."""
    tab = typed.tab()
    if (discarded := tab.discarded) is None or discarded.place != typed.place(desk):
        return

    def restore() -> None:
        for name, draft in discarded.drafts.items():
            desk.keep_draft(name, draft)
        tab.discarded = None

    with st.container(horizontal=True, vertical_alignment="center", key="discarded"):
        text.say("What you typed was discarded.")
        st.button("Bring it back", key="undiscard", on_click=restore)
