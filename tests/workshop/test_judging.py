import pytest

from elicitation_core import InputError
from elicitation_core.numbers import parse_number, parse_percent
from shelf_workshop.workshop.commands import judging
from shelf_workshop.workshop.questions.asking.quantiles import QUARTILES
from shelf_workshop.workshop.questions.challenges import CHECKED, disagreements
from shelf_workshop.workshop.questions.scales import PROPORTION
from tests.figures import APPENDIX_C1, TABLE_1
from tests.meeting import AGREEING, typed


def statements(table):
    return {
        who: QUARTILES.read(typed(values), PROPORTION).require() for who, values in table.items()
    }


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("12", 0.12),
        ("12%", 0.12),
        ("12 %", 0.12),
        ("12,5", 0.125),
        (" 12.5 ", 0.125),
        (".5", 0.005),
    ],
)
def test_a_percentage_can_be_typed_in_any_usual_way(text, value):
    assert parse_percent(text) == value


@pytest.mark.parametrize("text", ["", "ten", "10-12", "1/4", "nan", "-1", "101", "1.2.3"])
def test_anything_else_is_refused(text):
    with pytest.raises(InputError):
        parse_percent(text)


def test_a_comma_that_could_mark_thousands_is_not_guessed_at():
    with pytest.raises(InputError, match=r"1825 or 1\.825"):
        parse_number("1,825")


@pytest.mark.parametrize(
    ("values", "field", "message"),
    [
        ((20, 30, 60, 45, 50), "q1", "below your upper limit of 50%"),
        ((5, 12, 10, 14, 20), "q0", "below your median of 10%"),
        ((0, 0, 1, 2, 10), "q0", "above your lower limit of 0%"),
        ((5, 8, 10, 9, 20), "q2", "above your median of 10%"),
        ((20, 8, 10, 12, 5), "upper", "above your lower limit of 20%"),
    ],
)
def test_values_out_of_order_get_a_message_at_the_field(values, field, message):
    reading = QUARTILES.read(typed(values), PROPORTION)
    assert message in reading.problems[field]
    assert reading.statement is None


@pytest.mark.parametrize(
    ("values", "challenge", "words"),
    [
        ((0.03, 0.08, 0.1, 0.12, 0.15), "percent", "Please check that you typed percentages"),
        ((5, 6, 12, 14, 20), "near_lower", "nearer your lower limit"),
        ((5, 10, 12, 19, 20), "near_upper", "nearer your upper limit"),
        ((5, 15, 20, 25, 45), "above_trial", r"at most 44\.6% were alive"),
    ],
)
def test_a_challenged_answer_counts_only_once_confirmed(meeting, values, challenge, words):
    expert, quantity = meeting.until("individual").experts[0], meeting.standard
    with pytest.raises(InputError, match=words):
        meeting.send(expert, judging.submit(quantity, typed(values), "Why", [CHECKED]))
    meeting.send(expert, judging.submit(quantity, typed(values), "Why", [CHECKED, challenge]))
    assert meeting.view(expert).me.tasks[quantity].history.current.confirmed == (challenge,)


def test_the_bet_must_be_answered(meeting):
    meeting.until("individual")
    with pytest.raises(InputError, match="bet above"):
        meeting.send(
            meeting.experts[0], judging.submit(meeting.standard, typed(AGREEING[0]), "Why")
        )


def test_the_disagreements_of_appendix_c1_start_with_the_smallest_upper_limit():
    found = disagreements(statements(APPENDIX_C1))
    assert [pair.low + pair.high for pair in found] == ["AC", "AD", "BD"]


def test_table_1_has_one_disagreement():
    assert disagreements(statements(TABLE_1)) == [("B", "C", True, False)]


def test_nobody_answers_before_the_round_or_changes_an_answer_after_it(meeting):
    with pytest.raises(InputError, match="not open"):
        meeting.submit(meeting.experts[0], meeting.standard, AGREEING[0])
    meeting.until("hazard", meeting.standard)
    with pytest.raises(InputError, match="not open"):
        meeting.submit(meeting.experts[0], meeting.standard, AGREEING[0])


def test_a_revision_keeps_both_versions(meeting):
    expert = meeting.until("revise", meeting.standard).experts[0]
    meeting.submit(expert, meeting.standard, (3, 8, 10, 12, 19))
    view = meeting.view(expert)
    versions = view.current.answers[view.me.letter].versions
    assert [(a.round, a.statement.values[-1]) for a in versions] == [(1, 0.15), (2, 0.19)]


def test_an_answer_sent_back_holds_up_the_meeting_and_reaches_only_its_author(meeting):
    meeting.until("individual").answer_everything()
    author, other = meeting.experts[:2]
    meeting.lead(judging.send_back(author, meeting.test, "Survivors, not deaths."))
    assert meeting.view(author).me.tasks[meeting.test].sent_back == "Survivors, not deaths."
    assert "Survivors" not in meeting.view(other).model_dump_json()
    with pytest.raises(InputError, match="Waiting for answers from Dr Oak"):
        meeting.next()


def test_a_lesson_is_passed_by_its_right_answer(meeting):
    expert = meeting.experts[0]
    passed = []
    for option in (0, 1, 2):
        meeting.send(expert, judging.answer_lesson("probability", option))
        passed.append(meeting.view().console.panel[0].lessons_passed)
    assert passed == [0, 1, 1]
