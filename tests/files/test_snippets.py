import numpy as np
import pytest
from scipy import stats

import elicitation_core as ec
from elicitation_core.distributions.families import FAMILIES

STATED = ec.Judgement([-4, 1, 9], [0.25, 0.5, 0.75], -20, 40)
SINGLE = {
    f"{name}{'-truncated' if bounds[0] else ''}": ec.fit(STATED, name, bounds=bounds)
    for name in (*FAMILIES, "histogram")
    for bounds in ((None, None), (-10, 30))
}
MEMBERS = [SINGLE[name] for name in ("beta", "mirrorgamma-truncated", "histogram", "logt")]
POOLS = {
    "linear": ec.linear_pool(MEMBERS, [1, 2, 3, 4]),
    "nested": ec.linear_pool([ec.linear_pool(MEMBERS), SINGLE["normal"]], [1, 3]),
}
LOG_POOL = ec.log_pool(MEMBERS, [1, 2, 3, 4])


def run(distribution):
    names = {}
    exec(ec.snippets(distribution)["Python"], names)
    return names


@pytest.mark.parametrize("name", SINGLE)
def test_the_python_line_has_the_same_quantiles(name):
    levels = np.array([0.001, 0.1, 0.5, 0.8, 0.999])
    assert run(SINGLE[name])["ppf"](levels) == pytest.approx(SINGLE[name].ppf(levels), rel=1e-7)


@pytest.mark.parametrize("name", POOLS)
def test_the_python_line_draws_from_the_same_pool(name):
    assert stats.kstest(run(POOLS[name])["x"], POOLS[name].cdf).statistic < 0.015


def test_a_target_without_the_form_has_no_line():
    assert [target for target, line in ec.snippets(LOG_POOL).items() if line] == ["Stan"]
    assert ec.snippets(SINGLE["skewnormal"])["Excel"] is None
    assert ec.snippets(ec.fit(STATED, "t", df=2.5))["Excel"] is None


def test_the_lines_carry_shift_and_scale():
    beta = ec.fit(ec.Judgement([15, 20, 25], [0.25, 0.5, 0.75], 10, 30), "beta")
    rounded = beta.distribution.model_copy(update={"parameters": {"shape1": 2, "shape2": 3}})
    lines = ec.snippets(rounded)
    assert lines["R"] == "ppf <- function(p) 10 + 20 * qbeta(p, 2, 3); x <- ppf(runif(10000))"
    assert lines["Excel"] == "=10 + 20 * BETA.INV(RAND(), 2, 3)"
    assert lines["Stan"] == (
        "parameters { real<lower=10, upper=30> x; } "
        "model { target += beta_lpdf((x - (10)) / 20 | 2, 3) - log(20); }"
    )
