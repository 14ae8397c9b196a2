"""An expert's page: one task at a time, following the meeting."""

import streamlit as st

from app.desk import Desk
from app.widgets import lessons, navigation, refusals, text
from app.widgets.entry import answer_form, entry
from app.widgets.follow import follow
from app.widgets.forms import Form
from app.widgets.joining import declaration
from app.widgets.room import Room
from elicitation_core.report import phrases
from elicitation_core.workshop.commands import agreeing, judging
from elicitation_core.workshop.findings import Answer, Attempt, Findings
from elicitation_core.workshop.lessons import LESSONS
from elicitation_core.workshop.quantities import Quantity

SECTIONS = {"now": "Now", "evidence": "Evidence", "training": "Training", "answers": "Answers"}
PROMISE = (
    "The record will list your name, expertise and interests. Your answers and comments appear "
    "only under a letter, and nothing that is circulated ties your name to it. In the meeting you "
    "may be asked to explain your numbers aloud, and the facilitator and recorder know whose they "
    "are."
)


def page(desk: Desk) -> None:
    view, me = desk.view, desk.me
    text.begin_page("Your workshop page")
    moment = _moment(desk)
    navigation.reset_when_changed("section", moment)
    follow(desk, f"{moment}{st.query_params.get('lesson')}{me.person.declared}")
    text.banner(view.title, me.person.name + (f" · Expert {me.letter}" if me.letter else ""))
    with refusals.never_lost():
        if not me.person.declared:
            _join(desk)
            return
        section = navigation.tabs("section", SECTIONS)
        with st.container(key=f"section-{section}"):
            {"now": _now, "evidence": _evidence, "training": lessons.course, "answers": _answers}[
                section
            ](desk)


def _moment(desk: Desk) -> str:
    """Changes whenever there is something new for this expert to look at."""
    view = desk.view
    if _owes_answers(desk):
        return _next_question(desk).quantity.id
    progress = (view.current.revealed, view.current.on_table) if view.step.quantity else ()
    answers = sum(len(task.history.versions) for task in desk.me.tasks.values())
    return f"{view.step.id}{view.part}{progress}{answers}"


def _owes_answers(desk: Desk) -> bool:
    """Unanswered questions come first, unless the meeting is at a step that leads up to them."""
    view = desk.view
    before_meeting = view.own_time and view.step.kind == "prepare"
    return bool(desk.me.outstanding) and (before_meeting or not view.early)


def _next_question(desk: Desk) -> Findings:
    """A question that is half answered is finished first, even if an earlier one is sent back."""
    waiting = [desk.view.findings[q] for q in desk.me.outstanding]
    return next((f for f in waiting if answer_form(desk, desk.me, f.quantity).is_begun), waiting[0])


def _join(desk: Desk) -> None:
    text.heading("Welcome", 1)
    if desk.view.purpose:
        text.say(desk.view.purpose)
    text.notice(PROMISE, lead="What others will see.")
    declaration(desk, desk.me, "Join the workshop", primary=True)


def _now(desk: Desk) -> None:
    view, me = desk.view, desk.me
    if view.pause is not None:
        text.notice(view.pause or "Everything so far is saved.", lead="The meeting is adjourned.")
    if _owes_answers(desk):
        if view.early and me.lessons_passed < len(view.course):
            _train_first(desk)
            return
        _first_answer(desk, _next_question(desk))
        return
    if view.pause is not None:
        return
    room, step = Room(view), view.step
    if step.quantity:
        text.heading(step.stage.title, 1, above=view.current.quantity.name)
    room.notes()
    match step.kind:
        case "prepare" if view.own_time:
            _submitted(desk)
        case "prepare":
            text.heading("You have joined", 1)
            text.say(
                "This page will follow the meeting once it starts. You can close it and come "
                "back through your link. Meanwhile, the training takes about fifteen minutes."
            )
            navigation.go_button("Go to the training", "section", "training", "train", primary=True)
        case "evidence":
            findings = view.findings[str(view.part)]
            text.heading("The evidence", 1, above=findings.quantity.name)
            room.evidence(findings)
        case "training" if view.part in LESSONS:
            lessons.lesson(desk, view.part)
        case "training":
            lessons.course(desk)
        case "judge" if step.quantity is None:
            _submitted(desk)
        case "judge":
            _own_feedback(desk)
            _revision(desk, room)
        case "hazard":
            room.hazard()
        case "reveal":
            room.reveal()
            if view.current.revealed:
                _own_feedback(desk)
                room.reasons()
        case "disagreements":
            room.disagreements()
            room.reasons()
        case "agree":
            room.agree()
            if attempt := view.current.attempt:
                _response(desk, attempt)
        case "record":
            text.heading("Thank you", 1)
            room.results()
            text.say("The workshop is over, and you can close this page.")


def _train_first(desk: Desk) -> None:
    text.heading("First, the training", 1)
    text.say(
        f"You have done {desk.me.lessons_passed} of {len(desk.view.course)} short lessons. The "
        "questions open when you have done them all. You can stop and come back at any time."
    )
    navigation.go_button("Go to the training", "section", "training", "train", primary=True)


def _question(desk: Desk, findings: Findings) -> None:
    view, quantity = desk.view, findings.quantity
    number = list(view.findings).index(quantity.id) + 1
    text.heading(quantity.name, 1, above=f"Question {number} of {len(view.findings)}")
    text.say(quantity.definition)
    if view.population:
        text.say(view.population, "The population:")
    if findings.evidence:
        with navigation.folded(
            "The trial's results for this arm", f"trial-{quantity.id}"
        ) as is_open:
            if is_open:
                Room(view).evidence(findings)


def _first_answer(desk: Desk, findings: Findings) -> None:
    me, quantity = desk.me, findings.quantity
    with st.container(key="before-question"):
        if saved := [q for q, task in me.tasks.items() if task.history.current]:
            _receipt(desk, desk.view.findings[saved[-1]].quantity)
        Room(desk.view).notes()
        if message := me.tasks[quantity.id].sent_back:
            text.notice(message, "warning", "The facilitator asks you, in private, to look again:")
        elif me.tasks[quantity.id].asked_again:
            text.notice(
                "Your earlier answer has been set aside. Please read it again and answer afresh.",
                "warning",
                "The facilitator has changed this question.",
            )
    _question(desk, findings)
    entry(desk, me, findings)


def _in_words(answer: Answer, quantity: Quantity) -> str:
    if answer.statement is None:
        return "you declined this question."
    return f"{answer.statement.in_words(quantity.scale)}."


def _receipt(desk: Desk, quantity: Quantity) -> None:
    """Read back from the workshop's own record, not from the form."""
    if answer := desk.me.tasks[quantity.id].history.current:
        text.notice(_in_words(answer, quantity), "good", f"Saved for “{quantity.name}”:")


def _submitted(desk: Desk) -> None:
    all_findings = desk.view.findings.values()
    for findings in all_findings:
        if answer_form(desk, desk.me, findings.quantity).is_begun:
            _question(desk, findings)
            entry(desk, desk.me, findings)
            return
    text.heading("Your answers are in", 1)
    text.say("Please do not discuss them yet. This page will move on with the meeting.")
    for findings in all_findings:
        _receipt(desk, findings.quantity)
        answer_form(desk, desk.me, findings.quantity).opener("Change this answer")


def _own_feedback(desk: Desk) -> None:
    findings = desk.view.current
    statement = desk.me.tasks[findings.quantity.id].history.statement
    if findings.scenario and statement and (survival := findings.quantity.survival):
        feedback = phrases.own_feedback(findings.scenario, statement, survival)
        text.notice("\n".join(feedback), lead="For you:")


def _revision(desk: Desk, room: Room) -> None:
    findings = desk.view.current
    quantity, task = findings.quantity, desk.me.tasks[findings.quantity.id]
    form = answer_form(desk, desk.me, quantity)
    with st.container(key="revision"):
        if form.is_begun:
            entry(desk, desk.me, findings)
        elif task.history.decided(desk.view.step.stage.round):
            _receipt(desk, quantity)
            form.opener("Revise my answer")
        else:
            assert task.history.current
            text.say(_in_words(task.history.current, quantity), "Your answer:")
            text.say("You need not change it. If you do, both versions are kept.")
            with st.container(horizontal=True):
                desk.button("Keep my answer", f"keep-{quantity.id}", judging.keep(quantity.id))
                form.opener("Revise my answer")
    room.reveal()
    room.reasons()


def _response(desk: Desk, attempt: Attempt) -> None:
    findings = desk.view.current
    quantity, response = findings.quantity.id, desk.me.tasks[findings.quantity.id].response
    form = Form(desk, f"objection-{quantity}-{attempt.number}")
    if findings.closure:
        text.notice(f"{phrases.acceptance(findings)}.", "good", "This is the agreed result.")
    else:
        text.heading("Is this a fair picture of what RIO would believe?")
    if response:
        said = "you accept it." if response.accepts else f"you object. {response.comment}"
        text.notice(said, "good", "Saved:")
    if form.is_begun:
        form.passage("comment", "What seems wrong? The record will give this under your letter.")
        form.submit(
            "Send my objection",
            lambda: agreeing.respond(quantity, attempt.number, False, form["comment"]),
            primary=True,
        )
        form.cancel()
    elif desk.me.letter in findings.respondents and not (findings.closure and response):
        with st.container(horizontal=True):
            if not (response and response.accepts):
                accept = agreeing.respond(quantity, attempt.number, True)
                desk.button("I accept it", form.key("accept"), accept, primary=not response)
            form.opener("I object")


def _evidence(desk: Desk) -> None:
    view = desk.view
    text.heading("The evidence", 1)
    if view.population:
        text.say(view.population, "The population:")
    if not view.findings:
        text.say(
            "The questions and any trial results will be here once the facilitator opens them."
        )
    for findings in view.findings.values():
        text.heading(findings.quantity.name)
        text.say(findings.quantity.definition)
        Room(view).evidence(findings)


def _answers(desk: Desk) -> None:
    text.heading("Your answers", 1)
    histories = {q: task.history for q, task in desk.me.tasks.items() if task.history.versions}
    if not histories:
        text.say("Each answer that you submit will be listed here.")
    for q, history in histories.items():
        quantity = desk.view.findings[q].quantity
        text.heading(quantity.name)
        text.bullets(
            f"Version {number}: {_in_words(answer, quantity)}"
            for number, answer in enumerate(history.versions, 1)
        )
        text.say(history.versions[-1].rationale, "Your reasons:")
    with st.expander("Your name, expertise and interests", key="own-details"):
        text.say(PROMISE, style="quiet")
        declaration(desk, desk.me, "Save my details")
