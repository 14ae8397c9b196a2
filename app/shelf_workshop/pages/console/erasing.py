"""Erasing a person and striking out words, with a preview of every change."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from elicitation_core import InputError
from elicitation_core.numbers import count, listed
from shelf_workshop.charts.spec import Table
from shelf_workshop.desk import Desk
from shelf_workshop.widgets import memory, text
from shelf_workshop.widgets.console import doubts
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import panel, privacy
from shelf_workshop.workshop.privacy.erasure import Erasure, Preview
from shelf_workshop.workshop.privacy.views import ExpertView
from shelf_workshop.workshop.service.live import Workshop
from shelf_workshop.workshop.state.state import State
from shelf_workshop.workshop.words import digest


def erase(desk: Desk, member: ExpertView) -> None:
    """Draw the form that previews an expert's erasure and carries it out."""
    form = Form(desk, f"erase-{member.id}")
    if not form.is_begun:
        form.opener("Erase this person…")
        return
    text.notice(
        "This permanently deletes their name, declaration, link and unsent drafts. Their "
        "judgements are kept, without a name. Backups and documents that you have already "
        "downloaded will not change, but if you restore one of those backups here, the person "
        "will be erased from it too.",
        "warning",
    )
    preview = _preview(desk, member.id, partial(Erasure.of_expert, expert=member.id))
    doubts.settle(desk, preview.doubts, form.name)
    doubts.kept(desk, preview.doubts, form.name)
    doubts.reconsider(desk, [d for d in preview.doubts if d.means_expert], form.name)
    if preview.changes:
        text.table(Table(["As written", "After erasing"], preview.changes))
    else:
        text.say("No notes or other text will be changed.")
    files = _file_tick_boxes(form, preview)
    _warn_of_copies(preview, "They will be erased from")
    with st.container(horizontal=True):
        form.submit(
            "Erase them permanently", lambda: panel.erase_expert(member.id, preview.digest, files())
        )
        form.cancel()


def strike_out(desk: Desk) -> None:
    """Draw the form that finds words, previews each change and strikes them out."""
    text.say(
        "The words will be permanently removed from everything that was typed or uploaded, "
        "including earlier versions. You can check each change first. The record will say that "
        "some words were struck out."
    )
    form = Form(desk, "strike")
    form.line("words", "The exact words")
    if not (words := form["words"].strip()):
        return
    try:
        preview = _preview(desk, words, lambda _: Erasure.of_words(words))
    except InputError as error:
        text.notice(str(error), "problem")
        return
    found = f"“{words}” is in {count(len(preview.changes), 'passage')}."
    text.say(f"{found} Untick any that should stay as it is." if preview.changes else found)
    fields = {before: f"strike-{digest(before)}" for before, _ in preview.changes}
    for number, (before, after) in enumerate(preview.changes, 1):
        form.default(fields[before], True)
        _tick(form, fields[before], f"Strike out of passage {number}", f"{before}\n→ {after}")
    files = _file_tick_boxes(form, preview)

    def spared() -> list[str]:
        return [before for before, field in fields.items() if not form[field]]

    if preview.changes or preview.files or preview.unread:
        _warn_of_copies(preview, "The words will be struck out of")
        form.submit(
            "Strike them out permanently",
            lambda: privacy.strike_out(form["words"], spared(), preview.digest, files()),
            then=lambda: st.toast("The words have been struck out."),
        )


def _preview(desk: Desk, what: str, erasure: Callable[[State], Erasure]) -> Preview:
    return memory.remembered(
        "erasure", (what, desk.version), lambda: desk.query(Workshop.preview, erasure)
    )


def _warn_of_copies(preview: Preview, what_happens: str) -> None:
    if not preview.copies:
        return
    folders = listed(list(preview.copies))
    if len(preview.copies) == 1:
        found, them = f"another copy of this workshop, in folder {folders}", "that copy"
    else:
        found, them = f"other copies of this workshop, in folders {folders}", "those copies"
    text.notice(f"The host has {found}. {what_happens} {them} too.", "warning")


def _tick(form: Form, field: str, label: str, beside: str) -> None:
    with st.container(
        horizontal=True, vertical_alignment="center", wrap=False, key=form.key(field)
    ):
        form.tick(field, label, label_visibility="collapsed")
        text.say(beside)


def _file_tick_boxes(form: Form, preview: Preview) -> Callable[[], list[str]]:
    """Draw a tick box for each file that may hold the words, and return a reader of the ticks."""
    attachments = [*preview.files, *preview.unread]
    if attachments:
        text.say("Tick the attached files that must be removed as well.")
    for number, attachment in enumerate(attachments, 1):
        found = attachment in preview.files
        why = (
            "This file is theirs, or contains the words."
            if found
            else "This file cannot be searched, so please check it yourself."
        )
        form.default(attachment.digest, found)
        _tick(form, attachment.digest, f"Remove file {number}", f"“{attachment.name}”. {why}")
    return lambda: [attachment.digest for attachment in attachments if form[attachment.digest]]
