"""What the folds share."""

from functools import singledispatch

from elicitation_core.workshop.events import Entry
from elicitation_core.workshop.state import Departure, State


def depart(state: State, what: str, reason: str = "") -> None:
    state.departures.append(Departure(stage=state.title(state.step), what=what, reason=reason))


@singledispatch
def fold(event: object, state: State, entry: Entry) -> None:
    raise TypeError(f"no fold for {event!r}")
