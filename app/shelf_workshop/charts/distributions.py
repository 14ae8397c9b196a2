"""Charts of fitted distributions."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from elicitation_core.distributions.fitting import fit
from elicitation_core.distributions.forms import Distribution, Histogram
from elicitation_core.numbers import ordinal, percent, stated_percent
from shelf_workshop.charts.judgements import bars
from shelf_workshop.charts.ruler import Ruler
from shelf_workshop.charts.spec import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    PALE,
    Annotation,
    Area,
    Axis,
    Boxes,
    Chart,
    Dots,
    Line,
    Mark,
    Table,
    expert_colour,
)
from shelf_workshop.declared_text import public
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.meeting.rio import Proposal
from shelf_workshop.workshop.questions.asking import Statement
from shelf_workshop.workshop.questions.asking.base import OUTLINE
from shelf_workshop.workshop.questions.quantities import Quantity

# With more curves than this, colours repeat and a legend is no help.
LEGIBLE_CURVES = 8
_CUMULATIVE = Axis("Chance of this or less", -3, 103, suffix="%")


def _bulk(distribution: Distribution) -> list[float]:
    """Return the range worth drawing. A very long tail is cut, or it would squash the rest."""
    far_low, low, q1, q3, high, far_high = distribution.ppf([0.001, 0.02, 0.25, 0.75, 0.98, 0.999])
    return [max(far_low, low - (q3 - q1)), min(far_high, high + (q3 - q1))]


def _ruler(proposals: Sequence[Proposal], quantity: Quantity) -> Ruler:
    thresholds = [q.threshold for p in proposals if p.questions for q in p.questions.asked]
    return Ruler(quantity, [*thresholds, *(x for p in proposals for x in _bulk(p.distribution))])


def percentile_table(proposal: Proposal, quantity: Quantity) -> Table:
    """Tabulate the percentiles of a proposed distribution, in the quantity's unit."""
    rows = [
        [public(ordinal(level)), proposal.at(level, quantity.scale)]
        for level in proposal.percentiles
    ]
    return Table(["Percentile", "Value"], rows)


def outline_table(distributions: Mapping[str, Distribution], quantity: Quantity) -> Table:
    """Tabulate five summary percentiles of each named distribution, with a row for each."""
    outlines = [distribution.ppf(OUTLINE).tolist() for distribution in distributions.values()]
    spread = max((values[3] - values[1] for values in outlines), default=0)
    columns = [quantity.scale.rounded_alike(each, spread) for each in zip(*outlines, strict=True)]
    rows = [list(row) for row in zip(distributions, *columns, strict=True)]
    return Table(["Percentile", *(public(ordinal(100 * level)) for level in OUTLINE)], rows)


def fit_table(proposal: Proposal, quantity: Quantity) -> Table:
    """Tabulate the probabilities that the group gave for RIO beside the fitted distribution's."""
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


def density(proposal: Proposal, quantity: Quantity, rivals: Sequence[Proposal] = ()) -> Chart:
    """Chart a density, on an axis with room for any `rivals` so that they can be compared."""
    distribution, ruler = proposal.distribution, _ruler([proposal, *rivals], quantity)
    x, top = ruler.grid(), ruler.ceiling([distribution])
    low, high = proposal.percentiles[10], proposal.percentiles[90]
    middle = np.array([low, *x[(low < x) & (x < high)], high])
    heights = ruler.density(distribution, middle)
    marks: list[Mark] = [
        Area(ruler.at(middle), [0] * len(middle), heights, name="Middle 80%"),
        Line(ruler.at(x), ruler.density(distribution, x)),
    ]
    if questions := proposal.questions:
        thresholds = ruler.at([value for value, _ in questions.points])
        for i, place in enumerate(thresholds):
            name = "" if i else "RIO's probabilities"
            marks.append(Line([place] * 2, [0, top], ORANGE, name, True, width=1.5))
        ranges = pairwise([ruler.axis.low, *thresholds, ruler.axis.high])
        # Between close thresholds, labels alternate between two heights so as not to collide.
        close = min(np.diff(thresholds)) < (ruler.axis.high - ruler.axis.low) / 9
        levels = (1, 1.16, 1, 1.16) if close else (1,) * 4
        shares = zip(ranges, questions.allotted(), levels, strict=True)
        marks += [
            Annotation((left + right) / 2, 0.95 * level * top, stated_percent(share), ORANGE)
            for (left, right), (*_, share), level in shares
        ]
    return Chart(
        "The distribution's density: higher where values are more believable.",
        ruler.axis,
        Axis("", 0, 1.3 * top, ticks=[]),
        marks,
        percentile_table(proposal, quantity),
    )


def cumulative(proposal: Proposal, quantity: Quantity) -> Chart:
    """Chart a proposal's cumulative distribution function, with any of RIO's answers as dots."""
    ruler = _ruler([proposal], quantity)
    x = ruler.grid()
    marks: list[Mark] = [
        Line(ruler.at(x), (100 * proposal.distribution.cdf(x)).tolist(), BLUE, "Distribution")
    ]
    if proposal.questions:
        values, probs = np.array(proposal.questions.points).T
        marks.append(Dots(ruler.at(values), (100 * probs).tolist(), name="RIO's probabilities"))
    return Chart(
        "The probability that the true value is at or below each figure.",
        ruler.axis,
        _CUMULATIVE,
        marks,
        (fit_table if proposal.questions else percentile_table)(proposal, quantity),
    )


def own_fit(statement: Statement, distribution: Distribution, quantity: Quantity) -> Chart:
    """Chart an expert's fitted density, over what they said."""
    ruler = Ruler(quantity, [*_bulk(distribution), *statement.limits_and_quartiles])
    x, top = ruler.grid(), ruler.ceiling([distribution])
    marks: list[Mark] = [Line(ruler.at(x), ruler.density(distribution, x), name="The curve")]
    if statement.needs_fitting:
        said = fit(statement.judgement(), "histogram").distribution
        assert isinstance(said, Histogram)
        blocks = ruler.blocks(said)
        marks.insert(0, Boxes(blocks, PALE, "Your answer"))
        top = max(top, *(1.1 * height for *_, height in blocks))
    return Chart(
        "The curve is higher where values are more believable.",
        ruler.axis,
        Axis("", 0, top, ticks=[]),
        marks,
        outline_table({"The curve": distribution}, quantity),
        height=0.85,
    )


def proposed_distributions(findings: Findings) -> dict[str, Distribution]:
    """Return the group's proposed distributions by name, and the linear pool after acceptance."""
    attempt = findings.attempt
    if attempt is None:
        return {}
    outcomes = attempt.outcomes
    names = (
        ["Result" if attempt.computed_by else "RIO"] if len(outcomes) == 1 else ["RIO 1", "RIO 2"]
    )
    shown = {name: o.proposal.distribution for name, o in zip(names, outcomes, strict=True)}
    if findings.closure and findings.closure.pool and not attempt.members:
        shown["Pool"] = findings.closure.pool
    return shown


def comparison(findings: Findings, me: str | None = None) -> Chart:
    """Chart each expert's judgement as a bar, with the group's (RIO's) distribution beneath."""
    return bars(
        findings.statements, findings.quantity, beside=proposed_distributions(findings), me=me
    )


def curves(
    findings: Findings,
    as_cdfs: bool = False,
    beside: Mapping[str, Distribution] | None = None,
    me: str | None = None,
) -> Chart:
    """Chart every expert's fitted density or CDF, and any distributions `beside` them."""
    experts, beside = findings.distributions, beside or {}
    everyone = {**experts, **beside}
    ruler = Ruler(findings.quantity, [end for form in everyone.values() for end in _bulk(form)])
    x, crowded = ruler.grid(), len(experts) > LEGIBLE_CURVES

    def line(name: str, colour: str, label: str, width: float, dashed: bool = False) -> Line:
        form = everyone[name]
        y = (100 * form.cdf(x)).tolist() if as_cdfs else ruler.density(form, x)
        return Line(ruler.at(x), y, colour, label, dashed, width)

    marks = [
        line(who, expert_colour(who), f"{who} (you)", 4)
        if who == me
        else line(who, expert_colour(who), "" if crowded else who, 1 if crowded else 2.2)
        for who in experts
    ]
    marks += [
        line(name, GREY if name == "Pool" else INK, name, 2.5 if name == "Pool" else 4.5, i > 0)
        for i, name in enumerate(beside)
    ]
    # In a crowd, one very sure expert must not flatten all the rest.
    tops = [ruler.ceiling([form]) for form in experts.values()]
    top = max(
        [
            min(max(tops), 2.5 * float(np.median(tops))) if crowded else max(tops, default=0),
            *(ruler.ceiling([form]) for form in beside.values()),
        ]
    )
    meaning = (
        "Pick a value along the bottom. The curve's height there is how sure that expert is that "
        "the true figure is that value or less."
        if as_cdfs
        else "It is highest at the values that they find most believable."
    )
    return Chart(
        f"Each curve is drawn from one expert's answer. {meaning}",
        ruler.axis,
        _CUMULATIVE if as_cdfs else Axis("", 0, top, ticks=[]),
        marks,
        outline_table(everyone, findings.quantity),
    )
