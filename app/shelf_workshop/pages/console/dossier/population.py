"""The life table: uploading it, and removing it."""

import streamlit as st

from elicitation_core import InputError
from elicitation_core.errors import UndecidedError
from elicitation_core.files.life_table import LifeTableFile, combined
from elicitation_core.numbers import number
from elicitation_core.survival.population import SEXES, LifeTable, Sex
from shelf_workshop.charts.spec import Table
from shelf_workshop.desk import Desk
from shelf_workshop.widgets import memory, text, uploads
from shelf_workshop.widgets.confirming import confirmed
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import data

WHOSE: dict[str, tuple[Sex, ...]] = {"Men": ("male",), "Women": ("female",), "Both": SEXES}


def section(desk: Desk) -> None:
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
            "The dossier and the models will lose the general population, until you upload a "
            "life table again.",
            "Yes, remove the life table",
        )


def _upload(desk: Desk) -> None:
    label = "The ONS workbook as published, or a table of age, sex and qx"
    files = uploads.several("life-tables", label, 10)
    if not files:
        return
    try:
        table = combined([_read(desk, upload) for upload in files])
    except InputError as error:
        text.notice(str(error), "warning")
        return
    covered = range(table.first_age, table.first_age + min(map(len, table.rates.values())))
    ages = [age for age in (45, 65, 85) if age in covered] or [table.first_age]
    rows = [
        [sex.capitalize(), *(number(table.qx(age, sex)) for age in ages)] for sex in table.rates
    ]
    text.table(Table(["Chance of dying in a year", *(f"Aged {age}" for age in ages)], rows))
    if len(table.rates) == 1:
        text.notice("This is for one sex. If the patients are of both, add the other's file above.")
    form = Form(desk, f"life-table-{files[-1].id}", source=table.citation)
    form.passage("source", "Its source, period and release, for the dossier and the record")
    form.submit(
        "Use this life table",
        lambda: data.set_life_table(table.model_copy(update={"source": form["source"]})),
        primary=True,
        then=lambda: uploads.release("life-tables"),
    )


def _read(desk: Desk, upload: uploads.HeldFile) -> LifeTable:
    found = memory.remembered(upload.id, None, lambda: LifeTableFile(upload.content, upload.name))
    form = Form(desk, f"life-table-file-{upload.id}")
    if len(found.periods) > 1:
        form.default("period", found.periods[0])
        form.select("period", "Period", {period: period for period in found.periods}, width=240)
    try:
        return found.read(form["period"], ())
    except UndecidedError:
        text.say(f"“{upload.name}” does not say whose rates it holds.")
        form.radio("whose", "It is for", {whose: whose for whose in WHOSE}, horizontal=True)
        return found.read(form["period"], WHOSE.get(form["whose"], ()))
