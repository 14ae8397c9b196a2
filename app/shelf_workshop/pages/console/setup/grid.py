"""Ticking a trial's endpoints, arms and subgroups, to make a survival quantity of each."""

from collections.abc import Sequence

import streamlit as st

from elicitation_core.numbers import count, count_in_words, listed, number
from shelf_workshop.desk import Desk
from shelf_workshop.pages.console.setup import quantity_form
from shelf_workshop.pages.console.setup.confirming import UNITS
from shelf_workshop.widgets import navigation, rows, text
from shelf_workshop.widgets.binding import bound
from shelf_workshop.widgets.console import to_do
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import setup
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.questions.asking import METHODS
from shelf_workshop.workshop.questions.datasets import by_trial
from shelf_workshop.workshop.questions.grid import Cell, Grid
from shelf_workshop.workshop.questions.scales import PROPORTION
from shelf_workshop.workshop.storage.drafts import Value


def _asked_curves(desk: Desk) -> set[str]:
    targets = (findings.quantity.survival for findings in desk.view.findings.values())
    return {survival.curve for survival in targets if survival}


def open_grids(desk: Desk) -> dict[str, Grid]:
    """Return the grid, by trial id, of each trial with a survival curve not yet asked about."""
    grids = {trial: Grid(parts) for trial, parts in by_trial(desk.console.datasets).items()}
    asked = _asked_curves(desk)
    return {t: grid for t, grid in grids.items() if any(c.curve not in asked for c in grid.cells)}


def section(desk: Desk) -> None:
    """Draw the form that adds a quantity for each chosen endpoint, arm and subgroup of a trial."""
    grids, asked = open_grids(desk), _asked_curves(desk)
    untouched = [t for t, grid in grids.items() if all(c.curve not in asked for c in grid.cells)]
    choice = Form(desk, "grid-trial", trial=next(iter(untouched or grids)))
    if len(grids) > 1:
        labels = {trial: grid.datasets[0].label for trial, grid in grids.items()}
        choice.select("trial", "Trial", labels, width=420)
    trial = choice["trial"] if choice["trial"] in grids else next(iter(grids))
    grid = grids[trial]
    form = Form(desk, f"grid-{trial}", **_starting_values(desk, grid))
    free = [cell for cell in grid.cells if cell.curve not in asked]
    for cell in free:
        form.default(_field(cell), trial in untouched and cell.subgroup in grid.usual_subgroups)
    # With another trial or seed questions still to add, there is more to do on this page.
    is_only_task = not (desk.view.findings or len(grids) > 1)
    leads_on = is_only_task and desk.view.protocol.aggregation != "performance"
    with st.container(key=form.name):
        text.say(_summary(_ticked(form, free)))
        _question_form(form, grid, free, leads_on, shows_grid=trial not in untouched)


def _ticked(form: Form, free: Sequence[Cell]) -> list[Cell]:
    return [cell for cell in free if form[_field(cell)]]


def _summary(cells: Sequence[Cell]) -> str:
    """Return a sentence that says which endpoints, arms and subgroups will be asked about."""
    if not cells:
        return "Tick each endpoint, arm and subgroup that the experts should be asked about."
    endpoints = list(dict.fromkeys(cell.facts.endpoint for cell in cells))
    arms = list(dict.fromkeys(cell.arm for cell in cells))
    subgroups = list(dict.fromkeys(cell.subgroup for cell in cells))
    if len(cells) < len(endpoints) * len(arms) * len(subgroups):
        chosen = count_in_words(len(cells), "combination")
        return f"The experts will judge the {chosen} of endpoint, arm and subgroup that you ticked."
    what = listed([(e.own_name or e.name.lower()) if e else "survival" for e in endpoints])
    where = listed([f"“{arm}”" for arm in arms]) + (" arms" if len(arms) > 1 else " arm")
    who = listed([f"“{subgroup}”" if subgroup else "all patients" for subgroup in subgroups])
    separately = "separately " if len(subgroups) > 1 else ""
    return f"The experts will judge {what} in the {where}, {separately}for {who}."


def _field(cell: Cell) -> str:
    """Return the name of a cell's form field, using the arm's number so it holds no user's text."""
    return f"{cell.facts.digest[:12]}-{[arm.name for arm in cell.facts.arms].index(cell.arm)}"


def _starting_values(desk: Desk, grid: Grid) -> dict[str, Value]:
    """Return the form's defaults, from the trial's last quantity or else any template's preset."""
    protocol, trial = desk.view.protocol, grid.datasets[0].trial_id
    for findings in reversed(desk.view.findings.values()):
        last = findings.quantity
        if last.survival and last.is_extrapolated and last.survival.trial_id == trial:
            return quantity_form.values_of(last, protocol)
    fields = quantity_form.default_values(protocol) | {"kind": quantity_form.SURVIVAL}
    if (preset := desk.console.preset) is None:
        return fields | {"unit": grid.usual_unit}
    fields |= {"unit": preset.time_unit, "target": number(preset.target, 12)}
    fields |= {"format": preset.method.format, "shows_fit": preset.shows_fit}
    return fields | preset.method.typed_settings(PROPORTION)


def _ticks(form: Form, grid: Grid, free: Sequence[Cell]) -> None:
    columns = [(endpoint, arm) for endpoint in grid.endpoints for arm in grid.arms]
    widths = [1.3, *[1] * len(columns)]
    with rows.row(form.key("head")):
        places = st.columns(widths, vertical_alignment="bottom")[1:]
        for place, (endpoint, arm) in zip(places, columns, strict=True):
            with place, text.together():
                if endpoint:
                    text.say("", endpoint.name)
                text.say(arm, style="quiet" if endpoint else "")
    for down, subgroup in enumerate(grid.subgroups, 1):
        cells = [grid.cell(subgroup, endpoint, arm) for endpoint, arm in columns]
        with rows.row(form.key(str(down))):
            head, *places = st.columns(widths, vertical_alignment="center")
            with head, st.container(horizontal=True, vertical_alignment="center", wrap=False):
                _tick(form, f"All of row {down}", [c for c in cells if c and c in free])
                text.say("", subgroup or "All patients")
            for across, (place, cell) in enumerate(zip(places, cells, strict=True), 1):
                with place:
                    if cell and cell in free:
                        _tick(form, f"Row {down}, column {across}", [cell])
                    else:
                        text.say("Already added" if cell else "No data", style="quiet")


def _tick(form: Form, label: str, cells: Sequence[Cell]) -> None:
    """Draw one tick box that sets all of these cells.

    The box is not a field of the form, or a cell's old value would override its row's new tick.
    """
    fields = list(map(_field, cells))
    ticked = bool(fields) and all(form[field] for field in fields)

    def changed(value: bool) -> None:
        if value != ticked:
            form.retype(**dict.fromkeys(fields, value))

    binding = bound(form.key(label), ticked, changed)
    st.checkbox(label, ticked, disabled=not cells, label_visibility="collapsed", **binding)


def _question_form(
    form: Form, grid: Grid, free: Sequence[Cell], leads_on: bool, shows_grid: bool
) -> None:
    unit = form["unit"]
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        form.number("target", f"Ask about survival at ({unit})", width=250)
        form.number("cut", f"Cut the data at ({unit})", placeholder="Optional", width=220)
    end = number(grid.follow_up(unit), 3)
    way = METHODS[form["format"]].way.title.lower()
    text.say(
        f"Follow-up ends at {end} {unit}. The experts must be asked about a time beyond the data "
        "that they see. To ask about an earlier time, cut the data, which hides everything after "
        f"the cut from them. The elicitation method is {way}.",
        style="quiet",
    )
    with st.expander("Choose the endpoints, arms and subgroups", shows_grid, key=form.key("cells")):
        _ticks(form, grid, free)
    with st.expander("Change the unit of time or the elicitation method", key=form.key("asking")):
        form.radio("unit", "Unit of time", UNITS, horizontal=True)
        method = quantity_form.asking_fields(form)
        quantity_form.interval_width_field(form, unit, width=320)
        label = "Elicit conditional survival, for the survextrap R package"
        with navigation.folded(label, form.key("survextrap"), form["conditional"]) as is_open:
            if is_open:
                quantity_form.conditional_field(form)
    if grid.endpoints == [None]:
        form.line("outcome", "Count the patients who are", width=490)

    def add() -> Command:
        cells = [
            quantity_form.read_survival(form, cell.facts.digest, cell.arm, form["unit"])
            for cell in _ticked(form, free)
        ]
        return setup.add_cells(cells, method(PROPORTION), form["shows_fit"])

    ticked = len(_ticked(form, free))
    label = f"Add {count(ticked, 'quantity', 'quantities')}" if ticked else "Add the quantities"
    if leads_on:
        form.submit(f"{label} and go on", add, primary=True, then=lambda: to_do.go("population"))
    else:
        form.submit(label, add, primary=True)
