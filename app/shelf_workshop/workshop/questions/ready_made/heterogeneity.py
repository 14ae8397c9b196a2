"""How much a treatment's effect differs between studies."""

from collections.abc import Sequence
from typing import Literal

from elicitation_core.distributions.forms import Parametric
from elicitation_core.distributions.heterogeneity import heterogeneity_prior, tau_of
from elicitation_core.model import Id, Model
from shelf_workshop.workshop.questions.ready_made.base import (
    JudgedInput,
    Output,
    Question,
    ReadyMade,
)
from shelf_workshop.workshop.questions.scales import Scale


class HeterogeneitySummary(Model):
    """The prior fitted for between-study heterogeneity, and how closely it fits."""

    chances: dict[Id, float]
    prior: Parametric
    largest_miss: float


class Heterogeneity(ReadyMade):
    """A prior for between-study heterogeneity, from one judgement.

    The input is the ratio of the 97.5th to the 2.5th percentile of the studies' odds ratios.
    """

    kind: Literal["heterogeneity"] = "heterogeneity"

    def wording(self, about: str) -> list[Question]:
        """Return the question about the ratio of the largest to the smallest study odds ratio."""
        definition = (
            f"Imagine 40 studies of {about}, each so large that chance plays no part. Each "
            f"reports an odds ratio for {self.measure}, where 1 means no effect. Their results "
            "may differ, because their patients and methods differ. Leave out the highest result "
            "and the lowest, and think about the range that the other 38 would cover. What is "
            "the top of that range divided by the bottom? For example, if the odds ratios would "
            "run from 0.8 to 1.2, the answer is 1.5. If they would run from 1 to 3, it is 3. If "
            "they would all be the same, it is 1."
        )
        name = f"Ratio of highest to lowest effect on {self.measure} across studies ({about})"
        return [Question(name, definition, Scale.of("positive", lower=1, log=True))]

    def outputs(self, inputs: Sequence[JudgedInput]) -> list[Output]:
        """Return draws of the between-study standard deviation, τ, from those of the ratio."""
        name = "Between-study standard deviation, τ"
        return [(name, Scale.of("positive"), tau_of(inputs[0].draws))]

    def summary(self, inputs: Sequence[JudgedInput]) -> HeterogeneitySummary:
        """Return the fitted heterogeneity prior, its error, and the chance of each level of τ."""
        found = heterogeneity_prior(inputs[0].distribution)
        return HeterogeneitySummary(
            chances=found.chances, prior=found.prior.distribution, largest_miss=found.largest_miss
        )
