import numpy as np
import pytest

import elicitation_core as ec
from tests.figures import VETERAN


def at_risk(arm, times):
    return [int((arm.time >= time).sum()) for time in times]


@pytest.mark.parametrize("name", ["standard", "test"])
def test_a_real_arm_is_recovered_from_its_own_curve(name):
    arm, times = ec.read_survival(VETERAN)[name], [0, 50, 100, 200, 400]
    curve = ec.kaplan_meier(arm)
    found = ec.reconstruct_survival(curve.times, curve.survival, times, at_risk(arm, times))
    assert at_risk(found.arm, times) == at_risk(arm, times)
    assert abs(found.arm.events - arm.events) <= 1
    assert found.digitised.largest_error < 0.01


def test_the_percent_scale_is_noticed():
    found = ec.reconstruct_survival([0, 3, 6], [100, 91, 78], [0], [100])
    assert ec.kaplan_meier(found.arm).at(6).survival == pytest.approx(0.78)


def test_the_last_interval_is_left_open():
    found = ec.reconstruct_survival(
        [0, 6, 12, 20, 23.4], [1, 0.8, 0.6, 0.5, 0.4], [0, 18], [100, 50]
    )
    assert found.arm.follow_up == 23.4
    assert ec.kaplan_meier(found.arm).at(23.4).survival == pytest.approx(0.4, abs=0.01)


def test_a_reported_total_of_events_is_met():
    points = np.linspace(0, 20, 21), np.linspace(1, 0.4, 21)
    assert ec.reconstruct_survival(*points, [0], [200], events=90).arm.events == 90


@pytest.mark.parametrize("events", [100, 150])
def test_a_total_of_events_that_cannot_be_met_is_refused(events):
    # Nobody is censored, so 60% of the 200 have the event.
    points = np.linspace(0, 20, 21), np.linspace(1, 0.4, 21)
    with pytest.raises(ec.InputError, match=f"cannot give {events} events: the nearest is 1[12]"):
        ec.reconstruct_survival(*points, [0, 10, 20], [200, 146, 86], events=events)
    assert ec.reconstruct_survival(*points, [0, 10, 20], [200, 146, 86], 120).arm.events == 120


def test_numbers_at_risk_that_the_curve_rules_out_are_refused():
    with pytest.raises(ec.InputError, match=r"100 patients are at risk at time 4, but .* say 180"):
        ec.reconstruct_survival([0, 3, 6], [100, 50, 40], [0, 4], [200, 180])


def test_an_interval_with_no_point_works():
    found = ec.reconstruct_survival([0, 1, 9], [1, 0.9, 0.75], [0, 4, 8], [20, 17, 12])
    assert at_risk(found.arm, [0, 4, 8]) == [20, 17, 12]


def test_no_deaths_are_invented_on_a_plateau():
    points = [0, 11, 23, 24, 30, 36], [1, 0.7, 0.4, 0.4, 0.4, 0.4]
    arm = ec.reconstruct_survival(*points, [0, 12, 24, 36], [50, 30, 14, 2]).arm
    assert arm.time[arm.event].max() == 23
    assert at_risk(arm, [12, 24, 36]) == [30, 14, 2]


@pytest.mark.parametrize(
    ("survival", "times", "counts", "cause"),
    [
        ([0, 20, 45], [0], [50], "curve rises"),
        ([100, 80, 60], [0, 3], [50], "one number for each time"),
        ([100, 80, 60], [0, 3], [50, 60], "never rise"),
        ([100, 80, 60], [1, 3], [50, 40], "start at 0"),
        ([100, 80, 60], [0, 36], [50, 40], "same unit of time"),
    ],
)
def test_what_cannot_be_a_survival_curve_is_refused(survival, times, counts, cause):
    with pytest.raises(ec.InputError, match=cause):
        ec.reconstruct_survival([0, 3, 6], survival, times, counts)
