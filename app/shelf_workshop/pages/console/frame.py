"""The console's pages, and the frame around them."""

from pathlib import Path

import streamlit as st

from shelf_workshop.desk import Desk
from shelf_workshop.pages.console import (
    afterwards,
    assurance,
    dossier,
    export,
    forms,
    meeting,
    model,
    notes,
    panel,
    scores,
    setup,
    trial_size,
)
from shelf_workshop.steps.agree import late_objections
from shelf_workshop.widgets import navigation, refusals, text
from shelf_workshop.widgets.console import attention, to_do
from shelf_workshop.widgets.follow import follow

SECTIONS = {
    "meeting": ("Meeting", meeting.section),
    "setup": ("Set-up", setup.section),
    "panel": ("Panel and links", panel.section),
    "forms": ("Forms", forms.section),
    "dossier": ("Dossier", dossier.section),
    "notes": ("Notes", notes.section),
    "scores": ("Scores", scores.section),
    "model": ("Model", model.section),
    "size": ("Trial size", trial_size.section),
    "checklist": ("Checklist", assurance.section),
    "export": ("Export", export.section),
    "afterwards": ("Afterwards", afterwards.section),
}
FACILITATOR_ONLY = ("setup", "panel", "forms")
_STYLE = (Path(__file__).parent / "console.css").read_text(encoding="utf-8")


def page(desk: Desk) -> None:
    """Draw the facilitator's or recorder's console, at whichever section is open."""
    seat = desk.view.role.capitalize()
    allowed = {k: each for k, each in SECTIONS.items() if desk.leads or k not in FACILITATOR_ONLY}
    pages = navigation.Pages(allowed, desk)
    # The warning comes first, since a browser cuts a long title short.
    text.begin_page(f"{seat}: do not share · {pages.title}", wide=True, style=_STYLE)
    task = desk.active.view.step.id if pages.name == "meeting" else pages.name
    follow(desk, f"{task}-{to_do.navigation_count()}")
    text.banner(desk.view.title, f"{seat}'s console: do not share", private=True)
    asked = [findings.quantity for findings in desk.view.findings.values()]
    applies = {
        "scores": any(quantity.seed for quantity in asked),
        "size": desk.console.sizings or any(not (q.seed or q.survival) for q in asked),
    }
    with refusals.never_lost():
        pages.draw_links(unlisted=tuple(name for name, needed in applies.items() if not needed))
        with st.container(key="late-objections"):
            # The Meeting page has these in its own, longer list.
            if pages.name != "meeting":
                attention.draw(list(late_objections.undecided(desk.active)))
        pages.draw_open_page()
