"""Showing an expert what their own answers imply together, with the chance to change them."""

import streamlit as st

from shelf_workshop.desk import Desk
from shelf_workshop.presentation.relations import definition, inputs
from shelf_workshop.widgets import relations, text
from shelf_workshop.widgets.entry import answer_form
from shelf_workshop.widgets.expert import answering
from shelf_workshop.workshop.questions.relations import READY_MADE


def pending(desk: Desk) -> str | None:
    """Return the id of the next relation whose implications the expert should review.

    Return None if there is none, or if they are changing an answer.
    """
    view, me = desk.view, desk.me
    answers = (f.quantity for q, f in view.findings.items() if me.tasks[q].round)
    if any(answer_form(desk, me, quantity).is_begun for quantity in answers):
        return None
    begun = (
        name
        for name in me.reflections
        if view.step.stage.round <= 1
        and not view.relations[name].answers
        and relations.reflection_form(desk, me, view.relations[name].relation).is_begun
    )
    return next(begun, next(iter(me.to_reflect_on), None))


def reflection(desk: Desk, name: str) -> None:
    """Show what the expert's answers imply for one relation, and offer to change them."""
    view, me = desk.view, desk.me
    relation = view.relations[name].relation
    place = f"{list(view.relations).index(name) + 1} of {len(view.relations)}"
    text.heading(relation.name, 1, above=f"What your answers imply: {place}")
    relations.reflection(desk, me, relation)
    changeable = [
        f.quantity for f in inputs(relation, view.findings) if me.tasks[f.quantity.id].round
    ]
    if changeable:
        text.heading("If this does not match your view, change an answer", 3)
    for quantity in changeable:
        with st.container(key=f"input-{quantity.id}"):
            if answer := me.tasks[quantity.id].history.current:
                text.say(answering.in_words(answer, quantity), f"{quantity.name}:")
            answer_form(desk, me, quantity).opener("Change this answer")
    # A ready-made relation's definition is statistical, and its captions tell the expert enough.
    if relation.kind not in READY_MADE:
        with st.expander("How this is worked out", key="working", type="compact"):
            text.say(definition(relation, view.findings))


def change_answers_buttons(desk: Desk) -> None:
    """List the relations whose extra questions the expert answered, with buttons to change them."""
    for name, values in desk.me.reflections.items():
        if values:
            relation = desk.view.relations[name].relation
            text.notice("your further answers.", "good", f"Saved for “{relation.name}”:")
            relations.reflection_form(desk, desk.me, relation).opener("Change these answers")


def implications(desk: Desk, quantity: str | None = None) -> None:
    """Show what the expert's answers imply, for one quantity's relations or for all."""
    view = desk.view
    beliefs = view.own_beliefs(desk.me)
    for relation in beliefs.relations:
        if beliefs.covers(relation) and quantity in (None, *relation.inputs):
            text.heading(relation.name, 2, above="What your answers imply")
            relations.own_feedback(view, relation, beliefs)


def submitted(desk: Desk) -> None:
    """Show the expert's first answers, or the form of one that they are changing."""
    if not answering.changing(desk):
        answering.submitted(desk)
        change_answers_buttons(desk)
