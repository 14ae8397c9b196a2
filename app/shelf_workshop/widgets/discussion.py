"""The written discussion of a quantity."""

import streamlit as st

from shelf_workshop.desk import Desk
from shelf_workshop.widgets import text
from shelf_workshop.widgets.forms import Form
from shelf_workshop.widgets.room import Room
from shelf_workshop.workshop.commands import discussion
from shelf_workshop.workshop.meeting.subpanels import subpanel_names


def written_discussion(desk: Desk, room: Room) -> None:
    """Draw a quantity's written discussion, with a box for adding a comment."""
    quantity = room.view.current.quantity.id
    text.heading("Discussion")
    with st.container(key="posts"):
        room.discussion()
    form = Form(desk, f"post-{quantity}")
    form.about = room.view.current.quantity.name
    signed = "under your letter" if desk.view.me else "from the workshop team"
    form.passage(
        "text",
        f"Add a comment, {signed}",
        placeholder="What might the others have missed? The aim is not to agree.",
    )
    if chooses := desk.view.console and room.is_apart:
        # With no default, so that a reply to one group never goes to another by oversight.
        readers = {**subpanel_names(len(desk.console.subpanels)), 0: "Every group"}
        form.select("to", "Post it to", readers, width=240)
    form.submit(
        "Post the comment",
        lambda: discussion.post(quantity, form["text"], form["to"] if chooses else 0),
    )
