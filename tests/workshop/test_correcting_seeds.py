"""Correcting an expert's answer to a seed after its true value has been revealed."""

import pytest

from elicitation_core import InputError
from shelf_workshop.documents.sections.report import report
from shelf_workshop.workshop.commands import judging, reporting, results
from shelf_workshop.workshop.meeting.protocols import PROTOCOLS
from shelf_workshop.workshop.meeting.rules import Rule
from shelf_workshop.workshop.queries.scores import Panel
from shelf_workshop.workshop.service.live import Workshop
from tests.meeting import ANSWERS, NAMES, Seeded, as_text, rows_on, typed

REASON = "The values were copied from the wrong row."
WIDE = typed((1, 5, 30, 44, 60))


def begun(store, name, **options):
    m = Seeded.under(store, name, **options)
    if name == "Classical Model":
        m.lead(results.choose_rule(Rule(aggregation="global")))
    return m


def correct(m, values=None, expert=None, reason=REASON):
    seed = m.state.seeds[-1].quantity
    values = values or ANSWERS[seed.method.format](9)
    m.lead(results.correct_seed_judgement(expert or m.experts[0], seed.id, values, reason))
    return seed.id


def percentiles(m):
    return m.session().quantities[0].result.proposal.percentiles


@pytest.mark.parametrize("name", PROTOCOLS)
def test_the_correction_counts_and_the_record_gives_both_versions(store, name):
    m = begun(store, name).until("record")
    seed = correct(m)
    session = m.session()
    findings = session.quantities[-1]
    medians = [said.limits_and_quartiles[2] for said in findings.statements.values()]
    assert sorted(medians) == pytest.approx([0.15, 0.16, 0.23])
    assert not findings.was_revised
    remarks = {row["Remarks"] for row in rows_on(session, "Round 1 judgements", seed)}
    assert any(said.lower().endswith("replaced") for said in remarks)
    assert "Corrected by the facilitator after the true value was revealed" in remarks
    for text in (as_text(session), as_text(session, report)):
        assert "corrected an expert's answer for “Seed 3” after its true value" in text
        assert REASON in text
        assert "corrected 1 answer after the true values had been revealed" in text
    assert bool(session.quantities[0].result) == (name != "Classical Model")
    assert Workshop(store.path / m.workshop.id).state == m.state


def test_weighted_results_and_scores_become_those_of_a_workshop_without_the_mistake(store):
    right = begun(store, "Classical Model").until("individual")
    right.submit(right.experts[0], right.state.order[-1], WIDE)
    right.until("record").lead(results.share_scores(right.experts))
    m = begun(store, "Classical Model").until("record")
    m.lead(results.share_scores(m.experts))
    wrong = percentiles(m)
    correct(m, WIDE)
    assert "discarded because a seed question changed" in as_text(m.session())
    m.lead(results.aggregate())
    assert percentiles(m) == pytest.approx(percentiles(right), abs=1e-12)
    assert percentiles(m) != pytest.approx(wrong, abs=1e-4)
    found, expected = (each.view(each.experts[0]).me.score for each in (m, right))
    assert found.bin_counts == expected.bin_counts
    assert found.information == pytest.approx(expected.information)


def test_a_distribution_that_the_group_agreed_for_the_seed_is_said_to_be_unchanged(store):
    m = begun(store, "SHELF", group_judges=True).until("record")
    agreed = m.session().quantities[-1].result
    correct(m)
    assert m.session().quantities[-1].result == agreed
    assert "predates the correction, and was not changed" in as_text(m.session())


def test_a_correction_lapses_approvals(store):
    m = begun(store, "IDEA").until("record")
    expert = m.experts[1]
    m.lead(reporting.send_draft())
    m.send(expert, reporting.review_record(m.view(expert).me.draft, True))
    correct(m)
    assert m.view(expert).me.standing == "lapsed"


def test_a_correction_is_refused_without_a_reveal_a_change_a_reason_or_a_counted_answer(store):
    m = begun(store, "IDEA").until("aggregate")
    with pytest.raises(InputError, match="Send it back to them"):
        correct(m)
    m.until("record")
    with pytest.raises(InputError, match="same as the saved"):
        correct(m, ANSWERS["four_step"](0))
    with pytest.raises(InputError, match="reason for the correction"):
        correct(m, reason=" ")
    late = m.invite(NAMES[3])
    m.answer_everything()
    with pytest.raises(InputError, match="no counted answer for “Seed 3”"):
        correct(m, expert=late)


def test_sending_a_revealed_seed_back_points_to_the_correction(store):
    m = begun(store, "IDEA").until("record")
    with pytest.raises(InputError, match="“Scores” and open “Correct an expert's answer”"):
        m.lead(judging.send_back(m.experts[0], m.state.order[-1], "Look again."))


def test_a_late_change_to_a_seed_does_not_hide_the_answer_that_earned_the_weights(store):
    m = begun(store, "Classical Model").until("aggregate")
    m.finish_step()
    m.go("individual")
    m.submit(m.experts[0], m.state.order[-1], WIDE)
    session = m.until("record").session()
    seed = session.quantities[-1]
    assert (len(seed.statements), len(seed.uncounted)) == (3, 1)
    scored, weighed = Panel.shown(session.quantities).study(), Panel.of(m.state).study()
    assert sorted(scored.quantiles.ravel()) == sorted(weighed.quantiles.ravel())


@pytest.mark.parametrize("step", ["aggregate", "record"])
def test_the_record_gives_a_changed_true_value_only_if_it_had_been_revealed(store, step):
    meeting = Seeded.under(store, "IDEA").until(step)
    meeting.lead(results.answer_seed(meeting.state.seeds[0].quantity.id, 0.4, "A registry."))
    said = as_text(meeting.session())
    assert "was changed after the experts had answered" in said
    assert ("12.34%" in said) == ("It had been revealed as 12.34%." in said) == (step == "record")
