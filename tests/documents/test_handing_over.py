"""An appraisal's curves leave the workshop paired, and alike in every file."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import elicitation_core as ec
from elicitation_core.survival.fitted import ANALYSES
from elicitation_core.survival.indirect import HazardRatio
from shelf_workshop.demo import colon
from shelf_workshop.documents.exports import EXPORTS, download, write_export
from shelf_workshop.workshop.commands import comparators, data, relating, setup
from shelf_workshop.workshop.queries import trial_evidence
from shelf_workshop.workshop.questions.comparisons import TrialArm
from shelf_workshop.workshop.questions.relations import Correlated
from shelf_workshop.workshop.questions.scales import PROPORTION
from shelf_workshop.workshop.service.store import Store
from tests.appraisal import LIFE_TABLE, Appraisal
from tests.documents.spreadsheets import Book
from tests.meeting import AGREEING

OS, RFS = "overall", "recurrence_free"


@pytest.fixture(scope="module")
def done(tmp_path_factory):
    store = Store(tmp_path_factory.mktemp("sessions"))
    meeting = Appraisal.prepared(store, subgroups=("",), experts=2)
    meeting.lead(data.set_life_table(LIFE_TABLE))
    meeting.until("record")
    meeting.choose_models(meeting.cell(OS), 15)
    meeting.choose_models(meeting.cell(RFS), 20)
    yield meeting
    store.close()


def get(meeting, name, **options):
    return download(name, meeting.workshop, meeting.state.seat("recorder"), options)


def among(meeting):
    return meeting.workshop.curve_set(meeting.state.seat("recorder"))


def table(meeting, name, **options):
    return pd.read_csv(io.BytesIO(get(meeting, name, cycle="1", n="300", **options)[1]))


def test_endpoints_never_cross_and_stay_paired_whichever_models_are_used(done):
    part, whole, correlation, _ = among(done).pairs[0]
    draws = table(done, "draws.csv").query("draw > 0")
    for own, under in ((part.usual, whole.usual), (list(part.models)[-1], list(whole.models)[-1])):
        free = table(done, "curves.csv", quantity=part.quantity.id, model=own, under=under)
        alive = table(done, "curves.csv", quantity=whole.quantity.id, model=under)
        assert (free <= alive).all(axis=None)
        assert stats.spearmanr(free["7"], alive["7"]).statistic > correlation - 0.1
        rows = draws[(draws.quantity == whole.quantity.name) & (draws.model == whole.models[under])]
        assert rows.rio_value.to_numpy() == pytest.approx(alive["7"], abs=1e-7)
    assert set(draws.time_unit) == {"years"}


@pytest.mark.parametrize("kind", ANALYSES)
def test_the_csv_files_and_the_workbook_have_the_same_draws_in_each_analysis(done, kind):
    found, asked = among(done), {"analysis": kind}
    curve = found.pairs[0].whole
    number = found.curves.index(curve) + 1
    alive = table(done, "curves.csv", quantity=curve.quantity.id, model=curve.usual, **asked)
    book = Book(get(done, "workbook.xlsx", cycle="1", n="300", **asked)[1])
    assert book.value("analysis") == kind.capitalize()
    stored = np.array(book.named("life_years_by_draw"))[:, -8:][:, 2 * number - 2]
    assert stored == pytest.approx(np.trapezoid(alive.iloc[:, 1:17]), abs=1e-6)

    # Before the end of follow-up, and at ages when few die of other causes, a curve is its model.
    draws = table(done, "draws.csv", **asked).query(f"draw > 0 and curve == {number}")
    assert set(draws.analysis) == {kind} and draws.k.notna().all() == (kind == "calibrated")
    rows = draws[draws.model == "Log-normal"]
    alive = table(done, "curves.csv", quantity=curve.quantity.id, model="lnorm", **asked)
    expected = stats.norm.sf(np.log(3), rows.meanlog, np.exp(rows["log(sdlog)"]))
    assert alive["3"].to_numpy() == pytest.approx(expected, abs=1e-7)


def test_a_joint_models_rows_in_the_csv_are_each_arms_own(done):
    pair = among(done).comparisons[0]
    draws = table(done, "draws.csv").query("draw > 0 and model == 'Joint spline (odds, 2 knots)'")
    control, treated = (draws[draws.quantity == curve.quantity.name] for curve in pair[:2])
    assert len(control) == 300
    apart = treated.gamma0.to_numpy() - control.gamma0.to_numpy()
    assert apart == pytest.approx(treated.effect.to_numpy(), abs=1e-12)


def test_the_workbook_says_what_it_holds_and_assumes(done):
    name, content = get(done, "workbook.xlsx", cycle="6", unit="months", n="50", seed="4")
    book = Book(content)
    assert (name, book.said("Random seed"), book.said("Notice")) == (
        "workbook.xlsx",
        "4",
        "Fictional example",
    )
    assert "is 15 years. The recorded horizons differ" in book.said("Horizon")
    assert f"{colon.TREATED} minus {colon.CONTROL}" in book.said("Gain 1")
    assert "assumed to be independent" in book.said("Gain 1")
    assert "from the trial" in book.said("Capping")
    assert book.table("Survival").shape == (31, 4 + 4)


def test_a_correlation_that_the_trial_lacks_is_said_to_be_assumed(done, monkeypatch):
    for digest, facts in done.state.datasets.items():
        monkeypatch.setitem(
            done.state.datasets, digest, facts.model_copy(update={"correlations": {}})
        )
    asked = {"cycle": "5", "n": "50", "correlation": "0.4"}
    assert "0.4 (assumed" in Book(get(done, "workbook.xlsx", **asked)[1]).said("Capping")
    assert b"0.4 (assumed" in get(done, "draws.csv", **asked)[1]
    part = among(done).pairs[0].part
    name, _ = get(done, "curves.csv", quantity=part.quantity.id, model=part.usual, **asked)
    assert "assumed-correlation-0.4" in name
    with pytest.raises(ec.InputError, match="between −1 and 1"):
        get(done, "draws.csv", correlation="2")


@pytest.mark.parametrize("name", [name for name in EXPORTS if EXPORTS[name].is_large])
def test_a_long_export_tells_its_progress_and_one_too_long_is_refused(done, name):
    curve, shares = among(done).curves[0], []
    asked = {"quantity": curve.quantity.id, "model": curve.usual, "n": "600"}
    write_export(
        name, done.workshop, done.state.seat("recorder"), asked, io.BytesIO(), shares.append
    )
    assert shares == sorted(shares) and 0.5 < shares[-1] <= 1
    with pytest.raises(ec.InputError, match="can hold"):
        get(done, name, **asked | {"n": "100000"})


@pytest.mark.parametrize("reason", ["earlier release", "out of date"])
def test_a_choice_that_must_be_recorded_again_gives_no_curves(done, monkeypatch, reason):
    quantity = done.cell(OS)
    choices = done.state.elicitations[quantity].choices
    model = choices[0].with_curves[0]
    without_base = {model: choices[0].draws[model].model_copy(update={"base": None})}
    change = {"basis": "x"} if reason == "out of date" else {"draws": without_base}
    monkeypatch.setitem(choices, 0, choices[0].model_copy(update=change))
    with pytest.raises(ec.InputError, match=reason):
        get(done, "curves.csv", quantity=quantity, model=model, n="5")
    assert reason in Book(get(done, "workbook.xlsx", cycle="5", n="50")[1]).said("Left out")
    assert table(done, "draws.csv").curve.nunique() == 3


def test_exported_curves_are_those_of_the_python_interface(meeting):
    meeting.until("record").choose_models(meeting.standard)
    asked = {"quantity": meeting.standard, "model": "exp", "cycle": "10", "n": "50", "seed": "3"}
    header, *rows = get(meeting, "curves.csv", **asked)[1].decode().splitlines()
    times = np.array(header.split(",")[1:], float)
    assert (times[1], times[-1]) == (10, 1830)
    findings = meeting.session().quantities[0]
    arm, rio = (
        trial_evidence.arm(meeting.state, findings.quantity.survival),
        findings.result.proposal.distribution,
    )
    expected = ec.survival_draws(arm, rio, 250, times, "exp", n=50, seed=3).survival
    # The same parameters and elicited values, which an export pairs with other curves' in its way.
    found, columns = np.loadtxt(rows, delimiter=",")[:, 1:], np.isin(times, [50, 250])
    assert np.sort(found[:, columns].T) == pytest.approx(np.sort(expected[:, columns].T), abs=1e-8)


def test_other_quantities_and_indirect_comparators_reach_the_workbook(meeting):
    meeting.lead(setup.define_quantity(PROPORTION, "Utility", "After progression."))
    utility, standard = meeting.state.order[-1], meeting.standard
    meeting.lead(relating.relate(Correlated(name="Both", inputs=(standard, utility))))
    meeting.values_for = lambda _: [0.85]
    survival = meeting.state.elicitations[standard].quantity.survival
    control = TrialArm(trial=meeting.trial, arm=survival.arm)
    ratios = {survival.dataset: HazardRatio(estimate=0.9, lower=0.75, upper=1.08)}
    meeting.lead(comparators.name_comparator(meeting.trial, control))
    meeting.lead(comparators.set_indirect_comparator("Third", control, ratios, "An NMA."))
    meeting.until("individual")
    for expert, values in zip(meeting.experts, AGREEING, strict=True):
        meeting.submit(expert, utility, values)
    meeting.until("record").choose_models(standard)
    asked = {"cycle": "250", "n": "2000"}
    book = Book(get(meeting, "workbook.xlsx", **asked)[1])
    assert book.control("Gain 2. ")[1][0].endswith("test minus Third")
    assert book.value("hazard_ratio_3") == 0.9
    agreed = among(meeting).beliefs.marginals[utility]
    median, *drawn = (row["Quantity 1. Utility"] for row in book.records("Other quantities"))
    assert [median, np.median(drawn)] == pytest.approx([agreed.ppf(0.5)] * 2, abs=1e-3)
    model = among(meeting).find(standard, 0).usual
    content = get(meeting, "curves.csv", quantity=standard, model=model, **asked)[1]
    alive = pd.read_csv(io.BytesIO(content))["250"]
    concordance = np.mean((alive > alive.median()) == (np.array(drawn) > median))
    assert concordance == pytest.approx(0.85, abs=0.025)


def test_the_bayesian_analysis_of_every_model_is_included_on_request(done):
    for asked, is_whole in (({}, False), ({"all_bayesian": "1"}, True)):
        book = Book(get(done, "workbook.xlsx", cycle="5", n="10", **asked)[1])
        assert ("base-case model only" not in book.said("Not available")) == is_whole
    with pytest.raises(ec.InputError, match="must be one of fitted, calibrated, bayesian"):
        get(done, "workbook.xlsx", analysis="other")
