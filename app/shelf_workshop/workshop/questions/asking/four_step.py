"""IDEA's four-step question: lowest, highest, best, and confidence (Hemming and others, 2018)."""

import math
from collections.abc import Mapping, Sequence
from typing import ClassVar, Literal, Self, final

from scipy import special

from elicitation_core.distributions.fitting import Fit
from elicitation_core.distributions.forms import span
from elicitation_core.distributions.judgement import Judgement
from elicitation_core.errors import InputError
from elicitation_core.numbers import parse_percent, stated_percent, typed_percent
from elicitation_core.scoring.idea import StandardInterval, separated, standardise
from shelf_workshop.workshop.questions.asking.base import (
    OUTLINE,
    USUAL_LEVELS,
    Bar,
    BaseMethod,
    BaseStatement,
    MethodDescription,
    Reading,
    WorkbookRow,
    may_be_a_fraction,
)
from shelf_workshop.workshop.questions.asking.forms import (
    AnswerField,
    Sketch,
    StandardisedRange,
    TypedSettings,
)
from shelf_workshop.workshop.questions.asking.illustrations import StretchedRange
from shelf_workshop.workshop.questions.lesson import Lesson, Option
from shelf_workshop.workshop.questions.scales import Scale

LEVELS = (0.1, 0.5, 0.9)
LABELS = {
    "lowest": "Lowest plausible value",
    "highest": "Highest plausible value",
    "best": "Best estimate",
    "confidence": "Confidence",
}
_GUIDANCE = {
    "lowest": "Think of what could make it low. Realistically, how low could it be?",
    "highest": "Think of what could make it high. Realistically, how high could it be?",
    "best": "Taking everything into account, what is your best estimate?",
    "confidence": "How sure are you that the truth lies between your lowest and highest values?",
}

_CONFIDENCES = (50, 60, 70, 80, 90, 100)
_LESSON = Lesson(
    title="The four steps",
    paragraphs=(
        "First think of reasons why the figure could be low, and give your lowest plausible "
        "value. Do the same for the highest. Only then give your best estimate.",
        "Finally, say how sure you are that the true figure is in your range. People choose "
        "different levels of confidence, which makes their ranges hard to compare. So we convert "
        "everyone's range to the same level, 80% sure.",
    ),
    control="Someone says 30 to 45 minutes, with 35 as their best estimate. They are",
    settings=tuple(f"{confidence}% sure" for confidence in _CONFIDENCES),
    start=0,
    stills={
        0: "Someone is 50% sure of 30 to 45 minutes, with 35 as their best estimate.",
        4: "The same range, from someone who is 90% sure of it.",
    },
    question="You are 50% sure of your range, and we show you a wider one. Why?",
    options=(
        Option(
            "My answer was wrong",
            "Your answer was not wrong. Both ranges describe the same belief, at different "
            "levels of confidence.",
        ),
        Option(
            "A range must be wider if I am to be 80% sure of it",
            "Yes. If the wider range does not match your belief, change your answer.",
            right=True,
        ),
        Option(
            "It allows for what the others said",
            "The wider range is worked out from your own answer alone.",
        ),
    ),
)


def _illustration(setting: int) -> StretchedRange:
    confidence = _CONFIDENCES[setting]
    low, best, high, _ = standardise(30, 35, 45, confidence / 100)
    summary = f"To be 80% sure, they would say {low:.0f} to {high:.0f} minutes."
    return StretchedRange(
        summary, given=(30, 45), standard=(low, high), best=best, confidence=confidence
    )


@final
class FourStep(BaseStatement):
    """An answer to the four-step question.

    `bounds` are the quantity's own, at which a standardised interval is capped.
    """

    format: Literal["four_step"] = "four_step"
    lowest: float
    highest: float
    best: float
    confidence: float
    bounds: tuple[float | None, float | None]

    def interval(self, level: float = 0.8) -> StandardInterval:
        """Return the expert's range, rescaled from their own confidence to `level`."""
        return standardise(
            self.lowest, self.best, self.highest, self.confidence, level, self.bounds
        )

    def quantiles(self, level: float = 0.8) -> tuple[float, ...]:
        """Return the standardised interval's lower end, best estimate and upper end.

        Values on a physical bound are moved off it, so that the three rise strictly.
        """
        return separated(self.interval(level)[:3], self.bounds)

    @property
    def bar(self) -> Bar:
        """The standardised 80% interval and best estimate, to draw as a bar."""
        return Bar(self.interval()[:3], LEVELS)

    @property
    def limits_and_quartiles(self) -> tuple[float, ...]:
        """The lower limit, three quartiles and upper limit that the answer implies.

        Each side is read as half of a normal curve, whose 1% tail stands for the limit.
        """
        low, best, high = self.quantiles()
        least, most = span(*self.bounds)
        reaches = (special.ndtri(OUTLINE) / special.ndtri(LEVELS[-1])).tolist()
        values = (best + z * (best - low if z < 0 else high - best) for z in reaches)
        # Rounded, since these limits are written out with the distribution fitted on them.
        digits = 4 - math.floor(math.log10(min(best - low, high - best)))
        return tuple(min(most, max(least, round(value, digits))) for value in values)

    def judgement(self) -> Judgement:
        """Return the standardised answer as a judgement of the 10th, 50th and 90th percentiles."""
        return Judgement(
            self.quantiles(), LEVELS, self.limits_and_quartiles[0], self.limits_and_quartiles[-1]
        )

    def fitted(self, scale: Scale, family: str | None = None) -> Fit:
        """Fit the chosen or default distribution family to the four-step answer.

        The default is the histogram if values coincide on a bound, as no family passes through
        those.
        """
        piled = len(set(self.interval()[:3])) < 3
        return super().fitted(scale, family or ("histogram" if piled else None))

    def _standardised(self, scale: Scale) -> str:
        low, _, high, _ = self.interval()
        return " to ".join(scale.rounded(end, high - low) for end in (low, high))

    def cells(self, scale: Scale) -> list[str]:
        """Return table cells for the lowest, best, highest, confidence and 80% interval."""
        values = map(scale.stated, (self.lowest, self.best, self.highest))
        capped = " (capped)" if self.interval().capped else ""
        return [*values, stated_percent(self.confidence), self._standardised(scale) + capped]

    def typed(self, scale: Scale) -> dict[str, str]:
        """Return the four answers as the text of the form's fields, by name."""
        values = {name: scale.typed(getattr(self, name)) for name in ("lowest", "highest", "best")}
        return {**values, "confidence": typed_percent(self.confidence)}

    def in_words(self, scale: Scale) -> str:
        """Return a phrase that gives the expert's best estimate, confidence and range."""
        low, best, high, confidence, _ = self.cells(scale)
        return (
            f"a best estimate of {best}, and a range of {low} to {high} with {confidence} "
            "confidence"
        )

    def workbook_rows(self) -> list[WorkbookRow]:
        """Return workbook rows for the four answers and the standardised percentiles."""
        given = [(label, getattr(self, name), None) for name, label in LABELS.items()]
        return [*given, *(("Standardised", *point) for point in zip(*self.bar, strict=True))]

    @property
    def has_limits(self) -> bool:
        """False, because the four-step question does not ask for absolute plausible limits."""
        return False

    @property
    def highest_plausible(self) -> float:
        """The highest plausible value, as the expert gave it."""
        return self.highest

    def suspected_fraction(self, scale: Scale) -> float | None:
        """Return the best estimate if proportions seem to be typed for percentages, or None.

        If the best estimate is zero, the highest value is returned instead.
        """
        return (self.best or self.highest) if may_be_a_fraction(self.highest, scale) else None

    def read_back(self, scale: Scale) -> str:
        """Return a sentence on the standardised 80% interval, for the expert to confirm."""
        capped = (
            " We have shortened that range to leave out impossible values."
            if self.interval().capped
            else ""
        )
        return (
            f"your range would be {self._standardised(scale)} if you had to be 80% sure of it. We "
            f"convert everyone's range to that level.{capped}"
        )

    def quantiles_at(self, levels: tuple[float, ...]) -> Sequence[float] | None:
        """Return the standardised quantiles if the levels are 5%, 50% and 95%, or else None."""
        return self.quantiles(0.9) if levels == USUAL_LEVELS else None

    def moved_for_scoring(self) -> tuple[Sequence[float], Sequence[float]] | None:
        """Return the quantiles before and after being moved off a bound for scoring, or None."""
        before, after = self.interval(0.9)[:3], self.quantiles(0.9)
        return None if before == after else (before, after)


@final
class FourStepMethod(BaseMethod):
    """Asks for a lowest value, a highest value, a best estimate and a confidence."""

    format: Literal["four_step"] = "four_step"

    way: ClassVar[MethodDescription] = MethodDescription(
        title="Four steps: lowest, highest, best and confidence",
        imported_title="Lowest, highest, best and confidence",
        asked_for="for a lowest and a highest plausible value, a best estimate, and their "
        "confidence that the true value lay between the lowest and the highest",
        interpretation="Each range was standardised to an 80% interval, which the expert was "
        "shown. For example, a range given with 60% confidence was stretched about the best "
        "estimate by a factor of 80/60, but never beyond the quantity's possible values. The two "
        "ends and the best estimate were treated as the 10th, 90th and 50th percentiles. Where "
        "other percentiles were needed, they were derived by assuming a half-normal distribution "
        "on each side of the best estimate, with the 1st and 99th percentiles serving as the "
        "expert's limits.",
        lesson=_LESSON,
        illustration=_illustration,
        coverage=80,
        entry="in_turn",
        centre="best estimate",
    )

    @classmethod
    def from_settings(cls, typed: TypedSettings, scale: Scale) -> Self:
        """Create the four-step method, which has no settings to read."""
        return cls()

    @property
    def bar_summary(self) -> str:
        """A caption that explains the chart of the experts' standardised ranges."""
        return (
            "Each bar is one expert's range, widened or narrowed so that they would be 80% sure of "
            "it."
        )

    @property
    def header(self) -> list[str]:
        """The column headings for a table of four-step answers."""
        return ["Lowest", "Best", "Highest", "Confidence", "Standardised to 80%"]

    def read(self, typed: Mapping[str, str], scale: Scale) -> Reading[FourStep]:
        """Parse a four-step answer form into its values and error messages.

        Values are never reordered, and may be equal only at a physical bound.
        """
        reading = Reading[FourStep](LABELS)

        def beyond(value: float, other: str, side: Literal["above", "below"]) -> float:
            earlier = reading.values.get(other)
            if earlier is None or (value == earlier and value in scale.bounds):
                return value
            if value <= earlier if side == "above" else value >= earlier:
                raise InputError(
                    f"This must be {side} your {LABELS[other].lower()} of "
                    f"{scale.stated(earlier)}. Change one of the two."
                )
            return value

        reading.take("lowest", typed, scale.parse)
        reading.take("highest", typed, lambda text: beyond(scale.parse(text), "lowest", "above"))
        reading.take(
            "best",
            typed,
            lambda text: beyond(beyond(scale.parse(text), "lowest", "above"), "highest", "below"),
        )
        reading.take("confidence", typed, _confidence)
        if reading.is_complete:
            reading.statement = FourStep.model_validate({**reading.values, "bounds": scale.bounds})
        return reading

    def fields(self, typed: Mapping[str, str], scale: Scale) -> list[AnswerField]:
        """Return the form's fields: lowest, highest, best estimate and confidence."""
        *values, sure = LABELS
        return [
            *(AnswerField(name, LABELS[name], "value", _GUIDANCE[name]) for name in values),
            AnswerField(sure, LABELS[sure], "percent", _GUIDANCE[sure], hint="50% to 100% sure"),
        ]

    def sketch(self, typed: Mapping[str, str], scale: Scale) -> Sketch:
        """Return the formulas with which a spreadsheet form draws the standardised interval."""

        def end(name: str, cap: str, bound: float | None) -> str:
            value = f"{{best}}+({{{name}}}-{{best}})*80/{{confidence}}"
            return value if bound is None else f"{cap}({scale.typed(bound)},{value})"

        ends = end("lowest", "MAX", scale.lower), "{best}", end("highest", "MIN", scale.upper)
        return Sketch(ends, LEVELS, ("lowest", "best", "highest"))

    def live_picture(self, typed: Mapping[str, str], scale: Scale) -> StandardisedRange | None:
        """Describe a chart of the given and standardised ranges, or return None if incomplete."""
        if (said := self.read(typed, scale).statement) is None:
            return None
        low, best, high, _ = said.interval()
        return StandardisedRange(given=(said.lowest, said.highest), standard=(low, high), best=best)


def _confidence(text: str) -> float:
    if (value := parse_percent(text)) < 0.5:
        raise InputError(
            "Give a percentage from 50 to 100. If you are less sure than that, widen your range."
        )
    return value
