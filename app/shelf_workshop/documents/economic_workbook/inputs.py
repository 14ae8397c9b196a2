"""The sheets of uploaded curves, other elicited quantities and the life table."""

from collections.abc import Sequence

import numpy as np

from elicitation_core.arrays import Array
from elicitation_core.survival.own_model import TabulatedModel
from shelf_workshop.documents.economic_workbook.choices import NumberedCurve
from shelf_workshop.documents.economic_workbook.formulas import Ref
from shelf_workshop.documents.economic_workbook.sheets import SheetLayout
from shelf_workshop.workshop.queries.curve_rows import CurveRows
from shelf_workshop.workshop.questions.quantities import Quantity
from shelf_workshop.workshop.questions.relations import Shares


def uploaded(entry: NumberedCurve) -> tuple[SheetLayout, Ref, dict[str, int]] | None:
    """Return the sheet of a curve's uploaded models, or None if it has none.

    With it come the range of its numbers, and the row in that range of each upload's times.
    """
    models = {choice.label: entry.curve.analysis.model(choice.name) for choice in entry.choices}
    tables = [(label, m) for label, m in models.items() if isinstance(m, TabulatedModel)]
    if not tables:
        return None
    sheet, labels, starts = SheetLayout(f"Uploaded {entry.number}", [30, 24, 12]), list[str](), {}
    sheet.section(
        entry.title,
        "The cumulative hazard of the uploaded curves. Any deaths from other causes that they "
        "included have been removed, so that the life table adds them only once.",
    )
    width, blocks, kinds = max(len(model.times) for _, model in tables), [], []
    for label, model in tables:
        starts[model.name] = len(labels) + 1
        labels += [label] * (len(model.logs) + 1)
        kinds += [f"Time ({entry.curve.analysis.time_unit})", "Best estimate"]
        kinds += [f"Uploaded draw {i}" for i in range(1, len(model.logs))]
        block = np.vstack([model.times, 0 - model.logs])
        blocks.append(np.pad(block, ((0, 0), (0, width - block.shape[1])), constant_values=np.nan))
    sheet.values("Model", np.array(labels, object))
    sheet.values("Row", np.array(kinds, object))
    numbers = np.vstack(blocks)
    for i, values in enumerate(numbers.T, 1):
        sheet.values(f"Point {i}", values)
    return sheet, sheet.range(sheet.row + 1, 2, numbers), starts


def other_quantity(rows: CurveRows, quantity: Quantity) -> Array:
    """Return a quantity's deterministic value, followed by its value in each draw.

    The former is its median or, so that shares of a whole still add up, the mean of its draws.
    """
    beliefs, draws = rows.among.beliefs, rows.other(quantity.id)
    is_share = any(isinstance(r, Shares) and quantity.id in r.inputs for r in beliefs.relations)
    return np.append(draws.mean() if is_share else beliefs.marginals[quantity.id].ppf(0.5), draws)


def life_table(entries: Sequence[NumberedCurve]) -> SheetLayout | None:
    """Return the sheet of the life table and the cohorts, or None if no curve uses one."""
    matched = [(e, e.curve.analysis.background) for e in entries if e.curve.analysis.background]
    if not matched:
        return None
    sheet, table = SheetLayout("Life table", [14]), matched[0][1].table
    sheet.section(
        f"Life table: {matched[0][0].curve.life_table}",
        "The hazard in each year of age is −ln(1 − qx) × the mortality ratio, and the oldest age's "
        "applies to all later ages. A cohort's survival is the weighted mean over its members.",
        "This sheet is for reference. Each curve's sheet holds the resulting hazard as values.",
    )
    columns: dict[str, Sequence[float] | Array] = {
        "Age": table.first_age + np.arange(max(map(len, table.rates.values())), dtype=float),
        **{f"qx, {sex}": rates for sex, rates in table.rates.items()},
    }
    for entry, background in matched:
        for sex, (ages, shares) in background.cohort.groups.items():
            name = f"Curve {entry.number}: {sex}"
            columns |= {f"{name} ages": ages, f"{name} shares": shares}
    height = max(map(len, columns.values()))
    for heading, values in columns.items():
        sheet.values(heading, np.append(values, np.full(height - len(values), np.nan)))
    return sheet
