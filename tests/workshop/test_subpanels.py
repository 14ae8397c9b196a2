"""Groups within a panel. What each may see is in `test_visibility.py`."""

from collections import Counter

import pytest

import elicitation_core as ec
from elicitation_core.subpanels import aggregate_apart, random_groups
from shelf_workshop.documents import marking
from shelf_workshop.documents.sections.record import record
from shelf_workshop.documents.sections.report import report
from shelf_workshop.workshop.commands import (
    data,
    discussion,
    dividing,
    importing,
    judging,
    panel,
    privacy,
    relating,
    results,
    setup,
)
from shelf_workshop.workshop.meeting.rules import Rule
from shelf_workshop.workshop.questions.relations import Correlated
from shelf_workshop.workshop.questions.scales import PROPORTION
from tests.meeting import ANSWERS, TRUTHS, Divided, Practice, Seeded, as_text, four_steps, text_of


def by_group(meeting):
    return {own.number: own for own in meeting.session().quantities[0].result.subpanels}


def departures(meeting):
    return [departure.what for departure in meeting.state.departures]


def test_a_draw_is_balanced_repeatable_and_fair():
    names = [f"Expert {n}" for n in range(58)]
    groups = random_groups(names, 8, seed=2016)
    assert list(map(len, groups)) == [8, 8, 7, 7, 7, 7, 7, 7]
    assert sorted(who for group in groups for who in group) == sorted(names)
    assert groups == random_groups(names, 8, 2016) != random_groups(names, 8, 2017)
    # Each of the six pairs is expected 200 times, with a standard deviation of 13.
    firsts = Counter("".join(random_groups("abcd", 2, seed)[0]) for seed in range(1200))
    assert len(firsts) == 6 and all(150 < times < 250 for times in firsts.values())
    with pytest.raises(ec.InputError, match="from 1 to 4 groups"):
        random_groups("abcd", 5, 1)


def test_a_script_can_pool_each_group_apart():
    fits = {
        who: ec.fit(ec.Judgement([mean - 1, mean, mean + 1], [0.25, 0.5, 0.75]), "normal")
        for who, mean in {"a": 10, "b": 12, "c": 30}.items()
    }
    first, second, empty = aggregate_apart(fits, ["ab", "c", "d"], ec.linear_pool)
    assert [first.ppf(0.5), second.ppf(0.5), empty] == [pytest.approx(11), pytest.approx(30), None]
    with pytest.raises(ec.InputError, match="“c” in exactly one group"):
        aggregate_apart(fits, ["ab"], ec.linear_pool)


def test_groups_that_cannot_work_are_refused(store, meeting):
    with pytest.raises(ec.InputError, match="agrees one distribution"):
        meeting.lead(dividing.divide_at_random(2, 1))
    m = Divided.into(store)
    uneven = dict(zip(m.experts, (1, 1, 1, 1, 2, 2), strict=True))
    for command, said in (
        (dividing.divide_at_random(3, 1), "from 2 to 2 groups"),
        (dividing.divide_at_random(2, -1), "whole number"),
        (dividing.divide_by_hand(uneven), "more in Group 2"),
        (dividing.divide_by_hand({}), "Choose a group for Dr Oak"),
        (dividing.move_expert(m.experts[0], 2), "into Group 1 first"),
        (dividing.move_expert(m.experts[0], 3), "one of the other groups"),
    ):
        with pytest.raises(ec.InputError, match=said):
            m.lead(command)


def test_a_panel_made_whole_again_is_as_if_never_divided(store):
    m = Seeded.under(store, "IDEA", ())
    Divided.enlarge(m, 6)
    before = m.session().model_dump_json()
    m.lead(dividing.divide_at_random(2, 1))
    assert m.session().approval.version not in before
    m.lead(dividing.undivide())
    assert m.session().model_dump_json() == before
    assert "subpanel" not in m.until("record").session().model_dump_json()


def test_a_newcomer_joins_the_smallest_group_and_can_move_until_they_have_answered(store):
    m = Divided.into(store).until("round2")
    late = m.invite("Dr Late (fictional)")
    assert m.view(late).me.subpanel == 1 and m.view(late).current.answers == {}
    m.lead(dividing.move_expert(late, 2))
    m.answer_everything()
    assert len(m.view(late).current.answers) == 4
    with pytest.raises(ec.InputError, match="may already have seen the answers of Group 2"):
        m.lead(dividing.move_expert(late, 1))
    with pytest.raises(ec.InputError, match="too late"):
        m.lead(dividing.undivide())
    method = m.state.protocol.question
    said = {(1, "Filed"): method.read(ANSWERS["four_step"](1), PROPORTION).require()}
    m.lead(importing.import_answers([importing.ImportedQuestion("", m.quantity, method, said)], {}))
    assert list(map(len, m.until("record").session().subpanels)) == [4, 4]


def test_dividing_with_answers_in_sight_and_revising_after_the_results_are_departures(store):
    m = Divided.into(store).until("individual")
    m.answer_everything()
    m.lead(dividing.divide_at_random(2, 7))
    m.until("record").lead(results.set_results_aside())
    m.go("round2")
    assert "after_other_groups" not in departures(m)
    m.submit(m.experts[0], m.quantity, ANSWERS["four_step"](3))
    assert {"divided_after_answers", "after_other_groups"} <= set(departures(m))


def test_a_group_too_small_to_hide_in_is_left_out_with_the_next_smallest(store):
    m = Divided.into(store, 3)
    m.enlarge(11)
    m.until("individual").lead(panel.mark_absent(m.experts[8]))
    m.until("feedback1").finish_step()
    m.send(m.experts[6], discussion.post(m.quantity, "From the pair."))
    m.lead(panel.erase_expert(m.experts[3]))
    session = m.until("record").session()
    assert list(map(len, session.subpanels)) == [0, 4, 0]
    assert list(by_group(m)) == [2] and len(session.quantities[0].statements) == 10
    assert [own.number for own in m.view("screen").current.result.subpanels] == [2]
    text = as_text(session)
    assert "Nothing is given separately for Group 1 and Group 3" in text
    assert "From the pair." in text.partition("in the groups that are left out")[2]


def test_each_groups_quantiles_are_the_means_of_its_own(store):
    m = Divided.into(store).until("individual")
    for expert, best in zip(m.experts, (10, 20, 30, 40, 50, 66), strict=True):
        m.submit(expert, m.quantity, four_steps(best - 5, best, best + 8, 80))
    m.until("record")
    found = [own.proposal.percentiles[p] for own in by_group(m).values() for p in (10, 50, 90)]
    assert found == pytest.approx([0.15, 0.2, 0.28, 0.47, 0.52, 0.6])
    assert m.session().quantities[0].result.proposal.percentiles[50] == pytest.approx(0.36)
    assert "Group 2 | 3 | 52.0% | 47.0% | 60.0%" in as_text(m.session(), report)

    m.lead(privacy.mark_confidential(m.quantity, True))
    redacted = text_of(marking.of_session(record, m.session(), True))
    assert "Group 2" in redacted and "52.0" not in redacted


def test_a_group_is_weighted_as_it_would_be_in_a_workshop_of_its_own(store):
    m = Divided.into(store, 3, "Classical Model", TRUTHS)
    alone = Seeded.under(store, "Classical Model")
    for each in (m, alone):
        each.lead(results.choose_rule(Rule(aggregation="item")))
        each.until("individual")
    for expert in m.experts[6:]:
        for seed in m.state.order[1:]:
            m.send(expert, judging.decline(seed, "Not my field."))
    found, expected = by_group(m.until("record")), alone.until("record").session().quantities[0]
    assert found[1].proposal.percentiles == pytest.approx(expected.result.proposal.percentiles)
    assert "The rule gives Group 3 no result, with 3 judgements." in as_text(m.session())


def test_reflections_are_hidden_while_the_groups_are_apart(store):
    m = Divided.into(store)
    m.lead(setup.define_quantity(PROPORTION, "Other", "Defined.", m.state.protocol.question))
    m.lead(relating.relate(Correlated(name="Both", inputs=tuple(m.state.order))))
    m.values_for = lambda _: (0.7,)
    (name,) = m.state.relations
    m.until("relate", name)
    assert len(m.view(m.experts[0]).relations[name].answers) == 6
    m.lead(results.set_results_aside())
    assert m.view(m.experts[0]).relations[name].answers == {}


def test_the_whole_panel_practises_together(store):
    m = Divided.into(store, 2, "MRC")
    m.lead(data.practise_on_gbsg2())
    practice = Practice(m.until("practice").workshop)
    practice.until("individual")
    for expert in m.experts[4:]:
        practice.submit(expert, practice.standard, ANSWERS["quartiles"](0))
    practice.until("revise", practice.standard)
    assert len(practice.view("screen").current.answers) == 6
