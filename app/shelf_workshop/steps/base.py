"""What each kind of step must draw and say."""

from abc import ABC, abstractmethod

from elicitation_core.numbers import count
from shelf_workshop.desk import Desk
from shelf_workshop.widgets import text
from shelf_workshop.widgets.room import NOTE_ROOM, Room
from shelf_workshop.workshop.privacy.views import ExpertView, Task, View


class StepPages(ABC):
    """The pages of one kind of step, for every seat. Subclasses define the abstract methods."""

    # The button that goes on from this step.
    next_label = "Next"
    # How many characters of notes the shared screen has room for.
    note_room = NOTE_ROOM
    # What the shared screen's count says that the experts have done.
    tally_verb = "answered"

    @abstractmethod
    def console(self, desk: Desk) -> None:
        """Draw the step for the facilitator and the recorder."""

    @abstractmethod
    def screen(self, room: Room) -> None:
        """Draw the step on the shared screen, below its title and notes."""

    @abstractmethod
    def expert(self, desk: Desk, room: Room) -> None:
        """Draw the step for an expert who owes no answers, below its heading and notes."""

    @abstractmethod
    def prompt(self, view: View) -> str | None:
        """Return suggested words for the facilitator to say at this step, or None."""

    def screen_title(self, view: View) -> str:
        """Return the shared screen's title, with the name of any quantity on show."""
        if view.step.quantity or view.part in view.findings:
            return f"{view.step.stage.title}: {view.current.quantity.name}"
        return view.step.stage.title

    def screen_status(self, view: View) -> str:
        """Return how many experts have finished the step's task, as a phrase."""
        return f"{view.tally[0]} of {view.tally[1]} have {self.tally_verb}" if view.tally else ""

    def expert_heading(self, view: View) -> None:
        """Draw the heading of an expert's page, if the step is about one quantity.

        Other steps usually draw their own heading.
        """
        if view.step.quantity:
            stage_heading(view)

    def progress(self, view: View, member: ExpertView) -> str:
        """Return a short phrase on an expert's progress, for the console's attendance table."""
        given = sum(task.history.has_answered for task in member.tasks.values())
        answered = f"{given} of {len(member.tasks)} answered"
        if view.early:
            lessons = f"{member.lessons_passed} of {len(view.course)} lessons"
            lessons += ", dossier read" if member.dossier == "read" else ""
            return f"{lessons}, {answered}" if view.own_time or given else lessons
        if member.to_reflect_on and view.step.stage.round == 1:
            return f"{answered}, {count(len(member.to_reflect_on), 'check')} to do"
        if member.outstanding or view.step.quantity is None:
            return answered
        task = member.tasks[view.step.quantity]
        return "Too late to count" if task.history.is_uncounted else self.task_progress(view, task)

    def task_progress(self, view: View, task: Task) -> str:
        """Return the attendance table's phrase for an expert's progress on one quantity.

        This is used only for an expert who owes no first answers.
        """
        return "Nothing to do"

    def act_for(self, desk: Desk, member: ExpertView) -> None:  # noqa: B027
        """Draw any controls that do this step's task for an expert on the phone."""

    def cost_of_skipping(self, view: View) -> str | None:
        """Return a warning of what skipping this step would lose, if anything."""
        return None


def stage_heading(view: View) -> None:
    """Draw the stage's title, under the name of the quantity on the screen if there is one."""
    named = view.step.quantity or view.part
    text.heading(view.step.stage.title, 1, above=view.current.quantity.name if named else "")
