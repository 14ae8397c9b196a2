"""Curves for a probabilistic analysis: their speed, and how often they cover a known truth."""

from collections import Counter
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import special

import elicitation_core as ec
from benchmarks.survival import VETERAN, typical
from elicitation_core.survival.catalogue import LIFETIMES
from elicitation_core.survival.means import restricted_means

TRIALS, PATIENTS, EXPERTS = 200, 300, 5
CUT, TARGET, HORIZON = 3, 10, 25
# The panel's shared error, and each expert's own, in the log-odds of S(T).
SHARED, OWN = 0.35, 0.15
Curve = Callable[[np.ndarray], np.ndarray]
TRUTHS: dict[str, Curve] = {
    "Weibull": lambda t: np.exp(-((t / 6) ** 1.2)),
    "Waning effect": lambda t: np.exp(-0.12 * t - 0.12 * np.maximum(0, t - 4)),
    "A fifth do well": lambda t: 0.8 * np.exp(-0.35 * t) + 0.2 * np.exp(-0.03 * t),
}


def speed() -> None:
    arm = ec.read_survival(VETERAN)["standard"].cut(150)
    rio = ec.fit(ec.Judgement([0.1, 0.15, 0.2], [0.2, 0.55, 0.85], 0, 1), "beta")
    times, (shape, scale) = (
        np.linspace(0, 2000, 500),
        np.random.default_rng(1).uniform(1, 2, (2, 10_000, 1)),
    )
    plain = typical(lambda: np.exp(-((times / (200 * scale)) ** shape)))
    print(
        f"\n10,000 curves of 500 cycles, against {1e3 * plain:.0f} ms for a Weibull array in NumPy"
    )
    for model in LIFETIMES:
        ours = typical(partial(ec.survival_draws, arm, rio, 250, times, model))
        print(f"  {model:9}{1e3 * ours:6.0f} ms{ours / plain:6.1f}x (target 5x)")


def trial(truth: Curve, generator: np.random.Generator) -> ec.Arm:
    grid = np.linspace(0, 100, 20_001)
    died = np.interp(-generator.random(PATIENTS), -truth(grid), grid)
    lost = generator.uniform(CUT / 2, 1.5 * CUT, PATIENTS)
    return ec.Arm(np.minimum(died, lost), died < lost).cut(CUT)


def panel(truth: float, generator: np.random.Generator) -> object:
    """Each expert is calibrated: the truth is as far from their median as their quartiles say."""
    medians = special.logit(truth) + generator.normal(0, SHARED) + generator.normal(0, OWN, EXPERTS)
    levels = np.array([0.25, 0.5, 0.75])
    quartiles = special.expit(medians[:, None] + np.hypot(SHARED, OWN) * special.ndtri(levels))
    return ec.linear_pool(
        ec.fit(ec.Judgement(values, levels, 0, 1), "beta") for values in quartiles
    )


def coverage() -> None:
    print(
        f"\n90% intervals for mean survival to {HORIZON} years, in {TRIALS} trials of {PATIENTS} "
        "patients"
    )
    print(f"{'True curve':18}{'best AIC alone':>24}{'the same, through RIO':>28}{'refused':>9}")
    generator = np.random.default_rng(1)
    for name, truth in TRUTHS.items():
        true_mean, tally = restricted_means(truth, HORIZON, 0, [4])[0], Counter[str]()
        for seed in range(TRIALS):
            arm, rio = trial(truth, generator), panel(float(truth(np.array(TARGET))), generator)
            analysis = ec.Analysis(arm, rio, TARGET, HORIZON, "years")
            best = min(analysis.models.values(), key=lambda model: model.aic)
            draws = best.even_draws()[:1024]
            curves = {"alone": lambda t, m=best, d=draws: np.exp(m.log_survival(t, d))}
            try:
                curves["rio"] = analysis.curves(best.name, 1024, seed).at
            except ec.InputError:
                tally["refused"] += 1
            for kind, curve in curves.items():
                means = restricted_means(curve, HORIZON, 0, [arm.follow_up])[0]
                low, high = np.quantile(means, [0.05, 0.95])
                tally.update(
                    {
                        kind: 1,
                        f"{kind} hits": int(low <= true_mean <= high),
                        f"{kind} width": high - low,
                    }
                )
        cells = [
            f"{tally[f'{k} hits'] / tally[k]:.0%}, {tally[f'{k} width'] / tally[k]:.1f} years wide"
            for k in ("alone", "rio")
        ]
        print(f"{name:18}{cells[0]:>24}{cells[1]:>28}{tally['refused']:9}")


if __name__ == "__main__":
    speed()
    coverage()
