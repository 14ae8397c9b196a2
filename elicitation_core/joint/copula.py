"""Correlated quantities: a Gaussian copula from concordance probabilities."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from elicitation_core.arrays import Array
from elicitation_core.distributions.sampling import Marginal, Seed, correlation_of, levels
from elicitation_core.errors import InputError
from elicitation_core.numbers import number

_LEAST_EIGENVALUE = 1e-9


class IncoherentError(InputError):
    """Raised when no joint distribution has the given concordances.

    Attributes:
        message: What is wrong, as `str(error)` gives it.
        nearest: The nearest matrix of concordances that is possible.
    """

    def __init__(self, message: str, nearest: Array) -> None:
        super().__init__(message)
        self.nearest = nearest


def as_matrix(pairs: Sequence[float]) -> Array:
    """Build a symmetric matrix from its pairs: first with second, first with third, and so on."""
    size = math.isqrt(2 * len(pairs)) + 1
    matrix, upper = np.ones((size, size)), np.triu_indices(size, 1)
    matrix[upper] = matrix.T[upper] = pairs
    return matrix


def as_pairs(matrix: Array) -> list[float]:
    """Return the entries above a matrix's diagonal, in the order that `as_matrix` takes them."""
    return list(matrix[np.triu_indices(len(matrix), 1)].tolist())


def _holds(concordance: Array) -> bool:
    """Return whether some joint distribution has these concordances."""
    return bool(np.linalg.eigvalsh(correlation_of(concordance))[0] > _LEAST_EIGENVALUE)


def _nearest(concordance: Array) -> Array:
    """Return the nearest possible concordances in whole percentages, by alternating projections."""
    current, correction = correlation_of(concordance), np.zeros_like(concordance)
    for _ in range(200):
        shifted = current - correction
        values, vectors = np.linalg.eigh(shifted)
        current = vectors * values.clip(0) @ vectors.T
        correction = current - shifted
        np.fill_diagonal(current, 1)
    excess = as_pairs(np.arcsin(current.clip(-1, 1)) / np.pi)
    # That matrix is on the very edge, so it is drawn in until it survives the rounding.
    for keep in np.linspace(1, 0, 201):
        matrix = as_matrix(np.round(0.5 + np.multiply(excess, keep), 2).tolist())
        if _holds(matrix):
            break
    return matrix


def _explanation(concordance: Array, names: Sequence[str]) -> str:
    """Return a sentence naming three concordances that contradict each other, if any do."""
    for trio in combinations(range(len(names)), 3):
        if not _holds(concordance[np.ix_(trio, trio)]):
            a, b, c = (f"“{names[i]}”" for i in trio)
            first, second, third = (100 * p for p in as_pairs(concordance[np.ix_(trio, trio)]))
            low, high = abs(first + second - 100), 100 - abs(first - second)
            return (
                f"With {number(first)}% for {a} and {b}, and {number(second)}% for {a} and {c}, "
                f"the chance for {b} and {c} must be above {number(round(low, 6))}% and below "
                f"{number(high)}%, not {number(third)}%."
            )
    return "Any three of them could, but not all at once."


def check(concordance: Array, names: Sequence[str]) -> None:
    """Refuse concordances that are malformed or that no joint distribution could have."""
    if concordance.shape != (len(names),) * 2 or not np.allclose(concordance, concordance.T):
        raise InputError(
            "The concordances must be a symmetric matrix, with a row for each quantity."
        )
    if not all(0 < p < 1 for p in as_pairs(concordance)) or (np.diag(concordance) != 1).any():
        raise InputError("A concordance probability must be above 0% and below 100%.")
    if not _holds(concordance):
        message = f"These cannot all be true. {_explanation(concordance, names)}"
        raise IncoherentError(message, _nearest(concordance))


@dataclass(frozen=True, eq=False)
class Copula:
    """Marginal distributions joined by a Gaussian copula with this correlation matrix."""

    marginals: Sequence[Marginal]
    correlation: Array

    def rvs(self, size: int, random_state: Seed = None) -> Array:
        """Return joint samples, with a row for each draw and a column for each quantity."""
        generator = np.random.default_rng(random_state)
        independent = special.ndtri([levels(size, generator) for _ in self.marginals])
        joined = special.ndtr(np.linalg.cholesky(self.correlation) @ independent)
        rows = zip(self.marginals, joined.clip(1e-12, 1 - 1e-12), strict=True)
        return np.column_stack([marginal.ppf(row) for marginal, row in rows])


def gaussian_copula(marginals: Sequence[Marginal], concordance: ArrayLike) -> Copula:
    """Join distributions by a Gaussian copula, as the SHELF R package's `copulaSample` does.

    A concordance c gives the correlation sin(π(c − ½)).

    Args:
        marginals: Each quantity's distribution: anything with a `ppf`.
        concordance: A matrix of the chances that two quantities fall on the same side of their
            medians. For two quantities it can be a number.

    Returns:
        The joint distribution, with `correlation` and `rvs(size, random_state)`.

    Raises:
        IncoherentError: If no joint distribution has these concordances.

    >>> from scipy.stats import norm
    >>> round(float(gaussian_copula([norm(), norm()], 0.75).correlation[0, 1]), 4)
    0.7071
    """
    matrix = np.asarray(concordance, dtype=float)
    matrix = matrix if matrix.ndim else as_matrix([float(matrix)])
    check(matrix, [f"quantity {n}" for n in range(1, len(marginals) + 1)])
    return Copula(marginals, correlation_of(matrix))
