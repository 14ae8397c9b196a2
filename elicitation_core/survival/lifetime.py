"""The base class of the survival models, which are listed in `catalogue`."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import numpy as np
from scipy import special

from elicitation_core.arrays import Array

Kind = Literal["standard", "additional", "spline", "cure"]


@dataclass(frozen=True)
class Parameter:
    """A model's parameter, which can be any number. Its subclasses are searched transformed.

    `time_power` is the power of time in the parameter's unit: −1 for a rate, and 1 for a scale.
    """

    name: str
    time_power: int = 0
    transform: ClassVar[str] = ""

    def rescaling(self, unit: float) -> tuple[float, float]:
        """Return the factor and shift that turn a value searched in `unit`s into the arm's time."""
        return unit**self.time_power, 0

    def natural(self, transformed: float) -> float:
        """Convert a value from the scale on which it is searched to its natural scale."""
        return transformed

    @property
    def transformed_name(self) -> str:
        """Return the name with any transformation, such as "log(shape)"."""
        return f"{self.transform}({self.name})" if self.transform else self.name


class Positive(Parameter):
    """A number above zero, searched as its logarithm."""

    transform = "log"

    def rescaling(self, unit: float) -> tuple[float, float]:
        """Return the factor and shift that convert the log parameter to the arm's unit of time."""
        return 1, self.time_power * math.log(unit)

    def natural(self, transformed: float) -> float:
        """Convert the parameter from the log scale to its natural scale."""
        return math.exp(transformed)


class LogTime(Parameter):
    """The logarithm of a time, searched as it is."""

    def rescaling(self, unit: float) -> tuple[float, float]:
        """Return the factor and shift that convert the log time to the arm's unit of time."""
        return 1, math.log(unit)


class Share(Parameter):
    """A number between 0 and 1, searched as its log-odds."""

    transform = "logit"

    def natural(self, transformed: float) -> float:
        """Convert the parameter from log-odds to a proportion."""
        return float(special.expit(transformed))


@dataclass(frozen=True)
class EarlierFits:
    """Summaries of the data, and the maxima of the models fitted so far, to start a search from.

    `log_rate` is the logarithm of events over exposure. `event_mean` is the mean time of the
    events, and `event_free` the Kaplan-Meier estimate after the last.
    """

    log_rate: float
    points: dict[str, Array]
    event_mean: float
    event_free: float


class NoFitError(ArithmeticError):
    """Raised when a model cannot be fitted to the data. The message says why."""


class Lifetime(ABC):
    """A parametric distribution for the time to an event.

    `log_survival` and `log_density` take times, then the parameters as they are searched. All
    arguments must broadcast, so that one call evaluates many sets of parameters.
    """

    name: str
    label: str
    parameters: tuple[Parameter, ...]
    # Only the "standard" models are fitted by default.
    kind: Kind = "additional"
    # The package whose parameters these are, if any, for the record to name.
    convention: str | None = None
    # The parameter that a treatment moves in a joint model. Without one there is no joint model.
    location: str | None = None
    # Whether `log_survival` is so slow, and so smooth, that long curves should be interpolated.
    interpolate: bool = False
    unfixed = "Its parameters cannot be estimated from these data."

    @abstractmethod
    def log_survival(self, t: Array, /, *point: Any, **_: Any) -> Any:
        """Return log S(t) for the parameters in `point`."""

    @abstractmethod
    def log_density(self, t: Array, /, *point: Any, **_: Any) -> Any:
        """Return the log density of the time to the event, for the parameters in `point`."""

    @abstractmethod
    def starts(self, earlier: EarlierFits) -> Sequence[Sequence[float]]:
        """Return starting points, for times whose mean is 1. The likeliest of them is used."""

    def knots_for(self, event_times: Array, weights: Array | None = None) -> tuple[float, ...]:
        """Return the log times of the model's knots for these data. Only splines have any."""
        return ()

    def with_knots(self, knots: tuple[float, ...]) -> "Lifetime":
        """Return the model with these knots, or unchanged if it is not a spline."""
        return self

    def rescaling(self, unit: float) -> tuple[Array, Array]:
        """Return the matrix and shift that convert a searched point to the reported parameters.

        The search counts time in `unit`s. The result is in the arm's own unit, still on the
        transformed scale.
        """
        factors, shifts = np.array([p.rescaling(unit) for p in self.parameters], dtype=float).T
        return np.diag(factors), shifts

    def effect_direction(self) -> Array:
        """Return the change in each searched parameter for a treatment coefficient of 1."""
        return np.array([parameter.name == self.location for parameter in self.parameters], float)

    def is_curve(self, points: Array) -> Any:
        """Return whether each row of parameters gives a hazard that is never negative."""
        return np.ones(len(points), dtype=bool)

    def is_adrift(self, point: Array) -> bool:
        """Return whether a search has gone so far that it will find no maximum."""
        return False

    def doubt(self, point: Array, covariance: Array) -> str:
        """Return a message saying why a fit should not be relied on, or "" if it can be."""
        return ""

    def plateau(self, point: Array) -> float:
        """Return the share of patients who never have the event, at which survival levels off."""
        return 0.0
