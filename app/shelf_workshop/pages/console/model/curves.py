"""One curve's probabilistic samples as CSV, and tables for Bayesian packages."""

import streamlit as st

from elicitation_core.numbers import number
from shelf_workshop.charts.spec import Table
from shelf_workshop.desk import Desk
from shelf_workshop.documents import handover
from shelf_workshop.documents.curve_files import check_wide
from shelf_workshop.pages.console.model import workbook
from shelf_workshop.pages.console.model.subject import Subject
from shelf_workshop.presentation import handing_over
from shelf_workshop.widgets import long_downloads, navigation, text
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.queries.curve_set import CurveSet
from shelf_workshop.workshop.service.live import Workshop


def section(desk: Desk, subject: Subject) -> None:
    """Draw the form for downloading one model's probabilistic survival curves as CSV."""
    among = desk.query(Workshop.curve_set, subject.cut)
    curve = among.find(*subject.curve)
    form = Form(desk, f"curves-{subject.key}", model=curve.usual)
    form.select("model", "Model", curve.models, width=720)
    _export(desk, subject, among, form["model"])


def _export(desk: Desk, subject: Subject, among: CurveSet, model: str) -> None:
    curve = among.find(*subject.curve)
    request, options = workbook.settings(desk, among.around(curve), subject.cut)
    options |= {"quantity": curve.quantity.id, "view": str(curve.view), "model": model}
    text.say(
        "The file has a row for each draw (probabilistic sample) and a column for each time, in "
        f"{curve.analysis.time_unit}. If you use the same random seed and number of draws, each "
        "row matches the same draw in the workbook and in every other curve's file."
    )
    with st.container(key="held-under"):
        if pair := among.pair_of(curve):
            form = Form(desk, f"under-{subject.key}", model=pair.whole.usual)
            form.select("model", "Model of overall survival", pair.whole.models)
            options["under"] = form["model"]
            text.say(
                "Each draw is capped at the same draw of that model of overall survival. "
                f"Correlation: {handing_over.correlation(request.rows, pair)}."
            )
    with st.container(horizontal=True, vertical_alignment="center"):
        workbook.offer(desk, "Curves as CSV", "curves.csv", check_wide, request, options)
        navigation.go_button("Go on to the workbook", "part", "workbook", "to-workbook")
    long_downloads.progress(desk)


def bayesian(desk: Desk, findings: Findings, view: int) -> None:
    """Draw one survival result as input tables for a Bayesian package, with a download link."""
    survival = findings.quantity.survival
    assert survival and findings.result
    proposal = findings.result.outcomes[view].proposal
    table = handover.for_bayes(proposal, survival)
    text.notice(handover.caution(table, survival), "warning")
    rows = [[c if isinstance(c, str) else number(c) for c in row] for row in table.rows]
    text.table(Table(table.header, rows))
    text.table(handover.percentiles(table, proposal))
    link = desk.export_url("bayesian.zip", quantity=findings.quantity.id, view=view)
    st.link_button(f"Download for {table.package}", link, type="primary")
    if survival.given is None:
        text.say(
            "There is no file for the survextrap R package, which needs conditional survival: "
            f"survival among the patients who are {survival.still} at the end of follow-up. That "
            "cannot be derived from this quantity, so the experts would need to judge it "
            "separately. You can add it under “Set-up”.",
            style="quiet",
        )
