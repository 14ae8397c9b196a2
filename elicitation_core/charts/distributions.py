"""Charts of fitted distributions."""

from collections.abc import Sequence

import numpy as np

from elicitation_core.charts.judgements import BAR_LEVELS, bars, value_axis
from elicitation_core.charts.spec import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    Area,
    Axis,
    Chart,
    Dots,
    Label,
    Line,
    Mark,
    Table,
    expert_colour,
)
from elicitation_core.distributions.forms import Distribution
from elicitation_core.distributions.shapes import Array
from elicitation_core.numbers import percent, stated_percent
from elicitation_core.workshop.findings import Findings
from elicitation_core.workshop.quantities import Quantity
from elicitation_core.workshop.rio import Proposal

_POINTS = 200


def _grid(low: float, high: float) -> Array:
    # Midpoints, because a density can be infinite at its limits.
    return low + (np.arange(_POINTS) + 0.5) * (high - low) / _POINTS


def _extent(proposal: Proposal) -> tuple[float, float]:
    thresholds = [q.threshold for q in proposal.questions.asked] if proposal.questions else []
    values = [*proposal.distribution.ppf([0.001, 0.999]), *thresholds]
    return float(min(values)), float(max(values))


def _ceiling(distributions: Sequence[Distribution]) -> float:
    """A height that shows the bulk of every density, whatever spikes they have at their limits."""
    levels = np.linspace(0.05, 0.95, 19)
    return 1.2 * max(float(d.pdf(d.ppf(levels)).max()) for d in distributions)


def percentile_table(proposal: Proposal, quantity: Quantity) -> Table:
    names = [f"{level}{'st' if level == 1 else 'th'}" for level in proposal.percentiles]
    values = map(quantity.scale.rounded, proposal.percentiles.values())
    return Table(["Percentile", *names], [["Value", *values]])


def fit_table(proposal: Proposal, quantity: Quantity) -> Table:
    asked = proposal.questions.asked if proposal.questions else ()
    return Table(
        [quantity.measure, "RIO's probability", "The fitted distribution's"],
        [
            [
                question.wording(quantity.scale),
                stated_percent(question.probability or 0),
                percent(question.implied_by(proposal.distribution)),
            ]
            for question in asked
        ],
    )


def density(proposal: Proposal, quantity: Quantity) -> Chart:
    distribution, f = proposal.distribution, quantity.scale.factor
    low, high = _extent(proposal)
    x, top = _grid(low, high), _ceiling([distribution])
    middle = _grid(proposal.percentiles[10], proposal.percentiles[90])
    marks: list[Mark] = [
        Area(
            (f * middle).tolist(),
            [0] * _POINTS,
            distribution.pdf(middle).tolist(),
            name="Middle 80%",
        ),
        Line((f * x).tolist(), distribution.pdf(x).tolist()),
    ]
    if questions := proposal.questions:
        thresholds = [value for value, _ in questions.points]
        for i, value in enumerate(thresholds):
            name = "" if i else "RIO's probabilities"
            marks.append(Line([f * value] * 2, [0, 1.12 * top], ORANGE, name, True, width=1.5))
        edges = [low, *thresholds, high]
        marks += [
            Label(f * (left + right) / 2, top, stated_percent(share), ORANGE)
            for left, right, (*_, share) in zip(
                edges, edges[1:], questions.allotted(), strict=False
            )
        ]
    return Chart(
        "The density of RIO's distribution: higher where values are more believable.",
        value_axis(quantity, low, high),
        Axis("", 0, 1.14 * top, ticks=[]),
        marks,
        percentile_table(proposal, quantity),
    )


def cumulative(proposal: Proposal, quantity: Quantity) -> Chart:
    f, (low, high) = quantity.scale.factor, _extent(proposal)
    x = _grid(low, high)
    y = 100 * proposal.distribution.cdf(x)
    marks: list[Mark] = [Line((f * x).tolist(), y.tolist(), BLUE, "Distribution")]
    if proposal.questions:
        values, probs = np.array(proposal.questions.points).T
        marks.append(Dots((f * values).tolist(), (100 * probs).tolist(), name="RIO's answers"))
    return Chart(
        "RIO's probability that the true value is at or below each figure.",
        value_axis(quantity, low, high),
        Axis("Chance of this or less", -3, 103, suffix="%"),
        marks,
        (fit_table if proposal.questions else percentile_table)(proposal, quantity),
    )


def _pool_beside(findings: Findings) -> Distribution | None:
    """The pool joins the comparison after acceptance, unless it is itself the result."""
    result = findings.result
    return (
        findings.closure.pool if findings.closure and result and result.proposal.questions else None
    )


def comparison(findings: Findings, proposal: Proposal, me: str | None = None) -> Chart:
    """RIO's bar beneath the experts'."""
    pool = _pool_beside(findings)
    pool_values = pool.ppf(np.array(BAR_LEVELS) / 100).tolist() if pool else None
    return bars(findings.statements, findings.quantity, rio=proposal, pool=pool_values, me=me)


def densities(findings: Findings, proposal: Proposal) -> Chart:
    """RIO's density over each expert's."""
    quantity, statements = findings.quantity, findings.statements
    limits = [value for statement in statements.values() for value in statement.values]
    low, high = min(*limits, *_extent(proposal)), max(*limits, *_extent(proposal))
    f, x = quantity.scale.factor, _grid(low, high)
    fits = {who: statement.fitted().distribution for who, statement in statements.items()}

    def heights(distribution: Distribution) -> list[float]:
        return list(distribution.pdf(x).tolist())

    marks: list[Mark] = [
        Line((f * x).tolist(), heights(fit), expert_colour(who), who, width=1.8)
        for who, fit in fits.items()
    ]
    if pool := _pool_beside(findings):
        marks.append(Line((f * x).tolist(), heights(pool), GREY, "Pool", dashed=True))
    marks.append(Line((f * x).tolist(), heights(proposal.distribution), INK, "RIO", width=4))
    return Chart(
        "RIO's density, over the density fitted to each expert's judgement.",
        value_axis(quantity, low, high),
        Axis("", 0, _ceiling([proposal.distribution, *fits.values()]), ticks=[]),
        marks,
        comparison(findings, proposal).table,
    )
