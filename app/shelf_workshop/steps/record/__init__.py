"""After the meeting: the results, the experts' approval and the files."""

import streamlit as st

from shelf_workshop.charts.spec import Table
from shelf_workshop.desk import Desk
from shelf_workshop.presentation import phrases
from shelf_workshop.steps.base import StepPages
from shelf_workshop.steps.record import approval, downloads, results, review
from shelf_workshop.widgets import navigation, text
from shelf_workshop.widgets.console import rule
from shelf_workshop.widgets.expert import answering
from shelf_workshop.widgets.room import Room
from shelf_workshop.workshop.privacy.views import View


class RecordPages(StepPages):
    """The pages shown once the meeting has finished."""

    def console(self, desk: Desk) -> None:
        """Draw the final results, the experts' approvals and the downloads on the console."""
        if not desk.console.aggregate_obstacle:
            rule.computing(desk)
        self.screen(Room(desk.view))
        with st.container(horizontal=True):
            if any(f.quantity.survival and f.result for f in desk.view.findings.values()):
                navigation.go_button("Choose the survival models", "section", "model", "to-model")
            sized = bool(desk.console.sizings)
            label = "See the trial's size" if sized else "Size a trial"
            navigation.go_button(label, "section", "size", "to-size", primary=sized)
            navigation.go_button("Answer the checklist", "section", "checklist", "to-checklist")
        approval.section(desk)
        downloads.for_circulation(desk)
        downloads.for_the_team(desk)
        results.section(desk)

    def screen(self, room: Room) -> None:
        """Draw a table of the workshop's final results on the shared screen."""
        targets = [f for f in room.view.findings.values() if not f.quantity.seed]
        table = phrases.results(targets, room.view.relations.values())
        header = ["Question", "Best guess (median)", table.header[2]]
        text.table(Table(header, [row[:3] for row in table.rows]))
        level = targets[0].quantity.coverage if targets else 90
        text.say(
            f"The panel is {level}% sure that the true figure lies within each {level}% interval.",
            style="quiet",
        )

    def expert(self, desk: Desk, room: Room) -> None:
        """Draw the final results on an expert's page, with any draft for them to approve."""
        if draft := desk.me.draft:
            review.section(desk, draft)
        else:
            text.heading("Thank you", 1)
        self.screen(room)
        answering.own_score(desk)
        if not draft:
            text.say(
                "You can close this page. When the draft report is ready, the same link will take "
                "you to it."
            )

    def prompt(self, view: View) -> str | None:
        """Return None, since the facilitator has no suggested words after the meeting."""
        return None

    def screen_title(self, view: View) -> str:
        """Return "Thank you", the shared screen's title after the meeting."""
        return "Thank you"
