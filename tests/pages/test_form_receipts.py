"""The “Forms” page takes its steps in order, and its receipts last until they are settled."""

import pytest

from elicitation_core import InputError
from shelf_workshop.documents.exports import download
from shelf_workshop.documents.forms import take_uploads
from shelf_workshop.presentation.receipts import receipt
from shelf_workshop.presentation.replies import reply_status, still_needed
from shelf_workshop.workshop.commands import meeting as moves
from shelf_workshop.workshop.commands import panel, privacy
from shelf_workshop.workshop.service.correspondence import correspondence_of
from shelf_workshop.workshop.service.live import NoAccessError, Workshop
from shelf_workshop.workshop.service.receipts import refused_files
from tests.forms import ABOUT, HOMEWORK, Post, answer, filled
from tests.meeting import AGREEING, General, typed

GOOD, QUERIED = answer(typed(AGREEING[0])), answer(typed((2, 3, 14, 19, 30)))


@pytest.fixture
def m(store):
    general = General.about(store)
    general.lead(moves.open_own_time())
    return general


def own(m, expert):
    return correspondence_of(m.workshop, m.state.seat("facilitator"), [expert])[0]


def test_no_form_can_be_downloaded_unless_it_has_questions(meeting, page):
    newcomer = meeting.invite("Dr New (fictional)", joins=False)

    def assert_no_forms():
        for seat, name in (("facilitator", "forms.zip"), (newcomer, "form.xlsx")):
            with pytest.raises(InputError, match="no questions are open"):
                download(name, meeting.workshop, meeting.state.seat(seat), {})
        lead = page("facilitator", section="forms")
        assert "Download everyone" not in lead.text and not lead.test.get("link_button")
        return lead

    lead = assert_no_forms().press("Open the questions")
    assert "The forms ask 2 questions, for round 1." in lead.text
    assert "Download everyone" in lead.text and len(lead.test.get("link_button")) == 5
    Post(meeting).reply(newcomer, {"person": ABOUT, "answer": GOOD})
    meeting.until("reveal", meeting.standard)
    assert "No questions are open at this step" in assert_no_forms().text
    meeting.until("record")
    assert "approve the draft" in assert_no_forms().press("Open the draft for approval").text


def test_receipts_lead_with_their_problems_and_survive_a_reload(meeting, page):
    m, post = meeting.until("individual"), Post(meeting)
    oak, pine, *_ = m.experts
    files = {
        "oak.xlsx": filled(post.form(oak), HOMEWORK | {"answer": GOOD}),
        "pine.xlsx": filled(post.form(pine), HOMEWORK | {m.standard: GOOD, m.test: QUERIED}),
        "notes.txt": b"Sorry!",
    }
    lead = page("facilitator", section="forms")
    lead.test.file_uploader[0].set_value([(name, file, "x/y") for name, file in files.items()])
    lead.run().press("Save 3 replies")
    lead = page("facilitator", section="forms")
    in_order = [
        "“notes.txt” was not used.",
        "The reply from Dr Pine (fictional) needs attention",
        "is not saved yet. Your lower quartile",
        "Saved: ",
        "There are no problems with the reply from Dr Oak",
        "You are waiting for 3 of the 4 experts.",
        "Nothing for now.",
        "Answer 1 query.",
        "No reply yet",
    ]
    assert sorted(in_order, key=lead.text.index) == in_order
    assert lead.text.count("Replied on") == 2
    lead.press("Dismiss").press("They have confirmed it")
    said = page("facilitator", section="forms").text
    assert "notes.txt" not in said and "needs attention" not in said
    assert "You are waiting for 2 of the 4 experts." in said


def test_a_receipt_survives_a_restart_and_the_striking_out_of_its_own_words(m, store):
    expert = m.invite("Dr New (fictional)", joins=False)
    said = HOMEWORK | {"dossier": {"comment": "Is it saved?"}, "answer": QUERIED}
    Post(m).reply(expert, said)
    before = receipt(own(m, expert))
    assert before.gaps == ["Not finished: “Dossier”."]
    assert before.notes == ["Saved: “About you” and “Lessons”."]
    m.workshop = Workshop(store.path / m.workshop.id)
    assert receipt(own(m, expert)) == before
    m.lead(privacy.strike_out("saved"))
    assert receipt(own(m, expert)).notes == before.notes


@pytest.mark.parametrize("said", [{}, {"answer": QUERIED}], ids=["blank", "queried"])
def test_a_problem_leaves_the_receipt_once_it_is_settled_another_way(m, said):
    expert = m.experts[0]
    Post(m).reply(expert, HOMEWORK | said)
    assert "“Uptake”" in receipt(own(m, expert)).problems[0]
    m.submit(expert, m.quantity, AGREEING[0])
    assert receipt(own(m, expert)).problems == []


def test_a_reply_to_one_round_is_no_reply_to_the_next(m):
    (expert, linked, _), post = m.experts, Post(m)
    post.reply(expert, HOMEWORK | {"answer": GOOD})
    m.submit(linked, m.quantity, AGREEING[1])
    statuses = [reply_status(own(m, who)) for who in m.experts]
    assert statuses[0].startswith("Replied on") and statuses[1:] == ["Has answered", "No reply yet"]
    m.until("revise", m.quantity)
    assert reply_status(own(m, expert)) == "No reply to round 2 yet"
    assert still_needed(own(m, expert)) == "Keep or revise 1 answer."
    post.reply(expert, {"answer": {"keep": "Keep"}})
    assert reply_status(own(m, expert)).startswith("Replied on")
    assert still_needed(own(m, expert)) == "Nothing for now."


def test_refused_files_are_the_facilitators_and_go_when_replaced_or_on_an_erasure(m):
    seat, form = m.state.seat("facilitator"), Post(m).form(m.experts[0])
    take_uploads(m.workshop, seat, [("a.xlsx", b""), ("a.xlsx", form), ("b.xlsx", b"")])
    assert list(refused_files(m.workshop, seat)) == ["a.xlsx", "b.xlsx"]
    with pytest.raises(NoAccessError):
        refused_files(m.workshop, m.state.seat("recorder"))
    take_uploads(m.workshop, seat, [("a.xlsx", form)])
    assert list(refused_files(m.workshop, seat)) == ["b.xlsx"]
    m.lead(panel.erase_expert(erased := m.experts[0]))
    assert refused_files(m.workshop, seat) == {} and not m.workshop.drafts.of(erased)


def test_a_latecomers_form_leaves_out_the_questions_that_have_closed(meeting):
    m = meeting.until("reveal", meeting.test)
    latecomer = own(m, m.invite("Dr Late (fictional)"))
    assert [part.id for part in latecomer.parts if part.kind == "answer"] == [m.test]
    assert "answer 1 question" in still_needed(latecomer)
