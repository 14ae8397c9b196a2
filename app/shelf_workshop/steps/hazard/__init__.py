"""The discussion of how an arm's hazard may change."""

from shelf_workshop.charts import survival
from shelf_workshop.desk import Desk
from shelf_workshop.documents.wording import phrases
from shelf_workshop.steps.base import StepPages
from shelf_workshop.steps.hazard import checklist
from shelf_workshop.widgets import screenful, text
from shelf_workshop.widgets.charts import chart
from shelf_workshop.widgets.room import Room
from shelf_workshop.workshop.meeting.hazard import (
    CHECKLIST,
    FACTOR_TOPICS,
    TOPICS,
    Discussion,
    Topic,
)
from shelf_workshop.workshop.privacy.views import View

# What the shared screen has for hazard points: lines, and characters in a line.
POINT_LINES, POINT_WIDTH = 15.5, 68


class HazardPages(StepPages):
    def console(self, desk: Desk) -> None:
        checklist.step(desk)

    def screen(self, room: Room) -> None:
        findings, item = room.view.current, CHECKLIST[str(room.view.part)]
        discussion = findings.hazard
        assert discussion and findings.evidence and findings.quantity.survival
        text.say(item.prompt, f"{item.title}.", "large")
        said, seen = room.sides(3, 2)
        with said:
            if item.verdict:
                text.say(discussion.question(item.verdict))
                if verdict := discussion.verdict(item.verdict):
                    text.notice(verdict, "good", "The group's answer:")
            lines = POINT_LINES - room.note_lines - (3.4 if item.verdict else 0)
            for topic in item.topics:
                _points(room, discussion, topic, lines / len(item.topics) - 1.4)
        with seen:
            content = survival.hazards(findings.evidence, findings.quantity.survival)
            chart(content, "hazard", room.shared, room.height(420))
            text.say(content.summary, style="quiet")

    def expert(self, desk: Desk, room: Room) -> None:
        self.screen(room)

    def prompt(self, view: View) -> str | None:
        return CHECKLIST[str(view.part)].prompt


def _points(room: Room, discussion: Discussion, topic: Topic, lines: float) -> None:
    points = discussion.on(topic)
    if points or topic in FACTOR_TOPICS:
        text.heading(TOPICS[topic], 3)
        items = [": ".join(filter(None, [phrases.point_label(p), p.text])) for p in points]
        if room.shared and items:
            items = screenful.latest(items, lines, POINT_WIDTH)
        text.bullets(items or ["Points appear here as they are written down."])
