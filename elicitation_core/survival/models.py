"""Parametric survival models, and where their extrapolations part (TSD 26, section 3.5.1)."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from elicitation_core.arrays import Array
from elicitation_core.errors import InputError
from elicitation_core.survival import likelihood
from elicitation_core.survival.arm import Arm
from elicitation_core.survival.lifetime import EarlierFits, Lifetime
from elicitation_core.survival.lifetimes import LIFETIMES
from elicitation_core.survival.likelihood import NoMaximumError, Sample, Tally

INTERVAL_DRAWS = 2**14


@dataclass(frozen=True, eq=False, kw_only=True)
class SurvivalModel:
    """A fitted model. `point` and `covariance` are transformed, and count time in `unit`s."""

    name: str
    log_likelihood: float
    size: float
    unit: float
    point: Array
    covariance: Array

    @property
    def lifetime(self) -> Lifetime:
        return LIFETIMES[self.name]

    @property
    def label(self) -> str:
        return self.lifetime.label

    @property
    def parameters(self) -> dict[str, float]:
        """The parameters by the model's `convention`, in the arm's own unit of time."""
        pairs = zip(self.lifetime.parameters, self.point.tolist(), strict=True)
        return {parameter.name: parameter.reported(value, self.unit) for parameter, value in pairs}

    @property
    def aic(self) -> float:
        return 2 * len(self.point) - 2 * self.log_likelihood

    @property
    def bic(self) -> float:
        return len(self.point) * math.log(self.size) - 2 * self.log_likelihood

    @property
    def plateau(self) -> float:
        """The share that never has the event."""
        return self.lifetime.plateau(self.point)

    def log_survival(self, time: ArrayLike, draws: Array | None = None) -> Any:
        """log S(time). With `draws`, each row of them adds a leading row to the result."""
        t = np.asarray(time, dtype=float)
        if not np.all(np.isfinite(t) & (t >= 0)):
            raise InputError("Every time must be a number, zero or more.")
        at = self.point if draws is None else draws.T.reshape(*draws.T.shape, *[1] * t.ndim)
        with np.errstate(all="ignore"):
            found = self.lifetime.log_survival(t / self.unit, *at)
        # fmax turns the NaN of an overflow into no survivors.
        return np.where(t == 0, 0.0, np.fmax(found, -np.inf))[()]

    def survival(self, time: ArrayLike) -> Any:
        return np.exp(self.log_survival(time))

    def hazard(self, time: ArrayLike) -> Any:
        """The hazard rate at times above zero. It is NaN where survival has underflowed."""
        t, log_survival = np.asarray(time, dtype=float), self.log_survival(time)
        with np.errstate(all="ignore"):
            rate = np.exp(self.lifetime.log_density(t / self.unit, *self.point) - log_survival)
        return np.where(log_survival > -700, rate / self.unit, np.nan)[()]

    def draws(self, scores: Array) -> Array:
        """Parameters from their asymptotic normal, one set for each row of standard normals."""
        variances, axes = np.linalg.eigh(self.covariance)
        spread = axes * np.sqrt(variances.clip(0))
        return np.asarray(self.point + scores[:, : len(self.point)] @ spread.T)

    def even_draws(self) -> Array:
        """Parameters that cover their asymptotic normal evenly, and are the same every time."""
        # Models of up to three parameters share one set of points.
        return self.draws(_even_scores(max(3, len(self.point))))

    def quantiles(self, time: ArrayLike, levels: Iterable[float]) -> Any:
        """Quantiles of S(time) over the uncertainty in the parameters. They never vary."""
        survival = np.exp(self.log_survival(time, self.even_draws()))
        return np.quantile(survival, list(levels), axis=0)

    def interval(self, time: ArrayLike, level: float = 0.9) -> tuple[Any, Any]:
        """The central interval for S(time)."""
        if not 0 < level < 1:
            raise InputError(f"An interval's level lies between 0 and 1, and {level:g} does not.")
        low, high = self.quantiles(time, [(1 - level) / 2, (1 + level) / 2])
        return low, high


@cache
def _even_scores(dimensions: int) -> Array:
    """Sobol' points, whose quantiles are far steadier than those of as many random draws."""
    from scipy.stats import qmc  # Slow to import.

    return np.asarray(special.ndtri(qmc.Sobol(dimensions, rng=1).random(INTERVAL_DRAWS)))


class SurvivalModels(dict[str, SurvivalModel]):
    """The models that could be fitted. `failures` says why each of the others could not."""

    def __init__(self) -> None:
        super().__init__()
        self.failures: dict[str, str] = {}


def fit_survival_models(arm: Arm, *, robust: bool = True) -> SurvivalModels:
    """Fit the standard survival models by maximum likelihood, parameterised as in flexsurv.

    The log-likelihood is Σ wᵢ log f(tᵢ) over events, plus Σ wᵢ log S(tᵢ) over censored times. An
    event at time zero has no logarithm, so it is taken at half the first later time.

    Args:
        arm: The trial's data.
        robust: Whether weighted data get sandwich variances. False takes the weights as counts,
            as flexsurv does.

    Returns:
        {name: model}, whose `failures` says why any model is missing. A model has `parameters`,
        `log_likelihood`, `aic`, `bic`, `survival(t)`, `hazard(t)` and `interval(t, level)`.

    >>> round(fit_survival_models(Arm([2, 4, 6, 8], [1, 0, 1, 0]))["exp"].parameters["rate"], 6)
    0.1
    """
    counted = (arm.weight > 0) & (arm.event | (arm.time > 0))
    time, event, weight = arm.time[counted], arm.event[counted], arm.weight[counted]
    if not (event.any() and time.any()):
        raise InputError("No model can be fitted, because this arm has no events after time zero.")
    time = np.where(time > 0, time, time[time > 0].min() / 2)
    unit = float(np.average(time, weights=weight))
    sample = Sample(*(Tally.of(time[rows] / unit, weight[rows]) for rows in (event, ~event)))
    events = sample.events.weight.sum()

    models, points = SurvivalModels(), dict[type[Lifetime], Array]()
    earlier = EarlierFits(math.log(events / weight.sum()), points)
    for name, lifetime in LIFETIMES.items():
        try:
            with np.errstate(all="ignore"):
                found = likelihood.maximise(lifetime, sample, _start(lifetime, sample, earlier))
                points[type(lifetime)] = found.point
                covariance = likelihood.covariance(lifetime, sample, found, robust and arm.weighted)
        except NoMaximumError:
            models.failures[name] = "The data do not fix its parameters."
        else:
            models[name] = SurvivalModel(
                name=name,
                log_likelihood=float(found.log_likelihood - events * math.log(unit)),
                size=float(arm.weight.sum()),
                unit=unit,
                point=found.point,
                covariance=covariance,
            )
    return models


def _start(lifetime: Lifetime, sample: Sample, earlier: EarlierFits) -> Array:
    """Return the likeliest of the model's starting points."""
    points = np.array(lifetime.starts(earlier), dtype=float)
    if len(points) == 1:
        return np.asarray(points[0])
    rough = sample.thinned() if sample.is_large else sample
    heights = likelihood.log_likelihood(lifetime, rough, points)
    return np.asarray(points[np.nan_to_num(heights, nan=-np.inf).argmax()])


def spread(models: Iterable[SurvivalModel], time: ArrayLike) -> Any:
    """The gap between the highest and the lowest of the models' survival curves."""
    return np.ptp([model.survival(time) for model in models], axis=0)


def widest_spread(models: Iterable[SurvivalModel], start: float, end: float) -> float:
    """The time between `start` and `end` at which the models differ most."""
    times = np.linspace(start, end, 2001)
    return float(times[spread(models, times).argmax()])
