"""Bringing in judgements that were made in the SHELF R apps."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import streamlit as st

from elicitation_core import InputError
from elicitation_core.numbers import count
from shelf_workshop.charts.judgements import answers_table
from shelf_workshop.desk import Desk
from shelf_workshop.files.shelf_panels import ImportedPanel, parse_panel
from shelf_workshop.widgets import text, uploads
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.commands.importing import ImportedQuestion, import_answers
from shelf_workshop.workshop.questions.quantities import Quantity

NEW, SAME = "new", "="
SCALES = {True: "Percentages, 0 to 100", False: "Proportions, 0 to 1"}


def upload_for(quantity: Quantity, number: int = 1) -> str:
    return f"judgements-{quantity.id}-{number}"


def judgements(desk: Desk, quantity: Quantity, number: int = 1) -> None:
    """Offer to import a SHELF file as the round with this `number`."""
    given = sum(len(member.tasks[quantity.id].history.versions) for member in desk.console.panel)
    if given:
        text.notice(f"This quantity has {count(given, 'answer')}.", "good")
    label = "A CSV file of quantiles, quartiles, tertiles or roulette chips"
    upload = uploads.one(upload_for(quantity, number), label, 1)
    if upload:
        try:
            _confirm(desk, quantity, parse_panel(upload.content), upload.id, number)
        except InputError as error:
            text.notice(str(error), "problem")


def who_is(
    desk: Desk, form: Form, names: Sequence[str], newcomers: Mapping[str, str | None]
) -> Callable[[], dict[str, str]]:
    """Ask who each name is: NEW, an expert's id, or another name in the file after SAME."""
    people = {member.id: member.person.name for member in desk.console.panel}
    by_name = {name.casefold(): who for who, name in people.items()}
    for i, name in enumerate(names):
        # A name that is not expected may be a misspelling, so it is new only on the user's word.
        doubtful = people or name in newcomers
        form.default(f"is-{i}", by_name.get(name.casefold(), None if doubtful else NEW))
        if doubtful:
            earlier = [other for other in names if name in newcomers and other not in newcomers]
            choices = {NEW: "A new expert", **people}
            choices |= {SAME + other: f"The same person as “{other}”" for other in earlier}
            with st.container(horizontal=True, vertical_alignment="center"):
                like = newcomers.get(name)
                text.say(
                    f"Is “{name}” the same person as “{like}”?"
                    if like
                    else f"“{name}” in the file is"
                )
                form.select(f"is-{i}", "Which expert?", choices, label_visibility="collapsed")

    def chosen() -> dict[str, str]:
        found = {name: form[f"is-{i}"] for i, name in enumerate(names)}
        if unmatched := [name for name, who in found.items() if who is None]:
            raise InputError(f"Say who “{unmatched[0]}” is.")
        return found

    return chosen


def _confirm(
    desk: Desk, quantity: Quantity, panel: ImportedPanel, upload: str, number: int
) -> None:
    form = Form(desk, f"import-{quantity.id}-{upload}", percent=True if panel.largest > 1 else None)
    if quantity.scale.is_proportion:
        form.radio("percent", "The file's values are", SCALES, horizontal=True)
        if form["percent"] is None:
            return
        panel = panel.from_percent() if form["percent"] else panel
    if panel.is_unnamed:
        form.line("name", "Whose judgement is this? The file does not say")
        if not (name := form["name"].strip()):
            return
        (statement,) = panel.statements.values()
        panel = replace(panel, statements={name: statement})
    text.say(f"These are for round {number}, by: {panel.method.way.title.lower()}.")
    text.table(
        answers_table(panel.statements, quantity.model_copy(update={"method": panel.method}))
    )
    chosen = who_is(desk, form, list(panel.statements), {})

    def send() -> Command:
        known = {name: who for name, who in chosen().items() if who != NEW}
        statements = {(number, name): statement for name, statement in panel.statements.items()}
        question = ImportedQuestion(quantity.name, quantity.id, panel.method, statements)
        return import_answers([question], known)

    form.submit(
        "Import these judgements",
        send,
        primary=True,
        then=lambda: uploads.release(upload_for(quantity, number)),
    )
