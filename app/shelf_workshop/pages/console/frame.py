"""The console's frame and sections."""

import streamlit as st

from shelf_workshop.desk import Desk
from shelf_workshop.pages.console import (
    assurance,
    dossier,
    export,
    meeting,
    model,
    notes,
    panel,
    scores,
    setup,
)
from shelf_workshop.widgets import navigation, refusals, text
from shelf_workshop.widgets.follow import follow

SECTIONS = {
    "meeting": ("Meeting", meeting.section),
    "setup": ("Set-up", setup.section),
    "panel": ("Panel and links", panel.section),
    "dossier": ("Dossier", dossier.section),
    "notes": ("Notes", notes.section),
    "scores": ("Scores", scores.section),
    "model": ("Model", model.section),
    "checklist": ("Checklist", assurance.section),
    "export": ("Export", export.section),
}
FACILITATOR_ONLY = ("setup", "panel")


def page(desk: Desk) -> None:
    view = desk.view
    seat = view.role.capitalize()
    text.begin_page(f"{seat}: do not share", wide=True)
    labels = {
        k: label for k, (label, _) in SECTIONS.items() if desk.leads or k not in FACILITATOR_ONLY
    }
    section = navigation.chosen("section", labels)
    follow(desk, f"{section}{desk.active.view.step.id * (section == 'meeting')}")
    text.banner(view.title, f"{seat}'s console: do not share", private=True)
    with refusals.never_lost():
        navigation.tabs("section", labels)
        with st.container(key=f"section-{section}"):
            SECTIONS[section][1](desk)
