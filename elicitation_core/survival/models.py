"""Parametric survival models, and where their extrapolations part (TSD 26, section 3.5.1)."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from elicitation_core.distributions.shapes import Array
from elicitation_core.errors import InputError
from elicitation_core.survival import likelihood
from elicitation_core.survival.arm import Arm
from elicitation_core.survival.lifetimes import LIFETIMES, Lifetime
from elicitation_core.survival.likelihood import Maximum, NoMaximumError, Sample, Tally

INTERVAL_DRAWS = 2**14


@dataclass(frozen=True, eq=False)
class SurvivalModel:
    """A fitted model. `point` and `covariance` are transformed, and count time in `unit`s."""

    name: str
    log_likelihood: float
    size: float
    unit: float
    point: Array
    covariance: Array

    @property
    def _lifetime(self) -> Lifetime:
        return LIFETIMES[self.name]

    @property
    def label(self) -> str:
        return self._lifetime.label

    @property
    def parameters(self) -> dict[str, float]:
        """As flexsurv reports them, in the arm's own unit of time."""
        lifetime, found = self._lifetime, {}
        for name, positive, power, value in zip(
            lifetime.parameters, lifetime.positive, lifetime.powers, self.point, strict=True
        ):
            if positive or power < 0:
                found[name] = float((math.exp(value) if positive else value) * self.unit**power)
            else:
                found[name] = float(value + power * math.log(self.unit))
        return found

    @property
    def aic(self) -> float:
        return 2 * len(self.point) - 2 * self.log_likelihood

    @property
    def bic(self) -> float:
        return len(self.point) * math.log(self.size) - 2 * self.log_likelihood

    @property
    def plateau(self) -> float:
        """The share that never has the event. Only a Gompertz with a falling hazard has any."""
        if self.name != "gompertz" or self.point[0] >= 0:
            return 0.0
        return math.exp(math.exp(self.point[1]) / self.point[0])

    def log_survival(self, time: ArrayLike, draws: Array | None = None) -> Any:
        """log S(time). With `draws`, each row of them adds a leading row to the result."""
        t = np.asarray(time, dtype=float)
        if not np.all(np.isfinite(t) & (t >= 0)):
            raise InputError("Every time must be a number, zero or more.")
        at = self.point if draws is None else draws.T.reshape(*draws.T.shape, *[1] * t.ndim)
        with np.errstate(all="ignore"):
            found = self._lifetime.log_survival(t / self.unit, *at)
        # fmax turns the NaN of an overflow into no survivors.
        return np.where(t == 0, 0.0, np.fmax(found, -np.inf))[()]

    def survival(self, time: ArrayLike) -> Any:
        return np.exp(self.log_survival(time))

    def hazard(self, time: ArrayLike) -> Any:
        """The hazard rate at times above zero. It is NaN where survival has underflowed."""
        t, log_survival = np.asarray(time, dtype=float), self.log_survival(time)
        with np.errstate(all="ignore"):
            rate = np.exp(self._lifetime.log_density(t / self.unit, *self.point) - log_survival)
        return np.where(log_survival > -700, rate / self.unit, np.nan)[()]

    def draws(self, scores: Array) -> Array:
        """Parameters from their asymptotic normal, one set for each row of standard normals."""
        variances, axes = np.linalg.eigh(self.covariance)
        spread = axes * np.sqrt(variances.clip(0))
        return np.asarray(self.point + scores[:, : len(self.point)] @ spread.T)

    def even_draws(self) -> Array:
        return self.draws(_even_scores())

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
def _even_scores() -> Array:
    """Sobol' points, whose quantiles are far steadier than those of as many random draws."""
    return np.asarray(stats.norm.ppf(stats.qmc.Sobol(3, rng=1).random(INTERVAL_DRAWS)))


class SurvivalModels(dict[str, SurvivalModel]):
    """The models that could be fitted. `failures` says why each of the others could not."""

    def __init__(self) -> None:
        super().__init__()
        self.failures: dict[str, str] = {}


def fit_survival_models(arm: Arm, *, robust: bool = True) -> SurvivalModels:
    """Fit the seven standard models by maximum likelihood.

    Weighted data get robust variances; `robust=False` takes weights as counts, as flexsurv does.
    An event at time zero has no logarithm, so every model takes it at half the first later time.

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

    models, maxima = SurvivalModels(), dict[str, Maximum]()
    for name, lifetime in LIFETIMES.items():
        try:
            with np.errstate(all="ignore"):
                start = _start(name, sample, math.log(events / weight.sum()), maxima)
                found = maxima[name] = likelihood.maximise(lifetime, sample, start)
                covariance = likelihood.covariance(lifetime, sample, found, robust and arm.weighted)
        except NoMaximumError:
            models.failures[name] = "The data do not fix its parameters."
        else:
            total = found.log_likelihood - events * math.log(unit)
            size = float(arm.weight.sum())
            models[name] = SurvivalModel(name, float(total), size, unit, found.point, covariance)
    return models


def _start(name: str, sample: Sample, log_rate: float, known: Mapping[str, Maximum]) -> Array:
    """Each search begins from the likeliest of the simpler fits."""
    log_shape, log_scale = known["weibull"].point if "weibull" in known else (0.0, -log_rate)
    shape = math.exp(log_shape)
    log_median = log_scale + math.log(math.log(2)) / shape
    starts: dict[str, list[ArrayLike]] = {
        "exp": [[log_rate]],
        "weibull": [[0, -log_rate]],
        "gamma": [[k * log_shape, k * log_shape - log_scale] for k in (1, 1.5, 2)],
        "gompertz": [[0, log_rate], [shape, -shape * math.exp(min(log_scale, 50))]],
        "llogis": [[log_shape + k, log_median] for k in (0.1, 0.4)],
        "lnorm": [[log_median, k - log_shape] for k in (0.1, 0.5)],
        "gengamma": [[log_scale, -log_shape, 1]],
    }
    if "lnorm" in known:
        starts["gengamma"].append([*known["lnorm"].point, 0.01])
    points = np.array(starts[name], dtype=float)
    if len(points) == 1:
        return np.asarray(points[0])
    rough = sample.thinned() if sample.is_large else sample
    heights = likelihood.log_likelihood(LIFETIMES[name], rough, points)
    return np.asarray(points[np.nan_to_num(heights, nan=-np.inf).argmax()])


def spread(models: Iterable[SurvivalModel], time: ArrayLike) -> Any:
    """The gap between the highest and the lowest of the models' survival curves."""
    return np.ptp([model.survival(time) for model in models], axis=0)


def widest_spread(models: Iterable[SurvivalModel], start: float, end: float) -> float:
    """The time between `start` and `end` at which the models differ most."""
    times = np.linspace(start, end, 2001)
    return float(times[spread(models, times).argmax()])
