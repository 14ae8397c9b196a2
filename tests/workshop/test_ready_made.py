"""A parametric curve, a population's spread and heterogeneity, as relations in a workshop."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from elicitation_core import InputError
from elicitation_core.distributions.precision import fit_precision
from shelf_workshop.documents import marking
from shelf_workshop.documents.document import Document
from shelf_workshop.documents.exports import download
from shelf_workshop.documents.sections import relations as words
from shelf_workshop.presentation.relations import feedback
from shelf_workshop.workshop.commands import privacy, ready_made, relating, setup
from shelf_workshop.workshop.privacy.template import Template
from shelf_workshop.workshop.queries.disclosure import group_beliefs
from shelf_workshop.workshop.questions import relations as rel
from shelf_workshop.workshop.questions.asking.quantiles import QuantileMethod
from shelf_workshop.workshop.questions.scales import PROPORTION
from tests.documents.test_marking import charts_in, values_in
from tests.meeting import text_of, typed
from tests.ready_made import COMMANDS, ReadyMade


def exported(meeting, kind):
    options = {"relation": meeting.relation(kind).id}
    seat = meeting.state.seat("recorder")
    return pd.read_csv(
        io.BytesIO(download("joint-samples.csv", meeting.workshop, seat, options)[1])
    )


def section(session):
    words.write(document := Document("", ""), session)
    return document


def own(meeting, kind):
    view = meeting.view(meeting.experts[0])
    implied = view.own_beliefs(view.me).implied(meeting.relation(kind))
    return implied, feedback(meeting.relation(kind), implied, view.findings)


@pytest.mark.parametrize("protocol", ["SHELF", "IDEA"])
def test_the_samples_and_the_record_follow_from_the_results(store, protocol):
    meeting = ReadyMade.asking(store, *COMMANDS, protocol=protocol).until("record")
    curve = exported(meeting, "curve")
    weibull = stats.weibull_min(curve["shape"], scale=curve["scale"])
    assert weibull.sf(5) == pytest.approx(curve.iloc[:, 0] * curve.iloc[:, 1], abs=1e-6)
    assert weibull.sf(10) == pytest.approx(curve["Alive at 10 years"], abs=1e-9)
    assert weibull.median() == pytest.approx(curve["Median time"])

    share, sd = exported(meeting, "spread").to_numpy().T
    between = 0.5 - stats.norm(0.4, np.quantile(sd, [0.95, 0.05])).cdf(0.2)
    assert between == pytest.approx(np.quantile(share, [0.05, 0.95]), abs=1e-4)
    assert stats.spearmanr(share, sd).statistic == pytest.approx(-1)

    ratio, tau = exported(meeting, "heterogeneity").to_numpy().T
    assert tau == pytest.approx(np.log(ratio) / 3.92)
    text = text_of(section(meeting.session()))
    name, *both = re.search(r"tau ~ d(\w+)\(([-\d.]+), ([\d.]+)\)", text).groups()
    a, b = map(float, both)
    bugs = stats.gamma(a, scale=1 / b) if name == "gamma" else stats.lognorm(b**-0.5, 0, np.exp(a))
    stated = float(re.search(r"cumulative probability \| ([\d.]+)%", text)[1]) / 100
    assert stats.kstest(tau, bugs.cdf).statistic == pytest.approx(stated, abs=0.003)

    for quantity in meeting.state.order:
        meeting.lead(privacy.mark_confidential(quantity, True))
    marked, redacted = (marking.of_session(section, meeting.session(), r) for r in (False, True))
    assert len(values_in(marked)) > 50 and len(charts_in(marked)) == 9
    assert values_in(redacted) == set() and charts_in(redacted) == []
    assert not re.search("drug|remission|mmol|response", text_of(redacted))


def test_an_experts_spread_matches_shelfs_fitprecision(store):
    meeting = ReadyMade.asking(store, "spread")
    (asked,), method = meeting.state.quantities, QuantileMethod.at([0.05, 0.5, 0.95])
    about = asked.scale, asked.name, asked.definition, method
    meeting.lead(setup.define_quantity(*about, quantity=asked.id))
    meeting.until("individual").submit(meeting.experts[0], asked.id, typed((5, 10, 17, 30, 40)))
    implied, (_, (alike, varied)) = own(meeting, "spread")
    found = implied.summary.shape, implied.summary.rate
    assert found == tuple(fit_precision(0.4, 0.2, [0.1, 0.3]).parameters.values())
    median = stats.gamma(2.2707, scale=1 / 0.29235).median() ** -0.5
    assert implied.outputs[0].values[2] == pytest.approx(median, rel=1e-3)
    assert "30 in 100" in alike.summary and "10 in 100" in varied.summary


def test_a_gompertz_that_never_falls_to_a_half_says_so(store):
    meeting = ReadyMade.asking(store, "curve").until("individual")
    meeting.lead(ready_made.change_curve(meeting.relation("curve").id, "gompertz", 30))
    for quantity, values in zip(
        meeting.state.order, [(70, 78, 80, 82, 90), (85, 97, 99, 99.8, 100)], strict=True
    ):
        meeting.submit(meeting.experts[0], quantity, values)
    assert "probably stay alive for good" in own(meeting, "curve")[1].sentence


def test_a_curve_on_a_trial_shares_its_later_time_and_keeps_the_trials_curve_secret(meeting):
    with pytest.raises(InputError, match="First add a later time"):
        meeting.lead(ready_made.add_curve_through(meeting.standard))
    meeting.lead(relating.add_later_times(meeting.standard, [400]))
    meeting.lead(ready_made.add_curve_through(meeting.standard, "lnorm"))
    series, curve = map(meeting.relation, ("series", "curve"))
    with pytest.raises(InputError, match="uses a later time"):
        meeting.lead(relating.remove_relation(series.id))
    answer_firsts = meeting.answer_everything

    def answer_everything():
        answer_firsts()
        for expert in meeting.experts:
            meeting.submit(expert, series.inputs[1], (20, 35, 40, 45, 60))

    meeting.answer_everything = answer_everything
    beliefs = group_beliefs(meeting.until("record").state)
    drawn = {name: column for name, _, column in beliefs.samples(curve)[1]}
    at_400 = stats.lognorm(drawn["sdlog"], scale=np.exp(drawn["meanlog"])).sf(400)
    assert at_400 == pytest.approx(beliefs.samples(series)[1][-1][2])

    meeting.lead(privacy.mark_confidential(next(iter(meeting.state.datasets)), True))
    session = meeting.session().model_copy(update={"figures_only": True})
    for redact, expected in ((False, 2), (True, 0)):
        panels = charts_in(marking.of_session(section, session, redact))
        names = [getattr(mark, "name", "") for panel in panels for mark in panel.chart.marks]
        assert panels and names.count("The trial") == expected
    meeting.lead(relating.remove_relation(curve.id))
    assert set(series.inputs) <= set(meeting.state.order)


def test_a_template_brings_them_with_their_quantities(store):
    template = Template.of(ReadyMade.asking(store, *COMMANDS).state)
    state = store.copy("Again", template, template.pieces).state
    relations = [related.relation for related in state.relations.values()]
    assert [relation.kind for relation in relations] == list(COMMANDS)
    assert [q for relation in relations for q in relation.added] == list(state.order)


@pytest.mark.parametrize("stage", ["individual", "relate"])
def test_removing_one_removes_its_quantities(store, stage):
    meeting = ReadyMade.asking(store, "curve", "spread")
    curve, spread = map(meeting.relation, ("curve", "spread"))
    meeting.until(stage, curve.id if stage == "relate" else None)
    meeting.lead(relating.remove_relation(curve.id))
    assert tuple(meeting.until("record").state.order) == spread.inputs


def test_one_cannot_be_removed_while_its_quantities_are_needed(store):
    meeting = ReadyMade.asking(store, "spread").until("individual")
    spread = meeting.relation("spread")
    with pytest.raises(InputError, match="needs a quantity"):
        meeting.lead(relating.remove_relation(spread.id))
    twice = {"symbols": ("a",), "formula": "2 * a", "scale": PROPORTION}
    meeting.lead(relating.relate(rel.Derived(name="Twice", inputs=spread.inputs, **twice)))
    with pytest.raises(InputError, match="“Twice” uses one of its quantities"):
        meeting.lead(relating.remove_relation(spread.id))


@pytest.mark.parametrize(
    ("command", "said"),
    [
        (COMMANDS["curve"], "already called"),
        (ready_made.add_curve("men", "alive", (5, 2), "years"), "at least 10% later"),
        (ready_made.add_curve("men", "alive", (2, 500), "years"), "over 110 years"),
        (ready_made.add_curve("men", "alive", (2, 5), "years", horizon=4), "beyond the second"),
        (ready_made.add_curve("men " * 45, "alive", (2, 5), "years"), "too long"),
        (ready_made.add_spread("men", "weight", "kg", 70, 0, log=True), "above 0"),
        (ready_made.add_heterogeneity(" ", "death"), "fill in what the studies compare"),
    ],
)
def test_a_bad_definition_is_refused(store, command, said):
    with pytest.raises(InputError, match=said):
        ReadyMade.asking(store, "curve").lead(command)
