"""Royston and Parmar's (2002) models: a natural cubic spline in log time, as in flexsurv."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from elicitation_core.arrays import Array, log1p_exp, log_normal_cdf
from elicitation_core.survival.lifetime import EarlierFits, Lifetime, NoFitError, Parameter
from elicitation_core.survival.lifetimes import HALF_LOG_TAU, Weibull


class Link(NamedTuple):
    """A scale for the spline s: log S and log(−dS/ds) from s, and s from the cumulative hazard."""

    name: str
    log_survival: Callable[[Array], Any]
    log_slope: Callable[[Array], Any]
    of_hazard: Callable[[Array], Any]


LINKS = (
    Link("hazard", lambda s: -np.exp(s), lambda s: s - np.exp(s), np.log),
    Link(
        "odds",
        lambda s: -log1p_exp(s),
        lambda s: s - 2 * log1p_exp(s),
        lambda hazard: np.log(np.expm1(hazard)),
    ),
    Link(
        "normal",
        lambda s: log_normal_cdf(-s),
        lambda s: -(s**2) / 2 - HALF_LOG_TAU,
        lambda hazard: -special.ndtri_exp(-hazard),
    ),
)


class Spline(Lifetime):
    """A Royston-Parmar spline model with `inner` internal knots.

    It is searched by its heights at the knots, which are far less correlated than the gammas.
    """

    kind, convention = "spline", "flexsurv"
    location = "gamma0"

    def __init__(self, link: Link, inner: int, knots: tuple[float, ...] = ()) -> None:
        self.link, self.inner, self.knots = link, inner, np.array(knots)
        self.name = f"spline_{link.name}_{inner}"
        self.label = f"Spline ({link.name}, {inner} knot{'s' if inner > 1 else ''})"
        self.parameters = tuple(Parameter(f"gamma{i}") for i in range(inner + 2))

    def knots_for(self, event_times: Array, weights: Array | None = None) -> tuple[float, ...]:
        """Return the knots: equally spaced quantiles of the log event times, with both ends."""
        logs, levels = np.log(event_times), np.linspace(0, 1, self.inner + 2)[1:-1]
        if weights is None:
            inner = np.quantile(logs, levels)
        else:
            inner = _weighted_quantiles(logs, weights, levels)
        knots = np.array([logs.min(), *inner, logs.max()])
        if len(event_times) <= len(knots) or np.diff(knots).min() < 1e-6:
            raise NoFitError("There are too few different event times for its knots.")
        return tuple(knots.tolist())

    def with_knots(self, knots: tuple[float, ...]) -> "Spline":
        """Return a copy of the spline model with these knots."""
        return Spline(self.link, self.inner, knots)

    @cached_property
    def _cubics(self) -> Array:
        """Return each gamma's weights on 1, x, and the cube of the distance past each knot."""
        first, *inner, last = self.knots
        weights = np.zeros((len(self.knots) + 2, len(self.knots)))
        weights[0, 0] = weights[1, 1] = 1
        for j, knot in enumerate(inner, 2):
            share = (last - knot) / (last - first)
            weights[[2, j + 1, -1], j] = -share, 1, share - 1
        return weights

    @cached_property
    def _to_gammas(self) -> Array:
        past = np.maximum(self.knots[:, None] - self.knots, 0) ** 3
        terms = np.column_stack([np.ones(len(past)), self.knots, past])
        return np.linalg.inv(terms @ self._cubics).astype(float)

    @cached_property
    def _weights(self) -> Array:
        return self._cubics @ self._to_gammas

    def _height(self, x: Array, heights: Sequence[Any]) -> Any:
        weights, past = self._weights, np.maximum(x[..., None] - self.knots, 0)
        return _combined(
            weights[0] + x[..., None] * weights[1] + (past * past * past) @ weights[2:], heights
        )

    def _slope_basis(self, x: Array) -> Any:
        """Return each height's weight in the spline's slope at `x`, along a last axis."""
        past = np.maximum(x[..., None] - self.knots, 0)
        return self._weights[1] + (3 * past * past) @ self._weights[2:]

    def log_survival(self, t: Array, *heights: Array) -> Any:
        """Return the spline model's log survival at times `t`, given its heights at the knots."""
        return self.link.log_survival(self._height(np.log(t), heights))

    def log_density(self, t: Array, *heights: Array) -> Any:
        """Return the spline model's log density at times `t`, given its heights at the knots."""
        x = np.log(t)
        slope = _combined(self._slope_basis(x), heights)
        return self.link.log_slope(self._height(x, heights)) + np.log(slope) - x

    def starts(self, earlier: EarlierFits) -> Sequence[Sequence[float]]:
        """Return the Weibull's heights, and a straight line between their ends.

        The straight line's hazard is sure to be positive.
        """
        log_shape, log_scale, _ = Weibull.estimate(earlier)
        hazards = np.exp((math.exp(log_shape) * (self.knots - log_scale)).clip(-30, 3))
        heights = self.link.of_hazard(hazards)
        return [heights, np.interp(self.knots, self.knots[[0, -1]], heights[[0, -1]]).tolist()]

    def rescaling(self, unit: float) -> tuple[Array, Array]:
        """Return the matrix and shift that convert heights at the knots to flexsurv's gammas."""
        shift = np.eye(len(self.knots))
        shift[0, 1] = -math.log(unit)
        return shift @ self._to_gammas, np.zeros(len(shift))

    def effect_direction(self) -> Array:
        """Return a 1 for each knot, since adding to gamma0 raises the spline at all of them."""
        return np.ones(len(self.parameters))

    def is_curve(self, points: Array) -> Any:
        """Return whether each row of parameters gives a hazard that is never negative.

        Between knots the slope is a parabola, so its ends and its vertex settle the matter.
        """
        knots = self.knots
        ends, middle = (
            self._slope_basis(x) @ points.T for x in (knots, (knots[:-1] + knots[1:]) / 2)
        )
        left, right = ends[:-1], ends[1:]
        control = 2 * middle - (left + right) / 2
        return (ends > 0).all(axis=0) & (control > -np.sqrt(np.abs(left * right))).all(axis=0)


def _weighted_quantiles(values: Array, weights: Array, levels: Array) -> Any:
    """Return flexsurv's weighted quantiles.

    These are the ordinary quantiles of a sample in which each value is repeated in proportion to
    its weight, 100 times on average.
    """
    order = np.argsort(values)
    repeats = np.round(100 * len(values) * (weights[order] / weights.sum()))
    ends = np.cumsum(repeats)
    fraction, position = np.modf(levels * (ends[-1] - 1))
    below, above = values[order][np.searchsorted(ends, [position, position + 1], side="right")]
    return below + fraction * (above - below)


def _combined(basis: Array, heights: Sequence[Any]) -> Any:
    """Sum each height times its function of time, which is along the last axis of `basis`."""
    points = np.array(heights)
    rows = points.reshape(len(points), -1).T
    values = rows @ basis.reshape(-1, len(points)).T
    return values.reshape(np.broadcast(points[0], basis[..., 0]).shape)
