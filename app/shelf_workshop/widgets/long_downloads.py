"""Buttons and a progress bar for downloads that take a while to build."""

from html import escape
from pathlib import PurePath

import streamlit as st

from elicitation_core.numbers import whole_percent
from shelf_workshop.desk import Desk

KINDS = {
    ".docx": "Word",
    ".html": "HTML",
    ".pptx": "PowerPoint",
    ".xlsx": "Excel",
    ".json": "JSON",
    ".zip": "a zip file",
}


def label_of(name: str) -> str:
    """Name a download by its document and its format.

    >>> label_of("record.docx")
    'Record as Word'
    """
    file = PurePath(name)
    return f"{file.stem.replace('-', ' ').capitalize()} as {KINDS[file.suffix]}"


def button(label: str, address: str, primary: bool = False) -> str:
    """Return the HTML for a download link that looks like a button.

    Streamlit's link button opens a blank tab, which would hide the progress bar.
    """
    kind = " primary" if primary else ""
    return f'<a class="sw-download{kind}" href="{escape(address)}" download>{escape(label)}</a>'


def link(label: str, address: str, primary: bool = False) -> None:
    """Draw a button that downloads the file at `address`."""
    st.html(button(label, address, primary), width="content")


def documents(desk: Desk, *names: str) -> None:
    """Draw a download button for each named document.

    If anything is confidential, these are the confidential copies, and their labels say so.
    """
    copy = ", confidential" if desk.view.is_confidential else ""
    for name in names:
        link(label_of(name) + copy, desk.export_url(name))


def progress(desk: Desk) -> None:
    """Draw a progress bar while the server is building a download for this seat.

    The page reruns when a file is begun or finished, so the bar polls only in between.
    """

    @st.fragment(run_every=0.7)
    def bar() -> None:
        if (done := desk.export_progress) is not None:
            st.progress(done, f"Preparing your file: {whole_percent(done)}")

    with st.container(key="export-progress"):
        if desk.export_progress is not None:
            bar()
