"""A relation before the group: its answers, its picture, and its acceptance."""

import streamlit as st

from shelf_workshop.desk import Desk
from shelf_workshop.presentation.relations import definition, questions, view_awaited
from shelf_workshop.steps.base import StepPages
from shelf_workshop.widgets import curve_family, relations, rival_views, text
from shelf_workshop.widgets.room import Room
from shelf_workshop.workshop.commands import relating
from shelf_workshop.workshop.privacy.views import View


class RelatePages(StepPages):
    """The pages of the step at which the group reviews a relation among quantities."""

    def console(self, desk: Desk) -> None:
        """Draw the controls for entering and accepting the group's judgement of a relation."""
        view = desk.view
        related = view.relations[str(view.step.relation)]
        relation, asked = related.relation, questions(related.relation, view.findings)
        text.say(definition(relation, view.findings), style="quiet")
        rival_views.chooser(desk, relation.inputs, relation.id)
        usual = view.suggested_answers(relation.id)
        form = relations.questions_form(desk, "group", relation, related.values or usual)
        editing = bool(asked) and (related.values is None or form.is_begun)
        with st.container(key="relating"):
            if editing:
                text.heading(
                    "Use the mean of the experts' answers, or enter the group's own"
                    if usual
                    else "The group's answers",
                    3,
                )
                read = relations.ask(view, form, relation)
                form.submit(
                    "Show this to the group",
                    lambda: relating.judge_relation(relation.id, read()),
                    True,
                )
                relations.preview(view, form, relation, view.beliefs(), read)
            elif related.accepted:
                text.notice("The group has accepted this.", "good")
            elif desk.leads:
                desk.gated(
                    "The group accepts this",
                    f"accept-{relation.id}",
                    relating.accept_relation(relation.id),
                    view_awaited(relation, view.findings) or view.beliefs().obstacle(relation),
                    "If the group does not accept it, go back and reopen the quantity that needs "
                    "to change.",
                )
            if asked and not editing:
                form.opener("Change the group's answers")
            curve_family.changer(desk, relation)
        with st.container(key="related"):
            text.heading("On the screen", 3)
            relations.in_the_room(view)

    def screen(self, room: Room) -> None:
        """Draw what the related quantities imply together, on the shared screen."""
        relations.in_the_room(room.view, shared=True)

    def expert(self, desk: Desk, room: Room) -> None:
        """Draw what the related quantities imply together, on an expert's page."""
        text.heading(_name(desk.view), 1, desk.view.step.stage.title)
        relations.in_the_room(desk.view)

    def prompt(self, view: View) -> str | None:
        """Return the facilitator's suggested words for asking if a joint result is believable."""
        if len(view.relations[str(view.step.relation)].relation.inputs) == 1:
            return (
                "The screen shows what your answer would mean in practice. Does that seem "
                "believable to you, or should we go back and look at the question again?"
            )
        return (
            "You answered these questions one at a time, and the screen shows what follows when we "
            "put the answers together. Does that seem believable to you? If not, which question "
            "should we look at again?"
        )

    def screen_title(self, view: View) -> str:
        """Return the shared screen's title: the stage and the relation's name."""
        return f"{view.step.stage.title}: {_name(view)}"


def _name(view: View) -> str:
    return view.relations[str(view.step.relation)].relation.name
