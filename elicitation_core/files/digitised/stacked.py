"""Separation of curves that are listed one after another, with no column to name them."""

from collections.abc import Collection
from itertools import pairwise

import numpy as np

from elicitation_core.survival.reconstruction import MAX_POINTS

# A time, and survival from 0 to 1.
Point = tuple[float, float]
# How far a click can miss the line, as a share of the survival axis.
_MISS = 0.01


def stacked_curves(points: list[Point], headed: Collection[int]) -> list[list[Point]]:
    """Split points into curves where the times start again.

    Points that were clicked afterwards, to fill in a curve, stay with it. `headed` holds the
    indices of the points before which the file repeats its header.
    """
    times = [time for time, _ in points]
    last = max(times, default=0)
    starts = [
        i
        for i, (a, b) in enumerate(pairwise(times), 1)
        if (b < a / 2 and a > last / 5) or (b < a and i in headed)
    ]
    edges = [*starts, len(points)]
    curves = [points[: edges[0]]]
    for start, end in pairwise(edges):
        run, curve = points[start:end], curves[-1]
        both_go_forward = run[0] < run[-1] and len(curve) > 1 and curve[0][0] <= last / 2
        if start in headed or (both_go_forward and not _fills_in(run, curve)):
            curves.append(run)
        else:
            curve.extend(run)
    return curves


def _fills_in(run: list[Point], curve: list[Point]) -> bool:
    """Return whether a run of points adds to a curve: they are few, and all lie on it."""
    if not 2 * len(run) < len(curve) <= MAX_POINTS:
        return False
    times, survival = np.transpose(curve)
    if run[0][0] <= times.min() + _MISS * times.max() and abs(run[0][1] - survival.max()) < _MISS:
        # Nobody clicks the start of the same curve twice.
        return False
    for time, share in run:
        highest = survival[times < time].min(initial=1)
        lowest = survival[times > time].max(initial=0)
        if not lowest - _MISS <= share <= highest + _MISS:
            return False
    return True
