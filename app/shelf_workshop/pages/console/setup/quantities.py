"""The list of what the experts will judge."""

import streamlit as st

from shelf_workshop.desk import Desk
from shelf_workshop.documents.wording import phrases
from shelf_workshop.pages.console.setup import quantity_form
from shelf_workshop.widgets import navigation, text, uploads
from shelf_workshop.widgets.confirming import confirmed
from shelf_workshop.widgets.console import importing, rounds, scenario, seeding
from shelf_workshop.widgets.forms import Form
from shelf_workshop.widgets.room import Room
from shelf_workshop.workshop.commands import setup
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.queries.agenda import needs_scenario


def section(desk: Desk) -> None:
    quantities = [findings.quantity for findings in desk.view.findings.values()]
    for findings in desk.view.findings.values():
        with st.container(border=True, key=f"quantity-{findings.quantity.id}"):
            _card(desk, findings)
    survival = [quantity for quantity in quantities if quantity.is_extrapolated]
    used = [quantity.survival.curve for quantity in survival if quantity.survival]
    curves = list(quantity_form.curves(desk))
    unused = [curve for curve in curves if curve not in used]
    protocol = desk.view.protocol
    # The next arm is usually asked about at the same time, and in the same way, as the last.
    fields = (
        quantity_form.typed(survival[-1], protocol) if survival else quantity_form.blank(protocol)
    )
    if unused and used and unused[0].partition(":")[0] != used[-1].partition(":")[0]:
        fields = quantity_form.blank(protocol)
    fields |= {"seed": False, "group_judges": False}
    fields["kind"] = quantity_form.SURVIVAL if unused else None
    fields["curve"] = next(iter(unused or curves), None)
    form = Form(desk, "new-quantity", **fields)
    with st.container(key="adding"):
        if unused or form.is_begun or not quantities:
            text.heading("Add a quantity", 3)
            quantity_form.draw(desk, form)
            if form.is_begun:
                form.cancel()
        else:
            form.opener("Add another quantity")
    with navigation.folded(
        "Import judgements and rounds from spreadsheets", "rounds", uploads.holds(rounds.UPLOAD)
    ) as is_open:
        if is_open:
            rounds.section(desk)


def _card(desk: Desk, findings: Findings) -> None:
    quantity, survival = findings.quantity, findings.quantity.survival
    # Wording that was written for the user is written again, so that it follows the edit.
    automatic = (survival.usual_name, survival.usual_definition) if survival else ()
    form = Form(
        desk,
        f"edit-{quantity.id}",
        **quantity_form.typed(quantity, desk.view.protocol),
        name="" if quantity.name in automatic else quantity.name,
        definition="" if quantity.definition in automatic else quantity.definition,
    )
    text.heading(quantity.name + (" (seed)" if quantity.seed else ""), 3)
    if form.is_begun:
        quantity_form.draw(desk, form, quantity)
        form.cancel()
        confirmed(
            desk,
            "Remove this quantity",
            form.name,
            setup.remove_quantity(quantity.id),
            "Any judgements already made about it are set aside, and it has no result.",
            "Yes, remove the quantity",
        )
        return
    text.say(quantity.definition)
    text.say(phrases.nature(quantity), style="quiet")
    if survival:
        with navigation.folded(
            "The evidence, as experts see it", f"evidence-{quantity.id}"
        ) as is_open:
            if is_open:
                Room(desk.view).evidence(findings)
    if needs_scenario(quantity):
        scenario.chooser(desk, findings)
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
    form.opener("Edit or remove")
