"""Folds a correction of a trial's names into everything that refers to them.

What belongs to the patients' data follows those data. What was said of a named treatment, such as
its being the comparator, stays with its name when two arms exchange theirs.
"""

from typing import TypeVar

from elicitation_core.model import Text
from shelf_workshop.workshop import events as ev
from shelf_workshop.workshop.events import Entry
from shelf_workshop.workshop.meeting.later_cuts import ASPECTS, LaterCut, names_in
from shelf_workshop.workshop.questions.comparisons import TrialArm
from shelf_workshop.workshop.questions.datasets import DatasetFacts
from shelf_workshop.workshop.questions.quantities import Quantity, cohort_of, curve_of
from shelf_workshop.workshop.questions.renaming import Renaming
from shelf_workshop.workshop.state.fold.base import depart, fold
from shelf_workshop.workshop.state.fold.comparing import link_quantities
from shelf_workshop.workshop.state.state import State
from shelf_workshop.workshop.words import rewrite

AboutArm = TypeVar("AboutArm", ev.ArmJudged, ev.WaningTimed, ev.PointWritten, ev.CurvesUploaded)


@fold.register
def _(event: ev.NamesCorrected, state: State, entry: Entry) -> None:
    before = {d: facts for d, facts in state.datasets.items() if facts.trial_id == event.trial}
    replaced = [state.elicitations[quantity].quantity for quantity in event.replacements]
    changed = _rename_questions(state, event)
    _keep_correlations(state, before)
    _rename_cohorts(state, before, event)
    _rename_hazard_views(state, before, event)
    _rename_comparators(state, before, event)
    for key, own in state.own_curves.items():
        state.own_curves[key] = _with_arm_renamed(own, before, event.renaming)
    for key, cut in state.later_cuts.items():
        if cut.trial == event.trial:
            state.later_cuts[key] = _renamed_cut(cut, list(before.values()), event.renaming)
    if state.exercise and state.practice:
        _rename_questions(state.practice, event)
        facts, quantity = state.exercise.dataset, state.exercise.quantity
        renamed = {
            "dataset": state.practice.datasets[facts.digest],
            "quantity": state.practice.elicitations[quantity.id].quantity,
        }
        state.exercise = state.exercise.model_copy(update=renamed)
    if changed:
        state.dossier.changed = entry.seq
    if any(state.elicitations[quantity].former_names for quantity in changed):
        for aspect, old, new in event.renaming.changes:
            depart(state, "name_corrected", changed, term=aspect, name=new, quoted=old)
    for quantity in replaced:
        fresh = _renamed_quantity(quantity, event)
        fresh = fresh.model_copy(update={"id": event.replacements[quantity.id]})
        fold(ev.QuantityDefined(quantity=fresh, replaces=quantity.id), state, entry)


def _renamed_quantity(quantity: Quantity, event: ev.NamesCorrected) -> Quantity:
    survival = quantity.survival
    if survival is None or survival.trial_id != event.trial:
        return quantity
    name, definition = event.wordings.get(quantity.id, (quantity.name, quantity.definition))
    return quantity.model_copy(
        update={
            "name": name,
            "definition": definition,
            "survival": event.renaming.survival(survival),
        }
    )


def _rename_questions(state: State, event: ev.NamesCorrected) -> list[str]:
    """Rename the datasets, quantities and relations, and return the changed quantities' ids."""
    for digest, facts in state.datasets.items():
        if facts.trial_id == event.trial:
            reading = {"reading": (*facts.reading, *event.reading)}
            state.datasets[digest] = event.renaming.facts(facts).model_copy(update=reading)
    changed, new_names = [], {}
    for elicitation in state.elicitations.values():
        old = elicitation.quantity
        new = _renamed_quantity(old, event)
        if old.id in event.replacements:
            # The judgements that are set aside keep the words in which they were asked for.
            new = old.model_copy(update={"survival": new.survival})
        elicitation.quantity = new
        if new != old:
            changed.append(old.id)
            new_names[old.name] = new.name
            if state.judging_began or elicitation.answers:
                elicitation.former_names.append(old)
    for key, name in event.relations.items():
        if related := state.relations.get(key):
            new_names[related.relation.name] = name
            related.relation = related.relation.model_copy(update={"name": name})

    def renamed(label: str) -> str:
        return new_names.get(label, label)

    for related in state.relations.values():
        related.accepted = rewrite(related.accepted, renamed, (Text.LABEL,))
    # After an exchange, the departures keep the names under which they happened.
    if new_names.keys().isdisjoint(new for old, new in new_names.items() if new != old):
        state.departures = rewrite(state.departures, renamed, (Text.LABEL,))
    return changed


def _keep_correlations(state: State, before: dict[str, DatasetFacts]) -> None:
    """Keep the correlations with overall survival true, if another endpoint now has that name."""
    was_overall = {f.subgroup: d for d, f in before.items() if f.endpoint and f.endpoint.is_overall}
    after = {digest: state.datasets[digest] for digest in before}
    is_overall = {f.subgroup: d for d, f in after.items() if f.endpoint and f.endpoint.is_overall}
    for digest, facts in after.items():
        old, new = was_overall.get(before[digest].subgroup), is_overall.get(facts.subgroup)
        if old != new:
            # Only the correlation between the two endpoints that changed places is still known.
            known = after[new].correlations if new and digest == old else {}
            state.datasets[digest] = facts.model_copy(update={"correlations": known})


def _rename_cohorts(
    state: State, before: dict[str, DatasetFacts], event: ev.NamesCorrected
) -> None:
    scopes = {}
    for new, old in event.renaming.without_exchanges.subgroups.items():
        scopes[cohort_of(event.trial, old)] = cohort_of(event.trial, new)
    for digest in before:
        for new, old in event.renaming.arms.items():
            scopes[curve_of(digest, old)] = curve_of(digest, new)
    cohorts = state.population.cohorts.items()
    state.population.cohorts = {scopes.get(scope, scope): summary for scope, summary in cohorts}


def _with_arm_renamed(
    said: AboutArm, before: dict[str, DatasetFacts], renaming: Renaming
) -> AboutArm:
    if said.dataset not in before:
        return said
    return said.model_copy(update={"arm": renaming.arm(said.arm)})


def _rename_hazard_views(
    state: State, before: dict[str, DatasetFacts], event: ev.NamesCorrected
) -> None:
    hazard, renaming = state.hazard, event.renaming.without_exchanges
    verdicts = [_with_arm_renamed(v, before, renaming) for v in hazard.arm_verdicts.values()]
    hazard.arm_verdicts = {verdict.subject: verdict for verdict in verdicts}
    for key, point in hazard.points.items():
        hazard.points[key] = _with_arm_renamed(point, before, renaming)
    wanings = {}
    for timed in hazard.wanings.values():
        waning = timed.waning
        if waning and (waning.trial == event.trial if waning.trial else timed.dataset in before):
            waning = waning.model_copy(update={"comparator": renaming.arm(waning.comparator)})
        renamed = _with_arm_renamed(timed, before, renaming).model_copy(update={"waning": waning})
        wanings[renamed.subject] = renamed
    hazard.wanings = wanings


def _rename_comparators(
    state: State, before: dict[str, DatasetFacts], event: ev.NamesCorrected
) -> None:
    def renamed(arm: TrialArm) -> TrialArm:
        if arm.trial != event.trial:
            return arm
        return TrialArm(trial=arm.trial, arm=event.renaming.without_exchanges.arm(arm.arm))

    comparing = state.comparing
    comparing.comparators = {trial: renamed(arm) for trial, arm in comparing.comparators.items()}
    # A hazard ratio was given for a named endpoint and subgroup, whose data may now be others.
    by_part = {state.datasets[digest].part: digest for digest in before}
    moved = {digest: by_part.get(facts.part, digest) for digest, facts in before.items()}
    for key, indirect in comparing.indirect.items():
        ratios = {moved.get(digest, digest): ratio for digest, ratio in indirect.ratios.items()}
        changes = {"reference": renamed(indirect.reference), "ratios": ratios}
        comparing.indirect[key] = indirect.model_copy(update=changes)
    link_quantities(state)


def _renamed_cut(cut: LaterCut, earlier: list[DatasetFacts], renaming: Renaming) -> LaterCut:
    """Return a later cut with the same matches, and the new names where it had the former ones."""
    matched = cut.names(earlier)
    shared = Renaming(
        arms={new: old for new, old in renaming.arms.items() if matched["arm"].get(old) == old},
        subgroups={
            new: old
            for new, old in renaming.subgroups.items()
            if matched["subgroup"].get(old) == old
        },
        endpoints=tuple(
            (old, new)
            for old, new in renaming.endpoints
            if matched["endpoint"].get(old.name) == old.name
        ),
    )
    for aspect in ASPECTS:
        present = names_in(cut.datasets, aspect)
        new_names = {old: new for kind, old, new in shared.changes if kind == aspect}
        if len({new_names.get(name, name) for name in present}) < len(present):
            # The cut already uses one of the new names for something else, so it keeps its own.
            shared = Renaming()
    matches = (
        match.model_copy(
            update={"arm": renaming.arm(match.arm), "later_arm": shared.arm(match.later_arm)}
        )
        for match in cut.matches
    )
    datasets = tuple(map(shared.facts, cut.datasets))
    return cut.model_copy(update={"datasets": datasets, "matches": tuple(matches)})
