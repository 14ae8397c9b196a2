"""The order of the meeting: what comes next, what holds it up, and who may answer now."""

from typing import Literal

from elicitation_core.numbers import count, listed
from shelf_workshop.workshop.events import Place
from shelf_workshop.workshop.meeting.hazard import CHECKLIST, REQUIRED
from shelf_workshop.workshop.meeting.lessons import LESSONS
from shelf_workshop.workshop.meeting.protocols import Step, StepKind
from shelf_workshop.workshop.queries import results_by_rule
from shelf_workshop.workshop.queries.disclosure import disclosed
from shelf_workshop.workshop.questions.quantities import Quantity
from shelf_workshop.workshop.state.state import State

StepStatus = Literal["waiting", "open", "closed", "revealed", "skipped"]

OWN_PACE = "own_pace"
GROUP_VIEWS = {
    "bars": "Everyone's ranges",
    "densities": "Everyone's fitted densities",
    "cdfs": "Everyone's cumulative probabilities",
    "change": "The change between rounds",
}
MAX_ROUNDS = 20
FEEDBACK_PARTS = {"fit": "The fitted distribution", "compare": "RIO beside each expert"}
# These show their quantities one by one, once there is something to show.
_ONE_BY_ONE = ("feedback", "aggregate", "answers")


def status(state: State, step: Step) -> StepStatus:
    if step.id == state.place.step:
        return "open"
    if step.id in state.skipped:
        return "skipped"
    if step.kind == "reveal" and state.elicitations[step.quantities[0]].revealed:
        return "revealed"
    return "closed" if step.id in state.opened else "waiting"


def parts(state: State, step: Step) -> dict[str, str]:
    """The screenfuls of a step, by name. The first is shown on entering it."""
    if step.kind == "evidence" or (step.kind in _ONE_BY_ONE and not obstacle(state, step)):
        return {q: state.elicitations[q].quantity.name for q in step.quantities}
    if step.kind == "training":
        lessons = {name: LESSONS[name].title for name in state.course}
        return {OWN_PACE: "Experts work at their own pace", **lessons}
    if step.kind == "hazard":
        return {name: item.title for name, item in CHECKLIST.items()}
    if step.quantity is None:
        return {}
    elicitation = state.elicitations[step.quantity]
    if step.kind == "agree":
        return FEEDBACK_PARTS if elicitation.on_table else {}
    if not (elicitation.revealed and elicitation.judged):
        return {}
    revised = disclosed(state, elicitation, state.letters).was_revised
    return {name: title for name, title in GROUP_VIEWS.items() if revised or name != "change"}


def current_part(state: State) -> str | None:
    known = parts(state, state.step)
    return state.place.part if state.place.part in known else next(iter(known), None)


def awaited(state: State) -> list[str]:
    """The experts present who have yet to answer or decline some quantity."""
    return [who for who in state.present if state.outstanding(who)]


def undecided(state: State, step: Step) -> list[str]:
    """The experts present who have not yet answered, revised or kept everything in a round."""
    asked = [state.elicitations[q] for q in state.open_at(step)]
    return [
        who
        for who in state.present
        if not all(elicitation.history(who).decided(step.stage.round) for elicitation in asked)
        or set(state.outstanding(who)) & set(step.quantities)
        or (step.stage.round == 1 and state.to_reflect_on(who))
    ]


def waiting_for(state: State) -> str | None:
    """Why nothing may be revealed yet. An expert who has not answered can see the shared screen."""
    if names := [state.name(who) for who in awaited(state)]:
        return f"Waiting for answers from {listed(names)}."
    return None


def obstacle(state: State, step: Step) -> str | None:
    """Why the meeting cannot go on past a step."""
    if step.kind == "prepare":
        if not state.order:
            return "Define at least one quantity first."
        return None if state.present else "Add at least one expert first."
    if step.kind == "practice" and state.practice and next_step(state.practice):
        return "Finish the practice exercise, or end it early."
    if step == state.first_round:
        return waiting_for(state)
    if step.kind in ("reveal", "feedback") and unrevealed(state, step):
        return "Reveal the judgements first."
    if step.relation and not state.relations[step.relation].accepted:
        return "Record the group's acceptance first."
    if step.kind == "aggregate" and results_by_rule.awaited(state):
        return "Compute the results first."
    if step.kind == "answers" and not all(seed.truth_revealed for seed in state.seeds):
        return "Reveal the true values first."
    if step.quantity is None:
        return None
    elicitation = state.elicitations[step.quantity]
    if step.stage.band and elicitation.scenario is None:
        return "Choose the scenario first, or give a reason for showing none."
    if step.kind == "hazard":
        discussion = state.discussion(elicitation.quantity)
        if missing := [discussion.question(v) for v in REQUIRED if v not in discussion.verdicts]:
            return f"Record the group's answer first: {missing[0]}"
    if step.kind == "agree" and not elicitation.closure:
        return "Agree a distribution first."
    return None


def caution(state: State) -> str | None:
    """What going on now would cut short."""
    step = state.step
    if step.kind == "training" and (behind := untrained(state)):
        return f"{count(len(behind), 'expert')} still to finish the lessons."
    if step.kind == "judge" and (behind := undecided(state, step)):
        return f"{count(len(behind), 'expert')} still deciding. Going on ends their chance."
    return None


def untrained(state: State) -> list[str]:
    return [who for who in state.present if not state.experts[who].passed >= set(state.course)]


def is_settled(state: State, step: Step) -> bool:
    """Whether the meeting can pass a step without stopping at it."""
    if step.id in state.skipped:
        return True
    late = (state.elicitations[q] for q in state.still_to_do(step))
    if step.kind in ("judge", "feedback") and not all(e.closure for e in late):
        return False
    return step.id in state.closed and (step == state.first_round or not obstacle(state, step))


def next_step(state: State) -> Step | None:
    later = list(state.steps.values())[state.position(state.place.step) + 1 :]
    return next((step for step in later if not is_settled(state, step)), None)


def onward(state: State) -> Place | None:
    """The next screenful of this step if it is gone through in order, or else the next step."""
    step, part = state.step, current_part(state)
    if step.kind in ("evidence", "training", "hazard", *_ONE_BY_ONE) and part not in (
        OWN_PACE,
        None,
    ):
        names = list(parts(state, step))
        if remaining := names[names.index(str(part)) + 1 :]:
            return Place(step=step.id, part=remaining[0])
    following = next_step(state)
    return Place(step=following.id) if following else None


def is_reachable(state: State, step: Step) -> bool:
    """Whether the meeting can go to a step once the current one is finished."""
    steps = list(state.steps.values())
    here, there = state.position(state.place.step), state.position(step.id)
    needed = f"{step.stage.needs}:{step.quantity}"
    return needed not in state.skipped and all(
        is_settled(state, s) for s in steps[here + 1 : there]
    )


def open_round(state: State, expert: str, quantity: str) -> int | None:
    """The round in which an expert may answer now. A missing answer can always be given."""
    if not state.judging_began or quantity not in state.order:
        return None
    history = state.elicitations[quantity].history(expert)
    if not history.current:
        return max((answer.round for answer in history.versions), default=1)
    early = state.own_time and state.is_before_first_round and not state.discussion_began
    step = state.first_round if early else state.step
    is_open = step.kind == "judge" and quantity in state.open_at(step)
    return step.stage.round if is_open and history.current.round <= step.stage.round else None


def may_skip(state: State) -> bool:
    """A reveal that has happened, or a result that is agreed, cannot be called skipped."""
    step = state.step
    return step.stage.may_skip and (
        step.kind not in ("reveal", "agree", "relate", "practice", *_ONE_BY_ONE)
        or obstacle(state, step) is not None
    )


def unrevealed(state: State, step: Step) -> tuple[str, ...]:
    return tuple(q for q in step.quantities if not state.elicitations[q].revealed)


def reveal_obstacle(state: State) -> str | None:
    """Why the current step's judgements cannot be revealed."""
    hidden = [state.elicitations[q] for q in unrevealed(state, state.step)]
    if not hidden:
        return "These judgements have already been revealed."
    if any(needs_scenario(e.quantity) and e.scenario is None for e in hidden):
        return "Choose the scenario first, or give a reason for showing none."
    return waiting_for(state)


def needs_scenario(quantity: Quantity) -> bool:
    return quantity.is_extrapolated and (quantity.group_judges or not quantity.seed)


def _has_reached(state: State, kind: StepKind) -> bool:
    """Whether the meeting is at such a step, or past it."""
    so_far = list(state.steps.values())[: state.position(state.place.step) + 1]
    return any(step.kind == kind for step in so_far)


def aggregate_obstacle(state: State) -> str | None:
    if not _has_reached(state, "aggregate"):
        return "The meeting has not reached its results."
    if not results_by_rule.awaited(state):
        return "No quantity is waiting for a result."
    if state.rule is None:
        return "Record the rule for aggregating first."
    if state.rule.uses_seeds and not any(s.judged and state.realisation(s) for s in state.seeds):
        return (
            "This rule needs seeds with true values. If those are still to come, skip this step, "
            "and compute the results under “Scores” later."
        )
    judges = {who for target in results_by_rule.awaited(state) for who in target.judged}
    if state.rule.aggregation == "own" and (unweighted := judges - state.rule.weights.keys()):
        names = listed(sorted(map(state.name, unweighted)))
        return f"The recorded weights have none for {names}. Change the rule to give them one."
    return waiting_for(state)


def seeds_obstacle(state: State) -> str | None:
    if not _has_reached(state, "answers"):
        return "The true values can be revealed once the judging is over."
    if all(seed.truth_revealed for seed in state.seeds):
        return "The true values have already been revealed."
    return waiting_for(state)


def may_add_round(state: State) -> bool:
    step, protocol = state.step, state.protocol
    return (
        protocol.repeats
        and (step.kind, step.stage.round) == ("feedback", protocol.last_round)
        and protocol.last_round < MAX_ROUNDS
        and not unrevealed(state, step)
        and not any(target.closure for target in state.targets)
    )


def interview_round(state: State) -> int | None:
    """The round whose interviews are under way."""
    if state.protocol.delivery != "interviews" or not state.judging_began:
        return None
    step = state.first_round if state.is_before_first_round else state.step
    return step.stage.round if step.kind == "judge" else None
