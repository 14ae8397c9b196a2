"""Charts of a trial's observed hazard, which suggest what kind of model could fit it (TSD 14)."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np

from elicitation_core.numbers import amount, number
from elicitation_core.survival.appraisal import Appraisal
from elicitation_core.survival.evidence import Evidence
from shelf_workshop.charts import models
from shelf_workshop.charts.ruler import log_ticks
from shelf_workshop.charts.spec import (
    GREY,
    INK,
    LOGARITHMIC,
    SERIES,
    Area,
    Axis,
    Chart,
    Line,
    Table,
    padded,
)
from shelf_workshop.charts.times import time_axis
from shelf_workshop.workshop.questions.quantities import Survival


def _log_axis(title: str, values: Sequence[float]) -> Axis:
    low, high = padded(min(values), max(values))
    ticks = [(np.log10(v), amount(v, 3)) for v in log_ticks(low, high)]
    return Axis(title, low, high, ticks, reading=LOGARITHMIC)


def log_cumulative_hazard(arms: Mapping[str, Evidence], survival: Survival) -> Chart | None:
    """Chart each arm's cumulative hazard against time on log scales, or None without events.

    Each arm's times must be in the unit of `survival`.
    """
    lines, rows = [], []
    end = min(evidence.last.time for evidence in arms.values())
    tabled = [end * share for share in (0.125, 0.25, 0.5, 1)]
    for (name, evidence), colour in zip(arms.items(), cycle(SERIES)):
        times, alive = np.array(evidence.curve.times), np.array(evidence.curve.survival)
        if not (shown := (times > 0) & (alive > 0) & (alive < 1)).any():
            continue
        x, y = np.log10(times[shown]), np.log10(-np.log(alive[shown]))
        lines.append(
            Line(np.repeat(x, 2)[1:].tolist(), np.repeat(y, 2)[:-1].tolist(), colour, name)
        )
        reached = alive[np.searchsorted(times, tabled, "right") - 1]
        rows.append([name, *(amount(abs(np.log(s)), 3) if s else "–" for s in reached)])
    if not lines:
        return None
    parallel = " Parallel lines mean proportional hazards." if len(lines) > 1 else ""
    return Chart(
        "The cumulative hazard against time, both on log scales. A straight line suits a Weibull "
        f"model, and a bend calls for a more flexible one.{parallel}",
        _log_axis(f"Time in {survival.time_unit}", [x for line in lines for x in line.x]),
        _log_axis("Cumulative hazard", [y for line in lines for y in line.y]),
        lines,
        Table(["Cumulative hazard", *map(survival.time, tabled)], rows),
        height=1.2,
    )


def smoothed_hazard(appraisal: Appraisal, shown: Sequence[str], survival: Survival) -> Chart | None:
    """Chart the fitted models' hazards over the trial's smoothed hazard, if it has one."""
    if (smoothed := appraisal.smoothed) is None:
        return None
    times = np.linspace(0, smoothed.times[-1], 101)[1:]
    top, tabled = 1.8 * max(smoothed.hazard), times[9::30]
    lines, rows = [], []
    for name, colour in models.colours(shown).items():
        best = appraisal.best_estimate(name)
        hazard = best.hazard(times)
        drawn = hazard < 10 * top
        lines.append(
            Line(times[drawn].tolist(), hazard[drawn].tolist(), colour, best.label, width=2)
        )
        rows.append([best.label, *map(models.rate, best.hazard(tabled))])
    observed = np.interp(tabled, smoothed.times, smoothed.hazard)
    return Chart(
        "Each model's hazard is compared with the hazard observed in the trial, smoothed with a "
        f"bandwidth of {number(smoothed.bandwidth, 2)} {survival.time_unit}. The band is the "
        "observed hazard's 95% interval. The smoothed estimate is least reliable near the start "
        "and end of follow-up.",
        time_axis(survival, smoothed.times[-1]),
        Axis(f"Hazard per {survival.time_unit[:-1]}", 0, top),
        [
            Area(smoothed.times, smoothed.lower, [min(top, u) for u in smoothed.upper], GREY),
            *lines,
            Line(smoothed.times, smoothed.hazard, INK, "The trial, smoothed", width=3.5),
        ],
        Table(
            [f"Hazard per {survival.time_unit[:-1]}", *map(survival.time, tabled)],
            [["The trial, smoothed", *map(models.rate, observed)], *rows],
        ),
        height=1.3,
    )
