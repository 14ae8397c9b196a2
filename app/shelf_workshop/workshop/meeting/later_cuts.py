"""Longer follow-up of a trial, added after the meeting. It changes nothing that was judged."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from typing import Literal, NamedTuple

from elicitation_core.model import Id, Label, Model, Prose
from elicitation_core.survival.evidence import Evidence
from elicitation_core.survival.hindsight import Hindsight
from elicitation_core.survival.kaplan_meier import Estimate
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.meeting.gains import ModelResults
from shelf_workshop.workshop.meeting.model_choice import ModelChoice
from shelf_workshop.workshop.questions.datasets import DatasetFacts
from shelf_workshop.workshop.questions.quantities import Survival

Aspect = Literal["endpoint", "subgroup", "arm"]
ASPECTS: tuple[Aspect, ...] = ("endpoint", "subgroup", "arm")
# The later name for each earlier one. A name that is not here has no counterpart.
Names = Mapping[Aspect, Mapping[str, str]]


class Match(Model):
    """A curve of the trial, and the same patients' curve in a later cut."""

    dataset: Id
    arm: Label
    later_dataset: Id
    later_arm: Label


class LaterCut(Model):
    """A later data cut of a trial, with the models chosen on it.

    `changed` is the day of the last change to it, or to a choice of models on it.

    `judged` says how far each quantity had got when it was added. `choices` holds the last choice
    of models on it for each quantity and view, which may be out of date.
    """

    id: Id
    number: int
    trial: Id
    datasets: tuple[DatasetFacts, ...]
    matches: tuple[Match, ...]
    added: date
    changed: date
    judged: dict[Id, tuple[int, int]]
    # Whether the facilitator has matched its names, beyond those that are spelt alike.
    is_matched: bool = False
    confidential: bool = False
    choices: dict[Id, dict[int, ModelChoice]] = {}
    results: ModelResults | None = None
    # Why no life table applies to these choices. The main record never has this reason.
    no_life_table: Prose = ""

    @property
    def label(self) -> str:
        """The display name of the later data cut's dataset."""
        return self.datasets[0].label

    @property
    def title(self) -> str:
        """The heading for this data cut, such as "Later cut 1: " and its name."""
        return f"Later cut {self.number}: {self.label}"

    def match(self, survival: Survival) -> Match | None:
        """Return the match between a quantity's curve and one in this later cut, or None."""
        curve = survival.dataset, survival.arm
        return next((m for m in self.matches if (m.dataset, m.arm) == curve), None)

    def facts(self, match: Match) -> DatasetFacts:
        """Return the summary of the later cut's dataset that a match refers to."""
        return next(facts for facts in self.datasets if facts.digest == match.later_dataset)

    def names(self, earlier: Sequence[DatasetFacts]) -> Names:
        """Map the earlier endpoint, subgroup and arm names to those in this later cut.

        They are matched by spelling until the facilitator has matched them.
        """
        names = {
            aspect: dict(alike) for aspect, alike in same_names(earlier, self.datasets).items()
        }
        if self.is_matched:
            names = {aspect: {} for aspect in ASPECTS}
        known = {facts.digest: facts for facts in earlier}
        for match in self.matches:
            before = _place(known[match.dataset], match.arm)
            after = _place(self.facts(match), match.later_arm)
            for aspect, old, new in zip(ASPECTS, before, after, strict=True):
                names[aspect][old] = new
        return names


class OnCut(NamedTuple):
    """The later cut that models are fitted to. With `unaided`, the elicited results are ignored."""

    cut: str
    unaided: bool


def _place(facts: DatasetFacts, arm: str) -> tuple[str, str, str]:
    return facts.endpoint.name if facts.endpoint else "", facts.subgroup, arm


def _curves(datasets: Sequence[DatasetFacts]) -> Iterator[tuple[tuple[str, str, str], str]]:
    return ((_place(facts, arm.name), facts.digest) for facts in datasets for arm in facts.arms)


def names_in(datasets: Sequence[DatasetFacts], aspect: Aspect) -> list[str]:
    """Return the distinct names of the datasets' endpoints, subgroups or arms, as `aspect` says.

    An empty name stands for all patients, or for no endpoint.
    """
    return list(dict.fromkeys(place[ASPECTS.index(aspect)] for place, _ in _curves(datasets)))


def same_names(earlier: Sequence[DatasetFacts], later: Sequence[DatasetFacts]) -> Names:
    """Map earlier endpoint, subgroup and arm names to later ones that match, ignoring case."""
    names: dict[Aspect, dict[str, str]] = {}
    for aspect in ASPECTS:
        old, new = names_in(earlier, aspect), names_in(later, aspect)
        spelt = {name.casefold(): name for name in new if name not in old}
        found = {name: name if name in new else spelt.pop(name.casefold(), None) for name in old}
        names[aspect] = {name: same for name, same in found.items() if same is not None}
    return names


def matches(
    earlier: Sequence[DatasetFacts], later: Sequence[DatasetFacts], names: Names
) -> tuple[Match, ...]:
    """Pair each earlier curve with the later cut's for the same endpoint, subgroup and arm."""
    there: dict[tuple[str | None, ...], str] = dict(_curves(later))
    found = []
    for place, digest in _curves(earlier):
        renamed = tuple(names[aspect].get(old) for aspect, old in zip(ASPECTS, place, strict=True))
        if renamed in there:
            arms = {"arm": place[-1], "later_arm": renamed[-1]}
            found.append(Match(dataset=digest, later_dataset=there[renamed], **arms))
    return tuple(found)


class Comparison(Model):
    """A comparison of one quantity's elicited result with a later data cut.

    `before` and `after` are the two cuts' estimates at one time within both. There is no
    `hindsight` for survival conditional on a time that the cut has not reached. It is
    `changed_since` if an answer or the result came after the cut was added.
    """

    later_arm: Label
    evidence: Evidence
    before: Estimate
    after: Estimate
    hindsight: Hindsight | None
    changed_since: bool
    # Whether the models for its curve are chosen here, and not under another of its times.
    is_modelled: bool
    choices: dict[int, ModelChoice]

    @property
    def curves_agree(self) -> bool:
        """Whether the later cut's survival estimate is in the earlier cut's confidence interval."""
        return self.before.lower <= self.after.survival <= self.before.upper

    def findings(self, earlier: Findings) -> Findings:
        """Return a copy of the findings that uses the later cut's evidence and model choices."""
        survival = earlier.quantity.survival
        assert survival
        uncut = {"survival": survival.model_copy(update={"cut": None})}
        return earlier.model_copy(
            update={
                "quantity": earlier.quantity.model_copy(update=uncut),
                "evidence": self.evidence,
                "choices": self.choices,
            }
        )


class Addendum(Model):
    """The comparisons with one later data cut, for the addendum to the record.

    The trial's quantities are in `comparisons`, or else `missing` from the cut, or `no_longer`
    followed in it. `removed` counts the later cuts that were added and taken away again. A redacted
    addendum has the number of quantities that were `withheld`.
    """

    id: Id
    number: int
    name: Label
    trial: Label
    reading: tuple[Prose, ...]
    added: date
    changed: date
    removed: int
    comparisons: dict[Id, Comparison]
    missing: tuple[Id, ...]
    no_longer: tuple[Id, ...]
    results: ModelResults | None = None
    withheld: int = 0
    # The reason, if a choice on this cut has no life table.
    no_life_table: Prose = ""

    def compared(self, quantities: Sequence[Findings]) -> list[tuple[Findings, Comparison]]:
        """Pair each quantity's findings with its later-cut comparison, omitting those with none."""
        found = self.comparisons
        return [(f, found[f.quantity.id]) for f in quantities if f.quantity.id in found]
