"""Reconstructing patients from digitised curves and their numbers at risk."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager

import streamlit as st

from elicitation_core import InputError
from elicitation_core.files.digitised import AtRisk
from elicitation_core.files.tables.table import quoted
from elicitation_core.numbers import amount, parse_number
from elicitation_core.survival.reconstruction import Reconstruction, reconstruct_survival
from shelf_workshop.charts import trials
from shelf_workshop.pages.console.setup import confirming
from shelf_workshop.pages.console.setup.confirming import PendingImport
from shelf_workshop.widgets import memory, text, uploads
from shelf_workshop.widgets.charts import chart
from shelf_workshop.widgets.forms import Form
from shelf_workshop.widgets.reading import tracings
from shelf_workshop.workshop.questions.datasets import TrialPart, arm_facts, by_trial

UPLOADS = CURVES, AT_RISK = "curves", "at-risk"


def section(importing: PendingImport) -> None:
    """Draw the page that reconstructs patient data from digitised Kaplan-Meier curves."""
    text.say(
        "Trace each arm's published Kaplan-Meier curve in a digitising program, and upload the "
        "traced times and survival. You will also need the numbers at risk printed under the curve."
    )
    files = uploads.several(importing.slot(CURVES), "Traced curves", 1)
    if not files:
        return
    read = []
    for upload, place in zip(files, _two_abreast(), strict=False):
        with place:
            read.append(tracings.curves(upload))
    counts = uploads.one(importing.slot(AT_RISK), "Numbers at risk, unless you type them below", 1)
    table = tracings.at_risk(counts) if counts else {}
    if not all(read) or (counts and not table):
        return
    curves = [curve for curves in read for curve in curves]
    known = [
        own[0] for own in by_trial(importing.desk.console.datasets).values() if own[0].endpoint
    ]
    form = importing.form("digitised", "")
    found = []
    for (number, traced), place in zip(enumerate(curves, 1), _two_abreast(), strict=False):
        with place, st.container(border=True, key=f"curve-{number}"):
            try:
                found.append(_reconstruct_arm(form, traced, table))
            except InputError as error:
                text.notice(str(error), "warning")
    if len(found) == len(curves):
        text.heading("Is this right?", 3)
        confirming.arms_table(arm_facts({form[f]: r.arm for f, r in found}), form["unit"])
        endpoint = confirming.endpoint(form)
        form.line("subgroup", "Subgroup", placeholder="All patients", width=420)
        text.say("These data will be labelled as reconstructed wherever they are used.")
        for trial in () if importing.key else known:
            arms = quoted(arm.name for arm in trial.arms)
            text.say(f"To add them to “{trial.name}”, give them that name. Its arms are {arms}.")

        def parts() -> list[TrialPart]:
            named = [(form[field], patients) for field, patients in found]
            return [TrialPart.traced(named, endpoint(), form["subgroup"])]

        importing.finish(form, parts, UPLOADS)


def _two_abreast() -> Iterator[AbstractContextManager[object]]:
    """Yield layout columns without end, two to a row."""
    while True:
        yield from st.columns(2)


def _reconstruct_arm(
    form: Form, traced: tracings.TracedCurveInput, table: Mapping[str, AtRisk]
) -> tuple[str, Reconstruction]:
    """Draw one traced curve's fields, and return its name field's key and its reconstruction."""
    text.heading(traced.name, 3)
    times, survival = traced.curve
    name, column, when, counts, events = (
        f"{field}-{traced.id}" for field in ("arm", "column", "times", "counts", "events")
    )
    form.default(name, traced.name)
    with st.container(horizontal=True):
        form.line(name, "Arm's name")
        form.number(events, "Total events, if reported")
    if table:
        form.default(column, next(iter(table)) if len(table) == 1 else None)
        form.select(column, "Column with this arm's numbers at risk", {h: h for h in table})
        if form[column] is None:
            raise InputError("Choose the column that holds this arm's numbers at risk.")
        at_risk = table[form[column]]
    else:
        form.line(when, "Times of the numbers at risk", placeholder="0 6 12 18")
        form.line(counts, "Numbers at risk at those times", placeholder="213 150 98 41")
        if not (form[when] and form[counts]):
            raise InputError("Type the numbers at risk and their times, starting at time 0.")
        at_risk = AtRisk(
            form.several(when, "The times", parse_number),
            form.several(counts, "The numbers at risk", _parse_count),
        )
    total = form.optional(events, "The number of events", parse_number)
    found = memory.remembered(
        name,
        (traced.curve, at_risk, total),
        lambda: reconstruct_survival(
            times, survival, *at_risk, None if total is None else int(total)
        ),
    )
    content = trials.reconstruction(found.arm, found.digitised, form["unit"])
    chart(content, name, height=220)
    if (end := found.arm.follow_up) > max(times):
        text.notice(
            f"The tracing stops at {amount(max(times), 6)}, but patients are still at risk at "
            f"{amount(end, 6)}. The curve is assumed to be flat between those times, so check "
            "that the published one is."
        )
    poor = found.digitised.fits_poorly
    advice = " Check the tracing and the numbers at risk." if poor else ""
    text.notice(content.summary + advice, "warning" if poor else "good")
    return name, found


def _parse_count(text: str) -> float:
    # Parse it like money, so that a comma separates thousands and is never a decimal point.
    return parse_number(text, money=True)
