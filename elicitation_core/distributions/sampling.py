"""Stratified random sampling, whose draws follow their distribution closely."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike

from elicitation_core.arrays import Array

Seed = int | Sequence[int] | np.random.Generator | None


class Marginal(Protocol):
    """Any distribution that has a quantile function."""

    def ppf(self, q: ArrayLike) -> Any:
        """Return the quantile at each probability `q`."""


def levels(n: int, generator: np.random.Generator) -> Array:
    """Return one random probability from each of `n` equal strata of 0 to 1, in random order."""
    return np.asarray((generator.permutation(n) + generator.uniform(1e-6, 1 - 1e-6, n)) / n)


def draw(marginal: Marginal, n: int, generator: np.random.Generator) -> Array:
    """Return a stratified random sample of size `n` from a distribution."""
    return np.asarray(marginal.ppf(levels(n, generator)), dtype=float)


def correlation_of(concordance: ArrayLike) -> Array:
    """Return the Gaussian correlation, sin(π(c − ½)), for each concordance probability c."""
    return np.asarray(np.sin(np.pi * (np.asarray(concordance, dtype=float) - 0.5)))
