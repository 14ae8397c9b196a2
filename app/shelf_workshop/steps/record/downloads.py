"""The files to download, and what to settle before circulating them."""

import streamlit as st

from elicitation_core import InputError
from elicitation_core.numbers import count, listed
from shelf_workshop.desk import Desk
from shelf_workshop.documents import economic_workbook
from shelf_workshop.documents.exports import USUAL_DRAWS, curve_request
from shelf_workshop.widgets import document, long_downloads, text
from shelf_workshop.widgets.confirming import confirmed
from shelf_workshop.widgets.console import doubts, redacting
from shelf_workshop.workshop.commands import privacy

FILES = {
    "record.docx": "Record as Word",
    "record.html": "Record as HTML",
    "results.xlsx": "Results as Excel",
    "session.json": "session.json",
}
MAIN = "record.docx"


def button(label: str, address: str, primary: bool) -> None:
    st.link_button(label, address, type="primary" if primary else "secondary")


def _doubts(desk: Desk) -> None:
    found = desk.doubts()
    if any(doubt.means_expert is None for doubt in found):
        text.notice(doubts.UNSETTLED.format("record"), "warning", "Check these words first.")
    doubts.settle(desk, found, "record")
    doubts.reconsider(desk, found, "record")


def _latecomers(desk: Desk) -> None:
    if not (names := desk.console.latecomers):
        return
    text.notice(
        "Their first answers came after the meeting had finished. Beside an earlier copy of the "
        "record, a new name and a new row would point to each other.",
        "warning",
        f"The record does not name {listed(names)}.",
    )
    if desk.leads:
        confirmed(
            desk,
            "Name them all the same",
            "relist",
            privacy.relist_panel(),
            "Do this only if nobody outside the team, the experts included, has seen a copy of "
            "the finished record.",
            "Nobody has: name them",
        )


def _workbook(desk: Desk) -> None:
    if not any(held.choices for held in desk.console.backstage.values()):
        return
    if not (among := desk.curve_set()).curves:
        return
    text.heading("For the economic model")
    request = curve_request(among, {"n": str(USUAL_DRAWS)})
    missing = " Some curves or models are left out." if among.omissions else ""
    text.say(
        f"The workbook has {count(len(among.curves), 'curve')}, with weekly cycles and "
        f"{USUAL_DRAWS:,} draws.{missing} To see what goes in, or to change these, open “Model” "
        "and then “Workbook”."
    )
    try:
        economic_workbook.check(request)
    except InputError as error:
        text.notice(str(error), "warning")
    else:
        long_downloads.link("Workbook as Excel", desk.export_url("workbook.xlsx"))
        long_downloads.progress(desk)


def section(desk: Desk) -> None:
    text.heading("For circulation")
    text.say(
        "These hold everything revealed so far. Experts appear under newly drawn letters, which "
        "nothing ties to their names."
    )
    if not desk.view.is_finished:
        text.say("Until the meeting has finished, they name nobody.")
    with st.container(key="latecomers"):
        _latecomers(desk)
    with st.container(key="doubts"):
        _doubts(desk)
    if desk.console.confidential:
        with st.container(key="clearing"):
            redacting.clearing(desk, desk.session())
        with st.container(horizontal=True):
            for name, label in FILES.items():
                button(f"{label}, redacted", desk.export_url(name, redacted=1), name == MAIN)
        text.heading("Unredacted: these hold confidential data")
    with st.container(horizontal=True):
        for name, label in FILES.items():
            button(label, desk.export_url(name), name == MAIN and not desk.console.confidential)
        document.dossier_downloads(desk)
    with st.container(key="for-the-model"):
        _workbook(desk)
    if desk.leads:
        text.heading("The backup")
        text.say(
            "The backup holds the patient-level data, and names beside judgements. The host of "
            "any installation can restore the workshop from it."
        )
        st.link_button("Backup", desk.export_url("backup-confidential.json"))
