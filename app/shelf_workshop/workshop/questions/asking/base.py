"""What the ways of asking have in common."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from elicitation_core.distributions.default import default_fit
from elicitation_core.distributions.fitting import Fit, fit, fit_all
from elicitation_core.distributions.forms import Distribution
from elicitation_core.distributions.judgement import Judgement
from elicitation_core.errors import InputError
from elicitation_core.model import Model
from shelf_workshop.workshop.questions.scales import Scale

QUARTERS = (0.0, 0.25, 0.5, 0.75, 1.0)
# Where a distribution has no limits of its own, these percentiles stand for them.
OUTLINE = (0.01, 0.25, 0.5, 0.75, 0.99)


class Bar(NamedTuple):
    """Rising values from limit to limit, and the probability below each."""

    values: tuple[float, ...]
    levels: tuple[float, ...] = QUARTERS


class BaseStatement(Model):
    @abstractmethod
    def judgement(self) -> Judgement: ...

    @abstractmethod
    def cells(self, scale: Scale) -> list[str]:
        """The statement as given, under its method's `header`."""

    @abstractmethod
    def typed(self, scale: Scale) -> dict[str, str]:
        """The fields that its method would read back into this statement."""

    @abstractmethod
    def in_words(self, scale: Scale) -> str: ...

    @property
    def as_stated(self) -> Distribution:
        """The distribution that passes exactly through the statement."""
        return fit(self.judgement(), "histogram").distribution

    @property
    def limits_and_quartiles(self) -> tuple[float, ...]:
        """The limits and quartiles. Those not stated are read off the histogram."""
        return tuple(self.as_stated.ppf(QUARTERS).tolist())

    @property
    def bar(self) -> Bar:
        return Bar(self.limits_and_quartiles)

    def why_unfittable(self) -> str | None:
        """Why no smooth curve can be fitted, if that is so."""
        return None

    def on_own_limits(self) -> Judgement:
        """The judgement that is fitted, whose limits are the expert's own."""
        return self.judgement()

    def fits(self, scale: Scale) -> dict[str, Fit]:
        """Every family, best first and kept within the physical bounds, then the histogram."""
        judgement = self.on_own_limits()
        smooth = {} if self.why_unfittable() else fit_all(judgement, bounds=scale.bounds)
        return {**smooth, "histogram": fit(judgement, "histogram")}

    def fitted(self, scale: Scale, family: str | None = None) -> Fit:
        """The chosen family, or else the default."""
        judgement = self.on_own_limits()
        if self.why_unfittable():
            return fit(judgement, "histogram")
        if family:
            return fit(judgement, family, bounds=scale.bounds)
        return default_fit(judgement, scale.bounds, scale.is_proportion)


S = TypeVar("S", bound=BaseStatement)


@dataclass
class Reading(Generic[S]):
    """Typed fields so far: the good values, a message for each that is wrong, and the result."""

    labels: dict[str, str]
    values: dict[str, float] = field(default_factory=dict)
    problems: dict[str, str] = field(default_factory=dict)
    statement: S | None = None
    # What is wrong with the fields taken together.
    problem: str | None = None

    def take(self, name: str, typed: Mapping[str, str], parse: Callable[[str], float]) -> None:
        if typed.get(name, "").strip():
            try:
                self.values[name] = parse(typed[name])
            except InputError as error:
                self.problems[name] = str(error)

    @property
    def is_complete(self) -> bool:
        return self.values.keys() == self.labels.keys()

    def require(self) -> S:
        if self.statement:
            return self.statement
        for name, label in self.labels.items():
            if name not in self.values:
                raise InputError(f"{label}: {self.problems.get(name, 'type a number.')}")
        raise InputError(self.problem)
