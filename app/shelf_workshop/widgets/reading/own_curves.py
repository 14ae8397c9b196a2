"""Controls for reading a file of survival curves that the analyst extrapolated elsewhere."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from elicitation_core.errors import InputError
from elicitation_core.files.own_curves import advising_on_size
from elicitation_core.files.own_curves.curves import ALL, Curves, curves_in
from elicitation_core.files.own_curves.layout import (
    Layout,
    every_sheet,
    is_across,
    likely_header,
    likely_layout,
)
from elicitation_core.files.tables import MAX_MEGABYTES
from elicitation_core.numbers import amount, count, percent
from elicitation_core.survival.curve_table import CurveTable
from shelf_workshop.desk import Desk
from shelf_workshop.widgets import text, uploads
from shelf_workshop.widgets.reading import questions
from shelf_workshop.widgets.reading.preview import Preview, Role

DRAW = {"draw": Role("Column of sample numbers", "No such column")}


def own_curves(desk: Desk, name: str) -> CurveTable | None:
    """Draw the controls for uploading the analyst's own survival curves, and return the curves.

    Return None until a file has been uploaded and read. `uploads.release(name)` clears it.
    """
    upload = uploads.one(name, "One model's survival for one arm, as CSV or Excel", MAX_MEGABYTES)
    if upload is None:
        text.say(
            "The file needs times and survival, and can also hold probabilistic samples. Each "
            "sample can be a column, or a row under a header of times. Alternatively, use three "
            "columns for the sample number, time and survival.",
            style="quiet",
        )
        return None
    # One file can hold both arms, and then needs a set of choices in each uploader.
    upload = replace(upload, id=f"{name}-{upload.id}")
    with st.container(border=True, key=f"own-curves-{upload.id}"):
        try:
            with advising_on_size():
                shown = Preview.of(upload, every_sheet, None, likely_header)
                curves = _curves(shown)
            return _chosen(shown, curves) if curves else None
        except InputError as error:
            questions.refusal(error)
            return None


def _curves(shown: Preview) -> Curves | None:
    table = shown.table()
    across = st.checkbox(
        "The times run across the columns, in the header row",
        is_across(table),
        key=f"across-{shown.key}",
        persist_state="session",
    )
    likely = shown.remembered("layout", across, lambda: likely_layout(table, across))
    roles = DRAW if across else {"time": Role("Time"), **DRAW}
    layout = replace(likely, **shown.roles(table, roles, vars(likely), str(across)))
    if layout.draw and not across:
        layout = replace(layout, **shown.roles(table, {"survival": Role("Survival")}, vars(likely)))
    return questions.settled(shown, layout, partial(curves_in, table), _answered)


def _answered(layout: Layout, options: Mapping[str, Any]) -> Layout:
    return replace(layout, **{**options, "where": {**layout.where, **options.get("where", {})}})


def _chosen(shown: Preview, curves: Curves) -> CurveTable:
    about = str(hash(tuple(curves.places)))
    series = {
        stem: f"“{names[0]}” to “{names[-1]}” ({count(len(names), 'curve')})"
        for stem, names in curves.series().items()
    }
    with st.container(horizontal=True):
        choices = (
            {False: "There are none"} | series | {ALL: "Every curve but the deterministic one"}
        )
        draws = shown.select("Probabilistic samples", choices, curves.likely_draws(), about)
        median = {False: "The median of the samples"} if draws else {}
        names = median | {name: name for name in curves.others(draws)}
        best = shown.select("Best estimate", names, curves.likely_best(draws), f"{about}{draws}")
    read = shown.remembered("read", (curves, best, draws), lambda: curves.read(best, draws))
    text.notice(_summary(read), "good")
    return read


def _summary(read: CurveTable) -> str:
    draws = count(read.draws_given, "sample") if read.draws else "no samples"
    if read.draws_given > len(read.draws):
        draws = f"the first {len(read.draws):,} of {draws}"
    error = amount(100 * read.largest_error, 2) if read.largest_error > 1e-7 else "0.00001"
    return (
        f"Survival was read from time 0 to time {amount(read.times[-1], 6)}, where it is "
        f"{percent(read.best[-1])}, with {draws}. It is stored at {len(read.times)} time points, "
        f"which reproduce the file's values to within {error} percentage points."
    )
