"""The trial's curves, with the experts' ranges and the group's results at the time asked about."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import pairwise
from statistics import fmean

from elicitation_core.distributions.forms import Distribution
from elicitation_core.numbers import listed, percent
from elicitation_core.survival.evidence import DAYS
from shelf_workshop.charts.arm_colours import arm_colours
from shelf_workshop.charts.judgements import range_colours, rows_of_bars
from shelf_workshop.charts.question import arm_curves
from shelf_workshop.charts.spec import (
    GREY,
    INK,
    Annotation,
    Area,
    Axis,
    Boxes,
    Chart,
    Dots,
    Line,
    Mark,
    Table,
    wrapped,
)
from shelf_workshop.charts.survival import end_of_curve
from shelf_workshop.charts.times import time_axis
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.queries.shown_beside import (
    AgreedSurvival,
    earlier_results,
    group_share,
    other_curves,
    other_results,
)
from shelf_workshop.workshop.questions.asking.base import Bar
from shelf_workshop.workshop.questions.quantities import Survival

# As shares of the chart's width: a place for one letter, and the least and most for all the ranges.
_PLACE, _NARROWEST, _WIDEST = 0.04, 0.26, 0.55
# With more experts than this, their letters would run into each other.
_MOST_LETTERS = 14
# An expert's page may be on a phone, which has room for fewer letters and for shorter names.
_LETTERS_ON_A_PHONE, _NAME_ON_A_PHONE = 7, 48
# The axis goes above 100% to make room for the heading of the ranges.
_TOP = 112


def ranges_on_curves(
    findings: Findings,
    known: Collection[Findings],
    proposed: Mapping[str, Distribution] | None = None,
    me: str | None = None,
) -> Chart | None:
    """Chart the arms' curves, with the experts' ranges, any `proposed` and other arms' results.

    The ranges stand side by side in a shaded panel that begins at the time asked about, and
    nothing joins them to the data. Conditional survival is drawn as a share of all the patients.
    Return None if that share is not known yet, or the quantity is not survival.
    """
    survival, evidence = findings.quantity.survival, findings.evidence
    share = group_share(findings, known)
    if not (survival and evidence) or share is None:
        return None
    others = other_curves(findings.quantity, known)
    colours = arm_colours([survival, *(arm for arm, _ in others)])
    bars = {
        name: bar._replace(values=tuple(share * value for value in bar.values))
        for name, bar in rows_of_bars(findings.statements, proposed, me).items()
    }
    is_crowded = len(findings.statements) > (_LETTERS_ON_A_PHONE if me else _MOST_LETTERS)
    labels = [_label(name, name in (proposed or ()), is_crowded) for name in bars]
    beside, earlier = other_results(findings.quantity, known), earlier_results(findings, known)

    places = [max(1, 0.8 * len(label)) for label in labels]
    # The other arms' results share one label, which is five letters wide.
    places += [max(1.5, 5 / len(beside)) for _ in beside]
    panel = min(_WIDEST, max(_NARROWEST, _PLACE * (sum(places) + 1)))
    target, end = survival.target, survival.target / (1 - panel)
    step = (end - target) / (sum(places) + 1)
    centres = [target + step * (0.5 + sum(places[:i]) + own / 2) for i, own in enumerate(places)]

    marks: list[Mark] = [
        Area([target, end], [-2, -2], [_TOP, _TOP], GREY, opacity=0.1),
        Annotation((target + end) / 2, _TOP, f"At {survival.time(target)}", INK, "below"),
    ]
    for mark in arm_curves(survival, evidence, others):
        if me and isinstance(mark, Line):
            marks.append(replace(mark, name=wrapped(mark.name, _NAME_ON_A_PHONE)))
        else:
            marks.append(mark)
    across = len(bars)
    marks += _ranges(list(bars.values()), labels, centres[:across], min(0.36 * step, 0.018 * end))
    for result, centre in zip(beside, centres[across:], strict=True):
        marks += _result(result, centre, colours[result.survival.arm])
    if beside:
        marks.append(_results_label(beside, fmean(centres[across:])))
    for result in earlier:
        time = result.survival.target_days / DAYS[survival.time_unit]
        marks += _result(result, time, colours[survival.arm])
    summary = end_of_curve(evidence, survival)
    if agreed := [*beside, *earlier]:
        arms = listed(list(dict.fromkeys(f"“{result.survival.arm}”" for result in agreed)))
        summary += (
            f" {'Each' if len(agreed) > 1 else 'The'} dot marks a figure agreed for {arms}, with "
            f"its {agreed[0].coverage}% interval."
        )
    return Chart(
        summary,
        replace(time_axis(survival, target), low=-0.02 * end, high=end),
        Axis(f"Patients {survival.outcome}", -2, _TOP, [(p, f"{p}%") for p in range(0, 101, 25)]),
        marks,
        _table(survival, bars, agreed),
        height=1.2,
    )


def _label(name: str, is_proposed: bool, is_crowded: bool) -> str:
    if name.endswith("(you)"):
        return "You"
    return "" if is_crowded and not is_proposed else name


def _ranges(
    bars: list[Bar], labels: list[str], centres: list[float], half_width: float
) -> list[Mark]:
    """Return labelled upright bars, in the colours that the experts' bars always have."""
    boxes: dict[str, list[tuple[float, float, float, float]]] = {}
    names: list[Mark] = []
    for bar, label, centre in zip(bars, labels, centres, strict=True):
        parts = zip(pairwise(bar.values), range_colours(bar.levels), strict=True)
        for (low, high), colour in parts:
            edges = centre - half_width, centre + half_width, 100 * low, 100 * high
            boxes.setdefault(colour, []).append(edges)
        if label:
            names.append(_at_one_end(label, centre, bar.values[0], bar.values[-1]))
    return [*(Boxes(edges, colour) for colour, edges in boxes.items()), *names]


def _at_one_end(label: str, time: float, low: float, high: float) -> Annotation:
    """Return a label above a range, or below one that reaches up to the panel's heading."""
    if high > 0.85 and low > 0.15:
        return Annotation(time, 100 * low, label, INK, "below")
    return Annotation(time, 100 * high, label)


def _results_label(results: list[AgreedSurvival], time: float) -> Annotation:
    """Return the results' label, which goes below them if it can, clear of the ranges' labels."""
    low, high = min(result.low for result in results), max(result.high for result in results)
    several = len({result.survival.arm for result in results}) > 1
    label = f"Agreed,\nother arm{'s' if several else ''}"
    if low > 0.3:
        return Annotation(time, 100 * low, label, INK, "below")
    return Annotation(time, 100 * high, label)


def _result(result: AgreedSurvival, time: float, colour: str) -> list[Mark]:
    return [
        Line([time] * 2, [100 * result.low, 100 * result.high], colour, width=3),
        Dots([time], [100 * result.median], colour),
    ]


def _table(survival: Survival, bars: Mapping[str, Bar], agreed: list[AgreedSurvival]) -> Table:
    rows = [
        [name, survival.time(survival.target), f"{percent(low)} to {percent(high)}"]
        for name, ((low, *_, high), _) in bars.items()
    ]
    for result in agreed:
        arm = result.survival
        name = ", ".join(filter(None, [f"Agreed for “{arm.arm}”", result.label]))
        interval = f"{percent(result.low)} to {percent(result.high)}"
        rows.append([name, arm.time(arm.target), f"{interval} (median {percent(result.median)})"])
    return Table(["Whose range", "Time", f"{survival.heading}, of all who started"], rows)
