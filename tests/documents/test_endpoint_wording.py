"""Every caption and file of an appraisal says which endpoint, arm and subgroup it is about."""

import io
import re
import zipfile

import pandas as pd
import pytest

from shelf_workshop.demo import colon
from shelf_workshop.documents.exports import download
from shelf_workshop.documents.file_names import slug
from shelf_workshop.documents.sections.dossier import dossier
from shelf_workshop.documents.sections.record import record
from shelf_workshop.workshop.commands import data, relating, setup
from shelf_workshop.workshop.meeting.lessons import other_outcomes
from shelf_workshop.workshop.queries import trial_evidence
from shelf_workshop.workshop.questions.challenges import challenges
from shelf_workshop.workshop.questions.endpoints import Endpoint
from shelf_workshop.workshop.questions.quantities import Survival
from shelf_workshop.workshop.service.store import Store
from tests.appraisal import Appraisal
from tests.meeting import NAMES, Meeting, tables_in, typed


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    store = Store(tmp_path_factory.mktemp("appraisal"))
    m = Appraisal.prepared(store, experts=2).until("record")
    m.lead(data.waive_life_table("It is a test."))
    m.choose_models(m.cell("recurrence_free", colon.TREATED), horizon=20)
    yield m
    store.close()


def test_an_exhibit_names_the_endpoint_arm_and_subgroup_of_each_of_its_parts(finished):
    session = finished.session()
    curves = {findings.quantity.id: findings.quantity.survival for findings in session.quantities}
    checked = 0
    for exhibit in [*record(session).exhibits, *dossier(finished.view()).exhibits]:
        band, content = "", exhibit.content
        for i, basis in enumerate(exhibit.bases):
            band = exhibit.bands.get(i, band)
            own = content.panels[i].title if exhibit.kind == "Figure" else content.rows[i][0]
            if len(basis.of) == 1:
                curve, named = curves[min(basis.of)], f"{exhibit.caption} {band} {own}"
                assert curve.arm in named and curve.subgroup in named, named
                assert curve.endpoint.name in named or curve.heading in named, named
                checked += 1
    assert checked > 300


def test_every_file_has_a_name_of_its_own_that_says_what_it_is_about(finished):
    def get(name, **options):
        return download(name, finished.workshop, finished.state.seat("facilitator"), options)

    free = finished.cell("recurrence_free", colon.TREATED)
    cell = "recurrence-free-survival-at-7-years-levamisole-and-5-fu-up-to-4-positive-nodes"
    assert get("judgements.csv", quantity=free, layout="quartiles")[0] == f"{cell}-judgements.csv"
    trials = {get("trial-confidential.csv", data=digest)[0] for digest in finished.state.datasets}
    assert len(trials) == 6
    assert len({slug(f"PD-L1 {sign} 1%") for sign in ("<", "≤", ">", "≥")}) == 4

    check = zipfile.ZipFile(io.BytesIO(get("bayesian.zip", quantity=free)[1])).read("check.txt")
    assert f"recurrence-free at 7 years ({colon.TREATED}, {colon.FEW})" in check.decode()
    draws = pd.read_csv(io.BytesIO(get("draws.csv", n="50")[1]))
    assert set(zip(draws.endpoint, draws.subgroup, strict=True)) == {
        ("Recurrence-free survival", colon.FEW)
    }
    results = pd.read_excel(io.BytesIO(get("results.xlsx")[1]), "Results", engine="calamine")
    assert len(results[["Endpoint", "Arm", "Subgroup"]].dropna().drop_duplicates()) == 8


def test_time_on_treatment_is_never_called_survival_or_being_alive(store):
    m = Meeting(store.create("Stopping", fictional=True))
    part = colon.trial()[0]._replace(endpoint=Endpoint(kind="on_treatment"))
    m.lead(data.add_trial("Trial", "years", part))
    for arm in part.arms:
        about = Survival(dataset=next(iter(m.state.datasets)), arm=arm, time_unit="years", target=5)
        m.lead(setup.define_quantity(about))
        m.lead(setup.choose_scenario(m.state.order[-1], 2))
    m.invite(NAMES[0])
    m.until("record").lead(data.waive_life_table("It is a test."))
    m.choose_models(m.standard, horizon=20)
    words = []
    for exhibit in [*record(m.session()).exhibits, *dossier(m.view()).exhibits]:
        if re.search("(?i)on treatment", exhibit.caption):
            words.append(exhibit.caption)
            for table in tables_in(exhibit):
                words += [*table.header, *(row[0] for row in table.rows)]
            for panel in exhibit.content.panels if exhibit.kind == "Figure" else ():
                words += [panel.chart.summary, panel.chart.x.title, panel.chart.y.title]
    quantity = m.state.quantities[0]
    high = quantity.method.read(typed((60, 80, 85, 90, 99)), quantity.scale).require()
    words += challenges(high, quantity, trial_evidence.evidence_for(m.state, quantity), {}).values()
    m.lead(relating.add_later_times(m.standard, [8]))
    words += [m.relation("series").name, *(q.definition for q in m.state.quantities)]
    assert len(words) > 200
    assert [w for w in words if re.search("(?i)alive|surviv|dying|still still", w)] == []
    assert "“still on treatment”" in other_outcomes("hazard", m.state.quantities)
