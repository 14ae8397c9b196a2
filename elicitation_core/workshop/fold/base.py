"""What the folds share."""

from collections.abc import Iterable
from functools import singledispatch

from elicitation_core.workshop.events import Entry
from elicitation_core.workshop.state import Departure, State


def depart(state: State, what: str, reason: str = "", about: Iterable[str | None] = ()) -> None:
    concerned = tuple(dict.fromkeys(filter(None, [state.step.quantity, *about])))
    stage = state.title(state.step)
    state.departures.append(Departure(stage=stage, what=what, reason=reason, about=concerned))


@singledispatch
def fold(event: object, state: State, entry: Entry) -> None:
    raise TypeError(f"no fold for {event!r}")
