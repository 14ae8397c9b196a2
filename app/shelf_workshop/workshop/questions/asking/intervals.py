"""Fixed intervals: 100% is shared out among ranges that the facilitator chose."""

import math
from collections.abc import Mapping
from itertools import pairwise
from typing import ClassVar, Literal, Self, final

from elicitation_core.numbers import parse_percent, stated_percent, typed_percent
from shelf_workshop.workshop.questions.asking.base import MethodDescription, Reading
from shelf_workshop.workshop.questions.asking.bins import COVER_EVERYTHING, BinMethod, Bins
from shelf_workshop.workshop.questions.asking.forms import (
    AnswerField,
    BinGrid,
    Remark,
    Setting,
    Shortcut,
    TypedSettings,
)
from shelf_workshop.workshop.questions.asking.illustrations import CutBelief
from shelf_workshop.workshop.questions.lesson import Lesson, Option
from shelf_workshop.workshop.questions.scales import Scale

_EDGES = (10, 25, 35, 45, 80)
_LESSON = Lesson(
    title="Sharing out 100%",
    paragraphs=(
        "We will give you some ranges, and ask how likely it is that the truth lies in each. "
        "It lies in exactly one, so your answers must add up to 100%.",
        "The ranges are not a hint, so the middle one need not be the most likely. Give 0% to any "
        "range that you rule out.",
    ),
    control="Find this person's probability for",
    settings=tuple(f"{low} to {high} minutes" for low, high in pairwise(_EDGES)),
    start=0,
    stills={
        1: "One person's probability for an average journey of 25 to 35 minutes.",
    },
    question="You have given 10%, 30% and 45% to three of four ranges. What does the last one get?",
    options=(
        Option(
            "25%, its fair share",
            "The ranges need not be equally likely. Work out how much of the 100% is left.",
        ),
        Option(
            "Whatever I think it deserves",
            "You can do that only if you change the others, so that the total is still 100%.",
        ),
        Option(
            "15%, and if that feels wrong I change the others",
            "Yes. The total is always 100%, which is a useful check on each answer.",
            right=True,
        ),
    ),
)


def _illustration(setting: int) -> CutBelief:
    return CutBelief(
        f"They give this range a chance of {{{setting}}}. The chances for all four ranges add up "
        "to 100%.",
        cuts=_EDGES[1:-1],
        shades=["picked" if i == setting else "plain" for i in range(len(_EDGES) - 1)],
    )


@final
class IntervalProbabilities(Bins):
    """An answer that gives a probability to each of some fixed intervals."""

    format: Literal["intervals"]

    def _split_amount(self, amount: float, parts: int) -> list[float]:
        return [amount / parts] * parts

    def _stated(self, amount: float) -> str:
        return stated_percent(amount)

    def _typed(self, amount: float) -> str:
        return typed_percent(amount)

    def in_words(self, scale: Scale) -> str:
        """Return a phrase that lists the probability that the expert gave to each interval."""
        return f"probabilities for {'; '.join(self._labelled_amounts(scale))}"


@final
class IntervalMethod(BinMethod):
    """Asks an expert to share 100% among fixed intervals."""

    format: Literal["intervals"]

    way: ClassVar[MethodDescription] = MethodDescription(
        title="Probabilities of fixed intervals",
        asked_for="to share 100% among fixed intervals, which they could make narrower",
        interpretation="Limits and quartiles are read off the histogram.",
        lesson=_LESSON,
        illustration=_illustration,
        coverage=90,
        entry="together",
        instruction="How likely is it that the true figure is in each range? Your answers must add "
        "up to 100%.",
        settings=(
            Setting("edges", "Edges of the intervals{unit}, ends included, with spaces between"),
        ),
        settings_advice=COVER_EVERYTHING,
        tied_to_quantity=True,
    )

    @classmethod
    def from_settings(cls, typed: TypedSettings, scale: Scale) -> Self:
        """Create the fixed-interval method from the edges typed in the set-up form."""
        return cls.between(typed.several("edges", "The edges", scale.parse), scale)

    @property
    def header(self) -> list[str]:
        """The column headings for a table of fixed-interval answers."""
        return ["Probabilities", "Implied median", "Implied middle half"]

    def read(self, typed: Mapping[str, str], scale: Scale) -> Reading[IntervalProbabilities]:
        """Parse the percentage typed for each interval, and check that they add up to 100%."""
        reading = Reading[IntervalProbabilities](self._labels(typed, scale))
        for field in reading.labels:
            reading.take(field, typed, parse_percent)
        total = sum(reading.values.values())
        if not math.isclose(total, 1, abs_tol=1e-9):
            reading.problem = f"These add up to {stated_percent(round(total, 10))}, not 100%."
            if math.isclose(total, 0.01):
                reading.problem += " Please check that you typed percentages: 20 for 20%, not 0.2."
        elif reading.is_complete:
            reading.statement = IntervalProbabilities(
                format="intervals",
                edges=self.edges_in(typed, scale),
                amounts=tuple(reading.values.values()),
            )
        return reading

    def fields(self, typed: Mapping[str, str], scale: Scale) -> list[AnswerField]:
        """Return a form field for each interval's percentage."""
        return [
            AnswerField(name, f"Range {i}", "percent", hint=f"% for {values}")
            for i, (name, values) in enumerate(self._labels(typed, scale).items(), 1)
        ]

    def sketch(self, typed: Mapping[str, str], scale: Scale) -> BinGrid:
        """Describe the bar chart of the intervals' probabilities that a spreadsheet form draws."""
        return BinGrid(self.edges_in(typed, scale), chips=False)

    def live_picture(self, typed: Mapping[str, str], scale: Scale) -> BinGrid | None:
        """Describe the bar chart of the intervals' probabilities, or return None if blank."""
        begun = self.read(typed, scale).values
        return self.sketch(typed, scale) if begun else None

    def footer(self, typed: Mapping[str, str], scale: Scale) -> list[Remark | Shortcut]:
        """Return the running total and any shortcut buttons, to show under the answer form."""
        reading = self.read(typed, scale)
        total = sum(reading.values.values())
        parts: list[Remark | Shortcut] = [
            Remark(reading.problem, is_problem=True)
            if reading.problem and reading.is_complete
            else Remark(f"{stated_percent(round(total, 10))} shared out so far.")
        ]
        if reading.empty and math.isclose(total, 1):
            zeros = dict.fromkeys(reading.empty, "0")
            parts.append(Shortcut("zeros", "Put 0% in the empty ranges", zeros))
        return parts + super().footer(typed, scale)
