"""Choosing the elicitation time T from where the parametric models diverge (console only)."""

import streamlit as st

from elicitation_core import InputError
from elicitation_core.numbers import number, parse_number
from elicitation_core.survival.evidence import summarise
from shelf_workshop.charts import models as charts
from shelf_workshop.desk import Desk
from shelf_workshop.pages.console.setup.confirming import UNITS
from shelf_workshop.presentation.choosing import considerations, where_models_differ_most
from shelf_workshop.widgets import text
from shelf_workshop.widgets.charts import chart
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import discussion
from shelf_workshop.workshop.queries.target_time import outlook
from shelf_workshop.workshop.questions.datasets import DatasetFacts
from shelf_workshop.workshop.questions.endpoints import KINDS
from shelf_workshop.workshop.questions.grid import Grid
from shelf_workshop.workshop.questions.quantities import Survival
from shelf_workshop.workshop.service import trial_queries


def section(desk: Desk, facts: DatasetFacts) -> None:
    """Draw parametric extrapolations of a trial arm, to help choose the elicitation time."""
    text.notice("Do not show these extrapolations to an expert before they judge.", "warning")
    asked = (f.quantity.survival for f in desk.view.findings.values())
    like = next((s for s in asked if s and s.trial_id == facts.trial_id), None)
    form = Form(
        desk,
        f"choose-{facts.digest}",
        arm=facts.arms[0].name,
        unit=like.time_unit if like else Grid([facts]).usual_unit,
        cut=number(like.cut, 12) if like and like.cut else "",
    )
    # These fields only explore the models, so there is nothing in them to save.
    form.may_be_left_over = False
    with st.container(horizontal=True):
        form.select("arm", "Arm to model", {arm.name: arm.name for arm in facts.arms})
        form.select("unit", "Show time in", UNITS)
        form.number("cut", "Use the data up to", placeholder="The end of follow-up")
        form.number("horizon", "Economic model's horizon", placeholder="Ten times follow-up")
        form.number("target", "Elicitation time to try", placeholder="Where models differ most")
    try:
        _explore(desk, form, facts, like.outcome if like else KINDS["other"].outcome)
    except InputError as error:
        text.notice(str(error), "problem")


def _explore(desk: Desk, form: Form, facts: DatasetFacts, outcome: str) -> None:
    cut = form.optional("cut", "The data cut", parse_number)
    curve = Survival(
        dataset=facts.digest,
        arm=form["arm"],
        time_unit=form["unit"],
        target=0,
        cut=cut,
        outcome=outcome,
    ).within(facts)
    fitted = desk.query(trial_queries.models, curve)
    evidence = summarise(desk.query(trial_queries.arm, curve), curve.time_unit)
    text.table(charts.fit_table(fitted))
    text.say(
        "Lower AIC and BIC mean a closer fit. Untick any model that fits poorly.", style="quiet"
    )
    with st.container(horizontal=True):
        for name, model in fitted.items():
            form.default(name, True)
            form.tick(name, model.label)
    models = {name: model for name, model in fitted.items() if form[name]}
    found = outlook(
        models.values(),
        curve,
        end=evidence.last.time,
        horizon=form.optional("horizon", "The horizon", parse_number),
        target=form.optional("target", "The elicitation time", parse_number),
    )
    horizon = found.horizon
    marked = {"Largest difference": found.widest} if found.models_diverge else {}
    marked |= {"Your time": found.typed} if found.typed else {}
    if traced := facts.digitised.get(curve.arm):
        evidence = evidence.model_copy(update={"reconstruction_error": traced.largest_error})
    text.say(where_models_differ_most(found, curve), style="large")
    left, right = st.columns(2)
    with left:
        curves = charts.survival_curves(models, evidence, curve, horizon, marked)
        chart(curves, form.key("survival"))
    hazards = charts.hazard_curves(models, curve, horizon, marked, end=evidence.last.time)
    with right:
        chart(hazards, form.key("hazard"))

    if found.target is None:
        return
    tried = curve.model_copy(update={"target": found.target})
    text.heading(f"Is {tried.time(tried.target)} a good time to ask about?", 3)
    for question, answer in considerations(models.values(), tried, found).items():
        text.say(answer, question)
    why = Form(desk, form.key("why"))
    why.passage(
        "text",
        "Why you chose this time, for the record",
        placeholder="Experts first see this in the draft record.",
    )
    about = f"Choice of elicitation time for “{curve.label}”: "
    why.submit(
        "Save as a note",
        lambda: discussion.write_note("prepare", why["text"] and about + why["text"]),
    )
