"""Base classes for quartiles, tertiles and chosen percentiles, which ask for quantiles."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, Self

from elicitation_core.distributions.judgement import Judgement
from elicitation_core.errors import InputError
from elicitation_core.files.shelf_csv import ROWS
from elicitation_core.numbers import number, stated_percent
from shelf_workshop.workshop.questions.asking.base import (
    Bar,
    BaseMethod,
    BaseStatement,
    Reading,
    WorkbookRow,
    may_be_a_fraction,
)
from shelf_workshop.workshop.questions.asking.forms import AnswerField, DraggableRanges, Sketch
from shelf_workshop.workshop.questions.scales import Scale

_LIMITS = {
    "lower": "How low could it be? You would be astonished by a true figure below this.",
    "upper": "How high could it be? You would be astonished by a true figure above this.",
}


class StatedValues(BaseStatement):
    """An answer that gives plausible limits and quantiles.

    `values` runs from the lower limit, through one value for each level, to the upper limit.
    """

    levels: tuple[float, ...]
    values: tuple[float, ...]

    @property
    @abstractmethod
    def method(self) -> "VariableIntervalMethod":
        """The elicitation method by which this answer was given."""

    @property
    def has_limits(self) -> bool:
        """True, because the expert gave lower and upper plausible limits."""
        return True

    @property
    def bar(self) -> Bar:
        """The expert's limits and quantiles with their probabilities, to draw as a bar."""
        return Bar(self.values, (0, *self.levels, 1))

    def judgement(self) -> Judgement:
        """Return the expert's quantiles and limits as a `Judgement`."""
        return Judgement(self.values[1:-1], self.levels, self.values[0], self.values[-1])

    def cells(self, scale: Scale) -> list[str]:
        """Return the expert's limits and quantiles as formatted table cells, in rising order."""
        return list(map(scale.stated, self.values))

    def typed(self, scale: Scale) -> dict[str, str]:
        """Return the limits and quantiles as the text of the form's fields, by name."""
        return dict(zip(self.method.rising, map(scale.typed, self.values), strict=True))

    def workbook_rows(self) -> list[WorkbookRow]:
        """Return a workbook row for each limit and quantile, with its cumulative probability."""
        return list(zip(self.method.header, *self.bar, strict=True))

    def suspected_fraction(self, scale: Scale) -> float | None:
        """Return the middle value if proportions seem to be typed for percentages, or None."""
        middle = self.values[len(self.values) // 2]
        return middle if may_be_a_fraction(self.values[-1], scale) else None

    def read_back(self, scale: Scale) -> str:
        """Return a sentence, for the expert to confirm, on the chance between outer quantiles."""
        first, last = map(scale.stated, (self.values[1], self.values[-2]))
        inside = stated_percent(round(self.levels[-1] - self.levels[0], 9))
        return f"you are {inside} sure that the true figure is between {first} and {last}."

    def quantiles_at(self, levels: tuple[float, ...]) -> Sequence[float] | None:
        """Return the expert's quantiles at these levels, or None unless all were stated."""
        if not set(levels) <= set(self.levels):
            return None
        return [self.values[1 + self.levels.index(level)] for level in levels]

    def rescaled(self, convert: Callable[[float], float]) -> Self:
        """Return a copy of the answer with `convert` applied to each limit and quantile."""
        return self.model_copy(update={"values": tuple(map(convert, self.values))})


class VariableIntervalMethod(BaseMethod):
    """Asks for two limits, and then for the value at each of `levels`."""

    levels: tuple[float, ...]

    @abstractmethod
    def statement(self, values: tuple[float, ...]) -> StatedValues:
        """Create an answer from its lower limit, quantiles and upper limit."""

    @abstractmethod
    def _name(self, level: float) -> str:
        """Name a level other than the median."""

    @abstractmethod
    def _asking_order(self, level: float) -> float:
        """Return a key that sorts the levels into the order asked."""

    @abstractmethod
    def _guidance(self, level: float) -> str:
        """Return the question for a level. A field's name in braces stands for its value."""

    @property
    def basis(self) -> object:
        """The quantile levels asked for. If they change, existing answers are out of date."""
        return self.levels

    @property
    def stated_levels(self) -> tuple[float, ...]:
        """The percentiles that every expert states, as proportions."""
        return self.levels

    @property
    def rising(self) -> dict[str, float]:
        """The cumulative probability of each form field, by name, from lower limit to upper."""
        return {"lower": 0, **{f"q{i}": level for i, level in enumerate(self.levels)}, "upper": 1}

    @property
    def header(self) -> list[str]:
        """The column headings for a table of answers: the limits and each quantile."""
        inner = ("Median" if level == 0.5 else self._name(level) for level in self.levels)
        return ["Lower limit", *inner, "Upper limit"]

    @property
    def labels(self) -> dict[str, str]:
        """The form fields' labels, by name, in the order asked.

        Limits come first, so that no central value anchors the expert.
        """
        levels = self.rising
        named = dict(zip(levels, self.header, strict=True))
        order = sorted(list(levels)[1:-1], key=lambda field: self._asking_order(levels[field]))
        return {field: named[field] for field in ("lower", "upper", *order)}

    def fields(self, typed: Mapping[str, str], scale: Scale) -> list[AnswerField]:
        """Return the form's fields in the order asked, with prompts that quote earlier values."""
        reading = self.read(typed, scale)
        named = {name: f"your {label.lower()}" for name, label in reading.labels.items()}
        named |= {name: scale.stated(value) for name, value in reading.values.items()}

        def guidance(name: str) -> str:
            return _LIMITS.get(name) or self._guidance(self.rising[name]).format(**named)

        return [AnswerField(n, label, "value", guidance(n)) for n, label in reading.labels.items()]

    def live_picture(self, typed: Mapping[str, str], scale: Scale) -> DraggableRanges | None:
        """Describe the chart of draggable values, or return None until both limits are typed."""
        values = self.read(typed, scale).values
        if not values.keys() >= _LIMITS.keys():
            return None
        return DraggableRanges({n: values[n] for n in self.rising if n in values}, self.rising)

    def sketch(self, typed: Mapping[str, str], scale: Scale) -> Sketch:
        """Return the formulas with which a spreadsheet form draws the limits and quantiles."""
        names = tuple(self.rising)
        return Sketch(tuple(f"{{{name}}}" for name in names), tuple(self.rising.values()), names)

    def read(self, typed: Mapping[str, str], scale: Scale) -> Reading[Any]:
        """Parse the typed limits and quantiles into values and error messages.

        Check each field against those asked before it. Values are never reordered.
        """
        reading = Reading[StatedValues](self.labels)
        for field in reading.labels:
            reading.take(field, typed, partial(self._in_order, field, reading, scale))
        if reading.is_complete:
            reading.statement = self.statement(tuple(reading.values[f] for f in self.rising))
        return reading

    def _in_order(
        self, field: str, so_far: Reading[StatedValues], scale: Scale, text: str
    ) -> float:
        """Parse a field's value, and raise InputError if it is out of order with earlier ones."""
        value = scale.parse(text)
        place = list(self.rising).index
        nearest_first = sorted(so_far.values, key=lambda name: abs(place(name) - place(field)))
        for other in nearest_first:
            earlier = so_far.values[other]
            above = place(other) < place(field)
            if value <= earlier if above else value >= earlier:
                raise InputError(
                    f"This must be {'above' if above else 'below'} your "
                    f"{so_far.labels[other].lower()} of {scale.stated(earlier)}. Change one of "
                    "the two."
                )
        return value

    def rescaled(self, convert: Callable[[float], float]) -> Self:
        """Return the method unchanged, since its settings hold no value of the quantity."""
        return self

    def shelf_table(
        self, statements: Sequence[tuple[str, BaseStatement]], scale: Scale, layout: str
    ) -> list[Sequence[object]]:
        """Return named experts' limits and quantiles as rows in one of SHELF's CSV layouts."""
        labels = ROWS.get(layout) or ["L", *(number(level, 17) for level in self.levels), "U"]
        columns = [[scale.factor * value for value in s.bar.values] for _, s in statements]
        return [["", *(name for name, _ in statements)], *zip(labels, *columns, strict=True)]


class Cuts(NamedTuple):
    """The wording for the two quartiles or tertiles: their name, tail chance and questions."""

    name: str
    chance: str
    lower_question: str
    upper_question: str


class EqualRangesMethod(VariableIntervalMethod):
    """Asks for the median, and then for a value on each side, to make equally likely ranges."""

    @property
    @abstractmethod
    def cuts(self) -> Cuts:
        """The wording for the quartiles or tertiles. Subclasses set it as a class variable."""

    def sketch(self, typed: Mapping[str, str], scale: Scale) -> Sketch:
        """Return the formulas with which a spreadsheet form draws the equally likely ranges.

        The median is left out where it splits one of the equal ranges.
        """
        whole = super().sketch(typed, scale)
        points = zip(whole.values, whole.levels, strict=True)
        ends = {value: p for value, p in points if round(p / self.levels[0], 9).is_integer()}
        return Sketch(tuple(ends), tuple(ends.values()), whole.rising, is_bet=True)

    def _name(self, level: float) -> str:
        return f"{'Lower' if level < 0.5 else 'Upper'} {self.cuts.name}"

    def _asking_order(self, level: float) -> float:
        return round(abs(level - 0.5), 9)

    def _guidance(self, level: float) -> str:
        if level == 0.5:
            return (
                "Give your best guess between {lower} and {upper}. The true figure should be as "
                "likely to be below it as above it."
            )
        return self.cuts.lower_question if level < 0.5 else self.cuts.upper_question


class EqualRanges(StatedValues):
    """An answer that gives limits, a median, and a quartile or tertile on each side of it."""

    @property
    @abstractmethod
    def method(self) -> EqualRangesMethod:
        """The quartile or tertile method by which this answer was given."""

    def in_words(self, scale: Scale) -> str:
        """Return a phrase that gives the expert's limits, median, and quartiles or tertiles."""
        lower, below, median, above, upper = self.cells(scale)
        cuts = f"{self.method.cuts.name}s {below} and {above}"
        return f"limits {lower} and {upper}, median {median}, {cuts}"

    def challenges(self, scale: Scale) -> dict[str, str]:
        """Return a query for each quartile or tertile that is nearer its limit than the median.

        See TSD 26, section 4.1.
        """
        say = scale.stated
        cuts = self.method.cuts
        found = {}
        lower, below, median, above, upper = self.values
        for side, value, limit in (("lower", below, lower), ("upper", above, upper)):
            to_limit, to_median = abs(value - limit), abs(value - median)
            # On a log axis, nearness is a matter of ratios.
            if scale.log:
                to_limit, to_median = (abs(value - x) / max(value, x) for x in (limit, median))
            if to_limit < to_median * (1 - 1e-9):
                found[f"near_{side}"] = (
                    f"Your {side} {cuts.name}, {say(value)}, is nearer your {side} limit than "
                    f"your median. That means a {cuts.chance} chance that the true figure is "
                    f"between {say(min(value, limit))} and {say(max(value, limit))}, which is a "
                    f"lot for values so close to your limit. A {cuts.name} is usually nearer the "
                    "median."
                )
        return found
