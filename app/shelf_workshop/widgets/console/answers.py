"""The experts' answers by name, which only the facilitator and recorder may see."""

from collections.abc import Iterator
from functools import partial

import streamlit as st

from shelf_workshop.charts.spec import Table
from shelf_workshop.desk import Desk
from shelf_workshop.presentation import interview
from shelf_workshop.presentation.answers import reasons
from shelf_workshop.widgets import navigation, relations, text
from shelf_workshop.widgets.console.attention import Item
from shelf_workshop.widgets.console.subpanels import room_of
from shelf_workshop.widgets.entry import answer_form, entry
from shelf_workshop.widgets.forms import Form
from shelf_workshop.widgets.joining import declaration_form
from shelf_workshop.workshop.commands import judging
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.meeting.interview import asks_hazard
from shelf_workshop.workshop.privacy.views import ExpertView
from shelf_workshop.workshop.questions.quantities import Quantity

PHONE = "phone"


def by_name(desk: Desk) -> None:
    """Draw a collapsed, private table of each named expert's answers to this step's questions.

    Nothing is sent to the browser until it is opened. The facilitator can also send an answer back.
    """
    view = desk.view
    with navigation.folded("Answers by name (private)", f"names-{view.step.id}") as is_open:
        if not is_open:
            return
        for quantity in view.step.quantities:
            findings = view.findings[quantity]
            text.heading(findings.quantity.name, 3)
            rows = [row for member in desk.console.panel for row in _rows(member, findings)]
            text.table(Table(["Expert", *findings.quantity.method.header, "Reasons"], rows))
        if desk.leads:
            _send_back(desk)


def _rows(member: ExpertView, findings: Findings) -> list[list[str]]:
    """Return a row for the answer that counts, and another for any that came too late."""
    task = member.tasks[findings.quantity.id]
    name = member.person.name + (f" ({member.letter})" if member.letter else "")
    blank = ["–"] * len(findings.quantity.method.header)
    rows = []
    for answer, status in ((task.history.current, ""), (task.history.uncounted, "Not counted. ")):
        if answer and answer.statement:
            cells = answer.statement.cells(findings.quantity.scale)
            rows.append([name, *cells, status + reasons(answer)])
        elif answer:
            rows.append([name, *blank, f"{status}Declined. {answer.rationale}"])
    return rows or [[name, *blank, "Sent back" if task.sent_back else "No answer yet"]]


def _send_back(desk: Desk) -> None:
    """Draw the form for sending an answer back to its expert, with a private message."""
    view = desk.view
    answers = {
        f"{member.id} {quantity}": f"{member.person.name}, {view.findings[quantity].quantity.name}"
        for member in desk.console.panel
        for quantity in view.step.quantities
        if member.tasks[quantity].history.has_answered and not member.tasks[quantity].is_fixed
    }
    if not answers:
        return
    form = Form(desk, "send-back")
    form.select("answer", "Send an answer back, in private", answers)
    if form["answer"]:
        message_field(form)
        expert, quantity = form["answer"].split()
        form.submit("Send it back", lambda: judging.send_back(expert, quantity, form["message"]))


def message_field(form: Form) -> None:
    """Draw the field for the message with which an answer is sent back."""
    form.passage(
        "message",
        "Message for that expert",
        placeholder="Say what may have been misunderstood, without suggesting any values.",
    )
    text.say(
        "The expert will see your message on their own page. If they use forms, email them a new "
        "one from “Forms”.",
        style="quiet",
    )


def _step_key(desk: Desk) -> str:
    return f"practice {desk.view.step.id}" if desk.is_practice else desk.view.step.id


def _phone_form(desk: Desk) -> Form:
    """Return the form that holds who is on the phone, which lasts only until the step changes."""
    form = Form(desk, PHONE)
    if form.is_begun and form["step"] != _step_key(desk):
        desk.keep_draft(PHONE, None)
    return form


def enter_for(
    desk: Desk, member: ExpertView, label: str, key: str, quantity: str | None = None
) -> None:
    """Draw a button that opens the form for entering this expert's answers for them."""
    opened = {"expert": member.id, "quantity": quantity, "step": _step_key(desk)}
    st.button(label, key=key, on_click=lambda: Form(desk, PHONE).update(**opened))


def unsubmitted(desk: Desk) -> Iterator[Item]:
    """Yield an item for each answer that was typed for an expert in a form that has now closed."""
    on_the_phone = _phone_form(desk)["expert"]
    for member in desk.console.panel:
        for q, findings in desk.view.findings.items():
            if member.id == on_the_phone and member.tasks[q].round:
                continue
            form = answer_form(desk, member, findings.quantity)
            if form.is_changed:
                ended = "" if member.tasks[q].round else " That round has ended."
                yield Item(
                    form.name,
                    f"Values typed for {member.person.name} have not been submitted.",
                    f"They are for “{findings.quantity.name}”.{ended}",
                    partial(_resume_or_discard, desk, member, q, form),
                )


def _resume_or_discard(desk: Desk, member: ExpertView, quantity: str, form: Form) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        if member.tasks[quantity].round:
            enter_for(desk, member, "Open the form again", form.key("resume"), quantity)
        form.cancel("Discard them")


def by_phone(desk: Desk) -> None:
    """Draw the form in which the facilitator enters answers for the chosen expert."""
    form = _phone_form(desk)
    member = next((m for m in desk.console.panel if m.id == form["expert"]), None)
    if member is None:
        return
    tasks = {q: task for q, task in member.tasks.items() if task.round}
    with st.container(border=True, key=f"phone-{member.id}"):
        text.heading(f"Entering values for {member.person.name}", 3)
        text.say("Read each prompt aloud, away from the other experts.", style="quiet")
        with st.container(key="receipts"):
            if not any(task.history.versions for task in member.tasks.values()):
                text.notice(f"“{interview.OPENING}”", lead="To begin:")
            _show_saved_answers(desk, member)
        if not tasks:
            text.say("No question is open for them now.")
        elif not member.may_judge:
            declaration_form(desk, member, "Save their declaration", primary=True)
        else:
            names = {q: desk.view.findings[q].quantity.name for q in tasks}
            form.select("quantity", "Question", names, placeholder="The next unanswered")
            live = {q: task for q, task in tasks.items() if not task.is_fixed}
            undecided = (q for q, task in live.items() if not task.history.decided(task.round or 0))
            if quantity := form["quantity"] or next(undecided, None):
                _draw_interview(desk, member, desk.view.findings[quantity])
            elif member.to_reflect_on:
                relation = desk.view.relations[member.to_reflect_on[0]].relation
                text.heading(relation.name, 3)
                relations.reflection(desk, member, relation)
            else:
                text.notice(
                    "Every open question has an answer. Choose one above to change it.", "good"
                )
                text.notice(f"“{interview.CLOSING}”", lead="To end:")
        form.cancel("Close this form")


def _show_saved_answers(desk: Desk, member: ExpertView) -> None:
    """Show what the workshop has saved, not what the form holds, to read back to the expert."""
    saved = []
    for q, task in member.tasks.items():
        quantity, answer = desk.view.findings[q].quantity, task.history.last_given
        if answer and task.history.decided(task.round or 0):
            said = answer.in_words(quantity.scale)
            late = " It came too late to count." if task.history.is_uncounted else ""
            saved.append(f"“{quantity.name}”: {said}.{late}")
    if saved:
        text.notice("\n".join(saved), "good", "Saved:")


def _draw_interview(desk: Desk, member: ExpertView, findings: Findings) -> None:
    """Draw the interview script and the answer form for one expert and question."""
    quantity, task = findings.quantity, member.tasks[findings.quantity.id]
    view = desk.view
    text.heading(quantity.name, 3)
    script = interview.script(findings, view.population, asks_hazard(view.protocol, quantity))
    with text.together():
        for number, (part, words) in enumerate(script, 1):
            text.say(f"“{words}”", f"{number}. {part}.")
    if task.history.has_answered:
        if findings.statements and desk.view.step.stage.private:
            text.notice(f"“{interview.AGAIN}”", lead="In this round:")
            room = room_of(desk, member.subpanel, quantity.id)
            room.me = member.letter
            room.round_feedback()
            room.reasons()
        if task.is_fixed:
            text.say(
                "The group has already used these answers, so a new answer will not be counted."
            )
        else:
            text.say("Their saved answer is below. Submitting again replaces it.")
        if not task.history.decided(task.round or 0):
            keep = judging.keep(quantity.id, member.id)
            desk.button("They keep their answer", f"keeps-{member.id}-{quantity.id}", keep)
    entry(desk, member, findings, partial(_offer_change, desk, member))


def _offer_change(desk: Desk, member: ExpertView, other: Quantity) -> None:
    if member.tasks[other.id].round:
        text.say(f"To change “{other.name}” instead, choose it under “Question”.", style="quiet")
