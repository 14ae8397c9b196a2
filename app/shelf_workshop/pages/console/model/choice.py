"""The evidence at the three steps of choosing a model, with the arms side by side."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import streamlit as st

from elicitation_core.numbers import count, listed
from elicitation_core.survival.catalogue import kind_of
from shelf_workshop.charts import diagnostics
from shelf_workshop.charts import selection as charts
from shelf_workshop.charts.models import colours
from shelf_workshop.charts.spec import Annotation, Chart, Line
from shelf_workshop.charts.times import time_axis
from shelf_workshop.desk import Desk
from shelf_workshop.pages.console.model import decision_fields, model_table, own
from shelf_workshop.pages.console.model.decision import Arm, DecisionForm
from shelf_workshop.presentation import phrases, selection, two_arms
from shelf_workshop.widgets import navigation, text
from shelf_workshop.widgets.charts import chart
from shelf_workshop.workshop.service import trial_queries

SHORT, SHORT_LIST_LENGTH = "short", 6
KINDS = {
    "standard": "Standard",
    "additional": "Additional",
    "spline": "Splines",
    "cure": "Cure models",
    "joint": "Joint models",
}
STEPS = {
    "fit": "Step 1. Fit to the data",
    "hazard": "Step 2. Shape of the hazard",
    "survival": "Step 3. Long-term survival",
    "diagnostics": "Diagnostics",
}
_CHART_HEIGHT = 270
_MARKED_TIMES = "The upright lines mark the end of follow-up and the elicitation time."


def section(desk: Desk, decisions: DecisionForm) -> None:
    """Draw the candidates' table and charts, and the fields for the decisions on them."""
    text.heading("Choice of model")
    decision_fields.draw(desk, decisions)
    shown = _choose_list(decisions)
    model_table.draw(decisions, shown)
    text.say(_table_note(decisions), style="note")
    step = navigation.tabs("step", STEPS)
    with st.container(key=f"step-{step}"):
        for arm in _side_by_side(decisions.arms):
            _arm_at_step(arm, step, shown)
        if step == "hazard":
            text.say(_MARKED_TIMES, style="note")
        if step == "diagnostics":
            _proportional_hazards(desk, decisions)
    with st.container(key="model-folds"):
        decision_fields.reasons(decisions)
        own.section(desk, decisions)


def short_list(decisions: DecisionForm) -> list[str]:
    """Return the base case, any uploaded curves, and the best fits that are carried forward."""
    carried = {name for arm in decisions.arms for name in decisions.carried(arm)}
    listed_first = [name for name in decisions.models if kind_of(name) == "uploaded"]
    listed_first += filter(None, decisions.base_cases)
    ranked = [*decisions.shared, *sorted(decisions.models, key=lambda name: name not in carried)]
    chosen = list(dict.fromkeys([*listed_first, *ranked]))
    chosen = chosen[: max(SHORT_LIST_LENGTH, len(set(listed_first)))]
    return [name for name in decisions.models if name in chosen]


def _choose_list(decisions: DecisionForm) -> list[str]:
    """Draw a tab for each kind of model, and return the names of those in the open one."""
    lists, titles = {SHORT: short_list(decisions)}, {SHORT: "Short list"}
    for kind, title in KINDS.items():
        if names := [name for name in decisions.models if kind_of(name) == kind]:
            lists[kind], titles[kind] = names, f"{title} ({len(names)})"
    return lists[navigation.tabs("models", titles)]


def _table_note(decisions: DecisionForm) -> str:
    counts = [
        f"{len(decisions.carried(arm))} of the {len(arm.appraisal.candidates)} fitted for "
        f"{arm.subject.name}"
        for arm in decisions.arms
    ]
    said = [
        f"Models carried forward to the economic model: {listed(counts)}.",
        "The numbered columns are TSD 26's three steps. Step 1 gives a model's AIC minus the "
        "lowest AIC. Step 2 says what its hazard does after follow-up. Step 3 gives its median "
        "prediction and 90% interval, before any calibration. A shaded cell marks the step at "
        "which a model is excluded.",
    ]
    if any(kind_of(name) == "joint" for name in decisions.models):
        said.append("A joint model is fitted to both arms at once, with one treatment effect.")
    return " ".join(said)


def _side_by_side(arms: Sequence[Arm]) -> Iterator[Arm]:
    """Yield each arm while its column is open, with up to three columns in a row."""
    across = len(arms) if len(arms) <= 3 else 2
    for first in range(0, len(arms), across):
        for arm, column in zip(arms[first : first + across], st.columns(across), strict=False):
            with column:
                yield arm


def _arm_at_step(arm: Arm, step: str, listed_models: Sequence[str]) -> None:
    findings, survival, appraisal = arm.subject.findings, arm.subject.survival, arm.appraisal
    evidence, points = findings.evidence, list[str]()
    assert evidence
    shown = [name for name in listed_models if name in appraisal.candidates]
    content: Chart | None
    if step == "fit":
        size = f"{count(evidence.patients, 'patient')} and {count(evidence.events, 'event')}."
        said = " ".join([size, *phrases.data_caveats(evidence)])
        content = charts.curves(appraisal, shown, evidence, survival).enlarged()
    elif step == "hazard":
        said, content = (
            selection.experts_view(appraisal),
            charts.hazards(appraisal, shown, survival),
        )
        if findings.hazard and not arm.analysis.is_unaided:
            points = [p.text for t in ("timing", "disagreement") for p in findings.hazard.on(t)]
    elif step == "survival":
        said, content = "", _tail(charts.curves(appraisal, shown, evidence, survival), arm)
    else:
        content = diagnostics.smoothed_hazard(appraisal, shown, survival)
        said = content.summary if content else "This arm has too few events to smooth its hazard."
    text.say(said, f"{arm.subject.name}:" if said else arm.subject.name)
    if content:
        in_table = _in_table_colours(content, arm, listed_models)
        chart(in_table, f"{step}-{arm.subject.key}", height=_CHART_HEIGHT)
    if points:
        text.bullets(points)


def _tail(content: Chart, arm: Arm) -> Chart:
    """Return a chart of survival, enlarged around the time at which the models are checked."""
    appraisal, survival, evidence = (
        arm.appraisal,
        arm.subject.survival,
        arm.subject.findings.evidence,
    )
    assert evidence
    highest = max(evidence.last.survival, appraisal.rio.upper if survival.given is None else 0)
    top = min(103, max(10, 125 * highest))
    return replace(
        content,
        x=time_axis(survival, min(appraisal.horizon, 2 * max(survival.target, appraisal.end))),
        y=replace(content.y, low=-0.02 * top, high=top),
    )


def _in_table_colours(content: Chart, arm: Arm, listed_models: Sequence[str]) -> Chart:
    """Return a chart without a close-up, whose models have the table above as their legend."""
    by_label = {
        arm.appraisal.label(name): colour
        for name, colour in colours(listed_models).items()
        if name in arm.appraisal.candidates
    }
    marks = [
        replace(mark, colour=by_label[mark.name], name="")
        if isinstance(mark, Line) and mark.name in by_label
        else mark
        for mark in content.marks
        # At half width, the labels of marked times would run into the curves.
        if not isinstance(mark, Annotation)
    ]
    return replace(content, marks=marks, close_up=None, height=1)


def _proportional_hazards(desk: Desk, decisions: DecisionForm) -> None:
    findings = [arm.subject.findings for arm in decisions.arms]
    everything = list(desk.view.findings.values())
    text.heading("Proportional hazards", 3)
    for arm in decisions.arms:
        quantity = arm.subject.curve.quantity
        against = desk.query(trial_queries.against_other_arms, quantity, decisions.on)
        for said in two_arms.proportional_hazards(against, everything):
            text.say(said, f"{arm.subject.name}:")
    if content := two_arms.cumulative_hazards(
        findings[0], findings if decisions.on else everything
    ):
        text.say(content.summary, style="quiet")
        chart(content, "cumulative-hazards", height=_CHART_HEIGHT)
