"""Sample sizes against published figures, and assurance against trials that are simulated."""

import numpy as np
import pytest
from scipy import stats

import elicitation_core as ec
from elicitation_core.sizing.typed import standard_input

TRIALS, Z = 20_000, stats.norm.ppf(0.975)


def test_mcnemars_sizes():
    assert ec.mcnemar_sample_size(0.20, 0.05, alpha=0.05, power=0.8) == pytest.approx(
        84.8, abs=0.05
    )
    sizes = ec.mcnemar_sample_size([0.15, 0.05, 0.1], [0.05, 0.15, 0.1])
    assert sizes == pytest.approx([154.6, 154.6, np.inf], abs=0.05)


def test_the_other_sizes_match_the_textbooks():
    # R's power.prop.test(p1 = 0.5, p2 = 0.75, power = 0.9), and power.t.test with delta = 1.
    assert ec.size_trial("proportions", 0.75, 0.5, power=0.9).at_medians == pytest.approx(
        76.7, abs=0.05
    )
    assert ec.size_trial("means", 1, 1, power=0.9).at_medians == pytest.approx(22.02, abs=0.05)
    # Schoenfeld: a hazard ratio of 0.7 needs 247 events for 80% power.
    treated = 0.4**0.7
    events = ec.size_trial("logrank", treated, 0.4).at_medians * (2 - treated - 0.4)
    assert np.ceil(events) == 247


def test_the_example_of_alhussain_and_oakley():
    rng = np.random.default_rng(1)
    effect = rng.normal(0.4, 0.15 / stats.norm.ppf(0.75), 400_000)
    spread = rng.gamma(2.2707, 1 / 0.29235, effect.size) ** -0.5
    trial = ec.size_trial("means", effect, spread, no_effect=0.5)
    assert trial.assurance(20) == pytest.approx(0.356, abs=0.001)
    assert trial.ceiling == pytest.approx(0.5 * stats.norm.cdf(0.4 / 0.2224) + 0.0125, abs=0.001)
    assert trial.assurance(1e9) == pytest.approx(trial.ceiling, abs=1e-4)


def mcnemar(rng, n, p, q):
    new, old, _ = rng.multinomial(n, np.column_stack([p, q, 1 - p - q])).T
    return (new - old) / np.sqrt(np.maximum(new + old, 1)) > Z


def proportions(rng, n, p, q):
    a, b = rng.binomial(n, p), rng.binomial(n, q)
    mean = (a + b) / (2 * n)
    return (a - b) / np.sqrt(2 * n * mean * (1 - mean)) > Z


def means(rng, n, difference, spread):
    a, b = rng.normal(size=(2, n, len(spread))) * spread
    test = stats.ttest_ind(a + difference, b)
    return (test.pvalue < 0.05) & (test.statistic > 0)


def logrank(rng, n, treated, control):
    # Exponential times, in units of the follow-up.
    rates = -np.log(np.repeat([treated, control], n, axis=0))
    times = rng.exponential(1 / rates)
    order = times.argsort(axis=0)
    is_treated, dies = order < n, np.take_along_axis(times, order, axis=0) < 1
    share = np.cumsum(is_treated[::-1], axis=0)[::-1] / np.arange(2 * n, 0, -1)[:, None]
    spared = (dies * (share - is_treated)).sum(axis=0)
    return spared / np.sqrt((dies * share * (1 - share)).sum(axis=0)) > Z


@pytest.mark.parametrize(
    ("simulate", "n", "first", "second"),
    [
        (mcnemar, 120, stats.beta(8, 40), stats.beta(4, 60)),
        (proportions, 150, stats.beta(26, 24), stats.beta(40, 60)),
        (mcnemar, 15, stats.beta(20, 20), stats.beta(2, 60)),
        (mcnemar, 900, stats.beta(30, 160), stats.beta(28, 200)),
        (proportions, 25, stats.beta(36, 14), stats.beta(40, 60)),
        (proportions, 800, stats.beta(92, 108), stats.beta(400, 600)),
        (means, 12, stats.norm(4, 3), stats.gamma(16, scale=0.25)),
        (logrank, 100, stats.beta(22, 18), stats.beta(24, 36)),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_assurance_is_the_share_of_simulated_trials_that_succeed(simulate, n, first, second):
    rng = np.random.default_rng(2)
    a, b = first.rvs(TRIALS, rng), second.rvs(TRIALS, rng)
    nothing = np.zeros(TRIALS) if simulate is means else b
    won = simulate(rng, n, np.where(rng.random(TRIALS) < 0.2, nothing, a), b)
    trial = ec.size_trial(simulate.__name__, a, b, no_effect=0.2)
    assert 0.3 < won.mean() < 0.7
    # Three standard errors of the simulation.
    assert trial.assurance(n) == pytest.approx(won.mean(), abs=0.011)


def test_a_lower_value_can_be_the_better():
    worse, better = (
        ec.size_trial("proportions", 0.2, 0.3, higher_is_better=way) for way in (True, False)
    )
    assert (worse.at_medians, worse.ceiling, better.ceiling) == (np.inf, 0, 1)
    assert better.assurance(better.at_medians) == pytest.approx(0.8, abs=0.01)
    size = better.size_for(0.9)
    assert (
        better.assurance(size - 1) < 0.9 <= better.assurance(size) and worse.size_for(0.5) == np.inf
    )


@pytest.mark.parametrize(
    ("given", "options", "cause"),
    [
        (("paired", 0.2, 0.1), {}, "one of mcnemar"),
        (("mcnemar", 0.7, 0.6), {}, "not the sensitivities"),
        (("proportions", [0.9, 1.1], 0.5), {}, "outside 0% to 100% in 50.0% of draws"),
        (("means", 1, [1, 0]), {}, "above 0"),
        (("means", [1, 2, 3], [1, 2]), {}, "as many draws"),
        (("logrank", np.nan, 0.5), {}, "finite"),
        (("means", 1, 1), {"power": 80}, "below 100%"),
    ],
)
def test_bad_input_is_named(given, options, cause):
    with pytest.raises(ec.InputError, match=cause):
        ec.size_trial(*given, **options)


def test_a_hazard_ratio_gives_schoenfelds_size():
    events = 4 * (1.959964 + 0.841621) ** 2 / np.log(0.7) ** 2
    trial = ec.size_trial("hazard_ratio", 0.7, 0.4)
    assert trial.at_medians == pytest.approx(events / (2 - 0.4 - 0.4**0.7), rel=1e-6)
    assert trial.assurance(trial.at_medians) == pytest.approx(0.8, abs=0.002)
    assert not trial.is_worse and ec.size_trial("hazard_ratio", 1.2, 0.4).is_worse
    assert not ec.size_trial("hazard_ratio", np.linspace(0.81, 1.2, 100), 0.4).is_worse
    with pytest.raises(ec.InputError, match="hazard ratio is zero or negative"):
        ec.size_trial("hazard_ratio", [-0.1, 0.7], 0.4)


@pytest.mark.parametrize(
    ("typed", "is_proportion", "stored"),
    [
        *((typed, True, "40%") for typed in ("40%", "40 %", "40", "0.4", "0,4", ".40")),
        ("0.5%", True, "0.5%"),
        ("12,5", True, "12.5%"),
        ("1,000", False, "1000"),
        ("£1,250", False, "1250"),
        ("−2,5", False, "-2.5"),
        ("1 - a", True, "1 - a"),
    ],
)
def test_an_input_can_be_typed_as_in_any_other_form(typed, is_proportion, stored):
    assert standard_input(typed, is_proportion) == stored


@pytest.mark.parametrize(("typed", "is_proportion"), [("1", True), ("1,250", False)])
def test_an_input_that_could_mean_two_things_is_asked_about(typed, is_proportion):
    with pytest.raises(ec.InputError, match="could mean"):
        standard_input(typed, is_proportion)
