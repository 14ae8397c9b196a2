"""The choice of a survival model in words and tables, and its section of the record."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations, product

from elicitation_core.numbers import amount, listed, percent, stated_percent
from elicitation_core.survival.appraisal import Appraisal, DrawsSummary
from elicitation_core.survival.catalogue import LIFETIMES
from elicitation_core.survival.means import Spread
from shelf_workshop.charts import selection as charts
from shelf_workshop.charts.spec import Chart, Table
from shelf_workshop.documents.document import Document
from shelf_workshop.documents.wording import cells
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


def third_step(appraisal: Appraisal, survival: Survival) -> str:
    at = appraisal.observed_at
    return STEPS[3] if at in (None, survival.target) else f"Survival at {survival.time(at or 0)}"


def experts_view(appraisal: Appraisal) -> str:
    if appraisal.observed_at is not None:
        return (
            "These curves follow the data alone, and the experts gave no view of the hazard from "
            "here to the horizon. Whether each shape is plausible is the team's judgement."
        )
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
    until = survival.target if appraisal.observed_at is None else appraisal.horizon
    at = [f"{judged} at {survival.time(time)}" for time in (appraisal.end, until)]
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
                    charts.kind_of_curves(appraisal),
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


def _compared(quantities: Sequence[Findings]) -> Iterator[tuple[Findings, Findings]]:
    """Pair the arms within each endpoint and subgroup, with the same arm first in every pair.

    A quantity is paired with the other arm's at the same time, if there is one.
    """
    curves = [(s, f) for f in quantities if (s := f.quantity.survival) and not f.superseded]
    order = list(dict.fromkeys(survival.patients for survival, _ in curves))
    asked = {(s.dataset, s.arm, s.time_unit, s.target, s.given is None) for s, _ in curves}

    def has_own_match(own: Survival, arm: str) -> bool:
        return (own.dataset, arm, own.time_unit, own.target, own.given is None) in asked

    for (a, first), (b, second) in combinations(curves, 2):
        if (a.dataset, a.time_unit) != (b.dataset, b.time_unit) or a.arm == b.arm:
            continue
        alike = (a.target, a.given is None) == (b.target, b.given is None)
        if alike or not (has_own_match(a, b.arm) or has_own_match(b, a.arm)):
            in_order = order.index(a.patients) < order.index(b.patients)
            yield (first, second) if in_order else (second, first)


def _chosen(findings: Findings) -> list[charts.ChosenModels]:
    survival, name = findings.quantity.survival, cells.title(findings.quantity)
    assert survival
    return [
        charts.ChosenModels(", ".join(filter(None, [name, o.label])), survival, choice)
        for view, o in enumerate(findings.result.outcomes if findings.result else ())
        if (choice := findings.choices.get(view)) and choice.draws
    ]


def ratios(quantities: Sequence[Findings], about: str | None = None) -> Iterator[Chart]:
    """The hazard ratios that the models carried forward imply: all, or those `about` a quantity."""
    for arms in _compared(quantities):
        if about not in (None, *(findings.quantity.id for findings in arms)):
            continue
        for control, treated in product(*map(_chosen, arms)):
            pairs = list(product(treated.choice.draws, control.choice.draws))
            if len(pairs) > MOST_RATIOS:
                pairs = [pair for pair in pairs if pair[0] == pair[1]] or pairs[:MOST_RATIOS]
            yield charts.hazard_ratios(pairs, treated, control)


def write_ratios(doc: Document, quantities: Sequence[Findings]) -> None:
    if found := list(ratios(quantities)):
        doc.section("The hazard ratios that the chosen models imply")
        for chart in found:
            doc.figure(chart.summary, chart)
            doc.table("The same hazard ratios.", chart.table)


def write(doc: Document, findings: Findings, outcome: Outcome, choice: ModelChoice) -> None:
    survival, evidence, appraisal = findings.quantity.survival, findings.evidence, choice.appraisal
    assert survival and evidence
    name = ", ".join(filter(None, [cells.title(findings.quantity), outcome.label]))
    is_bent = appraisal.observed_at is None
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
    third = third_step(appraisal, survival)
    doc.table(f"Step 3, {third[0].lower()}{third[1:]}: {name}.", intervals.table)
    beside = "the experts' distribution" if is_bent else "the trial's estimate"
    doc.figure(f"The models beside {beside}: {name}.", intervals)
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
        hazard = charts.drawn_hazard(summary, appraisal, survival).summary
        doc.say(f"{adjustments(summary)} {hazard}" if is_bent else hazard, f"{label}.")
        doc.figure(
            f"Curves for a probabilistic analysis, {label}: {name}.",
            charts.fan(summary, appraisal, evidence, survival),
        )
    if drawn and is_bent:
        check = charts.check(drawn, outcome.proposal.distribution, survival)
        doc.say(check.summary)
        doc.table(f"The curves at T, beside the experts' distribution: {name}.", check.table)
