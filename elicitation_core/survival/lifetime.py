"""What every survival model provides. The models themselves are in `lifetimes`."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from elicitation_core.arrays import Array


@dataclass(frozen=True)
class Parameter(ABC):
    """A model's parameter. The search is unbounded, and `reported` applies the bounds.

    `time_power` is the power of time in the parameter's unit: −1 for a rate, and 1 for a scale.
    """

    name: str
    time_power: int = 0

    @abstractmethod
    def reported(self, searched: float, unit: float) -> float:
        """Return the parameter in the arm's own time, given a search that counted in `unit`s."""


class Unbounded(Parameter):
    """Any number, searched as it is."""

    def reported(self, searched: float, unit: float) -> float:
        return searched * unit**self.time_power


class Positive(Parameter):
    """A number above zero, searched as its logarithm."""

    def reported(self, searched: float, unit: float) -> float:
        return math.exp(searched) * unit**self.time_power


class LogTime(Parameter):
    """The logarithm of a time, searched as it is."""

    def reported(self, searched: float, unit: float) -> float:
        return searched + math.log(unit)


@dataclass(frozen=True)
class EarlierFits:
    """The logarithm of events over exposure, and the maxima of the models fitted so far."""

    log_rate: float
    points: Mapping[type["Lifetime"], Array]


class Lifetime(ABC):
    """A parametric distribution for the time to an event.

    `log_survival` and `log_density` take times, then the parameters as they are searched. All
    arguments must broadcast, so that one call evaluates many sets of parameters.
    """

    name: ClassVar[str]
    label: ClassVar[str]
    colour: ClassVar[str]
    parameters: ClassVar[tuple[Parameter, ...]]
    # The package whose parameters these are, if any, for the record to name.
    convention: ClassVar[str | None] = None
    # Whether `log_survival` is so slow, and so smooth, that long curves should be interpolated.
    interpolate: ClassVar[bool] = False

    @abstractmethod
    def log_survival(self, t: Array, /, *point: Any, **_: Any) -> Any: ...

    @abstractmethod
    def log_density(self, t: Array, /, *point: Any, **_: Any) -> Any: ...

    @abstractmethod
    def starts(self, earlier: EarlierFits) -> Sequence[Sequence[float]]:
        """Return starting points, for times whose mean is 1. The likeliest of them is used."""

    def plateau(self, point: Array) -> float:
        """Return the share that never has the event."""
        return 0.0
