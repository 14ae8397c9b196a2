"""Folds the events about later data cuts. None of them changes the record or its approvals."""

from shelf_workshop.workshop import events as ev
from shelf_workshop.workshop.events import Entry
from shelf_workshop.workshop.meeting.later_cuts import LaterCut
from shelf_workshop.workshop.state.fold.base import fold
from shelf_workshop.workshop.state.state import State


def _change(state: State, cut: str, entry: Entry, **changes: object) -> None:
    dated = changes | {"changed": entry.at.date()}
    state.later_cuts[cut] = state.later_cuts[cut].model_copy(update=dated)


@fold.register
def _(event: ev.CutAdded, state: State, entry: Entry) -> None:
    state.later_cuts[event.id] = LaterCut(
        id=event.id,
        number=event.number,
        trial=event.trial,
        datasets=event.datasets,
        matches=event.matches,
        added=entry.at.date(),
        changed=entry.at.date(),
        judged={quantity: e.progress for quantity, e in state.elicitations.items()},
    )


@fold.register
def _(event: ev.CutMatched, state: State, entry: Entry) -> None:
    cut = state.later_cuts[event.cut]
    # A choice of models is kept only if its curve is still matched in the same way.
    choices = {}
    for quantity, elicitation in state.elicitations.items():
        survival = elicitation.quantity.survival
        if quantity in cut.choices and survival and cut.match(survival) in event.matches:
            choices[quantity] = cut.choices[quantity]
    _change(state, event.cut, entry, matches=event.matches, is_matched=True, choices=choices)


@fold.register
def _(event: ev.CutMarked, state: State, entry: Entry) -> None:
    _change(state, event.cut, entry, confidential=event.confidential)


@fold.register
def _(event: ev.CutLifeTableWaived, state: State, entry: Entry) -> None:
    _change(state, event.cut, entry, no_life_table=event.reason)


@fold.register
def _(event: ev.ModelsChosenAgain, state: State, entry: Entry) -> None:
    choices = dict(state.later_cuts[event.cut].choices)
    for each in event.choices:
        choices[each.quantity] = choices.get(each.quantity, {}) | {each.view: each.choice}
    _change(state, event.cut, entry, choices=choices, results=event.results)


@fold.register
def _(event: ev.CutRemoved, state: State, entry: Entry) -> None:
    del state.later_cuts[event.cut]
    state.own_curves = {name: own for name, own in state.own_curves.items() if own.cut != event.cut}
    state.cuts_removed += 1
