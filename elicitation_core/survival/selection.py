"""Choosing a survival model in three steps (TSD 26, section 3.5.1.1).

The paper sets no thresholds. Those here only shape a proposal, and the user decides.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Literal, get_args

import numpy as np
from pydantic import Field

from elicitation_core.arrays import Array
from elicitation_core.distributions.sampling import Marginal
from elicitation_core.errors import InputError
from elicitation_core.model import Id, Model, Prose, Wording
from elicitation_core.numbers import percent
from elicitation_core.survival.arm import Arm
from elicitation_core.survival.draws import Background, ConflictError, Curves, draw_curves
from elicitation_core.survival.evidence import TimeUnit, in_years
from elicitation_core.survival.means import Spread, restricted_means
from elicitation_core.survival.models import SurvivalModel, SurvivalModels, fit_survival_models
from elicitation_core.survival.population import LifeTableError

AIC_GAP = 5
# Changes in the hazard, as ratios: too small to have a direction, and too large to be "the same".
FLAT, STEADY = 1.01, 1.25
# A year, in NICE's reference case.
USUAL_DISCOUNT = 0.035
LEAST_OVERLAP = 0.25
CHECK_LEVELS = (0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95, 0.99)
CHECK_DRAWS, CHECK_SEED = 10_000, 1
_TRIAL_DRAWS = 2000
_POINTS = 60

HazardShape = Literal["rises", "falls", "is constant", "rises, then falls", "falls, then rises"]
HazardView = Literal["increase", "decrease", "constant", "uncertain"]
_EXPECTED = {"increase": "to rise", "decrease": "to fall", "constant": "to stay about the same"}


class Exclusion(Model):
    step: Literal[1, 2, 3]
    reason: Prose


class Candidate(Model):
    """A fitted model, the evidence on it at each step, and the app's proposal."""

    log_likelihood: float
    size: float
    unit: float
    point: tuple[float, ...]
    aic_gap: float
    shape: HazardShape | None
    hazards: tuple[float, float] | None
    below_population: bool
    at_target: Spread
    overlap: float
    mean: Spread
    discounted_mean: Spread
    proposed: Exclusion | None

    def model(self, name: str) -> SurvivalModel:
        """Rebuild the model to draw its curves. For intervals, use those stored here."""
        return SurvivalModel(
            name=name,
            log_likelihood=self.log_likelihood,
            size=self.size,
            unit=self.unit,
            point=np.array(self.point),
            covariance=np.zeros((len(self.point), len(self.point))),
        )


class Trace(Model):
    times: tuple[float, ...]
    survival: tuple[float, ...]
    hazard: tuple[float, ...]


class Appraisal(Model):
    """Every model's evidence at the three steps.

    `discount` is for a year. With `residual`, hazards are those beyond the population's.
    """

    end: float
    horizon: float
    discount: float
    view: HazardView | None
    residual: bool
    rio: Spread
    population: Trace | None
    candidates: dict[Id, Candidate]
    failures: dict[Id, Wording]
    # Whether the candidates' means add the population's hazard after the data end.
    means_with_population: bool = False
    # With this, the experts play no part: `rio` holds the trial's own estimate at this time.
    observed_at: float | None = Field(default=None, exclude_if=lambda time: time is None)

    @property
    def remaining(self) -> list[str]:
        """The models that the proposal would carry forward."""
        return [name for name, candidate in self.candidates.items() if not candidate.proposed]


class DrawsSummary(Model):
    """A summary of one model's drawn curves.

    `fan` and `hazard` hold the 5th, 25th, 50th, 75th and 95th percentiles.
    """

    times: tuple[float, ...]
    fan: tuple[tuple[float, ...], ...]
    hazard: tuple[tuple[float, ...], ...]
    percentiles: tuple[float, ...]
    factor: Spread
    # Each later time that the experts judged, and k in the interval up to it.
    later: tuple[tuple[float, Spread], ...]
    redrawn: float
    floored: float
    mean: Spread
    discounted_mean: Spread


@dataclass(frozen=True, eq=False)
class Analysis:
    """The choice of a survival model for one arm, in the three steps of TSD 26, section 3.5.1.1.

    `appraisal` checks each model's fit, its hazard, and its S(T) against the experts'.
    `curves(model)` draws as `survival_draws` does, and `summary(model)` gives those curves'
    percentiles and restricted means, ∫ S(t) (1 + discount)^−years dt up to the horizon.

    Args:
        arm, rio, target, background, conditional, later: As for `survival_draws`.
        horizon: The economic model's last time, at or after `target`.
        time_unit: "days", "weeks", "months" or "years".
        discount: The yearly discount rate.
        view: What the experts expect of the hazard: "increase", "decrease", "constant" or
            "uncertain".
        residual: Whether `view` is of the hazard beyond the population's. It needs `background`.
        given: A time before the data end, if `rio` is for survival among those who pass it.
    """

    is_unaided: ClassVar[bool] = False

    arm: Arm
    rio: Marginal
    target: float
    horizon: float
    time_unit: TimeUnit
    discount: float = USUAL_DISCOUNT
    view: HazardView | None = None
    residual: bool = False
    background: Background | None = None
    conditional: bool = False
    later: tuple[tuple[float, Marginal], ...] = ()
    given: float = 0
    _summaries: dict[str, DrawsSummary | str] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        years = in_years(self.time_unit)
        if self.background and self.background.unit != self.time_unit:
            raise InputError(
                f"The analysis is in {self.time_unit} and its background in "
                f"{self.background.unit}. Give both the unit of the arm's times."
            )
        if self.view not in (None, *get_args(HazardView)):
            raise InputError(f"The view must be one of {', '.join(get_args(HazardView))}.")
        if self.residual and self.background is None:
            raise LifeTableError(
                "The experts judged the residual hazard, so the models cannot be checked without "
                "the general population's. Add a life table, matched to this arm."
            )
        self._check_times()
        if not 0 <= self.discount <= 0.2:
            raise InputError("The yearly discount rate must be from 0% to 20%.")
        if self.background:
            last = max([self.horizon, *(time for time, _ in self.later)])
            self.background.cohort.require_ages(self.background.table, years * last)

    def _check_times(self) -> None:
        if not self.arm.follow_up < self.target <= self.horizon <= 1000 * self.target:
            raise InputError(
                f"T must be after the data end, at {self.arm.follow_up:g}, and the horizon from T "
                "to a thousand times T."
            )
        if not 0 <= self.given < self.arm.follow_up or (self.given and self.conditional):
            raise InputError("Give either a time before the data end, or `conditional`.")

    @cached_property
    def models(self) -> SurvivalModels:
        return fit_survival_models(self.arm.normalised())

    @cached_property
    def appraisal(self) -> Appraisal:
        """The evidence at each of the three steps, with a proposal for each model."""
        lower, median, upper = self.rio.ppf([0.05, 0.5, 0.95])
        rio, population = Spread(centre=median, lower=lower, upper=upper), None
        if self.background:
            times = np.linspace(0, self.horizon, 2 * _POINTS)
            alive, hazard = (
                np.exp(self.background.log_survival(times)),
                self.background.hazard(times),
            )
            population = Trace(
                times=times.tolist(), survival=alive.tolist(), hazard=hazard.tolist()
            )
        return Appraisal(
            end=self.arm.follow_up,
            horizon=self.horizon,
            discount=self.discount,
            view=self.view,
            residual=self.residual,
            rio=rio,
            population=population,
            candidates={name: self._candidate(model, rio) for name, model in self.models.items()},
            failures=self.models.failures,
            means_with_population=self.background is not None,
            observed_at=self.target if self.is_unaided else None,
        )

    def _spared(self, times: Array) -> Any:
        """The share who escape other causes after the data end. Until then the trial has them."""
        if self.background is None:
            return 1
        end, log_survival = self.arm.follow_up, self.background.log_survival
        return np.exp(log_survival(np.maximum(times, end)) - log_survival(end))

    def _means(self, survival: Any) -> tuple[Array, Array]:
        rate = (1 + self.discount) ** in_years(self.time_unit) - 1
        return restricted_means(survival, self.horizon, rate, [self.arm.follow_up])

    def _candidate(self, model: SurvivalModel, rio: Spread) -> Candidate:
        end, draws = self.arm.follow_up, model.even_draws()
        start = end if self.conditional else self.given
        at_start, at_target = model.log_survival([start, self.target], draws).T
        with np.errstate(invalid="ignore"):
            predicted = Spread.of(np.nan_to_num(np.exp(at_target - at_start)))
        shared = min(rio.upper, predicted.upper) - max(rio.lower, predicted.lower)
        shorter = min(rio.upper - rio.lower, predicted.upper - predicted.lower)
        overlap = max(0, shared / shorter) if shorter > 0 else float(shared == 0)

        times = np.linspace(end, self.horizon if self.is_unaided else self.target, _POINTS)
        total, usual = model.hazard(times), self.background.hazard(times) if self.background else 0
        judged = total - usual if self.residual else total
        shape = _shape(judged) if np.isfinite(judged).all() else None

        gap = model.aic - min(other.aic for other in self.models.values())
        whose = "the trial's estimate" if self.is_unaided else "the experts'"
        objections = (
            f"Its AIC is {gap:.1f} above the best." if gap > AIC_GAP else "",
            self._against_view(shape, judged),
            f"Its 90% interval, {percent(predicted.lower)} to {percent(predicted.upper)}, has "
            f"{'little' if overlap else 'no'} overlap with {whose}."
            if overlap < LEAST_OVERLAP
            else "",
        )
        proposed = (Exclusion(step=n, reason=why) for n, why in enumerate(objections, 1) if why)
        few = draws[: len(draws) // 8]
        means = self._means(lambda t: np.exp(model.log_survival(t, few)) * self._spared(t))
        centres = self._means(lambda t: model.survival(t) * self._spared(t))
        mean, discounted = map(Spread.of, means, map(float, centres))
        return Candidate(
            log_likelihood=model.log_likelihood,
            size=model.size,
            unit=model.unit,
            point=model.point.tolist(),
            aic_gap=gap,
            shape=shape,
            hazards=(judged[0], judged[-1]) if shape else None,
            below_population=bool(np.any(total < usual)),
            at_target=predicted,
            overlap=overlap,
            mean=mean,
            discounted_mean=discounted,
            proposed=next(proposed, None),
        )

    def _against_view(self, shape: HazardShape | None, hazard: Array) -> str:
        if shape is None or self.view not in _EXPECTED:
            return ""
        clashes = {
            "increase": shape in ("falls", "is constant"),
            "decrease": shape in ("rises", "is constant"),
            "constant": np.ptp(hazard) > (STEADY - 1) * np.abs(hazard).min(),
        }
        judged = "residual hazard" if self.residual else "hazard"
        said = f"Its {judged} {shape}, but the experts expect it {_EXPECTED[self.view]}."
        return said if clashes[self.view] else ""

    def _fitted(self, model: str) -> SurvivalModel:
        if model not in self.models:
            raise InputError(f"There is no fitted model “{model}”.")
        return self.models[model]

    def curves(self, model: str, n: int = CHECK_DRAWS, seed: int = CHECK_SEED) -> Curves:
        return draw_curves(
            self._fitted(model),
            self.arm,
            self.rio,
            target=self.target,
            n=n,
            seed=seed,
            background=self.background,
            conditional=self.conditional,
            later=self.later,
            given=self.given,
        )

    @cached_property
    def conflict(self) -> str | None:
        """The best-fitting refused model's conflict, if most models' curves would be refused."""
        conflicts = []
        for model in sorted(self.models.values(), key=lambda model: model.aic):
            try:
                self.curves(model.name, _TRIAL_DRAWS)
            except ConflictError as conflict:
                conflicts.append(str(conflict))
        return conflicts[0] if 2 * len(conflicts) > len(self.models) else None

    def summaries(self, models: Sequence[str]) -> dict[str, DrawsSummary | str]:
        """Each model's summary, or the conflict that refuses its curves."""
        for model in set(models) - self._summaries.keys():
            try:
                self._summaries[model] = self.summary(model)
            except ConflictError as conflict:
                self._summaries[model] = str(conflict)
        return {model: self._summaries[model] for model in models}

    def summary(self, model: str) -> DrawsSummary:
        curves = self.curves(model)
        end = self.arm.follow_up
        later = np.union1d(
            np.geomspace(end, self.horizon, 2 * _POINTS // 3),
            [end, self.target, *(t for t, _ in self.later if t < self.horizon)],
        )
        times = np.unique(np.append(np.linspace(0, end, _POINTS // 3), later).round(9))
        survival, levels = curves.at(times), (0.05, 0.25, 0.5, 0.75, 0.95)
        hazard = -np.diff(np.log(np.maximum(survival, 1e-300))) / np.diff(times)
        mean, discounted = (Spread.of(means, means.mean()) for means in self._means(curves.at))
        return DrawsSummary(
            times=times.tolist(),
            fan=np.quantile(survival, levels, axis=0).round(6).tolist(),
            hazard=np.quantile(hazard, levels, axis=0).astype(np.float32).tolist(),
            percentiles=np.quantile(curves.elicited, CHECK_LEVELS).tolist(),
            factor=Spread.of(curves.factor),
            later=[
                (time, Spread.of(factor))
                for (time, _), (_, factor) in zip(self.later, curves.turns, strict=True)
            ],
            redrawn=curves.redrawn,
            floored=curves.floored,
            mean=mean,
            discounted_mean=discounted,
        )


def _shape(hazard: Array) -> HazardShape:
    noticeable = (FLAT - 1) * np.abs(hazard).mean()
    first, last = hazard[0], hazard[-1]
    if hazard.max() - max(first, last) > noticeable:
        return "rises, then falls"
    if min(first, last) - hazard.min() > noticeable:
        return "falls, then rises"
    if abs(last - first) <= noticeable:
        return "is constant"
    return "rises" if last > first else "falls"
