"""Elicitation of a population's precision, from the share between its median and another value."""

import math
from collections.abc import Sequence

import numpy as np
from scipy import optimize, special

from elicitation_core.distributions.fitting import Fit
from elicitation_core.distributions.forms import Parametric
from elicitation_core.distributions.judgement import Judgement
from elicitation_core.errors import InputError

ENDS = (0.05, 0.95)
_LOG_SHAPES = (-3, 25)


def distance(median: float, value: float, log: bool) -> float:
    """Return the absolute distance of a value from the median, on the log scale if `log`."""
    if log and min(median, value) <= 0:
        raise InputError("On the log scale, the median and the other value must be above 0.")
    if not 0 < abs(value - median) < math.inf:
        raise InputError("The other value must be a number above or below the median.")
    return abs(math.log(value / median) if log else value - median)


def _gamma_through(judgement: Judgement) -> Fit:
    """Return the gamma with exactly these two quantiles.

    It is solved directly, since precisions can lie further apart than `fit` searches.
    """
    (low, high), probs = judgement.values, judgement.probs

    def excess(log_shape: float) -> float:
        first, second = special.gammaincinv(math.exp(log_shape), probs)
        return float(first / second - low / high)

    if not excess(_LOG_SHAPES[0]) < 0 < excess(_LOG_SHAPES[1]):
        raise InputError(
            "No gamma distribution fits proportions that are so close together, or so far apart. "
            "Check the values."
        )
    shape = math.exp(optimize.brentq(excess, *_LOG_SHAPES))
    parameters = {"shape": shape, "rate": float(special.gammaincinv(shape, probs[1])) / high}
    return Fit("gamma", Parametric(family="gamma", parameters=parameters, lower=0), 0, judgement)


def fit_precision(
    median: float,
    value: float,
    shares: Sequence[float],
    probs: Sequence[float] = ENDS,
    log: bool = False,
) -> Fit:
    """Fit a gamma to a normal population's precision, 1/σ², as SHELF's `fitprecision` does.

    A share θ between the median m and a value k gives the precision (Φ⁻¹(θ + ½) / (k − m))².

    Args:
        median, value: m, which is taken as known, and k, on either side of it.
        shares: Two percentiles of θ, rising, between 0 and 0.5.
        probs: The cumulative probability at each.
        log: Whether it is the measurement's logarithm that is normal, and has this precision.

    Returns:
        The gamma `Fit`. Draws of the standard deviation are `fit.rvs(n) ** -0.5`.

    >>> found = fit_precision(median=0.4, value=0.2, shares=[0.1, 0.3])
    >>> {name: round(value, 3) for name, value in found.parameters.items()}
    {'shape': 2.271, 'rate': 0.292}
    """
    stated = Judgement(shares, probs)
    if len(stated.values) != 2 or not 0 < stated.probs[0] < stated.probs[1] < 1:
        raise InputError("Give two percentiles of the share, such as its 5th and 95th.")
    if not (stated.values[0] > 0 and stated.values[-1] < 0.5):
        raise InputError(
            "The share between the median and the other value must be above 0% and below 50%, "
            "since half of all patients are on each side of the median. Narrow its range."
        )
    precisions = (special.ndtri(np.add(stated.values, 0.5)) / distance(median, value, log)) ** 2
    return _gamma_through(Judgement(precisions, probs, lower=0))
