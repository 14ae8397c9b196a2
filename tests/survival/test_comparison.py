"""Two arms compared, against R's survival package, lifelines and simulation."""

import numpy as np
import pandas as pd
import pytest
from lifelines import CoxPHFitter
from lifelines.statistics import logrank_test

from elicitation_core import Arm, InputError
from elicitation_core.survival.comparison import ArmComparison, compare_arms
from shelf_workshop.demo import colon
from tests.figures import DATASETS, reference

R = reference("comparison")


def figures(found):
    return [found.hazard_ratio, *found.interval, found.logrank_p, found.proportional_hazards_p]


def in_r(case):
    return [case["hazard_ratio"], *case["interval95"], case["logrank_p"]]


def weighted_arms(scale=1):
    table = pd.read_csv(DATASETS["weighted_sim"])
    return [Arm(t.time, t.event, scale * t.weights) for _, t in table.groupby("treatment")]


@pytest.mark.parametrize("case", R["proportional_hazards"], ids=lambda case: case["endpoint"])
def test_the_colon_trial_matches_coxph_survdiff_and_cox_zph(case):
    table, prefix = pd.read_csv(colon.FILE), case["endpoint"]
    rows = (table[table.arm == case[side]] for side in ("reference", "other"))
    found = compare_arms(*(Arm(t[f"{prefix}_days"], t[f"{prefix}_event"]) for t in rows))
    assert figures(found) == pytest.approx([*in_r(case), case["zph_km_p"]], rel=1e-7)
    assert ArmComparison.model_validate_json(found.model_dump_json()) == found


def test_heavy_ties_and_unequal_follow_up_match_lifelines():
    rng, x = np.random.default_rng(1), np.repeat([0, 1], 60)
    time = np.floor(rng.exponential(3 + 6 * x))
    table = pd.DataFrame({"time": time, "event": rng.random(120) < 0.8, "x": x})
    first, second = (Arm(t.time, t.event) for _, t in table.groupby("x"))
    found = compare_arms(first, second)
    cox = CoxPHFitter().fit(table, "time", "event", fit_options={"precision": 1e-12})
    limits = np.exp(cox.confidence_intervals_.loc["x"])
    logrank = logrank_test(first.time, second.time, first.event, second.event)
    assert figures(found)[:4] == pytest.approx(
        [cox.hazard_ratios_["x"], *limits, logrank.p_value], rel=1e-5
    )


@pytest.mark.parametrize("case", R["weighted_sim"], ids=["as given", "heavily tied"])
def test_weighted_arms_match_coxph_with_robust_variance(case):
    step = case["rounded_up_to"]
    arms = (
        Arm(np.ceil(arm.time / step) if step else arm.time, arm.event, arm.weight)
        for arm in weighted_arms()
    )
    assert figures(compare_arms(*arms))[:4] == pytest.approx(in_r(case), rel=1e-7)


@pytest.mark.parametrize("scale", [1e-6, 1000])
def test_the_scale_of_weights_changes_nothing(scale):
    found, usual = compare_arms(*weighted_arms(scale)), compare_arms(*weighted_arms())
    assert figures(found) == pytest.approx(figures(usual), rel=1e-8)


def test_swapping_the_arms_inverts_the_ratio_and_keeps_the_tests():
    ratio, low, high, *tests = figures(compare_arms(*weighted_arms()))
    swapped = compare_arms(*reversed(weighted_arms()))
    assert figures(swapped) == pytest.approx([1 / ratio, 1 / high, 1 / low, *tests])


def test_the_weighted_test_keeps_its_level_and_finds_hazards_that_cross():
    rng = np.random.default_rng(2)

    def arm(shape, scale):
        return Arm(scale * rng.weibull(shape, 200), np.ones(200), rng.gamma(2, size=200)).cut(1.5)

    found = [compare_arms(arm(1, 1), arm(1, 2)) for _ in range(400)]
    assert np.mean([f.proportional_hazards_p < 0.05 for f in found]) == pytest.approx(
        0.05, abs=0.03
    )
    assert np.mean([f.interval[0] < 0.5 < f.interval[1] for f in found]) == pytest.approx(
        0.95, abs=0.03
    )
    assert compare_arms(arm(0.7, 1), arm(2, 1)).proportional_hazards_p < 1e-4


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        (Arm([1, 2], [0, 0]), "arm has no events, so"),
        (Arm([1, 2], [1, 0], [0, 1]), "arm has no events, so"),
        (Arm([4, 5], [1, 1]), "zero or infinite"),
        (Arm([0.5, 0.7], [1, 1]), "zero or infinite"),
        (Arm([1, 1], [1, 0]), "at the same time"),
    ],
)
def test_arms_that_cannot_be_compared_are_refused_with_the_cause(other, cause):
    arms = [Arm([1, 2, 3], [1, 1, 0]), other]
    for pair in (arms, arms[::-1]):
        with pytest.raises(InputError, match=cause):
            compare_arms(*pair)
