"""The life table, and the cohort of the general population that stands for each arm."""

import streamlit as st

from elicitation_core import InputError
from elicitation_core.files.life_table import combined
from elicitation_core.numbers import number, parse_number, typed_percent
from elicitation_core.survival.population import Summary
from shelf_workshop.charts.spec import Table
from shelf_workshop.charts.survival import population_table
from shelf_workshop.desk import Desk
from shelf_workshop.documents.wording import phrases
from shelf_workshop.widgets import navigation, text, uploads
from shelf_workshop.widgets.confirming import confirmed
from shelf_workshop.widgets.forms import Form
from shelf_workshop.widgets.reading import life_tables, questions
from shelf_workshop.workshop.commands import data
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.meeting.findings import Findings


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
    label = "The ONS workbook or another life table as published, or a table of age, sex and qx"
    files = uploads.several("life-tables", label, 10)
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
