"""The type of an array of numbers, and bisection over one."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def invert(cdf: Callable[[Array], Array], probs: Array, low: Array, high: Array) -> Array:
    """The smallest x in [low, high] at which cdf(x) reaches each probability, by bisection."""
    for _ in range(200):
        middle = low / 2 + high / 2
        if not np.any((low < middle) & (middle < high)):
            break
        below = cdf(middle) < probs
        low, high = np.where(below, middle, low), np.where(below, high, middle)
    return high
