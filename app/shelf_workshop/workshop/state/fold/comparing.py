"""Folds the events that say what each trial is compared with."""

from typing import TypeVar

from shelf_workshop.workshop import events as ev
from shelf_workshop.workshop.events import Entry
from shelf_workshop.workshop.questions.quantities import Quantity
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
    link_quantities(state)


@fold.register
def _(event: ev.SwitchingStated, state: State, entry: Entry) -> None:
    _set(state.comparing.switching, event.trial, event.switching)


@fold.register
def _(event: ev.IndirectComparatorSet, state: State, entry: Entry) -> None:
    _set(state.comparing.indirect, event.id, event.comparator)


def with_comparator(state: State, quantity: Quantity) -> Quantity:
    """Return a quantity that names its trial's comparator, and the discussion that it joins.

    An external control's discussion is joined only until the workshop starts. From then on the
    agenda stays as it is, and a new quantity goes with the others of its trial.
    """
    if (survival := quantity.survival) is None:
        return quantity
    named, trial = state.comparing.comparators.get(survival.trial_id), survival.trial_id
    discussed_under = named.trial if named and named.trial != trial else ""
    if state.started:
        curves = filter(None, (other.survival for other in state.ever_defined))
        settled = (curve.discussed_under for curve in curves if curve.trial_id == trial)
        discussed_under = next(settled, discussed_under)
    links = {"comparator": named and (named.trial, named.arm), "discussed_under": discussed_under}
    return quantity.model_copy(update={"survival": survival.model_copy(update=links)})


def link_quantities(state: State) -> None:
    """Bring every quantity up to date with its trial's comparator."""
    later = list(state.steps)[state.position(state.place.step) + 1 :]
    for elicitation in state.elicitations.values():
        elicitation.quantity = with_comparator(state, elicitation.quantity)
    state.reorder(state.order)
    # A review of the curves goes with its comparator.
    if state.place.step not in state.steps:
        state.place = ev.Place(step=next(step for step in later if step in state.steps))
        state.timeline.opened.add(state.place.step)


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
    link_quantities(state)
