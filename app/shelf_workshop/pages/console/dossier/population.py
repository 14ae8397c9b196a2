"""The life table, and the cohort of the general population that stands for each arm."""

import streamlit as st

from elicitation_core import InputError
from elicitation_core.errors import UndecidedError
from elicitation_core.files.life_table import LifeTableFile, combined
from elicitation_core.numbers import number, parse_number, typed_percent
from elicitation_core.survival.population import SEXES, LifeTable, Sex, Summary
from shelf_workshop.charts.spec import Table
from shelf_workshop.charts.survival import population_table
from shelf_workshop.desk import Desk
from shelf_workshop.documents.wording import phrases
from shelf_workshop.widgets import memory, navigation, text, uploads
from shelf_workshop.widgets.confirming import confirmed
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import data
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.meeting.findings import Findings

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
    curves = {s.curve: f for f in desk.view.findings.values() if (s := f.quantity.survival)}
    if not curves:
        text.say("It will be matched to each arm once you have added a survival quantity.")
    for findings in curves.values():
        with st.container(key=f"cohort-{findings.quantity.id}"):
            _cohort(desk, findings)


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


def _cohort(desk: Desk, findings: Findings) -> None:
    quantity, survival = findings.quantity.id, findings.quantity.survival
    assert survival and findings.evidence
    text.heading(f"{desk.view.sources[survival.dataset]}: {survival.label}", 3)
    if (population := findings.evidence.population) is None:
        try:
            table, cohort = desk.cohort(survival)
            cohort.survival(table, 0)
        except InputError as error:
            text.notice(str(error), "warning")
        _summary(desk, quantity, desk.console.cohorts.get(survival.curve))
        return
    text.say(phrases.population(population))
    text.table(population_table(population, survival), folded_as="Show as a table")
    with navigation.folded("Match on other figures", f"summary-{quantity}") as is_open:
        if is_open:
            _summary(desk, quantity, desk.console.cohorts.get(survival.curve))


def _summary(desk: Desk, quantity: str, saved: Summary | None) -> None:
    typed = {}
    if saved:
        ages = {"age": number(saved.mean_age), "sd": number(saved.age_sd)}
        typed = {**ages, "men": typed_percent(saved.male_share)}
    form = Form(desk, f"cohort-{quantity}", **typed)
    with st.container(horizontal=True):
        form.number("age", "Mean age at the start")
        form.number("sd", "Its standard deviation", placeholder="If reported")
        form.number("men", "Men (%)")

    def match() -> Command:
        summary = Summary(
            mean_age=form.parsed("age", "The mean age", parse_number),
            age_sd=form.optional("sd", "The standard deviation", parse_number) or 0,
            male_share=form.percentage("men", "The share of men"),
        )
        return data.summarise_cohort(quantity, summary)

    with st.container(horizontal=True):
        form.submit("Match on these figures", match)
        if saved:
            own = data.summarise_cohort(quantity, None)
            confirmed(
                desk,
                "Match on the patients themselves",
                form.key("own"),
                own,
                "The figures that you gave will be dropped.",
                "Yes, drop these figures",
            )
