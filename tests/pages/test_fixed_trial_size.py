"""The Trial size page before the experts have judged anything."""

from shelf_workshop.documents.sections.record import record
from shelf_workshop.documents.sections.report import report
from tests.meeting import as_text


def size(page, treated, control):
    lead = page("facilitator", section="size").press("Size a trial").fill("A name for", "Phase III")
    lead.fill("The proportion with the treatment", treated).fill("Planned number", "1,000")
    return lead.fill("The proportion with the control", control).press("Save the trial")


def test_two_fixed_inputs_give_the_conventional_sample_size(meeting, page):
    # R's power.prop.test(p1 = 0.4, p2 = 0.3, power = 0.8) gives 355.94.
    said = "needs 356 patients in each arm for 80% power"
    shown = size(page, "40%", "0.3").text
    assert said in shown and "this is a conventional sample size" in shown
    assert "Equal weights" not in shown
    session = meeting.until("record").session()
    assert all(said in as_text(session, document) for document in (report, record))


def test_a_trial_that_awaits_results_gives_its_planned_size_and_the_next_step(page):
    shown = size(page, "b", "a").text
    assert "The planned size is 1,000 patients in each arm." in shown
    assert "Carry on with the workshop under “Meeting”" in shown
