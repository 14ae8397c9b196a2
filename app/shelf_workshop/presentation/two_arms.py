"""Two arms compared: their hazard ratio in the trial, and under the chosen models."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations, product

from elicitation_core.survival.comparison import ArmComparison
from shelf_workshop.charts import selection as charts
from shelf_workshop.charts.diagnostics import log_cumulative_hazard
from shelf_workshop.charts.spec import Chart
from shelf_workshop.presentation import cells
from shelf_workshop.workshop.meeting.findings import Findings, ModelChoice
from shelf_workshop.workshop.questions.quantities import Survival

MOST_RATIOS = 8


SIGNIFICANT = 0.05


def p_value(value: float) -> str:
    """Format a p-value as "p = 0.012" or "p < 0.001"."""
    return "p < 0.001" if value < 0.001 else f"p = {value:.3f}"


def against_comparator(
    against: Mapping[str, ArmComparison], quantities: Sequence[Findings]
) -> Iterator[tuple[str, ArmComparison]]:
    """Yield the comparator's name and an arm's Cox comparison with it, if a comparator is named.

    `against` compares the arm with each of its trial's others, by quantity.
    """
    for other in quantities:
        survival = other.quantity.survival
        if survival and survival.is_comparator and other.quantity.id in against:
            yield survival.arm, against[other.quantity.id]


def proportional_hazards(
    against: Mapping[str, ArmComparison], quantities: Sequence[Findings]
) -> Iterator[str]:
    """Yield text on the Cox hazard ratio and proportional-hazards test against the comparator."""
    for comparator, found in against_comparator(against, quantities):
        low, high = found.interval
        verdict = (
            "The ratio changes over the trial"
            if found.proportional_hazards_p < SIGNIFICANT
            else "The trial gives no clear evidence against proportional hazards"
        )
        yield (
            f"Against “{comparator}”, the Cox hazard ratio is {found.hazard_ratio:.2f} (95% "
            f"interval {low:.2f} to {high:.2f}; log-rank {p_value(found.logrank_p)}). "
            f"{verdict} ({p_value(found.proportional_hazards_p)})."
        )


def cumulative_hazards(findings: Findings, quantities: Sequence[Findings]) -> Chart | None:
    """Chart the log cumulative hazard of each arm in a quantity's endpoint and subgroup."""
    own = findings.quantity.survival
    assert own and findings.evidence
    arms = {}
    for each in quantities:
        survival = each.quantity.survival
        if not (survival and each.evidence) or each.superseded:
            continue
        if (survival.dataset, survival.time_unit) == (own.dataset, own.time_unit):
            arms[survival.arm] = each.evidence
    return log_cumulative_hazard(arms | {own.arm: findings.evidence}, own)


def compared(quantities: Sequence[Findings]) -> Iterator[tuple[Findings, Findings]]:
    """Yield (comparator, intervention) for each endpoint and subgroup whose comparator is named.

    A quantity is paired with the other arm's at the same time, if there is one.
    """
    curves = [(s, f) for f in quantities if (s := f.quantity.survival) and not f.superseded]
    asked = {(s.curve, s.time_unit, s.target, s.given is None) for s, _ in curves}

    def has_own_match(own: Survival, other: Survival) -> bool:
        return (other.curve, own.time_unit, own.target, own.given is None) in asked

    for (own, intervention), (other, comparator) in permutations(curves, 2):
        if not own.is_compared_with(other) or own.time_unit != other.time_unit:
            continue
        alike = (own.target, own.given is None) == (other.target, other.given is None)
        if alike or not (has_own_match(own, other) or has_own_match(other, own)):
            yield comparator, intervention


def chosen_models(findings: Findings) -> list[charts.ChosenModels]:
    """Return the survival models carried forward for a quantity, with an entry for each view."""
    survival, name = findings.quantity.survival, cells.title(findings.quantity)
    assert survival
    chosen = []
    for view, outcome in enumerate(findings.result.outcomes if findings.result else ()):
        choice = findings.choices.get(view)
        if choice and choice.draws:
            label = ", ".join(filter(None, [name, outcome.label]))
            chosen.append(charts.ChosenModels(label, survival, choice))
    return chosen


def _base_case_first(choice: ModelChoice) -> list[str]:
    if choice.in_results:
        return choice.with_curves[:1]
    return list(dict.fromkeys([*choice.with_curves, *choice.draws]))


def hazard_ratio_chart(control: charts.ChosenModels, treated: charts.ChosenModels) -> Chart:
    """Chart the treated arm's hazard ratio to the control's, for pairs of their chosen models."""
    pairs = list(product(_base_case_first(treated.choice), _base_case_first(control.choice)))
    if len(pairs) > MOST_RATIOS:
        pairs = [pairs[0], *(pair for pair in pairs[1:] if pair[0] == pair[1])]
    return charts.hazard_ratios(pairs[:MOST_RATIOS], treated, control)


def ratios(quantities: Sequence[Findings], about: str) -> Iterator[Chart]:
    """Yield charts of the modelled hazard ratio between the quantity `about` and each other arm."""
    for arms in compared(quantities):
        if about in (findings.quantity.id for findings in arms):
            yield from (hazard_ratio_chart(*pair) for pair in product(*map(chosen_models, arms)))
