"""Base classes for roulette and fixed intervals, which share probability among bins."""

import math
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Self

import numpy as np

from elicitation_core.distributions.judgement import (
    LOWER_TAIL,
    MAX_BINS,
    UPPER_TAIL,
    Judgement,
    check_edges,
)
from elicitation_core.numbers import listed, whole_percent
from shelf_workshop.workshop.questions.asking.base import (
    BAR_IN_QUARTERS,
    BaseMethod,
    BaseStatement,
    WorkbookRow,
    may_be_a_fraction,
)
from shelf_workshop.workshop.questions.asking.forms import Remark, Shortcut
from shelf_workshop.workshop.questions.scales import Scale

COVER_EVERYTHING = "Cover every value that any expert could find plausible."
# Narrowing aims for about this many bins.
_NARROWED = 10


def even_edges(low: float, high: float, bins: int) -> tuple[float, ...]:
    """Return the edges of equally wide bins from `low` to `high`, without rounding noise."""
    digits = 12 - math.floor(math.log10(max(abs(low), abs(high), 1e-200)))
    return tuple(round(edge, digits) + 0.0 for edge in np.linspace(low, high, bins + 1).tolist())


def bin_names(edges: Sequence[float], scale: Scale) -> list[str]:
    """Return a label for each bin, such as "10% to 20%"."""
    return [f"{scale.stated(low)} to {scale.stated(high)}" for low, high in pairwise(edges)]


class Bins(BaseStatement):
    """An answer that shares probability among bins.

    `amounts` holds each bin's chips, or its probability. The edges may be the expert's own.
    """

    edges: tuple[float, ...]
    amounts: tuple[float, ...]

    @abstractmethod
    def _split_amount(self, amount: float, parts: int) -> list[float]:
        """Share one bin's amount among the narrower bins that replace it."""

    @abstractmethod
    def _stated(self, amount: float) -> str:
        """Format a bin's amount for display."""

    @abstractmethod
    def _typed(self, amount: float) -> str:
        """Format a bin's amount for a form field."""

    @property
    def has_limits(self) -> bool:
        """True, because the outermost bins in use give the expert's plausible limits."""
        return True

    @property
    def shares(self) -> list[float]:
        """The probability of each bin, as its fraction of the total amount."""
        return [amount / sum(self.amounts) for amount in self.amounts]

    def judgement(self) -> Judgement:
        """Return the cumulative probability at each bin edge, as a `Judgement`."""
        return Judgement.from_chips(self.edges, self.amounts)

    def on_own_limits(self) -> Judgement:
        """Return the judgement to fit distributions to, without empty bins at either end."""
        used = self._in_use
        return Judgement.from_chips(
            self.edges[used.start : used.stop + 1], self.amounts[used.start : used.stop]
        )

    @property
    def _in_use(self) -> range:
        used = np.flatnonzero(self.amounts).tolist()
        return range(used[0], used[-1] + 1)

    def why_unfittable(self) -> str | None:
        """Return why the bins are too coarse to fit a smooth distribution, or None."""
        probs = [p for _, p in self.judgement().points]
        if not probs:
            return (
                "Your whole answer is in one bin, so we cannot tell which values in it are more "
                "likely."
            )
        for tail, known, bin_is in (
            ("lower", probs[0] < LOWER_TAIL, f"lowest bin in use holds {whole_percent(probs[0])}"),
            (
                "upper",
                probs[-1] > UPPER_TAIL,
                f"highest bin in use holds {whole_percent(1 - probs[-1])}",
            ),
        ):
            if not known:
                return (
                    f"The {bin_is} of the probability, so we cannot tell how "
                    f"{'low' if tail == 'lower' else 'high'} the figure could be."
                )
        return None

    def narrowed(self) -> Self | None:
        """Return the same belief on finer bins, over only the range in use."""
        inside = self._in_use
        parts = next(n for n in (10, 5, 4, 2) if n == 2 or n * len(inside) <= _NARROWED)
        if parts * len(inside) > MAX_BINS:
            return None
        edges, amounts = [self.edges[inside.start]], list[float]()
        for i in inside:
            edges += even_edges(self.edges[i], self.edges[i + 1], parts)[1:]
            amounts += self._split_amount(self.amounts[i], parts)
        return self.model_copy(
            update={"edges": tuple(edges), "amounts": tuple(map(float, amounts))}
        )

    def _labelled_amounts(self, scale: Scale) -> list[str]:
        named = zip(bin_names(self.edges, scale), self.amounts, strict=True)
        return [f"{name}: {self._stated(amount)}" for name, amount in named if amount]

    def cells(self, scale: Scale) -> list[str]:
        """Return table cells for the bins' amounts, implied median and interquartile range."""
        _, q1, median, q3, _ = self.limits_and_quartiles
        low, middle, high = (scale.rounded(value, q3 - q1) for value in (q1, median, q3))
        return ["\n".join(self._labelled_amounts(scale)), middle, f"{low} to {high}"]

    def typed(self, scale: Scale) -> dict[str, str]:
        """Return the bins' edges and amounts as the text of the form's fields, by name."""
        amounts = {f"bin{i}": self._typed(amount) for i, amount in enumerate(self.amounts)}
        return {"edges": " ".join(map(repr, self.edges)), **amounts}

    def workbook_rows(self) -> list[WorkbookRow]:
        """Return a workbook row for each bin edge, with its cumulative probability."""
        below = (0.0, *self.judgement().probs)
        return [("Bin edge", edge, p) for edge, p in zip(self.edges, below, strict=True)]

    def suspected_fraction(self, scale: Scale) -> None:
        """Return None, as the expert typed no value that could be a fraction meant as a percent.

        `challenges` queries the bins' edges instead.
        """

    def challenges(self, scale: Scale) -> dict[str, str]:
        """Return a query for the expert if the bin edges look like fractions meant as percents."""
        end = self.edges[-1]
        if not may_be_a_fraction(end, scale):
            return {}
        return {
            "small_bins": "Please check that you typed percentages. "
            f"The highest bin ends at {scale.stated(end)}, not "
            f"{scale.stated(100 * end)}. If that is too low, tell the facilitator."
        }

    def rescaled(self, convert: Callable[[float], float]) -> Self:
        """Return a copy of the answer with `convert` applied to each bin edge."""
        return self.model_copy(update={"edges": tuple(map(convert, self.edges))})


class BinMethod(BaseMethod):
    """A method that offers bins. Answers keep their own edges, so new bins leave them valid."""

    edges: tuple[float, ...]

    @classmethod
    def between(cls, edges: Sequence[float], scale: Scale) -> Self:
        """Create the method with these bin edges, or raise InputError if they are invalid."""
        check_edges(edges)
        return cls.model_validate(
            {"format": cls.format_name(), "edges": tuple(map(scale.checked, edges))}
        )

    def typed_settings(self, scale: Scale) -> dict[str, str]:
        """Return the bin settings as the text of the set-up form's fields, by name.

        The fields of both roulette and fixed intervals are filled in, so that the bins survive a
        change from one to the other.
        """
        edges = list(map(scale.typed, self.edges))
        bins = str(len(edges) - 1)
        return {"edges": " ".join(edges), "from": edges[0], "to": edges[-1], "bins": bins}

    def settings_in_words(self, scale: Scale) -> str:
        """Return a phrase that lists the bin edges."""
        return f"edges at {listed(list(map(scale.stated, self.edges)))}"

    @property
    def bar_summary(self) -> str:
        """A caption that explains the chart in which each expert's answer is a bar."""
        return BAR_IN_QUARTERS

    def edges_in(self, typed: Mapping[str, str], scale: Scale) -> tuple[float, ...]:
        """Return the bin edges held in an answer form, or the method's own if none are valid."""
        with suppress(ValueError):
            edges = tuple(map(scale.checked, map(float, typed.get("edges", "").split())))
            if 1 < len(edges) <= MAX_BINS + 1 and all(
                -math.inf < a < b < math.inf for a, b in pairwise(edges)
            ):
                return edges
        return self.edges

    def _labels(self, typed: Mapping[str, str], scale: Scale) -> dict[str, str]:
        names = bin_names(self.edges_in(typed, scale), scale)
        return {f"bin{i}": name for i, name in enumerate(names)}

    def footer(self, typed: Mapping[str, str], scale: Scale) -> list[Remark | Shortcut]:
        """Return a button that resets the form to the original bins, if they were changed."""
        if self.edges_in(typed, scale) == self.edges:
            return []
        blank = dict.fromkeys(["edges", *(f"bin{i}" for i in range(MAX_BINS))], "")
        return [Shortcut("widen", "Start again on the whole range", blank)]

    def rescaled(self, convert: Callable[[float], float]) -> Self:
        """Return a copy of the method with `convert` applied to each bin edge."""
        return self.model_copy(update={"edges": tuple(map(convert, self.edges))})
