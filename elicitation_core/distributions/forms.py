"""Distributions. Each is its own stored description, so what is saved is what was shown."""

import math
from abc import abstractmethod
from typing import Annotated, Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field, model_validator

from elicitation_core.distributions.families import FAMILIES
from elicitation_core.distributions.shapes import Array, invert
from elicitation_core.model import Model


def span(lower: float | None, upper: float | None) -> tuple[float, float]:
    """Limits as numbers, a missing one being infinite."""
    return -math.inf if lower is None else lower, math.inf if upper is None else upper


class _Form(Model):
    """SciPy's four methods. A subclass need only be right inside its support."""

    @property
    @abstractmethod
    def support(self) -> tuple[float, float]: ...

    @abstractmethod
    def _cdf(self, x: Array) -> Any: ...

    @abstractmethod
    def _pdf(self, x: Array) -> Any: ...

    @abstractmethod
    def _ppf(self, p: Array) -> Any: ...

    def cdf(self, x: ArrayLike) -> Any:
        """P(X <= x), for a number or an array."""
        at, (low, high) = np.asarray(x, dtype=float), self.support
        with np.errstate(all="ignore"):
            return np.where(at <= low, 0.0, np.where(at >= high, 1.0, self._cdf(at)))[()]

    def pdf(self, x: ArrayLike) -> Any:
        """The density at x."""
        at, (low, high) = np.asarray(x, dtype=float), self.support
        with np.errstate(all="ignore"):
            return np.where((at < low) | (at > high) | np.isinf(at), 0.0, self._pdf(at))[()]

    def ppf(self, q: ArrayLike) -> Any:
        """The value that X stays below with probability q."""
        p, (low, high) = np.asarray(q, dtype=float), self.support
        inside = (p > 0) & (p < 1)
        with np.errstate(all="ignore"):
            x = np.clip(self._ppf(np.where(inside, p, 0.5)), low, high)
        return np.select([inside, p == 0, p == 1], [x, low, high], np.nan)[()]

    def rvs(
        self,
        size: int | tuple[int, ...] | None = None,
        random_state: int | np.random.Generator | None = None,
    ) -> Any:
        """Random draws; a seed makes them repeatable."""
        return self.ppf(np.random.default_rng(random_state).random(size))


class Parametric(_Form):
    """A member of a family. Only the limits that the family is measured from are kept."""

    form: Literal["family"] = "family"
    family: str
    parameters: dict[str, float]
    lower: float | None = None
    upper: float | None = None

    @model_validator(mode="after")
    def _known(self) -> Self:
        family = FAMILIES.get(self.family)
        if family is None or set(self.parameters) != set(family.parameters):
            raise ValueError(f"there is no family {self.family!r} with these parameters")
        return self

    @property
    def support(self) -> tuple[float, float]:
        return span(self.lower, self.upper)

    @property
    def _arguments(self) -> tuple[list[float], float, float]:
        return [self.parameters[name] for name in FAMILIES[self.family].parameters], *self.support

    def _cdf(self, x: Array) -> Any:
        return FAMILIES[self.family].cdf(x, *self._arguments)

    def _pdf(self, x: Array) -> Any:
        return FAMILIES[self.family].pdf(x, *self._arguments)

    def _ppf(self, p: Array) -> Any:
        return FAMILIES[self.family].ppf(p, *self._arguments)


class Histogram(_Form):
    """Uniform between neighbouring values, through their cumulative probabilities."""

    form: Literal["histogram"] = "histogram"
    values: tuple[float, ...]
    probs: tuple[float, ...]

    @property
    def support(self) -> tuple[float, float]:
        return self.values[self.probs.count(0) - 1], self.values[self.probs.index(1)]

    def _cdf(self, x: Array) -> Any:
        return np.interp(x, self.values, self.probs)

    def _pdf(self, x: Array) -> Any:
        heights = np.diff(self.probs) / np.diff(self.values)
        return heights[np.searchsorted(self.values[1:-1], x, side="right")]

    def _ppf(self, p: Array) -> Any:
        values, probs = np.array(self.values), np.array(self.probs)
        i = np.searchsorted(probs, p) - 1
        return values[i] + (p - probs[i]) * np.diff(values)[i] / np.diff(probs)[i]


class Truncated(_Form):
    """Another distribution, given that it lies between two bounds."""

    form: Literal["truncated"] = "truncated"
    base: Parametric
    lower: float | None
    upper: float | None

    @property
    def support(self) -> tuple[float, float]:
        (low, high), (base_low, base_high) = span(self.lower, self.upper), self.base.support
        return max(low, base_low), min(high, base_high)

    def _cdf(self, x: Array) -> Any:
        below, above = self.base.cdf(self.support)
        return (self.base.cdf(x) - below) / (above - below)

    def _pdf(self, x: Array) -> Any:
        below, above = self.base.cdf(self.support)
        return self.base.pdf(x) / (above - below)

    def _ppf(self, p: Array) -> Any:
        below, above = self.base.cdf(self.support)
        return self.base.ppf(below + p * (above - below))


class LinearPool(_Form):
    """A weighted average of distributions. The weights are positive and sum to 1."""

    form: Literal["linear_pool"] = "linear_pool"
    members: tuple["Distribution", ...]
    weights: tuple[float, ...]

    @property
    def support(self) -> tuple[float, float]:
        lows, highs = zip(*(member.support for member in self.members), strict=True)
        return min(lows), max(highs)

    def _cdf(self, x: Array) -> Any:
        return sum(w * member.cdf(x) for w, member in zip(self.weights, self.members, strict=True))

    def _pdf(self, x: Array) -> Any:
        return sum(w * member.pdf(x) for w, member in zip(self.weights, self.members, strict=True))

    def _ppf(self, p: Array) -> Any:
        quantiles = np.array([member.ppf(p) for member in self.members])
        return invert(self._cdf, p, quantiles.min(axis=0), quantiles.max(axis=0))


Distribution = Annotated[
    Parametric | Histogram | Truncated | LinearPool, Field(discriminator="form")
]
LinearPool.model_rebuild()
