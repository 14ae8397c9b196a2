"""The order of the meeting: what comes next, what holds it up, and who may answer now."""

from collections.abc import Iterable
from typing import Literal, assert_never

from elicitation_core.numbers import count, listed
from shelf_workshop.workshop.events import Place
from shelf_workshop.workshop.meeting.evidence_screens import (
    EvidenceScreen,
    evidence_screens,
    screen_with,
)
from shelf_workshop.workshop.meeting.hazard import CHECKLIST, REQUIRED, Verdict
from shelf_workshop.workshop.meeting.lessons import LESSONS
from shelf_workshop.workshop.meeting.protocols import Step
from shelf_workshop.workshop.queries import (
    hazard_views,
    results_by_rule,
    review_subjects,
    trial_evidence,
)
from shelf_workshop.workshop.queries.disclosure import disclosed
from shelf_workshop.workshop.questions.challenges import disagreements
from shelf_workshop.workshop.questions.quantities import Quantity
from shelf_workshop.workshop.state import progress, reviews, roster
from shelf_workshop.workshop.state.parts import Elicitation
from shelf_workshop.workshop.state.state import State

StepStatus = Literal["waiting", "open", "closed", "revealed", "skipped", "passed"]

OWN_PACE = "own_pace"
GROUP_VIEWS = {
    "bars": "Everyone's ranges",
    "densities": "Everyone's fitted densities",
    "cdfs": "Everyone's cumulative probabilities",
    "change": "The change between rounds",
}
MAX_ROUNDS = 20
FEEDBACK_PARTS = {
    "fit": "The fitted distribution",
    "compare": "RIO beside each expert",
    "cumulative": "RIO's cumulative probabilities, and everyone's densities",
}
_REVIEW_FIRST = "Finish the review of the curves first."
_NO_SCENARIO = "Choose the scenario first, or give a reason for showing none."
_CHECK_GROUPS = (
    "The workshop was recovered from damaged files. First check the groups, under "
    "“Panel and links”."
)


def status(state: State, step: Step) -> StepStatus:
    """Return how far a step has got, as the console's agenda shows it."""
    if step.id == state.place.step:
        return "open"
    if step.id in state.timeline.skipped:
        return "skipped"
    if step.rules.awaits == "reveal" and step.quantity and not unrevealed(state, step):
        return "revealed"
    if step.id in state.timeline.opened:
        return "closed"
    is_behind = state.position(step.id) < _furthest_position(state)
    return "passed" if is_behind and nothing_to_do(state, step) else "waiting"


def _furthest_position(state: State) -> int:
    """Return the position of the latest step that the meeting has ever been at."""
    opened = state.timeline.opened | {state.place.step}
    return max(position for position, step in enumerate(state.steps) if step in opened)


def parts(state: State, step: Step) -> dict[str, str]:
    """Return the titles of the screens that a step can show, by name, in their order."""
    match step.rules.parts:
        case "results" if obstacle(state, step):
            return {}
        case "quantities":
            screens = _evidence_screens(state, step)
            alone = (state.elicitations[q].quantity for q in progress.to_present(state, step))
            return {s.name: s.title for s in screens} | {q.id: q.name for q in alone}
        case "results":
            return {
                q: state.elicitations[q].quantity.name for q in progress.to_present(state, step)
            }
        case "lessons":
            lessons = {name: LESSONS[name].title for name in progress.lessons(state)}
            return {OWN_PACE: "Experts work at their own pace", **lessons}
        case "checklist":
            return {name: item.title for name, item in CHECKLIST.items()}
        case "fit":
            return FEEDBACK_PARTS if state.elicitations[step.quantities[0]].on_table else {}
        case "comparisons":
            subjects = review_subjects.subjects(state, step)
            return {key: review_subjects.title(state, each) for key, each in subjects.items()}
        case "group":
            return _group_views(state, step.quantity) if step.quantity else {}
        case unknown:
            assert_never(unknown)


def _evidence_screens(state: State, step: Step) -> list[EvidenceScreen]:
    return evidence_screens(
        [state.elicitations[q].quantity for q in progress.to_present(state, step)]
    )


def _group_views(state: State, quantity: str) -> dict[str, str]:
    elicitation = state.elicitations[quantity]
    if not (elicitation.revealed and elicitation.judged):
        return {}
    # While groups are apart, the agenda must not tell one what another has done.
    if progress.is_apart(state, elicitation):
        revised = elicitation.round > 1
    else:
        revised = disclosed(state, elicitation, state.letters).was_revised
    return {name: title for name, title in GROUP_VIEWS.items() if revised or name != "change"}


def current_part(state: State) -> str | None:
    """Return the name of the screen that the current step is showing, if it has any."""
    known = parts(state, state.step)
    if state.place.part in known:
        return state.place.part
    return next(iter([*review_subjects.due(state, state.step), *known]), None)


def awaited(state: State) -> list[str]:
    """Return the experts present who have yet to give an answer that would count."""
    return [who for who in state.present if progress.outstanding(state, who)]


def undecided(state: State, step: Step) -> list[str]:
    """Return the experts present who have yet to answer, revise or keep something in a round."""
    in_round = (state.elicitations[q] for q in progress.open_at(state, step))
    asked = [elicitation for elicitation in in_round if not progress.is_fixed(state, elicitation)]
    number = step.stage.round

    def has_finished(expert: str) -> bool:
        decided = all(elicitation.history(expert).decided(number) for elicitation in asked)
        owes_answers = any(q in step.quantities for q in progress.outstanding(state, expert))
        owes_checks = number == 1 and progress.to_reflect_on(state, expert)
        return decided and not owes_answers and not owes_checks

    return [who for who in state.present if not has_finished(who)]


def waiting_for(state: State) -> str | None:
    """Return a message naming the experts whose missing answers hold up a reveal, if any.

    An expert who has not answered could otherwise see the others' answers on the shared screen.
    """
    if names := [state.name(who) for who in awaited(state)]:
        return f"Waiting for answers from {listed(names)}."
    return None


def obstacle(state: State, step: Step) -> str | None:
    """Return why the meeting cannot go on past a step, or None if it can."""
    if state.groups_in_doubt:
        return _CHECK_GROUPS
    match step.rules.awaits:
        case "nothing":
            return None
        case "panel" if not state.order:
            return "Define at least one quantity first."
        case "panel":
            return None if state.present else "Add at least one expert first."
        case "practice":
            unfinished = state.practice and next_step(state.practice)
            return "Finish the practice exercise, or end it early." if unfinished else None
        case "answers" if step == state.first_round:
            return waiting_for(state)
        case "answers":
            unchosen = step.stage.band and state.elicitations[step.quantities[0]].scenario is None
            return _NO_SCENARIO if unchosen else None
        case "verdicts":
            return _missing_verdict(state, step, REQUIRED)
        case "reveal":
            return "Reveal the judgements first." if unrevealed(state, step) else None
        case "agreement":
            agreed = state.elicitations[step.quantities[0]].closure
            return None if agreed else "Agree a distribution first."
        case "results":
            return "Compute the results first." if results_by_rule.awaited(state) else None
        case "acceptance":
            accepted = state.relations[str(step.relation)].accepted
            return None if accepted else "Record the group's acceptance first."
        case "review":
            return _REVIEW_FIRST if review_subjects.due(state, step) else None
        case "true_values":
            revealed = all(seed.truth_revealed for seed in state.seeds)
            return None if revealed else "Reveal the true values first."
        case unknown:
            assert_never(unknown)


def part_obstacle(state: State) -> str | None:
    """Return why Next cannot leave the current screen: an open review or hazard question."""
    if current_part(state) in review_subjects.due(state, state.step):
        return _REVIEW_FIRST
    if state.step.rules.parts != "checklist":
        return None
    asked = CHECKLIST[str(current_part(state))].verdict
    return _missing_verdict(state, state.step, [v for v in REQUIRED if v == asked])


def _missing_verdict(state: State, step: Step, required: Iterable[Verdict]) -> str | None:
    quantities = [state.elicitations[q].quantity for q in step.quantities]
    for verdict in required:
        for quantity in quantities:
            discussion = hazard_views.discussion(state, quantity)
            if quantity.survival and verdict not in discussion.verdicts:
                arm, asked = quantity.survival.arm, discussion.question(verdict)
                return (
                    f"Before you go on, record the group's answer to this question for “{arm}”: "
                    f"{asked}"
                )
    return None


def tally(state: State) -> tuple[int, int] | None:
    """Return how many experts have done the step's task, and of how many, or None."""
    step, present = state.step, len(state.present)
    match step.rules.task:
        case None:
            return None
        case "lessons":
            return present - len(untrained(state)), present
        case "answers":
            return present - len(undecided(state, step)), present
        case "response":
            if (hearing := state.elicitations[step.quantities[0]].hearing) is None:
                return None
            responded = hearing.latest.keys()
            return len(responded), len((hearing.asked - hearing.absent) | responded)
        case "review":
            review = reviews.current(state).get(current_part(state) or "")
            if review is None or review.is_closed or review.shown.failure:
                return None
            asked = reviews.attendance_now(state, review)
            return len(asked.latest), len((asked.asked - asked.absent) | asked.latest.keys())
        case unknown:
            assert_never(unknown)


def caution(state: State) -> str | None:
    """Return a warning that going on now would cut short some experts' lessons or answers."""
    step = state.step
    if step.rules.task == "lessons" and (late := untrained(state)):
        return f"You are still waiting for {count(len(late), 'expert')} to finish the lessons."
    if step.is_round and (late := undecided(state, step)):
        return (
            f"You are still waiting for {count(len(late), 'expert')} to decide. Once you go on, "
            "they can no longer revise their answers."
        )
    return None


def untrained(state: State) -> list[str]:
    """Return the experts present who have not completed every lesson."""
    return [
        who
        for who in state.present
        if not roster.learnt(state, who) >= set(progress.lessons(state))
    ]


def nothing_to_do(state: State, step: Step) -> str | None:
    """Return why the meeting need not stop at a step, or None if it must.

    Passing such a step is no departure from the protocol.
    """
    if step.rules.task == "lessons" and state.present and not untrained(state):
        return "everyone is trained"
    has_work = review_subjects.subjects(state, step) or review_subjects.awaits_results(state, step)
    if step.comparisons and not has_work:
        return "no comparison has a result for both arms"
    if step.kind == "disagreements" and not (state.division or unrevealed(state, step)):
        judged = state.elicitations[step.quantities[0]].judged
        if not disagreements({who: a.statement for who, a in judged.items() if a.statement}):
            return "no disagreement is significant"
    return None


def is_settled(state: State, step: Step) -> bool:
    """Return whether the meeting can pass a step without stopping, as it is done or needless."""
    if step.id in state.timeline.skipped:
        return True
    if review_subjects.awaits_results(state, step):
        return False
    late = (state.elicitations[q] for q in progress.still_to_do(state, step))
    if step.rules.catches_up and not all(e.closure for e in late):
        return False
    if step.id not in state.timeline.closed:
        return bool(nothing_to_do(state, step))
    return step == state.first_round or not obstacle(state, step)


def next_step(state: State) -> Step | None:
    """Return the next step at which the meeting must stop, or None at the end."""
    later = list(state.steps.values())[state.position(state.place.step) + 1 :]
    return next((step for step in later if not is_settled(state, step)), None)


def steps_passed_over(state: State, following: str) -> dict[str, str]:
    """Return the steps that going on to `following` would leave out, each with the reason.

    After going back, other quantities' steps that were passed the first time are not included.
    """
    steps, furthest = list(state.steps.values()), _furthest_position(state)
    passed = {}
    for position in range(state.position(state.place.step) + 1, state.position(following)):
        step = steps[position]
        if step.id in state.timeline.closed or step.id in state.timeline.skipped:
            continue
        is_at_hand = position >= furthest or step.about == state.step.about
        if is_at_hand and (why := nothing_to_do(state, step)):
            passed[step.id] = why
    return passed


def _next_part(state: State) -> str | None:
    """Return the current step's next screen, or None if Next leaves the step."""
    step, part = state.step, current_part(state)
    if step.rules.parts in ("group", "fit") or part in (OWN_PACE, None):
        return None
    if step.comparisons:
        return next((key for key in review_subjects.due(state, step) if key != part), None)
    names = list(parts(state, step))
    if step.rules.parts == "quantities":
        # A single curve is a closer look at its endpoint's screen, and not a stop on the way.
        screens = _evidence_screens(state, step)
        names = [screen.name for screen in screens]
        if part not in names:
            part = screen_with(state.elicitations[str(part)].quantity, screens).name
    return next(iter(names[names.index(str(part)) + 1 :]), None)


def next_place(state: State) -> Place | None:
    """Return where the Next button leads: this step's next screen, or else the next step."""
    if part := _next_part(state):
        return Place(step=state.step.id, part=part)
    following = next_step(state)
    return Place(step=following.id) if following else None


def place_after_review(state: State, closed: str) -> Place | None:
    """Return where the meeting goes once the review of the subject with this key is closed."""
    if others := [key for key in review_subjects.due(state, state.step) if key != closed]:
        return Place(step=state.step.id, part=others[0])
    following = next_step(state)
    return Place(step=following.id) if following else None


def reviews_due_again(state: State) -> list[Step]:
    """Return the reviews that the meeting has gone on from, and that have been opened again."""
    return [
        step
        for step in _steps_so_far(state)[:-1]
        if step.id in state.timeline.closed.keys() - state.timeline.skipped
        and review_subjects.due(state, step)
    ]


def is_reachable(state: State, step: Step) -> bool:
    """Return whether the meeting can go to a step once the current one is finished."""
    steps = list(state.steps.values())
    here, there = state.position(state.place.step), state.position(step.id)
    needed = f"{step.stage.needs}:{step.quantity}"
    return needed not in state.timeline.skipped and all(
        is_settled(state, s) for s in steps[here + 1 : there]
    )


def open_round(state: State, expert: str, quantity: str) -> int | None:
    """Return the round in which an expert may answer a quantity now, or None if they may not.

    A missing answer can always be given.
    """
    if not state.judging_began or quantity not in state.order:
        return None
    history = state.elicitations[quantity].history(expert)
    if (last := history.last_given) is None:
        return history.last_round
    early = state.timeline.own_time and state.is_before_first_round and not state.discussion_began
    step = state.first_round if early else state.step
    is_open = step.is_round and quantity in progress.open_at(state, step)
    return step.stage.round if is_open and last.round <= step.stage.round else None


def change_obstacle(state: State, elicitation: Elicitation) -> str | None:
    """Return why a quantity's answers cannot be replaced or sent back, and what to do instead."""
    if not progress.is_fixed(state, elicitation):
        return None
    name = f"“{elicitation.quantity.name}”"
    if elicitation.truth_revealed:
        return (
            f"The true value of {name} has been revealed, so it cannot be answered again. If an "
            "answer was recorded wrongly, go to “Scores” and open “Correct an expert's answer”."
        )
    if state.protocol.aggregation == "rio":
        return (
            f"A result or proposed pool is based on the answers for {name}. Go to that quantity's "
            "RIO step first, and reopen the result or withdraw the pool."
        )
    return (
        f"A result is based on the answers for {name}. Withdraw it first: at the step “The "
        "results”, choose “Change the rule, or count a late answer”."
    )


def may_skip(state: State) -> bool:
    """Return whether the current step can be skipped, which it cannot once its action is done."""
    step = state.step
    return step.stage.may_skip and (not step.rules.has_action or obstacle(state, step) is not None)


def unrevealed(state: State, step: Step) -> tuple[str, ...]:
    """Return the ids of a step's quantities whose judgements have not been revealed."""
    return tuple(q for q in step.quantities if not state.elicitations[q].revealed)


def reveal_obstacle(state: State) -> str | None:
    """Return why the current step's judgements cannot be revealed, or None if they can."""
    hidden = [state.elicitations[q] for q in unrevealed(state, state.step)]
    if not hidden:
        return "These judgements have already been revealed."
    if any(needs_scenario(e.quantity) and e.scenario is None for e in hidden):
        return _NO_SCENARIO
    return waiting_for(state)


def needs_scenario(quantity: Quantity) -> bool:
    """Return whether a quantity's reveal needs a scenario band, or a reason for having none."""
    return quantity.is_extrapolated and (quantity.group_judges or not quantity.seed)


def _steps_so_far(state: State) -> list[Step]:
    return list(state.steps.values())[: state.position(state.place.step) + 1]


def aggregate_obstacle(state: State) -> str | None:
    """Return why the results cannot be computed now, if they cannot."""
    if state.groups_in_doubt:
        return _CHECK_GROUPS
    if not any(step.rules.awaits == "results" for step in _steps_so_far(state)):
        return "The meeting has not reached its results."
    if not results_by_rule.awaited(state):
        return "No quantity is waiting for a result."
    if state.rule is None:
        return "Record the aggregation rule first."
    if state.rule.uses_seeds and not any(
        s.judged and trial_evidence.realisation(state, s) for s in state.seeds
    ):
        return (
            "This rule needs seed questions with true values. If you do not know the values yet, "
            "skip this step and compute the results later, under “Scores”."
        )
    judges = {who for target in results_by_rule.awaited(state) for who in target.judged}
    if state.rule.aggregation == "own" and (unweighted := judges - state.rule.weights.keys()):
        named = (state.name(who) if who in state.people else "(name erased)" for who in unweighted)
        names = listed(sorted(named))
        return f"The recorded rule has no weight for {names}. Change the rule to give them one."
    return waiting_for(state)


def seeds_obstacle(state: State) -> str | None:
    """Return why the seeds' true values cannot be revealed now, or None if they can."""
    if not any(step.rules.awaits == "true_values" for step in _steps_so_far(state)):
        return "The true values can be revealed once the judging is over."
    if all(seed.truth_revealed for seed in state.seeds):
        return "The true values have already been revealed."
    return waiting_for(state)


def division_obstacle(state: State) -> str | None:
    """Return why the panel's division into groups cannot be changed, or None if it can."""
    if state.protocol.aggregation == "rio":
        return (
            "In this protocol the whole panel agrees one distribution in one discussion, so it "
            "cannot be divided. Run a workshop for each group instead."
        )
    if state.letters_are_drawn and not state.groups_in_doubt:
        return (
            "The experts have seen one another's answers, so it is too late to change the groups."
        )
    return None


def may_add_round(state: State) -> bool:
    """Return whether the facilitator can add another round of judging now."""
    step, protocol = state.step, state.protocol
    return (
        protocol.repeats
        and step.rules.is_review
        and step.stage.round == protocol.last_round
        and protocol.last_round < MAX_ROUNDS
        and not unrevealed(state, step)
        and not any(target.closure for target in state.targets)
    )


def interview_round(state: State) -> int | None:
    """Return the round whose interviews are under way, or None if there is none."""
    if state.protocol.delivery != "interviews" or not state.judging_began:
        return None
    step = state.first_round if state.is_before_first_round else state.step
    return step.stage.round if step.is_round else None
