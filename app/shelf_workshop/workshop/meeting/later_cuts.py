"""Longer follow-up of a trial, added after the meeting. It changes nothing that was judged."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from typing import Literal, NamedTuple

from elicitation_core.model import Id, Label, Model, Prose
from elicitation_core.survival.evidence import Evidence
from elicitation_core.survival.hindsight import Hindsight
from elicitation_core.survival.kaplan_meier import Estimate
from shelf_workshop.workshop.meeting.findings import Findings, ModelChoice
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
    """`changed` is the day of the last change to it, or to a choice of models on it.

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
    # Why none applies to these choices. The record never has this reason.
    no_life_table: Prose = ""

    @property
    def label(self) -> str:
        return self.datasets[0].label

    @property
    def title(self) -> str:
        return f"Later cut {self.number}: {self.label}"

    def match(self, survival: Survival) -> Match | None:
        curve = survival.dataset, survival.arm
        return next((m for m in self.matches if (m.dataset, m.arm) == curve), None)

    def facts(self, match: Match) -> DatasetFacts:
        return next(facts for facts in self.datasets if facts.digest == match.later_dataset)

    def names(self, earlier: Sequence[DatasetFacts]) -> Names:
        """How the trial's names are matched: by spelling, until the facilitator has said."""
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
    """The data that models are fitted to. With `unaided`, the experts' results play no part."""

    cut: str
    unaided: bool


def _place(facts: DatasetFacts, arm: str) -> tuple[str, str, str]:
    return facts.endpoint.name if facts.endpoint else "", facts.subgroup, arm


def _curves(datasets: Sequence[DatasetFacts]) -> Iterator[tuple[tuple[str, str, str], str]]:
    return ((_place(facts, arm.name), facts.digest) for facts in datasets for arm in facts.arms)


def names_in(datasets: Sequence[DatasetFacts], aspect: Aspect) -> list[str]:
    """A trial's endpoints, subgroups or arms. An empty name is for all patients, or no endpoint."""
    return list(dict.fromkeys(place[ASPECTS.index(aspect)] for place, _ in _curves(datasets)))


def same_names(earlier: Sequence[DatasetFacts], later: Sequence[DatasetFacts]) -> Names:
    """Match the names that differ at most in their capitals. Nothing else is guessed."""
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
    """Each of the trial's curves whose endpoint, subgroup and arm are all in the later cut."""
    there: dict[tuple[str | None, ...], str] = dict(_curves(later))
    found = []
    for place, digest in _curves(earlier):
        renamed = tuple(names[aspect].get(old) for aspect, old in zip(ASPECTS, place, strict=True))
        if renamed in there:
            arms = {"arm": place[-1], "later_arm": renamed[-1]}
            found.append(Match(dataset=digest, later_dataset=there[renamed], **arms))
    return tuple(found)


class Comparison(Model):
    """One quantity in the light of a later cut.

    `before` and `after` are the two cuts' estimates at one time within both. There is no
    `hindsight` on survival among those who pass a time that the cut has not passed. It is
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
        return self.before.lower <= self.after.survival <= self.before.upper

    def findings(self, earlier: Findings) -> Findings:
        """The same findings, with this cut's evidence and choices of model."""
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
    """What one later cut adds to a session.

    The trial's quantities are in `comparisons`, or else `missing` from the cut, or `no_longer`
    followed in it. `removed` counts the later cuts that were added and taken away again. A
    redacted addendum has the number of quantities that were `withheld`.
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
    withheld: int = 0
    # The reason, if a choice on this cut has no life table.
    no_life_table: Prose = ""

    def compared(self, quantities: Sequence[Findings]) -> list[tuple[Findings, Comparison]]:
        found = self.comparisons
        return [(f, found[f.quantity.id]) for f in quantities if f.quantity.id in found]
