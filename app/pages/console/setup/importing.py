"""Bringing in judgements that were made in the SHELF R apps."""

import streamlit as st

from app.desk import Desk
from app.widgets import text
from app.widgets.forms import Form
from elicitation_core import InputError
from elicitation_core.charts.judgements import answers_table
from elicitation_core.files.shelf_csv import Panel, parse_panel
from elicitation_core.numbers import count
from elicitation_core.workshop.asking import FORMATS
from elicitation_core.workshop.commands import judging
from elicitation_core.workshop.commands.base import Command
from elicitation_core.workshop.quantities import Quantity

NEW = "new"


def judgements(desk: Desk, quantity: Quantity) -> None:
    given = sum(len(member.tasks[quantity.id].history.versions) for member in desk.console.panel)
    if given:
        text.notice(f"This quantity has {count(given, 'answer')}.", "good")
    upload = st.file_uploader(
        "A CSV file of quantiles, quartiles, tertiles or roulette chips",
        key=f"judgements-{quantity.id}-{given}",
        max_upload_size=1,
    )
    if upload:
        try:
            _confirm(desk, quantity, parse_panel(upload.getvalue()), upload.file_id)
        except InputError as error:
            text.notice(str(error), "problem")


def _confirm(desk: Desk, quantity: Quantity, panel: Panel, upload: str) -> None:
    people = {member.id: member.person.name for member in desk.console.panel}
    by_name = {name.casefold(): who for who, name in people.items()}
    # A name that is not on the panel may be a misspelling, so it is new only on the user's word.
    matches = {
        f"is-{i}": by_name.get(name.casefold(), None if people else NEW)
        for i, name in enumerate(panel.statements)
    }
    form = Form(desk, f"import-{upload}", percent=True if panel.largest > 1 else None, **matches)
    if quantity.scale.is_proportion:
        scales = {True: "Percentages, 0 to 100", False: "Proportions, 0 to 1"}
        form.radio("percent", "The file's values are", scales, horizontal=True)
        if form["percent"] is None:
            return
        panel = panel.from_percent() if form["percent"] else panel
    text.say(f"This quantity will be asked by: {FORMATS[panel.method.format].lower()}.")
    text.table(
        answers_table(panel.statements, quantity.model_copy(update={"method": panel.method}))
    )
    if people:
        for field, name in zip(matches, panel.statements, strict=True):
            with st.container(horizontal=True, vertical_alignment="center"):
                text.say(f"“{name}” in the file is")
                choices = {NEW: "A new expert", **people}
                form.select(field, "Which expert?", choices, label_visibility="collapsed")

    def send() -> Command:
        chosen = dict(zip(panel.statements, (form[field] for field in matches), strict=True))
        if unmatched := [name for name, who in chosen.items() if who is None]:
            raise InputError(f"Say who “{unmatched[0]}” is.")
        known = {name: who for name, who in chosen.items() if who != NEW}
        return judging.import_answers(quantity.id, panel.method, panel.statements, known)

    form.submit("Import these judgements", send, primary=True)
