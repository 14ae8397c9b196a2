"""The search for a family's parameters: least squares on the CDF (TSD 26, equation 1).

Each shape is searched in coordinates that are standardised, so that a change of unit changes
nothing, and nearly independent, so that few steps are needed.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations
from math import exp, log
from operator import itemgetter
from typing import NamedTuple

from scipy.special import cython_special as special

from elicitation_core.distributions import shapes
from elicitation_core.distributions.descent import EXACT, Coordinates, Prediction, descend
from elicitation_core.distributions.families import Family

# A truncated fit is held to about this much probability inside its bounds. With less, its
# parameters mean nothing and its CDF is mostly rounding error.
MIN_MASS = 1e-3
# Beyond this shape, the incomplete gamma and beta functions lose their digits.
MAX_SHAPE = 1e14
_MAX_PAIRS = 16
# The logarithm of a curve's slope, over that of the line through the outermost points.
_STEEP = 2
_HALF_NORMAL_MEAN = math.sqrt(2 / math.pi)
# A shade under the half-normal's, which keeps the slant below about 1,000.
_MAX_SKEW = (1 - 2e-6) * (_HALF_NORMAL_MEAN / math.sqrt(1 - 2 / math.pi)) ** 3

_ndtr, _expit, _betainc, _stdtr = special.ndtr, special.expit, special.betainc, special.stdtr
_gammainc, _owens_t = special.gammainc, special.owens_t

StraightLine = tuple[float, float]


class _Search(NamedTuple):
    """The CDF at the points, where to start, and the parameters, in the search's coordinates."""

    curve: Prediction
    starts: Iterable[Coordinates]
    parameters: Callable[..., Sequence[float]]


def best_parameters(
    family: Family,
    points: Sequence[tuple[float, float]],
    limits: tuple[float, float],
    bounds: tuple[float, float],
    df: float,
) -> tuple[float, Sequence[float]]:
    """The least sum of squares and its parameters, for the family as truncated to `bounds`."""
    origin, unit = family.line(*limits)
    cuts = [b if limits[0] < b < limits[1] else None for b in bounds]
    if unit < 0:
        points, cuts = [(x, 1 - p) for x, p in reversed(points)], cuts[::-1]
    probs = [p for _, p in points]
    y = [(x - origin) / unit for x in (*(x for x, _ in points), *cuts) if x is not None]
    search = _search(family, list(map(log, y)) if family.logarithmic else y, probs, df)
    curve, targets = search.curve, probs
    if len(y) > len(probs):
        targets = [*probs, 0.0]
        curve = _truncated(curve, len(probs), cuts[0] is not None, cuts[1] is not None)

    # A second minimum comes from giving up on a point, which costs about its tail's square. A
    # fit that is much closer than that needs no other start.
    given_up = min(probs[0], 1 - probs[-1]) ** 2
    least, best = math.inf, None
    for start in search.starts:
        total, found = descend(curve, start, targets)
        if family.shape is shapes.SKEWNORMAL and total > EXACT and abs(found[2]) > 1.5:
            # The way to a half-normal is too flat to walk, so try the end of it.
            end = (*found[:2], math.copysign(20, found[2]))
            total, found = min((total, found), descend(curve, end, targets))
        if total < least:
            least, best = total, found
        if least < 0.02 * given_up:
            break
    if best is None:
        raise ArithmeticError("no start gave a finite curve")
    if least > 0.5 * given_up and family.shape in (shapes.GAMMA, shapes.BETA):
        # These shapes' starts only come near their two points, which can be in the wrong valley.
        exact = [_passing(curve, best, probs, *pair) for pair in _pairs(y, probs)]
        least, best = min([(least, best), *(descend(curve, start, targets) for start in exact)])
    if family.shape in (shapes.NORMAL, shapes.STUDENT) and best[1] > _STEEP:
        least, best = _about_its_median(curve, best, targets)
    if targets is not probs:
        least = sum((a - b) ** 2 for a, b in zip(curve(*best), probs, strict=False))
    return least, search.parameters(*best)


def _about_its_median(
    curve: Prediction, start: Coordinates, targets: Sequence[float]
) -> tuple[float, Coordinates]:
    """Finish a steep curve, which turns about its own median and not about the search's centre."""

    def point(shift: float, steeper: float) -> Coordinates:
        return shift + start[0] * exp(steeper), start[1] + steeper

    total, found = descend(lambda *move: curve(*point(*move)), (0.0, 0.0), targets)
    return total, point(*found)


def _truncated(curve: Prediction, size: int, from_below: bool, from_above: bool) -> Prediction:
    """`curve` gives the CDF at the points, then at whichever bounds cut into the support.

    The result gives the truncated CDF at the points, then the penalty for too little probability.
    """

    def given_inside(*point: float) -> list[float]:
        cdf = curve(*point)
        below = cdf[size] if from_below else 0.0
        mass = (cdf[-1] if from_above else 1.0) - below
        return [*((p - below) / mass for p in cdf[:size]), max(0.0, log(MIN_MASS / mass))]

    return given_inside


def _search(family: Family, y: list[float], probs: list[float], df: float) -> _Search:
    if family.shape is shapes.STUDENT:
        scores = [special.stdtrit(df, p) for p in probs]
        return _location_scale(y, scores, lambda z: _stdtr(df, z), (df,))
    scores = list(map(special.ndtri, probs))
    if family.shape is shapes.NORMAL:
        return _location_scale(y, scores, _ndtr, ())
    return {shapes.GAMMA: _gamma, shapes.BETA: _beta, shapes.SKEWNORMAL: _skewnormal}[family.shape](
        y, scores
    )


def _through(y: list[float], scores: list[float], i: int, j: int) -> StraightLine:
    scale = (y[j] - y[i]) / (scores[j] - scores[i])
    return y[i] - scale * scores[i], scale


def _outer(y: list[float], scores: list[float]) -> StraightLine:
    return _through(y, scores, 0, len(scores) - 1)


def _pairs(y: list[float], scores: list[float]) -> list[tuple[int, int]]:
    """Pairs of points that a curve can pass through, the outermost first."""
    pairs = [
        (i, j)
        for i, j in combinations(range(len(scores)), 2)
        if scores[i] < scores[j] and y[i] < y[j]
    ]
    pairs.sort(key=lambda pair: pair[0] - pair[1])
    return pairs[:: len(pairs) // _MAX_PAIRS + 1]


def _lines(y: list[float], scores: list[float]) -> Iterator[StraightLine]:
    """The location and scale through each pair. Most fits need only the first."""
    yield _outer(y, scores)
    for i, j in _pairs(y, scores)[1:]:
        yield _through(y, scores, i, j)


def _passing(
    curve: Prediction, start: Coordinates, probs: list[float], i: int, j: int
) -> Coordinates:
    """Where the curve passes through two of the points."""
    pick = itemgetter(i, j)
    return descend(lambda *point: list(pick(curve(*point))), start, pick(probs))[1]


def _location_scale(
    y: list[float], scores: list[float], cdf: Callable[[float], float], own: tuple[float, ...]
) -> _Search:
    """Searches over the score at the centre and the logarithm of its slope."""
    centre, spread = _outer(y, scores)
    z = [(value - centre) / spread for value in y]

    def curve(score: float, log_slope: float) -> list[float]:
        slope = exp(log_slope)
        return [cdf(score + slope * value) for value in z]

    def parameters(score: float, log_slope: float) -> Sequence[float]:
        scale = spread * exp(-log_slope)
        return centre - score * scale, scale, *own

    starts = (((centre - at) / scale, log(spread / scale)) for at, scale in _lines(y, scores))
    return _Search(curve, starts, parameters)


def _shape(logarithm: float) -> float:
    if (shape := exp(logarithm)) > MAX_SHAPE:
        raise OverflowError("the shape is too large")
    return shape


def _gamma(y: list[float], scores: list[float]) -> _Search:
    """Searches over the logarithms of the mean and of the shape."""
    logs = list(map(log, y))
    centre, spread = _outer(logs, scores)

    def parameters(place: float, log_shape: float) -> Sequence[float]:
        return _shape(log_shape), exp(log_shape - centre - spread * place)

    def curve(place: float, log_shape: float) -> list[float]:
        shape, rate = parameters(place, log_shape)
        return [_gammainc(shape, rate * value) for value in y]

    def start(log_median: float, sdlog: float) -> Coordinates:
        shape = 1 / sdlog**2 + 0.5 / (1 + sdlog / 4) / max(1, sdlog / 4)
        log_mean = log_median + log(shape / (special.gammaincinv(shape, 0.5) or 1e-300))
        return (log_mean - centre) / spread, log(shape)

    return _Search(curve, (start(*line) for line in _lines(logs, scores)), parameters)


def _beta(y: list[float], scores: list[float]) -> _Search:
    """Searches over the log-odds of the mean and the logarithm of the two shapes' sum."""
    logits = [log(value / (1 - value)) for value in y]
    centre, spread = _outer(logits, scores)

    def parameters(place: float, log_size: float) -> Sequence[float]:
        log_odds, size = centre + spread * place, _shape(log_size)
        return size * _expit(log_odds), size * _expit(-log_odds)

    def curve(place: float, log_size: float) -> list[float]:
        a, b = parameters(place, log_size)
        return [_betainc(a, b, value) for value in y]

    def starts() -> Iterator[Coordinates]:
        for log_odds, sd in _lines(logits, scores):
            least, odds = 0.5 / max(1, sd / 2), exp(min(max(log_odds, -50), 50))
            a, b = (1 + odds) / sd**2 + least, (1 + 1 / odds) / sd**2 + least
            yield (log(a / b) - centre) / spread, log(a + b)
        yield -centre / spread, 0.0

    return _Search(curve, starts(), parameters)


def _skewnormal(y: list[float], scores: list[float]) -> _Search:
    """Searches over the mean, the standard deviation and the skewness.

    Unlike the slant, the skewness moves the curve at a steady rate as it passes through zero.
    """
    centre, spread = _outer(y, scores)
    z = [(value - centre) / spread for value in y]

    def standard(mean: float, log_sd: float, skew: float) -> tuple[float, float, float]:
        offset, sd = math.cbrt(_MAX_SKEW * math.tanh(skew)), exp(log_sd)
        stretch = math.hypot(1, offset)
        delta = offset / stretch / _HALF_NORMAL_MEAN
        return mean - sd * offset, sd * stretch, delta / math.sqrt(1 - delta * delta)

    def curve(mean: float, log_sd: float, skew: float) -> list[float]:
        location, scale, slant = standard(mean, log_sd, skew)
        return [_ndtr(x := (value - location) / scale) - 2 * _owens_t(x, slant) for value in z]

    def parameters(mean: float, log_sd: float, skew: float) -> Sequence[float]:
        location, scale, slant = standard(mean, log_sd, skew)
        return centre + spread * location, spread * scale, slant

    def starts() -> Iterator[Coordinates]:
        yield 0.0, 0.0, 0.0
        for at, scale in _lines(y, scores):
            for side in (1, -1):
                yield (at + 0.1 * side * scale - centre) / spread, log(scale / spread), 2.0 * side

    return _Search(curve, starts(), parameters)
