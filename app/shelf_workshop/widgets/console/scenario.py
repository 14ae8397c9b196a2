"""Choosing t*, the time from which the scenario holds the hazard constant."""

import streamlit as st

from elicitation_core import InputError
from elicitation_core.numbers import count, number, parse_number, points
from elicitation_core.survival.scenario import Scenario, scenario_test, scenarios_across
from elicitation_core.survival.scenario_start import StartChecks, check_start, proposed_start
from shelf_workshop.charts import survival as charts
from shelf_workshop.desk import Desk
from shelf_workshop.presentation import phrases
from shelf_workshop.widgets import memory, navigation, text
from shelf_workshop.widgets.charts import chart
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import setup
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.service import trial_queries


def chooser(desk: Desk, findings: Findings, unfolded: bool = False) -> None:
    """Show a survival quantity's constant-hazard scenario, and the form for choosing its start.

    The form is collapsed unless `unfolded`.
    """
    quantity = findings.quantity
    assert quantity.survival
    choice = desk.console.for_team[quantity.id].scenario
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


def current_start(desk: Desk, findings: Findings) -> float:
    """Return t*, the time from which the scenario's hazard is constant: as chosen, or proposed."""
    assert findings.quantity.survival
    if (choice := desk.console.for_team[findings.quantity.id].scenario) and choice.scenario:
        return choice.scenario.start
    return proposed_start(
        desk.query(trial_queries.arm, findings.quantity.survival, desk.is_practice)
    )


def scenario_with_warnings(
    desk: Desk, findings: Findings, start: float
) -> tuple[Scenario, list[str]]:
    """Return the constant-hazard scenario that starts at `start`, and any warnings about it."""
    survival = findings.quantity.survival
    assert survival

    def work() -> tuple[Scenario, list[str]]:
        arm = desk.query(trial_queries.arm, survival, desk.is_practice)
        conditional = survival.given is not None
        band = scenario_test(arm, start, arm.follow_up, survival.target, conditional)
        return band, _doubts(check_start(arm, band))

    return memory.remembered(f"scenario-{findings.quantity.id}", (survival, start), work)


def _doubts(checks: StartChecks) -> list[str]:
    doubts = (
        [f"The constant hazard is estimated from only {count(checks.events, 'event')}."]
        if checks.has_few_events
        else []
    )
    if checks.change:
        doubts.append(f"The hazard seems to be {checks.change} after this time.")
    if checks.is_sensitive:
        doubts.append(
            "A slightly different start time would move the scenario's range by "
            f"{points(checks.shift)} percentage points."
        )
    return doubts


def fit_and_sensitivity(desk: Desk, findings: Findings, band: Scenario) -> None:
    """Chart a scenario's fit to the Kaplan-Meier curve, and its sensitivity to the start time."""
    quantity, survival = findings.quantity, findings.quantity.survival
    assert survival and findings.evidence
    fit, sensitivity = st.columns(2)
    with fit:
        content = charts.scenario_fit(findings.evidence, survival, band)
        chart(content, f"scenario-fit-{quantity.id}")
    with sensitivity:
        bands = scenarios_across(
            desk.query(trial_queries.arm, survival, desk.is_practice),
            survival.target,
            band.conditional,
        )
        chart(charts.scenario_sensitivity(bands, survival, band), f"sensitivity-{quantity.id}")
    text.say(content.summary)


def _form(desk: Desk, findings: Findings) -> None:
    quantity, survival = findings.quantity, findings.quantity.survival
    assert survival
    form = Form(desk, f"scenario-{quantity.id}", start=number(current_start(desk, findings), 12))
    text.say(
        "The scenario shows the range of survival that would follow if the hazard stayed constant "
        "from a chosen time, t*. Choose a time after which the dashed line follows the "
        "Kaplan-Meier curve, and where a small change makes little difference to the range. The "
        "experts do not see the scenario until their judgements are revealed.",
        style="quiet",
    )
    form.number("start", f"Hazard constant from ({survival.time_unit})", width=260)

    def typed_start() -> float:
        return form.parsed("start", "t*", parse_number)

    try:
        band, doubts = scenario_with_warnings(desk, findings, typed_start())
    except InputError as error:
        text.notice(str(error), "problem")
    else:
        fit_and_sensitivity(desk, findings, band)
        if doubts:
            text.notice(" ".join(doubts), "warning")
        form.submit("Use this scenario", lambda: setup.choose_scenario(quantity.id, typed_start()))
    none = Form(desk, f"no-scenario-{quantity.id}")
    none.line("reason", "If no start time is suitable, explain why")
    none.submit("Show no scenario", lambda: setup.forgo_scenario(quantity.id, none["reason"]))
