"""The way to a life table, and the facilitator's reason for having none."""

import streamlit as st

from elicitation_core.survival.population import LifeTableError
from shelf_workshop.desk import Desk
from shelf_workshop.widgets import text
from shelf_workshop.widgets.console import to_do
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import data
from shelf_workshop.workshop.queries.modelling import NoLifeTableError


def refusal(desk: Desk, error: LifeTableError) -> None:
    text.notice(str(error), "problem")
    if not desk.leads:
        text.say("The facilitator can put this right.")
        return
    to_do.go_button("Go to the life table", "population", "to-life-table", primary=True)
    if isinstance(error, NoLifeTableError):
        text.heading("If no life table applies", 3)
        waiving(desk)


def waiving(desk: Desk) -> None:
    text.say("Death may not be an event, for example. Your reason goes into the record.")
    form = Form(desk, "waive-life-table")
    form.passage("reason", "Why no life table applies")
    form.submit("Go on without one", lambda: data.waive_life_table(form["reason"]))


def waiver(desk: Desk) -> None:
    if reason := desk.console.no_life_table:
        with st.container(horizontal=True, vertical_alignment="center"):
            text.say(reason, "Your reason, for any arm that has no life table:")
            if desk.leads:
                desk.button("Take this back", "unwaive-life-table", data.waive_life_table(None))
