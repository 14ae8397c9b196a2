"""The extension method: a quantity that is judged given another, and its marginal."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy import special

from elicitation_core.arrays import Array
from elicitation_core.distributions.forms import span
from elicitation_core.distributions.sampling import Marginal, Seed, levels
from elicitation_core.errors import InputError


def check_chances(probabilities: Sequence[float]) -> None:
    if min(probabilities) < 0 or not math.isclose(sum(probabilities), 1, abs_tol=1e-9):
        raise InputError(f"The chances add up to {100 * sum(probabilities):.6g}%, not 100%.")


def extend_over_cases(
    conditionals: Sequence[Marginal],
    probabilities: Sequence[float],
    n: int = 10_000,
    seed: Seed = 1,
) -> tuple[Array, Array]:
    """Draws of the case, counted from 0, and of the quantity, given a distribution in each case."""
    if len(conditionals) != len(probabilities) or not conditionals:
        raise InputError("Give one chance for each case.")
    check_chances(probabilities)
    generator, values = np.random.default_rng(seed), np.empty(n)
    cases = np.searchsorted(np.cumsum(probabilities)[:-1], levels(n, generator))
    for case, conditional in enumerate(conditionals):
        chosen = cases == case
        values[chosen] = conditional.ppf(levels(int(chosen.sum()), generator))
    return cases.astype(float), values


def check_points(points: Sequence[float]) -> None:
    if len(points) < 2 or any(a >= b for a, b in pairwise(points)):
        raise InputError("Give at least two values of the other quantity, in rising order.")


def extend_along(
    given: Array,
    conditionals: Sequence[tuple[float, Marginal]],
    bounds: tuple[float | None, float | None] = (None, None),
    seed: Seed = 1,
) -> Array:
    """A draw of the quantity for each value `given` of another, from its distribution at a few.

    Each quantile runs straight between those values, and on beyond them. It does so on a scale
    that keeps it within its bounds: the logit with two, and the logarithm with one.
    """
    points, (low, high) = np.array([point for point, _ in conditionals]), span(*bounds)
    check_points(points.tolist())
    chances = levels(len(given), np.random.default_rng(seed))
    at_points = np.array([conditional.ppf(chances) for _, conditional in conditionals])
    left, column = np.searchsorted(points[1:-1], given), np.arange(len(given))
    share = (given - points[left]) / np.diff(points)[left]

    def straight(linked: Array) -> Array:
        return np.asarray((1 - share) * linked[left, column] + share * linked[left + 1, column])

    if math.isfinite(high - low):
        linked = special.logit(((at_points - low) / (high - low)).clip(1e-12, 1 - 1e-12))
        return np.asarray(low + (high - low) * special.expit(straight(linked)))
    for bound, sign in ((low, 1), (high, -1)):
        if math.isfinite(bound):
            linked = np.log((sign * (at_points - bound)).clip(1e-100))
            return np.asarray(bound + sign * np.exp(straight(linked).clip(max=200)))
    return straight(at_points)
