"""Choosing a survival model in three steps (TSD 26, section 3.5.1.1)."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, ClassVar, TypeVar, cast, get_args

import numpy as np

from elicitation_core.arrays import Array, column_quantiles, quantiles, rounded
from elicitation_core.distributions.sampling import Marginal
from elicitation_core.errors import InputError
from elicitation_core.survival import proposal
from elicitation_core.survival.appraisal import (
    CHECK_LEVELS,
    Appraisal,
    Candidate,
    DrawsSummary,
    HazardView,
    Trace,
    Uploaded,
    all_cause_hazard,
)
from elicitation_core.survival.arm import Arm
from elicitation_core.survival.background import Background
from elicitation_core.survival.bayesian import Belief, Density
from elicitation_core.survival.catalogue import is_joint
from elicitation_core.survival.curves import Curves
from elicitation_core.survival.draws import (
    CalibrationTarget,
    ConflictError,
    drawn_parameters,
    fit_beside,
)
from elicitation_core.survival.evidence import TimeUnit, in_years
from elicitation_core.survival.fitted import (
    AnalysisKind,
    FittedCurves,
    SampledCurves,
    survival_between,
)
from elicitation_core.survival.joint_models import JointArm
from elicitation_core.survival.joint_selection import JointAnalysis
from elicitation_core.survival.kaplan_meier import kaplan_meier
from elicitation_core.survival.means import Spread, TimeGrid
from elicitation_core.survival.models import (
    Extrapolation,
    SurvivalModel,
    SurvivalModels,
)
from elicitation_core.survival.own_model import OwnCurves, TabulatedModel
from elicitation_core.survival.population import LifeTableError
from elicitation_core.survival.smoothing import smoothed_hazard
from elicitation_core.survival.waning import interval_hazards

# A year, in NICE's reference case.
USUAL_DISCOUNT = 0.035
CHECK_DRAWS, CHECK_SEED = 10_000, 1
_TARGET_DRAWS, _MEAN_DRAWS = 2048, 128
_FAN = 0.05, 0.25, 0.5, 0.75, 0.95
_POINTS = 60
Found = TypeVar("Found")


@dataclass(frozen=True, eq=False)
class Analysis:
    """The choice of a survival model for one arm, in the three steps of TSD 26, section 3.5.1.1.

    `appraisal` checks each model's fit, its hazard, and its S(T) against the experts'.
    `curves(model)` draws as `survival_draws` does, and `base_case(model)` is the best fit through
    the experts' median. `summary(model)` gives those curves' percentiles and restricted means,
    ∫ S(t) (1 + discount)^−years dt up to the horizon.

    Args:
        arm, rio, target, background, conditional, later: As for `survival_draws`.
        horizon: The economic model's last time, at or after `target`.
        time_unit: "days", "weeks", "months" or "years".
        discount: The yearly discount rate.
        view: What the experts expect of the hazard: "increase", "decrease", "constant" or
            "uncertain".
        residual: Whether `view` is of the hazard beyond the population's. It needs `background`.
        given: A time before the data end, if `rio` is for survival among those who pass it.
        among: The models to fit, as for `fit_survival_models`.
        own: Curves that were fitted elsewhere, by a name for each. They must reach the horizon.
        knots: Knots for any of the splines, as for `fit_survival_models`.
        joint: Set by `JointAnalysis`, which adds models that are fitted to both arms at once.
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
    among: str | Sequence[str] = "standard"
    own: Mapping[str, OwnCurves] = field(default_factory=dict)
    knots: Mapping[str, Sequence[float]] = field(default_factory=dict)
    joint: JointAnalysis | None = None
    _base_cases: dict[object, SampledCurves] = field(default_factory=dict, init=False, repr=False)
    _fits: dict[object, Any] = field(default_factory=dict, init=False, repr=False)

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
                "The experts judged the residual hazard, which is the hazard above that of the "
                "general population, so a life table is needed to check the models against their "
                "view. Add a life table, matched to this arm's age and sex."
            )
        self._check_times()
        if not 0 <= self.discount <= 0.2:
            raise InputError("The yearly discount rate must be from 0% to 20%.")
        if self.background:
            self.background.cohort.require_ages(self.background.table, years * self._last)
        for own in self.own.values():
            if not own.reaches(self.horizon):
                raise InputError(
                    f"“{own.label}” stops at {own.table.times[-1]:g} {self.time_unit}, before the "
                    "horizon."
                )

    def _check_times(self) -> None:
        if not self.arm.follow_up < self.target:
            raise InputError(
                f"The elicitation time must be after the end of follow-up, at "
                f"{self.arm.follow_up:g} {self.time_unit}."
            )
        if not self.target <= self.horizon <= 1000 * self.target:
            raise InputError(
                f"The time horizon must be at least {self.target:g} {self.time_unit}, the time "
                "that the experts were asked about, and at most a thousand times that."
            )
        if not 0 <= self.given < self.arm.follow_up or (self.given and self.conditional):
            raise InputError("Give either a time before the end of follow-up, or `conditional`.")

    @property
    def _last(self) -> float:
        return max([self.horizon, *(time for time, _ in self.later)])

    def reuse_fits(self, earlier: "Analysis") -> None:
        """Take over the fits of an analysis that differs only in its horizon and discount rate."""
        self._fits.update(earlier._fits)

    def fitted_once(self, key: object, compute: Callable[[], Found]) -> Found:
        """Return a result that depends on neither the horizon nor the discount rate."""
        if key not in self._fits:
            self._fits[key] = compute()
        return cast(Found, self._fits[key])

    @cached_property
    def models(self) -> SurvivalModels:
        """Return the models fitted to the arm by name, with its arm of any joint models."""
        arm = self.arm.normalised()
        fit = partial(fit_beside, self.background, arm, self.among, knots=self.knots)
        separate = self.fitted_once("separate", fit)
        return separate.together_with(self.joint.models(self)) if self.joint else separate

    @cached_property
    def _extrapolations(self) -> dict[str, Extrapolation]:
        return dict[str, Extrapolation](self.models) | {
            name: TabulatedModel.of(name, own, self.arm.follow_up, self._last, self.background)
            for name, own in self.own.items()
        }

    @property
    def origin(self) -> float:
        """Return the time on which the elicited survival is conditional, which is usually 0."""
        return self.arm.follow_up if self.conditional else self.given

    @cached_property
    def belief(self) -> Belief:
        """Return the elicited distribution as the Bayesian analysis uses it."""
        return Belief.checked((self.target, cast(Density, self.rio)), self.arm, self.origin, None)

    def model(self, name: str, kind: AnalysisKind = "fitted") -> Extrapolation:
        """Return a model as fitted to the trial or, if "bayesian", to the experts' belief too."""
        if name not in self._extrapolations:
            raise InputError(f"There is no fitted model “{name}”.")
        if kind != "bayesian" or self.is_unaided:
            return self._extrapolations[name]
        if name in self.own:
            raise InputError(
                "Uploaded curves have no likelihood, so there is no Bayesian analysis of them."
            )
        if self.joint and is_joint(name):
            return self.joint.updated(name, self)
        return self.fitted_once(("bayesian", name), partial(self._updated, name))

    def _updated(self, name: str) -> SurvivalModel:
        arm, belief = self.arm.normalised(), (self.target, self.belief.distribution)
        fits = fit_beside(self.background, arm, [name], belief, self.origin, self.knots)
        if name not in fits:
            raise InputError(fits.failures[name])
        return fits[name]

    @cached_property
    def calibration(self) -> CalibrationTarget | None:
        """Return the elicited survival that the curves are calibrated to, or None if unaided."""
        settings = self.background, self.conditional, tuple(self.later), self.given
        if self.is_unaided:
            return None
        target = partial(CalibrationTarget, self.arm, self.rio, self.target, *settings)
        return self.fitted_once("calibration", target)

    def curves(self, model: str, n: int = CHECK_DRAWS, seed: int = CHECK_SEED) -> SampledCurves:
        """Sample `n` of a model's survival curves, calibrated to any elicited distribution."""
        fitted = self.model(model)
        if self.calibration:
            return self.calibration.draw(fitted, n, seed)
        rows = drawn_parameters(fitted, self.arm, self.arm.follow_up, n, seed)
        return FittedCurves(fitted, rows, self.background)

    def can_calibrate(self, model: str) -> bool:
        """Return whether a model's curves can reach the elicited distribution."""

        def reaches() -> bool:
            try:
                return bool(self.curves(model, _TARGET_DRAWS))
            except ConflictError:
                return False

        return self.fitted_once(("reaches", model), reaches)

    def base_case(self, model: str, kind: AnalysisKind = "calibrated") -> SampledCurves:
        """Return a model's deterministic curve. The calibrated one passes through the median."""
        if (model, kind) not in self._base_cases:
            fitted = self.model(model, kind)
            found: SampledCurves = FittedCurves(fitted, fitted.point[None], self.background)
            if kind == "calibrated" and self.calibration:
                found = self.calibration.base_case(fitted)
            self._base_cases[model, kind] = found
        return self._base_cases[model, kind]

    @property
    def conflict(self) -> str | None:
        """Return a message if the experts expect more survivors than any model could give."""
        return self.calibration.conflict if self.calibration else None

    @cached_property
    def _elicited(self) -> Spread:
        lower, median, upper = self.rio.ppf([0.05, 0.5, 0.95])
        return Spread(centre=median, lower=lower, upper=upper)

    @cached_property
    def own_candidates(self) -> dict[str, Candidate]:
        """Return the evidence on each model from this arm alone, with any proposed exclusion."""
        candidates = {name: self._candidate(model) for name, model in self._extrapolations.items()}
        gaps = {name: c.aic_gap for name, c in candidates.items() if c.aic_gap is not None}
        plausible = {name for name, candidate in candidates.items() if not candidate.proposed}
        for name, exclusion in proposal.poor_fit_exclusions(gaps, plausible).items():
            candidates[name] = candidates[name].model_copy(update={"proposed": exclusion})
        return candidates

    @cached_property
    def appraisal(self) -> Appraisal:
        """Return the evidence on every model at the three steps, with any proposed exclusions.

        The steps judge the fitted curve alone, since calibration takes every model to one point.
        """
        population = None
        if background := self.background:
            times = np.linspace(0, self.horizon, 2 * _POINTS)
            population = Trace(
                times=times.tolist(),
                survival=np.exp(background.log_survival(times)).tolist(),
                hazard=background.trend(times, self.horizon).tolist(),
            )
        return Appraisal(
            end=self.arm.follow_up,
            horizon=self.horizon,
            discount=self.discount,
            smr=background.smr if background else 1,
            view=self.view,
            residual=self.residual,
            rio=self._elicited,
            population=population,
            smoothed=smoothed_hazard(self.arm),
            candidates=self.own_candidates | (self.joint.candidates(self) if self.joint else {}),
            failures=self.models.failures,
            is_floored=background is not None,
            observed_at=self.target if self.is_unaided else None,
        )

    @cached_property
    def grid(self) -> TimeGrid:
        """Return the times at which curves are summarised, which include those that were judged."""
        later = [time for time, _ in self.later]
        return TimeGrid.to(self.horizon, [self.arm.follow_up, self.target, *later])

    @property
    def discount_per_unit(self) -> float:
        """Return the discount rate for one of the arm's units of time."""
        return float((1 + self.discount) ** in_years(self.time_unit) - 1)

    def _uncertainty(self, model: Extrapolation) -> tuple[Array, float, Spread]:
        """Return a few draws of a model's parameters, the share that are valid, and its S(T)."""
        draws = model.even_draws(_TARGET_DRAWS)
        curves = FittedCurves(model, draws, self.background)
        predicted = Spread.of(survival_between(curves, self.origin, self.target))
        return draws[:_MEAN_DRAWS].copy(), len(draws) / _TARGET_DRAWS, predicted

    def _candidate(self, model: Extrapolation) -> Candidate:
        end, background = self.arm.follow_up, self.background
        find = partial(self._uncertainty, model)
        # Uploaded curves are cut at the horizon.
        draws, valid, predicted = (
            find() if model.name in self.own else self.fitted_once(model, find)
        )
        fit, fit_objection = self._fit(model, valid)

        times = np.linspace(end, self.horizon if self.is_unaided else self.target, _POINTS)
        usual = background.trend(times, self.horizon) if background else 0
        judged = all_cause_hazard(model, times, usual) - (usual if self.residual else 0)
        shape = proposal.shape_of(judged)

        whose = "the trial's estimate" if self.is_unaided else "the elicited distribution"

        rows = np.vstack([model.point, draws])
        survival = FittedCurves(model, rows, background).at(self.grid.times)
        mean, discounted = (
            Spread.of(means[1:], means[0])
            for means in self.grid.means(survival, self.discount_per_unit)
        )
        return Candidate(
            **fit,
            size=self.arm.effective_size,
            is_relative=model.is_relative,
            shape=shape,
            hazards=(judged[0], judged[-1]) if shape else None,
            below_population=not model.is_relative and bool(np.any(model.hazard(times) < usual)),
            at_target=predicted,
            overlap=proposal.overlap(predicted, self._elicited),
            mean=mean,
            discounted_mean=discounted,
            proposed=proposal.earliest_exclusion(
                fit_objection,
                proposal.objection_to_hazard_shape(judged, self.view, self.residual),
                proposal.objection_to_interval(predicted, self._elicited, whose),
            ),
        )

    def _fit(self, model: Extrapolation, valid: float) -> tuple[dict[str, Any], str]:
        """Return a candidate's fields on how it fits the data, and any objection to the fit."""
        if isinstance(model, SurvivalModel):
            separate = [other for name, other in self.models.items() if not is_joint(name)]
            best = min((other.aic for other in separate if not other.doubt), default=model.aic)
            fitted = {
                "log_likelihood": model.log_likelihood,
                "unit": model.unit,
                "point": model.point.tolist(),
                # A joint model's gap is from the best fit to both arms, which is found later.
                "aic_gap": None if isinstance(model, JointArm) else model.aic - best,
                "is_treated": model.is_treated if isinstance(model, JointArm) else None,
                "knots": model.searched_knots,
                "discarded": 1 - valid,
            }
            return fitted, model.doubt
        assert isinstance(model, TabulatedModel)
        times, curve = np.linspace(0, self.arm.follow_up, 101)[1:], kaplan_meier(self.arm)
        (survival,) = self.base_case(model.name, "fitted").at(times)
        pairs = list(zip(survival, map(curve.at, times), strict=True))
        # Before the first event the limits have no width.
        outside = [at.survival < 1 and not at.lower <= own <= at.upper for own, at in pairs]
        uploaded = Uploaded(
            label=self.own[model.name].label,
            times=model.times.tolist(),
            logs=model.logs[0].tolist(),
            draws=len(model.logs) - 1,
            largest_gap=max(abs(own - at.survival) for own, at in pairs),
        )
        unfitted = {"log_likelihood": None, "unit": 1, "point": (), "aic_gap": None}
        return unfitted | {"uploaded": uploaded}, proposal.objection_to_poor_fit(
            float(np.mean(outside))
        )

    def summary(self, model: str) -> DrawsSummary:
        """Summarise a model's sampled curves: their percentiles, restricted means and base case."""
        curves = self.curves(model)
        survival = np.vstack([each.at(self.grid.times) for each in (self.base_case(model), curves)])
        return self.summary_of(model, curves, self.grid, survival)

    def summary_of(
        self, model: str, curves: SampledCurves, grid: TimeGrid, survival: Array, fans: bool = True
    ) -> DrawsSummary:
        """Summarise curves that are already drawn, given their `survival` on a grid.

        Its first row is the base case's.
        """
        times, base = grid.times, self.base_case(model)
        best, survival = survival[0], survival[1:]
        mean, discounted = (
            Spread.of(means, means.mean()) for means in grid.means(survival, self.discount_per_unit)
        )
        bands: dict[str, Any] = {"times": (), "fan": (), "hazard": ()}
        if fans:
            hazard = interval_hazards(survival) / np.diff(times)
            bands = {
                "times": times.tolist(),
                "fan": column_quantiles(survival, _FAN).round(6).tolist(),
                "hazard": rounded(column_quantiles(hazard, _FAN), 5).tolist(),
            }
        return DrawsSummary(
            **bands,
            **self._calibration_summary(curves),
            mean=mean,
            discounted_mean=discounted,
            base=Trace(times=rounded(times, 9).tolist(), survival=rounded(best, 7).tolist()),
            base_is_capped=isinstance(base, Curves) and base.floored > 0,
            base_means=[float(each) for each in grid.means(best, self.discount_per_unit)],
        )

    def _calibration_summary(self, curves: SampledCurves) -> dict[str, Any]:
        """Return the fields of a summary that say how its curves were calibrated."""
        if isinstance(curves, FittedCurves):
            reached = survival_between(curves, self.origin, self.target)
            unchanged = {"factor": Spread.of(np.ones(1)), "later": (), "redrawn": 0, "floored": 0}
            return unchanged | {"percentiles": quantiles(reached, CHECK_LEVELS).tolist()}
        return {
            "percentiles": quantiles(curves.elicited, CHECK_LEVELS).tolist(),
            "factor": Spread.of(curves.factor),
            "later": [(piece.stop, Spread.of(piece.factor)) for piece in curves.pieces[1:]],
            "swapped": curves.swapped,
            "redrawn": curves.redrawn,
            "floored": curves.floored,
        }
