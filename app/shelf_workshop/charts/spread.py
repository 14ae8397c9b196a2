"""Charts of a population under a low and a high elicited standard deviation."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from elicitation_core.distributions.precision import distance
from elicitation_core.numbers import in_patients, percent
from shelf_workshop.charts.relations import ruler_for
from shelf_workshop.charts.spec import BLUE, ORANGE, Area, Axis, Chart, Line, Table
from shelf_workshop.workshop.questions.ready_made.spread import Spread, SpreadSummary

# One end can be hundreds of times wider than the other, which would then be only a spike.
_WIDEST = 15


def populations(spread: Spread, summary: SpreadSummary) -> list[Chart]:
    """Return two density charts of a population: with a low and a high standard deviation."""
    scale, median = spread.scale, spread.median
    gap = distance(median, spread.value, scale.log)
    # All offsets from the median are in units of that gap.
    narrow, wide = (1 / special.ndtri(0.5 + share) for share in summary.shares[::-1])

    def values(offsets: ArrayLike) -> list[float]:
        moved = gap * np.asarray(offsets, dtype=float)
        found = median * np.exp(moved.clip(-100, 100)) if scale.log else median + moved
        return list(found.tolist())

    reach = max(1.2, min(3 * wide, _WIDEST * narrow))
    ruler = ruler_for(
        spread.measure[0].upper() + spread.measure[1:], scale, values([-reach, reach])
    )
    whole = np.linspace(-reach, reach, 161)
    part = np.sort(np.linspace(0, 1 if spread.value > median else -1, 41))
    charts = []
    for end, sd, share in (("least", narrow, summary.shares[1]), ("most", wide, summary.shares[0])):
        (x, y), (inside, heights) = (
            (ruler.at(values(at)), (narrow / sd * np.exp(-((at / sd) ** 2) / 2)).tolist())
            for at in (whole, part)
        )
        low, high = values(sd * special.ndtri([0.05, 0.95]))
        # An end that is near zero by chance needs no more decimals than the other.
        decimals = 12 if scale.log else 2 - math.floor(math.log10(high - low))
        most = " and ".join(
            scale.rounded(round(v, decimals), 10 * (high - low)) for v in (low, high)
        )
        charts.append(
            Chart(
                f"If patients vary the {end} that these answers allow, {in_patients(share)} are "
                f"between {spread.between} (orange), and 90 in 100 are between {most}.",
                ruler.axis,
                Axis("How many patients", 0, 1.08, ticks=[]),
                [
                    Area(x, [0] * len(x), y),
                    Area(inside, [0] * len(inside), heights, ORANGE, opacity=0.75),
                    Line(x, y, BLUE, f"If patients vary {end}"),
                ],
                Table(
                    ["If patients vary", "In the range asked about", "90 in 100 are between"],
                    [[end.capitalize(), percent(share), most]],
                ),
                height=0.8,
            )
        )
    return charts
