"""Carries a refusal from a widget's callback to the place on the page where it is shown."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st

from elicitation_core import InputError
from shelf_workshop.widgets import text

_LAST, _SHOWN, _SEEN = "refusal", "refusal_shown", "refusal_seen"
_AT_HEAD = "at_head"


def attempt(key: str, action: Callable[[], object]) -> bool:
    """Do something, or keep its refusal until the user next does anything."""
    clear()
    try:
        action()
    except InputError as error:
        st.session_state[_LAST] = key, error
        return False
    return True


def clear() -> None:
    st.session_state.pop(_LAST, None)
    st.session_state.pop(_SEEN, None)


def at(key: str) -> InputError | None:
    where, error = st.session_state.get(_LAST, (None, None))
    return error if where == key else None


def show(key: str) -> None:
    if error := at(key):
        st.session_state[_SHOWN] = st.session_state[_SEEN] = True
        text.notice(str(error), "problem")


def also_at_head(draw: Callable[[], None]) -> None:
    """Have `never_lost` draw this too, once the rest of the page has been drawn."""
    st.session_state[_AT_HEAD] = draw


@contextmanager
def never_lost() -> Iterator[None]:
    """Show a refusal here if the meeting moved on and took its widget away before it was seen."""
    place, head = st.empty(), st.container(key="head")
    st.session_state[_SHOWN] = False
    yield
    if draw := st.session_state.pop(_AT_HEAD, None):
        with head:
            draw()
    if _LAST not in st.session_state or st.session_state[_SHOWN]:
        return
    if _SEEN in st.session_state:
        clear()
    else:
        with place:
            text.notice(str(st.session_state[_LAST][1]), "problem")
