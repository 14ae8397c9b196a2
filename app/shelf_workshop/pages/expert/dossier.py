"""The evidence dossier, as an expert reads and reviews it."""

import streamlit as st

from shelf_workshop.desk import Desk
from shelf_workshop.documents.sections.dossier import dossier
from shelf_workshop.widgets import document, long_downloads, navigation, text, uploads
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import dossier as commands

KINDS = {False: "A comment or a question", True: "Evidence that is missing"}


def section(desk: Desk) -> None:
    """Draw the evidence dossier for an expert, with forms to confirm reading and to comment."""
    text.heading("The evidence dossier", 1)
    if not desk.view.dossier_is_open:
        text.say("The questions and the evidence will be here once the facilitator opens them.")
        return
    if desk.view.practice:
        text.notice(
            "This dossier is for the real questions. The practice trial's results are under “Now”."
        )
    with st.container(key="dossier"):
        document.draw(desk, dossier(desk.view))
    if not desk.view.is_finished:
        with st.container(border=True, key="review"):
            _review(desk)
    with st.container(horizontal=True):
        long_downloads.documents(desk, "dossier.docx", "dossier.html")
    long_downloads.progress(desk)


def _review(desk: Desk) -> None:
    me = desk.me
    text.heading("Your review")
    with st.container(key="reading"):
        if me.dossier == "read":
            text.notice("You have confirmed that you have read it.", "good")
            navigation.go_button("Back to what is happening now", "section", "now", "from-dossier")
        else:
            if me.dossier == "changed":
                text.notice("The dossier has changed since you read it.", "warning")
            desk.button("I have read the dossier", "read", commands.confirm_reading(), primary=True)
    with st.container(key="comments"):
        for comment in me.comments:
            text.notice(comment.text, "good", "Sent:")
            if comment.attachment:
                document.attached(desk, comment.attachment)
            if comment.message:
                text.notice(comment.message, lead="The team's answer:")
    form = Form(desk, "comment", missing=False)
    form.radio("missing", "Send the team", KINDS)
    form.passage("text", "What you would like to say")
    text.say(
        "This goes to the workshop team, not to the other experts. It will appear in the record, "
        "without your name.",
        style="quiet",
    )
    upload = None
    if form["missing"]:
        upload = document.uploader(form.name, "The paper, if you have it")
    form.submit(
        "Send it",
        lambda: commands.comment(form["text"], form["missing"], upload),
        then=lambda: uploads.release(form.name) if upload else None,
    )
