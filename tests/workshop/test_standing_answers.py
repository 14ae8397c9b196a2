"""Which answer stands, when rounds are imported, repeated or held again."""

import pytest

from elicitation_core import InputError
from shelf_workshop.workshop.commands import agreeing, discussion, importing, panel, results, setup
from shelf_workshop.workshop.meeting.rules import Rule
from shelf_workshop.workshop.questions.scales import PROPORTION
from tests.meeting import ANSWERS, METHODS, NAMES, General, Seeded, as_text, final_rows

FOUR_STEP = METHODS["four_step"]


def import_rounds(meeting, shifts):
    """Each expert's best estimate is 14% plus their place on the panel and the round's shift."""
    said = {
        (number, name): FOUR_STEP.read(ANSWERS["four_step"](shift + n), PROPORTION).require()
        for number, shift in shifts.items()
        for n, name in enumerate(NAMES[:3])
    }
    question = importing.ImportedQuestion("", meeting.quantity, FOUR_STEP, said)
    meeting.lead(
        importing.import_answers([question], dict(zip(NAMES, meeting.experts, strict=False)))
    )


def median(meeting, place=0):
    return meeting.until("record").session().quantities[place].result.proposal.percentiles[50]


@pytest.fixture
def idea(store):
    return Seeded.under(store, "IDEA", truths=())


def test_a_corrected_first_round_leaves_the_second_standing(idea):
    import_rounds(idea, {1: 0, 2: 10})
    import_rounds(idea, {1: 3})
    assert median(idea) == pytest.approx(0.25)
    findings = idea.session().quantities[0]
    assert sorted(s.best for s in findings.rounds[1].values()) == [0.17, 0.18, 0.19]
    assert "In round 2, three experts gave a new answer" in as_text(idea.session())


def test_the_second_round_can_be_imported_at_its_step_and_stays_hidden_until_it_is_over(idea):
    import_rounds(idea, {1: 0})
    idea.until("round2")
    with pytest.raises(InputError, match="already in the workshop"):
        import_rounds(idea, {1: 0})
    import_rounds(idea, {1: 0, 2: 10})
    assert idea.view("screen").current.rounds.keys() == {1}
    assert median(idea) == pytest.approx(0.25)
    with pytest.raises(InputError, match="Withdraw it first"):
        import_rounds(idea, {2: 11})


def test_a_file_can_bring_a_third_delphi_round(store):
    delphi = Seeded.under(store, "Delphi, by survey", truths=())
    import_rounds(delphi, {1: 0, 2: 5, 3: 10})
    assert delphi.until("feedback2").view("screen").current.rounds.keys() == {1, 2}
    rows = final_rows(delphi.until("record").session(), "Uptake")
    assert sorted(row[1] for row in rows.values()) == ["24%", "25%", "26%"]


def test_a_late_question_has_every_round_and_reopens_no_other(store):
    delphi = Seeded.under(store, "Delphi, by survey", truths=()).until("round2")
    expert, old = delphi.experts[0], delphi.quantity
    delphi.submit(expert, old, ANSWERS["quartiles"](9))
    delphi.until("feedback2").lead(setup.define_quantity(PROPORTION, "Late", "Defined."))
    late, visited = delphi.state.order[-1], []
    while delphi.state.place.step != "aggregate":
        visited.append(delphi.state.place.step)
        assert delphi.view(expert).me.tasks[old].round is None
        assert delphi.view("screen").findings[old].rounds.keys() == {1, 2}
        if delphi.state.place.step == "round2":
            delphi.submit(expert, late, ANSWERS["quartiles"](8))
            assert delphi.view("screen").findings[late].rounds.keys() == {1}
        delphi.finish_step()
        delphi.next()
    assert list(dict.fromkeys(visited)) == ["individual", "feedback1", "round2", "feedback2"]
    session = delphi.until("record").session()
    for name, revised in (("Uptake", "23%"), ("Late", "22%")):
        assert sorted(row[2] for row in final_rows(session, name).values()) == [
            "15%",
            "16%",
            revised,
        ]


def test_going_back_to_the_individual_round_does_not_reopen_what_was_revealed(store):
    shelf = General.about(store)
    shelf.until("disagreements", shelf.quantity).go("individual")
    with pytest.raises(InputError, match="not open"):
        shelf.submit(shelf.experts[0], shelf.quantity, ANSWERS["quartiles"](9))


def test_a_revision_to_an_agreed_quantity_is_called_uncounted_until_it_is_reopened(store):
    shelf = General.about(store).until("record")
    expert, quantity = shelf.experts[0], shelf.quantity
    shelf.go(f"revise:{quantity}")
    shelf.submit(expert, quantity, ANSWERS["quartiles"](9), "Second thoughts.")
    assert shelf.view(expert).me.tasks[quantity].history.is_uncounted
    session = shelf.until("record").session()
    assert "23%" not in str(final_rows(session, "Uptake"))
    assert "23% | 28% | 40% | Second thoughts." in as_text(session)
    shelf.go(f"rio:{quantity}")
    shelf.lead(agreeing.reconsider(quantity))
    assert "23%" in str(final_rows(shelf.session(), "Uptake"))


def test_an_answer_that_crosses_a_pool_is_not_passed_off_as_part_of_it(store):
    shelf = General.about(store)
    quantity = shelf.until("rio", shelf.quantity).quantity
    shelf.lead(agreeing.propose_pool(quantity))
    shelf.submit(shelf.invite("Fictional 9"), quantity, ANSWERS["quartiles"](3))
    findings = shelf.session().quantities[0]
    assert (len(findings.statements), len(findings.uncounted)) == (3, 1)
    shelf.lead(agreeing.reconsider(quantity))
    shelf.lead(agreeing.propose_pool(quantity))
    assert len(shelf.view().current.attempt.members) == 4


def test_a_late_answer_to_a_seed_waits_until_the_weighted_results_are_set_aside(store):
    classical = Seeded.under(store, "Classical Model")
    classical.lead(results.choose_rule(Rule(aggregation="global")))
    classical.until("aggregate").finish_step()
    classical.invite(NAMES[3])
    classical.answer_everything()
    assert [len(e.judged) for e in classical.state.seeds] == [3, 3, 3]
    classical.lead(results.set_results_aside())
    assert [len(e.judged) for e in classical.state.elicitations.values()] == [4] * 4


def test_an_expert_without_a_recorded_weight_holds_up_the_results(idea):
    weights = dict(zip(idea.experts, (1, 2, 0), strict=True))
    idea.lead(results.choose_rule(Rule(aggregation="own", weights=weights)))
    late = idea.invite(NAMES[3])
    idea.until("aggregate")
    with pytest.raises(InputError, match="no weight for Dr Yew"):
        idea.lead(results.aggregate())
    idea.lead(results.choose_rule(Rule(aggregation="own", weights={**weights, late: 1})))
    assert "from 4 judgements, of which 3 had weight" in as_text(idea.until("record").session())


def test_an_objection_stays_in_the_record_when_its_author_accepts(store):
    shelf = General.about(store)
    shelf.until("rio", shelf.quantity).propose(shelf.quantity)
    shelf.send(shelf.experts[0], agreeing.respond(shelf.quantity, 1, False, "Too sure."))
    shelf.accept(shelf.quantity)
    text = as_text(shelf.session())
    assert "objected, and later accepted: Too sure." in text
    assert "All three experts accepted the group's distribution." in text


def test_an_absent_expert_is_not_waited_for_on_any_page(store):
    shelf = General.about(store)
    quantity = shelf.until("rio", shelf.quantity).quantity
    shelf.propose(quantity)
    shelf.lead(panel.mark_absent(shelf.experts[2]))
    shelf.accept(quantity)
    assert shelf.view("screen").tally == (2, 2)
    shelf.lead(panel.mark_back(shelf.experts[2]))
    assert "the group's distribution; one was absent." in as_text(shelf.session())


def test_a_note_outlives_the_quantity_that_it_was_written_for(meeting):
    step = meeting.until("hazard", meeting.standard).state.place.step
    meeting.lead(discussion.write_note(step, "Worth keeping."))
    meeting.lead(discussion.write_point(meeting.standard, "timing", "So is this."))
    meeting.lead(setup.remove_quantity(meeting.standard))
    text = as_text(meeting.session())
    assert "Worth keeping." in text and "So is this." in text


def test_a_change_that_would_clear_a_true_value_asks_first(store):
    seeded = Seeded.under(store, "IDEA")
    seed = seeded.state.order[1]
    edit = {"name": "Seed 1", "method": FOUR_STEP, "quantity": seed}
    with pytest.raises(setup.MakesStaleError, match=r"true value of 12\.34%"):
        seeded.lead(setup.define_quantity(PROPORTION, definition="Known.", **edit))
    seeded.until("feedback1")
    with pytest.raises(setup.MakesStaleError, match=r"true value of 12\.34%"):
        seeded.lead(setup.define_quantity(PROPORTION, definition="Reworded.", seed=True, **edit))
