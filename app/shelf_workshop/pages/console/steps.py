"""The console at each of the simpler steps."""

import streamlit as st

from elicitation_core.numbers import count, listed
from shelf_workshop.charts.lessons import picture
from shelf_workshop.charts.spec import Table
from shelf_workshop.desk import Desk
from shelf_workshop.documents.sections.scores import FEW_SEEDS
from shelf_workshop.documents.wording import phrases
from shelf_workshop.files.shelf_panels import layouts_for
from shelf_workshop.pages.console import (
    answers,
    approval,
    export,
    interviews,
    panel,
    results,
    scenario,
)
from shelf_workshop.pages.console.rio.table import conflict
from shelf_workshop.pages.console.scores import rule, seeding
from shelf_workshop.pages.console.setup import importing, rounds
from shelf_workshop.widgets import navigation, text
from shelf_workshop.widgets.charts import chart
from shelf_workshop.widgets.discussion import written_discussion
from shelf_workshop.widgets.forms import Form
from shelf_workshop.widgets.room import Room
from shelf_workshop.workshop.commands import meeting
from shelf_workshop.workshop.events import Place
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.meeting.lessons import LESSONS
from shelf_workshop.workshop.queries.agenda import needs_scenario

FINAL = "Everyone will see them. It cannot be undone."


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
    if survival := [q for q, f in desk.view.findings.items() if needs_scenario(f.quantity)]:
        chosen = all(console.backstage[q].scenario for q in survival)
        tasks.append(("Choose each scenario (this can wait until the reveal)", "setup", chosen))
        tasks.append(("Add a practice exercise", "setup", console.exercise is not None))
    if desk.view.protocol.aggregation == "performance":
        seeded = sum(findings.quantity.seed for findings in desk.view.findings.values())
        tasks.append((f"Add about {FEW_SEEDS} seed questions", "setup", seeded >= FEW_SEEDS))
        tasks.append(("Record the rule for weighting the experts", "scores", bool(console.rule)))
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
        interviews.section(desk)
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


def _closed_questions(desk: Desk) -> None:
    view = desk.view
    closed = [q for q in view.step.quantities if q not in desk.console.open_questions]
    if names := [f"“{view.findings[q].quantity.name}”" for q in closed]:
        text.notice(
            f"This round is over for {listed(names)}. To let the experts revise such an answer, go "
            "on to the last round that was held for it."
        )


def _importing(desk: Desk) -> None:
    number, findings = desk.view.step.stage.round, desk.view.findings
    asked = {q: findings[q].quantity for q in desk.console.open_questions}
    by_quantiles = {q: about.name for q, about in asked.items() if layouts_for(about.method)}
    with navigation.folded("Import this round from a file", "round-file") as is_open:
        if is_open and by_quantiles:
            form = Form(desk, "round-file", quantity=next(iter(by_quantiles)))
            form.select("quantity", "A file from the SHELF R apps, for", by_quantiles)
            importing.judgements(desk, asked[form["quantity"]], number)
        if is_open and len(by_quantiles) < len(asked):
            rounds.section(desk, number)


def judge(desk: Desk) -> None:
    if tally := desk.view.tally:
        st.progress(tally[0] / max(1, tally[1]), f"{tally[0]} of {tally[1]} have finished")
    with st.container(key="doubts"):
        _closed_questions(desk)
        answers.suspicious(desk)
    with st.container(key="importing"):
        if desk.leads and not desk.is_practice:
            _importing(desk)
    interviews.section(desk)
    answers.by_name(desk)
    if desk.view.step.stage.band and desk.leads:
        _scenario(desk, desk.view.current)
    elif desk.view.step.quantity:
        Room(desk.view).reveal()


def reveal(desk: Desk) -> None:
    findings = desk.view.current
    if findings.revealed:
        Room(desk.view).reveal()
        if (band := findings.scenario) and findings.statements:
            rows = [[who, phrases.feedback(band, s)] for who, s in findings.statements.items()]
            text.table(Table(["Expert", "Scenario feedback, also on their own page"], rows))
    else:
        _revealing(desk)
    answers.by_name(desk)


def _revealing(desk: Desk) -> None:
    step, obstacle = desk.view.step, desk.console.reveal_obstacle
    if not desk.leads:
        text.say("The facilitator is about to reveal the judgements.")
        return
    desk.gated(
        "Reveal the judgements", f"reveal-{step.id}", meeting.reveal(step.id), obstacle, FINAL
    )
    answers.suspicious(desk)
    for findings in map(desk.view.findings.__getitem__, step.quantities):
        if needs_scenario(findings.quantity):
            if step.quantity is None:
                text.heading(findings.quantity.name, 3)
            _scenario(desk, findings)


def _scenario(desk: Desk, findings: Findings) -> None:
    unchosen = desk.console.backstage[findings.quantity.id].scenario is None
    scenario.chooser(desk, findings, unfolded=unchosen)


def feedback(desk: Desk) -> None:
    view, room = desk.view, Room(desk.view)
    if view.part is None:
        _revealing(desk)
    else:
        if desk.leads and desk.console.may_add_round:
            aside = "Do this while views are still changing. Otherwise go on to the results."
            desk.gated("Run another round", "add-round", meeting.add_round(), None, aside, False)
        text.heading(view.current.quantity.name, 3)
        room.round_feedback()
        room.reasons()
        if view.step.stage.written:
            written_discussion(desk, room)
    answers.by_name(desk)


def aggregate(desk: Desk) -> None:
    if desk.view.part:
        text.heading(desk.view.current.quantity.name, 3)
        Room(desk.view).result()
        if result := desk.view.current.result:
            conflict(desk, result.outcomes[0].proposal.distribution)
    rule.computing(desk)
    answers.by_name(desk)


def seeds(desk: Desk) -> None:
    if desk.view.part:
        text.heading(desk.view.current.quantity.name, 3)
        Room(desk.view).seed()
    seeding.revealing(desk)


def disagreements(desk: Desk) -> None:
    room = Room(desk.view)
    room.disagreements()
    room.reasons()
    answers.by_name(desk)
    if not desk.view.notes:
        text.say("End with a recap: write it as a note, and put it on the screen.", style="quiet")


def record(desk: Desk) -> None:
    if not desk.console.aggregate_obstacle:
        rule.computing(desk)
    Room(desk.view).results()
    with st.container(horizontal=True):
        if any(f.quantity.survival and f.result for f in desk.view.findings.values()):
            navigation.go_button("Choose the survival models", "section", "model", "to-model")
        navigation.go_button("Answer the checklist", "section", "checklist", "to-checklist")
    approval.section(desk)
    export.downloads(desk)
    results.section(desk)
