"""The distribution that stands for a judgement when nobody chooses one."""

from collections.abc import Iterator
from contextlib import suppress

from elicitation_core.distributions.fitting import Bounds, Fit, fit, fit_all
from elicitation_core.distributions.forms import Truncated, has_mean, span
from elicitation_core.distributions.judgement import Judgement
from elicitation_core.errors import InputError

MOST_BEYOND_LIMIT, LARGEST_MISS = 0.01, 0.05


def default_fit(judgement: Judgement, bounds: Bounds, proportion: bool = False) -> Fit:
    """The best family that respects the judgement, or else the histogram.

    >>> default_fit(Judgement([10, 12, 20], [0.25, 0.5, 0.75], 7, 30), (0, None)).family
    'histogram'
    """
    tried = []
    for found in _candidates(judgement, bounds, proportion):
        if _largest_miss(found) <= LARGEST_MISS and _beyond_limits(found) <= MOST_BEYOND_LIMIT:
            return found
        tried.append(found)
    if tried and None in (judgement.lower, judgement.upper):
        # With an open end there is no histogram.
        return min(tried, key=_largest_miss)
    return fit(judgement, "histogram")


def _candidates(judgement: Judgement, bounds: Bounds, proportion: bool) -> Iterator[Fit]:
    """Beta for a proportion, then those that need no truncating, then the rest. All have a mean."""
    with suppress(InputError):
        if proportion:
            yield fit(judgement, "beta", bounds=bounds)
    with suppress(InputError):
        fits = [f for f in fit_all(judgement, bounds=bounds).values() if has_mean(f.distribution)]
        yield from sorted(fits, key=lambda found: isinstance(found.distribution, Truncated))


def _largest_miss(found: Fit) -> float:
    return float(abs(found.cdf(found.judgement.values) - found.judgement.probs).max())


def _beyond_limits(found: Fit) -> float:
    below, within = found.cdf(span(found.judgement.lower, found.judgement.upper))
    return float(max(below, 1 - within))
