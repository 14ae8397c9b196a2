"""The record says only what the log or the facilitator supports."""

import pytest

from elicitation_core.survival.lifetimes import ADDITIONAL, Gompertz
from shelf_workshop.workshop.commands import (
    discussion,
    dossier,
    importing,
    judging,
    panel,
    privacy,
    reporting,
    setup,
)
from shelf_workshop.workshop.meeting.lessons import LESSONS
from shelf_workshop.workshop.meeting.protocols import SHELF
from shelf_workshop.workshop.privacy.anonymity import key_of
from shelf_workshop.workshop.service.live import Workshop
from tests.meeting import General, Meeting, Seeded, as_text, final_rows, four_steps, person, typed
from tests.workshop.test_standing_answers import import_rounds


@pytest.mark.parametrize(
    ("status", "said"),
    [
        ("open", "began. None of the four experts"),
        ("met", "The facilitator stated that it contained no extrapolated curves."),
        ("not_met", "The facilitator stated that it contained extrapolated curves."),
    ],
)
def test_the_dossier_is_described_as_the_facilitator_answered(meeting, status, said):
    meeting.lead(dossier.write_item("supporting", "A paper", "A registry."))
    meeting.until("record").lead(reporting.answer_checklist_item("R9", status, "I looked."))
    session = meeting.session()
    assert said in as_text(session)
    assert ("contained no extrapolated curves" in as_text(session)) == (status == "met")
    assert session.check("R15").status == ("not_met" if status == "not_met" else "met")


def test_a_protocol_that_ends_in_rio_goes_by_its_own_name(store):
    stages = tuple(stage for stage in SHELF.stages if stage.name != "revise")
    short = SHELF.model_copy(update={"name": "Short", "stages": stages})
    text = as_text(Meeting.prepared(store, protocol=short).session())
    assert "The Short protocol had these steps: a review of the evidence; training;" in text
    assert "of the judgements; discussion of any significant disagreements; agreement" in text
    assert "SHELF, as set out" not in text


def test_only_the_models_that_follow_flexsurv_are_said_to(meeting, monkeypatch):
    for lifetime in ADDITIONAL:
        monkeypatch.setattr(lifetime, "convention", "flexsurv")
    meeting.until("record").choose_models(meeting.standard)
    assert "were parameterised as in flexsurv and flexsurvcure. Parameters" in as_text(
        meeting.session()
    )
    monkeypatch.setattr(Gompertz, "convention", None)
    assert "flexsurvcure (except Gompertz). Parameters" in as_text(meeting.session())


def test_a_four_step_answer_rules_nothing_out_and_gives_an_80_percent_interval(store):
    idea = Seeded.under(store, "IDEA", truths=()).until("individual")
    for expert, best in zip(idea.experts, (10, 20, 60), strict=True):
        idea.submit(expert, idea.quantity, four_steps(best - 4, best, best + 7, 80))
    text = as_text(idea.until("record").session())
    assert "the 1st and 99th percentiles implied by their answer were used" in text
    assert "is implausible" not in text
    assert "Median | 80% interval" in text
    assert "Uptake | 30.0% | 26.0% to 37.0%" in text


def test_nothing_is_claimed_about_how_imported_answers_were_given(store):
    idea = Seeded.under(store, "IDEA", truths=())
    import_rounds(idea, {1: 0})
    text = as_text(idea.until("record").session())
    assert "Three answers were imported from a file" in text
    for claim in (
        "in private",
        "conferring",
        "by four steps",
        "Four steps:",
        "Each expert was asked",
    ):
        assert claim not in text


def test_no_list_of_names_is_promised_where_there_is_none(store):
    meeting = General.about(store)
    for expert in meeting.experts:
        meeting.send(expert, panel.declare(person(meeting.state.name(expert), consents=False)))
    assert "by name" not in as_text(meeting.until("record").session())


def test_interviews_are_claimed_only_as_far_as_they_were_logged(store):
    text = as_text(Seeded.under(store, "Delphi, by interviews", ()).until("record").session())
    assert "Each round was conducted" not in text
    assert text.count("0 of the 6 due are logged") == 2


def test_an_expert_who_joined_and_never_came_did_not_take_part(meeting):
    meeting.until("individual").lead(panel.mark_absent(meeting.experts[3]))
    text = as_text(meeting.until("record").session())
    assert "Three of the four invited experts took part." in text
    assert "Dr Yew" not in text


def test_a_correction_after_the_feedback_is_told(store):
    idea = Seeded.under(store, "IDEA", truths=())
    import_rounds(idea, {1: 0})
    import_rounds(idea.until("round2"), {1: 1, 2: 2})
    assert "The file replaced three answers that the panel had already seen." in as_text(
        idea.session()
    )


def test_a_message_to_the_team_is_no_review_of_the_dossier(meeting):
    meeting.until("individual").send(meeting.experts[0], dossier.comment("Unsent.", aside=True))
    text = as_text(meeting.session())
    assert "An expert's message to the study team. Unsent." in text
    assert "review of the dossier" not in text and "They sent no comments" in text


@pytest.fixture
def approved(store):
    meeting = General.about(store).until("record")
    meeting.lead(reporting.send_draft())
    for expert, approves in zip(meeting.experts, (True, True, False), strict=True):
        review = reporting.review_record(meeting.view(expert).me.draft, approves, "A view.")
        meeting.send(expert, review)
    return meeting


def test_an_approval_outlasts_the_apps_wording_and_a_save_that_changes_nothing(
    approved, store, monkeypatch
):
    before, first = approved.session().approval, approved.experts[0]
    monkeypatch.setitem(LESSONS, "biases", LESSONS["biases"]._replace(title="Renamed"))
    approved.lead(setup.describe(**approved.state.details.model_dump()))
    approved.send(first, judging.answer_lesson("biases", 0))
    approved.send(first, panel.declare(person(approved.state.name(first), strengths="Private")))
    reopened = Workshop(store.path / approved.workshop.id).session(approved.state.seat("recorder"))
    assert "Renamed" in as_text(reopened)
    assert (reopened.approval, before.approved, before.objecting) == (before, 2, 1)


@pytest.mark.parametrize(
    "change",
    [
        lambda m: discussion.write_note("record", "More."),
        lambda m: setup.describe("General", facilitator="Fictional lead"),
        lambda m: panel.declare(person("Fictional 0", interests="Shares"), m.experts[0]),
        lambda m: reporting.answer_checklist_item("A2", "met", "Broad."),
        lambda m: privacy.settle_words([key_of("Fictional", True)], False),
        lambda m: panel.erase_expert(m.experts[2]),
    ],
)
def test_approvals_and_requests_lapse_when_what_was_said_changes(approved, change):
    approved.lead(change(approved))
    approval = approved.session().approval
    assert (approval.approved, approval.lapsed, approval.objecting) == (0, 2, 0)


def test_an_expert_whose_only_answer_is_from_a_later_round_is_in_the_final_table(store):
    m = General.about(store)
    m.until("revise", m.quantity)
    quantity = m.state.elicitations[m.quantity].quantity
    said = quantity.method.read(typed((2, 16, 20, 25, 40)), quantity.scale).require()
    question = importing.ImportedQuestion("", quantity.id, quantity.method, {(2, "Late"): said})
    m.invite("Dr Teak (fictional)")
    m.lead(importing.import_answers([question], {"Late": m.experts[-1]}))
    session = m.until("record").session()
    assert said.cells(quantity.scale) in final_rows(session, quantity.name).values()
