"""Survival curves that follow a fitted model until the data end, and are calibrated after that."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.polynomial import chebyshev
from numpy.typing import ArrayLike, NDArray

from elicitation_core.arrays import Array
from elicitation_core.errors import InputError
from elicitation_core.survival.background import Background, log_spared
from elicitation_core.survival.models import Extrapolation

MAX_VALUES = 50_000_000
# The cumulative hazard that every model is lent between the end of the data and T, so that one
# with none left can still be bent.
LENT = 1e-6
SHORTEST_GLIDE = 1e-12
# Curves are made this many values at a time, so that the work stays in the processor's cache.
BLOCK = 50_000
_NODES = 36
LOWEST = -1e250


class Piece(NamedTuple):
    """The calibration that takes each curve from `start` to its elicited value at `stop`.

    With u the model's cumulative hazard since `start`, and f = τ(1 − exp(−u/τ)), the curve's is
    m f + k (u − f). So the hazard's multiplier glides from the `opening` m to the `factor` k.
    """

    start: float
    stop: float
    opening: Array
    glide: Array
    factor: Array

    @classmethod
    def through(cls, start: float, stop: float, opening: Array, own: Array, due: Array) -> Self:
        """Return the calibration that turns the model's `own` cumulative hazard into `due`.

        Both are from `start` to `stop`, and the hazard's multiplier begins at `opening`.
        """
        glide = np.maximum(np.minimum(own, due / np.maximum(opening, 1)) / 4, SHORTEST_GLIDE)
        early = -glide * np.expm1(-own / glide)
        return cls(start, stop, opening, glide, ((due - opening * early) / (own - early)).clip(0))

    def bent(self, own: Array, rows: slice) -> Any:
        """Return the calibrated cumulative hazard of these curves, from the model's `own`."""
        opening, glide, factor = (c[rows, None] for c in (self.opening, self.glide, self.factor))
        return factor * own + (factor - opening) * glide * np.expm1(own / -glide)

    def closing(self, own: Array) -> Any:
        """Return the hazard's multiplier at `stop`, given the model's `own` cumulative hazard."""
        return self.factor + (self.opening - self.factor) * np.exp(-own / self.glide)

    def take(self, rows: NDArray[np.intp]) -> "Piece":
        """Return the calibration of only these curves, in this order."""
        return Piece(self.start, self.stop, self.opening[rows], self.glide[rows], self.factor[rows])


@dataclass(frozen=True, eq=False, kw_only=True)
class Curves:
    """Sampled survival curves, which can be evaluated at any times.

    The last of the `pieces` goes on for ever.

    `elicited` is each one's value of the quantity that RIO judged, and `later` has a column for
    each later time that was judged. `swapped` is the share that changed values with another,
    `redrawn` the share that needed new parameters, and `floored` the share that were capped.
    """

    model: Extrapolation
    parameters: Array
    background: Background | None
    pieces: tuple[Piece, ...]
    elicited: Array
    later: Array
    swapped: float = 0
    redrawn: float = 0
    floored: float = 0

    @property
    def end(self) -> float:
        """Return the time at which the trial's follow-up ends, and calibration begins."""
        return self.pieces[0].start

    @property
    def target(self) -> float:
        """Return the first time that the curves are calibrated to, T."""
        return self.pieces[0].stop

    @property
    def factor(self) -> Array:
        """Return each curve's hazard multiplier k, for the interval up to `target`."""
        return self.pieces[0].factor

    def take(self, rows: NDArray[np.intp]) -> Self:
        """Return only the curves at these indices, in this order."""
        return replace(
            self,
            parameters=self.parameters[rows],
            pieces=tuple(piece.take(rows) for piece in self.pieces),
            elicited=self.elicited[rows],
            later=self.later[rows],
        )

    def at(self, times: ArrayLike) -> Array:
        """Return survival at rising times, with a row for each curve and a column for each time."""
        t = checked_times(times, len(self.factor))
        starts = np.array([piece.start for piece in self.pieces])
        edges = [*np.searchsorted(t, starts, side="right"), len(t)]
        spared = log_spared(self.background, 0 if self.model.is_relative else self.end, t)
        anchors = self.model.log_survival(starts, self.parameters).clip(LOWEST)
        # Interpolation's error is multiplied by k.
        allowed = 1e-10 / np.max([piece.factor for piece in self.pieces], axis=0).clip(1)
        lent = LENT / (self.target - self.end)
        found, size = np.empty((len(anchors), len(t))), max(1, BLOCK // len(t))
        log_survival = log_survival_evaluator(self.model, t)
        for first in range(0, len(found), size):
            rows = slice(first, first + size)
            logs = log_survival(self.parameters[rows], allowed[rows])
            anchor = anchors[rows]
            level = anchor[:, :1]
            for i, piece in enumerate(self.pieces):
                span = slice(edges[i], edges[i + 1])
                own = (anchor[:, i, None] - logs[:, span]).clip(0, -LOWEST)
                logs[:, span] = level - piece.bent(own + lent * (t[span] - piece.start), rows)
                if self.pieces[i + 1 :]:
                    whole = -np.diff(anchor[:, i : i + 2]).clip(max=0)
                    level = level - piece.bent(whole + lent * (piece.stop - piece.start), rows)
            logs += spared
            # Rounding must not let a curve rise. Checking is much quicker than correcting.
            if np.any(logs[:, 1:] > logs[:, :-1]):
                logs = np.minimum.accumulate(logs, axis=1)
            np.exp(logs.clip(max=0), out=found[rows])
        return found


def checked_times(times: ArrayLike, curves: int) -> Array:
    """Return the times at which curves are wanted, and refuse any that do not rise or too many."""
    t = np.asarray(times, dtype=float)
    if t.ndim != 1 or not len(t) or not ((t[1:] > t[:-1]).all() and 0 <= t[0] <= t[-1] < np.inf):
        raise InputError("The times must be a list of numbers that rise, from zero or later.")
    if len(t) * curves > MAX_VALUES:
        raise InputError(
            "The number of draws multiplied by the number of cycles can be at most "
            f"{MAX_VALUES:,}. Reduce the number of draws, or use longer cycles."
        )
    return t


def own_hazards(model: Extrapolation, parameters: Array, times: Sequence[float]) -> Array:
    """Return the model's cumulative hazard in each interval between `times`.

    The result has a row for each interval and a column for each row of parameters, and includes
    `LENT`.
    """
    logs = model.log_survival(times, parameters).clip(LOWEST)
    lent = LENT * np.diff(times) / (times[1] - times[0])
    return np.asarray((lent - np.diff(logs).clip(max=0)).T)


def opening(
    model: Extrapolation, parameters: Array, end: float, background: Background | None
) -> Array:
    """Return the share of the model's hazard at `end` that is not the general population's.

    This is each curve's first hazard multiplier, so that adding the population's hazard makes no
    jump.
    """
    if background is None or model.is_relative:
        return np.ones(len(parameters))
    with np.errstate(all="ignore"):
        share = 1 - background.hazard(end) / model.hazard(end, parameters)
    return np.asarray(np.nan_to_num(share, nan=1).clip(0, 1))


def log_survival_evaluator(
    model: Extrapolation, t: Array, size: int = _NODES
) -> Callable[[Array, Array], Any]:
    """Return a function that gives log S(t) for rows of parameters.

    Over many times, a model that is slow to compute is read off a Chebyshev series in log time.
    A curve whose series has not converged to within its allowance gets one twice as long, until
    computing it directly is as quick.
    """
    if not model.is_slow or len(t) < 3 * size:
        return lambda parameters, _: model.log_survival(t, parameters)
    logs, nodes = np.log(np.maximum(t, t[t > 0][0])), chebyshev.chebpts1(size)
    middle, half = (logs[-1] + logs[0]) / 2, (logs[-1] - logs[0]) / 2
    to_series = np.linalg.inv(chebyshev.chebvander(nodes, size - 1)).T
    to_times = chebyshev.chebvander((logs - middle) / half, size - 1).T * (t > 0)
    finer = log_survival_evaluator(model, t, 2 * size)

    def evaluate(parameters: Array, allowed: Array) -> Any:
        with np.errstate(invalid="ignore"):
            series = model.log_survival(np.exp(middle + half * nodes), parameters) @ to_series
            found = series @ to_times
        rough = ~(np.abs(series[:, -3:]).max(axis=1) < allowed)
        if rough.any():
            # A series that converges slowly leaves more beyond its last terms.
            found[rough] = finer(parameters[rough], allowed[rough] / 10)
        return found

    return evaluate
