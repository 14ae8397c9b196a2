"""Exporting each quantity: its distribution for a model, and its judgements for R."""

import streamlit as st

from elicitation_core import InputError
from elicitation_core.files.snippets import snippets
from shelf_workshop.charts.distributions import percentile_table
from shelf_workshop.desk import Desk
from shelf_workshop.documents.exports.options import draws_and_seed
from shelf_workshop.files.shelf_panels import LAYOUTS, layouts_for
from shelf_workshop.presentation import phrases, relations
from shelf_workshop.presentation.distributions import parameter_table
from shelf_workshop.widgets import navigation, text
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.meeting.findings import Attempt, Findings, Outcome, final_outcomes
from shelf_workshop.workshop.questions.quantities import Quantity
from shelf_workshop.workshop.service.live import Workshop


def section(desk: Desk) -> None:
    """Draw the parameters, code and downloads for each result and accepted relation."""
    revealed = [f for f in desk.view.findings.values() if f.revealed and not f.quantity.seed]
    if revealed:
        text.heading("The elicited distributions, for your own analysis")
    for findings in revealed:
        quantity = findings.quantity
        text.heading(quantity.name, 3)
        with navigation.folded(
            "Parameters, samples, code and R files", f"take-{quantity.id}"
        ) as is_open:
            if is_open:
                # Under the record's letters, as in the files that go with it.
                circulated = next(
                    f
                    for f in desk.query(Workshop.session).quantities
                    if f.quantity.id == quantity.id
                )
                if circulated.result:
                    outcomes = final_outcomes(circulated, desk.view.relations.values())
                    _result(desk, circulated.result, outcomes, quantity)
                else:
                    text.say("No distribution has been agreed yet.")
                _shelf_r_downloads(desk, findings)
    for name, related in desk.view.relations.items():
        if related.accepted:
            text.heading(related.relation.name, 3)
            with navigation.folded("Parameters and joint samples", f"take-{name}") as is_open:
                if is_open:
                    for caption, table in relations.parameters(related, desk.view.findings):
                        text.say("", caption)
                        text.table(table)
                    text.say(
                        "Samples downloaded with the same random seed and number of draws can be "
                        "combined row by row."
                    )
                    _samples(desk, "Joint samples as CSV", "joint-samples.csv", relation=name)


def _result(desk: Desk, result: Attempt, outcomes: list[Outcome], quantity: Quantity) -> None:
    if outcomes != result.outcomes:
        text.say(phrases.AS_A_SHARE)
    if quantity.scale.is_proportion:
        text.say("Parameters, samples and code are for a proportion from 0 to 1.", style="quiet")
    for number, (label, proposal, _) in enumerate(outcomes, 1):
        if label:
            text.heading(f"View {number}: {label}", 3)
        text.table(parameter_table(result, proposal.distribution, quantity.scale))
        text.table(percentile_table(proposal, quantity))
        for target, line in snippets(proposal.distribution).items():
            text.say("" if line else phrases.NO_SUCH_FORM, target)
            if line:
                st.code(line, language=None, wrap_lines=True)
    _samples(desk, "Samples as CSV", "samples.csv", quantity=quantity.id)


def _samples(desk: Desk, label: str, file: str, **which: str) -> None:
    form = Form(desk, f"samples-{''.join(which.values())}", n="10000", seed="1")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        form.number("n", "Number of draws", width=170)
        form.number("seed", "Random seed", width=120)
        try:
            n, seed = draws_and_seed(form.texts)
        except InputError as error:
            text.notice(str(error), "problem")
        else:
            st.link_button(label, desk.export_url(file, n=n, seed=seed, **which))


def _shelf_r_downloads(desk: Desk, findings: Findings) -> None:
    quantity = findings.quantity
    layouts = layouts_for(quantity.method) if findings.statements else []
    if not layouts:
        text.say("The SHELF R apps have no file layout for these judgements.", style="quiet")
    elif caveat := quantity.method.shelf_caveat(list(findings.statements.values())):
        text.say(caveat)
    for layout in layouts:
        with st.container(horizontal=True, vertical_alignment="center"):
            for label, name in (
                ("By letter", "judgements.csv"),
                ("By name (confidential)", "judgements-confidential.csv"),
            ):
                st.link_button(label, desk.export_url(name, quantity=quantity.id, layout=layout))
            text.say(f"The experts' judgements, for {LAYOUTS[layout]}.")
