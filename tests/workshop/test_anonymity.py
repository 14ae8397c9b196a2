import pytest

from elicitation_core import InputError
from shelf_workshop.workshop.commands import (
    agreeing,
    discussion,
    dossier,
    judging,
    panel,
    privacy,
    reporting,
    setup,
)
from shelf_workshop.workshop.privacy.anonymity import Mask
from shelf_workshop.workshop.privacy.erasure import Erasure
from shelf_workshop.workshop.questions.challenges import CHECKED
from shelf_workshop.workshop.state import roster
from tests.meeting import AGREEING, NAMES, General, Meeting, as_text, person, typed

MASK = Mask(
    ["Prof. Ash Long", "Dr Élan O'Fir-Teak", "李明"],
    spared=["Sam Long"],
    letters={"A": "C", "B": "A", "C": "B"},
)
ORDINARY = "May be worse. A Cox model says so. Young patients do better."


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
        ("ask ash, or see teak_2020.pdf", "ask [an expert], or see [an expert]_2020.pdf"),
        (
            "DrLong_notes, along@x.org, ~ashlong",
            "[an expert]_notes, [an expert]@x.org, ~[an expert]",
        ),
        ("Long, Ash and OFir agree", "[an expert] and [an expert] agree"),
        ("Expert-B and Expert (C)", "Expert-A and Expert (B)"),
        ("Sam Long washed it for longer", "Sam Long washed it for longer"),
        ("这是李明的看法", "这是[an expert]的看法"),
        ("Experts A, B and C; expert A too", "Experts C, A and B; expert C too"),
        ("expert c disagrees with experts a and b", "expert B disagrees with experts C and A"),
        ("and expert a's point", "and expert C's point"),
        (
            "Give the expert a chance, and experts a say",
            "Give the expert a chance, and experts a say",
        ),
        ("Expert B and a colleague", "Expert A and a colleague"),
        ("B disagreed. A thinks so", "[an expert] disagreed. [an expert] thinks so"),
        ("A patient with hepatitis B on arm C", "A patient with hepatitis B on arm C"),
        ("A sustained fall in B-cell counts", "A sustained fall in B-cell counts"),
    ],
)
def test_names_go_and_letters_are_changed_to_the_records(written, circulated):
    assert MASK(written) == circulated


def doubts(meeting):
    return {doubt.word: doubt for doubt in meeting.workshop.doubts(meeting.state.seat("recorder"))}


@pytest.fixture
def ordinary(store):
    """A note on the screen in which three ordinary words are also parts of names."""
    meeting = Meeting.prepared(store, ("Dr May Chen", "Dr Cox", "Dr Young"))
    step = meeting.until("disagreements", meeting.standard).state.place.step
    meeting.lead(discussion.write_note(step, ORDINARY, on_screen=True))
    return meeting


def test_part_of_a_name_is_masked_until_one_press_calls_it_ordinary(ordinary):
    assert ordinary.view("screen").notes[0].count("[an expert]") == 3
    assert [doubt.word for doubt in ordinary.view().console.doubts] == ["May", "Cox", "Young"]
    found = doubts(ordinary)
    for key in (found["May"].here, found["Cox"].everywhere, found["Young"].everywhere):
        ordinary.lead(privacy.settle_words([key], means_expert=False))
    assert ordinary.view("screen").notes == (ORDINARY,)
    assert not ordinary.view().console.doubts
    ordinary.lead(discussion.write_note("prepare", "May said that young Dr Cox fits a Cox model."))
    text = as_text(ordinary.session())
    assert ORDINARY in text
    assert "[an expert] said that young [an expert] fits a Cox model." in text


def test_erasing_shows_each_change_and_leaves_ordinary_words(ordinary):
    young, seat = ordinary.experts[2], ordinary.state.seat("facilitator")
    ordinary.lead(discussion.write_note("prepare", "Dr Young left early."))
    with pytest.raises(InputError, match=r"“Young” appears .* may be this expert's name"):
        ordinary.lead(panel.erase_expert(young))
    key = doubts(ordinary)["Young"].everywhere
    ordinary.lead(privacy.settle_words([key], means_expert=False))
    preview = ordinary.workshop.preview(seat, lambda state: Erasure.of_expert(state, young))
    assert preview.changes == (("Dr Young left early.", "[an expert] left early."),)

    ordinary.lead(discussion.write_note("prepare", "Ask Dr Young."))
    with pytest.raises(InputError, match="since this list was made"):
        ordinary.lead(panel.erase_expert(young, preview.digest))
    ordinary.lead(panel.erase_expert(young))
    stored = ordinary.workshop.backup(seat).model_dump_json()
    assert ORDINARY in stored
    assert "Dr Young" not in stored and key not in stored


def test_a_word_stays_ordinary_when_its_neighbours_are_struck_out(ordinary):
    ordinary.lead(privacy.settle_words([doubts(ordinary)["Young"].here], means_expert=False))
    ordinary.lead(privacy.strike_out("model"))
    assert (
        ordinary.view("screen").notes[0].endswith("[struck out] says so. Young patients do better.")
    )


def test_erasing_leaves_a_namesake_alone(store):
    meeting = Meeting.prepared(store, ("Dr Tom Young", "Dr Anna Young"))
    meeting.lead(discussion.write_note("prepare", "Tom Young and Anna Young are not related."))
    meeting.lead(panel.erase_expert(meeting.experts[0]))
    assert roster.expert_names(meeting.state) == ("Dr Anna Young",)
    assert [n.text for n in meeting.state.notes.values()] == [
        "[an expert] and Anna Young are not related."
    ]


def test_a_former_name_is_masked_until_it_is_erased(meeting):
    shy = meeting.experts[0]
    meeting.lead(discussion.write_note("prepare", "Dr Oak chaired."))
    meeting.send(shy, panel.declare(person("Anonymous", consents=False)))
    assert "Oak" not in meeting.until("record").session().model_dump_json()
    meeting.lead(panel.erase_expert(shy))
    assert "Oak" not in meeting.workshop.backup(meeting.state.seat("facilitator")).model_dump_json()


def test_a_late_dossier_heading_is_masked_in_the_departures(meeting):
    meeting.until("hazard", meeting.standard)
    meeting.lead(dossier.write_item("supporting", "From Dr Oak", "A registry."))
    assert "“From [an expert]” was added to the dossier" in as_text(meeting.session())


def test_a_bare_letter_follows_its_expert_once_it_is_settled(meeting):
    expert = meeting.until("disagreements", meeting.standard).experts[3]
    meeting.lead(discussion.write_note("prepare", f"{meeting.view(expert).me.letter} said no."))
    assert meeting.session().notes[0].text == "[an expert] said no."
    meeting.lead(privacy.settle_words([d.here for d in doubts(meeting).values()], True))
    assert (
        meeting.session().notes[0].text
        == f"{roster.record_letters(meeting.state)[expert]} said no."
    )


def test_no_name_reaches_the_room_or_the_record_in_a_hazard_point_or_an_objection(meeting):
    quantity = meeting.until("hazard", meeting.standard).standard
    meeting.lead(discussion.write_point(quantity, "timing", "Dr Pine expects it early."))
    meeting.until("rio", quantity).propose(quantity)
    meeting.send(meeting.experts[0], agreeing.respond(quantity, 1, False, "Dr Rowan is wrong."))
    for shown in (meeting.view("screen"), meeting.view(meeting.experts[3]), meeting.session()):
        text = shown.model_dump_json()
        assert "[an expert] expects it early." in text and "[an expert] is wrong." in text


def test_the_record_is_the_same_whoever_phoned_or_fell_silent(store):
    def circulated(odd_one):
        meeting = General.about(store).until("individual")
        quantity, odd = meeting.quantity, meeting.experts[odd_one]
        for draw, expert in enumerate(meeting.experts):
            meeting.state.experts[expert].draw = draw
            answer = judging.submit(quantity, typed(AGREEING[draw]), "Why.", [CHECKED], expert)
            meeting.send("facilitator" if expert == odd else expert, answer)
        meeting.until("revise", quantity)
        for expert in set(meeting.experts) - {odd}:
            meeting.send(expert, judging.keep(quantity))
        meeting.lead(panel.mark_absent(odd))
        session = meeting.until("record").session()
        return session.model_dump(include={"quantities", "departures"}), as_text(session)

    (first, text), (second, _) = circulated(0), circulated(2)
    assert first == second
    assert "One expert gave their answers by speaking to the facilitator" in text
    assert "Accepted by 2 of 3 experts; 1 absent" in text


def test_an_export_before_the_end_names_nobody(meeting):
    session = meeting.until("rio", meeting.test).session()
    assert (session.panel, session.unnamed) == ((), 4)
    assert "Four experts cannot be listed, because experts are not named in a draft." in as_text(
        session
    )


def test_someone_who_joins_after_names_could_be_circulated_is_not_named(meeting):
    before = meeting.until("record").session()
    late = meeting.invite("Dr Elm (fictional)")
    for quantity in meeting.state.order:
        meeting.submit(late, quantity, AGREEING[0])
    after = meeting.session()
    assert (after.panel, after.enquiries, after.unnamed) == (before.panel, before.enquiries, 1)
    assert meeting.view().console.latecomers == ("Dr Elm (fictional)",)
    meeting.lead(privacy.relist_panel())
    assert len(meeting.session().panel) == 5


def test_a_comment_on_the_draft_follows_its_letter_when_someone_joins(meeting):
    meeting.until("record").lead(reporting.send_draft())
    author, meant = meeting.experts[:2]
    comment = f"Expert {roster.record_letters(meeting.state)[meant]} was misquoted."
    meeting.send(author, reporting.review_record(meeting.view(author).me.draft, False, comment))
    late = meeting.invite("Dr Elm (fictional)")
    meeting.state.experts[late].draw = -1
    now = f"Expert {roster.record_letters(meeting.state)[meant]} was misquoted."
    assert comment != now == meeting.session().approval.comments[0].comment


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
    meeting.until("reveal", meeting.test)
    meeting.lead(panel.mark_absent(meeting.experts[0], "Dr Oak is on call."))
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
