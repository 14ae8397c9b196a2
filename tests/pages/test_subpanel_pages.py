"""A divided panel, from its making to the record."""

import pytest

from elicitation_core.subpanels import random_groups
from shelf_workshop.workshop.commands import dividing
from shelf_workshop.workshop.state import roster
from tests.meeting import ANSWERS, Divided, as_text


@pytest.fixture
def meeting(store, request):
    made = Divided.under(store, getattr(request, "param", "IDEA"), ())
    made.enlarge(6)
    return made


def test_two_groups_discuss_apart_and_are_recorded_beside_the_whole(meeting, page):
    lead = page("facilitator", section="panel").unfold("groups").fill("Divide the panel", "hand")
    for number in range(6):
        lead.widget("Group of expert", number).set_value(number % 2 + 1)
    assert "divided into 2 groups by hand" in lead.press("Make the groups").text
    lead.press("Divide the panel again").press("Make the groups")
    assert "The random seed must be a whole number" in lead.text
    lead.fill("Random seed", "2016").press("Make the groups")
    ones, twos = groups = random_groups(sorted(meeting.experts), 2, 2016)
    assert list(map(sorted, roster.subpanels(meeting.state))) == groups

    meeting.until("feedback1")
    lead = page("facilitator").press("Reveal the judgements")
    lead.fill("Add a comment", "A word to the second.").press("Post the comment")
    assert "Choose who is to read this comment" in lead.text
    lead.fill("Post it to", 2).press("Post the comment")
    one = page(ones[0]).fill("Add a comment", "A thought in the first.").press("Post the comment")
    two, screen = page(twos[0]), page("screen")
    assert "You are in Group 1" in one.text and "A word to" not in one.text
    assert "A word to" in two.text and "A thought" not in two.text
    assert "Your own group's answers are on your page" in screen.text
    assert "A thought" in lead.run().text and "A word to" not in lead.text
    assert not any(f.answers or f.posts for f in meeting.session().quantities)

    meeting.until("aggregate")
    lead.run().press("Compute the results")
    assert "the whole panel's median" in screen.run().text
    text = as_text(meeting.until("record").session())
    assert "at random, with seed 2016" in text and "Whole panel | 6 |" in text
    first, second = text.split("The written discussion in Group ")[1:]
    assert "A thought in the first." in first and "The team: A word to the second." in second


@pytest.mark.parametrize("meeting", ["Delphi, by interviews"], indirect=True)
def test_an_interviewer_is_given_only_that_experts_group_to_read_out(meeting, page):
    meeting.lead(dividing.divide_by_hand({e: n % 2 + 1 for n, e in enumerate(meeting.experts)}))
    meeting.until("individual")
    for number, expert in enumerate(meeting.experts):
        meeting.submit(expert, meeting.quantity, ANSWERS["quartiles"](0), f"Reason {number}.")
    meeting.until("round2")
    text = page("facilitator").press("Type their answers", 1).text
    assert [number for number in range(6) if f"Reason {number}." in text] == [1, 3, 5]
