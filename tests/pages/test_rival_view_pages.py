"""Choosing a rival view, and the warnings before a change that affects a sized trial."""

import pytest

from shelf_workshop.workshop.commands import relating
from shelf_workshop.workshop.questions import relations as rel
from tests.workshop.test_rival_views import derive_and_size, keep_two_views, median_under_low


def test_the_facilitator_chooses_a_view_and_the_room_is_told_which(meeting, page):
    derived = derive_and_size(meeting)
    keep_two_views(meeting, meeting.standard, (0.10, 0.15))
    meeting.until("relate", derived)
    assert "must be chosen first" in page("screen").text
    lead = page("facilitator", section="meeting")
    assert lead.widget("The group accepts this").disabled
    lead.press("Use view 2").press("The group accepts this")
    for seat in ("screen", meeting.experts[0]):
        assert median_under_low(page(seat).text) == pytest.approx(20, abs=0.2)

    lead = page("facilitator", section="size")
    assert "With the view “Low”" in lead.text
    lead.press("Use view 1 instead").press("Yes, change the view")
    assert "The group has yet to accept “Double”" in lead.text


def test_removing_what_a_sized_trial_uses_gives_a_warning(meeting, page):
    derive_and_size(meeting)
    meeting.lead(relating.relate(rel.Correlated(name="Together", inputs=meeting.state.order)))
    unused = rel.Hundred(
        name="Other", inputs=[meeting.test], symbols=["b"], categories=[("B", "b")]
    )
    meeting.lead(relating.relate(unused))
    lead = page("facilitator", section="setup", setup="quantities")
    assert "Phase III" not in lead.press("Remove the relation", 2).text
    assert "“Phase III” would have to be recalculated" in lead.press("Remove the relation").text
    assert "“Phase III” would lose an input" in lead.press("Remove the relation").text


def test_reopening_a_result_that_a_sized_trial_uses_gives_a_warning(meeting, page):
    derive_and_size(meeting)
    meeting.until("record")
    for quantity, is_used in ((meeting.test, False), (meeting.standard, True)):
        meeting.go(f"rio:{quantity}")
        shown = page("facilitator", section="meeting").press("Reopen").text
        assert ("“Phase III” would have no figures" in shown) == is_used
