"""Pictures for the lessons that every workshop has."""

import numpy as np
from scipy import special

from elicitation_core.numbers import whole_percent
from shelf_workshop.charts.lessons.journey import MINUTES, journey_chart, under_journey
from shelf_workshop.charts.spec import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    PALE,
    Axis,
    Boxes,
    Chart,
    Line,
    Table,
)
from shelf_workshop.workshop.meeting.lessons import general as lessons
from shelf_workshop.workshop.questions.asking.illustrations import JOURNEY


def _probability(setting: int) -> Chart:
    chance = lessons.CHANCES[setting]
    cells = [(i % 20, i % 20 + 0.8, -(i // 20), 0.8 - i // 20) for i in range(100)]
    return Chart(
        "You think that the clinic finishing on time is as likely as drawing a blue ticket from a "
        f"hat in which {chance} of 100 tickets are blue.",
        Axis("", -0.2, 20, ticks=[]),
        Axis("", -4.2, 1, ticks=[]),
        [Boxes(cells[:chance], BLUE), Boxes(cells[chance:], PALE)],
        Table(["Blue tickets", "Other tickets"], [[str(chance), str(100 - chance)]]),
        height=0.55,
    )


def _density(setting: int) -> Chart:
    minutes = lessons.MINUTES[setting]
    below = JOURNEY.cdf(minutes)
    return journey_chart(
        f"The shaded part is {whole_percent(below)} of the area, so this person is "
        f"{whole_percent(below)} sure that the average is under {minutes} minutes.",
        [under_journey(10, minutes, BLUE, 0.5)],
        Table(
            [f"Under {minutes} minutes", "Longer"],
            [[whole_percent(below), whole_percent(1 - below)]],
        ),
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
        MINUTES,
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


PICTURES = {
    "probability": _probability,
    "density": _density,
    "biases": _biases,
    "seeds": _biases,
    "rio": _rio,
}
