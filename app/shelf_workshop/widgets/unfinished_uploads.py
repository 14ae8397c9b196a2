"""Reminding the user of an upload that was lost when the page was reloaded.

Uploaded files are held only in a tab's memory, so their names are kept as a draft.
"""

import streamlit as st

from elicitation_core.files.tables.table import quoted
from shelf_workshop.desk import Desk
from shelf_workshop.widgets import text, uploads
from shelf_workshop.widgets.forms import Form


def _record(desk: Desk, slot: str) -> Form:
    return Form(desk, f"unfinished-{slot}")


def exists(desk: Desk, slot: str) -> bool:
    """Return whether a file was uploaded to this box, and has been neither used nor removed."""
    return _record(desk, slot).is_begun


def forget(desk: Desk, slot: str) -> None:
    """Delete the record of a box's upload, once the file has been used or removed."""
    desk.keep_draft(_record(desk, slot).name, None)


def track(desk: Desk, slot: str, advice: str) -> None:
    """Record the files that an upload box holds or, if a reload lost them, say so with `advice`."""
    record = _record(desk, slot)
    held_by_this_tab = record.key("held")
    if names := uploads.names(slot):
        record.update(files=quoted(names))
        st.session_state[held_by_this_tab] = True
    elif st.session_state.pop(held_by_this_tab, False):
        forget(desk, slot)
    elif record.is_begun:
        with st.container(horizontal=True, vertical_alignment="center", key=record.name):
            text.notice(
                f"Uploaded files are not kept when the page is reloaded or closed. {advice}",
                lead=f"You had not finished importing {record['files']}.",
            )
            record.cancel("Dismiss")
