"""A judgement: some points on a cumulative distribution function."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

from elicitation_core.errors import InputError

LOWER_TAIL, UPPER_TAIL = 0.4, 0.6
MAX_LEVELS, MAX_BINS, MAX_CHIPS = 9, 40, 1000


@dataclass(frozen=True, init=False)
class Judgement:
    """An expert's statement that P(X <= values[i]) = probs[i].

    Args:
        values: Values of the quantity, in rising order.
        probs: The cumulative probability at each value, from 0 to 1.
        lower, upper: The plausible limits. None leaves that end open.

    >>> Judgement([0.08, 0.10, 0.12], [0.25, 0.5, 0.75], lower=0.03, upper=0.15).upper
    0.15
    """

    values: tuple[float, ...]
    probs: tuple[float, ...]
    lower: float | None
    upper: float | None

    def __init__(
        self,
        values: Iterable[float],
        probs: Iterable[float],
        lower: float | None = None,
        upper: float | None = None,
    ) -> None:
        object.__setattr__(self, "values", _finite(values, "values"))
        object.__setattr__(self, "probs", _finite(probs, "probabilities"))
        object.__setattr__(self, "lower", _limit(lower, -math.inf))
        object.__setattr__(self, "upper", _limit(upper, math.inf))
        self._check_order()
        self._check_limits()

    @classmethod
    def from_chips(cls, edges: Iterable[float], chips: Iterable[float]) -> "Judgement":
        """Build a judgement from roulette chips, or probabilities, in the bins between `edges`.

        >>> Judgement.from_chips([0, 10, 20, 30], [1, 2, 1]).probs
        (0.25, 0.75, 1.0)
        """
        edges, chips = _finite(edges, "edges"), _finite(chips, "chips")
        if len(edges) != len(chips) + 1:
            raise InputError(f"{len(chips)} bins need {len(chips) + 1} edges, not {len(edges)}.")
        if not any(chips) or min(chips) < 0:
            raise InputError(
                "Place at least one chip. A bin cannot have a negative number of chips."
            )
        below = list(accumulate(chips))
        # Rounded, so that shares which add up to exactly 40% are not taken for less.
        probs = [round(amount / below[-1], 14) for amount in below]
        return cls(edges[1:], probs, edges[0], edges[-1])

    @cached_property
    def points(self) -> list[tuple[float, float]]:
        """Return the (value, probability) pairs that a fit uses: those strictly inside 0 to 1."""
        return [(x, p) for x, p in zip(self.values, self.probs, strict=True) if 0 < p < 1]

    def require_tails(self) -> None:
        """Refuse a judgement that says nothing about one tail (TSD 26, section 2.4.1)."""
        probs = [p for _, p in self.points]
        if not probs:
            raise InputError(
                "All the probability is in one range, so no curve can be fitted. Use narrower bins."
            )
        if not any(p < LOWER_TAIL for p in probs):
            raise InputError(
                "The lower tail is unknown. Add a lower value, with a probability of falling "
                "below it that is more than 0% and less than 40%."
            )
        if not any(p > UPPER_TAIL for p in probs):
            raise InputError(
                "The upper tail is unknown. Add a higher value, with a probability of "
                "exceeding it that is more than 0% and less than 40%."
            )

    def _check_order(self) -> None:
        if len(self.values) != len(self.probs) or not self.values:
            raise InputError(
                f"There are {len(self.values)} values and {len(self.probs)} probabilities. "
                "Give one probability for each value."
            )
        for first, second in pairwise(self.values):
            if second <= first:
                raise InputError(
                    f"Values must be in increasing order, but {second:g} comes after {first:g}."
                )
        for prob in self.probs:
            if not 0 <= prob <= 1:
                raise InputError(f"A probability lies between 0 and 1, and {prob:g} does not.")
        for first, second in pairwise(self.probs):
            if second < first:
                raise InputError(
                    f"Probabilities are cumulative and cannot fall, but {second:g} comes after "
                    f"{first:g}."
                )

    def _check_limits(self) -> None:
        for value, prob in zip(self.values, self.probs, strict=True):
            if self.lower is not None and (value < self.lower or (value == self.lower and prob)):
                raise InputError(
                    f"The value {value:g} is not above the lower limit, {self.lower:g}. "
                    "Raise the value or lower the limit."
                )
            if self.upper is not None and (
                value > self.upper or (value == self.upper and prob < 1)
            ):
                raise InputError(
                    f"The value {value:g} is not below the upper limit, {self.upper:g}. "
                    "Lower the value or raise the limit."
                )


def _finite(items: Iterable[float], name: str) -> tuple[float, ...]:
    try:
        numbers = tuple(map(float, items))
    except (TypeError, ValueError):
        raise InputError(f"The {name} must be numbers.") from None
    if not all(map(math.isfinite, numbers)):
        raise InputError(f"The {name} must be finite numbers.")
    return numbers


def _limit(limit: float | None, unlimited: float) -> float | None:
    return None if limit is None or limit == unlimited else _finite([limit], "limits")[0]


def check_levels(levels: Sequence[float]) -> None:
    """Refuse percentiles, given as proportions, that could not be asked for or fitted."""
    if not 2 <= len(levels) <= MAX_LEVELS or any(a >= b for a, b in pairwise([0, *levels, 1])):
        raise InputError(f"Give 2 to {MAX_LEVELS} percentiles between 0 and 100, in rising order.")
    if levels[0] >= LOWER_TAIL or levels[-1] <= UPPER_TAIL:
        raise InputError(
            "Include one percentile below the 40th and one above the 60th, so that both tails can "
            "be fitted."
        )


def check_edges(edges: Sequence[float]) -> None:
    """Refuse bins that are too few, too many or out of order."""
    if not 3 <= len(edges) - 1 <= MAX_BINS or any(a >= b for a, b in pairwise(edges)):
        raise InputError(f"Give 3 to {MAX_BINS} bins, with their edges in rising order.")
