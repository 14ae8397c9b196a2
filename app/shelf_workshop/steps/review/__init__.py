"""The experts' review of the curves and the gain that follow from an endpoint's results."""

from shelf_workshop.desk import Desk
from shelf_workshop.presentation import curve_reviews as words
from shelf_workshop.steps.base import StepPages
from shelf_workshop.steps.review import console, display, responding
from shelf_workshop.widgets import text
from shelf_workshop.widgets.forms import Form
from shelf_workshop.widgets.room import Room
from shelf_workshop.workshop.commands import reviewing
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.privacy.views import ExpertView, View


class ReviewPages(StepPages):
    """The pages of the step at which the group reviews the curves."""

    note_room = 200
    tally_verb = "responded"

    def console(self, desk: Desk) -> None:
        """Draw the curves before they are shown, or else the responses and the ways to go on."""
        console.step(desk)

    def screen(self, room: Room) -> None:
        """Draw the curves, their difference and the treatment's effect over time."""
        if review := display.on_show(room.view):
            display.draw(room, review)
        else:
            text.say(display.WAITING, style="large")

    def expert(self, desk: Desk, room: Room) -> None:
        """Draw the curves, and ask the expert to accept them or object."""
        if review := display.on_show(desk.view):
            responding.review(desk, room, review)
        else:
            text.say(display.WAITING)

    def prompt(self, view: View) -> str | None:
        """Return what the facilitator might say while the group looks at the curves."""
        review = display.on_show(view)
        if review is None or not review.is_open:
            return None
        return (
            "We have extended the trial's survival curves so that they pass through the group's "
            "figure for each treatment. The report will present them as this group's view. Are "
            "they what you would expect to see in these patients? If not, we can go back and "
            "reconsider the figure for either treatment."
        )

    def screen_title(self, view: View) -> str:
        """Return the shared screen's title, with the endpoint and any subgroup on show."""
        return f"{view.step.stage.title}: {_subject(view)}"

    def screen_status(self, view: View) -> str:
        """Return "Reviewed" once the review is closed, or else how many have responded."""
        if (review := display.on_show(view)) is None:
            return ""
        return "Reviewed" if review.is_closed else super().screen_status(view)

    def expert_heading(self, view: View) -> None:
        """Draw the stage's title, under the endpoint and any subgroup on show."""
        text.heading(view.step.stage.title, 1, above=_subject(view))

    def progress(self, view: View, member: ExpertView) -> str:
        """Return whether an expert accepts the curves, objects or has yet to respond."""
        review = display.on_show(view)
        if member.sits_out or review is None or review.shown.failure:
            return super().progress(view, member)
        if (response := member.curve_responses.get(review.id)) is None:
            return "No response yet"
        return "Accepts" if response.accepts else "Objects"

    def act_for(self, desk: Desk, member: ExpertView) -> None:
        """Draw the controls with which the facilitator enters an expert's response."""
        review = display.on_show(desk.view)
        if member.sits_out or review is None or review.shown.failure:
            return
        form = Form(desk, f"curves-response-{member.id}-{desk.view.part}")
        if response := member.curve_responses.get(review.id):
            said = "they accept the curves." if response.accepts else "they object."
            text.notice(f"{said} {response.comment}".strip(), "good", "Saved:")
        form.line("comment", "Their comment on the curves")

        def respond(accepts: bool) -> Command:
            return reviewing.respond(review.id, accepts, form["comment"], expert=member.id)

        form.submit("They accept the curves", lambda: respond(True), action="accept")
        form.submit("They object", lambda: respond(False), action="object")

    def cost_of_skipping(self, view: View) -> str | None:
        """Return a warning of what the record will say if this step is skipped."""
        return (
            "If you skip this step, the report will say that the experts did not review these "
            "curves."
        )


def _subject(view: View) -> str:
    review = display.on_show(view)
    return words.subject(review.shown, view.findings) if review else view.subject
