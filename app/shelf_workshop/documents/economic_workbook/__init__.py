"""One workbook for the economic model: every curve's models and draws, with live formulas."""

from typing import IO

from elicitation_core.errors import InputError
from shelf_workshop.documents.curve_files import CurveRequest, Progress
from shelf_workshop.documents.economic_workbook import inputs, writing
from shelf_workshop.documents.economic_workbook.about import about
from shelf_workshop.documents.economic_workbook.choices import NumberedCurve
from shelf_workshop.documents.economic_workbook.life_years import life_years_sheet
from shelf_workshop.documents.economic_workbook.numbering import reported
from shelf_workshop.documents.economic_workbook.results import ResultSheets
from shelf_workshop.documents.economic_workbook.stored_draws import StoredDraws

# Over all curves: models times draws, and cycles.
MAX_DRAW_ROWS, MAX_CYCLE_ROWS = 2_500_000, 300_000
# The shares of the work that are done once the samples are drawn, and the sheets laid out.
_SAMPLED, _LAID_OUT = 0.35, 0.7


def check(request: CurveRequest) -> None:
    """Raise an InputError if the workbook would have too many cycles or draws."""
    curves = request.rows.among.curves
    if request.cycles > (most := MAX_CYCLE_ROWS // max(len(curves), 1)):
        raise InputError(
            f"With {len(curves)} curves, the workbook can hold {most:,} cycles. Lengthen the cycle."
        )
    models = sum(len(curve.models) for curve in curves)
    if request.rows.n > (most := MAX_DRAW_ROWS // models):
        raise InputError(f"With {models:,} models, the workbook can hold {most:,} draws of each.")


def write(request: CurveRequest, out: IO[bytes], progress: Progress) -> None:
    """Write the workbook to `out`, calling `progress` with the share that is done."""
    check(request)
    request, entries = request.drawable(), []
    among = request.rows.among
    for number, curve in enumerate(among.curves, 1):
        entries.append(NumberedCurve.of(number, curve, request))
        progress(_SAMPLED * number / len(among.curves))
    stored, (curves, gains) = StoredDraws(entries, request.rows.n), reported(among)
    live = ResultSheets(request, entries, stored, curves, gains)
    sheets = [
        about(request, entries, curves, gains, live.control.draw_cell),
        *live.results,
        life_years_sheet(request, curves, gains),
        *live.values,
        stored.models,
        *live.workings,
        *stored.sheets,
        inputs.life_table(entries),
    ]
    progress(_LAID_OUT)
    present = [sheet for sheet in sheets if sheet]
    writing.write(present, out, lambda share: progress(_LAID_OUT + (1 - _LAID_OUT) * share))
