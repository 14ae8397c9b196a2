"""RIO's distribution as the R packages expertsurv and survextrap take it.

expertsurv reads its input as S(T), and survextrap as survival among those alive at a start.
"""

import math
from dataclasses import dataclass

import numpy as np

from elicitation_core.distributions.fitting import Fit, fit
from elicitation_core.distributions.forms import Distribution, LinearPool, Parametric, standard_beta
from elicitation_core.distributions.judgement import Judgement
from elicitation_core.errors import InputError
from elicitation_core.numbers import number

_LEVELS = np.linspace(0.025, 0.975, 39)
# The most that whole numbers of patients may change any cumulative probability.
MOST_ROUNDING = 0.05


@dataclass(frozen=True)
class Handover:
    """A package's table, the distribution that it stands for, and its largest error in the CDF."""

    package: str
    header: tuple[str, ...]
    rows: list[tuple[str | float, ...]]
    distribution: Distribution
    error: float


def _shapes(form: Distribution) -> tuple[float, float]:
    """Return the shapes of the nearest beta on 0 to 1, the only kind that the packages take."""
    if isinstance(form, Parametric) and form.beta_shapes:
        return form.beta_shapes
    a, b = fit(Judgement(form.ppf(_LEVELS), _LEVELS, 0, 1), "beta").parameters.values()
    return a, b


def _form(rio: Fit | Distribution) -> Distribution:
    form = rio.distribution if isinstance(rio, Fit) else rio
    if not 0 <= form.support[0] < form.support[1] <= 1:
        raise InputError("RIO's distribution must lie between 0 and 1. Fit it with bounds=(0, 1).")
    return form


def _error(form: Distribution, refit: Distribution) -> float:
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
    form = _form(rio)
    members, weights = (
        (form.members, form.weights) if isinstance(form, LinearPool) else ((form,), (1.0,))
    )
    shapes = list(map(_shapes, members))
    refit = LinearPool(members=tuple(standard_beta(*pair) for pair in shapes), weights=weights)
    rows: list[tuple[str | float, ...]] = [
        ("beta", weight, a, b, "NA") for weight, (a, b) in zip(weights, shapes, strict=True)
    ]
    header = ("dist", "wi", "param1", "param2", "param3")
    return Handover("expertsurv", header, rows, refit, _error(form, refit))


def _whole(a: float, b: float) -> tuple[int, int]:
    """The two shapes as whole numbers: plainly rounded, or else keeping their ratio."""

    def change(pair: tuple[int, int]) -> float:
        return _error(standard_beta(a, b), standard_beta(*pair))

    best = max(1, round(a)), max(1, round(a + b) - round(a))
    if change(best) > MOST_ROUNDING:
        sizes = (max(1, whole(min(a, b))) / min(a, b) for whole in (math.floor, math.ceil))
        best = min([best, *((round(size * a), round(size * b)) for size in sizes)], key=change)
    if change(best) > MOST_ROUNDING:
        raise InputError(
            f"survextrap takes whole numbers of patients, and this distribution is worth "
            f"{number(a, 3)} survivors of {number(a + b, 3)}. Rounding that would change a "
            f"probability by {100 * change(best):.1f} percentage points, and at most "
            f"{100 * MOST_ROUNDING:.0f} are allowed. Use the curves for the analysis instead."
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
    form = _form(rio)
    if not 0 <= start < stop:
        raise InputError("The interval must start at zero or later, and stop after it starts.")
    survivors, deaths = _whole(*_shapes(form))
    refit, row = standard_beta(survivors, deaths), (start, stop, survivors + deaths, survivors)
    return Handover("survextrap", ("start", "stop", "n", "r"), [row], refit, _error(form, refit))
