"""Distributions in words: their families, parameters and quality of fit."""

import math
from collections.abc import Mapping

from elicitation_core.distributions.families import FAMILIES
from elicitation_core.distributions.fitting import Fit
from elicitation_core.distributions.forms import (
    Distribution,
    Histogram,
    LinearPool,
    LogPool,
    Parametric,
    Truncated,
    has_mean,
    span,
)
from elicitation_core.distributions.judgement import Judgement
from elicitation_core.numbers import count, number, whole_percent
from shelf_workshop.charts.spec import Table
from shelf_workshop.workshop.meeting.findings import (
    Attempt,
)
from shelf_workshop.workshop.questions.scales import Scale

MAX_POINTS = 12


def family_name(distribution: Distribution, scale: Scale) -> str:
    """Name the kind of distribution, without its parameters."""
    return _family(distribution, scale) + ("" if has_mean(distribution) else " (has no mean)")


def _family(distribution: Distribution, scale: Scale) -> str:
    if isinstance(distribution, LinearPool | LogPool):
        weighting = "Equal-weight" if len(set(distribution.weights)) == 1 else "Weighted"
        kind = "linear" if isinstance(distribution, LinearPool) else "logarithmic"
        return f"{weighting} {kind} pool of {count(len(distribution.members), 'distribution')}"
    if isinstance(distribution, Histogram):
        low, high = (float(f"{end:.6g}") for end in distribution.support)
        return f"Histogram{limits_in_words(low, high, scale, ' on')}"
    if isinstance(distribution, Truncated):
        kept = limits_in_words(*span(distribution.lower, distribution.upper), scale, "")
        return f"{_family(distribution.base, scale)}, truncated to values{kept}"
    label = FAMILIES[distribution.family].label
    return label[0].upper() + label[1:] + limits_in_words(*distribution.support, scale, " on")


def limits_in_words(low: float, high: float, scale: Scale, joiner: str) -> str:
    """Word a range as " from 1 to 5", " above 1" or " below 5", or as "" if it is unbounded.

    A `joiner`, such as " on", replaces " from".
    """
    if math.isfinite(low) and math.isfinite(high):
        return f"{joiner or ' from'} {scale.stated(low)} to {scale.stated(high)}"
    if math.isfinite(low):
        return f" above {scale.stated(low)}"
    return f" below {scale.stated(high)}" if math.isfinite(high) else ""


def list_parameters(distribution: Distribution, digits: int = 6) -> str:
    """Return a distribution's parameters as text, such as "mean = 2, sd = 1".

    A histogram gives its cumulative probabilities or its number of bins, and a pool gives "".
    """
    if isinstance(distribution, Histogram):
        if len(distribution.values) > MAX_POINTS:
            return f"{len(distribution.values) - 1} bins"
        points = zip(distribution.values, distribution.probs, strict=True)
        return ", ".join(f"F({number(value)}) = {number(prob, 4)}" for value, prob in points)
    base = distribution.base if isinstance(distribution, Truncated) else distribution
    named = base.parameters if isinstance(base, Parametric) else {}
    return ", ".join(f"{name} = {number(value, digits)}" for name, value in named.items())


def describe_distribution(distribution: Distribution, scale: Scale, digits: int = 6) -> str:
    """Return a distribution's family and parameters as one line of text."""
    return ": ".join(
        filter(None, [family_name(distribution, scale), list_parameters(distribution, digits)])
    )


def miss(found: Fit, judgement: Judgement, scale: Scale, who: str) -> str:
    """Describe the largest gap between a fitted distribution and the probabilities `who` gave."""
    points = zip(judgement.values, judgement.probs, strict=True)
    value, said = max(judgement.points or points, key=lambda p: abs(found.cdf(p[0]) - p[1]))
    gives = found.cdf(value)
    if abs(gives - said) < 0.005:
        return "This curve matches to within half a percentage point"
    return (
        f"For the chance of {scale.stated(value)} or less, {who} said {whole_percent(said)} and "
        f"this curve gives {whole_percent(gives)}"
    )


def ranking_table(fits: Mapping[str, Fit], judgement: Judgement, scale: Scale, who: str) -> Table:
    """Tabulate the fitted families by rank, with each one's largest error.

    The histogram always fits, and so has no rank.
    """
    rows = []
    for rank, (name, found) in enumerate(fits.items(), 1):
        label = family_name(found.distribution, scale)
        place = "–" if name == "histogram" else str(rank)
        rows.append([place, label, miss(found, judgement, scale, who)])
    return Table(["Rank", "Distribution", "Largest error"], rows)


def parameter_table(attempt: Attempt, distribution: Distribution, scale: Scale) -> Table:
    """Tabulate a distribution's family and parameters, or those of each member of a pool."""
    if not isinstance(distribution, LinearPool | LogPool):
        row = [family_name(distribution, scale), list_parameters(distribution)]
        return Table(["Distribution", "Parameters"], [row])
    names = [f"Expert {who}" for who in attempt.members] or [camp.text for camp in attempt.camps]
    members = zip(names, distribution.weights, distribution.members, strict=True)
    rows = [
        [name, number(w, 4), family_name(m, scale), list_parameters(m)] for name, w, m in members
    ]
    return Table(
        ["Of", "Weight", "Distribution", "Parameters"],
        sorted(rows, key=lambda row: (len(row[0]), row[0])),
    )
