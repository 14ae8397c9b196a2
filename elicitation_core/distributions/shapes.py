"""The five standard shapes that every family is a shift, scale, logarithm or mirror of.

They call scipy.special, which is hundreds of times quicker than a frozen scipy.stats object.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import special

Array = NDArray[np.float64]


class Shape(NamedTuple):
    """Each function takes an array, then the shape's own parameters."""

    cdf: Callable[..., Any]
    log_pdf: Callable[..., Any]
    ppf: Callable[..., Any]


def invert(cdf: Callable[[Array], Array], probs: Array, low: Array, high: Array) -> Array:
    """The smallest x in [low, high] at which cdf(x) reaches each probability, by bisection."""
    for _ in range(200):
        middle = low / 2 + high / 2
        if not np.any((low < middle) & (middle < high)):
            break
        below = cdf(middle) < probs
        low, high = np.where(below, middle, low), np.where(below, high, middle)
    return high


def _normal_log_pdf(z: Array) -> Any:
    return -(z * z + np.log(2 * np.pi)) / 2


def _t_log_pdf(z: Array, df: float) -> Any:
    return -(df + 1) / 2 * np.log1p(z * z / df) - np.log(df) / 2 - special.betaln(0.5, df / 2)


def _skewnormal_log_pdf(z: Array, slant: float) -> Any:
    return np.log(2) + _normal_log_pdf(z) + special.log_ndtr(slant * z)


def _skewnormal_cdf(z: Array, slant: float) -> Any:
    return (special.ndtr(z) - 2 * special.owens_t(z, slant)).clip(0, 1)


def _skewnormal_ppf(p: Array, slant: float) -> Array:
    # Every quantile lies between the normal's and the half-normal's.
    low, high = (p, (1 + p) / 2) if slant > 0 else (p / 2, p)
    return invert(lambda z: _skewnormal_cdf(z, slant), p, special.ndtri(low), special.ndtri(high))


def _gamma_log_pdf(z: Array, shape: float) -> Any:
    return special.xlogy(shape - 1, z) - z - special.gammaln(shape)


def _beta_log_pdf(z: Array, a: float, b: float) -> Any:
    return special.xlogy(a - 1, z) + special.xlog1py(b - 1, -z) - special.betaln(a, b)


NORMAL = Shape(special.ndtr, _normal_log_pdf, special.ndtri)
STUDENT = Shape(
    lambda z, df: special.stdtr(df, z), _t_log_pdf, lambda p, df: special.stdtrit(df, p)
)
SKEWNORMAL = Shape(_skewnormal_cdf, _skewnormal_log_pdf, _skewnormal_ppf)
GAMMA = Shape(
    lambda z, shape: special.gammainc(shape, z),
    _gamma_log_pdf,
    lambda p, shape: special.gammaincinv(shape, p),
)
BETA = Shape(
    lambda z, a, b: special.betainc(a, b, z),
    _beta_log_pdf,
    lambda p, a, b: special.betaincinv(a, b, p),
)
