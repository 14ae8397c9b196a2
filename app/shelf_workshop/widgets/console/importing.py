"""Importing judgements that were made in the SHELF R apps."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import streamlit as st

from elicitation_core import InputError
from elicitation_core.numbers import count
from shelf_workshop.charts.judgements import answers_table
from shelf_workshop.charts.spec import Table
from shelf_workshop.desk import Desk
from shelf_workshop.files.shelf_panels import ImportedPanel, parse_panel
from shelf_workshop.widgets import text, uploads
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands.importing import (
    ImportedQuestion,
    Replacement,
    import_answers,
    replacements,
)
from shelf_workshop.workshop.privacy.views import ExpertView
from shelf_workshop.workshop.questions.quantities import Quantity

NEW, SAME = "new", "="
SCALES = {True: "Percentages, 0 to 100", False: "Proportions, 0 to 1"}
_REPLACED_HEADER = ("Expert", "Question", "Round", "Saved answer", "In the file", "What will count")


class PreparedImport(NamedTuple):
    """The arguments of `import_answers`, once a file's names and questions have been matched."""

    questions: list[ImportedQuestion]
    known: dict[str, str]
    assumed: str = ""


def upload_for(quantity: Quantity, number: int = 1) -> str:
    """Return the key of the upload box for one quantity and round."""
    return f"judgements-{quantity.id}-{number}"


def judgements(desk: Desk, quantity: Quantity, number: int = 1) -> None:
    """Draw the controls for importing a SHELF file of a quantity's judgements as round `number`."""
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
    """Ask which expert each name in a file is, and return a function that gives the choices.

    Each choice is NEW, an expert's id, or SAME followed by another name in the file.
    """
    people = {member.id: member.person.name for member in desk.console.panel}
    by_name = {name.casefold(): who for who, name in people.items()}
    for i, name in enumerate(names):
        # A name that is not expected may be a misspelling, so the user must say that it is new.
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
    text.say(
        f"These judgements are for round {number}. The elicitation method is: "
        f"{panel.method.way.title.lower()}."
    )
    text.table(
        answers_table(panel.statements, quantity.model_copy(update={"method": panel.method}))
    )
    chosen = who_is(desk, form, list(panel.statements), {})

    def prepare() -> PreparedImport:
        known = {name: who for name, who in chosen().items() if who != NEW}
        statements = {(number, name): statement for name, statement in panel.statements.items()}
        question = ImportedQuestion(quantity.name, quantity.id, panel.method, statements)
        return PreparedImport([question], known)

    offer_import(desk, form, "Import these judgements", prepare, upload_for(quantity, number))


def offer_import(
    desk: Desk, form: Form, label: str, prepare: Callable[[], PreparedImport], upload: str
) -> None:
    """Draw the button that imports judgements, below a list of the answers it would replace."""
    members = {member.id: member for member in desk.console.panel}
    listed: list[Replacement] = []
    # While a choice is still to be made, pressing the button says which.
    with suppress(InputError):
        questions, known, _ = prepare()
        listed = replacements(questions, known, lambda q, who: members[who].tasks[q].history)
    with st.container(key=form.key("replaced")):
        if listed:
            text.notice(
                "Reasons that were given with a replaced answer do not carry over to the new one.",
                "warning",
                f"Importing will replace {count(len(listed), 'saved answer')}.",
            )
            rows = [_replacement_row(desk, members[each.expert], each) for each in listed]
            text.table(Table(_REPLACED_HEADER, rows))
    form.submit(
        label,
        lambda: import_answers(*prepare(), listed=listed),
        primary=True,
        then=lambda: uploads.release(upload),
    )


def _replacement_row(desk: Desk, member: ExpertView, replacement: Replacement) -> list[str]:
    quantity = desk.view.findings[replacement.quantity].quantity
    saved = replacement.saved.in_words(quantity.scale)
    if replacement.saved.withdrawn:
        saved += " (sent back)"
    counts = "The answer in the file"
    if (counting := replacement.counting) is None:
        counts = "Nothing yet, since their later answer was sent back"
    elif counting.kept:
        counts = f"The answer that they kept in round {counting.round}"
    elif counting.round > replacement.round:
        counts = f"Their answer in round {counting.round}"
    new = replacement.new.in_words(quantity.scale)
    return [member.person.name, quantity.name, str(replacement.round), saved, new, counts]
