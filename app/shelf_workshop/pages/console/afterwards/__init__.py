"""What comes after the record: later data cuts, and an assessor's questions."""

import streamlit as st

from shelf_workshop.desk import Desk
from shelf_workshop.pages.console.afterwards import later_cut, pools
from shelf_workshop.widgets import navigation, text

PARTS = {"later": "A later data cut", "pools": "Each expert's influence"}


def section(desk: Desk) -> None:
    """Draw the Afterwards page, with tabs for later data cuts and each expert's influence."""
    with st.container(width=980):
        text.heading("Afterwards", 1)
        has_trial = any(findings.quantity.survival for findings in desk.view.findings.values())
        part = navigation.tabs("after", PARTS) if has_trial else "pools"
        with st.container(key=f"afterwards-{part}"):
            (later_cut if part == "later" else pools).section(desk)
