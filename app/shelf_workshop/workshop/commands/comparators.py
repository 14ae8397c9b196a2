"""What each trial is compared with, and whether it was adjusted for treatment switching."""

from collections.abc import Mapping

from elicitation_core.errors import InputError
from elicitation_core.files.tables.table import code
from elicitation_core.survival.indirect import HazardRatio
from shelf_workshop.workshop import events as ev
from shelf_workshop.workshop.commands.base import Context, command
from shelf_workshop.workshop.questions.comparisons import IndirectComparator, Switching, TrialArm
from shelf_workshop.workshop.questions.datasets import DatasetFacts, by_trial
from shelf_workshop.workshop.texts import line, passage


def require_trial(ctx: Context, trial: str) -> list[DatasetFacts]:
    """Return a trial's datasets, refusing a trial that has been removed."""
    datasets = by_trial(ctx.state.datasets.values()).get(trial)
    if not datasets:
        raise InputError("Those data have been removed.")
    return datasets


def _datasets_with(ctx: Context, arm: TrialArm) -> list[DatasetFacts]:
    datasets = [facts for facts in require_trial(ctx, arm.trial) if arm.arm in facts.arm_names]
    if not datasets:
        raise InputError("Choose an arm from the uploaded data.")
    return datasets


def check_arms_differ(
    datasets: Mapping[str, DatasetFacts], comparators: Mapping[str, TrialArm]
) -> None:
    """Refuse two arms of the same name in uploads that are linked by an external control."""
    owners: dict[tuple[str, str], DatasetFacts] = {}
    for facts in datasets.values():
        comparator = comparators.get(facts.trial_id)
        linked_to = comparator.trial if comparator else facts.trial_id
        for arm in facts.arm_names:
            other = owners.setdefault((linked_to, code(arm)), facts)
            if other.trial_id != facts.trial_id:
                raise InputError(
                    f"“{other.name}” and “{facts.name}” cannot be compared while both have an arm "
                    f"called “{arm}”. Give the two arms different names."
                )


@command("facilitator")
def name_comparator(ctx: Context, trial: str, comparator: TrialArm | None) -> ev.ComparatorNamed:
    """Name the arm with which a trial's other arms are compared or, with None, withdraw it.

    It may be an arm of another upload, as for a single-arm trial with an external control.
    """
    require_trial(ctx, trial)
    if comparator:
        _datasets_with(ctx, comparator)
        named = ctx.state.comparing.comparators | {trial: comparator}
        external = {own: arm.trial for own, arm in named.items() if arm.trial != own}
        if chained := external.keys() & set(external.values()):
            names = {facts.trial_id: facts.name for facts in ctx.state.datasets.values()}
            middle = min(chained)
            borrower = next(own for own, source in external.items() if source == middle)
            raise InputError(
                f"“{names[borrower]}” would take its comparator from “{names[middle]}”, which "
                f"takes its own from “{names[external[middle]]}”. A trial that supplies an "
                "external control cannot also use one, so change one of these two comparators."
            )
        check_arms_differ(ctx.state.datasets, named)
    return ev.ComparatorNamed(trial=trial, comparator=comparator)


@command("facilitator")
def state_switching(ctx: Context, trial: str, switching: Switching | None) -> ev.SwitchingStated:
    """Label a trial as adjusted or not for treatment switching or, with None, remove the label."""
    require_trial(ctx, trial)
    if switching:
        method = passage(switching.method, "the method of adjustment")
        switching = switching.model_copy(update={"method": method})
    return ev.SwitchingStated(trial=trial, switching=switching)


def _checked(ratio: HazardRatio) -> HazardRatio:
    if ratio.samples:
        return HazardRatio.sampled(ratio.samples)
    return HazardRatio.reported(ratio.estimate, ratio.lower, ratio.upper)


@command("facilitator")
def set_indirect_comparator(
    ctx: Context,
    name: str,
    reference: TrialArm,
    ratios: Mapping[str, HazardRatio],
    source: str = "",
    *,
    replaces: str | None = None,
) -> ev.IndirectComparatorSet:
    """Add or edit a comparator that is known only by its hazard ratios to one of a trial's arms.

    `ratios` is by dataset, and each is this comparator's hazard over the `reference` arm's.
    """
    known = ctx.state.comparing.indirect
    if replaces and replaces not in known:
        raise InputError("That comparator has been removed.")
    name, datasets = line(name, "the comparator's name"), _datasets_with(ctx, reference)
    taken = [arm for facts in datasets for arm in facts.arm_names]
    for other in known.values():
        if other.id != replaces and other.reference.trial == reference.trial:
            taken.append(other.name)
    if code(name) in map(code, taken):
        raise InputError(f"An arm or comparator is already called “{name}”. Choose another name.")
    if not ratios:
        raise InputError("Give a hazard ratio for at least one endpoint.")
    if not ratios.keys() <= {facts.digest for facts in datasets}:
        raise InputError(f"Give hazard ratios only for data that include “{reference.arm}”.")
    comparator = IndirectComparator(
        id=replaces or ctx.new_id("c"),
        name=name,
        reference=reference,
        ratios={digest: _checked(ratio) for digest, ratio in ratios.items()},
        source=passage(source, "the source of the hazard ratios"),
    )
    return ev.IndirectComparatorSet(id=comparator.id, comparator=comparator)


@command("facilitator")
def remove_indirect_comparator(ctx: Context, comparator: str) -> ev.IndirectComparatorSet:
    """Remove a comparator that is known by its hazard ratios."""
    if comparator not in ctx.state.comparing.indirect:
        raise InputError("That comparator has already been removed.")
    return ev.IndirectComparatorSet(id=comparator, comparator=None)
