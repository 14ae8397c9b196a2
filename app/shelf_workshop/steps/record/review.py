"""An expert's review of the draft record."""

import streamlit as st

from shelf_workshop.desk import Desk
from shelf_workshop.documents.sections.record import record
from shelf_workshop.widgets import document, navigation, text
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import reporting


def section(desk: Desk, version: str) -> None:
    me = desk.me
    text.heading("Please check the record", 1, above=f"Version {version}")
    text.say("Is it a fair account? Its letters were drawn afresh, so yours may not be the same.")
    with st.container(horizontal=True):
        st.link_button("Record as Word", desk.export_url("record.docx"))
        st.link_button("Record as HTML", desk.export_url("record.html"))
    with navigation.folded("Read it here", "draft") as is_open:
        if is_open:
            document.draw(desk, record(desk.record()))
    with st.container(key="standing"):
        for review in me.reviews:
            if review.comment:
                text.notice(review.comment, "good", "Sent:")
        if me.standing == "approved":
            text.notice("You have approved this version. Thank you.", "good")
        elif me.standing in ("lapsed", "comment_lapsed"):
            text.notice("The record has changed since you last looked.", "warning")
    form = Form(desk, "record-comment")
    if form.is_begun:
        form.passage("comment", "What should change? The record will give this without your name.")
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
                "I approve the record",
                f"approve-{version}",
                reporting.review_record(version, True),
                True,
            )
        form.opener("Ask for a change")
