"""The whole appraisal's curves, as one workbook and as CSV."""

from collections.abc import Callable, Mapping

import streamlit as st

from elicitation_core import InputError
from elicitation_core.numbers import listed, number
from shelf_workshop.desk import Desk
from shelf_workshop.documents import curve_files, economic_workbook
from shelf_workshop.documents.curve_files import CurveRequest
from shelf_workshop.documents.exports.options import curve_request
from shelf_workshop.pages.console.setup.confirming import UNITS
from shelf_workshop.presentation import handing_over
from shelf_workshop.widgets import long_downloads, navigation, text
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.queries.curve_rows import USUAL_CORRELATION, CurveRows
from shelf_workshop.workshop.queries.curve_set import CurveSet, Omission
from shelf_workshop.workshop.service.live import Workshop


def section(desk: Desk, cut: str) -> None:
    """Draw the tab for downloading all the chosen survival curves as a workbook or as CSV."""
    among = desk.query(Workshop.curve_set, cut)
    text.say(
        "One Excel workbook holds every model that was carried forward, with a switch between "
        "the fitted, calibrated and Bayesian analyses. Its formulas give survival by cycle, "
        "life-years and the gain for the deterministic base case and for any draw (probabilistic "
        "sample). It has no macros."
    )
    if among.curves:
        text.heading("What the workbook contains")
        text.table(handing_over.contents(among))
        if others := handing_over.other_quantities(among):
            text.say(f"It also has draws of {listed([f'“{each.name}”' for each in others])}.")
        text.say(handing_over.horizon(among))
        if unlike := handing_over.differing_settings_warning(among):
            text.notice(unlike, "warning")
    with st.container(key="left-out"):
        _left_out(desk, among)
    if not among.curves:
        text.say("Record a choice of models, and the workbook will be offered here.")
        return
    text.heading("Analysis, cycles and draws")
    request, options = settings(desk, among, cut)
    if request.analysis != "bayesian":
        form = Form(desk, "workbook", all_bayesian=False)
        form.tick("all_bayesian", handing_over.ALL_BAYESIAN)
        text.say(
            "Without this, the workbook has the Bayesian analysis of each curve's base-case model "
            "only, and is quicker to make.",
            style="quiet",
        )
        options |= {"all_bayesian": "1"} if form["all_bayesian"] else {}
    text.heading("Download")
    with st.container(horizontal=True, vertical_alignment="center"):
        offer(desk, "Workbook as Excel", "workbook.xlsx", economic_workbook.check, request, options)
        offer(desk, "Draws as tidy CSV", "draws.csv", curve_files.check_tidy, request, options)
    long_downloads.progress(desk)
    text.say(
        "The CSV file has one row of parameters for each curve, model and draw, for the analysis "
        "selected above. To download survival by cycle instead, go to “One curve as CSV”.",
        style="quiet",
    )
    with st.container(key="pairing"):
        if among.pairs:
            text.heading("Capping at overall survival")
            text.say(handing_over.PAIRING)
            text.table(handing_over.pairing(request.drawable().rows))
            text.say(handing_over.LOWERING, style="quiet")


def _left_out(desk: Desk, among: CurveSet) -> None:
    def go_to(omission: Omission) -> None:
        Form(desk, "modelling").update(which=f"{omission.quantity.id} {omission.view}")
        navigation.go("part", "choice")

    if among.omissions:
        text.heading("What is left out")
    for i, each in enumerate(among.omissions):
        with st.container(horizontal=True, vertical_alignment="center", key=f"left-out-{i}"):
            if desk.view.findings[each.quantity.id].result:
                st.button("Choose its models", key=f"mend-{i}", on_click=go_to, args=(each,))
            name = ", ".join(filter(None, [handing_over.title(each), each.model]))
            text.say(each.reason, f"{name}.")


def settings(desk: Desk, among: CurveSet, cut: str) -> tuple[CurveRequest, dict[str, str]]:
    """Draw the fields for the analysis, cycle and draws, and return the request and its options.

    Every file of curves shares these fields, so that their rows agree.
    """
    usual = number(USUAL_CORRELATION)
    initial = {"cycle": "1", "unit": "weeks", "n": "1000", "seed": "1", "correlation": usual}
    form = Form(desk, "cycles", analysis="", **initial)
    base_case = f"Base case ({handing_over.ANALYSIS_WORDS[among.base_case]})"
    others = {k: name for k, name in handing_over.ANALYSIS_NAMES.items() if k != among.base_case}
    with st.container(horizontal=True):
        form.select("analysis", "Analysis", {"": base_case, **others})
        form.number("cycle", "Cycle length")
        form.select("unit", "Unit of the cycle", UNITS)
        form.number("n", "Number of draws")
        form.number("seed", "Random seed")
    options = form.texts | ({"cut": cut} if cut else {})
    rows = CurveRows(among, 1, 1)
    tied = {pair.whole for pair in among.pairs if {pair.part, pair.whole} & set(among.curves)}
    with st.container(key="assumed"):
        if any(rows.is_assumed(pair) for pair in among.pairs if pair.whole in tied):
            form.number("correlation", "Assumed correlation between endpoints", width=320)
            text.say(
                "The correlation could not be estimated from the trial, because the uploaded "
                "data do not identify the same patients in each endpoint. The files state that "
                "this value is assumed.",
                style="quiet",
            )
        else:
            del options["correlation"]
    return curve_request(among, options), options


def offer(
    desk: Desk,
    label: str,
    name: str,
    check: Callable[[CurveRequest], None],
    request: CurveRequest,
    options: Mapping[str, object],
) -> None:
    """Draw a download link for a file of curves, or the error if `check` refuses the request."""
    try:
        check(request)
    except InputError as error:
        text.notice(str(error), "warning", f"{label}:")
    else:
        long_downloads.link(label, desk.export_url(name, **options), primary=name != "draws.csv")
