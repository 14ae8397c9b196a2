"""From RIO's distribution to the economic model, for one curve at a time."""

import streamlit as st

from elicitation_core import InputError
from elicitation_core.numbers import number, parse_number, typed_percent
from elicitation_core.survival.population import LifeTableError
from elicitation_core.survival.selection import USUAL_DISCOUNT
from shelf_workshop.desk import Desk
from shelf_workshop.documents.sections import selection
from shelf_workshop.pages.console.model import choice, curves, life_table
from shelf_workshop.pages.console.model.subject import Subject, ask_about_curves, choose
from shelf_workshop.widgets import navigation, text
from shelf_workshop.widgets.charts import chart
from shelf_workshop.widgets.forms import Form

PARTS = {"choice": "Choose a model", "curves": "Curves for the analysis"}
BAYES = {"bayes": "For Bayesian tools"}


def section(desk: Desk) -> None:
    with st.container(width=980):
        text.heading("The economic model", 1)
        if (subject := choose(desk)) is None:
            return
        with st.container(key="waiver"):
            life_table.waiver(desk, subject.cut)
        # The tables for Bayesian tools hold the result alone, which no later cut changes.
        part = navigation.tabs("part", PARTS if subject.cut else PARTS | BAYES)
        with st.container(key=f"model-{part}-{subject.key}"):
            try:
                _part(desk, part, subject)
            except LifeTableError as error:
                life_table.refusal(desk, error, subject.cut)
            except InputError as error:
                text.notice(str(error), "problem")


def _part(desk: Desk, part: str, subject: Subject) -> None:
    quantity = subject.findings.quantity
    survival = quantity.survival
    assert survival
    if part == "bayes":
        curves.bayesian(desk, subject.findings, subject.view)
        return
    if part == "curves":
        curves.section(desk, subject)
        return
    on = ask_about_curves(desk, subject)
    # Every arm of one economic model has the same horizon.
    recorded = [(f.quantity.id, f.choices) for f in subject.chosen]
    recorded += [(q, backstage.choices) for q, backstage in desk.console.backstage.items()]
    others = (
        found
        for q, choices in recorded
        for found in choices.values()
        if (s := desk.view.findings[q].quantity.survival) and s.time_unit == survival.time_unit
    )
    like = subject.saved or next(others, None)
    settings = Form(
        desk,
        f"horizon-{quantity.id}{subject.cut}",
        horizon=number(like.appraisal.horizon, 12) if like else "",
        discount=typed_percent(like.appraisal.discount if like else USUAL_DISCOUNT),
    )
    with st.container(horizontal=True):
        settings.number("horizon", f"Economic model's horizon ({survival.time_unit})", width=300)
        settings.number("discount", "Discount rate (% a year)", width=220)
    if not settings["horizon"].strip():
        text.say("Type the horizon to see the three steps.")
        return
    horizon = settings.parsed("horizon", "The horizon", parse_number)
    discount = settings.percentage("discount", "The discount rate")
    choice.section(desk, subject, *subject.analysis(desk, horizon, discount, on))
    for i, ratios in enumerate(selection.ratios(subject.chosen, quantity.id)):
        text.heading("The hazard ratio that your recorded choices imply")
        text.say(ratios.summary)
        chart(ratios, f"ratios-{i}")
