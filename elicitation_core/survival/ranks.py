"""Pairing of two samples by reordering one, so that neither distribution changes."""

import heapq
from collections import deque
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy import special

from elicitation_core.arrays import Array

Rows = NDArray[np.intp]


def ranks(values: Array) -> Rows:
    """Return each value's rank, from 0 for the smallest. Ties keep their order."""
    return _inverse(_rising(values))


def _rising(values: Array) -> Rows:
    """Return the order that sorts these values. Ties keep their order."""
    # A stable sort takes three times as long, and matters only if there are ties.
    order = values.argsort()
    ordered = values[order]
    return order if np.all(ordered[:-1] < ordered[1:]) else values.argsort(kind="stable")


def _inverse(order: Rows) -> Rows:
    """Return the place of each row in an order of the rows."""
    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    return places


def normal_scores(rows: Rows) -> Array:
    """Return the standard normal quantile that corresponds to each of these ranks."""
    return _normal_quantiles(len(rows))[rows]


@lru_cache(4)
def _normal_quantiles(n: int) -> Array:
    return np.asarray(special.ndtri((np.arange(n) + 0.5) / n))


def joined(leader: Rows, correlation: float, generator: np.random.Generator) -> Rows:
    """Draw ranks that are correlated with the `leader` ranks through a Gaussian copula."""
    n, scores = len(leader), normal_scores(leader)
    return ranks(correlation * scores + np.sqrt(1 - correlation**2) * generator.normal(size=n))


def swapped(
    values: Array, limits: Array, generator: np.random.Generator, least_excess: bool = False
) -> Rows:
    """Return which value each row takes, so that as few as possible are above their row's limit.

    From the highest value down, one that is too high for its row is swapped with the lower value
    of a row, chosen at random, that can take it. One that no row can take goes to the lowest limit,
    where it costs no other value its place or, with `least_excess`, to the highest.

    >>> swapped(np.array([3.0, 1, 2]), np.array([1.0, 5, 2]), np.random.default_rng(1)).tolist()
    [1, 0, 2]
    """
    n = len(values)
    if np.all(values <= limits):
        return np.arange(n)
    held, holder, is_settled = list(range(n)), list(range(n)), [False] * n
    waiting, able = deque[int](limits.argsort().tolist()), list[int]()
    value, limit, chances = values.tolist(), limits.tolist(), generator.random(n).tolist()

    def partner(wanted: float) -> int:
        while waiting and limit[waiting[-1]] >= wanted:
            able.append(waiting.pop())
        if not able:
            return waiting.pop() if least_excess else waiting.popleft()
        # Each row leaves the list once, so there is a chance for each.
        at = int(chances.pop() * len(able))
        able[at], able[-1] = able[-1], able[at]
        return able.pop()

    for each in (-values).argsort(kind="stable").tolist():
        row = holder[each]
        if value[each] > limit[row]:
            other = partner(value[each])
            while is_settled[other]:
                other = partner(value[each])
            held[row], held[other] = held[other], each
            holder[held[row]], row = row, other
        is_settled[row] = True
    return np.array(held)


def swapped_with_neighbours(values: Array, limits: Array, least_excess: bool = False) -> Rows:
    """Return which value each row takes, as `swapped` does, but changing the ranks least.

    From the highest down, each value goes to the highest-ranked row that can take it. So a row
    whose value is too high slips down to the first that it allows, and those passed move up one.

    >>> swapped_with_neighbours(np.array([4.0, 3, 2, 1]), np.array([2.0, 5, 5, 5])).tolist()
    [2, 0, 1, 3]
    """
    held = np.arange(len(values))
    if np.all(values <= limits):
        return held
    falling = _rising(-values)
    place, row_at = _inverse(falling).tolist(), falling.tolist()
    waiting, able = deque[int](limits.argsort().tolist()), list[int]()
    limit, takers = limits.tolist(), []
    for value in values[falling][: np.sum(values > limits.min())].tolist():
        while waiting and limit[waiting[-1]] >= value:
            heapq.heappush(able, place[waiting.pop()])
        if able:
            takers.append(row_at[heapq.heappop(able)])
        else:
            takers.append(waiting.pop() if least_excess else waiting.popleft())
    # Any row can take the values that are left, so these go in rank order.
    taken, is_left = np.array(takers, dtype=np.intp), np.ones(len(values), dtype=bool)
    is_left[taken] = False
    held[np.append(taken, falling[is_left[falling]])] = falling
    return held


def matched(rows: Array, wanted: Array) -> Rows:
    """Return the order that gives two columns of `rows` nearly the ranks of those of `wanted`.

    Both are split into bands by the first column, and matched within each by the second.
    """
    n = len(rows)
    # This many bands loses about as little of either column's correlation.
    bands = round(n**0.4)
    own, theirs = (
        np.lexsort((each[:, 1], ranks(each[:, 0]) * bands // n)) for each in (rows, wanted)
    )
    return np.asarray(own[theirs.argsort()])
