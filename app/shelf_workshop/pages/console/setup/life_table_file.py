"""The life table: uploading it, and removing it."""

import streamlit as st

from elicitation_core import InputError
from elicitation_core.files.life_table import combined
from elicitation_core.numbers import number
from shelf_workshop.charts.spec import Table
from shelf_workshop.desk import Desk
from shelf_workshop.widgets import text, unfinished_uploads, uploads
from shelf_workshop.widgets.confirming import confirmed
from shelf_workshop.widgets.forms import Form
from shelf_workshop.widgets.reading import life_tables, questions
from shelf_workshop.workshop.commands import data

UPLOAD = "life-tables"


def section(desk: Desk) -> None:
    """Draw the upload form for a life table, or the current table's source and a Remove button."""
    unfinished_uploads.track(desk, UPLOAD, "Upload the life table again to carry on.")
    if desk.console.life_table is None:
        _upload(desk)
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        text.say(desk.console.life_table, "Life table:")
        confirmed(
            desk,
            "Remove the life table",
            "no-life-table",
            data.set_life_table(None),
            "The dossier and the survival models will have no general-population mortality until "
            "you upload another life table.",
            "Yes, remove the life table",
        )


def _upload(desk: Desk) -> None:
    label = "The ONS workbook, another published life table, or your own table of age, sex and qx"
    files = uploads.several(UPLOAD, label, 10)
    if not files:
        return
    read = [table for upload in files for table in life_tables.read(upload)]
    if not all(read):
        return
    try:
        table = combined([table for table in read if table])
    except InputError as error:
        questions.refusal(error)
        return
    covered = range(table.first_age, table.first_age + min(map(len, table.rates.values())))
    ages = [age for age in (45, 65, 85) if age in covered] or [table.first_age]
    rows = [
        [sex.capitalize(), *(number(table.qx(age, sex)) for age in ages)] for sex in table.rates
    ]
    text.table(Table(["Annual probability of death", *(f"Aged {age}" for age in ages)], rows))
    if len(table.rates) == 1:
        text.notice(
            "This table covers one sex only. If the trial has both men and women, add the file "
            "for the other sex above."
        )
    form = Form(desk, f"life-table-{files[-1].id}", source=table.citation)
    form.passage("source", "Source of the life table, as the dossier and the record will cite it")
    form.submit(
        "Use this life table",
        lambda: data.set_life_table(table.model_copy(update={"source": form["source"]})),
        primary=True,
        then=lambda: uploads.release(UPLOAD),
    )
