"""Wording and charts for a parametric survival curve through judgements at two times."""

import math

from elicitation_core.numbers import LARGEST, amount, percent
from elicitation_core.survival.catalogue import LIFETIMES
from elicitation_core.survival.judged_curves import FAMILIES
from shelf_workshop.charts import parametric_curve as charts
from shelf_workshop.charts.spec import Chart, Table
from shelf_workshop.declared_text import public
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.questions.implications import RelationResult
from shelf_workshop.workshop.questions.ready_made.curve import CurveSummary, ParametricCurve

CAUTION = (
    "The shape of the curve (its family) is the facilitator's assumption, and answers at two times "
    "cannot show whether it is right. Other shapes can give very different long-term survival, so "
    "they should be compared with the experts' view of how the risk will change (TSD 26, section "
    "3.5.2)."
)
METHOD = (
    "The experts judged two quantities: survival to a first time, and survival to a second time "
    "among patients who reach the first. The two were treated as independent unless a correlation "
    "was elicited. A stratified sample of 10,000 pairs of values was drawn, with each value "
    "restricted to between 0.000001 and 0.999999. Each pair determines exactly one curve of the "
    "chosen two-parameter family, parameterised as in flexsurv, and the intervals are pointwise "
    "percentiles of those curves. The curves were not constrained by trial data or by general "
    "population mortality. A Gompertz curve with a negative shape parameter reaches a plateau, and "
    "so may have no median. The parameters are not jointly normal, so a probabilistic analysis "
    "should use the exported samples."
)


def definition(relation: ParametricCurve, names: list[str]) -> str:
    """Return text that names the curve's family and inputs, with a caution about the family."""
    return f"A {FAMILIES[relation.family]} curve through {' and '.join(names)}. {CAUTION}"


def feedback(
    relation: ParametricCurve, implied: RelationResult, first: Findings
) -> tuple[str, list[Chart]]:
    """Return a summary of the implied survival curve, with charts of survival and hazard."""
    summary = implied.summary
    assert isinstance(summary, CurveSummary)
    chosen, end = summary.families[relation.family], relation.at(relation.horizon)
    median, interval = charts.median_time(relation, chosen.median)
    said = (
        f"On the solid curve, it takes {median} until only half of patients are {end.outcome} "
        f"(90% interval {interval})."
    )
    if chosen.median[1] >= LARGEST:
        said = (
            f"On the solid curve, more than half of patients probably stay {end.outcome} for good."
        )
    if chosen.never >= 0.005:
        said += f" The chance that the curve never falls to half is {percent(chosen.never)}."
    ends = [found.survival[-1][1] for found in summary.families.values() if found is not chosen]
    low, middle, high = map(percent, chosen.survival[-1])
    said += (
        f" At {end.time(end.target)}, {middle} are {end.outcome} (90% interval {low} to {high}). "
        f"With the other shapes of curve (dashed), that figure would be from {percent(min(ends))} "
        f"to {percent(max(ends))}."
    )
    return said, [
        charts.survival(relation, summary, first.evidence),
        charts.hazards(relation, summary),
    ]


def parameters(relation: ParametricCurve, implied: RelationResult) -> list[tuple[str, Table]]:
    """Return a captioned table of the implied survival curve's parameters, as in flexsurv."""
    summary = implied.summary
    assert isinstance(summary, CurveSummary)
    lifetime, rows = LIFETIMES[relation.family], []
    for parameter in lifetime.parameters:
        band = summary.parameters[parameter.name]
        low, median, high = (amount(v, 5) if v < LARGEST else "too large to give" for v in band)
        rows.append(
            [public(f"{parameter.name}: median (90% interval)"), f"{median} ({low} to {high})"]
        )
    sds = [math.sqrt(summary.covariance[i][i]) for i in range(2)]
    names = [parameter.transformed_name for parameter in lifetime.parameters]
    for name, mean, sd in zip(names, summary.means, sds, strict=True):
        rows.append([f"{name}: mean (standard deviation)", f"{amount(mean, 5)} ({amount(sd, 5)})"])
    correlation = summary.covariance[0][1] / (math.prod(sds) or 1)
    rows.append([f"Correlation of {' and '.join(names)}", amount(correlation, 3)])
    caption = f"{lifetime.label} parameters as in flexsurv, for time in {relation.time_unit}"
    return [(caption, Table(["Parameter", "Value"], rows))]
