"""Showing a round's judgements of every quantity."""

from shelf_workshop.desk import Desk
from shelf_workshop.steps.base import StepPages
from shelf_workshop.widgets import navigation, text
from shelf_workshop.widgets.console import answers, revealing, subpanels
from shelf_workshop.widgets.discussion import written_discussion
from shelf_workshop.widgets.expert import rounds
from shelf_workshop.widgets.room import Room
from shelf_workshop.workshop.commands import meeting
from shelf_workshop.workshop.privacy.views import View


class FeedbackPages(StepPages):
    """The pages of the step that feeds a round's judgements back to the experts."""

    def console(self, desk: Desk) -> None:
        """Draw the controls for revealing a round, or its judgements and reasons once revealed."""
        view = desk.view
        if view.part is None:
            revealing.controls(desk)
        else:
            if desk.leads and desk.console.may_add_round:
                aside = (
                    "Run another round if the experts' views are still changing. Otherwise, go on "
                    "to the results."
                )
                desk.gated(
                    "Run another round",
                    "add-round",
                    meeting.add_round(),
                    None,
                    aside,
                    primary=False,
                )
            text.heading(view.current.quantity.name, 3)
            room = subpanels.chosen_room(desk)
            room.round_feedback()
            room.reasons()
            if view.step.stage.written:
                written_discussion(desk, room)
        answers.by_name(desk)

    def screen(self, room: Room) -> None:
        """Draw the round's judgements of the current quantity on the shared screen."""
        room.round_feedback()

    def expert(self, desk: Desk, room: Room) -> None:
        """Draw the round's judgements on an expert's page, one quantity at a time."""
        view = desk.view
        if view.part is None:
            text.heading(view.step.stage.title, 1)
            room.reveal()
            return
        # The page stays with a comment that is being typed, even when the shared screen moves on.
        typing = next((q for q in view.parts if f"post-{q}" in desk.drafts), view.part)
        quantity = navigation.chosen("question", view.parts, typing)
        rounds.heading(desk, quantity, list(view.parts))
        rounds.others(desk, quantity)
        rounds.previous_next_buttons(quantity, list(view.parts))

    def prompt(self, view: View) -> str | None:
        """Return the facilitator's suggested words on a round's answers, or None until shown."""
        if not view.part:
            return None
        if Room(view).is_apart:
            return (
                "Your page or form shows the answers and reasons from your own group. Look at the "
                "highest answer and the lowest, and think about why each might turn out to be "
                "right. Please discuss this only within your group."
            )
        return (
            "Each bar shows one person's answer, and I can read out the reasons that they gave. "
            "Look at the highest answer and the lowest. Why might each of them turn out to be "
            "right? You do not have to reach agreement."
        )
