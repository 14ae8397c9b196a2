"""The text, tables and files that the team adds to the dossier."""

from functools import partial

import streamlit as st

from shelf_workshop.charts.spec import Table
from shelf_workshop.desk import Desk
from shelf_workshop.files.pasted import as_pasted, parse_pasted
from shelf_workshop.widgets import document, refusals, text, uploads
from shelf_workshop.widgets.confirming import confirmed
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import dossier
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.meeting.dossier import DossierItem, Part


def draw_items(desk: Desk, part: Part) -> None:
    """Draw the team's items in one part of the dossier, with controls to add, edit or remove."""
    for item in desk.view.items:
        if item.part == part:
            with st.container(key=f"item-{item.id}"):
                _item(desk, item)
    form = Form(desk, f"new-item-{part}")
    with st.container(key=form.name):
        if form.is_begun:
            _editor(desk, form, part)
        else:
            form.opener("Add text, a table or a file")


def _item(desk: Desk, item: DossierItem) -> None:
    form = Form(
        desk, f"item-{item.id}", title=item.title, text=item.text, table=as_pasted(item.table)
    )
    text.heading(item.title, 3)
    if form.is_begun:
        _editor(desk, form, item.part, item)
        return
    text.say(item.text)
    if item.table:
        text.table(Table(item.table[0], item.table[1:]))
    if item.attachment:
        document.attached(desk, item.attachment)
    with st.container(horizontal=True):
        form.opener("Edit")
        its_file = " and its file" if item.attachment else ""
        loss = f"“{item.title}”{its_file} will be removed from the dossier."
        confirmed(desk, "Remove", form.name, dossier.remove_item(item.id), loss, "Yes, remove it")


def _editor(desk: Desk, form: Form, part: Part, item: DossierItem | None = None) -> None:
    form.line("title", "Heading")
    form.passage("text", "Text", height=140)
    form.passage("table", "A table, pasted from Excel or Word with its header row (optional)")
    upload = document.uploader(form.name, "A file or a picture (optional)")

    def write(observed_only: bool = False) -> Command:
        table = parse_pasted(form["table"])
        return dossier.write_item(
            part,
            form["title"],
            form["text"],
            table=table,
            upload=upload,
            observed_only=observed_only,
            item=item.id if item else None,
        )

    release = partial(uploads.release, form.name)
    form.submit("Save in the dossier", write, primary=True, then=release)
    if isinstance(refusals.at(form.key()), dossier.MayExtrapolateError):
        checked = "I have checked that it contains no extrapolation"
        form.submit(checked, lambda: write(True), action="sure", then=release)
    form.cancel()
