"""Defining what the experts will judge."""

import streamlit as st

from app.desk import Desk
from app.pages.console import scenario
from app.widgets import navigation, refusals, text
from app.widgets.forms import Form
from app.widgets.room import Room
from elicitation_core import InputError
from elicitation_core.numbers import number, parse_number
from elicitation_core.report import phrases
from elicitation_core.survival.evidence import DAYS
from elicitation_core.workshop.commands import setup
from elicitation_core.workshop.commands.base import Command
from elicitation_core.workshop.findings import Findings
from elicitation_core.workshop.quantities import Quantity, Survival
from elicitation_core.workshop.storage.drafts import Value

UNITS = {unit: unit for unit in DAYS}


def section(desk: Desk) -> None:
    if not desk.console.datasets:
        text.say("Upload the trial's data first. Then you can ask about survival in each arm.")
        return
    for findings in desk.view.findings.values():
        with st.container(border=True, key=f"quantity-{findings.quantity.id}"):
            _card(desk, findings)
    defined = [findings.quantity.survival for findings in desk.view.findings.values()]
    unused = [curve for curve in _curves(desk) if all(s.curve != curve for s in defined)]
    # The next arm is usually asked about at the same time as the last.
    fields = _typed(defined[-1]) if defined else {"outcome": "alive"}
    fields["curve"] = next(iter(unused or _curves(desk)))
    form = Form(desk, "new-quantity", **fields)
    with st.container(key="adding"):
        if unused or form.is_begun:
            text.heading("Add a quantity", 3)
            _form(desk, form)
        else:
            form.opener("Add another quantity")


def _curves(desk: Desk) -> dict[str, str]:
    return {
        f"{facts.digest}:{arm.name}": f"{arm.name} ({facts.name})"
        for facts in desk.console.datasets
        for arm in facts.arms
    }


def _typed(survival: Survival) -> dict[str, Value]:
    times = {"target": survival.target, "cut": survival.cut, "width": survival.interval_width}
    return {
        "curve": survival.curve,
        "unit": survival.time_unit,
        "outcome": survival.outcome,
        **{field: "" if value is None else number(value, 12) for field, value in times.items()},
    }


def _card(desk: Desk, findings: Findings) -> None:
    quantity, survival = findings.quantity, findings.quantity.survival
    form = Form(
        desk,
        f"edit-{quantity.id}",
        **_typed(survival),
        # Wording that was written for the user is written again, so that it follows the edit.
        name="" if quantity.name == survival.usual_name else quantity.name,
        definition="" if quantity.definition == survival.usual_definition else quantity.definition,
    )
    text.heading(quantity.name, 3)
    if form.is_begun:
        _form(desk, form, quantity)
        return
    text.say(quantity.definition)
    text.say(phrases.arm(findings.evidence, quantity), style="quiet")
    with navigation.folded("The evidence, as experts see it", f"evidence-{quantity.id}") as is_open:
        if is_open:
            Room(desk.view).evidence(findings)
    scenario.chooser(desk, findings)
    form.opener("Edit or remove")


def _form(desk: Desk, form: Form, editing: Quantity | None = None) -> None:
    units = {facts.digest: facts.time_unit for facts in desk.console.datasets}

    def unit() -> str:
        return str(form["unit"] or units.get((form["curve"] or "").partition(":")[0], "days"))

    with st.container(horizontal=True):
        form.select("curve", "Arm", _curves(desk))
        form.select("unit", "Unit of time", UNITS, placeholder=f"{unit()}, as in the file")
    with st.container(horizontal=True):
        form.number("target", f"Ask about survival at ({unit()})")
        form.number("cut", f"Cut the data at ({unit()})", placeholder="No cut")
        form.number("width", f"Hazard intervals ({unit()})", placeholder="Automatic")
    form.line("outcome", "Count the patients who are", placeholder="alive and progression-free")

    def survival() -> Survival:
        if not form["curve"]:
            raise InputError("Choose an arm.")
        dataset, _, arm = form["curve"].partition(":")
        return Survival(
            dataset=dataset,
            arm=arm,
            time_unit=unit(),
            target=form.parsed("target", "The time to ask about", parse_number),
            cut=form.optional("cut", "The data cut", parse_number),
            interval_width=form.optional("width", "The hazard intervals", parse_number),
            outcome=form["outcome"],
        )

    def define(ask_again: bool | None = None) -> Command:
        return setup.define_quantity(
            survival(),
            form["name"],
            form["definition"],
            editing.id if editing else None,
            ask_again,
        )

    written = "Leave this empty to have it written for you"
    form.line("name", "Short name", placeholder=written)
    form.passage("definition", "Definition", placeholder=written)
    form.submit("Save the quantity" if editing else "Add the quantity", define, primary=True)
    if isinstance(stale := refusals.at(form.key()), setup.MakesStaleError):
        form.submit("Set them aside and ask again", lambda: define(True), action="again")
        if stale.wording_only:
            form.submit("The meaning is the same: keep them", lambda: define(False), action="keep")
    if form.is_begun:
        form.cancel()
    if editing:
        with st.expander("Remove this quantity", key=form.key("removing"), type="compact"):
            text.say("Any judgements already made about it are set aside, and it has no result.")
            form.submit("Remove it", lambda: setup.remove_quantity(editing.id), action="remove")
