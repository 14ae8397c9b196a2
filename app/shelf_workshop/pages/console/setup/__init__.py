"""The Set-up section: a few short pages, of which only those that apply are shown."""

from collections.abc import Callable
from typing import NamedTuple

import streamlit as st

from shelf_workshop.desk import Desk
from shelf_workshop.pages.console import panel
from shelf_workshop.pages.console.setup import (
    about,
    cohorts,
    data,
    onward,
    quantities,
    ready,
    scenarios,
)
from shelf_workshop.widgets import text
from shelf_workshop.widgets.console import to_do
from shelf_workshop.workshop.queries.preparation import SetUpPage


class Page(NamedTuple):
    """One page of set-up.

    `draw` returns True to hide the usual “Go on” button, while the page has a next step of its own.
    """

    tab: str
    title: str
    draw: Callable[[Desk], bool | None]


PAGES: dict[SetUpPage, Page] = {
    "about": Page("Workshop", "What the workshop is for", about.section),
    "data": Page("Trial data", "The trial's data", data.section),
    "quantities": Page("Quantities", "What the experts will judge", quantities.section),
    "population": Page("Life table", "The general population", cohorts.section),
    "scenarios": Page("Scenarios", "The constant-hazard scenarios", scenarios.section),
    "panel": Page("Experts", "The experts", panel.in_set_up),
    "ready": Page("Ready", "Before the meeting", ready.section),
}


def section(desk: Desk) -> None:
    """Draw the open page of set-up, under a row of links that shows which pages are complete."""
    done = onward.progress(desk)
    name = to_do.open_page(done, next((n for n in done if not done[n]), "quantities"))
    with st.container(width=1200):
        _stepper(done, name)
        text.heading(PAGES[name].title, 1)
        with st.container(key=f"setup-{name}"):
            leads_on = PAGES[name].draw(desk)
        if not leads_on:
            onward.button(desk, name)


def _stepper(done: dict[SetUpPage, bool], current: SetUpPage) -> None:
    with st.container(horizontal=True, key="stepper"):
        for name, is_done in done.items():
            marks = ("done-" if is_done else "") + ("open-" if name == current else "")
            with st.container(key=f"stepper-{marks}{name}", width="content"):
                to_do.go_button(PAGES[name].tab, name, f"to-setup-{name}")
