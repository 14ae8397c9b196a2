"""Trial data, the life table, and the data for practice."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from elicitation_core.errors import InputError
from elicitation_core.files.tables.table import code, quoted
from elicitation_core.survival.evidence import TimeUnit
from elicitation_core.survival.population import Cohort, LifeTable, Summary
from shelf_workshop.workshop import events as ev
from shelf_workshop.workshop.commands.base import Context, command
from shelf_workshop.workshop.meeting import practice
from shelf_workshop.workshop.queries import modelling, trial_evidence
from shelf_workshop.workshop.queries.later_cuts import require_cut
from shelf_workshop.workshop.questions.datasets import Dataset, DatasetFacts, TrialPart, by_trial
from shelf_workshop.workshop.questions.endpoints import Endpoint
from shelf_workshop.workshop.questions.quantities import Quantity, Survival
from shelf_workshop.workshop.questions.scales import PROPORTION
from shelf_workshop.workshop.state.facts import GeneralPopulation
from shelf_workshop.workshop.texts import line, passage, printable

T = TypeVar("T")


@command("facilitator")
def add_trial(ctx: Context, name: str, time_unit: TimeUnit, *parts: TrialPart) -> ev.TrialAdded:
    """Add a trial's patient-level data, one dataset for each endpoint and subgroup.

    If a trial already has this name, the datasets are added to it.
    """
    name, known = line(name, "a name for the trial"), list(ctx.state.datasets.values())
    same = [facts for facts in known if facts.name == name]
    if same and not (same[0].endpoint and all(part.endpoint for part in parts)):
        raise InputError(f"Other data are already called “{name}”. Choose another name.")
    trial = same[0].trial if same else ctx.new_id("t")
    added: list[DatasetFacts] = []
    for part in parts:
        dataset, facts = dataset_and_facts(
            _as_named_in(same, part) if same else part, name, time_unit
        )
        facts = facts.model_copy(update={"trial": trial})
        check_not_duplicate(facts, [*known, *added])
        ctx.datasets.append(dataset)
        added.append(facts)
    return ev.TrialAdded(datasets=tuple(added))


def _as_named_in(trial: Sequence[DatasetFacts], part: TrialPart) -> TrialPart:
    """Spell a further part's arms and subgroup as its trial does, so that their cells line up."""
    arms = {code(arm.name): arm.name for facts in trial for arm in facts.arms}
    if unknown := [arm for arm in part.arms if code(arm) not in arms]:
        raise InputError(
            f"“{trial[0].name}” has the arms {quoted(arms.values())}, and not {quoted(unknown)}. "
            "To add these data to that trial, rename their arms to match. To add them as a "
            "separate trial, give them a different trial name."
        )
    if len({code(arm) for arm in part.arms}) < len(part.arms):
        raise InputError("Give each arm a different name.")

    def respelt(by_arm: Mapping[str, T] | None) -> dict[str, T]:
        return {arms[code(arm)]: value for arm, value in (by_arm or {}).items()}

    subgroups = {code(facts.subgroup): facts.subgroup for facts in trial}
    return part._replace(
        arms=respelt(part.arms),
        subgroup=subgroups.get(code(part.subgroup), part.subgroup),
        characteristics=respelt(part.characteristics),
        digitised=respelt(part.digitised),
        correlations=respelt(part.correlations),
    )


def tidied_endpoint(endpoint: Endpoint) -> Endpoint:
    """Return an endpoint with any name and outcome of the facilitator's own checked and tidied."""
    if endpoint.kind != "other":
        return endpoint
    return Endpoint(
        kind="other",
        own_name=line(endpoint.own_name, "the endpoint's name"),
        own_outcome=line(
            endpoint.own_outcome, "the description of patients who have not had the event"
        ),
    )


def dataset_and_facts(
    part: TrialPart, name: str, time_unit: TimeUnit
) -> tuple[Dataset, DatasetFacts]:
    """Return the dataset to store for one part of a trial, and its facts, with names tidied."""
    labels = {arm: line(arm, "each arm's name") for arm in part.arms}
    if len(set(labels.values())) < len(labels):
        raise InputError("Give each arm a different name.")

    def relabelled(by_arm: Mapping[str, T] | None) -> dict[str, T]:
        return {labels[arm]: value for arm, value in (by_arm or {}).items()}

    endpoint = part.endpoint and tidied_endpoint(part.endpoint)
    dataset = Dataset.of(relabelled(part.arms), relabelled(part.characteristics))
    described = {
        "endpoint": endpoint,
        "subgroup": line(part.subgroup, "the subgroup's name", required=False),
        "reading": tuple(map(printable, part.reading)),
        "digitised": relabelled(part.digitised),
        "correlations": {
            arm: round(r, 3) for arm, r in relabelled(part.correlations).items() if r is not None
        },
    }
    return dataset, DatasetFacts.of(dataset, name, time_unit).model_copy(update=described)


def check_not_duplicate(new: DatasetFacts, known: Sequence[DatasetFacts]) -> None:
    """Refuse a dataset that repeats known data, or an endpoint and subgroup of its trial."""
    for facts in known:
        same_trial = facts.trial == new.trial
        if facts.digest == new.digest and same_trial and facts.part != new.part:
            raise InputError(
                f"“{new.part}” has exactly the same data as “{facts.part}”. Check the columns "
                "that you chose."
            )
        if facts.digest == new.digest:
            raise InputError(f"These data have already been uploaded, as “{facts.name}”.")
        if same_trial and facts.part == new.part:
            raise InputError(
                f"“{new.name}” already includes “{new.part}”. Choose a different type of "
                "endpoint, or a different name."
            )


@command("facilitator")
def remove_trial(ctx: Context, trial: str, only: str | None = None) -> ev.TrialRemoved:
    """Remove a trial, or `only` the one of its datasets that has this digest."""
    state = ctx.state
    datasets = by_trial(state.datasets.values()).get(trial, [])
    if not (digests := tuple(d.digest for d in datasets if only in (None, d.digest))):
        raise InputError("Those data have already been removed.")
    if len(digests) < len(datasets) and only in state.privacy.confidential:
        raise InputError(
            "These data cannot be removed while the trial is marked as confidential. Unmark it "
            "under “Export” first."
        )
    if only and any(cut.trial == trial for cut in state.later_cuts.values()):
        raise InputError(
            "These data cannot be removed, because a later data cut is matched to them."
        )
    if state.exercise and state.exercise.dataset.digest in digests:
        raise InputError("These data cannot be removed, because the practice exercise uses them.")
    for elicitation in state.elicitations.values():
        if (survival := elicitation.quantity.survival) and survival.dataset in digests:
            raise InputError(
                f"These data cannot be removed, because “{elicitation.quantity.name}” uses them."
            )
    return ev.TrialRemoved(digests=digests)


@command("facilitator")
def set_life_table(ctx: Context, table: LifeTable | None) -> ev.LifeTableSet:
    """Set the general population's life table or, with None, remove it."""
    if table:
        source = passage(table.source, "the life table's source", required=True)
        table = table.model_copy(update={"source": source})
        _check_reach(ctx, replace(ctx.state.population, life_table=table))
    return ev.LifeTableSet(table=table)


@command("facilitator")
def waive_life_table(
    ctx: Context, reason: str | None, cut: str = ""
) -> ev.LifeTableWaived | ev.CutLifeTableWaived:
    """Record the reason for using no life table or, with None, withdraw that reason.

    A reason for a later `cut` is for its models and its addendum alone.
    """
    later = require_cut(ctx.state, cut) if cut else None
    why = passage(reason or "", "why no life table applies", required=reason is not None)
    if not why and modelling.rests_on_waiver(ctx.state, later):
        raise InputError(
            "Your reason for having no life table cannot be removed, because the record needs it "
            "to explain your choice of models. Add a life table first."
        )
    return ev.CutLifeTableWaived(cut=cut, reason=why) if cut else ev.LifeTableWaived(reason=why)


@command("facilitator")
def give_cohort(
    ctx: Context, trial: str, summary: Summary | None, subgroup: str = ""
) -> ev.CohortGiven:
    """Record a trial's or subgroup's age and sex figures, for matching to the life table.

    With None, a subgroup uses its trial's figures, and a trial uses its patient-level data.
    """
    datasets = by_trial(ctx.state.datasets.values()).get(trial, [])
    if not any(subgroup in ("", facts.subgroup) for facts in datasets):
        raise InputError("Those data have been removed.")
    event = ev.CohortGiven(trial=trial, subgroup=subgroup, summary=summary)
    _check_cohort(ctx, event.scope, summary)
    return event


@command("facilitator")
def summarise_cohort(ctx: Context, quantity: str, summary: Summary | None) -> ev.CohortSummarised:
    """Set or withdraw one arm's own age and sex figures, for matching to the life table."""
    survival = ctx.survival(quantity)
    _check_cohort(ctx, survival.curve, summary)
    return ev.CohortSummarised(dataset=survival.dataset, arm=survival.arm, summary=summary)


def _check_cohort(ctx: Context, scope: str, summary: Summary | None) -> None:
    if summary:
        cohort = Cohort.summarised(summary)
        if table := ctx.state.population.life_table:
            cohort.survival(table, 0)
    cohorts = ctx.state.population.cohorts | {scope: summary}
    _check_reach(ctx, replace(ctx.state.population, cohorts=cohorts))


def _check_reach(ctx: Context, population: GeneralPopulation) -> None:
    """Refuse a life table that stops short of the ages that the patients would reach."""
    modelling.check_reach(replace(ctx.state, population=population), ctx.state.quantities)


def _require_practice_ahead(ctx: Context) -> None:
    if "practice" in ctx.state.timeline.opened or not ctx.state.is_before_first_round:
        raise InputError("It is too late to change the practice exercise.")


def _exercise(
    ctx: Context, facts: DatasetFacts, survival: Survival, population: str
) -> ev.PracticeSet:
    quantities = ctx.state.quantities
    usable = (q.method for q in quantities if q.survival and not q.method.way.tied_to_quantity)
    quantity = Quantity(
        id=ctx.new_id("q"),
        name=survival.practice_name,
        definition=survival.usual_definition,
        scale=PROPORTION,
        method=next(usable, ctx.state.protocol.question),
        shows_fit=any(q.shows_fit for q in quantities),
        survival=survival,
    )
    protocol = practice.practice_protocol(ctx.state.protocol)
    return ev.PracticeSet(
        exercise=practice.Exercise(
            protocol=protocol, dataset=facts, quantity=quantity, population=population
        )
    )


@command("facilitator")
def practise_on_gbsg2(ctx: Context) -> ev.PracticeSet:
    """Set up the practice exercise on the built-in GBSG2 breast cancer trial."""
    _require_practice_ahead(ctx)
    dataset = Dataset.of(practice.gbsg2())
    ctx.datasets.append(dataset)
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
    """Set up the practice exercise on an uploaded arm, hiding its follow-up after the cut."""
    _require_practice_ahead(ctx)
    state = ctx.state
    survival = ctx.placed(survival)
    if any(q.survival and q.survival.patients == survival.patients for q in state.quantities):
        raise InputError(
            "The experts will judge this arm in the workshop itself. Practising on it would "
            "anchor their judgements, and the dossier would give the answer away. Choose another "
            "arm."
        )
    end = trial_evidence.arm(state, survival.model_copy(update={"cut": None})).follow_up
    if survival.cut is None or not 0 < survival.cut < survival.target <= end:
        raise InputError(
            "A practice question needs a known answer. Ask about a time within the "
            f"{survival.time(end)} of follow-up, and cut the data before that time."
        )
    trial_evidence.evidence(state, survival)
    facts = state.datasets[survival.dataset]
    return _exercise(
        ctx, facts, survival, passage(population, "who the patients are", required=True)
    )


@command("facilitator")
def remove_practice(ctx: Context) -> ev.PracticeSet:
    """Remove the practice exercise, unless the meeting has already reached it."""
    _require_practice_ahead(ctx)
    return ev.PracticeSet(exercise=None)
