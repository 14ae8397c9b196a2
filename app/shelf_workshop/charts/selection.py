"""Charts for choosing a model, and of the curves drawn from it."""

from collections.abc import Sequence

import numpy as np

from elicitation_core.numbers import percent
from elicitation_core.survival.appraisal import Appraisal, DrawsSummary
from elicitation_core.survival.evidence import Evidence
from shelf_workshop.charts import models
from shelf_workshop.charts.spec import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    Area,
    Axis,
    Chart,
    Line,
    Mark,
    Table,
)
from shelf_workshop.charts.survival import stairs
from shelf_workshop.charts.times import time_axis
from shelf_workshop.workshop.questions.quantities import Survival


def _best_estimates(appraisal: Appraisal, shown: Sequence[str]) -> models.Models:
    return {name: appraisal.best_estimate(name) for name in shown}


def kind_of_curves(appraisal: Appraisal) -> str:
    """Return a label saying whether the curves are calibrated to the experts or use data alone."""
    return "Calibrated" if appraisal.observed_at is None else "From the data alone"


def _population(appraisal: Appraisal, hazard: bool) -> list[Mark]:
    if not (trace := appraisal.population):
        return []
    heights = trace.hazard if hazard else [100 * alive for alive in trace.survival]
    name = "General population" + (f" (SMR {appraisal.smr:g})" if appraisal.smr != 1 else "")
    return [Line(trace.times, heights, INK, name, dashed=True, width=2)]


def curves(
    appraisal: Appraisal, shown: Sequence[str], evidence: Evidence, survival: Survival
) -> Chart:
    """Chart the candidate models' survival curves, with Kaplan-Meier and the experts' interval."""
    beside, rio = _population(appraisal, False), appraisal.rio
    if survival.given is None and appraisal.observed_at is None:
        ends = [100 * rio.lower, 100 * rio.upper]
        beside.append(Line([survival.target] * 2, ends, INK, "The experts' 90% interval", width=7))
    marked = {"Elicitation time": survival.target}
    return models.survival_curves(
        _best_estimates(appraisal, shown),
        evidence,
        survival,
        appraisal.horizon,
        marked,
        beside=beside,
    )


def hazards(appraisal: Appraisal, shown: Sequence[str], survival: Survival) -> Chart:
    """Chart the candidate models' hazards to the horizon, with any general population's."""
    marked = {"End of follow-up": appraisal.end, "Elicitation time": survival.target}
    beside = _population(appraisal, True)
    return models.hazard_curves(
        _best_estimates(appraisal, shown),
        survival,
        appraisal.horizon,
        marked,
        end=appraisal.end,
        beside=beside,
    )


def _bands(times: Sequence[float], levels: Sequence[Sequence[float]], scale: float) -> list[Mark]:
    low, q1, median, q3, high = (np.multiply(level, scale).tolist() for level in levels)
    return [
        Area(times, low, high, name="90% of curves", opacity=0.15),
        Area(times, q1, q3, name="50%", opacity=0.3),
        Line(times, median, BLUE, "Median"),
    ]


def fan(
    summary: DrawsSummary, appraisal: Appraisal, evidence: Evidence, survival: Survival
) -> Chart:
    """Chart the median and the 50% and 90% bands of sampled survival curves, with Kaplan-Meier."""
    observed = Line(
        *stairs(evidence.curve.times, evidence.curve.survival), INK, "Kaplan-Meier", width=1.5
    )
    bands = _bands(summary.times, summary.fan, 100)
    if base := summary.base:
        heights = [100 * alive for alive in base.survival]
        bands.append(Line(base.times, heights, ORANGE, "Base case", dashed=True, width=2))
    at_target = int(np.abs(np.subtract(summary.times, survival.target)).argmin())
    columns = sorted({at_target, *range(0, len(summary.times), 10), len(summary.times) - 1})
    return Chart(
        "The probabilistic samples follow the fitted model to the end of follow-up, and are then "
        f"calibrated to the elicited distribution for patients {survival.state}."
        if appraisal.observed_at is None
        else "The probabilistic samples are the fitted model's own, and are not calibrated.",
        time_axis(survival, appraisal.horizon),
        Axis(f"Patients {survival.outcome}", -2, 103, suffix="%"),
        [
            *bands,
            observed,
            *_population(appraisal, False),
            Line([survival.target] * 2, [0, 100], GREY, "Elicitation time", dashed=True, width=1.5),
            *(Line([time] * 2, [0, 100], GREY, dashed=True, width=1) for time, _ in summary.later),
        ],
        Table(
            ["Time", "5th", "25th", "Median", "75th", "95th"],
            [
                [survival.time(summary.times[i]), *(percent(c[i]) for c in summary.fan)]
                for i in columns
            ],
        ),
        height=1.2,
        close_up=models.trial_enlarged(evidence, survival, [*bands, observed]),
    )
