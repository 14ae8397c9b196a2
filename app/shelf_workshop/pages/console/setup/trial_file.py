"""Importing patient-level data: how to read the file, and then a confirmation."""

from functools import partial
from pathlib import PurePath

import streamlit as st

from elicitation_core import InputError
from elicitation_core.files.tables import MAX_MEGABYTES
from elicitation_core.files.tables.table import MAX_ROWS
from elicitation_core.files.trial import Choices, Trial, columns, interpret
from elicitation_core.survival.characteristics import AGE, SEX
from elicitation_core.survival.evidence import TimeUnit
from shelf_workshop.charts import trials
from shelf_workshop.desk import Desk
from shelf_workshop.pages.console.setup import confirming
from shelf_workshop.widgets import text, uploads
from shelf_workshop.widgets.charts import chart
from shelf_workshop.widgets.forms import Form
from shelf_workshop.widgets.reading import preview, questions, trial_choices
from shelf_workshop.workshop.commands import data
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.questions.datasets import TrialPart, arm_facts

UPLOAD = "trial"


def section(desk: Desk) -> None:
    text.say(
        "One row for each patient, as a text, Excel, SAS, Stata or SPSS file, up to "
        f"{MAX_MEGABYTES} MB and {MAX_ROWS:,} rows. Only the columns that you use are stored."
    )
    upload = uploads.one(UPLOAD, "Patient-level data", MAX_MEGABYTES)
    if upload is None:
        return
    try:
        _import(desk, upload)
    except InputError as error:
        questions.refusal(error)


def _import(desk: Desk, upload: uploads.HeldFile) -> None:
    with st.container(border=True, key="mapping"):
        shown = preview.Preview.of(upload, columns.header_score())
        table = shown.table()
        choices = trial_choices.choices(shown, table)
    key = shown.key
    if trial := questions.settled(shown, choices, partial(interpret, table), Choices.answered):
        form = confirming.form(desk, f"dataset-{key}", PurePath(upload.name).stem, trial.unit)
        text.heading("Is this right?", 3)
        confirming.arms_table(arm_facts(trial.arms), form["unit"])
        chart(trials.arms(trial.arms, form["unit"]), "uploaded")
        text.bullets(trial.reading)
        _finish(form, trial)


def _finish(form: Form, trial: Trial) -> None:
    text.say("Experts will read these names, so replace any codes with words.", style="quiet")
    arm_names = confirming.renaming(form, "arm", trial.arms)
    others = [name for name in next(iter(trial.characteristics.values())) if name not in (AGE, SEX)]
    labels = confirming.renaming(form, "characteristic", others)

    def add(name: str, unit: TimeUnit) -> Command:
        arms, label = arm_names(), labels()
        if {AGE, SEX} & set(label.values()):
            raise InputError(f"Choose “{AGE}” and “{SEX}” above, and give these other names.")
        kept = {
            arms[arm]: {label.get(key, key): cells for key, cells in found.items()}
            for arm, found in trial.characteristics.items()
        }
        changes = [f"Arm “{old}” is called “{new}”." for old, new in arms.items() if old != new]
        patients = {arms[old]: arm for old, arm in trial.arms.items()}
        part = TrialPart(patients, characteristics=kept, reading=[*trial.reading, *changes])
        return data.add_trial(name, unit, part)

    confirming.finish(form, add, lambda: uploads.release(UPLOAD))
