"""What the group sees at a review: the curves, their difference, and the effect over time."""

from collections.abc import Callable

import streamlit as st

from shelf_workshop.charts import curve_reviews as charts
from shelf_workshop.presentation import curve_reviews as words
from shelf_workshop.widgets import text
from shelf_workshop.widgets.room import Room
from shelf_workshop.workshop.meeting.curve_reviews import ReviewFindings
from shelf_workshop.workshop.privacy.views import View

WAITING = (
    "In a moment, you will see the survival curves that follow from the group's figures. They "
    "are shown only once everyone here has answered every question."
)


def on_show(view: View) -> ReviewFindings | None:
    """Return the review that the meeting is at, if its curves have been shown to this seat."""
    return view.curve_reviews.get(view.part or "")


def _heading(room: Room, number: int) -> None:
    if room.shared:
        text.say("", words.HEADINGS[number], "quiet")
    else:
        text.heading(words.HEADINGS[number], 3)


def draw(
    room: Room, review: ReviewFindings, beside_difference: Callable[[], None] = lambda: None
) -> None:
    """Draw a review's three pictures, each with what it means for patients.

    On the shared screen, the question on concordance comes last. Other pages can put their own
    version of it `beside_difference`.
    """
    findings = room.view.findings
    if review.shown.failure:
        text.say(words.no_curves(review.shown, findings), style="large")
        return
    comparison = review.named(findings)
    text.say("", words.gain(comparison))
    survival, difference, effect = room.sides(5, 4, 4)
    curves, table = charts.curves(comparison), words.landmark_table(comparison)
    with survival:
        _heading(room, 0)
        room.chart(curves, "review-curves")
        text.flush()
        with st.container(key="landmarks"):
            text.table(table, numeric=range(1, len(table.header)))
            text.flush()
        if not room.shared:
            text.say(curves.summary, style="quiet")
    with difference:
        _heading(room, 1)
        room.chart(charts.difference(comparison, review.shown), "review-difference")
        text.say(f"{words.difference(comparison)} {words.chance_of_loss(comparison)}")
        text.flush()
        beside_difference()
    with effect:
        _heading(room, 2)
        if ratio := charts.effect(comparison):
            room.chart(ratio, "review-effect")
        text.say(f"{words.effect(comparison)} {words.waning(comparison)}".strip())
        if ratio and not room.shared:
            text.say(ratio.summary, style="quiet")
    if room.shared:
        text.say(curves.summary, style="quiet")
        text.notice(f"{words.concordance_question(comparison)} {words.concordance_answer(review)}")
