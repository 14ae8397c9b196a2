"""The last step of any import: the arms, the unit of time, and a name."""

import hashlib
from collections.abc import Callable, Iterable

import streamlit as st

from elicitation_core import InputError
from elicitation_core.numbers import number
from elicitation_core.survival.evidence import DAYS, TimeUnit
from shelf_workshop.charts.spec import Table
from shelf_workshop.desk import Desk
from shelf_workshop.widgets import text
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.questions.datasets import ArmFacts
from shelf_workshop.workshop.texts import line

UNITS = {unit: unit for unit in DAYS}


def form(desk: Desk, key: str, title: str, unit: TimeUnit | None = None) -> Form:
    return Form(desk, key, name=title, unit=unit)


def arms_table(arms: tuple[ArmFacts, ...], unit: str | None) -> None:
    rows = [
        [arm.name, f"{arm.patients:,}", f"{arm.events:,}", f"{number(arm.follow_up)} {unit or ''}"]
        for arm in arms
    ]
    text.table(Table(["Arm", "Patients", "Events", "Longest follow-up"], rows))


def renaming(form: Form, kind: str, names: Iterable[str]) -> Callable[[], dict[str, str]]:
    """A field for each name, and a function that gives what they have been changed to."""
    fields = {name: f"{kind}-{hashlib.sha256(name.encode()).hexdigest()[:8]}" for name in names}
    with st.container(horizontal=True):
        for place, (name, field) in enumerate(fields.items(), 1):
            form.default(field, name)
            form.line(field, f"{kind.capitalize()} {place}", width=220)

    def renamed() -> dict[str, str]:
        new = {name: line(form[field], f"a name for each {kind}") for name, field in fields.items()}
        if len(set(new.values())) < len(new):
            raise InputError(f"Give each {kind} a different name.")
        return new

    return renamed


def finish(
    form: Form, add: Callable[[str, TimeUnit], Command], then: Callable[[], object] = lambda: None
) -> None:
    form.radio("unit", "The times are in", UNITS, horizontal=True)
    form.line("name", "Name for these data in the record")

    def command() -> Command:
        if form["unit"] is None:
            raise InputError("Say which unit the times are in.")
        return add(form["name"], form["unit"])

    form.submit("Use these data", command, primary=True, then=then)
