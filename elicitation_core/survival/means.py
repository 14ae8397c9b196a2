"""Restricted mean survival, plain and discounted."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from elicitation_core.arrays import Array, quantiles
from elicitation_core.model import Model

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(4)
_GRID_STEPS = 64


class Spread(Model):
    """A central figure and its 90% interval."""

    centre: float
    lower: float
    upper: float

    @classmethod
    def of(cls, draws: Array, centre: float | None = None) -> "Spread":
        """Summarise draws by their 5th and 95th percentiles, and `centre` or else their median."""
        lower, median, upper = quantiles(draws, [0.05, 0.5, 0.95]).tolist()
        return cls(centre=median if centre is None else centre, lower=lower, upper=upper)

    def corrected(self, rough: "Spread", precise: "Spread") -> "Spread":
        """Return these figures less the error that the same few draws made in similar ones.

        That error is scaled by the ratio of the two intervals' widths.
        """
        width = rough.upper - rough.lower
        scale = (self.upper - self.lower) / width if width else 0
        return Spread(
            centre=self.centre + scale * (precise.centre - rough.centre),
            lower=self.lower + scale * (precise.lower - rough.lower),
            upper=self.upper + scale * (precise.upper - rough.upper),
        )


@dataclass(frozen=True, eq=False)
class TimeGrid:
    """Times from zero to a horizon, with the weights that give the area under a curve.

    The times crowd towards zero, where survival can fall steeply.

    >>> grid = TimeGrid.to(30, also=[5])
    >>> [round(float(m), 5) for m in grid.means(np.exp(-grid.times), np.e - 1)]
    [1.0, 0.5]
    """

    times: Array
    weights: Array

    @classmethod
    def to(cls, horizon: float, also: Iterable[float] = ()) -> "TimeGrid":
        """Return a grid for Boole's rule in √t, which `also` has any of these times in range."""
        root = np.linspace(0, 1, _GRID_STEPS + 1)
        boole = np.r_[7, np.resize([32, 12, 32, 14], _GRID_STEPS - 1), 7] / (22.5 * _GRID_STEPS)
        extra = [time for time in also if 0 < time < horizon]
        every = np.append(horizon * root**2, extra)
        # Times that differ only by rounding are one time.
        _, first, place = np.unique((every / horizon).round(9), True, True)
        weights = np.append(2 * horizon * root * boole, np.zeros(len(extra)))
        return cls(every[first], np.bincount(place, weights).astype(float))

    def scaled(self, factor: float) -> "TimeGrid":
        """Return the same grid in another unit of time."""
        return TimeGrid(factor * self.times, factor * self.weights)

    def means(self, survival: Array, discount: float) -> tuple[Array, Array]:
        """Return each curve's restricted mean, plain and discounted at a rate per unit of time."""
        return survival @ self.weights, survival @ (self.weights * (1 + discount) ** -self.times)


def interpolated(survival: Callable[[Array], Array], times: Array, centre: Array) -> Array:
    """Return sampled curves at these times, computing them at only every third.

    Each curve's distance from the `centre` curve is small and smooth, so it is interpolated.

    >>> times, rates = np.linspace(0, 5, 65), np.array([[0.9], [1.1]])
    >>> found = interpolated(lambda t: np.exp(-rates * t), times, np.exp(-times))
    >>> bool(np.abs(found - np.exp(-rates * times)).max() < 0.002)
    True
    """
    known = np.append(np.arange(0, len(times) - 1, 3), len(times) - 1)
    places = np.arange(len(known))
    weights = np.maximum(0, 1 - np.abs(np.interp(times, times[known], places) - places[:, None]))
    return np.asarray(centre + (survival(times[known]) - centre[known]) @ weights)


def restricted_means(
    survival: Callable[[Array], Array], horizon: float, discount: float, kinks: Sequence[float] = ()
) -> tuple[Array, Array]:
    """Return each curve's restricted mean survival to the horizon, undiscounted and discounted.

    `discount` is the rate for one unit of time, and `kinks` are times at which the curves may not
    be smooth.

    >>> [round(float(m), 5) for m in restricted_means(lambda t: np.exp(-t), 30, np.e - 1)]
    [1.0, 0.5]
    """
    # Panels crowd towards zero, where survival can fall steeply.
    edges = np.union1d(horizon * np.linspace(0, 1, 31) ** 3, np.clip(kinks, 0, horizon))
    half = np.diff(edges)[:, None] / 2
    times, weights = (edges[:-1, None] + half * (1 + _NODES)).ravel(), (half * _WEIGHTS).ravel()
    curves = survival(times)
    return curves @ weights, curves @ (weights * (1 + discount) ** -times)
