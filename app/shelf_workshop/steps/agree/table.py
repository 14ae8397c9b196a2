"""A distribution that is before the group: feedback, responses and closing."""

from functools import partial

import streamlit as st

from elicitation_core import InputError
from shelf_workshop.charts.spec import Table
from shelf_workshop.desk import Desk
from shelf_workshop.presentation import phrases
from shelf_workshop.presentation.distributions import family_name
from shelf_workshop.steps.agree import display, rationale
from shelf_workshop.widgets import feedback, implied_risk, sized_trials, text
from shelf_workshop.widgets.confirming import confirmed_with_reason
from shelf_workshop.widgets.console import clashes
from shelf_workshop.widgets.console.conflict import conflict
from shelf_workshop.widgets.forms import Form
from shelf_workshop.widgets.room import Room
from shelf_workshop.workshop.commands import agreeing
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.meeting.findings import Attempt
from shelf_workshop.workshop.questions.scales import Scale


def current_attempt(desk: Desk, attempt: Attempt) -> None:
    """Draw the distribution before the group, with its responses and the ways to close."""
    findings = desk.view.current
    lead = f"Attempt {attempt.number}."
    if findings.closure:
        lead = "Closed." if display.is_disputed(findings) else "Agreed."
    text.notice(f"{phrases.acceptance(findings)}.", "good" if findings.closure else "info", lead)
    for objection in attempt.responses.objections:
        # A pending objection is already at the head of the page.
        if not objection.pending:
            text.notice(phrases.objection(objection), "info" if objection.withdrawn else "warning")
    for remark in attempt.responses.remarks:
        text.notice(phrases.remark(remark))
    with st.container(key="conflicts"):
        for outcome in attempt.outcomes:
            conflict(desk, outcome.proposal.distribution, outcome.label)
        clashes.at_rio(desk)
        implied_risk.contradictions(desk.view, attempt.outcomes)
    with st.container(key="explaining"):
        why = None if desk.is_practice else rationale.ask(desk, findings)
    with st.container(key="closing"):
        if desk.leads:
            _controls(desk, attempt, why)
    with st.container(key="looking-up"):
        _further_feedback(desk, attempt)
    display.draw(Room(desk.view))


def _controls(desk: Desk, attempt: Attempt, why: Form | None) -> None:
    findings = desk.view.current
    quantity = findings.quantity.id
    form = Form(desk, f"close-{quantity}-{attempt.number}")
    has_links = any(member.id in desk.connected for member in desk.console.panel)

    def close(go_on: bool, aloud: bool) -> Command:
        if why:
            why.collect()
        said = why["text"] if why else ""
        return agreeing.close(quantity, form["reason"] or "", said, go_on=go_on, aloud=aloud)

    def closer(label: str, go_on: bool, aloud: bool = False) -> None:
        form.submit(
            label,
            partial(close, go_on, aloud),
            primary=go_on and not (aloud and has_links),
            action="aloud" if aloud else "go-on" if go_on else "send",
            then=why.discard if why else lambda: None,
        )

    may_close = not (findings.closure or desk.console.clashes)
    unanimous = desk.console.for_team[quantity].unanimous
    all_can_respond = desk.console.for_team[quantity].all_can_respond
    with st.container(horizontal=True):
        if unanimous and may_close:
            closer("Close and go on", go_on=True)
            closer("Close with this distribution", go_on=False)
        elif may_close and all_can_respond and not attempt.responses.objecting:
            closer("All accept aloud: close and go on", go_on=True, aloud=True)
        if not findings.closure:
            again = agreeing.reconsider(quantity)
            desk.button("Change RIO's answers or the fit", form.key("reconsider"), again)
    if findings.closure:
        confirmed_with_reason(
            desk,
            "Reopen",
            form.key("reopen"),
            lambda reason: agreeing.reconsider(quantity, reason=reason),
            "This withdraws the agreed distribution, along with the experts' acceptances and any "
            "choice of models or joint result based on it. The experts will need to accept a "
            "distribution again." + sized_trials.if_reopened(desk, [quantity]),
            "Withdraw the result",
        )
    if unanimous or not may_close:
        return
    with st.expander("If not everyone accepts", key=form.key("dissent")):
        form.line(
            "reason",
            "Why close anyway? The record will give your reason, and any objections or absences.",
        )
        closer("Close with this distribution", go_on=False)
        text.say(
            "If the group is divided between two views, keep this distribution as the first and "
            "ask RIO's questions again for the second. You can then record both."
        )
        afresh = agreeing.reconsider(quantity, afresh=True)
        desk.button("Ask again, for a second view", form.key("afresh"), afresh)


def _further_feedback(desk: Desk, attempt: Attempt) -> None:
    quantity = desk.view.current.quantity
    form = Form(desk, f"look-up-{quantity.id}")

    def show() -> Command:
        typed = feedback.asked(form, quantity.scale)
        if len(typed) != 1:
            raise InputError("Type either a percentile or a value.")
        return agreeing.give_feedback(quantity.id, *typed[0])

    with st.expander("Feedback at any percentile or value", key=form.name):
        named = {o.label or "RIO": o.proposal.distribution for o in attempt.outcomes}
        feedback.look_up(form, named, quantity.scale)
        if desk.leads:
            form.submit("Show this to the group", show)


def earlier_attempts(attempts: list[Attempt], scale: Scale) -> None:
    """Draw a table of the attempts that were set aside, with any objections to them."""
    rows = [
        [
            str(attempt.number),
            family_name(proposal.distribution, scale),
            "; ".join(proposal.at(level, scale) for level in (1, 10, 90, 99)),
            "\n".join(map(phrases.objection, attempt.responses.objections)),
        ]
        for attempt in attempts
        for _, proposal, _ in attempt.outcomes
    ]
    text.heading("Earlier attempts", 3)
    text.table(
        Table(
            ["Attempt", "Distribution", "1st, 10th, 90th and 99th percentiles", "Objections"], rows
        )
    )
