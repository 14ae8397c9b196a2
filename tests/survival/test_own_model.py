import numpy as np
import pytest
from scipy import stats

import elicitation_core as ec
from elicitation_core.survival.curve_table import CurveTable
from elicitation_core.survival.own_model import OwnCurves
from tests.survival.test_flexible_models import colon
from tests.survival.test_population import constant

ARM, RIO, TIMES = colon(cut_years=3), stats.beta(36, 54), np.linspace(0, 30, 601)
LOGNORMAL = ec.fit_survival_models(ARM)["lnorm"]
POPULATION = ec.Background(constant(male=0.03), ec.Cohort.of([60], ["male"]), "years")


def analysis(survival, draws=None, has_other_causes=False, **options):
    table = CurveTable.of(TIMES, survival, draws)
    own = OwnCurves(label="Mine", table=table, has_other_causes=has_other_causes)
    settings = {"horizon": 30, "time_unit": "years", "among": ["lnorm"], "own": {"mine": own}}
    return ec.Analysis(ARM, RIO, 7, **settings | options)


def test_an_uploaded_copy_of_a_model_is_judged_and_bent_like_the_model():
    draws = np.exp(LOGNORMAL.log_survival(TIMES, LOGNORMAL.even_draws()[:512]))
    found = analysis(LOGNORMAL.survival(TIMES), draws, view="increase", background=POPULATION)
    mine, model = (found.appraisal.candidates[name] for name in ("mine", "lnorm"))
    assert (mine.shape, mine.proposed.step) == (model.shape, 2) == ("falls", model.proposed.step)
    assert mine.at_target.model_dump() == pytest.approx(model.at_target.model_dump(), abs=0.003)
    assert mine.mean.centre == pytest.approx(model.mean.centre, rel=1e-3)
    ours, theirs = (found.summary(name) for name in ("mine", "lnorm"))
    assert ours.mean.model_dump() == pytest.approx(theirs.mean.model_dump(), rel=0.005)


def test_a_curve_without_draws_takes_all_its_spread_from_the_experts():
    curves = analysis(LOGNORMAL.survival(TIMES)).curves("mine", 2000)
    early, at_t = curves.at([2, 7]).T
    assert early == pytest.approx(LOGNORMAL.survival(2), abs=1e-4)
    assert stats.kstest(at_t, RIO.cdf).statistic < 0.001
    assert abs(stats.spearmanr(np.arange(2000), at_t).statistic) < 0.1


def test_deaths_from_other_causes_are_counted_once():
    alone = LOGNORMAL.survival(TIMES)
    with_them = alone * np.exp(-0.03 * (TIMES - 3).clip(0))
    added, held = (
        analysis(curve, has_other_causes=curve is with_them, background=POPULATION)
        for curve in (alone, with_them)
    )
    means = [found.appraisal.candidates["mine"].mean.centre for found in (added, held)]
    hazards = np.maximum(-np.diff(np.log(alone)), 0.03 * np.diff(TIMES))
    floored = np.exp(-np.append(0, hazards.cumsum()))
    assert means == pytest.approx(np.trapezoid([floored, with_them], TIMES), rel=1e-3)
    assert held.base_case("mine").at([1, 3, 7])[0] == pytest.approx(
        [*LOGNORMAL.survival([1, 3]), RIO.median()], abs=2e-4
    )


def test_a_curve_that_misses_the_data_is_proposed_for_exclusion_and_a_short_one_refused():
    assert analysis(np.exp(-0.3 * TIMES)).appraisal.candidates["mine"].proposed.step == 1
    with pytest.raises(ec.InputError, match="“Mine” stops at 30 years"):
        analysis(LOGNORMAL.survival(TIMES), horizon=40)
