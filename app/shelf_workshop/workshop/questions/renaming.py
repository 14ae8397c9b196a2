"""A correction to the names of one trial's arms, endpoints and subgroups."""

from collections.abc import Mapping
from typing import NamedTuple, TypeVar

from elicitation_core.model import Label, Model
from shelf_workshop.workshop.questions.datasets import DatasetFacts
from shelf_workshop.workshop.questions.endpoints import Endpoint
from shelf_workshop.workshop.questions.quantities import Survival

T = TypeVar("T")


class NameChange(NamedTuple):
    """One corrected name. `aspect` is "arm", "endpoint" or "subgroup"."""

    aspect: str
    old: str
    new: str


def _new_name(former: Mapping[str, str], name: str) -> str:
    return next((new for new, old in former.items() if old == name), name)


class Renaming(Model):
    """New names for a trial's arms, subgroups and endpoints. Any that is not listed stays.

    `arms` and `subgroups` give each former name by its new one. The new names are the keys so that
    striking out words can never make two of them the same. `endpoints` has (former, new) pairs.
    """

    arms: dict[Label, Label] = {}
    subgroups: dict[Label, Label] = {}
    endpoints: tuple[tuple[Endpoint, Endpoint], ...] = ()

    @property
    def changes(self) -> list[NameChange]:
        """Every name that changes."""
        found = [NameChange("arm", old, new) for new, old in self.arms.items()]
        found += [NameChange("endpoint", old.name, new.name) for old, new in self.endpoints]
        found += [NameChange("subgroup", old, new) for new, old in self.subgroups.items()]
        return [change for change in found if change.old != change.new]

    @property
    def without_exchanges(self) -> "Renaming":
        """The renaming without the arms or subgroups that only exchange their names.

        What was said of a named treatment or subgroup keeps that name when the data change places.
        """
        return Renaming(
            arms={new: old for new, old in self.arms.items() if old not in self.arms},
            subgroups={
                new: old for new, old in self.subgroups.items() if old not in self.subgroups
            },
        )

    def passes_on(self, aspect: str, name: str) -> bool:
        """Return whether an arm's, endpoint's or subgroup's name is given to another."""
        return any((change.aspect, change.new) == (aspect, name) for change in self.changes)

    def arm(self, name: str) -> str:
        """Return the new name of an arm."""
        return _new_name(self.arms, name)

    def subgroup(self, name: str) -> str:
        """Return the new name of a subgroup."""
        return _new_name(self.subgroups, name)

    def endpoint(self, endpoint: Endpoint | None) -> Endpoint | None:
        """Return an endpoint under its new name."""
        return next((new for old, new in self.endpoints if old == endpoint), endpoint)

    def facts(self, facts: DatasetFacts) -> DatasetFacts:
        """Return a dataset's facts under the new names. Its digest and its file stay the same."""

        def by_new_name(by_arm: Mapping[str, T]) -> dict[str, T]:
            return {self.arm(name): value for name, value in by_arm.items()}

        arms = (arm.model_copy(update={"name": self.arm(arm.name)}) for arm in facts.arms)
        return facts.model_copy(
            update={
                "arms": tuple(arms),
                "digitised": by_new_name(facts.digitised),
                "correlations": by_new_name(facts.correlations),
                "endpoint": self.endpoint(facts.endpoint),
                "subgroup": self.subgroup(facts.subgroup),
            }
        )

    def survival(self, survival: Survival) -> Survival:
        """Return a survival question about the same patients, under the new names."""
        endpoint = self.endpoint(survival.endpoint)
        return survival.model_copy(
            update={
                "arm": self.arm(survival.arm),
                "subgroup": self.subgroup(survival.subgroup),
                "endpoint": endpoint,
                "outcome": endpoint.outcome if endpoint else survival.outcome,
            }
        )
