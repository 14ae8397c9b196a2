"""How each event changes the state. Nothing is checked here: the log is what happened."""

from collections.abc import Sequence

from shelf_workshop.workshop import events as ev
from shelf_workshop.workshop.events import Details, Entry, Place
from shelf_workshop.workshop.state import roster
from shelf_workshop.workshop.state.facts import Timeline

# Importing these registers their folds.
from shelf_workshop.workshop.state.fold import (  # noqa: F401
    aggregating,
    agreeing,
    comparing,
    dividing,
    dossier,
    judging,
    later_cuts,
    meeting,
    preparing,
    relating,
    renaming,
    reporting,
    reviewing,
)
from shelf_workshop.workshop.state.fold.base import fold
from shelf_workshop.workshop.state.fold.practice import share_with_practice
from shelf_workshop.workshop.state.state import State
from shelf_workshop.workshop.words import passages


def replay(entries: Sequence[Entry]) -> State:
    """Return the state that these entries lead to, without the people and datasets."""
    created = entries[0].event
    assert isinstance(created, ev.Created)
    first = created.protocol.stages[0].name
    state = State(
        protocol=created.protocol,
        details=Details(title=created.title),
        fictional=created.fictional,
        place=Place(step=first),
        timeline=Timeline(opened={first}),
    )
    for entry in entries:
        apply(state, entry)
    return state


def apply(state: State, entry: Entry) -> None:
    """Update the state in place with the log's next entry."""
    changed = state.practice if entry.practice else state
    assert changed
    state.timeline.clock.tick(entry.at, state.place.step if state.is_sitting else None)
    for text in passages(entry.event):
        if text not in state.privacy.passages:
            state.privacy.passages[text] = state.letters_are_drawn
    if entry.event.consequences.lapses_approvals:
        state.content = None
    fold(entry.event, changed, entry)
    if not isinstance(entry.event, ev.Responded):
        agreeing.take_attendance(changed)
    if state.reporting.named is None and state.is_finished:
        state.reporting.named = set(roster.participants(state))
    state.seq = entry.seq
    state.commands.add(entry.command)
    for subject in entry.event.subjects:
        changed.versions[subject] = entry.seq
    share_with_practice(state)
