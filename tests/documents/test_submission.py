"""What an assessor gets: the choice of model, the checklist, approval and redaction."""

import io
import math
import zipfile
from datetime import timedelta

import numpy as np
import pytest
from python_calamine import CalamineWorkbook

import elicitation_core as ec
from elicitation_core import InputError
from elicitation_core.survival.appraisal import Exclusion
from elicitation_core.survival.catalogue import LIFETIMES
from shelf_workshop.documents.exports import download
from shelf_workshop.documents.sections.report import report
from shelf_workshop.workshop.commands import (
    agreeing,
    data,
    discussion,
    judging,
    panel,
    privacy,
    reporting,
    setup,
)
from shelf_workshop.workshop.commands import meeting as moves
from shelf_workshop.workshop.privacy.redaction import redacted
from shelf_workshop.workshop.queries.modelling import Settings
from shelf_workshop.workshop.questions.datasets import TrialPart
from shelf_workshop.workshop.questions.scales import PROPORTION
from shelf_workshop.workshop.service import live
from shelf_workshop.workshop.service.live import NoAccessError
from tests.meeting import AGREEING, Meeting, as_html, as_text
from tests.workshop.test_dossier import fetch


def statuses(meeting):
    return {check.item: check.status for check in meeting.session().assurance}


def sheets(content):
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    return {
        name: book.get_sheet_by_name(name, load_merged_cells=False).to_python()
        for name in book.sheet_names
    }


def test_a_choice_reaches_the_record_and_no_experts_page_and_lapses_with_its_result(meeting):
    meeting.until("reveal", meeting.test).choose_models(meeting.standard)
    assert "Carried forward as the base case." in as_html(meeting.session())
    assert "weibull" not in meeting.view(meeting.experts[0]).model_dump_json()
    meeting.go(f"rio:{meeting.standard}")
    meeting.lead(agreeing.reconsider(meeting.standard))
    assert meeting.session().quantities[0].choices == {}


def test_a_choice_stores_the_figures_for_its_own_horizon_and_only_real_models(meeting):
    seat, quantity = meeting.until("record").state.seat("facilitator"), meeting.standard
    analysis, _ = meeting.workshop.analysis(seat, quantity, 0, Settings(1825, 0.035))
    excluded = {name: Exclusion(step=1, reason="Poor.") for name in analysis.models}

    def choose(excluded):
        own = {"excluded": excluded, "why_kept": {"exp": "Simple."}}
        meeting.choose_models(quantity, 1000, discount=0, **own)

    with pytest.raises(InputError, match="No model called “spline”"):
        choose(excluded | {"spline": excluded["exp"]})
    del excluded["exp"]
    choose(excluded)
    choice = meeting.state.elicitations[quantity].choices[0]
    rate = analysis.arm.event.sum() / analysis.arm.time.sum()
    assert list(choice.draws) == ["exp"]
    assert choice.appraisal.candidates["exp"].discounted_mean.centre == pytest.approx(
        (1 - math.exp(-1000 * rate)) / rate
    )


def test_every_exclusion_needs_a_reason_and_none_remaining_is_said_plainly(meeting):
    seat, quantity = meeting.until("record").state.seat("facilitator"), meeting.standard
    analysis, _ = meeting.workshop.analysis(seat, quantity, 0, Settings(1825, 0.035))

    def exclude_all(reason):
        excluded = dict.fromkeys(analysis.models, Exclusion(step=1, reason=reason))
        meeting.choose_models(quantity, excluded=excluded)

    with pytest.raises(InputError, match="why Exponential is excluded"):
        exclude_all(" ")
    exclude_all("Poor.")
    assert "Every model was excluded, or could not be fitted." in as_html(meeting.session())


def test_a_curve_files_name_says_its_unit_of_time(meeting):
    meeting.until("record").choose_models(meeting.standard)
    asked = {"quantity": meeting.standard, "model": "exp", "cycle": "7", "n": "5"}
    name, _ = download("curves.csv", meeting.workshop, meeting.state.seat("recorder"), asked)
    assert name == "alive-at-250-days-standard-exp-in-days-curves.csv"


def test_the_report_says_that_the_match_to_the_experts_holds_by_construction(meeting):
    meeting.until("record").choose_models(meeting.standard)
    assert "match the elicited distributions by construction" in as_text(meeting.session(), report)
    assert "counts the trial data twice" in as_html(meeting.session())


def test_each_bayesian_package_gets_only_its_own_quantity(meeting):
    edit = setup.define_quantity(meeting.survival("test", given=0), quantity=meeting.test)
    meeting.lead(edit)
    meeting.lead(setup.choose_scenario(meeting.test, 100))
    page = as_html(meeting.until("record").session())
    assert "Alive at 250 days, of those alive at 150 days (test)" in page
    for quantity, package, start in (
        (meeting.standard, "expertsurv", b"dist,wi,param1,param2,param3\r\nbeta,1.0,"),
        (meeting.test, "survextrap", b"start,stop,n,r\r\n150.0,250.0,"),
    ):
        archive = zipfile.ZipFile(
            io.BytesIO(fetch(meeting, "recorder", "bayesian.zip", quantity=quantity))
        )
        assert archive.namelist() == [f"{package}.csv", "experts-percentiles.csv", "check.txt"]
        assert archive.read(f"{package}.csv").startswith(start)
        assert (b"needs an arm column" in archive.read("check.txt")) == (package == "survextrap")


def test_nothing_is_ticked_by_default_and_the_log_cannot_be_overruled(store, meeting):
    empty = statuses(Meeting(store.create("Empty")))
    assert len(empty) == 33
    assert set(empty.values()) == {"open", "not_met"}
    meeting.until("record").lead(
        reporting.answer_checklist_item("R12", "met", "We talked about it.")
    )
    with pytest.raises(InputError, match="reasons for your answer"):
        meeting.lead(reporting.answer_checklist_item("A2", "met", ""))
    meeting.lead(reporting.answer_checklist_item("A2", "met", "Four specialties."))
    found = statuses(meeting)
    expected = {"R12": "not_met", "A2": "met", "R15": "met", "R3": "not_applicable", "R20": "open"}
    assert {item: found[item] for item in expected} == expected


def test_an_answer_after_an_extrapolation_fails_recommendation_15(meeting):
    absent = meeting.until("individual").experts[3]
    meeting.lead(panel.mark_absent(absent))
    meeting.until("reveal", meeting.test).submit(absent, meeting.test, AGREEING[0])
    assert statuses(meeting)["R15"] == statuses(meeting)["R18"] == "not_met"


def test_time_is_counted_for_each_step_but_not_while_adjourned(meeting, monkeypatch):
    start = live.now()

    def at(minutes, command):
        monkeypatch.setattr(live, "now", lambda: start + timedelta(minutes=minutes))
        meeting.lead(command or moves.move(meeting.view().console.onward))

    for minutes, command in ((5, None), (12, moves.pause()), (5000, moves.resume()), (5003, None)):
        at(minutes, command)
    assert [(t.stage, t.minutes) for t in meeting.session().timings] == [("The evidence", 10)]


def test_an_approval_belongs_to_one_version(meeting):
    first, second = meeting.until("record").experts[:2]
    with pytest.raises(NoAccessError):
        fetch(meeting, first, "record.html")
    meeting.lead(reporting.send_draft())
    version = meeting.view(first).me.draft
    meeting.send(first, reporting.review_record(version, True))
    meeting.send(second, reporting.review_record(version, False, "Dr Pine's point is missing."))
    meeting.send(second, judging.answer_lesson("probability", 1))
    page = fetch(meeting, second, "record.html").decode()
    assert (
        f"One of the four experts approved the report and the record (version code {version})"
        in page
    )
    assert "Pine&#39;s point" not in page

    meeting.lead(discussion.write_note("record", "The missing point."))
    assert meeting.view(first).me.standing == "lapsed"
    assert meeting.session().approval.approved == 0
    with pytest.raises(InputError, match="just changed"):
        meeting.send(second, reporting.review_record(version, True))


def test_the_draft_is_kept_from_an_expert_who_has_not_judged(meeting):
    absent = meeting.until("individual").experts[3]
    meeting.lead(panel.mark_absent(absent))
    meeting.until("record").lead(reporting.send_draft())
    with pytest.raises(NoAccessError):
        fetch(meeting, absent, "record.docx")


def test_the_redacted_session_is_the_same_whatever_the_confidential_data(store):
    def circulated(name, scale, words):
        meeting = Meeting.prepared(store)
        meeting.lead(
            data.add_trial(
                name, "days", TrialPart({name: ec.Arm(scale * np.arange(1, 60), [1] * 59)})
            )
        )
        digest = list(meeting.state.datasets)[-1]
        meeting.lead(setup.define_quantity(meeting.survival(name, dataset=digest)))
        secret = meeting.state.order[-1]
        meeting.lead(setup.choose_scenario(secret, 100))
        meeting.until("individual").lead(discussion.write_note("evidence", words))
        for expert in meeting.experts:
            meeting.submit(expert, secret, [scale * v for v in (1, 2, 3, 4, 5)], words)
        meeting.lead(judging.send_back(meeting.experts[0], secret, words))
        meeting.submit(meeting.experts[0], secret, AGREEING[0], words)
        meeting.until("hazard", secret).lead(moves.skip(words))
        meeting.until("record").choose_models(secret)
        meeting.lead(privacy.mark_confidential(digest, True))
        assert name in as_html(meeting.session())
        assert name.encode() not in fetch(meeting, "recorder", "session.json", redacted="1")
        meeting.lead(privacy.mark_confidential(secret, True))
        assert name.encode() not in fetch(meeting, "recorder", "record.html", redacted="1")
        session = redacted(meeting.session())
        assert len(session.quantities) == 2
        # Letters are drawn at random, and times differ.
        varying = {"quantities": {"__all__": {"answers"}}, "assurance": {"__all__": {"facts"}}}
        return session.model_dump(exclude={**varying, "approval": {"version"}, "timings": True})

    assert circulated("Quokka", 3, "It is 41%.") == circulated("Wombat", 4, "It is 57%.")


def test_every_version_of_a_confidential_quantity_is_left_out(meeting):
    meeting.until("reveal", meeting.test)
    later = meeting.survival("standard", target=300)
    meeting.lead(setup.define_quantity(later, quantity=meeting.standard, ask_again=True))
    meeting.lead(privacy.mark_confidential(meeting.standard, True))
    assert "standard" not in redacted(meeting.session()).model_dump_json()


def test_text_in_the_workbook_is_never_a_formula(meeting):
    meeting.lead(setup.define_quantity(PROPORTION, "=1+1", "@SUM(A1)"))
    quantity = meeting.until("individual").state.order[-1]
    for expert in meeting.experts:
        meeting.submit(expert, quantity, AGREEING[0], '=HYPERLINK("x")')
    meeting.until("record").choose_models(meeting.test)
    content = fetch(meeting, "recorder", "results.xlsx")
    packed = zipfile.ZipFile(io.BytesIO(content))
    assert not any(b"<f>" in packed.read(name) for name in packed.namelist())
    found = sheets(content)
    assert ["=1+1", "A", 1, "Yes", "Median", 0.12, 0.5, '=HYPERLINK("x")'] in found["Judgements"]
    assert [len(found[name]) for name in ("Results", "RIO", "Assurance")] == [4, 10, 34]
    (choice,) = meeting.state.elicitations[meeting.test].choices.values()
    assert len(found["Models"]) == 1 + len(LIFETIMES) - len(choice.appraisal.failures)


def test_a_later_quantity_on_an_arm_leaves_the_earlier_view_of_the_hazard_alone(meeting):
    meeting.lead(setup.define_quantity(meeting.survival("standard", target=400)))
    later = meeting.state.order[-1]
    meeting.lead(discussion.judge_hazard(meeting.standard, "net", "decrease"))
    assert meeting.view().console.for_team[later].hazard.verdicts == {"net": "decrease"}
    meeting.lead(discussion.judge_hazard(later, "net", "increase"))
    assert meeting.view().console.for_team[meeting.standard].hazard.verdicts["net"] == "decrease"


def test_a_comment_on_the_draft_keeps_the_records_letters(meeting):
    meeting.until("record").lead(reporting.send_draft())
    comment = "Experts A, B, C and D were all misquoted."
    meeting.send(
        meeting.experts[0],
        reporting.review_record(meeting.session().approval.version, False, comment),
    )
    assert meeting.session().approval.comments[0].comment == comment
    assert "One expert asked for a change." in as_html(meeting.session())
