"""An expert's own page at a review: the question on concordance, and accepting or objecting."""

import streamlit as st

from shelf_workshop.desk import Desk
from shelf_workshop.presentation import curve_reviews as words
from shelf_workshop.steps.review import display
from shelf_workshop.widgets import text
from shelf_workshop.widgets.forms import Form
from shelf_workshop.widgets.room import Room
from shelf_workshop.workshop.commands import reviewing
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.meeting.curve_reviews import (
    CONCORDANCES,
    ReviewFindings,
    figures_version,
)


def review(desk: Desk, room: Room, found: ReviewFindings) -> None:
    """Draw the curves on an expert's page, with the questions that they are asked about them."""
    if found.shown.failure:
        display.draw(room, found)
        return
    own = Form(desk, f"own-concordance-{found.shown.subject.key}")
    is_asked = found.is_open and found.concordance is None
    by_label = {label: value for value, label in CONCORDANCES.items()}
    suggested = by_label.get(own["answer"]) if is_asked else None

    def ask() -> None:
        text.say(words.concordance_question(found.named(desk.view.findings)))
        if not is_asked:
            text.say(words.concordance_answer(found))
            return
        text.say(words.CONCORDANCE_HELP, style="quiet")
        text.flush()
        own.radio(
            "answer",
            "Your answer (optional)",
            {label: label for label in by_label},
            horizontal=True,
        )

    # Until the group has an answer, the picture follows the expert's own.
    pictured = found.model_copy(update={"concordance": suggested}) if is_asked else found
    display.draw(room, pictured, ask)
    with st.container(key="responding"):
        _response(desk, found, suggested)


def _response(desk: Desk, found: ReviewFindings, suggested: float | None) -> None:
    form = Form(desk, f"curves-objection-{found.shown.subject.key}")
    form.about = words.subject(found.shown, desk.view.findings)
    text.heading("The group has finished this review" if found.is_closed else words.ACCEPT)
    if suggested is not None:
        text.say(
            "The figures above follow your own answer, which is a suggestion to the group. Unless "
            "the group adopts an answer, you are accepting the following. "
            + words.gain(found.named(desk.view.findings))
        )
    given = desk.me.curve_responses.get(found.id)
    if given and given.aloud:
        text.notice("the facilitator recorded that you accepted them aloud.", "good", "Saved:")
    elif given:
        said = "you accept the curves." if given.accepts else f"you object. {given.comment}"
        text.notice(said, "good", "Saved:")

    def objection() -> Command:
        return reviewing.respond(found.id, False, form["comment"], suggested)

    if form.is_begun:
        form.passage(
            "comment",
            "What seems wrong? If the group should look again at one of its figures, say which. "
            "The record will give this under your letter.",
        )
        form.submit("Send my objection", objection, primary=True)
        form.cancel("Discard my objection" if form["comment"] else "Cancel")
        return
    with st.container(horizontal=True):
        seen = figures_version(found.concordance)
        accept = reviewing.respond(found.id, True, "", suggested, seen=seen)
        if not (given and given.accepts):
            desk.button("I accept them", f"accept-{found.id}", accept, primary=not given)
        elif suggested is not None:
            desk.button("Send my answer again", f"accept-{found.id}", accept)
        form.opener("I object")
