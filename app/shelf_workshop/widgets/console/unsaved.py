"""Unsaved values in the panel's grid, which block Next and are shown if their round ends."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import streamlit as st

from elicitation_core.numbers import listed
from shelf_workshop.desk import Desk
from shelf_workshop.files.chat import KEEPS, has_values
from shelf_workshop.widgets import navigation, text, typed
from shelf_workshop.widgets.console.attention import Item
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.privacy.views import ExpertView
from shelf_workshop.workshop.questions.quantities import Quantity

_PASTED = "the pasted messages"
_ROW = re.compile(r"grid-(\w+)-(\w+)-(\d+)")


class _Typing(NamedTuple):
    """Unsaved text in one row of the grid or its paste box. `is_in_grid` if its round is open."""

    quantity: Quantity
    whose: str
    form: Form
    is_in_grid: bool


def _form(desk: Desk, name: str, **initial: str) -> Form:
    # These are named experts' private words, which must never be offered as a note.
    form = Form(desk, name, **initial)
    form.may_be_left_over = False
    return form


def row(desk: Desk, member: ExpertView, quantity: Quantity, round: int) -> Form:
    """Return the form for one expert's row of the grid in one round."""
    return _form(desk, f"grid-{member.id}-{quantity.id}-{round}")


def box(desk: Desk, quantity: Quantity) -> Form:
    """Return the form for the box into which a quantity's chat messages are pasted."""
    return _form(desk, f"grid-chat-{quantity.id}", text="")


def has_typing(form: Form) -> bool:
    """Return whether any of a form's text fields is filled in."""
    return any(map(str.strip, form.texts.values()))


def _unsaved_entries(desk: Desk) -> Iterator[_Typing]:
    """Yield every grid row and paste box that holds unsaved text."""
    view, panel = desk.view, desk.console.panel
    members = {member.id: member for member in panel}
    rows = [found.groups() for found in map(_ROW.fullmatch, desk.drafts) if found]
    for asked, findings in view.findings.items():
        quantity = findings.quantity
        is_here = view.step.is_round and asked in view.step.quantities
        for who, about, number in rows:
            if about == asked and (member := members.get(who)):
                form = row(desk, member, quantity, int(number))
                if has_typing(form):
                    is_open = is_here and member.tasks[asked].round == int(number)
                    yield _Typing(quantity, member.person.name, form, is_open)
        pasted = box(desk, quantity)
        if has_values(pasted["text"]):
            is_open = is_here and any(member.tasks[asked].round for member in panel)
            yield _Typing(quantity, _PASTED, pasted, is_open)


def obstacle(desk: Desk) -> str | None:
    """Return a message that the open grid has unsaved values, or None if it has none.

    The meeting cannot move on while there is one.
    """
    found = [typing for typing in _unsaved_entries(desk) if typing.is_in_grid]
    if not found:
        return None
    quantity = found[0].quantity
    whose = listed([typing.whose for typing in found if typing.quantity is quantity])
    return (
        f"The grid for “{quantity.name}” has unsaved values for {whose}. Save them or clear the "
        "grid first."
    )


def left_behind(desk: Desk) -> Iterator[Item]:
    """Yield an item for any values that were left unsaved in the grids of closed rounds."""
    left = [typing for typing in _unsaved_entries(desk) if not typing.is_in_grid]
    if not left:
        return
    whose: dict[str, list[str]] = {}
    for typing in left:
        whose.setdefault(typing.quantity.name, []).append(typing.whose)
    said = [f"“{name}”: {listed(names)}." for name, names in whose.items()]
    advice = "These values will still be in the grid if you go back to that round."
    detail = "\n".join(["", *said, advice])
    headline = "Some values were typed in the grid but not saved."
    yield Item("grid", headline, detail, lambda: _review(desk, left))


def _review(desk: Desk, left: list[_Typing]) -> None:
    with navigation.folded("What was typed (private)", "unsaved-rows", compact=True) as is_open:
        for quantity, name, form, _ in left if is_open else ():
            labels = quantity.method.labels_from_low_to_high(quantity.scale)
            labels = labels | {"rationale": "Reasons", "text": "Lines", KEEPS: "Keeps their answer"}
            values = (f"{label}: {form[field]}" for field, label in labels.items() if form[field])
            text.say("; ".join(values), f"“{quantity.name}”, {name}.")
    discard_button(desk, "Discard it", "discard-rows", [typing.form for typing in left])


def discard_button(desk: Desk, label: str, key: str, forms: list[Form]) -> None:
    """Draw a button that discards these forms' drafts. The page then offers to restore them."""

    def press() -> None:
        drafts = {form.name: desk.drafts[form.name] for form in forms if form.is_begun}
        for form in forms:
            form.discard()
        typed.tab().discarded = typed.Discarded(drafts, typed.place(desk))

    st.button(label, key=key, on_click=press, type="tertiary")
