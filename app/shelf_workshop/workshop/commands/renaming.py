"""Correcting the names of a trial's arms, endpoints and subgroups."""

from collections.abc import Mapping, Sequence

from elicitation_core.errors import InputError
from elicitation_core.files.tables.table import code, quoted
from shelf_workshop.workshop import events as ev
from shelf_workshop.workshop.commands.base import Context, command
from shelf_workshop.workshop.commands.comparators import check_arms_differ, require_trial
from shelf_workshop.workshop.commands.data import tidied_endpoint
from shelf_workshop.workshop.commands.setup import MakesStaleError
from shelf_workshop.workshop.meeting.later_cuts import names_in
from shelf_workshop.workshop.questions.datasets import DatasetFacts
from shelf_workshop.workshop.questions.endpoints import Endpoint
from shelf_workshop.workshop.questions.quantities import Quantity
from shelf_workshop.workshop.questions.renaming import Renaming
from shelf_workshop.workshop.state.parts import Elicitation
from shelf_workshop.workshop.state.state import State
from shelf_workshop.workshop.texts import line


@command("facilitator")
def correct_names(
    ctx: Context,
    trial: str,
    arms: Mapping[str, str] | None = None,
    subgroups: Mapping[str, str] | None = None,
    endpoints: Mapping[Endpoint, Endpoint] | None = None,
    *,
    ask_again: bool = False,
) -> ev.NamesCorrected:
    """Give new names to a trial's arms, subgroups and endpoints, each mapped from its present one.

    Once judging has begun, a change that would alter what a judgement is about, such as exchanging
    two arms' names, needs `ask_again`. Those judgements are then set aside and collected afresh.
    """
    state, datasets = ctx.state, require_trial(ctx, trial)
    named_subgroups = list(filter(None, names_in(datasets, "subgroup")))
    renaming = Renaming(
        arms=_former_names("arm", names_in(datasets, "arm"), arms or {}),
        subgroups=_former_names("subgroup", named_subgroups, subgroups or {}),
        endpoints=_endpoints(datasets, endpoints or {}),
    )
    if not renaming.changes and not renaming.endpoints:
        raise InputError("No name has been changed.")
    renamed = {facts.digest: renaming.facts(facts) for facts in datasets}
    check_arms_differ(state.datasets | renamed, state.comparing.comparators)
    for other in state.comparing.indirect.values():
        if other.reference.trial == trial and code(other.name) in map(code, renaming.arms):
            raise InputError(f"A comparator is already called “{other.name}”. Choose another name.")
    on_trial = [
        elicitation
        for elicitation in state.elicitations.values()
        if (survival := elicitation.quantity.survival) and survival.trial_id == trial
    ]
    is_judged = state.judging_began or any(elicitation.answers for elicitation in on_trial)
    stale = _changed_in_meaning(on_trial, renaming) if is_judged else []
    if stale and not ask_again:
        affected = quoted(quantity.name for quantity in stale)
        raise MakesStaleError(
            "The experts were asked using the current names, and this change would alter what "
            f"their judgements appear to be about. It affects {affected}. Any answers and results "
            "would be withdrawn, though not deleted, and the experts would need to give their "
            "judgements again.",
            wording_only=False,
        )
    wordings = _wordings(state, trial, renaming)
    names = [wordings[q.id][0] if q.id in wordings else q.name for q in state.quantities]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise InputError(f"Two quantities would be called “{repeated[0]}”. Choose another name.")
    return ev.NamesCorrected(
        trial=trial,
        renaming=renaming,
        wordings=wordings,
        relations=_series_names(state, trial, renaming),
        replacements={q.id: f"{ctx.new_id('q')}x{number}" for number, q in enumerate(stale)},
        reading=tuple(
            f"The {aspect} “{old}” was later renamed “{new}”."
            for aspect, old, new in renaming.changes
        ),
    )


def _former_names(aspect: str, present: Sequence[str], typed: Mapping[str, str]) -> dict[str, str]:
    """Return each arm's or subgroup's present name by its new one, after checking the new ones."""
    if not typed.keys() <= set(present):
        raise InputError("These names were changed elsewhere a moment ago. Check them again.")
    new_names = [line(typed.get(old, old), f"each {aspect}'s name") for old in present]
    if len(set(map(code, new_names))) < len(new_names):
        raise InputError(f"Give each {aspect} a different name.")
    former = dict(zip(new_names, present, strict=True))
    for new, old in former.items():
        if new in present and old not in former:
            raise InputError(
                f"“{new}” is at present the name of another {aspect}. Exchange the two names "
                "first, and then make any other change."
            )
    return former


def _endpoints(
    datasets: Sequence[DatasetFacts], typed: Mapping[Endpoint, Endpoint]
) -> tuple[tuple[Endpoint, Endpoint], ...]:
    present = list(dict.fromkeys(facts.endpoint for facts in datasets if facts.endpoint))
    if not typed.keys() <= set(present):
        raise InputError("These names were changed elsewhere a moment ago. Check them again.")
    pairs = [(old, tidied_endpoint(typed.get(old, old))) for old in present]
    if len({code(new.name) for _, new in pairs}) < len(pairs):
        raise InputError("Give each endpoint a different name.")
    return tuple((old, new) for old, new in pairs if old != new)


def _names(quantity: Quantity) -> dict[str, str]:
    survival = quantity.survival
    assert survival
    endpoint = survival.endpoint.name if survival.endpoint else ""
    return {"arm": survival.arm, "endpoint": endpoint, "subgroup": survival.subgroup}


def _changed_in_meaning(asked: Sequence[Elicitation], renaming: Renaming) -> list[Quantity]:
    """Return the current quantities whose judgements would read as being about something else.

    That is so if one takes or gives up a name by which the experts have known another arm, endpoint
    or subgroup, or if its endpoint becomes one of another kind.
    """
    holders: dict[tuple[str, str], set[str]] = {}
    for elicitation in asked:
        present = _names(elicitation.quantity)
        for version in (elicitation.quantity, *elicitation.former_names):
            for aspect, name in _names(version).items():
                holders.setdefault((aspect, name), set()).add(present[aspect])
    taking_over = {
        (aspect, old)
        for aspect, old, new in renaming.changes
        if renaming.passes_on(aspect, old) or holders.get((aspect, new), set()) - {old}
    }
    changed = []
    for quantity in (e.quantity for e in asked if not e.superseded):
        endpoint = quantity.survival.endpoint if quantity.survival else None
        renamed = renaming.endpoint(endpoint)
        is_other_kind = endpoint and renamed and not endpoint.is_like(renamed)
        if is_other_kind or not taking_over.isdisjoint(_names(quantity).items()):
            changed.append(quantity)
    return changed


def _wordings(state: State, trial: str, renaming: Renaming) -> dict[str, tuple[str, str]]:
    """Return the new name and definition of each quantity that has the usual one of either."""
    practice = [state.exercise.quantity] if state.exercise else []
    found = {}
    for quantity in [*state.ever_defined, *practice]:
        survival = quantity.survival
        if survival is None or survival.trial_id != trial:
            continue
        # A withdrawn quantity keeps the words in which it was judged, if they now mean other data.
        is_exchanged = any(renaming.passes_on(*named) for named in _names(quantity).items())
        if is_exchanged and quantity.id not in state.order and quantity not in practice:
            continue
        wording = _reworded(quantity, state.datasets[survival.dataset], renaming)
        if wording != (quantity.name, quantity.definition):
            found[quantity.id] = wording
    return found


def _reworded(quantity: Quantity, facts: DatasetFacts, renaming: Renaming) -> tuple[str, str]:
    assert quantity.survival
    old, new = quantity.survival, renaming.survival(quantity.survival)
    usual_names = {old.practice_name: new.practice_name}
    for name in old.usual_names:
        usual_names[name] = new.usual_name
        usual_names[old.distinct_name(facts, name)] = new.distinct_name(renaming.facts(facts))
    is_usual = quantity.definition == old.usual_definition
    definition = new.usual_definition if is_usual else quantity.definition
    return usual_names.get(quantity.name, quantity.name), definition


def _series_names(state: State, trial: str, renaming: Renaming) -> dict[str, str]:
    """Return the new name of each of a trial's series of times that has the usual one."""
    found = {}
    for key, related in state.relations.items():
        relation = related.relation
        if relation.kind != "series":
            continue
        survival = state.elicitations[relation.inputs[0]].quantity.survival
        if survival and survival.trial_id == trial and relation.name == survival.series_name:
            found[key] = renaming.survival(survival).series_name
    return found
