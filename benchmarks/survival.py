"""The survival models against flexsurv and lifelines, and the cost of a trial as it grows."""

import shutil
import subprocess
import tempfile
import tracemalloc
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import lifelines
import numpy as np
import pandas as pd

import elicitation_core as ec
from benchmarks.fitting import seconds

VETERAN = Path(__file__).parent.parent / "app/shelf_workshop/demo" / "veteran.csv"
LIFELINES = ("Exponential", "Weibull", "LogLogistic", "LogNormal", "GeneralizedGamma")


def typical(work: Callable[[], object]) -> float:
    work()
    return median(seconds(work) for _ in range(9))


def lifelines_five(arm: ec.Arm) -> None:
    with warnings.catch_warnings(action="ignore"):
        for name in LIFELINES:
            getattr(lifelines, f"{name}Fitter")().fit(arm.time, arm.event)


def flexsurv_seven(arm: ec.Arm, folder: Path) -> float | None:
    pd.DataFrame({"time": arm.time, "event": 1 * arm.event}).to_csv(folder / "arm.csv")
    if not shutil.which("Rscript"):
        return None
    command = ["Rscript", Path(__file__).with_name("flexsurv.R"), folder / "arm.csv"]
    run = subprocess.run(command, capture_output=True, text=True)
    return None if run.returncode else float(run.stdout)


def against_peers(folder: Path) -> None:
    arm = ec.read_survival(VETERAN)["standard"]
    ours = typical(partial(ec.fit_survival_models, arm))
    print(f"\nSeven models on the veterans' standard arm: {1e3 * ours:.1f} ms")
    for name, theirs, target in (
        ("flexsurv's seven", flexsurv_seven(arm, folder), 3),
        ("lifelines' five", typical(partial(lifelines_five, arm)), 30),
    ):
        found = f"{1e3 * theirs:.0f} ms, {theirs / ours:.0f}x" if theirs else "not installed"
        print(f"  {name}: {found} (target {target}x)")


def cost(work: Callable[[], object]) -> str:
    taken = seconds(work)
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{taken:8.3f} s{peak / 2**20:6.0f} MB"


def growth(folder: Path) -> None:
    print(f"\n{'Patients':>9}{'Reading a CSV':>19}{'Kaplan-Meier':>19}{'Seven models':>19}")
    generator, path = np.random.default_rng(1), folder / "trial.csv"
    for size in (5_000, 50_000, 500_000):
        died, lost = 100 * generator.weibull(1.3, size), generator.uniform(0, 200, size)
        columns = {"time": np.minimum(died, lost), "event": 1 * (died < lost), "treatment": "a"}
        pd.DataFrame(columns).to_csv(path, index=False)
        arm = ec.read_survival(path)["a"]
        steps = (
            partial(ec.read_survival, path),
            lambda arm=arm: ec.kaplan_meier(arm.cut(np.inf)),
            partial(ec.fit_survival_models, arm),
        )
        print(f"{size:9,}", *map(cost, steps), sep="")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        against_peers(Path(scratch))
        growth(Path(scratch))
