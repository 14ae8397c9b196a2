import math

import pytest
from pydantic import TypeAdapter
from scipy import integrate, stats

import elicitation_core as ec
from elicitation_core.distributions.forms import Distribution, Histogram, Parametric
from tests.figures import APPENDIX_C1, reference

# One expert's skew-normal fits equally well at every slant from 20 upwards. This quantile lies
# on that curve's steep edge, so the judgements do not determine it.
UNDETERMINED = ("tertiles_skewnormal", 0.05)


def betas():
    return [
        ec.fit(ec.Judgement([q / 100 for q in qs], [0.25, 0.5, 0.75], low / 100, top / 100), "beta")
        for low, *qs, top in APPENDIX_C1.values()
    ]


@pytest.mark.parametrize("case", reference("pools")["pools"], ids=lambda case: case["id"])
def test_pools_match_the_reference(case):
    fits = [
        ec.fit(
            ec.Judgement(e["values"], e["probs"], e["lower"], e["upper"]),
            e["family"].replace("hist", "histogram"),
        )
        for e in case["experts"]
    ]
    pool = ec.linear_pool(fits, weights=[e["weight"] for e in case["experts"]])
    assert pool.cdf(case["x"]) == pytest.approx(case["cdf"], abs=1e-5)
    for level, quantile in zip(case["levels"], case["quantiles"], strict=True):
        if level not in case["flat"] and (case["id"], level) != UNDETERMINED:
            assert pool.ppf(level) == pytest.approx(quantile, rel=1e-4)


def test_appendix_c1():
    quantiles = ec.linear_pool(betas()).ppf([0.1, 0.3, 0.7, 0.9])
    assert quantiles == pytest.approx([0.0820, 0.1113, 0.1684, 0.2178], abs=5e-5)


def test_a_stored_pool_is_the_same_distribution():
    pool = ec.linear_pool(betas(), weights=[2, 1, 0, 1])
    stored = TypeAdapter(Distribution).validate_json(pool.model_dump_json())
    assert stored == pool
    assert stored.ppf(0.3) == pool.ppf(0.3)


@pytest.mark.parametrize("weights", [[1], [1, 1, 1, -1], [0, 0, 0, 0], [1, 1, 1, float("nan")]])
def test_bad_weights_are_refused(weights):
    with pytest.raises(ec.InputError, match="eights"):
        ec.linear_pool(betas(), weights)


def member(family, lower=None, upper=None, **parameters):
    return Parametric(family=family, parameters=parameters, lower=lower, upper=upper)


@pytest.mark.parametrize(
    ("members", "exact"),
    [
        (
            [member("normal", mean=0, sd=1), member("normal", mean=3, sd=2)],
            stats.norm(3 / 13, (13 / 16) ** -0.5),
        ),
        ([member("normal", mean=0, sd=1), member("normal", mean=400, sd=1)], stats.norm(100, 1)),
        (
            [member("beta", 0, 1, shape1=0.4, shape2=9), member("beta", 0, 1, shape1=2, shape2=5)],
            stats.beta(0.8, 8),
        ),
        (
            [member("gamma", 0, shape=2, rate=1e-7), member("gamma", 0, shape=6, rate=5e-7)],
            stats.gamma(3, scale=1 / 2e-7),
        ),
        ([member("t", location=5, scale=2, df=3)] * 2, stats.t(3, 5, 2)),
    ],
)
def test_the_log_pool_has_the_closed_form_where_there_is_one(members, exact):
    pool, levels = ec.log_pool(members, weights=[3, 1]), [1e-4, 0.05, 0.5, 0.9, 0.9999]
    assert pool.ppf(levels) == pytest.approx(exact.ppf(levels), rel=1e-8)
    assert pool.cdf(exact.ppf(levels)) == pytest.approx(levels, abs=1e-10)
    assert pool.pdf(exact.ppf(levels)) == pytest.approx(exact.pdf(exact.ppf(levels)), rel=1e-8)


def test_a_log_pool_of_mixed_families_matches_direct_integration():
    stated = ec.Judgement([8, 10, 13], [0.25, 0.5, 0.75], 3, 20)
    fits = [ec.fit(stated, name) for name in ("histogram", "logt", "mirrorgamma", "skewnormal")]
    pool = ec.log_pool(fits, weights=[1, 2, 3, 4])

    def area(end):
        def height(x):
            return math.prod(fit.pdf(x) ** (w / 10) for w, fit in enumerate(fits, 1))

        return integrate.quad(height, 3, end, points=stated.values, epsabs=1e-12)[0]

    assert area(pool.ppf(0.9)) / area(20) == pytest.approx(0.9, abs=1e-8)
    assert TypeAdapter(Distribution).validate_json(pool.model_dump_json()) == pool


def test_there_is_no_log_pool_without_common_ground():
    apart = [member("beta", low, low + 1, shape1=2, shape2=2) for low in (0, 1)]
    with pytest.raises(ec.InputError, match="no logarithmic pool"):
        ec.log_pool(apart)


def test_a_pool_with_a_gap_has_its_median_where_the_gap_begins():
    apart = [Histogram(values=(start, start + 1), probs=(0, 1)) for start in (1, 10)]
    assert ec.linear_pool(apart).ppf([0.25, 0.5, 0.75]).tolist() == pytest.approx(
        [1.5, 2, 10.5], rel=1e-15
    )


def test_a_pool_of_very_different_scales_is_inverted_far_into_its_tails():
    shapes = (0.5, 1), (3, 1e-6), (50, 1)
    pool = ec.linear_pool(
        Parametric(family="gamma", parameters={"shape": a, "rate": b}, lower=0) for a, b in shapes
    )
    levels = [1e-9, 0.001, 1 / 3, 0.5, 2 / 3, 0.999, 1 - 1e-9]
    reached = sum(stats.gamma.cdf(pool.ppf(levels), a, scale=1 / b) for a, b in shapes) / 3
    assert reached == pytest.approx(levels, rel=1e-12, abs=0)
