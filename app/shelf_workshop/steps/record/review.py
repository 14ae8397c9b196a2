"""An expert's review of the draft report and record, which they approve together."""

import streamlit as st

from shelf_workshop.desk import Desk
from shelf_workshop.documents.sections.record import record
from shelf_workshop.documents.sections.report import report
from shelf_workshop.widgets import document, long_downloads, navigation, text
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import reporting
from shelf_workshop.workshop.service.live import Workshop


def section(desk: Desk, version: str) -> None:
    """Draw the draft report and record for an expert, who can approve or ask for a change."""
    me = desk.me
    text.heading("Please check the report and the record", 1, above=f"Version {version}")
    text.say(
        "The report summarises the workshop, and the record gives the full details. Please check "
        "that they are a fair account. To keep the experts anonymous we have given them new "
        "letters, so please look for your own answers by their values, which you can check on "
        "your “Answers” page."
    )
    for name, describe in (("report", report), ("record", record)):
        with st.container(horizontal=True):
            long_downloads.documents(desk, f"{name}.docx", f"{name}.html")
        with navigation.folded(f"Read the {name} here", f"draft-{name}") as is_open:
            if is_open:
                document.draw(desk, describe(desk.query(Workshop.record)))
    long_downloads.progress(desk)
    with st.container(key="standing"):
        for review in me.reviews:
            if review.comment:
                text.notice(review.comment, "good", "Sent:")
        if me.standing == "approved":
            text.notice("You have approved this version. Thank you.", "good")
        elif me.standing in ("lapsed", "comment_lapsed"):
            text.notice(
                "The report and the record have changed since you last checked them.", "warning"
            )
    form = Form(desk, "record-comment")
    if form.is_begun:
        form.passage(
            "comment",
            "What should change? Your comment will appear in the record, without your name.",
        )
        form.submit(
            "Send my comment",
            lambda: reporting.review_record(version, False, form["comment"]),
            True,
        )
        form.cancel()
        return
    with st.container(horizontal=True):
        if me.standing != "approved":
            desk.button(
                "I approve the report and the record",
                f"approve-{version}",
                reporting.review_record(version, True),
                True,
            )
        form.opener("Ask for a change")
