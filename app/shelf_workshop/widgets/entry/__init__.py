"""Guided entry of a judgement, by an expert or by the facilitator for one on the phone."""

from itertools import count

import streamlit as st

from shelf_workshop.desk import Desk
from shelf_workshop.widgets import text
from shelf_workshop.widgets.entry import checks, fields
from shelf_workshop.widgets.entry.evidence import EvidencePanel
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import judging
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.meeting.interview import FACTORS, NET, asks_hazard
from shelf_workshop.workshop.privacy.views import ExpertView
from shelf_workshop.workshop.questions.quantities import Quantity


def answer_form(desk: Desk, member: ExpertView, quantity: Quantity) -> Form:
    """Return the form for an expert's answer to a quantity, starting from any earlier answer."""
    task = member.tasks[quantity.id]
    typed = {}
    if (last := task.history.latest) and last.statement:
        typed = last.statement.typed(quantity.scale)
        typed["rationale"] = last.rationale if last.round == task.round else ""
        typed |= last.hazard.model_dump(exclude_defaults=True) if last.hazard else {}
    form = Form(desk, f"answer-{member.id}-{quantity.id}", **typed)
    form.about = quantity.name
    return form


def entry(
    desk: Desk, member: ExpertView, findings: Findings, offer: checks.Offer | None = None
) -> None:
    """Draw the form for entering an expert's judgement, beside the trial's evidence if any."""
    if findings.evidence is None:
        _form(desk, member, findings, None, offer)
        return
    left, right = st.columns(2, gap="medium")
    with left, st.container(key="beside"):
        panel = EvidencePanel(desk, member, findings)
    with right:
        _form(desk, member, findings, panel, offer)


def _form(
    desk: Desk,
    member: ExpertView,
    findings: Findings,
    panel: EvidencePanel | None,
    offer: checks.Offer | None,
) -> None:
    runs = count()

    # Typing reruns only this part of the page, unless the workshop has changed meanwhile.
    @st.fragment
    def answer() -> None:
        if next(runs) and desk.latest_version != desk.version:
            st.rerun()
        with desk.drawing():
            _answer(desk, member, findings, panel, offer)

    answer()
    if member.tasks[findings.quantity.id].history.has_answered:
        answer_form(desk, member, findings.quantity).cancel("Cancel, and keep the earlier answer")
    else:
        _decline_form(desk, member, findings.quantity)


def _hazard_fields(form: Form) -> None:
    """Ask for the view of the hazard, in fields that are named as `HazardView`'s are."""
    for field, question in FACTORS.items():
        form.passage(field, question, height=68)
    form.radio("net", NET.question, NET.answers)


def _answer(
    desk: Desk,
    member: ExpertView,
    findings: Findings,
    panel: EvidencePanel | None,
    offer: checks.Offer | None,
) -> None:
    quantity, own = findings.quantity, desk.view.own_statements(member)
    form = answer_form(desk, member, quantity)
    if asks_hazard(desk.view.protocol, quantity):
        _hazard_fields(form)
    reading = fields.draw(form, quantity)
    if panel:
        panel.show(reading, fields.typed_values(form, quantity, reading))
    statement = reading.statement
    with st.container(key=form.key("checks")):
        if statement:
            checks.draw(form, statement, findings, own, offer)

    def submit() -> Command:
        final = quantity.method.read(form.texts, quantity.scale).require()
        return judging.submit(
            quantity.id,
            form.texts,
            form["rationale"],
            confirmed=checks.confirmed_checks(form, final, findings, own),
            expert=member.id,
            family=checks.chosen_family(form, final),
        )

    with st.container(key=form.key("finish")):
        if statement or form["rationale"]:
            form.passage("rationale", "Why this answer?", placeholder="A sentence or two")
            text.say(
                "The other experts will read this without your name, so please leave out anything "
                "that could identify you or a patient.",
                style="quiet",
            )
        label = "Submit the answer" if desk.leads else "Submit my answer"
        if statement:
            form.submit(label, submit, primary=True)
        else:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.button(label, key=form.key("not-yet"), disabled=True)
                text.say(fields.still_needed(reading))


def _decline_form(desk: Desk, member: ExpertView, quantity: Quantity) -> None:
    """Draw the collapsed form for declining to answer a question."""
    form = Form(desk, f"decline-{member.id}-{quantity.id}")
    form.about = quantity.name
    with st.expander("I cannot answer this question", key=form.key("fold"), type="compact"):
        form.passage("reason", "Why not? Your reason will appear in the record, without your name.")
        form.submit(
            "Decline this question", lambda: judging.decline(quantity.id, form["reason"], member.id)
        )
