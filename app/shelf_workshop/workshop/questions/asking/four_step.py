"""IDEA's four-step question: lowest, highest, best, and confidence (Hemming and others, 2018)."""

import math
from collections.abc import Mapping
from typing import Literal

from scipy import special

from elicitation_core.distributions.fitting import Fit
from elicitation_core.distributions.forms import span
from elicitation_core.distributions.judgement import Judgement
from elicitation_core.errors import InputError
from elicitation_core.model import Model
from elicitation_core.numbers import parse_percent, stated_percent, typed_percent
from elicitation_core.scoring.idea import StandardInterval, separated, standardise
from shelf_workshop.workshop.questions.asking.base import OUTLINE, Bar, BaseStatement, Reading
from shelf_workshop.workshop.questions.scales import Scale

LEVELS = (0.1, 0.5, 0.9)
LABELS = {
    "lowest": "Lowest plausible value",
    "highest": "Highest plausible value",
    "best": "Best estimate",
    "confidence": "Confidence",
}


class FourStep(BaseStatement):
    """`bounds` are the quantity's own, at which a standardised interval is capped."""

    format: Literal["four_step"] = "four_step"
    lowest: float
    highest: float
    best: float
    confidence: float
    bounds: tuple[float | None, float | None]

    def interval(self, level: float = 0.8) -> StandardInterval:
        return standardise(
            self.lowest, self.best, self.highest, self.confidence, level, self.bounds
        )

    def quantiles(self, level: float = 0.8) -> tuple[float, ...]:
        """The interval's ends and the best estimate, moved off the bounds so that they rise."""
        return separated(self.interval(level)[:3], self.bounds)

    @property
    def bar(self) -> Bar:
        return Bar(self.interval()[:3], LEVELS)

    @property
    def limits_and_quartiles(self) -> tuple[float, ...]:
        """Each side is read as half of a normal curve, whose 1% tail stands for the limit."""
        (low, best, high), (least, most) = self.quantiles(), span(*self.bounds)
        reaches = (special.ndtri(OUTLINE) / special.ndtri(LEVELS[-1])).tolist()
        values = (best + z * (best - low if z < 0 else high - best) for z in reaches)
        # Rounded, since these limits are written out with the distribution fitted on them.
        digits = 4 - math.floor(math.log10(min(best - low, high - best)))
        return tuple(min(most, max(least, round(value, digits))) for value in values)

    def judgement(self) -> Judgement:
        return Judgement(
            self.quantiles(), LEVELS, self.limits_and_quartiles[0], self.limits_and_quartiles[-1]
        )

    def fitted(self, scale: Scale, family: str | None = None) -> Fit:
        """No family passes through values that are piled on a bound, so the histogram does."""
        piled = len(set(self.interval()[:3])) < 3
        return super().fitted(scale, family or ("histogram" if piled else None))

    def standardised(self, scale: Scale) -> str:
        low, _, high, capped = self.interval()
        ends = (scale.rounded(end, high - low) for end in (low, high))
        return " to ".join(ends) + " (capped)" * capped

    def cells(self, scale: Scale) -> list[str]:
        values = map(scale.stated, (self.lowest, self.best, self.highest))
        return [*values, stated_percent(self.confidence), self.standardised(scale)]

    def typed(self, scale: Scale) -> dict[str, str]:
        values = {name: scale.typed(getattr(self, name)) for name in ("lowest", "highest", "best")}
        return {**values, "confidence": typed_percent(self.confidence)}

    def in_words(self, scale: Scale) -> str:
        low, best, high, confidence, _ = self.cells(scale)
        return f"a best estimate of {best}, and {confidence} sure of {low} to {high}"


class FourStepMethod(Model):
    format: Literal["four_step"] = "four_step"

    @property
    def basis(self) -> object:
        return self.format

    @property
    def header(self) -> list[str]:
        return ["Lowest", "Best", "Highest", "Confidence", "Standardised to 80%"]

    def read(self, typed: Mapping[str, str], scale: Scale) -> Reading[FourStep]:
        """Values are never reordered, and may be equal only at a physical bound."""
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


def _confidence(text: str) -> float:
    if (value := parse_percent(text)) < 0.5:
        raise InputError(
            "Give a percentage from 50 to 100. If you are less sure than that, widen your range."
        )
    return value
