import numpy as np
import pytest
from lifelines import KaplanMeierFitter
from scipy import stats

import elicitation_core as ec
from elicitation_core.survival.evidence import MAX_STEPS, summarise
from tests.figures import DATASETS, TABLE_1, VETERAN, reference

each_arm = pytest.mark.parametrize("case", reference("survival")["arms"], ids=lambda c: c["arm"])


def arm_of(case):
    return ec.read_survival(DATASETS[case["dataset"]])[case["arm"]]


@pytest.fixture
def standard():
    return ec.read_survival(VETERAN)["standard"].cut(150)


@each_arm
def test_kaplan_meier_matches_r(case):
    arm = arm_of(case)
    assert (len(arm), arm.events) == (case["n"], case["events"])
    for row in case["kaplan_meier"]:
        at = ec.kaplan_meier(arm).at(row["time"])
        found = at.survival, at.std_err, at.lower, at.upper, at.at_risk, at.patients
        names = "survival std_err lower95_log upper95_log at_risk at_risk_unweighted"
        assert found == pytest.approx([row[name] for name in names.split()], rel=1e-9)


@each_arm
def test_kaplan_meier_matches_lifelines_at_every_time(case):
    arm = ec.Arm(arm_of(case).time, arm_of(case).event)
    curve = ec.kaplan_meier(arm)
    peer = KaplanMeierFitter().fit(arm.time, arm.event).survival_function_at_times(curve.times)
    assert curve.survival == pytest.approx(peer.to_numpy(), abs=1e-12)


@each_arm
def test_interval_hazards_match_r(case):
    for table in case["intervals"]:
        edges = [0, *(row["end"] for row in table)]
        found = ec.kaplan_meier(arm_of(case)).interval_hazards(edges)
        assert [i.hazard for i in found] == pytest.approx([r["hazard"] for r in table], abs=1e-9)


@each_arm
def test_scenarios_match_the_reference(case):
    for row in case["scenarios"]:
        arm = arm_of(case).cut(row["data_cut"])
        band = ec.scenario_test(arm, row["t_star"], row["fit_end"], row["target"])
        assert (band.events, band.exposure, band.log_rate_std_err) == pytest.approx(
            (row["events"], row["exposure"], row["log_rate_std_err"]), rel=1e-6
        )
        assert [band.lower, band.upper] == pytest.approx(row["interval95"], abs=1e-6)
        assert band.median == pytest.approx(row["median"], abs=1e-6)


def test_figure_4(standard):
    band = ec.scenario_test(standard, start=100, end=150, target=250)
    assert (round(100 * band.lower, 3), round(100 * band.upper, 3)) == (3.881, 23.256)


def test_table_1_feedback(standard):
    band = ec.scenario_test(standard, 100, 150, 250)
    band = band.model_copy(update={"lower": 0.06, "upper": 0.21})
    found = {name: band.implied_changes(v[0] / 100, v[-1] / 100) for name, v in TABLE_1.items()}
    assert found == {"A": ["rising"], "B": [], "C": ["falling"]}


@pytest.mark.parametrize(("start", "target"), [(5, 40), (5, 5.01), (0.5, 40)])
def test_a_single_event_gives_the_interval_that_brute_force_does(start, target):
    arm = ec.Arm([1, 2, 7, *[10] * 9], [start > 1, start > 1, 1, *[0] * 9])
    band = ec.scenario_test(arm, start, 10, target)
    at = ec.kaplan_meier(arm).at(start)
    u, v = stats.qmc.Sobol(2, seed=1).random_base2(22).T
    mean, sd = np.log(at.survival), at.std_err / at.survival
    log_start = mean + sd * stats.norm.ppf(u * stats.norm.cdf(-mean / sd)) if sd else mean
    draws = np.exp(log_start - band.rate * np.exp(stats.norm.ppf(v)) * (target - start))
    assert [band.lower, band.upper] == pytest.approx(np.quantile(draws, [0.025, 0.975]), abs=1e-4)


@pytest.mark.parametrize(
    ("window", "cause"),
    [
        ((148, 150, 250), "no event"),
        ((100, 150, 100), "is not later than"),
        ((150, 160, 250), "follow"),
    ],
)
def test_no_interval_says_why(standard, window, cause):
    with pytest.raises(ec.InputError, match=cause):
        ec.scenario_test(standard, *window)


def test_nothing_is_estimated_beyond_follow_up(standard):
    with pytest.raises(ec.InputError, match="no estimate at 151"):
        ec.kaplan_meier(standard).at(151)
    assert max(summarise(standard, "days").curve.times) == 150


def test_ties_count_as_at_risk():
    assert ec.kaplan_meier(ec.Arm([6, 6, 12, 12, 18], [1] * 5)).at(12).at_risk == 3


def test_scaling_the_weights_changes_nothing():
    arms = [ec.Arm([2, 4, 6, 8], [1, 0, 1, 0], np.array([0.5, 0.5, 2, 1]) * k) for k in (1, 10)]
    first, second = (ec.kaplan_meier(arm).at(6) for arm in arms)
    assert first.survival == pytest.approx(0.2917, abs=5e-5)
    assert arms[1].effective_size == pytest.approx(2.91, abs=5e-3)
    assert (first.lower, first.upper) == pytest.approx((second.lower, second.upper))


def test_an_event_at_time_zero_counts():
    arm = ec.Arm([0, 3, 5, 7], [1, 1, 0, 1])
    at = ec.kaplan_meier(arm).at(0)
    assert (at.at_risk, at.survival) == (4, 0.75)
    evidence = summarise(arm, "days", 2)
    assert evidence.intervals[0].hazard == 0.25
    assert (evidence.last.survival, evidence.last.lower) == (0, 0)
    assert [evidence.is_short(i) for i in evidence.intervals] == [False, False, False, True]


def test_a_large_arm_is_drawn_with_a_bounded_number_of_steps():
    arm = ec.Arm(np.random.default_rng(1).exponential(size=20_000), np.ones(20_000)).cut(2)
    curve = summarise(arm, "years").curve
    assert len(curve.times) <= MAX_STEPS
    assert curve.survival == pytest.approx(np.exp(-np.array(curve.times)), abs=0.01)
