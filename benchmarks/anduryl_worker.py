"""Runs in Anduryl's environment, and prints its median seconds for each of the two jobs."""

import contextlib
import json
import sys
import time
from statistics import median

import anduryl

FIVE = (("equal", 0.0), ("global", 0.0), ("global", None), ("item", 0.0), ("item", None))


def loaded(files: list[str]) -> anduryl.Project:
    project = anduryl.Project()
    project.io.load_excalibur(*files)
    return project


def five(studies: list[list[str]]) -> float:
    projects = list(map(loaded, studies))
    start = time.perf_counter()
    for project in projects:
        for number, (weights, alpha) in enumerate(FIVE):
            project.calculate_decision_maker(weights, 0.1, f"dm{number}", alpha=alpha)
    return time.perf_counter() - start


def robustness(files: list[str]) -> float:
    project = loaded(files)
    start = time.perf_counter()
    project.calculate_item_robustness("global", 0.1, max_exclude=2, min_exclude=1, alpha=None)
    return time.perf_counter() - start


if __name__ == "__main__":
    studies, robust = json.load(sys.stdin)
    with contextlib.redirect_stdout(sys.stderr):
        times = [
            median(job(files) for _ in range(3))
            for job, files in ((five, studies), (robustness, robust))
        ]
    print(json.dumps(times))
