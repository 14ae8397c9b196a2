"""Tertiles: limits, a median, and three equally likely ranges."""

from itertools import pairwise
from typing import ClassVar, Literal, final

from shelf_workshop.workshop.questions.asking.base import MethodDescription
from shelf_workshop.workshop.questions.asking.forms import TypedSettings
from shelf_workshop.workshop.questions.asking.illustrations import JOURNEY, CutBelief
from shelf_workshop.workshop.questions.asking.variable_interval import (
    Cuts,
    EqualRanges,
    EqualRangesMethod,
)
from shelf_workshop.workshop.questions.lesson import Lesson, Option
from shelf_workshop.workshop.questions.scales import Scale

_GUESSES = (35, 37, 39.3, 42, 45, 50)
_LESSON = Lesson(
    title="Three equally likely ranges",
    paragraphs=(
        "First you give two limits: you would be astonished if the true figure were outside them. "
        "Next comes the median, or your best guess: the true figure is as likely to be above it as "
        "below it.",
        "Then two tertiles cut your whole range into three parts that are equally likely. The "
        "middle part is usually the narrowest, because its values are the most believable.",
    ),
    control="Move the upper tertile until all three ranges are equally likely",
    settings=tuple(f"{minutes} minutes" for minutes in _GUESSES),
    start=4,
    stills={
        4: "An upper tertile of 45 minutes for the average journey, which is too high.",
        2: "An upper tertile of 39.3 minutes.",
    },
    question="How likely should you think it that the truth lies outside your middle range?",
    options=(
        Option(
            "Unlikely, because my best guess is in the middle range",
            "Your best guess is there, but you have given the middle range only a 1 in 3 chance.",
        ),
        Option(
            "As likely as not",
            "That would give the middle range a 1 in 2 chance, and it should have 1 in 3.",
        ),
        Option(
            "Twice as likely as inside it",
            "Yes. Each outer range has a 1 in 3 chance, so together they have 2 in 3.",
            right=True,
        ),
    ),
)


def _illustration(setting: int) -> CutBelief:
    guess = _GUESSES[setting]
    return CutBelief(
        "All three ranges are equally likely: this is the upper tertile."
        if abs(JOURNEY.cdf(guess) - 2 / 3) < 0.005
        else "The chance is {1} for the middle range and {2} for the last, so they are not yet "
        "equally likely.",
        cuts=[JOURNEY.ppf(1 / 3), guess],
        shades=["lowest", "low", "highest"],
    )


@final
class Tertiles(EqualRanges):
    """An answer that gives plausible limits, a median and two tertiles."""

    format: Literal["tertiles"]

    @property
    def method(self) -> "TertileMethod":
        """The tertile elicitation method, by which this answer was given."""
        return TertileMethod(format="tertiles", levels=self.levels)

    @property
    def equal_ranges(self) -> list[tuple[float, float]]:
        """The three equally likely ranges between the expert's limits and tertiles."""
        return list(pairwise([*self.values[:2], *self.values[3:]]))


@final
class TertileMethod(EqualRangesMethod):
    """Asks for plausible limits, a median and two tertiles."""

    format: Literal["tertiles"]

    way: ClassVar[MethodDescription] = MethodDescription(
        title="Tertiles",
        asked_for="for a lower and an upper plausible limit, then a median, then two tertiles, and "
        "to confirm that the three resulting ranges were equally likely",
        interpretation="The tertiles have probabilities of exactly 1/3 and 2/3 below them.",
        lesson=_LESSON,
        illustration=_illustration,
        coverage=90,
        entry="in_turn",
        shelf_layouts=("tertiles", "quantiles"),
    )
    cuts: ClassVar[Cuts] = Cuts(
        name="tertile",
        chance="one-in-three",
        lower_question="Choose a value below {q1}, so that there is a 1 in 3 chance that the true "
        "figure is even lower.",
        upper_question="Choose a value above {q1}, so that there is a 1 in 3 chance that the true "
        "figure is even higher.",
    )

    @classmethod
    def from_settings(cls, typed: TypedSettings, scale: Scale) -> "TertileMethod":
        """Return the tertile method, which has no settings to read."""
        return TERTILES

    @property
    def bar_summary(self) -> str:
        """A caption that explains the chart in which each expert's answer is a bar."""
        return (
            "Each bar runs between one expert's limits. They give a 1 in 3 chance to the dark "
            "middle part, and to each pale end."
        )

    def statement(self, values: tuple[float, ...]) -> Tertiles:
        """Create an answer from its lower limit, lower tertile, median, upper tertile and limit."""
        return Tertiles(format="tertiles", levels=self.levels, values=values)


TERTILES = TertileMethod(format="tertiles", levels=(1 / 3, 0.5, 2 / 3))
