"""One workbook for the economic model: every curve's models and draws, with live formulas."""

from typing import IO

from elicitation_core.errors import InputError
from shelf_workshop.documents.curve_files import CurveRequest, Progress
from shelf_workshop.documents.economic_workbook import inputs, writing
from shelf_workshop.documents.economic_workbook.about import about
from shelf_workshop.documents.economic_workbook.results import ResultSheets

# Over all curves: models times draws, and cycles.
MAX_DRAW_ROWS, MAX_CYCLE_ROWS = 500_000, 100_000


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
    rows = request.rows
    entries = [
        inputs.NumberedCurve.of(i, curve, rows) for i, curve in enumerate(rows.among.curves, 1)
    ]
    results = ResultSheets(request, entries)
    notes = about(request, entries, results.draw_cell)
    every = [notes, *results.live, inputs.models(entries), *results.values]
    writing.write(list(filter(None, [*every, inputs.life_table(entries)])), out, progress)
