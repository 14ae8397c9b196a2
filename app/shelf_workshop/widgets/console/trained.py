"""Training that the experts had outside the app."""

from datetime import date, datetime

import streamlit as st

from elicitation_core import InputError
from elicitation_core.numbers import listed
from shelf_workshop.desk import Desk
from shelf_workshop.widgets import navigation, text
from shelf_workshop.widgets.confirming import confirmed
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import training
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.meeting.training import SUBJECTS


def external_training(desk: Desk) -> None:
    """List the training that experts had outside the app, with controls to add or remove it."""
    names = {member.id: member.person.name for member in desk.console.panel}
    if not (desk.leads and names):
        return
    for had in desk.console.trainings:
        with st.container(horizontal=True, vertical_alignment="center", key=f"trained-{had.id}"):
            who = listed([names.get(expert, "an expert since erased") for expert in had.experts])
            what = "; ".join(SUBJECTS[subject] for subject in had.subjects)
            text.say(f"{who}. {what}.", f"Trained on {had.day.day} {had.day:%B %Y}:")
            loss = "This training will be removed from the record and the checklist."
            confirmed(desk, "Remove", had.id, training.withdraw_training(had.id), loss, "Remove it")
    form = Form(desk, "trained-elsewhere")
    with navigation.folded("Record training done elsewhere", form.name, form.is_begun) as is_open:
        if is_open:
            _form(form, names)


def _parse_date(typed: str) -> date:
    try:
        return datetime.strptime(typed.strip(), "%Y-%m-%d" if "-" in typed else "%d/%m/%Y").date()
    except ValueError:
        raise InputError("Type the date as day/month/year, such as 31/03/2026.") from None


def _form(form: Form, names: dict[str, str]) -> None:
    form.line("day", "Date of the training", placeholder="day/month/year", width=200)
    covered, attended = st.columns(2)
    with covered:
        text.say("", "Topics covered")
        for subject, label in SUBJECTS.items():
            form.tick(subject, label)
    with attended:
        text.say("", "Who attended")
        for number, (who, name) in enumerate(names.items(), 1):
            with st.container(horizontal=True, vertical_alignment="center"):
                form.tick(who, f"Expert {number} attended", label_visibility="collapsed")
                text.say(name)
    form.line("text", "Who gave it, and how (optional)")
    text.say("The record gives the date and how many attended, but not who.", style="quiet")

    def record() -> Command:
        subjects = [subject for subject in SUBJECTS if form[subject]]
        experts = [who for who in names if form[who]]
        return training.record_training(_parse_date(form["day"]), subjects, experts, form["text"])

    form.submit("Record this training", record)
