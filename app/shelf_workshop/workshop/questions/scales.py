"""The scale of a quantity: what values it can take, and how they are typed and read."""

import math
import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Literal

from elicitation_core import numbers
from elicitation_core.errors import InputError
from elicitation_core.model import Label, Model

ScaleKind = Literal["proportion", "positive", "real"]
KINDS: dict[ScaleKind, str] = {
    "proportion": "A proportion",
    "positive": "A positive amount",
    "real": "Any number",
}
_PLURALS = ("minutes", "hours", "days", "weeks", "months", "years", "patients")
_CURRENCIES = ("£", "$", "€", "¥")
_SIGNS = {
    "gbp": "£",
    "pounds": "£",
    "eur": "€",
    "euros": "€",
    "usd": "$",
    "us$": "$",
    "dollars": "$",
}
_CURRENCY = "|".join(map(re.escape, [*_SIGNS, *_CURRENCIES]))
# Not “£ million” or “£k”, in which “£25,000” and “£25k” are not what they seem.
_MONEY = re.compile(rf"({_CURRENCY})\s*((?:/|per |an? ).*)?")
_SUM = re.compile(rf"([+-]?)\s*({_CURRENCY})?\s*(.*?)\s*(k|m|bn)?\s*({_CURRENCY})?", re.S)
_POWERS = {"k": 3, "m": 6, "bn": 9}


class Scale(Model):
    """A quantity's kind, unit and bounds.

    A proportion is stored between 0 and 1, and always typed and shown in percent.
    """

    kind: ScaleKind
    unit: Label = ""
    lower: float | None = None
    upper: float | None = None
    log: bool = False

    @classmethod
    def of(
        cls,
        kind: ScaleKind,
        unit: str = "",
        lower: float | None = None,
        upper: float | None = None,
        *,
        log: bool = False,
    ) -> "Scale":
        """Make a scale, filling in the bounds that its kind implies."""
        if kind != "real" and lower is None:
            lower = 0.0
        if kind == "proportion":
            unit, upper = "%", 1.0 if upper is None else upper
        if lower is not None and upper is not None and lower >= upper:
            raise InputError("The least possible value must be below the greatest.")
        if (log or kind != "real") and (lower is None or lower < 0):
            what = "A log axis" if kind == "real" else KINDS[kind]
            raise InputError(f"{what} needs a least possible value of zero or more.")
        return cls(kind=kind, unit=unit, lower=lower, upper=upper, log=log)

    @property
    def is_proportion(self) -> bool:
        """Whether the quantity is a proportion, which is typed and shown in percent."""
        return self.kind == "proportion"

    @property
    def factor(self) -> float:
        """The multiplier from stored to displayed values: 100 for a proportion, or else 1."""
        return 100 if self.is_proportion else 1

    @property
    def bounds(self) -> tuple[float | None, float | None]:
        """The least and greatest possible values, each None if there is no bound."""
        return self.lower, self.upper

    def labelled(self, label: str) -> str:
        """Return the label with the scale's unit after it in brackets, if there is one."""
        return f"{label} ({self.unit})" if self.unit else label

    def parse(self, text: str) -> float:
        """Parse typed text as a value within the bounds of this scale, or raise InputError."""
        if self.is_proportion:
            return self.checked(numbers.parse_percent(text))
        unit, typed = numbers.tidy(self.unit).lower(), numbers.tidy(text).lower()
        if money := self._money:
            return self.checked(_sum_of_money(typed.removesuffix(money[2] or "").strip(), money[1]))
        return self.checked(numbers.parse_number(typed.replace(unit, "", 1)))

    @property
    def _money(self) -> re.Match[str] | None:
        """The unit matched as a currency and any "per ..." suffix, or None if it is not money."""
        return _MONEY.fullmatch(numbers.tidy(self.unit).lower())

    def checked(self, value: float) -> float:
        """Return the value unchanged, or raise InputError if it is outside the scale's bounds."""
        if self.lower is not None and value < self.lower:
            raise InputError(f"It cannot be less than {self.stated(self.lower)}.")
        if self.upper is not None and value > self.upper:
            raise InputError(f"It cannot be more than {self.stated(self.upper)}.")
        return value

    def typed(self, value: float | None) -> str:
        """Format a value as it would be typed in a form field, with no unit. None gives ""."""
        written = "" if value is None else numbers.number(self.factor * value, 12)
        # A fourth decimal shows that the point does not mark thousands.
        doubtful = self._money and re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", written)
        return f"{written}0" if doubtful else written

    def stated(self, value: float) -> str:
        """Format a value that someone gave, unrounded and with its unit."""
        return self._with_unit(numbers.amount(self.factor * value))

    def rounded(self, value: float, spread: float = math.inf) -> str:
        """Format a computed value with its unit, with enough digits to resolve `spread`.

        A proportion has one decimal, unless the spread is under a percentage point.
        """
        if self.is_proportion:
            # With no spread to go by, a rare event still needs a digit of its own.
            width = spread if 0 < spread < math.inf else 5 * min(value, 1 - value)
            return numbers.percent(value, _places(100 * width / 10, least=1))
        finer = (
            math.ceil(math.log10(200 * abs(value) / spread))
            if value and 0 < spread < math.inf
            else 0
        )
        return self._with_unit(numbers.amount(self.factor * value, min(12, max(3, finer))))

    def rounded_alike(self, values: Sequence[float], spread: float) -> list[str]:
        """Format a table's computed values with their unit, all to the same number of decimals."""
        if self.is_proportion:
            return [self.rounded(value, spread if spread > 0 else 1) for value in values]
        sizes = [abs(value) for value in values if value]
        # No one number of decimals suits values that span orders of magnitude.
        if not sizes or spread <= 0 or max(sizes) > 1000 * min(spread, *sizes):
            return [self.rounded(value, spread) for value in values]
        places = _places(min(spread / 20, min(sizes) / 10), least=0)
        return [self._with_unit(numbers.fixed(value, places)) for value in values]

    def _with_unit(self, written: str) -> str:
        currency, rest = self.unit[:1], self.unit[1:]
        if currency in _CURRENCIES and rest[:1] in ("", " ", "/"):
            sign = "−" if written[0] == "−" else ""
            return f"{sign}{currency}{written.removeprefix(sign)}{rest}"
        if written == "1" and self.unit in _PLURALS:
            return f"1 {self.unit[:-1]}"
        return written + (self.unit if self.unit in ("", "%") else f" {self.unit}")


def _places(step: float, least: int) -> int:
    """Return how many decimals are needed to show a difference as small as `step`."""
    return min(10, max(least, math.ceil(-math.log10(step) - 1e-9))) if step > 0 else least


def _sum_of_money(typed: str, currency: str) -> float:
    # Cut to a length that no number has, which keeps the pattern quick.
    parts = _SUM.fullmatch(typed[:80])
    assert parts
    sign, before, digits, multiple, after = parts.groups("")
    own = _SIGNS.get(currency, currency)
    for named in (before, after):
        if named and _SIGNS.get(named, named) != own:
            raise InputError(f"Give this amount in {own}, not {_SIGNS.get(named, named)}.")
    value = numbers.parse_number(sign + digits, money=not multiple)
    return numbers.parse_number(f"{Decimal(repr(value)).scaleb(_POWERS.get(multiple, 0)):e}")


PROPORTION = Scale.of("proportion")
