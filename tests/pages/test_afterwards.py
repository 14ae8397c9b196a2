"""The console's pages for a later cut, the models chosen again, and an assessor's questions."""

import pytest

from shelf_workshop.demo import colon
from shelf_workshop.workshop.commands import data, later_cuts, setup
from shelf_workshop.workshop.questions.datasets import TrialPart
from tests.appraisal import Appraisal
from tests.pages.test_reading_files import Reading


@pytest.fixture
def meeting(store):
    finished = Appraisal.prepared(store, subgroups=("",)).until("record")
    finished.lead(data.waive_life_table("The horizon is short."))
    return finished


def test_the_demos_cut_is_loaded_read_modelled_and_removed(page, meeting):
    meeting.lead(setup.describe(colon.TITLE, "", "", ""))
    assert "Only the facilitator can add" in page("recorder", section="afterwards").text
    lead = page("facilitator", section="afterwards").press("Load the demo's later cut")
    assert (
        "All four elicited distributions agree with the later data" in lead.text
        and "Accuracy of each result" in lead.text
    )
    lead.press("Choose the models on this cut").fill("Time horizon", "15")
    assert lead.widget("Comparison").options[1] == (
        "Recurrence-free survival: levamisole and 5-FU versus observation"
    )
    assert "This cut reaches the elicitation time" in lead.text
    assert "This choice is in the addendum" in lead.press("Record this choice").text
    assert "Fitted analysis, undiscounted" in lead.text and "Calibrated:" not in lead.text
    assert not any(findings.choices for findings in meeting.session().quantities)
    lead = page("facilitator", section="afterwards")
    assert "Uses the elicited distribution" in lead.text
    assert "Addendum as Word, redacted" in lead.press("Mark this cut as confidential").text
    assert "Addendum as Word, confidential" in lead.fill("Which copy?", "confidential").text
    lead.press("Remove this cut").press("Yes, remove this cut")
    assert "0 of 2 comparisons recorded" in page("facilitator", section="model").text


def test_a_later_cut_is_uploaded_as_the_trial_was(page, meeting):
    reading = Reading(page("facilitator", section="afterwards"))
    reading.upload("Patient-level", colon.FILE.read_bytes()).answers("No subgroups")
    reading.press("Use these data")
    assert "All four elicited distributions agree with the later data" in reading.text


def test_other_names_are_matched_and_short_of_t_the_curves_can_go_either_way(page, meeting):
    parts = [
        TrialPart(dict(zip(("Obs", "Lev"), part.arms.values(), strict=True)), part.endpoint)
        for part in colon.trial(4)
        if not part.subgroup
    ]
    trial = next(iter(meeting.state.datasets.values())).trial_id
    meeting.lead(later_cuts.add_cut(trial, "Interim", "years", *parts))
    lead = page("facilitator", section="afterwards")
    assert "This data cut uses different names" in lead.text
    assert "No curve in the later data cut is matched" in lead.press("Save these matches").text
    lead.fill("Arm 1", 0).fill("Arm 2", 1)
    assert "distributions are neither contradicted nor yet" in lead.press("Save these matches").text
    lead.press("Choose the models on this cut").fill("Time horizon", "15")
    assert "3. Alive at 7 years" in lead.text and "Calibrated analysis, undiscounted" in lead.text
    lead.fill("The curves", True)
    assert "3. Alive at 4 years" in lead.text and "Fitted analysis, undiscounted" in lead.text


def test_the_pools_are_shown_for_each_quantity(page):
    shown = page("recorder", section="afterwards", after="pools").text
    assert (
        "Pool without C" in shown and "Recurrence-free survival at 7 years (observation)" in shown
    )
