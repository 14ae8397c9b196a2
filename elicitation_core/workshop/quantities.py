"""What is uncertain, and how its values are typed and read."""

from dataclasses import dataclass

from elicitation_core import numbers
from elicitation_core.model import Model
from elicitation_core.survival.evidence import TimeUnit


@dataclass(frozen=True)
class Scale:
    """A proportion, stored between 0 and 1 and always typed and shown in percent."""

    lower: float = 0
    upper: float = 1
    unit: str = "%"
    factor: float = 100

    def parse(self, text: str) -> float:
        return numbers.parse_percent(text)

    def typed(self, value: float) -> str:
        return numbers.typed_percent(value)

    def stated(self, value: float) -> str:
        """A value that someone gave, exactly."""
        return numbers.stated_percent(value)

    def rounded(self, value: float) -> str:
        """A value that was computed."""
        return numbers.percent(value)


class Survival(Model):
    """S(target) in one arm. Every time is in `time_unit`, to which the data are converted."""

    dataset: str
    arm: str
    time_unit: TimeUnit
    target: float
    cut: float | None = None
    interval_width: float | None = None
    outcome: str = "alive"

    @property
    def curve(self) -> str:
        """Names the survival curve, which quantities at different times can share."""
        return f"{self.dataset}:{self.arm}"

    @property
    def basis(self) -> tuple[object, ...]:
        """What a judgement or a scenario depends on. Changing any of it makes them stale."""
        return self.curve, self.time_unit, self.target, self.cut

    @property
    def usual_name(self) -> str:
        return (
            f"{self.outcome[0].upper()}{self.outcome[1:]} at {self.time(self.target)} ({self.arm})"
        )

    @property
    def usual_definition(self) -> str:
        return (
            f"Of all patients in the target population, treated as in the trial's “{self.arm}” "
            f"arm, the percentage who are {self.outcome} at {self.time(self.target)}."
        )

    def time(self, value: float) -> str:
        written = numbers.number(value, 4 if value < 1000 else 6)
        return f"{written} {self.time_unit.removesuffix('s' if written == '1' else '')}"


class Quantity(Model):
    id: str
    name: str
    definition: str
    survival: Survival

    @property
    def scale(self) -> Scale:
        return Scale()

    @property
    def measure(self) -> str:
        """What is measured, as it stands on an axis."""
        return f"Patients {self.survival.outcome} at {self.survival.time(self.survival.target)}"
