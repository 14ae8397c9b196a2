"""The Export page: downloading the report, the record and the results."""

import streamlit as st

from shelf_workshop.desk import Desk
from shelf_workshop.pages.console import erasing, tailoring
from shelf_workshop.presentation import departures
from shelf_workshop.steps.hazard import checklist
from shelf_workshop.steps.record import approval, downloads, results
from shelf_workshop.widgets import text
from shelf_workshop.widgets.console import attention, redacting
from shelf_workshop.widgets.forms import Form


def section(desk: Desk) -> None:
    """Draw the Export page: downloads, house style, confidentiality and the experts' approval."""
    with st.container(width=980):
        text.heading("Export", 1)
        with st.container(key="not-added"):
            attention.draw(list(checklist.unsaved_points(desk)))
            if note := Form(desk, "note")["text"]:
                text.notice(note, "warning", "This note, under “Meeting”, has not been added:")
            tailoring.warn_if_unsaved(desk)
        downloads.for_circulation(desk)
        text.heading("Customise the documents", 3)
        tailoring.commentary(desk)
        tailoring.house_style(desk)
        if desk.leads:
            redacting.marking(desk)
        approval.section(desk)
        downloads.for_the_team(desk)
        results.section(desk)
        if desk.console.departures:
            text.heading("Departures from the protocol that the record will list")
            names = {q: findings.quantity.name for q, findings in desk.view.findings.items()}
            text.table(departures.table(desk.console.departures, names))
        if desk.leads:
            with st.expander("Strike out words, such as a patient's name", key="striking"):
                erasing.strike_out(desk)
