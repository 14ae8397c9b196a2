"""Slow work, such as reading an upload, that a tab does once however often its page runs."""

from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st

from elicitation_core import InputError

T = TypeVar("T")
_KEPT = "remembered"


def remembered(
    name: str, depends_on: object, work: Callable[[], T], kept: dict[str, Any] | None = None
) -> T:
    """Return the result of `work`, or raise its refusal. It runs only if `depends_on` changed."""
    kept = st.session_state.setdefault(_KEPT, {}) if kept is None else kept
    if name not in kept or kept[name][0] != depends_on:
        try:
            kept[name] = depends_on, work()
        except InputError as error:
            kept[name] = depends_on, error
    result: T | InputError = kept[name][1]
    if isinstance(result, InputError):
        raise result
    return result
