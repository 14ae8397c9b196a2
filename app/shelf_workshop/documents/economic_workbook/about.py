"""The sheet that explains the workbook."""

from collections.abc import Iterator, Sequence

from elicitation_core import numbers
from elicitation_core.numbers import count, listed, number, percent, stated_percent
from elicitation_core.survival.curves import Curves
from elicitation_core.survival.fitted import AnalysisKind
from elicitation_core.version import __version__
from shelf_workshop.documents.curve_files import CurveRequest
from shelf_workshop.documents.economic_workbook.choices import NOT_INCLUDED, NumberedCurve
from shelf_workshop.documents.economic_workbook.numbering import ReportedCurve, ReportedGain
from shelf_workshop.documents.economic_workbook.sheets import SheetLayout
from shelf_workshop.presentation import handing_over
from shelf_workshop.workshop.queries.curve_set import IndirectCurve

MACRO = """\
Sub RunDraws()
    Dim psa As Range, i As Long
    Set psa = Range("psa_table")
    For i = 1 To psa.Rows.Count - 1
        Range("draw").Value = i
        Application.Calculate
        psa.Rows(i + 1).Value = psa.Rows(1).Value
    Next i
    Range("draw").Value = 0
    Application.Calculate
End Sub"""
_TEXT = {
    "Using the workbook": {
        "Control": "Choose the analysis, a model for each curve, and either the deterministic base "
        "case (draw 0) or a probabilistic draw. The gains, life-years and survival at landmark "
        "years are on the same sheet. The same draw number is used for every curve and quantity, "
        "which preserves the correlations between them. If you choose a joint model, choose it for "
        "both arms.",
        "Survival, States": "These two sheets give survival, and the proportion in each health "
        "state, by cycle, for use in your economic model. To keep the formulas working, move or "
        "copy all the sheets together. There are no macros.",
        "Life-years": "This sheet lists the gains and life-years in every draw, with their means "
        "and percentiles. They were calculated when the workbook was exported, and do not respond "
        "to changes on “Control”. The report uses its own sample, so its means can differ "
        "slightly.",
        "Models": "Every fitted model's estimates, covariance matrix and Cholesky matrix, "
        "including the models that were excluded.",
        "Workings, Curve": "These sheets hold the formulas that calculate each curve. A defined "
        "name that ends in a number, such as k_2, refers to a cell on “Workings” for the curve "
        "with that number.",
        "Choices, Scores, Draws": "These sheets store the probabilistic samples (draws), and need "
        "no editing. “Scores” holds rows of standard normal values. The parameters in a draw are "
        "the estimates plus the Cholesky matrix multiplied by one of those rows. For each model "
        "and draw, “Draws” records which row is used, and the survival sampled from the elicited "
        "distribution. Rows that would give a negative hazard are skipped. In the calibrated "
        "analysis, the sampled survival is sometimes too high for a curve to reach. Other rows are "
        "then tried first, and the sampled survival is lowered only if none of them works.",
    },
    "The three analyses": {
        "Fitted": "The model as fitted to the trial, with its own parameter uncertainty. The "
        "experts' judgements only helped to choose it (TSD 26, section 3.5.1.1).",
        "Calibrated": "The curve follows the fitted model to the end of follow-up. After that its "
        "hazard is scaled so that survival at the time that the experts were asked about (the "
        "elicitation time, T) has the elicited distribution. The deterministic base case passes "
        "through the elicited median.",
        "Bayesian": "The model fitted to the trial and the elicited distribution together (TSD 26, "
        "section 3.6). The experts had seen the trial, so this counts the trial data twice, and "
        "its intervals are likely to be too narrow.",
    },
    "Running the probabilistic analysis": {
        "First": "On “Control”, choose the analysis and the models. Clear any value under “Try "
        "another value at T”, which would replace the elicited value in every draw. The table at "
        "the bottom of that sheet is named psa_table. It has a row for each draw and a column for "
        "each result.",
        "With a data table": "Under Formulas > Calculation Options, choose “Automatic except for "
        "data tables” (“Partial” in recent versions), or every edit will run all the draws again. "
        "Type psa_table in the Name Box and press Enter. Choose Data > What-If Analysis > Data "
        "Table, leave the row input cell empty, and give {draw_cell} as the column input cell. "
        "Press F9 to calculate it.",
        "On another sheet": "Excel requires a data table to be on the same sheet as its input "
        "cell. To build one on a sheet of your own, type 0 in a spare cell there, set the draw on "
        "“Control” to a formula that refers to that cell, and use that cell as the column input.",
        "With a macro": "Copy the cells below into a module of the Visual Basic editor (Alt+F11, "
        "then Insert > Module), and run RunDraws. It fills psa_table with plain values, so clear "
        "any data table from it first. Save the workbook as .xlsm to keep the macro.",
        "The macro": MACRO,
        "Your own results": "To record costs or QALYs too, add formulas for them at the right of "
        "the table's first row, and widen psa_table under Formulas > Name Manager.",
    },
    "Defined names": {
        "Numbering": "Below, N stands for the number of a curve or a comparison, as listed at the "
        "top of this sheet. For example, life_years_N is life_years_1 for curve 1. A name exists "
        "only if this workbook has that kind of curve or input.",
        "Inputs": "The general inputs are analysis, draw, discount_rate, and landmark_year_1 and "
        "so on. Each curve has model_choice_N and value_to_try_N. Waning of the treatment effect "
        "uses waning (Yes or No), waning_from_N and waning_to_N. A curve for time on treatment "
        "has cap_at_progression_N (Yes or No) and stop_treatment_N.",
        "Results": "Each comparison has gain_N and discounted_gain_N. Each curve has "
        "life_years_N, discounted_life_years_N and landmark_survival_N. An indirect comparator "
        "also has hazard_ratio_N. Any elicited quantities other than survival are named "
        "quantity_1 and so on. On the “Survival” sheet, the column of times is named cycle_years, "
        "and each curve's column survival_N. The table on the “Life-years” sheet is named "
        "life_years_by_draw.",
        "States": "A curve such as progression-free survival, together with overall survival, "
        "defines three health states. Their columns on “States” are event_free_N, after_event_N "
        "and dead_N. The life-years are life_years_event_free_N, life_years_after_event_N and "
        "life_years_alive_N. Put discounted_ before any of these three for its discounted value.",
    },
    "The formulas": {
        "Fitted and Bayesian curves": "Survival is exp(−H(t)), where H is the model's cumulative "
        "hazard. With a life table, each cycle has the higher of the model's hazard and the "
        "general population's. A model of relative survival has the population's hazard added "
        "instead.",
        "Calibrated curves": "Up to the end of follow-up, the curve is the fitted model. After "
        "that, its hazard is the model's hazard times a multiplier, plus the general population's "
        "hazard. The multiplier starts at a value m and moves smoothly towards a value k. For a "
        "model of relative survival, the population's hazard is added from time zero.",
        "The starting multiplier, m": "This is chosen so that the hazard does not jump at the end "
        "of follow-up. At that time, m = (model's hazard − population's hazard)/model's hazard. "
        "It is 1 with no life table, or for a model of relative survival.",
        "Notation": "Cumulative hazards are measured from the end of follow-up. Let u be the "
        "model's cumulative hazard, and U its value at T (plus 0.000001, so that it is never 0). "
        "Let D be the excess cumulative hazard, over the population's, that gives the elicited "
        "survival at T.",
        "The transition, f": "The change from m to k is governed by the function f(u) = τ(1 − "
        "exp(−u/τ)). The constant τ sets its speed, so that it is at least 98% complete by T. The "
        "value of τ is min(U, D/max(m, 1))/4.",
        "The final multiplier, k": "The calibrated cumulative hazard is m f(u) + k (u − f(u)), "
        "plus the population's. For the curve to pass through the elicited value, k = (D − m "
        "f(U))/(U − f(U)).",
        "Later times": "Each further time that the experts judged starts another such interval. "
        "The last interval's k applies up to the horizon.",
        "Numerical accuracy": "Excel's built-in gamma and normal distribution functions lose "
        "accuracy at extreme values. In those ranges the formulas use more accurate "
        "approximations, which is why some of them are long.",
        "Time on treatment": "It is capped at overall survival, and can also be capped at "
        "progression-free survival (or recurrence-free or event-free survival, if the trial has "
        "that instead). With a stopping rule, nobody is on treatment in a cycle that starts at or "
        "after the stopping time. Neither changes any other curve.",
        "Life-years by cycle": "They are found by the trapezium rule, up to the first cycle that "
        "reaches the horizon, so they can differ slightly from the report's. A time of y years is "
        "discounted by (1 + rate)^−y.",
    },
    "Limitations": {
        "Calibration": "The calibrated draws have the elicited distribution at T by construction, "
        "which is not evidence that the curves are right. The method is this software's own, "
        "since TSD 26 leaves the question open. Capping or waning can move a curve away from the "
        "elicited value.",
        "Uncertainty": "The shape of a curve before and after T depends on the model, so compare "
        "the models. The draws do not include uncertainty in the life table or in the choice of "
        "model. If the experts judged survival at more than one time on a curve, the correlations "
        "apply to the first of those times only.",
    },
}


def _provenance(request: CurveRequest) -> Iterator[tuple[str, str]]:
    """Yield a label and a text for each fact about how the workbook was made."""
    rows, among = request.rows, request.rows.among
    yield "Workshop", request.title
    yield from (("Notice", notice) for notice in request.notices)
    yield "Data", among.cut or "The data that the experts saw"
    yield "Analysis", handing_over.analysis_used(request.analysis, request.base_case)
    yield "Horizon", handing_over.horizon(among)
    unit = request.unit.removesuffix("s" if request.cycle == 1 else "")
    yield "Cycles", f"{count(request.cycles, 'cycle')} of {number(request.cycle)} {unit}"
    if len(rates := {curve.analysis.discount for curve in among.curves}) > 1:
        recorded = ", ".join(map(stated_percent, sorted(rates)))
        yield "Discount rate", f"The recorded rates differ ({recorded}). Set one on “Control”."
    yield "Draws", f"{rows.n:,}"
    yield "Random seed", str(rows.seed)
    tables = [curve.life_table for curve in among.curves]
    yield "Life table", max(tables) or "None"
    if not all(tables):
        usual = "None is matched to these patients, and the horizon is five years or less."
        yield "Why none applies", among.no_life_table or usual
    yield "Software", f"shelf-workshop {__version__}"


def _curve(entry: NumberedCurve) -> str:
    """Return a paragraph on a curve's data, elicited distribution and life table."""
    curve = entry.curve
    analysis, survival = curve.analysis, curve.survival
    name = ": ".join(filter(None, [survival.label, curve.view_name]))
    said = [f"{name}.", f"Trial: {curve.trial}."]
    said.append(f"Follow-up ends at {survival.time(analysis.arm.follow_up)}.")
    if analysis.is_unaided:
        said.append("It is fitted to the later data alone, and is the same in every analysis.")
    else:
        low, median, high = map(percent, analysis.rio.ppf([0.05, 0.5, 0.95]))
        said.append(
            f"The elicited median for the proportion of patients {survival.state} is {median} (90% "
            f"interval {low} to {high})."
        )
    if background := analysis.background:
        said.append(
            "General population mortality is applied, with a standardised mortality ratio of "
            f"{number(background.smr)}."
        )
    else:
        said.append("General population mortality is not applied.")
    if entry.selected.name != curve.usual:
        said.append(
            f"Its base-case model, {curve.models[curve.usual]}, is not available in this "
            f"analysis, so {entry.selected.label} is selected instead."
        )
    calibrated = {c.label: c.drawn for c in entry.choices if isinstance(c.drawn, Curves)}
    if capped := {label: drawn.floored for label, drawn in calibrated.items() if drawn.floored}:
        most = max(capped, key=capped.__getitem__)
        said.append(
            "In some calibrated draws, the survival sampled from the elicited distribution was too "
            "high to be consistent with survival at the end of follow-up, and was lowered. This "
            f"affected at most {percent(capped[most])} of any model's draws ({most})."
        )
    return " ".join(said)


def _unavailable(entry: NumberedCurve) -> Iterator[str]:
    """Yield a sentence for each reason why some of a curve's choices have no samples."""
    by_reason: dict[tuple[AnalysisKind, str], list[str]] = {}
    for choice in entry.choices:
        if choice.refusal not in ("", NOT_INCLUDED):
            by_reason.setdefault((choice.kind, choice.refusal), []).append(choice.label)
    for (kind, reason), labels in by_reason.items():
        analysis = handing_over.ANALYSIS_WORDS[kind]
        yield f"Curve {entry.number} has no {analysis} analysis for {listed(labels)}. {reason}"


def _indirect(curve: ReportedCurve, indirect: IndirectCurve) -> str:
    ratio = indirect.ratio
    source = "the uploaded samples" if ratio.samples else "a log-normal distribution"
    return (
        f"{curve.name}. Its hazard is that of {indirect.reference.survival.arm} times a hazard "
        f"ratio of {numbers.ratio(ratio.estimate)} (95% interval {numbers.ratio(ratio.lower)} to "
        f"{numbers.ratio(ratio.upper)}), which is drawn from {source}."
    )


def _facts(
    request: CurveRequest,
    entries: Sequence[NumberedCurve],
    curves: Sequence[ReportedCurve],
    gains: Sequence[ReportedGain],
) -> dict[str, list[tuple[str, str]]]:
    """Return the labelled paragraphs about this appraisal, under their headings."""
    rows = request.rows
    described = [(f"Curve {entry.number}", _curve(entry)) for entry in entries]
    described += [(f"Curve {c.number}", _indirect(c, c.indirect)) for c in curves if c.indirect]
    for omission in rows.among.omissions:
        described.append(("Left out", f"{handing_over.title(omission)}. {omission.reason}"))
    for quantity in handing_over.undecided_quantities(rows.among):
        described.append(("Left out", f"{quantity.name}. It has no single agreed distribution."))
    described += [("Not available", text) for entry in entries for text in _unavailable(entry)]
    if any(choice.refusal == NOT_INCLUDED for entry in entries for choice in entry.choices):
        described.append(("Not available", NOT_INCLUDED))
    correlations = [
        (f"Gain {gain.number}", f"{gain.name}. {handing_over.between_arms(rows, gain.pair)}")
        for gain in gains
    ]
    numbers = {entry.curve: entry.number for entry in entries}
    for related in rows.among.correlated:
        if said := handing_over.concordance(rows, related):
            label = f"Curves {numbers[related.comparator]} and {numbers[related.intervention]}"
            correlations.append((label, said))
    if rows.among.pairs:
        correlations.append(("Endpoints", handing_over.PAIRING))
    correlations += [("Capping", handing_over.capping(rows, pair)) for pair in rows.among.pairs]
    return {
        "Survival curves for the economic model": list(_provenance(request)),
        "The curves": described,
        "Correlations": correlations,
    }


def about(
    request: CurveRequest,
    entries: Sequence[NumberedCurve],
    curves: Sequence[ReportedCurve],
    gains: Sequence[ReportedGain],
    draw_cell: str,
) -> SheetLayout:
    """Return the About sheet. `draw_cell` is the address on Control of the draw's number."""
    sheet = SheetLayout("About", [28, 120])

    def say(label: str, text: str) -> None:
        sheet.put(sheet.row, 1, text, "prose")
        sheet.line(label, style="label")

    for title, facts in _facts(request, entries, curves, gains).items():
        if facts:
            sheet.section(title)
        for fact in facts:
            say(*fact)
    for title, paragraphs in _TEXT.items():
        sheet.section(title)
        for label, text in paragraphs.items():
            # A line to a cell, since Excel puts quotation marks round a copied cell of several.
            first, *rest = text.replace("{draw_cell}", draw_cell).split("\n")
            say(label, first)
            for line in rest:
                sheet.put(sheet.row, 1, line, "prose")
                sheet.row += 1
    return sheet
