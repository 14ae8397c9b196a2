"""Names that tell a trial's quantities, and their results, apart."""

from collections.abc import Sequence

from elicitation_core.distributions.forms import Distribution
from shelf_workshop.presentation.marks import unmarked
from shelf_workshop.workshop.meeting.findings import Findings, Outcome
from shelf_workshop.workshop.questions.quantities import Quantity


def has_usual_name(quantity: Quantity) -> bool:
    """Return whether this is a survival quantity whose name the facilitator did not write."""
    usual = quantity.survival.usual_names if quantity.survival else ()
    return unmarked(quantity.name) in map(unmarked, usual)


def title(quantity: Quantity) -> str:
    """Return a quantity's name, adding its curve to a name that the facilitator wrote."""
    survival = quantity.survival
    if not (survival and survival.endpoint):
        return quantity.name
    return survival.usual_name if has_usual_name(quantity) else f"{quantity.name}: {survival.label}"


def results(findings: Findings, outcomes: Sequence[Outcome]) -> dict[str, Distribution]:
    """Return the distribution of each outcome, keyed by a short name such as "RIO" or "RIO 2"."""
    name = "Result" if findings.attempts[-1].computed_by else "RIO"
    return {
        f"{name} {number}" if len(outcomes) > 1 else name: outcome.proposal.distribution
        for number, outcome in enumerate(outcomes, 1)
    }
