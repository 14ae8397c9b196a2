"""The equivalent prior sample method for a proportion (TSD 26, section 2.4.2)."""

from collections.abc import Mapping
from typing import Literal

from elicitation_core.distributions.fitting import Fit
from elicitation_core.distributions.forms import Parametric
from elicitation_core.distributions.judgement import Judgement
from elicitation_core.errors import InputError
from elicitation_core.model import Model
from elicitation_core.numbers import amount, number, parse_number
from shelf_workshop.workshop.questions.asking.base import OUTLINE, BaseStatement, Reading
from shelf_workshop.workshop.questions.scales import Scale

MAX_SIZE = 1_000_000
# With a smaller shape, a beta's quantiles cannot be told from 0 or 1.
_LEAST_SHAPE = 0.2


class PriorSample(BaseStatement):
    format: Literal["prior_sample"] = "prior_sample"
    estimate: float
    size: float

    @property
    def as_stated(self) -> Parametric:
        shapes = {"shape1": self.size * self.estimate, "shape2": self.size * (1 - self.estimate)}
        return Parametric(family="beta", parameters=shapes, lower=0, upper=1)

    @property
    def limits_and_quartiles(self) -> tuple[float, ...]:
        return tuple(self.as_stated.ppf(OUTLINE).tolist())

    def judgement(self) -> Judgement:
        return Judgement(self.limits_and_quartiles[1:4], OUTLINE[1:4], 0, 1)

    def fits(self, scale: Scale) -> dict[str, Fit]:
        return {"beta": self.fitted(scale)}

    def fitted(self, scale: Scale, family: str | None = None) -> Fit:
        """The method defines its distribution, so there is nothing to choose."""
        return Fit("beta", self.as_stated, 0.0, self.judgement())

    def cells(self, scale: Scale) -> list[str]:
        low, high = self.as_stated.ppf([0.05, 0.95])
        interval = f"{scale.rounded(low, high - low)} to {scale.rounded(high, high - low)}"
        return [scale.stated(self.estimate), amount(self.size), interval]

    def typed(self, scale: Scale) -> dict[str, str]:
        return {"estimate": scale.typed(self.estimate), "size": number(self.size, 12)}

    def in_words(self, scale: Scale) -> str:
        return (
            f"an estimate of {scale.stated(self.estimate)}, worth a sample of {amount(self.size)}"
        )


class PriorSampleMethod(Model):
    format: Literal["prior_sample"] = "prior_sample"

    @property
    def basis(self) -> object:
        return self.format

    @property
    def header(self) -> list[str]:
        return ["Estimate", "Sample size", "Implied 90% interval"]

    def read(self, typed: Mapping[str, str], scale: Scale) -> Reading[PriorSample]:
        reading = Reading[PriorSample]({"estimate": "Best estimate", "size": "Sample size"})

        def estimate(text: str) -> float:
            if not 0 < (value := scale.parse(text)) < 1:
                raise InputError("This must be above 0% and below 100%.")
            return value

        def size(text: str) -> float:
            value, share = parse_number(text), reading.values.get("estimate", 0.5)
            least = max(1, _LEAST_SHAPE / min(share, 1 - share))
            if not least * (1 - 1e-9) <= value <= MAX_SIZE:
                raise InputError(
                    f"With this estimate, the sample must be from {amount(least, 3)} to "
                    f"{MAX_SIZE:,}."
                )
            return value

        reading.take("estimate", typed, estimate)
        reading.take("size", typed, size)
        if reading.is_complete:
            reading.statement = PriorSample.model_validate(reading.values)
        return reading
