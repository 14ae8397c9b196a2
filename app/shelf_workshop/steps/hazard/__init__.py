"""The discussion of how an endpoint's hazard may change, with its arms side by side."""

from shelf_workshop.desk import Desk
from shelf_workshop.steps.base import StepPages
from shelf_workshop.steps.hazard import checklist, display
from shelf_workshop.widgets import text
from shelf_workshop.widgets.room import Room
from shelf_workshop.workshop.meeting.hazard import CHECKLIST
from shelf_workshop.workshop.privacy.views import ExpertView, View


class HazardPages(StepPages):
    """The pages of the step at which the group discusses how the hazard may change."""

    def console(self, desk: Desk) -> None:
        """Draw the hazard checklist's forms and each arm's hazard chart on the console."""
        checklist.step(desk)
        display.arms(Room(desk.view), verdict=None, across=True)

    def screen(self, room: Room) -> None:
        """Draw the current hazard checklist item, its charts and points on the shared screen."""
        display.draw(room)

    def expert(self, desk: Desk, room: Room) -> None:
        """Draw the current hazard checklist item, its charts and points on an expert's page."""
        display.draw(room)

    def prompt(self, view: View) -> str | None:
        """Return the facilitator's suggested words for the current hazard checklist item."""
        return CHECKLIST[str(view.part)].prompt

    def screen_title(self, view: View) -> str:
        """Return the shared screen's title: the stage and the subject under discussion."""
        return f"{view.step.stage.title}: {view.subject}"

    def screen_status(self, view: View) -> str:
        """Return the position in the hazard checklist, in the form "Item 2 of 5"."""
        return f"Item {list(CHECKLIST).index(str(view.part)) + 1} of {len(CHECKLIST)}"

    def progress(self, view: View, member: ExpertView) -> str:
        """Return an expert's progress if they owe answers, or else "Nothing to do"."""
        return super().progress(view, member) if member.outstanding else "Nothing to do"

    def expert_heading(self, view: View) -> None:
        """Draw the stage's title and the subject under discussion on an expert's page."""
        text.heading(view.step.stage.title, 1, above=view.subject)
