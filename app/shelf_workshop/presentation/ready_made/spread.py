"""Wording and charts for the standard deviation of a measurement in a population."""

from elicitation_core.numbers import number, percent
from shelf_workshop.charts.relations import cells
from shelf_workshop.charts.spec import Chart, Table
from shelf_workshop.charts.spread import populations
from shelf_workshop.declared_text import public
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.questions.implications import RelationResult
from shelf_workshop.workshop.questions.ready_made.spread import Spread, SpreadSummary

METHOD = (
    "The measurement, or its logarithm, was assumed to be normally distributed with a known "
    "median, m. The experts judged the proportion of patients, θ, whose values lie between m and a "
    "second value, k. Each value of θ implies a precision (the reciprocal of the variance) of "
    "(Φ⁻¹(θ + ½)/(k − m))². As in the SHELF R package, a gamma distribution was fitted to the "
    "precisions implied by the 5th and 95th percentiles of θ, and no other percentiles were used. "
    "If those two had not been stated, they were taken from the distribution for θ. In the joint "
    "samples, higher values of θ were paired with lower standard deviations."
)


def definition(relation: Spread, names: list[str]) -> str:
    """Return a sentence saying what the population's standard deviation follows from."""
    shape = "log-normal" if relation.scale.log else "normal"
    return (
        f"The standard deviation is calculated from {names[0]}, assuming that the measurement has "
        f"a {shape} distribution with a known median."
    )


def feedback(relation: Spread, implied: RelationResult, first: Findings) -> tuple[str, list[Chart]]:
    """Return text on the implied standard deviation, with charts of low and high variation."""
    assert isinstance(implied.summary, SpreadSummary)
    median, interval = cells(implied.outputs[-1])
    said = (
        "Patients could be as alike as in the first picture, or as varied as in the second. The "
        f"standard deviation{' of the logarithm' if relation.scale.log else ''}, which measures "
        f"this variation, is about {median} (90% interval {interval})."
    )
    return said, populations(relation, implied.summary)


def parameters(relation: Spread, implied: RelationResult) -> list[tuple[str, Table]]:
    """Return a captioned table of the standard deviation's distribution, with Excel and R code."""
    summary = implied.summary
    assert isinstance(summary, SpreadSummary)
    shape, rate = number(summary.shape), number(summary.rate)
    rows = [
        ["Median, assumed to be known", relation.scale.stated(relation.median)],
        ["The experts were asked about values between", relation.between],
        [
            public("Proportion in that range: 5th and 95th percentiles"),
            " and ".join(map(percent, summary.shares)),
        ],
        ["Precision (1/variance)", f"Gamma(shape {shape}, rate {rate})"],
        ["A draw in Excel", f"=1 / SQRT(GAMMA.INV(RAND(), {shape}, 1 / {rate}))"],
        ["Draws in R", f"1 / sqrt(rgamma(10000, {shape}, rate = {rate}))"],
    ]
    return [("The distribution of the standard deviation", Table(["What", "Value"], rows))]
