"""The IDEA protocol's intervals and measures (Hemming and others, 2018)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from elicitation_core.arrays import Array
from elicitation_core.distributions.fitting import Bounds
from elicitation_core.distributions.forms import span
from elicitation_core.errors import InputError

_NUDGES = (1e-5, 1e-4, 1e-3)


class StandardInterval(NamedTuple):
    """An interval at a standard confidence level, and whether a bound `capped` an end."""

    lower: float
    best: float
    upper: float
    capped: bool


def standardise(
    lower: float,
    best: float,
    upper: float,
    confidence: float,
    target: float = 0.8,
    bounds: Bounds = (None, None),
) -> StandardInterval:
    """Stretch a four-step answer to a common level of confidence (Hemming and others, 2018).

    Each end becomes best + (end − best) × target / confidence.

    Args:
        lower, best, upper: The expert's lowest, best and highest estimates.
        confidence: Their probability, from 0 to 1, that the interval holds the truth.
        target: The probability that the new interval is to have.
        bounds: The quantity's physical bounds, at which the ends are capped.

    Returns:
        The new `lower`, `best` and `upper`, and whether an end was `capped`.

    >>> standardise(0.6, 0.9, 0.98, confidence=0.5, bounds=(0, 1))[2:]
    (1, True)
    """
    if not lower <= best <= upper:
        raise InputError("The best estimate must lie between the lowest and the highest values.")
    if not (0 < confidence <= 1 and 0 < target <= 1):
        raise InputError("A level of confidence must be above 0 and at most 1.")
    least, most = span(*bounds)
    low, high = (
        float(f"{best + (end - best) * target / confidence:.14g}") for end in (lower, upper)
    )
    return StandardInterval(max(least, low), best, min(most, high), low < least or high > most)


def separated(values: Sequence[float], bounds: Bounds) -> tuple[float, ...]:
    """Move any of three values that lie on a physical bound just inside it, in rising order.

    >>> separated([0, 0, 0.02], (0, 1)), separated([0.9, 1, 1], (0, 1))
    ((1e-05, 0.0001, 0.02), (0.9, 0.9999, 0.99999))
    """
    least, most = span(*bounds)
    moved = list(values)
    for bound, sign, order in ((least, 1, range(3)), (most, -1, range(2, -1, -1))):
        # The nudges shrink if another value is nearer the bound than they are.
        room = min(
            (abs(value - bound) for value in (*values, least, most) if value != bound), default=1
        )
        for nudge, i in zip(_NUDGES, order, strict=True):
            if values[i] == bound:
                moved[i] = bound + sign * nudge * min(1, 500 * room)
    return tuple(moved)


def calibration(lower: Array, upper: Array, truths: Array) -> Array:
    """Return the share of intervals that hold the truth, ends included, along the last axis."""
    return mean(np.where(np.isnan(lower), np.nan, (lower <= truths) & (truths <= upper)))


def informativeness(lower: Array, upper: Array, pool_range: Array) -> Array:
    """Return the intervals' mean width as a share of `pool_range`. Lower is better."""
    return mean((upper - lower) / pool_range)


def alre(best: Array, truths: Array, pool_best: Array) -> Array:
    """Return the average log-ratio error of best estimates: 0 is perfect, and 0.301 the worst.

    Each item is rescaled to 0-1 over the pool's best estimates and the truth.
    """
    low = np.fmin(np.fmin.reduce(pool_best), truths)
    width = np.fmax(np.fmax.reduce(pool_best), truths) - low
    truth, estimate = (
        ((x - low) / np.where(width > 0, width, 1)).clip(0, 1) for x in (truths, best)
    )
    return mean(np.abs(np.log10((truth + 1) / (estimate + 1))))


def mean(values: Array) -> Array:
    """Return the mean along the last axis, ignoring NaN."""
    with np.errstate(invalid="ignore"):
        return np.asarray(np.nansum(values, axis=-1) / (~np.isnan(values)).sum(axis=-1))
