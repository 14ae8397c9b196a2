"""Runs in the peers' environment. Each line in is a family and quartiles; each line out, a time."""

import contextlib
import json
import sys
import time

import preliz

FAMILIES = {
    "normal": preliz.Normal,
    "gamma": preliz.Gamma,
    "lognormal": preliz.LogNormal,
    "beta": preliz.Beta,
}


def main() -> None:
    for line in sys.stdin:
        family, cases = json.loads(line)
        fits = [FAMILIES[family]() for _ in cases]
        with contextlib.redirect_stdout(sys.stderr):
            start = time.perf_counter()
            for fit, quartiles in zip(fits, cases, strict=True):
                preliz.quartile(fit, *quartiles, plot=False)
            seconds = time.perf_counter() - start
        errors = [
            float(((fit.cdf(quartiles) - [0.25, 0.5, 0.75]) ** 2).sum())
            for fit, quartiles in zip(fits, cases, strict=True)
        ]
        print(json.dumps([seconds, errors]), flush=True)


if __name__ == "__main__":
    main()
