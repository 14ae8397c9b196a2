import pytest

from elicitation_core.workshop.anonymity import Anonymiser
from elicitation_core.workshop.commands import discussion, panel, setup
from tests.meeting import NAMES, Meeting

ANONYMISE = Anonymiser(["Prof. Ash Long", "Dr Élan O'Fir-Teak"], {"A": "C", "B": "A", "C": "B"})


@pytest.mark.parametrize(
    ("written", "circulated"),
    [
        ("Prof Long disagreed.", "[an expert] disagreed."),
        ("ash long and dr teak agreed", "[an expert] and [an expert] agreed"),
        (
            "Expert B (Ash) cited O’Fir-Teak's trial",
            "Expert A ([an expert]) cited [an expert]'s trial",
        ),
        ("Naïvely, Elan and Ásh agreed", "Naïvely, [an expert] and [an expert] agreed"),
        ("Long-term survivors live long.", "Long-term survivors live long."),
        ("Experts A, B and C; expert A too", "Experts C, A and B; expert C too"),
        ("A patient with hepatitis B", "A patient with hepatitis B"),
    ],
)
def test_names_go_and_letters_are_changed_to_the_records(written, circulated):
    assert ANONYMISE(written) == circulated


@pytest.mark.parametrize(
    ("text", "doubtful"),
    [
        ("B disagreed", True),
        ("A thinks so", True),
        ("ask ash", True),
        ("A fall, said Expert B", False),
    ],
)
def test_what_cannot_be_changed_safely_is_pointed_out(text, doubtful):
    assert ANONYMISE.needs_a_look(text) == doubtful


def test_a_note_about_an_expert_follows_them_to_their_new_letter(meeting):
    expert = meeting.until("disagreements", meeting.standard).experts[3]
    note = f"Expert {meeting.view(expert).me.letter}"
    meeting.lead(discussion.write_note(meeting.state.place.step, note))
    findings = meeting.session().quantities[0]
    assert findings.statements[findings.notes[0].text.removeprefix("Expert ")].values[-1] == 0.3


def test_letters_are_drawn_at_random_and_drawn_again_for_the_record(store):
    draws = set()
    for _ in range(12):
        meeting = Meeting.prepared(store).until("revise", "q3")
        shown = (meeting.view("screen").current, meeting.session().quantities[0])
        draws.add(tuple(tuple(s.values for s in f.statements.values()) for f in shown))
    assert len({in_meeting for in_meeting, _ in draws}) > 1
    assert len({in_record for _, in_record in draws}) > 1
    assert any(in_meeting != in_record for in_meeting, in_record in draws)


def test_the_session_has_no_seat_no_patient_row_and_names_only_in_the_panel(meeting):
    meeting.until("individual").lead(panel.mark_absent(meeting.experts[0], "Dr Oak is on call."))
    session = meeting.until("record").session()
    rest = session.model_dump_json(exclude={"panel"})
    assert [person.name for person in session.panel] == sorted(NAMES)
    for private in (*meeting.experts, "Oak", "Pine", "Rowan", "Yew", '"event"', '"at"'):
        assert private not in rest


def test_someone_who_never_joined_is_counted_but_has_no_name_or_letter(meeting):
    meeting.lead(panel.mark_absent(meeting.invite("Dr Elm (fictional)", joins=False)))
    session = meeting.until("record").session()
    assert (session.invited, len(session.panel), len(session.quantities[0].answers)) == (5, 4, 4)


def test_a_sole_expert_is_not_named(store):
    session = Meeting.prepared(store, NAMES[:1]).until("record").session()
    assert "Oak" not in session.model_dump_json()


def test_an_export_before_the_reveal_holds_no_judgement_or_band(meeting):
    for findings in meeting.until("reveal", meeting.standard).session().quantities:
        assert (findings.answers, findings.scenario) == ({}, None)


def test_no_name_reaches_the_room_in_a_note_or_a_rationale(meeting):
    expert, standard = meeting.until("individual").experts[0], meeting.standard
    meeting.submit(expert, standard, (3, 8, 10, 12, 15), "As I, Dr Oak, have seen.")
    step = meeting.until("disagreements", standard).state.place.step
    meeting.lead(discussion.write_note(step, "Expert A is Dr Oak.", on_screen=True))
    for seat in ("screen", meeting.experts[1]):
        assert meeting.view(seat).notes == ("Expert A is [an expert].",)
        assert "Oak" not in meeting.view(seat).model_dump_json()


def test_the_account_of_recruitment_names_nobody(meeting):
    details = {**meeting.state.details.model_dump(), "recruitment": "Dr Oak suggested the rest."}
    meeting.lead(setup.describe(**details))
    assert meeting.session().details.recruitment == "[an expert] suggested the rest."
    meeting.lead(panel.erase_expert(meeting.experts[0]))
    assert "Oak" not in meeting.workshop.backup(meeting.state.seat("facilitator")).model_dump_json()
