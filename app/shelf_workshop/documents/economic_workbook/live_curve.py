"""One curve's live formulas: from the selected model and draw to its hazard in every cycle."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from elicitation_core.survival.background import log_spared
from elicitation_core.survival.catalogue import kind_of
from elicitation_core.survival.curves import LENT, SHORTEST_GLIDE
from shelf_workshop.documents.curve_files import CurveRequest
from shelf_workshop.documents.economic_workbook.choices import NumberedCurve
from shelf_workshop.documents.economic_workbook.formulas import ColumnRef, Names, Ref
from shelf_workshop.documents.economic_workbook.model_formulas import (
    FORMS,
    SCORE_TERMS,
    STEPS,
    switch,
)
from shelf_workshop.documents.economic_workbook.sheets import SheetLayout
from shelf_workshop.documents.economic_workbook.stored_draws import CurveInputs

# What is looked up on “Choices”.
_LOOKED_UP = {
    "family": "Family of the model",
    "calibrated": "1 if the curve is calibrated to the elicited distribution",
    "relative": "1 if the model is of relative survival",
    "cure": "1 if it is a cure model",
    "moved": "Parameter to which a joint model's treatment effect is added",
    "size": "Number of parameters",
    "first": "First row on “Models”",
    "pickcolumn": "Column of its draws",
}
_TERMS = {
    "form": "Form of the cumulative hazard",
    "intercept": "Intercept of z",
    "slope": "Slope of z on ln t",
    "growth": "Gompertz: shape",
    "shape": "Gamma: shape",
    "q": "Generalised gamma: Q, if it is near 0",
}
# The cumulative hazard stops where survival is 1E-300.
_MOST = "-LN(1E-300)"


class LiveCurve(NamedTuple):
    """A curve's sheet, and the cells that other sheets use.

    `hazard` is the cumulative hazard by cycle, and `population` the general population's. `status`
    says which analysis is in use. `calibration` has the elicited value, the curve's own value of
    that quantity and k, if it can be calibrated.
    """

    sheet: SheetLayout
    hazard: ColumnRef
    population: ColumnRef | None
    status: Ref
    calibrated: Ref
    calibration: Sequence[Ref]


class _Steps:
    """Adds one curve's lines to the sheet of workings, and its columns to its own sheet."""

    def __init__(
        self, entry: NumberedCurve, inputs: CurveInputs, workings: SheetLayout, selectors: Names
    ) -> None:
        self.entry, self.inputs, self.workings = entry, inputs, workings
        self.names: dict[str, Ref | ColumnRef] = {**selectors, **inputs.names}
        self.sheet = SheetLayout(f"Curve {entry.number}", [18, 15])
        self.formulas = entry.formulas
        self.forms = list(dict.fromkeys(form for each in self.formulas for form in each.forms))
        # A spline's terms in z, as a weight and a knot for each cube.
        self.cubes: list[tuple[str, str]] = []

    def step(self, name: str, label: str, formula: str | float) -> Ref:
        """Add a line of working, which other formulas then call by its name."""
        sheet, defined = self.workings, f"{name}_{self.entry.number}"
        row = sheet.row
        sheet.line(label, defined)
        if isinstance(formula, str):
            cell = sheet.put_formula(row, 2, formula, self.names, "right")
        else:
            cell = sheet.put(row, 2, formula)
        self.names[name] = found = sheet.named(defined, cell)
        return found

    def look_up(self, name: str, label: str) -> Ref:
        """Add a line that reads the selected row of a column of “Choices”."""
        self.names["column"] = self.inputs.choices[name].whole
        return self.step(name, label, "INDEX(column,row)")

    def column(self, name: str, heading: str, formula: str) -> ColumnRef:
        """Add a column to the curve's sheet, which other formulas then call by its name."""
        self.names[name] = found = self.sheet.column(heading, formula, self.names)
        return found

    def select(self, n: int) -> Ref:
        """Find the selected choice and its draw, and return the cell that gives its status."""
        own, every = self.inputs.own, self.inputs.choices
        self.workings.section(self.entry.title)
        self.workings.line("Step", "Name", "Value", style="head")
        self.names |= {
            "labels": own["label"].whole,
            "analyses": own["analysis"].whole,
            "rows": own["row"].whole,
            "statuses": every["status"].whole,
            "columns": every["pickcolumn"].whole,
        }
        found = "SUMPRODUCT((labels=choice)*(analyses=analysis)*rows)"
        self.step("found", "Row of the selected model and analysis on “Choices”", found)
        unknown = '"Choose a model and an analysis from their lists."'
        status = self.step("status", "Its status", f"IF(found>0,INDEX(statuses,found),{unknown})")
        available = "IF(found>0,IF(ISNUMBER(INDEX(columns,found)),found,NA()),NA())"
        self.step("row", "The same row, if it is available", available)
        for name, label in _LOOKED_UP.items():
            self.look_up(name, label)
        pick = f"IF(AND(draw>=0,draw<={n},draw=INT(draw)),INDEX(drawn,draw+1,pickcolumn),NA())"
        self.step("pick", "Row of “Scores” for this draw, or the uploaded draw", pick)
        if "table" in self.forms:
            self.look_up("timerow", "Uploaded curves: row of the times")
            self.look_up("points", "Uploaded curves: number of times")
            drawrow = 'timerow+1+IF(family="uploaded",pick,0)'
            self.step("drawrow", "Uploaded curves: row of this draw", drawrow)
        return status

    def parameters(self) -> None:
        """Add the draw's parameters, and from them the arm's own: p1, p2 and so on."""
        models = self.entry.curve.analysis.models
        sizes = [len(models[name].point) for name in self.entry.curve.models if name in models]
        numbers = range(1, max(sizes, default=0) + 1)
        for i in numbers:
            self.step(f"normal{i}", f"Score {i}", f"IF(size>={i},INDEX(scores,pick+1,{i}),0)")
        for i in numbers:
            row = f"first+{i - 1}"
            spread = "+".join(f"INDEX(cholesky,{row},{j})*normal{j}" for j in range(1, i + 1))
            drawn = f"IF(size>={i},INDEX(estimates,{row})+{spread},0)"
            self.step(f"param{i}", f"Parameter {i} in this draw, on its transformed scale", drawn)
        if not sizes:
            return
        last = ",".join(f"param{i}" for i in numbers)
        self.step(
            "effect", "Joint model: treatment effect", f"IF(moved>0,CHOOSE(MAX(size,1),{last}),0)"
        )
        self.step("cured", "Share who are cured", "IF(cure=1,1/(1+EXP(MIN(-param1,700))),0)")
        for i in numbers:
            own = f"IF(cure=1,param{i + 1},param{i})" if i + 1 in numbers else f"param{i}"
            label = f"Parameter {i} of this arm, for those who are not cured"
            self.names[f"p{i}"] = self.step(f"arm{i}", label, f"{own}+IF(moved={i},effect,0)")

    def terms(self) -> None:
        """Add the terms that the selected family's cumulative hazard needs."""
        for name, label in _TERMS.items():
            cases = {each.family: each.terms[name] for each in self.formulas if name in each.terms}
            if cases:
                self.step(name, label, switch("family", cases))
        if "q" in self.names:
            for j, term in enumerate(SCORE_TERMS):
                self.step(f"series{j}", f"Generalised gamma near Q = 0: term in z^{j}", term)
        models = self.entry.curve.analysis.models
        counts = [len(models[name].knots) for name in self.entry.curve.models if name in models]
        if most := max(counts, default=0):
            self._spline_terms(most)

    def _spline_terms(self, most: int) -> None:
        """Add a spline's knots, and the weight in z of the cube of ln t past each of them."""
        present = (
            f"IF(size>={j},IF(ISNUMBER(INDEX(knots,first+{j - 1})),1,0),0)"
            for j in range(1, most + 1)
        )
        self.step("count", "Spline: number of knots, with both boundaries", "+".join(present))
        self.step("knotfirst", "Spline: first knot", "IF(count>0,INDEX(knots,first),0)")
        self.step("knotlast", "Spline: last knot", "IF(count>0,INDEX(knots,first+count-1),1)")
        inner = range(2, most)
        for j in inner:
            self.step(
                f"knot{j}", f"Spline: knot {j}", f"IF(count>{j},INDEX(knots,first+{j - 1}),0)"
            )
            self.step(f"weight{j}", f"Spline: weight at knot {j}", f"IF(count>{j},p{j + 1},0)")
        shares = "+".join(f"weight{j}*(knot{j}-knotlast)" for j in inner)
        label = "Spline: weight at the {} knot"
        self.step("weightfirst", label.format("first"), f"({shares})/(knotlast-knotfirst)")
        others = "".join(f"-weight{j}" for j in inner)
        self.step("weightlast", label.format("last"), f"-weightfirst{others}")
        self.cubes = [(f"weight{j}", f"knot{j}") for j in ("first", *inner, "last")]

    def model_hazard(self) -> None:
        """Add the columns that lead to H, the selected model's cumulative hazard."""
        names = self.names
        if "slope" in names:
            cubes = "".join(f"+{weight}*MAX(LN(t)-{knot},0)^3" for weight, knot in self.cubes)
            z = f"IF(t>0,intercept+slope*LN(t){cubes},0)"
            names["score"] = self.column("z", "z, the model's line or spline in ln t", z)
        if "q" in names:
            series = _polynomial([f"series{j}" for j in range(len(SCORE_TERMS))])
            heading = "z, corrected for a generalised gamma near Q = 0"
            self.column("score", heading, f"IF(q=0,z,{series})")
        steps: dict[str, tuple[str, str]] = {}
        for form in self.forms:
            steps |= STEPS.get(form, {})
        for name, step in steps.items():
            self.column(name, *step)
        by_form = switch("form", {form: FORMS[form].cumulative for form in self.forms})
        heading = "H, the model's cumulative hazard"
        if "cure" in map(kind_of, self.entry.curve.models):
            self.column("uncured", "Cumulative hazard of those not cured", f"IF(t>0,{by_form},0)")
            mixed = "IF(AND(cured>0,t>0),-LN(cured+(1-cured)*EXP(-uncured)),uncured)"
            self.column("h", heading, mixed)
        else:
            self.column("h", heading, f"IF(t>0,{by_form},0)")

    def name_cell(self, column: str, row: int, name: str) -> None:
        """Let formulas call one cell of a column by a name. A missing column counts as zero."""
        cells = self.names.get(column)
        self.names[name] = cells.at(row) if isinstance(cells, ColumnRef) else Ref("0", 0)

    def _opening(self) -> str | float:
        """Add the workings for m, and return its formula.

        It is the share of the model's hazard at the end of follow-up that is not the population's.
        """
        analysis = self.entry.curve.analysis
        usual = analysis.background.hazard(analysis.arm.follow_up) if analysis.background else 0
        if not usual:
            return 1
        columns = {name: c for name, c in self.names.items() if isinstance(c, ColumnRef)}
        self.names |= {name: cells.at(0) for name, cells in columns.items()}
        if "slope" in self.names:
            squares = "".join(f"+3*{weight}*MAX(LN(t)-{knot},0)^2" for weight, knot in self.cubes)
            self.step("rise", "Slope of z on t at that time", f"(slope{squares})/t")
        self.names["steepness"] = Ref("1", 1)
        if "q" in self.names:
            series = _polynomial([f"{j}*series{j}" for j in range(1, len(SCORE_TERMS))])
            self.step("steepness", "Slope of the corrected z on z", f"IF(q=0,1,{series})")
        rate = switch("form", {form: FORMS[form].rate for form in self.forms})
        # With a life table, a cure model is of relative survival, so its own hazard is not needed.
        self.step("modelhazard", "The model's hazard at that time", f"IF(relative=1,0,{rate})")
        self.step("usualhazard", "The general population's hazard at that time", float(usual))
        self.names |= columns
        return "IF(relative=1,1,IF(modelhazard>usualhazard,1-usualhazard/modelhazard,0))"

    def piece(self, i: int, stop: str, origin: int | None) -> None:
        """Add the workings that calibrate the curve between the marked rows i and i + 1."""
        has_table = "g" in self.names
        tag = f"later{i}" if i else ""
        before = f"later{i - 1}" if i > 1 else ""
        for column in "thg":
            self.name_cell(column, i, f"{column}from")
            self.name_cell(column, i + 1, f"{column}to")
        self.step(f"start{tag}", f"Calibration: start of the interval up to {stop}", "tfrom")
        self.step(f"hstart{tag}", "H at that time", "hfrom")
        if i == 0:
            self.step(
                "lent", "Hazard added to every model, so that U is never 0", f"{LENT:f}/(tto-tfrom)"
            )
            self.step("m", "m, the opening multiplier", self._opening())
            self.step("level", "The curve's cumulative hazard at the start", "hstart")
        else:
            m, k, tau, own, early = (
                f"{term}{before}" for term in ("m", "k", "tau", "own", "early")
            )
            self.step(
                f"m{tag}",
                "m, the multiplier at the end of the last interval",
                f"{k}+({m}-{k})*EXP(-{own}/{tau})",
            )
            level = f"level{before}+{m}*{early}+{k}*({own}-{early})"
            self.step(f"level{tag}", "The curve's cumulative hazard at the start", level)
        m, tau, own, due, early = (f"{t}{tag}" for t in ("m", "tau", "own", "due", "early"))
        self.step(
            own,
            "U, the model's cumulative hazard in the interval",
            "MAX(hto-hfrom,0)+lent*(tto-tfrom)",
        )
        self.names["columns"] = self.inputs.choices[f"aimcolumn{i}"].whole
        value = "INDEX(drawn,draw+1,INDEX(columns,row))"
        value = value if i else f"IF(ISNUMBER(other),other,{value})"
        self.step(f"aim{tag}", "The elicited value", f"IF(calibrated=1,{value},1)")
        room = f"-LN(MAX(aim{tag},1E-300))" + ("-(gto-gfrom)" if has_table else "")
        if i == 0 and origin is not None:
            self.name_cell("h", origin, "horigin")
            self.name_cell("g", origin, "gorigin")
            room += "-(hfrom-horigin)" + ("-relative*(gfrom-gorigin)" if has_table else "")
        self.step(due, "D, the cumulative hazard that reaches it", f"MAX({room},0)")
        glide = f"MAX(MIN({own},{due}/MAX({m},1))/4,{SHORTEST_GLIDE:G})"
        self.step(tau, "τ, which sets how quickly m gives way to k", glide)
        self.step(early, "f(U)", f"{tau}*(1-EXP(-{own}/{tau}))")
        self.step(
            f"k{tag}", "k, the closing multiplier", f"MAX(({due}-{m}*{early})/({own}-{early}),0)"
        )

    def calibrated_hazard(self, pieces: int) -> str:
        """Add the columns that calibration needs, and return its cumulative hazard's formula."""
        tags = ["", *(f"later{i}" for i in range(1, pieces))]
        if pieces > 1:
            self.column(
                "interval", "Interval", "1" + "".join(f"+IF(t>start{t},1,0)" for t in tags[1:])
            )
        start, hstart, level, m, k, tau = (
            f"CHOOSE(interval,{','.join(term + tag for tag in tags)})" if pieces > 1 else term
            for term in ("start", "hstart", "level", "m", "k", "tau")
        )
        own = f"IF(t>{start},MAX(h-{hstart},0)+lent*(t-{start}),0)"
        self.column("u", "Calibrated: u, the model's cumulative hazard in the interval so far", own)
        hazard = f"IF(t>start,{level}+{k}*u+({m}-{k})*{tau}*(1-EXP(-u/{tau})),h)"
        if "g" in self.names:
            self.name_cell("g", 0, "gend")
            hazard += "+IF(relative=1,g,MAX(g-gend,0))"
        return hazard

    def fitted_hazard(self, first_cycle: int) -> str:
        """Add any column that an uncalibrated curve needs, and return its hazard's formula."""
        h, g = self.names["h"], self.names.get("g")
        if not (isinstance(h, ColumnRef) and isinstance(g, ColumnRef)):
            return "h"
        self.names["added"] = self.sheet.running_total(
            "Not calibrated: hazard added so far, where the population's was higher",
            "IF(calibrated+relative=0,MAX(g-gbefore-(h-hbefore),0),0)",
            self.names | {"gbefore": g.before, "hbefore": h.before},
            first_cycle + 1,
        )
        return "h+IF(relative=1,g,added)"


def _polynomial(coefficients: Sequence[str]) -> str:
    """Return the formula for a polynomial in z, given its coefficients from the constant up."""
    formula = coefficients[-1]
    for coefficient in reversed(coefficients[:-1]):
        formula = f"{coefficient}+z*({formula})"
    return formula


def _add_times(build: _Steps, request: CurveRequest, marked: dict[str, float]) -> int:
    """Add the columns of times and of the population's hazard, and return the rows in a cycle.

    As in `FittedCurves.at`, a cycle longer than a year is divided into equal parts.
    """
    curve, sheet = build.entry.curve, build.sheet
    unit, background = curve.analysis.time_unit, curve.analysis.background
    parts = max(math.ceil(request.cycle_years - 1e-6), 1)
    cycles, length = np.arange(request.cycles * parts + 1) / parts, request.times(curve)[1]
    labels = sheet.values("Cycle", np.array([*marked, *cycles.tolist()], object))
    build.names["cycle"] = labels._replace(value=np.append(np.zeros(len(marked)), cycles))
    build.step("length", f"Length of a cycle ({unit})", length)
    first = list(marked.values())
    build.names["t"] = sheet.column(f"t ({unit})", "cycle*length", build.names, first=first)
    if background:
        spared = np.hstack([log_spared(background, 0, t) for t in (*first, cycles * length)])
        build.names["g"] = sheet.values("G, the population's cumulative hazard", 0 - spared)
    return parts


def live_curve(
    request: CurveRequest,
    entry: NumberedCurve,
    inputs: CurveInputs,
    workings: SheetLayout,
    selectors: Names,
) -> LiveCurve:
    """Lay out one curve's sheet, and add its steps to `workings`.

    `selectors` has the input cells: `draw`, `analysis`, the model's label as `choice`, and, for an
    elicited curve, the value to try at T as `other`.
    """
    build, analysis = _Steps(entry, inputs, workings, selectors), entry.curve.analysis
    status = build.select(request.rows.n)
    build.parameters()
    build.terms()

    stops = [f"Later time {i}" if i else "T" for i in range(len(entry.judged))]
    marked = {"End of follow-up": analysis.arm.follow_up} if stops else {}
    marked |= zip(stops, entry.judged, strict=True)
    origin = len(marked) if stops and not analysis.conditional else None
    if origin:
        marked["Start of the elicited period"] = analysis.given
    build.sheet.section(
        entry.title,
        "Any rows before cycle 0 are times that calibration needs. Survival is exp(−the last "
        "column), and is on the sheet “Survival”.",
    )
    parts = _add_times(build, request, marked)
    build.model_hazard()
    total = build.fitted_hazard(len(marked))
    if stops:
        for i, stop in enumerate(stops):
            build.piece(i, stop if stop == "T" else stop.lower(), origin)
        total = f"IF(calibrated=1,{build.calibrated_hazard(len(stops))},{total})"
    hazard = build.column("total", "The curve's cumulative hazard", f"MIN({total},{_MOST})")

    def cell(name: str) -> Ref:
        return Ref(f"{name}_{entry.number}", build.names[name].value)

    if stops:
        build.names |= {"atorigin": hazard.at(origin or 0), "attarget": hazard.at(1)}
        build.step("reached", "The calibrated curve's value at T", "EXP(atorigin-attarget)")
    population = build.names.get("g")
    labels = inputs.own["label"].part(slice(0, len(entry.curve.models)))
    workings.named(f"model_list_{entry.number}", labels.whole)
    return LiveCurve(
        build.sheet,
        hazard.after(len(marked), parts),
        population.after(len(marked), parts) if isinstance(population, ColumnRef) else None,
        status,
        cell("calibrated"),
        [cell(name) for name in ("aim", "reached", "k") if stops],
    )
