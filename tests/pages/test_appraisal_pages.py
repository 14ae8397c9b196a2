"""The console, the shared screen and an expert's page in the meeting of an appraisal."""

import pytest
from streamlit.testing.v1 import AppTest

from shelf_workshop.demo.colon import CONTROL, FEW, MANY, TREATED
from shelf_workshop.site import Site
from shelf_workshop.workshop.commands import agreeing, data, discussion
from shelf_workshop.workshop.meeting.protocols import MRC
from shelf_workshop.workshop.service.store import SeatHolder
from tests.appraisal import Appraisal
from tests.meeting import as_text

OS, RFS = "overall", "recurrence_free"


@pytest.fixture
def meeting(store, request):
    return Appraisal.prepared(store, **getattr(request, "param", {"subgroups": ("",)}))


def labels(page):
    return [button.label for button in page.test.button]


@pytest.mark.parametrize("meeting", [{}], indirect=True)
def test_each_arm_gets_a_verdict_and_a_subgroup_can_differ(meeting, page):
    step = meeting.until("hazard", meeting.cell(OS)).state.place.step
    lead = page("recorder").fill("For every arm", "no").unfold(f"{step}-age-arms")
    lead.widget("Is growing older", 1).set_value("yes")
    lead.unfold(f"{step}-age-arms").test.session_state[f"fold-{step}-age-arms"] = True
    lead.unfold(f"{step}-age-subgroups").widget("This subgroup's answer", 1).set_value("yes")
    lead.test.session_state[f"fold-{step}-age-arms"] = True
    lead.unfold(f"{step}-age-subgroups")
    lead.fill("Comments on age", "Frail.").fill("It applies to", meeting.cell(OS, TREATED))
    lead.press("Add this point")
    for seat in ("screen", meeting.experts[0]):
        shown = page(seat).text
        assert f"{FEW} – No, so the whole hazard is considered\n{MANY} – Yes" in shown
        assert f"Only “{TREATED}”: Frail." in shown and f"Arm: {CONTROL}" in shown


def test_a_clash_is_shown_to_all_and_the_console_leads_to_the_other_result(meeting, page):
    alive, free = meeting.cell(OS), meeting.cell(RFS)
    meeting.until("rio", free).propose(free, at=(0.45, 0.5, 0.55))
    for expert in meeting.experts:
        meeting.send(expert, agreeing.respond(free, 1, True))
    for seat in ("screen", meeting.experts[0]):
        shown = page(seat).text
        assert "The group agreed on 44.0%" in shown and "must change" in shown
    lead = page("facilitator")
    assert f"revisit “Overall survival at 7 years ({CONTROL})”" in lead.text
    assert not any(label.startswith("Close") for label in labels(lead))
    lead.fill("Why were these", "Few relapse late.")
    assert "reopen this result" in lead.press("Revisit the other result").text
    assert f"writing about “Recurrence-free survival at 7 years ({CONTROL})”" in lead.text
    assert "We have come back to this question." in page("screen").text
    assert meeting.state.place.step == f"rio:{alive}"
    lead.press("Reopen").fill("Reason, which the record", "Too gloomy.").press(
        "Withdraw the result"
    )
    conflict = (
        f"the median was 50.0% for “Recurrence-free survival at 7 years ({CONTROL})”, but only "
        f"44.0% for “Overall survival at 7 years ({CONTROL})”."
    )
    record = as_text(meeting.session())
    assert record.count(conflict) == 2 and "Too gloomy." in record
    assert conflict in lead.text and conflict in page("screen").text
    meeting.propose(alive, at=(0.5, 0.55, 0.6))
    meeting.accept(alive)
    assert "We have come back" not in page("screen").text


@pytest.mark.parametrize("meeting", [{"subgroups": ("",), "protocol": MRC}], indirect=True)
def test_under_a_rule_the_console_leads_back_to_the_last_round(meeting, page):
    free = meeting.cell(RFS)
    for expert in meeting.until("individual").experts:
        meeting.submit(expert, free, (35, 46, 50, 54, 60))
    meeting.until("aggregate")
    lead = page("facilitator").press("Compute the results")
    assert "The pooled results would contradict each other." in lead.text
    lead.press("Revisit")
    assert meeting.state.place.step == f"revise:{free}"


def test_closing_saves_the_reasons_and_keeps_any_that_the_recorder_wrote(meeting, page):
    first, second = meeting.state.order[:2]

    def accepted(quantity):
        meeting.until("rio", quantity).propose(quantity)
        for expert in meeting.experts:
            meeting.send(expert, agreeing.respond(quantity, 1, True))
        return page("facilitator")

    lead = accepted(first).fill("Why were these", "Registry data.")
    meeting.send("recorder", agreeing.explain(first, 1, "Ageing."))
    assert "has not been sent" not in lead.press("Close and go on").text
    assert meeting.state.elicitations[first].attempts[0].rationale == "Ageing.\nRegistry data."
    assert "no reasons were given" in accepted(second).press("Close with this distribution").text
    notes = page("recorder", section="notes").fill("Why were these", "The trial.")
    assert "no reasons were given" not in notes.press("Save the reasons").text
    assert "chosen? The trial." in page(meeting.experts[0]).text


@pytest.mark.parametrize("typed", ["5/3/2024", "2024-03-05"])
def test_training_elsewhere_is_recorded_and_its_step_is_passed_or_held(meeting, page, typed):
    lead = page("facilitator")

    def unfolded(label, value):
        lead.unfold("trained-elsewhere").widget(label).set_value(value)
        lead.unfold("trained-elsewhere")

    ticks = ("Probability", "Survivor", *(f"Expert {n} attended" for n in (1, 2, 3)))
    for label, value in (("Date", "March"), *((tick, True) for tick in ticks)):
        unfolded(label, value)
    lead.widget("Record this training").click()
    assert "day/month/year" in lead.unfold("trained-elsewhere").text
    unfolded("Date", typed)
    assert "Trained on 5 March 2024" in lead.press("Record this training").text
    lead.press("Start the meeting").fill("On the shared screen", meeting.state.order[-1])
    assert "“Training” will be skipped, because everyone is trained" in lead.text
    assert "Trained elsewhere" in lead.press("Include this step").text


def test_a_break_reaches_every_seat(meeting, page):
    meeting.until("hazard", meeting.cell(OS))
    meeting.lead(discussion.judge_arm(meeting.cell(OS), "age", "no"))
    lead = page("facilitator")
    assert "0 min used" in lead.text and "▶ Hazard discussion: Overall survival" in lead.text
    lead.press("Take a break")
    for seat in ("screen", "recorder", meeting.experts[0]):
        assert "We are taking a break" in page(seat).text
    assert "Take a break" in labels(lead.press("Resume the meeting"))


def test_the_length_of_the_plan_is_said_in_hours(meeting, store):
    def script(site, holder):
        from shelf_workshop.desk import Desk
        from shelf_workshop.widgets.console import timetable

        timetable.length(Desk(site, holder))

    holder = SeatHolder(meeting.workshop, meeting.state.seat("facilitator"))
    test = AppTest.from_function(script, args=(Site(store, "http://127.0.0.1:8501"), holder))
    (said,) = test.run(timeout=60).get("html")
    # 75 to open, 60 to judge, 2 x 20 for the hazard, 4 x 40 to agree, and 3 breaks.
    assert "about 6 h 40 min" in said.proto.body and "3 breaks" in said.proto.body


def test_the_workbook_part_leads_to_what_is_missing_and_then_reports_the_pairing(meeting, page):
    alive = meeting.cell(OS)
    meeting.until("record").lead(data.waive_life_table("None to hand."))
    meeting.choose_models(alive, horizon=15)
    lead = page("facilitator", section="model", part="workbook")
    assert "Workbook as Excel" in lead.text and "No choice of models" in lead.text
    assert "Capping at overall survival" not in lead.text
    assert lead.press("Choose its models").widget("Comparison").value != f"{alive} 0"
    meeting.choose_models(meeting.cell(RFS), horizon=15)
    lead = page("facilitator", section="model", part="workbook")
    assert "Capping at overall survival" in lead.text and "from the trial" in lead.text
    assert "the workbook can hold" in lead.fill("Number of draws", "100000").text
    assert "Workbook as Excel" in page("recorder", section="export").text
