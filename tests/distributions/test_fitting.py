import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, stats

import elicitation_core as ec
from elicitation_core.distributions.families import FAMILIES
from tests.figures import reference

CASES = reference("fits")["cases"]
QUARTILES = [0.25, 0.5, 0.75]
EXPERT_A = ec.Judgement([0.08, 0.10, 0.12], QUARTILES, 0.03, 0.15)


def judgement(case):
    return ec.Judgement(case["values"], case["probs"], case["lower"], case["upper"])


@pytest.mark.parametrize("case", [c for c in CASES if c["families"]], ids=lambda c: c["id"])
def test_every_family_reaches_the_reference_optimum(case):
    fits = ec.fit_all(judgement(case))
    assert set(fits) == set(case["families"])
    for name, target in case["families"].items():
        tolerance = 1e-4 if name == "skewnormal" else 1e-6
        assert fits[name].sum_of_squares <= target["ssq"] + tolerance, name
    totals = [round(fit.sum_of_squares, 12) for fit in fits.values()]
    assert totals == sorted(totals)


@pytest.mark.parametrize("case", CASES[:7], ids=lambda c: c["tag"])
def test_the_papers_experts_have_the_reference_parameters_and_quantiles(case):
    for name, target in case["families"].items():
        if name != "skewnormal":
            fit = ec.fit(judgement(case), name)
            for parameter, value in target["parameters"].items():
                assert fit.parameters[parameter] == pytest.approx(value, rel=1e-4)
            levels = [0.01, 0.1, 0.5, 0.9, 0.99]
            assert fit.ppf(levels) == pytest.approx(target["quantiles"], rel=1e-4, abs=1e-6)


@pytest.mark.parametrize(
    ("tag", "cause"),
    [
        ("no_low_tail", "lower tail"),
        ("no_high_tail", "upper tail"),
        ("two_bins", "lower tail"),
        ("value_on_limit", "lower limit"),
        ("tied_values", "increasing order"),
        ("value_above_upper", "upper limit"),
        ("descending_probs", "cannot fall"),
    ],
)
def test_an_unusable_judgement_is_refused_with_its_cause(tag, cause):
    case = next(case for case in CASES if case["tag"] == tag)
    with pytest.raises(ec.InputError, match=cause):
        ec.fit_all(judgement(case))


def test_section_2_4_2_gives_a_prior_sample_of_947():
    narrow = ec.Judgement([0.03, 0.05, 0.07], [0.005, 0.5, 0.995], 0, 1)
    assert ec.equivalent_prior_sample(narrow) == pytest.approx(947.2, abs=0.1)


@pytest.mark.parametrize("bounds", [(None, None), (0.05, 0.14)])
@pytest.mark.parametrize("family", [*FAMILIES, "histogram"])
def test_the_four_methods_agree_with_each_other(family, bounds):
    fit = ec.fit(EXPERT_A, family, bounds=bounds)
    levels = np.array([0.001, 0.1, 0.5, 0.9, 0.999])
    assert fit.cdf(fit.ppf(levels)) == pytest.approx(levels, abs=1e-9)
    area, _ = integrate.quad(fit.pdf, fit.ppf(0.1), fit.ppf(0.9), points=EXPERT_A.values)
    assert area == pytest.approx(0.8, abs=1e-7)
    draws = fit.rvs(2000, random_state=1)
    assert stats.kstest(draws, fit.cdf).statistic < 0.04
    assert np.array_equal(draws, fit.rvs(2000, random_state=1))


def test_a_skew_normal_is_fitted_as_truncated_and_stays_in_bounds():
    near_zero = ec.Judgement([0.01, 0.03, 0.08], [0.15, 0.5, 0.9], 0, 1)
    fit = ec.fit(near_zero, "skewnormal", bounds=(0, 1))
    p = fit.parameters
    plain = stats.skewnorm(p["slant"], p["location"], p["scale"])
    truncated = (plain.cdf(near_zero.values) - plain.cdf(0)) / (plain.cdf(1) - plain.cdf(0))
    assert fit.cdf(near_zero.values) == pytest.approx(truncated, abs=1e-8)
    assert truncated == pytest.approx(near_zero.probs, abs=0.02)
    assert (fit.cdf(0), fit.ppf(0), fit.ppf(1)) == (0, 0, 1)


def test_a_family_that_needs_a_missing_limit_says_so():
    with pytest.raises(ec.InputError, match="needs an upper limit"):
        ec.fit(ec.Judgement([1, 2, 3], QUARTILES, lower=0), "beta")


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(st.integers(0, 10_000), min_size=5, max_size=5, unique=True))
def test_any_five_ordered_percentages_give_a_beta_near_them(hundredths):
    lower, *values, upper = sorted(value / 10_000 for value in hundredths)
    fit = ec.fit(ec.Judgement(values, QUARTILES, lower, upper), "beta")
    # Two quartiles can always be met exactly, which misses the third by under 0.25.
    assert fit.sum_of_squares < 0.25**2
    assert np.all(np.isfinite(fit.ppf([0.01, 0.5, 0.99])))
