"""Survival models fitted to two arms at once, with one coefficient for the treatment."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from elicitation_core.arrays import Array
from elicitation_core.errors import InputError
from elicitation_core.survival.arm import Arm
from elicitation_core.survival.catalogue import LIFETIMES, named
from elicitation_core.survival.curves import MAX_VALUES
from elicitation_core.survival.draws import check_draws, valid_parameters
from elicitation_core.survival.lifetime import EarlierFits, Lifetime, NoFitError, Parameter
from elicitation_core.survival.likelihood import Derivatives, Sample, likeliest, maximise
from elicitation_core.survival.models import FittedModels, SurvivalModel
from elicitation_core.survival.search import FittingData, fitting_order


def _loadings(lifetime: Lifetime, is_treated: bool) -> Array:
    """Return the matrix that turns a joint row of parameters, effect last, into one arm's own."""
    direction = lifetime.effect_direction()
    effect = direction if is_treated else np.zeros_like(direction)
    return np.column_stack([np.eye(len(direction)), effect])


class JointLifetime(Lifetime):
    """One arm's distribution in a joint model: the `base` model's parameters, then the effect."""

    def __init__(self, base: Lifetime, is_treated: bool) -> None:
        self.base, self.loadings = base, _loadings(base, is_treated)
        self.name, self.label, self.kind = base.name, base.label, base.kind
        self.convention, self.interpolate = base.convention, base.interpolate
        self.parameters = (*base.parameters, Parameter("effect"))

    def _own(self, point: Sequence[Any]) -> Array:
        rows = np.array(point)
        return np.reshape(self.loadings @ rows.reshape(len(rows), -1), (-1, *rows.shape[1:]))

    def log_survival(self, t: Array, *point: Array) -> Any:
        """Return this arm's log survival at times `t`, given the joint model's parameters."""
        return self.base.log_survival(t, *self._own(point))

    def log_density(self, t: Array, *point: Array) -> Any:
        """Return this arm's log density at times `t`, given the joint model's parameters."""
        return self.base.log_density(t, *self._own(point))

    def starts(self, earlier: EarlierFits) -> Sequence[Sequence[float]]:
        """Return the base model's starting points, each with no treatment effect."""
        return [[*start, 0] for start in self.base.starts(earlier)]

    def rescaling(self, unit: float) -> tuple[Array, Array]:
        """Return the matrix and shift that convert a searched point to flexsurv's parameters."""
        matrix = np.eye(len(self.parameters))
        matrix[:-1, :-1], shift = self.base.rescaling(unit)
        return matrix, np.append(shift, 0)

    def is_curve(self, points: Array) -> Any:
        """Return whether each row of parameters gives a hazard that is never negative.

        The effect has no bearing on that, so both arms keep the same rows.
        """
        return self.base.is_curve(points[:, :-1])

    def plateau(self, point: Array) -> float:
        """Return the survival at which this arm's curve levels off."""
        return self.base.plateau(self.loadings @ point)


@dataclass(frozen=True, eq=False, kw_only=True)
class JointArm(SurvivalModel):
    """One arm of a joint model. Its parameters, log-likelihood and AIC are the whole model's."""

    is_treated: bool

    @cached_property
    def lifetime(self) -> JointLifetime:
        """Return this arm's distribution, which takes the joint model's parameters."""
        return JointLifetime(LIFETIMES[self.name].with_knots(self.searched_knots), self.is_treated)

    @property
    def called(self) -> str:
        """Return a phrase that names the model in messages, such as "the joint Weibull model"."""
        return f"the joint {self.label} model"


@dataclass(frozen=True, eq=False)
class JointModel:
    """A model of two arms that differ by one treatment coefficient."""

    comparator: JointArm
    intervention: JointArm

    @property
    def parameters(self) -> dict[str, float]:
        """Return the comparator's parameters by name, on their natural scale, then the effect."""
        return self.comparator.parameters

    @property
    def effect(self) -> float:
        """Return the treatment coefficient: the intervention's change in the location parameter."""
        return float(self.comparator.point[-1])

    @property
    def effect_std_err(self) -> float:
        """Return the standard error of the treatment coefficient."""
        return math.sqrt(self.comparator.covariance[-1, -1])

    @property
    def log_likelihood(self) -> float:
        """Return the maximised log-likelihood of both arms together."""
        return self.comparator.log_likelihood

    @property
    def aic(self) -> float:
        """Return the joint model's AIC, which compares with the sum of two separate fits' AICs."""
        return self.comparator.aic

    @property
    def bic(self) -> float:
        """Return the joint model's Bayesian information criterion."""
        return self.comparator.bic

    def survival_draws(self, times: ArrayLike, n: int = 10_000, seed: int = 1) -> tuple[Any, Any]:
        """Draw the comparator's and the intervention's survival at `times`, uncalibrated.

        Each has `n` rows, and the same row of both comes from one draw of the parameters.
        """
        check_draws(n, seed)
        if n * np.size(times) > MAX_VALUES:
            raise InputError(
                "The number of draws multiplied by the number of cycles can be at most "
                f"{MAX_VALUES:,}. Reduce the number of draws, or use longer cycles."
            )
        rows = valid_parameters(self.comparator, n, 0, np.random.default_rng(seed))
        return (
            np.exp(self.comparator.log_survival(times, rows)),
            np.exp(self.intervention.log_survival(times, rows)),
        )


@dataclass(frozen=True)
class TwoArms:
    """The log-likelihood of two arms, each with the loadings that give its own parameters.

    Each arm is differentiated in its own parameters, which takes far fewer evaluations.
    """

    arms: tuple[tuple[Sample, Array], ...]

    @property
    def event_weight(self) -> float:
        """Return the weighted number of events in both arms."""
        return sum(sample.event_weight for sample, _ in self.arms)

    @property
    def is_large(self) -> bool:
        """Return whether either arm has so many distinct times that it should first be thinned."""
        return any(sample.is_large for sample, _ in self.arms)

    def thinned(self) -> Self:
        """Return both arms with neighbouring times merged, for a quick first search."""
        return replace(self, arms=tuple((sample.thinned(), own) for sample, own in self.arms))

    def values(self, lifetime: Lifetime, points: Array) -> Array:
        """Return both arms' log-likelihood at each joint row of parameters."""
        return np.asarray(sum(sample.values(lifetime, points @ own.T) for sample, own in self.arms))

    def derivatives(self, lifetime: Lifetime, point: Array) -> Derivatives:
        """Return both arms' log-likelihood, its gradient and its information at one point."""
        (comparator, to_first), (intervention, to_second) = self.arms
        first = comparator.derivatives(lifetime, to_first @ point)
        second = intervention.derivatives(lifetime, to_second @ point)
        return Derivatives(
            first.value + second.value,
            first.gradient @ to_first + second.gradient @ to_second,
            to_first.T @ first.information @ to_first
            + to_second.T @ second.information @ to_second,
        )

    def score_variance(self, lifetime: Lifetime, point: Array) -> Array:
        """Return the sum of the patients' weighted scores' outer products, for a sandwich."""
        terms = [
            own.T @ each.score_variance(lifetime, own @ point) @ own for each, own in self.arms
        ]
        return np.asarray(sum(terms))


def fit_joint_models(
    comparator: Arm,
    intervention: Arm,
    models: str | Iterable[str] = "standard",
    *,
    robust: bool = True,
) -> FittedModels[JointModel]:
    """Fit survival models to two arms at once, as flexsurv does with the arm as a covariate.

    The intervention adds one coefficient to the location parameter: the log rate of "exp", "gamma"
    and "gompertz", the log scale of "weibull" and "llogis", meanlog, mu, or a spline's gamma0. The
    arms share every other parameter, and a spline's knots come from their pooled events.

    Args:
        comparator, intervention: The two arms, in the same unit of time.
        models: "standard" for the seven, "spline" for the nine, "all" for both, or a list of names.
        robust: Whether weighted data get sandwich variances. False takes the weights as counts.

    Returns:
        {name: fit}, whose `failures` says why any model is missing. A fit has `effect`,
        `effect_std_err`, `parameters`, `log_likelihood`, `aic`, `bic` and
        `survival_draws(times, n, seed)`. Its `comparator` and `intervention` are each like a model
        from `fit_survival_models`.

    >>> fits = fit_joint_models(Arm([1, 2, 3], [1, 1, 1]), Arm([2, 4, 6], [1, 1, 1]), ["exp"])
    >>> round(math.exp(fits["exp"].effect), 4)  # For this model, the hazard ratio.
    0.5
    """
    wanted = _joint_names(models)
    for role, arm in (("comparator", comparator), ("intervention", intervention)):
        if not isinstance(arm, Arm):
            raise InputError(f"The {role} must be an Arm, such as one from read_survival.")
        if not (arm.weight @ arm.event and arm.follow_up):
            raise InputError(
                f"No joint model can be fitted, because the {role} has no events after time zero."
            )
    data = FittingData.of([comparator, intervention])
    is_robust = robust and (comparator.weighted or intervention.weighted)
    size = float(comparator.weight.sum() + intervention.weight.sum())
    fitted = FittedModels[JointModel]()
    # Each search starts from the last model's effect, and the first from the ratio of the rates.
    first, second = (
        arm.weight @ arm.event / (arm.weight @ arm.time) for arm in (comparator, intervention)
    )
    effect = math.log(second / first)
    for name in fitting_order(wanted):
        try:
            if LIFETIMES[name].location:
                with np.errstate(all="ignore"):
                    fitted[name] = _fit(name, data, effect, size, is_robust)
                effect = fitted[name].effect
        except NoFitError as error:
            fitted.failures[name] = str(error)
    return fitted.only(wanted)


def _joint_names(models: str | Iterable[str]) -> list[str]:
    """Expand the models asked for to names, and refuse any that has no joint form."""
    asked = [models] if isinstance(models, str) else list(models)
    for name in named([each for each in asked if each != "all"]):
        if not LIFETIMES[name].location:
            raise InputError(
                f"“{name}” cannot be fitted jointly. Choose a standard or spline model, or fit it "
                "to each arm with fit_survival_models."
            )
    return [name for name in named(asked) if LIFETIMES[name].location]


def _starts(lifetime: JointLifetime, data: FittingData, effect: float) -> list[list[float]]:
    """Return starting points with the arms `effect` apart.

    Both signs are tried, since a longer life is a lower rate but a higher scale.
    """
    apart = effect * np.append(-lifetime.base.effect_direction() / 2, 1)
    midway = np.array(lifetime.starts(data.earlier))
    return list(np.vstack([midway + apart, midway - apart]).tolist())


def _fit(
    name: str, data: FittingData, last_effect: float, size: float, is_robust: bool
) -> JointModel:
    """Fit one joint model, or raise `NoFitError` if its likelihood has no peak."""
    knots = LIFETIMES[name].knots_for(data.event_times, data.event_weights)
    base = LIFETIMES[name].with_knots(knots)
    untreated, treated = JointLifetime(base, False), JointLifetime(base, True)
    both = TwoArms(tuple(zip(data.samples, (untreated.loadings, treated.loadings), strict=True)))
    peak = maximise(base, both, likeliest(base, both, _starts(treated, data, last_effect)))
    # Later models start from midway between the arms.
    data.accept(base, (untreated.loadings + treated.loadings) / 2 @ peak.point)
    arm = JointArm(
        name=name,
        log_likelihood=peak.log_likelihood - data.log_jacobian,
        size=size,
        unit=data.unit,
        point=peak.point,
        covariance=peak.covariance(both.score_variance(base, peak.point) if is_robust else None),
        searched_knots=knots,
        is_treated=False,
    )
    return JointModel(arm, replace(arm, is_treated=True))
