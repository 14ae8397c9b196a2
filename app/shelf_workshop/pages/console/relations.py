"""A relation before the group: its answers, its picture, and its acceptance."""

from statistics import fmean

import streamlit as st

from shelf_workshop.desk import Desk
from shelf_workshop.documents.sections.relations import definition, questions
from shelf_workshop.widgets import relations, text
from shelf_workshop.workshop.commands import relating


def step(desk: Desk) -> None:
    view = desk.view
    related = view.relations[str(view.step.relation)]
    relation, asked = related.relation, questions(related.relation, view.findings)
    text.say(definition(relation, view.findings), style="quiet")
    # Where a rule pools the experts, it starts from their mean. RIO's answers start empty.
    averaged = view.protocol.aggregation != "rio" and relation.kind != "series"
    usual = [round(fmean(v), 12) for v in zip(*related.answers.values(), strict=True)] * averaged
    form = relations.questions_form(desk, "group", relation, related.values or usual)
    editing = bool(asked) and (related.values is None or form.is_begun)
    with st.container(key="relating"):
        if editing:
            text.heading(
                "The experts' mean, or the group's own" if usual else "The group's answers", 3
            )
            read = relations.ask(view, form, relation)
            form.submit(
                "Show this to the group", lambda: relating.judge_relation(relation.id, read()), True
            )
            relations.preview(view, form, relation, view.beliefs(), read)
        elif related.accepted:
            text.notice("The group has accepted this.", "good")
        elif desk.leads:
            accepted = {name: other.accepted for name, other in view.relations.items()}
            desk.gated(
                "The group accepts this",
                f"accept-{relation.id}",
                relating.accept_relation(relation.id),
                view.beliefs().accepting(accepted).obstacle(relation),
                "If it does not, go back to the quantity that must change, and reopen it.",
            )
        if asked and not editing:
            form.opener("Change the group's answers")
    with st.container(key="related"):
        text.heading("On the screen", 3)
        relations.in_the_room(view)
