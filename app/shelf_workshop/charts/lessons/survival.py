"""Pictures for the lessons on survival and on proportions."""

from dataclasses import replace
from functools import cache

import numpy as np

from elicitation_core.distributions.forms import Parametric
from elicitation_core.numbers import whole_percent
from elicitation_core.survival.arm import Arm
from elicitation_core.survival.evidence import summarise
from elicitation_core.survival.kaplan_meier import kaplan_meier
from shelf_workshop.charts import survival
from shelf_workshop.charts.spec import (
    BLUE,
    ORANGE,
    QUARTERS,
    Annotation,
    Area,
    Axis,
    Boxes,
    Chart,
    Dots,
    Line,
    Table,
)
from shelf_workshop.workshop.meeting.lessons import survival as lessons
from shelf_workshop.workshop.questions.quantities import Survival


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
        summary=f"At {month} months the estimate is {whole_percent(at.survival)}, but the truth "
        f"could well be from {whole_percent(at.lower)} to {whole_percent(at.upper)}. Patients "
        f"still being followed: {at.patients}.",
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
            *(
                Annotation(year + 0.5, risk, f"{risk:.0f}%", ORANGE)
                for year, risk in enumerate(risks)
            ),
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
        f"With {size:,} patients, the true response rate could well be from {whole_percent(low)} "
        f"to {whole_percent(high)}.",
        Axis("True response rate", -3, 103, [(p, f"{p}%") for p in range(0, 101, 25)]),
        Axis("", 0, 1.15 * belief.pdf(0.6), ticks=[]),
        [
            Area((100 * inside).tolist(), [0] * 80, belief.pdf(inside).tolist(), opacity=0.4),
            Line((100 * x).tolist(), belief.pdf(x).tolist()),
        ],
        Table(
            ["Patients", "95% range"],
            [[f"{size:,}", f"{whole_percent(low)} to {whole_percent(high)}"]],
        ),
    )


PICTURES = {
    "kaplan_meier": _kaplan_meier,
    "hazard": _hazard,
    "sample_size": _sample_size,
}
