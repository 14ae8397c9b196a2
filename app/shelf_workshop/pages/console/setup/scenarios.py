"""Reviewing the constant-hazard scenarios of all the survival quantities together."""

import streamlit as st

from elicitation_core import InputError
from elicitation_core.numbers import count, number, parse_number, percent
from elicitation_core.survival.scenario import Scenario
from shelf_workshop.charts.scenario_start import fit_within_data
from shelf_workshop.desk import Desk
from shelf_workshop.widgets import text
from shelf_workshop.widgets.binding import among
from shelf_workshop.widgets.charts import chart
from shelf_workshop.widgets.console import scenario, to_do
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import setup
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.queries.agenda import needs_scenario

ACROSS = 4
# With more scenarios than this the page would be slow, so only the chosen one is charted.
MOST_CHARTS = 12


def section(desk: Desk) -> bool:
    """Draw the constant-hazard scenarios for review, and return whether any is unsaved."""
    tested = [f for f in desk.view.findings.values() if needs_scenario(f.quantity)]
    text.say(
        "After they have judged, the experts are shown what survival would be if the hazard "
        "stayed constant from a chosen time, t*. Unless you change it, t* is three quarters of "
        "the way through follow-up, or earlier if there are few events after that. Check that "
        "each dashed line follows its Kaplan-Meier curve."
    )
    form = Form(desk, "scenarios")
    # Each card shows its own unsaved choice, whether or not its fields are open.
    form.may_be_left_over = False
    for findings in tested:
        _set_defaults(desk, form, findings)
    names = {findings.quantity.id: findings.quantity.name for findings in tested}
    chosen = st.selectbox(
        "Examine or change a scenario",
        **among(names, None),
        placeholder="Choose a quantity",
        key="chosen-scenario",
        persist_state="session",
    )
    with st.container(key="closer"):
        if chosen:
            with st.container(border=True):
                _editor(desk, form, desk.view.findings[chosen])
    for first in range(0, len(tested), ACROSS):
        for place, findings in zip(st.columns(ACROSS), tested[first:], strict=False):
            with (
                place,
                st.container(border=True, height="stretch", key=f"card-{findings.quantity.id}"),
            ):
                _card(desk, form, findings, has_chart=len(tested) <= MOST_CHARTS)
    if not form.is_begun and all(desk.console.for_team[f.quantity.id].scenario for f in tested):
        return False

    def choose() -> Command:
        return setup.choose_scenarios({f.quantity.id: _choice(form, f) for f in tested})

    with st.container(key="setup-onward"):
        label = f"Accept {count(len(tested), 'scenario')} and go on"
        form.submit(label, choose, primary=True, then=lambda: to_do.go("panel"))
    return True


def _start_field(findings: Findings) -> str:
    """Return the field name for t*. It includes the unit, so a change of unit resets the field."""
    assert findings.quantity.survival
    return f"{findings.quantity.id}-{findings.quantity.survival.time_unit}"


def _choice(form: Form, findings: Findings) -> float | str:
    quantity = findings.quantity
    if form[f"none-{quantity.id}"]:
        return str(form[f"reason-{quantity.id}"] or "")
    return form.parsed(_start_field(findings), f"t* for “{quantity.name}”", parse_number)


def _set_defaults(desk: Desk, form: Form, findings: Findings) -> None:
    quantity = findings.quantity.id
    saved = desk.console.for_team[quantity].scenario
    form.default(_start_field(findings), number(scenario.current_start(desk, findings), 12))
    form.default(f"none-{quantity}", bool(saved and saved.scenario is None))
    form.default(f"reason-{quantity}", saved.reason if saved else "")


def _band(desk: Desk, form: Form, findings: Findings) -> tuple[Scenario | None, list[str]]:
    """Return the scenario for the typed t* and its warnings, or draw why there is none."""
    try:
        start = form.parsed(_start_field(findings), "The time t*", parse_number)
        return scenario.scenario_with_warnings(desk, findings, start)
    except InputError as error:
        text.notice(str(error), "problem")
        return None, []


def _editor(desk: Desk, form: Form, findings: Findings) -> None:
    """Draw the fields for one quantity's scenario, with its fit and its sensitivity to t*."""
    quantity, survival = findings.quantity, findings.quantity.survival
    assert survival
    none = f"none-{quantity.id}"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        label = f"Hazard constant from ({survival.time_unit})"
        form.number(_start_field(findings), label, width=260, disabled=form[none])
        form.tick(none, "Show the experts no scenario for this quantity")
    if form[none]:
        form.passage(f"reason-{quantity.id}", "Why no scenario is suitable, for the record")
        return
    band, _ = _band(desk, form, findings)
    if band:
        scenario.fit_and_sensitivity(desk, findings, band)


def _card(desk: Desk, form: Form, findings: Findings, has_chart: bool) -> None:
    """Draw a summary of one quantity's scenario, and say whether it has been accepted."""
    quantity, survival = findings.quantity, findings.quantity.survival
    assert survival and findings.evidence
    saved = desk.console.for_team[quantity.id].scenario
    with st.container(key=f"scenario-name-{quantity.id}"), text.together():
        if survival.endpoint and quantity.name in survival.usual_names:
            text.say("", survival.endpoint.name)
            text.say(survival.group, style="quiet")
        else:
            text.say("", quantity.name)
    if form[f"none-{quantity.id}"]:
        reason = form[f"reason-{quantity.id}"]
        text.say(f"No scenario will be shown. {reason}")
        _status(bool(saved and saved.scenario is None and saved.reason == reason))
        return
    band, doubts = _band(desk, form, findings)
    if band is None:
        return
    if has_chart:
        # The numbers are in the tables of the scenario that is being examined.
        content = fit_within_data(findings.evidence, survival, band)
        chart(content, _start_field(findings), height=170, with_table=False)
    limits = " to ".join(dict.fromkeys(map(percent, (band.lower, band.upper))))
    text.say(
        f"With a constant hazard from {survival.time(band.start)}, survival at "
        f"{survival.time(survival.target)} is {limits}."
    )
    _status(bool(saved and saved.scenario == band))
    if doubts:
        text.notice(" ".join(doubts), "warning")


def _status(is_saved: bool) -> None:
    text.say("✓ Accepted" if is_saved else "Not accepted yet", style="quiet")
