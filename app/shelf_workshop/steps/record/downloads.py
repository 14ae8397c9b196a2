"""The files to download, and what to settle before circulating them."""

import streamlit as st

from elicitation_core import InputError
from elicitation_core.numbers import capitalised, count, count_in_words, listed
from shelf_workshop.desk import Desk
from shelf_workshop.documents import economic_workbook
from shelf_workshop.documents.exports.options import USUAL_DRAWS, curve_request
from shelf_workshop.widgets import long_downloads, navigation, text
from shelf_workshop.widgets.confirming import confirmed
from shelf_workshop.widgets.console import doubts, offers, redacting
from shelf_workshop.widgets.console.offers import Offer
from shelf_workshop.workshop.commands import privacy
from shelf_workshop.workshop.meeting.named_results import are_out_of_date
from shelf_workshop.workshop.queries.assurance import ITEMS
from shelf_workshop.workshop.service.live import Workshop

OFFERS = [
    Offer(
        "The report",
        "A short account of the methods and results, for a submission.",
        ["report.docx", "report.html"],
    ),
    Offer(
        "The record",
        "The report's appendix, with every judgement, note and departure from the protocol.",
        ["record.docx", "record.html"],
    ),
    Offer("Slides", "The results, for a client or a committee.", ["slides.pptx"]),
    Offer("Figures", "Each as SVG and PNG, with its numbers.", ["figures.zip"]),
    Offer(
        "The dossier",
        "The evidence that the experts are given.",
        ["dossier.docx", "dossier.html", "dossier.pptx"],
    ),
    Offer(
        "Data",
        "Results, gains, judgements and lines of code.",
        ["results.xlsx", "session.json"],
    ),
]


def _doubts(desk: Desk) -> None:
    found = desk.query(Workshop.doubts)
    if any(doubt.means_expert is None for doubt in found):
        text.notice(doubts.UNSETTLED.format("record"), "warning", "Check these words first.")
    doubts.settle(desk, found, "record")
    doubts.reconsider(desk, found, "record")


def _latecomers(desk: Desk) -> None:
    if not (names := desk.console.latecomers):
        return
    text.notice(
        "Their first answers came after the meeting had finished. Anyone who compared this "
        "record with an earlier copy could match the new name to the new answers.",
        "warning",
        f"The record does not name {listed(names)}.",
    )
    if desk.leads:
        confirmed(
            desk,
            "Name them anyway",
            "relist",
            privacy.relist_panel(),
            "Do this only if nobody outside the team, the experts included, has seen a copy of "
            "the finished record.",
            "Nobody has: name them",
        )


def _before_export(desk: Desk) -> None:
    """Draw what the documents would lack: results that are up to date, and checklist answers."""
    session = desk.query(Workshop.session)
    # The console keeps a choice of models that has lapsed, and the session does not.
    team = desk.console.for_team
    has_lapsed = any(
        held.choices and not findings.choices
        for findings in session.quantities
        if not findings.superseded and (held := team.get(findings.quantity.id))
    )
    if has_lapsed or are_out_of_date(session.results, session.quantities):
        text.notice(
            "Something that they depend on has changed since they were computed, so these files "
            "leave out any that are affected. Update them on the “Model” page.",
            "warning",
            "The life-years and gains are out of date.",
        )
        navigation.go_button("Go to the “Model” page", "section", "model", "out-of-date")
    lacking = {
        said: items
        for status, said in (("open", "unanswered"), ("not_met", "not met"))
        if session.finished and (items := [c.item for c in session.assurance if c.status == status])
    }
    for said, items in lacking.items():
        these = count_in_words(len(items), "checklist item is", "checklist items are")
        text.notice(
            "\n".join(f"{item}. {ITEMS[item]}." for item in items),
            "warning",
            f"{capitalised(these)} {said}, and the report will say so.\n",
        )
    if lacking:
        navigation.go_button("Go to the checklist", "section", "checklist", "unanswered")


def _workbook(desk: Desk) -> None:
    if not any(held.choices for held in desk.console.for_team.values()):
        return
    if not (among := desk.query(Workshop.curve_set)).curves:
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
        label = "Workbook as Excel" + (", confidential" if desk.console.confidential else "")
        long_downloads.link(label, desk.export_url("workbook.xlsx"))


def for_circulation(desk: Desk) -> None:
    """Draw the download links for the report, record and other files that can be circulated."""
    text.heading("For circulation")
    unnamed = "" if desk.view.is_finished else " Until the meeting has finished, they name nobody."
    text.say(
        "These files contain everything that the group has been shown so far. Each expert has a "
        f"new letter, and the files do not say whose letter is whose.{unnamed}"
    )
    with st.container(key="before-export"):
        _before_export(desk)
    with st.container(key="latecomers"):
        _latecomers(desk)
    with st.container(key="doubts"):
        _doubts(desk)
    with st.container(key="which-copy"):
        copy = offers.choose_copy(desk) if desk.console.confidential else ""
    offers.show(desk, OFFERS, copy, is_next=True)
    with st.container(key="clearing"):
        if copy:
            redacting.clearing(desk, desk.query(Workshop.session))


def for_the_team(desk: Desk) -> None:
    """Draw the download links for the team's own files: the model workbook and the backup."""
    with st.container(key="for-the-model"):
        _workbook(desk)
    if desk.leads:
        text.heading("The backup")
        text.say(
            "The backup holds the patient-level data, and names beside judgements. The host of "
            "any installation can restore the workshop from it."
        )
        st.link_button("Backup", desk.export_url("backup-confidential.json"))
