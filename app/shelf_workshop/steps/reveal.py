"""Showing everyone's judgements of one quantity, by letter."""

from shelf_workshop.charts.spec import Table
from shelf_workshop.desk import Desk
from shelf_workshop.presentation.answers import brief_feedback
from shelf_workshop.steps.base import StepPages
from shelf_workshop.widgets import agreed, text
from shelf_workshop.widgets.console import answers, revealing, subpanels
from shelf_workshop.widgets.expert import answering
from shelf_workshop.widgets.room import Room
from shelf_workshop.workshop.privacy.views import View


class RevealPages(StepPages):
    """The pages of the step that reveals everyone's judgements of one quantity."""

    def console(self, desk: Desk) -> None:
        """Draw the controls for revealing the judgements, or the judgements once revealed."""
        findings = desk.view.current
        agreed.so_far(Room(desk.view))
        if findings.revealed:
            subpanels.chosen_room(desk).reveal()
            if (band := findings.scenario) and findings.statements:
                rows = [[who, brief_feedback(band, s)] for who, s in findings.statements.items()]
                text.table(
                    Table(["Expert", "Scenario feedback, also on their page or next form"], rows)
                )
        else:
            revealing.controls(desk)
        answers.by_name(desk)

    def screen(self, room: Room) -> None:
        """Draw the results so far and the experts' revealed judgements on the shared screen."""
        agreed.so_far(room)
        room.reveal()

    def expert(self, desk: Desk, room: Room) -> None:
        """Draw everyone's revealed judgements and reasons, and the expert's own feedback."""
        with text.together():
            agreed.so_far(room)
            room.reveal()
            if room.view.current.revealed:
                answering.own_feedback(desk, room.view.current)
                room.reasons()

    def prompt(self, view: View) -> str | None:
        """Return the facilitator's suggested words on the judgements, or None until revealed."""
        if not view.current.revealed:
            return None
        band = (
            " If the patients' risk stayed the same from year to year, survival would end up "
            "between the two dashed lines. That is not a prediction, only something to compare "
            "with. Higher survival would need the risk to fall, and lower survival would need it "
            "to rise."
        )
        return (
            f"Each bar shows one person's answer.{band if view.current.scenario else ''} Please "
            "take a moment to look before we discuss the answers."
        )

    def cost_of_skipping(self, view: View) -> str | None:
        """Return a warning that skipping the reveal leaves no result under RIO, or else None."""
        if view.protocol.aggregation == "rio":
            return "If you skip this step, this quantity will have no result."
        return None
