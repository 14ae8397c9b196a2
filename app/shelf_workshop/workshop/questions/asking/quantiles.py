"""Variable-interval methods: quartiles (TSD 26, section 4.1), tertiles and chosen percentiles."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import Literal

from elicitation_core.distributions.judgement import Judgement, check_levels
from elicitation_core.errors import InputError
from elicitation_core.model import Model
from elicitation_core.numbers import listed, ordinal
from shelf_workshop.workshop.questions.asking.base import Bar, BaseStatement, Reading
from shelf_workshop.workshop.questions.scales import Scale

QuantileFormat = Literal["quartiles", "tertiles", "quantiles"]


class Quantiles(BaseStatement):
    """`values` runs from the lower limit, through one value for each level, to the upper limit."""

    format: QuantileFormat
    levels: tuple[float, ...]
    values: tuple[float, ...]

    @property
    def method(self) -> "QuantileMethod":
        return QuantileMethod(format=self.format, levels=self.levels)

    @property
    def bar(self) -> Bar:
        return Bar(self.values, (0, *self.levels, 1))

    @property
    def limits_and_quartiles(self) -> tuple[float, ...]:
        return self.values if self.format == "quartiles" else super().limits_and_quartiles

    @property
    def equal_ranges(self) -> list[tuple[float, float]]:
        """The ranges that the expert should be equally willing to bet on, if there are any."""
        if self.format == "tertiles":
            return list(pairwise([*self.values[:2], *self.values[3:]]))
        return list(pairwise(self.values)) if self.format == "quartiles" else []

    def judgement(self) -> Judgement:
        return Judgement(self.values[1:-1], self.levels, self.values[0], self.values[-1])

    def cells(self, scale: Scale) -> list[str]:
        return list(map(scale.stated, self.values))

    def typed(self, scale: Scale) -> dict[str, str]:
        return dict(zip(self.method.rising, map(scale.typed, self.values), strict=True))

    def in_words(self, scale: Scale) -> str:
        lower, *inner, upper = self.cells(scale)
        if self.format == "quantiles":
            names = (name.lower() for name in self.method.header[1:])
            rest = listed([f"{name} {cell}" for name, cell in zip(names, inner, strict=False)])
        else:
            rest = f"median {inner[1]}, {self.format} {inner[0]} and {inner[2]}"
        return f"limits {lower} and {upper}, {rest}"


class QuantileMethod(Model):
    format: QuantileFormat
    levels: tuple[float, ...]

    @classmethod
    def at(cls, levels: Sequence[float]) -> "QuantileMethod":
        """The method that asks for these percentiles, given as proportions."""
        check_levels(levels)
        named = (method for method in (QUARTILES, TERTILES) if method.levels == tuple(levels))
        return next(named, cls(format="quantiles", levels=tuple(levels)))

    @property
    def basis(self) -> object:
        return self.levels

    @property
    def rising(self) -> list[str]:
        """The names of the fields, from the lower limit to the upper."""
        return ["lower", *(f"q{i}" for i in range(len(self.levels))), "upper"]

    @property
    def header(self) -> list[str]:
        def name(level: float) -> str:
            if level == 0.5:
                return "Median"
            if self.format == "quantiles":
                return f"{ordinal(100 * level)} percentile"
            return f"{'Lower' if level < 0.5 else 'Upper'} {self.format.removesuffix('s')}"

        return ["Lower limit", *map(name, self.levels), "Upper limit"]

    @property
    def labels(self) -> dict[str, str]:
        """The fields in the order asked. Limits come first, so that no central value anchors."""
        named = dict(zip(self.rising, self.header, strict=True))
        inner = dict(zip(self.rising[1:], self.levels, strict=False))
        # Quartiles and tertiles split the halves that the median makes; percentiles close in.
        direction = -1 if self.format == "quantiles" else 1
        order = sorted(inner, key=lambda field: direction * round(abs(inner[field] - 0.5), 9))
        return {field: named[field] for field in ("lower", "upper", *order)}

    def read(self, typed: Mapping[str, str], scale: Scale) -> Reading[Quantiles]:
        """Check each field against those asked before it. Values are never reordered."""
        reading = Reading[Quantiles](self.labels)
        for field in reading.labels:
            reading.take(field, typed, partial(self._in_order, field, reading, scale))
        if reading.is_complete:
            values = tuple(reading.values[field] for field in self.rising)
            reading.statement = Quantiles(format=self.format, levels=self.levels, values=values)
        return reading

    def _in_order(self, field: str, so_far: Reading[Quantiles], scale: Scale, text: str) -> float:
        value, place = scale.parse(text), self.rising.index
        for other, earlier in sorted(
            so_far.values.items(), key=lambda o: abs(place(o[0]) - place(field))
        ):
            above = place(other) < place(field)
            if value <= earlier if above else value >= earlier:
                raise InputError(
                    f"This must be {'above' if above else 'below'} your "
                    f"{so_far.labels[other].lower()} of {scale.stated(earlier)}. Change one of "
                    "the two."
                )
        return value


QUARTILES = QuantileMethod(format="quartiles", levels=(0.25, 0.5, 0.75))
TERTILES = QuantileMethod(format="tertiles", levels=(1 / 3, 0.5, 2 / 3))
