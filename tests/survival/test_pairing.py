import numpy as np
import pytest
from scipy import stats

import elicitation_core as ec
from elicitation_core.survival.ranks import swapped
from elicitation_core.survival.waning import waned
from tests.survival.test_flexible_models import colon

TIMES, AT_T = np.arange(0, 30.5, 0.5), 14
ALIVE, FREE = stats.beta(40, 50), stats.beta(35, 55)


def drawn(n=4000, times=TIMES):
    return (
        ec.survival_draws(colon("os", cut_years=3), ALIVE, 7, times, "weibull", n),
        ec.survival_draws(colon("rfs", cut_years=3), FREE, 7, times, "gompertz", n),
    )


def test_paired_endpoints_never_cross_and_both_keep_rios_distribution():
    before = drawn()
    assert np.mean(before[1].survival[:, AT_T] > before[0].survival[:, AT_T]) > 0.15
    overall, free = ec.pair_endpoints(*before, correlation=0.7)
    assert np.all(free.survival <= overall.survival)
    assert np.array_equal(overall.survival, before[0].survival)
    at_t = [curves.survival[:, AT_T] for curves in (overall, free)]
    assert np.sort(at_t[1]) == pytest.approx(np.sort(before[1].survival[:, AT_T]))
    assert 0.68 < stats.spearmanr(*at_t).statistic < 0.85
    # A Gompertz levels off, so beyond T most of its curves are held down.
    lost = before[1].survival.mean(axis=0) - free.survival.mean(axis=0)
    assert free.lowering.largest == pytest.approx(lost.max())
    assert free.lowering.share > 0.5


def test_endpoints_that_cannot_be_paired_are_refused():
    overall, free = drawn(10)
    with pytest.raises(ec.InputError, match="same times"):
        ec.pair_endpoints(overall, drawn(10, TIMES / 2)[1], 0.7)
    with pytest.raises(ec.InputError, match="between −1 and 1"):
        ec.pair_endpoints(overall, free, 70)


@pytest.mark.parametrize("seed", range(20))
def test_swaps_leave_as_few_above_their_limit_as_any_order_could(seed):
    generator = np.random.default_rng(seed)
    values, limits = generator.normal(size=(2, 60)).round(1) + np.array([[0], [seed / 20]])
    order = swapped(values, limits, generator)
    assert sorted(order) == list(range(60))
    served = 0
    for limit in np.sort(limits):
        served += np.sort(values)[served] <= limit
    assert np.sum(values[order] <= limits) == served


def test_waning_moves_the_hazard_in_a_straight_line():
    times = np.arange(0, 10.1, 0.3)
    treated, comparator = np.exp(-0.1 * times), np.exp(-0.3 * times)
    gone = np.where(times < 4, (times - 2).clip(0) ** 2 / 4, times - 3)
    assert waned(times, treated, comparator, 2, 4) == pytest.approx(treated * np.exp(-0.2 * gone))
    at_once = treated * np.exp(-0.2 * (times - 2).clip(0))
    assert waned(times, treated, comparator, 2, 2) == pytest.approx(at_once)
