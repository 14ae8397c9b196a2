"""Setting a workshop up."""

import streamlit as st

from shelf_workshop.desk import Desk
from shelf_workshop.pages.console.setup import data, practice, quantities, relations
from shelf_workshop.widgets import navigation, text
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import setup


def section(desk: Desk) -> None:
    with st.container(width=980):
        text.heading("1. The workshop", 1)
        with st.container(key="details"):
            _details(desk)
        st.divider()
        text.heading("2. Trial data, for survival only", 1)
        with st.container(key="data"):
            data.section(desk)
        st.divider()
        text.heading("3. What the experts will judge", 1)
        with st.container(key="quantities"):
            quantities.section(desk)
        if desk.view.findings:
            st.divider()
            text.heading("4. How the quantities are related", 1)
            with st.container(key="relations"):
                relations.section(desk)
            st.divider()
            text.heading("5. A practice exercise", 1)
            with st.container(key="practice"):
                practice.section(desk)
            st.divider()
            navigation.go_button("Go on to the panel", "section", "panel", "to-panel")


def _details(desk: Desk) -> None:
    console = desk.console
    form = Form(desk, "details", **console.details.model_dump(), **console.team)
    form.line("title", "Title")
    form.passage("purpose", "Purpose", placeholder="What decision will the results inform?")
    form.passage(
        "population",
        "Target population",
        placeholder="The patients in the economic model. Experts see this as they judge.",
    )
    form.passage("recruitment", "How the experts were recruited")
    with st.container(horizontal=True):
        form.line("facilitator", "Facilitator's name")
        form.line("recorder", "Recorder's name")
    fields = ("title", "purpose", "population", "recruitment", "facilitator", "recorder")
    with st.container(horizontal=True, vertical_alignment="center"):
        form.submit(
            "Save the description",
            lambda: setup.describe(**{field: form[field] for field in fields}),
            primary=form.is_begun,
        )
        text.say("Not saved yet." if form.is_begun else "Saved.", style="quiet")
