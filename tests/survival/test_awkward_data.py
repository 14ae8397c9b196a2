import numpy as np
import pytest
from scipy import optimize, stats

import elicitation_core as ec
from elicitation_core.survival import likelihood
from elicitation_core.survival.catalogue import LIFETIMES
from elicitation_core.survival.lifetime import NoFitError
from tests.survival.test_draws import ARM, RIO
from tests.survival.test_flexible_models import colon


def test_a_cure_model_is_refused_if_its_peak_is_below_the_plain_models():
    early = [0.529, 0.595, 0.646, 0.91, 1.145, 1.192, 1.199, 1.275, 1.302, 1.339]
    late = [1.417, 1.574, 1.622, 1.676, 1.693, 2.024, 2.192, 2.192, 3]
    weights = np.concatenate(
        [
            [0.11, 2.32, 0.01, 0.04, 0.12, 0.25, 0.1, 0.0, 0.48, 1.05],
            [0.01, 0.04, 0.25, 0.75, 0.09, 0.86, 0.01, 0.04, 2.81],
        ]
    )
    models = ec.fit_survival_models(ec.Arm(early + late, [1] * 18 + [0], weights), "all")
    assert "gengamma" in models
    assert "does not determine the cure" in models.failures["cure_gengamma"]


def test_an_excess_hazard_fit_finds_the_peak_at_which_late_deaths_have_other_causes():
    died = np.repeat([0.25, 0.5, 0.75, 1, 3.25, 3.5, 3.75], [2, 5, 9, 1, 2, 1, 1])
    alive = np.array([2, 2.5, 2.5, 2.5, 2.75, 3.5, 3.5, 4, 4])
    arm, expected = ec.Arm([*died, *alive], [1] * 21 + [0] * 9), 0.02

    def deviance(point):
        cured, uncured = point[0], stats.weibull_min(point[1], scale=point[2])
        left = [cured + (1 - cured) * uncured.sf(times) for times in (died, alive)]
        density = (1 - cured) * uncured.pdf(died) + expected * left[0]
        return -np.log(density).sum() - np.log(left[1]).sum()

    bounds = [(0.01, 0.99), (0.5, 8), (0.2, 5)]
    peaks = [optimize.minimize(deviance, [0.3, k, 1 / k**0.5], bounds=bounds) for k in (1, 4)]
    fit = ec.fit_survival_models(arm, "cure", expected_hazard=[expected] * 30)["cure_weibull"]
    assert peaks[0].fun > peaks[1].fun + 1
    assert fit.log_likelihood == pytest.approx(-peaks[1].fun, abs=1e-4)


def test_a_search_whose_curvature_overflows_is_no_fit():
    times = likelihood.Tally.of(np.array([0.5, 1]), np.ones(2))
    with np.errstate(all="ignore"), pytest.raises(NoFitError):
        likelihood.maximise(
            LIFETIMES["cure_gompertz"], likelihood.Sample(times, times), np.array([0.0, 1, 707])
        )


def test_the_models_share_one_reading_of_the_experts_quantiles():
    sizes = []

    class Counted:
        def ppf(self, levels):
            sizes.append(np.size(levels))
            return RIO.ppf(levels)

    analysis = ec.Analysis(ARM, Counted(), 250, 1000, "days")
    first, *_, again = (analysis.curves(name, 200) for name in ("exp", "lnorm", "exp"))
    assert sizes.count(200) == 1
    assert np.array_equal(first.elicited, again.elicited)


@pytest.mark.parametrize("model", ["cure_gamma", "cure_gengamma"])
def test_long_cure_curves_that_are_interpolated_match_those_computed_directly(model):
    times = np.linspace(0, 40, 2081)
    draws = ec.survival_draws(colon(cut_years=5), stats.beta(16, 26), 10, times, model, n=300)
    assert draws.survival[:, ::25] == pytest.approx(draws.at(times[::25]), abs=1e-9)
