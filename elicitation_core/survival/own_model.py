"""An analyst's own curves, made to behave like a fitted model."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from elicitation_core.arrays import Array
from elicitation_core.model import Label, Model
from elicitation_core.survival.background import Background
from elicitation_core.survival.curve_table import CurveTable
from elicitation_core.survival.models import INTERVAL_DRAWS, Extrapolation

_STEPS_OF_AGEING = 40


class OwnCurves(Model):
    """Curves that were fitted elsewhere.

    Attributes:
        label: Their name.
        table: From `read_own_curves`, with times in the arm's unit.
        has_other_causes: Whether they already hold the general population's deaths after the trial.
    """

    label: Label
    table: CurveTable
    has_other_causes: bool

    def reaches(self, horizon: float) -> bool:
        """Return whether the curves extend to the horizon, to within 1% of it.

        A model's last cycle may fall a little short of a round horizon.
        """
        return self.table.times[-1] >= 0.99 * horizon


@dataclass(frozen=True, eq=False, kw_only=True)
class TabulatedModel(Extrapolation):
    """Uploaded curves as a model, whose one parameter picks a row of `logs`.

    `logs` is log S at `times`, and row 0 is the best estimate.

    The hazard is constant between times, and keeps its last value beyond them.
    """

    name: str
    times: Array
    logs: Array
    is_relative: bool = False

    @classmethod
    def of(
        cls, name: str, own: OwnCurves, end: float, last: float, background: Background | None
    ) -> "TabulatedModel":
        """Build a model from uploaded curves, for data that run to `end` and curves to `last`.

        If they include the population's deaths, those are taken off, so that they are added only
        once.
        """
        table = own.table
        model = cls(name=name, times=np.array(table.times), logs=np.log([table.best, *table.draws]))
        if not (background and own.has_other_causes):
            return model
        steps = np.linspace(0, last, _STEPS_OF_AGEING + 1)
        times = np.union1d([*model.times[model.times < last], end], steps)
        times = times[np.append(True, np.diff(times) > 1e-9 * last)]
        rows = np.arange(len(model.logs), dtype=float)[:, None]
        falls = np.diff(model.log_survival(times, rows) - background.log_survival(times))
        falls = np.where(times[1:] > end * (1 + 1e-9), falls.clip(max=0), falls)
        logs = np.insert(falls.cumsum(axis=1), 0, 0, axis=1)
        return cls(name=name, times=times, logs=logs, is_relative=True)

    @property
    def point(self) -> Array:  # type: ignore[override]
        """Return the parameter of the best estimate, which is row 0."""
        return np.zeros(1)

    @property
    def called(self) -> str:
        """Return the phrase that names an uploaded curve in messages."""
        return "the uploaded curve"

    def _segments(self, time: ArrayLike, draws: Array | None) -> tuple[Any, Any, Any]:
        """Return, for each time: the time since the last tabled one, log S then, and the hazard."""
        t = np.asarray(time, dtype=float)
        at = (np.searchsorted(self.times, t, "right") - 1).clip(0, len(self.times) - 2)
        rows = 0 if draws is None else draws[:, 0].astype(int).reshape(-1, *[1] * t.ndim)
        before, after = self.logs[rows, at], self.logs[rows, at + 1]
        return t - self.times[at], before, (before - after) / np.diff(self.times)[at]

    def log_survival(self, time: ArrayLike, draws: Array | None = None) -> Any:
        """Return log S(time), interpolated from the uploaded best estimate or the given draws."""
        since, before, hazard = self._segments(time, draws)
        return before - hazard * since

    def hazard(self, time: ArrayLike, draws: Array | None = None) -> Any:
        """Return the piecewise-constant hazard of the uploaded best estimate or the given draws."""
        return self._segments(time, draws)[2]

    def even_draws(self, n: int = INTERVAL_DRAWS) -> Array:
        """Return the row numbers of up to `n` uploaded draws, as a column of parameters."""
        # Without any draws, the best estimate stands for them.
        first = 1 if len(self.logs) > 1 else 0
        return np.arange(first, len(self.logs), dtype=float)[:n, None]

    def sample(self, n: int, generator: np.random.Generator) -> Array:
        """Return `n` of the uploaded draws in random order, each used about equally often."""
        return np.resize(generator.permutation(self.even_draws(len(self.logs))), (n, 1))
