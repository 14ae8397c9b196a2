"""A trial's inputs and error rates, as people type them."""

import re

from elicitation_core.errors import InputError
from elicitation_core.numbers import number, parse_number, parse_percent, stated_percent, tidy

_ONE_NUMBER = re.compile(r"[-+]?[£$€]?[\d.,][\d.,'’ ]*%?")
_PERCENTAGE = re.compile(r"(?<![\w.])(\d+\.?\d*|\.\d+) ?%")
# Nobody tests at a higher level than this, so a bare 0.5 could well mean 0.5%.
_HIGHEST_USUAL_LEVEL = 0.2


def parse_proportion(text: str) -> float:
    """Read a proportion that is typed as a percentage, or as a fraction of 1.

    >>> [parse_proportion(text) for text in ("5%", "5", "0.05", "0,05", "0.5%")]
    [0.05, 0.05, 0.05, 0.05, 0.005]
    """
    value = parse_percent(text)
    return float(number(100 * value, 12)) if value < 0.01 and "%" not in tidy(text) else value


def parse_significance(text: str) -> float:
    """Read a significance level as `parse_proportion` does, but ask if it could be either."""
    value = parse_proportion(text)
    if value > _HIGHEST_USUAL_LEVEL and value != parse_percent(text):
        raise _ambiguous(text, value)
    return value


def _ambiguous(text: str, fraction: float) -> InputError:
    return InputError(
        f"“{text.strip()}” could mean {stated_percent(fraction / 100)} or "
        f"{stated_percent(fraction)}. Type the one you mean, with its percent sign."
    )


def standard_input(text: str, is_proportion: bool) -> str:
    """Return an input that is a single number in a standard form, and a formula as it is.

    >>> standard_input("40", True), standard_input("1,000", False), standard_input("a / 2", True)
    ('40%', '1000', 'a / 2')
    """
    typed = tidy(text)
    if not _ONE_NUMBER.fullmatch(typed):
        return text
    if typed.endswith("%"):
        return stated_percent(parse_number(typed.removesuffix("%")) / 100)
    if is_proportion:
        if parse_percent(typed) == 0.01:
            raise _ambiguous(typed, 1)
        return stated_percent(parse_proportion(typed))
    digits = re.sub("[£$€]", "", typed)
    # In a sum of money or a round thousand, a comma is never a decimal mark.
    return number(parse_number(digits, money=digits != typed or digits.endswith(",000")), 12)


def without_percentages(formula: str) -> str:
    """Return a formula with each percentage written as a fraction of 1.

    >>> without_percentages("min(a + 12.5%, 100%)")
    'min(a + 0.125, 1)'
    """
    return _PERCENTAGE.sub(lambda found: number(float(found[1]) / 100, 12), formula)
