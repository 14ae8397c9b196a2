"""The plan of the meeting: its length, the time used and left, and the agenda."""

import math
from datetime import UTC, datetime

import streamlit as st

from elicitation_core.numbers import count
from shelf_workshop.charts.spec import Table
from shelf_workshop.desk import Desk
from shelf_workshop.widgets import text
from shelf_workshop.workshop.commands import meeting
from shelf_workshop.workshop.queries.timetable import BREAK, LONGEST_DAY

_MARKS = {"open": "▶", "closed": "✓", "revealed": "✓", "passed": "✓", "skipped": "Skipped:"}


def duration(minutes: float) -> str:
    """Format a number of minutes as hours and minutes, such as "1 h 30 min"."""
    hours, rest = divmod(round(minutes), 60)
    return f"{hours} h {rest} min".removesuffix(" 0 min") if hours else f"{rest} min"


def length(desk: Desk) -> None:
    """Draw a notice of the meeting's estimated length, if the workshop has any quantities."""
    plan = desk.console.timetable
    if not desk.view.findings:
        return
    breaks = f", with {count(plan.breaks, 'break')} of {BREAK} minutes" if plan.breaks else ""
    said = f"This estimate uses the timings suggested in section 6.2 of TSD 26{breaks}."
    if (days := math.ceil(plan.length / LONGEST_DAY)) > 1:
        said += (
            f" Plan for {days} days, or have the experts train and give their first answers in "
            "their own time."
        )
    text.notice(said, lead=f"The meeting will take about {duration(plan.length)}.")


def position_label(desk: Desk) -> str:
    """Return a label for the meeting's position in its agenda, such as "Part 2 of 7"."""
    found = [item.status for item in desk.console.timetable.items]
    if "open" not in found:
        return "After the meeting" if desk.view.is_finished else "Before the meeting"
    part = "Practice, part" if desk.is_practice else "Part"
    return f"{part} {found.index('open') + 1} of {len(found)}"


def steps_of_item(desk: Desk) -> None:
    """Draw a line listing the current agenda item's steps, marked as done, open or skipped."""
    item = next((item for item in desk.console.timetable.items if item.status == "open"), None)
    if item and len(item.steps) > 1:
        lines = (line for line in desk.console.agenda if line.step.id in item.steps)
        marked = (f"{_MARKS.get(line.status, '')} {line.step.stage.title}" for line in lines)
        text.say("\u2003".join(map(str.strip, marked)), style="quiet")


def clock(desk: Desk) -> None:
    """Show the time used and left during the meeting, with the facilitator's button for a break."""
    if desk.view.step.rules.phase != "during":
        return
    with st.container(horizontal=True, vertical_alignment="center", key="clock"):
        _time(desk)
        if desk.leads and desk.view.pause is None:
            desk.button("Take a break", "break", meeting.take_break())


# A discussion can go on for long with no event to redraw the page.
@st.fragment(run_every=60)
def _time(desk: Desk) -> None:
    plan, now = desk.console.timetable, datetime.now(UTC)
    due = "\nA break is due." if plan.break_is_due(now) else ""
    text.say(f"\n{duration(plan.left(now))} left{due}", f"{duration(plan.used(now))} used")


def agenda(desk: Desk) -> None:
    """Draw the agenda as a table of each item's planned and used minutes, with totals."""
    plan, now = desk.console.timetable, datetime.now(UTC)
    rows = []
    for item in plan.items:
        if item.after_break:
            rows.append(["Break", str(BREAK), ""])
        used = "" if item.status == "waiting" else str(round(plan.used(now, item)))
        rows.append(
            [f"{_MARKS.get(item.status, '')} {item.title}".strip(), str(item.planned), used]
        )
    rows.append(["Total", str(plan.length), str(round(plan.used(now)))])
    text.table(Table(["In minutes", "Plan", "Used"], rows))
