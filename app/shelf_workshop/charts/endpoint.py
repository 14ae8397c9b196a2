"""An endpoint's arms and subgroups on the same axes: their survival, hazards and numbers."""

from collections.abc import Iterable
from typing import NamedTuple

from elicitation_core.numbers import percent
from elicitation_core.survival.evidence import DAYS, Evidence
from shelf_workshop.charts.arm_colours import arm_colours
from shelf_workshop.charts.spec import GREY, INK, Area, Axis, Chart, Line, Mark, Table
from shelf_workshop.charts.survival import stairs, survival_cell, survival_table, unreliable_hazards
from shelf_workshop.charts.times import hazard_in_words, span_in_words, time_axis
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.questions.endpoints import event_ending
from shelf_workshop.workshop.questions.quantities import Survival


class Curve(NamedTuple):
    """One arm and subgroup, with its line's style. `scale` converts its times to the chart's."""

    survival: Survival
    evidence: Evidence
    colour: str
    dashed: bool
    scale: float


def curves_of(together: Iterable[Findings]) -> list[Curve]:
    """Return the quantities' curves, coloured by arm and dashed for a second subgroup."""
    known = [(s, f.evidence) for f in together if (s := f.quantity.survival) and f.evidence]
    first = known[0][0]
    colours = arm_colours([survival for survival, _ in known])
    return [
        Curve(
            survival,
            evidence,
            colours[survival.arm],
            dashed=survival.subgroup != first.subgroup,
            scale=DAYS[survival.time_unit] / DAYS[first.time_unit],
        )
        for survival, evidence in known
    ]


def key(curves: list[Curve]) -> list[Line]:
    """Return a named sample of each style of line, for one key that serves both charts."""
    arms = {curve.survival.arm: curve.colour for curve in curves}
    samples = [Line([], [], colour, arm) for arm, colour in arms.items()]
    subgroups = {curve.survival.subgroup or "All patients": curve.dashed for curve in curves}
    if len(subgroups) > 1:
        for name, dashed in subgroups.items():
            samples.append(Line([], [], INK, f"{'Dashed' if dashed else 'Solid'}: {name}", dashed))
    if any(curve.evidence.population for curve in curves):
        samples.append(Line([], [], GREY, "General population", width=1.5))
    return samples


def _time_axis(curves: list[Curve]) -> Axis:
    return time_axis(curves[0].survival, max(c.scale * c.evidence.last.time for c in curves))


def _interval_table(curves: list[Curve]) -> Table:
    tables = [survival_table(curve.evidence, curve.survival) for curve in curves]
    rows = []
    for curve, table in zip(curves, tables, strict=True):
        rows += [[curve.survival.group, *row] for row in table.rows]
    return Table(["Patients", *tables[0].header], rows)


def kaplan_meier(curves: list[Curve]) -> Chart:
    """Chart the Kaplan-Meier curves with their 95% bands, and any general population's survival."""
    bands: list[Mark] = []
    lines: list[Mark] = []
    for _, evidence, colour, dashed, scale in curves:
        curve = evidence.curve
        times = [scale * time for time in curve.times]
        x, y = stairs(times, curve.survival)
        low, high = stairs(times, curve.lower)[1], stairs(times, curve.upper)[1]
        bands.append(Area(x, low, high, colour, opacity=0.1))
        lines.append(Line(x, y, colour, dashed=dashed))
        if population := evidence.population:
            ends = [scale * at.time for at in evidence.estimates]
            lines.append(Line(ends, [100 * share for share in population.beside], GREY, width=1.5))
    return Chart(
        "Kaplan-Meier curves, with their 95% confidence bands.",
        _time_axis(curves),
        Axis(f"Patients {curves[0].survival.outcome}", -2, 103, suffix="%"),
        [*bands, *lines],
        _interval_table(curves),
    )


def hazards(curves: list[Curve]) -> Chart:
    """Chart each curve's hazard in its whole intervals, rescaled to the first curve's width."""
    frame, width = curves[0].survival, curves[0].evidence.interval_width
    span = span_in_words(frame, width)
    lines, rows = [], []
    for survival, evidence, colour, dashed, scale in curves:
        whole = [interval for interval in evidence.intervals if not evidence.is_short(interval)]
        x = [scale * time for interval in whole for time in (interval.start, interval.end)]
        power = width / (scale * evidence.interval_width)
        risks = [1 - (1 - interval.hazard) ** power for interval in whole]
        lines.append(
            Line(x, [100 * risk for risk in risks for _ in range(2)], colour, dashed=dashed)
        )
        for interval, risk in zip(whole, risks, strict=True):
            rows.append([survival.group, survival.time(interval.end), percent(risk)])
        if population := evidence.population:
            usual = [100 * (1 - (1 - h) ** power) for h in population.hazards[: len(whole)]]
            lines.append(Line(x, [risk for risk in usual for _ in range(2)], GREY, width=1.5))
    summary = hazard_in_words(frame, span)
    if any(unreliable_hazards(curve.evidence, curve.survival) for curve in curves):
        summary += " Where fewer than ten patients were left, the last steps are unreliable."
    top = 1.1 * max([1, *(risk for line in lines for risk in line.y)])
    return Chart(
        summary,
        _time_axis(curves),
        Axis(f"Hazard per {span}", 0, top, suffix="%"),
        lines,
        Table(["Patients", "Interval ending at", f"Hazard per {span}"], rows),
    )


def meaning(survival: Survival) -> str:
    """Return a sentence that links an endpoint's name to the words of the questions about it."""
    if survival.endpoint is None:
        return ""
    event = event_ending(survival.outcome)
    return (
        f"{survival.endpoint.name} is shown as the percentage of patients who are "
        f"{survival.outcome}{f', and “event” means {event}' if event else ''}."
    )


def summary_table(curves: list[Curve]) -> Table:
    """Tabulate each curve's patients and events, and its survival at the last reliable time."""
    rows = []
    for survival, evidence, *_ in curves:
        last = evidence.last_reliable or evidence.last
        interval = f"{percent(last.lower)} to {percent(last.upper)}"
        rows.append(
            [
                survival.group,
                f"{evidence.patients:,}",
                f"{evidence.events:,}",
                survival.time(last.time),
                f"{survival_cell(last)} ({interval})",
                f"{last.patients:,}",
            ]
        )
    alive = f"{curves[0].survival.heading} (95% CI)"
    return Table(["Arm", "Patients", "Events", "Time", alive, "At risk"], rows)
