"""The settings for exporting curves, and the two CSV exports, which are written in blocks."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import IO

import numpy as np

from elicitation_core.arrays import Array, rounded
from elicitation_core.errors import InputError
from elicitation_core.numbers import number
from elicitation_core.survival.catalogue import LIFETIMES, family_of, is_joint
from elicitation_core.survival.curves import Curves
from elicitation_core.survival.evidence import TimeUnit, in_years
from elicitation_core.survival.fitted import AnalysisKind, SampledCurves
from elicitation_core.survival.joint_models import JointArm
from elicitation_core.survival.models import SurvivalModel
from elicitation_core.survival.pairing import at_target
from shelf_workshop.documents.writers.digits import csv_line, csv_lines, joined
from shelf_workshop.files.shelf_panels import as_text
from shelf_workshop.presentation import handing_over
from shelf_workshop.workshop.meeting.gains import ModelResults
from shelf_workshop.workshop.privacy.session import Session
from shelf_workshop.workshop.queries.curve_rows import CurveRows, survival_at
from shelf_workshop.workshop.queries.curve_set import ExportedCurve

MAX_CYCLES = 10_000
MAX_CSV_VALUES, MAX_CSV_ROWS = 25_000_000, 2_500_000
_BLOCK = 1_000_000
# Called with the share of the work that is done.
Progress = Callable[[float], None]


@dataclass(frozen=True)
class CurveRequest:
    """The draws to export, and the length of the economic model's cycle.

    `title` is the workshop's, and `notices` are marks such as "Confidential". `base_case` is the
    analysis that was recorded, which `rows` need not use. With `all_bayesian`, a workbook has the
    Bayesian analysis of every model. `reported` holds the gains that the documents give.
    """

    rows: CurveRows
    cycle: float
    unit: TimeUnit
    title: str = ""
    notices: tuple[str, ...] = ()
    base_case: AnalysisKind = "calibrated"
    all_bayesian: bool = False
    reported: ModelResults | None = None

    def labelled(self, session: Session) -> "CurveRequest":
        """Return the request with a session's title, notices and recorded gains."""
        marks = {"Fictional example": session.fictional, "Confidential": session.confidential}
        notices = tuple(mark for mark, applies in marks.items() if applies)
        reported = (session.addendum or session).results
        return replace(self, title=session.details.title, notices=notices, reported=reported)

    def drawable(self) -> "CurveRequest":
        """Return the request, changed to the fitted analysis if some curve lacks its own."""
        rows, kind = self.rows, self.analysis
        for curve in rows.among.curves:
            if all(rows.refusal(curve, model, kind) for model in curve.models):
                fitted = replace(rows.among, base_case="fitted")
                return replace(self, rows=replace(rows, among=fitted))
        return self

    def includes(self, curve: ExportedCurve, model: str, kind: AnalysisKind) -> bool:
        """Return whether the workbook should have a model under an analysis.

        The Bayesian analysis needs a fit of its own, which for every model would double the time.
        """
        if kind != "bayesian" or self.all_bayesian or self.analysis == "bayesian":
            return True
        return model == curve.usual or curve.analysis.is_unaided

    @property
    def analysis(self) -> AnalysisKind:
        """Return the analysis that a CSV file holds, and that the workbook opens with."""
        return self.rows.among.base_case

    @property
    def discount(self) -> float:
        """Return the annual discount rate, which is that of the curve that sets the horizon."""
        return self.rows.among.shortest.analysis.discount

    @property
    def cycle_years(self) -> float:
        """Return the length of the economic model's cycle, in years."""
        return self.cycle * in_years(self.unit)

    @property
    def cycles(self) -> int:
        """Return the number of cycles needed to reach the horizon."""
        horizon = self.rows.among.horizon
        if not horizon / MAX_CYCLES <= self.cycle_years * (1 + 1e-12) <= horizon * (1 + 1e-9):
            raise InputError(f"Choose a cycle that fits the horizon 1 to {MAX_CYCLES:,} times.")
        return math.ceil(horizon / self.cycle_years - 1e-9)

    def times(self, curve: ExportedCurve) -> Array:
        """Return each cycle's time from zero, in the curve's own unit."""
        return self.cycle * (in_years(self.unit) / curve.years) * np.arange(self.cycles + 1.0)


def check_wide(request: CurveRequest) -> None:
    """Raise an InputError if the CSV of survival by cycle would hold too many values."""
    if request.rows.n > (most := MAX_CSV_VALUES // (request.cycles + 1)):
        raise InputError(f"With {request.cycles:,} cycles, a .csv file can hold {most:,} curves.")


def write_wide(
    request: CurveRequest, model: str, under: str, out: IO[bytes], progress: Progress
) -> None:
    """Write a CSV of the first curve's survival, with a row for each draw and a column each cycle.

    If the request has a second curve, the first is capped at it, using its model `under`.
    """
    check_wide(request)
    rows, curves, kind = request.rows, request.rows.among.curves, request.analysis
    drawn = [
        (rows.of(curve, name or rows.usual(curve, kind), kind), request.times(curve))
        for curve, name in zip(curves, (model, under), strict=False)
    ]
    out.write(",".join(["draw", *(number(time, 10) for time in drawn[0][1])]).encode() + b"\n")
    size = _BLOCK // (request.cycles + 1)
    for first in range(0, rows.n, size):
        block = np.arange(first, min(first + size, rows.n))
        survival = np.min([survival_at(each.take(block), times) for each, times in drawn], axis=0)
        for draw, values in zip(block + 1, rounded(survival, 8), strict=True):
            out.write(b"%d,%b\n" % (draw, joined(values)))
        progress((block[-1] + 1) / rows.n)


def location_of(model: JointArm) -> int:
    """Return the place among a joint model's parameters of the one that the treatment moves."""
    base = model.lifetime.base
    return [parameter.name for parameter in base.parameters].index(base.location or "")


def _terms(curves: SampledCurves) -> Iterator[tuple[str, object]]:
    """Yield the heading and values of each column that defines these sampled curves."""
    if isinstance(curves, Curves):
        yield "rio_value", curves.elicited
        yield "survival_at_target", at_target(curves)
        yield "opening", curves.pieces[0].opening
        for i, piece in enumerate(curves.pieces):
            later = f"_later_{i}" if i else ""
            if i:
                yield f"time{later}", piece.stop
                yield f"rio_value{later}", curves.later[:, i - 1]
            yield f"tau{later}", piece.glide
            yield f"k{later}", piece.factor
    if isinstance(model := curves.model, SurvivalModel):
        names = [parameter.transformed_name for parameter in model.lifetime.parameters]
        columns = dict(zip(names, model.transformed(curves.parameters).T, strict=True))
        if isinstance(model, JointArm) and model.is_treated:
            # So that every row gives its own arm's curve in the same way.
            columns[names[location_of(model)]] += columns["effect"]
        yield from columns.items()
        yield from ((f"log_knot_{i}", knot) for i, knot in enumerate(model.knots, 1))
    else:
        yield "uploaded_draw", curves.parameters[:, 0]


def _about(request: CurveRequest, curve: ExportedCurve) -> dict[str, object]:
    """Return the columns that describe a curve, which are the same in each of its rows."""
    rows, survival, analysis = request.rows, curve.survival, curve.analysis
    pair = rows.among.pair_of(curve)
    return {
        "curve": rows.among.curves.index(curve) + 1,
        "quantity": curve.quantity.name,
        "endpoint": survival.cell["Endpoint"],
        "arm": survival.arm,
        "subgroup": survival.cell["Subgroup"],
        "view": curve.view_name,
        "held_under_curve": rows.among.curves.index(pair.whole) + 1 if pair else "",
        "correlation": handing_over.correlation(rows, pair) if pair else "",
        "notice": "; ".join(request.notices),
        "time_unit": analysis.time_unit,
        "data_end": analysis.arm.follow_up,
        "target": "" if analysis.is_unaided else analysis.target,
    }


def _tidy_header(request: CurveRequest) -> list[str]:
    curves = request.rows.among.curves
    later = range(1, max((len(curve.analysis.later) for curve in curves), default=0) + 1)
    carried = {name for curve in curves for name in curve.models}
    families = set(map(family_of, carried))
    fitted = [lifetime for name, lifetime in LIFETIMES.items() if name in families]
    knots = max((len(each.parameters) for each in fitted if each.kind == "spline"), default=0)
    return [
        *_about(request, request.rows.among.shortest),
        *("model", "draw", "survival_is", "rio_value", "survival_at_target", "opening", "tau", "k"),
        *(f"{term}_later_{i}" for i in later for term in ("time", "rio_value", "tau", "k")),
        *dict.fromkeys(p.transformed_name for each in fitted for p in each.parameters),
        *(f"log_knot_{i + 1}" for i in range(knots)),
        *(["uploaded_draw"] if families - LIFETIMES.keys() else []),
        "analysis",
        *(["effect"] if any(map(is_joint, carried)) else []),
    ]


def check_tidy(request: CurveRequest) -> None:
    """Raise an InputError if the CSV of the draws' parameters would have too many rows."""
    models = sum(len(curve.models) for curve in request.rows.among.curves)
    if request.rows.n > (most := MAX_CSV_ROWS // max(models, 1)):
        raise InputError(f"With {models:,} models, a .csv file can hold {most:,} draws of each.")


def _cell(value: object) -> str | np.ndarray:
    if isinstance(value, np.ndarray):
        return value
    return as_text(value) if isinstance(value, str) else f"{value:.15g}"


def write_tidy(request: CurveRequest, out: IO[bytes], progress: Progress) -> None:
    """Write a CSV of parameters, with a row for each curve, model and draw (0 is the base case)."""
    check_tidy(request)
    rows, kind, header = request.rows, request.analysis, _tidy_header(request)
    for curve in rows.among.curves:
        # A curve with no samples is refused, since the file has nowhere to say that it is missing.
        rows.usual(curve, kind)
    out.write(csv_line(header).encode("utf-8-sig"))
    for done, curve in enumerate(rows.among.curves, 1):
        for model in rows.models(curve, kind):
            base_case, draws = curve.analysis.base_case(model, kind), rows.of(curve, model, kind)
            for first, curves in ((0, base_case), (1, draws)):
                cells = _about(request, curve) | {
                    "model": curve.models[model],
                    "draw": first + np.arange(len(curves.parameters)),
                    "survival_is": "relative" if curves.model.is_relative else "all-cause",
                    "analysis": "fitted" if curve.analysis.is_unaided else kind,
                    **dict(_terms(curves)),
                }
                row = [_cell(cells.get(heading, "")) for heading in header]
                out.write(csv_lines(row, 15).encode())
        progress(done / len(rows.among.curves))
