"""The workbook's formulas, recalculated by LibreOffice, against the curves that Python draws."""

import io
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy import stats

from elicitation_core.survival.background import Background
from elicitation_core.survival.catalogue import LIFETIMES, label_of
from elicitation_core.survival.curve_table import CurveTable
from elicitation_core.survival.fitted import ANALYSES
from elicitation_core.survival.own_model import OwnCurves
from elicitation_core.survival.population import Cohort
from elicitation_core.survival.selection import Analysis
from elicitation_core.survival.unaided import UnaidedAnalysis
from shelf_workshop.demo import colon
from shelf_workshop.documents import economic_workbook
from shelf_workshop.documents.curve_files import CurveRequest
from shelf_workshop.documents.economic_workbook.model_formulas import FORMS, formula_of
from shelf_workshop.documents.writers.excel import as_written
from shelf_workshop.presentation.handing_over import ANALYSIS_NAMES
from shelf_workshop.workshop.queries.curve_rows import CurveRows
from shelf_workshop.workshop.queries.curve_set import CurveSet, ExportedCurve
from shelf_workshop.workshop.questions.endpoints import Endpoint
from shelf_workshop.workshop.questions.quantities import Quantity, Survival
from tests.appraisal import LIFE_TABLE
from tests.documents.spreadsheets import MAIN, Book, recalculated

COHORT = Cohort.of([52, 61, 70], ["male", "female", "male"])
TABLE = Background(LIFE_TABLE, COHORT, "years", smr=1.3)
RIO, HORIZON, CYCLE = stats.beta(12, 28), 40, 0.8


@cache
def arm(kind="recurrence_free", name=colon.CONTROL, end=4):
    part = next(p for p in colon.trial() if p.endpoint.kind == kind and not p.subgroup)
    return part.arms[name].cut(end)


def curve(analysis, *models, name="q", kind=None, arm="A"):
    survival = Survival(
        dataset="d",
        arm=arm,
        time_unit=analysis.time_unit,
        target=analysis.target,
        endpoint=Endpoint(kind=kind) if kind else None,
    )
    quantity = Quantity.model_construct(
        id=f"{name} {kind} {arm} {models}", name=name, survival=survival
    )
    return ExportedCurve(quantity, analysis, {model: label(analysis, model) for model in models})


def label(analysis, model):
    if model in analysis.own:
        return analysis.own[model].label
    return label_of(model)


def made(curves, n=20, cycle=CYCLE, all_bayesian=True, **ties):
    assert len({each.key for each in curves}) == len(curves)
    rows = CurveRows(CurveSet(curves, **ties), n, 1)
    request = CurveRequest(rows, cycle, "years", all_bayesian=all_bayesian)
    economic_workbook.write(request, out := io.BytesIO(), lambda _: None)
    return request, Book(out.getvalue())


def selecting(book, curves, models, draw, kind="calibrated", **more):
    inputs = {"draw": draw, "analysis": ANALYSIS_NAMES[kind], **more}
    for i, (each, model) in enumerate(zip(curves, models, strict=True), 1):
        inputs[f"model_choice_{i}"] = as_written(each.models[model])
    return book.setting(**inputs)


def in_python(request, each, model, draw, kind="calibrated"):
    curves = request.rows.of(each, model, kind) if draw else each.analysis.base_case(model, kind)
    return curves.take(np.array([max(draw - 1, 0)])).at(request.times(each))[0]


def assert_agrees(found, request, models, draw, kind="calibrated"):
    """Each curve is Python's or, if Python has none, is an error that Control explains."""
    for i, (each, model) in enumerate(zip(request.rows.among.curves, models, strict=True), 1):
        column = np.ravel(found.named(f"survival_{i}"))
        if refusal := request.rows.refusal(each, model, kind):
            assert found.cells[found.names[f"life_years_{i}"]].findtext(f"{MAIN}v") == "#N/A"
            assert refusal in found.value(f"status_{i}")
        else:
            expected = in_python(request, each, model, draw, kind)
            assert column == pytest.approx(expected, abs=1e-8, rel=0), (i, model, draw, kind)


def every_model(data, rio):
    """Each model, with and without a life table. Each curve carries another model as well."""
    names, curves, models = list(LIFETIMES), [], []
    for background in (None, TABLE):
        analysis = Analysis(data, rio, 7, HORIZON, "years", background=background, among="all")
        fitted = [name for name in names if name in analysis.models]
        about = "with a life table" if background else "without"
        curves += [curve(analysis, fitted[i - 5], m, name=about) for i, m in enumerate(fitted)]
        models += fitted
    return curves, models


def every_kind_of_curve():
    usual = {"horizon": HORIZON, "time_unit": "years", "background": TABLE}
    later = (12, stats.beta(10, 14)), (20, stats.beta(4, 14))
    times = np.linspace(0, HORIZON, 30)
    table = CurveTable.of(
        times, *(np.exp(-np.multiply.outer(r, times**0.7)) for r in (0.25, [0.2, 0.3]))
    )
    own = {
        "own1": OwnCurves(label="=1*?", table=table, has_other_causes=False),
        "own2": OwnCurves(label="<r>2</r> two", table=table, has_other_causes=True),
    }
    own["own3"] = own["own1"].model_copy(update={"label": "<r>3</r>"})
    uploads = Analysis(arm(), RIO, 7, own=own, **usual)
    cure = ["weibull", "cure_weibull"]
    months = Background(LIFE_TABLE, COHORT, "months")
    in_months = type(arm())(arm().time * 12, arm().event)
    analyses = {
        "later": Analysis(arm(), RIO, 7, later=later, among=cure, **usual),
        "conditional": Analysis(
            arm(), stats.beta(14, 12), 7, conditional=True, among=cure, **usual
        ),
        "given": Analysis(arm(), stats.beta(12, 24), 7, given=1, among=cure, **usual),
        "unaided": UnaidedAnalysis.of(arm(), target=3, among=cure, **usual),
        "months": Analysis(in_months, RIO, 84, 600, "months", background=months, among=cure),
    }
    curves = [curve(a, *order, name=k) for k, a in analyses.items() for order in (cure, cure[::-1])]
    curves += [
        curve(uploads, *order) for order in (("exp", "own2", "own1"), ("own1", "own2"), ("own3",))
    ]
    curves.append(curve(uploads, "own1", "lnorm"))
    return curves, [list(each.models)[-1] for each in curves]


def hard_cases():
    """Generalised gammas on both sides of Q = 0, and tails in which 1 − P has no digits left."""
    points = [("gengamma", [0.5, 0.2, q]) for q in (0, 1e-4, -0.0099, 0.0101, -0.0101, 0.3, -4, 6)]
    points += [("gengamma", [0.5, -2.2, q]) for q in (0.009, -0.009, 0.02, -0.02, 0.1)]
    points += [("gamma", [4, 3.5]), ("gamma", [-2, -3]), ("lnorm", [0.5, -3.2])]
    points += [("gompertz", [shape, -1]) for shape in (0, 1e-9, -3)] + [("gompertz", [8, -11])]
    curves = []
    for name, point in points:
        analysis = Analysis(
            arm(), stats.beta(4, 120), 7, HORIZON, "years", background=TABLE, among=[name]
        )
        fit = analysis.models[name]
        analysis.models[name] = replace(
            fit, point=np.array(point, float), covariance=fit.covariance / 1e6
        )
        curves.append(curve(analysis, name, name=str(point)))
    return curves, [name for name, _ in points]


def test_every_model_has_a_formula():
    for lifetime in LIFETIMES.values():
        assert set(formula_of(lifetime).forms) <= FORMS.keys()


def test_recalculated_it_agrees_with_python_for_every_model_and_kind_of_curve(tmp_path):
    cases, files = [], []
    fitted = every_model(arm(), RIO)
    assert fitted[1] == 2 * list(LIFETIMES)
    settings = [(0, "calibrated"), (20, "calibrated"), (7, "fitted"), (13, "bayesian")]
    for curves, models in (fitted, every_kind_of_curve(), hard_cases()):
        request, book = made(curves)
        # What is shown before any recalculation.
        assert_agrees(book, request, list(map(request.rows.usual, curves)), 0)
        for draw, kind in settings:
            cases.append((request, models, draw, kind))
            files.append(selecting(book, curves, models, draw, kind))
    for found, case in zip(recalculated(files, tmp_path), cases, strict=True):
        assert_agrees(found, *case)


@pytest.mark.soak
@pytest.mark.parametrize("kind", ["overall", "recurrence_free"])
@pytest.mark.parametrize("end", [1.5, 3, 5])
def test_many_draws_of_other_trials_agree_too(kind, end, tmp_path):
    curves, models = every_model(arm(kind, colon.TREATED, end), stats.beta(6, 14))
    request, book = made(curves, n=200)
    settings = [(draw, kind) for draw in range(0, 200, 33) for kind in ANALYSES]
    files = [selecting(book, curves, models, *setting) for setting in settings]
    for found, setting in zip(recalculated(files, tmp_path), settings, strict=True):
        assert_agrees(found, request, models, *setting)
