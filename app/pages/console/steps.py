"""The console at each of the simpler steps."""

import streamlit as st

from app.desk import Desk
from app.pages.console import answers, approval, export, panel, results, scenario
from app.widgets import navigation, text
from app.widgets.charts import chart
from app.widgets.room import Room
from elicitation_core.charts.lessons import picture
from elicitation_core.charts.spec import Table
from elicitation_core.numbers import count
from elicitation_core.report import phrases
from elicitation_core.workshop.commands import meeting
from elicitation_core.workshop.events import Place
from elicitation_core.workshop.lessons import LESSONS


def prepare(desk: Desk) -> None:
    if not desk.leads:
        text.say("The facilitator is preparing the workshop. This page will follow the meeting.")
        return
    console, details = desk.console, desk.console.details
    backstage = console.backstage.values()
    tasks = [
        (
            "Describe the purpose, the patients and the recruitment",
            "setup",
            all([details.purpose, details.population, details.recruitment]),
        ),
        (
            "Define what the experts will judge, with trial data for survival",
            "setup",
            bool(backstage),
        ),
        ("Add the experts, at least three, and send their links", "panel", len(console.panel) > 2),
        ("Complete the dossier, and let the experts read it", "dossier", desk.view.dossier_is_open),
    ]
    if survival := [q for q, findings in desk.view.findings.items() if findings.evidence]:
        chosen = all(console.backstage[q].scenario for q in survival)
        tasks.append(("Choose each scenario (this can wait until the reveal)", "setup", chosen))
        tasks.append(("Add a practice exercise", "setup", console.exercise is not None))
    text.heading("Before the meeting", 3)
    first = next((task for task, _, done in tasks if not done), None)
    for number, (task, section, done) in enumerate(tasks):
        with st.container(horizontal=True, vertical_alignment="center", key=f"todo-{number}"):
            label, primary = (
                "Review" if done else "Do this",
                task == first and bool(console.obstacle),
            )
            navigation.go_button(label, "section", section, f"do-{number}", primary)
            text.say(task, "✓" if done else "")
    text.say("“Checklist” has all that TSD 26 recommends, and what is still to do.", style="quiet")
    panel.warnings(desk)
    if waiting := sum(not c.message for member in console.panel for c in member.comments):
        text.notice(f"Under “Dossier”, {count(waiting, 'comment')} from the experts to answer.")
    if desk.view.own_time:
        text.notice("The experts can train and answer in their own time now.", "good")
        answers.suspicious(desk)
        answers.by_name(desk)
        return
    text.say(
        "Experts can join and train as soon as they have their links. They can also give their "
        "first answers before the meeting, if you let them.",
        style="quiet",
    )
    desk.button(
        "Let experts answer in their own time",
        "own-time",
        meeting.open_own_time(),
        disabled=bool(console.obstacle),
    )


def evidence(desk: Desk) -> None:
    Room(desk.view).evidence(desk.view.findings[str(desk.view.part)])


def training(desk: Desk) -> None:
    view = desk.view
    if view.part in LESSONS:
        _led_lesson(desk, view.part)
    elif desk.leads:
        text.say("To lead the lessons yourself, choose one under “On the shared screen”.")
    members = desk.console.panel

    def mark(name: str, position: int) -> str:
        progress = members[position].lessons.get(name)
        return "–" if progress is None else "✓" if progress.passed else "Trying"

    rows = [
        [LESSONS[name].title, *(mark(name, i) for i in range(len(members)))] for name in view.course
    ]
    text.table(Table(["Lesson", *(member.person.name for member in members)], rows))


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


def judge(desk: Desk) -> None:
    if tally := desk.view.tally:
        st.progress(tally[0] / max(1, tally[1]), f"{tally[0]} of {tally[1]} have finished")
    with st.container(key="doubts"):
        answers.suspicious(desk)
    answers.by_name(desk)
    if desk.view.step.quantity:
        Room(desk.view).group()


def reveal(desk: Desk) -> None:
    findings = desk.view.current
    quantity = findings.quantity
    backstage = desk.console.backstage[quantity.id]
    if findings.revealed:
        Room(desk.view).reveal()
        if (band := findings.scenario) and findings.statements:
            rows = [[who, phrases.feedback(band, s)] for who, s in findings.statements.items()]
            text.table(Table(["Expert", "Scenario feedback, also on their own page"], rows))
    elif desk.leads:
        with st.container(horizontal=True, vertical_alignment="center", key="revealing"):
            desk.button(
                "Reveal the judgements",
                f"reveal-{quantity.id}",
                meeting.reveal(quantity.id),
                primary=True,
                disabled=bool(backstage.reveal_obstacle),
            )
            text.say(backstage.reveal_obstacle or "Everyone will see them. It cannot be undone.")
        answers.suspicious(desk)
        if quantity.survival:
            scenario.chooser(desk, findings, unfolded=backstage.scenario is None)
    else:
        text.say("The facilitator is about to reveal the judgements.")
    answers.by_name(desk)


def disagreements(desk: Desk) -> None:
    room = Room(desk.view)
    room.disagreements()
    room.reasons()
    answers.by_name(desk)
    if not desk.view.notes:
        text.say("End with a recap: write it as a note, and put it on the screen.", style="quiet")


def record(desk: Desk) -> None:
    Room(desk.view).results()
    with st.container(horizontal=True):
        if any(f.quantity.survival and f.result for f in desk.view.findings.values()):
            navigation.go_button("Choose the survival models", "section", "model", "to-model")
        navigation.go_button("Answer the checklist", "section", "checklist", "to-checklist")
    approval.section(desk)
    export.downloads(desk)
    results.section(desk)
