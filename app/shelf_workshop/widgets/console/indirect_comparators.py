"""Comparators that are known only by hazard ratios, as from a network meta-analysis."""

from collections.abc import Mapping

import streamlit as st

from elicitation_core import InputError
from elicitation_core.files.hazard_ratios import MAX_MEGABYTES, sample_tables, samples_in
from elicitation_core.files.tables.table import FileTable
from elicitation_core.numbers import number, parse_number
from elicitation_core.survival.indirect import HazardRatio
from shelf_workshop.charts.spec import Table
from shelf_workshop.desk import Desk
from shelf_workshop.presentation import comparators as wording
from shelf_workshop.widgets import text, uploads
from shelf_workshop.widgets.confirming import confirmed
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import comparators
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.meeting.later_cuts import names_in
from shelf_workshop.workshop.questions.comparisons import IndirectComparator, TrialArm
from shelf_workshop.workshop.questions.datasets import DatasetFacts
from shelf_workshop.workshop.texts import Faults

GIVEN_AS = {"intervals": "Estimates with 95% intervals", "samples": "A file of samples"}
SCALES = {"plain": "Hazard ratios", "log": "Log hazard ratios"}
FIELDS = {"estimate": "Hazard ratio", "lower": "Lower 95% limit", "upper": "Upper 95% limit"}


def section(desk: Desk, datasets: list[DatasetFacts]) -> None:
    """List a trial's indirect comparators, and draw the button or form for adding another."""
    trial = datasets[0].trial_id
    for comparator in desk.console.indirect_comparators:
        if comparator.reference.trial == trial:
            _saved(desk, datasets, comparator)
    named = desk.console.comparators.get(trial)
    reference = named.arm if named and named.trial == trial else None
    form = Form(desk, f"indirect-{trial}", reference=reference, given_as="intervals")
    if form.is_begun:
        _form(form, datasets, None)
    else:
        form.opener("Add a comparator from a network meta-analysis")


def _part(facts: DatasetFacts) -> str:
    return facts.part or facts.name


def _saved(desk: Desk, datasets: list[DatasetFacts], saved: IndirectComparator) -> None:
    initial = {"name": saved.name, "source": saved.source, "reference": saved.reference.arm}
    for digest, ratio in saved.ratios.items():
        initial |= {f"{field}-{digest}": number(getattr(ratio, field)) for field in FIELDS}
    form = Form(desk, f"indirect-{saved.id}", given_as="intervals", over="reference", **initial)
    if form.is_begun:
        _form(form, datasets, saved.id)
        return
    text.say(wording.direction(saved.name, saved.reference.arm), f"{saved.name}.")
    rows = [
        [_part(facts), wording.hazard_ratio(saved.ratios[facts.digest])]
        for facts in datasets
        if facts.digest in saved.ratios
    ]
    text.table(Table(["Endpoint", wording.RATIO], rows))
    with st.container(horizontal=True):
        # Editing would replace the samples by their summary.
        if not any(ratio.samples for ratio in saved.ratios.values()):
            form.opener("Edit")
        confirmed(
            desk,
            "Remove",
            f"indirect-{saved.id}",
            comparators.remove_indirect_comparator(saved.id),
            f"The hazard ratios for “{saved.name}” will be removed.",
            "Yes, remove this comparator",
        )


def _form(form: Form, datasets: list[DatasetFacts], replaces: str | None) -> None:
    trial, arms = datasets[0].trial_id, names_in(datasets, "arm")
    with st.container(border=True, key=form.name):
        text.heading("A comparator from a network meta-analysis", 3)
        with st.container(horizontal=True):
            form.line("name", "The comparator's name")
            form.select(
                "reference", "The trial arm that it is compared with", {arm: arm for arm in arms}
            )
        name, reference = form["name"].strip() or "this comparator", form["reference"] or "that arm"
        directions = {
            "reference": f"{name} versus {reference} (a ratio below 1 favours {name})",
            "comparator": f"{reference} versus {name} (a ratio below 1 favours {reference})",
        }
        form.select("over", "Which way round are your hazard ratios?", directions)
        form.radio("given_as", "The hazard ratios are given as", GIVEN_AS, horizontal=True)
        columns: Mapping[str, FileTable] = {}
        if form["given_as"] == "samples":
            columns = _sample_fields(form, datasets)
        else:
            _interval_fields(form, datasets)
        form.passage("source", "Source of the hazard ratios, for the report (optional)", height=68)

        def save() -> Command:
            if form["reference"] is None or form["over"] is None:
                raise InputError("Choose the trial arm, and say which way round the ratios are.")
            return comparators.set_indirect_comparator(
                form["name"],
                TrialArm(trial=trial, arm=form["reference"]),
                _ratios(form, datasets, columns),
                form["source"],
                replaces=replaces,
            )

        with st.container(horizontal=True):
            form.submit("Save this comparator", save, True, then=lambda: uploads.release(form.name))
            form.cancel()


def _interval_fields(form: Form, datasets: list[DatasetFacts]) -> None:
    if len(datasets) > 1:
        text.say("Leave a row empty if you have no hazard ratio for it.", style="quiet")
    for facts in datasets:
        heading, *cells = st.columns([2, 1, 1, 1], vertical_alignment="bottom")
        with heading:
            text.say(_part(facts))
        for cell, (field, label) in zip(cells, FIELDS.items(), strict=True):
            with cell:
                form.number(f"{field}-{facts.digest}", label)


def _sample_fields(form: Form, datasets: list[DatasetFacts]) -> Mapping[str, FileTable]:
    """Draw the upload of samples and the choice of their columns, and return the file's columns."""
    label = "Samples as CSV or Excel, with a column for each endpoint and subgroup"
    if (upload := uploads.one(form.name, label, MAX_MEGABYTES)) is None:
        return {}
    try:
        columns = upload.remembered("columns", None, lambda: sample_tables(upload.content))
    except InputError as error:
        text.notice(str(error), "problem")
        return {}
    form.radio("scale", "The samples are", SCALES, horizontal=True)
    choices = {"": "None"} | {name: name for name in columns}
    for facts in datasets:
        heading, choice = st.columns(2, vertical_alignment="bottom")
        with heading:
            text.say(_part(facts))
        with choice:
            form.default(f"column-{facts.digest}", "")
            form.select(f"column-{facts.digest}", "Column of samples", choices)
    return columns


def _ratios(
    form: Form, datasets: list[DatasetFacts], columns: Mapping[str, FileTable]
) -> dict[str, HazardRatio]:
    """Return the form's hazard ratios by dataset, each as the comparator's over the reference's."""
    has_samples = form["given_as"] == "samples"
    if has_samples and not columns:
        raise InputError("Upload the file of samples.")
    if has_samples and form["scale"] is None:
        raise InputError("Say whether the samples are hazard ratios or their logarithms.")
    ratios, faults = {}, Faults()
    for facts in datasets:
        with faults.noting(_part(facts)):
            ratio = _sampled(form, facts, columns) if has_samples else _typed(form, facts)
            if ratio:
                ratios[facts.digest] = ratio if form["over"] == "reference" else ratio.inverted()
    faults.refuse()
    return ratios


def _sampled(
    form: Form, facts: DatasetFacts, columns: Mapping[str, FileTable]
) -> HazardRatio | None:
    column = columns.get(form[f"column-{facts.digest}"])
    if column is None:
        return None
    return HazardRatio.sampled(samples_in(column), are_logs=form["scale"] == "log")


def _typed(form: Form, facts: DatasetFacts) -> HazardRatio | None:
    fields = {f"{field}-{facts.digest}": label for field, label in FIELDS.items()}
    if not any((form[field] or "").strip() for field in fields):
        return None
    return HazardRatio.reported(
        *(form.parsed(field, label, parse_number) for field, label in fields.items())
    )
