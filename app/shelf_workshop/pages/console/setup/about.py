"""The workshop's description, for the experts and the record."""

import streamlit as st

from shelf_workshop.desk import Desk
from shelf_workshop.widgets import text
from shelf_workshop.widgets.console import to_do
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import setup

FIELDS = ("title", "purpose", "population", "recruitment", "facilitator", "recorder")


def section(desk: Desk) -> bool:
    """Draw the form for the workshop's title, purpose, population and team.

    Always return True, since the form's own button leads to the next page.
    """
    console = desk.console
    form = Form(desk, "details", **console.details.model_dump(), **console.team)
    with st.container(width=760):
        form.line("title", "Title")
        form.passage("purpose", "Purpose", placeholder="What decision will the results inform?")
        form.passage(
            "population",
            "Target population",
            placeholder="The patients in the economic model. Experts see this as they judge.",
        )
        form.passage("recruitment", "How the experts were recruited")
        team = st.expander("Name the facilitator and recorder", any(console.team.values()))
        with team, st.container(horizontal=True):
            form.line("facilitator", "Facilitator's name")
            form.line("recorder", "Recorder's name")
    with st.container(horizontal=True, vertical_alignment="center", key="setup-onward"):
        form.submit(
            "Save and go on",
            lambda: setup.describe(**{field: form[field] for field in FIELDS}),
            primary=True,
            then=lambda: to_do.go("data"),
        )
        if form.is_begun:
            text.say("Your changes have not been saved yet.", style="quiet")
    return True
