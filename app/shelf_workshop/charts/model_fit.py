"""Charts for the documents of how the base case, and the other candidate models, fit a trial."""

from dataclasses import replace

import numpy as np

from elicitation_core.survival.appraisal import Appraisal
from elicitation_core.survival.catalogue import kind_of
from elicitation_core.survival.evidence import Evidence
from shelf_workshop.charts import diagnostics, selection
from shelf_workshop.charts.spec import (
    BLUE,
    INK,
    ORANGE,
    SERIES,
    Annotation,
    Area,
    Chart,
    Line,
    Mark,
)
from shelf_workshop.charts.survival import kaplan_meier
from shelf_workshop.workshop.meeting.model_choice import MOST_SHOWN, ModelChoice
from shelf_workshop.workshop.questions.quantities import Survival

BASE_CASE = "Base-case model"
_KINDS = {
    "standard": ("Standard models", BLUE),
    "spline": ("Splines", SERIES[2]),
    "cure": ("Cure models", SERIES[3]),
    "joint": ("Joint models", SERIES[5]),
    "uploaded": ("Uploaded curves", SERIES[6]),
}


def against_kaplan_meier(
    appraisal: Appraisal, model: str, evidence: Evidence, survival: Survival
) -> Chart:
    """Chart a fitted model over the Kaplan-Meier curve, with its 95% band and numbers at risk."""
    chart = kaplan_meier(evidence.model_copy(update={"population": None}), survival)
    band, steps = chart.marks
    assert isinstance(band, Area) and isinstance(steps, Line)
    times = np.linspace(0, evidence.last.time, 101)
    fitted = 100 * appraisal.best_estimate(model).survival(times)
    lowest = 10 * (min(*band.low, *fitted) // 10)
    return replace(
        chart,
        summary="The base-case model over the Kaplan-Meier estimate, with the numbers at risk.",
        y=replace(chart.y, low=lowest - 2),
        marks=[
            replace(band, colour=INK, opacity=0.12),
            replace(steps, colour=INK, name="Kaplan-Meier", width=1.5),
            Line(times.tolist(), fitted.tolist(), ORANGE, BASE_CASE),
        ],
    )


def against_smoothed_hazard(appraisal: Appraisal, model: str, survival: Survival) -> Chart | None:
    """Chart a fitted model's hazard over the trial's smoothed hazard, if it has one."""
    if (chart := diagnostics.smoothed_hazard(appraisal, [model], survival)) is None:
        return None
    band, fitted, observed = chart.marks
    assert isinstance(band, Area) and isinstance(fitted, Line) and isinstance(observed, Line)
    assert appraisal.smoothed
    # Smoothing flattens a sharp peak, which must still be shown. A spike at time zero need not be.
    top = max([chart.y.high, *(1.05 * rate for rate in fitted.y[2:])])
    upper = [min(top, rate) for rate in appraisal.smoothed.upper]
    marks: list[Mark] = [
        replace(band, high=upper, name="95% confidence band"),
        replace(observed, name="Smoothed hazard", width=1.5),
        replace(fitted, colour=ORANGE, name=BASE_CASE, width=2.5),
    ]
    return replace(chart, y=replace(chart.y, high=top), marks=marks)


def _by_kind(chart: Chart, choice: ModelChoice) -> Chart:
    """Recolour a chart's models by kind, with the base case on top, if they are many."""
    if len(choice.shown) <= MOST_SHOWN:
        return chart
    names = {choice.appraisal.label(name): name for name in choice.shown}
    others, base_case, rest = list[Mark](), list[Mark](), list[Mark]()
    for mark in chart.marks:
        if not (isinstance(mark, Line) and mark.name in names):
            rest.append(mark)
        elif names[mark.name] in choice.carried[:1]:
            base_case.append(replace(mark, colour=ORANGE, name=BASE_CASE, width=3))
        else:
            kind, colour = _KINDS[kind_of(names[mark.name])]
            others.append(replace(mark, colour=colour, name=kind, width=0.8))
    return replace(chart, marks=[*others, *base_case, *rest])


def _for_a_panel(chart: Chart, choice: ModelChoice) -> Chart:
    """Return a chart of the models without the close-up and labels that a panel has no room for."""
    marks = [mark for mark in chart.marks if not isinstance(mark, Annotation)]
    return _by_kind(replace(chart, marks=marks, close_up=None), choice)


def survival_curves(choice: ModelChoice, evidence: Evidence, survival: Survival) -> Chart:
    """Chart the fitted models to the horizon, with Kaplan-Meier and the elicited interval."""
    chart = selection.curves(choice.appraisal, choice.shown, evidence, survival)
    summary = "The fitted models, with the Kaplan-Meier estimate."
    return _for_a_panel(replace(chart, summary=summary), choice)


def hazards(choice: ModelChoice, survival: Survival) -> Chart:
    """Chart the fitted models' hazards to the horizon, with any general population's."""
    return _for_a_panel(selection.hazards(choice.appraisal, choice.shown, survival), choice)
