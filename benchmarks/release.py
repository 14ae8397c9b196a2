"""Choosing every model and writing the workbook, timed against release 0.2 in the same run.

Both are for the eight-quantity colon appraisal with five experts, a life table and 40 years.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

RELEASE, RUNS, TARGET = "25b9810", 3, 0.25
ROOT = Path(__file__).parent.parent


def timed(tree: Path) -> dict[str, float]:
    """Run the worker on the code in one folder, and return its CPU seconds for each task."""
    paths = os.pathsep.join([str(tree), str(tree / "app")])
    worker = [sys.executable, "-P", str(Path(__file__).with_name("release_worker.py"))]
    environment = os.environ | {"PYTHONPATH": paths, "OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(worker, env=environment, cwd=tree, check=True, stdout=subprocess.PIPE)
    return dict(json.loads(done.stdout))


def against_release() -> None:
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        runs = [(timed(Path(folder)), timed(ROOT)) for _ in range(RUNS)]
    print(f"\nCPU seconds, as the median of {RUNS} runs. The target is a ratio of {TARGET} or less")
    print(f"{'':42}{'0.2':>8}{'Now':>8}{'Ratio':>8}")
    for task in runs[0][0]:
        then, now = (median(run[side][task] for run in runs) for side in (0, 1))
        print(f"{task:42}{then:8.2f}{now:8.2f}{now / then:8.2f}")


if __name__ == "__main__":
    against_release()
