"""The evidence beside a question: each arm's curve, and room at T for the expert's own range."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from elicitation_core.numbers import percent
from elicitation_core.survival.evidence import DAYS, Evidence
from shelf_workshop.charts.arm_colours import arm_colours
from shelf_workshop.charts.judgements import range_colours
from shelf_workshop.charts.spec import (
    GREY,
    Annotation,
    Area,
    Axis,
    Boxes,
    Chart,
    Line,
    Mark,
    Table,
)
from shelf_workshop.charts.survival import end_of_curve, stairs, survival_cell
from shelf_workshop.charts.times import time_axis
from shelf_workshop.workshop.questions.asking.base import Bar
from shelf_workshop.workshop.questions.quantities import Survival

# Half the width of the expert's range, as a share of T.
_HALF_WIDTH = 0.022


def arm_curves(
    survival: Survival, evidence: Evidence, others: Sequence[tuple[Survival, Evidence]]
) -> list[Mark]:
    """Return the Kaplan-Meier curve and band of an arm, and fainter ones for the `others`."""
    marks: list[Mark] = []
    colours = arm_colours([survival, *(arm for arm, _ in others)])
    for place, (arm, found) in enumerate([(survival, evidence), *others]):
        curve, colour = found.curve, colours[arm.arm]
        factor = DAYS[arm.time_unit] / DAYS[survival.time_unit]
        times = [factor * time for time in curve.times]
        x, y = stairs(times, curve.survival)
        low, high = stairs(times, curve.lower)[1], stairs(times, curve.upper)[1]
        remarks = ["this question"] if others and not place else []
        remarks += [] if found.reconstruction_error is None else ["reconstructed"]
        name = f"{arm.arm} ({', '.join(remarks)})" if remarks else arm.arm
        marks += [
            Area(x, low, high, colour, opacity=0.1 if place else 0.2),
            Line(x, y, colour, name, width=1.5 if place else 3),
        ]
    return marks


def arms_to_target(
    survival: Survival,
    evidence: Evidence,
    others: Sequence[tuple[Survival, Evidence]],
    answered: Mapping[str, Sequence[float]],
) -> Chart:
    """Chart the arms' curves on an axis that runs to the time asked about.

    Nothing is drawn after the data that could suggest an answer. `answered` has the expert's
    limits and quartiles for any of the other arms, by its name.
    """
    target = survival.target
    marks = arm_curves(survival, evidence, others)
    rows = []
    colours = arm_colours([survival, *(arm for arm, _ in others)])
    for place, (arm, found) in enumerate([(survival, evidence), *others]):
        colour = colours[arm.arm]
        if place and (five := answered.get(arm.arm)):
            at = target * (1 + _HALF_WIDTH * (1 + place))
            marks += [
                Line([at] * 2, [100 * five[i], 100 * five[4 - i]], colour, width=width)
                for i, width in ((0, 1.5), (1, 5))
            ]
        rows += [
            [
                arm.arm,
                arm.time(at.time),
                f"{at.patients:,}",
                survival_cell(at),
                f"{percent(at.lower)} to {percent(at.upper)}",
            ]
            for at in found.estimates[1:]
        ]
    axis = time_axis(survival, target)
    return Chart(
        f"{end_of_curve(evidence, survival)} Shading shows how uncertain the curve is.",
        replace(axis, high=target * (1.07 + _HALF_WIDTH * len(others))),
        Axis(f"Patients {survival.outcome}", -2, 110, [(p, f"{p}%") for p in range(0, 101, 20)]),
        [
            *marks,
            Line([target] * 2, [0, 100], GREY, dashed=True, width=1),
            Annotation(target, 100, survival.time(target)),
        ],
        Table(["Arm", "Time", "At risk", survival.heading, "95% confidence interval"], rows),
    )


def range_at_target(bar: Bar, target: float) -> list[Boxes]:
    """Return boxes that draw the expert's range on the survival chart, at the time asked about."""
    left, right = target * (1 - _HALF_WIDTH), target * (1 + _HALF_WIDTH)
    heights = [100 * value for value in bar.values]
    spans = list(pairwise(heights)) or [(height, height) for height in heights]
    colours = range_colours(bar.levels) if len(spans) > 1 else [GREY] * len(spans)
    return [
        Boxes([(left, right, low, high)], colour)
        for (low, high), colour in zip(spans, colours, strict=True)
    ]
