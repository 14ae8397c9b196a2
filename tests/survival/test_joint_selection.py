"""Choosing models for two arms together, and the Bayesian analysis of a joint model."""

import numpy as np
import pytest
from scipy import optimize, stats

import elicitation_core as ec
from elicitation_core.survival.joint_selection import JointAnalysis, proposed_base_cases
from tests.survival.trials import OBSERVATION, TREATED, colon

ARMS = colon(OBSERVATION), colon(TREATED)
BELIEFS = stats.beta(14, 22), stats.beta(18, 18)


@pytest.fixture(scope="module")
def arms():
    alone = (
        ec.Analysis(arm, rio, 10, 25, "years", among="all")
        for arm, rio in zip(ARMS, BELIEFS, strict=True)
    )
    return JointAnalysis(*alone).arms


def test_a_joint_model_is_a_candidate_in_both_arms_with_one_verdict(arms):
    first, second = (arm.appraisal for arm in arms)
    assert len(first.of_kind("joint")) == 16
    for name in first.of_kind("joint"):
        assert first.candidates[name].proposed == second.candidates[name].proposed
    assert first.label("joint_lnorm") == "Joint log-normal"
    fit = ec.fit_joint_models(*ARMS, ["lnorm"])["lnorm"]
    for appraisal, arm in ((first, fit.comparator), (second, fit.intervention)):
        assert appraisal.best_estimate("joint_lnorm").survival(10) == pytest.approx(
            arm.survival(10)
        )


def test_the_proposal_is_the_shared_family_with_the_lowest_total_aic(arms):
    carried = ["weibull", "lnorm", "joint_lnorm", "joint_weibull"]
    separate = [ec.fit_survival_models(arm) for arm in ARMS]
    totals = {name: sum(fits[name].aic for fits in separate) for name in carried[:2]}
    joint = ec.fit_joint_models(*ARMS, carried[:2])
    totals |= {f"joint_{name}": fit.aic for name, fit in joint.items()}
    assert proposed_base_cases(arms, [carried, carried]) == [min(totals, key=totals.get)] * 2
    assert proposed_base_cases(arms, [["lnorm", "exp"], ["llogis", "exp"]]) == ["exp", "exp"]
    assert proposed_base_cases(arms, [["lnorm"], ["llogis"]]) == ["lnorm", "llogis"]


def test_the_joint_bayesian_fit_matches_a_direct_search(arms):
    def objective(point):
        shape, total = np.exp(point[0]), 0
        for arm, belief, scale in zip(ARMS, BELIEFS, np.exp(point[1:]), strict=True):
            weibull = stats.weibull_min(shape, scale=scale)
            total += np.where(arm.event, weibull.logpdf(arm.time), weibull.logsf(arm.time)).sum()
            total += belief.logpdf(weibull.sf(10))
        return -total

    options = {"xatol": 1e-7, "fatol": 1e-10}
    best = optimize.minimize(objective, [0.3, 2, 2], method="Nelder-Mead", options=options).x
    expected = np.exp(-((10 / np.exp(best[1:])) ** np.exp(best[0])))
    found = [arm.base_case("joint_weibull", "bayesian").at([10])[0, 0] for arm in arms]
    assert found == pytest.approx(expected, abs=1e-5)
    assert abs(found[0] - arms[0].models["joint_weibull"].survival(10)) > 0.02
