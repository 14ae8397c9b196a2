"""Find results that conflict, such as more patients progression-free than alive."""

from collections.abc import Mapping, Sequence
from itertools import product

from elicitation_core.model import Model
from shelf_workshop.workshop.meeting.departures import Conflict
from shelf_workshop.workshop.meeting.findings import Outcome
from shelf_workshop.workshop.questions.cells import exceeds, nested_pairs
from shelf_workshop.workshop.questions.quantities import Quantity

LEVELS = {50: "median", 5: "5th percentile", 95: "95th percentile"}


class EndpointConflict(Model):
    """A conflict in which the quantity `part` exceeds `whole`. `said` explains it in words."""

    part: str
    whole: str
    said: str
    facts: Conflict

    def other(self, quantity: str) -> str:
        """Return the id of the other quantity in this conflict."""
        return self.whole if quantity == self.part else self.part


def clashes(
    quantity: Quantity, among: Sequence[Quantity], outcomes: Mapping[str, Sequence[Outcome]]
) -> list[EndpointConflict]:
    """Return this quantity's conflicts with other endpoints, such as PFS above overall survival.

    `outcomes` holds the distributions to compare, by quantity id.
    """
    found = []
    for part, whole in nested_pairs(quantity, among):
        for above, below in _compared(outcomes.get(part.id, ()), outcomes.get(whole.id, ())):
            if exceeds(above.proposal.distribution, below.proposal.distribution):
                found.append(_clash(part, above, whole, below))
                break
    return found


def _compared(part: Sequence[Outcome], whole: Sequence[Outcome]) -> list[tuple[Outcome, Outcome]]:
    """Pair the views by label if both results have the same labels, or else in every way."""
    matched = {view.label for view in part} == {view.label for view in whole}
    return [(a, b) for a, b in product(part, whole) if a.label == b.label or not matched]


def _clash(part: Quantity, above: Outcome, whole: Quantity, below: Outcome) -> EndpointConflict:
    assert part.survival and whole.survival
    gaps = {n: above.proposal.percentiles[n] - below.proposal.percentiles[n] for n in LEVELS}
    level = 50 if gaps[50] > 0 else max(gaps, key=gaps.__getitem__)
    more, fewer = (
        f"{outcome.proposal.at(level, part.scale)} {survival.state}"
        + (f" in the view “{outcome.label}”" if outcome.label else "")
        for survival, outcome in ((part.survival, above), (whole.survival, below))
    )
    said = (
        f"The {LEVELS[level]}s are {more}, but only {fewer}, although everyone who is "
        f"{part.survival.outcome} is also {whole.survival.outcome}."
    )
    facts = Conflict(
        part=part.id,
        whole=whole.id,
        level=level,
        more=above.proposal.percentiles[level],
        fewer=below.proposal.percentiles[level],
    )
    return EndpointConflict(part=part.id, whole=whole.id, said=said, facts=facts)
