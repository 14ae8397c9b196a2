"""Numbers as people type them and as they read them."""

import math
import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal

import numpy as np

from elicitation_core.errors import InputError

_NUMBER = re.compile(r"[+-]?([0-9]{1,15}[.,]?[0-9]{0,17}|[.,][0-9]{1,17})")
_THOUSANDS_OR_DECIMAL = re.compile(r"[+-]?[1-9][0-9]{0,2},[0-9]{3}")


def _tidy(text: str) -> str:
    # British medical journals print a raised decimal point.
    return unicodedata.normalize("NFKC", text).replace("−", "-").replace("·", ".").strip()


def _decimal(typed: str) -> Decimal:
    if not typed:
        raise InputError("Type a number.")
    if not _NUMBER.fullmatch(typed):
        raise InputError(f"“{typed}” is not a number. Type one number, in digits.")
    return Decimal(typed.replace(",", "."))


def parse_number(text: str) -> float:
    """Read a typed number, with a decimal point or a decimal comma.

    >>> parse_number(" 12,5 ")
    12.5
    """
    typed = _tidy(text)
    if _THOUSANDS_OR_DECIMAL.fullmatch(typed):
        raise InputError(
            f"“{typed}” could mean {typed.replace(',', '')} or {typed.replace(',', '.')}. "
            "Type the one you mean."
        )
    return float(_decimal(typed))


def parse_percent(text: str) -> float:
    """Read a typed percentage as a proportion.

    >>> [parse_percent(text) for text in ("12", "12%", "12,5", " 12.5 ")]
    [0.12, 0.12, 0.125, 0.125]
    """
    value = _decimal(_tidy(text).removesuffix("%").strip())
    if not 0 <= value <= 100:
        raise InputError(f"A percentage lies between 0 and 100, and {value} does not.")
    return abs(float(value / 100))


def number(value: float, digits: int = 6) -> str:
    """Write a number to some significant digits, with no exponent or trailing zeros."""
    return np.format_float_positional(value + 0.0, digits, fractional=False, trim="-")


def typed_percent(proportion: float) -> str:
    """Write a proportion as a person would type it into a percent field."""
    return number(100 * proportion, 12)


def stated_percent(proportion: float) -> str:
    """Write a proportion that a person stated, without rounding it."""
    return f"{typed_percent(proportion)}%"


def percent(proportion: float) -> str:
    """Write a computed proportion, with more decimals where one would read as 0% or 100%.

    >>> percent(0.23256), percent(0.00042), percent(0.99958), percent(1e-9)
    ('23.3%', '0.042%', '99.958%', '<0.001%')
    """
    value = 100 * proportion
    margin = min(value, 100 - value)
    if margin <= 0:
        return f"{value:.0f}%"
    if margin < 0.001:
        return "<0.001%" if value < 50 else ">99.999%"
    return f"{value:.{min(3, max(1, 1 - math.floor(math.log10(margin))))}f}%"


def in_patients(proportion: float) -> str:
    """Say a proportion as a number of patients.

    >>> in_patients(0.12), in_patients(0.004), in_patients(0)
    ('about 12 in 100', 'about 4 in 1,000', 'none at all')
    """
    if proportion in (0, 1):
        return "every one" if proportion else "none at all"
    margin = min(proportion, 1 - proportion)
    for cohort in (100, 1_000, 10_000, 100_000):
        if margin * cohort >= 0.95:
            return f"about {math.floor(proportion * cohort + 0.5 + 1e-9):,} in {cohort:,}"
    return "fewer than 1 in 100,000" if proportion < 0.5 else "more than 99,999 in 100,000"


def count(n: int, noun: str) -> str:
    """Write a count with its regular noun."""
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def listed(items: Sequence[str]) -> str:
    """Join items as in a sentence."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
