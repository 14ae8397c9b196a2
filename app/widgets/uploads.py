"""Reading an uploaded file once, however often the page runs. The file itself is never stored."""

from collections.abc import Callable
from typing import TypeVar

import streamlit as st

from elicitation_core import InputError

T = TypeVar("T")
_KEPT = "read-from-uploads"


def remembered(name: str, depends_on: object, read: Callable[[], T]) -> T:
    """The last result under this name, or its refusal, unless `depends_on` has changed."""
    kept = st.session_state.setdefault(_KEPT, {})
    if name not in kept or kept[name][0] != depends_on:
        try:
            kept[name] = depends_on, read()
        except InputError as error:
            kept[name] = depends_on, error
    result: T | InputError = kept[name][1]
    if isinstance(result, InputError):
        raise result
    return result


def forget(*names: str) -> None:
    for name in names:
        st.session_state.get(_KEPT, {}).pop(name, None)
