"""The ten parametric families, named and parameterised as in the SHELF R package."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from elicitation_core.distributions import shapes
from elicitation_core.distributions.shapes import Array, Shape


@dataclass(frozen=True)
class Family:
    """A shape, applied to X itself or to its distance from one or both limits."""

    label: str
    shape: Shape
    parameters: tuple[str, ...]
    anchor: Literal["none", "lower", "upper", "both"] = "none"
    logarithmic: bool = False

    @property
    def needs_lower(self) -> bool:
        return self.anchor in ("lower", "both")

    @property
    def needs_upper(self) -> bool:
        return self.anchor in ("upper", "both")

    def line(self, lower: float, upper: float) -> tuple[float, float]:
        """The origin and signed unit that turn X into the variable fitted: (X − origin) / unit."""
        if self.anchor == "both":
            return lower, upper - lower
        if self.anchor == "upper":
            return upper, -1.0
        return lower if self.anchor == "lower" else 0.0, 1.0

    def standard(self, parameters: Sequence[float]) -> tuple[float, float, Sequence[float]]:
        """The parameters as a location, a scale and the shape's own."""
        if self.shape is shapes.BETA:
            return 0.0, 1.0, parameters
        if self.shape is shapes.GAMMA:
            return 0.0, 1 / parameters[1], parameters[:1]
        return parameters[0], parameters[1], parameters[2:]

    def cdf(self, x: Array, parameters: Sequence[float], lower: float, upper: float) -> Any:
        origin, unit = self.line(lower, upper)
        location, scale, own = self.standard(parameters)
        y = (x - origin) / unit
        p = self.shape.cdf(((np.log(y) if self.logarithmic else y) - location) / scale, *own)
        return p if unit > 0 else 1 - p

    def log_pdf(self, x: Array, parameters: Sequence[float], lower: float, upper: float) -> Any:
        origin, unit = self.line(lower, upper)
        location, scale, own = self.standard(parameters)
        y = (x - origin) / unit
        if not self.logarithmic:
            return self.shape.log_pdf((y - location) / scale, *own) - np.log(abs(scale * unit))
        height = self.shape.log_pdf((np.log(y) - location) / scale, *own) - np.log(scale * y)
        return np.where(y > 0, height, -np.inf)

    def ppf(self, p: Array, parameters: Sequence[float], lower: float, upper: float) -> Any:
        origin, unit = self.line(lower, upper)
        location, scale, own = self.standard(parameters)
        y = location + scale * self.shape.ppf(p if unit > 0 else 1 - p, *own)
        return origin + unit * (np.exp(y) if self.logarithmic else y)


_GAMMA = ("shape", "rate")
_LOGNORMAL = ("meanlog", "sdlog")
_LOGT = ("locationlog", "scalelog", "df")

FAMILIES = {
    "normal": Family("normal", shapes.NORMAL, ("mean", "sd")),
    "t": Family("Student-t", shapes.STUDENT, ("location", "scale", "df")),
    "skewnormal": Family("skew-normal", shapes.SKEWNORMAL, ("location", "scale", "slant")),
    "gamma": Family("gamma", shapes.GAMMA, _GAMMA, "lower"),
    "lognormal": Family("log-normal", shapes.NORMAL, _LOGNORMAL, "lower", logarithmic=True),
    "logt": Family("log-Student-t", shapes.STUDENT, _LOGT, "lower", logarithmic=True),
    "beta": Family("beta", shapes.BETA, ("shape1", "shape2"), "both"),
    "mirrorgamma": Family("mirror gamma", shapes.GAMMA, _GAMMA, "upper"),
    "mirrorlognormal": Family(
        "mirror log-normal", shapes.NORMAL, _LOGNORMAL, "upper", logarithmic=True
    ),
    "mirrorlogt": Family("mirror log-Student-t", shapes.STUDENT, _LOGT, "upper", logarithmic=True),
}
