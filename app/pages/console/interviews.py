"""A round that is conducted by one-to-one interviews."""

import streamlit as st

from app.desk import Desk
from app.widgets import text
from app.widgets.forms import Form
from elicitation_core.workshop.commands import meeting


def section(desk: Desk) -> None:
    number = desk.console.interview_round
    if number is None or not desk.leads:
        return
    text.heading("Interviews", 3)
    text.say(
        "Speak to each expert alone. If you type their answers, the interview is logged for you. "
        "If they type their own as you talk, log it here.",
        style="quiet",
    )
    for member in desk.console.panel:
        with st.container(horizontal=True, vertical_alignment="center", key=f"talk-{member.id}"):
            text.say(member.person.name, "✓" * (number in member.interviews))
            Form(desk, f"phone-{member.id}").opener("Type their answers", action="interview")
            if number not in member.interviews:
                logging = meeting.log_interview(member.id)
                desk.button("Log the interview", f"interviewed-{member.id}-{number}", logging)
