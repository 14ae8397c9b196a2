"""The uncertain quantities that the experts are asked about."""

from elicitation_core import numbers
from elicitation_core.model import Id, Label, Model, Prose
from elicitation_core.survival.evidence import DAYS, TimeUnit
from shelf_workshop.workshop.questions.asking import Method
from shelf_workshop.workshop.questions.datasets import DatasetFacts
from shelf_workshop.workshop.questions.endpoints import OVERALL, Endpoint
from shelf_workshop.workshop.questions.scales import Scale


def curve_of(dataset: str, arm: str) -> str:
    """Return the id of the survival curve for one arm of a dataset."""
    return f"{dataset}:{arm}"


def cohort_of(trial: str, subgroup: str = "") -> str:
    """Return the id of a trial's patients, or a subgroup's, across all arms and endpoints."""
    return f"{trial}/{subgroup}"


class Survival(Model):
    """A question about the proportion of one trial arm who survive to the `target` time.

    Every time is in `time_unit`, to which the data are converted. With `given`, the end of follow-
    up, it is survival among the patients who reach that time. If it `follows` another question,
    `given` is that one's time instead. The trial, endpoint and subgroup are its dataset's.

    The last two fields are set by the workshop, whenever a trial's comparator is named.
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
    # The trial and arm of its trial's comparator, which may be this arm or one of another upload.
    comparator: tuple[Id, Label] | None = None
    # The trial whose hazard discussion it joins, if that is not its own.
    discussed_under: Id = ""

    def within(self, facts: DatasetFacts) -> "Survival":
        """Return a copy that refers to this dataset and its trial, subgroup and endpoint."""
        outcome = facts.endpoint.outcome if facts.endpoint else self.outcome
        place = {"dataset": facts.digest, "trial": facts.trial, "subgroup": facts.subgroup}
        return self.model_copy(update=place | {"endpoint": facts.endpoint, "outcome": outcome})

    @property
    def trial_id(self) -> str:
        """The id of the trial, or of the dataset if that stands alone."""
        return self.trial or self.dataset

    @property
    def patients(self) -> tuple[str, str]:
        """The (trial id, arm) pair that identifies the patients across endpoints and subgroups."""
        return self.trial_id, self.arm

    @property
    def is_comparator(self) -> bool:
        """Whether this arm has been named as its own trial's comparator."""
        return self.comparator == self.patients

    def is_compared_with(self, other: "Survival") -> bool:
        """Return whether `other` is this arm's comparator, in the same endpoint and subgroup."""
        same_part = (self.endpoint, self.subgroup) == (other.endpoint, other.subgroup)
        return same_part and self.comparator == other.patients != self.patients

    def is_other_arm(self, other: "Survival") -> bool:
        """Return whether `other` is another arm of this dataset, or is linked as a comparator."""
        if self.dataset == other.dataset:
            return self.arm != other.arm
        return self.is_compared_with(other) or other.is_compared_with(self)

    @property
    def discussion_trial(self) -> str:
        """The id of the trial under which this arm's hazard is discussed."""
        return self.discussed_under or self.trial_id

    @property
    def group(self) -> str:
        """The arm's name and any subgroup's, as one label."""
        return ", ".join(filter(None, [self.arm, self.subgroup]))

    @property
    def label(self) -> str:
        """The curve's name in a caption: its endpoint, arm and subgroup."""
        return f"{self.endpoint.name} ({self.group})" if self.endpoint else self.group

    @property
    def cell(self) -> dict[str, str]:
        """The endpoint, outcome, arm and subgroup, keyed by spreadsheet column heading."""
        return {
            "Endpoint": self.endpoint.name if self.endpoint else "",
            "Patients who are": self.outcome,
            "Arm": self.arm,
            "Subgroup": self.subgroup or "All patients",
        }

    @property
    def target_days(self) -> float:
        """The time at which survival is elicited, in days."""
        return self.target * DAYS[self.time_unit]

    @property
    def curve(self) -> str:
        """The id of the survival curve, which quantities at different times can share."""
        return curve_of(self.dataset, self.arm)

    @property
    def basis(self) -> tuple[object, ...]:
        """A key for the curve and times asked about. If it changes, a scenario is out of date."""
        return self.curve, self.time_unit, self.target, self.cut, self.given

    @property
    def heading(self) -> str:
        """The outcome with a capital letter, such as "Alive", for a column heading."""
        return self.outcome[0].upper() + self.outcome[1:]

    @property
    def still(self) -> str:
        """The outcome with "still" before it exactly once, such as "still alive"."""
        return f"still {self.outcome.removeprefix('still ')}"

    @property
    def _when(self) -> str:
        among = (
            "" if self.given is None else f", of those {self.outcome} at {self.time(self.given)}"
        )
        return f"at {self.time(self.target)}{among}"

    @property
    def state(self) -> str:
        """A phrase for the outcome and time, such as "alive at 5 years", with any condition."""
        return f"{self.outcome} {self._when}"

    @property
    def usual_name(self) -> str:
        """The quantity's default name, such as "Overall survival at 5 years (placebo)".

        An endpoint that is not a kind of survival is named by its outcome instead, as in "Still on
        treatment at 2 years (placebo)".
        """
        if self.endpoint and self.endpoint.kind not in ("on_treatment", "other"):
            return f"{self.endpoint.name} {self._when} ({self.group})"
        return self._outcome_name

    @property
    def _outcome_name(self) -> str:
        return f"{self.heading} {self._when} ({self.group})"

    @property
    def usual_names(self) -> tuple[str, str]:
        """The names that were not typed: the default, and the one that earlier releases stored."""
        return self.usual_name, self._outcome_name

    def distinct_name(self, facts: DatasetFacts, name: str = "") -> str:
        """Return a name, by default the usual one, with its dataset's to tell two curves apart."""
        dataset = f"{facts.name}: {facts.part}" if facts.part else facts.name
        return f"{name or self.usual_name}, {dataset}"

    @property
    def practice_name(self) -> str:
        """The name of this question as a practice exercise."""
        return f"{self._outcome_name.partition(' (')[0]} (practice)"

    @property
    def series_name(self) -> str:
        """The default name of a series of questions about this curve at several times."""
        counted = self.heading if self.outcome != OVERALL.outcome else "Survival"
        return f"{self.endpoint.name if self.endpoint else counted} over time ({self.group})"

    @property
    def usual_definition(self) -> str:
        """The default wording that defines this survival quantity for the experts."""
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
        """Format a time with its unit, such as "5 years", rounding any that was only observed."""
        if value >= 1 and round(value, 3) != value and value not in (self.target, self.given):
            value = round(value, 1)
        written = numbers.number(value, 4 if value < 1000 else 6)
        return f"{written} {self.time_unit.removesuffix('s' if written == '1' else '')}"


class Preset(Model):
    """The elicitation time and method of another workshop, as defaults for new quantities."""

    target: float
    time_unit: TimeUnit
    method: Method
    shows_fit: bool = False


class Quantity(Model):
    """An uncertain quantity that the experts are asked to judge.

    With `shows_fit`, experts see the distribution fitted to their answer, and accept it.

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
        """A key for what is judged, ignoring its wording: the scale, and any curve and times."""
        scale, survival = self.scale, self.survival
        return scale.kind, scale.unit, scale.bounds, survival and survival.basis

    @property
    def basis(self) -> tuple[object, ...]:
        """A key for what is judged and how. If it changes, existing answers are out of date."""
        return self.subject, self.method.basis

    @property
    def is_extrapolated(self) -> bool:
        """Whether this is a survival quantity, other than a later time in a series.

        A later time shares the first one's survival steps, such as the hazard discussion.
        """
        return self.survival is not None and not self.survival.follows

    def shares_truth_with(self, earlier: "Quantity") -> bool:
        """Return whether a true value entered for an earlier version of this seed still applies."""
        scale, old = self.scale, earlier.scale
        return self.seed and (scale.kind, scale.unit) == (old.kind, old.unit)

    @property
    def coverage(self) -> int:
        """The percentage coverage, such as 90, of the intervals shown for this quantity."""
        return self.method.way.coverage

    @property
    def wording(self) -> tuple[object, ...]:
        """The definition and any survival outcome, as a key for detecting a rewording."""
        return self.definition, self.survival and self.survival.outcome

    @property
    def measure(self) -> str:
        """The quantity's axis label, such as "Patients alive at 5 years"."""
        if survival := self.survival:
            return f"Patients {survival.state}"
        return self.name
