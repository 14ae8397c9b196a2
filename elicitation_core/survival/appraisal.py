"""The evidence on each survival model, and a summary of its curves, as they are stored."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from elicitation_core.arrays import Array
from elicitation_core.model import Id, Label, Model, Prose, Wording
from elicitation_core.survival.catalogue import family_of, kind_of, label_of
from elicitation_core.survival.joint_models import JointArm
from elicitation_core.survival.means import Spread
from elicitation_core.survival.models import Extrapolation, SurvivalModel
from elicitation_core.survival.own_model import TabulatedModel
from elicitation_core.survival.smoothing import SmoothedHazard
from elicitation_core.survival.waning import interval_hazards, survival_from

CHECK_LEVELS = (0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95, 0.99)

HazardShape = Literal["rises", "falls", "is constant", "rises, then falls", "falls, then rises"]
HazardView = Literal["increase", "decrease", "constant", "uncertain"]


class Exclusion(Model):
    """The step, of the three, at which a model is excluded, and the reason."""

    step: Literal[1, 2, 3]
    reason: Prose


class Uploaded(Model):
    """The best estimate of an analyst's own curves, as log S, and its largest gap from the data."""

    label: Label
    times: tuple[float, ...]
    logs: tuple[float, ...]
    draws: int
    largest_gap: float


class Candidate(Model):
    """A model, the evidence on it at each step, and the app's proposal.

    Curves that were `uploaded` have no likelihood or parameters. `discarded` is the share of draws
    whose hazard goes negative. A joint model has `is_treated`, and its likelihood and `aic_gap` are
    for both arms. Only choices stored in format 2 or earlier have a `factor` (the median k), a
    `detour` of the calibrated hazard, or a model that this one `repeats`.
    """

    log_likelihood: float | None
    size: float
    unit: float
    point: tuple[float, ...]
    aic_gap: float | None
    knots: tuple[float, ...] = ()
    discarded: float = 0
    uploaded: Uploaded | None = None
    is_relative: bool = False
    shape: HazardShape | None
    hazards: tuple[float, float] | None
    below_population: bool
    at_target: Spread
    overlap: float
    factor: float | None = None
    detour: Wording = ""
    repeats: Id = ""
    mean: Spread
    discounted_mean: Spread
    proposed: Exclusion | None
    is_treated: bool | None = None

    @property
    def aic(self) -> float | None:
        """Return Akaike's information criterion, or None for uploaded curves."""
        return None if self.log_likelihood is None else 2 * (len(self.point) - self.log_likelihood)

    def model(self, name: str) -> Extrapolation:
        """Rebuild the model, for its best-fit curve only. For intervals, use those stored here."""
        if source := self.uploaded:
            return TabulatedModel(
                name=name,
                times=np.array(source.times),
                logs=np.array([source.logs]),
                is_relative=self.is_relative,
            )
        assert self.log_likelihood is not None
        arm = {} if self.is_treated is None else {"is_treated": self.is_treated}
        return (JointArm if arm else SurvivalModel)(
            **arm,
            name=family_of(name),
            log_likelihood=self.log_likelihood,
            size=self.size,
            unit=self.unit,
            point=np.array(self.point),
            covariance=np.zeros((len(self.point), len(self.point))),
            searched_knots=self.knots,
            is_relative=self.is_relative,
        )


class Trace(Model):
    """A curve's survival, and optionally its hazard, at a list of times."""

    times: tuple[float, ...]
    survival: tuple[float, ...]
    hazard: tuple[float, ...] = ()

    def at(self, times: ArrayLike) -> Any:
        """Interpolate survival at other times, with a constant hazard between the stored times."""
        logs = np.log(np.maximum(self.survival, 1e-300))
        return np.exp(np.interp(np.asarray(times, dtype=float), self.times, logs))


@dataclass(frozen=True)
class BestEstimate:
    """A model's best-fit curve for deaths from all causes.

    The `population`'s hazard is added to that of a model of relative survival, and is the lowest
    that any other model's can be.
    """

    label: str
    model: Extrapolation
    population: Trace | None

    def survival(self, time: ArrayLike) -> Any:
        """Return all-cause survival at these times."""
        if (trace := self.population) is None:
            return self.model.survival(time)
        if self.model.is_relative:
            return self.model.survival(time) * trace.at(time)
        times = np.union1d(trace.times, time)
        hazards = interval_hazards(np.array([self.model.survival(times), trace.at(times)]))
        return survival_from(hazards.max(axis=0))[np.searchsorted(times, time)]

    def hazard(self, time: ArrayLike) -> Any:
        """Return the all-cause hazard at these times."""
        trace, t = self.population, np.asarray(time, dtype=float)
        usual = np.interp(t, trace.times, trace.hazard) if trace else 0
        return all_cause_hazard(self.model, t, usual)


def all_cause_hazard(model: Extrapolation, times: Array, population: ArrayLike) -> Any:
    """Return a fitted model's hazard, given the general population's at the same times."""
    return (np.add if model.is_relative else np.maximum)(model.hazard(times), population)


class Appraisal(Model):
    """Every model's evidence at the three steps.

    `discount` is for a year. With `residual`, hazards are those beyond the population's, whose
    own is multiplied by `smr`.
    """

    end: float
    horizon: float
    discount: float
    smr: float = 1
    view: HazardView | None
    residual: bool
    rio: Spread
    population: Trace | None
    smoothed: SmoothedHazard | None = None
    candidates: dict[Id, Candidate]
    failures: dict[Id, Wording]
    # Whether the candidates' hazards are never below the population's. Before format 3 they could
    # be, and with `means_with_population` their means added the population's after the data end.
    is_floored: bool = False
    means_with_population: bool = False
    # With this, the experts play no part: `rio` holds the trial's own estimate at this time.
    observed_at: float | None = Field(default=None, exclude_if=lambda time: time is None)

    @property
    def remaining(self) -> list[str]:
        """Return the names of the models that are not proposed for exclusion."""
        return [name for name, candidate in self.candidates.items() if not candidate.proposed]

    def label(self, name: str) -> str:
        """Return the display name of a fitted model or an uploaded curve."""
        uploaded = self.candidates[name].uploaded if name in self.candidates else None
        return uploaded.label if uploaded else label_of(name)

    def best_estimate(self, name: str) -> BestEstimate:
        """Return a model's best-fit all-cause curve, before calibration to the experts."""
        candidate = self.candidates[name]
        population = self.population if candidate.is_relative or self.is_floored else None
        return BestEstimate(self.label(name), candidate.model(name), population)

    @property
    def by_fit(self) -> list[str]:
        """Return the candidates' names: any uploaded curves first, then in rising order of AIC."""
        gaps = {n: -np.inf if c.aic_gap is None else c.aic_gap for n, c in self.candidates.items()}
        return sorted(gaps, key=gaps.__getitem__)

    def of_kind(self, kind: str) -> list[str]:
        """Return the names of the models of one kind, such as "spline", best fit first."""
        return [name for name in self.by_fit if kind_of(name) == kind]

    @property
    def short_list(self) -> list[str]:
        """Return the names of the models to show first, in order of fit.

        They are the remaining models, any uploaded curves, and the best fit of each kind that has
        none remaining.
        """
        listed = {*self.remaining, *self.of_kind("uploaded")}
        for kind in set(map(kind_of, self.candidates)):
            if listed.isdisjoint(names := self.of_kind(kind)):
                listed.update(names[:1])
        return [name for name in self.by_fit if name in listed]


class DrawsSummary(Model):
    """A summary of one model's drawn curves.

    `fan` and `hazard` hold the 5th, 25th, 50th, 75th and 95th percentiles, which a workshop stores
    only for the base case's model. `base` is the best fit through the experts' medians, and
    `base_means` its area: plain, and discounted.
    """

    times: tuple[float, ...]
    fan: tuple[tuple[float, ...], ...]
    hazard: tuple[tuple[float, ...], ...]
    percentiles: tuple[float, ...]
    factor: Spread
    # Each later time that the experts judged, and k in the interval up to it.
    later: tuple[tuple[float, Spread], ...]
    swapped: float = 0
    redrawn: float
    floored: float
    mean: Spread
    discounted_mean: Spread
    base: Trace | None = None
    base_means: tuple[float, float] | None = None
    # Whether the best fit is too low to reach the median, even with no hazard left.
    base_is_capped: bool = False
