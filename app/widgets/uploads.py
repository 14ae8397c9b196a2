"""An uploaded file, which is held in memory and never stored."""

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from app.widgets import text

_HELD, _RELEASED = "held-upload", "uploads-released"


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
