"""Controls for reading digitised survival curves and their numbers at risk."""

import hashlib
from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple

import streamlit as st

from elicitation_core.errors import InputError, UndecidedError
from elicitation_core.files import digitised
from elicitation_core.files.digitised import AtRisk, DigitisedCurve
from elicitation_core.files.digitised.across import is_across, likely_risk_header, turned
from elicitation_core.files.digitised.columns import DigitisedColumns, header_score, likely_columns
from elicitation_core.files.tables.table import FileTable, quoted
from shelf_workshop.widgets import text
from shelf_workshop.widgets.reading import questions
from shelf_workshop.widgets.reading.preview import Preview, Role
from shelf_workshop.widgets.uploads import HeldFile


class TracedCurveInput(NamedTuple):
    """A digitised curve taken from an upload, with an id and a suggested name for its arm."""

    id: str
    name: str
    curve: DigitisedCurve


def curves(upload: HeldFile) -> list[TracedCurveInput]:
    """Draw the controls for reading an upload of digitised curves, and return those chosen.

    The list is empty while a choice is still to be made, or if the file cannot be read.
    """
    with st.container(border=True, key=f"curves-{upload.id}"):
        text.heading(upload.name, 3)
        try:
            shown = Preview.of(upload, header_score)
            return _curves(shown, shown.table())
        except InputError as error:
            questions.refusal(error)
            return []


def _curves(shown: Preview, table: FileTable) -> list[TracedCurveInput]:
    chosen, upload = _columns(shown, table, "Survival"), shown.upload
    # With no column of arms, curves may still be stacked.
    stacked = chosen._replace(arm=chosen.arm or None)
    found = shown.remembered("curves", stacked, lambda: digitised.curves(table, stacked))
    if len(found) > 1 and not chosen.arm and len(chosen.values) == 1:
        key = f"one-curve-{shown.key}"
        if st.checkbox("These points are all one curve", key=key, persist_state="session"):
            found = digitised.curves(table, chosen)
    if len(found) == 1:
        return [TracedCurveInput(upload.id, PurePath(upload.name).stem, *found.values())]
    if not (names := shown.several("Which curves?", list(found), [], str(list(found)))):
        raise UndecidedError(
            f"The file has the curves {quoted(found)}. Choose those to use as arms.", "curve"
        )
    return [
        TracedCurveInput(
            upload.id + hashlib.sha256(name.encode()).hexdigest()[:8], name, found[name]
        )
        for name in names
    ]


def at_risk(upload: HeldFile) -> dict[str, AtRisk]:
    """Draw the controls for reading an upload of numbers at risk, and return them by arm.

    The result is empty while a choice is still to be made, or if the file cannot be read.
    """
    # One file can hold both a curve and its numbers, and then needs two sets of choices.
    upload = replace(upload, id=f"at-risk-{upload.id}")
    with st.container(border=True, key=upload.id):
        try:
            shown = Preview.of(upload, header_score, None, likely_risk_header)
            across = st.checkbox(
                "The times run across the columns, in the header row",
                is_across(shown.grid),
                key=f"across-{shown.key}",
                persist_state="session",
            )
            table = turned(shown.grid, shown.header) if across else shown.table()
            return digitised.at_risk(table, _columns(shown, table, "Numbers at risk", True))
        except InputError as error:
            questions.refusal(error)
            return {}


def _columns(
    shown: Preview, table: FileTable, values: str, are_counts: bool = False
) -> DigitisedColumns:
    roles = {
        "times": Role("Time", many=True),
        "values": Role(values, many=True),
        "arm": Role("Column of arms", "No such column"),
    }
    likely = shown.remembered(
        "columns", table.header, lambda: likely_columns(table, DigitisedColumns(), are_counts)
    )
    chosen = DigitisedColumns(**shown.roles(table, roles, likely._asdict(), str(table.header)))
    if not (chosen.times and chosen.values):
        raise UndecidedError(f"Choose the columns of time and of {values.lower()}.", "time")
    return chosen
