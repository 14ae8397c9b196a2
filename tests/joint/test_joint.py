import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, stats

import elicitation_core as ec
from elicitation_core.joint.formulas import Formula
from elicitation_core.survival.population import LifeTable
from tests.figures import VETERAN, reference

REFERENCE = reference("multivariate")


def betas(case):
    return [
        ec.fit(ec.Judgement(m["values"], m["probs"], m["lower"], m["upper"]), "beta")
        for m in case["marginals"]
    ]


@pytest.mark.parametrize("case", REFERENCE["dirichlet"])
def test_dirichlets_match_shelf(case):
    # R's own betas are used, since its optimiser stops short in the fourth digit.
    theirs = [ec.Dirichlet((m["shape1"], m["shape2"])).marginals[0] for m in case["marginals"]]
    for method, alpha in case["dirichlet_parameters"].items():
        assert ec.fit_dirichlet(theirs, method).alpha == pytest.approx(alpha, rel=1e-9)
        assert ec.fit_dirichlet(betas(case), method).alpha == pytest.approx(alpha, rel=1e-3)


def test_a_share_on_its_own_limits_is_refitted_on_0_to_1():
    narrow = ec.fit(ec.Judgement([0.08, 0.1, 0.12], [0.25, 0.5, 0.75], 0.03, 0.15), "beta")
    assert sum(ec.fit_dirichlet([narrow] * 10).alpha) == pytest.approx(101, abs=1)


@pytest.mark.parametrize("case", REFERENCE["copula"])
def test_copulas_match_shelf(case):
    if case["positive_definite"]:
        copula = ec.gaussian_copula(betas(case), case["concordance"])
        assert copula.correlation == pytest.approx(np.array(case["correlation_exact"]))
        return
    with pytest.raises(ec.IncoherentError, match="above 80% and below 100%, not 20%") as refusal:
        ec.gaussian_copula(betas(case), case["concordance"])
    nearest = refusal.value.nearest
    assert np.linalg.eigvalsh(ec.gaussian_copula(betas(case), nearest).correlation)[0] > 0
    assert np.abs(nearest - case["concordance"]).max() < 0.25


def test_a_product_of_betas_has_its_closed_form():
    found = ec.derive("(1 - eta) × psi", {"eta": stats.beta(3, 2), "psi": stats.beta(5, 4)})
    assert stats.kstest(found.samples, stats.beta(2, 7).cdf).statistic < 0.01
    assert list(found.swings) == ["eta", "psi"]


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("(1 - a) * c", r"“c” is not one of the symbols, a and η: \(1 - a\) \* ▸c"),
        ("η + * a", r"η \+ ▸\* a"),
        ("(1 - a", "brackets"),
        ("2a", "to multiply: 2▸a"),
        ("a (1 - a)", r"Use \* to multiply"),
        ("0,5 * a", "decimal point"),
        ("a.real", "Use numbers"),
        ("a # η", "a ▸# η"),
        ("min(a)", "two values"),
        ("a + " * 60 + "a", "200 characters"),
        ("9 ^ 9 ^ 9 * a", "has no value"),
        ("log(a - 1)", "has no value"),
    ],
)
def test_a_bad_formula_is_refused_at_its_place(formula, message):
    with pytest.raises(ec.InputError, match=message):
        Formula(formula, ["a", "η"])({"a": 0.5, "η": 0.5})


def test_a_caret_is_a_power_with_the_usual_precedence():
    assert Formula("-2 * a^2 + 1e-1", ["a"])({"a": 3}) == pytest.approx(-17.9)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(
    st.lists(st.sampled_from([*"a0.5+-*/^(), _e\x00j", "max", "exp", " if ", " not "]), max_size=9)
)
def test_any_formula_gives_a_number_or_a_refusal(parts):
    try:
        value = Formula("".join(parts), ["a"])({"a": 0.5})
    except ec.InputError:
        return
    assert np.isfinite(value)


@settings(derandomize=True)
@given(st.lists(st.floats(0, 1 / 7), min_size=1, max_size=7))
def test_a_hundred_patients_add_up_and_are_each_within_one(shares):
    counts = list(ec.hundred_patients(dict(zip("abcdefg", shares, strict=False))).values())
    assert sum(counts) == 100
    assert all(abs(n - 100 * share) < 1 for n, share in zip(counts, shares, strict=False))


def test_extension_along_a_normal_gives_the_normal_marginal():
    given = stats.norm(10, 2).rvs(40_000, random_state=1)
    found = ec.extend_along(given, [(y, stats.norm(1 + 2 * y, 3)) for y in (8, 10, 13)])
    assert stats.kstest(found, stats.norm(21, 5).cdf).statistic < 0.01


def test_extension_over_cases_gives_the_mixture():
    _, found = ec.extend_over_cases([stats.norm(0), stats.norm(3)], [0.3, 0.7])
    mixture = 0.3 * stats.norm.cdf(2) + 0.7 * stats.norm.cdf(-1)
    assert np.mean(found < 2) == pytest.approx(mixture, abs=0.001)


def test_survival_at_several_times_never_rises():
    first, then = stats.beta(4, 6), stats.beta(6, 3)
    drawn = ec.survival_at_times([first, then, then])
    assert (np.diff(drawn) <= 0).all()
    exact, _ = integrate.quad(lambda s: first.pdf(s) * then.cdf(0.25 / s), 0, 1)
    assert np.mean(drawn[:, 1] < 0.25) == pytest.approx(exact, abs=0.01)


def test_a_bounded_dirichlet_and_its_marginals_match_integration():
    bounded = ec.Dirichlet((4, 14, 18), bounds=((0, 0.15), (0, 1), (0, 1)))
    drawn, (first, second, _) = bounded.rvs(50_000, 1), bounded.marginals
    assert drawn.shape == (50_000, 3)
    assert drawn[:, 0].max() <= 0.15 == first.support[1]
    assert drawn.sum(axis=1) == pytest.approx(1)
    # Given the first share x, the second is 1 − x times a beta(14, 18).
    own, values = stats.beta(4, 32), np.linspace(0.15, 0.65, 11)
    exact = [
        own.expect(lambda x, y=y: stats.beta.cdf(y / (1 - x), 14, 18), ub=0.15, conditional=True)
        for y in values
    ]
    assert first.cdf(0.1) == pytest.approx(own.cdf(0.1) / own.cdf(0.15))
    assert second.cdf(values) == pytest.approx(exact, abs=0.003)
    assert (drawn[:, 1, None] <= values).mean(axis=0) == pytest.approx(exact, abs=0.006)
    assert None not in ec.snippets(second).values()


def test_shares_that_their_bounds_rule_out_are_refused():
    with pytest.raises(ec.InputError, match="very unlikely to add up to 100%"):
        ec.Dirichlet((5, 5), bounds=((0, 0.3), (0, 0.6))).rvs(10)


@pytest.mark.parametrize("model", ["weibull", "gamma", "lnorm"])
def test_drawn_curves_honour_every_time(model):
    arm, rio = ec.read_survival(VETERAN)["standard"].cut(150), stats.beta(6, 45)
    later = [(400, stats.beta(8, 12)), (800, stats.beta(3, 9))]
    table = LifeTable(source="Flat", first_age=0, rates={"male": [0.02] * 100})
    background = ec.Background(table, ec.Cohort.of([60], ["male"]), "days")
    times = np.arange(0, 1001, 5)
    curves = ec.survival_draws(
        arm, rio, 250, times, model, 4000, later=later, background=background
    ).survival
    assert (np.diff(curves) <= 0).all()
    first, second, third = (curves[:, time // 5] for time in (250, 400, 800))
    for drawn, belief in zip(
        (first, second / first, third / second), (rio, *dict(later).values()), strict=True
    ):
        assert stats.kstest(drawn, belief.cdf).statistic < 0.001
