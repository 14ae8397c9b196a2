"""An appraisal's result in one picture: the trial, the experts' value and the chosen curves."""

from collections.abc import Mapping, Sequence

import numpy as np

from elicitation_core.numbers import percent
from shelf_workshop.charts.arm_colours import arm_colours as colours_of
from shelf_workshop.charts.spec import Axis, Chart, Dots, Line, Mark, Table
from shelf_workshop.charts.survival import stairs
from shelf_workshop.charts.times import time_axis
from shelf_workshop.workshop.meeting.base_cases import ChosenCurve
from shelf_workshop.workshop.meeting.findings import Findings

KEY = (
    "Thick lines are Kaplan-Meier estimates. Each dot and bar is the elicited median and interval."
)
KEY_TO_CURVES = "Dashed lines are the base cases, and thin lines the other models carried forward."
# The chart runs to at most this multiple of T, so that the trial can still be seen.
REACH = 3


def arm_colours(quantities: Sequence[Findings]) -> dict[str, str]:
    """Return a colour for each trial arm among the quantities, by the arm's name."""
    return colours_of([s for findings in quantities if (s := findings.quantity.survival)])


def _curves(own: ChosenCurve, among: Sequence[ChosenCurve], end: float, colour: str) -> list[Mark]:
    """Return a line for each chosen model, capped at overall survival as in the exports."""
    times = np.linspace(0, min(end, own.horizon / own.years), 120)
    whole = own.whole(among)
    marks: list[Mark] = []
    ceiling = whole.base_case(times * own.years) if whole else 1
    for i, model in enumerate(own.choice.with_curves):
        alive = 100 * np.minimum(own.curve(model, times * own.years), ceiling)
        marks.append(Line(times.tolist(), alive.tolist(), colour, "", not i, 0.6 if i else 2.2))
    return marks


def overview(
    quantities: Sequence[Findings], among: Sequence[ChosenCurve], colours: Mapping[str, str]
) -> Chart:
    """Chart each arm's Kaplan-Meier curve, elicited interval and chosen extrapolations.

    The arms are of one endpoint and subgroup, and their times are in one unit.
    """
    asked = [(s, f) for f in quantities if (s := f.quantity.survival)]
    frame = asked[0][0]
    target = max(survival.target for survival, _ in asked)
    curves = [own for own in among if any(own.findings is findings for findings in quantities)]
    end = min(REACH * target, max((c.horizon / c.years for c in curves), default=1.05 * target))
    marks = [m for own in curves for m in _curves(own, among, end, colours[own.survival.arm])]
    for arm, evidence in {s.arm: f.evidence for s, f in asked if f.evidence}.items():
        steps = stairs(evidence.curve.times, evidence.curve.survival)
        marks.append(Line(*steps, colours[arm], arm, width=3))
    arms = list(dict.fromkeys(survival.arm for survival, _ in asked))
    rows = []
    for survival, findings in asked:
        # Offset the arms' bars, which would otherwise hide one another.
        at = survival.target + 0.008 * end * (2 * arms.index(survival.arm) + 1 - len(arms))
        tail, colour = (100 - findings.quantity.coverage) // 2, colours[survival.arm]
        if not findings.result or survival.given is not None:
            continue
        for _, proposal, _ in findings.result.outcomes:
            low, median, high = (proposal.percentiles[p] for p in (tail, 50, 100 - tail))
            marks.append(Line([at] * 2, [100 * low, 100 * high], colour, width=4))
            marks.append(Dots([at], [100 * median], colour, size=10))
            interval = f"{percent(low)} to {percent(high)}"
            rows.append([survival.arm, survival.time(survival.target), percent(median), interval])
    and_curves = " and curves" if curves else ""
    return Chart(
        f"Each arm's Kaplan-Meier curve, with the elicited values{and_curves}.",
        time_axis(frame, max(end, target)),
        Axis(f"Patients {frame.outcome}", -2, 103, suffix="%"),
        marks,
        Table(["Arm", "At", "Median", "Interval"], rows),
    )
