"""A population's spread, and between-study heterogeneity."""

import numpy as np
import pytest
from scipy import stats

from elicitation_core import InputError, Judgement, fit
from elicitation_core.distributions.heterogeneity import heterogeneity_prior
from elicitation_core.distributions.precision import fit_precision


def test_the_precision_matches_shelfs_fitprecision():
    found = fit_precision(0.4, 0.2, [0.1, 0.3]).parameters
    precisions = (stats.norm.ppf([0.6, 0.8]) / 0.2) ** 2
    ours = stats.gamma(found["shape"], scale=1 / found["rate"])
    assert ours.cdf(precisions) == pytest.approx([0.05, 0.95], abs=1e-12)
    # SHELF's figures miss those two probabilities in the fifth decimal, so four digits can agree.
    assert found == pytest.approx({"shape": 2.2707, "rate": 0.29235}, rel=1e-4)


@pytest.mark.parametrize("shares", [(0.1, 0.3), (0.001, 0.499), (0.3, 0.301)])
@pytest.mark.parametrize(("value", "log"), [(5e4, False), (40.001, False), (90, True)])
def test_the_populations_at_its_percentiles_have_the_shares_that_were_judged(shares, value, log):
    sd = fit_precision(40, value, shares, log=log).ppf([0.05, 0.95]) ** -0.5
    population = stats.lognorm(sd, scale=40) if log else stats.norm(40, sd)
    assert population.cdf(value) - 0.5 == pytest.approx(shares, rel=1e-4)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ((1, 1, [0.1, 0.3]), "above or below the median"),
        ((1, 2, [0.1, 0.5]), "below 50%"),
        ((1, 2, [0.3, 0.3 + 1e-9]), "so close together"),
        ((1, 2, [0.3, 0.1]), "increasing order"),
        ((1, -2, [0.1, 0.3], (0.05, 0.95), True), "above 0"),
    ],
)
def test_an_impossible_spread_is_refused(arguments, said):
    with pytest.raises(InputError, match=said):
        fit_precision(*arguments)


@pytest.mark.parametrize(
    ("family", "tau", "parameters"),
    [
        ("gamma", stats.gamma(2, scale=1 / 6), [2, 6]),
        ("lognormal", stats.lognorm(0.7, scale=np.exp(-1.2)), [-1.2, 0.7]),
    ],
)
def test_a_known_distribution_for_tau_is_recovered_from_the_ratio(family, tau, parameters):
    levels = np.arange(1, 2000) / 2000
    ratios = np.exp(3.92 * tau.ppf(levels))
    found = heterogeneity_prior(fit(Judgement(ratios, levels, 1, 2 * ratios[-1]), "histogram"))
    assert found.prior.family == family and found.largest_miss < 1e-6
    assert list(found.prior.parameters.values()) == pytest.approx(parameters, rel=1e-5)
    expected = np.diff(tau.cdf([0, 0.1, 0.5, 1, np.inf]))
    assert list(found.chances.values()) == pytest.approx(expected, abs=1e-5)


def test_a_ratio_that_could_be_below_1_is_refused():
    with pytest.raises(InputError, match="cannot be below 1"):
        heterogeneity_prior(fit(Judgement([2, 5], [0.25, 0.75]), "normal"))
