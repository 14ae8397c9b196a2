"""Wording and charts for between-study heterogeneity."""

from elicitation_core.distributions.default import LARGEST_MISS
from elicitation_core.numbers import number, percent
from shelf_workshop.charts import heterogeneity as charts
from shelf_workshop.charts.relations import cells
from shelf_workshop.charts.spec import Chart, Table
from shelf_workshop.declared_text import public
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.questions.implications import RelationResult
from shelf_workshop.workshop.questions.ready_made.heterogeneity import (
    Heterogeneity,
    HeterogeneitySummary,
)

METHOD = (
    "The true log odds ratios were assumed to be normally distributed across studies, with "
    "standard deviation τ. The experts were asked to imagine 40 studies, to ignore the highest and "
    "the lowest odds ratio, and to judge how many times larger the highest of the rest would be "
    "than the lowest. This ratio, R, corresponds to the 97.5th percentile of the odds ratios "
    "divided by the 2.5th, so that τ = ln(R)/3.92. Heterogeneity was classed as low (τ below 0.1), "
    "moderate (0.1 to 0.5), high (0.5 to 1) or extreme (above 1). The probability of each class, "
    "and the exported samples, were computed directly from the elicited distribution of R. To give "
    "a prior for meta-analysis, gamma and log-normal distributions were fitted by least squares to "
    "every fifth percentile of τ from the 5th to the 95th, and the closer fit was reported."
)


def definition(relation: Heterogeneity, names: list[str]) -> str:
    """Return a sentence saying which quantity the between-study spread, τ, follows from."""
    return (
        f"How much the studies differ is calculated from {names[0]}. It is reported as τ, the "
        "standard deviation of their log odds ratios."
    )


def feedback(
    relation: Heterogeneity, implied: RelationResult, first: Findings
) -> tuple[str, list[Chart]]:
    """Return text on the likeliest degree of heterogeneity, and charts that illustrate it."""
    summary = implied.summary
    assert isinstance(summary, HeterogeneitySummary)
    degree, _ = max(summary.chances.items(), key=lambda pair: pair[1])
    said = (
        f"The variation between studies is most likely to be {degree}. Statisticians use that "
        f"word when the highest odds ratio is {charts.spans()[degree]} times the lowest. Could "
        "large studies really differ as shown below?"
    )
    return said, [charts.studies(implied.inputs[0]), charts.degrees(summary.chances)]


def parameters(relation: Heterogeneity, implied: RelationResult) -> list[tuple[str, Table]]:
    """Return a captioned table of the prior for τ, with code for BUGS, Stan and R."""
    summary = implied.summary
    assert isinstance(summary, HeterogeneitySummary)
    first, second = summary.prior.ordered_parameters
    both = f"{number(first)}, {number(second)}"
    if summary.prior.family == "gamma":
        bugs, r = f"dgamma({both})", "dgamma"
    else:
        # BUGS takes a precision, where the others take a standard deviation.
        bugs, r = f"dlnorm({number(first)}, {number(second**-2)})", "dlnorm"
    miss = percent(summary.largest_miss)
    if summary.largest_miss > LARGEST_MISS:
        miss += ", which is a poor fit, so the exported samples are preferable"
    rows = [
        [
            public("Elicited τ: median (90% interval)"),
            "{} ({})".format(*cells(implied.outputs[-1])),
        ],
        ["BUGS or JAGS", f"tau ~ {bugs}"],
        ["Stan", f"tau ~ {summary.prior.family}({both});"],
        ["R, as a density", f"function(tau) {r}(tau, {both})"],
        ["Largest error in the prior's cumulative probability", miss],
    ]
    caption = "A prior for τ, the standard deviation (not the precision) of the log odds ratios"
    return [(caption, Table(["What", "Value"], rows))]
