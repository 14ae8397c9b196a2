"""What the group sees of the hazard discussion."""

import streamlit as st

from shelf_workshop.charts.hazard import hazards_to_target
from shelf_workshop.presentation import phrases
from shelf_workshop.widgets import screenful, text
from shelf_workshop.widgets.room import Room
from shelf_workshop.workshop.meeting.hazard import (
    CHECKLIST,
    FACTOR_TOPICS,
    TOPICS,
    ChecklistItem,
    SideBySide,
    Verdict,
)

# The shared screen below the prompt and the arms' names: lines of text, and characters in a line.
LINES, LINE_WIDTH = 16.6, 120
# The lines that the points must leave for the charts. The slide finds the rest of the charts'
# height by making its lettering a little smaller.
CHART_LINES = 3.5


def _discussion(room: Room) -> SideBySide:
    together = [room.view.findings[quantity] for quantity in room.view.step.quantities]
    return SideBySide((findings.quantity, findings.hazard) for findings in together)


def _wrapped_lines(words: str, width: int) -> int:
    return sum(1 + len(line) // width for line in words.split("\n"))


def draw(room: Room) -> None:
    """Draw the current hazard checklist item, with each arm's chart and the points made so far."""
    item, said = CHECKLIST[str(room.view.part)], _discussion(room)
    text.say(item.prompt, f"{item.title}.")
    points = _points(said, item)
    lines = LINES - room.note_lines
    if item.verdict:
        text.say("", said.question(item.verdict))
        answers = [said.verdict(arm, item.verdict) or "" for arm in said.arms]
        width = LINE_WIDTH // len(answers) - 4
        heights = [_wrapped_lines(answer, width) for answer in answers]
        lines -= 2.4 + max(heights)
    arms(room, item.verdict, across=room.shared)
    if points and room.shared:
        points = screenful.latest(points, lines - CHART_LINES, LINE_WIDTH)
    if points:
        text.bullets(points)


def arms(room: Room, verdict: Verdict | None, across: bool) -> None:
    """Draw each arm's hazard chart, and the group's answer to the `verdict` question if given."""
    view, said = room.view, _discussion(room)
    charts = hazards_to_target([view.findings[q] for q in view.step.quantities])
    places = st.columns(len(charts), gap="medium") if across else [st.container() for _ in charts]
    for number, (place, (arm, content)) in enumerate(zip(places, charts.items(), strict=True)):
        with place:
            text.heading(f"Arm: {arm}", 3)
            room.chart(content, f"hazard-{number}")
            if verdict:
                answer = said.verdict(arm, verdict)
                is_asked = arm in said.asked(verdict)
                blank = (
                    "Not answered yet."
                    if is_asked
                    else "This is the comparator, so the question does not apply."
                )
                text.notice(answer or blank, "good" if answer else "info")
    if not room.shared:
        text.say(next(iter(charts.values())).summary, style="quiet")


def _points(said: SideBySide, item: ChecklistItem) -> list[str]:
    points = []
    for topic in item.topics:
        for point, cell in said.on(topic):
            if topic in FACTOR_TOPICS or len(item.topics) <= 1:
                label = phrases.point_label(point, cell.survival.arm)
            else:
                label = f"{TOPICS[topic]} ({phrases.arms_of(point, cell.survival.arm)})"
            points.append(f"{label}: {point.text}")
    return points or ([] if item.verdict else ["The points that you make will appear here."])
