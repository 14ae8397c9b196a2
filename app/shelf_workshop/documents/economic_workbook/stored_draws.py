"""The sheets that hold the draws, and the one that says where each choice's draws are.

A draw's parameters are the estimates plus the Cholesky matrix times a row of normal scores. An
arm's models use the same rows of scores in different orders, so each row is stored once, and a
model needs only the row's number in each draw.
"""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from elicitation_core.arrays import Array, rounded
from elicitation_core.survival.cure import Cure
from elicitation_core.survival.curves import Curves
from elicitation_core.survival.fitted import SampledCurves
from elicitation_core.survival.joint_models import JointArm
from elicitation_core.survival.models import Extrapolation, SurvivalModel
from elicitation_core.survival.own_model import TabulatedModel
from elicitation_core.survival.ranks import Rows
from shelf_workshop.documents.curve_files import location_of
from shelf_workshop.documents.economic_workbook import inputs
from shelf_workshop.documents.economic_workbook.choices import Choice, NumberedCurve
from shelf_workshop.documents.economic_workbook.fitted_models import ModelsSheet
from shelf_workshop.documents.economic_workbook.formulas import ColumnRef, Names, Ref
from shelf_workshop.documents.economic_workbook.model_formulas import formula_for
from shelf_workshop.documents.economic_workbook.sheets import SheetLayout
from shelf_workshop.presentation.handing_over import ANALYSIS_NAMES

# Digits are most of the file's size, and twelve keep the curves within 1e-8.
_DIGITS = 12
# Scores that are this near differ only by rounding.
_SAME_SCORE = 1e-10
# The columns of “Choices”, by the names that formulas give them.
_HEADINGS = {
    "row": "Row",
    "curve": "Curve",
    "analysis": "Analysis",
    "label": "Model",
    "family": "Family",
    "calibrated": "Calibrated",
    "relative": "Relative survival",
    "cure": "Cure model",
    "moved": "Parameter to which the treatment effect is added",
    "size": "Number of parameters",
    "first": "First row on “Models”",
    "pickcolumn": "Column of its draws",
    "timerow": "Uploaded curves: row of the times",
    "points": "Uploaded curves: number of times",
}


class _Scores:
    """The distinct rows of standard normal scores. Row 0 is all zeros, for the base case."""

    def __init__(self, width: int) -> None:
        self.table = np.zeros((1, width))
        self._by_first_score: dict[float, int] = {}

    def rows_for(self, model: SurvivalModel, parameters: Array) -> Rows:
        """Return the row of scores that gives each row of parameters, adding any that are new."""
        apart = model.transformed(parameters) - model.transformed(model.point)
        scores = apart @ np.linalg.pinv(model.cholesky).T
        keys, width = np.rint(scores[:, 0] * 1e8), scores.shape[1]
        rows = np.array([self._by_first_score.get(key, 0) for key in keys.tolist()])
        is_new = ~(np.abs(self.table[rows, :width] - scores) < _SAME_SCORE).all(axis=1)
        if is_new.any():
            added = np.full((is_new.sum(), self.table.shape[1]), np.nan)
            added[:, :width] = rounded(scores[is_new], _DIGITS)
            rows[is_new] = len(self.table) + np.arange(len(added))
            self._by_first_score.update(
                zip(keys[is_new].tolist(), rows[is_new].tolist(), strict=True)
            )
            self.table = np.vstack([self.table, added])
        return rows

    def sheet(self) -> tuple[SheetLayout, Ref]:
        """Return the sheet of scores, and the range that holds them."""
        sheet = SheetLayout("Scores", [8, 16])
        sheet.section(
            "Standard normal scores",
            "A draw's parameters are the model's estimates plus its Cholesky matrix times one of "
            "these rows. Each curve's sheet of draws says which row.",
        )
        sheet.values("Row", np.arange(len(self.table)))
        for i, column in enumerate(self.table.T, 1):
            sheet.values(f"Score {i}", column)
        return sheet, sheet.range(sheet.row + 1, 1, self.table)


class _DrawsSheet:
    """One curve's sheet of draws, in which choices that have the same values share a column."""

    def __init__(self, entry: NumberedCurve, n: int) -> None:
        self.sheet = SheetLayout(f"Draws {entry.number}", [8, 20])
        self.sheet.section(
            entry.title,
            "Draw 0 is the deterministic base case. Where analyses or models have the same values, "
            "only the first has a column. “Choices” gives the columns that each one uses.",
        )
        self.sheet.values("Draw", np.arange(n + 1))
        self._columns: dict[bytes, int] = {}

    def column(self, heading: str, values: Any) -> int:
        """Return the number, from 1, of the column with these values, adding it if it is new."""
        if (key := hashlib.sha256(values).digest()) not in self._columns:
            self._columns[key] = self.sheet.values(heading, values).column + 1
        return self._columns[key]

    @property
    def cells(self) -> Ref:
        """Return a reference to the whole table, which can be evaluated only for draw 0.

        That is the draw that the file opens with, and a copy of the rest would be large.
        """
        first = np.array([column.cells.value[0] for column in self.sheet.columns])
        table = np.broadcast_to(first, (self.sheet.height, len(first)))
        return self.sheet.range(self.sheet.row + 1, 0, table)


class CurveInputs(NamedTuple):
    """Where one curve's formulas find their values.

    `choices` has the whole columns of “Choices” by name, and `own` only this curve's rows of them.
    `names` has the ranges of the draws, the scores, the fitted models and any uploaded curves.
    """

    choices: Mapping[str, ColumnRef]
    own: Mapping[str, ColumnRef]
    names: Names


class StoredDraws:
    """Lays out the sheets of values that the curves' formulas read: `models` and `sheets`."""

    def __init__(self, entries: Sequence[NumberedCurve], n: int) -> None:
        self._models = ModelsSheet(entries)
        self._scores = _Scores(self._models.width)
        self._picks = self._score_rows(entries)
        scores, self._score_cells = self._scores.sheet()
        self._lookup = SheetLayout("Choices", [7, 7, 13, 32, 17, 13])
        self.models, self.sheets = self._models.sheet, [self._lookup, scores]
        self._records: list[dict[str, Any]] = []
        self._spans: dict[int, slice] = {}
        self._names: dict[int, dict[str, Ref | ColumnRef]] = {}
        for entry in entries:
            self._add(entry, n)
        self._lookup.section(
            "Choices",
            "Where the formulas find the values for each model under each analysis. A 1 means yes.",
        )
        judged = range(max(len(entry.judged) for entry in entries))
        elicited = {f"aimcolumn{i}": f"Column of elicited value {i + 1}" for i in judged}
        headings = _HEADINGS | elicited | {"status": "Status"}
        self._choices = self._lookup.records(headings, self._records)

    def of(self, entry: NumberedCurve) -> CurveInputs:
        """Return the references that one curve's formulas need."""
        span = self._spans[entry.number]
        own = {name: cells.part(span) for name, cells in self._choices.items()}
        shared = {"scores": self._score_cells, **self._models.names}
        return CurveInputs(self._choices, own, self._names[entry.number] | shared)

    def _score_rows(self, entries: Sequence[NumberedCurve]) -> dict[SampledCurves, Rows]:
        """Return each choice's row of scores, or its row of the uploaded table, in every draw."""
        every = [choice.drawn for entry in entries for choice in entry.choices if choice.drawn]
        picks: dict[SampledCurves, Rows] = {}
        latest: dict[bytes, SampledCurves] = {}
        # The models with most parameters go first, so that the others can use their scores.
        for drawn in sorted(every, key=lambda each: -len(each.model.point)):
            # The fitted and calibrated analyses nearly always have the same rows.
            earlier = latest.get(drawn.model.point.tobytes())
            if earlier and np.array_equal(earlier.parameters, drawn.parameters):
                picks[drawn] = picks[earlier]
            elif isinstance(drawn.model, SurvivalModel):
                picks[drawn] = np.append(0, self._scores.rows_for(drawn.model, drawn.parameters))
            else:
                picks[drawn] = np.append(0, drawn.parameters[:, 0]).astype(int)
            latest[drawn.model.point.tobytes()] = drawn
        return picks

    def _add(self, entry: NumberedCurve, n: int) -> None:
        """Add a curve's sheets of values, and a record for each of its choices."""
        draws, first = _DrawsSheet(entry, n), len(self._records)
        self.sheets.append(draws.sheet)
        names: dict[str, Ref | ColumnRef] = {}
        starts: Mapping[str, int] = {}
        if own := inputs.uploaded(entry):
            table, names["table"], starts = own
            self.sheets.append(table)
        analysis = entry.curve.analysis
        # The base case keeps the medians, so that it shows if its curve falls short of one.
        medians = [each.ppf(0.5) for each in (analysis.rio, *(b for _, b in analysis.later))]
        for choice in entry.choices:
            record = {
                "row": len(self._records) + 1,
                "curve": entry.number,
                "analysis": ANALYSIS_NAMES[choice.kind],
                "label": choice.label,
                "status": _status(entry, choice),
            }
            if drawn := choice.drawn:
                record |= self._described(entry, analysis.model(choice.name, choice.kind), starts)
                record["calibrated"] = int(isinstance(drawn, Curves))
                source = "“Scores”" if record["size"] else "the uploaded draws"
                heading = f"{choice.label}, {record['analysis']}: row of {source}"
                record["pickcolumn"] = draws.column(heading, self._picks[drawn])
            if isinstance(drawn, Curves):
                values = np.vstack([medians, np.column_stack([drawn.elicited, drawn.later])])
                for i, time in enumerate(entry.judged):
                    heading = f"{choice.label}: elicited value at {entry.curve.survival.time(time)}"
                    record[f"aimcolumn{i}"] = draws.column(heading, rounded(values[:, i], _DIGITS))
            self._records.append(record)
        self._spans[entry.number] = slice(first, len(self._records))
        self._names[entry.number] = names | {"drawn": draws.cells}

    def _described(
        self, entry: NumberedCurve, model: Extrapolation, starts: Mapping[str, int]
    ) -> dict[str, Any]:
        """Return what the formulas need to know of a model, apart from its draws."""
        # The uploaded table is read even while it is not in use, so these must point into it.
        record = {"size": 0, "first": 1, "cure": 0, "moved": 0, "timerow": 1, "points": 2}
        if isinstance(model, TabulatedModel):
            record |= {"timerow": starts[model.name], "points": len(model.times)}
        if isinstance(model, SurvivalModel):
            record["size"] = len(model.point)
            record["first"] = self._models.first_rows[entry.number, model]
            record["cure"] = int(isinstance(model.lifetime, Cure))
        if isinstance(model, JointArm) and model.is_treated:
            record["moved"] = location_of(model) + 1
        return {**record, "family": formula_for(model).family, "relative": int(model.is_relative)}


def _status(entry: NumberedCurve, choice: Choice) -> str:
    """Return what Control says of a selected choice: its analysis, or why it has no curve."""
    if choice.drawn is None:
        return f"Not available. {choice.refusal}"
    if entry.curve.analysis.is_unaided:
        return "Fitted to the later data alone, in every analysis"
    return ANALYSIS_NAMES[choice.kind]
