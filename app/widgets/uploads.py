"""Reading an uploaded file once, however often the page runs. The file itself is never stored."""

from collections.abc import Callable
from typing import TypeVar

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from app.widgets import text
from elicitation_core import InputError

T = TypeVar("T")
_KEPT, _HELD, _RELEASED = "read-from-uploads", "held-upload", "uploads-released"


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


def held(label: str, megabytes: int) -> UploadedFile | None:
    """An upload that stays in memory, through visits to other sections, until it is released."""
    state = st.session_state
    key = f"upload-{state.get(_RELEASED, 0)}"

    def changed() -> None:
        state[_HELD] = state[key]

    shown = st.file_uploader(label, key=key, max_upload_size=megabytes, on_change=changed)
    upload: UploadedFile | None = shown or state.get(_HELD)
    if upload and not shown:
        with st.container(horizontal=True, vertical_alignment="center"):
            text.say(f"You were importing “{upload.name}”.")
            st.button("Discard it", on_click=release)
    return upload


def release() -> None:
    st.session_state.pop(_HELD, None)
    st.session_state[_RELEASED] = st.session_state.get(_RELEASED, 0) + 1
