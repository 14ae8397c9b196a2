"""The rule for whether later data agree with a result, and curves drawn on later data."""

import numpy as np
import pandas as pd
import pytest
from lifelines import KaplanMeierFitter, WeibullFitter
from scipy import integrate, stats

import elicitation_core as ec
from elicitation_core.survival.hindsight import hindsight
from elicitation_core.survival.selection import Analysis
from elicitation_core.survival.unaided import UnaidedAnalysis
from shelf_workshop.demo import colon

PATIENTS = pd.read_csv(colon.FILE).query("arm == 'observation'")
YEARS, DIED = PATIENTS.os_days.to_numpy() / 365.25, PATIENTS.os_event.to_numpy() == 1
ARM = ec.Arm(YEARS, DIED)


def believing(mean, size=300):
    return stats.beta(mean * size, (1 - mean) * size)


def survival(time):
    return KaplanMeierFitter().fit(YEARS, DIED).predict(time)


def greenwood(start, end):
    times, deaths = np.unique(YEARS[DIED & (start < YEARS) & (end >= YEARS)], return_counts=True)
    at_risk = (times[:, None] <= YEARS).sum(axis=1)
    return np.sqrt(np.sum(deaths / (at_risk * (at_risk - deaths))))


@pytest.mark.parametrize(("given", "mean"), [(0, 0.40), (0, 0.52), (3, 0.6)])
def test_at_t_the_chance_is_that_of_lifelines_greenwood_and_quadrature(given, mean):
    found, belief = hindsight(ARM, 7, given), believing(mean)
    estimate, error = survival(7) / survival(given), greenwood(given, 7)
    expected, _ = integrate.quad(
        lambda s: belief.pdf(s) * stats.norm.cdf(np.log(estimate / s) / error), 0.1, 0.95
    )
    assert found.is_firm_at_target and found.floor == found.ceiling
    assert found.latest.survival == pytest.approx(estimate, rel=1e-9)
    assert found.ceiling.chance_below(belief) == pytest.approx(expected, abs=1e-4)


def test_the_verdicts_at_t():
    verdicts = [hindsight(ARM, 7).agreement(believing(mean)) for mean in (0.3, 0.44, 0.58)]
    assert verdicts == ["too low", "agrees", "too high"]


def test_a_calibrated_result_is_contradicted_about_one_time_in_twenty():
    generator, belief, alarms = np.random.default_rng(1), believing(0.4, 100), 0
    for truth in belief.rvs(300, generator):
        times = generator.exponential(-7 / np.log(truth), 200)
        alarms += hindsight(ec.Arm(times, np.ones(200)).cut(8), 7).agreement(belief) != "agrees"
    low, high = stats.binom(300, 0.05).interval(0.99)
    assert low <= alarms <= high


def test_short_of_t_the_bounds_are_no_more_events_and_four_times_the_hazard():
    found = hindsight(ARM.cut(5), 7)
    hazard = max(-np.log(survival(5)) / 5, np.log(survival(2.5) / survival(5)) / 2.5)
    assert not found.reaches_target
    assert found.ceiling.value == pytest.approx(survival(5), rel=1e-9)
    assert found.floor.value == pytest.approx(survival(5) * np.exp(-4 * hazard * 2), rel=1e-9)
    assert found.hazard_needed(0.4) == pytest.approx(np.log(survival(5) / 0.4) / 2, rel=1e-9)
    verdicts = [found.agreement(believing(mean)) for mean in (0.08, 0.3, 0.5, 0.65)]
    assert verdicts == ["too low", "agrees", "agrees", "too high"]


def test_a_wide_result_centred_on_the_truth_is_not_contradicted_just_short_of_t():
    assert hindsight(ARM.cut(6.99), 7).agreement(believing(survival(7), 20)) == "agrees"


def test_a_flat_tail_of_one_patient_does_not_make_a_result_too_low():
    times = [*np.linspace(0.1, 3, 50), *[3.1] * 49, 8]
    found = hindsight(ec.Arm(times, [1] * 50 + [0] * 50), 7)
    assert found.reaches_target and not found.is_firm_at_target
    assert (found.latest.survival, found.latest.patients) == (pytest.approx(0.5), 1)
    assert found.agreement(believing(0.2)) == "agrees"


def test_a_curve_that_falls_to_zero_before_t_contradicts_a_hopeful_result():
    found = hindsight(ec.Arm(np.linspace(0.1, 5, 60), [1] * 60), 7)
    assert found.agreement(believing(0.2)) == "too high"


def test_data_that_do_not_pass_the_given_time_say_nothing():
    assert hindsight(ARM.cut(5), 10, given=7) is None


def test_curves_meet_a_result_that_is_given_a_time_before_the_data_end():
    belief = believing(0.62)
    analysis = Analysis(ARM.cut(4.5), belief, 7, 20, "years", given=3)
    at_given, at_target = analysis.curves("weibull").at([3, 7]).T
    assert stats.kstest(at_target / at_given, belief.cdf).statistic < 0.002
    fitted = WeibullFitter().fit(np.minimum(YEARS, 4.5), DIED & (YEARS <= 4.5))
    assert analysis.appraisal.candidates["weibull"].at_target.centre == pytest.approx(
        fitted.predict(7) / fitted.predict(3), abs=0.002
    )


def test_unaided_curves_are_the_models_own_and_are_tested_against_the_trial():
    analysis = UnaidedAnalysis.of(
        ARM, target=7, horizon=30, time_unit="years", discount=0, background=None
    )
    fitted, appraisal = WeibullFitter().fit(YEARS, DIED), analysis.appraisal
    drawn = np.median(analysis.curves("weibull").at([7, 20]), axis=0)
    assert drawn == pytest.approx(fitted.predict([7, 20]).to_numpy(), abs=0.002)
    assert appraisal.observed_at == 7
    assert [appraisal.rio.centre, appraisal.rio.upper] == pytest.approx(
        survival(7) * np.exp([0, stats.norm.ppf(0.95) * greenwood(0, 7)])
    )
    assert appraisal.candidates["weibull"].mean.centre == pytest.approx(
        integrate.quad(fitted.predict, 0, 30)[0], rel=1e-3
    )
