"""The inputs, and what follows from them: survival, waning, states and life-years."""

from collections.abc import Mapping, Sequence

import numpy as np

from shelf_workshop.documents.curve_files import CurveRequest
from shelf_workshop.documents.economic_workbook.formulas import ColumnRef, Names, Ref
from shelf_workshop.documents.economic_workbook.inputs import NumberedCurve
from shelf_workshop.documents.economic_workbook.live_curve import LiveCurve, live_curve
from shelf_workshop.documents.economic_workbook.sheets import SheetLayout
from shelf_workshop.workshop.queries.curve_set import ExportedCurve

_BETWEEN = {
    "progression_free": "Alive after progression",
    "recurrence_free": "Alive after recurrence",
    "on_treatment": "Alive and off treatment",
}
_YEARS = ["Life-years", "Discounted life-years"]
_YEARS_NAMES = ["life_years", "discounted_life_years"]


def _between(kind: str, least: float, most: float) -> dict[str, object]:
    return {"validate": kind, "criteria": "between", "minimum": least, "maximum": most}


class ResultSheets:
    """Lays out the Control sheet and every sheet that depends on it.

    `live` has the sheets of formulas, and `values` those of draws and uploaded curves. Every input
    is on Control, because Excel lets a data table vary only a cell of the table's own sheet.
    """

    def __init__(self, request: CurveRequest, entries: Sequence[NumberedCurve]) -> None:
        self._request, self._among = request, request.rows.among
        self._entries = {entry.curve: entry for entry in entries}
        self._control, self._workings = (
            SheetLayout("Control", [80, 28, 16]),
            SheetLayout("Workings", [50, 16]),
        )
        self._control.section("Control", *request.notices, "Change only the yellow cells.")
        self._workings.section(
            "Workings",
            "For each curve: from the selected model and draw to the terms that its sheet uses. "
            "Only the selected model's column is worked out.",
        )
        self._names = self._selectors()
        # The results that the probabilistic analysis records for each draw, by heading.
        self._outputs: dict[str, Ref] = {}
        self._survival = self._by_cycle(
            "Survival",
            "The share of patients on each curve at each cycle's time, for the models and the draw "
            "that are selected under “Control”.",
        )
        self._survival.named("cycle_years", self._survival.columns[-1].cells.whole)
        self._add_weights()
        rows, live = self._curves()
        waning, waned = self._waning(live)
        final = self._final(live, waned)
        for curve, row in rows.items():
            number = self._entries[curve].number
            self._survival.named(f"survival_{number}", final[curve].whole)
            self._record(f"Curve {number}", self._life_years(row, 6, final[curve], str(number)))
        states = self._states(final)
        self._add_draws_table()
        own = [each.sheets for each in live.values()]
        self.live = [self._control, self._survival, *states, *waning, self._workings]
        self.live += [sheets[0] for sheets in own]
        self.values = [sheet for sheets in own for sheet in sheets[1:]]

    @property
    def draw_cell(self) -> str:
        """Return the address of the draw's number, as it is typed on Control."""
        return self._control.defined["draw"].removeprefix("Control!")

    def _selector(
        self, name: str, label: str, value: object, rule: dict[str, object], style: str = "input"
    ) -> Ref:
        """Add a labelled input to Control, with a defined name and a validation rule."""
        sheet, row = self._control, self._control.row
        sheet.line(label, style="prose")
        sheet.rules[row, 1] = rule
        return sheet.named(name, sheet.put(row, 1, value, style))

    def _selectors(self) -> dict[str, Ref | ColumnRef]:
        n, discount = self._request.rows.n, self._among.shortest.analysis.discount
        self._control.row += 1
        draw = f"Draw: 0 for the base case, or 1 to {n:,}"
        names: dict[str, Ref | ColumnRef] = {
            "draw": self._selector("draw", draw, 0, _between("integer", 0, n)),
            "rate": self._selector(
                "discount_rate",
                "Discount rate, a year",
                discount,
                _between("decimal", 0, 1),
                "rate",
            ),
        }
        if self._among.wanings:
            switch: dict[str, object] = {"validate": "list", "source": ["No", "Yes"]}
            names["waning"] = self._selector("waning", "Apply waning", "No", switch)
        return names

    def _by_cycle(self, name: str, note: str) -> SheetLayout:
        """Start a sheet with a row for each cycle, and point `cycle` and `years` at its columns."""
        sheet = SheetLayout(name, [8, 11, 22])
        sheet.section(name, note)
        names = {"cycle": sheet.values("Cycle", np.arange(self._request.cycles + 1))}
        years = sheet.column("Years", f"cycle*{self._request.cycle_years:.15G}", names, "result")
        self._names |= names | {"years": years, "earlier": years.before}
        return sheet

    def _add_weights(self) -> None:
        """Add the trapezium rule's weights, plain and discounted, to the Survival sheet."""
        sheet, names, request = self._survival, self._names, self._request
        ends = f"IF(AND(cycle>0,cycle<{request.cycles}),1,0.5)*{request.cycle_years:.15G}"
        names["weight"] = plain = sheet.column("Years of the trapezium rule", ends, names, "fixed")
        less = sheet.column("The same, discounted", "weight/(1+rate)^years", names, "fixed")
        self._weights = plain.whole, less.whole

    def _life_years(self, row: int, column: int, shares: ColumnRef, suffix: str) -> list[Ref]:
        """Put the area under `shares`, plain and discounted, in two named cells of Control."""
        sheet, cells = self._control, []
        for i, (name, weights) in enumerate(zip(_YEARS_NAMES, self._weights, strict=True)):
            names = {"weights": weights, "shares": shares.whole}
            cell = sheet.put_formula(row, column + i, "SUMPRODUCT(weights,shares)", names, "result")
            cells.append(sheet.named(f"{name}_{suffix}", cell))
        return cells

    def _record(self, subject: str, life_years: Sequence[Ref]) -> None:
        """Give these life-years, plain and discounted, columns in the table of draws."""
        for measure, cell in zip(_YEARS, life_years, strict=True):
            self._outputs[f"{subject}: {measure.lower()}"] = cell

    def _add_draws_table(self) -> None:
        """Add the frame of a one-variable data table: results across, and draw numbers down.

        It is left empty, since a live data table would run every draw again at each change.
        """
        sheet, n = self._control, self._request.rows.n
        sheet.section(
            "Probabilistic analysis",
            "Fill this table with a data table or a macro, as the sheet “About” explains. Its "
            "first row follows the draw that is selected above.",
        )
        sheet.line("Draw", *self._outputs, style="head")
        sheet.put_formula(sheet.row, 0, "draw", self._names)
        for column, cell in enumerate(self._outputs.values(), 1):
            sheet.put_formula(sheet.row, column, "cell", {"cell": cell}, "result")
        sheet.values_below(np.arange(1, n + 1))
        table = np.broadcast_to(np.nan, (n + 1, len(self._outputs) + 1))
        sheet.named("psa_table", sheet.range(sheet.row, 0, table))

    def _curves(self) -> tuple[dict[ExportedCurve, int], dict[ExportedCurve, LiveCurve]]:
        """Add each curve's inputs and formulas. Return its row on Control, and its live cells."""
        sheet, rows, live = self._control, {}, {}
        sheet.section("Curves")
        headings = ["Try another value at T", "Value aimed at", "Value reached", "k", *_YEARS]
        sheet.line("Curve", "Model", *headings, style="head")
        for curve, entry in self._entries.items():
            rows[curve] = row = sheet.row
            sheet.line(entry.title, style="prose")
            choice = sheet.put(row, 1, entry.carried[0].label, "choice")
            selectors = {"choice": sheet.named(f"model_choice_{entry.number}", choice)}
            if entry.judged:
                other = sheet.put(row, 2, np.nan, "input")
                selectors["other"] = sheet.named(f"value_to_try_{entry.number}", other)
                sheet.rules[row, 2] = _between("decimal", 0, 1)
            names: Names = {"draw": self._names["draw"], **selectors}
            found = live_curve(self._request, entry, self._workings, names)
            # By name, which is how Excel itself lets a plain list rule use another sheet.
            sheet.rules[row, 1] = {"validate": "list", "source": f"={found.labels.text}"}
            for column, cell in enumerate((found.aimed, found.reached, found.factor), 3):
                if cell:
                    sheet.put_formula(row, column, "cell", {"cell": cell}, "result")
            live[curve] = found
        sheet.line("The value reached is before waning, and before the smaller of a pair is taken.")
        return rows, live

    def _waning(
        self, live: Mapping[ExportedCurve, LiveCurve]
    ) -> tuple[list[SheetLayout], dict[ExportedCurve, ColumnRef]]:
        """Return the Waning sheet, if any, and each treated curve's waned cumulative hazard."""
        if not self._among.wanings:
            return [], {}
        control, waned = self._control, {}
        sheet = self._by_cycle(
            "Waning",
            "A treatment's hazard moves in a straight line to its comparator's, between the two "
            "times under “Control”. It counts only when the switch there is on.",
        )
        control.section("Waning")
        control.line(
            "Curve", "Its hazard moves to that of", "From (years)", "To (years)", style="head"
        )
        for treated, comparator, start, stop in self._among.wanings:
            number = self._entries[treated].number
            row, name = control.row, f"Curve {number}"
            towards = f"Curve {self._entries[comparator].number}"
            control.line(self._entries[treated].title, towards, style="prose")
            own, other = live[treated].hazard, live[comparator].hazard
            names = self._names | {"own": own, "ownbefore": own.before}
            names |= {"other": other, "otherbefore": other.before}
            names["start"] = control.named(
                f"waning_from_{number}", control.put(row, 2, start, "input")
            )
            names["stop"] = control.named(f"waning_to_{number}", control.put(row, 3, stop, "input"))
            ramp = "IF(stop>start,(MIN(MAX(years,start),stop)-start)^2/(2*(stop-start)),0)"
            area = sheet.column(f"{name}: area under the ramp", f"{ramp}+MAX(years-stop,0)", names)
            names |= {"area": area, "areabefore": area.before}
            share = "(area-areabefore)/(years-earlier)"
            names["share"] = sheet.column(f"{name}: share waned", share, names, "fixed", [0])
            step = "own-ownbefore+share*MAX(other-otherbefore-(own-ownbefore),0)"
            waned[treated] = sheet.running_total(f"{name}: cumulative hazard", step, names)
        return [sheet], waned

    def _final(
        self, live: Mapping[ExportedCurve, LiveCurve], waned: Mapping[ExportedCurve, ColumnRef]
    ) -> dict[ExportedCurve, ColumnRef]:
        """Add and return each curve's survival, after waning and capping at overall survival."""
        names, formulas = dict(self._names), {}
        for curve, entry in self._entries.items():
            own = f"own{entry.number}"
            names[own] = live[curve].hazard
            if curve in waned:
                names[f"waned{entry.number}"] = waned[curve]
                own = f'IF(waning="Yes",waned{entry.number},{own})'
            formulas[curve] = f"EXP(-{own})"
        for part, whole, _ in self._among.pairs:
            formulas[part] = f"MIN({formulas[part]},{formulas[whole]})"
        return {
            curve: self._survival.column(entry.title, formulas[curve], names, "fixed")
            for curve, entry in self._entries.items()
        }

    def _states(self, final: Mapping[ExportedCurve, ColumnRef]) -> list[SheetLayout]:
        """Return the States sheet, if any endpoints are paired, and add its life-years."""
        if not self._among.pairs:
            return []
        control = self._control
        sheet = self._by_cycle("States", "The three states of each partitioned survival model.")
        control.section("States")
        control.line("Patients", "State", *_YEARS, style="head")
        for part, whole, _ in self._among.pairs:
            survival, names = part.survival, {"part": final[part], "whole": final[whole]}
            number, overall = self._entries[part].number, self._entries[whole].number
            patients = f"{survival.group} (curves {number} and {overall})"
            kind = survival.endpoint.kind if survival.endpoint else ""
            after_event = _BETWEEN.get(kind, "Alive after an event")
            for state, formula, name in (
                (survival.heading, "part", f"event_free_{number}"),
                (after_event, "whole-part", f"after_event_{number}"),
            ):
                shares = sheet.column(f"{patients}: {state}", formula, names, "fixed")
                sheet.named(name, shares.whole)
                life_years = self._life_years(control.row, 2, shares, name)
                control.line(patients, state, style="prose")
                # The other two living states are curves, which the table already has.
                if state == after_event:
                    self._record(f"{state} (curves {number} and {overall})", life_years)
            dead = sheet.column(f"{patients}: Dead", "1-whole", names, "fixed")
            sheet.named(f"dead_{number}", dead.whole)
            self._life_years(control.row, 2, final[whole], f"alive_{number}")
            control.line(patients, "Alive", style="label")
        return [sheet]
