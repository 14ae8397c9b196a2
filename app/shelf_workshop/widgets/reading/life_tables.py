"""Controls for choosing how to read a file of life tables."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from elicitation_core import InputError
from elicitation_core.files import life_table
from elicitation_core.files.life_table.columns import (
    MEASURES,
    Choices,
    header_score,
    likely_choices,
)
from elicitation_core.files.tables.table import quoted
from elicitation_core.survival.population import LifeTable
from shelf_workshop.widgets import text
from shelf_workshop.widgets.reading import preview, questions
from shelf_workshop.widgets.reading.preview import Preview, Role
from shelf_workshop.widgets.uploads import HeldFile

ROLES = {
    "age": Role("Age"),
    "columns": Role("Mortality", many=True),
    "sex_column": Role("Sex", "No such column"),
}


def read(upload: HeldFile) -> list[LifeTable | None]:
    """Draw the controls for reading an upload of life tables, and return each sheet's table.

    The list holds None while a choice is still to be made, or if the file cannot be read.
    """
    with st.container(border=True, key=f"file-{upload.id}"):
        text.heading(upload.name, 3)
        try:
            return _read_sheets(upload)
        except InputError as error:
            questions.refusal(error)
            return [None]


def _sheets(upload: HeldFile) -> list[str]:
    source = preview.source(upload)
    if len(source.sheets) < 2:
        return [""]
    groups = upload.remembered("groups", None, lambda: life_table.sheet_groups(source))
    groups = groups | {sheet: [sheet] for sheet in source.sheets if sheet not in groups}
    key = f"sheets-{upload.id}"
    return groups[
        st.selectbox("Period or sheet", list(groups), key=key, persist_state="session", width=420)
    ]


def _read_sheets(upload: HeldFile) -> list[LifeTable | None]:
    """Draw the questions that a file leaves open, above a fold with all that was worked out."""
    sheets = _sheets(upload)
    is_clear = upload.remembered("clear", sheets, lambda: _has_clear_columns(upload, sheets))
    asking = st.container()
    fold = st.expander("Change how the file is read", not is_clear, key=f"layout-{upload.id}")
    tables = []
    for sheet in sheets:
        with fold:
            shown = Preview.of(upload, header_score, sheet)
            likely = likely_choices(shown.table(), f"{upload.name} {shown.sheet}")
            choices = Choices(**shown.roles(shown.table(), ROLES, vars(likely)))
        usual = likely.holds if choices.columns == likely.columns else None
        with fold if usual or not choices.columns else asking:
            holds = shown.select("The mortality is given as", MEASURES, usual, str(choices.columns))
        with asking:
            tables.append(_read(shown, replace(choices, holds=holds)))
    return tables


def _has_clear_columns(upload: HeldFile, sheets: list[str]) -> bool:
    """Return whether the columns of age and mortality can be recognised in every sheet."""
    source = preview.source(upload)
    try:
        found = [likely_choices(source.table(header_score, s, None), upload.name) for s in sheets]
    except InputError:
        return False
    return all(likely.age and likely.columns for likely in found)


def _read(shown: Preview, choices: Choices) -> LifeTable | None:
    table, name = shown.table(), shown.upload.name
    if choices.age and choices.columns and not choices.holds:
        text.notice(
            "The file does not make clear whether its figures are annual probabilities of death "
            "or another measure of mortality. Choose one from the list above.",
            "warning",
        )
        return None
    years = shown.remembered("periods", None, lambda: life_table.periods(table))
    if len(years) > 1:
        choices = replace(choices, period=shown.select("Period", {y: y for y in years}, years[0]))
    read = partial(life_table.interpret, preview.source(shown.upload), name, shown.sheet, table)
    found = questions.settled(shown, choices, read, _answered)
    if found and choices.holds:
        measure = MEASURES[choices.holds].lower()
        text.say(f"The figures under {quoted(choices.columns)} are read as {measure}.")
    return found


def _answered(choices: Choices, options: Mapping[str, Any]) -> Choices:
    return replace(choices, **{**options, "where": {**choices.where, **options.get("where", {})}})
