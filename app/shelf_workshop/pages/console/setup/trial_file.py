"""Importing patient-level data: one question at a time, beside the curves that result."""

from functools import partial
from pathlib import Path, PurePath
from typing import Any

import streamlit as st

from elicitation_core import InputError
from elicitation_core.files.tables import MAX_MEGABYTES
from elicitation_core.files.tables.table import MAX_ROWS
from shelf_workshop.charts import trials as charts
from shelf_workshop.charts.spec import Table
from shelf_workshop.files import trials
from shelf_workshop.files.trial_upload import TrialUpload
from shelf_workshop.files.trial_upload.dialogue import Dialogue, Question, Rows, UnansweredError
from shelf_workshop.pages.console.setup.confirming import PendingImport
from shelf_workshop.widgets import text, uploads
from shelf_workshop.widgets.charts import chart
from shelf_workshop.widgets.forms import Form
from shelf_workshop.widgets.reading import dialogue, preview
from shelf_workshop.widgets.uploads import HeldFile
from shelf_workshop.workshop.commands.base import Command

UPLOAD = "trial"
_STYLE = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")


def held(importing: PendingImport) -> HeldFile | None:
    """Return the file of patient-level data that has been uploaded and not yet used, if any."""
    return uploads.held(importing.slot(UPLOAD))


def section(importing: PendingImport) -> None:
    """Draw the box for uploading patient-level data, or else the questions about its file."""
    if file := held(importing):
        st.html(f"<style>{_STYLE}</style>")
        _questions(importing, file)
        return
    uploads.one(importing.slot(UPLOAD), "Patient-level data", MAX_MEGABYTES)
    text.say(
        "Upload one file for the whole trial, with all its endpoints, arms and subgroups. It can "
        f"be a CSV, Excel, SAS, Stata or SPSS file of up to {MAX_MEGABYTES} MB and {MAX_ROWS:,} "
        "rows. Only the columns that you use are stored."
    )


def _questions(importing: PendingImport, file: HeldFile) -> None:
    form = importing.form(f"dataset-{file.id}", PurePath(file.name).stem)
    release = partial(importing.release, UPLOAD)
    upload = TrialUpload(Dialogue(form.texts, file.remembered))
    question: Question[Any] | None = None
    problem = ""
    try:
        upload.ask(preview.source(file))
    except UnansweredError as stop:
        question = stop.question
    except InputError as error:
        problem = str(error)
    earlier = dialogue.reopened(form, upload.dialogue)
    question = earlier.question if earlier else question

    left, right = st.columns([2, 3], gap="large")
    with left:
        with text.together():
            if upload.summary:
                text.say("", upload.summary)
            found = [f"You uploaded “{file.name}”.", *upload.dialogue.findings]
            text.say(" ".join(found), style="quiet" if upload.summary else "")
        with st.container(border=True, key="file-question"):
            if question:
                dialogue.draw(form, question, earlier.labels if earlier else ())
            elif problem:
                text.notice(problem, "problem")
                text.say("Change how the file is read, or correct it and upload it again.")
            else:
                _confirmation(importing, form, upload)
        dialogue.navigation(form, upload.dialogue, release)
    with right:
        if question and question.table:
            with st.container(key="file-evidence"):
                _table(question.table)
        elif upload.read:
            _curves(upload)
        elif upload.first_rows:
            with st.container(key="preview-trial"):
                _table(upload.first_rows)


def _table(rows: Rows) -> None:
    text.table(Table(list(rows[0]), [list(row) for row in rows[1:]]))


def _curves(upload: TrialUpload) -> None:
    """Draw each endpoint's curves and a table of the patients, under the names typed so far."""
    titles = [each.name for each in upload.endpoints] or [f"Endpoint “{upload.read[0].words}”"]
    shown = list(zip(titles, trials.named_arms(upload.read, upload.names), strict=False))
    unit = upload.unit or trials.stated_unit(upload.read)
    for number, (title, by_subgroup) in enumerate(shown):
        if number % 2 == 0:
            pair = st.columns(min(2, len(shown)))
        with pair[number % 2]:
            text.heading(title, 4)
            curves = charts.arms(by_subgroup[""], unit)
            chart(curves, f"uploaded-{number}", height=250, with_table=False)
    table, bands = charts.check_table(shown, unit)
    with st.container(key="check-table"):
        text.table(table, bands=bands, numeric=(1, 2, 3, 4))


def _confirmation(importing: PendingImport, form: Form, upload: TrialUpload) -> None:
    def command() -> Command:
        assert upload.unit
        return importing.add(form["name"], upload.unit, *upload.parts())

    text.heading("Is this right?", 3)
    text.say("Check the curves and the numbers of patients against the trial's report.")
    form.line("name", "Name for these data in the record")
    release = partial(importing.release, UPLOAD)
    form.submit("Use these data", command, primary=True, then=release)
