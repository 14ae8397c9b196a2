"""Objections that arrive after their distribution was closed or set aside.

The expert gets a receipt, and the team is told on every page of the console until it has decided.
"""

from collections.abc import Iterator
from functools import partial

import streamlit as st

from elicitation_core.numbers import listed
from shelf_workshop.desk import Desk
from shelf_workshop.presentation import phrases
from shelf_workshop.widgets import navigation, text
from shelf_workshop.widgets.console import attention
from shelf_workshop.widgets.console.attention import Item
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import agreeing
from shelf_workshop.workshop.meeting.findings import Attempt, Findings, Objection


def _late_objections(findings: Findings) -> list[tuple[Attempt, Objection]]:
    """Return a quantity's late objections that were not withdrawn, each with its attempt."""
    found = []
    for attempt in findings.attempts:
        for objection in attempt.responses.objections:
            if objection.late and not objection.withdrawn:
                found.append((attempt, objection))
    return found


def receipt(desk: Desk, findings: Findings) -> None:
    """Tell an expert what became of their last late objection, until they dismiss the notice."""
    own = [late for late in _late_objections(findings) if late[1].expert == desk.me.letter]
    if not own:
        return
    attempt, objection = own[-1]
    stage, outcome = _outcome(findings, attempt, objection)
    # Each new objection, and each new stage of one, brings the notice back.
    form, shown = Form(desk, f"receipt-{findings.quantity.id}"), f"read-{len(own)}-{stage}"
    if form[shown]:
        return
    when = "the result had been closed"
    if objection.late == "after_setting_aside":
        when = "that distribution had been withdrawn"
    said = f"You wrote “{objection.comment}” It arrived after {when}. {outcome}"
    text.notice(said, "good", f"Your objection about “{findings.quantity.name}” is in the record.")
    st.button("Dismiss", key=form.key("dismiss"), on_click=lambda: form.update(**{shown: True}))


def _outcome(findings: Findings, attempt: Attempt, objection: Objection) -> tuple[str, str]:
    """Return the stage that a late objection has reached, and a sentence about it."""
    if not findings.closure:
        if objection.late == "after_closing":
            return "open", "The facilitator has reopened the result, and will ask you again."
        return (
            "open",
            "The facilitator has been told. Please also accept or object to the next distribution.",
        )
    if objection.pending:
        return "waiting", "The facilitator has been told, and will decide whether to reopen it."
    if attempt == findings.result:
        return "kept", f"The facilitator has decided to keep the result: {findings.closure.reason}"
    return "replaced", "The group has since moved to a different distribution."


def undecided(desk: Desk) -> Iterator[Item]:
    """Yield an item for each result with late objections that the team has yet to decide on."""
    names = {member.letter: member.person.name for member in desk.console.panel}
    for quantity, findings in desk.view.findings.items():
        pending = [(attempt, said) for attempt, said in _late_objections(findings) if said.pending]
        if not pending:
            continue
        who = dict.fromkeys(names.get(said.expert, "an erased expert") for _, said in pending)
        lines = (
            f"Attempt {attempt.number}. {phrases.objection(said)}" for attempt, said in pending
        )
        yield Item(
            f"objections-{quantity}",
            f"Late objection to “{findings.quantity.name}”, from {listed(list(who))}.",
            "\n".join(lines),
            partial(_decide, desk, findings, [attempt for attempt, _ in pending]),
        )


def _decide(desk: Desk, findings: Findings, objected_to: list[Attempt]) -> None:
    if not findings.closure:
        text.say("Put it to the group before you close this result.", style="quiet")
    if not (findings.closure and desk.leads):
        return
    quantity = findings.quantity.id
    form = Form(desk, f"keep-result-{quantity}")
    form.about = findings.quantity.name
    steps = (line.step for line in desk.console.agenda)
    step = next(step.id for step in steps if (step.kind, step.quantity) == ("agree", quantity))
    if findings.result in objected_to:
        form.line(
            "reason",
            (
                "If you keep the result, say why. The expert will see your reason, and the record "
                "will give it."
            ),
        )
    with st.container(horizontal=True, vertical_alignment="center"):
        form.submit(
            "Keep the result",
            lambda: agreeing.keep_result(quantity, len(objected_to), form["reason"] or ""),
            action=f"keep-{len(objected_to)}",
        )
        if desk.view.step.id == step and navigation.showing("section") == "meeting":
            text.say("To change the result instead, press “Reopen” below.")
        else:
            attention.step_button(
                desk, "Go back to discuss or reopen it", form.key("go-back"), step
            )
