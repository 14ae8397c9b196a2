import numpy as np
import pytest
from scipy import integrate, stats

import elicitation_core as ec
from elicitation_core.survival import dependence
from elicitation_core.survival.dependence import CurvePlan, JointDraws
from elicitation_core.survival.draws import CalibrationTarget
from elicitation_core.survival.ranks import swapped, swapped_with_neighbours
from tests.figures import real_file
from tests.survival.trials import OBSERVATION, TREATED, colon, population

COMPARATOR = {
    "os": (colon(OBSERVATION), stats.beta(14, 22)),
    "pfs": (colon(OBSERVATION, "rfs"), stats.beta(10, 26)),
}
INTERVENTION = {
    "os": (colon(TREATED), stats.beta(18, 18)),
    "pfs": (colon(TREATED, "rfs"), stats.beta(15, 21)),
}
# The data end at the third of these times, and T is the fifth.
TIMES, END, T = [0, 1, 3, 5, 10, 25], 2, 4
LEVELS = [0.05, 0.25, 0.5, 0.75, 0.95]


def drawn(comparator=COMPARATOR, intervention=INTERVENTION, **options):
    options = {"target": 10, "times": TIMES, "model": "lnorm", "n": 4000} | options
    return ec.comparison_draws(comparator, intervention, **options)


def overall_only(**options):
    return drawn({"os": COMPARATOR["os"]}, {"os": INTERVENTION["os"]}, **options)


def difference(draws, endpoint="os"):
    return draws.intervention[endpoint].survival - draws.comparator[endpoint].survival


def same_side(draws):
    first, second = (arm["os"].survival[:, T] for arm in (draws.comparator, draws.intervention))
    return np.mean((first > np.median(first)) == (second > np.median(second)))


def test_checkmate_025_keeps_its_randomised_difference_and_correlation(monkeypatch):
    path = real_file("nice_rcc_pseudo_ipd.xlsx")
    percentiles = {
        "10": {"os": (1.7, 5.0, 11.0), "pfs": (0.08, 0.55, 1.85)},
        "0": {"os": (5.4, 11.7, 21.0), "pfs": (2.6, 5.5, 9.8)},
    }
    arms = {"10": {}, "0": {}}
    for code, endpoint in enumerate(("os", "pfs")):
        where = {"endpoint": code, "trial": 1, "population": 0}
        read = ec.read_survival(path, time="timew", arm="molecule", event_value=1, where=where)
        for name, arm in read.items():
            said = ec.Judgement(
                np.divide(percentiles[name][endpoint], 100), [0.05, 0.5, 0.95], 0, 1
            )
            arms[name][endpoint] = arm.rescaled(7 / 365.25).cut(2.5), ec.fit(said, "beta")
    options = {"target": {"os": 10, "pfs": 5}, "times": [2.5, 5, 10], "model": "spline_hazard_3"}

    def correlations(concordance):
        draws = drawn(arms["10"], arms["0"], concordance=concordance, n=10_000, **options)
        assert difference(draws)[:, 0].std() == pytest.approx(0.035, abs=0.001)
        pairs = [(arm["os"], arm["pfs"]) for arm in (draws.comparator, draws.intervention)]
        return [np.corrcoef(os.survival[:, 2], pfs.survival[:, 1])[0, 1] for os, pfs in pairs]

    # These come from an independent trial of the construction, with 0.7 asked for.
    trialled = {None: 0.61, 0.8: 0.62}
    for concordance, least in trialled.items():
        assert all(least <= found <= 0.7 for found in correlations(concordance))

    # Swapping with partners of any rank loses a little more, and gives the trial's figures.
    def with_any_partner(values, limits, least_excess=False):
        return swapped(values, limits, np.random.default_rng(1), least_excess)

    monkeypatch.setattr(dependence, "swapped_with_neighbours", with_any_partner)
    for concordance, expected in trialled.items():
        assert np.mean(correlations(concordance)) == pytest.approx(expected, abs=0.03)


@pytest.mark.parametrize("joint", [False, True])
def test_every_curve_keeps_the_experts_distribution_and_stays_below_overall_survival(joint):
    draws = drawn(concordance=0.8, joint=joint)
    for arm, given in ((draws.comparator, COMPARATOR), (draws.intervention, INTERVENTION)):
        for endpoint, (_, rio) in given.items():
            survival = arm[endpoint].survival
            assert np.quantile(survival[:, T], LEVELS) == pytest.approx(rio.ppf(LEVELS), abs=1e-3)
            assert np.all(np.diff(survival) <= 0)
        assert np.all(arm["pfs"].survival <= arm["os"].survival)
        assert arm["pfs"].swapped > 0 and arm["pfs"].lowering.share > 0


@pytest.mark.parametrize("joint", [False, True])
@pytest.mark.parametrize("concordance", [0.3, 0.5, 0.8])
def test_the_concordance_is_achieved(concordance, joint):
    draws = overall_only(concordance=concordance, joint=joint)
    assert same_side(draws) == pytest.approx(concordance, abs=0.02)
    assert draws.concordance == {"os": pytest.approx(same_side(draws))}
    assert not draws.is_concordance_capped


def test_opinion_narrows_the_gain_but_never_enters_the_randomised_period():
    apart, together = drawn(), drawn(concordance=0.8)
    assert same_side(apart) == pytest.approx(0.5, abs=0.02)
    assert difference(together)[:, END].std() == pytest.approx(
        np.hypot(
            *(arm["os"].survival[:, END].std() for arm in (apart.comparator, apart.intervention))
        ),
        rel=0.03,
    )
    assert together.gain("os").std() < 0.7 * apart.gain("os").std()
    assert together.gain("os").mean() == pytest.approx(apart.gain("os").mean(), abs=0.02)


def test_a_concordance_out_of_reach_is_capped_and_reported():
    draws, shares = overall_only(concordance=0.99), []
    for arm in (draws.comparator, draws.intervention):
        ranges = np.ptp(np.log(np.quantile(arm["os"].survival, [0.1, 0.9], axis=0)), axis=0)
        shares.append(np.sqrt(1 - (ranges[END] / ranges[T]) ** 2))
    assert draws.is_concordance_capped
    most = 0.5 + np.arcsin(np.prod(shares)) / np.pi
    assert draws.concordance["os"] == pytest.approx(most, abs=0.015)


@pytest.mark.parametrize("joint", [False, True])
def test_endpoints_and_their_treatment_effects_are_correlated_in_the_trial_period(joint):
    draws = drawn(concordance=0.8, correlation=0.6, joint=joint, capped_at={})
    levels = [draws.comparator[endpoint].survival[:, END] for endpoint in COMPARATOR]
    effects = [difference(draws, endpoint)[:, END] for endpoint in COMPARATOR]
    assert np.corrcoef(levels)[0, 1] == pytest.approx(0.6, abs=0.04)
    assert np.corrcoef(effects)[0, 1] == pytest.approx(0.6, abs=0.04)


def test_a_joint_model_shares_each_row_even_where_parameters_are_redrawn():
    hopeful = {"os": (colon(TREATED), stats.beta(64, 29))}
    draws = drawn({"os": COMPARATOR["os"]}, hopeful, model="spline_hazard_1", joint=True)
    assert draws.intervention["os"].redrawn > 0
    first, second = (arm["os"].survival for arm in (draws.comparator, draws.intervention))
    ratios = np.log(second[:, 1:3]) / np.log(first[:, 1:3])
    assert ratios[:, 0] == pytest.approx(ratios[:, 1])
    assert np.quantile(second[:, T], LEVELS) == pytest.approx(
        hopeful["os"][1].ppf(LEVELS), abs=2e-3
    )


def test_three_endpoints_take_a_matrix_and_a_chain_of_caps():
    third = {"treatment": (colon(OBSERVATION, "rfs"), stats.beta(2, 30))}
    matrix = [[1, 0.2, 0.5], [0.2, 1, 0.7], [0.5, 0.7, 1]]
    arms = third | COMPARATOR, INTERVENTION | third
    free = drawn(*arms, correlation=matrix, capped_at={}).intervention
    found = np.corrcoef([each.survival[:, END] for each in free.values()])
    assert found == pytest.approx(np.array(matrix), abs=0.04)
    capped = drawn(*arms, capped_at={"treatment": "pfs", "pfs": "os"}, n=500).comparator
    assert np.all(
        np.diff([capped[name].survival for name in ("os", "pfs", "treatment")], axis=0) <= 0
    )


@pytest.mark.parametrize("discount", [0, 0.035])
def test_the_gain_is_the_area_between_the_capped_curves_on_any_grid(discount):
    times = np.linspace(0, 27, 2701)
    fine, coarse = drawn(times=times, n=100), drawn(times=[27], n=100)
    for endpoint in COMPARATOR:
        area = integrate.simpson(difference(fine, endpoint) * (1 + discount) ** -times, x=times)
        assert coarse.gain(endpoint, discount) == pytest.approx(area, abs=1e-3)
    assert coarse.gain("os").mean() > 0


def test_a_life_table_sets_the_least_hazard_in_both_arms():
    models = {"os": "cure_lnorm", "pfs": "gompertz"}
    draws = drawn(model=models, background=population(0.01), n=500)
    for arm in (draws.comparator, draws.intervention):
        for each in arm.values():
            assert np.all(each.survival[:, -1] <= each.survival[:, T] * 0.99**15 + 1e-12)


def test_a_conditional_quantity_is_independent_of_the_trial_and_survives_capping():
    def plan(arm, rio):
        target = CalibrationTarget(arm, rio, 10, conditional=True)
        return CurvePlan(arm, ec.fit_survival_models(arm)["lnorm"], target)

    rio = {"os": stats.beta(20, 20), "pfs": stats.beta(22, 18)}
    arms = {"a": COMPARATOR, "b": INTERVENTION}
    draws = JointDraws(
        {(name, arm): plan(arms[arm][name][0], rio[name]) for name in rio for arm in arms},
        4000,
        1,
        correlations={(("os", arm), ("pfs", arm)): 0.3 for arm in arms},
        concordances={((name, "a"), (name, "b")): 0.9 for name in rio},
        capped_at={("pfs", arm): ("os", arm) for arm in arms},
    )
    at_end, at_target = draws.calibrated(("os", "a")).at([3, 10]).T
    assert np.corrcoef(at_end, at_target / at_end)[0, 1] == pytest.approx(0, abs=0.05)
    assert draws.concordance((("os", "a"), ("os", "b"))) == pytest.approx(0.9, abs=0.02)
    assert np.all(draws.calibrated(("pfs", "a")).at([10])[:, 0] <= at_target + 1e-12)


def test_identical_arms_are_still_independent_and_a_seed_repeats():
    first, again, other = (drawn(COMPARATOR, COMPARATOR, seed=seed) for seed in (1, 1, 2))
    assert same_side(first) == pytest.approx(0.5, abs=0.025)
    assert np.array_equal(first.gain("pfs"), again.gain("pfs"))
    assert not np.array_equal(first.gain("pfs"), other.gain("pfs"))


@pytest.mark.parametrize("options", [{"n": 1}, {"n": 2, "joint": True}, {"correlation": 1}])
def test_extreme_settings_give_curves(options):
    assert np.isfinite(drawn(**{"n": 50, "concordance": 1} | options).gain("pfs")).all()


def test_swaps_with_neighbours_place_as_many_values_and_disturb_the_ranks_less():
    generator = np.random.default_rng(1)
    values, limits = generator.normal(size=2000), generator.normal(1, 0.7, 2000)
    near = values[swapped_with_neighbours(values, limits)]
    anywhere = values[swapped(values, limits, generator)]
    assert np.array_equal(np.sort(near), np.sort(values))
    assert np.sum(near > limits) == np.sum(anywhere > limits)
    assert np.corrcoef(values, near)[0, 1] > np.corrcoef(values, anywhere)[0, 1] + 0.05


RENAMED = {"death": COMPARATOR["os"], "relapse": COMPARATOR["pfs"]}
THREE = COMPARATOR | {"tot": COMPARATOR["pfs"]}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"comparator": {}}, "Give the comparator as a dictionary"),
        ({"intervention": INTERVENTION["os"]}, "Give the intervention as a dictionary"),
        ({"intervention": {"os": INTERVENTION["os"][::-1]}}, "Give the intervention"),
        ({"intervention": {"os": INTERVENTION["os"]}}, "Only one arm has “pfs”"),
        ({"comparator": RENAMED, "intervention": RENAMED}, "which endpoint is overall survival"),
        ({"target": {"os": 10}}, "one for each endpoint: os, pfs"),
        ({"target": {"os": 10, "pfs": 2}}, "“pfs” in the comparator: The data run to 3"),
        ({"model": "all"}, "Name one model"),
        ({"model": "cure_exp", "joint": True}, "cannot be fitted jointly"),
        ({"concordance": 80}, "concordance is a probability"),
        ({"concordance": np.nan}, "concordance is a probability"),
        ({"correlation": 1.5}, "from −1 to 1"),
        ({"correlation": [[1, 0.2], [0.3, 1]]}, "symmetric matrix"),
        ({"comparator": THREE, "intervention": THREE, "correlation": -0.9}, "cannot all be true"),
        ({"capped_at": {"tot": "os"}}, "not one of the endpoints"),
        ({"capped_at": {"pfs": "os", "os": "pfs"}}, "capped at itself"),
        ({"n": 0}, "number of curves"),
        ({"seed": -1}, "seed"),
        ({"times": [3, 1]}, "numbers that rise"),
        (
            {"intervention": INTERVENTION | {"os": (colon(TREATED), stats.beta(90, 10))}},
            "“os” in the intervention: The experts expect more survivors",
        ),
    ],
)
def test_bad_input_is_refused(options, message):
    with pytest.raises(ec.InputError, match=message):
        drawn(**{"n": 50} | options)


def test_the_gain_refuses_an_unknown_endpoint():
    with pytest.raises(ec.InputError, match="Choose from os, pfs"):
        drawn(n=50).gain("OS")
