"""The knots of splines fitted to weighted data, against flexsurv 2.3.2."""

import numpy as np
import pytest

import elicitation_core as ec

ROW = np.arange(1, 41)
TIME = np.round(30 * (ROW * 17 % 41 / 41) ** 1.5 + 0.2, 2)
EVENT = ROW % 5 != 0
WEIGHT = np.where(TIME > 10, 4, 1) * (0.3 + ROW % 7 / 5)
ARM = ec.Arm(TIME, EVENT, WEIGHT)
FIRST, LAST = -1.17118298, 3.37108176


@pytest.mark.parametrize(
    ("inner", "log_likelihood", "survival"),
    [
        ([2.84083131], -267.5985, 0.384436),
        ([2.67276839, 3.03927058], -264.592235, 0.448073),
        ([2.48407297, 2.84083131, 3.17220342], -264.038317, 0.448958),
    ],
)
def test_knots_are_at_flexsurvs_weighted_quantiles(inner, log_likelihood, survival):
    name = f"spline_hazard_{len(inner)}"
    model = ec.fit_survival_models(ARM, [name])[name]
    assert model.knots == pytest.approx([FIRST, *inner, LAST])
    assert model.log_likelihood == pytest.approx(log_likelihood, abs=1e-4)
    assert model.survival(20) == pytest.approx(survival, abs=1e-4)
    assert ec.fit_survival_models(ARM.normalised(), [name])[name].knots == pytest.approx(
        model.knots
    )


def test_a_knot_between_two_event_times_is_interpolated():
    # Half of the weight is at or below time 3.
    arm = ec.Arm([1, 2, 3, 5, 8], [1] * 5, [1, 1, 3, 4, 1])
    knots = ec.fit_survival_models(arm, ["spline_hazard_1"])["spline_hazard_1"].knots
    assert knots[1] == pytest.approx(np.log(15) / 2)


def test_equal_weights_give_the_knots_of_unweighted_data():
    plain, doubled = (
        ec.fit_survival_models(ec.Arm(TIME, EVENT, weight), ["spline_odds_2"])["spline_odds_2"]
        for weight in (None, [2] * 40)
    )
    assert doubled.knots == pytest.approx(plain.knots)


def test_a_spline_can_be_fitted_with_given_knots():
    name, knots = "spline_hazard_2", [FIRST, 1, 2, LAST]
    model = ec.fit_survival_models(ARM, [name], knots={name: knots})[name]
    assert model.knots == pytest.approx(knots)
    assert model.log_likelihood == pytest.approx(-264.660712, abs=1e-4)


@pytest.mark.parametrize(
    ("knots", "cause"),
    [
        ({"weibull": [0, 1]}, "not a spline"),
        ({"spline_hazard_1": [1]}, "needs 3 knots"),
        ({"spline_hazard_1": [0, 2, 1]}, "rising order"),
    ],
)
def test_unusable_knots_are_refused(knots, cause):
    with pytest.raises(ec.InputError, match=cause):
        ec.fit_survival_models(ARM, "spline", knots=knots)
