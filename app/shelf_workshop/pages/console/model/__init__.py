"""The Model page: from the elicited distributions to the gain, and curves for an economic model."""

from pathlib import Path

import streamlit as st

from elicitation_core import InputError
from elicitation_core.survival.population import LifeTableError
from shelf_workshop.desk import Desk
from shelf_workshop.pages.console.model import comparison, curves, life_table, subject, workbook
from shelf_workshop.pages.console.model.subject import EconomicModel
from shelf_workshop.widgets import navigation, text

PARTS = {"choice": "Models and gain", "workbook": "Workbook", "curves": "One curve as CSV"}
BAYES = {"bayes": "For Bayesian tools"}
_STYLE = (Path(__file__).parent / "model.css").read_text(encoding="utf-8")


def section(desk: Desk) -> None:
    """Draw the Model page, for choosing survival models and exporting their curves."""
    st.html(f"<style>{_STYLE}</style>")
    with st.container(width=1280, key="model-tab"):
        text.heading("The economic model", 1)
        model = subject.choose_data(desk)
        if not model.groups:
            text.say(
                "This data cut adds no follow-up to any curve, so there are no models to choose. "
                "You can examine it under “Afterwards”."
                if model.cut
                else "Once a distribution for survival is agreed, you can choose the survival "
                "models here, and see the gain in life-years."
            )
            return
        # The tables for Bayesian tools hold the result alone, which no later cut changes.
        part = navigation.tabs("part", PARTS if model.cut else PARTS | BAYES)
        with st.container(key="waiver"):
            life_table.show_waiver(desk, model.cut)
        with st.container(key=f"model-{part}-{model.cut}"):
            try:
                _draw_tab(desk, part, model)
            except LifeTableError as error:
                life_table.show_error(desk, error, model.cut)
            except InputError as error:
                text.notice(str(error), "problem")


def _draw_tab(desk: Desk, part: str, model: EconomicModel) -> None:
    if part == "bayes":
        chosen = subject.choose_curve(desk, model.subjects)
        curves.bayesian(desk, chosen.findings, chosen.view)
    elif part == "workbook":
        workbook.section(desk, model.cut)
    elif part == "curves":
        curves.section(desk, subject.choose_curve(desk, model.curves))
    else:
        comparison.section(desk, model)
