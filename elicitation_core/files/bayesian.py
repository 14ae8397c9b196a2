"""Conversion of an elicited distribution to input for the R packages expertsurv and survextrap.

expertsurv reads its input as S(T), and survextrap as survival among those alive at a start.
"""

import math
from dataclasses import dataclass

import numpy as np

from elicitation_core.distributions.fitting import Fit, fit
from elicitation_core.distributions.forms import Distribution, LinearPool, Parametric, standard_beta
from elicitation_core.distributions.judgement import Judgement
from elicitation_core.errors import InputError
from elicitation_core.numbers import number, points

_LEVELS = np.linspace(0.025, 0.975, 39)
# The most that whole numbers of patients may change any cumulative probability.
MOST_ROUNDING = 0.05


@dataclass(frozen=True)
class Handover:
    """A table of input for an R package.

    `distribution` is what the table represents, and `error` is the largest difference between its
    CDF and that of the elicited distribution.
    """

    package: str
    header: tuple[str, ...]
    rows: list[tuple[str | float, ...]]
    distribution: Distribution
    error: float


def _beta_shapes(form: Distribution) -> tuple[float, float]:
    """Return the shapes of the nearest beta on 0 to 1, the only kind that the packages take."""
    if isinstance(form, Parametric) and form.beta_shapes:
        return form.beta_shapes
    a, b = fit(Judgement(form.ppf(_LEVELS), _LEVELS, 0, 1), "beta").parameters.values()
    return a, b


def _distribution_of(rio: Fit | Distribution) -> Distribution:
    """Return the distribution of a fit or pool, and refuse one that is not within 0 to 1."""
    form = rio.distribution if isinstance(rio, Fit) else rio
    if not 0 <= form.support[0] < form.support[1] <= 1:
        raise InputError("RIO's distribution must lie between 0 and 1. Fit it with bounds=(0, 1).")
    return form


def _cdf_error(form: Distribution, refit: Distribution) -> float:
    """Return the largest difference between the two distributions' CDFs."""
    values = form.ppf(np.linspace(0.001, 0.999, 500))
    return float(np.abs(refit.cdf(values) - form.cdf(values)).max())


def for_expertsurv(rio: Fit | Distribution) -> Handover:
    """Describe a distribution for S(T) as the R package expertsurv takes it.

    It becomes the nearest beta on 0 to 1. A linear pool becomes one beta for each member.

    Args:
        rio: The distribution of unconditional survival to T, between 0 and 1.

    Returns:
        The table's `header` and `rows`, the `distribution` that they stand for, and `error`, the
        largest difference between its CDF and that of `rio`.

    >>> rio = fit(Judgement([0.08, 0.1, 0.12], [0.25, 0.5, 0.75], 0, 1), "beta")
    >>> for_expertsurv(rio).rows[0][:2]
    ('beta', 1.0)
    """
    form = _distribution_of(rio)
    members, weights = (
        (form.members, form.weights) if isinstance(form, LinearPool) else ((form,), (1.0,))
    )
    shapes = list(map(_beta_shapes, members))
    refit = LinearPool(members=tuple(standard_beta(*pair) for pair in shapes), weights=weights)
    rows: list[tuple[str | float, ...]] = [
        ("beta", weight, a, b, "NA") for weight, (a, b) in zip(weights, shapes, strict=True)
    ]
    header = ("dist", "wi", "param1", "param2", "param3")
    return Handover("expertsurv", header, rows, refit, _cdf_error(form, refit))


def _whole_shapes(a: float, b: float) -> tuple[int, int]:
    """Round a beta distribution's shapes to whole numbers, or refuse if that distorts it.

    Where plain rounding changes it too much, a rounding that keeps the shapes' ratio is tried.
    """

    def change(pair: tuple[int, int]) -> float:
        return _cdf_error(standard_beta(a, b), standard_beta(*pair))

    best = max(1, round(a)), max(1, round(a + b) - round(a))
    if change(best) > MOST_ROUNDING:
        smaller = min(a, b)
        factors = [max(1, whole) / smaller for whole in (math.floor(smaller), math.ceil(smaller))]
        rescaled = [(round(factor * a), round(factor * b)) for factor in factors]
        best = min([best, *rescaled], key=change)
    if change(best) > MOST_ROUNDING:
        raise InputError(
            "survextrap takes whole numbers of patients, and this distribution is equivalent to "
            f"{number(a, 3)} survivors out of {number(a + b, 3)}. Rounding those would change a "
            f"probability by {points(change(best))} percentage points, which is more than the "
            f"{100 * MOST_ROUNDING:.0f} allowed. Use the curves for the analysis instead."
        )
    return best


def for_survextrap(rio: Fit | Distribution, start: float, stop: float) -> Handover:
    """Describe a distribution as a row of external data for the R package survextrap.

    The nearest beta(a, b) becomes r = a survivors of n = a + b, in whole numbers. It is refused
    if that rounding changes a probability by more than 0.05.

    Args:
        rio: The distribution of survival to `stop` among those alive at `start`.
        start, stop: The ends of the interval, in the trial's unit of time.

    Returns:
        The same parts as `for_expertsurv`, with one row of start, stop, n and r.

    >>> for_survextrap(standard_beta(10, 30), start=150, stop=250).rows
    [(150, 250, 40, 10)]
    """
    form = _distribution_of(rio)
    if not 0 <= start < stop:
        raise InputError("The interval must start at zero or later, and stop after it starts.")
    survivors, deaths = _whole_shapes(*_beta_shapes(form))
    refit, row = standard_beta(survivors, deaths), (start, stop, survivors + deaths, survivors)
    return Handover(
        "survextrap", ("start", "stop", "n", "r"), [row], refit, _cdf_error(form, refit)
    )
