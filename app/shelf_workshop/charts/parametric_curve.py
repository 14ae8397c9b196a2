"""The curves and hazards that judgements at two times imply, under each family."""

import math
from collections.abc import Mapping, Sequence

from elicitation_core.numbers import LARGEST, amount, percent
from elicitation_core.survival.evidence import DAYS, Evidence
from elicitation_core.survival.judged_curves import FAMILIES
from shelf_workshop.charts.spec import BLUE, INK, SERIES, Area, Axis, Chart, Dots, Line, Mark, Table
from shelf_workshop.charts.survival import stairs
from shelf_workshop.charts.times import axis_in
from shelf_workshop.declared_text import public
from shelf_workshop.workshop.questions.ready_made.curve import Band, CurveSummary, ParametricCurve

_COLOURS = dict(zip(FAMILIES, (SERIES[6], *SERIES[1:4]), strict=True))
_OLDEST_DAYS = 110 * DAYS["years"]


def median_time(curve: ParametricCurve, band: Band) -> tuple[str, str]:
    """Return the median survival time and its 90% interval, as two strings."""

    def say(time: float) -> str:
        if time >= LARGEST:
            return "never"
        is_beyond_life = time * DAYS[curve.time_unit] > _OLDEST_DAYS
        return "over 110 years" if is_beyond_life else curve.at(time).time(float(f"{time:.3g}"))

    low, median, high = map(say, band)
    return median, low if low == high else f"{low} to {high}"


def _marks(
    curve: ParametricCurve,
    times: Sequence[float],
    bands: Mapping[str, Sequence[Band]],
    factor: float,
) -> list[Mark]:
    """Return the chosen family's median line and band, and the other families' median lines."""
    lines = {
        name: [[factor * v for v in each] for each in zip(*found, strict=True)]
        for name, found in bands.items()
    }
    low, median, high = lines.pop(curve.family)
    return [
        Area(times, low, high),
        *(Line(times, y[1], _COLOURS[k], FAMILIES[k], True, 2) for k, y in lines.items()),
        Line(times, median, BLUE, f"{FAMILIES[curve.family]} (chosen)", width=3.5),
    ]


def survival(curve: ParametricCurve, summary: CurveSummary, evidence: Evidence | None) -> Chart:
    """Chart the survival curve that the judgements imply under each parametric family."""
    bands = {name: [(1.0, 1.0, 1.0), *found.survival] for name, found in summary.families.items()}
    marks = _marks(curve, [0, *summary.times], bands, 100)
    if evidence:
        steps = stairs(evidence.curve.times, evidence.curve.survival)
        marks.append(Line(*steps, INK, "The trial", width=2))
    chosen, end = summary.families[curve.family], curve.at(curve.horizon)
    judged = [100 * chosen.survival[summary.times.index(time)][1] for time in curve.times]
    rows = []
    for name, found in summary.families.items():
        low, median, high = map(percent, found.survival[-1])
        rows.append([FAMILIES[name], median, f"{low} to {high}", *median_time(curve, found.median)])
    header = [
        f"At {end.time(end.target)}",
        public("90% interval"),
        "Median time",
        public("90% interval"),
    ]
    return Chart(
        "The key names four standard shapes of curve, which all fit the answers (dots). The "
        "facilitator chose the solid one, and its 90% interval is shaded. The dots are percentages "
        "of all the patients, so the second dot is the first answer multiplied by the second.",
        axis_in(curve.time_unit, curve.horizon, steps=5),
        Axis(f"Patients {curve.measure}", -2, 103, suffix="%"),
        [*marks, Dots(curve.times, judged, INK)],
        Table(["Family", *header], rows),
        height=1.2,
    )


def hazards(curve: ParametricCurve, summary: CurveSummary) -> Chart:
    """Chart the hazard over time that the judgements imply under each parametric family."""
    # Experts are taught the hazard as a percentage of patients, which a rate is not.
    bands = {
        name: [(-math.expm1(-a), -math.expm1(-b), -math.expm1(-c)) for a, b, c in found.hazard]
        for name, found in summary.families.items()
    }
    times = [*curve.times, curve.horizon]
    at = {name: [found[summary.times.index(t)] for t in times] for name, found in bands.items()}
    # A hazard can soar at either end, which would flatten all the rest.
    judged = max(high for *_, high in at[curve.family][:2])
    top = min(4 * judged, 1.1 * max(high for *_, high in bands[curve.family]))
    rows = [
        [FAMILIES[name], *(f"{amount(100 * risk, 3)}%" for _, risk, _ in found)]
        for name, found in at.items()
    ]
    span = curve.time_unit[:-1]
    unit = f"Hazard per {span}"
    return Chart(
        f"The hazard is the risk per {span} for patients who are {curve.at(0).still}. Would you "
        "expect it to change as the solid curve does, or more like one of the dashed ones?",
        axis_in(curve.time_unit, curve.horizon, steps=5),
        Axis(unit, 0, min(100, 100 * top), suffix="%"),
        _marks(curve, summary.times, bands, 100),
        Table(["Family", *(f"Risk per {span} at {curve.at(t).time(t)}" for t in times)], rows),
        height=1.2,
    )
