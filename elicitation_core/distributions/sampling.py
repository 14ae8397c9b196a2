"""Seeded draws that follow their distributions closely."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike

from elicitation_core.arrays import Array

Seed = int | Sequence[int] | np.random.Generator | None


class Marginal(Protocol):
    def ppf(self, q: ArrayLike) -> Any: ...


def levels(n: int, generator: np.random.Generator) -> Array:
    """One level from each of n equally likely strata, in random order."""
    return np.asarray((generator.permutation(n) + generator.uniform(1e-6, 1 - 1e-6, n)) / n)


def draw(marginal: Marginal, n: int, generator: np.random.Generator) -> Array:
    return np.asarray(marginal.ppf(levels(n, generator)), dtype=float)
