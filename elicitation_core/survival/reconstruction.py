"""Patient-level data from a digitised curve and numbers at risk.

The method is that of Guyot, Ades, Ouwens and Welton (BMC Med Res Methodol, 2012).
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import isotonic_regression

from elicitation_core.arrays import Array
from elicitation_core.errors import InputError
from elicitation_core.model import Model
from elicitation_core.numbers import percent
from elicitation_core.survival.arm import Arm
from elicitation_core.survival.kaplan_meier import kaplan_meier

MAX_POINTS, MAX_PATIENTS, MAX_COUNTS = 5000, 100_000, 200
# A slip of the hand can put a point this far out, as a share of its axis.
_SLIP = 0.05
# Points down one vertical step can be this far apart in time, as a share of the time axis.
_WOBBLE = 0.02
# A smaller rise than this is put down to the thickness of the line.
_LINE_WIDTH = 0.01
# Rounding at each step of the curve can put the total of events out by one, or by this share.
_EVENTS_SLACK = 0.02
# A curve that is clicked only at its steps runs on level, but not to so many times its length
# that the numbers at risk are more likely to be in another unit.
_LEVEL_REACH = 2


class Digitised(Model):
    """The points as traced, with survival from 0 to 1, and how well the reconstruction fits."""

    times: tuple[float, ...]
    survival: tuple[float, ...]
    largest_error: float
    risk_times: tuple[float, ...]
    at_risk: tuple[int, ...]

    @property
    def fits_poorly(self) -> bool:
        """Return whether the rebuilt curve strays over 2 percentage points from the tracing."""
        return self.largest_error > 0.02


@dataclass(frozen=True)
class Reconstruction:
    """A reconstructed arm, and the digitised data that it was built from."""

    arm: Arm
    digitised: Digitised


class _Stretch(NamedTuple):
    """What happened in one interval, and how the arm stood at its end."""

    deaths: list[tuple[float, int]]
    censored: Array
    left: int
    survival: float
    error: float

    @property
    def events(self) -> int:
        return sum(count for _, count in self.deaths)


def reconstruct_survival(
    times: ArrayLike,
    survival: ArrayLike,
    risk_times: Sequence[float],
    at_risk: Sequence[float],
    events: int | None = None,
) -> Reconstruction:
    """Rebuild patient-level data from a published curve (Guyot, Ades, Ouwens and Welton, 2012).

    Censoring is spread evenly within each interval, in the amount that meets the next number at
    risk. Events are placed where the curve falls. After its last point, the curve stays level for
    as long as patients are at risk.

    Args:
        times, survival: The traced points, with survival in percent or from 0 to 1.
        risk_times, at_risk: The published numbers at risk, starting at time zero.
        events: The reported total, which settles the censoring after the last number at risk.
            A total that cannot be met is refused.

    Returns:
        The `arm`, and `digitised`, whose `largest_error` is the widest gap from a traced point.

    >>> found = reconstruct_survival([0, 3, 6], [100, 90, 70], [0], [10])
    >>> found.arm, round(found.digitised.largest_error, 9)
    (<Arm: 10 patients, 3 events>, 0.0)
    """
    t, traced = _points(times, survival)
    starts, counts = _numbers_at_risk(risk_times, at_risk, t[-1])
    last = max(t[-1], starts[-1])
    if events is not None and not 0 <= events <= counts[0]:
        raise InputError(f"The number of events must be from 0 to the {counts[0]:,} patients.")
    level = isotonic_regression(traced, increasing=False).x
    # Only a point at which the curve falls can be an event, and every curve starts at the top.
    falls = (np.diff(np.where(t > 0, level, 1), prepend=1) < 0) & (t > 0)
    drops = np.column_stack([t, level])[falls]

    done: list[_Stretch] = []
    for i, (start, end) in enumerate(pairwise([*starts, last])):
        is_last = i == len(starts) - 1
        inside = drops[(drops[:, 0] >= start) & ((drops[:, 0] < end) | is_last)]
        n, before = (done[-1].left, done[-1].survival) if done else (counts[0], 1.0)
        walk = partial(_walk, inside.tolist(), start, end, n, before)
        if not is_last:
            done.append(_matching(walk, n, counts[i + 1], lambda stretch: stretch.left))
        elif events is not None:
            wanted = events - sum(stretch.events for stretch in done)
            done.append(_matching(walk, n, wanted, lambda stretch: stretch.events))
        else:
            lost = sum(len(stretch.censored) for stretch in done)
            usual = min(n, round(lost * (end - start) / start)) if start else 0
            # At the earlier rate of censoring, unless that leaves too few to draw the curve.
            tries = [walk(round(usual * share)) for share in np.linspace(1, 0, 11)]
            near = max(0.01, min(stretch.error for stretch in tries))
            done.append(next(stretch for stretch in tries if stretch.error <= near))

    died = [time for stretch in done for time, count in stretch.deaths for _ in range(count)]
    lost_at = np.concatenate([*(s.censored for s in done), np.full(done[-1].left, last)])
    if len(lost_at) and lost_at.max() >= max(died, default=0):
        # The published curve ends when its last patient leaves.
        lost_at[lost_at.argmax()] = last
    arm = Arm([*died, *lost_at], [1] * len(died) + [0] * len(lost_at))
    _check_counts(arm, starts, counts, events)
    digitised = Digitised(
        times=t.tolist(),
        survival=traced.tolist(),
        largest_error=_largest_error(arm, t, traced),
        risk_times=starts,
        at_risk=counts,
    )
    return Reconstruction(arm, digitised)


def _check_counts(arm: Arm, starts: list[float], counts: list[int], events: int | None) -> None:
    """Refuse patients who do not match the published numbers."""
    for time, published in zip(starts, counts, strict=True):
        left = int((arm.time >= time).sum())
        if published - left > max(1, _SLIP * counts[0]):
            raise InputError(
                f"The traced curve implies that {left:,} patients are at risk at time {time:g}, "
                f"but the numbers at risk say {published:,}. Check that they are for this arm, "
                "and use the same unit of time as the curve."
            )
    if events is not None and abs(arm.events - events) > max(1, _EVENTS_SLACK * events):
        raise InputError(
            f"This curve and its numbers at risk cannot give {events:,} events: the nearest is "
            f"{arm.events:,}. Check that the total is for this arm, endpoint and data cut."
        )


def _points(times: ArrayLike, survival: ArrayLike) -> tuple[Array, Array]:
    """Return the traced points in order of time, with survival from 0 to 1, or refuse them."""
    t, s = np.asarray(times, dtype=float), np.asarray(survival, dtype=float)
    if t.shape != s.shape or t.ndim != 1 or not 2 <= len(t) <= MAX_POINTS:
        raise InputError(f"A curve needs 2 to {MAX_POINTS:,} points, each a time and a survival.")
    if not (np.isfinite(t).all() and np.isfinite(s).all() and t.max() > 0):
        raise InputError("Every point needs two numbers, and the curve must go beyond time zero.")
    s = s / 100 if s.max() > 1 + _SLIP else s
    if t.min() < -_SLIP * t.max() or s.min() < -_SLIP or s.max() > 1 + _SLIP:
        raise InputError("Times cannot be negative, and survival must be between 0 and 100%.")
    t, s = t.clip(0), s.clip(0, 1)
    order = np.lexsort((-s, t))
    t, s = t[order], s[order]
    # Each point is compared with those that are too early to be on the same vertical step.
    earlier = np.searchsorted(t, t - _WOBBLE * t[-1])
    rise = s - np.append(1, np.minimum.accumulate(s))[earlier]
    if rise.max() > _SLIP:
        raise InputError(
            f"The curve rises, to {percent(s[rise.argmax()])} at time {t[rise.argmax()]:g}. "
            "Survival can only fall: check for stray points, a second curve, or a curve of events."
        )
    s = _steps_in_order(t, s, earlier.tolist())
    if s[0] < 0.5:
        raise InputError(f"The curve starts at {percent(s[0])}. Trace it from the top, near 100%.")
    return t, s


def _steps_in_order(times: Array, survival: Array, earlier: Sequence[int]) -> Array:
    """Return survival with the points down each vertical step put in order, from top to bottom.

    Such points differ in time only by chance, so sorting by time shuffles them. Two points are
    taken to be shuffled if the later one is higher by more than it is later, as shares of the
    axes. `earlier` counts, for each point, those that are too early to be on its step.
    """
    joins_next = np.zeros(len(times), dtype=bool)
    for last, first in enumerate(earlier):
        rises = survival[last] - survival[first:last]
        gaps = (times[last] - times[first:last]) / times[-1]
        shuffled = np.flatnonzero(rises > np.maximum(gaps, _LINE_WIDTH))
        if shuffled.size:
            joins_next[first + shuffled[0] : last] = True
    steps = np.cumsum(np.append(False, ~joins_next[:-1]))
    return survival[np.lexsort((-survival, steps))]


def _numbers_at_risk(
    times: Sequence[float], counts: Sequence[float], end: float
) -> tuple[list[float], list[int]]:
    if len(times) != len(counts) or not 0 < len(times) <= MAX_COUNTS:
        raise InputError(
            f"There are {len(times)} times and {len(counts)} numbers at risk. Give one number for "
            f"each time, and at most {MAX_COUNTS}."
        )
    if times[0] != 0 or not all(a < b for a, b in pairwise(times)):
        raise InputError("The times of the numbers at risk must start at 0, and rise.")
    whole = all(0 <= n <= MAX_PATIENTS and n == int(n) for n in counts)
    if not (whole and counts[0]) or any(a < b for a, b in pairwise(counts)):
        raise InputError(
            f"Numbers at risk must be whole, start between 1 and {MAX_PATIENTS:,}, and never rise."
        )
    late = [time for time, n in zip(times, counts, strict=True) if n and time > _LEVEL_REACH * end]
    if late:
        raise InputError(
            f"Patients are still at risk at {late[0]:g}, but the curve ends at {end:g}. Check "
            "that both use the same unit of time. If the curve stays level, add a point at its end."
        )
    kept = [
        (float(time), int(n)) for time, n in zip(times, counts, strict=True) if n or time <= end
    ]
    return [time for time, _ in kept], [n for _, n in kept]


def _walk(
    drops: list[list[float]], start: float, end: float, n: int, survival: float, lost: int
) -> _Stretch:
    """Follow the curve through one interval, with `lost` patients censored at even spacings."""
    leaving = np.linspace(start, end, lost + 2)[1:-1]
    due = np.searchsorted(leaving, [time for time, _ in drops]).tolist()
    deaths, gone, error = [], 0, 0.0
    for (time, level), by_now in zip(drops, due, strict=True):
        censored = min(n, by_now - gone)
        n, gone = n - censored, gone + censored
        died = round(n * (1 - level / survival)) if n else 0
        if died > 0:
            survival, n = survival * (1 - died / n), n - died
            deaths.append((time, died))
        error = max(error, abs(survival - level))
    after = min(n, lost - gone)
    return _Stretch(deaths, leaving[: gone + after], n - after, survival, error)


def _matching(
    walk: Callable[[int], _Stretch], most: int, wanted: int, count: Callable[[_Stretch], int]
) -> _Stretch:
    """Return the stretch whose censoring brings a count nearest to `wanted`.

    The count must fall as censoring grows.
    """
    low, high = 0, most
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if count(walk(middle)) > wanted else (low, middle)
    # Rounding makes the count a little uneven, so look around.
    nearby = map(walk, range(max(0, low - 3), min(most, high + 3) + 1))
    return min(nearby, key=lambda stretch: (abs(count(stretch) - wanted), stretch.error))


def _largest_error(arm: Arm, times: Array, traced: Array) -> float:
    """Return the largest vertical gap from a point to the curve, which includes its steps."""
    curve = kaplan_meier(arm)
    heights = np.append(1, curve.survival)
    top = heights[np.searchsorted(curve.times, times)]
    bottom = heights[np.searchsorted(curve.times, times, side="right")]
    return float(np.abs(traced - traced.clip(bottom, top)).max())
