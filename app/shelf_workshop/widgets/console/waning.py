"""The times between which the group expects a treatment's effect to wane."""

import streamlit as st

from elicitation_core.numbers import number, parse_number
from shelf_workshop.desk import Desk
from shelf_workshop.widgets import text
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import discussion
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.meeting.hazard import Cell, waning_targets


def times(desk: Desk, cell: Cell) -> None:
    """Draw the form for the times at which an arm's treatment effect starts and finishes waning.

    Nothing is drawn unless the effect may wane and there is another arm to compare it with.
    """
    survival, waning = cell.survival, cell.said.waning
    facts = next(facts for facts in desk.console.datasets if facts.digest == survival.dataset)
    others = {arm: arm for arm in waning_targets(survival, facts)}
    if not (cell.said.may_wane and others):
        return
    unit = survival.time_unit
    start, stop = (number(time, 12) for time in waning.times(unit)) if waning else ("", "")
    comparator = next(iter(others)) if len(others) == 1 else None
    if waning:
        comparator = waning.comparator
    elif survival.comparator and not survival.is_comparator:
        _, comparator = survival.comparator
    form = Form(desk, f"waning-{cell.quantity}", start=start, stop=stop, comparator=comparator)

    def record() -> Command:
        if not (form["start"].strip() or form["stop"].strip()):
            return discussion.time_waning(cell.quantity, None)
        first = form.parsed("start", "The start", parse_number)
        last = form.parsed("stop", "The end", parse_number)
        return discussion.time_waning(cell.quantity, (first, last), form["comparator"] or "")

    text.say(
        "If the group gives times, measured from the start of the trial, they are used for a "
        "treatment waning scenario in the economic model.",
        f"When would the treatment effect wane in “{survival.arm}”?",
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        form.number("start", f"Starts to wane ({unit})", width=180)
        form.number("stop", f"Fully waned by ({unit})", width=180)
        form.select("comparator", "Hazard then equals that of", others, width=240)
        if form.is_begun or not waning:
            form.submit("Record these times", record)
        else:
            text.say("Recorded.", style="quiet")
