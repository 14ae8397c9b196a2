"""How far each step, quantity and expert has got, and what is open or fixed as a result."""

from collections.abc import Collection

from shelf_workshop.workshop.events import (
    Place,
)
from shelf_workshop.workshop.meeting.lessons import course
from shelf_workshop.workshop.meeting.protocols import Step
from shelf_workshop.workshop.questions.quantities import Quantity
from shelf_workshop.workshop.questions.relations import Relation
from shelf_workshop.workshop.state.parts import Elicitation, RelationState
from shelf_workshop.workshop.state.state import State


def lessons(state: State) -> list[str]:
    """Return the names of the training lessons that this workshop's experts should take."""
    return course(state.quantities, state.protocol.aggregation == "rio")


def own_steps(state: State, quantity: Quantity) -> list[Step]:
    """Return the meeting's steps about a quantity or its endpoint, even if it was withdrawn."""
    return [s for s in state.protocol.steps([quantity], (), state.ever_defined) if s.about]


def dossier_is_open(state: State) -> bool:
    """Return whether the experts can read the evidence dossier yet.

    It starts closed, since a data cut may still be wrong during set-up.
    """
    return state.started or state.dossier.shared is not None


def has_outcome(state: State) -> bool:
    """Return whether the meeting has reached a step that shows the trial's true outcome."""
    return any(state.steps[step].rules.discloses == "truth" for step in state.timeline.opened)


def still_to_do(state: State, step: Step) -> list[str]:
    """Return the ids of a step's quantities that have not yet been through that step."""
    return [q for q in step.quantities if q not in state.timeline.closed.get(step.id, ())]


def to_present(state: State, step: Step) -> list[str]:
    """Return the quantities to take the group through at a step.

    A step that is held again for a late quantity leaves out those already presented. Going
    back to a finished step shows them all.
    """
    presented = state.timeline.presented.get(step.id, ())
    return [q for q in step.quantities if q not in presented] or list(step.quantities)


def return_to_first_round(state: State) -> None:
    """Move the meeting back to the first round, for a quantity that was added late.

    The quantities that the interrupted step had already presented are remembered.
    """
    step, part = state.step, state.place.part
    if part in step.quantities:
        earlier = step.quantities[: step.quantities.index(part)]
        state.timeline.presented.setdefault(step.id, set()).update(earlier)
    state.place = Place(step=state.first_round.id)


def open_at(state: State, step: Step) -> list[str]:
    """Return the ids of the quantities whose answers can be changed at this round's step.

    A round that is held again for a late quantity is for that one alone. None reopens once a later
    round has begun, and the first does not reopen after the reveal.
    """
    number = step.stage.round
    return [
        q
        for q in still_to_do(state, step) or step.quantities
        if state.elicitations[q].round <= number
        and not (number == 1 and state.elicitations[q].revealed)
    ]


def hidden_round(state: State, elicitation: Elicitation) -> int | None:
    """Return the number of a quantity's unfinished private round, or None if there is none.

    The group must not see that round's answers yet.
    """
    quantity = elicitation.quantity.id
    for step in state.steps.values():
        if step.stage.private and step.id not in state.timeline.skipped:
            over = (
                quantity in state.timeline.closed.get(step.id, ()) and step.id != state.place.step
            )
            if not over and (elicitation.superseded or quantity in open_at(state, step)):
                return step.stage.round
    return None


def is_fixed(state: State, elicitation: Elicitation) -> bool:
    """Return whether a new answer to a quantity would be too late to count.

    That is so once a result or a pool depends on its answers, or its true value has been revealed.
    """
    pooled = elicitation.on_table and elicitation.attempts[-1].members
    weighed = (
        elicitation.quantity.seed
        and state.rule
        and state.rule.uses_seeds
        and any(target.closure for target in state.targets)
    )
    return bool(elicitation.closure or elicitation.truth_revealed or pooled or weighed)


def is_apart(state: State, elicitation: Elicitation) -> bool:
    """Return whether each group of a divided panel may see only its own answers to a quantity.

    That lasts for as long as the answers can still change.
    """
    may_be_divided = bool(state.division) or state.groups_in_doubt
    return may_be_divided and not (is_fixed(state, elicitation) or state.is_finished)


def shows_band(state: State, elicitation: Elicitation) -> bool:
    """Return whether the meeting has reached the point of showing a quantity's scenario band."""
    own = (f"{s.name}:{elicitation.quantity.id}" for s in state.protocol.stages if s.band)
    return elicitation.revealed or not state.timeline.opened.isdisjoint(own)


def draft_is_open_to(state: State, expert: str) -> bool:
    """Return whether an expert may read the draft record, which holds everyone's answers."""
    return (
        state.is_finished
        and state.reporting.draft_sent is not None
        and not withheld_from(state, expert)
    )


def unanswered(state: State, expert: str) -> list[str]:
    """Return the ids of the quantities that an expert has neither answered nor declined."""
    return [q for q in state.order if not state.elicitations[q].history(expert).has_answered]


def outstanding(state: State, expert: str) -> list[str]:
    """Return the ids of an expert's unanswered quantities on which an answer would still count."""
    return [q for q in unanswered(state, expert) if not is_fixed(state, state.elicitations[q])]


def has_missed(state: State, expert: str, elicitation: Elicitation) -> bool:
    """Return whether a quantity's answers were fixed before this expert had given one."""
    return not elicitation.history(expert).has_answered and is_fixed(state, elicitation)


def withheld_from(state: State, expert: str) -> list[str]:
    """Return the ids of the quantities of which an expert may see only the question.

    That is all of them while they owe an answer. Afterwards it is those that they missed, which
    they would be asked if the result were reopened. Once the meeting is over, anyone whose answers
    counted sees everything, since they are asked to approve the record. If that has extrapolations,
    they must first answer or decline what they missed (TSD 26, Recommendation 15).
    """
    if outstanding(state, expert):
        return list(state.order)
    took_part = any(state.elicitations[q].history(expert).current for q in state.order)
    has_curves = state.curve_reviews or any(e.choices for e in state.elicitations.values())
    return [] if state.is_finished and took_part and not has_curves else unanswered(state, expert)


def sits_out(state: State, expert: str, part: str | None) -> bool:
    """Return whether the step, or its screen `part`, shows something withheld from an expert."""
    step, withheld = state.step, set(withheld_from(state, expert))
    if state.is_finished or step.comparisons:
        return bool(withheld)
    on_show = step.quantities if step.about else (part,)
    return not withheld.isdisjoint(on_show)


def expected_to_respond(state: State, elicitation: Elicitation) -> list[str]:
    """Return the experts present whose acceptance of a quantity's distribution is needed.

    Anyone who came too late for an answer to count is not asked.
    """
    if not is_fixed(state, elicitation):
        return state.present
    return [who for who in state.present if elicitation.history(who).current]


def step_of(state: State, related: RelationState) -> Step:
    """Return the step of the meeting at which the group considers a relation."""
    return next(step for step in state.steps.values() if step.relation == related.relation.id)


def versions_given(state: State, expert: str, relation: Relation) -> int:
    """Return how many answers, including revisions, an expert gave to a relation's inputs."""
    return sum(len(state.elicitations[q].history(expert).given) for q in relation.inputs)


def to_reflect_on(state: State, expert: str) -> list[str]:
    """Return the ids of the relations whose implications an expert has yet to review.

    A relation is due again if they have since changed a first-round answer that it depends on.
    """
    due = []
    for name, related in state.relations.items():
        relation = related.relation
        if step_of(state, related).id in state.timeline.opened:
            continue
        if not all(state.elicitations[q].history(expert).statement for q in relation.inputs):
            continue
        last = related.reflections.get(expert)
        if last is None or (
            last.seen < versions_given(state, expert, relation) and not state.discussion_began
        ):
            due.append(name)
    return due


def is_unanimous(state: State, elicitation: Elicitation, spoken: Collection[str] = ()) -> bool:
    """Return whether everyone present accepts the proposed distribution, and nobody objects.

    The experts in `spoken` have just accepted it aloud.
    """
    responses = elicitation.hearing.latest if elicitation.hearing else {}
    expected = expected_to_respond(state, elicitation)
    return (
        bool(responses or spoken)
        and all(response.accepts for response in responses.values())
        and all(who in responses or who in spoken for who in expected)
    )


def has_true_value(state: State, elicitation: Elicitation) -> bool:
    """Return whether a seed's true value was entered, or lies in data that were cut off.

    It reads no patient-level data, since those are not loaded while the log is replayed.
    """
    quantity, survival = elicitation.quantity, elicitation.quantity.survival
    if not quantity.seed:
        return False
    if elicitation.realisation or survival is None or survival.cut is None:
        return elicitation.realisation is not None
    facts = state.datasets[survival.dataset]
    return survival.target <= facts.follow_up(survival.arm, survival.time_unit)
