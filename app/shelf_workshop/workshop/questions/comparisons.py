"""Which arms are compared: each intervention against the comparator that set-up names."""

from collections.abc import Iterable, Mapping, Sequence
from math import isclose
from typing import Literal

from elicitation_core.model import Id, Label, Model, Prose
from elicitation_core.survival.indirect import HazardRatio
from shelf_workshop.workshop.questions.quantities import Quantity, Survival


class TrialArm(Model):
    """One arm of a trial, across its endpoints and subgroups."""

    trial: Id
    arm: Label


class Switching(Model):
    """Whether a trial's data were adjusted for treatment switching, and any account of how."""

    status: Literal["adjusted", "unadjusted"]
    method: Prose = ""


class IndirectComparator(Model):
    """A further comparator, known only by its hazard ratios to one of a trial's arms.

    `ratios` is by dataset, and each is this comparator's hazard over the `reference` arm's.
    """

    id: Id
    name: Label
    reference: TrialArm
    ratios: dict[Id, HazardRatio]
    source: Prose = ""


class Comparison(Model):
    """An intervention against its comparator, for one endpoint and subgroup, by quantity id."""

    intervention: Id
    comparator: Id

    @property
    def id(self) -> str:
        """A key for the comparison, made of its two quantities' ids."""
        return f"{self.intervention}-{self.comparator}"

    @property
    def arms(self) -> tuple[str, str]:
        """The ids of the comparator's quantity and then the intervention's."""
        return self.comparator, self.intervention


def counterpart(own: Survival, arm: TrialArm, among: Iterable[Quantity]) -> Quantity | None:
    """Return the quantity that asks about the same endpoint and subgroup in another arm.

    If there are several, one at the same elicitation time is preferred.
    """
    alike = [
        (quantity, theirs)
        for quantity in among
        if (theirs := quantity.survival)
        and not (quantity.seed or theirs.follows)
        and theirs.patients == (arm.trial, arm.arm) != own.patients
        and (theirs.endpoint, theirs.subgroup) == (own.endpoint, own.subgroup)
    ]
    at_same_time = [q for q, theirs in alike if isclose(theirs.target_days, own.target_days)]
    return next(iter(at_same_time or [quantity for quantity, _ in alike]), None)


def comparisons(
    quantities: Sequence[Quantity], comparators: Mapping[str, TrialArm]
) -> list[Comparison]:
    """Return every comparison among the quantities, given each trial's comparator.

    A trial whose comparator has not been named has none: the order of its arms says nothing.
    """
    found = []
    for quantity in quantities:
        own = quantity.survival
        if own is None or own.follows or quantity.seed or own.trial_id not in comparators:
            continue
        if other := counterpart(own, comparators[own.trial_id], quantities):
            found.append(Comparison(intervention=quantity.id, comparator=other.id))
    return found
