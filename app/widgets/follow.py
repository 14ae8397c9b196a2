"""Makes a page follow the meeting without a click or a reload."""

from pathlib import Path

import streamlit as st

from app.desk import Desk
from app.widgets import navigation

_SCRIPT = (Path(__file__).parent / "follow.js").read_text(encoding="utf-8")


def follow(desk: Desk, task: str) -> None:
    """The page scrolls back to its top whenever `task` changes."""
    st.components.v2.component("follow", js=_SCRIPT)(
        key="follow",
        data={"seat": desk.address, "fingerprint": desk.fingerprint, "task": task},
        on_changed_change=navigation.stay,
    )
