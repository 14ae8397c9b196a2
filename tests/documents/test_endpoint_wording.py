"""Every caption and file of an appraisal says which endpoint, arm and subgroup it is about."""

import io
import re
import zipfile

import pandas as pd
import pytest

from shelf_workshop.demo import colon
from shelf_workshop.documents.document import Exhibit
from shelf_workshop.documents.exports import download
from shelf_workshop.documents.file_names import slug
from shelf_workshop.documents.sections.dossier import dossier
from shelf_workshop.documents.sections.record import record
from shelf_workshop.workshop.commands import data, relating, setup
from shelf_workshop.workshop.meeting.lessons import other_outcomes
from shelf_workshop.workshop.questions.challenges import challenges
from shelf_workshop.workshop.questions.endpoints import Endpoint
from shelf_workshop.workshop.questions.quantities import Survival
from shelf_workshop.workshop.service.store import Store
from tests.appraisal import Appraisal
from tests.meeting import NAMES, Meeting, typed


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    store = Store(tmp_path_factory.mktemp("appraisal"))
    m = Appraisal.prepared(store, experts=2).until("record")
    m.lead(data.waive_life_table("It is a test."))
    m.choose_models(m.cell("recurrence_free", colon.TREATED), horizon=20)
    yield m
    store.close()


def exhibits(document):
    return [block for block in document.blocks if isinstance(block, Exhibit)]


def test_a_caption_that_names_an_arm_names_its_endpoint_and_subgroup(finished):
    both = exhibits(record(finished.session())) + exhibits(dossier(finished.view()))
    captions = [e.caption for e in both if re.search("observation|levamisole", e.caption)]
    assert len(captions) > 100
    for caption in captions:
        assert "positive nodes" in caption
        assert re.search("Overall survival|Alive at|ecurrence-free", caption), caption


def test_every_file_has_a_name_of_its_own_that_says_what_it_is_about(finished):
    def get(name, **options):
        return download(name, finished.workshop, finished.state.seat("facilitator"), options)

    free = finished.cell("recurrence_free", colon.TREATED)
    cell = "alive-and-recurrence-free-at-7-years-levamisole-and-5-fu-up-to-4-positive-nodes"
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
    for exhibit in exhibits(record(m.session())) + exhibits(dossier(m.view())):
        if re.search("treatment .*\\((observation|levamisole)", exhibit.caption):
            table = (
                (chart := exhibit.content).table if exhibit.kind == "Figure" else exhibit.content
            )
            words += [exhibit.caption, *table.header, *(row[0] for row in table.rows)]
            words += [chart.summary, chart.x.title, chart.y.title] if table is not chart else []
    quantity = m.state.quantities[0]
    high = quantity.method.read(typed((60, 80, 85, 90, 99)), quantity.scale).require()
    words += challenges(high, quantity, m.state.evidence_for(quantity), {}).values()
    m.lead(relating.add_later_times(m.standard, [8]))
    words += [m.relation("series").name, *(q.definition for q in m.state.quantities)]
    assert len(words) > 200
    assert [w for w in words if re.search("(?i)alive|surviv|dying|still still", w)] == []
    assert "“still on treatment”" in other_outcomes("hazard", m.state.quantities)
