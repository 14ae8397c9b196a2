"""Which results would put progression-free above overall survival, and where to mend that."""

from collections.abc import Mapping
from contextlib import suppress

from elicitation_core.errors import InputError
from shelf_workshop.workshop.events import Aggregate
from shelf_workshop.workshop.meeting.departures import Conflict
from shelf_workshop.workshop.meeting.findings import Outcome
from shelf_workshop.workshop.meeting.nesting import Clash, clashes
from shelf_workshop.workshop.queries import agenda, results_by_rule
from shelf_workshop.workshop.questions.cells import nested_pairs
from shelf_workshop.workshop.state.parts import Elicitation
from shelf_workshop.workshop.state.state import State


def on_table(state: State, elicitation: Elicitation) -> list[Clash]:
    """Set an open proposal against the results, or a result against the open proposals."""
    outcomes = {
        other.quantity.id: other.attempts[-1].outcomes
        for other in state.targets
        if other.on_table and (other is elicitation or other.closure or elicitation.closure)
    }
    return clashes(elicitation.quantity, state.quantities, outcomes)


def computed(state: State, results: Mapping[str, Aggregate]) -> list[Clash]:
    """Set the results of a rule against each other, and against those that stand."""
    outcomes = {e.quantity.id: e.attempts[-1].outcomes for e in state.targets if e.closure}
    outcomes |= {q: [Outcome("", result.proposal, ())] for q, result in results.items()}
    among = state.quantities
    found = (c for q in results for c in clashes(state.elicitations[q].quantity, among, outcomes))
    return list(dict.fromkeys(found))


def pending(state: State) -> list[Clash]:
    """The clashes that the console must deal with at the current step."""
    step = state.step
    if step.rules.awaits == "agreement":
        return on_table(state, state.elicitations[step.quantities[0]])
    if state.rule is None or agenda.aggregate_obstacle(state):
        return []
    among = state.quantities
    nested = [e for e in results_by_rule.awaited(state) if nested_pairs(e.quantity, among)]
    # Computing the results says why, if the rule cannot give them.
    with suppress(InputError):
        return computed(state, results_by_rule.results(state, state.rule, nested)) if nested else []
    return []


def step_to_change(state: State, quantity: str) -> str:
    """Where a result can be changed: at RIO's step or, under a rule, in its last round."""
    steps = [step for step in state.steps.values() if quantity in step.quantities]
    return next(s.id for s in reversed(steps) if s.rules.awaits == "agreement" or s.is_round)


def mended_at(state: State, step: str) -> Conflict | None:
    """A conflict that stands now, between results of which one can be changed at that step."""
    found = (clash.facts for clash in pending(state))
    return next((c for c in found if any(step_to_change(state, q) == step for q in c.pair)), None)
