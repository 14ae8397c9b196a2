"""Discussing where one expert rules out what another finds likely."""

from shelf_workshop.desk import Desk
from shelf_workshop.presentation.answers import describe_disagreements
from shelf_workshop.steps.base import StepPages
from shelf_workshop.widgets import text
from shelf_workshop.widgets.console import answers, subpanels
from shelf_workshop.widgets.room import NOTE_ROOM, Room
from shelf_workshop.workshop.privacy.views import View


class DisagreementsPages(StepPages):
    """The pages of the step at which the experts discuss their disagreements."""

    # A long recap takes the place of the disagreements.
    note_room = 1600

    def console(self, desk: Desk) -> None:
        """Draw the experts' disagreements, reasons and named answers on the console."""
        room = subpanels.chosen_room(desk)
        self.screen(room)
        room.reasons()
        answers.by_name(desk)
        if not desk.view.notes:
            text.say(
                "End with a recap: write it as a note, and put it on the screen.", style="quiet"
            )

    def screen(self, room: Room) -> None:
        """Draw the experts' judgements beside a list of their significant disagreements."""
        findings = room.view.current
        if room.shared and sum(map(len, room.shown_notes)) > NOTE_ROOM:
            return
        if room.shared and room.is_apart:
            room.group()
            return
        found = describe_disagreements(findings)
        seen, said = room.sides(*room.wide(3, 2))
        with seen:
            room.group(with_curves=False)
        with said:
            if not found:
                text.say(
                    "No expert has ruled out values that another expert thinks likely. Is there "
                    "anything else that you would like to discuss?",
                    "No significant disagreement.",
                )
                return
            text.heading("To discuss", 3)
            if room.shared and len(found) > 3:
                found = [*found[:3], "The full list is on your page, or we can read it out."]
            text.bullets(found)

    def expert(self, desk: Desk, room: Room) -> None:
        """Draw the group's disagreements and everyone's reasons on an expert's page."""
        self.screen(room)
        room.reasons()

    def prompt(self, view: View) -> str | None:
        """Return the facilitator's suggested words for discussing the disagreements."""
        return (
            "Let us talk about where your answers differ. If you ruled out a figure that a "
            "colleague thinks is quite possible, please tell us why. Then we will hear from that "
            "colleague, and from anyone who has not yet spoken. I will sum up at the end."
        )
