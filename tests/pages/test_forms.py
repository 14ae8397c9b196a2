"""A workshop with no server, as the facilitator runs it."""

from shelf_workshop.documents.exports import download
from shelf_workshop.site import Site
from shelf_workshop.workshop.commands import data, panel, setup
from shelf_workshop.workshop.commands import meeting as moves
from shelf_workshop.workshop.meeting.protocols import IDEA
from shelf_workshop.workshop.questions.scales import PROPORTION, Scale
from shelf_workshop.workshop.service.correspondence import unsaved_of
from shelf_workshop.workshop.state import progress
from tests.forms import HOMEWORK, Post, answer, filled, unzipped
from tests.meeting import (
    AGREEING,
    METHODS,
    NAMES,
    General,
    Meeting,
    Practice,
    as_text,
    four_steps,
    typed,
)
from tests.office import through_libreoffice

FIRST = [four_steps(5 + k, 14 + 2 * k, 30 + k, 70) for k in range(3)]
REVISED = four_steps(8, 15, 24.5, 90)
# The same, with percent signs and a decimal comma.
AS_TYPED = four_steps("8%", " 15 ", "24,5", "90 %")


def idea(store):
    m = General(store.create("IDEA", fictional=True, protocol=IDEA))
    for name, scale in (("Uptake", PROPORTION), ("Stay", Scale.of("positive", "days"))):
        m.lead(setup.define_quantity(scale, name, "Defined.", IDEA.question))
    return m


def results(m):
    return [
        (e.attempts[-1].proposal, sorted(map(repr, e.judged.values()))) for e in m.state.targets
    ]


def test_an_idea_workshop_by_forms_has_the_results_of_one_by_links(store, meeting, page, tmp_path):
    live, m = idea(store), idea(store)
    for name in NAMES[:3]:
        live.invite(name)
    live.until("individual")
    for quantity in live.state.order:
        for expert, values in zip(live.experts, FIRST, strict=True):
            live.submit(expert, quantity, values)
    live.until("round2").submit(live.experts[0], live.quantity, REVISED, "Persuaded.")
    live.until("record")

    meeting.workshop = m.workshop
    m.lead(panel.add_experts(NAMES[:3]))
    lead = page("facilitator", section="panel").press("Use forms by email")
    lead.press("Open the questions")

    def exchange(*said):
        sent = unzipped(download("forms.zip", m.workshop, m.state.seat("facilitator"), {})[1])
        names = [name for name in sent if name.endswith(".xlsx")]
        typed_in = {name: filled(sent[name], own) for name, own in zip(names, said, strict=True)}
        saved = through_libreoffice(typed_in, tmp_path)
        forms = page("facilitator", section="forms")
        files = [(path.name, path.read_bytes(), "application/octet-stream") for path in saved]
        forms.test.file_uploader[0].set_value([*files, ("notes.txt", b"Sorry!", "text/plain")])
        forms.run().press("Save 4 replies")
        assert "“notes.txt” was not used" in forms.text and "not saved yet" not in forms.text
        return forms

    forms = exchange(*(HOMEWORK | {"answer": answer(values)} for values in FIRST))
    assert forms.text.count("Nothing for now.") == 3
    assert "70% confidence" not in forms.text
    assert (
        "a best estimate of 14%, and a range of 5% to 30% with 70% confidence"
        in forms.unfold("saved-values").text
    )
    lead = page("facilitator")
    for label in ("Start the meeting", "Next", "Reveal", "Next", "Next"):
        lead.press(label)
    assert m.state.place.step == "round2"
    keeps = {"answer": {"keep": "Keep"}}
    revises = {m.quantity: answer(AS_TYPED, "Persuaded.", keep="Revise", text="See the audit.")}
    exchange(keeps | revises, keeps, keeps)
    lead.run().press("Next").press("Compute the results").press("Next").press("Next")
    assert m.state.is_finished and results(m) == results(live)

    lead.press("Open the draft for approval").press("Go to the approval forms")
    assert "Check the draft report and record" in lead.text
    exchange(*[{"record": {"approves": "Yes"}}] * 3)
    session = m.session()
    assert (session.approval.approved, session.departures) == (3, ())
    assert "Three experts gave their answers on personal spreadsheet forms." in as_text(session)
    assert "See the audit." in as_text(session)


def test_the_grid_takes_what_is_ready_and_keeps_the_rest(meeting, page):
    m = meeting.until("individual")
    oak, pine, rowan, yew = m.experts
    m.invite("Dr Late (fictional)", joins=False)
    lead = page("facilitator").unfold("grid")
    chat = "Oak: 4 22 12 9 15 Frail.\nPine: 2 3 14 19 30 Sure.\nRowan: 3 8 11 14 21\nHello all"
    lead.fill("Paste their private", f"{chat}\nLate: 4 9 12 15 22 So.").press("Fill the grid")
    assert lead.widget("Paste their private").value == "Hello all"
    for remark in ("nearer your lower limit", "Add their reasons", "declared their expertise"):
        assert remark in lead.text
    # Another answers on their own page meanwhile.
    m.submit(yew, m.standard, AGREEING[3])
    answers = lead.press("Save these answers") and m.state.elicitations[m.standard].answers
    assert answers.keys() == {oak, yew}
    assert answers[oak].statement.typed(PROPORTION) == typed(AGREEING[0])
    lead = page("facilitator").unfold("grid")
    lead.fill("I have put this to them", True).fill("Row 3, reasons", "Said aloud.")
    lead.fill("Row 3, value 3", "30")
    assert "Median: This must be below your upper limit of 21%" in lead.text
    lead.fill("Row 3, value 3", "11").press("Save these answers")
    assert answers[pine].current.confirmed == ("near_lower",) and rowan in answers


def test_a_query_comes_with_its_email_and_can_be_settled_by_word(store, meeting, page):
    m = Meeting(meeting.until("individual").workshop)
    form = download("form.xlsx", m.workshop, m.state.seat(m.experts[0]), {})[1]
    reply = filled(form, {m.standard: answer(typed((2, 3, 14, 19, 30)))})
    lead = page("facilitator", section="forms")
    lead.test.file_uploader[0].set_value([("a.xlsx", reply, "application/octet-stream")])
    assert "not saved yet" in lead.run().press("Save 1 reply").text
    lead = page("facilitator", section="forms").press("Show email text")
    assert "Answer 1 query" in lead.text and "Your lower quartile" in lead.test.code[0].value
    lead.press("They have confirmed it")
    assert "1 query" not in lead.text and progress.outstanding(m.state, m.experts[0]) == [m.test]
    lead.test.file_uploader[0].set_value(
        [("b.xlsx", filled(form, {m.test: {"lower": "4"}}), "x/y")]
    )
    lead.run().press("Save 1 reply").press("Discard")
    assert "1 query" not in lead.text and not unsaved_of(m.workshop, m.experts[0])


def test_the_grid_serves_the_practice_and_a_question_asked_in_bins(meeting, page):
    meeting.lead(data.practise_on_gbsg2())
    practice = Practice(meeting.until("practice").workshop).until("individual")
    lead = page("facilitator").unfold("grid")
    lead.fill("Paste their private", "Oak: 4 9 12 15 22 So.").press("Fill the grid")
    lead.press("Save these answers")
    assert practice.state.has_judged(meeting.experts[0])
    assert not meeting.state.has_judged(meeting.experts[0])
    meeting.lead(setup.define_quantity(PROPORTION, "Uptake", "Defined.", METHODS["roulette"]))
    meeting.lead(moves.skip("No time."))
    lead = page("facilitator").unfold("grid").fill("Question for the grid", meeting.state.order[-1])
    lead.fill("Paste their private", "Oak: 5 9 4 2 0 0 0 0 0 0 So.").press("Fill the grid")
    assert "Saved: chips for 0% to 10%: 5;" in lead.press("Save these answers").text


def test_saved_rows_show_their_values_from_low_to_high_and_can_be_changed(meeting, page):
    m = meeting.until("individual")
    oak, pine, rowan, _ = m.experts
    Post(m).reply(pine, {m.standard: answer(typed((5, 10, 13, 16, 23)), "By form.")})
    m.submit(rowan, m.standard, AGREEING[2], "Wombat.")
    lead = page("facilitator").unfold("grid")
    # The message has the values in the order in which they are asked.
    lead.fill("Paste their private", "Oak: 4 22 12 9 15 Frail.").press("Fill the grid")
    lead.press("Save these answers")
    lead = page("facilitator").unfold("grid")
    said = " ".join(lead.text.split())
    assert "Lower limit Lower quartile Median Upper quartile Upper limit Reasons" in said
    assert "4 9 12 15 22 Frail." in said and "5 10 13 16 23 By form." in said
    assert "Answered on their own page." in said and "Wombat" not in said
    lead.press("Change").fill("Row 1, value 5", "24").press("Save these answers")
    changed = m.state.elicitations[m.standard].history(oak).current
    assert changed.statement.values == (0.04, 0.09, 0.12, 0.15, 0.24)
    assert "4 9 12 15 24 Frail." in " ".join(lead.text.split())


def test_the_rest_keep_leaves_out_anyone_who_may_be_revising(meeting, page, monkeypatch):
    m = meeting.until("revise", meeting.standard)
    by_form, online, silent, typing = m.experts
    monkeypatch.setattr(Site, "connected", lambda *_: frozenset([online]))
    Post(m).reply(by_form, {m.standard: answer(typed((2, 3, 14, 19, 30)), keep="Revise")})
    lead = page("facilitator").unfold("grid").fill("Row 4, value 1", "3")
    assert "There is a query about their form" in lead.text
    lead.fill("Paste their private", "iPhone: 4 9 12 15 22").press("The rest keep their answers")
    assert "may hold a revision" in lead.text
    lead.fill("Paste their private", "").press("The rest keep their answers")
    answers = m.state.elicitations[m.standard].answers
    assert [who for who in (by_form, online, silent, typing) if answers[who].kept] == [silent]
    assert lead.text.count("Kept their answer.") == 1


def test_unsaved_rows_hold_up_next_and_are_never_offered_as_a_note(meeting, page):
    m = meeting.until("revise", meeting.standard)
    lead = page("facilitator").unfold("grid")
    lead.fill("Paste their private", "Oak: 4 9 12 15 27 Wombat.\nHello all").press("Fill the grid")
    assert "has unsaved values for Dr Oak" in lead.text and lead.widget("Next").disabled
    lead.press("Clear the grid")
    assert not lead.widget("Next").disabled
    lead.press("Bring it back")
    m.until("rio", m.standard)
    said = lead.run().text
    assert "typed in the grid but not saved" in said and "has not been sent" not in said
    assert "Wombat" not in said and "Upper limit: 27" in lead.unfold("unsaved-rows").text
    assert "typed in the grid" not in lead.press("Discard it").text


def test_keep_in_the_chat_is_saved_unless_it_could_mean_something_else(meeting, page):
    m = meeting.until("revise", meeting.standard)
    names = [m.state.name(expert) for expert in m.experts]
    lead = page("facilitator").unfold("grid")
    assert "send me the word “keep”" in lead.test.code[0].value
    said = [(0, "Keep."), (1, "4 9 12 15 22 Frail."), (1, "keep"), (2, "I won't keep"), (3, "keep")]
    pasted = [f"{names[who]}: {words}" for who, words in [*said, (3, "actually, wait")]]
    lead.fill("Paste their private", "\n".join(pasted)).press("Fill the grid")
    assert lead.text.count("Keeps their answer (not saved yet)") == 1
    assert lead.widget("Paste their private").value.splitlines() == pasted[1:]
    lead.press("Save these answers")
    answers = m.state.elicitations[m.standard].answers
    assert [who for who in m.experts if answers[who].kept] == [m.experts[0]]
