"""A seeded search for judgements on which a fit stops at a local minimum.

The yardstick shares no code with the fit. It draws curves of every width through each stated
point, and lets SciPy polish the best of each.
"""

import numpy as np
import pytest
from scipy import optimize, special

import elicitation_core as ec
from elicitation_core.distributions.families import FAMILIES

WIDTHS = np.linspace(-9, 9, 73)
SLANTS = (-300, -8, -2, 0.3, 2, 8, 300)
USUAL = [(0.25, 0.5, 0.75), (1 / 3, 0.5, 2 / 3), (0.05, 0.5, 0.95), (0.1, 0.5, 0.9)]


def awkward(generator):
    """Three to six values, of which some may crowd together or against a limit."""
    probs = USUAL[generator.integers(len(USUAL))]
    if generator.random() < 0.7:
        low, high = generator.uniform(0.01, 0.39), generator.uniform(0.61, 0.99)
        probs = sorted([low, high, *generator.uniform(low, high, generator.integers(1, 5))])
    gaps = 10 ** generator.uniform(-generator.uniform(0.5, 3), 0, len(probs) + 1)
    return ec.Judgement(np.cumsum(gaps)[:-1] / gaps.sum(), probs, 0, 1)


def skewnormal(z, slant):
    return special.ndtr(z) - 2 * special.owens_t(z, slant)


def curves_and_starts(name, x, p):
    """The CDF at the points for any parameters, and groups of parameters to start from."""
    y, p = (1 - x, 1 - p) if name.startswith("mirror") else (x, p)
    y, pairs, size = np.log(y) if "log" in name else y, range(len(p)), np.exp(WIDTHS)
    if name == "beta":
        starts = [(np.log(special.btdtria(p[i], size, y[i])), WIDTHS) for i in pairs]
        return lambda a, b: special.betainc(np.exp(a), np.exp(b), y) - p, starts
    if "gamma" in name:
        starts = [(WIDTHS, np.log(special.gammaincinv(size, p[i]) / y[i])) for i in pairs]
        # A rate near underflow has too few digits, and its rounding can pass for a fit.
        return lambda a, b: special.gammainc(np.exp(a), np.exp(np.maximum(b, -600)) * y) - p, starts
    if name == "skewnormal":
        grid = np.linspace(-5, 5, 2001)
        starts = [
            (y[i] - size * np.interp(p[i], skewnormal(grid, a), grid), WIDTHS, 0 * size + a)
            for i in pairs
            for a in SLANTS
        ]
        return lambda m, s, a: skewnormal((y - m) / np.exp(s), np.clip(a, -1e3, 1e3)) - p, starts
    df = 3 if name.endswith("t") else np.inf
    starts = [(y[i] - size * special.stdtrit(df, p[i]), WIDTHS) for i in pairs]
    return lambda m, s: special.stdtr(df, (y - m) / np.exp(s)) - p, starts


def least_found(name, stated):
    with np.errstate(all="ignore"):
        misses, groups = curves_and_starts(name, np.array(stated.values), np.array(stated.probs))
        starts = []
        for group in map(np.array, groups):
            totals = np.nan_to_num((misses(*group[..., None]) ** 2).sum(axis=1), nan=np.inf)
            dips = np.flatnonzero((totals[1:-1] < totals[:-2]) & (totals[1:-1] < totals[2:])) + 1
            starts += [(totals[i], tuple(group[:, i])) for i in {*dips, totals.argmin()}]
        polished = (
            optimize.leastsq(lambda free: misses(*free), start, full_output=True, maxfev=400)
            for _, start in sorted(starts)[:12]
        )
        return np.nanmin([np.sum(found[2]["fvec"] ** 2) for found in polished])


def local_minima(seed, cases):
    generator, found = np.random.default_rng(seed), []
    for stated in (awkward(generator) for _ in range(cases)):
        for name in FAMILIES:
            excess = ec.fit(stated, name).sum_of_squares - least_found(name, stated)
            if excess > (1e-4 if name == "skewnormal" else 1e-6):
                found.append((name, excess, stated))
    return found


def test_a_beta_gives_up_on_the_point_that_costs_least():
    stated = ec.Judgement([0.261, 0.2722, 0.4249], [0.05, 0.45, 0.9], 0.26, 0.9)
    assert ec.fit(stated, "beta").sum_of_squares == pytest.approx(0.00997, abs=5e-6)


@pytest.mark.parametrize(
    ("name", "values", "probs"),
    [
        ("mirrorlogt", [0.16019, 0.16428, 0.17457, 0.99028], [0.176, 0.76, 0.771, 0.924]),
        (
            "normal",
            [0.12214, 0.20448, 0.39203, 0.77012, 0.90238, 0.93173],
            [0.111, 0.643, 0.759, 0.76, 0.965, 0.983],
        ),
    ],
)
def test_a_steep_curve_through_crowded_values_is_found(name, values, probs):
    stated = ec.Judgement(values, probs, 0, 1)
    assert ec.fit(stated, name).sum_of_squares <= least_found(name, stated) + 1e-6


def test_no_fit_stops_at_a_local_minimum():
    assert local_minima(seed=0, cases=60) == []


@pytest.mark.soak
@pytest.mark.parametrize("seed", range(1, 6))
def test_no_fit_of_thousands_stops_at_a_local_minimum(seed):
    assert local_minima(seed, cases=1000) == []
