"""The sheet of every draw's life-years and gains, as values, for the workbook's first settings."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from elicitation_core.arrays import Array, rounded
from elicitation_core.numbers import stated_percent
from elicitation_core.survival.background import log_spared
from elicitation_core.survival.indirect import scaled_survival
from elicitation_core.survival.ranks import Rows
from shelf_workshop.documents.curve_files import CurveRequest
from shelf_workshop.documents.economic_workbook.numbering import ReportedCurve, ReportedGain
from shelf_workshop.documents.economic_workbook.sheets import SheetLayout
from shelf_workshop.presentation.handing_over import ANALYSIS_WORDS
from shelf_workshop.workshop.queries.curve_set import ExportedCurve

MEASURES = "Life-years", "Discounted life-years"
_PERCENTILES = {
    "Median": 0.5,
    "2.5th percentile": 0.025,
    "5th percentile": 0.05,
    "95th percentile": 0.95,
    "97.5th percentile": 0.975,
}
_VALUES_AT_ONCE = 700_000


def _areas(
    request: CurveRequest, curves: Sequence[ReportedCurve], block: Rows, weights: Array
) -> dict[ReportedCurve, Array]:
    """Return each curve's life-years, plain and discounted, in a block of the draws."""
    rows, kind = request.rows, request.analysis

    # Curves are taken in the order of the overall survival that caps them, so few need be kept.
    @lru_cache(4)
    def capped(source: ExportedCurve) -> Array:
        own = rows.of(source, rows.usual(source, kind), kind).take(block).at(request.times(source))
        pair = rows.among.pair_of(source)
        return np.minimum(own, capped(pair.whole), out=own) if pair else own

    def survival(curve: ReportedCurve) -> Array:
        if curve.indirect is None:
            return capped(curve.source)
        spared = log_spared(curve.source.analysis.background, 0, request.times(curve.source))
        ratios = rows.ratios(curve.indirect)[block]
        own = scaled_survival(capped(curve.source), ratios, np.exp(spared))
        return np.minimum(own, survival(curve.whole)) if curve.whole else own

    in_order = sorted(curves, key=lambda curve: (curve.whole or curve).source.key)
    found = {curve: survival(curve) @ weights for curve in in_order}
    capped.cache_clear()
    return found


def _by_draw(request: CurveRequest, curves: Sequence[ReportedCurve]) -> dict[ReportedCurve, Array]:
    """Return each curve's life-years in each draw, by the trapezium rule as the formulas do."""
    years = request.cycle_years * np.arange(request.cycles + 1)
    plain = np.full(len(years), request.cycle_years)
    plain[[0, -1]] /= 2
    weights = np.column_stack([plain, plain / (1 + request.discount) ** years])
    size, n = _VALUES_AT_ONCE // len(years), request.rows.n
    blocks = np.split(np.arange(n), range(size, n, size))
    areas = [_areas(request, curves, block, weights) for block in blocks]
    return {curve: np.vstack([each[curve] for each in areas]) for curve in curves}


def life_years_sheet(
    request: CurveRequest, curves: Sequence[ReportedCurve], gains: Sequence[ReportedGain]
) -> SheetLayout:
    """Return the sheet of each draw's gains and life-years, under their summary."""
    areas = _by_draw(request, curves)
    results = {
        **{gain.title: areas[gain.intervention] - areas[gain.comparator] for gain in gains},
        **{curve.title: areas[curve] for curve in curves},
    }
    headings = [f"{title}: {measure.lower()}" for title in results for measure in MEASURES]
    table = np.hstack(list(results.values()))
    sheet = SheetLayout("Life-years", [24, 24])
    sheet.section(
        "Life-years in every draw",
        f"These are values, for the {ANALYSIS_WORDS[request.analysis]} analysis with the models "
        f"that the file opens with, a discount rate of {stated_percent(request.discount)} "
        "and no waning, stopping rule or cap at progression.",
        "They do not follow changes on “Control”. For other settings, fill the table at the bottom "
        "of that sheet.",
    )
    summary = {
        "Mean": table.mean(axis=0),
        **dict(
            zip(_PERCENTILES, np.quantile(table, list(_PERCENTILES.values()), axis=0), strict=True)
        ),
    }
    if gains:
        summary["Share of draws above zero"] = np.mean(table[:, : 2 * len(gains)] > 0, axis=0)
    sheet.line("Summary", *headings, style="head")
    for name, values in summary.items():
        sheet.line(name, *values.tolist(), style="result")
    sheet.row += 1
    sheet.values("Draw", np.arange(1, len(table) + 1))
    for heading, values in zip(headings, rounded(table, 12).T, strict=True):
        sheet.values(heading, values, "result")
    sheet.named("life_years_by_draw", sheet.range(sheet.row + 1, 1, table))
    # With the summary above the table, frozen headings would fill a small screen.
    sheet.frozen = 0, 1
    return sheet
