"""Going from one page of set-up to the next, without leaving anything unsaved by accident."""

from collections.abc import Callable

import streamlit as st

from elicitation_core import InputError
from shelf_workshop.desk import Desk
from shelf_workshop.widgets import refusals, typed
from shelf_workshop.widgets.console import to_do
from shelf_workshop.workshop.queries.preparation import SetUpPage

# Each completes "Go on to ...".
_DESTINATIONS: dict[SetUpPage, str] = {
    "data": "the trial data",
    "quantities": "the quantities",
    "population": "the life table",
    "scenarios": "the scenarios",
    "panel": "the experts",
    "ready": "the last steps",
}


def progress(desk: Desk) -> dict[SetUpPage, bool]:
    """Return the pages of set-up that apply, in order, each with whether its tasks are done."""
    done: dict[SetUpPage, bool] = {}
    for item in desk.console.to_do:
        done[item.page] = done.get(item.page, True) and item.done
    return done


def button(
    desk: Desk, page: SetUpPage, save: Callable[[], bool] | None = None, has_changes: bool = False
) -> None:
    """Draw the button that leads from this page to the next, if there is one.

    A page that can save its own fields passes `save`, which returns whether it succeeded. On any
    other, the first press only warns if something has been typed and not saved.
    """
    done = progress(desk)
    pages = list(done)
    if page == pages[-1]:
        return
    following, key = pages[pages.index(page) + 1], f"on-from-{page}"
    was_warned = refusals.at(key) is not None

    def press() -> None:
        if save() if save else was_warned or refusals.attempt(key, _require_nothing_unsaved):
            to_do.go(following)

    verb = "Save and go on" if has_changes else "Go on"
    with st.container(key="setup-onward"):
        st.button(
            f"{verb} to {_DESTINATIONS[following]}",
            key=key,
            on_click=press,
            type="primary" if done[page] or has_changes else "secondary",
        )
        refusals.show(key)


def _require_nothing_unsaved() -> None:
    tab = typed.tab()
    for key, field in tab.inputs.items():
        is_shown = field.may_be_left_over and field.origin.name in tab.drawn
        if is_shown and st.session_state.get(key, field.initial) != field.initial:
            raise InputError(
                f"What you typed under “{field.origin.label}” has not been saved. Use the button "
                "below that field to save it, or press this one again to go on without it."
            )
