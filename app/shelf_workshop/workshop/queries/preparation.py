"""What the facilitator has to do before the meeting."""

from typing import Literal, NamedTuple

from shelf_workshop.workshop.meeting.seats import FEWEST_EXPERTS
from shelf_workshop.workshop.queries.agenda import needs_scenario
from shelf_workshop.workshop.state.state import State

# The usual number of seed questions for weighting experts.
FEW_SEEDS = 10


class ToDo(NamedTuple):
    """A task, the section of the console in which it is done, and whether it has been."""

    task: str
    section: Literal["setup", "panel", "dossier", "scores"]
    done: bool


def to_do(state: State) -> tuple[ToDo, ...]:
    details = state.details
    described = all([details.purpose, details.population, details.recruitment])
    defined = bool(state.order)
    enough = sum(not expert.erased for expert in state.experts.values()) >= FEWEST_EXPERTS
    tasks = [
        ToDo("Describe the purpose, the patients and the recruitment", "setup", described),
        ToDo("Define what the experts will judge, with trial data for survival", "setup", defined),
        ToDo("Add the experts, at least three, and send their links", "panel", enough),
        ToDo("Complete the dossier, and let the experts read it", "dossier", state.dossier_is_open),
    ]
    if survival := [q.id for q in state.quantities if needs_scenario(q)]:
        chosen = all(state.elicitations[q].scenario for q in survival)
        tasks += [
            ToDo("Choose each scenario (this can wait until the reveal)", "setup", chosen),
            ToDo("Add a practice exercise", "setup", state.exercise is not None),
        ]
    if state.protocol.aggregation == "performance":
        tasks += [
            ToDo(f"Add about {FEW_SEEDS} seed questions", "setup", len(state.seeds) >= FEW_SEEDS),
            ToDo("Record the rule for weighting the experts", "scores", bool(state.rule)),
        ]
    return tuple(tasks)
