"""Before the meeting."""

import streamlit as st

from elicitation_core.numbers import count
from shelf_workshop.desk import Desk
from shelf_workshop.presentation.recruiting import panel_warnings
from shelf_workshop.steps.base import StepPages
from shelf_workshop.widgets import lessons, navigation, text
from shelf_workshop.widgets.console import answers, interviews, to_do, trained
from shelf_workshop.widgets.expert import reflecting
from shelf_workshop.widgets.room import Room
from shelf_workshop.workshop.commands import meeting
from shelf_workshop.workshop.privacy.views import View


class PreparePages(StepPages):
    """The pages shown before the meeting starts."""

    next_label = "Start the meeting"

    def console(self, desk: Desk) -> None:
        """Draw what is left to do before the meeting, and the option to collect early answers."""
        if not desk.leads:
            text.say(
                "The facilitator is preparing the workshop. This page will follow the meeting."
            )
            return
        console = desk.console
        text.heading("Before the meeting", 3)
        to_do.tasks(console.to_do, leads_on=bool(console.obstacle))
        text.say(
            "The “Checklist” page lists TSD 26's recommendations, and shows which are still to be "
            "met.",
            style="quiet",
        )
        for warning in panel_warnings(console):
            text.notice(warning, "warning")
        if waiting := sum(not c.message for member in console.panel for c in member.comments):
            text.notice(
                f"You have {count(waiting, 'comment')} from the experts to answer, under “Dossier”."
            )
        if desk.links_are_local and console.panel:
            with st.container(horizontal=True, vertical_alignment="center", key="no-server"):
                navigation.go_button("Use forms by email", "section", "forms", "to-forms")
                text.say("The app is not online, so experts elsewhere cannot open their links.")
        trained.external_training(desk)
        if desk.view.own_time:
            text.notice("The experts can train and answer in their own time now.", "good")
            interviews.section(desk)
            answers.by_name(desk)
            return
        text.say(
            "Experts can join and train as soon as they have their links. They can also give their "
            "first answers before the meeting, if you let them.",
            style="quiet",
        )
        desk.button(
            "Let experts answer in their own time",
            "own-time",
            meeting.open_own_time(),
            disabled=bool(console.obstacle),
        )

    def screen(self, room: Room) -> None:
        """Draw the workshop's purpose and a request to open personal links, on the screen."""
        text.say("If you were sent a personal link, please open it.", style="large")
        text.say(room.view.purpose)

    def expert(self, desk: Desk, room: Room) -> None:
        """Draw an expert's page before the meeting: the training, or their submitted answers."""
        if desk.view.own_time:
            reflecting.submitted(desk)
            return
        text.heading("You have joined", 1)
        text.say(
            "This page will follow the meeting once it starts. You can close it and come "
            "back through your link. Meanwhile, the training takes about fifteen minutes."
        )
        lessons.homework(desk)

    def prompt(self, view: View) -> str | None:
        """Return None, since the facilitator has no suggested words before the meeting."""
        return None

    def screen_title(self, view: View) -> str:
        """Return "Welcome", the shared screen's title before the meeting."""
        return "Welcome"
