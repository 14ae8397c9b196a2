"""The selectors, and what follows from them: survival, waning, states and life-years."""

from collections.abc import Mapping, Sequence

import numpy as np

from shelf_workshop.documents.curve_files import CurveRequest
from shelf_workshop.documents.economic_workbook.formulas import Column, Names, Ref
from shelf_workshop.documents.economic_workbook.inputs import Entry
from shelf_workshop.documents.economic_workbook.live_curve import LiveCurve, live_curve
from shelf_workshop.documents.economic_workbook.sheets import Sheet
from shelf_workshop.workshop.queries.curve_set import Curve

_BETWEEN = {
    "progression_free": "Alive after progression",
    "recurrence_free": "Alive after recurrence",
    "on_treatment": "Alive and off treatment",
}
_YEARS = ["Life-years", "Discounted life-years"]


def _between(kind: str, least: float, most: float) -> dict[str, object]:
    return {"validate": kind, "criteria": "between", "minimum": least, "maximum": most}


class Results:
    def __init__(self, request: CurveRequest, entries: Sequence[Entry]) -> None:
        self._request, self._among = request, request.rows.among
        self._entries = {entry.curve: entry for entry in entries}
        self._control, self._workings = Sheet("Control", [80, 28, 16]), Sheet("Workings", [50, 16])
        self._control.section("Control", *request.notices, "Change only the yellow cells.")
        self._workings.section(
            "Workings",
            "For each curve: from the selected model and draw to the terms that its sheet uses. "
            "Only the selected model's column is worked out.",
        )
        self._names = self._selectors()
        self._survival = self._by_cycle(
            "Survival",
            "The share of patients on each curve at each cycle's time, for the models and the draw "
            "that are selected under “Control”.",
        )
        self._add_weights()
        rows, live = self._curves()
        waning, waned = self._waning(live)
        final = self._final(live, waned)
        for curve, row in rows.items():
            self._life_years(row, 6, final[curve])
        own = [each.sheets for each in live.values()]
        self.live = [self._control, self._survival, *self._states(final), *waning, self._workings]
        self.live += [sheets[0] for sheets in own]
        self.values = [sheet for sheets in own for sheet in sheets[1:]]

    def _selector(
        self, name: str, label: str, value: object, rule: dict[str, object], style: str = "input"
    ) -> Ref:
        sheet, row = self._control, self._control.row
        sheet.line(label, style="prose")
        sheet.rules[row, 1] = rule
        return sheet.named(name, sheet.put(row, 1, value, style))

    def _selectors(self) -> dict[str, Ref | Column]:
        n, discount = self._request.rows.n, self._among.shortest.analysis.discount
        self._control.row += 1
        draw = f"Draw: 0 for the base case, or 1 to {n:,}"
        names: dict[str, Ref | Column] = {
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

    def _by_cycle(self, name: str, note: str) -> Sheet:
        sheet = Sheet(name, [8, 11, 22])
        sheet.section(name, note)
        names = {"cycle": sheet.values("Cycle", np.arange(self._request.cycles + 1))}
        years = sheet.column("Years", f"cycle*{self._request.cycle_years:.15G}", names, "result")
        self._names |= names | {"years": years, "earlier": years.before}
        return sheet

    def _add_weights(self) -> None:
        sheet, names, request = self._survival, self._names, self._request
        ends = f"IF(AND(cycle>0,cycle<{request.cycles}),1,0.5)*{request.cycle_years:.15G}"
        names["weight"] = plain = sheet.column("Years of the trapezium rule", ends, names, "fixed")
        less = sheet.column("The same, discounted", "weight/(1+rate)^years", names, "fixed")
        self._weights = plain.whole, less.whole

    def _life_years(self, row: int, column: int, shares: Column) -> None:
        for at, weights in enumerate(self._weights, column):
            names = {"weights": weights, "shares": shares.whole}
            self._control.work(row, at, "SUMPRODUCT(weights,shares)", names, "result")

    def _curves(self) -> tuple[dict[Curve, int], dict[Curve, LiveCurve]]:
        sheet, rows, live = self._control, {}, {}
        sheet.section("Curves")
        headings = ["Try another value at T", "Value aimed at", "Value reached", "k", *_YEARS]
        sheet.line("Curve", "Model", *headings, style="head")
        for curve, entry in self._entries.items():
            rows[curve] = row = sheet.row
            sheet.line(entry.title, style="prose")
            selectors = {"choice": sheet.put(row, 1, entry.carried[0].label, "choice")}
            if entry.judged:
                selectors["other"] = sheet.put(row, 2, np.nan, "input")
                sheet.rules[row, 2] = _between("decimal", 0, 1)
            names: Names = {"draw": self._names["draw"], **selectors}
            found, choices = live_curve(self._request, entry, self._workings, names)
            sheet.rules[row, 1] = {"validate": "list", "source": f"={choices.text}"}
            for column, cell in enumerate((found.aimed, found.reached, found.factor), 3):
                if cell:
                    sheet.work(row, column, "cell", {"cell": cell}, "result")
            live[curve] = found
        sheet.line("The value reached is before waning, and before the smaller of a pair is taken.")
        return rows, live

    def _waning(self, live: Mapping[Curve, LiveCurve]) -> tuple[list[Sheet], dict[Curve, Column]]:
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
            row, name = control.row, f"Curve {self._entries[treated].number}"
            towards = f"Curve {self._entries[comparator].number}"
            control.line(self._entries[treated].title, towards, style="prose")
            own, other = live[treated].hazard, live[comparator].hazard
            names = self._names | {"own": own, "ownbefore": own.before}
            names |= {"other": other, "otherbefore": other.before}
            names["start"] = control.put(row, 2, start, "input")
            names["stop"] = control.put(row, 3, stop, "input")
            ramp = "IF(stop>start,(MIN(MAX(years,start),stop)-start)^2/(2*(stop-start)),0)"
            area = sheet.column(f"{name}: area under the ramp", f"{ramp}+MAX(years-stop,0)", names)
            names |= {"area": area, "areabefore": area.before}
            share = "(area-areabefore)/(years-earlier)"
            names["share"] = sheet.column(f"{name}: share waned", share, names, "fixed", [0])
            step = "(1-share)*(own-ownbefore)+share*(other-otherbefore)"
            waned[treated] = sheet.running_total(f"{name}: cumulative hazard", step, names)
        return [sheet], waned

    def _final(
        self, live: Mapping[Curve, LiveCurve], waned: Mapping[Curve, Column]
    ) -> dict[Curve, Column]:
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

    def _states(self, final: Mapping[Curve, Column]) -> list[Sheet]:
        if not self._among.pairs:
            return []
        control = self._control
        sheet = self._by_cycle("States", "The three states of each partitioned survival model.")
        control.section("States")
        control.line("Patients", "State", *_YEARS, style="head")
        for part, whole, _ in self._among.pairs:
            survival, names = part.survival, {"part": final[part], "whole": final[whole]}
            numbers = (self._entries[curve].number for curve in (part, whole))
            patients = "{} (curves {} and {})".format(survival.group, *numbers)
            kind = survival.endpoint.kind if survival.endpoint else ""
            living = {
                survival.heading: "part",
                _BETWEEN.get(kind, "Alive after an event"): "whole-part",
            }
            for state, formula in living.items():
                shares = sheet.column(f"{patients}: {state}", formula, names, "fixed")
                self._life_years(control.row, 2, shares)
                control.line(patients, state, style="prose")
            sheet.column(f"{patients}: Dead", "1-whole", names, "fixed")
            self._life_years(control.row, 2, final[whole])
            control.line(patients, "Alive", style="label")
        return [sheet]
