"""The picture in each lesson, for each setting of its control."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np
from scipy import special

from elicitation_core.charts import survival
from elicitation_core.charts.spec import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    PALE,
    QUARTERS,
    Area,
    Axis,
    Boxes,
    Chart,
    Dots,
    Label,
    Line,
    Mark,
    Table,
)
from elicitation_core.distributions.forms import Parametric
from elicitation_core.survival.arm import Arm
from elicitation_core.survival.evidence import summarise
from elicitation_core.survival.kaplan_meier import kaplan_meier
from elicitation_core.workshop import lessons
from elicitation_core.workshop.quantities import Survival

# Its quartiles are 29.2, 35 and 42 minutes.
_JOURNEY = Parametric(
    family="lognormal", parameters={"meanlog": float(np.log(35)), "sdlog": 0.27}, lower=0
)
_MINUTES = Axis("Average journey, in minutes", 10, 80)


def picture(lesson: str, setting: int) -> Chart:
    """The chart's summary is the sentence that goes with the picture."""
    return _PICTURES[lesson](setting)


def _under_journey(low: float, high: float, colour: str, opacity: float) -> Area:
    x = np.linspace(low, high, 40)
    return Area(x.tolist(), [0] * len(x), _JOURNEY.pdf(x).tolist(), colour, opacity=opacity)


def _journey_chart(summary: str, marks: list[Mark], table: Table) -> Chart:
    x = np.linspace(10, 80, 140)
    curve = Line(x.tolist(), _JOURNEY.pdf(x).tolist(), INK)
    return Chart(summary, _MINUTES, Axis("", 0, 0.052, ticks=[]), [*marks, curve], table)


def _probability(setting: int) -> Chart:
    chance = lessons.CHANCES[setting]
    cells = [(i % 20, i % 20 + 0.8, -(i // 20), 0.8 - i // 20) for i in range(100)]
    return Chart(
        f"You would as soon bet on the clinic finishing on time as on drawing a blue ticket from "
        f"a hat in which {chance} of 100 are blue.",
        Axis("", -0.2, 20, ticks=[]),
        Axis("", -4.2, 1, ticks=[]),
        [Boxes(cells[:chance], BLUE), Boxes(cells[chance:], PALE)],
        Table(["Blue tickets", "Other tickets"], [[str(chance), str(100 - chance)]]),
        height=0.55,
    )


def _density(setting: int) -> Chart:
    minutes = lessons.MINUTES[setting]
    below = _JOURNEY.cdf(minutes)
    return _journey_chart(
        f"The shaded part is {below:.0%} of the area, so they give {below:.0%} to an average "
        f"under {minutes} minutes.",
        [_under_journey(10, minutes, BLUE, 0.5)],
        Table([f"Under {minutes} minutes", "Longer"], [[f"{below:.0%}", f"{1 - below:.0%}"]]),
    )


def _biases(setting: int) -> Chart:
    width = list(lessons.WIDTHS.values())[setting]
    errors = np.random.default_rng(3).permutation(special.ndtri((np.arange(20) + 0.5) / 20))
    caught = np.abs(errors) <= width
    hits = int(caught.sum())
    verdict = "Ranges meant to be 90% sure should catch about 18."
    if hits == 20:
        verdict = "But ranges this wide say very little: too much caution is a fault too."

    def ranges(chosen: np.ndarray, colour: str, name: str) -> Boxes:
        edges = [(i - 0.3, i + 0.3, errors[i] - width, errors[i] + width) for i in range(20)]
        return Boxes([edge for edge, keep in zip(edges, chosen, strict=True) if keep], colour, name)

    return Chart(
        f"{hits} of the 20 ranges catch the true answer. {verdict}",
        Axis("", -1, 20, ticks=[]),
        Axis("", -5.7, 5.7, ticks=[]),
        [
            ranges(caught, BLUE, "Catches it"),
            ranges(~caught, ORANGE, "Misses it"),
            Line([-1, 20], [0, 0], INK, "True answer"),
        ],
        Table(["Caught", "Missed"], [[str(hits), str(20 - hits)]]),
    )


def _quartiles(setting: int) -> Chart:
    edges = [10, _JOURNEY.ppf(0.25), 35, lessons.QUARTILE_GUESSES[setting], 80]
    ranges = [(a, b, f"{_JOURNEY.cdf(b) - _JOURNEY.cdf(a):.0%}") for a, b in pairwise(edges)]
    third, fourth = ranges[2][2], ranges[3][2]
    marks: list[Mark] = []
    for (low, high, share), colour in zip(ranges, QUARTERS, strict=True):
        marks.append(_under_journey(low, high, colour, 1))
        marks.append(
            Label(np.clip((low + high) / 2, 23, low + 13 if low > 35 else 80), 0.046, share)
        )
    return _journey_chart(
        "All four ranges are equally likely: this is the upper quartile."
        if third == fourth
        else f"The third range has {third} and the fourth {fourth}, so one is the better bet.",
        marks,
        Table(["Minutes", "Chance"], [[f"{a:.0f} to {b:.0f}", share] for a, b, share in ranges]),
    )


@cache
def _made_up_trial() -> Arm:
    generator = np.random.default_rng(8)
    death, last_seen = generator.exponential(32, 60), generator.uniform(6, 28, 60)
    return Arm(np.minimum(death, last_seen), death <= last_seen).cut(24)


def _kaplan_meier(setting: int) -> Chart:
    month, arm = lessons.MONTHS[setting], _made_up_trial()
    at = kaplan_meier(arm).at(month)
    example = Survival(dataset="", arm="", time_unit="months", target=24)
    chart = survival.kaplan_meier(summarise(arm, "months"), example)
    return replace(
        chart,
        summary=f"At {month} months the estimate is {at.survival:.0%}, but the truth could well "
        f"be from {at.lower:.0%} to {at.upper:.0%}. Patients still being followed: {at.patients}.",
        marks=[
            *chart.marks,
            Line([month] * 2, [100 * at.lower, 100 * at.upper], ORANGE, width=4),
            Dots([month], [100 * at.survival]),
        ],
    )


def _hazard(setting: int) -> Chart:
    def alive(years: np.ndarray) -> np.ndarray:
        return np.asarray(100 * 0.5 ** (years ** (0.5, 1, 1.8)[setting]))

    years = np.linspace(0, 3, 90)
    counts = alive(np.arange(4.0))
    risks = 100 * (1 - counts[1:] / counts[:-1])
    return Chart(
        f"Of the 50 alive after one year, {counts[2]:.0f} live through the second: a risk of "
        f"{risks[1]:.0f}%, against 50% in the first year.",
        Axis("Years", -0.05, 3.05, ticks=[(year, str(year)) for year in range(4)]),
        Axis("", 0, 108, suffix="%"),
        [
            Boxes(
                [(year + 0.3, year + 0.7, 0, risk) for year, risk in enumerate(risks)],
                QUARTERS[3],
                "Hazard in each year",
            ),
            Line(years.tolist(), alive(years).tolist(), BLUE, "Patients alive", width=3.5),
            *(Label(year + 0.5, risk, f"{risk:.0f}%", ORANGE) for year, risk in enumerate(risks)),
        ],
        Table(
            ["Year", "Alive at its end", "Hazard"],
            [[str(y + 1), f"{counts[y + 1]:.0f}", f"{risks[y]:.0f}%"] for y in range(3)],
        ),
    )


def _sample_size(setting: int) -> Chart:
    size = lessons.SAMPLE_SIZES[setting]
    shapes = {"shape1": 0.6 * size, "shape2": 0.4 * size}
    belief = Parametric(family="beta", parameters=shapes, lower=0, upper=1)
    low, high = belief.ppf([0.025, 0.975])
    x, inside = np.linspace(0, 1, 400), np.linspace(low, high, 80)
    return Chart(
        f"With {size:,} patients, the true response rate could well be from {low:.0%} to "
        f"{high:.0%}.",
        Axis("True response rate", 0, 100, suffix="%"),
        Axis("", 0, 1.15 * belief.pdf(0.6), ticks=[]),
        [
            Area((100 * inside).tolist(), [0] * 80, belief.pdf(inside).tolist(), opacity=0.4),
            Line((100 * x).tolist(), belief.pdf(x).tolist()),
        ],
        Table(["Patients", "95% range"], [[f"{size:,}", f"{low:.0%} to {high:.0%}"]]),
    )


def _rio(setting: int) -> Chart:
    name, long = list(lessons.CASES.items())[setting]
    x = np.linspace(10, 80, 140)

    def bell(mean: float, sd: float) -> list[float]:
        return list((np.exp(-(((x - mean) / sd) ** 2) / 2) / sd).tolist())

    mean, sd = 32 + 24 * long, float(np.sqrt(25 + 24**2 * long * (1 - long)))
    leaning = (
        "RIO leans towards the three because of their evidence, not their number",
        "RIO finds both views believable, and is less sure than anyone",
        "RIO leans towards the one, although outnumbered",
    )[setting]
    return Chart(
        f"{leaning}.",
        _MINUTES,
        Axis("", 0, 0.27, ticks=[]),
        [
            *(
                Line(x.tolist(), bell(m, 4), GREY, "" if m > 29 else "Experts")
                for m in (29, 32, 35, 56)
            ),
            Line(x.tolist(), bell(mean, sd), ORANGE, "RIO", width=5),
        ],
        Table(["Better evidence", "RIO's middle value"], [[name, f"{mean:.0f} minutes"]]),
    )


_PICTURES: dict[str, Callable[[int], Chart]] = {
    "probability": _probability,
    "density": _density,
    "biases": _biases,
    "quartiles": _quartiles,
    "kaplan_meier": _kaplan_meier,
    "hazard": _hazard,
    "sample_size": _sample_size,
    "rio": _rio,
}
