"""Showing the seeds' true values."""

from shelf_workshop.desk import Desk
from shelf_workshop.presentation import phrases
from shelf_workshop.steps.base import StepPages, stage_heading
from shelf_workshop.widgets import text
from shelf_workshop.widgets.console import seeding
from shelf_workshop.widgets.expert import answering
from shelf_workshop.widgets.room import Room
from shelf_workshop.workshop.privacy.views import View


class AnswersPages(StepPages):
    """The pages of the step at which the seeds' true values are revealed."""

    def console(self, desk: Desk) -> None:
        """Draw a seed question's true value and the controls for revealing it, on the console."""
        if desk.view.part:
            text.heading(desk.view.current.quantity.name, 3)
            self.screen(Room(desk.view))
        seeding.revealing(desk)

    def screen(self, room: Room) -> None:
        """Draw a seed question's true value against the experts' judgements."""
        findings = room.view.current
        if room.view.part is None:
            text.say(
                "In a moment, we will see the true answers to the seed questions, which are the "
                "ones whose answers are known.",
                style="large",
            )
            return
        text.say(phrases.true_value(findings), "The true value:", "large")
        if findings.statements:
            room.against(findings.realisation.value if findings.realisation else None)

    def expert(self, desk: Desk, room: Room) -> None:
        """Draw a seed question's true value and the expert's own score, on their page."""
        self.screen(room)
        answering.own_score(desk)

    def prompt(self, view: View) -> str | None:
        """Return the facilitator's suggested words once a true value is shown, or else None."""
        if not view.part:
            return None
        return (
            "Here is the true answer, beside the ranges that you gave. Please do not worry if "
            "yours missed it, because that sometimes happens to everyone. What matters is how "
            "often your ranges contain the true answer over all of these questions."
        )

    def expert_heading(self, view: View) -> None:
        """Draw the stage's title and any current quantity's name on an expert's page."""
        stage_heading(view)
