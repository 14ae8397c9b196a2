"""The number formats of `elicitation_core.numbers`, for the modules that import them from here."""

from elicitation_core.numbers import (
    chance,
    interval,
    life_years,
    points,
    ratio,
    with_interval,
    years,
)
from elicitation_core.numbers import percent as surviving

__all__ = [
    "chance",
    "interval",
    "life_years",
    "points",
    "ratio",
    "surviving",
    "with_interval",
    "years",
]
