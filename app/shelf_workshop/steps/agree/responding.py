"""Accepting RIO's distribution, or objecting to it."""

import streamlit as st

from shelf_workshop.desk import Desk
from shelf_workshop.presentation import phrases
from shelf_workshop.steps.agree import late_objections
from shelf_workshop.widgets import text
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import agreeing
from shelf_workshop.workshop.meeting.findings import Attempt, Findings


def _form(desk: Desk, findings: Findings) -> Form:
    """Return one form for all attempts, so that an unsent objection carries over."""
    form = Form(desk, f"objection-{findings.quantity.id}")
    form.about = findings.quantity.name
    return form


def response(desk: Desk, attempt: Attempt) -> None:
    """Ask an expert to accept the distribution or object to it, and show what they have sent."""
    findings = desk.view.current
    quantity, form = findings.quantity.id, _form(desk, findings)
    given = desk.me.tasks[quantity].response
    if findings.closure:
        text.notice(f"{phrases.acceptance(findings)}.", "good", "This is the result.")
    elif desk.me.letter not in findings.respondents:
        text.say(
            "The group was shown this before your answer arrived, so you are not asked to accept "
            "it."
        )
    else:
        text.heading("Is this a fair picture of what RIO would believe?")
    if given and given.aloud:
        text.notice("the facilitator recorded that you accepted it aloud.", "good", "Saved:")
    elif given:
        said = "you accept it." if given.accepts else f"you object. {given.comment}"
        text.notice(said, "good", "Saved:")
    if form.is_begun:
        _objection(desk, findings)
    elif desk.me.letter in findings.respondents:
        with st.container(horizontal=True):
            if not (given and given.accepts):
                accept = agreeing.respond(quantity, attempt.number, True)
                key = form.key(f"accept-{attempt.number}")
                desk.button("I accept it", key, accept, primary=not given)
            st.button(
                "I object",
                key=form.key("open"),
                on_click=lambda: form.update(opened=attempt.number),
            )


def unsent(desk: Desk, beside: str | None) -> None:
    """Draw an expert's objections that the meeting has overtaken, whether sent late or not yet.

    `beside` is the quantity whose own box for an objection is further down the page, if any.
    """
    with st.container(key="late-receipts"):
        for findings in desk.view.findings.values():
            late_objections.receipt(desk, findings)
    for quantity, findings in desk.view.findings.items():
        if quantity != beside and _form(desk, findings).is_begun:
            with st.container(border=True, key=f"unsent-{quantity}"):
                lead = f"Your objection about “{findings.quantity.name}” has not been sent."
                text.notice(_how_to_send(findings), "warning", lead)
                _objection(desk, findings)


def _how_to_send(findings: Findings) -> str:
    if findings.attempt:
        return "You can still send it."
    if findings.attempts:
        return (
            "That distribution has been withdrawn. You can send your objection now, or wait and "
            "see the next one."
        )
    # The attempts are hidden from an expert who owes an answer.
    return "You can send it once you have answered your open questions."


def _objection(desk: Desk, findings: Findings) -> None:
    form, attempt = _form(desk, findings), findings.attempt
    with st.container(key=form.key("changed")):
        if attempt and form["opened"] != attempt.number:
            text.notice(
                "The distribution has changed since you began. Does your objection still apply?",
                "warning",
            )
    form.passage(
        "comment",
        "What seems wrong? Your comment will appear in the record under your letter, without your "
        "name.",
    )
    if findings.attempts:
        quantity, number = findings.quantity.id, findings.attempts[-1].number
        form.submit(
            "Send my objection",
            lambda: agreeing.respond(quantity, number, False, form["comment"]),
            primary=True,
            action=f"send-{number}",
        )
    form.cancel("Discard my objection" if form["comment"] else "Cancel")
