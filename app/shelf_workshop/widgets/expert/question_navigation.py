"""An expert's navigation among the questions: which is open, which are done, and the menu."""

from functools import partial

import streamlit as st

from shelf_workshop.desk import Desk
from shelf_workshop.presentation.answers import limit
from shelf_workshop.widgets import navigation, text
from shelf_workshop.widgets.entry import answer_form
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.questions.quantities import Quantity

_CHOICE = "open-question"


def _selection_key(desk: Desk, quantity: str) -> str:
    """Return a key for a question that changes with each answer, so that a selection expires."""
    return f"{quantity} {len(desk.me.tasks[quantity].history.given)}"


def _is_begun(desk: Desk, quantity: str) -> bool:
    return answer_form(desk, desk.me, desk.view.findings[quantity].quantity).is_begun


def open_question(desk: Desk) -> Findings | None:
    """Return the findings of the question to show the expert, or None if there is none left.

    This is the one that they chose, or else one half answered, or else the next unanswered. A
    question that closed without their answer is shown only if they choose it.
    """
    me, chosen = desk.me, Form(desk, _CHOICE)["question"]
    owed = me.outstanding
    answerable = (q for q in desk.view.findings if me.tasks[q].round and q not in me.missed)
    begun = [q for q in answerable if _is_begun(desk, q)]
    order = [
        *(q for q in (*owed, *begun, *me.missed) if _selection_key(desk, q) == chosen),
        *(q for q in owed if q in begun),
        *owed,
        *begun,
    ]
    return desk.view.findings[order[0]] if order else None


def last_saved(desk: Desk) -> Quantity | None:
    """Return the quantity that the expert answered most recently, or None if there is none.

    A new tab does not know the order, and takes the last answered one in the list.
    """
    counts = {q: len(t.history.given) for q, t in desk.me.tasks.items() if t.history.has_answered}
    key = f"saved-in-{'practice' if desk.is_practice else 'earnest'}"
    before = st.session_state.get(key, {})
    latest = sorted(
        dict.fromkeys(q for q in (*before, *counts) if q in counts),
        key=lambda q: counts[q] != before.get(q),
    )
    st.session_state[key] = {q: counts[q] for q in latest}
    return desk.view.findings[latest[-1]].quantity if latest else None


def go_to(desk: Desk, quantity: str) -> None:
    """Open a question on the expert's page, keeping whatever they typed for other questions."""
    for q, findings in desk.view.findings.items():
        form = answer_form(desk, desk.me, findings.quantity)
        if q == quantity and desk.me.tasks[q].history.has_answered:
            form.update(opened=True)
        elif form.is_begun and not form.is_changed:
            form.discard()
    Form(desk, _CHOICE).retype(question=_selection_key(desk, quantity))


def leave(desk: Desk) -> None:
    """Forget which question the expert chose, keeping whatever they typed for it."""
    Form(desk, _CHOICE).discard()


def missed_questions(desk: Desk) -> None:
    """List the questions that closed before the expert answered, with a button to answer each."""
    if not desk.me.missed:
        return

    def answer(quantity: str) -> None:
        go_to(desk, quantity)
        navigation.go("section", "now")

    text.heading("Questions that closed before you answered", 3)
    text.say(
        "If you answer one of these, the record will list your answer separately, and it will "
        "count only if the facilitator reopens the result."
    )
    for q in desk.me.missed:
        with st.container(horizontal=True, vertical_alignment="center", key=f"row-missed-{q}"):
            text.say(desk.view.findings[q].quantity.name)
            st.button("Answer anyway", key=f"answer-missed-{q}", on_click=partial(answer, q))


def heading(desk: Desk, findings: Findings) -> None:
    """Draw a question's title and number, with a menu of all the questions."""
    order, quantity = list(desk.view.findings), findings.quantity
    done = [desk.me.tasks[q].history.has_answered for q in order]
    place = f"Question {order.index(quantity.id) + 1} of {len(order)}"
    if desk.me.missed:
        place += f" ({len(desk.me.missed)} closed)"
    if len(order) == 1:
        text.heading(quantity.name, 1, above=place)
        return
    with st.container(horizontal=True, vertical_alignment="center", key="whereabouts"):
        text.steps(place, done, order.index(quantity.id))
        menu = st.popover(
            "All questions", type="tertiary", key=f"questions-{quantity.id}", on_change="rerun"
        )
    text.heading(quantity.name, 1)
    if menu.open:
        with menu:
            for number, other in enumerate(desk.view.findings.values(), 1):
                _row(desk, number, other, is_open=other is findings)


def _row(desk: Desk, number: int, findings: Findings, is_open: bool) -> None:
    quantity, task = findings.quantity, desk.me.tasks[findings.quantity.id]
    answer, is_changed = task.history.current, answer_form(desk, desk.me, quantity).is_changed
    if quantity.id in desk.me.missed:
        status = "Closed, so you need not answer it"
    elif not task.history.has_answered:
        status = "Begun" if is_changed else "To do"
    elif answer is None:
        status = "Answered too late to count"
    elif answer.statement:
        median = limit(answer.statement, answer.statement.limits_and_quartiles[2], quantity.scale)
        status = f"✓ {quantity.method.way.centre.capitalize()} {median}"
        status += ", with changes not yet submitted" if is_changed else ""
    else:
        status = "✓ Declined"
    if answer and task.history.is_uncounted:
        status += ". Your later answer is not counted"
    with st.container(horizontal=True, vertical_alignment="center", key=f"row-{quantity.id}"):
        text.say(f"\n{'Open now' if is_open else status}", f"{number}. {quantity.name}")
        st.button(
            f"{'Change' if task.history.has_answered else 'Answer'} {number}",
            key=f"go-to-{quantity.id}",
            on_click=partial(go_to, desk, quantity.id),
            disabled=is_open or task.round is None,
        )
