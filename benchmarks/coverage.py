"""How often the 90% intervals for life-years and for the gain hold a known truth.

The trials are simulated, or real and cut short. The panel is simulated and calibrated, so this
tests the method, and says nothing of real experts.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from lifelines.datasets import load_gbsg2

import elicitation_core as ec
from benchmarks.survival import COLON, DAYS_A_YEAR
from elicitation_core.survival.dependence import CurvePlan, JointDraws
from elicitation_core.survival.fitted import FittedCurves
from elicitation_core.survival.joint_selection import JointAnalysis, proposed_base_cases
from elicitation_core.survival.means import Spread, TimeGrid, restricted_means

TRIALS, PATIENTS, EXPERTS, DRAWS = 200, 300, 5, 1024
# In years: the data's end, T and the horizon. The real trials' later follow-up must reach theirs.
SIMULATED, COLON_TIMES, GBSG2_TIMES = (3, 10, 25), (2, 5, 7), (2, 5, 6)
# The panel's shared error and each expert's own, in the log of the cumulative hazard from the end
# of the data to T, and the correlation of each between the arms.
SHARED, OWN, BETWEEN_ARMS = 0.35, 0.15, 0.8
ANALYSES = "Fitted", "Bayesian", "Calibrated", "With concordance"
Curve = Callable[[np.ndarray], np.ndarray]
# The comparator's survival, and then the intervention's.
TRUTHS: dict[str, tuple[Curve, Curve]] = {
    "Proportional Weibull": (
        lambda t: np.exp(-((t / 4.7) ** 1.2)),
        lambda t: np.exp(-((t / 6) ** 1.2)),
    ),
    "Effect ends at 4 years": (
        lambda t: np.exp(-0.24 * t),
        lambda t: np.exp(-0.12 * t - 0.12 * np.maximum(0, t - 4)),
    ),
    "10% and 20% do well": (
        lambda t: 0.9 * np.exp(-0.4 * t) + 0.1 * np.exp(-0.03 * t),
        lambda t: 0.8 * np.exp(-0.35 * t) + 0.2 * np.exp(-0.03 * t),
    ),
    "Plateaus at 20% and 30%": (
        lambda t: 0.2 + 0.8 * np.exp(-0.6 * t),
        lambda t: 0.3 + 0.7 * np.exp(-0.6 * t),
    ),
}


@dataclass(frozen=True)
class TrueArm:
    """A source of one arm's data, with its true mean and cumulative hazard from the cut to T."""

    sample: Callable[[np.random.Generator], ec.Arm]
    mean: float
    later_hazard: float


@dataclass(frozen=True)
class Case:
    """A comparator and an intervention, with the data's end, T and the horizon."""

    name: str
    arms: list[TrueArm]
    times: tuple[int, int, int]


def simulated(truth: Curve) -> TrueArm:
    (cut, target, horizon), grid = SIMULATED, np.linspace(0, 100, 20_001)

    def sample(generator: np.random.Generator) -> ec.Arm:
        died = np.interp(-generator.random(PATIENTS), -truth(grid), grid)
        lost = generator.uniform(cut / 2, 1.5 * cut, PATIENTS)
        return ec.Arm(np.minimum(died, lost), died < lost).cut(cut)

    at_cut, at_target = truth(np.array([cut, target]))
    mean = restricted_means(truth, horizon, 0, [4])[0]
    return TrueArm(sample, float(mean), np.log(at_cut / at_target))


def resampled(days: pd.Series, events: pd.Series, times: tuple[int, int, int]) -> TrueArm:
    """The patients are resampled and cut short. The truth is their whole Kaplan-Meier curve."""
    (cut, target, horizon), whole = times, ec.Arm(days / DAYS_A_YEAR, events)

    def sample(generator: np.random.Generator) -> ec.Arm:
        rows = generator.integers(len(whole), size=len(whole))
        return ec.Arm(whole.time[rows], whole.event[rows]).cut(cut)

    truth = ec.kaplan_meier(whole.cut(horizon))
    mean = float(truth.survival[:-1] @ np.diff(truth.times))
    return TrueArm(sample, mean, np.log(truth.at(cut).survival / truth.at(target).survival))


def cases() -> Iterator[Case]:
    for name, truths in TRUTHS.items():
        yield Case(name, list(map(simulated, truths)), SIMULATED)
    colon = pd.read_csv(COLON)
    colon_arms = [rows for _, rows in colon.groupby(colon["arm"] != "observation")]
    for name in ("os", "rfs"):
        arms = [resampled(r[f"{name}_days"], r[f"{name}_event"], COLON_TIMES) for r in colon_arms]
        yield Case(f"Colon {name.upper()}", arms, COLON_TIMES)
    arms = [resampled(r["time"], r["cens"], GBSG2_TIMES) for _, r in load_gbsg2().groupby("horTh")]
    yield Case("GBSG2 RFS", arms, GBSG2_TIMES)


def errors(spread: float, n: int, generator: np.random.Generator) -> np.ndarray:
    """Draw n errors with a column for each arm."""
    covariance = spread**2 * np.array([[1, BETWEEN_ARMS], [BETWEEN_ARMS, 1]])
    return generator.multivariate_normal([0, 0], covariance, n)


def panel(
    case: Case, arms: list[ec.Arm], generator: np.random.Generator
) -> tuple[list[object], float]:
    """Return the experts' pool for each arm's S(T), and the concordance that they would state.

    Each sees the trial's Kaplan-Meier estimate at its end, with its error, and has a calibrated
    belief about the hazard after that: the truth is as far off as their quartiles say.
    """
    ends = [ec.kaplan_meier(arm).at(arm.follow_up) for arm in arms]
    seen = np.column_stack([generator.normal(e.survival, e.std_err, DRAWS) for e in ends])
    truth = np.log([arm.later_hazard for arm in case.arms])
    medians = truth + errors(SHARED, 1, generator) + errors(OWN, EXPERTS, generator)
    hazards = np.exp(medians[:, None] + errors(np.hypot(SHARED, OWN), DRAWS, generator))
    beliefs, levels = seen * np.exp(-hazards), [0.25, 0.5, 0.75]
    pools = [
        ec.linear_pool(
            ec.fit(ec.Judgement(np.quantile(own, levels), levels, 0, 1), "beta")
            for own in beliefs[..., arm]
        )
        for arm in range(len(arms))
    ]
    is_high = beliefs > np.median(beliefs, axis=(0, 1))
    return pools, float(np.mean(is_high[..., 0] == is_high[..., 1]))


def life_years(case: Case, generator: np.random.Generator) -> dict[str, np.ndarray]:
    """Run one trial, and return both arms' life-years by draw under each analysis."""
    _, target, horizon = case.times
    arms = [arm.sample(generator) for arm in case.arms]
    pools, concordance = panel(case, arms, generator)
    alone = [
        ec.Analysis(arm, pool, target, horizon, "years", among="all")
        for arm, pool in zip(arms, pools, strict=True)
    ]
    both = JointAnalysis(*alone).arms
    if any(arm.conflict for arm in both):
        raise ec.InputError("conflict")
    names = proposed_base_cases(both, [arm.appraisal.remaining for arm in both])
    if not all(names):
        raise ec.InputError("no model")
    chosen, grid = list(enumerate(zip(both, names, strict=True))), TimeGrid.to(horizon)
    plans = {key: CurvePlan(a.arm, a.model(name), a.calibration) for key, (a, name) in chosen}
    seed = int(generator.integers(2**31))
    apart = JointDraws(plans, DRAWS, seed, comparisons=[(0, 1)])
    together = JointDraws(plans, DRAWS, seed, {}, {(0, 1): concordance}, [(0, 1)])
    curves = defaultdict(list)
    for key, (arm, name) in chosen:
        for label, model in (
            ("Fitted", arm.model(name)),
            ("Bayesian", arm.model(name, "bayesian")),
        ):
            curves[label].append(FittedCurves(model, apart.parameters(key, model), None))
        curves["Calibrated"].append(apart.calibrated(key))
        curves["With concordance"].append(together.calibrated(key))
    return {
        label: np.array([each.at(grid.times) @ grid.weights for each in drawn])
        for label, drawn in curves.items()
    }


def scores(draws: list[np.ndarray], truths: list[float]) -> str:
    """Return the intervals' coverage and mean width, and the mean absolute error of the means."""
    spreads = [Spread.of(each, each.mean()) for each in draws]
    centre, lower, upper = np.array([(s.centre, s.lower, s.upper) for s in spreads]).T
    covered = np.mean((lower <= truths) & (truths <= upper))
    return f"{covered:9.0%}{np.mean(upper - lower):6.2f}{np.abs(centre - truths).mean():6.2f}"


def coverage(trials: int) -> None:
    print(
        f"\nCoverage, width and error of 90% intervals, in years, in {trials} trials of each case"
    )
    print(f"{'':42}" + "".join(f"{label:>21}" for label in ANALYSES))
    for case in cases():
        generator, results, lost = np.random.default_rng([1, *case.name.encode()]), [], Counter()
        for _ in range(trials):
            try:
                results.append(life_years(case, generator))
            except ec.InputError as error:
                lost[str(error)[:30]] += 1
        means = [arm.mean for arm in case.arms]
        gain = means[1] - means[0]
        gains, arms = "", ""
        for label in ANALYSES:
            found = [result[label] for result in results]
            gains += scores([each[1] - each[0] for each in found], [gain] * len(found))
            arms += scores([arm for each in found for arm in each], means * len(found))
        print(f"{case.name:26}{f'Gain ({gain:.2f})':16}{gains}")
        print(f"{'':26}{'Each arm':16}{arms}  Lost: {dict(lost) or 'none'}", flush=True)


if __name__ == "__main__":
    coverage(int(sys.argv[1]) if sys.argv[1:] else TRIALS)
