"""Importing rounds of judgements from spreadsheets."""

import hashlib

import streamlit as st

from elicitation_core import InputError
from elicitation_core.files.tables.table import plain, quoted
from elicitation_core.numbers import count, listed, parse_percent, stated_percent
from shelf_workshop.desk import Desk
from shelf_workshop.files.rounds import Rounds, read_rounds
from shelf_workshop.widgets import text, uploads
from shelf_workshop.widgets.console.importing import (
    NEW,
    SAME,
    SCALES,
    PreparedImport,
    offer_import,
    who_is,
)
from shelf_workshop.widgets.forms import Form
from shelf_workshop.widgets.reading import answer_sheets
from shelf_workshop.workshop.commands.importing import ImportedQuestion
from shelf_workshop.workshop.questions.asking.four_step import FourStepMethod
from shelf_workshop.workshop.questions.scales import KINDS, Scale

LEFT_OUT = "left-out"
UPLOAD = "rounds"


def section(desk: Desk, number: int | None = None) -> None:
    """Draw the controls for importing rounds of four-step judgements from CSV or Excel files.

    A file that names no round is taken as round `number`, or as round 1 if there are no answers
    yet.
    """
    tasks = [task for member in desk.console.panel for task in member.tasks.values()]
    given = sum(len(task.history.versions) for task in tasks)
    if given:
        text.notice(f"This workshop has {count(given, 'answer')}.", "good")
    text.say(
        "Each answer needs a lowest, a best and a highest value. Use a “name” column, and columns "
        "like “cost_min”, “cost_best”, “cost_max” and “cost_conf”. Give each round a file or "
        "sheet with “round 1” or “round 2” in its name.",
        style="quiet",
    )
    slot = f"{UPLOAD}-{number}" if number else UPLOAD
    files = uploads.several(slot, "CSV or Excel files", 5)
    if not files:
        return
    usual = number or (None if given else 1)
    read = [sheet for file in files for sheet in answer_sheets.read(file, usual, len(files) == 1)]
    if not all(read):
        return
    sheets = [sheet for sheet in read if sheet]
    try:
        found = files[0].remembered("rounds", (sheets, usual), lambda: read_rounds(sheets, usual))
    except InputError as error:
        text.notice(str(error), "problem")
    else:
        # Choices are stored by each name's and question's position, so new ones need a new form.
        about = [file.id for file in files], found.names, found.questions
        key = hashlib.sha256(str(about).encode()).hexdigest()[:16]
        _confirm(desk, Form(desk, f"rounds-{key}"), found, slot)


def _confirm(desk: Desk, form: Form, found: Rounds, slot: str) -> None:
    """Ask which quantity and expert each name in the files means, and offer the import."""
    numbers = listed([str(n) for n in sorted({row.round for row in found.rows})])
    text.say(
        f"{count(len(found.rows), 'answer')}, {count(len(found.names), 'name')}, round {numbers}."
    )
    if found.points:
        text.notice(
            "A distribution cannot be fitted to a best estimate alone, so the import leaves out "
            f"{quoted(found.points)}."
        )
    quantities = {q: f.quantity for q, f in desk.view.findings.items()}
    scales = {q: quantity.scale for q, quantity in quantities.items()}
    scales |= {kind: Scale.of(kind) for kind in KINDS}
    choices = {q: quantity.name for q, quantity in quantities.items()}
    choices |= {kind: f"New: {label.lower()}" for kind, label in KINDS.items()}
    for i, name in enumerate(found.questions):
        same = (q for q, quantity in quantities.items() if plain(quantity.name) == plain(name))
        form.default(f"about-{i}", next(same, None))
        with st.container(horizontal=True, vertical_alignment="center"):
            text.say(f"“{name}” in the file is")
            options = {**choices, LEFT_OUT: "Left out"}
            form.select(f"about-{i}", "Which quantity?", options, label_visibility="collapsed")
            scale = scales.get(form[f"about-{i}"])
            if scale and scale.is_proportion:
                form.default(f"percent-{i}", found.is_in_percent(name) or None)
                form.select(f"percent-{i}", "Its values", SCALES, label_visibility="collapsed")
    if any("confidence" not in row.values for row in found.rows):
        form.number("confidence", "Confidence to use where the file gives none (%)", width=340)
    chosen = who_is(desk, form, found.names, found.newcomers)

    def prepare() -> PreparedImport:
        people = chosen()
        questions = []
        same = {name: who[1:] for name, who in people.items() if who.startswith(SAME)}
        # A later spelling that is matched to the same expert as an earlier one is that person.
        firsts = {who: name for name, who in people.items() if name not in found.newcomers}
        for newcomer in found.newcomers:
            expert = people[newcomer]
            if expert != NEW and expert in firsts:
                same[newcomer] = firsts[expert]
        sure = form.optional("confidence", "The confidence", parse_percent)
        for i, name in enumerate(found.questions):
            if (about := form[f"about-{i}"]) == LEFT_OUT:
                continue
            if about is None:
                raise InputError(f"Say which quantity “{name}” is.")
            scale, in_percent = scales[about], form[f"percent-{i}"]
            if scale.is_proportion and in_percent is None:
                raise InputError(f"Say whether “{name}” is in percent.")
            statements = found.statements(
                name, scale, in_percent=bool(in_percent), confidence=sure, same=same
            )
            subject = about if about in quantities else scale
            questions.append(ImportedQuestion(name, subject, FourStepMethod(), statements))
        known = {name: who for name, who in people.items() if who != NEW and name not in same}
        assumed = f"Where the file gave no confidence, the team gave {stated_percent(sure or 0)}."
        return PreparedImport(questions, known, assumed if sure else "")

    offer_import(desk, form, "Import these rounds", prepare, slot)
