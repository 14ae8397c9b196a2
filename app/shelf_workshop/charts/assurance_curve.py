"""Assurance against the size of a trial."""

import math
from collections.abc import Mapping

import numpy as np

from elicitation_core.numbers import brief, percent
from elicitation_core.sizing.assurance import TrialSize
from shelf_workshop.charts.distributions import LEGIBLE_CURVES
from shelf_workshop.charts.ruler import log_ticks
from shelf_workshop.charts.spec import (
    GREY,
    INK,
    LOGARITHMIC,
    Axis,
    Chart,
    Dots,
    Line,
    Mark,
    Table,
    expert_colour,
)
from shelf_workshop.workshop.queries.required_size import CLASSICAL, EQUAL, EXPERT, RESULT

_AGGREGATIONS = {RESULT: (INK, 4.5), EQUAL: (GREY, 2.5), CLASSICAL: ("#332288", 2.5)}
_OTHER_VIEW = (INK, 2.0)


def _size_range(result: TrialSize) -> tuple[float, float]:
    """Return the range of sizes to draw, as powers of ten: from few successes to mostly success."""
    finite = result.sizes[np.isfinite(result.sizes)]
    low, high = np.percentile(finite, [5, 90]) if finite.size else (30, 3000)
    first = min(5, max(math.log10(5), math.log10(low / 3)))
    return first, min(7, max(first + 1.5, math.log10(2 * high)))


def assurance(found: Mapping[str, TrialSize]) -> Chart:
    """Chart assurance against sample size, with a line for each set of beliefs."""
    result = found[RESULT]
    low, high = _size_range(result)
    logs = np.linspace(low, high, 30)
    ticks = [size for size in log_ticks(low, high) if size >= 2]
    experts = {who for who in found if who.startswith(EXPERT)}
    marks: list[Mark] = []
    for who, trial in sorted(found.items(), key=lambda item: item[0] not in experts):
        if who in experts:
            colour, width = expert_colour(who.removeprefix(EXPERT)), 1.3
            name, dashed = "" if len(experts) > LEGIBLE_CURVES else who, False
        else:
            colour, width = _AGGREGATIONS.get(who, _OTHER_VIEW)
            name, dashed = who, who != RESULT
        heights = (100 * trial.assurance(10**logs)).tolist()
        marks.append(Line(logs.tolist(), heights, colour, name, dashed, width))
    marks.append(
        Line([low, high], [100 * result.ceiling] * 2, INK, "Maximum in the main analysis", width=1)
    )
    if 10**low <= (usual := result.at_medians) <= 10**high:
        height = 100 * result.assurance(usual)
        marks.append(Dots([math.log10(usual)], [height], INK, "Sample size at the medians"))
    return Chart(
        f"The chance of a significant result in favour of {result.design.subject}, for each "
        "sample size.",
        Axis(
            result.design.unit.capitalize(),
            low,
            high,
            [(math.log10(size), brief(size)) for size in ticks],
            reading=LOGARITHMIC,
        ),
        Axis("Assurance (chance of success)", -2, 103, suffix="%"),
        marks,
        Table(
            [result.design.unit.capitalize(), *(f"{size:,.0f}" for size in ticks)],
            [["Assurance in the main analysis", *map(percent, result.assurance(ticks))]],
        ),
        height=1.25,
    )
