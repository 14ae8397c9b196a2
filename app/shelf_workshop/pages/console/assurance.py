"""TSD 26's recommendations and assurances: what is to do, and what was done."""

import streamlit as st

from shelf_workshop.desk import Desk
from shelf_workshop.presentation.assurance import LISTS, STATUSES
from shelf_workshop.widgets import text
from shelf_workshop.widgets.console import trained
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import reporting
from shelf_workshop.workshop.queries.assurance import ITEMS, Check
from shelf_workshop.workshop.service.live import Workshop
from shelf_workshop.workshop.state.parts import ChecklistAnswer

_TONES: dict[str, text.Tone] = {"met": "good", "not_applicable": "info"}


def section(desk: Desk) -> None:
    """Draw the Checklist page: each TSD 26 recommendation, its status and a form to answer it."""
    session = desk.query(Workshop.session)
    with st.container(width=980):
        text.heading("What an assessor will check", 1)
        pending = [check for check in session.assurance if check.status not in _TONES]
        text.say(
            "Items are assessed from the workshop's log where possible. Answer the others "
            "yourself, giving your reasons.",
            f"Items still to do or to answer: {len(pending) or 'none'} of {len(ITEMS)}.",
        )
        trained.external_training(desk)
        form = Form(desk, "checklist")
        form.tick("pending", "Show only what is still to do")
        for kind, title in LISTS.items():
            text.heading(title.removesuffix("."))
            for check in pending if form["pending"] else session.assurance:
                if check.item.startswith(kind):
                    with st.container(key=f"check-{check.item}"):
                        _checklist_row(desk, check, session.finished)


def _checklist_row(desk: Desk, check: Check, finished: bool) -> None:
    status = STATUSES[check.status]
    if check.status == "open" or (check.from_log and check.status == "not_met" and not finished):
        status = "To answer" if check.status == "open" else "To do"
    own = desk.console.assurances.get(check.item) or ChecklistAnswer(status="open", text="")
    form = Form(desk, f"vouch-{check.item}", status=own.status, text=own.text)
    grounds = " ".join(filter(None, [check.facts, own.text and f"You wrote: {own.text}"]))
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        text.notice(
            f"{check.item[1:]}. {ITEMS[check.item]}.\n{grounds}".strip(),
            _TONES.get(check.status, "warning"),
            f"{status}.",
        )
        if desk.leads and not form.is_begun:
            form.opener("Comment" if check.from_log else "Answer")
    if form.is_begun:
        if not check.from_log:
            form.radio("status", "Status", STATUSES, horizontal=True)
        form.passage("text", "Your comment" if check.from_log else "Reasons for your answer")
        with st.container(horizontal=True):
            form.submit(
                "Save",
                lambda: reporting.answer_checklist_item(check.item, form["status"], form["text"]),
                True,
            )
            form.cancel()
