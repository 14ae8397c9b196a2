"""What the folds share."""

from collections.abc import Iterable
from functools import singledispatch

from elicitation_core.workshop.accounts import Departure
from elicitation_core.workshop.events import Entry, Place
from elicitation_core.workshop.state import State


def depart(state: State, what: str, reason: str = "", about: Iterable[str | None] = ()) -> None:
    concerned = tuple(
        dict.fromkeys(filter(None, [state.step.quantity, state.step.relation, *about]))
    )
    stage = state.title(state.step)
    state.departures.append(Departure(stage=stage, what=what, reason=reason, about=concerned))


def reorder(state: State, order: list[str]) -> None:
    """Change the quantities. If that takes away the current step, fall back to an earlier one."""
    early = state.is_before_first_round
    state.reorder(order)
    if state.place.step not in state.steps:
        state.place = Place(step=next(iter(state.steps)) if early else state.first_round.id)


@singledispatch
def fold(event: object, state: State, entry: Entry) -> None:
    raise TypeError(f"no fold for {event!r}")
