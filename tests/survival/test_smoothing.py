"""The smoothed hazard, against hazards that are known."""

import numpy as np
import pytest
from scipy import stats

from elicitation_core import Arm
from elicitation_core.survival.smoothing import SmoothedHazard, smoothed_hazard

TRUTHS = {
    "constant": stats.expon(scale=2),
    "rising": stats.weibull_min(2, scale=2),
    "humped": stats.fisk(2, scale=1),
}


def hazard_of(truth, times):
    times = np.maximum(times, 1e-9)
    return truth.pdf(times) / truth.sf(times)


def sample(truth, size, rng, weight=None):
    time, censored = truth.rvs(size, random_state=rng), rng.uniform(0, 12, size)
    return Arm(np.minimum(time, censored), time <= censored, weight).cut(3)


def curves(smooth):
    return np.array([smooth.hazard, smooth.lower, smooth.upper])


@pytest.mark.parametrize("truth", TRUTHS.values(), ids=TRUTHS)
def test_a_known_hazard_is_recovered_from_edge_to_edge(truth):
    times = truth.ppf(np.arange(0.5, 20_000) / 20_000)
    smooth = smoothed_hazard(Arm(times, np.ones(20_000)).cut(3))
    expected = hazard_of(truth, smooth.times)
    assert (smooth.times[0], smooth.times[-1]) == (0, 3)
    assert smooth.hazard == pytest.approx(expected, abs=0.02 * expected.max())


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("name", ["constant", "rising"])
def test_the_limits_cover_the_truth_in_the_middle_and_at_both_edges(name, weighted):
    rng, covered = np.random.default_rng(1), []
    for _ in range(150):
        weight = rng.gamma(2, size=400) if weighted else None
        smooth = smoothed_hazard(sample(TRUTHS[name], 400, rng, weight))
        truth, (hazard, lower, upper) = hazard_of(TRUTHS[name], smooth.times), curves(smooth)
        assert np.all((lower >= 0) & (lower <= hazard) & (hazard < upper))
        covered.append((lower <= truth) & (truth <= upper))
    assert np.mean(covered) == pytest.approx(0.95, abs=0.025)
    assert np.mean(covered, axis=0)[[0, 25, -1]].min() > 0.88


@pytest.mark.parametrize("factor", [1 / 365.25, 12])
def test_neither_the_unit_of_time_nor_the_scale_of_weights_matters(factor):
    rng = np.random.default_rng(2)
    days = np.ceil(rng.exponential(700, 300)).clip(max=1000)
    weight = rng.gamma(2, size=300)
    usual = smoothed_hazard(Arm(days, days < 1000, weight))
    other = smoothed_hazard(Arm(days * factor, days < 1000, 50 * weight))
    assert curves(other) * factor == pytest.approx(curves(usual), rel=2e-5)
    assert np.array([*other.times, other.bandwidth]) / factor == pytest.approx(
        [*usual.times, usual.bandwidth], rel=2e-5
    )


def test_weights_decide_whose_hazard_it_is():
    quantiles = stats.expon.ppf(np.arange(0.5, 20_000) / 20_000)
    arm = Arm([*quantiles, *quantiles / 5], np.ones(40_000), np.repeat([3, 0], 20_000)).cut(1)
    assert smoothed_hazard(arm).hazard == pytest.approx(np.ones(51), abs=0.01)


def test_a_plateau_has_no_hazard_but_keeps_an_upper_limit_until_ten_remain():
    arm = Arm([*np.linspace(0.1, 2, 40), *range(11, 41)], [1] * 40 + [0] * 30)
    smooth = smoothed_hazard(arm)
    assert smooth.times[-1] == 31 and smooth.hazard[-1] == smooth.lower[-1] == 0
    assert smooth.upper[-1] > smooth.upper[25] > 0
    assert SmoothedHazard.model_validate_json(smooth.model_dump_json()) == smooth


@pytest.mark.parametrize(
    "arm",
    [
        Arm(range(1, 41), [0] * 40),
        Arm(range(1, 41), [1] * 9 + [0] * 31),
        Arm(range(1, 16), [1] * 15),
        Arm([0] * 20 + [1] * 20 + [2] * 20, [1] * 60),
        Arm(range(1, 41), [1] * 40, [100] + [1] * 39),
    ],
    ids=["none", "nine", "few at risk", "tied", "one heavy patient"],
)
def test_too_few_events_give_no_estimate(arm):
    assert smoothed_hazard(arm) is None
