"""Taking the record away."""

import streamlit as st

from app.desk import Desk
from app.pages.console import approval, hazard, results
from app.widgets import document, text
from app.widgets.forms import Form
from elicitation_core.charts.spec import Table
from elicitation_core.numbers import count
from elicitation_core.workshop.commands import discussion, reporting

FILES = {
    "record.docx": "Record as Word",
    "record.html": "Record as HTML",
    "results.xlsx": "Results as Excel",
    "session.json": "session.json",
}
MAIN = "record.docx"


def _button(label: str, address: str, primary: bool) -> None:
    st.link_button(label, address, type="primary" if primary else "secondary")


def downloads(desk: Desk) -> None:
    text.heading("For circulation")
    text.say(
        "These hold everything revealed so far. Experts appear under newly drawn letters, which "
        "nothing ties to their names."
    )
    with st.container(key="passages"):
        if passages := desk.passages_to_check():
            text.notice(
                "A name was taken out of these, or they may still point to someone. A letter on "
                "its own is not changed to the record's letter. You can reword notes under "
                "“Notes”, and strike words out of anything else under “Export”.",
                "warning",
                f"Check {count(len(passages), 'passage')} first.",
            )
            text.table(Table(["As written", "As circulated"], passages))
    if desk.console.confidential:
        with st.container(horizontal=True):
            for name, label in FILES.items():
                _button(f"{label}, redacted", desk.export_url(name, redacted=1), name == MAIN)
        text.heading("Unredacted: these hold confidential data")
    with st.container(horizontal=True):
        for name, label in FILES.items():
            _button(label, desk.export_url(name), name == MAIN and not desk.console.confidential)
        document.dossier_downloads(desk)
    if desk.leads:
        text.heading("The backup")
        text.say(
            "The backup holds the patient-level data, and names beside judgements. The host of "
            "any installation can restore the workshop from it."
        )
        st.link_button("Backup", desk.export_url("backup-confidential.json"))


def section(desk: Desk) -> None:
    with st.container(width=980):
        text.heading("Export", 1)
        with st.container(key="not-added"):
            hazard.not_added(desk)
            if note := Form(desk, "note")["text"]:
                text.notice(note, "warning", "This note, under “Meeting”, has not been added:")
        downloads(desk)
        if desk.leads:
            _confidential(desk)
        approval.section(desk)
        results.section(desk)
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


def _confidential(desk: Desk) -> None:
    subjects = {facts.digest: f"The data “{facts.label}”" for facts in desk.console.datasets}
    subjects |= {q: findings.quantity.name for q, findings in desk.view.findings.items()}
    with st.expander(
        "Mark data or quantities as confidential, for a redacted record", key="marking"
    ):
        text.say(
            "The redacted files leave out what you mark, all that is derived from it, and general "
            "notes. Read what is left of the purpose and of other quantities' notes yourself."
        )
        for subject, name in subjects.items():
            with st.container(horizontal=True, vertical_alignment="center", key=f"mark-{subject}"):
                marked, hidden = (
                    subject in desk.console.marked,
                    subject in desk.console.confidential,
                )
                command = reporting.mark_confidential(subject, not marked)
                if marked or not hidden:
                    label = "Unmark" if marked else "Mark"
                    desk.button(label, f"marking-{subject}-{marked}", command)
                text.say(name, "Confidential:" * hidden)
