"""Commands that add and remove the future trials whose sample size is calculated."""

from elicitation_core.errors import InputError
from elicitation_core.joint.formulas import symbol
from elicitation_core.sizing.assurance import LARGEST_TRIAL, check_rates
from elicitation_core.sizing.designs import DESIGNS
from elicitation_core.sizing.typed import standard_input
from shelf_workshop.workshop import events as ev
from shelf_workshop.workshop.commands.base import Context, command
from shelf_workshop.workshop.meeting.seats import TEAM
from shelf_workshop.workshop.queries.disclosure import disclosed, related_so_far
from shelf_workshop.workshop.queries.required_size import size_from_results, why_not_ready
from shelf_workshop.workshop.questions.sizing import ONE_NUMBER, Sizing
from shelf_workshop.workshop.state.state import State
from shelf_workshop.workshop.texts import line

MAX_SIZINGS = 10


def _tidied_input(formula: str, label: str, is_proportion: bool) -> str:
    formula = line(formula, "both inputs")
    try:
        return standard_input(formula, is_proportion)
    except InputError as error:
        raise InputError(f"{label}: {error}") from None


def _tidied(sizing: Sizing) -> Sizing:
    """Return the trial with its text tidied, and only the symbols that its formulas use."""
    named = dict(zip(map(symbol, sizing.symbols), sizing.sources, strict=True))
    if len(named) < len(sizing.sources):
        raise InputError("Give each quantity a different symbol.")
    design = DESIGNS[sizing.design]
    formulas = tuple(map(_tidied_input, sizing.formulas, design.inputs, design.are_proportions))
    sizing = sizing.model_copy(update={"symbols": tuple(named), "formulas": formulas})
    kept = {s: source for s, source in named.items() if any(s in f.used for f in sizing.parsed)}
    return sizing.model_copy(update={"symbols": tuple(kept), "sources": tuple(kept.values())})


def _check_inputs(state: State, sizing: Sizing) -> None:
    """Refuse inputs that the design cannot have, if the results that they need are known."""
    relations = [related_so_far(state, r, state.letters) for r in state.relations.values()]
    quantities = [disclosed(state, target, state.letters) for target in state.targets]
    if not why_not_ready(sizing, quantities, relations):
        size_from_results(sizing, quantities, relations)


@command(*TEAM)
def size_trial(ctx: Context, sizing: Sizing) -> ev.TrialSized:
    """Add a trial whose sample size is to be calculated or, if it has an id, change it."""
    state, name = ctx.state, line(sizing.name, "the name")
    others = [other for other in state.sizings.values() if other.id != sizing.id]
    if sizing.id and sizing.id not in state.sizings:
        raise InputError("That trial has been removed.")
    if len(others) >= MAX_SIZINGS:
        raise InputError(f"A workshop can size at most {MAX_SIZINGS} trials.")
    if any(other.name == name for other in others):
        raise InputError(f"Another trial is already called “{name}”.")
    check_rates(sizing.alpha, sizing.power, sizing.no_effect)
    if sizing.planned is not None and not 2 <= sizing.planned <= LARGEST_TRIAL:
        raise InputError(f"The planned size must be from 2 to {LARGEST_TRIAL:,}.")
    sizing = _tidied(sizing)
    for source in sizing.sources:
        related = state.relations.get(source)
        is_relation = related is not None and related.relation.kind in ONE_NUMBER
        if not is_relation and ctx.elicitation(source).quantity.seed:
            raise InputError("A seed question cannot be used as an input.")
    _check_inputs(state, sizing)
    return ev.TrialSized(
        sizing=sizing.model_copy(update={"id": sizing.id or ctx.new_id("s"), "name": name})
    )


@command(*TEAM)
def remove_sizing(ctx: Context, sizing: str) -> ev.SizingRemoved:
    """Remove a sized trial from the workshop and its documents."""
    if sizing not in ctx.state.sizings:
        raise InputError("That trial has been removed.")
    return ev.SizingRemoved(id=sizing)
