"""A result beside the experts' own distributions and their pools, as an assessor asks for them."""

from typing import NamedTuple

from elicitation_core.distributions.forms import Distribution
from elicitation_core.distributions.pools import linear_pool, quantiles_without_each
from elicitation_core.survival.means import Spread
from shelf_workshop.workshop.meeting.findings import Findings

# With fewer, a pool without one expert is no pool, but the other expert's own view.
FEWEST_TO_LEAVE_OUT = 3


def _levels(findings: Findings) -> list[float]:
    tail = (100 - findings.quantity.coverage) / 200
    return [tail, 0.5, 1 - tail]


def spread(findings: Findings, distribution: Distribution) -> Spread:
    """The median, and the central interval at the level that the panel was shown."""
    lower, median, upper = distribution.ppf(_levels(findings))
    return Spread(centre=median, lower=lower, upper=upper)


def equal_pool(findings: Findings) -> Distribution | None:
    """The linear pool of the final judgements, if there are two or more."""
    members = list(findings.distributions.values())
    return linear_pool(members) if len(members) > 1 else None


class Influence(NamedTuple):
    """`without` is by the letter of the expert who is left out."""

    pool: Spread
    without: dict[str, Spread]

    @classmethod
    def on(cls, findings: Findings) -> "Influence | None":
        if (pool := equal_pool(findings)) is None:
            return None
        experts, without = findings.distributions, {}
        if len(experts) >= FEWEST_TO_LEAVE_OUT:
            rows = quantiles_without_each(list(experts.values()), _levels(findings))
            for who, (lower, median, upper) in zip(experts, rows, strict=True):
                without[who] = Spread(centre=median, lower=lower, upper=upper)
        return cls(spread(findings, pool), without)
