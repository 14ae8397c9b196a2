"""The shared screen: no controls, and readable in a compressed 1280x720 video call."""

import streamlit as st

from shelf_workshop.charts.lessons import picture
from shelf_workshop.desk import Desk
from shelf_workshop.widgets import lessons, relations, text
from shelf_workshop.widgets.charts import chart
from shelf_workshop.widgets.follow import follow
from shelf_workshop.widgets.room import Room
from shelf_workshop.workshop.meeting.lessons import LESSONS
from shelf_workshop.workshop.privacy.views import View

# About how many characters of definitions fit on the screen.
DEFINITIONS_ROOM = 1400
STYLE = """
html { font-size: 21px !important; }
[data-testid="stMainBlockContainer"] { padding: 0.6rem 1.5rem 0 !important; }
[data-testid="stVerticalBlock"] { gap: 0.45rem; }
h1.sw { font-size: 1.45rem; }
p.sw, ul.sw li { line-height: 1.35; }
table.sw { font-size: 1.15rem; }
"""


def page(desk: Desk) -> None:
    view = desk.active.view
    text.begin_page("Shared screen", wide=True, style=STYLE)
    follow(desk, view.step.id)
    text.banner(view.title, _status(view))
    if view.pause is not None:
        text.heading("The meeting is adjourned", 1)
        text.say(view.pause or "Everything so far is saved.", style="large")
        return
    room, step = Room(view, shared=True), view.step
    text.heading(_title(view), 1)
    room.notes()
    match step.kind:
        case "prepare":
            text.say("Please open the personal link that you were sent.", style="large")
            text.say(view.purpose)
        case "evidence":
            room.evidence(view.findings[str(view.part)])
        case "training":
            _training(view)
        case "judge" if step.stage.round == 1:
            _questions(view)
        case "judge" if step.quantity is None:
            text.say("On your own page, keep or revise each answer, in private.", style="large")
        case "judge":
            text.say("On your own page, keep your answer or revise it. Either is fine.")
            room.band() if step.stage.band else room.group(490)
        case "relate":
            relations.in_the_room(view, shared=True)
        case "feedback":
            room.round_feedback()
        case "aggregate":
            room.result()
        case "answers":
            room.seed()
        case "hazard":
            room.hazard()
        case "reveal":
            room.reveal()
        case "disagreements":
            room.disagreements()
        case "agree":
            room.agree()
        case "outcome":
            room.outcome()
        case "record":
            room.results()


def _title(view: View) -> str:
    step = view.step
    if step.kind == "training" and view.part in LESSONS:
        return LESSONS[view.part].title
    if step.relation:
        return f"{step.stage.title}: {view.relations[step.relation].relation.name}"
    if step.quantity or view.part in view.findings:
        return f"{step.stage.title}: {view.current.quantity.name}"
    return {"prepare": "Welcome", "record": "Thank you"}.get(step.kind, step.stage.title)


def _status(view: View) -> str:
    if view.step.kind == "training" and view.part in LESSONS:
        return lessons.position(view, view.part)
    if view.step.kind == "agree" and view.current.closure:
        return "Closed" if view.current.closure.reason else "Agreed"
    if view.tally:
        verb = {"training": "finished", "agree": "responded"}.get(view.step.kind, "answered")
        return f"{view.tally[0]} of {view.tally[1]} have {verb}"
    return ""


def _training(view: View) -> None:
    if view.part not in LESSONS:
        text.say("Please work through these short lessons on your own page.", style="large")
        text.bullets(LESSONS[name].title for name in view.course)
        return
    lesson = LESSONS[view.part]
    setting = lesson.start if view.setting is None else view.setting
    words, drawing = st.columns(2, gap="medium")
    with words:
        for paragraph in lesson.paragraphs:
            text.say(paragraph)
        text.notice(lesson.question, lead="On your own page:")
    with drawing:
        text.say(lesson.settings[setting], lesson.control)
        drawn = picture(view.part, setting)
        chart(drawn, "lesson", shared=True, height=380)
        text.say(drawn.summary)


def _questions(view: View) -> None:
    text.say("Please answer on your own page, without conferring.", style="large")
    if view.population:
        text.say(view.population, "The population:")
    everything = list(view.findings.values())
    asked = [f.quantity for f in [f for f in everything if not f.revealed] or everything]
    if sum(len(quantity.definition) + 150 for quantity in asked) > DEFINITIONS_ROOM:
        text.say(f"There are {len(asked)} questions. Your page gives them one at a time.")
        return
    for quantity in asked:
        text.say(quantity.definition, f"{quantity.name}.")
