"""Forms go out, and replies come back, to the same effect as answers typed on a page."""

from io import BytesIO

import docx
import pytest

from elicitation_core import InputError
from shelf_workshop.charts import matplotlib_backend
from shelf_workshop.documents import forms
from shelf_workshop.documents.exports import download
from shelf_workshop.presentation.replies import reply_status, still_needed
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
from shelf_workshop.workshop.commands import meeting as moves
from shelf_workshop.workshop.commands.relaying import relay
from shelf_workshop.workshop.meeting.protocols import PROTOCOLS
from shelf_workshop.workshop.meeting.replies import YES_NO, chosen, lettered
from shelf_workshop.workshop.privacy.names import is_own
from shelf_workshop.workshop.questions.challenges import CHECKED
from shelf_workshop.workshop.questions.scales import PROPORTION, Scale
from shelf_workshop.workshop.service.correspondence import (
    correspondence_of,
    experts_with_corrections,
    unsaved_of,
)
from shelf_workshop.workshop.service.live import NoAccessError, Workshop
from shelf_workshop.workshop.service.store import SeatHolder
from shelf_workshop.workshop.state import progress
from tests.forms import ABOUT, HOMEWORK, RIGHT, Post, answer, cells, filled, unzipped, words
from tests.house import markup
from tests.meeting import (
    AGREEING,
    ANSWERS,
    METHODS,
    NAMES,
    General,
    Meeting,
    Related,
    as_text,
    chips,
    typed,
)
from tests.workshop.test_marker import picture

FIRST, SECOND = typed(AGREEING[0]), typed(AGREEING[1])
NEAR_LIMIT = typed((2, 3, 14, 19, 30))


@pytest.fixture
def m(store):
    general = General.about(store)
    general.lead(moves.open_own_time())
    return general


def history(m, expert, quantity=None):
    return m.state.elicitations[quantity or m.standard].history(expert)


def on_disk(m, store):
    m.workshop.drafts.flush()
    files = (store.path / m.workshop.id).rglob("*")
    return b"".join(path.read_bytes() for path in files if path.is_file())


@pytest.mark.parametrize("name", METHODS)
def test_a_reply_gives_the_answer_that_a_page_would(store, name):
    m = General.about(store, method=METHODS[name]).until("individual")
    by_form, live, _ = m.experts
    m.submit(live, m.quantity, ANSWERS[name](1))
    assert "Saved: “Uptake”." in Post(m).reply(by_form, {"answer": answer(ANSWERS[name](1))})
    assert history(m, by_form).current == history(m, live).current
    assert "Unchanged: “Uptake”." in Post(m).take(Post(m).form(by_form))


def test_one_reply_does_all_the_homework_and_a_second_copy_changes_nothing(m, store):
    expert, post = m.invite("Dr New (fictional)", joins=False), Post(m)
    said = HOMEWORK | {"dossier": {"read": "y", "missing": "A registry."}, "answer": answer(FIRST)}
    reply = filled(post.form(expert), said)
    assert post.take(reply) == "Saved: “About you”, “Lessons”, “Dossier” and “Uptake”."
    me, version = m.view(expert).me, m.state.seq
    assert (me.person.knowledge, me.person.consents, me.dossier) == (3, True, "read")
    assert me.lessons_passed == len(progress.lessons(m.state)) and me.comments[0].missing
    assert post.take(reply).startswith("Unchanged: “About you”, “Lessons”")
    assert m.state.seq == version
    assert Workshop(store.path / m.workshop.id).state == m.state


def test_a_half_filled_reply_is_kept_and_the_next_form_starts_from_it(m, store):
    expert, post = m.invite("Dr New (fictional)", joins=False), Post(m)
    lessons = {"probability": RIGHT["probability"], "density": "A"}
    said = {"person": {"role": "Surgeon"}, "lessons": lessons, "answer": answer(FIRST, "Mine.")}
    fate = post.reply(expert, said)
    assert "“About you” is not saved yet. Please fill in the experience." in fate
    assert "“Uptake” is not saved yet. Please fill in the form about experience" in fate
    assert "Left blank: “Dossier”." in fate and "try another answer" in post.email(expert)
    m.workshop = Workshop(store.path / m.workshop.id)
    post = Post(m)
    assert "Surgeon" in words(post.form(expert)) and "You chose A." in words(post.form(expert))
    post.reply(expert, {"person": ABOUT})
    assert history(m, expert).current.rationale == "Mine."
    assert not unsaved_of(m.workshop, expert)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"q1": ""}, "Median: type a number."),
        ({"q0": "13"}, "Lower quartile: This must be below your median of 12%."),
        ({"upper": "about 20"}, "“about 20” is not a number"),
        ({"rationale": ""}, "Please fill in the reasons"),
        ({"checked": "No"}, "has not been answered “Yes”"),
        ({"checked": "Perhaps"}, "“Perhaps” is not one of the choices"),
        ({"declined": "Not my field."}, "both an answer and a reason for not answering"),
        (typed((0.04, 0.09, 0.12, 0.15, 0.22)), "Please check that you typed percentages"),
        ({"lower": "0.05"}, "your lower limit says 0.05%, not 5%"),
    ],
)
def test_an_answer_that_breaks_a_rule_comes_back_with_the_cause(m, change, cause):
    expert, post = m.experts[0], Post(m)
    assert cause in post.reply(expert, {"answer": answer(FIRST) | change})
    assert cause in post.email(expert) and not history(m, expert).given
    assert set(change.values()) - {"", "No", "Perhaps"} <= set(words(post.form(expert)).split("\n"))


def test_a_doubt_is_confirmed_only_for_the_values_that_it_was_about(m):
    (first, second, third), post = m.experts, Post(m)
    for expert in m.experts:
        post.reply(expert, {"answer": answer(NEAR_LIMIT)})
        assert "Your lower quartile, 3%, is nearer your lower limit" in post.email(expert)
    assert "Saved: “Uptake”" in post.reply(first, {"answer": {"near_lower": "Yes"}})
    assert history(m, first).current.confirmed == ("near_lower",)
    changed = {"near_lower": "Yes", "q0": "4", "checked": "Yes"}
    assert "lower quartile, 4%, is nearer" in post.reply(second, {"answer": changed})
    assert "has not been answered “Yes”" in post.reply(second, {"answer": {"q0": "10"}})
    post.reply(second, {"answer": {"checked": "yes"}})
    assert history(m, second).statement.values[1] == 0.1
    (held,) = correspondence_of(m.workshop, post.seat, [third])[0].unsaved
    forms.replies.confirm(m.workshop, post.seat, third, held.part, ["near_lower"])
    assert history(m, third).current == history(m, first).current
    with pytest.raises(InputError, match="no longer waiting"):
        forms.replies.confirm(m.workshop, post.seat, third, held.part, ["near_lower"])


def test_a_fitted_curve_goes_back_to_be_accepted(store):
    m = General.about(store, shows_fit=True).until("individual")
    expert, post = m.experts[0], Post(m)
    post.reply(expert, {"answer": answer(FIRST)})
    assert "is almost ruled out" in post.email(expert) and not history(m, expert).given
    post.reply(expert, {"answer": {"fit": "Yes"}})
    assert history(m, expert).current.confirmed == ("fit",)


def test_an_expert_can_ask_for_narrower_bins(store):
    m = General.about(store, method=METHODS["roulette"]).until("individual")
    expert, post = m.experts[0], Post(m)
    assert "whole answer is in one bin" in post.reply(expert, {"answer": answer(chips(0, 20))})
    assert "narrower bins" in post.reply(expert, {"answer": {"gap": "Narrower bins"}})
    assert "10% to 11%" in words(post.form(expert))
    post.reply(expert, {"answer": answer(chips(1, 1, 2, 3, 4, 3, 2, 2, 1, 1))})
    assert history(m, expert).statement.edges[:2] == (0.1, 0.11)


def test_an_expert_can_decline_and_later_answer(m):
    expert, post = m.experts[0], Post(m)
    reply = filled(post.form(expert), {"answer": {"declined": "Not my field."}})
    assert "Saved" in post.take(reply) and "Unchanged" in post.take(reply)
    assert history(m, expert).current.statement is None
    post.reply(expert, {"answer": answer(FIRST, declined="")})
    assert history(m, expert).statement


@pytest.mark.parametrize("is_judged", [False, True])
def test_a_reply_to_an_earlier_version_of_a_question_is_quoted_and_not_used(m, is_judged):
    (expert, other, _), post = m.experts, Post(m)
    reply = filled(post.form(expert), {"answer": answer(FIRST, "Mine.")})
    if is_judged:
        m.submit(other, m.quantity, FIRST)
    months = Scale.of("positive", "months")
    m.lead(
        setup.define_quantity(months, "Uptake", "In months.", quantity=m.quantity, ask_again=True)
    )
    for said in (post.take(reply), post.email(expert)):
        assert "could not be used. This question has changed since the form was made." in said
        assert "Median: “12”" in said and "Reasons: “Mine.”" in said
    assert not history(m, expert).given and "Mine." not in words(post.form(expert))


def test_an_old_form_never_replaces_a_newer_answer_unasked(m):
    expert, post = m.experts[0], Post(m)
    blank = post.form(expert)
    m.lead(judging.submit(m.quantity, FIRST, "By phone.", [CHECKED], expert))
    fate = post.take(filled(blank, {"answer": answer(SECOND)}))
    assert "Another answer was saved after this form was made: limits 4% and 22%" in fate
    assert history(m, expert).current.rationale == "By phone."
    post.take(post.form(expert))
    assert history(m, expert).statement.values[2] == 0.13


def test_an_answer_that_was_sent_back_is_not_restored_by_its_old_file(m):
    expert, post = m.experts[0], Post(m)
    blank = post.form(expert)
    post.take(reply := filled(blank, {"answer": answer(FIRST)}))
    m.lead(judging.send_back(expert, m.quantity, "Count every patient."))
    post.take(reply)
    assert history(m, expert).current is None and "Count every patient." in post.email(expert)
    assert "Saved: “Uptake”" in post.take(filled(blank, {"answer": answer(SECOND)}))


def test_a_reply_after_its_round_is_named_and_an_absent_experts_still_comes_in(m):
    (first, _, absent), post = m.experts, Post(m)
    early, late = (filled(post.form(e), {"answer": answer(SECOND)}) for e in (first, absent))
    m.lead(panel.mark_absent(absent))
    m.lead(panel.change_link(absent, active=False))
    m.until("record")
    assert "could not be used. Round 1 is no longer open for this question" in post.take(early)
    assert "Saved, but too late to count: “Uptake”." in post.take(late)
    assert history(m, absent).is_uncounted


def test_forms_from_elsewhere_and_for_others_are_refused_whole(m, store):
    other = General.about(store).until("individual")
    foreign = filled(Post(other).form(other.experts[0]), {"answer": answer(FIRST)})
    first, second, _ = m.experts
    own = filled(Post(m).form(first), {"answer": answer(FIRST)})
    version = m.state.seq
    assert "from another workshop" in Post(m).take(foreign)
    assert "someone else" in forms.take_reply(m.workshop, m.state.seat(second), own).lines[0]
    for seat in ("recorder", "screen"):
        with pytest.raises(NoAccessError):
            forms.take_reply(m.workshop, m.state.seat(seat), own)
    with pytest.raises(NoAccessError):
        forms.own_form(m.workshop, m.state.seat(second), {"expert": first})
    assert m.state.seq == version


def test_an_experts_own_seat_takes_their_latest_word(m):
    seat = m.state.seat(m.experts[0])
    blank = forms.own_form(m.workshop, seat, {})
    for values in (FIRST, SECOND):
        receipt = forms.take_reply(m.workshop, seat, filled(blank, {"answer": answer(values)}))
        assert receipt.sender == "Fictional 0" and "Saved: “Uptake”." in receipt.lines
    assert history(m, seat.id).statement.values[2] == 0.13


def test_erasing_and_striking_out_reach_what_was_kept_from_a_reply(m, store):
    (first, second, _), post = m.experts, Post(m)
    reply = filled(post.form(first), {"answer": answer(NEAR_LIMIT, "Wombat.")})
    post.take(reply)
    post.reply(second, {"answer": answer(NEAR_LIMIT, "A quokka.")})
    m.lead(discussion.write_note("prepare", "Quokka."))
    assert b"Wombat" in on_disk(m, store) and b"quokka" in on_disk(m, store)
    m.lead(panel.erase_expert(first))
    m.lead(privacy.strike_out("quokka"))
    assert "who was erased" in post.take(reply)
    assert b"Wombat" not in on_disk(m, store) and b"quokka" not in on_disk(m, store)
    assert "A [struck out]." in words(post.form(second))


def test_a_form_holds_no_more_than_the_experts_page_and_no_formula_of_anyones(meeting, store):
    m, hostile = meeting, '=HYPERLINK("x","y")'
    m.lead(setup.define_quantity(Scale.of("positive", '="u"'), hostile, "@SUM(A1)"))
    waiting, *others = m.until("individual").experts
    for expert in others:
        for quantity in m.state.order:
            m.submit(expert, quantity, AGREEING[0], "Platypus.")
    m.lead(panel.mark_absent(waiting))
    m.until("revise", m.standard)
    form = Post(m).form(waiting)
    parts = b"".join(unzipped(form).values()).decode(errors="replace")
    token = store.token(SeatHolder(m.workshop, m.state.seat(waiting)))
    for secret in ("Platypus", "scenario band", token, "/join/", "Pine", *others):
        assert secret not in parts
    assert "mergeCell" not in parts and not any("vba" in name for name in unzipped(form))
    assert {hostile, "@SUM(A1)"} <= set(words(form, "Question 3").split("\n"))
    assert parts.count("HYPERLINK") == unzipped(form)["xl/sharedStrings.xml"].count(b"HYPERLINK")
    assert "Platypus" in words(Post(m).form(others[0]), "Question 1")


@pytest.mark.parametrize("name", PROTOCOLS)
def test_each_protocol_runs_by_forms_alone(store, name, monkeypatch):
    monkeypatch.setattr(matplotlib_backend, "image", lambda *_: picture())
    protocol = PROTOCOLS[name]
    m = Meeting.prepared(store, NAMES[:2], protocol)
    post, hazard = Post(m), {"raising": "Age.", "net": "Rise"}
    for step in [step for step in m.state.steps.values() if step.is_round]:
        m.until(step.id)
        keeper, reviser = m.experts
        if step.stage.round == 1:
            for expert in m.experts:
                post.reply(expert, {"answer": answer(FIRST, **hazard)})
                post.reply(expert, {"answer": {"fit": "Yes"}})
        else:
            assert "The scenario band" in words(post.form(keeper))
            assert "Left blank" in post.take(post.form(keeper))
            assert "You chose “Keep”" in post.reply(keeper, {"answer": {"keep": "k", **SECOND}})
            kept = filled(post.form(keeper), {"answer": {"keep": "Keep", **FIRST}})
            assert "Saved: “Alive" in post.take(kept) and "Saved" not in post.take(kept)
            post.reply(reviser, {"answer": answer(SECOND), "post": {"text": "A thought."}})
            post.reply(reviser, {"answer": {"fit": "Yes"}})
        assert m.view().tally == (2, 2)
    last = history(m, reviser).current
    assert (last.round, last.statement.values[2]) == (2, 0.13)
    assert (last.hazard and last.hazard.net) == ("increase" if "interviews" in name else None)
    assert len(m.state.elicitations[m.standard].posts) == (name == "IDEA")
    assert not m.state.experts[reviser].interviews


def test_a_second_form_shows_what_the_answers_imply_together(store):
    m = Related.in_every_way(store).until("individual")
    expert, post = m.experts[0], Post(m)
    m.answer_everything()
    said = {"relation": {"agrees": "Yes"}, m.relation("cases").id: {"agrees": "Yes"}}
    assert "Please fill in every box" in post.reply(expert, said)
    chances = {"correlated": ("80", "35%", "45"), "cases": ("30", "70")}
    for kind, values in chances.items():
        said[m.relation(kind).id] = {"agrees": "Yes"} | {f"v{i}": v for i, v in enumerate(values)}
    post.reply(expert, said)
    assert not progress.to_reflect_on(m.state, expert)
    assert m.view(expert).me.reflections[m.relation("cases").id] == (0.3, 0.7)


def test_the_draft_is_approved_by_form_and_only_in_the_version_that_was_read(m):
    (first, second, third), post = m.until("record").experts, Post(m)
    with pytest.raises(InputError, match="no form to download"):
        post.form(first)
    m.lead(reporting.send_draft())
    files = unzipped(download("forms.zip", m.workshop, post.seat, {})[1])
    assert {"report.docx", "record.docx"} < set(files) and len(files) == 8
    approvals = [filled(post.form(e), {"record": {"approves": "Yes"}}) for e in (first, second)]
    assert "Approved." in post.take(approvals[0]) and "Unchanged" in post.take(approvals[0])
    post.reply(third, {"record": {"approves": "No", "comment": "Add the date."}})
    assert (m.session().approval.approved, m.session().approval.objecting) == (1, 1)
    m.lead(discussion.write_note("record", "The date."))
    assert "could not be used. The draft has just changed" in post.take(approvals[1])
    assert m.session().approval.approved == 0


def test_one_download_has_every_form_and_email_and_the_reading(m):
    upload = dossier.Upload("paper.txt", b"Observed.")
    m.lead(dossier.write_item("supporting", "A paper", "", (), upload, observed_only=True))
    m.lead(setup.define_quantity(PROPORTION, "A seed", "Secret.", seed=True))
    files = unzipped(download("forms.zip", m.workshop, Post(m).seat, {})[1])
    names = [name for name in files if name.endswith(".xlsx")]
    assert len(names) == 3 and files["1-paper.txt"] == b"Observed."
    assert "Question 2" in cells(files[names[0]])
    email = files[names[0].replace(".xlsx", "-email.txt")].decode("utf-8-sig")
    assert f"Attached: {names[0]}; dossier-and-lessons.docx; 1-paper.txt" in email
    reading = " ".join(p.text for p in docx.Document(BytesIO(files[forms.BRIEFING])).paragraphs)
    assert "A paper" in reading and "The five numbers" in reading and "Secret." not in reading
    assert reading.count("drawing a blue ticket") == 1 and "An upper quartile of 42" in reading
    assert not any(order in reading for order in ("Move the", "Shade the", "Make the"))


def test_links_forms_phone_and_grid_mix_and_are_recorded_once_as_counts(meeting):
    m = meeting.until("individual")
    linked, by_form, phoning, chatting = m.experts
    Post(m).reply(by_form, {"answer": answer(FIRST)})
    for quantity in m.state.order:
        m.submit(linked, quantity, FIRST)
        m.lead(judging.submit(quantity, FIRST, "Said.", [CHECKED], phoning))
        m.lead(relay("grid", {chatting: judging.submit(quantity, FIRST, "Sent.", [CHECKED])}))
    m.until("revise", m.standard)
    m.lead(relay("grid", dict.fromkeys([by_form, chatting], judging.keep(m.standard))))
    session = m.until("record").session()
    assert session.collected == {"expert": 1, "form": 1, "phone": 1, "grid": 1, "all_keep": 2}
    assert {d.what for d in session.departures} == {"untrained"}
    said = as_text(session)
    assert "One expert gave their answers through the facilitator" in said
    assert "For two experts who gave no new answer in a round of revision" in said
    assert said.count("One expert gave their answers on personal spreadsheet forms") == 1
    assert "entered by the facilitator" not in said.replace("entered by the facilitator are", "")


def test_the_grid_saves_all_its_rows_or_none_and_relays_only_what_an_expert_may_do(m):
    first, second, _ = m.experts
    rows = {first: FIRST, second: NEAR_LIMIT}
    grid = {who: judging.submit(m.quantity, v, "Sent.", [CHECKED]) for who, v in rows.items()}
    with pytest.raises(InputError, match="Fictional 1: Change your answer or confirm it"):
        m.lead(relay("grid", grid))
    with pytest.raises(InputError, match="only for yourself"):
        m.send(second, relay("form", {first: grid[first]}))
    with pytest.raises(InputError, match="cannot be done on an expert"):
        m.send(first, relay("form", {first: reporting.send_draft()}))
    assert not m.state.elicitations[m.quantity].answers


def test_one_press_records_spoken_acceptance_but_overrides_no_objection(m):
    first, _, absent = m.until("rio", m.quantity).experts
    m.lead(panel.mark_absent(absent))
    m.propose(m.quantity)
    m.send(first, agreeing.respond(m.quantity, 1, False, "Too narrow."))
    with pytest.raises(InputError, match="an expert has objected"):
        m.lead(agreeing.close(m.quantity, aloud=True))
    m.send(first, agreeing.respond(m.quantity, 1, True))
    m.lead(agreeing.close(m.quantity, go_on=True, aloud=True))
    responses = m.session().quantities[0].result.responses
    assert (responses.accepted, responses.by_facilitator, responses.absent) == (2, 1, 1)
    said = as_text(m.session())
    assert "recorded spoken acceptance from one expert" in said and "of the responses" not in said
    assert m.state.is_finished and "closed_in_dispute" not in str(m.state.departures)


def test_a_query_that_outlasts_its_round_is_kept_and_going_back_reopens_it(m):
    expert, post = m.until("revise", m.quantity).experts[0], Post(m)
    post.reply(expert, {"answer": answer(NEAR_LIMIT, "Mine.")})
    m.until("rio", m.quantity)
    (kept,) = correspondence_of(m.workshop, post.seat, [expert])[0].unsaved
    assert "never settled" in kept.receipt.why and "Lower quartile: “3”" in kept.receipt.why
    m.go(f"revise:{m.quantity}")
    post.reply(expert, {"answer": {"near_lower": "Yes"}})
    assert (history(m, expert).current.round, history(m, expert).current.rationale) == (2, "Mine.")


@pytest.mark.parametrize(
    ("name", "is_his"),
    [
        *((name, True) for name in ("Prof. Tom Ash", "tom ashe", "Thomas J. Ash FRCR", "T Ash")),
        *((name, True) for name in ("ASH, Tom", "Dr Ash", "Tóm Ahs")),
        *((name, False) for name in ("Jane Elm", "Sue Birch", "Jane Ash", "J. Ash", "Tom Elm")),
        ("Tomas Ash", False),
    ],
)
def test_a_name_is_the_owners_unless_it_is_nearer_anothers(name, is_his):
    assert is_own(name, ["Dr Tom Ash"], ["Dr Jane Elm", "Dr Tomas Ash"]) == is_his
    assert is_own(name, ["Expert 1"], [])


@pytest.mark.parametrize("has_replied", [False, True])
def test_a_form_filled_in_by_a_colleague_is_refused_whole(m, store, has_replied):
    ash, post = m.invite("Dr Tom Ash", joins=False), Post(m)
    m.invite("Dr Jane Elm", joins=False)
    blank = post.form(ash)
    own = filled(blank, {"person": ABOUT | {"name": "Prof Tom Ashe"}, "answer": answer(FIRST)})
    if has_replied:
        post.take(own)
    hers = {"name": "Jane Elm", "interests": "Wombat."}
    version = m.state.seq
    fate = post.take(filled(blank, {"person": ABOUT | hers, "answer": answer(SECOND, "Wombat.")}))
    assert "Ash" in fate and "the name in it is “Jane Elm”" in fate
    assert m.state.seq == version and b"Wombat" not in on_disk(m, store)
    post.take(own)
    assert m.state.name(ash) == "Prof Tom Ashe" and history(m, ash).statement.values[2] == 0.12


def test_one_email_names_every_fault(m):
    expert, post = m.invite("Dr New (fictional)", joins=False), Post(m)
    values = {"lower": "<5", "upper": "1/4", "q1": "about 15", "q0": "10-12"}
    post.reply(expert, {"person": {"role": "Surgeon", "consents": "Maybe"}, "answer": values})
    causes = [*values.values(), "Upper quartile: type a number", "“A bet”", "the reasons"]
    for said in (post.email(expert), words(post.form(expert))):
        for cause in (*causes, "“Maybe”", "the experience", "the interests", "the study's results"):
            assert cause in said


def test_a_choice_may_be_put_in_other_words_but_is_never_guessed():
    for words_, choices, meant in (
        ("B. both", lettered(3), 1),
        ("(c)", lettered(3), 2),
        ("Approved", YES_NO, True),
        ("I don't approve", YES_NO, False),
    ):
        assert chosen({"box": words_}, "box", choices) == meant
    for words_, choices in (("A or B", lettered(3)), ("Approved, but not yet", YES_NO)):
        with pytest.raises(InputError, match="not one of the choices"):
            chosen({"box": words_}, "box", choices)


def test_a_value_that_may_be_a_fraction_is_challenged_on_a_page_too(m):
    expert = m.experts[0]
    with pytest.raises(InputError, match=r"lower limit says 0\.05%, not 5%"):
        m.send(expert, judging.submit(m.quantity, FIRST | {"lower": "0.05"}, "So.", [CHECKED]))
    # 50% could not be the lower limit.
    m.send(expert, judging.submit(m.quantity, FIRST | {"lower": "0.5"}, "So.", [CHECKED]))
    assert history(m, expert).statement.values[0] == 0.005


def test_those_whose_answer_was_set_aside_are_told(m):
    (expert, other, _), post = m.experts, Post(m)
    post.take(reply := filled(post.form(expert), {"answer": answer(FIRST)}))
    for days in (300, 350):
        again = {"quantity": m.quantity, "ask_again": True}
        m.lead(setup.define_quantity(PROPORTION, "Uptake", f"By {days} days.", **again))
        for said in (post.email(expert), words(post.form(expert))):
            assert "your earlier answer no longer counts" in said
        assert "no longer counts" not in post.email(other)
        m.submit(m.experts[2], m.quantity, FIRST)
    assert "was saved earlier, but it no longer counts" in post.take(reply)


def test_status_and_email_agree_on_what_is_wanted_and_repeat_a_comment(m):
    (first, second, _), post = m.experts, Post(m)

    def status(expert):
        (own,) = correspondence_of(m.workshop, post.seat, [expert])
        return f"{reply_status(own)} {still_needed(own)}"

    post.reply(first, HOMEWORK | {"answer": answer(FIRST)})
    assert status(first).endswith("Nothing for now.")
    assert "Nothing more is needed" in post.email(first) and "back" not in post.email(first)
    m.until("record").lead(reporting.send_draft())
    fate = post.reply(first, {"record": {"approves": "Approved", "comment": "But 35."}})
    assert "Approved, with a comment: “But 35.”" in fate and "But 35." in status(first)
    post.reply(second, {"record": {"approves": "No", "comment": "Add the date."}})
    assert status(second) == "Asked for a change: “Add the date.” Nothing for now."
    assert "you wrote “Add the date.”" in post.email(second)


def test_the_record_says_how_the_dossier_and_lessons_reached_those_with_forms(m):
    Post(m).reply(m.invite("Dr New (fictional)", joins=False), HOMEWORK)
    session = m.until("record").session()
    assert session.check("R8").facts.startswith("It was shared before the meeting.")
    said = as_text(session)
    assert "One expert read the lessons as a document" in said and "manipulate" not in said


def test_an_older_copy_of_a_form_says_which_answer_stands(m):
    expert, post = m.experts[0], Post(m)
    post.take(first := filled(post.form(expert), {"answer": answer(FIRST)}))
    post.reply(expert, {"answer": answer(SECOND)})
    standing = history(m, expert).statement
    assert f"The answer that counts is still {standing.in_words(PROPORTION)}" in post.take(first)
    assert history(m, expert).statement == standing


def test_the_facilitator_is_told_of_interests_that_a_later_form_corrects(m):
    post, seat = Post(m), m.state.seat("facilitator")
    m.lead(panel.add_experts(["Dr Teak (fictional)"]))
    blank = post.form(expert := m.experts[-1])
    post.take(filled(blank, {"person": ABOUT}))
    assert experts_with_corrections(m.workshop, seat) == []
    fate = post.take(filled(blank, {"person": ABOUT | {"interests": "Advises the sponsor."}}))
    assert "The facilitator has been told" in fate
    assert experts_with_corrections(m.workshop, seat) == [expert]


def test_the_drafts_that_go_with_a_form_are_marked_and_named_as_confidential(meeting):
    meeting.until("record").lead(privacy.mark_confidential(meeting.test, True))
    meeting.lead(reporting.send_draft())
    name, content = download("forms.zip", meeting.workshop, meeting.state.seat("facilitator"), {})
    files = unzipped(content)
    email = next(file for own, file in files.items() if own.endswith(".txt")).decode()
    assert name == "confidential-forms.zip" and "check the draft report and record" in email
    for draft in ("confidential-report.docx", "confidential-record.docx"):
        assert draft in email and "Confidential: not to be" in markup(files[draft])
