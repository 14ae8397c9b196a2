"""Wording and tables for the survival curves that are exported to an economic model."""

from elicitation_core.numbers import fixed, listed, number, percent, stated_percent, whole_percent
from elicitation_core.survival.catalogue import is_joint
from elicitation_core.survival.fitted import AnalysisKind
from shelf_workshop.charts.spec import Table
from shelf_workshop.presentation import cells
from shelf_workshop.workshop.queries.curve_rows import CurveRows
from shelf_workshop.workshop.queries.curve_set import (
    CurvePair,
    CurveSet,
    EndpointPair,
    ExportedCurve,
    IndirectCurve,
    Omission,
)
from shelf_workshop.workshop.questions.quantities import Quantity

ANALYSIS_WORDS: dict[AnalysisKind, str] = {
    "fitted": "fitted",
    "calibrated": "calibrated",
    "bayesian": "Bayesian",
}
ANALYSIS_NAMES = {kind: words.capitalize() for kind, words in ANALYSIS_WORDS.items()}
ALL_BAYESIAN = "Include the Bayesian analysis of every model"
PAIRING = (
    "Endpoints such as progression-free survival cannot exceed overall survival. In each draw they "
    "are correlated with overall survival in the same arm, and capped at it. The deterministic "
    "base case is capped in the same way."
)
LOWERING = (
    "The table shows the effect of capping on the base-case models. “Draws lowered” counts those "
    "in which survival fell by more than 0.1 percentage points at any time."
)


def title(curve: ExportedCurve | Omission) -> str:
    """Return the title of an exported or omitted curve: its quantity and any rival view."""
    return ": ".join(filter(None, [cells.title(curve.quantity), curve.view_name]))


def horizon(among: CurveSet) -> str:
    """State the curves' common time horizon, noting if it is the shortest of several."""
    shortest = among.shortest
    said = f"The horizon is {shortest.survival.time(shortest.analysis.horizon)}."
    if all(c.analysis.horizon * c.years < among.horizon * (1 + 1e-9) for c in among.curves):
        return said
    return f"{said} The recorded horizons differ, and this is the shortest: {title(shortest)}."


def differing_settings_warning(among: CurveSet) -> str:
    """Return a warning if the curves' discount rates or mortality ratios differ, or else ""."""
    analyses = [curve.analysis for curve in among.curves]
    rates = sorted({analysis.discount for analysis in analyses})
    ratios = sorted({analysis.background.smr for analysis in analyses if analysis.background})
    said = []
    if len(rates) > 1:
        said.append(
            f"The recorded discount rates differ: {listed(list(map(stated_percent, rates)))}. "
            "The workbook has one for all curves, which you can change there."
        )
    if len(ratios) > 1:
        said.append(
            f"The mortality ratios differ: {listed(list(map(number, ratios)))}. Each curve keeps "
            "its own."
        )
    return " ".join(said)


def indirect_title(among: CurveSet, indirect: IndirectCurve) -> str:
    """Return the title of an indirect comparator's curve: its endpoint, name and subgroup."""
    reference = indirect.reference
    group = ", ".join(
        filter(None, [among.indirect_names[indirect.id], reference.survival.subgroup])
    )
    name = f"{reference.survival.cell['Endpoint'] or 'Survival'} ({group})"
    return ": ".join(filter(None, [name, reference.view_name]))


def contents(among: CurveSet) -> Table:
    """Tabulate the exported curves, with their base-case models and how many models they have."""
    rows = [[title(c), c.models[c.usual], str(len(c.models))] for c in among.curves]
    indirect = dict.fromkeys(indirect_title(among, each) for each in among.indirect)
    rows += [[name, "From a hazard ratio", ""] for name in indirect]
    return Table(["Curve", "Base-case model", "Models carried forward"], rows)


def _not_survival(among: CurveSet) -> list[Quantity]:
    return [q for q in among.beliefs.quantities.values() if not (q.survival or q.seed)]


def other_quantities(among: CurveSet) -> list[Quantity]:
    """Return the elicited quantities, such as utilities and costs, that go beside the curves."""
    return [q for q in _not_survival(among) if q.id in among.beliefs.marginals]


def undecided_quantities(among: CurveSet) -> list[Quantity]:
    """Return the quantities that would go beside the curves if they had one agreed distribution."""
    return [q for q in _not_survival(among) if q.id not in among.beliefs.marginals]


def analysis_used(used: AnalysisKind, base_case: AnalysisKind) -> str:
    """Say which analysis is the base case, and which a workbook opens with if that differs."""
    said = f"The base case is the {ANALYSIS_WORDS[base_case]} analysis."
    if used == base_case:
        return said
    return f"{said} This file opens with the {ANALYSIS_WORDS[used]} analysis instead."


def concordance(rows: CurveRows, pair: CurvePair) -> str:
    """Say how two curves' elicited values are related, or return "" if either has none."""
    curves = pair.comparator, pair.intervention
    if any(curve.analysis.is_unaided for curve in curves):
        return ""
    if pair.concordance is None:
        return (
            "The experts gave no concordance probability, so their uncertainty about the two arms "
            "is assumed to be independent."
        )
    source = "for another endpoint" if pair.is_borrowed else "for this comparison"
    said = (
        "In the calibrated analysis, the two arms' elicited values are correlated, so that they "
        f"are both above or both below their medians in {whole_percent(pair.concordance)} of "
        f"draws. This is the concordance probability that the experts gave {source}."
    )
    keys = pair.comparator.key, pair.intervention.key
    if any(rows.refusal(curve, curve.usual) for curve in curves) or not rows.joint.is_capped(keys):
        return said
    reached = rows.joint.concordance(keys)
    return f"{said} In practice, the draws could achieve only {whole_percent(reached)}."


def between_arms(rows: CurveRows, pair: CurvePair | None) -> str:
    """Say how the draws of a comparison's arms are related. An indirect comparison has no pair."""
    if pair is None:
        return "The hazard ratio is drawn independently of the trial's curves."
    if is_joint(pair.comparator.usual) and is_joint(pair.intervention.usual):
        fits = "The base-case model is fitted jointly, so the arms share its parameters."
    else:
        fits = "The base-case models are fitted separately, so their parameters are independent."
    return f"{fits} {concordance(rows, pair)}".strip()


def correlation(rows: CurveRows, pair: EndpointPair) -> str:
    """Return the correlation used to pair two endpoints' samples, and its source, as text."""
    value = rows.correlation(pair)
    if rows.is_assumed(pair):
        return f"{number(value, 4)} (assumed, because the trial gives no estimate)"
    source = "judged by the experts" if pair.is_stated else "estimated from the trial"
    return f"{fixed(value, 2)} ({source})"


def capping(rows: CurveRows, pair: EndpointPair) -> str:
    """Say how an endpoint is paired with overall survival, and any effect of capping it."""
    said = (
        f"The curve for {pair.part.survival.label} is capped at overall survival in the same arm. "
        f"The correlation between the two endpoints is {correlation(rows, pair)}."
    )
    share, _, area = rows.lowering(pair)
    if not share:
        return said
    return (
        f"{said} With the base-case models, the cap lowered the curve by more than 0.1 percentage "
        f"points in {percent(share)} of the draws. Averaged over all draws, it reduced the area "
        f"under the curve by {percent(area, 2)}."
    )


def pairing(rows: CurveRows) -> Table:
    """Tabulate each curve that is capped at overall survival, and how far the cap lowered it."""
    header = ["Curve", "Capped at", "Correlation", "Draws lowered"]
    header += ["Largest fall in the mean curve", "Fall in mean survival"]
    found = []
    for pair in rows.among.pairs:
        share, largest, area = rows.lowering(pair)
        changed = [percent(share), f"{fixed(100 * largest, 2)} points", percent(area, 2)]
        found.append([title(pair.part), title(pair.whole), correlation(rows, pair), *changed])
    return Table(header, found)
