"""Scores on the seed questions: this workshop's, or those of a study in Excalibur's files."""

import streamlit as st

from elicitation_core import InputError
from elicitation_core.files.excalibur import parse_study
from shelf_workshop.desk import Desk
from shelf_workshop.pages.console.scores import analysis
from shelf_workshop.presentation import scores
from shelf_workshop.widgets import memory, navigation, text, uploads
from shelf_workshop.widgets.console import rule, seeding
from shelf_workshop.workshop.meeting.rules import Rule
from shelf_workshop.workshop.service.live import Workshop

SOURCES = {
    "workshop": "This workshop",
    "files": "Another study, from the Excalibur program's files",
}


def section(desk: Desk) -> None:
    """Draw the Scores page, for this workshop or for an uploaded Excalibur study."""
    with st.container(width=1100):
        text.heading("Scores", 1)
        source = navigation.tabs("source", SOURCES)
        with st.container(key=f"scores-{source}"):
            try:
                (_workshop if source == "workshop" else _files)(desk)
            except InputError as error:
                text.notice(str(error), "problem")


def _workshop(desk: Desk) -> None:
    with st.container(key="ruling"):
        if desk.view.protocol.aggregation != "rio":
            rule.computing(desk)
    with st.container(key="seeding"):
        seeding.true_values(desk)
        seeding.revealing(desk)
    with st.container(key="correcting"):
        seeding.correcting(desk)
    if desk.view.protocol.aggregation != "rio" and desk.console.rule is None:
        return
    panel = desk.query(Workshop.panel)
    if not panel.can_be_scored:
        text.say("Scores appear here once a seed question has answers and a true value.")
        return
    names = {member.id: member.person.name for member in desk.console.panel}
    recorded = desk.console.rule or Rule(aggregation="equal")
    weights = {names[who]: weight for who, weight in recorded.weights.items() if who in names}
    settings = analysis.settings(desk, recorded.model_copy(update={"weights": weights}))
    analysis.draw(desk, panel.study(settings.background), settings, panel)
    if moved := scores.adjustments(panel):
        text.say(
            "These values were at the limit of what is possible, so they were moved slightly for "
            "scoring."
        )
        text.bullets(moved)
    text.heading("For Excalibur")
    with st.container(horizontal=True):
        st.link_button("By name (confidential)", desk.export_url("study-confidential.zip"))
        if any(findings.realisation for findings in desk.view.findings.values()):
            st.link_button(
                "By letter, with only the revealed answers", desk.export_url("study.zip")
            )


def _files(desk: Desk) -> None:
    text.say("The files are read for this page only. Nothing is added to the workshop.")
    dtt = uploads.one("dtt", "The experts' answers (.dtt)", 20)
    rls = uploads.one("rls", "The true values (.rls)", 20)
    if dtt and rls:
        study = memory.remembered(
            "study", (dtt.id, rls.id), lambda: parse_study(dtt.content, rls.content)
        )
        settings = analysis.settings(desk, Rule(aggregation="equal"))
        if settings.background != "own":
            study = study.on_background(settings.background == "log")
        analysis.draw(desk, study, settings)
