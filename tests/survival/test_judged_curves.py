"""Parametric curves from judgements at two times, against SciPy and closed forms."""

from itertools import product

import numpy as np
import pytest
from scipy import stats

from elicitation_core import InputError
from elicitation_core.survival.judged_curves import FAMILIES, curves_through, parametric_curves

TIMES = (2, 5)
SCIPY = {
    "weibull": lambda shape, scale: stats.weibull_min(shape, scale=scale),
    "llogis": lambda shape, scale: stats.fisk(shape, scale=scale),
    "lnorm": lambda meanlog, sdlog: stats.lognorm(sdlog, scale=np.exp(meanlog)),
    "gompertz": lambda shape, rate: stats.gompertz(rate / shape, scale=1 / shape),
}


@pytest.mark.parametrize("family", FAMILIES)
def test_two_points_on_scipys_curve_give_back_its_parameters_hazard_and_median(family):
    known = (0.3, 0.1) if family == "gompertz" else (1.4, 3.0)
    truth, at = SCIPY[family](*known), [0.5, 3, 9]
    early, late = truth.sf(TIMES)
    curves = curves_through(family, TIMES, [[early], [late / early]])
    assert np.ravel(list(curves.parameters.values())) == pytest.approx(known)
    assert curves.survival([0, *at])[0] == pytest.approx(truth.sf([0, *at]))
    assert curves.hazard(at)[0] == pytest.approx(truth.pdf(at) / truth.sf(at))
    assert curves.median == pytest.approx([truth.median()])


def test_a_gompertz_that_levels_off_above_a_half_has_no_median():
    shape, rates = -0.5, np.array([0.2, 0.6, 0.3])
    early, late = (np.exp(-rates / shape * np.expm1(shape * t)) for t in TIMES)
    curves = curves_through("gompertz", TIMES, [early, late / early])
    assert curves.parameters["shape"] == pytest.approx(shape)
    assert curves.median == pytest.approx([np.inf, -2 * np.log(1 - np.log(2) / 1.2), np.inf])


def test_a_constant_hazard_is_a_gompertz_with_no_shape():
    curves = curves_through("gompertz", TIMES, np.exp([[-0.4], [-0.6]]))
    assert curves.median == pytest.approx([np.log(2) / 0.2])


@pytest.mark.parametrize("times", [TIMES, (100, 110), (0.1, 40_000)])
@pytest.mark.parametrize("family", FAMILIES)
def test_every_curve_passes_through_its_draws_even_at_0_and_1(family, times):
    shares = np.array(list(product([0, 1e-4, 0.5, 0.9999, 1], repeat=2)))
    curves = curves_through(family, times, shares.T)
    assert curves.survival(times) == pytest.approx(shares.cumprod(axis=1), abs=2.1e-6)
    far = [times[0] / 100, 20 * times[1]]
    assert not np.isnan([*curves.survival(far).T, *curves.hazard(far).T, curves.median]).any()


def test_the_draws_keep_both_judgements():
    first, second = stats.beta(6, 4), stats.beta(3, 5)
    early, late = parametric_curves(first, second, TIMES, "llogis").survival(TIMES).T
    assert stats.kstest(early, first.cdf).statistic < 2e-4
    assert stats.kstest(late / early, second.cdf).statistic < 2e-4


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"family": "gamma"}, "Choose from weibull"),
        ({"times": (5, 2)}, "at least 10% later"),
        ({"times": (0, 2)}, "after 0"),
        ({"first": stats.norm()}, "between 0 and 1"),
    ],
)
def test_bad_input_is_refused(changes, said):
    usual = {"first": stats.uniform(), "second": stats.uniform(), "times": TIMES}
    with pytest.raises(InputError, match=said):
        parametric_curves(**usual | changes)
