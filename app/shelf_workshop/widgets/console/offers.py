"""A list of files to download, either all redacted or all confidential."""

from collections.abc import Sequence
from html import escape
from pathlib import PurePath
from typing import NamedTuple

import streamlit as st

from shelf_workshop.desk import Desk
from shelf_workshop.widgets import long_downloads, text
from shelf_workshop.widgets.forms import Form

_COPIES = {"redacted": "Redacted (for publication)", "confidential": "Confidential (complete)"}


class Offer(NamedTuple):
    """A document to download. The first of its `files` has a button, and the others have links."""

    title: str
    about: str
    files: Sequence[str]


def choose_copy(desk: Desk) -> str:
    """Ask which copy of the downloads is wanted, and return "redacted" or "confidential"."""
    form = Form(desk, "copy", copy="redacted")
    form.radio("copy", "Which copy?", _COPIES, horizontal=True)
    if form["copy"] == "redacted":
        text.notice(
            "In the documents, confidential values are replaced by black bars. The JSON and Excel "
            "files leave out confidential quantities altogether.",
            "good",
            "These downloads are redacted.",
        )
    else:
        text.notice(
            "In the documents, confidential information is underlined and highlighted. Do not "
            "publish these files.",
            "problem",
            "These downloads are confidential.",
        )
    return str(form["copy"])


def show(desk: Desk, offers: Sequence[Offer], copy: str, is_next: bool, **options: object) -> None:
    """Draw a list of documents with their download buttons, and a progress bar.

    `copy` is "redacted", "confidential", or empty if nothing is confidential. If `is_next`, the
    first button is the page's primary action.
    """
    suffix = f", {copy}" if copy else ""
    if copy == "redacted":
        options["redacted"] = 1

    def other(name: str) -> str:
        address, label = desk.export_url(name, **options), long_downloads.label_of(name) + suffix
        kind = long_downloads.KINDS[PurePath(name).suffix]
        return f'<a href="{escape(address)}" aria-label="{label}" download>{kind}</a>'

    def row(offer: Offer) -> str:
        first, *rest = offer.files
        label, address = long_downloads.label_of(first) + suffix, desk.export_url(first, **options)
        button = long_downloads.button(label, address, is_next and offer is offers[0])
        others = f"or as {' or '.join(map(other, rest))}" if rest else ""
        return (
            f'<div><p class="sw"><strong>{escape(offer.title)}</strong> {escape(offer.about)}</p> '
            f"{button} <span>{others}</span></div> "
        )

    st.html(f'<div class="sw-offers">{"".join(map(row, offers))}</div>')
    long_downloads.progress(desk)
