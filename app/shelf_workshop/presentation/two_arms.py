"""Two arms compared in the trial: their hazard ratio, and whether hazards look proportional."""

from collections.abc import Iterator, Mapping, Sequence

from elicitation_core import numbers
from elicitation_core.numbers import fixed
from elicitation_core.survival.comparison import ArmComparison
from shelf_workshop.charts.diagnostics import log_cumulative_hazard
from shelf_workshop.charts.spec import Chart
from shelf_workshop.workshop.meeting.findings import Findings

SIGNIFICANT = 0.05


def p_value(value: float) -> str:
    """Format a p-value as "p = 0.012" or "p < 0.001"."""
    return "p < 0.001" if value < 0.001 else f"p = {fixed(value, 3)}"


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
            f"Against “{comparator}”, the Cox hazard ratio is {numbers.ratio(found.hazard_ratio)} "
            f"(95% interval {numbers.ratio(low)} to {numbers.ratio(high)}; log-rank "
            f"{p_value(found.logrank_p)}). "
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
