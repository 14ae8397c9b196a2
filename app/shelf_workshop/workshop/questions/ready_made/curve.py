"""A parametric survival curve through judgements at two times."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from elicitation_core.arrays import Array
from elicitation_core.errors import InputError
from elicitation_core.model import Id, Model
from elicitation_core.numbers import LARGEST
from elicitation_core.survival import judged_curves
from elicitation_core.survival.evidence import TimeUnit
from shelf_workshop.workshop.questions.quantities import Quantity, Survival
from shelf_workshop.workshop.questions.ready_made.base import (
    JudgedInput,
    Output,
    Question,
    ReadyMade,
)
from shelf_workshop.workshop.questions.scales import PROPORTION, Scale

# The 5th, 50th and 95th percentiles.
Band = tuple[float, float, float]
_STEPS = 30


class FamilySummary(Model):
    """Percentile bands for one family's survival, hazard and median time.

    `never` is the chance that the curve never falls to a half.
    """

    survival: tuple[Band, ...]
    hazard: tuple[Band, ...]
    median: Band
    never: float


class CurveSummary(Model):
    """Bands for every family at `times`, and the chosen family's parameters.

    `means` and `covariance` are those of the transformed parameters.
    """

    times: tuple[float, ...]
    families: dict[Id, FamilySummary]
    parameters: dict[Id, Band]
    means: tuple[float, float]
    covariance: tuple[tuple[float, float], tuple[float, float]]


def _bands(draws: Array) -> list[Band]:
    """Return the 5th, 50th and 95th percentiles of each column of draws.

    Infinity cannot be stored, so LARGEST stands for it.
    """
    # Sorting first is several times quicker than leaving it to `quantile`.
    found = np.quantile(np.sort(draws.T.clip(max=LARGEST)), (0.05, 0.5, 0.95), axis=-1)
    return [(low, median, high) for low, median, high in found.T.reshape(-1, 3).tolist()]


class ParametricCurve(ReadyMade):
    """A parametric survival curve through judgements at two times.

    The inputs are survival to the first time, and to the second among those who reach it.
    """

    kind: Literal["curve"] = "curve"
    family: Id
    times: tuple[float, ...]
    time_unit: TimeUnit
    horizon: float
    is_on_trial: bool = False

    @property
    def added(self) -> tuple[str, ...]:
        """The ids of the quantities created and removed with this curve, or () on a trial."""
        return () if self.is_on_trial else self.inputs

    def at(self, time: float, given: float | None = None) -> Survival:
        """Return a `Survival` with no dataset, used only to word survival to this time."""
        words = {"time_unit": self.time_unit, "outcome": self.measure}
        return Survival(dataset="", arm="", target=time, given=given, **words)

    def check(self, inputs: Sequence[Quantity]) -> None:
        """Raise InputError if the curve's family, two times or horizon are invalid."""
        judged_curves.check(self.family, self.times)
        if self.horizon <= (last := self.times[1]):
            raise InputError(f"Show the curve beyond the second time, {self.at(last).time(last)}.")

    def wording(self, about: str) -> list[Question]:
        """Return the two survival questions: to the first time, and from then to the second."""
        first, second = self.at(self.times[0]), self.at(self.times[1], self.times[0])
        early, late = map(first.time, self.times)
        definitions = (
            f"Of all {about}, what percentage will be {first.state}?",
            f"Think only of the {about} who are {first.state}. What percentage of them will be "
            f"{second.still} at {late}? Give a percentage of these patients, not of everyone who "
            "started.",
        )
        names = (
            f"{first.heading} at {early} ({about})",
            f"{first.heading} at {late}, of those {first.state} ({about})",
        )
        return [Question(*words, PROPORTION) for words in zip(names, definitions, strict=True)]

    def _curves(self, family: str, inputs: Sequence[JudgedInput]) -> judged_curves.ParametricCurves:
        return judged_curves.curves_through(family, self.times, [each.draws for each in inputs])

    def outputs(self, inputs: Sequence[JudgedInput]) -> list[Output]:
        """Return draws of the curve's parameters, median time and survival at the horizon."""
        curves, end = self._curves(self.family, inputs), self.at(self.horizon)
        parameters = curves.parameters | curves.transformed
        return [
            *((name, Scale.of("real"), column) for name, column in parameters.items()),
            ("Median time", Scale.of("positive", self.time_unit), curves.median),
            (f"{end.heading} at {end.time(end.target)}", PROPORTION, curves.survival(end.target)),
        ]

    def summary(self, inputs: Sequence[JudgedInput]) -> CurveSummary:
        """Return each family's survival and hazard bands, and the chosen family's parameters."""
        # Closer together at the start, where curves bend most.
        steps = self.horizon * np.linspace(0, 1, _STEPS + 1)[1:] ** 1.5
        times = np.union1d(steps, self.times)
        drawn = {family: self._curves(family, inputs) for family in judged_curves.FAMILIES}
        chosen = drawn[self.family]
        return CurveSummary(
            times=times.tolist(),
            families={
                family: FamilySummary(
                    survival=_bands(curves.survival(times)),
                    hazard=_bands(curves.hazard(times)),
                    median=_bands(curves.median)[0],
                    never=float(np.mean(curves.median >= LARGEST)),
                )
                for family, curves in drawn.items()
            },
            parameters={name: _bands(column)[0] for name, column in chosen.parameters.items()},
            means=np.mean(chosen.points, axis=1).tolist(),
            covariance=np.cov(chosen.points).tolist(),
        )
