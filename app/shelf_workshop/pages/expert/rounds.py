"""Feedback on every question at once, and the private round after it, at the expert's own pace."""

import streamlit as st

from shelf_workshop.desk import Desk
from shelf_workshop.pages.expert import answering, reflecting
from shelf_workshop.widgets import navigation, text
from shelf_workshop.widgets.discussion import written_discussion
from shelf_workshop.widgets.entry import answer_form
from shelf_workshop.widgets.room import Room


def feedback(desk: Desk) -> None:
    view = desk.view
    if view.part is None:
        text.heading(view.step.stage.title, 1)
        Room(view).reveal()
        return
    # The page stays with a comment that is being typed, even when the shared screen moves on.
    typing = next((q for q in view.parts if f"post-{q}" in desk.drafts), view.part)
    quantity = navigation.chosen("question", view.parts, typing)
    _heading(desk, quantity, list(view.parts))
    _others(desk, quantity)
    _turning(quantity, list(view.parts))


def second_thoughts(desk: Desk) -> None:
    view, me = desk.view, desk.me
    names = {q: view.findings[q].quantity.name for q in view.step.quantities if me.tasks[q].round}
    begun = [q for q in names if answer_form(desk, me, view.findings[q].quantity).is_begun]
    waiting = [q for q in names if not me.tasks[q].history.decided(view.step.stage.round)]
    quantity = navigation.chosen("question", names, next(iter([*begun, *waiting]), "done"))
    if quantity == "done":
        text.heading("Your answers are in", 1, above=view.step.stage.title)
        if names:
            text.say("Nobody sees them until this round is over. Until then you can change them.")
            navigation.go_button("Look at them again", "question", next(iter(names)), "again")
        else:
            text.say("This round is over for your answers. Your page will follow the meeting.")
        return
    _heading(desk, quantity, list(names))
    answering.revision(desk, view.findings[quantity])
    _others(desk, quantity)
    reflecting.implications(desk, quantity)
    _turning(quantity, list(names))


def _heading(desk: Desk, quantity: str, order: list[str]) -> None:
    step, about = desk.view.step, desk.view.findings[quantity].quantity
    place = f"question {order.index(quantity) + 1} of {len(order)}"
    text.heading(about.name, 1, above=f"{step.stage.title}: {place}")
    text.say(about.definition)


def _others(desk: Desk, quantity: str) -> None:
    room = Room(desk.view, quantity=quantity)
    room.round_feedback()
    answering.own_feedback(desk, room.view.current)
    room.reasons(folded=False)
    if desk.view.step.stage.written:
        written_discussion(desk, room)


def _turning(quantity: str, order: list[str]) -> None:
    at = order.index(quantity)
    with st.container(horizontal=True, key="turning"):
        if at:
            navigation.go_button("Previous question", "question", order[at - 1], "previous")
        if order[at + 1 :]:
            navigation.go_button("Next question", "question", order[at + 1], "following")
