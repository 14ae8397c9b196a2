"""A population's spread, from the share of patients between its median and another value."""

from collections.abc import Sequence
from typing import Literal

from elicitation_core.distributions.fitting import Fit
from elicitation_core.distributions.precision import ENDS, distance, fit_precision
from elicitation_core.model import Model
from shelf_workshop.workshop.questions.quantities import Quantity
from shelf_workshop.workshop.questions.ready_made.base import (
    JudgedInput,
    Output,
    Question,
    ReadyMade,
)
from shelf_workshop.workshop.questions.scales import Scale


class SpreadSummary(Model):
    """The share's 5th and 95th percentiles, and the gamma for the precision that they give."""

    shares: tuple[float, float]
    shape: float
    rate: float


def _ends(share: JudgedInput) -> list[float]:
    """Return the share's 5th and 95th percentiles, as stated if they were, or else as fitted."""
    said = share.judgement
    stated = {round(p, 9): x for x, p in said.points} if said else {}
    if stated.keys() >= set(ENDS):
        return [stated[level] for level in ENDS]
    return list(share.distribution.ppf(ENDS).tolist())


class Spread(ReadyMade):
    """A population's standard deviation, from the share of patients between two values.

    The measurement is normal, or log-normal if its `scale` is logarithmic.
    """

    kind: Literal["spread"] = "spread"
    scale: Scale
    median: float
    value: float

    @property
    def between(self) -> str:
        """The median and the other value as a phrase, in rising order, such as "5 kg and 8 kg"."""
        return " and ".join(map(self.scale.stated, sorted([self.median, self.value])))

    def check(self, inputs: Sequence[Quantity]) -> None:
        """Raise InputError if the median and the other value cannot define a spread."""
        distance(self.median, self.value, self.scale.log)

    def wording(self, about: str) -> list[Question]:
        """Return the question on the share of patients between the median and the other value."""
        side = "above" if self.value > self.median else "below"
        definition = (
            f"Think of all {about}. Suppose that {self.measure} is {side} "
            f"{self.scale.stated(self.median)} in exactly half of them. What percentage of all the "
            f"patients have a value between {self.between}? The answer cannot be more than 50%. It "
            "is near 50% if patients are very alike, and near 0% if they differ widely."
        )
        name = f"Patients with {self.measure} between {self.between} ({about})"
        return [Question(name, definition, Scale.of("proportion", upper=0.5))]

    def _precision(self, share: JudgedInput) -> Fit:
        return fit_precision(self.median, self.value, _ends(share), log=self.scale.log)

    def outputs(self, inputs: Sequence[JudgedInput]) -> list[Output]:
        """Return draws of the population's standard deviation, from those of the judged share."""
        (share,) = inputs
        # Each draw keeps the share's rank, and so any correlation that the share has.
        levels = share.distribution.cdf(share.draws).clip(1e-9, 1 - 1e-9)
        scale = Scale.of("positive", "" if self.scale.log else self.scale.unit)
        return [(self.name, scale, self._precision(share).ppf(levels) ** -0.5)]

    def summary(self, inputs: Sequence[JudgedInput]) -> SpreadSummary:
        """Return the share's 5th and 95th percentiles, and the gamma fitted for the precision."""
        return SpreadSummary(shares=_ends(inputs[0]), **self._precision(inputs[0]).parameters)
