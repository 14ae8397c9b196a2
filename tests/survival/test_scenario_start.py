"""The proposed t*, and the checks on it."""

import numpy as np
import pytest
from scipy import stats

from elicitation_core import Arm, read_survival, scenario_test
from elicitation_core.survival.scenario_start import ENOUGH_EVENTS, check_start, proposed_start
from tests.figures import VETERAN


def arm(events, survivors=200, weight=None):
    """Followed to 100."""
    flags = [1] * len(events) + [0] * survivors
    weights = None if weight is None else [weight] * len(flags)
    return Arm([*events, *[100] * survivors], flags, weights)


def checks(patients, start):
    return check_start(patients, scenario_test(patients, start, patients.follow_up, 250))


@pytest.mark.parametrize(
    ("events", "start"),
    [
        pytest.param(range(1, 100), 75, id="the final quarter"),
        pytest.param(range(2, 100, 4), 60, id="back to the tenth last event, at 62"),
        pytest.param(range(2, 100, 10), 50, id="no further than half"),
        pytest.param([10, 80, 90], 75, id="no further than gains an event"),
        pytest.param([10, 22], 20, id="earlier, or there would be no band"),
        pytest.param([], 75, id="no event at all"),
        pytest.param([*np.linspace(51, 64, 40), 72, 80, 95], 70, id="not into a higher hazard"),
    ],
)
def test_the_proposal(events, start):
    assert proposed_start(arm(events)) == start


def test_ten_events_know_the_hazard_within_a_factor_of_two():
    assert np.exp(stats.norm.ppf(0.975) / np.sqrt(ENOUGH_EVENTS)) < 2


@pytest.mark.parametrize("weight", [None, 0.01, 50])
@pytest.mark.parametrize(("early", "late"), [(15, 5), (14, 6), (5, 15), (6, 14), (3, 0), (2, 0)])
def test_a_change_of_hazard_agrees_with_scipys_g_test(early, late, weight):
    # With so many survivors, the two halves have all but the same time at risk.
    patients = arm([60] * early + [90] * late, survivors=20_000, weight=weight)
    differs = stats.power_divergence([early or 1e-12, late or 1e-12], lambda_=0).pvalue < 0.05
    expected = ("rising" if late > early else "falling") if differs else None
    assert checks(patients, 50).change == expected


def test_the_shift_is_the_furthest_that_a_limit_moves_in_a_step():
    standard = read_survival(VETERAN)["standard"].cut(150)
    bands = [scenario_test(standard, start, 150, 250) for start in (92.5, 100, 107.5)]
    limits = np.array([[band.lower, band.upper] for band in bands])
    found = checks(standard, 100)
    assert found.shift == pytest.approx(abs(limits - limits[1]).max())
    assert (found.events, found.has_few_events) == (12, False)


def test_a_band_that_rests_on_a_cluster_of_events_is_sensitive():
    found = checks(arm([*[73] * 30, 80, 95]), 75)
    assert found.has_few_events and found.is_sensitive
