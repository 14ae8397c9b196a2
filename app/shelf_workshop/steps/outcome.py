"""The end of the practice exercise: what really happened."""

from shelf_workshop.charts import survival
from shelf_workshop.desk import Desk
from shelf_workshop.presentation import phrases
from shelf_workshop.presentation.answers import true_value_feedback
from shelf_workshop.steps.base import StepPages
from shelf_workshop.widgets import text
from shelf_workshop.widgets.room import Room
from shelf_workshop.workshop.privacy.views import View


class OutcomePages(StepPages):
    """The pages of the step that reveals the practice exercise's true outcome."""

    def console(self, desk: Desk) -> None:
        """Draw the practice exercise's true outcome on the console."""
        self.screen(Room(desk.view))

    def screen(self, room: Room) -> None:
        """Draw the practice trial's full follow-up, and its outcome against the judgements."""
        findings = room.view.current
        truth, curve = findings.truth, findings.quantity.survival
        assert truth and curve
        text.say(phrases.what_happened(truth, curve), style="large")
        whole, judged = room.sides(1, 1)
        with whole:
            room.chart(survival.whole_follow_up(truth, curve), "whole")
        if findings.statements:
            with judged:
                room.against(truth.estimate.survival)

    def expert(self, desk: Desk, room: Room) -> None:
        """Draw the practice exercise's true outcome, and where it fell in the expert's range."""
        findings = desk.view.current
        truth, said = findings.truth, desk.me.tasks[findings.quantity.id].history.statement
        if truth and said:
            fell = true_value_feedback(truth.estimate.survival, said, findings.quantity.scale)
            text.notice(fell, lead="For you:")
        self.screen(room)

    def prompt(self, view: View) -> str | None:
        """Return the facilitator's suggested words for revealing the practice outcome."""
        return (
            "Here is what really happened to these patients. A single question cannot show who is "
            "a good judge. But if the true figure was outside your limits, consider giving wider "
            "limits when we come to the real questions."
        )
