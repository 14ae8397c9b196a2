"""Downloads that take a while, and how far the server has got with them."""

from html import escape

import streamlit as st

from shelf_workshop.desk import Desk


def link(label: str, address: str, primary: bool = False) -> None:
    """Streamlit's link button opens a blank tab, which would hide the progress."""
    kind = " primary" if primary else ""
    anchor = f'<a class="sw-download{kind}" href="{escape(address)}" download>{escape(label)}</a>'
    st.html(anchor, width="content")


def progress(desk: Desk) -> None:
    """The page runs again when a file is begun or finished, so it polls only in between."""

    @st.fragment(run_every=0.7)
    def bar() -> None:
        if (done := desk.export_progress) is not None:
            st.progress(done, f"Making your file: {done:.0%}")

    with st.container(key="export-progress"):
        if desk.export_progress is not None:
            bar()
