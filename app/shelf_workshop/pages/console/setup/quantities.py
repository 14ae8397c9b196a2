"""The list of what the experts will judge, and the ways to add to it."""

import streamlit as st

from shelf_workshop.charts.spec import Table
from shelf_workshop.desk import Desk
from shelf_workshop.pages.console.setup import grid, quantity_form, relations
from shelf_workshop.presentation import phrases
from shelf_workshop.widgets import navigation, rows, sized_trials, text, uploads
from shelf_workshop.widgets.binding import among
from shelf_workshop.widgets.confirming import confirmed
from shelf_workshop.widgets.console import importing, rounds, seeding
from shelf_workshop.widgets.forms import Form
from shelf_workshop.widgets.room import Room
from shelf_workshop.workshop.commands import setup
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.questions.quantities import Quantity

_NEW_QUANTITY = "new-quantity"
# The forms that add a quantity. Their fold stays open while one of them is in use.
_ADDING = (_NEW_QUANTITY, relations.READY_MADE_FORM)


def section(desk: Desk) -> bool:
    """Draw the quantities and the ways of adding more, and return whether any is being edited.

    It also returns True while there are no quantities.
    """
    listed, datasets = list(desk.view.findings.values()), desk.console.datasets
    with st.container(key="quantities"):
        edits = _list(desk, listed) if listed else []
    has_survival = any(findings.quantity.survival for findings in listed)
    if datasets and not has_survival:
        with st.container(border=True, key="first-cells"):
            grid.section(desk)
    is_adding = uploads.holds(rounds.UPLOAD) or any(name in desk.drafts for name in _ADDING)
    label = "Add more quantities" if has_survival else "Add other kinds of quantity"
    with st.expander(label, is_adding, key="adding") if datasets else st.container(key="adding"):
        if has_survival and grid.open_grids(desk):
            with st.container(border=True, key=f"more-cells-{len(listed)}"):
                grid.section(desk)
        additions = [_add_form(desk, is_only_way=not (listed or datasets))]
        with st.container(key="ready-made"):
            additions.append(relations.ready_questions(desk))
        _import_rounds(desk)
    if listed:
        with st.expander("Say how the quantities are related", bool(desk.view.relations)):
            relations.section(desk)
    return not listed or any(form.is_begun for form in (*edits, *additions))


def _import_rounds(desk: Desk) -> None:
    label = "Import judgements and rounds from spreadsheets"
    with navigation.folded(label, "rounds", uploads.holds(rounds.UPLOAD)) as is_open:
        if is_open:
            rounds.section(desk)
            label = "Score a study from Excalibur files"
            navigation.go_button(label, "section", "scores", "to-scores")


def _add_form(desk: Desk, is_only_way: bool) -> Form:
    fields = quantity_form.default_values(desk.view.protocol) | {
        "seed": False,
        "group_judges": False,
    }
    form = Form(
        desk, _NEW_QUANTITY, **fields, curve=next(iter(quantity_form.arm_labels(desk)), None)
    )
    if not (is_only_way or form.is_begun):
        form.opener("Add another quantity" if desk.view.findings else "Add a quantity")
        return form
    with st.container(border=True):
        text.heading("Add a quantity", 3)
        quantity_form.draw(desk, form)
        if form.is_begun:
            form.cancel()
    return form


def _list(desk: Desk, listed: list[Findings]) -> list[Form]:
    """Draw the table of quantities and the controls for the chosen one, and return their forms."""
    quantities = {findings.quantity.id: findings.quantity for findings in listed}
    names = {
        quantity.id: f"{place}. {quantity.name}" + (" (seed)" if quantity.seed else "")
        for place, quantity in enumerate(quantities.values(), 1)
    }
    lines = [[names[quantity.id], _method_summary(quantity)] for quantity in quantities.values()]
    text.table(Table(["Quantity, in the order of the meeting", "Elicitation method"], lines))
    forms = {id: _editing(desk, quantity) for id, quantity in quantities.items()}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.selectbox(
            "Choose a quantity to see or edit",
            **among(names, listed[0].quantity.id),
            key="chosen-quantity",
            persist_state="session",
        )
        quantity = quantities[chosen]
        forms[chosen].opener("Edit")
        in_use = uploads.holds(importing.upload_for(quantity))
        is_open = rows.toggle("Details", "quantity", "chosen", in_use)
    for id, form in forms.items():
        if form.is_begun:
            with st.container(border=True, key=form.name):
                text.heading(names[id], 3)
                _edit_form(desk, form, quantities[id])
    if is_open:
        with st.container(border=True, key=f"details-{chosen}"):
            _details(desk, desk.view.findings[chosen])
    return list(forms.values())


def _editing(desk: Desk, quantity: Quantity) -> Form:
    """Return the form for editing a quantity, filled with its present values."""
    survival = quantity.survival
    # Leave a generated name or definition blank, so that it is generated again after the edit.
    automatic = (*survival.usual_names, survival.usual_definition) if survival else ()
    return Form(
        desk,
        f"edit-{quantity.id}",
        **quantity_form.values_of(quantity, desk.view.protocol),
        name="" if quantity.name in automatic else quantity.name,
        definition="" if quantity.definition in automatic else quantity.definition,
    )


def _method_summary(quantity: Quantity) -> str:
    survival, way = quantity.survival, quantity.method.way.title
    if survival and survival.cut:
        return f"{way}, with the data cut at {survival.time(survival.cut)}"
    return way


def _edit_form(desk: Desk, form: Form, quantity: Quantity) -> None:
    quantity_form.draw(desk, form, quantity)
    with st.container(horizontal=True, vertical_alignment="center"):
        confirmed(
            desk,
            "Remove this quantity",
            form.name,
            setup.remove_quantity(quantity.id),
            "Any judgements already made about it will be withdrawn, and it will have no result."
            + sized_trials.if_removed(desk, [quantity.id]),
            "Yes, remove the quantity",
        )
        form.cancel()


def _details(desk: Desk, findings: Findings) -> None:
    quantity = findings.quantity
    text.say(quantity.definition)
    text.say(phrases.nature(quantity), style="quiet")
    Room(desk.view).evidence(findings)
    if quantity.seed:
        seeding.true_value(desk, quantity)
    if not findings.revealed:
        with navigation.folded(
            "Import judgements from the SHELF R apps",
            f"import-{quantity.id}",
            uploads.holds(importing.upload_for(quantity)),
        ) as is_open:
            if is_open:
                importing.judgements(desk, quantity)
