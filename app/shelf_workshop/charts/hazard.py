"""The chart for the discussion of the hazard. Its axis runs on to the elicitation time."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from elicitation_core.numbers import number, percent
from elicitation_core.survival.evidence import DAYS, Evidence
from shelf_workshop.charts.arm_colours import arm_colours
from shelf_workshop.charts.spec import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    SERIES,
    Annotation,
    Area,
    Axis,
    Boxes,
    Chart,
    Line,
    Mark,
    Table,
)
from shelf_workshop.charts.survival import unreliable_hazards
from shelf_workshop.charts.times import hazard_in_words, span_in_words, time_axis
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.questions.quantities import Survival

# An arm's first subgroup has the arm's colour, and its second a paler one.
_PALER = {BLUE: SERIES[5], ORANGE: SERIES[4]}
_FURTHER_SUBGROUPS = (SERIES[6], SERIES[7], INK)
# With more bars than this, their figures would run into each other.
_MOST_LABELS = 7


class _Risk(NamedTuple):
    """The risk of the event in one interval of time."""

    start: float
    end: float
    risk: float


class _Series(NamedTuple):
    """One subgroup's interval risks, in the trial and in the matched general population."""

    subgroup: str
    trial: list[_Risk]
    population: list[_Risk]
    data_end: float


def _series(survival: Survival, evidence: Evidence, frame: Survival, width: float) -> _Series:
    """Return a curve's interval risks, rescaled so that different curves can be compared.

    Times are in the unit of `frame`, and each risk is for an interval of `width`.
    """
    scale = DAYS[survival.time_unit] / DAYS[frame.time_unit]

    def risk(start: float, end: float, left: float) -> _Risk:
        return _Risk(scale * start, scale * end, 1 - left ** (width / (scale * (end - start))))

    whole = (interval for interval in evidence.intervals if not evidence.is_short(interval))
    cohort = evidence.population
    alive = zip(cohort.times, cohort.survival, strict=True) if cohort else ()
    return _Series(
        survival.subgroup,
        [risk(interval.start, interval.end, 1 - interval.hazard) for interval in whole],
        [risk(t0, t1, s1 / s0 if s0 else 0) for (t0, s0), (t1, s1) in pairwise(alive)],
        scale * evidence.last.time,
    )


def hazards_to_target(together: Sequence[Findings]) -> dict[str, Chart]:
    """Return a bar chart of interval hazards for each arm, on axes that reach the target time.

    The arms are of one endpoint, and an arm's subgroups are neighbouring bars.
    """
    curves = [(s, f.evidence) for f in together if (s := f.quantity.survival) and f.evidence]
    # The first curve sets the unit of time and the width of the intervals.
    frame, first_evidence = curves[0]
    width = first_evidence.interval_width
    target = max(survival.target_days for survival, _ in curves) / DAYS[frame.time_unit]
    arms: dict[str, dict[str, _Series]] = {survival.arm: {} for survival, _ in curves}
    # If a curve has two target times, keep the later: its population risks run for longer.
    for survival, evidence in sorted(curves, key=lambda curve: curve[0].target_days):
        arms[survival.arm][survival.subgroup] = _series(survival, evidence, frame, width)
    subgroups = list(dict.fromkeys(survival.subgroup for survival, _ in curves))
    drawn = [series for arm in arms.values() for series in arm.values()]
    top = 122 * max(0.01, *(r.risk for each in drawn for r in [*each.trial, *each.population]))
    span = span_in_words(frame, width)
    axes = (
        time_axis(frame, target),
        Axis(f"Hazard per {span}", 0, top, suffix="%"),
    )
    is_traced = any(evidence.reconstruction_error is not None for _, evidence in curves)
    summary = hazard_in_words(frame, span) + (" The data are reconstructed." if is_traced else "")
    if any(unreliable_hazards(evidence, survival) for survival, evidence in curves):
        summary += " Where fewer than ten patients were left, the last bars are unreliable."
    if any(series.population for series in drawn):
        summary += " Dashes show the risk of dying for people like them in the general population."
    colours = arm_colours([survival for survival, _ in curves])
    return {
        arm: Chart(
            summary,
            *axes,
            _marks(list(series.values()), subgroups, frame, target, top, colours[arm]),
            _table(list(series.values()), frame, span),
        )
        for arm, series in arms.items()
    }


def _marks(
    drawn: list[_Series],
    subgroups: list[str],
    frame: Survival,
    target: float,
    top: float,
    colour: str,
) -> list[Mark]:
    colours = (colour, _PALER.get(colour, GREY), *_FURTHER_SUBGROUPS)
    end = max(series.data_end for series in drawn)
    marks: list[Mark] = [
        Area([end, target], [0, 0], [top, top], GREY, opacity=0.12),
        Annotation(
            (end + target) / 2,
            0.95 * top,
            f"Beyond the trial,\nto {frame.time(target)}",
            INK,
            "below",
        ),
    ]
    for series in drawn:
        place, edges = subgroups.index(series.subgroup), []
        for start, stop, risk in series.trial:
            bar = 0.88 * (stop - start) / len(subgroups)
            left = start + 0.06 * (stop - start) + place * bar
            edges.append((left, left + bar, 0, 100 * risk))
        name = series.subgroup or ("All patients" if len(subgroups) > 1 else "The trial")
        marks.append(Boxes(edges, colours[place % len(colours)], name))
        if len(edges) * len(subgroups) * target / end <= _MOST_LABELS:
            marks += [Annotation((a + b) / 2, y, f"{number(y, 2)}%") for a, b, _, y in edges]
        else:
            # A bar of no height would look like missing data.
            marks += [Annotation((a + b) / 2, 0, "0") for a, b, _, y in edges if y == 0]
    usual = [
        Line(
            [time for risk in series.population for time in risk[:2]],
            [100 * risk.risk for risk in series.population for _ in range(2)],
            INK,
            dashed=True,
            width=2,
        )
        for series in drawn
        if series.population
    ]
    return [*marks, *(replace(line, name="General population") for line in usual[:1]), *usual[1:]]


def _table(drawn: list[_Series], frame: Survival, span: str) -> Table:
    rows = []
    for series in drawn:
        for source, risks in (("Trial", series.trial), ("General population", series.population)):
            patients = ", ".join(filter(None, [source, series.subgroup]))
            for start, end, risk in risks:
                rows.append([patients, f"{number(start, 4)} to {frame.time(end)}", percent(risk)])
    return Table(["Patients", "Interval", f"Hazard per {span}"], rows)
