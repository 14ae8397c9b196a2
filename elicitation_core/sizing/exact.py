"""Power for yes-or-no outcomes, summed over every result, where counts are too few to be normal.

A table is worked out once for each size, on a grid of probabilities, and read for each draw.
"""

from functools import lru_cache

import numpy as np
from scipy import ndimage, special

from elicitation_core.arrays import Array

# It is used up to this expected count, which all but never gives more than `_MOST`.
FEW, _MOST, _STEPS = 100, 170, 128


def critical(alpha: float) -> float:
    return float(special.ndtri(1 - alpha / 2))


def _top(n: int) -> float:
    return min(1, FEW / n)


def _grid(top: float) -> Array:
    """Probabilities up to `top`, evenly spaced on the scale where a count's variance is fixed."""
    return np.asarray(np.sin(np.linspace(0, np.arcsin(np.sqrt(top)), _STEPS + 1)) ** 2)


def _read(table: Array, *axes: tuple[Array, float]) -> Array:
    places = [_STEPS * np.arcsin(np.sqrt(x)) / np.arcsin(np.sqrt(top)) for x, top in axes]
    return np.asarray(ndimage.map_coordinates(table, places, order=1, mode="nearest"))


def _chances(n: int) -> Array:
    """Of each count, for each probability on the grid."""
    at_most = special.bdtr(np.arange(min(n, _MOST) + 1), n, _grid(_top(n))[:, None])
    return np.diff(at_most, prepend=0)


@lru_cache(maxsize=8)
def _given_discordant(alpha: float) -> Array:
    """McNemar's power, by the number of discordant pairs and the share that go the first way."""
    pairs = np.arange(_MOST + 1)[:, None]
    most = np.floor((pairs + critical(alpha) * np.sqrt(pairs)) / 2)
    return np.asarray(special.bdtrc(np.minimum(most, pairs), pairs, _grid(1)))


@lru_cache(maxsize=256)
def _paired(n: int, alpha: float) -> Array:
    chances = _chances(n)
    return chances @ _given_discordant(alpha)[: chances.shape[1]]


@lru_cache(maxsize=256)
def _unpaired(n: int, alpha: float) -> Array:
    chances = _chances(n)
    counts = np.arange(chances.shape[1])
    total = counts[:, None] + counts
    is_significant = counts[:, None] - counts > critical(alpha) * np.sqrt(total - total**2 / 2 / n)
    return np.asarray(chances @ is_significant @ chances.T)


def paired(n: int, more: Array, fewer: Array, alpha: float, otherwise: Array) -> Array:
    """The chance that McNemar's test finds the first discordant share the greater."""
    discordant = (more + fewer).clip(1e-300, 1)
    few, found = discordant <= _top(n), otherwise.copy()
    lean = (more / discordant).clip(0, 1)
    found[few] = _read(_paired(n, alpha), (discordant[few], _top(n)), (lean[few], 1))
    return found


def unpaired(n: int, more: Array, fewer: Array, alpha: float, otherwise: Array) -> Array:
    """The chance that the chi-square test finds the first proportion the greater."""
    # Counting whichever outcome is rarer gives the same test.
    a, b = np.where(more + fewer > 1, [1 - fewer, 1 - more], [more, fewer])
    few, found = np.maximum(a, b) <= _top(n), otherwise.copy()
    found[few] = _read(_unpaired(n, alpha), (a[few], _top(n)), (b[few], _top(n)))
    return found
