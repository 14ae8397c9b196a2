"""A model's own curves, not calibrated to the experts: the fitted and Bayesian analyses."""

from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from elicitation_core.arrays import Array
from elicitation_core.survival.background import Background, log_spared
from elicitation_core.survival.curves import (
    BLOCK,
    LOWEST,
    Curves,
    checked_times,
    log_survival_evaluator,
)
from elicitation_core.survival.evidence import in_years
from elicitation_core.survival.models import Extrapolation
from elicitation_core.survival.ranks import Rows

# The three ways of using the experts' distribution.
AnalysisKind = Literal["calibrated", "fitted", "bayesian"]
ANALYSES: tuple[AnalysisKind, ...] = ("fitted", "calibrated", "bayesian")


@dataclass(frozen=True, eq=False)
class FittedCurves:
    """A curve for each row of `parameters`, whose hazard is never below the `background`'s.

    A model of relative survival has the background's hazard added instead.
    """

    model: Extrapolation
    parameters: Array
    background: Background | None

    def take(self, rows: Rows) -> Self:
        """Return only the curves at these indices, in this order."""
        return replace(self, parameters=self.parameters[rows])

    def at(self, times: ArrayLike) -> Array:
        """Return survival at rising times, with a row for each curve and a column for each time.

        The larger hazard is taken in each interval between times, as an economic model takes it in
        each cycle. An interval longer than a year is divided first.
        """
        wanted = checked_times(times, len(self.parameters))
        background = self.background
        is_floored = background is not None and not self.model.is_relative
        t = _at_least_yearly(wanted, background) if background and is_floored else wanted
        spared, columns = log_spared(background, 0, t), np.searchsorted(t, wanted)
        log_survival = log_survival_evaluator(self.model, t)
        found, size = np.empty((len(self.parameters), len(wanted))), max(1, BLOCK // len(t))
        for first in range(0, len(found), size):
            rows = self.parameters[first : first + size]
            logs = np.maximum(log_survival(rows, np.full(len(rows), 1e-11)), LOWEST)
            if is_floored:
                falls = np.minimum(logs[:, 1:] - logs[:, :-1], spared[1:] - spared[:-1])
                falls.cumsum(axis=1, out=logs[:, 1:])
            else:
                # Rounding must not let a curve rise.
                logs = np.minimum.accumulate(logs + spared, axis=1)
            np.exp(np.minimum(logs.take(columns, axis=1), 0), out=found[first : first + size])
        return found


SampledCurves = Curves | FittedCurves


def _at_least_yearly(times: Array, background: Background) -> Array:
    """Return these times and zero, with any interval over a year cut into equal parts."""
    edges = np.append(0, times) if times[0] else times
    parts = np.ceil(np.diff(edges) * in_years(background.unit) - 1e-6).astype(int)
    steps = np.append(0, parts.clip(1).cumsum())
    return np.interp(np.arange(steps[-1] + 1), steps, edges)


def survival_between(curves: SampledCurves, origin: float, time: float) -> Array:
    """Return each curve's survival to `time`, among those who reach `origin`."""
    start, stop = curves.at([origin, time]).T
    return np.asarray(np.divide(stop, start, out=np.zeros_like(stop), where=start > 0))
