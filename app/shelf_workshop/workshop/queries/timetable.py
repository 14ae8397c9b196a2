"""The plan of the meeting in minutes, with its breaks, and how the meeting is keeping to it.

TSD 26 (section 6.2) allows two hours for the background, training and practice, 15 minutes a
quantity for the individual judgements, and an hour for the discussion of the first quantity. Later
ones need less, since they share the hazard discussion. How those hours are split is the app's own.
"""

from collections.abc import Iterator
from datetime import datetime
from itertools import groupby
from typing import assert_never

from elicitation_core.model import Model
from shelf_workshop.workshop.meeting.protocols import Step
from shelf_workshop.workshop.queries import agenda
from shelf_workshop.workshop.state.facts import LONGEST_SILENCE
from shelf_workshop.workshop.state.state import State

BREAK = 15
# The most minutes of work that are planned without a break, and in one day.
LONGEST_STRETCH, LONGEST_DAY = 120, 420


class Item(Model):
    """One row of the timetable: a quantity with its steps, or a single other step."""

    title: str
    steps: tuple[str, ...]
    planned: int
    used: float
    status: agenda.StepStatus
    after_break: bool


class Timetable(Model):
    """The meeting's plan and progress, in minutes, at the time of the last event.

    The clock is running if there is a `since`. `in_hand` is what remains of the current step's
    minutes, and `ahead` holds all the rest with their breaks. `stretch` is the work since the last
    break.
    """

    items: tuple[Item, ...]
    in_hand: float
    ahead: int
    stretch: float
    since: datetime | None

    @property
    def breaks(self) -> int:
        """The number of breaks planned."""
        return sum(item.after_break for item in self.items)

    @property
    def length(self) -> int:
        """The planned length of the whole meeting in minutes, including breaks."""
        return sum(item.planned for item in self.items) + BREAK * self.breaks

    def _running(self, now: datetime) -> float:
        seconds = (now - self.since).total_seconds() if self.since else 0
        return min(LONGEST_SILENCE, max(0, seconds)) / 60

    def used(self, now: datetime, item: Item | None = None) -> float:
        """Return the minutes spent so far on one item or the whole meeting, excluding breaks."""
        items = [item] if item else self.items
        return sum(i.used + (self._running(now) if i.status == "open" else 0) for i in items)

    def left(self, now: datetime) -> float:
        """Return the planned minutes that remain of the meeting, including breaks."""
        return self.ahead + max(0, self.in_hand - self._running(now))

    def break_is_due(self, now: datetime) -> bool:
        """Return whether it is time for a break.

        One is due after two hours' work, or after one hour's where the plan has a break.
        """
        planned = any(item.after_break and item.status == "open" for item in self.items)
        return self.stretch + self._running(now) >= LONGEST_STRETCH / (2 if planned else 1)


def allowed(state: State, step: Step) -> int:
    """Return the minutes that the timetable allows for a step."""
    each = len(step.quantities)
    match step.kind:
        case "prepare" | "record":
            return 0
        case "evidence":
            return 30
        case "training" | "practice":
            return 45
        case "judge" if step.stage.round == 1 and state.timeline.own_time:
            return 15
        case "judge":
            return (15 if step.stage.round == 1 else 5) * each
        case "hazard" | "agree":
            return 20
        case "feedback" | "disagreements":
            return 10 * each
        case "reveal" | "aggregate" | "answers" | "outcome":
            return 5 * each
        case "review":
            return 10 * len(step.comparisons)
        case "relate":
            return 15
        case unknown:
            assert_never(unknown)


def _planned(state: State, step: Step) -> int:
    """Return a step's planned minutes, which are none for training that was done beforehand."""
    done_before = step.rules.task == "lessons" and step.id not in state.timeline.opened
    return 0 if done_before and agenda.nothing_to_do(state, step) else allowed(state, step)


def _items(state: State) -> Iterator[Item]:
    stretch = 0
    during = (step for step in state.steps.values() if step.rules.phase == "during")
    for _, group in groupby(during, lambda step: step.quantity or step.id):
        steps = list(group)
        planned = sum(_planned(state, step) for step in steps)
        after_break = bool(stretch and planned) and stretch + planned > LONGEST_STRETCH
        stretch = planned + (0 if after_break else stretch)
        found = [agenda.status(state, step) for step in steps]
        yield Item(
            title=state.subject(steps[0]) if steps[0].quantity else state.title(steps[0]),
            steps=tuple(step.id for step in steps),
            planned=planned,
            used=sum(state.timeline.clock.seconds.get(step.id, 0) for step in steps) / 60,
            status="open" if "open" in found else found[-1],
            after_break=after_break,
        )


def timetable(state: State) -> Timetable:
    """Return the meeting's timetable, with the minutes planned, used and remaining."""
    items, step, clock = tuple(_items(state)), state.step, state.timeline.clock
    later = list(state.steps.values())[state.position(step.id) + 1 :]
    to_come = {s.id: allowed(state, s) for s in later if not agenda.is_settled(state, s)}
    breaks = sum(item.after_break and item.steps[0] in to_come for item in items)
    return Timetable(
        items=items,
        in_hand=max(0, allowed(state, step) - clock.seconds.get(step.id, 0) / 60),
        ahead=sum(to_come.values()) + BREAK * breaks,
        stretch=clock.stretch / 60,
        since=clock.last if state.is_sitting else None,
    )
