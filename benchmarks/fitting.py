"""Fitting against PreliZ's `quartile`, and the cost of a panel as it grows.

Every judgement is new, so nothing comes from the cache. The two sides take turns, and each
figure is the median over the rounds.
"""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np

import elicitation_core as ec

ROUNDS, CASES = 9, 60
LEVELS = (0.25, 0.5, 0.75)
FAMILIES = ("normal", "gamma", "lognormal", "beta")
Five = Sequence[float]


def judgements(generator: np.random.Generator, count: int) -> list[Five]:
    """Limits and quartiles for a proportion. One half can be three times as wide as the other."""
    centre = generator.uniform(0.15, 0.85, count)
    width = np.minimum(centre, 1 - centre) * generator.uniform(0.05, 0.2, count)
    below, above = width * generator.uniform(0.5, 1.5, (2, count))
    low, high = generator.uniform(2, 3.3, (2, count))
    columns = [-low * below, -below, 0 * width, above, high * above]
    return list((centre + np.array(columns)).T.tolist())


def as_fitted(family: str, five: Five) -> list[float]:
    """PreliZ has no limits, so it gets the variable that we fit."""
    origin = 0 if family == "normal" else five[0]
    unit = five[4] - five[0] if family == "beta" else 1
    return [(value - origin) / unit for value in five[1:4]]


def stated(five: Five) -> ec.Judgement:
    return ec.Judgement(five[1:4], LEVELS, five[0], five[4])


def fit_each(family: str, cases: list[Five]) -> list[ec.Fit]:
    return [ec.fit(stated(five), family) for five in cases]


def fit_all_each(cases: list[Five]) -> list[ec.Fit]:
    """Every family for every expert, keeping the best."""
    return [next(iter(ec.fit_all(stated(five)).values())) for five in cases]


def pool_panel(cases: list[Five]) -> None:
    ec.linear_pool(fit_all_each(cases)).ppf([0.01, 0.1, 0.5, 0.9, 0.99])


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main(peers_python: str) -> None:
    generator = np.random.default_rng(1)
    ours: dict[str, list[float]] = {name: [] for name in (*FAMILIES, "all", "6", "60")}
    theirs: dict[str, list[float]] = {name: [] for name in FAMILIES}
    worse = 0
    command = [peers_python, "-Wignore", Path(__file__).with_name("preliz_worker.py")]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as peer:
        assert peer.stdin and peer.stdout
        # The first round pays for PreliZ's compilation, and is left out.
        for _ in range(ROUNDS + 1):
            cases = judgements(generator, CASES)
            for family in FAMILIES:
                request = [family, [as_fitted(family, five) for five in cases]]
                print(json.dumps(request), file=peer.stdin, flush=True)
                taken, errors = json.loads(peer.stdout.readline())
                theirs[family].append(taken)
                ours[family].append(seconds(partial(fit_each, family, cases)))
                fits = zip(fit_each(family, cases), errors, strict=True)
                worse += sum(fit.sum_of_squares > error + 1e-9 for fit, error in fits)
            ours["all"].append(seconds(partial(fit_all_each, judgements(generator, CASES))))
            for size in (6, 60):
                ours[str(size)].append(seconds(partial(pool_panel, judgements(generator, size))))

    def each(times: list[float]) -> float:
        return 1e3 * median(times[1:]) / CASES

    rows = [(family, each(ours[family]), each(theirs[family]), "5x") for family in FAMILIES]
    rows.append(("our ten, their four", each(ours["all"]), sum(row[2] for row in rows), "1x"))
    print(f"{'Per judgement':22}{'ours':>10}{'PreliZ':>11}{'ratio':>8}{'target':>8}")
    for name, mine, peers, target in rows:
        print(f"{name:22}{mine:7.3f} ms{peers:8.3f} ms{peers / mine:7.1f}x{target:>8}")
    print(f"Fits of ours that are worse than PreliZ's: {worse} of {4 * CASES * (ROUNDS + 1)}")
    small, large = (1e3 * median(ours[size][1:]) for size in ("6", "60"))
    print(
        f"Ten families each, and the pool's percentiles: {small:.0f} ms for 6 experts and "
        f"{large:.0f} ms for 60, which is {large / small:.1f}x (linear is 10x)"
    )


if __name__ == "__main__":
    main(sys.argv[1])
