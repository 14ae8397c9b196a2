"""Describing the workshop, its data and its quantities."""

from collections.abc import Mapping, Sequence
from functools import partial

from elicitation_core.errors import InputError
from elicitation_core.numbers import count, listed
from elicitation_core.survival.evidence import DAYS
from elicitation_core.survival.scenario import scenario_test
from shelf_workshop.workshop import events as ev
from shelf_workshop.workshop.commands.base import Context, command
from shelf_workshop.workshop.meeting.seats import Person
from shelf_workshop.workshop.queries import modelling, trial_evidence
from shelf_workshop.workshop.questions.asking import Method
from shelf_workshop.workshop.questions.asking.quantiles import QUARTILES
from shelf_workshop.workshop.questions.grid import insertion_points, meeting_rank
from shelf_workshop.workshop.questions.quantities import Quantity, Survival
from shelf_workshop.workshop.questions.scales import PROPORTION, Scale
from shelf_workshop.workshop.questions.sizing import removal_warning
from shelf_workshop.workshop.state import roster
from shelf_workshop.workshop.state.parts import Elicitation
from shelf_workshop.workshop.texts import line, passage

MAX_QUANTITIES = 100


class MakesStaleError(InputError):
    """An edit would discard judgements. If `wording_only`, they could be kept instead."""

    def __init__(self, message: str, wording_only: bool) -> None:
        super().__init__(message)
        self.wording_only = wording_only


@command("facilitator")
def describe(
    ctx: Context,
    title: str,
    purpose: str = "",
    population: str = "",
    recruitment: str = "",
    facilitator: str = "",
    recorder: str = "",
) -> ev.Described:
    """Record the workshop's title, purpose, population and other descriptive details."""
    for seat, typed in (("facilitator", facilitator), ("recorder", recorder)):
        name = line(typed, f"the {seat}'s name", required=False)
        ctx.people[seat] = Person(name=name) if name else None
    team = {seat: person.name for seat, person in ctx.people.items() if person}
    details = ev.Details(
        title=line(title, "the title"),
        purpose=passage(purpose, "the purpose"),
        population=passage(population, "the target population"),
        recruitment=passage(recruitment, "how the experts were recruited"),
    )
    return ev.Described(details=details, renames_team=team != roster.team(ctx.state))


@command("facilitator")
def define_quantity(
    ctx: Context,
    about: Survival | Scale,
    name: str = "",
    definition: str = "",
    method: Method = QUARTILES,
    shows_fit: bool = False,
    *,
    quantity: str | None = None,
    ask_again: bool | None = None,
    seed: bool = False,
    group_judges: bool = False,
) -> ev.QuantityDefined:
    """Add a quantity for the experts to judge or, given its id, edit one.

    If an edit would invalidate judgements, `ask_again` must say whether to collect them again. Any
    `given` time of a survival quantity is set to the end of its data.
    """
    state = ctx.state
    name = line(name, "the short name", required=isinstance(about, Scale))
    definition = passage(definition, "the definition", required=isinstance(about, Scale))
    if isinstance(about, Scale):
        unit = line(about.unit, "the unit", required=False)
        survival, scale = None, about.model_copy(update={"unit": unit})
    else:
        before = ctx.elicitation(quantity).quantity.survival if quantity else None
        survival, scale = _checked_survival(ctx, about, before), PROPORTION
        name, definition = name or survival.usual_name, definition or survival.usual_definition
    new = Quantity(
        id=quantity or ctx.new_id("q"),
        name=name,
        definition=definition,
        scale=scale,
        method=method,
        shows_fit=shows_fit,
        survival=survival,
        seed=seed,
        group_judges=seed and group_judges and state.protocol.aggregation == "rio",
    )
    _check_quantity(ctx, new, [other for other in state.quantities if other.id != quantity])
    if quantity is None:
        return ev.QuantityDefined(quantity=new)

    elicitation = ctx.elicitation(quantity)
    old = elicitation.quantity
    if (old.survival is None) != (survival is None):
        raise InputError(
            "A quantity cannot be changed to or from survival. Add a new quantity instead."
        )
    if (old.seed, old.group_judges) != (new.seed, new.group_judges) and state.discussion_began:
        raise InputError(
            "The discussion has begun, so it is too late to change this quantity's seed question "
            "settings."
        )
    if (old.subject, old.seed) != (new.subject, new.seed):
        _require_unrelated(ctx, quantity)
    if new.seed and any(quantity in sizing.sources for sizing in state.sizings.values()):
        raise InputError(
            "A sample size calculation uses this quantity, so it cannot be a seed question. First "
            "change that calculation's inputs under “Trial size”."
        )
    wording_only, reworded = old.basis == new.basis, old.wording != new.wording
    if not (elicitation.answers or elicitation.revealed) or (wording_only and not reworded):
        if elicitation.realisation and not (new.shares_truth_with(old) or ask_again):
            raise MakesStaleError(f"This change discards {_true_value(elicitation)}.", False)
        return ev.QuantityDefined(quantity=new)
    if ask_again:
        fresh = new.model_copy(update={"id": ctx.new_id("q")})
        return ev.QuantityDefined(quantity=fresh, replaces=quantity)
    if ask_again is None or not wording_only:
        relations = [related.relation for related in state.relations.values()]
        raise MakesStaleError(
            f"This change would withdraw {stale_work(elicitation)}. Nothing would be deleted, but "
            "the experts would need to judge this quantity again."
            + removal_warning([quantity], state.sizings.values(), relations),
            wording_only,
        )
    return ev.QuantityDefined(quantity=new)


@command("facilitator")
def add_cells(
    ctx: Context, cells: Sequence[Survival], method: Method = QUARTILES, shows_fit: bool = False
) -> ev.QuantitiesAdded:
    """Add a survival quantity for each chosen endpoint, subgroup and arm, in meeting order.

    If any one is refused, none is added.
    """
    if not cells:
        raise InputError("Tick at least one combination of endpoint, arm and subgroup.")
    state, added = ctx.state, list[Quantity]()
    rank = partial(meeting_rank, datasets=list(state.datasets.values()))
    for cell in sorted(map(ctx.placed, cells), key=rank):
        others = [*state.quantities, *added]
        try:
            survival = _checked_survival(ctx, cell)
            new = Quantity(
                id=f"{ctx.new_id('q')}x{len(added)}",
                name=_distinct_name(ctx, survival, others),
                definition=survival.usual_definition,
                scale=PROPORTION,
                method=method,
                shows_fit=shows_fit,
                survival=survival,
            )
            _check_quantity(ctx, new, others)
        except InputError as error:
            raise InputError(f"Nothing was added. {cell.label}: {error}") from None
        added.append(new)
    # Once experts have begun, the questions that they have seen keep their places.
    before = {} if state.judging_began else insertion_points(added, state.quantities, rank)
    return ev.QuantitiesAdded(quantities=tuple(added), before=before)


def _distinct_name(ctx: Context, survival: Survival, others: list[Quantity]) -> str:
    """Return a quantity's usual name, adding its dataset's if another curve has that name."""
    facts, usual = ctx.state.datasets[survival.dataset], survival.usual_name
    namesakes = (other.survival for other in others if other.name == usual)
    if any(other is None or other.curve != survival.curve for other in namesakes):
        return survival.distinct_name(facts)
    return usual


def _checked_survival(ctx: Context, asked: Survival, before: Survival | None = None) -> Survival:
    survival = ctx.placed(asked)
    end = _end_of_data(ctx, survival)
    if before and before.follows:
        return survival.model_copy(update={"given": before.given, "follows": True})
    return survival if survival.given is None else survival.model_copy(update={"given": end})


def _check_quantity(ctx: Context, new: Quantity, others: list[Quantity]) -> None:
    new.method.check_scale(new.scale)
    check_place(new, others)
    _check_secrecy(ctx, new, others)
    modelling.check_reach(ctx.state, [new])


def check_place(new: Quantity, others: list[Quantity]) -> None:
    """Refuse a new quantity whose name is taken, or for which the workshop has no room."""
    if any(other.name == new.name for other in others):
        raise InputError(f"Another quantity is already called “{new.name}”.")
    if len(others) >= MAX_QUANTITIES:
        raise InputError(f"A workshop can have at most {MAX_QUANTITIES} quantities.")


def _check_secrecy(ctx: Context, new: Quantity, others: list[Quantity]) -> None:
    """Refuse a quantity whose evidence would show data that a seed on the same arm hides."""

    def days(survival: Survival) -> float:
        return trial_evidence.evidence(ctx.state, survival).last.time * DAYS[survival.time_unit]

    for other in others:
        for seed, shown in ((new, other), (other, new)):
            hidden, seen = seed.survival, shown.survival
            same_arm = hidden and seen and hidden.patients == seen.patients
            if seed.seed and hidden and seen and same_arm and days(seen) > days(hidden) + 1e-6:
                raise InputError(
                    f"The evidence for “{shown.name}” would give away the answer to the seed "
                    f"question “{seed.name}”. Cut the data at the same time for both, or use "
                    "another arm."
                )


def stale_work(elicitation: Elicitation) -> str:
    """Return a phrase listing the work that redefining a quantity would discard."""
    work = [f"the answers of {count(len(elicitation.answers), 'expert')}"]
    if elicitation.scenario:
        work.append("the choice of scenario")
    if elicitation.attempts:
        work.append(f"{count(len(elicitation.attempts), 'proposed distribution')}")
    if elicitation.closure:
        work.append("the agreed result")
    if elicitation.realisation:
        work.append(_true_value(elicitation))
    return listed(work)


def _true_value(seed: Elicitation) -> str:
    assert seed.realisation
    value = seed.quantity.scale.stated(seed.realisation.value)
    return f"the true value of {value}, which you would have to enter again"


def check_target(survival: Survival) -> None:
    """Refuse a time to ask about that is longer than a human life."""
    if survival.target_days > 110 * DAYS["years"]:
        raise InputError(
            f"{survival.time(survival.target)} is over 110 years. Check the unit of time."
        )


def _require_unrelated(ctx: Context, quantity: str) -> None:
    relations = (related.relation for related in ctx.state.relations.values())
    if names := [f"“{relation.name}”" for relation in relations if quantity in relation.inputs]:
        raise InputError(f"First remove what depends on this quantity: {listed(names)}.")


def _end_of_data(ctx: Context, survival: Survival) -> float:
    exercise = ctx.state.exercise
    if (
        exercise
        and exercise.quantity.survival
        and exercise.quantity.survival.patients == survival.patients
    ):
        raise InputError(
            "This arm is used in the practice exercise, where its later data must stay hidden. "
            "Choose another arm, or remove the exercise first."
        )
    check_target(survival)
    end = trial_evidence.evidence(ctx.state, survival).last.time
    if survival.target <= end:
        raise InputError(
            f"The data for this arm run to {survival.time(end)}, so they already show survival "
            f"at {survival.time(survival.target)}. Choose a later time, or cut the data earlier."
        )
    return end


@command("facilitator")
def remove_quantity(ctx: Context, quantity: str) -> ev.QuantityRemoved:
    """Withdraw a quantity, unless a relation uses it or it is the last in a started workshop."""
    ctx.elicitation(quantity)
    _require_unrelated(ctx, quantity)
    if ctx.state.started and len(ctx.state.order) == 1:
        raise InputError(
            "A workshop that has started needs a quantity. Edit this one instead of removing it."
        )
    return ev.QuantityRemoved(quantity=quantity)


def _scenario(ctx: Context, quantity: str, start: float) -> ev.ScenarioChosen:
    """Choose a quantity's scenario band, which holds the hazard constant from `start` (t*).

    The hazard is held at its level between that time and the end of the data.
    """
    survival = ctx.survival(quantity)
    if survival.follows:
        raise InputError("A scenario can be chosen only for the first elicitation time.")
    arm = trial_evidence.arm(ctx.state, survival)
    scenario = scenario_test(arm, start, arm.follow_up, survival.target, survival.given is not None)
    return ev.ScenarioChosen(quantity=quantity, scenario=scenario)


def _no_scenario(ctx: Context, quantity: str, reason: str) -> ev.ScenarioChosen:
    """Record the reason for showing no scenario band for a quantity."""
    ctx.survival(quantity)
    reason = passage(reason, "the reason for showing no scenario", required=True)
    return ev.ScenarioChosen(quantity=quantity, scenario=None, reason=reason)


choose_scenario = command("facilitator")(_scenario)
forgo_scenario = command("facilitator")(_no_scenario)


@command("facilitator")
def choose_scenarios(ctx: Context, choices: Mapping[str, float | str]) -> ev.ScenariosChosen:
    """Set each quantity's scenario band by its start time (t*), or a reason for having none.

    If any one is refused, none is saved.
    """
    changed = []
    for quantity, choice in choices.items():
        elicitation = ctx.elicitation(quantity)
        try:
            if isinstance(choice, str):
                chosen = _no_scenario(ctx, quantity, choice)
            else:
                chosen = _scenario(ctx, quantity, choice)
        except InputError as error:
            raise InputError(f"Nothing was saved. {elicitation.quantity.name}: {error}") from None
        # Choosing a band again after it was shown would be recorded as a change.
        if chosen != elicitation.scenario:
            changed.append(chosen)
    return ev.ScenariosChosen(choices=tuple(changed))


@command("host")
def archive(ctx: Context, archived: bool) -> ev.Archived:
    """Archive the workshop, which disables its links, or bring it back."""
    return ev.Archived(archived=archived)
