"""The experts' answers by name, which only the facilitator and recorder may see."""

from functools import partial
from itertools import chain

import streamlit as st

from elicitation_core.numbers import listed
from shelf_workshop.charts.spec import Table
from shelf_workshop.desk import Desk
from shelf_workshop.presentation import interview
from shelf_workshop.presentation.answers import reasons
from shelf_workshop.widgets import navigation, relations, text
from shelf_workshop.widgets.console.subpanels import room_of
from shelf_workshop.widgets.entry import entry
from shelf_workshop.widgets.forms import Form
from shelf_workshop.widgets.joining import declaration_form
from shelf_workshop.workshop.commands import judging
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.meeting.interview import asks_hazard
from shelf_workshop.workshop.privacy.views import ExpertView
from shelf_workshop.workshop.questions.cells import nested_pairs
from shelf_workshop.workshop.questions.challenges import conflicts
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


def uncounted(desk: Desk) -> None:
    """Warn the team of answers that came too late to count, and say how to count them."""
    remedy = "set the results aside and compute them again"
    if desk.view.protocol.aggregation == "rio":
        remedy = "go to its RIO step, and reopen it or take the pool off the table"
    for quantity, findings in desk.view.findings.items():
        late = [m.person.name for m in desk.console.panel if m.tasks[quantity].history.is_uncounted]
        if late:
            advice = f"To count what they gave, {remedy}. Otherwise the record lists it apart."
            if desk.console.for_team[quantity].truth_revealed:
                advice = "Its true value has been revealed, so the record lists their answer apart."
            lead = f"Too late to count for “{findings.quantity.name}”: {listed(late)}."
            text.notice(advice, "warning", lead)


def warn_of_misunderstandings(desk: Desk) -> None:
    """Warn the team of answers that look like a misunderstanding, without showing them."""
    doubts = {
        "above_trial": "goes above the trial's own upper limit: were those with the event counted?",
        "percent": "is all below 1%: fractions given for percentages?",
        "gap": "is too coarse for a smooth curve: ask for narrower bins?",
    }
    for member in desk.console.panel:
        for quantity in desk.view.step.quantities:
            findings, answer = desk.view.findings[quantity], member.tasks[quantity].history.current
            for name in doubts.keys() & (answer.confirmed if answer else ()):
                text.notice(
                    f"An answer for “{findings.quantity.name}” {doubts[name]} Look under “Answers "
                    "by name”, where you can send it back.",
                    "warning",
                )
    for part, whole in _conflicting(desk):
        text.notice(
            f"An expert's answer for “{part.name}” is above their own for “{whole.name}”, which "
            "cannot be. Look under “Answers by name”, where you can send one back.",
            "warning",
        )


def _conflicting(desk: Desk) -> list[tuple[Quantity, Quantity]]:
    """Return the pairs of endpoints on which any expert's counted answers conflict."""
    view = desk.view
    everything = [findings.quantity for findings in view.findings.values()]
    pairs = (nested_pairs(view.findings[q].quantity, everything) for q in view.step.quantities)
    panel = [view.own_statements(member) for member in desk.console.panel]
    found = []
    for part, whole in dict.fromkeys(chain.from_iterable(pairs)):
        judged_both = [own for own in panel if part in own and whole in own]
        if any(conflicts(part, own[part], {whole: own[whole]}) for own in judged_both):
            found.append((part, whole))
    return found


def _send_back(desk: Desk) -> None:
    """Draw the form for sending an answer back to its expert, with a private message."""
    view = desk.view
    answers = {
        f"{member.id} {quantity}": f"{member.person.name}, {view.findings[quantity].quantity.name}"
        for member in desk.console.panel
        for quantity in view.step.quantities
        if member.tasks[quantity].history.has_answered
    }
    form = Form(desk, "send-back")
    form.select("answer", "Send an answer back, in private", answers)
    if form["answer"]:
        form.passage(
            "message",
            "Message for that expert",
            placeholder="Say what may have been misunderstood, without suggesting any values.",
        )
        expert, quantity = form["answer"].split()
        form.submit("Send it back", lambda: judging.send_back(expert, quantity, form["message"]))


def enter_for(desk: Desk, member: ExpertView, label: str, key: str) -> None:
    """Draw a button that opens the form for entering this expert's answers for them."""
    form = Form(desk, PHONE)
    st.button(label, key=key, on_click=lambda: form.update(expert=member.id, quantity=None))


def by_phone(desk: Desk) -> None:
    """Draw the form in which the facilitator enters answers for the chosen expert."""
    form = Form(desk, PHONE)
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
            text.say("The meeting has used these answers, so a new one will not be counted.")
        else:
            text.say("Their saved answer is below. Submitting again replaces it.")
        if not task.history.decided(task.round or 0):
            keep = judging.keep(quantity.id, member.id)
            desk.button("They keep their answer", f"keeps-{member.id}-{quantity.id}", keep)
    entry(desk, member, findings, partial(_offer_change, desk, member))


def _offer_change(desk: Desk, member: ExpertView, other: Quantity) -> None:
    if member.tasks[other.id].round:
        text.say(f"To change “{other.name}” instead, choose it under “Question”.", style="quiet")
