"""Rounding shares to whole patients out of a hundred."""

import math
from collections.abc import Mapping

from elicitation_core.errors import InputError
from elicitation_core.numbers import percent

REST = "Everyone else"


def with_the_rest(shares: Mapping[str, float]) -> dict[str, float]:
    """Return the shares with any remainder as “Everyone else”, refusing impossible ones."""
    total = sum(shares.values())
    if negative := [label for label, share in shares.items() if share < -1e-9]:
        raise InputError(f"“{negative[0]}” would have a negative number of patients.")
    if total > 1 + 1e-9:
        raise InputError(f"The categories add up to {percent(total)}, more than all the patients.")
    return {**shares, REST: shares.get(REST, 0) + 1 - total} if total < 1 - 1e-9 else dict(shares)


def hundred_patients(shares: Mapping[str, float]) -> dict[str, int]:
    """Turn shares into whole patients out of 100, by the method of largest remainders.

    Args:
        shares: {label: a share from 0 to 1}. They add up to at most 1.

    Returns:
        {label: count}, adding up to 100. Anyone left over is “Everyone else”.

    >>> hundred_patients({"a": 0.335, "b": 0.333, "c": 0.332})
    {'a': 34, 'b': 33, 'c': 33}
    """
    exact = {label: round(100 * share, 7) for label, share in with_the_rest(shares).items()}
    counts = {label: math.floor(value) for label, value in exact.items()}
    nearest = sorted(exact, key=lambda label: counts[label] - exact[label])
    for label in nearest[: 100 - sum(counts.values())]:
        counts[label] += 1
    return counts
