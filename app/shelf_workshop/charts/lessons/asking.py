"""Pictures for the lessons on each way of asking."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from elicitation_core.scoring.idea import standardise
from shelf_workshop.charts.lessons.journey import JOURNEY, MINUTES, journey_chart, under_journey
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
from shelf_workshop.workshop.meeting.lessons import asking as lessons


def _ranges(cuts: Sequence[float], colours: Sequence[str], summary: str) -> Chart:
    """The belief cut into ranges. `summary` may use their chances, as {0}, {1} and so on."""
    ranges = list(pairwise([10, *cuts, 80]))
    shares = [f"{JOURNEY.cdf(b) - JOURNEY.cdf(a):.0%}" for a, b in pairwise([0, *cuts, np.inf])]
    marks: list[Mark] = []
    for (low, high), share, colour in zip(ranges, shares, colours, strict=True):
        # Outer labels keep near the curve, and clear of their neighbours.
        place = high - 7 if low == 10 else low + 9 if high == 80 else (low + high) / 2
        marks += [under_journey(low, high, colour, 1), Annotation(place, 0.046, share)]
    rows = [[f"{a:.0f} to {b:.0f}", share] for (a, b), share in zip(ranges, shares, strict=True)]
    return journey_chart(summary.format(*shares), marks, Table(["Minutes", "Chance"], rows))


def _quartiles(setting: int) -> Chart:
    guess = lessons.QUARTILE_GUESSES[setting]
    return _ranges(
        [JOURNEY.ppf(0.25), 35, guess],
        QUARTERS,
        "All four ranges are equally likely: this is the upper quartile."
        if abs(JOURNEY.cdf(guess) - 0.75) < 0.005
        else "The third range has {2} and the fourth {3}, so one is the better bet.",
    )


def _tertiles(setting: int) -> Chart:
    guess = lessons.TERTILE_GUESSES[setting]
    return _ranges(
        [JOURNEY.ppf(1 / 3), guess],
        [QUARTERS[0], QUARTERS[1], QUARTERS[3]],
        "All three ranges are equally likely: this is the upper tertile."
        if abs(JOURNEY.cdf(guess) - 2 / 3) < 0.005
        else "The middle range has {1} and the last {2}, so one is the better bet.",
    )


def _quantiles(setting: int) -> Chart:
    minutes = JOURNEY.ppf(lessons.PERCENTILES[setting] / 100)
    summary = f"It is {minutes:.0f} minutes: they give {{0}} to less, and {{1}} to more."
    return _ranges([minutes], [BLUE, PALE], summary)


def _intervals(setting: int) -> Chart:
    colours = [BLUE if i == setting else PALE for i in range(len(lessons.INTERVAL_EDGES) - 1)]
    summary = f"They give it {{{setting}}}. With the other three ranges, that makes 100%."
    return _ranges(lessons.INTERVAL_EDGES[1:-1], colours, summary)


def _roulette(setting: int) -> Chart:
    piles = list(lessons.CHIP_PILES.values())[setting]
    starts = range(10, 80, 10)
    chips = [
        (x + 1, x + 9, i + 0.1, i + 0.9)
        for x, n in zip(starts, piles, strict=True)
        for i in range(n)
    ]
    return Chart(
        f"{piles[2]} of the 20 chips are on 30 to 40 minutes, so they give that {5 * piles[2]}%.",
        MINUTES,
        Axis("", 0, 14.5, ticks=[]),
        [Boxes(chips)],
        Table(
            ["Minutes", "Chips"],
            [[f"{x} to {x + 10}", str(n)] for x, n in zip(starts, piles, strict=True)],
        ),
    )


def _prior_sample(setting: int) -> Chart:
    worth = lessons.WORTHS[setting]
    after = (60 * worth + 40 * 30) / (worth + 30)
    return Chart(
        f"You would move from 60% to {after:.0f}%"
        + (", which is halfway." if worth == 30 else "."),
        Axis("Response rate", 33, 67, suffix="%"),
        Axis("", -1, 1, ticks=[]),
        [
            Line([40, 60], [0, 0], GREY),
            Dots([40, 60], [0, 0], INK),
            Dots([after], [0], size=20),
            Annotation(40, 0.2, "The study"),
            Annotation(60, 0.2, "You, before"),
            Annotation(after, -0.25, "You, after", ORANGE, "below"),
        ],
        Table(["Worth", "Estimate afterwards"], [[f"{worth:,} patients", f"{after:.0f}%"]]),
        height=0.7,
    )


def _four_step(setting: int) -> Chart:
    confidence = lessons.CONFIDENCES[setting]
    low, best, high, _ = standardise(30, 35, 45, confidence / 100)
    return Chart(
        f"To be 80% sure, they would say {low:.0f} to {high:.0f} minutes.",
        Axis("Average journey (minutes)", 22, 56),
        Axis("", -0.6, 1.9, ticks=[]),
        [
            Boxes([(30, 45, 0.85, 1.15)], GREY),
            Boxes([(low, high, -0.15, 0.15)]),
            Dots([best] * 2, [0, 1]),
            Annotation(37.5, 1.2, f"As given: {confidence}% sure"),
            Annotation(37.5, 0.2, "80% sure"),
        ],
        Table(
            ["Sure", "Minutes"],
            [[f"{confidence}%", "30 to 45"], ["80%", f"{low:.0f} to {high:.0f}"]],
        ),
        height=0.8,
    )


PICTURES = {
    "four_step": _four_step,
    "quartiles": _quartiles,
    "tertiles": _tertiles,
    "quantiles": _quantiles,
    "intervals": _intervals,
    "roulette": _roulette,
    "prior_sample": _prior_sample,
}
