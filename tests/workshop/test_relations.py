"""Related quantities in a workshop, and the samples that it exports."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from elicitation_core import InputError
from shelf_workshop.documents.exports import download
from shelf_workshop.presentation.relations import parameters
from shelf_workshop.workshop.commands import agreeing, judging, privacy, relating, setup
from shelf_workshop.workshop.commands import meeting as moves
from shelf_workshop.workshop.meeting.findings import RelationFindings
from shelf_workshop.workshop.privacy.redaction import redacted
from shelf_workshop.workshop.queries.modelling import Settings
from shelf_workshop.workshop.questions import relations as rel
from shelf_workshop.workshop.questions.asking.quantiles import TERTILES
from shelf_workshop.workshop.questions.implications import Percentiles, RelationResult
from shelf_workshop.workshop.questions.scales import PROPORTION
from tests.documents.spreadsheets import Book
from tests.meeting import AGREEING, GROUP_VALUES, Related, as_html


@pytest.fixture
def related(store):
    return Related.in_every_way(store)


def exported(meeting, kind):
    options = {"relation": meeting.relation(kind).id, "n": "20000"}
    content = download(
        "joint-samples.csv", meeting.workshop, meeting.state.seat("recorder"), options
    )
    return pd.read_csv(io.BytesIO(content[1]))


def results(meeting):
    return {f.quantity.name: f.result.proposal.distribution for f in meeting.session().quantities}


@pytest.mark.parametrize("protocol", ["SHELF", "IDEA"])
def test_exported_samples_recover_the_marginals_and_the_concordances(store, protocol):
    meeting = Related.in_every_way(store, protocol).until("record")
    drawn, forms = exported(meeting, "correlated"), results(meeting)
    for name, column in drawn.items():
        assert stats.kstest(column, forms[name].cdf).statistic < 0.012
    high = (drawn > [forms[name].ppf(0.5) for name in drawn]).to_numpy()
    agree = [np.mean(high[:, i] == high[:, j]) for i, j in ((0, 1), (0, 2), (1, 2))]
    assert agree == pytest.approx(GROUP_VALUES["correlated"], abs=0.012)

    derived = exported(meeting, "derived")
    assert derived["P0"].equals(drawn["P0"])
    assert derived["Derived"].to_numpy() == pytest.approx((1 - derived["P0"]) * derived["P1"])
    assert exported(meeting, "shares").sum(axis=1).to_numpy() == pytest.approx(1)
    mixed = exported(meeting, "cases")["Cases"]
    assert np.mean(mixed < 0.15) == pytest.approx(
        0.3 * forms["P0"].cdf(0.15) + 0.7 * forms["P1"].cdf(0.15), abs=0.001
    )
    page = as_html(meeting.session())
    assert all(
        kind in page for name, kind in rel.KINDS.items() if name not in ("series", *rel.READY_MADE)
    )


def test_field_case_8_a_dirichlet_and_its_marginals_are_labelled_apart():
    spreads = [Percentiles(name=name, scale=PROPORTION, values=[0] * 5) for name in "abc"]
    found = RelationFindings(
        relation=rel.Shares(name="", inputs=()),
        accepted=RelationResult(inputs=spreads, alpha=(2, 3, 5)),
    )
    (vector, joint), (marginals, each) = parameters(found, {})
    assert ("vector" in vector, joint.rows[0][1]) == (True, "Dirichlet(2, 3, 5)")
    assert "marginals" in marginals
    assert [row[1] for row in each.rows] == ["Beta(2, 8)", "Beta(3, 7)", "Beta(5, 5)"]


def test_an_expert_sees_their_own_implications_again_after_a_change(related):
    expert, derived = related.until("individual").experts[0], related.relation("derived")
    assert not related.view(expert).me.to_reflect_on
    related.answer_everything()
    related.finish_step()

    def implied():
        view = related.view(expert)
        return view.own_beliefs(view.me).implied(derived)

    before = implied()
    assert before == implied() and not related.view(expert).me.to_reflect_on
    related.submit(expert, derived.inputs[1], (30, 45, 50, 55, 70))
    assert derived.id in related.view(expert).me.to_reflect_on
    assert implied().outputs[0].values[2] > 2 * before.outputs[0].values[2]


def test_an_experts_concordances_wait_for_the_groups_step(related):
    correlated, (first, second, _) = related.relation("correlated"), related.experts
    related.until("individual").finish_step()
    related.send(first, relating.reflect(correlated.id, [0.6137, 0.6, 0.6]))
    related.until("rio", related.state.order[-1]).finish_step()
    outside = [related.view(second), related.view("screen"), related.session()]
    assert not any("0.6137" in seen.model_dump_json() for seen in outside)
    related.until("relate", correlated.id)
    assert "0.6137" in related.view(second).model_dump_json()
    with pytest.raises(InputError, match="too late"):
        related.send(second, relating.reflect(correlated.id, [0.6137, 0.6, 0.6]))


def test_reopening_an_input_ends_the_acceptance_of_what_rests_on_it(related):
    quantity = related.until("record").quantity
    related.go(f"rio:{quantity}")
    related.lead(agreeing.reconsider(quantity))
    standing = {r.relation.kind for r in related.session().relations if r.accepted}
    assert standing == {"shares"}


def test_a_related_quantity_can_be_asked_again_but_not_removed(related):
    old = related.until("individual").quantity
    related.finish_step()
    with pytest.raises(InputError, match="depends on this quantity"):
        related.lead(setup.remove_quantity(old))
    related.lead(
        setup.define_quantity(PROPORTION, "P0", "New.", TERTILES, quantity=old, ask_again=True)
    )
    assert related.relation("derived").inputs[0] == related.quantity != old
    assert all(r.accepted for r in related.until("record").session().relations)


def test_a_quantity_cannot_be_joined_to_others_twice(related):
    with pytest.raises(InputError, match="already describes how"):
        related.lead(relating.relate(rel.Shares(name="Again", inputs=related.state.order[:2])))


def test_a_declined_input_asks_nothing_more_and_a_relation_can_be_skipped(related):
    expert, derived = related.until("individual").experts[0], related.relation("derived")
    related.send(expert, judging.decline(derived.inputs[0], "Not my field."))
    related.until("relate", derived.id).lead(moves.skip("No time."))
    assert expert not in related.state.relations[derived.id].reflections
    assert "has not accepted a joint distribution" in as_html(related.until("record").session())


def test_redaction_takes_out_what_rests_on_a_confidential_quantity(related):
    related.until("record").lead(privacy.mark_confidential(related.quantity, True))
    session = redacted(related.session())
    assert [r.relation.kind for r in session.relations] == ["shares"]
    assert "Derived" not in session.model_dump_json() + as_html(session)


def test_later_times_are_conditional_and_reach_the_curves(meeting):
    meeting.lead(relating.add_later_times(meeting.standard, [500]))
    later = meeting.state.order[-1]
    assert f"hazard:{later}" not in meeting.state.steps
    assert "who are alive at 250 days" in meeting.state.quantities[-1].definition
    meeting.until("individual")
    for expert, values in zip(meeting.experts, AGREEING, strict=True):
        meeting.submit(expert, later, values)
    meeting.until("record").choose_models(meeting.standard)
    drawn = exported(meeting, "series")
    assert (drawn["Alive at 500 days"] <= drawn["Alive at 250 days"]).all()

    analysis, _ = meeting.workshop.analysis(
        meeting.state.seat("recorder"), meeting.standard, 0, Settings(1825, 0)
    )
    curves = analysis.curves("exp").at([250, 500])
    assert stats.ks_2samp(curves[:, 1], drawn["Alive at 500 days"]).statistic < 0.02
    options = {"quantity": meeting.standard, "model": "exp", "cycle": "250", "n": "20000"}
    content = download("curves.csv", meeting.workshop, meeting.state.seat("recorder"), options)[1]
    at_target = pd.read_csv(io.BytesIO(content))["250"]
    assert stats.ks_2samp(at_target, drawn["Alive at 250 days"]).statistic < 0.02
    checks = {check.item: check.status for check in meeting.session().assurance}
    assert checks["R3"] == "met"
    assert "the average risk (hazard) in each period" in as_html(meeting.session())


def test_the_curves_of_two_correlated_arms_are_paired_accordingly(meeting):
    meeting.lead(relating.relate(rel.Correlated(name="Both", inputs=meeting.state.order)))
    meeting.values_for = lambda _: [0.7]
    high = []
    for quantity in meeting.until("record").state.order:
        meeting.choose_models(quantity)
    for quantity in meeting.state.order:
        options = {"quantity": quantity, "model": "exp", "cycle": "250"}
        content = download("curves.csv", meeting.workshop, meeting.state.seat("recorder"), options)
        at_target = pd.read_csv(io.BytesIO(content[1]))["250"]
        high.append(at_target > at_target.median())
    assert np.mean(high[0] == high[1]) == pytest.approx(0.7, abs=0.012)
    content = download("workbook.xlsx", meeting.workshop, meeting.state.seat("recorder"), {})[1]
    assert "below their medians in 70% of draws." in Book(content).said("Curves 1 and 2")
