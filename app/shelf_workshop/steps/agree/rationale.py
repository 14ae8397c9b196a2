"""Why the group chose RIO's values, which is an assessor's first question."""

import streamlit as st

from shelf_workshop.desk import Desk
from shelf_workshop.widgets import text
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import agreeing
from shelf_workshop.workshop.meeting.findings import Findings

QUESTION = "Why were these values chosen?"
HINT = (
    "Say which evidence and arguments mattered most, and why the uncertainty is as wide or narrow "
    "as it is."
)


def ask(desk: Desk, findings: Findings) -> Form | None:
    """Show why RIO's values were chosen, or ask.

    If no reasons are saved yet, return their form, so that closing the result can save them too.
    """
    quantity, attempt = findings.quantity.id, findings.attempts[-1].number
    saved = desk.console.for_team[quantity].rationale
    form = Form(desk, f"why-{quantity}", text=saved)
    form.about, form.explains = findings.quantity.name, (quantity, attempt)
    if saved and not form.is_begun:
        with st.container(horizontal=True, vertical_alignment="center", key=form.name):
            text.say(saved, QUESTION)
            form.opener("Edit the reasons")
        return None
    if findings.closure and not saved:
        text.notice(
            "Until you say why these values were chosen, the record will state that no reasons "
            "were given.",
            "warning",
        )
    with st.container(key=f"{'' if findings.closure else 'focus-'}{form.name}"):
        form.passage("text", QUESTION, height=68, placeholder=HINT)
    # The facilitator's Close button also saves the reasons, so Save appears only when needed.
    if form.is_begun or findings.closure or not desk.leads:
        with st.container(horizontal=True, key=form.key("buttons")):
            form.submit(
                "Save the reasons", lambda: agreeing.explain(quantity, attempt, form["text"])
            )
            if saved:
                form.cancel()
    return None if saved else form
