"""The workbook of a whole comparison, recalculated by LibreOffice under each of its switches."""

import io
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy import stats

from elicitation_core import Judgement, fit
from elicitation_core.survival.fitted import ANALYSES
from elicitation_core.survival.indirect import HazardRatio
from elicitation_core.survival.joint_selection import JointAnalysis
from elicitation_core.survival.selection import Analysis
from elicitation_core.survival.waning import waned
from shelf_workshop.demo import colon
from shelf_workshop.documents import economic_workbook
from shelf_workshop.documents.exports.options import curve_request
from shelf_workshop.workshop.queries.curve_set import CurvePair, EndpointPair, IndirectCurve, Waning
from shelf_workshop.workshop.questions.implications import Beliefs
from shelf_workshop.workshop.questions.quantities import Quantity
from shelf_workshop.workshop.questions.scales import PROPORTION
from tests.appraisal import Appraisal
from tests.documents.spreadsheets import MAIN, Book, recalculated
from tests.documents.test_economic_workbook import (
    HORIZON,
    RIO,
    TABLE,
    arm,
    assert_agrees,
    curve,
    in_python,
    made,
    selecting,
)

MODELS = "joint_weibull", "joint_spline_odds_3", "joint_gengamma", "joint_gompertz", "cure_weibull"
RATIOS = [HazardRatio(estimate=e, lower=0.7 * e, upper=e / 0.7) for e in (0.3, 0.2)]
UTILITY = fit(Judgement([0.6, 0.7, 0.75], [0.25, 0.5, 0.75], 0, 1), "beta").distribution


def analysis(kind, name, rio):
    among = ["weibull", "lnorm", "cure_weibull"]
    return Analysis(arm(kind, name), rio, 7, HORIZON, "years", background=TABLE, among=among)


@cache
def every_switch():
    """Return the request and the workbook for two arms and an indirect comparator.

    The treated arm's overall survival, recurrence-free survival and time on treatment are curves 1
    to 3, the control's are 4 to 6, and the indirect comparator's first two are 7 and 8.
    """
    beliefs = {
        "overall": (RIO, stats.beta(45, 55)),
        "recurrence_free": (stats.beta(10, 28), stats.beta(42, 58)),
    }
    control, treated = [], []
    for kind, rios in beliefs.items():
        both = map(analysis, [kind] * 2, (colon.CONTROL, colon.TREATED), rios)
        for found, each, name in zip(
            (control, treated), JointAnalysis(*both).arms, "CT", strict=True
        ):
            found.append(curve(each, *MODELS, kind=kind, arm=name))
    for found, name in ((control, "C"), (treated, "T")):
        # Longer than it could be, so that each cap has an effect.
        on = analysis("overall", colon.TREATED, stats.beta(44, 56))
        found.append(curve(on, "lnorm", kind="on_treatment", arm=name))
    utility = Quantity.model_construct(id="u", name="Utility", scale=PROPORTION)
    return made(
        [*treated, *control],
        cycle=0.4,
        beliefs=Beliefs({"u": utility}, [], {"u": UTILITY}, {}, {}),
        pairs=[EndpointPair(own[i], own[0], 0.8) for own in (treated, control) for i in (1, 2)],
        comparisons=[CurvePair(control[i], treated[i], 0.7) for i in (0, 1)],
        wanings=[Waning(treated[0], control[0], 5, 9.5)],
        indirect=[IndirectCurve("n", control[i], treated[i], RATIOS[i]) for i in (0, 1)],
        indirect_names={"n": "Levamisole"},
    )


def expected_survival(request, models, draw, kind, waning="No", cap="No", stop=np.inf):
    """Return the eight curves, from each modelled curve's own survival."""
    curves, years = request.rows.among.curves, request.times(request.rows.among.curves[0])
    own = [in_python(request, *pair, draw, kind) for pair in zip(curves, models, strict=True)]
    if waning == "Yes":
        own[0] = waned(years, own[0], own[3], 5, 9.5)
    found = [np.minimum(own[i], own[i - i % 3]) for i in range(6)]
    if cap == "Yes":
        assert (found[2] > found[1] + 0.01).any()
        found[2] = np.minimum(found[2], found[1])
    found[2] = found[2] * (years.round(9) < stop)
    population = np.diff(TABLE.log_survival(years))
    for each, reference in zip(request.rows.among.indirect, found[3:5], strict=True):
        ratio = request.rows.ratios(each)[draw - 1] if draw else each.ratio.estimate
        logs = np.minimum(ratio * np.diff(np.log(reference.clip(1e-300))), population)
        found.append(np.exp(np.append(0, logs.cumsum())))
    found[7] = np.minimum(found[7], found[6])
    return np.array(found)


def areas(survival, years, rate):
    return np.column_stack([np.trapezoid(survival * r**-years, years) for r in (1, 1 + rate)])


def gains(by_curve):
    return np.array([by_curve[i] - by_curve[j] for i, j in ((0, 3), (1, 4), (0, 6), (1, 7))])


def pairs_named(book, name, numbers):
    return np.array([[book.value(f"{d}{name}_{i}") for d in ("", "discounted_")] for i in numbers])


def test_every_result_agrees_with_python_under_every_switch(tmp_path):
    request, book = every_switch()
    curves, cases, files = request.rows.among.curves, [], []
    years = request.times(curves[0])
    switches = [("No", "No", np.inf), ("Yes", "Yes", np.inf), ("Yes", "No", 2), ("No", "Yes", 4.9)]
    for i in range(9):
        model, draw, kind = MODELS[i % 5], 2 * i, ANALYSES[i % 3]
        waning, cap, stop = switches[i % 4]
        models = [model if model in each.models else each.usual for each in curves]
        inputs = {"waning": waning, "cap_at_progression_3": cap, "discount_rate": 0.06}
        inputs |= {"landmark_year_1": 4.3} | ({"stop_treatment_3": stop} if stop < 99 else {})
        files.append(selecting(book, curves, models, draw, kind, **inputs))
        cases.append((models, draw, kind, waning, cap, stop))
    for found, case in zip(recalculated(files, tmp_path), cases, strict=True):
        survival, draw, stop = expected_survival(request, *case), case[1], case[-1]
        assert pytest.approx(survival, abs=1e-8) == found.table("Survival")[:, 4:].T, case
        by_curve = areas(survival, years, 0.06)
        assert pytest.approx(by_curve, abs=1e-8) == pairs_named(found, "life_years", range(1, 9))
        assert pytest.approx(gains(by_curve), abs=1e-8) == pairs_named(found, "gain", range(1, 5))
        for part, whole in ((2, 1), (3, 1), (8, 7)):
            after = survival[whole - 1] - survival[part - 1]
            assert np.ravel(found.named(f"after_event_{part}")) == pytest.approx(after, abs=1e-8)
            assert np.ravel(found.named(f"dead_{part}")) == pytest.approx(
                1 - survival[whole - 1], abs=1e-8
            )
        landmarks = np.array([4.3, 2, 3, 5, 10, 20, 30, 40])
        for i in (1, 3, 8):
            alive = survival[i - 1] > 0
            at = np.exp(np.interp(landmarks, years[alive], np.log(survival[i - 1, alive])))
            at *= landmarks < (stop if i == 3 else np.inf)
            assert found.named(f"landmark_survival_{i}")[0] == pytest.approx(at, abs=1e-8)
        utility = request.rows.other("u")[draw - 1] if draw else UTILITY.ppf(0.5)
        assert found.value("quantity_1") == pytest.approx(utility, abs=1e-12)


def test_the_stored_life_years_are_each_draws_and_are_summarised():
    request, book = every_switch()
    curves = request.rows.among.curves
    models, expected = [each.usual for each in curves], []
    for draw in range(1, 21):
        survival = expected_survival(request, models, draw, "calibrated")
        by_curve = areas(survival, request.times(curves[0]), 0.035)
        expected.append(np.vstack([gains(by_curve), by_curve]).ravel())
    assert np.array(book.named("life_years_by_draw")) == pytest.approx(np.array(expected), abs=1e-8)
    first = {row[0]: row[1] for row in book.rows("Life-years")}
    gain = np.array(expected)[:, 0]
    assert first["Summary"] == "Gain 1. Overall survival: T minus C: life-years"
    summary = [first[name] for name in ("Mean", "5th percentile", "Share of draws above zero")]
    assert summary == pytest.approx([gain.mean(), np.quantile(gain, 0.05), np.mean(gain > 0)])


def test_it_states_its_correlations_and_the_indirect_comparator():
    _, book = every_switch()
    assert "below their medians in 70% of draws" in book.said("Gain 1")
    assert "fitted jointly" in book.said("Gain 1") and "independently" in book.said("Gain 3")
    assert "hazard ratio of 0.30 (95% interval 0.21 to 0.43)" in book.said("Curve 7")


def test_every_fitted_model_has_its_matrices_even_if_excluded():
    request, book = every_switch()
    fits = request.rows.among.curves[0].analysis.models
    rows = [r for r in book.records("Models") if (r["Curve"], r["Fitted to"]) == (1, "Trial data")]
    assert len(rows) == sum(len(model.point) for model in fits.values())
    for name, label, status in (
        ("lnorm", "Log-normal", "Excluded"),
        ("joint_weibull", "Joint Weibull", "Base case"),
        ("cure_weibull", "Cure (Weibull)", "Carried forward"),
    ):
        own = [row for row in rows if row["Model"] == label]
        covariance, lower = (
            np.array([[row[f"{matrix} {j + 1}"] for j in range(len(own))] for row in own])
            for matrix in ("Covariance", "Cholesky")
        )
        assert {row["Status"] for row in own} == {status}
        assert {row["Parameter"]: row["Estimate"] for row in own} == fits[name].parameters
        assert covariance == pytest.approx(fits[name].transformed_covariance)
        assert lower == pytest.approx(np.linalg.cholesky(covariance))


def test_an_arms_models_share_their_stored_scores():
    own = Analysis(arm(), RIO, 7, HORIZON, "years")
    _, book = made([curve(own, *own.models)], n=200)
    assert len(book.records("Scores")) == 201


def test_unusual_settings_give_the_right_curve_or_a_reason(tmp_path):
    own = analysis("overall", colon.CONTROL, RIO)
    curves = [curve(own, "lnorm", "weibull")]
    request, book = made(curves, cycle=2.5, all_bayesian=False)
    files = [
        selecting(book, curves, ["lnorm"], 3, "bayesian"),
        book.setting(value_to_try_1=0.123),
        selecting(book, curves, ["weibull"], 3, "bayesian"),
        book.setting(model_choice_1="No such model"),
        book.setting(draw=21),
    ]
    long_cycles, tried, *refused = recalculated(files, tmp_path)
    assert_agrees(long_cycles, request, ["lnorm"], 3, "bayesian")
    assert tried.control("Curve 1.")[1][3:5] == pytest.approx([0.123, 0.123], abs=1e-8)
    for found in refused:
        assert found.cells[found.names["life_years_1"]].findtext(f"{MAIN}v") == "#N/A"
    assert "Include the Bayesian analysis" in refused[0].control("Curve 1.")[1][8]
    assert "base-case model only" in book.said("Not available")
    assert "Choose a model" in refused[1].control("Curve 1.")[1][8]


def test_it_opens_with_the_fitted_analysis_if_the_experts_conflict_with_a_trial():
    own = analysis("overall", colon.CONTROL, RIO)
    request, book = made(
        [curve(own, "lnorm"), curve(replace(own, rio=stats.beta(90, 10)), "lnorm", name="high")]
    )
    assert_agrees(book, request, ["lnorm", "lnorm"], 0, "fitted")
    assert "opens with the fitted analysis" in book.said("Analysis")
    assert "Curve 2 has no calibrated analysis" in book.said("Not available")


@pytest.mark.soak
@pytest.mark.parametrize("kind", ANALYSES)
def test_every_model_of_the_whole_appraisal_agrees_with_python(kind, store, tmp_path):
    meeting = Appraisal.concluded(store)
    among = meeting.workshop.curve_set(meeting.state.seat("facilitator"))
    options = {"cycle": "6", "unit": "months", "n": "200", "all_bayesian": "1"}
    request = curve_request(among, options)
    economic_workbook.write(request, out := io.BytesIO(), lambda _: None)
    book, curves = Book(out.getvalue()), among.curves
    cases = []
    for i in range(max(len(each.models) for each in curves)):
        own = [request.rows.models(each, kind) for each in curves]
        cases.append(([names[i % len(names)] for names in own], 6 * i))
    files = [selecting(book, curves, models, draw, kind) for models, draw in cases]
    for found, (models, draw) in zip(recalculated(files, tmp_path), cases, strict=True):
        own = {c: in_python(request, c, m, draw, kind) for c, m in zip(curves, models, strict=True)}
        for pair in among.pairs:
            own[pair.part] = np.minimum(own[pair.part], own[pair.whole])
        expected = np.array(list(own.values()))
        assert pytest.approx(expected, abs=1e-8) == found.table("Survival")[:, 4:].T, (models, draw)
