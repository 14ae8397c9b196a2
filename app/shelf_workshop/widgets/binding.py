"""Inputs that show a value held elsewhere: in a draft, in the workshop or in the address."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st


def bound(name: str, value: object, on_change: Callable[[Any], object]) -> dict[str, Any]:
    """Return the key and callback of an input that must show `value`, which is also its default.

    When the value has changed behind the input's back, the input is replaced under a new key.
    Were it only set, a rerun already on its way would bring the old value back as a change.
    """
    editions = st.session_state.setdefault("editions", {})
    if st.session_state.get(f"{name}-{editions.setdefault(name, 0)}", value) != value:
        editions[name] += 1
    key = f"{name}-{editions[name]}"
    return {"key": key, "on_change": lambda: on_change(st.session_state[key])}


def among(choices: Mapping[Any, str], value: object) -> dict[str, Any]:
    """Return the options of a radio or select box, with `value` chosen if it is among them."""
    options = list(choices)
    return {
        "options": options,
        "format_func": lambda choice: choices.get(choice, ""),
        "index": options.index(value) if value in choices else None,
    }
