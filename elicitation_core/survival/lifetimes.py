"""The seven standard lifetime distributions, named and parameterised as in flexsurv.

Each function takes times, then flexsurv's parameters with the positive ones as logarithms. All
arguments broadcast, so one call evaluates many sets of parameters.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from elicitation_core.distributions.shapes import Array

_HALF_LOG_TAU = np.log(2 * np.pi) / 2


class Lifetime(NamedTuple):
    """`powers` gives the power of time in each parameter's unit."""

    label: str
    parameters: tuple[str, ...]
    positive: tuple[bool, ...]
    powers: tuple[int, ...]
    log_survival: Callable[..., Any]
    log_density: Callable[..., Any]


def _weibull_density(t: Array, log_shape: Array, log_scale: Array) -> Any:
    z = np.exp(log_shape) * (np.log(t) - log_scale)
    return log_shape - np.log(t) + z - np.exp(z)


def _gamma_density(t: Array, log_shape: Array, log_rate: Array) -> Any:
    shape, z = np.exp(log_shape), np.log(t) + log_rate
    return shape * z - np.exp(z) - np.log(t) - special.gammaln(shape)


def _gompertz_survival(t: Array, shape: Array, log_rate: Array) -> Any:
    return -np.exp(log_rate) * t * special.exprel(shape * t)


def _llogis_density(t: Array, log_shape: Array, log_scale: Array) -> Any:
    z = np.exp(log_shape) * (np.log(t) - log_scale)
    return log_shape - np.log(t) + z - 2 * np.logaddexp(0, z)


def _lnorm_density(t: Array, mean: Array, log_sd: Array) -> Any:
    return -(((np.log(t) - mean) / np.exp(log_sd)) ** 2) / 2 - log_sd - np.log(t) - _HALF_LOG_TAU


def _off_zero(q: Array) -> Any:
    """At Q = 0, the log-normal, the generalised gamma's formulas divide by zero."""
    return np.where(np.abs(q) < 1e-6, 1e-6, q)


def _gengamma_survival(t: Array, mu: Array, log_sigma: Array, q: Array) -> Any:
    q = _off_zero(q)
    z = np.asarray(q * (np.log(t) - mu) / np.exp(log_sigma))
    u = np.asarray(np.exp(z) / q**2)
    shape, rising = np.broadcast_to(q**-2, u.shape), np.broadcast_to(q > 0, u.shape)
    survival = np.empty(u.shape)
    survival[rising] = special.gammaincc(shape[rising], u[rising])
    survival[~rising] = special.gammainc(shape[~rising], u[~rising])
    # Where Q is large, u underflows long before u ** shape is small. The cliff that this would
    # leave in the likelihood looks like a maximum.
    if (tiny := z < -600).any():
        k = shape[tiny]
        below = np.exp(k * (z[tiny] + np.log(k)) - special.gammaln(k + 1))
        survival[tiny] = np.where(rising[tiny], 1 - below, below)
    return np.log(survival)


def _gengamma_density(t: Array, mu: Array, log_sigma: Array, q: Array) -> Any:
    """Written through the error of Stirling's formula, so that nothing cancels as Q nears 0."""
    q = _off_zero(q)
    z, k = q * (np.log(t) - mu) / np.exp(log_sigma), q**-2
    stirling = np.where(
        k > 40,
        (1 / 12 - (1 / 360 - 1 / (1260 * k**2)) / k**2) / k,
        special.gammaln(k) - (k - 0.5) * np.log(k) + k - _HALF_LOG_TAU,
    )
    return -k * (np.expm1(z) - z) - np.log(t) - (stirling + log_sigma + _HALF_LOG_TAU)


LIFETIMES = {
    "exp": Lifetime(
        "Exponential",
        ("rate",),
        (True,),
        (-1,),
        lambda t, log_rate: -np.exp(log_rate) * t,
        lambda t, log_rate: log_rate - np.exp(log_rate) * t,
    ),
    "weibull": Lifetime(
        "Weibull",
        ("shape", "scale"),
        (True, True),
        (0, 1),
        lambda t, log_shape, log_scale: -np.exp(np.exp(log_shape) * (np.log(t) - log_scale)),
        _weibull_density,
    ),
    "gamma": Lifetime(
        "Gamma",
        ("shape", "rate"),
        (True, True),
        (0, -1),
        lambda t, log_shape, log_rate: np.log(
            special.gammaincc(np.exp(log_shape), np.exp(log_rate) * t)
        ),
        _gamma_density,
    ),
    "gompertz": Lifetime(
        "Gompertz",
        ("shape", "rate"),
        (False, True),
        (-1, -1),
        _gompertz_survival,
        lambda t, shape, log_rate: log_rate + shape * t + _gompertz_survival(t, shape, log_rate),
    ),
    "llogis": Lifetime(
        "Log-logistic",
        ("shape", "scale"),
        (True, True),
        (0, 1),
        lambda t, log_shape, log_scale: (
            -np.logaddexp(0, np.exp(log_shape) * (np.log(t) - log_scale))
        ),
        _llogis_density,
    ),
    "lnorm": Lifetime(
        "Log-normal",
        ("meanlog", "sdlog"),
        (False, True),
        (1, 0),
        lambda t, mean, log_sd: special.log_ndtr((mean - np.log(t)) / np.exp(log_sd)),
        _lnorm_density,
    ),
    "gengamma": Lifetime(
        "Generalised gamma",
        ("mu", "sigma", "Q"),
        (False, True, False),
        (1, 0, 0),
        _gengamma_survival,
        _gengamma_density,
    ),
}
