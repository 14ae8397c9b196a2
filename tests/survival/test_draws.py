import numpy as np
import pytest
from scipy import integrate, stats

import elicitation_core as ec
from elicitation_core.survival.draws import fit_beside
from tests.figures import VETERAN
from tests.survival.test_flexible_models import colon
from tests.survival.test_population import GOMPERTZ, constant

ARM = ec.read_survival(VETERAN)["standard"].cut(150)
TIMES = np.arange(0, 1001, 10.0)
AT_END, AT_T = 15, 25
RIO = stats.beta(5, 35)
COLON = colon("rfs").rescaled(365.25).cut(1000)
# Half are cured.
PLATEAU = ec.Arm([*np.linspace(0.01, 1, 200), *[5] * 200], [1] * 200 + [0] * 200)


def background(yearly_hazard):
    return ec.Background(constant(male=yearly_hazard), ec.Cohort.of([60], ["male"]), "days")


@pytest.mark.parametrize("model", fit_beside(background(0.3), ARM, ["standard", "spline"]))
def test_curves_have_rios_distribution_start_at_one_and_never_beat_the_life_table(model):
    curves = ec.survival_draws(ARM, RIO, 250, TIMES, model, background=background(0.3)).survival
    assert curves.shape == (10_000, len(TIMES))
    assert stats.kstest(curves[:, AT_T], RIO.cdf).statistic < 0.02
    assert np.all(curves[:, 0] == 1)
    assert np.all(np.diff(curves) <= 0)
    most = np.exp(-0.3 * 10 / 365.25) * curves[:, AT_END:-1]
    assert np.all(curves[:, AT_END + 1 :] <= most * (1 + 1e-9) + 1e-300)


def test_curves_follow_the_model_while_there_are_data_and_carry_its_error_to_the_target():
    model = ec.fit_survival_models(ARM)["weibull"]
    curves = ec.survival_draws(ARM, RIO, 250, TIMES).survival
    assert np.quantile(curves[:, 10], [0.05, 0.95]) == pytest.approx(model.interval(100), abs=0.004)
    rho = np.log(np.divide(*model.interval(150, 0.8))) / np.log(np.divide(*RIO.interval(0.8)))
    spearman = 6 / np.pi * np.arcsin(rho / 2)
    assert stats.spearmanr(curves[:, [AT_END, AT_T]]).statistic == pytest.approx(spearman, abs=0.03)


def test_the_multiplier_glides_from_one_to_k():
    draws = ec.survival_draws(ARM, RIO, 250, TIMES, "exp", n=50)
    rate = -np.log(draws.survival[:, 1:2]) / 10
    own, due = (
        rate * (TIMES[AT_END:] - 150),
        np.log(draws.survival[:, [AT_END]].T / draws.elicited).T,
    )
    glide = np.minimum(100 * rate, due) / 4
    early = glide * (1 - np.exp(-own / glide))
    k = (due - early[:, [10]]) / (own - early)[:, [10]]
    assert draws.factor == pytest.approx(k[:, 0], rel=1e-5)
    expected = draws.survival[:, [AT_END]] * np.exp(-early - k * (own - early))
    assert draws.survival[:, AT_END:] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("yearly", [None, 0.03])
@pytest.mark.parametrize("model", ["weibull", "spline_odds_1", "cure_lnorm"])
def test_the_hazard_jumps_neither_at_the_end_of_the_data_nor_at_t(model, yearly):
    times = [time + step for time in (1000, 2500) for step in (-1e-4, 0, 1e-4)]
    options = {"background": yearly and background(yearly), "later": [(4000, stats.beta(14, 8))]}
    curves = ec.survival_draws(COLON, stats.beta(40, 60), 2500, times, model, 500, **options)
    hazards = -np.diff(np.log(curves.survival))
    # A model whose hazard is below the population's must rise to it.
    above = hazards[:, 0] > 1e-4 * (yearly or 0) / 365
    assert above.mean() > 0.9
    for before in (0, 3):
        ratios = hazards[above, before + 1] / hazards[above, before]
        assert np.quantile(ratios, [0.02, 0.98]) == pytest.approx(1, abs=0.005)


def test_a_seed_gives_the_same_curves_at_any_cycle_length():
    fine, coarse = (ec.survival_draws(ARM, RIO, 250, t, n=100, seed=7) for t in (TIMES, TIMES[::5]))
    assert np.array_equal(fine.survival[:, ::5], coarse.survival)
    assert not np.array_equal(
        ec.survival_draws(ARM, RIO, 250, TIMES, n=100).survival, fine.survival
    )


def test_swaps_keep_both_distributions_before_any_curve_is_redrawn():
    close = stats.beta(90, 310)
    curves = ec.survival_draws(ARM, close, 250, TIMES, "exp", n=4000)
    loose = ec.survival_draws(ARM, stats.beta(5, 500), 250, TIMES, "exp", n=4000)
    single = ec.survival_draws(ARM, stats.beta(900, 3000), 250, TIMES, "exp", n=4000)
    assert (loose.swapped, loose.redrawn) == (0, 0)
    assert curves.swapped > 2 * curves.redrawn
    assert stats.kstest(curves.survival[:, AT_T], close.cdf).statistic < 0.0003 + curves.floored
    # With nearly one value for every curve, no swap serves the lowest curves.
    assert single.redrawn == pytest.approx(np.mean(loose.survival[:, AT_END] < 0.22), abs=0.02)
    assert stats.kstest(single.survival[:, AT_T], stats.beta(900, 3000).cdf).statistic < 0.0003


def test_a_few_values_beyond_every_curve_are_capped_and_a_true_conflict_refused():
    def beyond(share):
        return stats.rv_histogram(([100 - share, 0, share], [0.05, 0.15, 0.9, 1]), density=False)

    assert ec.survival_draws(ARM, beyond(2), 250, TIMES).floored == pytest.approx(0.02)
    few = (ec.survival_draws(ARM, beyond(2), 250, TIMES, n=20, seed=seed) for seed in range(10))
    assert {curves.floored for curves in few} == {0, 0.05}
    with pytest.raises(ec.InputError, match=r"4\.0% of its probabilistic samples fall short"):
        ec.survival_draws(ARM, beyond(4), 250, TIMES)
    with pytest.raises(ec.InputError, match="more survivors than the trial allows"):
        ec.survival_draws(ARM, beyond(6), 250, TIMES)
    with pytest.raises(ec.InputError, match="the trial and the life table"):
        ec.survival_draws(ARM, RIO, 250, TIMES, background=background(4))
    with pytest.raises(ec.InputError, match="more survivors than the trial allows"):
        ec.Analysis(ARM, stats.beta(20, 30), 250, horizon=1000, time_unit="days").summary("weibull")


def test_the_conditional_quantity_keeps_rios_distribution_and_has_its_own_band():
    rio = stats.beta(8, 12)
    curves = ec.survival_draws(ARM, rio, 250, TIMES, conditional=True).survival
    assert stats.kstest(curves[:, AT_T] / curves[:, AT_END], rio.cdf).statistic < 0.02
    band = ec.scenario_test(ARM, 100, 150, 250, conditional=True)
    rates = 12 / 1249 * np.exp(stats.norm.ppf([0.975, 0.025]) / np.sqrt(12))
    assert [band.lower, band.upper] == pytest.approx(np.exp(-100 * rates))


def analysis(**options):
    return ec.Analysis(
        ARM, **{"rio": RIO, "target": 250, "horizon": 3650, "time_unit": "days", **options}
    )


def test_restricted_means_match_numerical_integration():
    found = analysis()

    def discounted(time, model, rate):
        return model.survival(time) / (1 + rate) ** (time / 365.25)

    for name, model in found.models.items():
        candidate = found.appraisal.candidates[name]
        for mean, rate in ((candidate.mean, 0), (candidate.discounted_mean, 0.035)):
            area, _ = integrate.quad(discounted, 0, 3650, (model, rate))
            assert mean.centre == pytest.approx(area, rel=1e-5)
            assert mean.lower < area < mean.upper


def steps(found):
    return {name: c.proposed and c.proposed.step for name, c in found.appraisal.candidates.items()}


def test_each_step_proposes_its_own_exclusions():
    assert not any(steps(analysis(view="uncertain", rio=stats.beta(7, 30))).values())
    falling = analysis(view="decrease", rio=stats.beta(8, 30))
    assert (steps(falling)["exp"], steps(falling)["lnorm"]) == (2, None)
    assert set(steps(analysis(rio=stats.beta(5, 500))).values()) == {3}
    peaked = ec.Arm(stats.weibull_min(3, scale=100).ppf(np.linspace(0.01, 0.99, 99)), [1] * 99)
    assert steps(ec.Analysis(peaked.cut(100), RIO, 130, 200, "days"))["exp"] == 1


def test_the_residual_hazard_takes_off_the_populations():
    total, residual = (
        analysis(residual=flag, background=background(1)).appraisal.candidates["exp"].hazards[0]
        for flag in (False, True)
    )
    assert total - residual == pytest.approx(1 / 365.25)
    with pytest.raises(ec.InputError, match="Add a life table"):
        analysis(residual=True, view="increase")


def test_a_unit_of_time_is_known_and_is_the_same_for_the_background():
    with pytest.raises(ec.InputError, match="in years and its background in days"):
        analysis(time_unit="years", background=background(0.1))
    with pytest.raises(ec.InputError, match="years, not “year”"):
        analysis(time_unit="year")
    with pytest.raises(ec.InputError, match="years, not “year”"):
        ec.Background(constant(male=0.1), ec.Cohort.of([60], ["male"]), "year")


@pytest.mark.parametrize("yearly", [2, 5])
def test_a_fitted_models_hazard_is_never_below_the_populations(yearly):
    found = analysis(background=background(yearly))
    rate = max(ARM.events / ARM.time.sum(), yearly / 365.25)
    candidate = found.appraisal.candidates["exp"]
    assert candidate.mean.centre == pytest.approx(-np.expm1(-3650 * rate) / rate, rel=1e-5)
    assert candidate.below_population == (yearly == 5)
    assert found.base_case("exp", "fitted").at([250])[0] == pytest.approx(np.exp(-250 * rate))


def test_the_floor_takes_over_where_a_falling_hazard_meets_the_populations():
    found = ec.Analysis(COLON, RIO, 2500, 14_610, "days", background=background(0.08))
    model = found.models["lnorm"]

    def hazard(day):
        return max(float(model.hazard(day)), 0.08 / 365.25)

    expected = np.exp(-integrate.quad(hazard, 0, 14_610, limit=200)[0])
    assert expected < 0.9 * model.survival(14_610)
    assert found.base_case("lnorm", "fitted").at([14_610])[0] == pytest.approx(expected, rel=0.02)
    weekly = found.base_case("lnorm", "fitted").at(np.linspace(0, 14_610, 2088))[0]
    assert weekly[-1] == pytest.approx(expected, rel=1e-3)


def test_a_refusal_names_the_model_and_blames_the_experts_only_for_a_true_conflict():
    with pytest.raises(ec.InputError, match=r"than the trial allows.*the Exponential model"):
        analysis(rio=stats.beta(20, 30)).curves("exp")
    with pytest.raises(ec.InputError, match=r"^This model cannot reach.*Exponential"):
        ec.survival_draws(PLATEAU, stats.beta(2000, 2000), 10, [0, 10], "exp", 1000)


def test_on_a_plateau_the_cure_models_give_curves_and_one_is_proposed():
    rio = stats.beta(470, 530)
    population = ec.Background(constant(male=0.004), ec.Cohort.of([40], ["male"]), "years")
    for beside in (None, population):
        found = ec.Analysis(PLATEAU, rio, 10, 40, "years", among="all", background=beside)
        assert found.conflict is None
        for name in found.appraisal.of_kind("cure"):
            at_t = found.curves(name, 1000).at([10])[:, 0]
            assert stats.kstest(at_t, rio.cdf).statistic < 0.002, name
        assert found.appraisal.of_kind("cure")[0] in found.appraisal.short_list


def test_the_base_case_is_the_best_fit_through_the_median():
    found = analysis(background=background(0.3), among="all")
    for name in ("weibull", "spline_hazard_1"):
        expected = [*found.models[name].survival([100, 150]), RIO.median()]
        assert found.base_case(name).at([100, 150, 250])[0] == pytest.approx(expected)
    rio, beside = stats.beta(40, 60), background(0.03)
    found = ec.Analysis(COLON, rio, 2500, 9000, "days", background=beside, among="cure")
    cure = found.models["cure_lnorm"].survival(500) * np.exp(-0.03 * 500 / 365.25)
    assert found.base_case("cure_lnorm").at([500, 2500])[0] == pytest.approx([cure, rio.median()])


def test_nothing_that_follows_from_calibration_excludes_a_model():
    # On a true plateau the cure model has almost no hazard left, so its multiplier is very large.
    found = ec.Analysis(PLATEAU, stats.beta(96, 104), 10, 30, "years", among="all")
    assert found.appraisal.remaining == ["cure_gompertz"]
    assert found.summary("cure_gompertz").factor.centre > 4
    # More than seven pass, with nearly one mean once they are calibrated.
    alike = analysis(among="all", rio=stats.beta(7, 30)).appraisal
    assert len(alike.remaining) > 7


def test_two_arms_drawn_with_one_seed_are_independent():
    first, second = (
        ec.survival_draws(arm.cut(150), RIO, 250, [100, 250]).survival
        for arm in ec.read_survival(VETERAN).values()
    )
    assert np.abs(np.corrcoef(first.T, second.T)[:2, 2:]).max() < 0.04


def test_bayesian_packages_get_a_beta_on_0_to_1_and_the_error_of_getting_it():
    exact = ec.fit(ec.Judgement(stats.beta(4, 6).ppf([0.25, 0.75]), [0.25, 0.75], 0, 1), "beta")
    shifted = ec.fit(ec.Judgement([0.08, 0.1, 0.12], [0.25, 0.5, 0.75], 0.03, 0.15), "beta")
    assert ec.for_survextrap(exact, 150, 250).rows == [(150, 250, 10, 4)]
    table = ec.for_expertsurv(ec.linear_pool([exact, shifted], [3, 1]))
    (_, first, a, b, _), (_, second, c, d, _) = table.rows
    assert (first, second, a, b) == pytest.approx((0.75, 0.25, 4, 6))
    values = np.linspace(0, 0.3, 3001)
    worst = np.abs(stats.beta.cdf(values, c, d) - shifted.cdf(values)).max() / 4
    assert table.error == pytest.approx(worst, rel=0.1)


def beta(a, b):
    return ec.fit(ec.Judgement(stats.beta(a, b).ppf([0.25, 0.75]), [0.25, 0.75], 0, 1), "beta")


@pytest.mark.parametrize("shapes", [(0.5, 9.5), (9.5, 0.5), (0.3, 0.3)])
def test_survextrap_is_refused_a_rounding_that_distorts(shapes):
    with pytest.raises(ec.InputError, match="whole numbers of patients"):
        ec.for_survextrap(beta(*shapes), 150, 250)


@pytest.mark.parametrize("shapes", [(5.45, 35), (35, 5.45), (2.4, 60), (47.7, 899.5)])
def test_survextrap_gets_whole_numbers_that_keep_the_distribution(shapes):
    ((_, _, n, r),) = ec.for_survextrap(beta(*shapes), 150, 250).rows
    levels = np.linspace(0.01, 0.99, 99)
    assert stats.beta(r, n - r).cdf(stats.beta(*shapes).ppf(levels)) == pytest.approx(
        levels, abs=0.05
    )


@pytest.mark.parametrize("model", ["gamma", "gengamma"])
def test_curves_over_many_cycles_agree_with_those_over_few(model):
    times = np.arange(0, 3001, 5.0)
    many, few = (ec.survival_draws(ARM, RIO, 250, t, model, n=2000) for t in (times, times[::10]))
    assert many.survival[:, ::10] == pytest.approx(few.survival, abs=1e-8)


def test_birthdays_do_not_turn_a_falling_hazard_into_one_that_rises_again():
    ageing = ec.Background(GOMPERTZ, ec.Cohort.of([65], ["male"]), "years")
    found = ec.Analysis(
        colon(cut_years=3), stats.beta(40, 50), 6.05, 30, "years", background=ageing, among="cure"
    )
    assert found.appraisal.candidates["cure_lnorm"].shape == "falls"


def test_a_close_fit_that_the_experts_rule_out_does_not_take_the_others_with_it():
    arm, rio = colon("os", "levamisole and 5-FU", 3), stats.beta(40, 32)
    found = ec.Analysis(arm, rio, 7, 30, "years", among="all").appraisal
    assert found.candidates[found.by_fit[0]].proposed.step == 3
    gaps = [found.candidates[name].aic_gap for name in found.remaining]
    assert 5 < max(gaps) <= min(10, min(gaps) + 5)
