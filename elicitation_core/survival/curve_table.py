"""A survival curve that was fitted elsewhere, and its draws, as a table small enough to store."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import model_validator

from elicitation_core.errors import InputError
from elicitation_core.model import Model

MAX_DRAWS, MAX_TIMES, TOLERANCE = 1000, 150, 1e-4
# Where survival is tiny, any hazard would meet the tolerance. So it is also kept within this share
# of itself.
TAIL_TOLERANCE = 0.01
# What numerical integration can leave in a curve that is given to many decimals.
NOISE = 1e-6
Array = NDArray[np.float64]


class CurveValueError(InputError):
    """Raised for a bad value at times[`row`], in draws[`draw`] or, if that is None, in `best`."""

    def __init__(self, problem: str, row: int, draw: int | None = None) -> None:
        super().__init__(f"Row {row + 1}{'' if draw is None else f', draw {draw + 1}'}: {problem}")
        self.problem, self.row, self.draw = problem, row, draw


class CurveTable(Model):
    """Survival at some `times`, with a constant hazard between them. Make one with `of`.

    `best` is the best estimate, and `draws` has a row for each draw that was kept out of
    `draws_given`. No value that was given for them is further than `largest_error` from the table.

    >>> table = CurveTable.of([1, 2, 3], [0.5, 0.25, 0.2])
    >>> table.times, table.best
    ((0.0, 2.0, 3.0), (1.0, 0.25, 0.2))
    """

    times: tuple[float, ...]
    best: tuple[float, ...]
    draws: tuple[tuple[float, ...], ...] = ()
    largest_error: float = 0
    draws_given: int = 0

    @model_validator(mode="after")
    def _holds_survival_curves(self) -> Self:
        if len(self.times) < 2 or self.times[0] != 0 or np.any(np.diff(self.times) <= 0):
            raise InputError("A curve needs two or more times, which rise from 0.")
        if any(len(curve) != len(self.times) for curve in (self.best, *self.draws)):
            raise InputError("Every curve needs one value for each time.")
        curves = np.array([self.best, *self.draws])
        if np.any(curves[:, 0] != 1) or np.any(np.diff(curves) > 0) or np.any(curves <= 0):
            raise InputError("Survival must start at 1, never rise, and stay above 0.")
        return self

    @classmethod
    def of(
        cls, times: ArrayLike, best: ArrayLike | None = None, draws: ArrayLike | None = None
    ) -> Self:
        """Check curves, and return a table with only the times needed to give them within 0.0001.

        Args:
            times: Rising times, zero or more. Time 0 is added if it is missing.
            best: Survival at each time, from 0 to 1. The default is the draws' median.
            draws: A row of survival for each draw. The first 1,000 are kept.
        """
        at, given = _arrays(times, best, draws)
        _check_times(at)
        _check_survival(at, given, has_best=best is not None)
        if best is None:
            given = np.vstack([np.median(given, axis=0), given])
        count, given = len(given) - 1, given[: MAX_DRAWS + 1]
        if at[0] > 0:
            at, given = np.insert(at, 0, 0), np.insert(given, 0, 1, axis=1)
        logs = _log_survival(at, given)
        kept = _thinned(at, logs, given)
        stored = _rounded(np.exp(logs[:, kept]), 7)
        read = np.exp([np.interp(at, at[kept], curve) for curve in np.log(stored)])
        return cls(
            times=at[kept].tolist(),
            best=stored[0].tolist(),
            draws=stored[1:].tolist(),
            largest_error=float(f"{np.abs(read - given).max():.3g}"),
            draws_given=count,
        )


def _rounded(values: Array, figures: int) -> Array:
    return np.reshape([float(f"{v:.{figures}g}") for v in values.ravel().tolist()], values.shape)


def _arrays(
    times: ArrayLike, best: ArrayLike | None, draws: ArrayLike | None
) -> tuple[Array, Array]:
    """Return the times, and a row for each curve with any best estimate first."""
    try:
        at = np.array(times, dtype=float)
        rows = [] if draws is None else list(np.array(draws, dtype=float))
        given = np.array(rows if best is None else [best, *rows], dtype=float)
    except (TypeError, ValueError):
        at = given = np.empty(0)
    if at.ndim != 1 or given.shape[1:] != at.shape or not at.any():
        raise InputError(
            "Give a deterministic curve, probabilistic samples or both, each with one number for "
            "each time. At least one time must be after 0."
        )
    return _rounded(at, 10), given


def _check_times(times: Array) -> None:
    for row in np.flatnonzero(~np.isfinite(times) | (times < 0)).tolist():
        raise CurveValueError(f"the time is {times[row]:g}. It must be zero or more.", row)
    for row in np.flatnonzero(np.diff(times) <= 0).tolist():
        raise CurveValueError(
            f"time {times[row + 1]:g} follows time {times[row]:g}. Give one model for one arm, "
            "with each time once and in order.",
            row + 1,
        )


def _rounding(given: Array) -> float:
    """Return the unit of the values' last decimal place, taken to be from 0.01 to 1e-12."""
    exact = (d for d in range(2, 12) if np.abs(given - given.round(d)).max() < 1e-15)
    return 10.0 ** -next(exact, 12)


def _check_survival(times: Array, given: Array, has_best: bool) -> None:
    def refuse(wrong: NDArray[np.bool_], remedy: str) -> None:
        for curve, row in np.argwhere(wrong)[:1].tolist():
            problem = f"survival at time {times[row]:g} is {given[curve, row]:.7g}{remedy}"
            raise CurveValueError(problem, row, curve - has_best if curve >= has_best else None)

    refuse(~((given >= -NOISE) & (given <= 1 + NOISE)), ". It must be from 0 to 1 (100%).")
    remedy = "Give the proportion still alive, not deaths, hazards or the parameters of a model."
    refuse((times == 0) & (given < 1 - TOLERANCE), f", but it must start at 1 (100%). {remedy}")
    rises = given - np.minimum.accumulate(given, axis=1)
    refuse(rises > _rounding(given) + NOISE, f", which is higher than it was before. {remedy}")


def _tenfold_before(logs: Array, place: int) -> int:
    """Return the last index at which survival was ten times its value at `place`, or else 0."""
    return max(0, int(np.count_nonzero(logs[:place] >= logs[place] + np.log(10))) - 1)


def _log_survival(times: Array, given: Array) -> Array:
    """Return log survival, with rises flattened and each tail of zeros given a falling curve."""
    survival = np.minimum.accumulate(given.clip(0, 1), axis=1)
    survival[:, 0] = 1
    logs = np.log(survival, where=survival > 0, out=np.zeros_like(survival))
    for curve, end in zip(logs, np.count_nonzero(survival, axis=1), strict=True):
        if end < len(times):
            curve[end] = min(curve[end - 1], np.log(TOLERANCE / 2))
            # The last tenfold fall is mostly rounding, so the hazard is that of the one before.
            last = _tenfold_before(curve, end - 1)
            if curve[last] == 0:
                last = end - 1 if curve[end - 1] < 0 else end
            start = _tenfold_before(curve, last)
            hazard = (curve[start] - curve[last]) / (times[last] - times[start])
            first = min(curve[end], curve[end - 1] - hazard * (times[end] - times[end - 1]))
            curve[end:] = first - hazard * (times[end:] - times[end])
    # A float cannot go far below exp(-700). The floor slopes so that the hazard is not zero on it.
    floored: Array = np.maximum(logs, -500 - 190 * (times / times[-1]))
    return floored


def _thinned(times: Array, logs: Array, given: Array) -> list[int]:
    """Choose the times to keep, by repeatedly splitting the worst stretch at its worst time."""
    survival = np.exp(logs)
    # Rounding is not to be followed as if it were the shape of the tail.
    allowed = TAIL_TOLERANCE * survival + _rounding(given)

    def worst(a: int, b: int) -> tuple[bool, float, int]:
        """Return whether a stretch misses the tolerance, its relative error, and where that is."""
        if b == a + 1:
            return False, 0, a
        inner = slice(a + 1, b)
        share = (times[inner] - times[a]) / (times[b] - times[a])
        read = np.exp(logs[:, [a]] + (logs[:, [b]] - logs[:, [a]]) * share)
        errors = np.abs(read - survival[:, inner])
        # The margin is for the rounding of what is stored, and for the values that replace zeros.
        ratios = (errors / (0.999 * TOLERANCE - survival[:, inner] * (given[:, inner] <= 0))).max(0)
        misses = bool(ratios.max() > 1)
        if not misses:
            ratios = (errors / allowed[:, inner]).max(0)
        return misses, ratios.max(), a + 1 + int(ratios.argmax())

    stretches = {(0, len(times) - 1): worst(0, len(times) - 1)}
    while len(stretches) < MAX_TIMES - 1:
        a, b = max(stretches, key=stretches.__getitem__)
        if stretches[a, b][1] <= 1:
            break
        split = stretches.pop((a, b))[2]
        stretches |= {(a, split): worst(a, split), (split, b): worst(split, b)}
    return sorted({end for stretch in stretches for end in stretch})
