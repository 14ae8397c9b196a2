"""Groups within a panel, as in Hemming and others (2020): drawn at random, and aggregated apart."""

import random
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from elicitation_core.errors import InputError

T = TypeVar("T")
R = TypeVar("R")


def random_groups(experts: Sequence[str], groups: int, seed: int) -> list[list[str]]:
    """Shuffle the experts and deal them into groups whose sizes differ by at most one.

    Args:
        experts: Their names or keys. The draw depends only on each one's place in the list.
        groups, seed: The number of groups, and what makes the draw repeatable.

    Returns:
        Each group's experts, in the list's order.

    >>> random_groups(["Ann", "Bob", "Cy", "Di", "Ed"], 2, seed=1)
    [['Ann', 'Bob', 'Ed'], ['Cy', 'Di']]
    """
    if len(set(experts)) < len(experts):
        raise InputError("An expert is in the list more than once. Take out the repeat.")
    if not 1 <= groups <= len(experts):
        raise InputError(f"Choose from 1 to {len(experts)} groups, so that none is empty.")
    # Python promises the same `random()` in every version, but not the same `shuffle`.
    draw = random.Random(seed).random
    shuffled = sorted(experts, key=lambda _: draw())
    return [sorted(shuffled[n::groups], key=experts.index) for n in range(groups)]


def aggregate_apart(
    judgements: Mapping[str, T], groups: Sequence[Sequence[str]], rule: Callable[[list[T]], R]
) -> list[R | None]:
    """Apply a rule, such as `linear_pool`, within each group.

    Args:
        judgements: {expert: what the rule takes}.
        groups: Each group's experts.
        rule: Turns a list of judgements into a result.

    Returns:
        Each group's result, or None where it has no judgement.

    >>> aggregate_apart({"Ann": 1, "Bob": 2, "Cy": 4}, [["Ann", "Cy"], ["Bob"], ["Di"]], sum)
    [5, 2, None]
    """
    members = [who for group in groups for who in group]
    for who in judgements:
        if members.count(who) != 1:
            raise InputError(f"Put “{who}” in exactly one group.")
    apart = ([judgements[who] for who in group if who in judgements] for group in groups)
    return [rule(given) if given else None for given in apart]
