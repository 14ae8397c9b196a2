"""Describing the workshop and uploading its data."""

from pathlib import PurePath

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from app.desk import Desk
from app.pages.console import quantities, quantity_form
from app.widgets import navigation, text
from app.widgets.forms import Form
from elicitation_core import InputError
from elicitation_core.charts.spec import Table
from elicitation_core.files.delimited import MAX_MEGABYTES
from elicitation_core.files.trial import Trial, parse_trial
from elicitation_core.numbers import number
from elicitation_core.workshop.commands import setup
from elicitation_core.workshop.commands.base import Command
from elicitation_core.workshop.datasets import ArmFacts, arm_facts


def section(desk: Desk) -> None:
    with st.container(width=980):
        text.heading("1. The workshop", 1)
        with st.container(key="details"):
            _details(desk)
        st.divider()
        text.heading("2. Trial data, for survival only", 1)
        with st.container(key="data"):
            _data(desk)
        st.divider()
        text.heading("3. What the experts will judge", 1)
        with st.container(key="quantities"):
            quantities.section(desk)
        if desk.view.findings:
            st.divider()
            navigation.go_button("Go on to the panel", "section", "panel", "to-panel")


def _details(desk: Desk) -> None:
    console = desk.console
    form = Form(desk, "details", **console.details.model_dump(), **console.team)
    form.line("title", "Title")
    form.passage("purpose", "Purpose", placeholder="What decision will the results inform?")
    form.passage(
        "population",
        "Target population",
        placeholder="The patients in the economic model. Experts see this as they judge.",
    )
    form.passage("recruitment", "How the experts were recruited")
    with st.container(horizontal=True):
        form.line("facilitator", "Facilitator's name")
        form.line("recorder", "Recorder's name")
    fields = ("title", "purpose", "population", "recruitment", "facilitator", "recorder")
    with st.container(horizontal=True, vertical_alignment="center"):
        form.submit(
            "Save the description",
            lambda: setup.describe(**{field: form[field] for field in fields}),
            primary=form.is_begun,
        )
        text.say("Not saved yet." if form.is_begun else "Saved.", style="quiet")


def _arms_table(arms: tuple[ArmFacts, ...], unit: str) -> None:
    rows = [
        [arm.name, f"{arm.patients:,}", f"{arm.events:,}", f"{number(arm.follow_up)} {unit}"]
        for arm in arms
    ]
    text.table(Table(["Arm", "Patients", "Events", "Longest follow-up"], rows))


def _data(desk: Desk) -> None:
    datasets = desk.console.datasets
    in_use = {s.dataset for f in desk.view.findings.values() if (s := f.quantity.survival)}
    for facts in datasets:
        with st.container(border=True):
            text.heading(facts.name + " (weighted)" * facts.weighted, 3)
            _arms_table(facts.arms, facts.time_unit)
            link = desk.export_url("trial-confidential.csv", data=facts.digest)
            st.link_button("Download for the SHELF R app (confidential)", link, type="tertiary")
            if facts.digest not in in_use:
                desk.button(
                    "Remove these data", f"drop-{facts.digest}", setup.remove_dataset(facts.digest)
                )
    with st.expander("Upload more data", key="more-data") if datasets else st.container():
        text.say(
            "A CSV file with one row for each patient, and the columns time, event (1 if it "
            "happened, 0 if censored) and treatment. Add a column called weights to weight them."
        )
        upload = st.file_uploader(
            "Patient-level data", key=f"upload-{len(datasets)}", max_upload_size=MAX_MEGABYTES
        )
        if upload:
            _confirm(desk, upload)


def _read(upload: UploadedFile) -> Trial:
    """Read once for each upload. The file itself is never stored."""
    if st.session_state.get("upload-id") != upload.file_id:
        st.session_state["trial"] = parse_trial(upload.getvalue())
        st.session_state["upload-id"] = upload.file_id
    trial: Trial = st.session_state["trial"]
    return trial


def _confirm(desk: Desk, upload: UploadedFile) -> None:
    try:
        trial = _read(upload)
    except InputError as error:
        text.notice(str(error), "problem")
        return
    form = Form(desk, "dataset", name=PurePath(upload.name).stem)
    text.heading("Is this right?", 3)
    _arms_table(arm_facts(trial.arms), form["unit"] or "")
    text.bullets(trial.reading)
    form.radio("unit", "The times in this file are in", quantity_form.UNITS, horizontal=True)
    form.line("name", "Name for these data in the record")

    def add() -> Command:
        if form["unit"] is None:
            raise InputError("Say which unit the times are in.")
        return setup.add_dataset(form["name"], trial.arms, form["unit"])

    form.submit("Use these data", add, primary=True)
