"""Seeded properties of fitting, over the whole range of inputs."""

import math

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy import optimize

import elicitation_core as ec
from elicitation_core.distributions.families import FAMILIES
from elicitation_core.distributions.family import Family

seeded = settings(max_examples=120, deadline=None, derandomize=True)
LEVELS = np.array([0.02, 0.25, 0.5, 0.75, 0.98])
PROBS = st.sampled_from([(0.25, 0.5, 0.75), (1 / 3, 0.5, 2 / 3), (0.05, 0.5, 0.95)])
# The gaps from the lower limit, through three values, to the upper limit.
GAPS = st.lists(st.floats(0.2, 5), min_size=4, max_size=4)


def judgement(gaps, probs, unit=1.0):
    lower, *values, upper = unit * np.cumsum([1, *gaps])
    return ec.Judgement(values, probs, lower, upper)


@seeded
@given(GAPS, PROBS, st.floats(-6, 9))
@example([2.0, 0.2, 2.5, 1.0], (0.05, 0.5, 0.95), 1.0)
def test_fits_follow_a_change_of_unit(gaps, probs, power):
    plain, scaled = (ec.fit_all(judgement(gaps, probs, unit)) for unit in (1, 10**power))
    assert plain.keys() == scaled.keys() == FAMILIES.keys()
    for name, fit in plain.items():
        assert scaled[name].sum_of_squares == pytest.approx(fit.sum_of_squares, abs=1e-8)
        assert scaled[name].cdf(10**power * fit.ppf(LEVELS[1:4])) == pytest.approx(
            LEVELS[1:4], abs=1e-4
        )


@seeded
@given(GAPS, PROBS, st.booleans())
def test_ppf_inverts_cdf(gaps, probs, truncated):
    stated = judgement(gaps, probs)
    for fit in ec.fit_all(stated, bounds=(0, 25) if truncated else (None, None)).values():
        x = fit.ppf(LEVELS)
        # A quantile is right if the level lies between the CDF at its neighbouring floats.
        gap = 8 * np.spacing(np.maximum(np.abs(x), 25))
        assert np.all(fit.cdf(x - gap) <= LEVELS + 1e-9)
        assert np.all(fit.cdf(x + gap) >= LEVELS - 1e-9)
        assert fit.stays_within((0, 25)) or not truncated


@settings(max_examples=25, deadline=None, derandomize=True)
@given(GAPS, PROBS, st.sampled_from([name for name in FAMILIES if name != "skewnormal"]))
def test_no_other_search_finds_a_better_fit(gaps, probs, name):
    stated = judgement(gaps, probs)
    fit = ec.fit(stated, name)
    first, second, *rest = fit.parameters.values()
    signed = next(iter(fit.parameters)) in ("mean", "location", "meanlog", "locationlog")

    def total(free):
        tried = [
            first + 3 * second * free[0] if signed else first * math.exp(free[0]),
            second * math.exp(free[1]),
            *rest,
        ]
        cdf = FAMILIES[name].cdf(np.array(stated.values), tried, stated.lower, stated.upper)
        return np.sum((cdf - probs) ** 2)

    assert (
        fit.sum_of_squares
        <= optimize.brute(total, [(-4, 4)] * 2, Ns=25, full_output=True)[1] + 1e-6
    )


ANY = st.floats() | st.sampled_from([0.0, 1.0, 1e-300, 1e300, 0.1, 0.1 + 1e-16])
CHANCE = st.floats(0, 1) | st.sampled_from([1e-300, 0.25, 0.5, 0.75, 1 - 1e-16])


@settings(max_examples=600, deadline=None, derandomize=True)
@given(
    st.lists(ANY, min_size=4, max_size=7, unique=True),
    st.lists(CHANCE, min_size=5, max_size=5),
    st.booleans(),
    st.booleans(),
)
def test_any_input_gives_a_fit_or_an_input_error(numbers, chances, limited, truncated):
    lower, *values, upper = sorted(numbers)
    probs = sorted([0.39 * chances[0], 1 - 0.39 * chances[1], *chances[2 : len(values)]])
    try:
        stated = ec.Judgement(values, probs, *((lower, upper) if limited else (None, None)))
        fits = ec.fit_all(stated, bounds=(lower, upper) if truncated else (None, None))
    except ec.InputError:
        return
    for fit in fits.values():
        assert 0 <= fit.sum_of_squares <= len(values)
        assert all(map(math.isfinite, fit.parameters.values()))
        assert not np.isnan([*fit.cdf(values), *fit.pdf(values), *fit.ppf(LEVELS)]).any()


def test_an_unchanged_judgement_is_never_refitted(monkeypatch):
    first = ec.fit_all(judgement([1, 2, 3, 4.321], (0.25, 0.5, 0.75)))
    monkeypatch.delattr(Family, "best_parameters")
    assert ec.fit_all(judgement([1, 2, 3, 4.321], (0.25, 0.5, 0.75))) == first
