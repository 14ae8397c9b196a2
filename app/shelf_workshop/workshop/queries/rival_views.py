"""Results that were kept as two rival views, where a calculation needs one distribution."""

from collections.abc import Container, Iterable, Sequence

from elicitation_core.arrays import Array
from shelf_workshop.workshop.meeting.beliefs import beliefs_of
from shelf_workshop.workshop.meeting.findings import Findings, RelationFindings, final_outcomes
from shelf_workshop.workshop.questions.implications import Beliefs, independent_samples


def with_rival_views(quantities: Iterable[Findings], among: Container[str]) -> list[Findings]:
    """Return the quantities, of those with these ids, whose result is two separate views."""
    return [f for f in quantities if f.quantity.id in among and f.result and not f.result.proposal]


def view_labels(findings: Findings) -> tuple[str, str] | None:
    """Return the labels of the chosen view and the other one, or None if none has been chosen."""
    if not (findings.result and findings.closure) or findings.closure.chosen_view is None:
        return None
    camps, chosen = findings.result.camps, findings.closure.chosen_view
    return camps[chosen].text, camps[1 - chosen].text


def beliefs_under_other_view(
    divided: Findings, quantities: Iterable[Findings], relations: Sequence[RelationFindings]
) -> Beliefs:
    """Return the group's beliefs as they would be if one quantity's other view had been chosen."""
    quantity, closure = divided.quantity.id, divided.closure
    assert closure and closure.chosen_view is not None
    other = closure.model_copy(update={"chosen_view": 1 - closure.chosen_view})
    rest = [findings for findings in quantities if findings.quantity.id != quantity]
    beliefs = beliefs_of([*rest, divided.model_copy(update={"closure": other})], relations)
    # Shares that were accepted under the chosen view must be fitted afresh.
    unaffected = (r for r in relations if quantity not in r.relation.inputs)
    return beliefs.with_accepted({r.relation.id: r.accepted for r in unaffected})


def result_samples(
    findings: Findings,
    quantities: Sequence[Findings],
    relations: Sequence[RelationFindings],
    n: int,
    seed: int,
) -> list[Array]:
    """Return samples of a quantity's result, with a column for each view if it has two.

    The column of the distribution that calculations use is the same as in the joint samples.
    """
    quantity, outcomes = findings.quantity.id, final_outcomes(findings, relations)
    in_use = findings.closure.chosen_view if findings.closure and len(outcomes) > 1 else 0
    return [
        beliefs_of(quantities, relations).own_samples(quantity, n, seed)
        if view == in_use
        else independent_samples(f"{quantity} {view}", outcome.proposal.distribution, n, seed)
        for view, outcome in enumerate(outcomes)
    ]
