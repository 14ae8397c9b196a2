"""What follows from the inputs: survival, waning, indirect comparators, states and gains."""

from collections.abc import Sequence

import numpy as np

from shelf_workshop.documents.curve_files import CurveRequest
from shelf_workshop.documents.economic_workbook import inputs
from shelf_workshop.documents.economic_workbook.choices import NumberedCurve
from shelf_workshop.documents.economic_workbook.control import YES_OR_NO, Control, between
from shelf_workshop.documents.economic_workbook.formulas import ColumnRef, Ref
from shelf_workshop.documents.economic_workbook.life_years import MEASURES
from shelf_workshop.documents.economic_workbook.live_curve import LiveCurve, live_curve
from shelf_workshop.documents.economic_workbook.numbering import (
    ReportedCurve,
    ReportedGain,
    progression_of,
)
from shelf_workshop.documents.economic_workbook.sheets import SheetLayout
from shelf_workshop.documents.economic_workbook.stored_draws import StoredDraws
from shelf_workshop.presentation import handing_over
from shelf_workshop.workshop.queries.curve_set import ExportedCurve

_BETWEEN = {
    "progression_free": "Alive after progression",
    "recurrence_free": "Alive after recurrence",
    "on_treatment": "Alive and off treatment",
}
_LANDMARKS = 1, 2, 3, 5, 10, 20, 30
# So that a stopping time which is a whole number of cycles is not missed by rounding.
_IS_TREATED = "IF(ISNUMBER(stop),IF(years<stop-1E-9,1,0),1)"

_REPORTED = "Reported mean", "Reported 5th percentile", "Reported 95th percentile"


class ResultSheets:
    """Lays out the Control sheet and every sheet of formulas that depends on it.

    `results` has the sheets that an economic model reads, `workings` those that lead to them, and
    `values` any sheet of other quantities' draws.
    """

    def __init__(
        self,
        request: CurveRequest,
        entries: Sequence[NumberedCurve],
        stored: StoredDraws,
        curves: Sequence[ReportedCurve],
        gains: Sequence[ReportedGain],
    ) -> None:
        self._request, self._curves = request, curves
        self.control = control = Control(request)
        self._sheet = control.sheet
        self._numbers = {entry.curve: entry.number for entry in entries}
        self.results, self.values = [control.sheet, control.survival], list[SheetLayout]()
        self.workings: list[SheetLayout] = []
        # Where on Control each curve's life-years go, and any time at which its treatment stops.
        self._places: dict[int, tuple[int, int]] = {}
        self._stops: dict[ReportedCurve, Ref] = {}

        first_gain = self._start_gains(gains)
        self._live = self._add_curves(entries, stored)
        self._survival = self._add_survival(self._add_waning(), self._add_indirect())
        areas = {}
        for curve, shares in self._survival.items():
            control.survival.named(f"survival_{curve.number}", shares.whole)
            areas[curve] = control.life_years(str(curve.number), self._places[curve.number], shares)
            control.record(f"Curve {curve.number}", areas[curve])
        self._add_landmarks()
        self._add_states()
        for row, gain in enumerate(gains, first_gain):
            self._add_gain(row, gain, areas[gain.intervention], areas[gain.comparator])
        self._add_other_quantities()
        control.add_draws_table()

    def _start_gains(self, gains: Sequence[ReportedGain]) -> int:
        """Add the table of gains without its formulas, and return its first row."""
        sheet, reported = self._sheet, self._request.reported
        if gains:
            sheet.section("Gains")
            sheet.line(
                "Comparison", "Curves", *MEASURES, *_REPORTED if reported else (), style="head"
            )
        first = sheet.row
        for gain in gains:
            curves = f"Curve {gain.intervention.number} minus curve {gain.comparator.number}"
            if reported and (found := gain.among(reported)):
                for column, value in enumerate((found.centre, found.lower, found.upper), 4):
                    sheet.put(sheet.row, column, value, "result")
            sheet.line(gain.title, curves, style="prose")
        if gains and reported:
            sheet.line(
                "The live gain is for the selected draw, and is deterministic at draw 0. The "
                f"reported figures are undiscounted, from {reported.draws:,} draws with seed 1, so "
                "another number of draws gives slightly different ones."
            )
        return first

    def _add_gain(
        self, row: int, gain: ReportedGain, intervention: Sequence[Ref], comparator: Sequence[Ref]
    ) -> None:
        cells = []
        for i, name in enumerate(["gain", "discounted_gain"]):
            names = {"own": intervention[i], "other": comparator[i]}
            cells.append(
                self.control.result(f"{name}_{gain.number}", (row, 2 + i), "own-other", names)
            )
        self.control.record(f"Gain {gain.number}", cells)

    def _add_curves(
        self, entries: Sequence[NumberedCurve], stored: StoredDraws
    ) -> dict[ExportedCurve, LiveCurve]:
        """Add each modelled curve's inputs and formulas, and return its live cells."""
        control, sheet, live = self.control, self._sheet, {}
        workings = SheetLayout("Workings", [64, 16, 20])
        workings.section(
            "Workings",
            "For each curve, the steps from the selected model, analysis and draw to the terms "
            "that its own sheet uses.",
        )
        sheet.section("Curves")
        calibration = ["Try another value at T", "Elicited value at T", "Value reached", "k"]
        sheet.line("Curve", "Model", *calibration, *MEASURES, "Analysis in use", style="head")
        for entry in entries:
            row, number = sheet.row, entry.number
            sheet.line(entry.title, style="prose")
            # By name, which is how Excel itself lets a plain list rule use another sheet.
            listed: dict[str, object] = {"validate": "list", "source": f"=model_list_{number}"}
            label = entry.selected.label
            names = {name: control.names[name] for name in ("draw", "analysis")}
            names["choice"] = control.input(
                f"model_choice_{number}", (row, 1), label, listed, "choice"
            )
            if entry.judged:
                names["other"] = control.input(
                    f"value_to_try_{number}", (row, 2), np.nan, between(0, 1)
                )
            found = live_curve(self._request, entry, stored.of(entry), workings, names)
            for column, cell in enumerate(found.calibration, 3):
                shown = {"calibrated": found.calibrated, "cell": cell}
                sheet.put_formula(row, column, 'IF(calibrated=1,cell,"not used")', shown, "result")
            sheet.put_formula(row, 8, "cell", {"cell": found.status}, "remark")
            self._places[number], live[entry.curve] = (row, 6), found
        sheet.line(
            "T is the elicitation time, and k is the multiplier of the model's hazard. The value "
            "reached is before any waning or capping."
        )
        self.workings += [workings, *(each.sheet for each in live.values())]
        return live

    def _add_waning(self) -> dict[int, ColumnRef]:
        """Add any waning, and return each treated curve's waned cumulative hazard by its number."""
        among, control, waned = self._request.rows.among, self.control, dict[int, ColumnRef]()
        if not among.wanings:
            return waned
        sheet, by_cycle = control.by_cycle(
            "Waning",
            "Between the two times on “Control”, a treatment's hazard rises in a straight line to "
            "its comparator's. It is never lowered. This applies only if waning is switched on.",
        )
        self.workings.insert(0, sheet)
        self._sheet.section("Waning")
        self._sheet.line(
            "Curve", "Its hazard rises to that of", "From (years)", "To (years)", style="head"
        )
        for treated, comparator, start, stop in among.wanings:
            number, row = self._numbers[treated], self._sheet.row
            towards = f"Curve {self._numbers[comparator]}"
            self._sheet.line(self._curves[number - 1].title, towards, style="prose")
            own, other = self._live[treated].hazard, self._live[comparator].hazard
            names = by_cycle | {"own": own, "ownbefore": own.before}
            names |= {"other": other, "otherbefore": other.before}
            names["start"] = control.input(
                f"waning_from_{number}", (row, 2), start, between(0, 1000)
            )
            names["stop"] = control.input(f"waning_to_{number}", (row, 3), stop, between(0, 1000))
            ramp = "IF(stop>start,(MIN(MAX(years,start),stop)-start)^2/(2*(stop-start)),0)"
            name = f"Curve {number}"
            area = sheet.column(f"{name}: area under the ramp", f"{ramp}+MAX(years-stop,0)", names)
            names |= {"area": area, "areabefore": area.before}
            share = "(area-areabefore)/(years-earlier)"
            names["share"] = sheet.column(f"{name}: share waned", share, names, "fixed", [0])
            step = "own-ownbefore+share*MAX(other-otherbefore-(own-ownbefore),0)"
            waned[number] = sheet.running_total(f"{name}: cumulative hazard", step, names)
        return waned

    def _add_indirect(self) -> dict[int, ColumnRef]:
        """Add any indirect comparators, and return their cumulative hazards by their numbers."""
        control, rows, hazards = self.control, self._request.rows, dict[int, ColumnRef]()
        derived = [(curve, curve.indirect) for curve in self._curves if curve.indirect]
        if not derived:
            return hazards
        sheet, by_cycle = control.by_cycle(
            "Indirect",
            "An indirect comparator's hazard is its reference curve's, before any waning, times "
            "the hazard ratio. It is never below the general population's.",
        )
        ratios = _draws_sheet("Hazard ratios", "Draw 0 is the point estimate.", rows.n)
        self.workings.insert(0, sheet)
        self.values.append(ratios)
        self._sheet.section("Indirect comparators")
        self._sheet.line("Curve", "Reference", "Hazard ratio", *MEASURES, style="head")
        for curve, indirect in derived:
            row, number, reference = self._sheet.row, curve.number, self._live[curve.source]
            self._sheet.line(curve.title, f"Curve {self._numbers[curve.source]}", style="prose")
            drawn = ratios.values(
                curve.title, np.append(indirect.ratio.estimate, rows.ratios(indirect))
            )
            names = by_cycle | {"ratio": self._in_draw(f"hazard_ratio_{number}", (row, 2), drawn)}
            own = reference.hazard
            if pair := rows.among.pair_of(curve.source):
                both = {"part": own, "whole": self._live[pair.whole].hazard}
                heading = f"Curve {number}: the reference's cumulative hazard, after capping"
                own = sheet.column(heading, "MAX(part,whole)", both)
            names |= {"own": own, "ownbefore": own.before}
            least = "0"
            if population := reference.population:
                names |= {"g": population, "gbefore": population.before}
                least = "g-gbefore"
            step = f"MAX(ratio*(own-ownbefore),{least})"
            hazards[number] = sheet.running_total(f"Curve {number}: cumulative hazard", step, names)
            self._places[number] = row, 3
        return hazards

    def _in_draw(self, name: str, at: tuple[int, int], drawn: ColumnRef) -> Ref:
        """Add a named result that reads a column of values at the selected draw."""
        formula = (
            f"IF(AND(draw>=0,draw<={self._request.rows.n},draw=INT(draw)),INDEX(drawn,draw+1),NA())"
        )
        return self.control.result(name, at, formula, self.control.names | {"drawn": drawn.whole})

    def _add_survival(
        self, waned: dict[int, ColumnRef], indirect: dict[int, ColumnRef]
    ) -> dict[ReportedCurve, ColumnRef]:
        """Add and return each curve's survival, after any waning, capping and stopping rule."""
        names, uncapped = dict(self.control.cycle_names), {}
        for curve in self._curves:
            number, own = curve.number, f"own{curve.number}"
            names[own] = indirect[number] if curve.indirect else self._live[curve.source].hazard
            if number in waned:
                names[f"waned{number}"] = waned[number]
                own = f'IF(waning="Yes",waned{number},{own})'
            uncapped[curve] = f"EXP(-{own})"
        if any(curve.kind == "on_treatment" for curve in self._curves):
            self._sheet.section("Time on treatment")
            headings = "Curve", "Cap at progression-free survival", "Stop treatment at (years)"
            self._sheet.line(*headings, style="head")
        found = {}
        for curve in self._curves:
            limits = [uncapped[each] for each in (curve, curve.whole) if each]
            if curve.kind == "on_treatment":
                row, number = self._sheet.row, curve.number
                self._sheet.line(curve.title, style="prose")
                if progression := progression_of(curve, self._curves):
                    name = f"cap_at_progression_{number}"
                    names["cap"] = self.control.input(name, (row, 1), "No", YES_OR_NO)
                    limits.append(f'IF(cap="Yes",{uncapped[progression]},1)')
                stop = self.control.input(
                    f"stop_treatment_{number}", (row, 2), np.nan, between(0, 1000)
                )
                names["stop"] = self._stops[curve] = stop
                limits.append(_IS_TREATED)
            formula = f"MIN({','.join(limits)})" if len(limits) > 1 else limits[0]
            found[curve] = self.control.survival.column(curve.title, formula, names, "fixed")
        return found

    def _add_landmarks(self) -> None:
        """Add each curve's survival at years that can be changed."""
        control, sheet, request = self.control, self._sheet, self._request
        horizon, cycle = request.rows.among.horizon, f"{request.cycle_years:.15G}"
        times = [*(year for year in _LANDMARKS if year < horizon - 1e-9), horizon]
        sheet.section(
            "Survival at landmark years", "The hazard is taken as constant within a cycle."
        )
        years = [
            control.input(f"landmark_year_{i}", (sheet.row, i), time, between(0, horizon))
            for i, time in enumerate(times, 1)
        ]
        sheet.line("Years", style="label")
        passed = f"MIN(INT(years/{cycle}),{request.cycles - 1})"
        before, after = (f"INDEX(shares,{passed}+{i})" for i in (1, 2))
        interpolated = (
            f"IF({after}>0,{before}*({after}/{before})^(years/{cycle}-{passed}),{before})"
        )
        for curve, shares in self._survival.items():
            names, formula, row = {"shares": shares.whole}, interpolated, sheet.row
            if curve in self._stops:
                names["stop"], formula = self._stops[curve], f"MIN({interpolated},{_IS_TREATED})"
            sheet.line(curve.title, style="prose")
            cells = [
                sheet.put_formula(row, column, formula, names | {"years": year}, "share").value
                for column, year in enumerate(years, 1)
            ]
            sheet.named(f"landmark_survival_{curve.number}", sheet.range(row, 1, cells))

    def _add_states(self) -> None:
        """Add the States sheet, if any endpoints are paired, and its life-years."""
        pairs = [(curve, curve.whole) for curve in self._curves if curve.whole]
        if not pairs:
            return
        control = self.control
        sheet, _ = control.by_cycle(
            "States", "The three states of each partitioned survival model."
        )
        self.results.append(sheet)
        self._sheet.section("States")
        self._sheet.line("Patients", "State", *MEASURES, style="head")
        for part, whole in pairs:
            names = {"part": self._survival[part], "whole": self._survival[whole]}
            number, curves = part.number, f"(curves {part.number} and {whole.number})"
            patients = f"{part.group} {curves}"
            after_event = _BETWEEN.get(part.kind, "Alive after an event")
            for state, formula, name in (
                (part.source.survival.heading, "part", f"event_free_{number}"),
                (after_event, "whole-part", f"after_event_{number}"),
            ):
                shares = sheet.column(f"{patients}: {state}", formula, names, "fixed")
                sheet.named(name, shares.whole)
                life_years = control.life_years(name, (self._sheet.row, 2), shares)
                self._sheet.line(patients, state, style="prose")
                # The other two living states are curves, which the table already has.
                if state == after_event:
                    control.record(f"{state} {curves}", life_years)
            dead = sheet.column(f"{patients}: Dead", "1-whole", names, "fixed")
            sheet.named(f"dead_{number}", dead.whole)
            control.life_years(f"alive_{number}", (self._sheet.row, 2), names["whole"])
            self._sheet.line(patients, "Alive", style="label")

    def _add_other_quantities(self) -> None:
        """Add the draws of the quantities that are not survival, and their selected values."""
        rows = self._request.rows
        if not (quantities := handing_over.other_quantities(rows.among)):
            return
        note = (
            "Draw 0 is the median, or the mean for a share of a whole. Proportions are between 0 "
            "and 1."
        )
        sheet = _draws_sheet("Other quantities", note, rows.n)
        self.values.append(sheet)
        self._sheet.section("Other elicited quantities")
        self._sheet.line("Quantity", "Value in this draw", "Unit", style="head")
        for number, quantity in enumerate(quantities, 1):
            title, row = f"Quantity {number}. {quantity.name}", self._sheet.row
            drawn = sheet.values(title, inputs.other_quantity(rows, quantity))
            self._sheet.line(title, style="prose")
            self._in_draw(f"quantity_{number}", (row, 1), drawn)
            if unit := "Proportion" if quantity.scale.is_proportion else quantity.scale.unit:
                self._sheet.put(row, 2, unit, "remark")


def _draws_sheet(name: str, note: str, n: int) -> SheetLayout:
    """Start a sheet of values with a row for the base case and for each draw."""
    sheet = SheetLayout(name, [8, 26])
    sheet.section(name, note)
    sheet.values("Draw", np.arange(n + 1))
    return sheet
