import numpy as np
import pytest
from scipy import integrate, optimize, special, stats

import elicitation_core as ec
from elicitation_core.survival.catalogue import LIFETIMES
from elicitation_core.survival.draws import fit_beside
from tests.figures import reference
from tests.survival.test_population import constant

FLEXIBLE = reference("flexible")


def colon(endpoint="os", arm="observation", cut_years=None, **_):
    rows = FLEXIBLE["patients"][f"{endpoint} {arm}"]
    whole = ec.Arm(np.divide(rows["days"], 365.25), rows["event"])
    return whole.cut(cut_years) if cut_years else whole


@pytest.mark.parametrize("kind", ["models", "excess_models"])
@pytest.mark.parametrize(
    "case", FLEXIBLE["fits"], ids=lambda c: f"{c['endpoint']}-{c['arm']}-{c['cut_years']}"
)
def test_every_proper_fit_matches_flexsurv_and_flexsurvcure(case, kind):
    rates = FLEXIBLE["patients"][f"{case['endpoint']} {case['arm']}"]["expected_hazard"]
    expected = rates if kind == "excess_models" else None
    models = ec.fit_survival_models(colon(**case), list(case[kind]), expected_hazard=expected)
    for name, theirs in case[kind].items():
        ours = models[name]
        # R's search sometimes stops a little short of the maximum.
        gain = ours.log_likelihood - theirs["log_likelihood"]
        assert -1e-6 < gain < 0.1, name
        assert list(ours.parameters) == list(theirs["parameters"])
        assert ours.knots == pytest.approx(theirs.get("knots", []))
        if gain < 1e-5:
            assert ours.survival(case["times"]) == pytest.approx(theirs["survival"], abs=0.002)
            assert ours.parameters == pytest.approx(theirs["parameters"], abs=0.02, rel=0.01)


def test_the_default_stays_the_seven_and_a_fit_does_not_depend_on_its_company():
    arm = colon()
    seven = ["exp", "weibull", "gamma", "gompertz", "llogis", "lnorm", "gengamma"]
    assert list(ec.fit_survival_models(arm)) == seven
    everything = ec.fit_survival_models(arm, models="all")
    splines = [f"spline_{link}_{n}" for link in ("hazard", "odds", "normal") for n in (1, 2, 3)]
    assert everything.keys() >= {*seven, *splines, *(f"cure_{name}" for name in seven)}
    assert {*everything, *everything.failures} == LIFETIMES.keys()
    for name in ("cure_gengamma", "spline_odds_2"):
        assert ec.fit_survival_models(arm, [name])[name].parameters == everything[name].parameters
    with pytest.raises(ec.InputError, match="no model “spline_4”"):
        ec.fit_survival_models(arm, ["spline_4"])
    with pytest.raises(ec.InputError, match="315 rates"):
        ec.fit_survival_models(arm, "cure", expected_hazard=[0.1])


def by_the_book(model, transformed, t):
    """log S from flexsurv's own parameters, written out afresh."""
    if model.name == "cure_weibull":
        theta, shape, scale = special.expit(transformed[0]), *np.exp(transformed[1:])
        return np.log(theta + (1 - theta) * stats.weibull_min(shape, scale=scale).sf(t))
    x, (first, inner, last) = np.log(t), model.knots
    share, cube = (last - inner) / (last - first), lambda knot: np.maximum(x - knot, 0) ** 3
    basis = cube(inner) - share * cube(first) - (1 - share) * cube(last)
    return -np.exp(transformed[0] + transformed[1] * x + transformed[2] * basis)


@pytest.mark.parametrize("name", ["cure_weibull", "spline_hazard_1"])
def test_the_covariance_is_the_inverse_information_in_the_arms_own_unit(name):
    arm = colon().rescaled(12)
    model = ec.fit_survival_models(arm, [name])[name]

    def log_likelihood(point):
        here, ahead, behind = (by_the_book(model, point, arm.time + d) for d in (0, 1e-3, -1e-3))
        return here.sum() + np.log((behind - ahead)[arm.event] / 2e-3).sum()

    point, covariance = model.transformed(model.point), model.transformed_covariance
    assert log_likelihood(point) == pytest.approx(model.log_likelihood, abs=1e-4)
    # A tenth of a standard deviation along any axis costs 0.005.
    for step in np.linalg.cholesky(covariance).T / 10:
        mean = (log_likelihood(point + step) + log_likelihood(point - step)) / 2
        assert log_likelihood(point) - mean == pytest.approx(0.005, rel=0.01)


@pytest.mark.parametrize("name", [n for n in LIFETIMES if LIFETIMES[n].kind != "standard"])
def test_the_hazard_integrates_to_the_curve(name):
    model = ec.fit_survival_models(colon("rfs"), [name])[name]
    area, _ = integrate.quad(model.hazard, 0.5, 20, limit=200)
    assert area == pytest.approx(np.log(model.survival(0.5) / model.survival(20)), rel=1e-6)


def test_a_splines_draws_leave_out_exactly_those_whose_hazard_goes_negative():
    model = ec.fit_survival_models(colon("rfs", "levamisole and 5-FU"), "spline")["spline_odds_3"]
    points = np.random.default_rng(1).multivariate_normal(model.point, 4 * model.covariance, 2000)
    times = np.exp(np.linspace(model.knots[0] - 1, model.knots[-1] + 1, 3000))
    falls = (np.diff(model.log_survival(times, points)) < 0).all(axis=1)
    assert 0.5 < falls.mean() < 0.95
    assert np.mean(model.lifetime.is_curve(points) != falls) <= 0.001
    assert (np.diff(model.log_survival(times[::10], model.even_draws())) < 0).all()


def test_a_model_that_the_data_cannot_support_says_why():
    few = ec.fit_survival_models(ec.Arm([1, 1, 1, 1, 2, 3, 9], [1, 1, 1, 1, 1, 1, 0]), "spline")
    assert "too few different event times" in few.failures["spline_hazard_2"]
    short = ec.fit_survival_models(colon(cut_years=3), "cure")
    assert short.failures["cure_exp"] == "The follow-up does not determine the cure fraction."
    long = ec.fit_survival_models(colon(), "cure")
    assert (bool(long["cure_gengamma"].doubt), long["cure_weibull"].doubt) == (True, "")


def test_with_a_life_table_a_cure_model_has_the_likelihood_of_its_whole_curve():
    arm, rate = colon(), 0.02
    background = ec.Background(constant(male=rate / 2), ec.Cohort.of([60], ["male"]), "years", 2)
    model = fit_beside(background, arm, ["cure_exp"])["cure_exp"]

    def deviance(point):
        theta, excess = special.expit(point[0]), np.exp(point[1])
        uncured = (1 - theta) * np.exp(-excess * arm.time)
        hazard = rate + excess * uncured / (theta + uncured)
        return -(np.log(theta + uncured) - rate * arm.time + arm.event * np.log(hazard)).sum()

    best = optimize.minimize(deviance, [0, -1], method="Nelder-Mead", options={"fatol": 1e-8})
    assert model.log_likelihood == pytest.approx(-best.fun, abs=1e-5)


def test_the_cured_remain_when_the_others_hazard_overflows():
    with np.errstate(all="ignore"):
        found = LIFETIMES["cure_gengamma"].log_survival(
            np.array([1e3]), 0.0, 0.0, -5.0, np.array(9.0)
        )
    assert np.exp(found) == pytest.approx(0.5)
