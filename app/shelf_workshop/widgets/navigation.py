"""Where a tab is within its page. It is kept in the address, and so survives a reload."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import streamlit as st

from shelf_workshop.widgets import refusals
from shelf_workshop.widgets.binding import bound


def chosen(name: str, choices: Mapping[str, str], default: str | None = None) -> str:
    value = st.query_params.get(name, "")
    keep(name, value)
    value = value if value in choices else default or next(iter(choices))
    st.session_state[f"showing-{name}"] = value
    return value


def showing(name: str) -> str:
    """What was last `chosen`, if anything."""
    return str(st.session_state.get(f"showing-{name}", ""))


def keep(name: str, value: str) -> None:
    """An empty value stands for the default."""
    st.session_state.setdefault("places", {})[name] = value
    if not value:
        st.query_params.pop(name, None)
    elif st.query_params.get(name) != value:
        st.query_params[name] = value


def stay() -> None:
    """For a run that the user did not ask for. If it crossed a click, it has the old address."""
    for name, value in st.session_state.get("places", {}).items():
        keep(name, value)


def go(name: str, value: str) -> None:
    refusals.clear()
    keep(name, value)


def go_button(label: str, name: str, value: str, key: str, primary: bool = False) -> None:
    st.button(
        label, key=key, on_click=go, args=(name, value), type="primary" if primary else "secondary"
    )


def tabs(name: str, choices: Mapping[str, str]) -> str:
    current = chosen(name, choices)
    st.segmented_control(
        "Section",
        list(choices),
        default=current,
        format_func=choices.__getitem__,
        required=True,
        label_visibility="collapsed",
        **bound(f"tabs-{name}", current, lambda value: go(name, value)),
    )
    return current


def reset_when_changed(name: str, moment: str) -> None:
    """Return to the first section when the meeting moves."""
    if st.session_state.get(f"moment-{name}", moment) != moment:
        keep(name, "")
    st.session_state[f"moment-{name}"] = moment


@contextmanager
def folded(label: str, key: str, in_use: bool = False) -> Iterator[bool]:
    """A closed section. It yields whether it is open, so that until then nothing need be drawn.

    One that is `in_use` starts open.
    """
    if in_use:
        st.session_state.setdefault(f"fold-{key}", True)
    section = st.expander(label, key=f"fold-{key}", on_change="rerun")
    with section:
        yield bool(section.open)
