"""The last step of any import: the endpoints, the arms, the unit of time, and a name."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, Protocol

import streamlit as st

from elicitation_core import InputError
from elicitation_core.numbers import number
from elicitation_core.survival.evidence import DAYS, TimeUnit
from shelf_workshop.charts.spec import Table
from shelf_workshop.desk import Desk
from shelf_workshop.widgets import text, unfinished_uploads, uploads
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.questions.datasets import ArmFacts, TrialPart
from shelf_workshop.workshop.questions.endpoints import KINDS, Endpoint

UNITS = {unit: unit for unit in DAYS}


class ImportAdditions(Protocol):
    """A function that returns the command to store imported trial data."""

    def __call__(self, name: str, time_unit: TimeUnit, /, *parts: TrialPart) -> Command: ...


class PendingImport(NamedTuple):
    """An import of trial data in progress.

    `add` builds the command that stores the data. `key` keeps its widgets apart from those of other
    imports.
    """

    desk: Desk
    add: ImportAdditions
    key: str = ""

    def slot(self, name: str) -> str:
        """Return the widget key for `name`, prefixed so that it is unique to this import."""
        return self.key + name

    def form(self, key: str, title: str, unit: TimeUnit | None = None) -> Form:
        """Return the form that holds the imported data's name and unit of time."""
        return Form(self.desk, self.slot(key), name=title, unit=unit)

    def release(self, *names: str) -> None:
        """Empty these upload boxes, once their files have been used or abandoned."""
        for slot in map(self.slot, names):
            uploads.release(slot)
            unfinished_uploads.forget(self.desk, slot)

    def finish(
        self, form: Form, parts: Callable[[], Sequence[TrialPart]], slots: Sequence[str]
    ) -> None:
        """Draw the time unit and name fields, and the button that saves the imported data.

        Saving releases the uploaded files in `slots`.
        """

        def command() -> Command:
            if form["unit"] is None:
                raise InputError("Say which unit the times are in.")
            return self.add(form["name"], form["unit"], *parts())

        release = partial(self.release, *slots)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            form.radio("unit", "The times are in", UNITS, horizontal=True)
            form.line("name", "Name for these data in the record", width=420)
            form.submit("Use these data", command, primary=True, then=release)


def arms_table(arms: Sequence[ArmFacts], unit: str | None) -> None:
    """Draw a table of each arm's patients, events and longest follow-up."""
    rows = [
        [arm.name, f"{arm.patients:,}", f"{arm.events:,}", f"{number(arm.follow_up)} {unit or ''}"]
        for arm in arms
    ]
    text.table(Table(["Arm", "Patients", "Events", "Longest follow-up"], rows))


def endpoint(form: Form) -> Callable[[], Endpoint]:
    """Draw fields that ask which kind of endpoint this is, and return a function to read them.

    The answer decides the wording of every question about the endpoint.
    """
    kind, name, outcome = "kind", "endpoint", "outcome"
    form.radio(
        kind, "This endpoint is", {k: said.name for k, said in KINDS.items()}, horizontal=True
    )
    if form[kind] == "other":
        with st.container(horizontal=True):
            form.line(name, "Name of the endpoint", placeholder="Time to next treatment")
            form.line(outcome, "Until the event, patients are", placeholder="alive and untreated")

    def chosen() -> Endpoint:
        if form[kind] is None:
            raise InputError("Say what each endpoint is, such as overall survival.")
        if form[kind] != "other":
            return Endpoint(kind=form[kind])
        return Endpoint(kind="other", own_name=form[name], own_outcome=form[outcome])

    return chosen
