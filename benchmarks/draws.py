"""The speed of curves for a probabilistic analysis."""

from functools import partial

import numpy as np

import elicitation_core as ec
from benchmarks.survival import colon_arm, typical
from elicitation_core.survival.catalogue import LIFETIMES

# In years. All 23 models fit this much of the arm.
CUT, TARGET, HORIZON = 5, 10, 40


def speed() -> None:
    arm = colon_arm().cut(CUT)
    rio = ec.fit(ec.Judgement([0.33, 0.38, 0.43], [0.25, 0.5, 0.75], 0, 1), "beta")
    times = np.linspace(0, HORIZON, 500)
    shape, scale = np.random.default_rng(1).uniform(1, 2, (2, 10_000, 1))
    plain = typical(lambda: np.exp(-((times / (CUT * scale)) ** shape)))
    print(
        f"\n10,000 curves of 500 cycles, against {1e3 * plain:.0f} ms for a Weibull array in NumPy"
    )
    for model in LIFETIMES:
        ours = typical(partial(ec.survival_draws, arm, rio, TARGET, times, model))
        print(f"  {model:16}{1e3 * ours:6.0f} ms{ours / plain:6.1f}x (target 5x)")


if __name__ == "__main__":
    speed()
