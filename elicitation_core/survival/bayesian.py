"""The Bayesian analysis: a likelihood times the experts' density for S(T) (TSD 26, section 3.6)."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from typing import Any, Protocol, Self, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike

from elicitation_core.arrays import Array
from elicitation_core.distributions.fitting import Fit, fit
from elicitation_core.distributions.forms import Histogram, Parametric, Pool
from elicitation_core.distributions.judgement import Judgement
from elicitation_core.errors import InputError
from elicitation_core.survival.arm import Arm
from elicitation_core.survival.lifetime import Lifetime, NoFitError
from elicitation_core.survival.likelihood import (
    Derivatives,
    Maximum,
    Objective,
    Sample,
    likeliest,
    maximise,
    stencil,
)

# The search visits these quantiles of the belief, and this many points between each pair.
_LEVELS, _BETWEEN = (0.02, 0.25, 0.5, 0.75, 0.98), 16
_REFITTED_LEVELS = np.linspace(0.05, 0.95, 19)
_EDGE = 1e-12


@runtime_checkable
class Density(Protocol):
    """Any distribution that has a log density and a quantile function."""

    def logpdf(self, x: ArrayLike) -> Any:
        """Return the logarithm of the density at `x`."""

    def ppf(self, q: ArrayLike) -> Any:
        """Return the quantile at each probability `q`."""


@dataclass(frozen=True)
class Penalised:
    """A log-likelihood times `power`, plus a `penalty` for each row of parameters."""

    sample: Objective
    power: float
    penalty: Callable[[Array], Array]

    @property
    def event_weight(self) -> float:
        """Return the weighted number of events, times the likelihood's power."""
        return self.power * self.sample.event_weight

    @property
    def is_large(self) -> bool:
        """Return whether there are so many distinct times that a search should start on fewer."""
        return self.sample.is_large

    def thinned(self) -> Self:
        """Return the objective with neighbouring times merged, for a quick first search."""
        return replace(self, sample=self.sample.thinned())

    def values(self, lifetime: Lifetime, points: Array) -> Array:
        """Return the penalised log-likelihood at each row of parameters."""
        return self.power * self.sample.values(lifetime, points) + self.penalty(points)

    def derivatives(self, lifetime: Lifetime, point: Array) -> Derivatives:
        """Return the penalised log-likelihood, its gradient and its information at one point."""
        return Derivatives.of(self.values(lifetime, stencil(point)), len(point))


@dataclass(frozen=True, eq=False)
class Belief:
    """A distribution for survival to `time`, among those alive at `given`.

    `expected_survival` is the general population's, if the model is of relative survival.
    """

    time: float
    distribution: Density
    given: float = 0
    expected_survival: float = 1

    @classmethod
    def checked(
        cls, belief: tuple[float, Density], arm: Arm, given: float, expected_survival: float | None
    ) -> Self:
        """Build a belief from a script's arguments, or raise `InputError` if they are unusable."""
        match belief:
            case (Real(), Density()):
                time, distribution = belief
            case _:
                raise InputError(
                    "A belief is a time and a distribution for survival to it, such as "
                    '(10, ec.fit(judgement, "beta")).'
                )
        if not arm.follow_up < time < math.inf:
            raise InputError(
                f"The data run to {arm.follow_up:g}, so the belief's time must be later than that. "
                "Check its unit, or cut the data first."
            )
        if not 0 <= given < time:
            raise InputError(f"The time `given` must be zero or more, and before {time:g}.")
        if expected_survival is not None and not 0 < expected_survival <= 1:
            raise InputError("The expected survival must be above 0, and at most 1.")
        found = cls(float(time), distribution, given, expected_survival or 1)
        if not 0 <= found._quantiles[0] < found._quantiles[-1] <= 1:
            raise InputError(
                "The experts' distribution must lie between 0 and 1. Fit it with bounds=(0, 1)."
            )
        return found

    @cached_property
    def _quantiles(self) -> Array:
        return np.asarray(self.distribution.ppf(_LEVELS), dtype=float)

    def densities(self) -> Iterator[Density]:
        """Yield the densities to try in turn: one with no steps, then one with no sharp edges.

        A histogram's steps have no curvature, and a maximum at an edge has no Hessian.
        """
        yield _smoothed(self.distribution, only_histograms=True)
        yield _smoothed(self.distribution, only_histograms=False)

    def log_survival(self, lifetime: Lifetime, points: Array, unit: float) -> Any:
        """Return the log of the judged quantity for rows of parameters, with time in `unit`s."""
        times = np.array([self.time, self.given] if self.given else [self.time]) / unit
        logs = lifetime.log_survival(times, *points.T[:, :, None])
        passed = logs[:, 1] if self.given else 0
        return logs[:, 0] - passed + math.log(self.expected_survival)

    @cached_property
    def _aims(self) -> Array:
        """The belief's quantiles on the log(−log S) scale, which is smooth where S is near zero."""
        return np.asarray(np.log(-np.log(self._quantiles.clip(_EDGE, 1 - _EDGE))))

    def pull_to_median(self, strength: float) -> Callable[[Array], Any]:
        """Return a penalty on log S(T) that draws it towards the belief's median."""
        return _pull(self._aims[len(self._aims) // 2], strength)

    def posterior_mode(
        self, lifetime: Lifetime, sample: Sample, start: Array, unit: float, power: float
    ) -> tuple[Maximum, Density]:
        """Maximise the penalised likelihood, and return its peak and the distribution used.

        Where the maximum is at a sharp edge of the density it has no Hessian, so a smooth beta
        stands in. The sample counts time in `unit`s, and its likelihood is raised to `power`.
        """

        def log_survival(points: Array) -> Any:
            return self.log_survival(lifetime, points, unit)

        rough = sample.thinned() if sample.is_large else sample
        path = self._path(lifetime, rough, power, log_survival, start)

        def peak(density: Density) -> tuple[Maximum, Density]:
            objective = Penalised(sample, power, lambda p: density.logpdf(np.exp(log_survival(p))))
            return maximise(lifetime, objective, likeliest(lifetime, objective, path)), density

        for density in self.densities():
            with suppress(NoFitError):
                return peak(density)
        raise NoFitError(
            "This model's parameters cannot be estimated from the data and the elicited "
            "distribution. Choose another model or another analysis."
        )

    def _path(
        self,
        lifetime: Lifetime,
        sample: Sample,
        power: float,
        log_survival: Callable[[Array], Array],
        start: Array,
    ) -> list[list[float]]:
        """Return well-fitting rows of parameters whose S(T) ranges across the belief.

        The density may have several peaks, or be zero at the data's own fit, so the search starts
        from the best of these. Each is found by pulling S(T) to a quantile.
        """
        aims = self._aims

        def pulled(point: Array, aim: float, strength: float) -> Array:
            def penalty(points: Array) -> Any:
                return _pull(aim, strength)(log_survival(points))

            with suppress(NoFitError):
                return maximise(lifetime, Penalised(sample, power, penalty), point).point
            return point

        # The data's own information on that scale is at most about the number of events.
        firmly = max(2 * power * sample.event_weight, 8 / np.ptp(aims) ** 2)
        points = [start, pulled(start, aims[len(aims) // 2], 1)]
        for aim in aims:
            points.append(pulled(points[-1], aim, firmly))
        stops = np.array(points)
        stops = stops[log_survival(stops).argsort()]
        between = np.linspace(stops[:-1], stops[1:], _BETWEEN).reshape(-1, len(start))
        return list(between.tolist())


def _pull(aim: float, strength: float) -> Callable[[Array], Any]:
    """Return a penalty on log S(T) for its distance from `aim` on the log(−log S) scale."""
    return lambda logs: -strength * (np.log(-logs) - aim) ** 2


def _smoothed(distribution: Density, only_histograms: bool) -> Any:
    """Replace a distribution, or each member of a pool, by its `_stand_in`."""
    form = distribution.distribution if isinstance(distribution, Fit) else distribution
    if isinstance(form, Pool):
        members = tuple(_smoothed(member, only_histograms) for member in form.members)
        pool = type(form)(members=members, weights=form.weights)
        return form if members == form.members else pool
    return _stand_in(form) if isinstance(form, Histogram) or not only_histograms else distribution


def _stand_in(distribution: Density) -> Parametric:
    """Return a beta that is near a distribution, and falls smoothly to zero at its limits.

    It is fitted to the CDF, and then 1 is added to each shape. That puts its mode at the fitted
    beta's mean, and makes its curvature there reflect that beta's variance.
    """
    low, high = np.clip(distribution.ppf([0, 1]), 0, 1).tolist()
    values = np.clip(distribution.ppf(_REFITTED_LEVELS), low + _EDGE, high - _EDGE)
    distinct, first = np.unique(values, return_index=True)
    beta = fit(Judgement(distinct, _REFITTED_LEVELS[first], low, high), "beta")
    shapes = {name: shape + 1 for name, shape in beta.parameters.items()}
    return Parametric(family="beta", parameters=shapes, lower=low, upper=high)
