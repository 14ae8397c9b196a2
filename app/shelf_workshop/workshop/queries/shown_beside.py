"""Context to show beside a survival question, from evidence that the expert already has."""

from collections.abc import Collection, Mapping
from math import isclose
from typing import NamedTuple

from elicitation_core.survival.evidence import DAYS, Evidence
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.questions.asking import Statement
from shelf_workshop.workshop.questions.quantities import Quantity, Survival


class AgreedSurvival(NamedTuple):
    """A result's median and central interval, as shares of all the patients in its arm.

    Only a rival view has a `label`.
    """

    survival: Survival
    label: str
    coverage: int
    low: float
    median: float
    high: float


def other_curves(
    quantity: Quantity, known: Collection[Findings]
) -> list[tuple[Survival, Evidence]]:
    """Return the evidence for the other arms of a quantity's endpoint and subgroup.

    Each runs only as far as its earliest cut. They come from the dossier, so an arm kept for a seed
    or for practice is left out. A seed has none, since another arm may run past the time that it
    asks about.
    """
    own = quantity.survival
    if own is None or quantity.seed:
        return []
    found = []
    for findings in known:
        survival, evidence = findings.quantity.survival, findings.evidence
        if findings.quantity.seed or not (survival and evidence):
            continue
        if own.is_other_arm(survival):
            found.append((survival, evidence))
    found.sort(key=lambda arm: arm[1].last.time * DAYS[arm[0].time_unit], reverse=True)
    shortest = {
        (survival.arm, survival.dataset): (survival, evidence) for survival, evidence in found
    }
    return [shortest[arm] for arm in sorted(shortest)]


def other_results(quantity: Quantity, known: Collection[Findings]) -> list[AgreedSurvival]:
    """Return the results agreed for the other arms at a quantity's elicitation time.

    These are the arms of `cells.other_arms`, and also any for which survival is conditional.
    """
    own = quantity.survival
    if own is None or quantity.seed:
        return []
    found = []
    for findings in known:
        theirs = findings.quantity.survival
        if findings.quantity.seed or theirs is None:
            continue
        if own.is_other_arm(theirs) and isclose(own.target_days, theirs.target_days):
            found += _agreed(findings, known)
    return found


def earlier_results(findings: Findings, known: Collection[Findings]) -> list[AgreedSurvival]:
    """Return the results for the earlier landmarks that a quantity follows, earliest first."""
    before = _followed(findings, known)
    return [*earlier_results(before, known), *_agreed(before, known)] if before else []


def _agreed(findings: Findings, known: Collection[Findings]) -> list[AgreedSurvival]:
    survival, share = findings.quantity.survival, group_share(findings, known)
    if not (survival and findings.result) or share is None:
        return []
    coverage = findings.quantity.coverage
    tail = (100 - coverage) // 2
    found = []
    for label, proposal, _ in findings.result.outcomes:
        low, median, high = (share * proposal.percentiles[at] for at in (tail, 50, 100 - tail))
        found.append(AgreedSurvival(survival, label, coverage, low, median, high))
    return found


def _follows(later: Survival, before: Survival | None) -> bool:
    """Return whether `later` is about the patients who reach `before`'s elicitation time."""
    if before is None or later.given is None or not later.follows:
        return False
    is_same_curve = (before.curve, before.time_unit) == (later.curve, later.time_unit)
    return is_same_curve and isclose(before.target, later.given)


def _followed(findings: Findings, known: Collection[Findings]) -> Findings | None:
    later = findings.quantity.survival
    return next((f for f in known if later and _follows(later, f.quantity.survival)), None)


def group_share(findings: Findings, known: Collection[Findings]) -> float | None:
    """Return the share of the arm that a question is about, for the group, if it is known.

    This is `share_asked_about`, with the group's agreed medians in place of an expert's own.
    """
    survival, evidence = findings.quantity.survival, findings.evidence
    if not (survival and evidence):
        return None
    if not survival.follows:
        return share_asked_about(survival, evidence, {})
    before = _followed(findings, known)
    if not (before and (agreed := before.proposal_in_use)):
        return None
    share = group_share(before, known)
    return share and share * agreed.percentiles[50]


def share_asked_about(
    survival: Survival, evidence: Evidence, answers: Mapping[Quantity, Statement]
) -> float | None:
    """Return the share of the arm that a question is about, if it is known.

    That is all of it, or those left when the data end, or the expert's own median for the time
    that the question follows.
    """
    if survival.given is None:
        return 1
    if not survival.follows:
        return evidence.share_reaching_end
    for quantity, statement in answers.items():
        before = quantity.survival
        if before and _follows(survival, before):
            share = share_asked_about(before, evidence, answers)
            return share and share * statement.limits_and_quartiles[2]
    return None
