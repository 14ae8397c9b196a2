"""Pictures for the lessons on each way of asking."""

from itertools import pairwise
from typing import assert_never

import numpy as np

from elicitation_core.numbers import whole_percent
from shelf_workshop.charts.lessons.journey import MINUTES, journey_chart, under_journey
from shelf_workshop.charts.spec import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    PALE,
    QUARTERS,
    Annotation,
    Axis,
    Boxes,
    Chart,
    Dots,
    Line,
    Mark,
    Table,
)
from shelf_workshop.workshop.questions.asking.illustrations import (
    JOURNEY,
    ChipPiles,
    CutBelief,
    Illustration,
    MovedEstimate,
    Shade,
    StretchedRange,
)

_COLOURS: dict[Shade, str] = {
    "lowest": QUARTERS[0],
    "low": QUARTERS[1],
    "high": QUARTERS[2],
    "highest": QUARTERS[3],
    "picked": BLUE,
    "plain": PALE,
}


def draw(illustration: Illustration) -> Chart:
    """Return the chart for an illustration in the lesson on an elicitation method."""
    match illustration:
        case CutBelief():
            return _cut_belief(illustration)
        case ChipPiles():
            return _chip_piles(illustration)
        case MovedEstimate():
            return _moved_estimate(illustration)
        case StretchedRange():
            return _stretched_range(illustration)
        case _:
            assert_never(illustration)


def _cut_belief(belief: CutBelief) -> Chart:
    summary, cuts, shades = belief
    colours = [_COLOURS[shade] for shade in shades]
    ranges = list(pairwise([10, *cuts, 80]))
    shares = [
        whole_percent(JOURNEY.cdf(b) - JOURNEY.cdf(a)) for a, b in pairwise([0, *cuts, np.inf])
    ]
    marks: list[Mark] = []
    for (low, high), share, colour in zip(ranges, shares, colours, strict=True):
        # Outer labels keep near the curve, and clear of their neighbours.
        place = high - 7 if low == 10 else low + 9 if high == 80 else (low + high) / 2
        marks += [under_journey(low, high, colour, 1), Annotation(place, 0.046, share)]
    rows = [[f"{a:.0f} to {b:.0f}", share] for (a, b), share in zip(ranges, shares, strict=True)]
    return journey_chart(summary.format(*shares), marks, Table(["Minutes", "Chance"], rows))


def _chip_piles(shown: ChipPiles) -> Chart:
    summary, piles = shown
    starts = range(10, 80, 10)
    chips = [
        (x + 1, x + 9, i + 0.1, i + 0.9)
        for x, n in zip(starts, piles, strict=True)
        for i in range(n)
    ]
    return Chart(
        summary,
        MINUTES,
        Axis("", 0, 14.5, ticks=[]),
        [Boxes(chips)],
        Table(
            ["Minutes", "Chips"],
            [[f"{x} to {x + 10}", str(n)] for x, n in zip(starts, piles, strict=True)],
        ),
    )


def _moved_estimate(moved: MovedEstimate) -> Chart:
    summary, before, study, after, worth = moved
    return Chart(
        summary,
        Axis("Response rate", 33, 67, suffix="%"),
        Axis("", -1, 1, ticks=[]),
        [
            Line([study, before], [0, 0], GREY),
            Dots([study, before], [0, 0], INK),
            Dots([after], [0], size=20),
            Annotation(study, 0.2, "The study"),
            Annotation(before, 0.2, "You, before"),
            Annotation(after, -0.25, "You, after", ORANGE, "below"),
        ],
        Table(["Worth", "Estimate afterwards"], [[f"{worth:,} patients", f"{after:.0f}%"]]),
        height=0.7,
    )


def _stretched_range(stretched: StretchedRange) -> Chart:
    summary, (least, most), (low, high), best, confidence = stretched
    middle = (least + most) / 2
    return Chart(
        summary,
        Axis("Average journey (minutes)", 22, 56),
        Axis("", -0.6, 1.9, ticks=[]),
        [
            Boxes([(least, most, 0.85, 1.15)], GREY),
            Boxes([(low, high, -0.15, 0.15)]),
            Dots([best] * 2, [0, 1]),
            Annotation(middle, 1.2, f"As given: {confidence}% sure"),
            Annotation(middle, 0.2, "80% sure"),
        ],
        Table(
            ["Sure", "Minutes"],
            [[f"{confidence}%", f"{least} to {most}"], ["80%", f"{low:.0f} to {high:.0f}"]],
        ),
        height=0.8,
    )
