"""An expert's own answers: giving them, changing them and revising them."""

import streamlit as st

from elicitation_core.numbers import listed
from shelf_workshop.desk import Desk
from shelf_workshop.documents.sections import scores
from shelf_workshop.documents.wording.answers import beyond_the_trial, feedback_to_expert
from shelf_workshop.widgets import navigation, text
from shelf_workshop.widgets.entry import answer_form, entry
from shelf_workshop.widgets.room import Room
from shelf_workshop.workshop.commands import judging
from shelf_workshop.workshop.meeting.findings import Answer, Findings
from shelf_workshop.workshop.meeting.histories import OwnHistory
from shelf_workshop.workshop.questions.quantities import Quantity


def next_question(desk: Desk) -> Findings:
    """A question that is half answered is finished first, even if an earlier one is sent back."""
    waiting = [desk.view.findings[q] for q in desk.me.outstanding]
    return next((f for f in waiting if answer_form(desk, desk.me, f.quantity).is_begun), waiting[0])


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


def first_answer(desk: Desk, findings: Findings) -> None:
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
        _too_late(desk, quantity)
    _question(desk, findings)
    entry(desk, me, findings)


def _too_late(desk: Desk, quantity: Quantity) -> None:
    if desk.me.tasks[quantity.id].is_fixed:
        text.notice(
            "The meeting has already used the answers to this question. A new one will be kept in "
            "the record, but will count only if the facilitator reopens the result."
        )


def in_words(answer: Answer, quantity: Quantity) -> str:
    if answer.statement is None:
        return "you declined this question."
    return f"{answer.statement.in_words(quantity.scale)}."


def _receipt(desk: Desk, quantity: Quantity) -> None:
    """Read back from the workshop's own record, not from the form."""
    history = desk.me.tasks[quantity.id].history
    if history.current and not history.is_uncounted:
        text.notice(in_words(history.current, quantity), "good", f"Saved for “{quantity.name}”:")


def not_counted(desk: Desk) -> None:
    late = [q for q, task in desk.me.tasks.items() if task.history.is_uncounted]
    if names := [f"“{desk.view.findings[q].quantity.name}”" for q in late]:
        text.notice(
            "The meeting had already used the answers. The facilitator has been told, and the "
            "record lists yours apart.",
            "warning",
            f"Saved for {listed(names)}, but not counted.",
        )


def fate(answer: Answer, history: OwnHistory) -> str:
    if answer is history.counted:
        return ", which stands"
    if answer is history.current:
        return ", too late to count"
    return ", sent back" if answer.withdrawn else ", replaced"


def changing(desk: Desk) -> bool:
    """Draw the answer that is being changed, if one is."""
    for q, findings in desk.view.findings.items():
        if desk.me.tasks[q].round and answer_form(desk, desk.me, findings.quantity).is_begun:
            _question(desk, findings)
            entry(desk, desk.me, findings)
            return True
    return False


def not_submitted(desk: Desk) -> None:
    """Changes that were still being typed when their round closed."""
    for name, findings in desk.view.findings.items():
        task, quantity = desk.me.tasks[name], findings.quantity
        if task.round is not None or not task.history.current:
            continue
        form = answer_form(desk, desk.me, quantity)
        if form.is_changed:
            text.notice(
                f"The meeting has moved on, so your earlier answer stands: "
                f"{in_words(task.history.current, quantity)} Tell the facilitator if it matters.",
                "warning",
                f"Your changes to “{quantity.name}” were not submitted.",
            )
            form.cancel("Discard my changes")


def submitted(desk: Desk) -> None:
    text.heading("Your answers are in", 1)
    text.say("Please do not discuss them yet. This page will move on with the meeting.")
    for q, findings in desk.view.findings.items():
        _receipt(desk, findings.quantity)
        if desk.me.tasks[q].round:
            answer_form(desk, desk.me, findings.quantity).opener("Change this answer")


def own_feedback(desk: Desk, findings: Findings) -> None:
    statement = desk.me.tasks[findings.quantity.id].history.statement
    if findings.scenario and statement and (survival := findings.quantity.survival):
        feedback = feedback_to_expert(findings.scenario, statement, survival)
        if findings.evidence:
            feedback += beyond_the_trial(statement, survival, findings.evidence)
        text.notice("\n".join(feedback), lead="For you:")


def revision(desk: Desk, findings: Findings) -> None:
    quantity, task = findings.quantity, desk.me.tasks[findings.quantity.id]
    form = answer_form(desk, desk.me, quantity)
    with st.container(key="revision"):
        if task.round and not task.history.is_uncounted:
            _too_late(desk, quantity)
        if task.round is None:
            _receipt(desk, quantity)
        elif form.is_begun:
            entry(desk, desk.me, findings)
        elif task.history.decided(desk.view.step.stage.round):
            _receipt(desk, quantity)
            form.opener("Revise my answer")
        else:
            assert task.history.current
            text.say(in_words(task.history.current, quantity), "Your answer:")
            text.say("You need not change it. If you do, both versions are kept.")
            with st.container(horizontal=True):
                desk.button("Keep my answer", f"keep-{quantity.id}", judging.keep(quantity.id))
                form.opener("Revise my answer")


def own_score(desk: Desk) -> None:
    if desk.me.score:
        said, table = scores.own_score(desk.me.score)
        text.heading("Your own scores, in private")
        text.say(said)
        text.table(table)
