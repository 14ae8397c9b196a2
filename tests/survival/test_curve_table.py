"""The stored table of curves that were fitted elsewhere."""

import numpy as np
import pytest
from scipy import stats

from elicitation_core.errors import InputError
from elicitation_core.survival.curve_table import CurveTable

WEEKS = np.arange(2081) / 52


def at(table, curve, times):
    return np.exp(np.interp(times, table.times, np.log(curve)))


def hazard(table, time):
    return float(-np.diff(np.log(at(table, table.best, [time - 0.01, time + 0.01])))[0] / 0.02)


def test_every_draw_is_kept_within_the_tolerance_and_the_error_is_recorded():
    draws = stats.weibull_min.sf(WEEKS, np.linspace(0.7, 1.6, 21)[:, None], scale=3)
    table = CurveTable.of(WEEKS, draws=draws)
    given = np.array([np.median(draws, axis=0), *draws])
    error = np.abs([at(table, c, WEEKS) for c in (table.best, *table.draws)] - given).max()
    assert len(table.times) <= 150 and table.times[-1] == 40
    assert table.largest_error == pytest.approx(error, rel=0.01) and error <= 1e-4
    assert CurveTable.model_validate_json(table.model_dump_json()) == table


@pytest.mark.parametrize("time", [15, 20, 25])
def test_the_hazard_stays_right_in_the_far_tail(time):
    table = CurveTable.of(WEEKS, stats.weibull_min.sf(WEEKS, 1.5, scale=3))
    assert hazard(table, time) == pytest.approx(0.5 * (time / 3) ** 0.5, rel=0.03)


def test_a_tail_that_was_rounded_to_zero_goes_on_at_the_last_hazard():
    table = CurveTable.of(WEEKS, np.exp(-0.5 * WEEKS).round(6))
    assert hazard(table, 35) == pytest.approx(0.5, rel=0.2) and table.largest_error <= 1e-4


def test_a_tail_too_small_for_a_float_still_falls():
    table = CurveTable.of(WEEKS, stats.gompertz.sf(WEEKS, 0.1, scale=2))
    assert np.all(np.diff(table.best) < 0) and table.best[-1] > 0


def test_a_rough_curve_is_kept_at_150_times_with_its_true_error():
    steps = (1 - WEEKS / 50).round(2)
    table = CurveTable.of(WEEKS, steps)
    error = np.abs(at(table, table.best, WEEKS) - steps).max()
    assert len(table.times) == 150 and table.largest_error == pytest.approx(error, rel=0.01)


def test_the_first_thousand_draws_are_kept():
    table = CurveTable.of([1], draws=np.arange(1, 1202)[:, None] / 2000)
    assert (len(table.draws), table.draws_given) == (1000, 1201)
    assert (table.best, table.draws[-1]) == ((1, 0.3005), (1, 0.5))


def test_a_rise_within_the_rounding_is_flattened():
    table = CurveTable.of([1, 2, 3], [0.512, 0.513, 0.2])
    assert (table.best, table.largest_error) == ((1, 0.512, 0.512, 0.2), 0.001)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1, 2, 3], [0.511, 0.512, 0.513]), "Row 3: .* higher"),
        (([1, 2], [0.5, 0.4], [[0.5, 0.4], [0.5, 0.6]]), "Row 2, draw 2: .* higher"),
        (([1, 1], [0.5, 0.4]), "Row 2: time 1 follows"),
        (([-1, 1], [0.5, 0.4]), "zero or more"),
        (([1, 2], [0.5, np.nan]), "from 0 to 1"),
        (([1, 2], [0.5]), "one number for each time"),
        (([1, 2],), "a deterministic curve, probabilistic samples or both"),
        (([0], [1]), "after 0"),
    ],
)
def test_what_is_no_survival_curve_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        CurveTable.of(*arguments)


def test_a_stored_table_is_checked():
    with pytest.raises(ValueError, match="stay above 0"):
        CurveTable(times=(0, 1), best=(1, 0))
