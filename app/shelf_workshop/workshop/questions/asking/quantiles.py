"""Chosen percentiles: limits, and then a value for each percentile, from the outside in."""

from collections.abc import Sequence
from typing import ClassVar, Literal, final

from elicitation_core.distributions.judgement import check_levels
from elicitation_core.numbers import listed, ordinal, parse_percent, stated_percent, typed_percent
from shelf_workshop.workshop.questions.asking.base import MethodDescription
from shelf_workshop.workshop.questions.asking.forms import Setting, TypedSettings
from shelf_workshop.workshop.questions.asking.illustrations import JOURNEY, CutBelief
from shelf_workshop.workshop.questions.asking.quartiles import QUARTILES, QuartileMethod
from shelf_workshop.workshop.questions.asking.tertiles import TERTILES, TertileMethod
from shelf_workshop.workshop.questions.asking.variable_interval import (
    StatedValues,
    VariableIntervalMethod,
)
from shelf_workshop.workshop.questions.lesson import Lesson, Option
from shelf_workshop.workshop.questions.scales import Scale

__all__ = ["QUARTILES", "TERTILES", "QuantileMethod", "Quantiles"]

_PERCENTILES = (5, 10, 25, 50, 75, 90, 95)
_LESSON = Lesson(
    title="Percentiles",
    paragraphs=(
        "First you give two limits: you would be astonished if the true figure were outside them. "
        "Then we ask for some values between them, which are called percentiles.",
        "There should be a 5% chance (1 in 20) that the true figure is below your 5th percentile, "
        "and the same chance that it is above your 95th. Your 50th percentile is the median, or "
        "your best guess.",
    ),
    control="Show this person's",
    settings=tuple(f"{level}th percentile" for level in _PERCENTILES),
    start=0,
    stills={
        0: "One person's 5th percentile for the average journey.",
        6: "Their 95th percentile.",
    },
    question="Over many cases, how often should the truth fall outside your 5th to 95th "
    "percentiles?",
    options=(
        Option(
            "Never",
            "That is true only of your limits. The true figure should sometimes fall outside "
            "your percentiles.",
        ),
        Option("About 1 time in 10", "Yes: 1 in 20 below, and 1 in 20 above.", right=True),
        Option("About half the time", "That would mean that your ranges were far too narrow."),
    ),
)


def _illustration(setting: int) -> CutBelief:
    minutes = JOURNEY.ppf(_PERCENTILES[setting] / 100)
    summary = (
        f"It is {minutes:.0f} minutes. They are {{0}} sure that the average is less than that, and "
        f"{{1}} sure that it is more."
    )
    return CutBelief(summary, cuts=[minutes], shades=["picked", "plain"])


@final
class Quantiles(StatedValues):
    """An answer that gives plausible limits and a value for each chosen percentile."""

    format: Literal["quantiles"]

    @property
    def method(self) -> "QuantileMethod":
        """The elicitation method that asks for this answer's percentiles."""
        return QuantileMethod(format="quantiles", levels=self.levels)

    def in_words(self, scale: Scale) -> str:
        """Return a phrase that lists the expert's limits and percentiles."""
        lower, *inner, upper = self.cells(scale)
        named = zip(self.method.header[1:-1], inner, strict=True)
        rest = listed([f"{name.lower()} {cell}" for name, cell in named])
        return f"limits {lower} and {upper}, {rest}"


@final
class QuantileMethod(VariableIntervalMethod):
    """Asks for plausible limits and for percentiles that the facilitator chose."""

    format: Literal["quantiles"]

    way: ClassVar[MethodDescription] = MethodDescription(
        title="Chosen percentiles",
        asked_for="for a lower and an upper plausible limit, then the stated percentiles from the "
        "outside in, and to confirm them when they were read back",
        interpretation="",
        lesson=_LESSON,
        illustration=_illustration,
        coverage=90,
        entry="in_turn",
        settings=(Setting("levels", "Percentiles, with spaces between", "short_text", "5 50 95"),),
        shelf_layouts=("quantiles",),
    )

    @classmethod
    def at(cls, levels: Sequence[float]) -> "QuartileMethod | TertileMethod | QuantileMethod":
        """Return the method that asks for these percentiles, given as proportions."""
        check_levels(levels)
        for named in (QUARTILES, TERTILES):
            if named.levels == tuple(levels):
                return named
        return cls(format="quantiles", levels=tuple(levels))

    @classmethod
    def from_settings(
        cls, typed: TypedSettings, scale: Scale
    ) -> "QuartileMethod | TertileMethod | QuantileMethod":
        """Create the method that asks for the percentiles typed in the set-up form."""
        return cls.at(typed.several("levels", "The percentiles", parse_percent))

    def typed_settings(self, scale: Scale) -> dict[str, str]:
        """Return the chosen percentiles as the text of the set-up form's field, by name."""
        return {"levels": " ".join(map(typed_percent, self.levels))}

    def settings_in_words(self, scale: Scale) -> str:
        """Return the chosen percentiles as a phrase, such as "5th, 50th and 95th"."""
        return self._ordinals

    @property
    def _ordinals(self) -> str:
        return listed([ordinal(100 * level) for level in self.levels])

    @property
    def bar_summary(self) -> str:
        """A caption that explains the chart in which each expert's answer is a bar."""
        return (
            f"Each bar spans an expert's limits, and changes shade at the {self._ordinals} "
            "percentiles."
        )

    def statement(self, values: tuple[float, ...]) -> Quantiles:
        """Create an answer from its lower limit, percentile values and upper limit."""
        return Quantiles(format="quantiles", levels=self.levels, values=values)

    def _name(self, level: float) -> str:
        return f"{ordinal(100 * level)} percentile"

    def _asking_order(self, level: float) -> float:
        return -round(abs(level - 0.5), 9)

    def _guidance(self, level: float) -> str:
        if level == 0.5:
            return (
                "Give your best guess. The true figure should be as likely to be below it as above "
                "it."
            )
        chance, side = (level, "below") if level < 0.5 else (1 - level, "above")
        said = stated_percent(round(chance, 9))
        return f"Choose a value so that the chance of the true figure being {side} it is {said}."
