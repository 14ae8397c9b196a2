"""One grid for the whole panel's values for a quantity, typed or pasted from the call's chat."""

from collections.abc import Iterator

import streamlit as st

from elicitation_core.errors import InputError
from elicitation_core.numbers import count, listed
from shelf_workshop.desk import Desk
from shelf_workshop.files.chat import KEEPS, experts_with_new_values, has_values, parse_chat
from shelf_workshop.presentation.replies import chat_request, doubts
from shelf_workshop.widgets import navigation, refusals, text
from shelf_workshop.widgets.console import unsaved
from shelf_workshop.widgets.entry import answer_form
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import judging
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.commands.relaying import relay
from shelf_workshop.workshop.meeting.findings import Answer
from shelf_workshop.workshop.privacy.views import ExpertView
from shelf_workshop.workshop.questions.challenges import CHECKED, confirmation_field
from shelf_workshop.workshop.questions.quantities import Quantity
from shelf_workshop.workshop.service.correspondence import correspondence_of

NAME_WIDTH, VALUE_WIDTH, REASONS_WIDTH = 110, 62, 250
# A saved row's reasons leave room for its button.
SAVED_REASONS_WIDTH = 190
# A row of more boxes than this runs on to a second line, so each box has its own label.
_ONE_LINE = 6
_MAY_BE_CORRECTED = (
    "A message in the box above may correct these values. Check the row against it, then delete "
    "the message from the box. Until then this row will not be saved."
)


def section(desk: Desk) -> None:
    """Draw the grid in which the facilitator types or pastes every expert's values for a round."""
    panel, view = desk.console.panel, desk.view
    names = {
        q: view.findings[q].quantity.name
        for q in view.step.quantities
        if any(member.tasks[q].round for member in panel)
    }
    if not (desk.leads and names):
        return
    waiting = _waiting_forms(desk)
    for asked in names:
        if asked not in waiting:
            continue
        who = listed([m.person.name for m in panel if m.id in waiting[asked]])
        lead = f"“{names[asked]}” is not saved yet for {who}."
        text.notice("There is a query about their form. Resolve it under “Forms”.", "warning", lead)
    sources: set[str] = set()
    for member in panel:
        for task in member.tasks.values():
            sources.update(version.source for version in task.history.given)
    in_use = view.step.stage.round > 1 and bool(sources & {"form", "grid"})
    with navigation.folded("Enter the whole panel's values", "grid", in_use) as is_open:
        if is_open:
            choice = Form(desk, f"grid-{view.step.id}", quantity=next(iter(names)))
            if len(names) > 1:
                choice.select("quantity", "Question for the grid", names)
            quantity = choice["quantity"] if choice["quantity"] in names else next(iter(names))
            _grid(desk, view.findings[quantity].quantity, waiting.get(quantity, set()))


def _waiting_forms(desk: Desk) -> dict[str, set[str]]:
    """Return the experts whose answer on a form is held with a query, by quantity."""
    waiting: dict[str, set[str]] = {}
    for correspondence in () if desk.is_practice else desk.query(correspondence_of):
        for part in correspondence.parts:
            if part.kind == "answer" and correspondence.held(part):
                waiting.setdefault(part.id, set()).add(correspondence.me.id)
    return waiting


def _grid(desk: Desk, quantity: Quantity, waiting: set[str]) -> None:
    members = [member for member in desk.console.panel if member.tasks[quantity.id].round]
    forms = {m.id: unsaved.row(desk, m, quantity, m.tasks[quantity.id].round or 0) for m in members}
    for member in members:
        # A decision that the expert has made since, on their own page, replaces a pasted "keep".
        if forms[member.id][KEEPS] and not _is_undecided(member, quantity):
            forms[member.id].discard()
    pasted = _paste_box(desk, quantity, members, forms)
    _column_headings(quantity)
    names = {member.id: member.person.name for member in members}
    in_box = experts_with_new_values(pasted["text"], names, quantity)
    for number, member in enumerate(members, 1):
        with st.container(key=f"grid-{member.id}"):
            form, task = forms[member.id], member.tasks[quantity.id]
            saved = task.history.held_in(task.round or 0)
            if saved and not (form["opened"] or unsaved.has_typing(form)):
                _saved_row(form, member, quantity, saved)
            elif form[KEEPS]:
                _keeping_row(form, member, quantity)
            else:
                _editable_row(desk, form, member, quantity, number)
            if member.id in in_box and unsaved.has_typing(form):
                text.notice(_MAY_BE_CORRECTED, "warning")
    key = f"grid-save-{quantity.id}"

    def save() -> None:
        for form in [pasted, *forms.values()]:
            form.collect()
        corrected = experts_with_new_values(pasted["text"], names, quantity)
        given = {m.id: _command(desk, forms[m.id], m, quantity) for m in members}
        ready = {who: command for who, command in given.items() if command and who not in corrected}
        if desk.send(key, lambda: relay("grid", ready)):
            for who in ready:
                forms[who].discard()

    text.say(
        "Before you save, check each answer with its expert in private. Saving records that they "
        "found their ranges equally likely, or agreed with the sentence that you read back. A row "
        "with an unanswered query is not saved.",
        style="quiet",
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Save these answers", key=key, on_click=save)
        _keep_answers_button(desk, quantity, members, [pasted, *forms.values()], waiting)
        if begun := [form for form in [pasted, *forms.values()] if unsaved.has_typing(form)]:
            unsaved.discard_button(desk, "Clear the grid", f"{key}-clear", begun)
    refusals.show(key)


def _column_headings(quantity: Quantity) -> None:
    labels = quantity.method.labels_from_low_to_high(quantity.scale)
    if len(labels) > _ONE_LINE:
        return
    values = [(label, VALUE_WIDTH) for label in labels.values()]
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        for heading, width in [("Expert", NAME_WIDTH), *values, ("Reasons", REASONS_WIDTH)]:
            with st.container(width=width):
                text.say(heading, style="quiet")


def _keep_answers_button(
    desk: Desk, quantity: Quantity, members: list[ExpertView], forms: list[Form], waiting: set[str]
) -> None:
    """Draw a button that keeps the answers of everyone who is not revising theirs."""
    key = f"grid-keep-{quantity.id}"
    pasted, *rows = forms
    present = [(m, row) for m, row in zip(members, rows, strict=True) if not m.absent]

    def undecided(waiting: set[str]) -> Iterator[tuple[ExpertView, str]]:
        for member, row in present:
            reasons = {
                "whose form has a query": member.id in waiting,
                "who is online and can decide there": member.id in desk.connected,
                "whose values you have not saved": unsaved.has_typing(row)
                or answer_form(desk, member, quantity).is_changed,
            }
            if _is_undecided(member, quantity):
                yield member, next((why for why, holds in reasons.items() if holds), "")

    def keep() -> Command:
        # Typing, or a reply taken in on another tab, may have come since the page was drawn.
        for form in forms:
            form.collect()
        if has_values(pasted["text"]):
            raise InputError(
                "The pasted messages may hold a revision. Use them or delete them first."
            )
        found = undecided(_waiting_forms(desk).get(quantity.id, set()))
        return relay("grid", {m.id: judging.keep(quantity.id) for m, why in found if not why})

    def press() -> None:
        desk.send(key, keep)

    found = list(undecided(waiting))
    if keeping := sum(not why for _, why in found):
        label = "All keep" if keeping == len(present) else "The rest keep"
        st.button(f"{label} their answers", key=key, on_click=press)
        refusals.show(key)
        if others := [f"{member.person.name}, {why}" for member, why in found if why]:
            text.say(f"That leaves out {'; '.join(others)}.", style="quiet")


def _paste_box(
    desk: Desk, quantity: Quantity, members: list[ExpertView], forms: dict[str, Form]
) -> Form:
    """Draw the box for pasting chat messages into the grid, and return its form."""
    text.say("Copy this request into the call's chat:", style="quiet")
    is_revision = any((m.tasks[quantity.id].round or 0) > 1 for m in members)
    st.code(chat_request(quantity, is_revision), language=None, wrap_lines=True)
    pasted = unsaved.box(desk, quantity)
    pasted.passage(
        "text",
        "Paste their private messages, or rows from a spreadsheet",
        height="content",
        placeholder="A name, then the values, then the reasons",
    )

    def fill() -> None:
        pasted.collect()
        for form in forms.values():
            form.collect()
        may_keep = [m.id for m in members if _may_keep(forms[m.id], m, quantity)]
        names = {m.id: m.person.name for m in members}
        chat = parse_chat(pasted["text"], names, quantity, may_keep)
        for expert, typed in chat.typed.items():
            forms[expert].retype(**{KEEPS: "", **typed})
        pasted.retype(text="\n".join(chat.unused), unused=len(chat.unused) or None)

    st.button("Fill the grid", key=pasted.key(), on_click=fill)
    if pasted["unused"] and pasted["text"]:
        values = count(len(quantity.method.read({}, quantity.scale).labels), "value")
        keep = ", or by “keep” if they have not revised" if is_revision else ""
        text.notice(
            "The text that is left in the box could not be used. Each message needs the name of an "
            f"expert who can answer now, followed by {values} with no words between them{keep}. "
            "If an expert has corrected their message, type the right values into the grid "
            "yourself.",
            "warning",
        )
    return pasted


def _is_undecided(member: ExpertView, quantity: Quantity) -> bool:
    """Return whether an expert has an earlier answer, and has neither kept nor revised it."""
    task = member.tasks[quantity.id]
    return task.history.has_answered and not task.history.decided(task.round or 0)


def _may_keep(form: Form, member: ExpertView, quantity: Quantity) -> bool:
    """Return whether "keep" can only mean the expert's answer from an earlier round."""
    return _is_undecided(member, quantity) and bool(form[KEEPS] or not unsaved.has_typing(form))


def _keeping_row(form: Form, member: ExpertView, quantity: Quantity) -> None:
    """Draw the row of an expert whose message said "keep", until that is saved."""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        _name_cell(member, quantity)
        text.say("Keeps their answer (not saved yet).", style="quiet")
        st.button("Change", key=form.key("change"), on_click=form.discard, type="tertiary")


def _name_cell(member: ExpertView, quantity: Quantity) -> None:
    task = member.tasks[quantity.id]
    with st.container(width=NAME_WIDTH):
        mark = "✓" if task.history.decided(task.round or 0) else ""
        text.say(member.person.name, "Too late to count:" if task.history.is_uncounted else mark)


def _saved_row(form: Form, member: ExpertView, quantity: Quantity, saved: Answer) -> None:
    """Draw an expert's saved answer under the grid's headings, with a button to change it."""
    method, scale, history = quantity.method, quantity.scale, member.tasks[quantity.id].history
    labels = method.labels_from_low_to_high(scale)
    typed = saved.statement.typed(scale) if saved.statement else {}
    # An answer on narrower bins does not belong under the grid's own.
    fits_columns = bool(typed) and method.read(typed, scale).labels == labels
    source = next(version.source for version in history.given if version.answer is saved)
    is_kept = saved.round != member.tasks[quantity.id].round or saved.kept

    def change() -> None:
        fields = {field: typed[field] for field in labels if fits_columns}
        if fields:
            fields["rationale"] = saved.rationale
        if fields and (view := saved.hazard):
            fields |= {"raising": view.raising, "lowering": view.lowering, "net": view.net}
        form.retype(opened=True, **fields)

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        _name_cell(member, quantity)
        if source == "expert":
            # The grid can open by itself, and what the facilitator has not handled stays folded.
            said = "Kept their answer." if is_kept else "Answered on their own page."
            text.say(said, style="quiet")
        elif saved.statement is None:
            text.say(saved.rationale, "Declined:")
        elif fits_columns and len(labels) <= _ONE_LINE:
            for field in labels:
                with st.container(width=VALUE_WIDTH):
                    text.say("", typed[field])
            with st.container(width=SAVED_REASONS_WIDTH):
                text.say("Kept their answer." if is_kept else saved.rationale, style="quiet")
        else:
            text.say(f"{saved.statement.in_words(scale)}.", "Saved:")
        st.button("Change", key=form.key("change"), on_click=change, type="tertiary")


def _editable_row(
    desk: Desk, form: Form, member: ExpertView, quantity: Quantity, number: int
) -> None:
    """Draw the boxes for an expert's values, and anything that stops them from being saved."""
    method, scale = quantity.method, quantity.scale
    task = member.tasks[quantity.id]
    labels = method.labels_from_low_to_high(scale)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        _name_cell(member, quantity)
        for place, (field, label) in enumerate(labels.items(), 1):
            with st.container(width=VALUE_WIDTH, gap=None):
                if len(labels) > _ONE_LINE:
                    text.say(label, style="quiet")
                form.number(field, f"Row {number}, value {place}", label_visibility="collapsed")
        with st.container(width=REASONS_WIDTH):
            form.line(
                "rationale",
                f"Row {number}, reasons",
                label_visibility="collapsed",
                placeholder="Their reasons",
            )
    if not any(form[field] for field in labels):
        return
    if task.history.last_in(task.round or 0) and not task.is_fixed:
        text.say("Saving this row will replace their earlier answer.", style="quiet")
    reading = method.read(form.texts, scale)
    if problem := reading.why_incomplete or method.why_unfinished(form.texts, scale):
        text.notice(problem, "problem" if reading.problems else "info")
        return
    statement = reading.require()
    if not statement.equal_ranges:
        text.say(statement.read_back(scale), "Read back:", "quiet")
    for name, query in doubts(desk.view, member, quantity, statement).items():
        text.notice(query.text, "warning")
        form.tick(
            confirmation_field(statement, name), "I have put this to them, and they confirm it"
        )
    if not form["rationale"].strip():
        text.notice("Add their reasons before you save this row.")
    if not member.may_judge:
        text.notice(
            "This row cannot be saved until they have declared their expertise and interests. "
            "Upload their form, or enter those details under “Absent, or on the phone”.",
            "warning",
        )


def _command(desk: Desk, form: Form, member: ExpertView, quantity: Quantity) -> Command | None:
    """Return the command that submits a row's answer, or None if the row is not ready."""
    if form[KEEPS]:
        return judging.keep(quantity.id) if _is_undecided(member, quantity) else None
    typed, method = form.texts, quantity.method
    statement = method.read(typed, quantity.scale).statement
    if statement is None or not member.may_judge or method.why_unfinished(typed, quantity.scale):
        return None
    asked = doubts(desk.view, member, quantity, statement)
    if not (
        form["rationale"].strip()
        and all(form[confirmation_field(statement, name)] for name in asked)
    ):
        return None
    return judging.submit(quantity.id, typed, form["rationale"], [CHECKED, *asked])
