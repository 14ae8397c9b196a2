"""The search for a family's parameters: least squares on the CDF (TSD 26, equation 1).

The search runs on standardised values, so that a change of unit changes nothing, and from
several starts, because the sum of squares can have more than one minimum.
"""

import math
from collections.abc import Callable, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from scipy import optimize, special

from elicitation_core.distributions import shapes
from elicitation_core.distributions.families import Family
from elicitation_core.distributions.shapes import Array

# Beyond this a skew-normal cannot be told from a half-normal.
MAX_SLANT = 1000.0
# With less probability than this inside its bounds, a truncated CDF is mostly rounding error.
MIN_MASS = 1e-6
_EXACT = 1e-18
_MAX_PAIRS = 6

Start = Sequence[float]


class _Search(NamedTuple):
    """Where to start, and how the search's free coordinates become the family's parameters."""

    starts: list[Start]
    parameters: Callable[[Any], Sequence[float]]


def best_parameters(
    family: Family,
    values: Array,
    probs: Array,
    limits: tuple[float, float],
    bounds: tuple[float, float] | None,
    df: float,
) -> Sequence[float]:
    """The parameters that come closest to the points, as truncated to `bounds` if given."""
    origin, unit = family.line(*limits)
    with np.errstate(all="ignore"):
        y = (values - origin) / unit
        search = _search(
            family, np.log(y) if family.logarithmic else y, probs if unit > 0 else 1 - probs, df
        )

        def misses(free: Any) -> Any:
            parameters = search.parameters(free)
            fitted = family.cdf(values, parameters, *limits)
            if bounds:
                below, above = _mass_below(family, parameters, limits, bounds)
                fitted = (fitted - below) / (above - below if above - below > MIN_MASS else np.nan)
            # The solver wants at least as many residuals as coordinates.
            return np.append(np.where(np.isfinite(fitted), fitted - probs, 2.0), 0.0)

        best, least = search.starts[0], math.inf
        for start in search.starts:
            found, _, details, *_ = optimize.leastsq(
                # The offset keeps the solver's relative steps from vanishing near zero.
                lambda shifted: misses(shifted - 1),
                np.add(start, 1.0),
                full_output=True,
                ftol=1e-12,
                xtol=1e-12,
                maxfev=400,
                factor=1,
            )
            total = float(details["fvec"] @ details["fvec"])
            if total < least:
                best, least = (found - 1).tolist(), total
            if least < _EXACT:
                break
        return [float(parameter) for parameter in search.parameters(best)]


def _mass_below(
    family: Family,
    parameters: Sequence[float],
    limits: tuple[float, float],
    bounds: tuple[float, float],
) -> Any:
    below, above = family.cdf(np.array(bounds), parameters, *limits)
    return below if bounds[0] > limits[0] else 0.0, above if bounds[1] < limits[1] else 1.0


def _search(family: Family, y: Array, probs: Array, df: float) -> _Search:
    if family.shape is shapes.BETA:
        return _beta_search(y, probs)
    if family.shape is shapes.GAMMA:
        return _gamma_search(y, probs)
    own = (df,) if family.shape is shapes.STUDENT else ()
    lines = _lines(y, special.stdtrit(df, probs) if own else special.ndtri(probs))
    centre, spread = lines[0]
    if family.shape is shapes.SKEWNORMAL:
        return _skewnormal_search(lines)
    return _Search(
        [((location - centre) / spread, np.log(scale / spread)) for location, scale in lines],
        lambda free: (centre + spread * free[0], spread * np.exp(free[1]), *own),
    )


def _lines(y: Array, scores: Any) -> list[tuple[Any, Any]]:
    """The location and scale through pairs of points, the outermost pair first."""
    pairs = [(i, j) for i, j in combinations(range(len(y)), 2) if scores[i] != scores[j]]
    pairs.sort(key=lambda pair: pair[0] - pair[1])
    if len(pairs) > _MAX_PAIRS:
        pairs = [pairs[i] for i in np.linspace(0, len(pairs) - 1, _MAX_PAIRS).astype(int)]
    scales = [np.abs((y[j] - y[i]) / (scores[j] - scores[i])) for i, j in pairs]
    return [(y[i] - s * scores[i], s) for (i, _), s in zip(pairs, scales, strict=True)]


def _gamma_search(y: Array, probs: Array) -> _Search:
    """Searches over the mean and the shape, which are nearly independent."""
    lines = _lines(np.log(y), special.ndtri(probs))
    centre, spread = lines[0]

    def start(log_median: float, sdlog: float) -> Start:
        shape = 1 / sdlog**2 + 0.5 / (1 + sdlog / 4) / max(1, sdlog / 4)
        log_mean = log_median + np.log(shape / special.gammaincinv(shape, 0.5))
        return (log_mean - centre) / spread, np.log(shape)

    return _Search(
        [start(*line) for line in lines],
        lambda free: (np.exp(free[1]), np.exp(free[1] - centre - spread * free[0])),
    )


def _beta_search(y: Array, probs: Array) -> _Search:
    """Searches over the log-odds of the mean and the sum of the two shapes."""
    lines = _lines(special.logit(y), special.ndtri(probs))
    centre, spread = lines[0]

    def start(log_odds: float, sd: float) -> Start:
        least = 0.5 / max(1, sd / 2)
        a, b = (1 + np.exp([log_odds, -log_odds])) / sd**2 + least
        return (np.log(a / b) - centre) / spread, np.log(a + b)

    def parameters(free: Any) -> Sequence[float]:
        log_odds, size = centre + spread * free[0], np.exp(free[1])
        return size * special.expit(log_odds), size * special.expit(-log_odds)

    return _Search([*(start(*line) for line in lines), (-centre / spread, 0.0)], parameters)


def _skewnormal_search(lines: list[tuple[Any, Any]]) -> _Search:
    """Searches over the mean, the standard deviation and the slant."""
    centre, spread = lines[0]

    def parameters(free: Any) -> Sequence[float]:
        slant = min(max(np.sinh(free[2]), -MAX_SLANT), MAX_SLANT)
        shift = math.sqrt(2 / math.pi) * slant / math.hypot(1, slant)
        scale = spread * np.exp(free[1]) / math.sqrt(1 - shift**2)
        return centre + spread * free[0] - scale * shift, scale, slant

    starts: list[Start] = [
        ((location - centre) / spread, np.log(scale / spread), skew)
        for location, scale in lines[:3]
        for skew in (0.0, 1.5, -1.5, 3.5, -3.5)
    ]
    return _Search(starts, parameters)
