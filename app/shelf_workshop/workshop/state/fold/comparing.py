"""Folds the events that say what each trial is compared with."""

from typing import TypeVar

from shelf_workshop.workshop import events as ev
from shelf_workshop.workshop.events import Entry
from shelf_workshop.workshop.state.fold.base import fold
from shelf_workshop.workshop.state.state import State

T = TypeVar("T")


def _set(facts: dict[str, T], key: str, value: T | None) -> None:
    if value is None:
        facts.pop(key, None)
    else:
        facts[key] = value


@fold.register
def _(event: ev.ComparatorNamed, state: State, entry: Entry) -> None:
    _set(state.comparing.comparators, event.trial, event.comparator)


@fold.register
def _(event: ev.SwitchingStated, state: State, entry: Entry) -> None:
    _set(state.comparing.switching, event.trial, event.switching)


@fold.register
def _(event: ev.IndirectComparatorSet, state: State, entry: Entry) -> None:
    _set(state.comparing.indirect, event.id, event.comparator)


def forget_removed_data(state: State) -> None:
    """Drop the comparators, hazard ratios and labels that refer to data that have been removed."""
    comparing = state.comparing
    arms = {(facts.trial_id, arm.name) for facts in state.datasets.values() for arm in facts.arms}
    trials = {trial for trial, _ in arms}
    comparing.comparators = {
        trial: comparator
        for trial, comparator in comparing.comparators.items()
        if trial in trials and (comparator.trial, comparator.arm) in arms
    }
    comparing.switching = {
        trial: switching for trial, switching in comparing.switching.items() if trial in trials
    }
    for indirect in list(comparing.indirect.values()):
        ratios = {data: ratio for data, ratio in indirect.ratios.items() if data in state.datasets}
        remaining = indirect.model_copy(update={"ratios": ratios}) if ratios else None
        _set(comparing.indirect, indirect.id, remaining)
