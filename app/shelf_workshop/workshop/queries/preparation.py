"""What the facilitator has to do before the meeting."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

from shelf_workshop.workshop.meeting.seats import FEWEST_EXPERTS
from shelf_workshop.workshop.queries import trial_evidence
from shelf_workshop.workshop.queries.agenda import needs_scenario
from shelf_workshop.workshop.questions.comparisons import comparisons
from shelf_workshop.workshop.state import progress
from shelf_workshop.workshop.state.state import State

# The usual number of seed questions for weighting experts.
FEW_SEEDS = 10

SetUpPage = Literal["about", "data", "quantities", "population", "scenarios", "panel", "ready"]


class ToDo(NamedTuple):
    """A task, the page of set-up on which it is done, and whether it has been."""

    task: str
    page: SetUpPage
    done: bool


def to_do(state: State) -> tuple[ToDo, ...]:
    """Return the facilitator's set-up tasks in page order, each with whether it is done."""
    return tuple(_tasks(state))


def _trials_with_several_arms(state: State) -> set[str]:
    """Return the trials in which more than one arm is to be judged, other than as a seed."""
    curves = filter(None, (elicitation.quantity.survival for elicitation in state.targets))
    arms = Counter(trial for trial, _ in {curve.patients for curve in curves})
    return {trial for trial, count in arms.items() if count > 1}


def _comparator_tasks(state: State) -> Iterator[ToDo]:
    """Yield the task of naming comparators, and one for each that allows no comparison."""
    named, compared = state.comparing.comparators, _trials_with_several_arms(state)
    targets = [elicitation.quantity for elicitation in state.targets]
    trials = {q.id: q.survival.trial_id for q in targets if q.survival}
    paired = {trials[each.intervention] for each in comparisons(targets, named)}
    unpaired = [
        comparator.arm
        for trial, comparator in named.items()
        if trial in trials.values()
        and trial not in paired
        and (trial in compared or comparator.trial != trial)
    ]
    for arm in unpaired:
        task = (
            f"Nothing can be compared with “{arm}” yet. Ask about it for the same endpoint and "
            "subgroup as another arm, or choose a different comparator"
        )
        yield ToDo(task, "data", False)
    are_named = compared <= named.keys()
    if compared and not (are_named and unpaired):
        task = "Say which arm is the comparator"
        if any(stage.kind == "review" for stage in state.protocol.stages):
            task += ", or the experts cannot review the curves and the gain"
        yield ToDo(task, "data", are_named)


def _tasks(state: State) -> Iterator[ToDo]:
    details = state.details
    described = all([details.purpose, details.population, details.recruitment])
    if state.details_are_copied:
        yield ToDo("Check the description, which was copied from another workshop", "about", False)
    else:
        yield ToDo("Describe the purpose, the patients and the recruitment", "about", described)
    has_data = bool(state.datasets or (state.order and not state.preset))
    yield ToDo("Add the trial's data, for any question about survival", "data", has_data)
    yield from _comparator_tasks(state)
    yield ToDo("Choose what the experts will judge", "quantities", bool(state.order))
    if is_weighted := state.protocol.aggregation == "performance":
        enough_seeds = len(state.seeds) >= FEW_SEEDS
        yield ToDo(
            f"Add about {FEW_SEEDS} seed questions, whose answers you know, to score the experts",
            "quantities",
            enough_seeds,
        )
    if curves := [quantity.survival for quantity in state.quantities if quantity.survival]:
        matched = bool(state.population.no_life_table) or all(
            trial_evidence.evidence(state, s).population for s in curves
        )
        yield ToDo("Match the general population, from a life table", "population", matched)
    if tested := [quantity.id for quantity in state.quantities if needs_scenario(quantity)]:
        chosen = all(state.elicitations[q].scenario for q in tested)
        yield ToDo("Review the scenarios (this can wait until the reveal)", "scenarios", chosen)
    enough = sum(not expert.erased for expert in state.experts.values()) >= FEWEST_EXPERTS
    yield ToDo("Add the experts, at least three, and send their links or forms", "panel", enough)
    if tested:
        yield ToDo("Add a practice exercise", "ready", state.exercise is not None)
    if is_weighted:
        yield ToDo("Record the rule for weighting the experts", "ready", bool(state.rule))
    yield ToDo(
        "Complete the dossier, and let the experts read it",
        "ready",
        progress.dossier_is_open(state),
    )
