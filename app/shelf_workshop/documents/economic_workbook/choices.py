"""What can be selected for each curve: every model that was carried forward, in each analysis."""

from collections.abc import Sequence
from typing import NamedTuple

from elicitation_core.errors import InputError
from elicitation_core.survival.fitted import ANALYSES, AnalysisKind, SampledCurves
from shelf_workshop.documents.curve_files import CurveRequest
from shelf_workshop.documents.economic_workbook.model_formulas import ModelFormula, formula_for
from shelf_workshop.documents.writers.excel import as_written
from shelf_workshop.presentation.handing_over import ALL_BAYESIAN, title
from shelf_workshop.workshop.queries.curve_set import ExportedCurve

NOT_INCLUDED = (
    "This file has the Bayesian analysis of each curve's base-case model only. For the other "
    f"models, tick “{ALL_BAYESIAN}” and download it again."
)


class Choice(NamedTuple):
    """One model under one analysis, with its samples or else the reason why it has none."""

    name: str
    label: str
    kind: AnalysisKind
    drawn: SampledCurves | None
    refusal: str = ""


class NumberedCurve(NamedTuple):
    """A curve with its number in the workbook, its choices, and the one selected at first."""

    number: int
    curve: ExportedCurve
    choices: Sequence[Choice]
    selected: Choice

    @classmethod
    def of(cls, number: int, curve: ExportedCurve, request: CurveRequest) -> "NumberedCurve":
        """Return a numbered curve with the samples of each model under each analysis."""
        labels, rows = _distinct_labels(curve), request.rows
        choices = [
            _choice(request, curve, name, label, kind)
            for kind in ANALYSES
            for name, label in labels.items()
        ]
        usual = rows.usual(curve, request.analysis), request.analysis
        return cls(number, curve, choices, next(c for c in choices if (c.name, c.kind) == usual))

    @property
    def title(self) -> str:
        """Return the curve's heading in the workbook: "Curve", its number and its name."""
        return f"Curve {self.number}. {title(self.curve)}"

    @property
    def formulas(self) -> list[ModelFormula]:
        """Return the spreadsheet formulas of each family among the curve's models."""
        every = (formula_for(self.curve.analysis.model(name)) for name in self.curve.models)
        return list({formula.family: formula for formula in every}.values())

    @property
    def judged(self) -> list[float]:
        """Return the times at which the curve can be calibrated to an elicited distribution."""
        analysis = self.curve.analysis
        return [] if analysis.is_unaided else [analysis.target, *(t for t, _ in analysis.later)]


def _choice(
    request: CurveRequest, curve: ExportedCurve, name: str, label: str, kind: AnalysisKind
) -> Choice:
    if not request.includes(curve, name, kind):
        return Choice(name, label, kind, None, NOT_INCLUDED)
    try:
        return Choice(name, label, kind, request.rows.of(curve, name, kind))
    except InputError as error:
        return Choice(name, label, kind, None, str(error))


def _distinct_labels(curve: ExportedCurve) -> dict[str, str]:
    """Return each model's label, numbered if a spreadsheet could not tell it from another's."""
    labels: dict[str, str] = {}
    for name, label in curve.models.items():
        distinct, repeats = as_written(label), 1
        while distinct.casefold() in map(str.casefold, labels.values()):
            repeats += 1
            distinct = f"{label} ({repeats})"
        labels[name] = distinct
    return labels
