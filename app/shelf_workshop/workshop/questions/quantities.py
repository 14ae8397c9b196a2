"""What is uncertain."""

from elicitation_core import numbers
from elicitation_core.model import Id, Label, Model, Prose
from elicitation_core.survival.evidence import DAYS, TimeUnit
from shelf_workshop.workshop.questions.asking import Method
from shelf_workshop.workshop.questions.datasets import DatasetFacts
from shelf_workshop.workshop.questions.endpoints import Endpoint
from shelf_workshop.workshop.questions.scales import Scale


def curve_of(dataset: str, arm: str) -> str:
    return f"{dataset}:{arm}"


def cohort_of(trial: str, subgroup: str = "") -> str:
    """Names a trial's patients, or a subgroup's, in every arm and for every endpoint."""
    return f"{trial}/{subgroup}"


class Survival(Model):
    """S(target) in one arm. Every time is in `time_unit`, to which the data are converted.

    With `given`, the end of the data, it is survival among the patients who reach that time.
    One that `follows` another is given that one's time instead. The trial, endpoint and subgroup
    are its dataset's.
    """

    dataset: Id
    arm: Label
    time_unit: TimeUnit
    target: float
    cut: float | None = None
    interval_width: float | None = None
    outcome: Label = "alive"
    given: float | None = None
    follows: bool = False
    trial: Id = ""
    endpoint: Endpoint | None = None
    subgroup: Label = ""

    def within(self, facts: DatasetFacts) -> "Survival":
        """Return a copy about this dataset, with the outcome that its endpoint counts."""
        outcome = facts.endpoint.outcome if facts.endpoint else self.outcome
        place = {"dataset": facts.digest, "trial": facts.trial, "subgroup": facts.subgroup}
        return self.model_copy(update=place | {"endpoint": facts.endpoint, "outcome": outcome})

    @property
    def trial_id(self) -> str:
        return self.trial or self.dataset

    @property
    def patients(self) -> tuple[str, str]:
        """Names the trial's arm, whose patients its endpoints and subgroups have in common."""
        return self.trial_id, self.arm

    @property
    def group(self) -> str:
        """The arm, and any subgroup."""
        return ", ".join(filter(None, [self.arm, self.subgroup]))

    @property
    def label(self) -> str:
        """The curve's name in a caption: its endpoint, arm and subgroup."""
        return f"{self.endpoint.name} ({self.group})" if self.endpoint else self.group

    @property
    def cell(self) -> dict[str, str]:
        """What is counted and in whom, under headings, for a spreadsheet."""
        return {
            "Endpoint": self.endpoint.name if self.endpoint else "",
            "Patients who are": self.outcome,
            "Arm": self.arm,
            "Subgroup": self.subgroup or "All patients",
        }

    @property
    def target_days(self) -> float:
        return self.target * DAYS[self.time_unit]

    @property
    def curve(self) -> str:
        """Names the survival curve, which quantities at different times can share."""
        return curve_of(self.dataset, self.arm)

    @property
    def basis(self) -> tuple[object, ...]:
        """What a scenario depends on."""
        return self.curve, self.time_unit, self.target, self.cut, self.given

    @property
    def heading(self) -> str:
        """What is counted, as it stands over a column."""
        return self.outcome[0].upper() + self.outcome[1:]

    @property
    def still(self) -> str:
        """The outcome after "still", which some outcomes begin with."""
        return f"still {self.outcome.removeprefix('still ')}"

    @property
    def state(self) -> str:
        """What is counted, as in "12% are ..."."""
        among = (
            "" if self.given is None else f", of those {self.outcome} at {self.time(self.given)}"
        )
        return f"{self.outcome} at {self.time(self.target)}{among}"

    @property
    def usual_name(self) -> str:
        return f"{self.state[0].upper()}{self.state[1:]} ({self.group})"

    @property
    def usual_definition(self) -> str:
        among = f"in the subgroup “{self.subgroup}” of" if self.subgroup else "in"
        treated = f"{among} the target population, treated as in the trial's “{self.arm}” arm"
        counted = f"{self.outcome} at {self.time(self.target)}"
        if self.given is None:
            return f"Of all patients {treated}, the percentage who are {counted}."
        return (
            f"Think only of the patients {treated}, who are {self.outcome} at "
            f"{self.time(self.given)}. The percentage of them who are {self.still} at "
            f"{self.time(self.target)}."
        )

    def time(self, value: float) -> str:
        written = numbers.number(value, 4 if value < 1000 else 6)
        return f"{written} {self.time_unit.removesuffix('s' if written == '1' else '')}"


class Preset(Model):
    """When survival was asked about in another workshop, and how. New quantities start from it."""

    target: float
    time_unit: TimeUnit
    method: Method
    shows_fit: bool = False


class Quantity(Model):
    """With `shows_fit`, experts see the distribution fitted to their answer, and accept it.

    A `seed` has a true value, against which the experts are scored. It is not kept here, since
    experts see this. The group works through a seed, like a target, only if `group_judges`.
    """

    id: Id
    name: Label
    definition: Prose
    scale: Scale
    method: Method
    shows_fit: bool = False
    survival: Survival | None = None
    seed: bool = False
    group_judges: bool = False

    @property
    def subject(self) -> tuple[object, ...]:
        """What is judged, wording aside."""
        scale, survival = self.scale, self.survival
        return scale.kind, scale.unit, scale.bounds, survival and survival.basis

    @property
    def basis(self) -> tuple[object, ...]:
        """What a judgement depends on. Changing any of it makes them stale."""
        return self.subject, self.method.basis

    @property
    def is_extrapolated(self) -> bool:
        """Whether it has the steps for survival, which a later time on the same curve shares."""
        return self.survival is not None and not self.survival.follows

    def shares_truth_with(self, earlier: "Quantity") -> bool:
        """Whether a true value that was entered for an earlier version still has a meaning."""
        scale, old = self.scale, earlier.scale
        return self.seed and (scale.kind, scale.unit) == (old.kind, old.unit)

    @property
    def coverage(self) -> int:
        """The percentage in the interval that the panel is shown, and a result is given with."""
        return self.method.way.coverage

    @property
    def wording(self) -> tuple[object, ...]:
        return self.definition, self.survival and self.survival.outcome

    @property
    def measure(self) -> str:
        """What is measured, as it stands on an axis."""
        if survival := self.survival:
            return f"Patients {survival.state}"
        return self.name
