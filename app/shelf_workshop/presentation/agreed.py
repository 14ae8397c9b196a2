"""Compares a quantity with the results for its other arms and endpoints."""

from collections.abc import Mapping, Sequence
from math import isclose
from typing import NamedTuple

from elicitation_core.numbers import number
from shelf_workshop.presentation import phrases
from shelf_workshop.workshop.meeting.findings import Findings, Outcome
from shelf_workshop.workshop.questions.cells import other_arms, other_endpoints
from shelf_workshop.workshop.questions.quantities import Quantity, Survival


class ComparedResult(NamedTuple):
    """Another arm's or endpoint's name, its result, and the current quantity's difference.

    `result` has the median with its interval, and `median` has it alone.
    """

    other: str
    result: str
    difference: str
    median: str


def beside(findings: Findings, among: Mapping[str, Findings]) -> list[ComparedResult]:
    """Return the results for a quantity's other arms and endpoints, and how it differs.

    The difference is from the median of the group's current distribution or, until there is one,
    from the experts' medians.
    """
    quantity, quantities = findings.quantity, [each.quantity for each in among.values()]
    related = [*other_arms(quantity, quantities), *other_endpoints(quantity, quantities)]
    return [
        _compared(findings, other, outcome)
        for other in related
        if (result := among[other.id].result)
        for outcome in result.outcomes
    ]


def _compared(findings: Findings, other: Quantity, outcome: Outcome) -> ComparedResult:
    own, theirs, agreed = findings.quantity.survival, other.survival, outcome.proposal
    assert own and theirs
    interval = f"{other.coverage}% interval {phrases.interval(agreed, other)}"
    view = f", in the view “{outcome.label}”" if outcome.label else ""
    at_once = isclose(own.target_days, theirs.target_days)
    return ComparedResult(
        _name(own, theirs) + view,
        f"{agreed.at(50, other.scale)} ({interval})",
        _difference(findings, agreed.percentiles[50]) if at_once else "",
        agreed.at(50, other.scale),
    )


def _name(own: Survival, theirs: Survival) -> str:
    """Name another curve by what sets it apart: its arm, or else the patients that it counts."""
    if theirs.arm != own.arm:
        return f"the “{theirs.arm}” arm"
    return f"patients {theirs.state}"


def _difference(findings: Findings, median: float) -> str:
    if attempt := findings.attempt:
        medians = [outcome.proposal.percentiles[50] for outcome in attempt.outcomes]
        whose = "the two best guesses are" if len(medians) > 1 else "the best guess is"
    else:
        medians = [said.limits_and_quartiles[2] for said in findings.statements.values()]
        whose = (
            "the experts' best guesses are" if len(medians) > 1 else "the expert's best guess is"
        )
    if not medians:
        return ""
    return f"For this question, {whose} {_in_patients([own - median for own in medians])}."


def _in_patients(differences: Sequence[float]) -> str:
    """Word a range of differences as higher or lower by so many patients in 100.

    Whole patients are used, unless rounding would hide every difference.
    """
    digits = 0 if max(map(abs, differences)) >= 0.01 else 1
    low, high = (round(100 * pick(differences), digits) for pick in (min, max))
    least, most = (number(abs(end)) for end in sorted((low, high), key=abs))
    if low == high == 0:
        return "about the same as that"
    if low < 0 < high:
        return f"from {number(-low)} lower to {number(high)} higher than that, per 100 patients"
    amount = most if low == high else f"{least} to {most}"
    patients = "patient" if amount == "1" else "patients"
    return f"{'higher' if high > 0 else 'lower'} than that by {amount} {patients} in every 100"
