"""Trial data, the life table, and the data for practice."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from elicitation_core.errors import InputError
from elicitation_core.survival.arm import Arm
from elicitation_core.survival.evidence import TimeUnit
from elicitation_core.survival.population import Cohort, LifeTable, Summary
from elicitation_core.survival.reconstruction import Reconstruction
from shelf_workshop.workshop import events as ev
from shelf_workshop.workshop.commands.base import Context, command
from shelf_workshop.workshop.meeting import practice
from shelf_workshop.workshop.queries import modelling
from shelf_workshop.workshop.questions.datasets import ByArm, Dataset, DatasetFacts
from shelf_workshop.workshop.questions.quantities import Quantity, Survival
from shelf_workshop.workshop.questions.scales import PROPORTION
from shelf_workshop.workshop.texts import line, passage, printable


def _new_name(ctx: Context, dataset: Dataset, typed: str) -> str:
    name = line(typed, "a name for these data")
    if known := ctx.state.datasets.get(dataset.digest):
        raise InputError(f"These data are already here, as “{known.name}”.")
    if any(known.name == name for known in ctx.state.datasets.values()):
        raise InputError(f"Other data are already called “{name}”. Choose another name.")
    ctx.datasets.append(dataset)
    return name


@command("facilitator")
def add_dataset(
    ctx: Context,
    name: str,
    arms: Mapping[str, Arm],
    time_unit: TimeUnit,
    characteristics: ByArm | None = None,
    reading: Sequence[str] = (),
) -> ev.DatasetAdded:
    """Store a trial's arms. `reading` says how the file was read, for the record."""
    labels = {arm: line(arm, "an arm's name") for arm in arms}
    dataset = Dataset.of(
        {labels[label]: arm for label, arm in arms.items()},
        {labels[label]: kept for label, kept in (characteristics or {}).items()},
    )
    name = _new_name(ctx, dataset, name)
    facts = DatasetFacts.of(dataset, name, time_unit, reading=list(map(printable, reading)))
    return ev.DatasetAdded(dataset=facts)


@command("facilitator")
def add_reconstruction(
    ctx: Context, name: str, arms: Sequence[tuple[str, Reconstruction]], time_unit: TimeUnit
) -> ev.DatasetAdded:
    named = {line(label, "each arm's name"): found for label, found in arms}
    if len(named) < len(arms):
        raise InputError("Give each arm a different name.")
    dataset = Dataset.of({label: found.arm for label, found in named.items()})
    digitised = {label: found.digitised for label, found in named.items()}
    name = _new_name(ctx, dataset, name)
    return ev.DatasetAdded(dataset=DatasetFacts.of(dataset, name, time_unit, digitised=digitised))


@command("facilitator")
def remove_dataset(ctx: Context, digest: str) -> ev.DatasetRemoved:
    state = ctx.state
    if digest not in state.datasets:
        raise InputError("Those data have already been removed.")
    if state.exercise and state.exercise.dataset.digest == digest:
        raise InputError("The practice exercise rests on these data, so they stay.")
    for elicitation in state.elicitations.values():
        if (survival := elicitation.quantity.survival) and survival.dataset == digest:
            raise InputError(f"“{elicitation.quantity.name}” rests on these data, so they stay.")
    return ev.DatasetRemoved(digest=digest)


@command("facilitator")
def set_life_table(ctx: Context, table: LifeTable | None) -> ev.LifeTableSet:
    if table:
        source = passage(table.source, "the life table's source", required=True)
        table = table.model_copy(update={"source": source})
        modelling.check_reach(replace(ctx.state, life_table=table), ctx.state.quantities)
    return ev.LifeTableSet(table=table)


@command("facilitator")
def waive_life_table(ctx: Context, reason: str | None) -> ev.LifeTableWaived:
    """Record why deaths from other causes can be left out. With no reason, take that back."""
    why = passage(reason or "", "why no life table applies", required=reason is not None)
    if not why and modelling.rests_on_waiver(ctx.state):
        raise InputError(
            "A recorded choice of models rests on this reason. Add a life table first."
        )
    return ev.LifeTableWaived(reason=why)


@command("facilitator")
def summarise_cohort(ctx: Context, quantity: str, summary: Summary | None) -> ev.CohortSummarised:
    """Match the general population to summary figures, or with none to the arm's own patients."""
    if summary:
        cohort = Cohort.summarised(summary)
        if table := ctx.state.life_table:
            cohort.survival(table, 0)
    survival = ctx.survival(quantity)
    cohorts = ctx.state.cohorts | {survival.curve: summary}
    modelling.check_reach(replace(ctx.state, cohorts=cohorts), ctx.state.quantities)
    return ev.CohortSummarised(dataset=survival.dataset, arm=survival.arm, summary=summary)


def _require_practice_ahead(ctx: Context) -> None:
    if "practice" in ctx.state.opened or not ctx.state.is_before_first_round:
        raise InputError("It is too late to change the practice exercise.")


def _exercise(
    ctx: Context, facts: DatasetFacts, survival: Survival, population: str
) -> ev.PracticeSet:
    quantities = ctx.state.quantities
    usable = (q.method for q in quantities if q.survival and not q.method.way.tied_to_quantity)
    quantity = Quantity(
        id=ctx.new_id("q"),
        name=f"{survival.usual_name.partition(' (')[0]} (practice)",
        definition=survival.usual_definition,
        scale=PROPORTION,
        method=next(usable, ctx.state.protocol.question),
        shows_fit=any(q.shows_fit for q in quantities),
        survival=survival,
    )
    protocol = practice.rehearsal_of(ctx.state.protocol)
    return ev.PracticeSet(
        exercise=practice.Exercise(
            protocol=protocol, dataset=facts, quantity=quantity, population=population
        )
    )


@command("facilitator")
def practise_on_gbsg2(ctx: Context) -> ev.PracticeSet:
    _require_practice_ahead(ctx)
    ctx.datasets.append(dataset := Dataset.of(practice.gbsg2()))
    survival = Survival(
        dataset=dataset.digest,
        arm=practice.GBSG2_ARM,
        time_unit="years",
        target=practice.GBSG2_TARGET_YEARS,
        cut=practice.GBSG2_CUT_YEARS,
        outcome=practice.GBSG2_OUTCOME,
    )
    facts = DatasetFacts.of(dataset, practice.GBSG2_NAME, "days")
    return _exercise(ctx, facts, survival, practice.GBSG2_POPULATION)


@command("facilitator")
def practise_on(ctx: Context, survival: Survival, population: str) -> ev.PracticeSet:
    """Practise on an uploaded arm, with its follow-up after the cut hidden."""
    _require_practice_ahead(ctx)
    state = ctx.state
    facts = state.datasets.get(survival.dataset)
    if facts is None or all(arm.name != survival.arm for arm in facts.arms):
        raise InputError("Choose an arm from the uploaded data.")
    if any(q.survival and q.survival.curve == survival.curve for q in state.quantities):
        raise InputError(
            "The experts will judge this arm in earnest. Practising on it would anchor them, and "
            "the dossier would give the answer away. Choose another."
        )
    end = state.arm(survival.model_copy(update={"cut": None})).follow_up
    if survival.cut is None or not 0 < survival.cut < survival.target <= end:
        raise InputError(
            "For practice, cut the data before the time asked about, and ask about a time within "
            f"the {survival.time(end)} that they run to."
        )
    outcome = line(survival.outcome, "what counts as surviving")
    survival = survival.model_copy(update={"outcome": outcome})
    state.evidence(survival)
    return _exercise(
        ctx, facts, survival, passage(population, "who the patients are", required=True)
    )


@command("facilitator")
def remove_practice(ctx: Context) -> ev.PracticeSet:
    _require_practice_ahead(ctx)
    return ev.PracticeSet(exercise=None)
