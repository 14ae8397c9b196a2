"""The forms for ready-made questions: a survival curve, a standard deviation, heterogeneity."""

from collections.abc import Callable

import streamlit as st

from elicitation_core import InputError
from elicitation_core.numbers import parse_number
from elicitation_core.survival.evidence import DAYS
from shelf_workshop.presentation.ready_made.curve import CAUTION
from shelf_workshop.widgets import curve_family, text
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import ready_made
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.privacy.views import View
from shelf_workshop.workshop.questions.relations import series_successors

Make = Callable[[], Command]


def _patients(form: Form) -> None:
    form.line("patients", "The patients", placeholder="adults on the new treatment")


def _curve(view: View, form: Form) -> Make:
    firsts = series_successors(related.relation for related in view.relations.values())
    if firsts:
        form.default("through", "")
        names = {q: f"{view.findings[q].quantity.name}, and its later time" for q in firsts}
        form.select("through", "It passes through", {"": "Two new questions", **names})
    elif any(findings.quantity.survival for findings in view.findings.values()):
        hint = "To use a trial's survival quantity, first add “Survival at several times” to it."
        text.say(hint, style="quiet")
    through = form["through"] if firsts else ""
    if not through:
        _patients(form)
        form.default("outcome", "alive")
        with st.container(horizontal=True):
            form.line("outcome", "Count those who are", width=220)
            form.number("early", "First time", width=120)
            form.number("late", "Second time", width=120)
            form.select("time_unit", "Unit of time", {unit: unit for unit in DAYS}, width=170)
    form.default("family", "weibull")
    chosen = curve_family.fields(form)
    text.say(CAUTION, style="quiet")

    def make() -> Command:
        if through:
            return ready_made.add_curve_through(through, *chosen())
        if form["time_unit"] is None:
            raise InputError("Choose the unit of time.")
        named = {"early": "The first time", "late": "The second time"}
        times = [form.parsed(field, name, parse_number) for field, name in named.items()]
        words = form["patients"], form["outcome"]
        return ready_made.add_curve(*words, times, form["time_unit"], *chosen())

    return make


def _spread(view: View, form: Form) -> Make:
    _patients(form)
    form.line("measure", "What is measured", placeholder="systolic blood pressure")
    with st.container(horizontal=True):
        form.number("median", "Known median", width=150)
        form.number("value", "Another value", width=150)
        form.line("unit", "Unit", width=150)
    text.say(
        "The experts will judge the proportion of patients between the median and the other value. "
        "Choose a clinically meaningful value, with a fair number of patients beyond it.",
        style="quiet",
    )
    form.tick("log", "It is always positive, with a long tail of high values (use the log scale)")
    return lambda: ready_made.add_spread(
        form["patients"],
        form["measure"],
        form["unit"],
        form.parsed("median", "The median", parse_number),
        form.parsed("value", "The other value", parse_number),
        form["log"],
    )


def _heterogeneity(view: View, form: Form) -> Make:
    form.line("comparison", "What the studies compare", placeholder="the drug against placebo")
    form.line("effect", "The outcome", placeholder="response at 12 weeks")
    return lambda: ready_made.add_heterogeneity(form["comparison"], form["effect"])


FIELDS = {"curve": _curve, "spread": _spread, "heterogeneity": _heterogeneity}
