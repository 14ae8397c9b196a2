"""How the evidence is divided among screens, whatever the size of the trial."""

from shelf_workshop.charts import endpoint
from shelf_workshop.demo import colon
from shelf_workshop.workshop.commands import setup
from shelf_workshop.workshop.meeting.evidence_screens import evidence_screens, screen_with
from tests.appraisal import Appraisal


def test_a_third_subgroup_takes_another_screen_with_its_arms_together(store):
    meeting = Appraisal.prepared(store, subgroups=("", colon.FEW, colon.MANY))
    screens = evidence_screens(meeting.state.quantities)
    assert [(screen.title, len(screen.quantities)) for screen in screens] == [
        ("Overall survival (1 of 2)", 4),
        ("Overall survival (2 of 2)", 2),
        ("Recurrence-free survival (1 of 2)", 4),
        ("Recurrence-free survival (2 of 2)", 2),
    ]
    assert len({quantity.survival.subgroup for quantity in screens[1].quantities}) == 1


def test_a_curve_that_is_asked_about_at_two_times_is_drawn_once(meeting):
    meeting.lead(setup.define_quantity(meeting.survival("standard", target=300)))
    (screen,) = evidence_screens(meeting.state.quantities)
    assert [quantity.id for quantity in screen.quantities] == [meeting.standard, meeting.test]
    assert screen_with(meeting.state.quantities[-1], [screen]) == screen


def test_the_table_gives_each_arms_patients_events_and_number_at_risk(meeting):
    table = endpoint.summary_table(endpoint.curves_of(meeting.view().findings.values()))
    assert table.rows[0][:3] == ["standard", "69", "46"] and table.rows[0][-1] == "19"
    assert table.rows[1][:2] == ["test", "68"]
