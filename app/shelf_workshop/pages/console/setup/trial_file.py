"""Importing patient-level data: how to read the file, and then a confirmation."""

from contextlib import suppress
from dataclasses import replace
from pathlib import PurePath
from typing import Any

import streamlit as st

from elicitation_core import InputError
from elicitation_core.files.tables import MAX_MEGABYTES, Source
from elicitation_core.files.tables.table import MAX_ROWS, FileTable
from elicitation_core.files.trial import (
    Choices,
    InvalidRowsError,
    Trial,
    characteristics,
    codes,
    columns,
    interpret,
    survey,
)
from elicitation_core.files.trial.columns import ChosenColumn, ColumnRole
from elicitation_core.survival.characteristics import AGE, SEX
from elicitation_core.survival.evidence import TimeUnit
from shelf_workshop.charts import trials
from shelf_workshop.charts.spec import Table as Shown
from shelf_workshop.desk import Desk
from shelf_workshop.pages.console.setup import confirming
from shelf_workshop.widgets import memory, text, uploads
from shelf_workshop.widgets.binding import among
from shelf_workshop.widgets.charts import chart
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import data
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.questions.datasets import TrialPart, arm_facts

ROLES: dict[ColumnRole, str] = {"time": "Time", "event": "Event", "arm": "Arm", "weight": "Weights"}
ABSENT: dict[ColumnRole, str] = {"arm": "None: one arm", "weight": "None: unweighted"}
LISTED_ROWS = 500
UPLOAD = "trial"


def section(desk: Desk) -> None:
    text.say(
        "One row for each patient, as CSV, Excel or a SAS transport file, up to "
        f"{MAX_MEGABYTES} MB and {MAX_ROWS:,} rows. Only the columns that you use are stored."
    )
    upload = uploads.one(UPLOAD, "Patient-level data", MAX_MEGABYTES)
    if upload is None:
        memory.forget("source", "likely", "table", "survey", "trial", "dropped")
        return
    try:
        _import(desk, upload)
    except InputError as error:
        text.notice(str(error), "problem")


def _import(desk: Desk, upload: uploads.HeldFile) -> None:
    key, score, sheet = upload.id, columns.header_score(), None
    source = memory.remembered("source", key, lambda: Source(upload.content))
    if len(source.sheets) > 1:
        likely = memory.remembered("likely", key, lambda: source.likely_sheets(score))
        names = {name: name for name in source.sheets}
        usual = likely[0] if len(likely) == 1 else None
        sheet = st.selectbox(
            "Which sheet?",
            **among(names, usual),
            key=f"sheet-{key}",
            persist_state="session",
            width=420,
        )
        if sheet is None:
            return
        key += str(source.sheets.index(sheet))
    table = memory.remembered("table", key, lambda: source.table(score, sheet))
    with st.container(border=True, key="mapping"):
        choices = _Mapping(table, key).choices()
    try:
        with st.container(key="invalid-rows"):
            trial = _interpreted(table, choices, key)
    except InputError as error:
        text.notice(str(error), "warning", "Before these data can be used:")
        return
    if trial:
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


def _interpreted(table: FileTable, choices: Choices, key: str) -> Trial | None:
    try:
        return memory.remembered("trial", (key, choices), lambda: interpret(table, choices))
    except InvalidRowsError as error:
        text.notice(str(error), "warning")
        rows = [[str(line), column, cell or "(empty)"] for line, column, cell in error.rows]
        listed = f"first {LISTED_ROWS}" if len(rows) > LISTED_ROWS else len(rows)
        label = f"List the {listed} values"
        text.table(Shown(["Line", "Column", "Value"], rows[:LISTED_ROWS]), folded_as=label)
        # The user's word is for these rows, and lapses if other choices make the list differ.
        these = f"drop-{key}-{hash(tuple(error.rows))}"
        if not st.checkbox("Leave these rows out", key=these, persist_state="session"):
            return None
    dropping = replace(choices, drop_invalid=True)
    return memory.remembered("dropped", (key, dropping), lambda: interpret(table, dropping))


class _Mapping:
    """Each choice starts at what the file makes plain, and is empty where it does not."""

    def __init__(self, table: FileTable, key: str) -> None:
        self.table, self.key = table, key
        self.survey = memory.remembered("survey", key, lambda: survey.of(table))
        self.headers = {header: header for header in table.header if header}

    def _select(self, label: str, choices: dict[Any, str], usual: object, about: str = "") -> Any:
        return st.selectbox(
            label,
            **among(choices, usual),
            key=f"{label}-{about}-{self.key}",
            persist_state="session",
        )

    def choices(self) -> Choices:
        text.heading("Which column is which", 3)
        chosen: dict[ColumnRole, ChosenColumn] = {}
        with st.container(horizontal=True):
            for role, label in ROLES.items():
                absent = {False: ABSENT[role]} if role in ABSENT else {}
                chosen[role] = self._select(label, absent | self.headers, self.survey.columns[role])
        happened = self._event_values(chosen["event"]) if chosen["event"] else []
        return Choices(chosen, happened, self._filters(), keep=self._characteristics(chosen))

    def _event_values(self, header: str) -> list[str]:
        values, usual = sorted({codes.code(v) for v in self.survey.levels.get(header, ())}), set()
        with suppress(InputError):
            usual = codes.event_codes(self.table, columns.named_column(self.table, header))
        return st.multiselect(
            "Which value means that the event happened?",
            values,
            [value for value in values if value in usual],
            key=f"happened-{header}-{self.key}",
            persist_state="session",
            width=420,
        )

    def _filters(self) -> dict[str, list[str]]:
        levels, where = self.survey.levels, {}
        headers = st.multiselect(
            "Keep only an endpoint or a subgroup, by these columns",
            [header for header in levels if len(levels[header]) > 1],
            self.survey.endpoints,
            key=f"filters-{self.key}",
            persist_state="session",
            placeholder="Keep every row",
        )
        for number, header in enumerate(headers, 1):
            with st.container(horizontal=True, vertical_alignment="center", key=f"filter-{number}"):
                text.say(f"Keep rows where “{header}” is")
                where[header] = st.multiselect(
                    f"Values for filter {number}",
                    levels[header],
                    key=f"values-{header}-{self.key}",
                    persist_state="session",
                    label_visibility="collapsed",
                )
        return {header: values for header, values in where.items() if values}

    def _characteristics(self, used: dict[ColumnRole, ChosenColumn]) -> characteristics.Wanted:
        usual, male = characteristics.usual(self.table), None
        unused = {h: h for h in self.headers if h not in used.values()}
        text.say("Age and sex match the patients to the general population.", style="quiet")
        with st.container(horizontal=True):
            age = self._select("Age in years", {"": "None"} | self.headers, usual.age or "")
            sex = self._select("Sex", {"": "None"} | self.headers, usual.sex or "")
            values = self.survey.levels.get(sex, [])
            if values and not set(map(codes.code, values)) & characteristics.SEX_WORDS.keys():
                male = self._select("Which value means male?", {v: v for v in values}, None, sex)
        others = st.multiselect(
            "Other characteristics to summarise in the dossier",
            [h for h in unused if not characteristics.may_identify(h)],
            key=f"others-{self.key}",
            persist_state="session",
            placeholder="None",
        )
        return characteristics.Wanted(age or None, sex or None, male, tuple(others))
