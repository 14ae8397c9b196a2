"""Agreeing RIO's distribution for one quantity."""

import streamlit as st

from shelf_workshop.desk import Desk
from shelf_workshop.steps.agree import console, display, rationale, responding
from shelf_workshop.steps.base import StepPages
from shelf_workshop.widgets import agreed, text
from shelf_workshop.widgets.forms import Form
from shelf_workshop.widgets.room import Room
from shelf_workshop.workshop.commands import agreeing
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.privacy.views import ExpertView, Task, View


class AgreePages(StepPages):
    """The pages of the step at which the group agrees RIO's distribution."""

    tally_verb = "responded"

    def console(self, desk: Desk) -> None:
        """Draw RIO's questions, the fit or the responses, for the facilitator and recorder."""
        console.step(desk)

    def screen(self, room: Room) -> None:
        """Draw the results so far, and RIO's questions or distribution."""
        agreed.so_far(room)
        display.draw(room)

    def expert(self, desk: Desk, room: Room) -> None:
        """Draw the shared screen's content, and ask the expert to accept or object."""
        self.screen(room)
        if attempt := desk.view.current.attempt:
            with st.container(key="rationale"):
                if attempt.rationale:
                    text.say(attempt.rationale, rationale.QUESTION)
            responding.response(desk, attempt)

    def prompt(self, view: View) -> str | None:
        """Return what the facilitator might say now, or None once the result is closed."""
        if view.current.closure:
            return None
        if view.current.attempt:
            return (
                "We have drawn a curve from your answers. Please read the statements below it. "
                "Would RIO, our impartial observer, agree with each of them? If they make RIO "
                "sound too sure or too unsure, we will change the curve. Please tell me whether "
                "you accept it or object, either aloud or on your page."
            )
        return (
            "For this part, please put your own opinion to one side. Imagine an impartial "
            "observer, whom we call RIO, who has listened to all of you. What would that person "
            "believe? If you still disagree with one another, RIO should allow for each of your "
            "views, and so be less sure than you are."
        )

    def screen_status(self, view: View) -> str:
        """Return "Agreed" or "Closed" for a closed result, or else how many have responded."""
        if view.current.closure:
            return "Closed" if display.is_disputed(view.current) else "Agreed"
        return super().screen_status(view)

    def task_progress(self, view: View, task: Task) -> str:
        """Return whether an expert accepts, objects or has yet to respond, as a phrase."""
        if not view.current.attempt:
            return super().task_progress(view, task)
        if task.response is None:
            return "No response yet"
        return "Accepts" if task.response.accepts else "Objects"

    def act_for(self, desk: Desk, member: ExpertView) -> None:
        """Draw the controls with which the facilitator enters an expert's response."""
        quantity, attempt = desk.view.current.quantity.id, desk.view.current.attempt
        if member.outstanding or member.sits_out or not attempt:
            return
        form = Form(desk, f"response-{member.id}-{quantity}")
        if response := member.tasks[quantity].response:
            said = "they accept it." if response.accepts else "they object."
            text.notice(f"{said} {response.comment}".strip(), "good", "Saved:")
        form.line("comment", "Their comment on the distribution")

        def respond(accepts: bool) -> Command:
            return agreeing.respond(quantity, attempt.number, accepts, form["comment"], member.id)

        form.submit("They accept it", lambda: respond(True), action=f"accept-{attempt.number}")
        form.submit("They object", lambda: respond(False), action=f"object-{attempt.number}")
