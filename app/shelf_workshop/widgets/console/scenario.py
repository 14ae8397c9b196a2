"""Choosing t*, with the fit over the Kaplan-Meier curve and the band's sensitivity to it."""

import streamlit as st

from elicitation_core import InputError
from elicitation_core.numbers import number, parse_number
from elicitation_core.survival.scenario import scenario_test, scenarios_across, usual_start
from shelf_workshop.charts import survival as charts
from shelf_workshop.desk import Desk
from shelf_workshop.documents.wording import phrases
from shelf_workshop.widgets import navigation, text
from shelf_workshop.widgets.charts import chart
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import setup
from shelf_workshop.workshop.meeting.findings import Findings


def chooser(desk: Desk, findings: Findings, unfolded: bool = False) -> None:
    quantity = findings.quantity
    assert quantity.survival
    choice = desk.console.backstage[quantity.id].scenario
    if choice is None:
        text.say("not chosen yet.", "Scenario:")
    elif choice.scenario:
        text.say(phrases.scenario(choice.scenario, quantity.survival), "Scenario:")
    else:
        text.say(choice.reason, "No scenario will be shown:")
    if unfolded:
        _form(desk, findings)
        return
    with navigation.folded("Choose the scenario", f"scenario-{quantity.id}") as is_open:
        if is_open:
            _form(desk, findings)


def _form(desk: Desk, findings: Findings) -> None:
    quantity, survival = findings.quantity, findings.quantity.survival
    assert survival and findings.evidence
    arm, choice = desk.arm(survival), desk.console.backstage[quantity.id].scenario
    start = choice.scenario.start if choice and choice.scenario else usual_start(arm)
    form = Form(desk, f"scenario-{quantity.id}", start=number(start, 12))
    text.say(
        "The scenario holds the hazard constant from a time t*. Choose one after which the dashed "
        "line follows the curve, and near which the band changes little. Experts see the band only "
        "at the reveal.",
        style="quiet",
    )
    form.number("start", f"Hazard constant from ({survival.time_unit})", width=260)

    def typed_start() -> float:
        return form.parsed("start", "t*", parse_number)

    conditional = survival.given is not None
    try:
        band = scenario_test(arm, typed_start(), arm.follow_up, survival.target, conditional)
    except InputError as error:
        text.notice(str(error), "problem")
    else:
        fit, sensitivity = st.columns(2)
        with fit:
            content = charts.scenario_fit(findings.evidence, survival, band)
            chart(content, f"scenario-fit-{quantity.id}")
        with sensitivity:
            bands = scenarios_across(arm, survival.target, conditional)
            chart(charts.scenario_sensitivity(bands, survival, band), f"sensitivity-{quantity.id}")
        text.say(content.summary)
        form.submit("Use this scenario", lambda: setup.choose_scenario(quantity.id, typed_start()))
    none = Form(desk, f"no-scenario-{quantity.id}")
    none.line("reason", "If no choice is convincing, say why")
    none.submit("Show no scenario", lambda: setup.forgo_scenario(quantity.id, none["reason"]))
