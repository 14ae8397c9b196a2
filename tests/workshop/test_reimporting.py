"""Importing an earlier round again, after experts have revised or kept their answers."""

import pytest

from elicitation_core import InputError
from shelf_workshop.charts import judgements
from shelf_workshop.documents.sections.report import report
from shelf_workshop.workshop.commands import importing, judging
from shelf_workshop.workshop.commands import meeting as moves
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.meeting.protocols import PROTOCOLS
from shelf_workshop.workshop.questions.scales import PROPORTION
from tests.meeting import ANSWERS, Divided, Seeded, as_text, rows_on

WITH_A_SECOND_ROUND = [name for name in PROTOCOLS if name != "Classical Model"]


def answer(m, shift):
    """An answer whose median is 14% plus the shift."""
    return ANSWERS[m.state.quantities[0].method.format](shift)


def file_of(m, shifts):
    """The questions and names of a file, from each shift by round and place on the panel."""
    method = m.state.quantities[0].method
    said = {
        (number, str(place)): method.read(answer(m, shift), PROPORTION).require()
        for (number, place), shift in shifts.items()
    }
    known = {str(place): who for place, who in enumerate(m.experts)}
    return [importing.ImportedQuestion("", m.quantity, method, said)], known


def import_file(m, shifts, **options):
    m.lead(importing.import_answers(*file_of(m, shifts), **options))


def history(m, place):
    return m.state.elicitations[m.quantity].history(m.experts[place])


def median(said):
    return round(100 * said.limits_and_quartiles[2])


def at_second_round(store, name):
    """Six experts whose first medians, from a file, are 14% to 19%."""
    m = Divided.under(store, name, truths=())
    m.enlarge(6)
    import_file(m, {(1, place): place for place in range(6)})
    m.until(next(s.id for s in m.state.steps.values() if s.is_round and s.stage.round == 2))
    return m


def four_revise_and_two_keep(store, name):
    m = at_second_round(store, name)
    for place, expert in enumerate(m.experts[:4]):
        m.submit(expert, m.quantity, answer(m, 8 + place))
    for expert in m.experts[4:]:
        m.send(expert, judging.keep(m.quantity))
    return m


@pytest.mark.parametrize("name", WITH_A_SECOND_ROUND)
def test_a_kept_answer_still_counts_and_a_correction_is_no_revision(store, name):
    m = four_revise_and_two_keep(store, name)
    for shift in (1, 2):
        import_file(m, {(1, place): place + shift for place in range(6)})
    session = m.until("record").session()
    findings = session.quantities[0]
    assert sorted(map(median, findings.statements.values())) == [18, 19, 22, 23, 24, 25]
    assert sorted(map(median, findings.rounds[1].values())) == [16, 17, 18, 19, 20, 21]
    assert "In round 2, four experts gave a new answer. Two experts kept an" in as_text(session)
    remarks = [row["Remarks"] for row in rows_on(session, "Round 2 judgements", m.quantity)]
    assert sum(said.startswith("Kept as it was") for said in remarks) == 2
    assert judgements.convergence(findings).table.rows[1][-1] == "4"
    assert "4 of 6 revised" in as_text(session)
    assert " | 4 of 6 | " in as_text(session, report)


def test_the_result_is_computed_from_the_kept_answers(store):
    m = four_revise_and_two_keep(store, "IDEA")
    import_file(m, {(1, place): place + 3 for place in range(6)})
    result = m.until("record").session().quantities[0].result
    assert result.proposal.percentiles[50] == pytest.approx((22 + 23 + 24 + 25 + 18 + 19) / 600)


def test_a_correction_counts_for_an_expert_who_neither_kept_nor_revised(store):
    m = at_second_round(store, "IDEA")
    import_file(m, {(1, 0): 7})
    findings = m.until("record").session().quantities[0]
    assert median(history(m, 0).statement) == 21
    assert not findings.was_revised
    assert " | 0 of 6 | " in as_text(m.session(), report)


def test_a_file_that_repeats_a_kept_answer_is_no_new_answer_but_can_replace_it(store):
    m = four_revise_and_two_keep(store, "IDEA")
    with pytest.raises(InputError, match="already in the workshop"):
        import_file(m, {(2, 5): 5})
    import_file(m, {(1, 5): 6, (2, 5): 6})
    assert median(history(m, 5).statement) == 20
    session = m.until("record").session()
    assert "five experts gave a new answer. One expert kept an" in as_text(session)
    assert len(session.quantities[0].revisers) == 4


def test_an_answer_kept_in_a_third_round_survives_a_correction_of_the_second(store):
    m = four_revise_and_two_keep(store, "Delphi, by survey")
    m.until("feedback2").lead(moves.add_round())
    m.send(m.experts[0], judging.keep(m.quantity))
    import_file(m, {(2, 0): 1, (2, 1): 2})
    assert [median(history(m, place).statement) for place in (0, 1)] == [22, 16]
    assert m.until("record").session().quantities[0].revisions_by_round == {1: 0, 2: 4, 3: 0}


def test_a_keep_stays_hidden_until_its_private_round_is_over(store):
    m = four_revise_and_two_keep(store, "IDEA")
    import_file(m, {(1, 5): 7})
    shown = m.view("screen").current
    assert {a.round for own in shown.answers.values() for a in own.versions} == {1}


def test_a_kept_answer_that_is_sent_back_is_no_longer_called_kept(store):
    m = four_revise_and_two_keep(store, "IDEA")
    m.lead(judging.send_back(m.experts[5], m.quantity, "Per year, not per month."))
    m.submit(m.experts[5], m.quantity, answer(m, 7))
    session = m.until("record").session()
    assert "five experts gave a new answer. One expert kept an" in as_text(session)
    assert len(session.quantities[0].revisers) == 4


def listed(m, shifts):
    elicitations = m.state.elicitations
    return importing.replacements(*file_of(m, shifts), lambda q, who: elicitations[q].history(who))


def test_an_import_lists_what_it_would_replace_and_what_would_then_count(store):
    m = at_second_round(store, "IDEA")
    m.submit(m.experts[0], m.quantity, answer(m, 8))
    m.send(m.experts[1], judging.keep(m.quantity))
    m.lead(judging.send_back(m.experts[3], m.quantity, "Look again."))
    shifts = {(1, 0): 6, (1, 1): 6, (1, 2): 6, (1, 3): 3, (1, 4): 4, (2, 5): 9}
    found = listed(m, shifts)
    assert [(median(r.saved.statement), median(r.new), r.counting.round) for r in found] == [
        (14, 20, 2),
        (15, 20, 2),
        (16, 20, 1),
        (17, 17, 1),
    ]
    import_file(m, shifts, listed=found)
    assert [r.counting.statement for r in found] == [history(m, n).statement for n in range(4)]


def test_an_import_is_refused_if_an_expert_answers_after_its_list_was_made(store):
    m = at_second_round(store, "IDEA")
    shown = listed(m, {(2, 0): 6})
    m.submit(m.experts[0], m.quantity, answer(m, 8))
    with pytest.raises(InputError, match="list of answers to be replaced has changed"):
        import_file(m, {(2, 0): 6}, listed=shown)
    assert median(history(m, 0).statement) == 22


def test_an_older_import_keeps_its_effect_and_the_record_says_what_it_did(store):
    m = four_revise_and_two_keep(store, "IDEA")
    new = importing.import_answers(*file_of(m, {(1, 5): 7}))

    def as_in_format_2(context):
        return new.decide(context).model_copy(update={"respects_kept": False})

    m.lead(Command(new.roles, as_in_format_2, False))
    assert median(history(m, 5).statement) == 21
    assert "replaced one answer that had been kept" in as_text(m.until("record").session())


def test_a_keep_at_the_scenario_test_survives_under_the_classical_model(store):
    m = Seeded.prepared(store, protocol=PROTOCOLS["Classical Model"])
    m.until("scenario", m.quantity).send(m.experts[0], judging.keep(m.quantity))
    import_file(m, {(1, 0): 6, (1, 1): 6})
    assert [median(history(m, place).statement) for place in (0, 1)] == [14, 20]
