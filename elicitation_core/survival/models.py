"""Fitting parametric survival models, and comparing their extrapolations (TSD 26, 3.5.1)."""

import math
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from elicitation_core.arrays import Array
from elicitation_core.errors import InputError
from elicitation_core.survival.arm import Arm
from elicitation_core.survival.bayesian import Belief, Density
from elicitation_core.survival.catalogue import LIFETIMES, named
from elicitation_core.survival.lifetime import Lifetime, NoFitError
from elicitation_core.survival.likelihood import likeliest
from elicitation_core.survival.search import FittingData, fitting_order, highest_peak, require_curve

INTERVAL_DRAWS = 2**14
Fitted = TypeVar("Fitted")


class Extrapolation(ABC):
    """A survival curve with its uncertainty. A row of parameters picks out one curve.

    If it `is_relative`, the general population's survival multiplies it from time zero.
    """

    name: str
    point: Array
    is_relative: bool

    @property
    @abstractmethod
    def called(self) -> str:
        """Return a phrase for messages, such as "the Weibull model", free of users' words."""

    @property
    def is_slow(self) -> bool:
        """Return whether long curves are quicker to interpolate than to compute."""
        return False

    @abstractmethod
    def log_survival(self, time: ArrayLike, draws: Array | None = None) -> Any:
        """Return log S(time) for the best fit, or a row for each row of `draws` if given."""

    @abstractmethod
    def hazard(self, time: ArrayLike, draws: Array | None = None) -> Any:
        """Return the hazard rate at times above zero, or NaN where survival has underflowed."""

    @abstractmethod
    def sample(self, n: int, generator: np.random.Generator) -> Array:
        """Draw n rows of parameters, less any whose hazard would go negative."""

    @abstractmethod
    def even_draws(self, n: int = INTERVAL_DRAWS) -> Array:
        """Return up to `n` rows of parameters that cover the uncertainty evenly, repeatably."""

    def survival(self, time: ArrayLike) -> Any:
        """Return the best fit's survival at these times."""
        return np.exp(self.log_survival(time))


@dataclass(frozen=True, eq=False, kw_only=True)
class SurvivalModel(Extrapolation):
    """A fitted model. `point` and `covariance` are as searched, and count time in `unit`s."""

    name: str
    log_likelihood: float
    size: float
    unit: float
    point: Array
    covariance: Array
    searched_knots: tuple[float, ...] = ()
    is_relative: bool = False

    @cached_property
    def lifetime(self) -> Lifetime:
        """Return the model's distribution, with its knots if it is a spline."""
        return LIFETIMES[self.name].with_knots(self.searched_knots)

    @property
    def label(self) -> str:
        """Return the model's display name, such as "Log-normal"."""
        return self.lifetime.label

    @property
    def called(self) -> str:
        """Return a phrase that names the model in messages, such as "the Weibull model"."""
        return f"the {self.label} model"

    @property
    def is_slow(self) -> bool:
        """Return whether long curves are quicker to interpolate than to compute."""
        return self.lifetime.interpolate

    def transformed(self, points: Array) -> Array:
        """Convert searched parameters to the arm's unit of time, still on their log scales.

        These are the scales of flexsurv's covariance matrix.
        """
        matrix, shift = self.lifetime.rescaling(self.unit)
        return np.asarray(points @ matrix.T + shift)

    @property
    def transformed_covariance(self) -> Array:
        """Return the covariance matrix of the parameters as `transformed` gives them."""
        matrix, _ = self.lifetime.rescaling(self.unit)
        return np.asarray(matrix @ self.covariance @ matrix.T)

    @cached_property
    def _spread(self) -> Array:
        variances, axes = np.linalg.eigh(self.covariance)
        return np.asarray(axes * np.sqrt(variances.clip(0)))

    @cached_property
    def cholesky(self) -> Array:
        """Return the lower Cholesky matrix of `transformed_covariance`, even if it is singular."""
        matrix, _ = self.lifetime.rescaling(self.unit)
        lower = np.linalg.qr((matrix @ self._spread).T).R.T
        return np.asarray(lower * np.where(np.diag(lower) < 0, -1, 1))

    @property
    def parameters(self) -> dict[str, float]:
        """Return the fitted parameters by name, on their natural scale and in the arm's unit."""
        pairs = zip(self.lifetime.parameters, self.transformed(self.point).tolist(), strict=True)
        return {parameter.name: parameter.natural(value) for parameter, value in pairs}

    @property
    def knots(self) -> list[float]:
        """Return a spline's knots as log times in the arm's unit. Other models have none."""
        return [knot + math.log(self.unit) for knot in self.searched_knots]

    @property
    def aic(self) -> float:
        """Return Akaike's information criterion."""
        return 2 * len(self.point) - 2 * self.log_likelihood

    @property
    def bic(self) -> float:
        """Return the Bayesian information criterion."""
        return len(self.point) * math.log(self.size) - 2 * self.log_likelihood

    @property
    def plateau(self) -> float:
        """Return the share of patients who never have the event, at which survival levels off."""
        return self.lifetime.plateau(self.point)

    @property
    def doubt(self) -> str:
        """Return a message saying why the fit should not be relied on, or "" if it can be."""
        return self.lifetime.doubt(self.point, self.covariance)

    def _columns(self, t: Array, draws: Array | None) -> Array:
        return self.point if draws is None else draws.T[(..., *[None] * t.ndim)]

    def log_survival(self, time: ArrayLike, draws: Array | None = None) -> Any:
        """Return log S(time) for the best fit, or a row for each row of parameters in `draws`."""
        t = np.asarray(time, dtype=float)
        earliest = t.min(initial=1)
        if not (earliest >= 0 and t.max(initial=1) < np.inf):
            raise InputError("Every time must be a number, zero or more.")
        with np.errstate(all="ignore"):
            found = self.lifetime.log_survival(t / self.unit, *self._columns(t, draws))
        # The NaN of an overflow means no survivors.
        found = np.asarray(np.fmax(found, -np.inf))
        if earliest == 0:
            np.copyto(found, 0.0, where=t == 0)
        return found[()]

    def hazard(self, time: ArrayLike, draws: Array | None = None) -> Any:
        """Return the hazard at each time, for the best fit or for each row of `draws`."""
        t, log_survival = np.asarray(time, dtype=float), self.log_survival(time, draws)
        with np.errstate(all="ignore"):
            log_density = self.lifetime.log_density(t / self.unit, *self._columns(t, draws))
            rate = np.exp(log_density - log_survival)
        return np.where(log_survival > -700, rate / self.unit, np.nan)[()]

    def draws(self, scores: Array) -> Array:
        """Turn rows of standard normal `scores` into draws of the parameters.

        They follow the asymptotic normal distribution. Any that give a negative hazard are left
        out.
        """
        points = self.point + scores[:, : len(self.point)] @ self._spread.T
        return np.asarray(points[self.lifetime.is_curve(points)])

    def sample(self, n: int, generator: np.random.Generator) -> Array:
        """Draw `n` random rows of parameters, less any whose hazard would go negative.

        Each is the estimate plus the Cholesky matrix times normal scores. Generators that are alike
        give every model the same scores, so the workbook need store them only once.
        """
        matrix, _ = self.lifetime.rescaling(self.unit)
        scores = generator.standard_normal((len(self.point), n))
        points = self.point + (np.linalg.solve(matrix, self.cholesky) @ scores).T
        return np.asarray(points[self.lifetime.is_curve(points)])

    def even_draws(self, n: int = INTERVAL_DRAWS) -> Array:
        """Return a fixed quasi-random (Sobol') sample of the model's parameters."""
        # Models of up to three parameters share one set of points.
        return self.draws(_even_scores(max(3, len(self.point)), n))

    def quantiles(self, time: ArrayLike, levels: Iterable[float]) -> Any:
        """Return quantiles of S(time) over the parameters' uncertainty, the same every time."""
        survival = np.exp(self.log_survival(time, self.even_draws()))
        return np.quantile(survival, list(levels), axis=0)

    def interval(self, time: ArrayLike, level: float = 0.9) -> tuple[Any, Any]:
        """Return the lower and upper limits of the central confidence interval for S(time)."""
        if not 0 < level < 1:
            raise InputError(f"An interval's level lies between 0 and 1, and {level:g} does not.")
        low, high = self.quantiles(time, [(1 - level) / 2, (1 + level) / 2])
        return low, high


@cache
def _even_scores(dimensions: int, n: int) -> Array:
    """Return normal scores at Sobol' points, whose quantiles are steadier than random draws'."""
    from scipy.stats import qmc  # Slow to import.

    return np.asarray(special.ndtri(qmc.Sobol(dimensions, rng=1).random(n)))


@dataclass(frozen=True, eq=False, kw_only=True)
class BayesianModel(SurvivalModel):
    """A model fitted to the data together with a belief about survival to one time.

    `log_likelihood` is the data's alone, and `penalised_log_likelihood` is what was maximised.
    `belief` is the distribution that was used, which may be a smooth stand-in for the one given.
    """

    penalised_log_likelihood: float
    belief: Density


class FittedModels(dict[str, Fitted]):
    """The models that could be fitted. `failures` says why each of the others could not."""

    def __init__(self) -> None:
        super().__init__()
        self.failures: dict[str, str] = {}

    def require(self, name: str) -> Fitted:
        """Return the model with this name, or raise `InputError` saying why it is missing."""
        if name not in self:
            why = self.failures.get(name, "Name one model.")
            raise InputError(f"There is no fitted model “{name}”. {why}")
        return self[name]

    def only(self, names: Collection[str]) -> Self:
        """Return a copy with only the models and the failures that have these names."""
        kept = type(self)()
        kept.update({name: model for name, model in self.items() if name in names})
        kept.failures = {name: why for name, why in self.failures.items() if name in names}
        return kept

    def together_with(self, others: Self) -> Self:
        """Return a copy that also has these other models and their failures."""
        both = type(self)()
        both.update({**self, **others})
        both.failures = self.failures | others.failures
        return both


class SurvivalModels(FittedModels[SurvivalModel]):
    """One arm's fitted models by name, with the `failures`."""


def fit_survival_models(
    arm: Arm,
    models: str | Iterable[str] = "standard",
    *,
    expected_hazard: ArrayLike | None = None,
    robust: bool = True,
    belief: tuple[float, Density] | None = None,
    given: float = 0,
    expected_survival: float | None = None,
    knots: Mapping[str, Sequence[float]] | None = None,
) -> SurvivalModels:
    """Fit survival models by maximum likelihood, parameterised as in flexsurv and flexsurvcure.

    The log-likelihood is Σ wᵢ log h(tᵢ) over events, plus Σ wᵢ log S(tᵢ) over everyone. An event
    at time zero has no logarithm, so it is taken at half the first later time.

    Args:
        arm: The trial's data.
        models: "standard" for the seven, "spline", "cure", "all", or a list of names, such as
            "weibull", "spline_odds_2" and "cure_lnorm".
        expected_hazard: The general population's hazard at each patient's last time, in the arm's
            order and unit. It is added to h, so the models are of excess hazard and relative
            survival.
        robust: Whether weighted data get sandwich variances. False takes the weights as counts,
            as flexsurv does.
        belief: A time T after the data end, and the experts' distribution for S(T), for the
            Bayesian analysis. The fit maximises the log-likelihood plus the log density of S(T),
            with covariance from the Hessian. If `robust`, weights count as their effective sample
            size. This counts the trial twice if the experts saw it (TSD 26, section 3.6).
        given: A time before T, if the belief is about survival among those alive at that time.
        expected_survival: The general population's survival from `given` to T. It is needed with
            both `belief` and `expected_hazard`, since a belief is about deaths from all causes.
        knots: {a spline's name: its knots as log times, with both boundary knots}, such as the
            `knots` of an earlier fit. Other splines have theirs at equally spaced quantiles of the
            log event times, which are weighted as in flexsurv.

    Returns:
        {name: model}, whose `failures` says why any model is missing. A model has `parameters`,
        `knots`, `log_likelihood`, `aic`, `bic`, `survival(t)`, `hazard(t)` and
        `interval(t, level)`. Its `doubt` says if the data leave a cured share unfixed. With a
        belief it also has `penalised_log_likelihood`, and the `belief` that was used: a beta
        stands in for a histogram, and for a density that would put the maximum at a sharp edge.

    >>> round(fit_survival_models(Arm([2, 4, 6, 8], [1, 0, 1, 0]))["exp"].parameters["rate"], 6)
    0.1
    """
    wanted = named(models)
    if (expected_survival is not None) != (belief is not None and expected_hazard is not None):
        raise InputError(
            "Give expected_survival when, and only when, you give both belief and expected_hazard. "
            "It is the general population's survival to the belief's time."
        )
    if given and belief is None:
        raise InputError("The time `given` applies to a belief. Give a belief, or leave it out.")
    elicited = None if belief is None else Belief.checked(belief, arm, given, expected_survival)
    data = FittingData.of([arm], expected_hazard)
    fixed = {name: _checked_knots(name, logs, data.unit) for name, logs in (knots or {}).items()}
    is_robust = robust and arm.weighted
    # Against a belief the scale of the weights matters, so they count as their effective size.
    power = arm.effective_size / arm.weight.sum() if is_robust else 1.0

    fitted = SurvivalModels()
    for name in fitting_order(wanted):
        try:
            lifetime = LIFETIMES[name]
            placed = fixed.get(name) or lifetime.knots_for(data.event_times, data.event_weights)
            lifetime = lifetime.with_knots(placed)
            fields: dict[str, Any] = {
                "name": name,
                "size": float(arm.weight.sum()),
                "unit": data.unit,
                "searched_knots": placed,
                "is_relative": expected_hazard is not None,
            }
            with np.errstate(all="ignore"):
                if elicited is None or name not in wanted:
                    fields |= _maximum_likelihood(lifetime, data, is_robust)
                    fitted[name] = SurvivalModel(**fields)
                else:
                    fitted[name] = BayesianModel(**fields, **_mode(lifetime, data, elicited, power))
        except NoFitError as error:
            fitted.failures[name] = str(error)
    return fitted.only(wanted)


def _checked_knots(name: str, log_times: Sequence[float], unit: float) -> tuple[float, ...]:
    """Return a spline's given knots in the search's `unit` of time, or refuse unusable ones."""
    if name not in named("spline"):
        raise InputError(f"“{name}” is not a spline model, so it has no knots.")
    knots, needed = np.asarray(log_times, dtype=float), len(LIFETIMES[name].parameters)
    if knots.shape != (needed,) or not (np.isfinite(knots).all() and (np.diff(knots) > 0).all()):
        raise InputError(
            f"“{name}” needs {needed} knots, including the two boundary knots. Give them as log "
            "times, in rising order."
        )
    return tuple((knots - math.log(unit)).tolist())


def _maximum_likelihood(lifetime: Lifetime, data: FittingData, is_robust: bool) -> dict[str, Any]:
    """Fit one model to an arm, and return its point, covariance and log-likelihood."""
    (sample,) = data.samples
    peak = highest_peak(lifetime, sample, data.earlier)
    data.accept(lifetime, peak.point)
    scores = sample.score_variance(lifetime, peak.point) if is_robust else None
    return {
        "point": peak.point,
        "covariance": peak.covariance(scores),
        "log_likelihood": peak.log_likelihood - data.log_jacobian,
    }


def _mode(lifetime: Lifetime, data: FittingData, belief: Belief, power: float) -> dict[str, Any]:
    """Fit one model to an arm and a belief, and return the fields of a `BayesianModel`."""
    (sample,) = data.samples
    try:
        start = _maximum_likelihood(lifetime, data, is_robust=False)["point"]
    except NoFitError:
        # A belief can fix what the data alone do not, such as a cured share.
        start = likeliest(lifetime, sample, lifetime.starts(data.earlier))
    peak, used = belief.posterior_mode(lifetime, sample, start, data.unit, power)
    require_curve(lifetime, peak.point)
    return {
        "point": peak.point,
        "covariance": peak.covariance(),
        "log_likelihood": float(sample.values(lifetime, peak.point[None])[0]) - data.log_jacobian,
        "penalised_log_likelihood": peak.log_likelihood - power * data.log_jacobian,
        "belief": used,
    }


def spread(models: Iterable[SurvivalModel], time: ArrayLike) -> Any:
    """Return the gap between the highest and lowest of the models' survival, at each time."""
    return np.ptp([model.survival(time) for model in models], axis=0)


def widest_spread(models: Iterable[SurvivalModel], start: float, end: float) -> float:
    """Return the time between `start` and `end` at which the models' survival differs most."""
    times = np.linspace(start, end, 2001)
    return float(times[spread(models, times).argmax()])
