"""One person's belief about an average journey, which several lessons draw on."""

import numpy as np

from elicitation_core.distributions.forms import Parametric
from shelf_workshop.charts.spec import INK, Area, Axis, Chart, Line, Mark, Table

# Its quartiles are 29.2, 35 and 42 minutes.
JOURNEY = Parametric(
    family="lognormal", parameters={"meanlog": float(np.log(35)), "sdlog": 0.27}, lower=0
)
MINUTES = Axis("Average journey, in minutes", 10, 80)


def under_journey(low: float, high: float, colour: str, opacity: float) -> Area:
    x = np.linspace(low, high, 40)
    return Area(x.tolist(), [0] * len(x), JOURNEY.pdf(x).tolist(), colour, opacity=opacity)


def journey_chart(summary: str, marks: list[Mark], table: Table) -> Chart:
    x = np.linspace(10, 80, 140)
    curve = Line(x.tolist(), JOURNEY.pdf(x).tolist(), INK)
    return Chart(summary, MINUTES, Axis("", 0, 0.052, ticks=[]), [*marks, curve], table)
