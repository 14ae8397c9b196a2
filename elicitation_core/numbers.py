"""Numbers as people type them and as they read them."""

import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import Protocol

import numpy as np

from elicitation_core.errors import InputError

_DECIMAL = r"[+-]?(\d+{0}?\d*|{0}\d+)(e[+-]?\d{{1,3}})?"
_GROUPED = r"[+-]?[1-9]\d{{0,2}}([{1} '’]\d{{3}})+({0}\d*)?"
# How a number is spelled under each decimal mark.
SPELLINGS = {
    mark: re.compile(f"{_DECIMAL}|{_GROUPED}".format(re.escape(mark), group), re.I | re.A)
    for mark, group in ((".", ","), (",", "."))
}
LARGEST = 1e15
_UNITS = (
    *("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
    "nineteen",
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")


def tidy(text: str) -> str:
    """Return text with its typographic digits, points and minus signs made plain."""
    # British medical journals print a raised decimal point.
    plain = unicodedata.normalize("NFKC", text).replace("·", ".")
    return plain.replace("−", "-").replace("–", "-").strip()


def respelled(text: str, mark: str) -> str:
    """Return a number that is written with this decimal mark, as Python would spell it."""
    return text.translate(str.maketrans({**dict.fromkeys(".,'’ "), mark: "."}))


def _readings(typed: str) -> list[Decimal]:
    """Return what the text could mean: with a decimal point, a decimal comma, or either."""
    if not typed:
        raise InputError("Type a number.")
    marks = [mark for mark in SPELLINGS if len(typed) < 40 and SPELLINGS[mark].fullmatch(typed)]
    if not marks:
        raise InputError(f"“{typed[:40]}” is not a number. Type one number, in digits.")
    return [Decimal(respelled(typed, mark)) for mark in marks]


def _may_be_mistyped_thousands(typed: str, money: bool) -> bool:
    """Return whether a decimal comma could be a thousands comma with a digit too few or many."""
    found = re.fullmatch(r"[+-]?[1-9]\d*,(\d*)", typed)
    if not found:
        return False
    decimals = found[1]
    return money or len(decimals) > 2 or (len(decimals) == 2 and decimals.endswith("0"))


def parse_number(text: str, money: bool = False) -> float:
    """Read a typed number, with a decimal point or a decimal comma.

    A number that could be read in two ways is refused. A mark before three digits could separate
    thousands, and in `money` a comma there always does. "25,00" could be 25,000 mistyped.

    >>> parse_number(" 12,5 "), parse_number("1,250,000")
    (12.5, 1250000.0)
    """
    typed = tidy(text)
    value, *other = _readings(typed)
    if other and "," in typed and not money:
        raise InputError(
            f"“{typed}” could mean {value} or {other[0]}. Type the one you mean, with no comma."
        )
    if not other and _may_be_mistyped_thousands(typed, money):
        raise InputError(
            f"“{typed}” could mean {value.normalize():f}, or be a larger number with a digit "
            "missing or added. Type the one you mean, with no comma."
        )
    # 1.825 is an ordinary decimal, but neither 25.000 nor a price in thousandths is.
    if other and "." in typed and value != other[0] and (money or typed.endswith("0")):
        decimal = f"{value.normalize():f}" if typed.endswith("0") else f"{value}0"
        raise InputError(
            f"“{typed}” could mean {decimal} or {other[0]}, since a point can mark thousands. "
            "Type the one you mean, as it is written here."
        )
    if abs(value) > LARGEST:
        raise InputError(f"“{typed}” is too large. Use a larger unit.")
    return float(value) + 0.0


def parse_percent(text: str) -> float:
    """Read a typed percentage as a proportion.

    >>> [parse_percent(text) for text in ("12", "12%", "12,5", " 12.5 ")]
    [0.12, 0.12, 0.125, 0.125]
    """
    # No percentage has thousands, so a doubtful mark is a decimal one.
    value = min(_readings(tidy(text).removesuffix("%").strip()), key=abs)
    if not 0 <= value <= 100:
        raise InputError(f"A percentage must be between 0 and 100, and {value} is not.")
    return abs(float(value / 100))


def parse_percent_with_care(text: str) -> float:
    """Read a percentage. One below 1 needs its sign, since 0.2 may well mean 20%."""
    value = parse_percent(text)
    if 0 < value < 0.01 and "%" not in text:
        large, small = typed_percent(100 * value), typed_percent(value)
        raise InputError(
            f"Did you mean percent? Type {large} for {large}%, or {small}% with the sign if "
            "it really is so little."
        )
    return value


def number(value: float, digits: int = 6) -> str:
    """Write a number to some significant digits, with no exponent or trailing zeros."""
    return np.format_float_positional(value + 0.0, digits, fractional=False, trim="-")


@lru_cache(maxsize=16384)
def amount(value: float, digits: int = 12) -> str:
    """Write a number for reading, with its thousands marked.

    >>> amount(1250000.4, 3), amount(-0.5), amount(2.5e-12)
    ('1,250,000', '−0.5', '2.5e−12')
    """
    if value and not 1e-9 <= abs(value) <= LARGEST:
        return f"{value:.{min(digits, 6)}g}".replace("-", "−")
    whole, point, fraction = number(abs(value), digits).partition(".")
    return f"{'−' if value < 0 else ''}{int(whole):,}{point}{fraction}"


def brief(value: float) -> str:
    """Write a round number briefly, for an axis with little room.

    >>> brief(5000), brief(50_000), brief(2.5e6)
    ('5,000', '50k', '2.5m')
    """
    for least, unit, suffix in ((1e9, 1e9, "bn"), (1e6, 1e6, "m"), (1e4, 1e3, "k")):
        if abs(value) >= least:
            return amount(value / unit, 9) + suffix
    return amount(value, 9)


def ordinal(level: float) -> str:
    """Write a number as an ordinal, such as 1st, 2.5th or 13th."""
    written = number(level, 3)
    if "." in written or written[-2:-1] == "1":
        return f"{written}th"
    return written + {"1": "st", "2": "nd", "3": "rd"}.get(written[-1], "th")


def typed_percent(proportion: float) -> str:
    """Write a proportion as a person would type it into a percent field."""
    return number(100 * proportion, 12)


def stated_percent(proportion: float) -> str:
    """Write a proportion that a person stated, without rounding it."""
    return f"{typed_percent(proportion)}%"


def fixed(value: float, places: int) -> str:
    """Write a number to a fixed number of decimals, so that a table's column lines up."""
    return f"{value:z,.{places}f}".replace("-", "−")


def percent(proportion: float, places: int = 1) -> str:
    """Write a computed proportion, such as survival, without ever rounding it to 0% or 100%.

    >>> percent(0.23256), percent(0.0186), percent(0.00042), percent(0.99958), percent(1)
    ('23.3%', '1.9%', '<0.1%', '>99.9%', '100.0%')
    >>> percent(0.00042, 2), percent(0.004, 0)
    ('0.04%', '<1%')
    """
    value, step = 100 * float(proportion), 10.0**-places
    if 0 < value < step / 2:
        return f"<{fixed(step, places)}%"
    if 100 - step / 2 <= value < 100:
        return f">{fixed(100 - step, places)}%"
    return f"{fixed(value, places)}%"


def whole_percent(proportion: float) -> str:
    """Write a proportion for which a decimal would be false precision, such as a share of draws."""
    return percent(proportion, 0)


def chance(probability: float) -> str:
    """Write an estimated probability for use in a sentence, never claiming certainty."""
    if 0.01 <= probability <= 0.99:
        return whole_percent(probability)
    return "less than 1%" if probability < 0.5 else "more than 99%"


def points(difference: float) -> str:
    """Write a difference between two proportions in percentage points, without the unit."""
    return fixed(100 * difference, 1)


def life_years(value: float) -> str:
    """Write life-years, or a gain in them, to two decimals.

    >>> life_years(1.468), life_years(-0.25), life_years(-0.001)
    ('1.47', '−0.25', '0.00')
    """
    return fixed(value, 2)


def ratio(value: float) -> str:
    """Write a hazard ratio to two decimals, or as a limit if it is extreme."""
    return "<0.01" if value < 0.005 else ">100" if value > 100 else fixed(value, 2)


def information_criterion(value: float) -> str:
    """Write an AIC or BIC, or a difference between two, to one decimal."""
    return fixed(value, 1)


def years(time: float) -> str:
    """Write a time in years as a person would say it.

    >>> years(4.9993), years(1), years(2.5)
    ('5 years', '1 year', '2.5 years')
    """
    rounded = round(time, 1 if time >= 1 else 2)
    return count(int(rounded), "year") if rounded % 1 == 0 else f"{number(rounded)} years"


class Estimate(Protocol):
    """A central figure with the two ends of its interval."""

    @property
    def centre(self) -> float: ...
    @property
    def lower(self) -> float: ...
    @property
    def upper(self) -> float: ...


def interval(estimate: Estimate, write: Callable[[float], str] = life_years) -> str:
    """Write an interval as its two ends."""
    return f"{write(estimate.lower)} to {write(estimate.upper)}"


def with_interval(estimate: Estimate, write: Callable[[float], str] = life_years) -> str:
    """Write a central figure, followed by its interval in brackets."""
    return f"{write(estimate.centre)} ({interval(estimate, write)})"


def in_patients(proportion: float) -> str:
    """Say a proportion as a number of patients.

    >>> in_patients(0.125), in_patients(0.025), in_patients(0.004), in_patients(0)
    ('about 13 in 100', 'about 25 in 1,000', 'about 4 in 1,000', 'none at all')
    """
    if proportion in (0, 1):
        return "every one" if proportion else "none at all"
    margin = min(proportion, 1 - proportion)
    for cohort in (100, 1_000, 10_000, 100_000):
        patients = math.floor(proportion * cohort + 0.5 + 1e-9)
        near = abs(patients / cohort - proportion) <= 0.07 * margin
        if margin * cohort >= 0.95 and (near or cohort == 100_000):
            return f"about {patients:,} in {cohort:,}"
    return "fewer than 1 in 100,000" if proportion < 0.5 else "more than 99,999 in 100,000"


def count(n: int, noun: str, plural: str = "") -> str:
    """Write a count with its noun, whose `plural` is needed only if it is irregular."""
    return f"{n:,} {noun if n == 1 else plural or noun + 's'}"


def listed(items: Sequence[str]) -> str:
    """Join items as in a sentence."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def spelled(n: int) -> str:
    """Write a whole number below 100 in words, so that it can begin a sentence.

    >>> spelled(0), spelled(13), spelled(40), spelled(42), spelled(1200)
    ('no', 'thirteen', 'forty', 'forty-two', '1,200')
    """
    if n < len(_UNITS):
        return _UNITS[n]
    tens, units = divmod(n, 10)
    if tens >= 10:
        return f"{n:,}"
    return _TENS[tens - 2] + (f"-{_UNITS[units]}" if units else "")


def count_in_words(n: int, noun: str, plural: str = "") -> str:
    """Write a count in words with its noun, such as "five experts" or "no experts"."""
    return f"{spelled(n)} {noun if n == 1 else plural or noun + 's'}"


def some_of(n: int, total: int, noun: str, plural: str = "") -> str:
    """Write how many of a total, in words that read well for none, some and all.

    >>> [some_of(n, 5, "expert") for n in (0, 1, 5)]
    ['none of the five experts', 'one of the five experts', 'all five experts']
    >>> some_of(0, 1, "expert"), some_of(1, 1, "expert"), some_of(2, 2, "expert")
    ('no expert', 'the only expert', 'both experts')
    """
    if total < 2:
        return f"{'the only' if n else 'no'} {noun}"
    everyone = count_in_words(total, noun, plural)
    if n == total:
        return everyone.replace("two", "both", 1) if total == 2 else f"all {everyone}"
    if n == 0 and total == 2:
        return f"neither {noun}"
    return f"{spelled(n) if n else 'none'} of the {everyone}"


def capitalised(text: str) -> str:
    """Return a text with a capital first letter, leaving the rest as it is."""
    return text[:1].upper() + text[1:]
