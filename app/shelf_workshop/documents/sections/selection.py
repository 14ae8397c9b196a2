"""The choice of a survival model in words and tables, and its section of the record."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations, product

from elicitation_core.numbers import amount, listed, percent, stated_percent
from elicitation_core.survival.lifetimes import LIFETIMES
from elicitation_core.survival.means import Spread
from elicitation_core.survival.selection import Appraisal, DrawsSummary
from shelf_workshop.charts import selection as charts
from shelf_workshop.charts.spec import Chart, Table
from shelf_workshop.documents.document import Document
from shelf_workshop.workshop.meeting.findings import Findings, ModelChoice, Outcome
from shelf_workshop.workshop.meeting.hazard import VERDICTS
from shelf_workshop.workshop.questions.endpoints import OVERALL
from shelf_workshop.workshop.questions.quantities import Survival

STEPS = {1: "Fit to the data", 2: "Shape of the hazard", 3: "The value at T"}
MOST_RATIOS = 8


def fit_table(appraisal: Appraisal) -> Table:
    rows = []
    for name, model in sorted(charts.fitted(appraisal).items(), key=lambda item: item[1].aic):
        named = ", ".join(f"{k} = {amount(value, 5)}" for k, value in model.parameters.items())
        gap = appraisal.candidates[name].aic_gap
        rows.append([model.label, f"{model.aic:,.1f}", f"{gap:.1f}", f"{model.bic:,.1f}", named])
    rows += [
        [LIFETIMES[n].label, "–", "–", "–", f"Failed. {why}"]
        for n, why in appraisal.failures.items()
    ]
    return Table(["Model", "AIC", "Above the best", "BIC", "Parameters"], rows)


def experts_view(appraisal: Appraisal) -> str:
    if appraisal.view is None:
        return "The experts recorded no view of the hazard to compare the models with."
    judged = "residual hazard, beyond the general population's" if appraisal.residual else "hazard"
    return f"The experts' view of the {judged}: {VERDICTS['net'].answers[appraisal.view].lower()}."


def shape_table(appraisal: Appraisal, survival: Survival) -> Table:
    judged = "Residual hazard" if appraisal.residual else "Hazard"
    rows = [
        [
            LIFETIMES[name].label,
            *([amount(rate, 3) for rate in c.hazards] if c.hazards else ["–", "–"]),
            (c.shape or "not known").capitalize()
            + ("; dips below the population's" if c.below_population else ""),
        ]
        for name, c in appraisal.candidates.items()
    ]
    at = [f"{judged} at {survival.time(time)}" for time in (appraisal.end, survival.target)]
    return Table(["Model", *at, "In between, it"], rows)


def verdict(kept: Collection[str]) -> str:
    labels = [LIFETIMES[name].label for name in kept]
    if not labels:
        return (
            "No model remains: each was excluded, or could not be fitted. Consider more flexible "
            "models, or go back to the experts."
        )
    if len(labels) == 1:
        return f"One model remains: {labels[0]}."
    return (
        f"{len(labels)} models remain: {listed(labels)}. Results should be given for each "
        "(Recommendation 19)."
    )


def refusals(draws: Mapping[str, DrawsSummary | str]) -> str:
    refused = [LIFETIMES[name].label for name, drawn in draws.items() if isinstance(drawn, str)]
    if not refused:
        return ""
    which = "any of them" if 1 < len(refused) == len(draws) else listed(refused)
    return f" No curves could be drawn from {which}. The section on the choice of model says why."


def restricted_mean(survival: Survival) -> str:
    if survival.outcome == OVERALL.outcome:
        return "Restricted mean survival"
    return f"Restricted mean time {survival.outcome.removeprefix('still ')}"


def means_table(
    appraisal: Appraisal, draws: Mapping[str, DrawsSummary | str], survival: Survival
) -> Table:
    def cell(spread: Spread) -> str:
        places = max(0, 3 - math.floor(math.log10(spread.upper)))
        return "{:,.{n}f} ({:,.{n}f} to {:,.{n}f})".format(
            spread.centre, spread.lower, spread.upper, n=places
        )

    rows = []
    unbent = (
        "The model and the life table" if appraisal.means_with_population else "The model alone"
    )
    for name, summary in draws.items():
        label, alone = LIFETIMES[name].label, appraisal.candidates[name]
        rows.append(
            [label, f"{unbent}, at the best fit", cell(alone.mean), cell(alone.discounted_mean)]
        )
        if isinstance(summary, DrawsSummary):
            rows.append(
                [
                    label,
                    "Through the experts' value",
                    cell(summary.mean),
                    cell(summary.discounted_mean),
                ]
            )
    mean = f"Mean {survival.time_unit} to {survival.time(appraisal.horizon)} (90% interval)"
    return Table(
        ["Model", "Curves", mean, f"Discounted at {stated_percent(appraisal.discount)} a year"],
        rows,
    )


def adjustments(summary: DrawsSummary) -> str:
    return (
        f"{percent(summary.redrawn)} of the curves needed new parameters to reach the experts' "
        "value, and "
        f"{percent(summary.floored)} could not reach it."
    )


def ratios(quantities: Sequence[Findings]) -> Iterator[Chart]:
    """The hazard ratios that the models carried forward imply, for each pair of arms in a trial."""
    chosen = [
        charts.ChosenModels(
            ", ".join(filter(None, [f.quantity.name, o.label])), survival, f.choices[view]
        )
        for f in quantities
        if (survival := f.quantity.survival) and f.result and not f.superseded
        for view, o in enumerate(f.result.outcomes)
        if view in f.choices
    ]
    for control, treated in combinations(chosen, 2):
        below, above = control.survival, treated.survival
        comparable = (below.dataset, below.time_unit) == (above.dataset, above.time_unit)
        pairs = list(product(treated.choice.draws, control.choice.draws))
        if comparable and below.arm != above.arm and pairs:
            if len(pairs) > MOST_RATIOS:
                pairs = [pair for pair in pairs if pair[0] == pair[1]] or pairs[:MOST_RATIOS]
            yield charts.hazard_ratios(pairs, treated, control)


def write(doc: Document, findings: Findings, outcome: Outcome, choice: ModelChoice) -> None:
    survival, evidence, appraisal = findings.quantity.survival, findings.evidence, choice.appraisal
    assert survival and evidence
    name = ", ".join(filter(None, [findings.quantity.name, outcome.label]))
    doc.subsection(", ".join(filter(None, ["The choice of survival model", outcome.label])))
    doc.say(verdict(choice.draws))
    doc.table(f"Step 1, fit to the data: {name}.", fit_table(appraisal))
    doc.figure(f"The models' curves: {name}.", charts.curves(appraisal, evidence, survival))
    doc.say(experts_view(appraisal))
    doc.table(
        f"Step 2, the hazard per {survival.time_unit[:-1]}: {name}.",
        shape_table(appraisal, survival),
    )
    doc.figure(f"The models' hazards: {name}.", charts.hazards(appraisal, survival))
    intervals = charts.intervals(appraisal, survival)
    doc.say(intervals.summary)
    doc.table(f"Step 3, the value at T: {name}.", intervals.table)
    doc.figure(f"The models beside the experts' distribution: {name}.", intervals)
    decisions = []
    for model, candidate in appraisal.candidates.items():
        excluded, proposed = choice.excluded.get(model), candidate.proposed
        if excluded:
            passed = "" if proposed else " The software would have kept it."
            decided = [f"Excluded at step {excluded.step}", excluded.reason + passed]
        elif proposed:
            why = f"{choice.overruled[model].reason} The software proposed otherwise: "
            decided = ["Carried forward", why + proposed.reason]
        else:
            decided = ["Carried forward", "–"]
        decisions.append([LIFETIMES[model].label, *decided])
    doc.table(
        f"The decision on each model: {name}.", Table(["Model", "Decision", "Reason"], decisions)
    )
    if choice.draws:
        doc.table(
            f"{restricted_mean(survival)}: {name}.", means_table(appraisal, choice.draws, survival)
        )
    drawn = {model: s for model, s in choice.draws.items() if isinstance(s, DrawsSummary)}
    for model, summary in choice.draws.items():
        label = LIFETIMES[model].label
        if isinstance(summary, str):
            doc.say(summary, f"No curves were drawn from the {label} model.")
            continue
        doc.say(
            f"{adjustments(summary)} {charts.drawn_hazard(summary, appraisal, survival).summary}",
            f"{label}.",
        )
        doc.figure(
            f"Curves for a probabilistic analysis, {label}: {name}.",
            charts.fan(summary, appraisal, evidence, survival),
        )
    if drawn:
        check = charts.check(drawn, outcome.proposal.distribution, survival)
        doc.say(check.summary)
        doc.table(f"The curves at T, beside the experts' distribution: {name}.", check.table)
