"""The seven standard survival models, and any additional ones.

To add a model, write a subclass of `Lifetime` here and list it in `ADDITIONAL`.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import special

from elicitation_core.arrays import Array, log1p_exp, log_normal_cdf
from elicitation_core.survival.lifetime import EarlierFits, Lifetime, LogTime, Parameter, Positive

HALF_LOG_TAU = np.log(2 * np.pi) / 2


def _log_upper_gamma(shape: Array, x: Array) -> Any:
    """Return the log of the upper incomplete gamma ratio, even where that underflows."""
    # For shapes below 1, SciPy's lower ratio is five times as quick as its upper one.
    found = np.asarray(np.log1p(-special.gammainc(shape, x)))
    small = ~(found > -5)
    if not small.any():
        return found
    shape, x = np.broadcast_arrays(shape, x)
    found[small] = np.log(special.gammaincc(shape[small], x[small]))
    far = (found < -600) & np.isfinite(x)
    if far.any():
        a, x = shape[far], x[far]
        fraction = x + 9 - a
        for n in (4, 3, 2, 1):
            fraction = x + 2 * n - 1 - a - n * (n - a) / fraction
        found[far] = a * np.log(x) - x - special.gammaln(a) - np.log(fraction)
    return found


class Exponential(Lifetime):
    name, label = "exp", "Exponential"
    parameters = (Positive("rate", time_power=-1),)
    location = "rate"
    kind, convention = "standard", "flexsurv"

    def log_survival(self, t: Array, log_rate: Array) -> Any:
        """Return the exponential model's log survival at times `t`."""
        return -np.exp(log_rate) * t

    def log_density(self, t: Array, log_rate: Array) -> Any:
        """Return the exponential model's log density at times `t`."""
        return log_rate - np.exp(log_rate) * t

    def starts(self, earlier: EarlierFits) -> Sequence[Sequence[float]]:
        """Return starting parameters for fitting the exponential model."""
        return [[earlier.log_rate]]


class Weibull(Lifetime):
    name, label = "weibull", "Weibull"
    parameters = (Positive("shape"), Positive("scale", time_power=1))
    location = "scale"
    kind, convention = "standard", "flexsurv"

    def log_survival(self, t: Array, log_shape: Array, log_scale: Array) -> Any:
        """Return the Weibull model's log survival at times `t`."""
        return -np.exp(np.exp(log_shape) * (np.log(t) - log_scale))

    def log_density(self, t: Array, log_shape: Array, log_scale: Array) -> Any:
        """Return the Weibull model's log density at times `t`."""
        z = np.exp(log_shape) * (np.log(t) - log_scale)
        return log_shape - np.log(t) + z - np.exp(z)

    def starts(self, earlier: EarlierFits) -> Sequence[Sequence[float]]:
        """Return starting parameters for fitting the Weibull model."""
        return [[0, -earlier.log_rate]]

    @staticmethod
    def estimate(earlier: EarlierFits) -> tuple[float, float, float]:
        """Return the Weibull's log shape, log scale and log median, to start other models."""
        log_shape, log_scale = earlier.points.get(Weibull.name, (0.0, -earlier.log_rate))
        return log_shape, log_scale, log_scale + math.log(math.log(2)) / math.exp(log_shape)


class GammaLifetime(Lifetime):
    name, label = "gamma", "Gamma"
    parameters = (Positive("shape"), Positive("rate", time_power=-1))
    location = "rate"
    kind, convention = "standard", "flexsurv"
    interpolate = True

    def log_survival(self, t: Array, log_shape: Array, log_rate: Array) -> Any:
        """Return the gamma model's log survival at times `t`."""
        return _log_upper_gamma(np.exp(log_shape), np.exp(log_rate) * t)

    def log_density(self, t: Array, log_shape: Array, log_rate: Array) -> Any:
        """Return the gamma model's log density at times `t`."""
        shape, z = np.exp(log_shape), np.log(t) + log_rate
        return shape * z - np.exp(z) - np.log(t) - special.gammaln(shape)

    def starts(self, earlier: EarlierFits) -> Sequence[Sequence[float]]:
        """Return starting parameters for fitting the gamma model."""
        log_shape, log_scale, _ = Weibull.estimate(earlier)
        return [[k * log_shape, k * log_shape - log_scale] for k in (1, 1.5, 2)]


class Gompertz(Lifetime):
    name, label = "gompertz", "Gompertz"
    parameters = (Parameter("shape", time_power=-1), Positive("rate", time_power=-1))
    location = "rate"
    kind, convention = "standard", "flexsurv"

    def log_survival(self, t: Array, shape: Array, log_rate: Array) -> Any:
        """Return the Gompertz model's log survival at times `t`."""
        return -np.exp(log_rate) * t * special.exprel(shape * t)

    def log_density(self, t: Array, shape: Array, log_rate: Array) -> Any:
        """Return the Gompertz model's log density at times `t`."""
        return log_rate + shape * t + self.log_survival(t, shape, log_rate)

    def starts(self, earlier: EarlierFits) -> Sequence[Sequence[float]]:
        """Return starting parameters for fitting the Gompertz model."""
        log_shape, log_scale, _ = Weibull.estimate(earlier)
        shape = math.exp(log_shape)
        return [[0, earlier.log_rate], [shape, -shape * math.exp(min(log_scale, 50))]]

    def plateau(self, point: Array) -> float:
        """Return the survival at which the curve levels off: 0 unless the shape is negative."""
        shape, log_rate = point
        return math.exp(math.exp(log_rate) / shape) if shape < 0 else 0.0


class LogLogistic(Lifetime):
    name, label = "llogis", "Log-logistic"
    parameters = (Positive("shape"), Positive("scale", time_power=1))
    location = "scale"
    kind, convention = "standard", "flexsurv"

    def log_survival(self, t: Array, log_shape: Array, log_scale: Array) -> Any:
        """Return the log-logistic model's log survival at times `t`."""
        return -log1p_exp(np.exp(log_shape) * (np.log(t) - log_scale))

    def log_density(self, t: Array, log_shape: Array, log_scale: Array) -> Any:
        """Return the log-logistic model's log density at times `t`."""
        z = np.exp(log_shape) * (np.log(t) - log_scale)
        return log_shape - np.log(t) + z - 2 * log1p_exp(z)

    def starts(self, earlier: EarlierFits) -> Sequence[Sequence[float]]:
        """Return starting parameters for fitting the log-logistic model."""
        log_shape, _, log_median = Weibull.estimate(earlier)
        return [[log_shape + k, log_median] for k in (0.1, 0.4)]


class LogNormalLifetime(Lifetime):
    name, label = "lnorm", "Log-normal"
    parameters = (LogTime("meanlog"), Positive("sdlog"))
    location = "meanlog"
    kind, convention = "standard", "flexsurv"

    def log_survival(self, t: Array, mean: Array, log_sd: Array) -> Any:
        """Return the log-normal model's log survival at times `t`."""
        return log_normal_cdf((mean - np.log(t)) / np.exp(log_sd))

    def log_density(self, t: Array, mean: Array, log_sd: Array) -> Any:
        """Return the log-normal model's log density at times `t`."""
        z = (np.log(t) - mean) / np.exp(log_sd)
        return -(z**2) / 2 - log_sd - np.log(t) - HALF_LOG_TAU

    def starts(self, earlier: EarlierFits) -> Sequence[Sequence[float]]:
        """Return starting parameters for fitting the log-normal model."""
        log_shape, _, log_median = Weibull.estimate(earlier)
        return [[log_median, k - log_shape] for k in (0.1, 0.5)]


class GeneralisedGamma(Lifetime):
    name, label = "gengamma", "Generalised gamma"
    parameters = (LogTime("mu"), Positive("sigma"), Parameter("Q"))
    location = "mu"
    kind, convention = "standard", "flexsurv"
    interpolate = True

    def log_survival(self, t: Array, mu: Array, log_sigma: Array, q: Array) -> Any:
        """Return the generalised gamma model's log survival at times `t`."""
        q = self._off_zero(q)
        z = np.asarray(q * (np.log(t) - mu) / np.exp(log_sigma))
        u = np.asarray(np.exp(z) / q**2)
        shape, rising = np.broadcast_to(q**-2, u.shape), np.broadcast_to(q > 0, u.shape)
        logs = np.empty(u.shape)
        with np.errstate(divide="ignore"):
            logs[rising] = _log_upper_gamma(shape[rising], u[rising])
            logs[~rising] = np.log(special.gammainc(shape[~rising], u[~rising]))
        # Where Q is large, u underflows long before u ** shape is small. The cliff that this would
        # leave in the likelihood looks like a maximum.
        tiny = z < -600
        if tiny.any():
            k = shape[tiny]
            below = k * (z[tiny] + np.log(k)) - special.gammaln(k + 1)
            logs[tiny] = np.where(rising[tiny], np.log(-np.expm1(below)), below)
        return logs

    def log_density(self, t: Array, mu: Array, log_sigma: Array, q: Array) -> Any:
        """Return the log density, through Stirling's error so that nothing cancels as Q nears 0."""
        q = self._off_zero(q)
        z, k = q * (np.log(t) - mu) / np.exp(log_sigma), q**-2
        stirling = np.where(
            k > 40,
            (1 / 12 - (1 / 360 - 1 / (1260 * k**2)) / k**2) / k,
            special.gammaln(k) - (k - 0.5) * np.log(k) + k - HALF_LOG_TAU,
        )
        return -k * (np.expm1(z) - z) - np.log(t) - (stirling + log_sigma + HALF_LOG_TAU)

    def starts(self, earlier: EarlierFits) -> Sequence[Sequence[float]]:
        """Return starting points at the Weibull (Q = 1) and near the log-normal (Q = 0)."""
        log_shape, log_scale, _ = Weibull.estimate(earlier)
        starts = [[log_scale, -log_shape, 1]]
        if LogNormalLifetime.name in earlier.points:
            starts.append([*earlier.points[LogNormalLifetime.name], 0.01])
        return starts

    @staticmethod
    def _off_zero(q: Array) -> Any:
        """Move Q away from zero, at which the formulas would divide by zero."""
        return np.where(np.abs(q) < 1e-6, 1e-6, q)


# The models that are fitted by default. A model comes after those that it starts from.
STANDARD = (
    Exponential(),
    Weibull(),
    GammaLifetime(),
    Gompertz(),
    LogLogistic(),
    LogNormalLifetime(),
    GeneralisedGamma(),
)
# The models that are fitted only by name, or when "all" are asked for, as a workshop does.
ADDITIONAL: tuple[Lifetime, ...] = ()
