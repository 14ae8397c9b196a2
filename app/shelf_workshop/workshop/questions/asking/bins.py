"""Fixed-interval methods: roulette's chips, and probabilities typed for each interval."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Literal

import numpy as np

from elicitation_core.distributions.judgement import (
    LOWER_TAIL,
    MAX_BINS,
    MAX_CHIPS,
    UPPER_TAIL,
    Judgement,
    check_edges,
)
from elicitation_core.errors import InputError
from elicitation_core.model import Model
from elicitation_core.numbers import number, parse_percent, stated_percent, typed_percent
from shelf_workshop.workshop.questions.asking.base import BaseStatement, Reading
from shelf_workshop.workshop.questions.scales import Scale

BinFormat = Literal["roulette", "intervals"]
# Narrowing aims for about this many bins.
_NARROWED = 10


def even_edges(low: float, high: float, bins: int) -> tuple[float, ...]:
    digits = 12 - math.floor(math.log10(max(abs(low), abs(high), 1e-200)))
    return tuple(round(edge, digits) + 0.0 for edge in np.linspace(low, high, bins + 1).tolist())


def bin_names(edges: Sequence[float], scale: Scale) -> list[str]:
    return [f"{scale.stated(low)} to {scale.stated(high)}" for low, high in pairwise(edges)]


class Bins(BaseStatement):
    """`amounts` holds each bin's chips, or its probability. The edges may be the expert's own."""

    format: BinFormat
    edges: tuple[float, ...]
    amounts: tuple[float, ...]

    @property
    def shares(self) -> list[float]:
        return [amount / sum(self.amounts) for amount in self.amounts]

    def judgement(self) -> Judgement:
        return Judgement.from_chips(self.edges, self.amounts)

    def on_own_limits(self) -> Judgement:
        """Empty bins at either end are ruled out."""
        used = self._in_use
        return Judgement.from_chips(
            self.edges[used.start : used.stop + 1], self.amounts[used.start : used.stop]
        )

    @property
    def _in_use(self) -> range:
        used = np.flatnonzero(self.amounts).tolist()
        return range(used[0], used[-1] + 1)

    def why_unfittable(self) -> str | None:
        probs = [p for _, p in self.judgement().points]
        if not probs:
            return "Everything is in one bin, which says nothing of where in it the truth lies."
        for tail, known, bin_is in (
            ("lower", probs[0] < LOWER_TAIL, f"lowest bin in use holds {probs[0]:.0%}"),
            ("upper", probs[-1] > UPPER_TAIL, f"highest bin in use holds {1 - probs[-1]:.0%}"),
        ):
            if not known:
                return f"The {bin_is} of the probability, so the {tail} tail is unknown."
        return None

    def narrowed(self) -> "Bins | None":
        """The same belief on finer bins, over only the range in use."""
        inside = self._in_use
        parts = next(n for n in (10, 5, 4, 2) if n == 2 or n * len(inside) <= _NARROWED)
        if parts * len(inside) > MAX_BINS:
            return None
        edges, amounts = [self.edges[inside.start]], list[float]()
        for i in inside:
            edges += even_edges(self.edges[i], self.edges[i + 1], parts)[1:]
            amounts += self._spread(self.amounts[i], parts)
        return Bins(format=self.format, edges=tuple(edges), amounts=tuple(amounts))

    def _spread(self, amount: float, parts: int) -> list[float]:
        if self.format == "intervals":
            return [amount / parts] * parts
        each, spare = divmod(int(amount), parts)
        first = (parts - spare) // 2
        return [each + (first <= i < first + spare) for i in range(parts)]

    def _given(self, scale: Scale) -> list[str]:
        say = number if self.format == "roulette" else stated_percent
        named = zip(bin_names(self.edges, scale), self.amounts, strict=True)
        return [f"{name}: {say(amount)}" for name, amount in named if amount]

    def cells(self, scale: Scale) -> list[str]:
        _, q1, median, q3, _ = self.limits_and_quartiles
        low, middle, high = (scale.rounded(value, q3 - q1) for value in (q1, median, q3))
        return ["\n".join(self._given(scale)), middle, f"{low} to {high}"]

    def typed(self, scale: Scale) -> dict[str, str]:
        say = number if self.format == "roulette" else typed_percent
        amounts = {f"bin{i}": say(amount) for i, amount in enumerate(self.amounts)}
        return {"edges": " ".join(map(repr, self.edges)), **amounts}

    def in_words(self, scale: Scale) -> str:
        what = "chips" if self.format == "roulette" else "probabilities"
        return f"{what} for {'; '.join(self._given(scale))}"


class BinMethod(Model):
    format: BinFormat
    edges: tuple[float, ...]

    @classmethod
    def between(cls, format: BinFormat, edges: Sequence[float], scale: Scale) -> "BinMethod":
        check_edges(edges)
        return cls(format=format, edges=tuple(map(scale.checked, edges)))

    @property
    def basis(self) -> object:
        """A statement carries its own edges, so new bins make none stale."""
        return self.format

    @property
    def header(self) -> list[str]:
        given = "Chips in each bin" if self.format == "roulette" else "Probabilities"
        return [given, "Implied median", "Implied middle half"]

    def edges_in(self, typed: Mapping[str, str], scale: Scale) -> tuple[float, ...]:
        """The edges that these fields were filled in for."""
        with suppress(ValueError):
            edges = tuple(map(scale.checked, map(float, typed.get("edges", "").split())))
            if 1 < len(edges) <= MAX_BINS + 1 and all(
                -math.inf < a < b < math.inf for a, b in pairwise(edges)
            ):
                return edges
        return self.edges

    def read(self, typed: Mapping[str, str], scale: Scale) -> Reading[Bins]:
        edges = self.edges_in(typed, scale)
        reading = Reading[Bins]({f"bin{i}": name for i, name in enumerate(bin_names(edges, scale))})
        for field in reading.labels:
            if self.format == "roulette":
                reading.take(field, {field: typed.get(field) or "0"}, _chips)
            else:
                reading.take(field, typed, parse_percent)
        total = sum(reading.values.values())
        if self.format == "roulette" and not total:
            reading.problem = "Place some chips first."
        elif self.format == "intervals" and not math.isclose(total, 1, abs_tol=1e-9):
            reading.problem = f"These add up to {stated_percent(round(total, 10))}, not 100%."
            if math.isclose(total, 0.01):
                reading.problem += " Did you mean percent? Type 20 for 20%, not 0.2."
        elif reading.is_complete:
            amounts = tuple(reading.values.values())
            reading.statement = Bins(format=self.format, edges=edges, amounts=amounts)
        return reading


def _chips(text: str) -> float:
    if not (text.isdecimal() and len(text) < 9 and int(text) <= MAX_CHIPS):
        raise InputError(f"A bin holds a whole number of chips, at most {MAX_CHIPS:,}.")
    return int(text)
