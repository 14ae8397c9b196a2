"""Taking the record away."""

import streamlit as st

from app.desk import Desk
from app.pages.console import results
from app.widgets import document, text
from app.widgets.forms import Form
from elicitation_core.charts.spec import Table
from elicitation_core.workshop.commands import discussion


def downloads(desk: Desk) -> None:
    text.heading("For circulation")
    text.say(
        "These hold everything revealed so far. Experts appear under newly drawn letters, which "
        "nothing ties to their names."
    )
    with st.container(horizontal=True):
        st.link_button("Record as Word", desk.export_url("record.docx"), type="primary")
        st.link_button("Record as HTML", desk.export_url("record.html"))
        st.link_button("session.json", desk.export_url("session.json"))
    with st.container(horizontal=True):
        document.dossier_downloads(desk)
    if desk.leads:
        text.heading("Confidential")
        text.say(
            "The backup holds the patient-level data, and names beside judgements. The host of "
            "any installation can restore the workshop from it."
        )
        st.link_button("Backup", desk.export_url("backup-confidential.json"))


def section(desk: Desk) -> None:
    with st.container(width=980):
        text.heading("Export", 1)
        downloads(desk)
        results.section(desk)
        if passages := desk.passages_to_check():
            text.heading("Passages to check")
            text.say(
                "A name was taken out of these, or they may still point to someone. A letter on "
                "its own is not changed to the record's letter. You can reword notes under “Notes”."
            )
            text.table(Table(["As written", "As circulated"], passages))
        if departures := desk.console.departures:
            text.heading("Departures that the record will list")
            rows = [[d.stage, d.what, d.reason] for d in departures]
            text.table(Table(["During", "What happened", "Reason or message"], rows))
        if desk.leads:
            with st.expander("Strike out words, such as a patient's name", key="striking"):
                text.say(
                    "They are removed for good from every note, reason and comment, earlier "
                    "versions included. The record says that words were struck out."
                )
                form = Form(desk, "strike")
                form.line("words", "The exact words")
                form.submit("Strike them out", lambda: discussion.strike_out(form["words"]))
