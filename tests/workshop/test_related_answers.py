"""An expert's answers to the cells of an appraisal, and what an interview adds to them."""

import pytest

from elicitation_core import InputError
from shelf_workshop.demo import colon, play
from shelf_workshop.presentation.answers import differences
from shelf_workshop.workshop.commands import judging, setup
from shelf_workshop.workshop.commands import meeting as moves
from shelf_workshop.workshop.meeting.protocols import PROTOCOLS, SHELF
from shelf_workshop.workshop.queries import trial_evidence
from shelf_workshop.workshop.queries.shown_beside import other_curves, share_asked_about
from shelf_workshop.workshop.questions.challenges import CHECKED, ENDPOINTS, conflicts
from shelf_workshop.workshop.state import roster
from tests.appraisal import Appraisal
from tests.meeting import ANSWERS, METHODS, as_text, chips, four_steps, typed

LOWER = {
    "intervals": chips(60, 25, 10, 5),
    "roulette": chips(14, 4, 2),
    "four_step": four_steps(3, 9, 20, 70),
    "prior_sample": {"estimate": "8", "size": "30"},
}


def judging_began(store, subgroups=("",), protocol=SHELF):
    m = Appraisal.prepared(store, subgroups, experts=2, protocol=protocol)
    m.lead(moves.open_own_time())
    return m


def said(m, quantity, values):
    about = m.state.elicitations[quantity].quantity
    return about, about.method.read(typed(values), about.scale).require()


@pytest.mark.parametrize("way", METHODS)
def test_recurrence_free_above_overall_is_challenged_whichever_is_second(store, way):
    m = judging_began(store, protocol=SHELF.model_copy(update={"question": METHODS[way]}))
    high, low = ANSWERS[way](0), LOWER.get(way) or typed((1, 5, 8, 11, 30))
    overall, free = m.cell("overall"), m.cell("recurrence_free")
    usual = [CHECKED, "near_lower", "near_upper", "gap", "above_trial"]
    orders = [(overall, low), (free, high)], [(free, high), (overall, low)]
    for expert, (first, second) in zip(m.experts, orders, strict=True):
        m.send(expert, judging.submit(*first, "Reasons.", usual))
        for seat in (expert, "facilitator"):
            with pytest.raises(InputError, match="These cannot both be right"):
                m.send(seat, judging.submit(*second, "Reasons.", usual, expert))
        m.send(expert, judging.submit(*second, "Reasons.", [*usual, ENDPOINTS]))
        assert ENDPOINTS in m.state.elicitations[second[0]].history(expert).current.confirmed
        m.submit(expert, free, low)
        assert ENDPOINTS not in m.state.elicitations[free].history(expert).current.confirmed


def test_a_conflict_names_the_place_and_spares_other_arms_and_subgroups(store):
    m = Appraisal.prepared(store, experts=0)
    own = dict([said(m, m.cell("overall"), (30, 40, 45, 50, 60))])

    def found(values, **cell):
        return list(conflicts(*said(m, m.cell("recurrence_free", **cell), values), own).values())

    assert found((30, 40, 46, 50, 60))[0].startswith(
        "In the middle of your ranges, you have 46.0% alive and recurrence-free at 7 years, but "
        "only 45.0% alive at 7 years."
    )
    # The 95th percentile is four fifths of the way from the upper quartile to the limit.
    assert "top of your ranges, you have 62.0%" in found((30, 40, 45, 50, 65))[0]
    assert not found((30, 40, 45, 50, 62))
    assert not found((40, 50, 55, 60, 70), arm=colon.TREATED)
    assert not found((40, 50, 55, 60, 70), subgroup=colon.MANY)


@pytest.mark.parametrize(
    ("median", "start", "end"),
    [
        (53, "Of every 100 patients", "12 more would be alive at 7 years with “levamisole"),
        (35, "Of every 100 patients", "than with “observation” (35 compared with 41)."),
        (41.4, "Of every 1,000 patients", "than with “observation” (414 compared with 410)."),
        (41, "Of every 100 patients", "no difference."),
    ],
)
def test_the_difference_between_arms_is_said_in_patients(store, median, start, end):
    m = Appraisal.prepared(store, experts=0)
    own = dict([said(m, m.cell("overall"), (20, 30, 41, 60, 70))])
    treated = said(m, m.cell("overall", colon.TREATED), (20, 30, median, 60, 70))
    (sentence,) = differences(*treated, own)
    assert sentence.startswith(f"{start} in the subgroup “{colon.FEW}”") and end in sentence


def test_the_demos_experts_answer_every_cell_without_a_conflict(store):
    m = judging_began(store, (colon.FEW, colon.MANY))
    play(m.workshop)
    answers = [e.history(who).current for e in m.state.targets for who in m.experts]
    assert len(answers) == 16
    assert all(answer.statement and ENDPOINTS not in answer.confirmed for answer in answers)


def test_beside_a_question_is_no_seeds_arm_and_no_arm_past_its_cut(meeting):
    def beside(quantity):
        known = meeting.view(meeting.experts[0]).findings
        found = other_curves(known[quantity].quantity, known.values())
        return [(survival.arm, evidence.curve.times[-1]) for survival, evidence in found]

    meeting.lead(setup.define_quantity(meeting.survival("test", cut=120, target=300)))
    meeting.lead(moves.open_own_time())
    assert beside(meeting.standard) == [("test", 120)]
    assert beside(meeting.test) == [("standard", 150)]
    meeting.lead(setup.remove_quantity(meeting.state.order[-1]))
    meeting.lead(setup.define_quantity(meeting.survival("test"), quantity=meeting.test, seed=True))
    assert beside(meeting.standard) == beside(meeting.test) == []


def test_a_later_time_is_drawn_as_a_share_of_the_experts_own_median_before_it(meeting):
    first, statement = said(meeting, meeting.standard, (4, 9, 12, 15, 22))
    evidence = trial_evidence.evidence_for(meeting.state, first)
    later = meeting.survival("standard", target=400, given=250, follows=True)
    assert share_asked_about(later, evidence, {}) is None
    assert share_asked_about(later, evidence, {first: statement}) == pytest.approx(0.12)


def test_a_view_of_the_hazard_is_private_until_the_reveal_and_then_has_a_letter(store):
    m = judging_began(store, protocol=PROTOCOLS["Delphi, by interviews"])
    (first, second), quantity = m.experts, m.cell("overall")
    m.answer_everything()
    view = {"net": "decrease", "lowering": "Cures, as Dr Aspen (fictional) says."}
    with pytest.raises(InputError, match="about the hazard"):
        m.submit(first, quantity, typed(m.usual_values(quantity)) | {"net": "sideways"})
    m.submit(first, quantity, typed(m.usual_values(quantity)) | view)
    m.until("feedback1")
    assert "Cures" in m.view(first).model_dump_json()
    for hidden in (m.view(second), m.view("screen"), m.session()):
        assert "Cures" not in hidden.model_dump_json()
    m.finish_step()
    assert "Cures" in m.view(second).model_dump_json()
    letter = roster.record_letters(m.state)[first]
    assert f"{letter} | Fall | – | Cures, as [an expert] says." in as_text(m.session())


def test_no_view_of_the_hazard_marks_out_an_expert_who_phoned_a_meeting(store):
    m = judging_began(store)
    expert, quantity = m.experts[0], m.cell("overall")
    m.submit(expert, quantity, typed(m.usual_values(quantity)) | {"net": "decrease"})
    assert m.state.elicitations[quantity].history(expert).current.hazard is None
