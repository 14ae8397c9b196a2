"""Quartiles: limits, a median, and four equally likely ranges (TSD 26, section 4.1)."""

from itertools import pairwise
from typing import ClassVar, Literal, final

from shelf_workshop.workshop.questions.asking.base import BAR_IN_QUARTERS, MethodDescription
from shelf_workshop.workshop.questions.asking.forms import TypedSettings
from shelf_workshop.workshop.questions.asking.illustrations import JOURNEY, CutBelief
from shelf_workshop.workshop.questions.asking.variable_interval import (
    Cuts,
    EqualRanges,
    EqualRangesMethod,
)
from shelf_workshop.workshop.questions.lesson import Lesson, Option
from shelf_workshop.workshop.questions.scales import Scale

_GUESSES = (36, 38, 40, 42, 45, 50, 55)
_LESSON = Lesson(
    title="The five numbers we will ask for",
    paragraphs=(
        "First you give a lower and an upper limit. If the true figure turned out to be outside "
        "them, you would be astonished, and would suspect an error.",
        "Next comes the median, or your best guess: the true figure is as likely to be above it "
        "as below it. Finally, your lower quartile splits the range below your median into two "
        "equally likely parts, and your upper quartile does the same above it. That makes four "
        "equally likely ranges.",
        "They are seldom equally wide. The inner two are usually narrower, because values "
        "near the median are the most believable.",
    ),
    control="Move the upper quartile until all four ranges are equally likely",
    settings=tuple(f"{minutes} minutes" for minutes in _GUESSES),
    start=5,
    stills={
        5: "An upper quartile of 50 minutes for the average journey, which is too high.",
        3: "An upper quartile of 42 minutes.",
    },
    question=(
        "Imagine that you pick one of your four ranges, and win a prize if the true figure is in "
        "it. You find that you would much rather pick the second range. What does that show?"
    ),
    options=(
        Option(
            "I think the second range has more than a 1 in 4 chance, so I should narrow it",
            "Yes. Adjust your values until you would not mind which range you were given.",
            right=True,
        ),
        Option(
            "My numbers are right, because I know where the truth lies",
            "If your numbers matched your beliefs, each range would have the same chance and "
            "you would have no favourite.",
        ),
        Option(
            "I should widen the second range",
            "Widening it would make it an even better bet.",
        ),
    ),
)


def _illustration(setting: int) -> CutBelief:
    guess = _GUESSES[setting]
    return CutBelief(
        "All four ranges are equally likely: this is the upper quartile."
        if abs(JOURNEY.cdf(guess) - 0.75) < 0.005
        else "The chance is {2} for the third range and {3} for the fourth, so they are not yet "
        "equally likely.",
        cuts=[JOURNEY.ppf(0.25), 35, guess],
        shades=["lowest", "low", "high", "highest"],
    )


@final
class Quartiles(EqualRanges):
    """An answer that gives plausible limits, a median and two quartiles."""

    format: Literal["quartiles"]

    @property
    def method(self) -> "QuartileMethod":
        """The quartile elicitation method, by which this answer was given."""
        return QuartileMethod(format="quartiles", levels=self.levels)

    @property
    def limits_and_quartiles(self) -> tuple[float, ...]:
        """The lower limit, three quartiles and upper limit, as the expert gave them."""
        return self.values

    @property
    def equal_ranges(self) -> list[tuple[float, float]]:
        """The four equally likely ranges between the expert's limits and quartiles."""
        return list(pairwise(self.values))


@final
class QuartileMethod(EqualRangesMethod):
    """Asks for plausible limits, a median and two quartiles."""

    format: Literal["quartiles"]

    way: ClassVar[MethodDescription] = MethodDescription(
        title="Quartiles",
        asked_for="for a lower and an upper plausible limit, then a median, then two quartiles, "
        "and to confirm that the four resulting ranges were equally likely. They were asked to "
        "reconsider any quartile that was nearer to its limit than to the median",
        interpretation="",
        lesson=_LESSON,
        illustration=_illustration,
        coverage=90,
        entry="in_turn",
        shelf_layouts=("quartiles", "quantiles"),
    )
    cuts: ClassVar[Cuts] = Cuts(
        name="quartile",
        chance="one-in-four",
        lower_question="Suppose that the true figure is between {lower} and {q1}. What value "
        "splits that range into two equally likely parts?",
        upper_question="Suppose that the true figure is between {q1} and {upper}. What value "
        "splits that range into two equally likely parts?",
    )

    @classmethod
    def from_settings(cls, typed: TypedSettings, scale: Scale) -> "QuartileMethod":
        """Return the quartile method, which has no settings to read."""
        return QUARTILES

    @property
    def bar_summary(self) -> str:
        """A caption that explains the chart in which each expert's answer is a bar."""
        return BAR_IN_QUARTERS

    def statement(self, values: tuple[float, ...]) -> Quartiles:
        """Create an answer from its lower limit, three quartiles and upper limit."""
        return Quartiles(format="quartiles", levels=self.levels, values=values)


QUARTILES = QuartileMethod(format="quartiles", levels=(0.25, 0.5, 0.75))
