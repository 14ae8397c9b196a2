"""A parametric survival curve from judgements at two times (TSD 26, section 3.5.2)."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from elicitation_core.arrays import Array, invert
from elicitation_core.distributions.sampling import Marginal, Seed, draw
from elicitation_core.errors import InputError
from elicitation_core.survival.catalogue import LIFETIMES
from elicitation_core.survival.lifetime import Lifetime

FAMILIES = {name: LIFETIMES[name].label for name in ("weibull", "llogis", "lnorm", "gompertz")}
# No curve of these families passes through 0 or 1, so draws are kept this far inside.
MARGIN = 1e-6
LEAST_TIME_RATIO = 1.1
# What turns the cumulative hazard into a straight line against log time.
_LINKS: dict[str, Callable[[Any], Any]] = {
    "weibull": np.log,
    "llogis": lambda hazard: np.log(np.expm1(hazard)),
    "lnorm": lambda hazard: -special.ndtri_exp(-hazard),
}


@dataclass(frozen=True)
class ParametricCurves:
    """Draws of a parametric survival curve.

    `points` has each parameter's draws, on the scale that `lifetime` takes them.
    """

    lifetime: Lifetime
    points: tuple[Array, Array]

    @property
    def transformed(self) -> dict[str, Array]:
        """Return the parameters' draws by name, with those that must be positive as logarithms."""
        pairs = zip(self.lifetime.parameters, self.points, strict=True)
        return {parameter.transformed_name: column for parameter, column in pairs}

    @property
    def parameters(self) -> dict[str, Array]:
        """Return the parameters' draws by name.

        The scale of a nearly flat curve can be infinite.
        """
        pairs = zip(self.lifetime.parameters, self.points, strict=True)
        with np.errstate(over="ignore"):
            return {p.name: np.exp(column) if p.transform else column for p, column in pairs}

    @property
    def median(self) -> Array:
        """Return each curve's median survival time, or infinity if it never falls to a half."""
        first, second = self.points
        with np.errstate(all="ignore"):
            if self.lifetime.name == "gompertz":
                steady = math.log(2) / np.exp(second)
                bent = np.log1p(np.maximum(first * steady, -1)) / first
                return np.where(first == 0, steady, bent)
            if self.lifetime.name == "lnorm":
                return np.exp(first)
            return np.asarray(
                np.exp(second + _LINKS[self.lifetime.name](math.log(2)) / np.exp(first))
            )

    def _at(self, function: Callable[..., Any], times: ArrayLike) -> Array:
        at = np.asarray(times, dtype=float)
        if not np.all(at >= 0):
            raise InputError("Survival has no meaning before time 0. Give times of 0 or more.")
        with np.errstate(all="ignore"):
            return np.asarray(function(at[..., None], *self.points).T)

    def survival(self, times: ArrayLike) -> Array:
        """Return survival, with a row for each draw and a column for each time."""
        return np.exp(self._at(self.lifetime.log_survival, times))

    def hazard(self, times: ArrayLike) -> Array:
        """Return the hazard, with a row for each draw and a column for each time after 0."""
        log_survival = self._at(self.lifetime.log_survival, times)
        with np.errstate(all="ignore"):
            hazard = np.exp(self._at(self.lifetime.log_density, times) - log_survival)
        # So far out, the difference has no digits left.
        return np.where(log_survival > -1e9, hazard, np.inf)


def check(family: str, times: Sequence[float]) -> None:
    """Raise `InputError` for an unknown family, or unless there are two well-separated times."""
    if family not in FAMILIES:
        raise InputError(f"There is no family “{family}”. Choose from {', '.join(FAMILIES)}.")
    if len(times) != 2 or not 0 < round(LEAST_TIME_RATIO * times[0], 9) <= times[1] < math.inf:
        raise InputError(
            "Give two times after 0, with the second at least 10% later than the first. Times "
            "that are closer together cannot determine a curve's shape."
        )


def _gompertz(early: float, late: float, first: Array, further: Array) -> tuple[Array, Array]:
    def ratio(shape: Array) -> Array:
        return np.asarray(
            late * special.exprel(shape * late) / (early * special.exprel(shape * early))
        )

    # The ratio of the cumulative hazards rises with the shape, and passes its target between these.
    low, high = -np.log1p(first / further) / early, np.log1p(further / first) / (late - early)
    shape = invert(ratio, 1 + further / first, low, high)
    return shape, np.log(first / (early * special.exprel(shape * early)))


def curves_through(family: str, times: Sequence[float], shares: ArrayLike) -> ParametricCurves:
    """Return the curve of a family that passes through each pair of drawn survival values.

    `shares` has two rows of draws: survival to the first time, and survival from the first time to
    the second.
    """
    check(family, times)
    drawn, (early, late) = np.asarray(shares, dtype=float), times
    if not np.all((drawn >= 0) & (drawn <= 1)):
        raise InputError("Each distribution must lie between 0 and 1. Fit it with bounds=(0, 1).")
    first, further = -np.log(drawn.clip(MARGIN, 1 - MARGIN))
    if family == "gompertz":
        return ParametricCurves(LIFETIMES[family], _gompertz(early, late, first, further))
    low, high = _LINKS[family](first), _LINKS[family](first + further)
    slope = (high - low) / math.log(late / early)
    location = math.log(early) - low / slope
    points = (location, -np.log(slope)) if family == "lnorm" else (np.log(slope), location)
    return ParametricCurves(LIFETIMES[family], points)


def parametric_curves(
    first: Marginal,
    second: Marginal,
    times: Sequence[float],
    family: str = "weibull",
    n: int = 10_000,
    seed: Seed = 1,
) -> ParametricCurves:
    """Draw parametric survival curves from judgements at two times (TSD 26, section 3.5.2).

    Each pair of draws fixes the one curve of the family that passes through both. The judgements
    cannot say which family is right, so compare several.

    Args:
        first: The distribution for S(t₁).
        second: An independent distribution for S(t₂) / S(t₁), survival among those who reach t₁.
        times: t₁ and t₂.
        family: "weibull", "llogis", "lnorm" or "gompertz", parameterised as in flexsurv.
        n, seed: The number of draws, and what makes them repeatable.

    Returns:
        The draws, with `parameters` by name, `median`, `survival(times)` and `hazard(times)`.

    >>> from scipy.stats import beta
    >>> curves = parametric_curves(beta(60, 40), beta(50, 50), times=(2, 5))
    >>> list(curves.parameters), curves.survival([2, 5]).mean(axis=0).round(2).tolist()
    (['shape', 'scale'], [0.6, 0.3])
    """
    generator = np.random.default_rng(seed)
    return curves_through(family, times, [draw(each, n, generator) for each in (first, second)])
