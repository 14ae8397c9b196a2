"""How life-years, hazard ratios and modelled survival are written, in charts, tables and text."""

from collections.abc import Callable

from elicitation_core.numbers import count, number
from elicitation_core.survival.means import Spread


def _fixed(value: float, places: int) -> str:
    return f"{value:z,.{places}f}".replace("-", "−")


def life_years(value: float) -> str:
    """Format life-years, or a gain in them, to two decimals.

    >>> life_years(1.468), life_years(-0.25), life_years(-0.001)
    ('1.47', '−0.25', '0.00')
    """
    return _fixed(value, 2)


def ratio(value: float) -> str:
    """Format a hazard ratio to two decimals, or as a limit if it is extreme."""
    return "<0.01" if value < 0.005 else ">100" if value > 100 else _fixed(value, 2)


def surviving(proportion: float) -> str:
    """Format modelled survival as a percentage with one decimal.

    >>> surviving(0.1174), surviving(0.0002)
    ('11.7%', '<0.1%')
    """
    return "<0.1%" if proportion < 0.0005 else f"{100 * proportion:.1f}%"


def points(difference: float) -> str:
    """Format a difference between two proportions in percentage points, without the unit."""
    return _fixed(100 * difference, 1)


def chance(share: float) -> str:
    """Format the share of probabilistic samples in which something happens."""
    return "less than 1%" if share < 0.01 else "more than 99%" if share > 0.99 else f"{share:.0%}"


def years(time: float) -> str:
    """Format a time in years as a person would say it.

    >>> years(4.9993), years(1), years(2.5)
    ('5 years', '1 year', '2.5 years')
    """
    rounded = round(time, 1 if time >= 1 else 2)
    return count(int(rounded), "year") if rounded % 1 == 0 else f"{number(rounded)} years"


def interval(spread: Spread, write: Callable[[float], str] = life_years) -> str:
    """Format an interval as its two ends."""
    return f"{write(spread.lower)} to {write(spread.upper)}"


def with_interval(spread: Spread, write: Callable[[float], str] = life_years) -> str:
    """Format a central figure, followed by its interval in brackets."""
    return f"{write(spread.centre)} ({interval(spread, write)})"
