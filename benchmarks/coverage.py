"""How often the curves' intervals hold a known truth, in simulated trials and real ones cut short.

The panel is simulated and calibrated, so this tests the method, and says nothing of real experts.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd
from lifelines.datasets import load_gbsg2
from scipy import special

import elicitation_core as ec
from benchmarks.survival import COLON, DAYS_A_YEAR
from elicitation_core.survival.draws import ConflictError
from elicitation_core.survival.means import Spread, restricted_means

TRIALS, PATIENTS, EXPERTS, DRAWS = 100, 300, 5, 1024
# In years: the data's end, T and the horizon. The real trials' later follow-up must reach theirs.
SIMULATED, COLON_TIMES, GBSG2_TIMES = (3, 10, 25), (2, 5, 7), (2, 5, 6)
# The panel's shared error, and each expert's own, in the log-odds of S(T).
SHARED, OWN = 0.35, 0.15
Curve = Callable[[np.ndarray], np.ndarray]
TRUTHS: dict[str, Curve] = {
    "Weibull": lambda t: np.exp(-((t / 6) ** 1.2)),
    "Waning effect": lambda t: np.exp(-0.12 * t - 0.12 * np.maximum(0, t - 4)),
    "A fifth do well": lambda t: 0.8 * np.exp(-0.35 * t) + 0.2 * np.exp(-0.03 * t),
    "Plateau at 30%": lambda t: 0.3 + 0.7 * np.exp(-0.6 * t),
}
CHOICES = "best AIC", "proposed"


@dataclass(frozen=True)
class Case:
    """A source of trials, with its true survival at T and true mean to the horizon."""

    name: str
    trial: Callable[[np.random.Generator], ec.Arm]
    target: float
    horizon: float
    survival: float
    mean: float


def simulated(name: str, truth: Curve) -> Case:
    (cut, target, horizon), grid = SIMULATED, np.linspace(0, 100, 20_001)

    def trial(generator: np.random.Generator) -> ec.Arm:
        died = np.interp(-generator.random(PATIENTS), -truth(grid), grid)
        lost = generator.uniform(cut / 2, 1.5 * cut, PATIENTS)
        return ec.Arm(np.minimum(died, lost), died < lost).cut(cut)

    mean = restricted_means(truth, horizon, 0, [4])[0]
    return Case(name, trial, target, horizon, float(truth(np.array(target))), float(mean))


def back_test(name: str, days: pd.Series, events: pd.Series, times: tuple[int, int, int]) -> Case:
    """The patients are resampled and cut short. The truth is their whole Kaplan-Meier curve."""
    (cut, target, horizon), whole = times, ec.Arm(days / DAYS_A_YEAR, events)

    def trial(generator: np.random.Generator) -> ec.Arm:
        rows = generator.integers(len(whole), size=len(whole))
        return ec.Arm(whole.time[rows], whole.event[rows]).cut(cut)

    truth = ec.kaplan_meier(whole.cut(horizon))
    mean = float(truth.survival[:-1] @ np.diff(truth.times))
    return Case(name, trial, target, truth.follow_up, truth.at(target).survival, mean)


def cases() -> Iterator[Case]:
    for name, truth in TRUTHS.items():
        yield simulated(name, truth)
    for arm, rows in pd.read_csv(COLON).groupby("arm"):
        for endpoint in ("os", "rfs"):
            days, events = rows[f"{endpoint}_days"], rows[f"{endpoint}_event"]
            yield back_test(f"Colon {endpoint.upper()}, {arm}", days, events, COLON_TIMES)
    for treated, rows in load_gbsg2().groupby("horTh"):
        arm = "tamoxifen" if treated == "yes" else "no tamoxifen"
        yield back_test(f"GBSG2 RFS, {arm}", rows["time"], rows["cens"], GBSG2_TIMES)


def panel(truth: float, generator: np.random.Generator) -> object:
    """Each expert is calibrated: the truth is as far from their median as their quartiles say."""
    medians = special.logit(truth) + generator.normal(0, SHARED) + generator.normal(0, OWN, EXPERTS)
    levels = np.array([0.25, 0.5, 0.75])
    quartiles = special.expit(medians[:, None] + np.hypot(SHARED, OWN) * special.ndtri(levels))
    return ec.linear_pool(
        ec.fit(ec.Judgement(values, levels, 0, 1), "beta") for values in quartiles
    )


def analyses(case: Case) -> Iterator[ec.Analysis]:
    generator = np.random.default_rng([1, *case.name.encode()])
    for _ in range(TRIALS):
        arm, rio = case.trial(generator), panel(case.survival, generator)
        yield ec.Analysis(arm, rio, case.target, case.horizon, "years", among="all")


def chosen(analysis: ec.Analysis) -> dict[str, str | None]:
    """The best AIC among the fits not in doubt, and among those that the app would keep."""
    models = analysis.models
    pools = [name for name in models if not models[name].doubt], analysis.appraisal.remaining
    best = (min(pool, key=lambda name: models[name].aic, default=None) for pool in pools)
    return dict(zip(CHOICES, best, strict=True))


@dataclass
class Outcomes:
    """One way of choosing a model: its intervals, and why any trial has none through RIO."""

    alone: list[Spread] = field(default_factory=list)
    through_rio: list[Spread] = field(default_factory=list)
    missing: Counter[str] = field(default_factory=Counter)

    def add(self, analysis: ec.Analysis, name: str | None) -> None:
        if name is None:
            self.missing["none"] += 1
            return
        model = analysis.models[name]
        draws = model.even_draws()[:DRAWS]
        self.alone.append(interval(analysis, lambda t: np.exp(model.log_survival(t, draws))))
        try:
            self.through_rio.append(interval(analysis, analysis.curves(name, DRAWS).at))
        except ConflictError:
            self.missing["conflict" if analysis.conflict else "other"] += 1


def interval(analysis: ec.Analysis, curves: Curve) -> Spread:
    return Spread.of(restricted_means(curves, analysis.horizon, 0, [analysis.arm.follow_up])[0])


def scores(intervals: list[Spread], truth: float) -> str:
    centre, lower, upper = np.array([(i.centre, i.lower, i.upper) for i in intervals]).T
    covered, error = np.mean((lower <= truth) & (truth <= upper)), centre - truth
    width = np.mean(upper - lower)
    return f"{covered:9.0%}{width:7.2f}{np.abs(error).mean():7.2f}{error.mean():+7.2f}"


def coverage() -> None:
    print(
        f"\n90% intervals for restricted mean survival, in years, in {TRIALS} trials of each case"
    )
    print(f"{'':47}{'No':>7}{'Refused':^17}{'The model alone':^30}{'Through RIO':^30}")
    print(
        f"{'Case':32}{'Truth':>5}  {'Model':8}{'model':>7}{'conflict':>10}{'other':>7}",
        f"{'covered':>9}{'width':>7}{'error':>7}{'bias':>7}" * 2,
        sep="",
    )
    for case in cases():
        outcomes = defaultdict[str, Outcomes](Outcomes)
        for analysis in analyses(case):
            for choice, name in chosen(analysis).items():
                outcomes[choice].add(analysis, name)
        against_truth = partial(scores, truth=case.mean)
        for choice, found in outcomes.items():
            print(
                f"{case.name:32}{case.mean:5.2f}  {choice:8}",
                "{:7}{:10}{:7}".format(*(found.missing[k] for k in ("none", "conflict", "other"))),
                against_truth(found.alone),
                against_truth(found.through_rio),
                sep="",
                flush=True,
            )


if __name__ == "__main__":
    coverage()
