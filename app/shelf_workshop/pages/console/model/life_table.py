"""Notices about a missing or unusable life table, and the reason for going without one."""

import streamlit as st

from elicitation_core.survival.population import LifeTableError
from shelf_workshop.desk import Desk
from shelf_workshop.widgets import text
from shelf_workshop.widgets.console import to_do
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import data
from shelf_workshop.workshop.queries.modelling import NoLifeTableError


def show_error(desk: Desk, error: LifeTableError, cut: str) -> None:
    """Show a life-table error, and offer the facilitator ways to mend it or go without a table."""
    text.notice(str(error), "problem")
    if not desk.leads:
        text.say("Ask the facilitator to add or correct the life table.")
        return
    warn_if_finished(desk)
    to_do.go_button("Go to the life table", "population", "to-life-table", primary=True)
    if isinstance(error, NoLifeTableError):
        text.heading("If no life table applies", 3)
        waiver_form(desk, cut)


def warn_if_finished(desk: Desk) -> None:
    """Warn, once the meeting has finished, that changing the life table lapses approvals."""
    if desk.view.is_finished:
        text.notice(
            "A later data cut uses the workshop's own life table, ages and sexes. If you add or "
            "change these, the experts will need to approve the record again.",
            "warning",
            "A life table changes the record.",
        )


def waiver_form(desk: Desk, cut: str = "") -> None:
    """Draw the form in which the facilitator gives a reason for using no life table."""
    where = "this cut's addendum, and the record stays as it is" if cut else "the record"
    text.say(
        "A life table may not apply if, for example, death is not an event for this endpoint. "
        f"Your reason will appear in {where}."
    )
    form = Form(desk, f"waive-life-table{cut}")
    form.passage("reason", "Why no life table applies")
    form.submit("Go on without a life table", lambda: data.waive_life_table(form["reason"], cut))


def show_waiver(desk: Desk, cut: str = "") -> None:
    """Show any saved reason for using no life table, with a button to withdraw it.

    The workshop's own reason is in the record, so it cannot be withdrawn from a later cut.
    """
    console = desk.console
    own = console.later_cuts[cut].no_life_table if cut else console.no_life_table
    if reason := own or console.no_life_table:
        with st.container(horizontal=True, vertical_alignment="center"):
            text.say(reason, "Your reason, for any arm that has no life table:")
            if desk.leads and own:
                back = data.waive_life_table(None, cut)
                desk.button("Remove this reason", "unwaive-life-table", back)
