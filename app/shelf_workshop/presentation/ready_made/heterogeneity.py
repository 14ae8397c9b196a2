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
    "The studies' true log odds ratios are taken as normal, with standard deviation τ. R is the "
    "ratio of the 97.5th to the 2.5th percentile of the odds ratios, put to the experts as the "
    "largest over the smallest of 40 studies without their two extremes, and τ = ln(R)/3.92. "
    "Heterogeneity is called low below τ = 0.1, moderate to 0.5, high to 1, and then extreme. The "
    "chances and samples come from R's own distribution. The prior is the gamma or log-normal "
    "nearest τ's 5th, 10th, …, 95th percentiles by least squares."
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
    degree, chance = max(summary.chances.items(), key=lambda pair: pair[1])
    said = (
        f"These answers mean that the variation between studies is most likely to be {degree} (the "
        f"chance of that is {percent(chance)}). Could the results of large studies really differ "
        "as shown below?"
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
        miss += ", which is a poor match: use the joint samples if you can"
    rows = [
        [
            public("τ as judged: median (90% interval)"),
            "{} ({})".format(*cells(implied.outputs[-1])),
        ],
        ["BUGS or JAGS", f"tau ~ {bugs}"],
        ["Stan", f"tau ~ {summary.prior.family}({both});"],
        ["R, as a density", f"function(tau) {r}(tau, {both})"],
        ["Largest gap from the judged cumulative probability", miss],
    ]
    caption = "A prior for τ, the standard deviation (not the precision) of the log odds ratios"
    return [(caption, Table(["What", "Value"], rows))]
