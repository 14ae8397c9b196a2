"""From RIO's distribution to the economic model, for one arm at a time."""

import streamlit as st

from elicitation_core import InputError
from elicitation_core.numbers import number, parse_number, typed_percent
from elicitation_core.survival.population import LifeTableError
from elicitation_core.survival.selection import USUAL_DISCOUNT
from shelf_workshop.desk import Desk
from shelf_workshop.documents.sections import selection
from shelf_workshop.pages.console.model import choice, curves, life_table
from shelf_workshop.widgets import navigation, text
from shelf_workshop.widgets.charts import chart
from shelf_workshop.widgets.forms import Form

PARTS = {
    "choice": "Choose a model",
    "curves": "Curves for the analysis",
    "bayes": "For Bayesian tools",
}


def section(desk: Desk) -> None:
    with st.container(width=980):
        text.heading("The economic model", 1)
        agreed = {
            f"{findings.quantity.id} {view}": ": ".join(
                filter(None, [findings.quantity.name, outcome.label])
            )
            for findings in desk.view.findings.values()
            if findings.quantity.survival and findings.result
            for view, outcome in enumerate(findings.result.outcomes)
        }
        if not agreed:
            text.say(
                "Once a distribution for survival is agreed, you can choose a survival model here, "
                "and draw curves for a probabilistic analysis."
            )
            return
        form = Form(desk, "modelling", which=next(iter(agreed)))
        form.select("which", "Quantity", agreed)
        quantity, view = form["which"].split()
        with st.container(key="waiver"):
            life_table.waiver(desk)
        part = navigation.tabs("part", PARTS)
        with st.container(key=f"model-{part}-{quantity}-{view}"):
            try:
                _part(desk, part, quantity, int(view))
            except LifeTableError as error:
                life_table.refusal(desk, error)
            except InputError as error:
                text.notice(str(error), "problem")


def _part(desk: Desk, part: str, quantity: str, view: int) -> None:
    findings = desk.view.findings[quantity]
    survival, saved = findings.quantity.survival, desk.console.backstage[quantity].choices.get(view)
    assert survival
    if part == "bayes":
        curves.bayesian(desk, findings, view)
        return
    if part == "curves":
        curves.section(desk, findings, view)
        return
    # Every arm of one economic model has the same horizon.
    others = (
        found
        for q, backstage in desk.console.backstage.items()
        for found in backstage.choices.values()
        if (s := desk.view.findings[q].quantity.survival) and s.time_unit == survival.time_unit
    )
    like = saved or next(others, None)
    settings = Form(
        desk,
        f"horizon-{quantity}",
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
    choice.section(desk, findings, view, *desk.analysis(quantity, view, horizon, discount))
    for i, ratios in enumerate(selection.ratios(desk.session().quantities)):
        text.heading("The hazard ratio that your recorded choices imply")
        text.say(ratios.summary)
        chart(ratios, f"ratios-{i}")
