"""Charts of the treatment effect: both arms' curves, their difference and ratio, and the gain."""

from collections.abc import Iterator, Sequence
from itertools import cycle

import numpy as np

from elicitation_core import numbers
from elicitation_core.numbers import amount
from elicitation_core.survival.fitted import AnalysisKind
from elicitation_core.survival.means import Spread
from shelf_workshop.charts.arm_colours import COMPARATOR, INTERVENTIONS, arm_colour
from shelf_workshop.charts.ruler import log_ticks
from shelf_workshop.charts.spec import (
    GREY,
    INK,
    LOGARITHMIC,
    Area,
    Axis,
    Boxes,
    Chart,
    Dots,
    Line,
    Mark,
    Table,
    padded,
    wrapped,
)
from shelf_workshop.charts.survival import stairs
from shelf_workshop.charts.times import axis_in
from shelf_workshop.declared_text import public
from shelf_workshop.workshop.meeting.gains import LANDMARK_YEARS, Band
from shelf_workshop.workshop.meeting.named_results import NamedArm, NamedComparison

# A chart stops once even the top of every band has fewer survivors than this.
_FEWEST_SHOWN = 0.01
# The furthest from 1 that the axis of a hazard ratio goes, as a power of ten.
_WIDEST_RATIO = 1.0
_FOLLOW_UP = "End of follow-up"


def landmarks(arms: Sequence[NamedArm]) -> list[float]:
    """Return the years at which survival is tabulated: the usual ones and the elicitation times."""
    horizon = min(arm.result.horizon for arm in arms)
    times = {round(time, 1): time for time in (*LANDMARK_YEARS, *(arm.target for arm in arms))}
    return sorted(time for time in times.values() if time <= horizon * (1 + 1e-9))


def _last_shown(arms: Sequence[NamedArm], kind: AnalysisKind) -> float:
    """Return the time by which almost nobody is left in any arm, or else the horizon."""
    ends = [1.05 * arm.target for arm in arms]
    for outcome in filter(None, (arm.outcome(kind) for arm in arms)):
        band = outcome.survival
        ends += [t for t, top in zip(band.times, band.upper, strict=True) if top >= _FEWEST_SHOWN]
    return min(max(ends), *(arm.result.horizon for arm in arms))


def _until(band: Band, end: float) -> np.ndarray:
    """Return a band's times, centre, lower and upper ends as rows, up to the first past `end`."""
    rows = np.array([band.times, band.centre, band.lower, band.upper])
    return rows[:, : np.searchsorted(band.times, end) + 1]


def _coloured(arms: Sequence[NamedArm]) -> list[tuple[NamedArm, str]]:
    """Pair each arm with its colour. The comparator comes first, and is orange."""
    if len(arms) == 1:
        return [(arms[0], arm_colour(arms[0].survival))]
    colours = cycle((COMPARATOR, *INTERVENTIONS))
    return list(zip(arms, colours, strict=False))


def _arm_marks(arm: NamedArm, kind: AnalysisKind, colour: str, end: float) -> Iterator[Mark]:
    if outcome := arm.outcome(kind):
        times, *heights = _until(outcome.survival, end)
        centre, lower, upper = ((100 * each).tolist() for each in heights)
        yield Area(times.tolist(), lower, upper, colour, opacity=0.18)
        yield Line(times.tolist(), centre, colour, arm.name)


def survival_table(arms: Sequence[NamedArm], kind: AnalysisKind) -> Table:
    """Tabulate each arm's survival at the landmark years, with its 90% interval."""
    rows = []
    for time in landmarks(arms):
        outcomes = (arm.outcome(kind) for arm in arms)
        cells = [
            numbers.with_interval(each.survival.at(time), numbers.percent) if each else "–"
            for each in outcomes
        ]
        rows.append([public(numbers.years(time)), *cells])
    return Table(["Time", *(arm.name for arm in arms)], rows)


def curves(arms: Sequence[NamedArm], kind: AnalysisKind, shows_elicited: bool = True) -> Chart:
    """Chart each arm's Kaplan-Meier curve, with its extrapolation and 90% band.

    Give the comparator first. With `shows_elicited`, a bar marks each elicited 90% interval.
    """
    end, marks = _last_shown(arms, kind), list[Mark]()
    coloured = _coloured(arms)
    for arm, colour in coloured:
        marks += _arm_marks(arm, kind, colour, end)
    observed = [(arm, arm.evidence.curve) for arm in arms if arm.evidence]
    for i, (arm, curve) in enumerate(observed):
        x, y = stairs([time * arm.unit for time in curve.times], curve.survival)
        marks.append(Line(x, y, INK, "" if i else "Kaplan-Meier", width=1.2))
    said = "The lines are the modelled curves, and the bands their 90% intervals."
    judged = [(a, c) for a, c in coloured if a.survival.given is None and not a.indirect]
    if shows_elicited and judged:
        said += " The upright bars are the experts' 90% intervals."
        for i, (arm, colour) in enumerate(judged):
            # Bars at the same time stand side by side.
            time = arm.target + 0.012 * end * (i - (len(judged) - 1) / 2)
            ends = [100 * arm.elicited.lower, 100 * arm.elicited.upper]
            marks.append(Line([time] * 2, ends, colour, width=5))
    return Chart(
        said,
        axis_in("years", end),
        Axis(f"Patients {arms[0].survival.outcome}", -2, 103, suffix="%"),
        marks,
        survival_table(arms, kind),
        height=1.2,
    )


def hazards(arms: Sequence[NamedArm], kind: AnalysisKind) -> Chart | None:
    """Chart the hazard of each arm's deterministic curve, or return None if no arm has one."""
    end, lines = _last_shown(arms, kind), []
    for arm, colour in _coloured(arms):
        if outcome := arm.outcome(kind):
            times, survival = _until(outcome.survival, end)[:2]
            # Stored survival is rounded, which would show in very short or very late intervals.
            usable = (survival > 1e-6) & ((times == 0) | (times > end / 200))
            times, rates = times[usable], -np.diff(np.log(survival[usable]))
            middles = (times[1:] + times[:-1]) / 2
            lines.append(
                Line(middles.tolist(), (rates / np.diff(times)).tolist(), colour, arm.name)
            )
    if not (lines := [line for line in lines if line.x]):
        return None
    top = 1.15 * max(max(line.y) for line in lines) or 1
    rows = [
        [public(numbers.years(t)), *(amount(np.interp(t, line.x, line.y), 2) for line in lines)]
        for t in landmarks(arms)
        if t <= end
    ]
    return Chart(
        "The hazard of the deterministic curve, including any deaths from other causes.",
        axis_in("years", end),
        Axis("Hazard per year", 0, top),
        [*lines, *_follow_up(arms[-1], 0, top)],
        Table(["Time", *(line.name for line in lines)], rows),
    )


def _follow_up(arm: NamedArm, low: float, high: float) -> list[Mark]:
    end = arm.follow_up
    return [Line([end] * 2, [low, high], GREY, _FOLLOW_UP, dashed=True, width=1.5)] if end else []


def difference(comparison: NamedComparison, kind: AnalysisKind | None = None) -> Chart | None:
    """Chart the intervention's survival minus the comparator's, or return None without a gain."""
    if (found := comparison.difference(kind)) is None:
        return None
    end = _last_shown(comparison.arms, kind or comparison.base_case)
    times, *heights = _until(found.survival, end)
    centre, lower, upper = ((100 * each).tolist() for each in heights)
    low, high = padded(min(lower), max(upper), 0.08)
    rows = [
        [
            public(numbers.years(time)),
            numbers.with_interval(found.survival.at(time), numbers.points),
        ]
        for time in landmarks(comparison.arms)
    ]
    outcome = comparison.intervention.survival.outcome
    return Chart(
        f"The percentage of patients {outcome} with {comparison.intervention.name}, minus that "
        f"with {comparison.comparator.name}, and its 90% interval. The area under the line is the "
        "gain.",
        axis_in("years", end),
        Axis("Difference (percentage points)", low, high),
        [
            Line([0, end], [0, 0], INK, width=1),
            Area(times.tolist(), lower, upper, name="90% interval"),
            Line(times.tolist(), centre, name="Difference"),
            *_follow_up(comparison.intervention, low, high),
        ],
        Table(["Time", public("Difference in percentage points (90% interval)")], rows),
    )


def hazard_ratio(comparison: NamedComparison, kind: AnalysisKind | None = None) -> Chart | None:
    """Chart the hazard ratio that the curves imply, or return None without a gain."""
    if (found := comparison.difference(kind)) is None or len(found.hazard_ratio.times) < 2:
        return None
    band = found.hazard_ratio
    end = min(_last_shown(comparison.arms, kind or comparison.base_case), band.times[-1])
    times, *ratios = _until(band, end)
    logs = np.log10(np.maximum(ratios, 1e-9))
    # In the first weeks, with hardly any events, a ratio can take any value.
    settled = logs[:, times >= min(0.1 * comparison.intervention.follow_up, times[-1])]
    low, high = padded(
        max(-_WIDEST_RATIO, min(-0.2, settled.min())), min(_WIDEST_RATIO, max(0.2, settled.max()))
    )
    centre, lower, upper = (each.tolist() for each in logs.clip(low, high))
    ticks = [(float(np.log10(value)), amount(value, 2)) for value in _ratio_ticks(low, high)]
    rows = [
        [public(numbers.years(time)), numbers.with_interval(band.at(time), numbers.ratio)]
        for time in landmarks(comparison.arms)
        if time <= band.times[-1]
    ]
    treated = comparison.intervention.name
    return Chart(
        f"The hazard with {treated} divided by that with {comparison.comparator.name}, and its "
        f"90% interval. A ratio below 1 favours {treated}.",
        axis_in("years", end),
        Axis("Hazard ratio", low, high, ticks, reading=LOGARITHMIC),
        [
            Line([0, end], [0, 0], INK, width=1),
            Area(times.tolist(), lower, upper, name="90% interval"),
            Line(times.tolist(), centre, name="Hazard ratio"),
            *_follow_up(comparison.intervention, low, high),
        ],
        Table(["Time", public("Hazard ratio (90% interval)")], rows),
    )


def _ratio_ticks(low: float, high: float) -> list[float]:
    if high - low >= 0.8:
        return log_ticks(low, high)
    return [tick for tick in (0.3, 0.5, 0.7, 1, 1.5, 2, 3) if low <= np.log10(tick) <= high]


def gains(rows: Sequence[tuple[str, Spread]], base_case: Spread | None = None) -> Chart:
    """Chart named gains with their 90% intervals, and mark the `base_case` with a dashed line."""
    spreads, edge = [spread for _, spread in rows], len(rows) - 0.4
    marks: list[Mark] = [Line([0, 0], [-0.6, edge], INK, width=1)]
    if base_case:
        marks.append(
            Line([base_case.centre] * 2, [-0.6, edge], GREY, "Base case", dashed=True, width=1.5)
        )
    marks += [
        Boxes([(each.lower, each.upper, y - 0.14, y + 0.14) for y, each in enumerate(spreads)]),
        Dots([each.centre for each in spreads], list(range(len(rows))), INK, size=11),
    ]
    ends = [0, *(each.lower for each in spreads), *(each.upper for each in spreads)]
    names = [(y, wrapped(name, 48)) for y, (name, _) in enumerate(rows)]
    return Chart(
        "Each dot is the mean undiscounted gain, and each bar its 90% interval.",
        Axis("Gain in years", *padded(min(ends), max(ends))),
        Axis("", edge, -0.6, ticks=names, grid=False),
        marks,
        Table(
            ["Scenario", public("Gain in years (90% interval)")],
            [[name, numbers.with_interval(spread)] for name, spread in rows],
        ),
        height=0.35 + 0.09 * len(rows),
    )
