"""The sheet of every fitted model's estimates, covariance and Cholesky matrix."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from elicitation_core.survival.catalogue import label_of
from elicitation_core.survival.models import SurvivalModel
from shelf_workshop.documents.economic_workbook.choices import NumberedCurve
from shelf_workshop.documents.economic_workbook.formulas import Names
from shelf_workshop.documents.economic_workbook.model_formulas import formula_for
from shelf_workshop.documents.economic_workbook.sheets import SheetLayout
from shelf_workshop.presentation.handing_over import title

_NOTES = (
    "There is a row for each parameter of every fitted model, including those that were excluded. "
    "The parameters are flexsurv's and flexsurvcure's, and both matrices are on their transformed "
    "scale.",
    "A joint model's parameters are the comparator's. For the intervention, “effect” is added to "
    "the transformed location parameter. Its AIC and BIC are for both arms together.",
    "P is the regularised lower incomplete gamma function, and Φ is the standard normal "
    "distribution function.",
)


class ModelsSheet:
    """Lays out the Models sheet.

    `width` is the most parameters that any model has, `first_rows` is where each curve's models
    begin in the table, counting from 1, and `names` has the ranges that formulas read.
    """

    def __init__(self, entries: Sequence[NumberedCurve]) -> None:
        self.sheet = SheetLayout("Models", [7, 60, 32, 23, 17, 12, 13, 15, 13])
        self.sheet.section("Fitted models", *_NOTES)
        self.first_rows: dict[tuple[int, SurvivalModel], int] = {}
        records: list[dict[str, Any]] = []
        for entry in entries:
            for model, about in _models(entry):
                self.first_rows[entry.number, model] = len(records) + 1
                records += _records(model, about)
        self.width = max((len(model.point) for _, model in self.first_rows), default=1)
        numbers = range(1, self.width + 1)
        headings = {
            "curve": "Curve",
            "name": "Name of the curve",
            "label": "Model",
            "fit": "Fitted to",
            "status": "Status",
            "parameter": "Parameter",
            "natural": "Estimate",
            "transformed": "Transformed parameter",
            "estimate": "Transformed estimate",
            **{f"covariance{j}": f"Covariance {j}" for j in numbers},
            **{f"lower{j}": f"Cholesky {j}" for j in numbers},
            "knot": "Knot (ln t)",
            "aic": "AIC",
            "bic": "BIC",
            "unit": "Unit of t",
            "survival": "Survival function",
        }
        # A table needs a row, even if every curve was uploaded.
        columns = self.sheet.records(
            headings, records or [{"label": "No model was fitted."}], "fixed"
        )
        lower = np.column_stack([columns[f"lower{j}"].value for j in numbers])
        self.names: Names = {
            "estimates": columns["estimate"].whole,
            "knots": columns["knot"].whole,
            "cholesky": self.sheet.range(self.sheet.row + 1, columns["lower1"].column, lower),
        }


def _models(entry: NumberedCurve) -> Iterator[tuple[SurvivalModel, dict[str, Any]]]:
    """Yield a curve's fitted models, those carried forward first, each with its description."""
    curve, analysis = entry.curve, entry.curve.analysis
    updated = {c.name: c.drawn.model for c in entry.choices if c.drawn and c.kind == "bayesian"}
    for name in dict.fromkeys([*curve.models, *analysis.models]):
        if (model := analysis.models.get(name)) is None:
            continue
        status = "Carried forward" if name in curve.models else "Excluded"
        about = {
            "curve": entry.number,
            "name": title(curve),
            "label": label_of(name),
            "status": "Base case" if name == curve.usual else status,
            "unit": analysis.time_unit,
        }
        yield model, about | {"fit": "Trial data", "aic": model.aic, "bic": model.bic}
        bayesian = updated.get(name)
        if isinstance(bayesian, SurvivalModel) and bayesian is not model:
            yield bayesian, about | {"fit": "Trial data and experts"}


def _records(model: SurvivalModel, about: dict[str, Any]) -> list[dict[str, Any]]:
    """Return a row of the table for each of a model's parameters."""
    estimates = model.transformed(model.point).tolist()
    covariance, lower = model.transformed_covariance.tolist(), model.cholesky.tolist()
    records = []
    for i, parameter in enumerate(model.lifetime.parameters):
        record = about | {
            "parameter": parameter.name,
            "natural": parameter.natural(estimates[i]),
            "transformed": parameter.transformed_name,
            "estimate": estimates[i],
        }
        record |= {f"covariance{j}": value for j, value in enumerate(covariance[i], 1)}
        # Adding zero removes the sign of a negative zero.
        record |= {f"lower{j}": value + 0.0 for j, value in enumerate(lower[i], 1)}
        records.append(record)
    for record, knot in zip(records, model.knots, strict=False):
        record["knot"] = knot
    kind = "Relative survival" if model.is_relative else "Survival"
    records[0]["survival"] = f"{kind} is {formula_for(model).survival}"
    return records
