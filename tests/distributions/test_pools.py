import pytest
from pydantic import TypeAdapter

import elicitation_core as ec
from elicitation_core.distributions.forms import Distribution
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
