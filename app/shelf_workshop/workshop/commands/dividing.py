"""Dividing the panel into groups."""

from collections import Counter
from collections.abc import Mapping

from elicitation_core.errors import InputError
from elicitation_core.subpanels import random_groups
from shelf_workshop.workshop import events as ev
from shelf_workshop.workshop.commands.base import Context, command
from shelf_workshop.workshop.meeting.seats import FEWEST_EXPERTS
from shelf_workshop.workshop.meeting.subpanels import subpanel_name
from shelf_workshop.workshop.queries.agenda import division_obstacle
from shelf_workshop.workshop.state import roster
from shelf_workshop.workshop.state.state import State

MAX_SEED = 999_999_999
_WHY = (
    f"Each group needs at least {FEWEST_EXPERTS} experts, so that they cannot tell who gave each "
    "answer."
)


def _require_open(state: State) -> None:
    if obstacle := division_obstacle(state):
        raise InputError(obstacle)


def _require_room(state: State, groups: int) -> None:
    most = len(roster.experts_needing_group(state)) // FEWEST_EXPERTS
    if not 2 <= groups <= most:
        remedy = f"Choose from 2 to {most} groups." if most > 1 else "Add more experts first."
        raise InputError(f"{_WHY} {remedy}")


@command("facilitator", whole_workshop=True)
def divide_at_random(ctx: Context, groups: int, seed: int) -> ev.PanelDivided:
    """Divide the panel at random into this many groups, reproducibly from the seed."""
    _require_open(ctx.state)
    _require_room(ctx.state, groups)
    if not 0 <= seed <= MAX_SEED:
        raise InputError(f"The random seed must be a whole number from 0 to {MAX_SEED:,}.")
    # In order of their private ids, so that the seed and a list of names do not give the groups.
    drawn = random_groups(sorted(roster.experts_needing_group(ctx.state)), groups, seed)
    places = {who: number for number, group in enumerate(drawn, 1) for who in group}
    return ev.PanelDivided(places=places, seed=seed)


@command("facilitator", whole_workshop=True)
def divide_by_hand(ctx: Context, places: Mapping[str, int]) -> ev.PanelDivided:
    """Divide the panel into groups, given each expert's group number.

    An erased expert's answers go to the smallest group.
    """
    state = ctx.state
    _require_open(state)
    for who in [*map(ctx.expert, places), *roster.experts_needing_group(state)]:
        if places.get(who, 0) < 1 and not state.experts[who].erased:
            raise InputError(f"Choose a group for {state.name(who)}.")
    sizes = Counter(places.values())
    _require_room(state, max(sizes, default=0))
    for number in range(1, max(sizes) + 1):
        if sizes[number] < FEWEST_EXPERTS:
            raise InputError(f"{_WHY} Put more in {subpanel_name(number)}.")
    return ev.PanelDivided(places=dict(places))


@command("facilitator", whole_workshop=True)
def undivide(ctx: Context) -> ev.PanelDivided:
    """Remove the panel's division into groups."""
    _require_open(ctx.state)
    return ev.PanelDivided(places={})


@command("facilitator", whole_workshop=True)
def confirm_groups(ctx: Context) -> ev.GroupsConfirmed:
    """Confirm that each expert is in the right subpanel after damaged files were recovered.

    Until then, no expert is shown another's answers.
    """
    if not ctx.state.groups_in_doubt:
        raise InputError(
            "The experts' groups have already been confirmed, so there is nothing more to do."
        )
    return ev.GroupsConfirmed()


@command("facilitator", whole_workshop=True)
def move_expert(ctx: Context, expert: str | None, subpanel: int) -> ev.ExpertMoved:
    """Move an expert to another group of a divided panel."""
    state = ctx.state
    if expert is None:
        raise InputError("Choose the expert who is to move.")
    now = state.experts[ctx.expert(expert)].subpanel
    if not state.division or subpanel == now or not 1 <= subpanel <= state.division.groups:
        raise InputError("Choose one of the other groups.")
    # After a recovery, the facilitator may be repeating a move that was lost.
    if state.letters_are_drawn and state.has_judged(expert) and not state.groups_in_doubt:
        raise InputError(
            f"{state.name(expert)} cannot be moved, because they may already have seen the "
            f"answers of {subpanel_name(now)}."
        )
    if len(roster.subpanels(state)[now - 1]) <= FEWEST_EXPERTS:
        raise InputError(f"{_WHY} Move someone into {subpanel_name(now)} first.")
    return ev.ExpertMoved(expert=expert, subpanel=subpanel)
