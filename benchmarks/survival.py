"""The survival models against flexsurv and lifelines, and the cost of a trial as it grows."""

import shutil
import subprocess
import tempfile
import time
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

DEMO = Path(__file__).parent.parent / "app/shelf_workshop/demo"
VETERAN, COLON = DEMO / "veteran.csv", DEMO / "colon.csv"
DAYS_A_YEAR = 365.25
# The status with which flexsurv.R says that a package is missing.
NOT_INSTALLED = 3
LIFELINES = ("Exponential", "Weibull", "LogLogistic", "LogNormal", "GeneralizedGamma")


def colon_arm() -> ec.Arm:
    """Overall survival under observation, in years."""
    rows = pd.read_csv(COLON).query("arm == 'observation'")
    return ec.Arm(rows["os_days"] / DAYS_A_YEAR, rows["os_event"])


def seconds(work: Callable[[], object]) -> float:
    """CPU time, which other work on the machine disturbs least."""
    start = time.process_time()
    work()
    return time.process_time() - start


def typical(work: Callable[[], object]) -> float:
    work()
    return median(seconds(work) for _ in range(9))


def lifelines_five(arm: ec.Arm) -> None:
    with warnings.catch_warnings(action="ignore"):
        for name in LIFELINES:
            getattr(lifelines, f"{name}Fitter")().fit(arm.time, arm.event)


def in_r(arm: ec.Arm, kind: str, folder: Path) -> float | None:
    """R's seconds for one kind of model, or None if R or the package is missing."""
    pd.DataFrame({"time": arm.time, "event": 1 * arm.event}).to_csv(folder / "arm.csv")
    if not shutil.which("Rscript"):
        return None
    command = ["Rscript", Path(__file__).with_name("flexsurv.R"), folder / "arm.csv", kind]
    run = subprocess.run(command, capture_output=True, text=True)
    if run.returncode == NOT_INSTALLED:
        return None
    if run.returncode:
        raise RuntimeError(run.stderr)
    return float(run.stdout)


def compare(peer: str, theirs: float | None, ours: float, target: int) -> None:
    found = f"{1e3 * theirs:.0f} ms, {theirs / ours:.0f}x" if theirs else "not installed"
    print(f"  {peer}: {found} (target {target}x)")


def seven_models(folder: Path) -> None:
    arm = ec.read_survival(VETERAN)["standard"]
    ours = typical(partial(ec.fit_survival_models, arm))
    print(f"\nSeven models on the veterans' standard arm: {1e3 * ours:.1f} ms")
    compare("flexsurv's seven", in_r(arm, "standard", folder), ours, 3)
    compare("lifelines' five", typical(partial(lifelines_five, arm)), ours, 30)


def all_models(folder: Path) -> None:
    arm = colon_arm()
    whole, uncured = (
        typical(partial(ec.fit_survival_models, arm, models))
        for models in ("all", ["standard", "spline"])
    )
    standard, spline, cure = (in_r(arm, kind, folder) for kind in ("standard", "spline", "cure"))
    flexsurv = standard + spline if standard and spline else None
    fitted = len(ec.fit_survival_models(arm, "all"))
    print(f"\n23 models on the colon trial's observation arm ({fitted} fit): {1e3 * whole:.1f} ms")
    compare("flexsurv and flexsurvcure", flexsurv + cure if flexsurv and cure else None, whole, 20)
    print(f"Of that, the seven cure models: {1e3 * (whole - uncured):.1f} ms")
    print(f"The 16 others: {1e3 * uncured:.1f} ms")
    compare("flexsurv's 16", flexsurv, uncured, 20)


def cost(work: Callable[[], object]) -> str:
    taken = seconds(work)
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{taken:8.3f} s{peak / 2**20:6.0f} MB"


def growth(folder: Path) -> None:
    titles = "Reading a CSV", "Kaplan-Meier", "Seven models", "23 models"
    print(f"\n{'Patients':>9}", *(f"{title:>19}" for title in titles), sep="")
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
            partial(ec.fit_survival_models, arm, "all"),
        )
        print(f"{size:9,}", *map(cost, steps), sep="")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        seven_models(Path(scratch))
        all_models(Path(scratch))
        growth(Path(scratch))
