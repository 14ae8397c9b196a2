"""Adding a later data cut after the meeting, matching it to the trial, and taking it away."""

from collections.abc import Mapping, Sequence

from elicitation_core.errors import InputError
from elicitation_core.survival.evidence import TimeUnit, in_unit
from shelf_workshop.workshop import events as ev
from shelf_workshop.workshop.commands import data
from shelf_workshop.workshop.commands.base import Context, command
from shelf_workshop.workshop.meeting.later_cuts import ASPECTS, Match, Names, matches, same_names
from shelf_workshop.workshop.queries import trial_evidence
from shelf_workshop.workshop.queries.later_cuts import (
    is_longer,
    later_arm,
    require_cut,
    results_on,
)
from shelf_workshop.workshop.questions.datasets import Dataset, DatasetFacts, TrialPart, by_trial
from shelf_workshop.workshop.state.state import State
from shelf_workshop.workshop.texts import line


@command("facilitator")
def add_cut(
    ctx: Context, trial: str, name: str, time_unit: TimeUnit, *parts: TrialPart
) -> ev.CutAdded:
    """Add a later data cut of a trial, with longer follow-up, once the meeting is over.

    Names that differ from the trial's are matched afterwards, with `match_names`.
    """
    earlier, name = _original_datasets(ctx.state, trial), line(name, "a name for the later cut")
    if not parts:
        raise InputError("Choose at least one endpoint.")
    added: list[DatasetFacts] = []
    for part in parts:
        dataset, facts = data.dataset_and_facts(part, name, time_unit)
        data.check_not_duplicate(facts, added)
        ctx.datasets.append(dataset)
        added.append(facts)
    return _cut_added(ctx, earlier, added)


@command("facilitator")
def lift_cut(ctx: Context, trial: str) -> ev.CutAdded:
    """Add a trial's whole follow-up as a later cut, where the experts saw only part of it."""
    earlier = _original_datasets(ctx.state, trial)
    name = f"{earlier[0].name}, whole follow-up"
    return _cut_added(ctx, earlier, [facts.model_copy(update={"name": name}) for facts in earlier])


def _original_datasets(state: State, trial: str) -> list[DatasetFacts]:
    if not state.is_finished:
        raise InputError("You can add a later data cut once the meeting has finished.")
    if not results_on(state, trial):
        raise InputError(
            "None of the workshop's results is about that trial, so there is nothing to compare."
        )
    return by_trial(state.datasets.values())[trial]


def _cut_added(
    ctx: Context, earlier: Sequence[DatasetFacts], later: Sequence[DatasetFacts]
) -> ev.CutAdded:
    state, trial = ctx.state, earlier[0].trial_id
    event = ev.CutAdded(
        id=ctx.new_id("c"),
        number=1 + max((cut.number for cut in state.later_cuts.values()), default=0),
        trial=trial,
        datasets=tuple(later),
        matches=matches(earlier, later, same_names(earlier, later)),
    )
    held = state.data | {dataset.digest: dataset for dataset in ctx.datasets}
    _require_later(state, trial, event.number, later, event.matches, held)
    return event


def _require_later(
    state: State,
    trial: str,
    number: int,
    later: Sequence[DatasetFacts],
    found: Sequence[Match],
    held: Mapping[str, Dataset],
) -> None:
    """Refuse a cut with no more follow-up than the experts' data and each earlier cut."""
    by_digest = {facts.digest: facts for facts in later}
    by_curve = {(match.dataset, match.arm): match for match in found}
    refusals = []
    cuts = [cut for cut in state.later_cuts.values() if cut.trial == trial and cut.number < number]
    for _, survival in results_on(state, trial):
        if (match := by_curve.get((survival.dataset, survival.arm))) is None:
            continue
        facts = by_digest[match.later_dataset]
        arm = facts.named(held[facts.digest]).arm(match.later_arm)
        arm = in_unit(arm, facts.time_unit, survival.time_unit)
        known = {"the data that the experts saw": trial_evidence.arm(state, survival)}
        for cut in cuts:
            if earlier := later_arm(state, cut, survival):
                known[f"later cut {cut.number}"] = earlier
        overtaken = [(name, old) for name, old in known.items() if not is_longer(arm, old)]
        if not overtaken:
            return
        name, old = overtaken[0]
        refusals.append(
            f"These data are no later than {name}. For {survival.label}, they run to "
            f"{survival.time(arm.follow_up)} with {arm.events:,} events, against "
            f"{survival.time(old.follow_up)} with {old.events:,}. Check the file and its unit of "
            "time."
        )
    if refusals:
        raise InputError(refusals[0])


@command("facilitator")
def match_names(ctx: Context, cut: str, names: Names) -> ev.CutMatched:
    """Record what the trial's endpoints, subgroups and arms are called in a later data cut."""
    state, later = ctx.state, require_cut(ctx.state, cut)
    for aspect in ASPECTS:
        if len(set(names[aspect].values())) < len(names[aspect]):
            raise InputError(f"Each {aspect} of the later cut can be chosen only once.")
    found = matches(by_trial(state.datasets.values())[later.trial], later.datasets, names)
    if not found:
        raise InputError(
            "No curve in the later data cut is matched to one in the original data. Match at "
            "least one endpoint and one arm."
        )
    _require_later(state, later.trial, later.number, later.datasets, found, state.data)
    return ev.CutMatched(cut=cut, matches=found)


@command("facilitator")
def mark_cut(ctx: Context, cut: str, confidential: bool) -> ev.CutMarked:
    """Mark a later data cut as confidential, or remove the mark."""
    return ev.CutMarked(cut=require_cut(ctx.state, cut).id, confidential=confidential)


@command("facilitator")
def remove_cut(ctx: Context, cut: str) -> ev.CutRemoved:
    """Delete a later data cut, with its patient-level data and the choices of model made on it."""
    return ev.CutRemoved(cut=require_cut(ctx.state, cut).id)
