"""The last page of set-up: what there is, what is left, and the start of the meeting."""

import streamlit as st

from elicitation_core.numbers import count_in_words
from shelf_workshop.desk import Desk
from shelf_workshop.pages.console.setup import practice
from shelf_workshop.presentation.recruiting import panel_warnings
from shelf_workshop.widgets import navigation, text
from shelf_workshop.widgets.console import rule, timetable, to_do
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import dossier, meeting


def section(desk: Desk) -> None:
    """Draw the last page of set-up: a summary, what is left to do, and the start button."""
    view, console = desk.view, desk.console
    _plan(desk)
    with st.container(key="still-to-do"):
        for warning in panel_warnings(console):
            text.notice(warning, "warning")
        if left := [item for item in console.to_do if not item.done and item.page != "ready"]:
            text.heading("Still to do", 3)
            to_do.tasks(left, leads_on=True)
    with st.container(key="practice"):
        if console.exercise or (view.early and view.findings):
            text.heading("A practice exercise", 3)
            practice.section(desk)
    with st.container(key="ruling"):
        if view.protocol.aggregation != "rio":
            text.heading("The aggregation rule", 3)
            rule.computing(desk)
    is_set = not left and (view.protocol.aggregation == "rio" or console.rule is not None)
    with st.container(key="sharing"):
        text.heading("The dossier", 3)
        _dossier(desk, is_next=is_set)
    with st.container(horizontal=True, vertical_alignment="center", key="setup-onward"):
        _start_button(desk, is_next=is_set and view.dossier_is_open)


def _plan(desk: Desk) -> None:
    quantities = count_in_words(len(desk.view.findings), "quantity", "quantities")
    experts = count_in_words(len(desk.console.panel), "expert").capitalize()
    with st.container(key="plan"):
        protocol = desk.view.protocol.name
        text.say(f"{experts} will judge {quantities}. The protocol is {protocol}.", style="large")
        timetable.length(desk)


def _dossier(desk: Desk, is_next: bool) -> None:
    is_open = desk.view.dossier_is_open
    if is_open:
        text.notice(
            "The experts can now read the dossier, and will see any change at once.", "good"
        )
    else:
        text.say(
            "The evidence dossier has been drafted from your definitions and trial data. Check it, "
            "add any other evidence, and let the experts read it before the meeting."
        )
    with st.container(horizontal=True):
        if not is_open:
            desk.button("Let the experts read it", "share-dossier", dossier.share(), is_next)
        navigation.go_button("Open the dossier", "section", "dossier", "to-dossier")


def _start_button(desk: Desk, is_next: bool) -> None:
    onward, is_ahead = desk.console.onward, desk.view.step.rules.phase == "before"
    if is_ahead and onward and not desk.console.obstacle and desk.view.pause is None:
        Form(desk, "start").submit(
            "Start the meeting",
            lambda: meeting.move(onward),
            primary=is_next,
            then=lambda: navigation.go("section", "meeting"),
        )
        text.say(
            "Press “Start the meeting” when everyone has arrived. To collect the experts' first "
            "answers before then, go to the “Meeting” page.",
            style="quiet",
        )
    else:
        navigation.go_button("Go on to the meeting", "section", "meeting", "to-meeting", is_next)
