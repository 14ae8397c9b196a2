"""Find the survival quantities that are related to one another by trial, endpoint and arm."""

from collections.abc import Iterable, Iterator
from math import isclose

from elicitation_core.distributions.forms import Distribution
from shelf_workshop.workshop.questions.quantities import Quantity, Survival

# How far a tail of progression-free survival may pass that of overall survival.
TAIL_ALLOWANCE = 0.02


def _comparable(
    quantity: Quantity, among: Iterable[Quantity]
) -> Iterator[tuple[Survival, Survival, Quantity]]:
    """Yield (its survival, the other's, the other) for each other survival quantity.

    Seeds and conditional survival are left out.
    """
    own = quantity.survival
    if own is None or own.given is not None or quantity.seed:
        return
    for other in among:
        theirs = other.survival
        if other.id == quantity.id or other.seed or theirs is None or theirs.given is not None:
            continue
        yield own, theirs, other


def other_arms(quantity: Quantity, among: Iterable[Quantity]) -> list[Quantity]:
    """Return the quantities that ask the same survival question about the other arms.

    An external control and the arms that are compared with it count as each other's.
    """
    return [
        other
        for own, theirs, other in _comparable(quantity, among)
        if own.is_other_arm(theirs) and isclose(own.target_days, theirs.target_days)
    ]


def comparator_arms(quantity: Quantity, among: Iterable[Quantity]) -> list[Quantity]:
    """Return the quantities that ask the same survival question about the arm's comparator."""
    return [
        other
        for own, theirs, other in _comparable(quantity, among)
        if own.is_compared_with(theirs) and isclose(own.target_days, theirs.target_days)
    ]


def other_endpoints(quantity: Quantity, among: Iterable[Quantity]) -> list[Quantity]:
    """Return the quantities about the same patients' other endpoints, at any time."""
    return [
        other
        for own, theirs, other in _comparable(quantity, among)
        if (own.patients, own.subgroup) == (theirs.patients, theirs.subgroup)
        and own.dataset != theirs.dataset
    ]


def nested_pairs(quantity: Quantity, among: Iterable[Quantity]) -> list[tuple[Quantity, Quantity]]:
    """Return the (part, whole) pairs with this quantity in which part cannot exceed whole.

    For example, patients who are progression-free at one time (the part) are alive then, and at
    every earlier time (the whole).
    """
    return [
        (part, whole)
        for other in other_endpoints(quantity, among)
        for part, whole in ((quantity, other), (other, quantity))
        if part.survival and whole.survival and _is_part(part.survival, whole.survival)
    ]


def is_capped_by(part: Survival, whole: Survival) -> bool:
    """Return whether `whole` is overall survival and `part` an endpoint that cannot exceed it."""
    return bool(part.endpoint and part.endpoint.ends_at_death) and bool(
        whole.endpoint and whole.endpoint.kind == "overall"
    )


def _is_part(part: Survival, whole: Survival) -> bool:
    return is_capped_by(part, whole) and (
        part.target_days > whole.target_days or isclose(part.target_days, whole.target_days)
    )


def exceeds(part: Distribution, whole: Distribution) -> bool:
    """Return whether `part` has a higher median than `whole`, or a clearly higher tail.

    A tail is clearly higher if the 5th or 95th percentile is higher by over 2 percentage points.
    """
    low, median, high = (float(part.ppf(p) - whole.ppf(p)) for p in (0.05, 0.5, 0.95))
    return round(median, 9) > 0 or round(max(low, high), 9) > TAIL_ALLOWANCE
