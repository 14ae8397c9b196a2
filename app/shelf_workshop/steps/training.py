"""The lessons, led by the facilitator or at each expert's own pace."""

import streamlit as st

from shelf_workshop.charts.lessons import picture
from shelf_workshop.charts.spec import Table
from shelf_workshop.desk import Desk
from shelf_workshop.steps.base import StepPages
from shelf_workshop.widgets import lessons, text
from shelf_workshop.widgets.charts import chart
from shelf_workshop.widgets.console import trained
from shelf_workshop.widgets.room import Room
from shelf_workshop.workshop.commands import meeting
from shelf_workshop.workshop.events import Place
from shelf_workshop.workshop.meeting.lessons import LESSONS, other_outcomes
from shelf_workshop.workshop.privacy.views import View


class TrainingPages(StepPages):
    """The pages of the step at which the experts are trained."""

    tally_verb = "finished"

    def console(self, desk: Desk) -> None:
        """Draw any lesson being led, and a table of each expert's progress in the training."""
        view = desk.view
        if view.part in LESSONS:
            _led_lesson(desk, view.part)
        elif desk.leads:
            text.say("To lead the lessons yourself, choose one under “On the shared screen”.")
        members = desk.console.panel

        def mark(name: str, position: int) -> str:
            progress = members[position].lessons.get(name)
            if progress and progress.passed:
                return "✓"
            if name in members[position].learnt:
                return "Trained elsewhere"
            return "In progress" if progress else "–"

        rows = [
            [LESSONS[name].title, *(mark(name, i) for i in range(len(members)))]
            for name in view.course
        ]
        text.table(Table(["Lesson", *(member.person.name for member in members)], rows))
        trained.external_training(desk)

    def screen(self, room: Room) -> None:
        """Draw the lesson being led, or else the list of lessons, on the shared screen."""
        view = room.view
        if view.part not in LESSONS:
            text.say(
                "Please work through these short lessons, on your page or your form.", style="large"
            )
            text.bullets(LESSONS[name].title for name in view.course)
            return
        lesson = LESSONS[view.part]
        setting = lesson.start if view.setting is None else view.setting
        words, drawing = room.sides(1, 1)
        with words:
            for paragraph in lesson.paragraphs:
                text.say(paragraph)
            asked = (findings.quantity for findings in view.findings.values())
            text.say(other_outcomes(view.part, asked), style="quiet")
            text.notice(lesson.question, lead="A question for you:")
        with drawing:
            text.say(lesson.settings[setting], lesson.control)
            drawn = picture(view.part, setting)
            room.chart(drawn, "lesson")
            text.say(drawn.summary)

    def expert(self, desk: Desk, room: Room) -> None:
        """Draw the lesson being led, or else the self-paced course, on an expert's page."""
        if desk.view.part in LESSONS:
            lessons.lesson(desk, desk.view.part)
        else:
            lessons.course(desk)

    def prompt(self, view: View) -> str | None:
        """Return the facilitator's suggested words for a led lesson or for self-paced training."""
        if view.part in LESSONS:
            return (
                "I will try a few settings, so please watch how the picture changes. Then answer "
                "this lesson's question on your own page or form."
            )
        return (
            "Please work through any lessons that you have not yet done, on your own page or form. "
            "If anything is unclear, just ask me."
        )

    def screen_title(self, view: View) -> str:
        """Return the shared screen's title: that of the lesson being led, or else the stage's."""
        return LESSONS[view.part].title if view.part in LESSONS else view.step.stage.title

    def screen_status(self, view: View) -> str:
        """Return the led lesson's place in the course, or else how many experts have finished."""
        if view.part in LESSONS:
            return lessons.position(view, view.part)
        return super().screen_status(view)


def _led_lesson(desk: Desk, name: str) -> None:
    view, lesson = desk.view, LESSONS[name]
    setting = lesson.start if view.setting is None else view.setting
    if desk.leads:
        desk.choice(
            st.radio,
            lesson.control,
            f"led-{name}",
            dict(enumerate(lesson.settings)),
            setting,
            lambda chosen: meeting.move(Place(step=view.step.id, part=name, setting=chosen)),
            horizontal=True,
        )
    drawn = picture(name, setting)
    chart(drawn, "lesson", height=220)
    text.say(drawn.summary)
    text.say(next(option.text for option in lesson.options if option.right), lesson.question)
