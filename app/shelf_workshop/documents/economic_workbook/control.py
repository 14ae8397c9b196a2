"""The Control sheet, and the sheets by cycle that its inputs and results are tied to.

Every input is on Control, because Excel lets a data table vary only a cell of its own sheet.
"""

from collections.abc import Sequence

import numpy as np

from shelf_workshop.documents.curve_files import CurveRequest
from shelf_workshop.documents.economic_workbook.formulas import ColumnRef, Names, Ref
from shelf_workshop.documents.economic_workbook.life_years import MEASURES
from shelf_workshop.documents.economic_workbook.sheets import SheetLayout
from shelf_workshop.presentation.handing_over import ANALYSIS_NAMES

Rule = dict[str, object]
YES_OR_NO: Rule = {"validate": "list", "source": ["No", "Yes"]}


def between(least: float, most: float, kind: str = "decimal") -> Rule:
    """Return the validation rule for a number within limits."""
    return {"validate": kind, "criteria": "between", "minimum": least, "maximum": most}


class Control:
    """Starts Control with the inputs that apply to every curve, and Survival with its cycles.

    `names` has those inputs, for formulas.
    """

    def __init__(self, request: CurveRequest) -> None:
        self.request, self.sheet = request, SheetLayout("Control", [80, 28, 16])
        # The results that the probabilistic analysis records for each draw, by heading.
        self.outputs: dict[str, Ref] = {}
        self.sheet.section("Control", *request.notices, "Change only the yellow cells.")
        self.sheet.row += 1
        n, analyses = request.rows.n, {"validate": "list", "source": list(ANALYSIS_NAMES.values())}
        draw = f"Draw: 0 for the deterministic base case, or 1 to {n:,}"
        self.names: dict[str, Ref | ColumnRef] = {
            "analysis": self._setting(
                "analysis", "Analysis", ANALYSIS_NAMES[request.analysis], dict(analyses)
            ),
            "draw": self._setting("draw", draw, 0, between(0, n, "integer")),
            "rate": self._setting(
                "discount_rate", "Annual discount rate", request.discount, between(0, 1), "rate"
            ),
        }
        if request.rows.among.wanings:
            self.names["waning"] = self._setting("waning", "Apply waning", "No", YES_OR_NO)
        self.survival, self.cycle_names = self.by_cycle(
            "Survival",
            "The share of patients on each curve at the start of each cycle, for the analysis, "
            "models and draw that are selected on “Control”.",
        )
        self.survival.named("cycle_years", self.survival.columns[-1].cells.whole)
        self._weights = self._add_weights()

    @property
    def draw_cell(self) -> str:
        """Return the address of the draw's number, as it is typed on Control."""
        return self.sheet.defined["draw"].removeprefix("Control!")

    def input(
        self, name: str, at: tuple[int, int], value: object, rule: Rule, style: str = "input"
    ) -> Ref:
        """Add a yellow cell at a row and column, with a defined name and a validation rule."""
        self.sheet.rules[at] = rule
        return self.sheet.named(name, self.sheet.put(*at, value, style))

    def _setting(
        self, name: str, label: str, value: object, rule: Rule, style: str = "input"
    ) -> Ref:
        cell = self.input(name, (self.sheet.row, 1), value, rule, style)
        self.sheet.line(label, style="prose")
        return cell

    def by_cycle(self, name: str, note: str) -> tuple[SheetLayout, dict[str, Ref | ColumnRef]]:
        """Start a sheet with a row for each cycle, and return it with names for its formulas."""
        sheet = SheetLayout(name, [8, 11, 22])
        sheet.section(name, note)
        names = self.names | {"cycle": sheet.values("Cycle", np.arange(self.request.cycles + 1))}
        years = sheet.column("Years", f"cycle*{self.request.cycle_years:.15G}", names, "result")
        return sheet, names | {"years": years, "earlier": years.before}

    def _add_weights(self) -> tuple[Ref, Ref]:
        """Add the trapezium rule's weights, plain and discounted, to the Survival sheet."""
        sheet, names, request = self.survival, self.cycle_names, self.request
        ends = f"IF(AND(cycle>0,cycle<{request.cycles}),1,0.5)*{request.cycle_years:.15G}"
        plain = sheet.column("Years in the trapezium rule", ends, names, "fixed")
        discounted = "weight/(1+rate)^years"
        less = sheet.column("The same, discounted", discounted, names | {"weight": plain}, "fixed")
        return plain.whole, less.whole

    def result(self, name: str, at: tuple[int, int], formula: str, names: Names) -> Ref:
        """Add a result at a row and column, with a defined name."""
        return self.sheet.named(name, self.sheet.put_formula(*at, formula, names, "result"))

    def life_years(self, suffix: str, at: tuple[int, int], shares: ColumnRef) -> list[Ref]:
        """Put the area under `shares`, plain and then discounted, in two named cells."""
        row, column = at
        return [
            self.result(
                f"{prefix}life_years_{suffix}",
                (row, column + i),
                "SUMPRODUCT(weights,shares)",
                {"weights": self._weights[i], "shares": shares.whole},
            )
            for i, prefix in enumerate(["", "discounted_"])
        ]

    def record(self, subject: str, life_years: Sequence[Ref]) -> None:
        """Give these life-years, plain and discounted, columns in the table of draws."""
        for measure, cell in zip(MEASURES, life_years, strict=True):
            self.outputs[f"{subject}: {measure.lower()}"] = cell

    def add_draws_table(self) -> None:
        """Add the frame of a one-variable data table: results across, and draw numbers down.

        It is left empty, since a live data table would run every draw again at each change.
        """
        sheet, n = self.sheet, self.request.rows.n
        sheet.section(
            "Probabilistic analysis",
            "The sheet “Life-years” has every draw's results for the original settings. For other "
            "settings, fill this table as “About” explains.",
        )
        sheet.line("Draw", *self.outputs, style="head")
        sheet.put_formula(sheet.row, 0, "draw", self.names)
        for column, cell in enumerate(self.outputs.values(), 1):
            sheet.put_formula(sheet.row, column, "cell", {"cell": cell}, "result")
        sheet.values_below(np.arange(1, n + 1))
        table = np.broadcast_to(np.nan, (n + 1, len(self.outputs) + 1))
        sheet.named("psa_table", sheet.range(sheet.row, 0, table))
