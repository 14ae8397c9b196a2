"""Folds the events that move the meeting, and what is written down in it."""

from elicitation_core.numbers import count
from elicitation_core.workshop import events as ev
from elicitation_core.workshop.events import Entry, Place
from elicitation_core.workshop.fold.base import depart, fold
from elicitation_core.workshop.fold.judging import note_extrapolation
from elicitation_core.workshop.lessons import LESSONS
from elicitation_core.workshop.state import State


def _enter(state: State, place: Place, entry: Entry) -> None:
    state.place = place
    state.opened.add(place.step)
    state.skipped.discard(place.step)
    state.days.add(entry.at.date())
    if state.step.kind == "training" and place.part in LESSONS:
        state.lessons_led.add(place.part)
    if state.step.quantity:
        note_extrapolation(state, state.elicitations[state.step.quantity], entry)


@fold.register
def _(event: ev.RoundAdded, state: State, entry: Entry) -> None:
    state.protocol = state.protocol.with_stages(event.stages)
    state.reorder(state.order)
    state.closed.add(state.place.step)
    _enter(state, Place(step=event.stages[0].name), entry)


@fold.register
def _(event: ev.AttendanceMarked, state: State, entry: Entry) -> None:
    state.experts[event.expert].absent = event.absent
    what = "The meeting went on without an expert." if event.absent else "An expert came back."
    depart(state, what, event.reason)


@fold.register
def _(event: ev.Moved, state: State, entry: Entry) -> None:
    distance = state.position(event.to.step) - state.position(state.place.step)
    if event.behind:
        task = "the lessons" if state.step.kind == "training" else "this round"
        depart(state, f"{count(event.behind, 'expert')} had not finished {task}.")
    if distance > 0:
        state.closed.add(state.place.step)
    elif distance < 0:
        step = state.steps[event.to.step]
        depart(
            state,
            f"The meeting went back to “{state.title(step)}”.",
            about=[step.quantity, step.relation],
        )
    _enter(state, event.to, entry)


@fold.register
def _(event: ev.Skipped, state: State, entry: Entry) -> None:
    others = len(event.steps) - 1
    also = f", with the {count(others, 'step')} that depend on it" if others else ""
    begun = state.step.kind == "practice" and state.practice and len(state.practice.opened) > 1
    depart(state, "It was ended early." if begun else f"This step was skipped{also}.", event.reason)
    state.skipped.update(event.steps)
    _enter(state, event.to, entry)


@fold.register
def _(event: ev.Paused, state: State, entry: Entry) -> None:
    state.pause = event.message
    depart(state, f"The meeting was adjourned on {entry.at.day} {entry.at:%B %Y}.", event.message)


@fold.register
def _(event: ev.Resumed, state: State, entry: Entry) -> None:
    state.pause = None
    state.days.add(entry.at.date())
    depart(state, f"The meeting resumed on {entry.at.day} {entry.at:%B %Y}.")


@fold.register
def _(event: ev.HazardJudged, state: State, entry: Entry) -> None:
    state.elicitations[event.quantity].verdicts[event.verdict] = event.answer


@fold.register
def _(event: ev.PointWritten, state: State, entry: Entry) -> None:
    state.points[event.point.id] = event.curve, event.point
    if not event.point.text:
        del state.points[event.point.id]


@fold.register
def _(event: ev.NoteWritten, state: State, entry: Entry) -> None:
    state.notes[event.note.id] = event.note
    if not event.note.text:
        del state.notes[event.note.id]


@fold.register
def _(event: ev.Lost, state: State, entry: Entry) -> None:
    """The recovery that follows it gives the count."""


@fold.register
def _(event: ev.Recovered, state: State, entry: Entry) -> None:
    state.dossier.detach(event.files)
    depart(state, "The workshop's files were damaged, and were recovered.")


@fold.register
def _(event: ev.TextStruck, state: State, entry: Entry) -> None:
    depart(state, f"Words were struck out of {count(event.passages, 'passage')} of free text.")
