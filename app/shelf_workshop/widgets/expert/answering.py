"""An expert's own answers: giving them, changing them and revising them."""

from functools import partial

import streamlit as st

from elicitation_core.numbers import listed
from shelf_workshop.desk import Desk
from shelf_workshop.presentation import answers as wording
from shelf_workshop.presentation import scores
from shelf_workshop.widgets import text
from shelf_workshop.widgets.entry import answer_form, entry
from shelf_workshop.widgets.expert import question_navigation
from shelf_workshop.widgets.room import Room
from shelf_workshop.workshop.commands import judging
from shelf_workshop.workshop.meeting.findings import Answer, Findings
from shelf_workshop.workshop.meeting.histories import OwnHistory
from shelf_workshop.workshop.questions.asking import Statement
from shelf_workshop.workshop.questions.challenges import conflicts
from shelf_workshop.workshop.questions.quantities import Quantity


def _offer_change(desk: Desk, other: Quantity) -> None:
    """Offer the other answer of a pair that conflict, while it can be changed."""
    if desk.me.tasks[other.id].round:
        number = list(desk.view.findings).index(other.id) + 1
        if st.button(
            f"Change my answer to question {number} instead",
            key=f"instead-{other.id}",
            on_click=partial(question_navigation.go_to, desk, other.id),
        ):
            # The button is inside the form, which would otherwise be redrawn alone.
            st.rerun()


def _question(desk: Desk, findings: Findings) -> None:
    with st.container(key="whole-question"):
        question_navigation.heading(desk, findings)
        with text.together():
            text.say(findings.quantity.definition)
            if desk.view.population:
                text.say(desk.view.population, "The population:", "quiet")
        if findings.evidence:
            with st.container(key="curves-below"):
                text.say("The trial's results are below this form.", style="quiet")
        entry(desk, desk.me, findings, partial(_offer_change, desk))


def first_answer(desk: Desk, findings: Findings) -> None:
    """Draw a question that the expert has yet to answer, below any notices about it."""
    me, quantity = desk.me, findings.quantity
    with st.container(key="before-question"):
        if saved := question_navigation.last_saved(desk):
            _receipt(desk, saved)
        Room(desk.view).notes()
        if message := me.tasks[quantity.id].sent_back:
            text.notice(message, "warning", "The facilitator asks you, in private, to look again:")
        elif me.tasks[quantity.id].asked_again:
            text.notice(
                "Your earlier answer no longer counts. Please read the question again and give a "
                "new answer.",
                "warning",
                "The facilitator has changed this question.",
            )
        _warn_if_too_late(desk, quantity)
        if quantity.id in me.missed:
            leave = partial(question_navigation.leave, desk)
            st.button("Leave this question", key="leave-missed", on_click=leave)
    _question(desk, findings)


def _warn_if_too_late(desk: Desk, quantity: Quantity) -> None:
    task = desk.me.tasks[quantity.id]
    if task.truth_revealed:
        text.notice(
            "The true value for this question has already been revealed. A new answer will be kept "
            "in the record, but will not count."
        )
    elif task.is_fixed:
        text.notice(
            "The group has already finished with this question. A new answer will be kept in the "
            "record, but will count only if the facilitator reopens the result."
        )


def in_words(answer: Answer, quantity: Quantity) -> str:
    """Return an answer's values, or that it was declined, as words addressed to the expert."""
    if answer.statement is None:
        return "you declined this question."
    return f"{answer.statement.in_words(quantity.scale)}."


def _receipt(desk: Desk, quantity: Quantity) -> None:
    """Tell the expert which answer counts, as read back from the workshop and not the form."""
    history = desk.me.tasks[quantity.id].history
    if history.current is None:
        return
    said = in_words(history.current, quantity)
    if history.is_uncounted:
        text.notice(said, lead=f"For “{quantity.name}”, your earlier answer counts:")
    else:
        text.notice(said, "good", f"Saved for “{quantity.name}”:")


def not_counted(desk: Desk) -> None:
    """Warn the expert of any questions on which their last answer came too late to count."""
    late = [q for q, task in desk.me.tasks.items() if task.history.is_uncounted]
    if names := [f"“{desk.view.findings[q].quantity.name}”" for q in late]:
        text.notice(
            "The group had already moved on. The facilitator has been told, and the record lists "
            "your late answer separately.",
            "warning",
            f"Saved for {listed(names)}, but not counted.",
        )


def answer_status(answer: Answer, history: OwnHistory) -> str:
    """Return a phrase for an answer's status, such as ", which counts" or ", replaced"."""
    origin = ", corrected by the facilitator" if answer.corrected else ""
    origin += ", kept from the round before" if answer.kept else ""
    if answer is history.current:
        return f"{origin}, which counts"
    if any(version.answer is answer and not version.counts for version in history.given):
        return ", too late to count"
    return origin + (", sent back" if answer.withdrawn else ", replaced")


def changing(desk: Desk) -> bool:
    """Draw the form of the answer that the expert is changing, and return whether there is one."""
    if findings := question_navigation.open_question(desk):
        _question(desk, findings)
    return findings is not None


def not_submitted(desk: Desk) -> None:
    """Warn the expert of changes that they were still typing when the round closed."""
    for name, findings in desk.view.findings.items():
        task, quantity = desk.me.tasks[name], findings.quantity
        if task.round is not None or not task.history.current:
            continue
        form = answer_form(desk, desk.me, quantity)
        if form.is_changed:
            text.notice(
                f"The meeting has moved on, so your earlier answer counts: "
                f"{in_words(task.history.current, quantity)} Tell the facilitator if it matters.",
                "warning",
                f"Your changes to “{quantity.name}” were not submitted.",
            )
            form.cancel("Discard my changes")


def submitted(desk: Desk) -> None:
    """List the expert's saved first answers, each with a button to change it while they can."""
    text.heading("Your answers are in", 1)
    text.say("Please do not discuss them yet. This page will move on with the meeting.")
    _show_implications(desk)
    for q, findings in desk.view.findings.items():
        if q in desk.me.missed:
            continue
        with st.container(horizontal=True, vertical_alignment="center", key=f"saved-{q}"):
            _receipt(desk, findings.quantity)
            if desk.me.tasks[q].round:
                answer_form(desk, desk.me, findings.quantity).opener("Change this answer")


def _show_implications(desk: Desk) -> None:
    """Say what each pair of answers implies, once."""
    earlier: dict[Quantity, Statement] = {}
    between = []
    for quantity, statement in desk.view.own_statements(desk.me).items():
        for other, conflict in conflicts(quantity, statement, earlier).items():
            text.notice(conflict, "warning", f"“{other.name}” and “{quantity.name}”.")
        between += wording.differences(quantity, statement, earlier)
        earlier[quantity] = statement
    if between:
        text.heading("What your answers say about the treatments", 3)
        text.bullets(between)
        text.heading("Your saved answers", 3)


def own_feedback(desk: Desk, findings: Findings) -> None:
    """Tell the expert how their counted answer compares with the scenario band and the trial."""
    statement = desk.me.tasks[findings.quantity.id].history.statement
    if findings.scenario and statement and (survival := findings.quantity.survival):
        feedback = wording.feedback_to_expert(findings.scenario, statement, survival)
        if findings.evidence:
            feedback += wording.beyond_the_trial(statement, survival, findings.evidence)
        text.notice("\n".join(feedback), lead="For you:")


def revision(desk: Desk, findings: Findings) -> None:
    """Draw the expert's choice of keeping or revising an answer, or their receipt once made."""
    quantity, task = findings.quantity, desk.me.tasks[findings.quantity.id]
    form = answer_form(desk, desk.me, quantity)
    with st.container(key="revision"):
        if task.round and not task.history.is_uncounted:
            _warn_if_too_late(desk, quantity)
        if task.round is None:
            _receipt(desk, quantity)
        elif form.is_begun:
            with st.container(key="whole-question"):
                entry(desk, desk.me, findings)
        elif task.history.decided(desk.view.step.stage.round):
            _receipt(desk, quantity)
            form.opener("Revise my answer")
        else:
            if task.history.is_uncounted:
                _receipt(desk, quantity)
            elif task.history.current:
                text.say(in_words(task.history.current, quantity), "Your answer:")
            text.say("You do not have to change it. If you do, the record will keep both versions.")
            with st.container(horizontal=True):
                desk.button("Keep my answer", f"keep-{quantity.id}", judging.keep(quantity.id))
                form.opener("Revise my answer")


def own_score(desk: Desk) -> None:
    """Show the expert their own scores on the seeds, if the facilitator has shared them."""
    if desk.me.score:
        said, table = scores.own_score(desk.me.score)
        text.heading("Your own scores, in private")
        text.say(said)
        text.table(table)
