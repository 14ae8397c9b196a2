"""The life-years and gains that follow from a choice of models, as they are stored.

Every time is in years, and every interval is 90%. Text in place of a figure says why there is none.
"""

from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from elicitation_core.arrays import Array, column_quantiles, rounded
from elicitation_core.model import Id, Model, Wording
from elicitation_core.survival.fitted import AnalysisKind
from elicitation_core.survival.means import Spread

LANDMARK_YEARS = 1, 2, 5, 10, 20


class LifeYears(Model):
    """Mean survival or a gain in it: the draws' mean and interval, and the deterministic figure.

    `deterministic` is undiscounted and then discounted.
    """

    plain: Spread
    discounted: Spread
    deterministic: tuple[float, float]

    @classmethod
    def of(cls, plain: Array, discounted: Array) -> "LifeYears":
        """Summarise life-years, given the deterministic figure and then one for each draw."""
        return cls(
            plain=Spread.of(plain[1:], plain[1:].mean()),
            discounted=Spread.of(discounted[1:], discounted[1:].mean()),
            deterministic=(plain[0], discounted[0]),
        )

    def corrected(self, rough: "LifeYears", precise: "LifeYears") -> "LifeYears":
        """Return these life-years less the error that the same few draws made in similar ones."""
        return LifeYears(
            plain=self.plain.corrected(rough.plain, precise.plain),
            discounted=self.discounted.corrected(rough.discounted, precise.discounted),
            deterministic=self.deterministic,
        )


class Band(Model):
    """A deterministic curve, with the draws' interval at each time."""

    times: tuple[float, ...]
    centre: tuple[float, ...]
    lower: tuple[float, ...]
    upper: tuple[float, ...]

    @classmethod
    def of(cls, times: Array, rows: Array) -> "Band":
        """Summarise curves, given the deterministic one and then a row for each draw."""
        lower, upper = column_quantiles(rows[1:], (0.05, 0.95))
        values = {"centre": rows[0], "lower": lower, "upper": upper}
        stored = {name: rounded(each, 5).tolist() for name, each in values.items()}
        return cls(times=rounded(times, 7).tolist(), **stored)

    def centre_at(self, time: ArrayLike) -> Any:
        """Return the deterministic curve at one time or several."""
        return np.interp(np.asarray(time, dtype=float), self.times, self.centre)

    def at(self, time: float) -> Spread:
        """Return the curve and its interval at one time."""
        centre, lower, upper = (
            np.interp(time, self.times, each) for each in (self.centre, self.lower, self.upper)
        )
        return Spread(centre=centre, lower=lower, upper=upper)


class ArmOutcome(Model):
    """One arm's life-years and survival under one analysis, after any cap at overall survival.

    `at_target` is the elicited quantity in these curves before that cap. Under the Bayesian
    analysis it is what TSD 26's Recommendation 21 compares with the elicited distribution.
    `uncapped` is the draws' mean life-years before the cap, if there is one.
    """

    life_years: LifeYears
    survival: Band
    at_target: Spread | None = None
    uncapped: float | None = None


class EndpointCorrelation(Model):
    """The correlation of an endpoint with overall survival, whose quantity is `whole`."""

    whole: Id
    value: float
    source: Literal["trial", "group", "assumed"]


class CurveResult(Model):
    """One arm's base-case model under each analysis. It `rests_on` all these quantities."""

    quantity: Id
    view: int
    model: Id
    rests_on: tuple[Id, ...]
    horizon: float
    discount: float
    analyses: dict[AnalysisKind, ArmOutcome | Wording]
    correlation: EndpointCorrelation | None = None


class Difference(Model):
    """The intervention less its comparator under one analysis, and the ratio of their hazards.

    `chance_of_loss` is the share of draws in which the comparator has the more life-years, and
    `chance_lower` the share in which it has the higher survival at the elicitation time. The
    hazard ratio stops where either arm has almost no patients left.
    """

    gain: LifeYears
    chance_of_loss: float
    chance_lower: float
    survival: Band
    hazard_ratio: Band


class Concordance(Model):
    """The concordance between two arms that was `stated`, and that the calibrated draws achieve.

    It `is_borrowed` if the group gave it only for another endpoint, and `is_capped` if it was more
    than the arms can be given while their trial data stay independent.
    """

    stated: float
    achieved: float | None
    is_borrowed: bool
    is_capped: bool


class GainScenario(Model):
    """The gain with one thing changed from the base case.

    That is the `models` (the comparator's first), the effect's `waning` between two times, or the
    elicited distributions: the experts' linear pool, or the pool without one `expert`. A row for
    models also has the deterministic gain when they are only `fitted`, plain and discounted.
    """

    kind: Literal["models", "waning", "pool", "without"]
    analysis: AnalysisKind
    gain: LifeYears | Wording
    models: tuple[Id, ...] = ()
    fitted: tuple[float, float] | None = None
    waning: tuple[float, float] | None = None
    # An id in the log, and a letter in the session.
    expert: Id = ""


class ComparisonResult(Model):
    """An intervention against its comparator, under each analysis and in each scenario.

    `views` and `models` have the comparator's first. Without a `concordance`, the experts'
    uncertainty about the two arms is independent. For an `indirect` comparator, `comparator` is
    the arm that its hazard ratio multiplies, and `indirect_arm` holds its own curves.
    """

    intervention: Id
    comparator: Id
    views: tuple[int, int]
    models: tuple[Id, Id]
    rests_on: tuple[Id, ...]
    horizon: float
    discount: float
    analyses: dict[AnalysisKind, Difference | Wording]
    concordance: Concordance | None = None
    scenarios: tuple[GainScenario, ...] = ()
    indirect: Id = ""
    indirect_arm: dict[AnalysisKind, ArmOutcome] = {}


class ModelResults(Model):
    """Every recorded curve and comparison, and the analysis that the team named as the base case.

    `basis` is a fingerprint of what they depend on. `draws` is the number behind the three
    analyses and waning, and `scenario_draws` the number behind the other scenarios.
    """

    basis: Id
    base_case: AnalysisKind
    draws: int
    scenario_draws: int
    curves: tuple[CurveResult, ...]
    comparisons: tuple[ComparisonResult, ...]

    def curve(self, quantity: str, view: int = 0) -> CurveResult | None:
        """Return the result for one quantity's curve, if there is one."""
        return next((c for c in self.curves if (c.quantity, c.view) == (quantity, view)), None)
