"""A chart for choosing t*, the time from which the scenario's hazard is constant."""

from dataclasses import replace

import numpy as np

from elicitation_core.survival.evidence import Evidence
from elicitation_core.survival.scenario import Scenario
from shelf_workshop.charts.spec import GREY, ORANGE, Annotation, Area, Axis, Chart, Line, padded
from shelf_workshop.charts.survival import scenario_fit, stairs
from shelf_workshop.workshop.questions.quantities import Survival


def fit_within_data(evidence: Evidence, survival: Survival, band: Scenario) -> Chart:
    """Chart a close-up of the constant-hazard fit over the end of the Kaplan-Meier curve.

    It shows the follow-up after t*, when the constant hazard starts, and as long again before it.
    """
    curve, first = evidence.curve, max(0, 2 * band.start - band.end)
    shown = slice(max(0, int(np.searchsorted(curve.times, first)) - 1), None)
    x, estimate = stairs(curve.times, curve.survival)
    lower, upper = stairs(curve.times, curve.lower)[1], stairs(curve.times, curve.upper)[1]
    times = np.linspace(band.start, band.end, 20)
    constant = 100 * band.survival_at_start * np.exp(-band.rate * (times - band.start))
    low, high = padded(100 * min(curve.lower[shown]), 100 * max(curve.upper[shown]), 0.08)
    return replace(
        scenario_fit(evidence, survival, band),
        x=Axis(f"Time in {survival.time_unit}", first, padded(first, band.end, 0.03)[1]),
        y=Axis("", low, high, suffix="%"),
        marks=[
            Area(x, lower, upper, GREY, opacity=0.12),
            Line(x, estimate, GREY, width=2),
            Line([band.start] * 2, [low, low + 0.85 * (high - low)], GREY, width=1),
            Annotation(band.start, low + 0.85 * (high - low), "t*"),
            Line(times.tolist(), constant.tolist(), ORANGE, dashed=True),
        ],
    )
