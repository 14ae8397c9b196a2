"""The type of an array of numbers, and small numerical routines on such arrays."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

Array = NDArray[np.float64]
# Interpolation crawls along a flat stretch, so whatever it has not settled by then is bisected.
_INTERPOLATIONS, _BISECTIONS = 24, 200
_SMALLEST = 1e-290
# Looking a power up is several times quicker than computing it.
_POWERS_OF_TEN = 10.0 ** np.arange(309)


def invert(cdf: Callable[[Array], Array], probs: Array, low: Array, high: Array) -> Array:
    """Return the smallest x in [low, high] at which cdf(x) reaches each probability, exactly.

    This is false position with the Illinois rule. In place of an x that is already settled, `cdf`
    is given NaN, which costs it next to nothing.
    """
    # Aiming just short of each probability leads to the start of a flat stretch.
    short = np.spacing(probs) / 2
    with np.errstate(all="ignore"):
        under, over = cdf(low) - probs + short, cdf(high) - probs + short
        was_below = np.asarray(np.nan)
        for step in range(_INTERPOLATIONS + _BISECTIONS):
            x = low / 2 + high / 2
            is_open = (low < x) & (x < high)
            if not is_open.any():
                break
            if step < _INTERPOLATIONS:
                guess = low + (high - low) * (under / (under - over))
                inside = np.clip(guess, np.nextafter(low, high), np.nextafter(high, low))
                x = np.where(np.isfinite(guess) & (under < over), inside, x)
            miss = cdf(np.where(is_open, x, np.nan)) - probs
            below = miss < 0
            # An end that stays twice running counts for half, or it would never move.
            weight = np.where(below == was_below, 0.5, 1)
            under = np.where(below, miss + short, weight * under)
            over = np.where(below, weight * over, miss + short)
            low, high = np.where(below, x, low), np.where(is_open & ~below, x, high)
            was_below = below
    return high


def rounded(values: ArrayLike, digits: int) -> Array:
    """Return numbers to so many significant digits, with zero for any too small for Excel.

    >>> rounded([1234.5, -0.012345, 1e-310, -0.0], 3).tolist()
    [1230.0, -0.0123, 0.0, 0.0]
    """
    values = np.asarray(values, dtype=float)
    size = np.abs(values)
    with np.errstate(all="ignore"):
        places = digits - 1 - np.floor(np.log10(size))
        scale = _POWERS_OF_TEN.take(np.abs(places).astype(int), mode="clip")
        found = np.where(
            places > 0, np.rint(values * scale) / scale, np.rint(values / scale) * scale
        )
    return np.where(size < _SMALLEST, 0.0, found)


def quantiles(values: Array, levels: Sequence[float]) -> Array:
    """Return what `np.quantile` does for one row of values, several times faster if it is short."""
    return np.interp(np.multiply(levels, len(values) - 1), np.arange(len(values)), np.sort(values))


def column_quantiles(rows: Array, levels: Sequence[float]) -> Array:
    """Return each column's nearest values to these quantiles, to six digits, for drawing bands."""
    ordered = np.ascontiguousarray(rows.T, dtype=np.float32)
    ordered.sort()
    return ordered[:, np.rint(np.multiply(levels, len(rows) - 1)).astype(int)].T.astype(float)


def log1p_exp(x: Array) -> Array:
    """Return log(1 + exp(x)) without overflow, several times faster than `np.logaddexp`."""
    # Above 40 the result is x itself, to the last digit.
    return np.asarray(np.maximum(x, np.log1p(np.exp(np.minimum(x, 40)))))


def log_normal_cdf(x: Array) -> Array:
    """Return log Φ(x), to within rounding of Φ itself, faster than `special.log_ndtr`."""
    if not x.min(initial=0) > -30:
        return np.asarray(special.log_ndtr(x))
    return np.asarray(np.log(special.ndtr(x)))
