"""A divided panel, from its making to the record."""

import pytest

from elicitation_core.subpanels import random_groups
from tests.meeting import Divided, as_text


@pytest.fixture
def meeting(store):
    made = Divided.under(store, "IDEA", ())
    made.enlarge(6)
    return made


def test_two_groups_discuss_apart_and_are_recorded_beside_the_whole(meeting, page):
    lead = page("facilitator", section="panel").unfold("groups").fill("Divide the panel", "hand")
    for number in range(6):
        lead.widget("Group of expert", number).set_value(number % 2 + 1)
    assert "divided into 2 groups by hand" in lead.press("Make the groups").text
    lead.press("Divide the panel anew").press("Make the groups")
    assert "The random seed must be a whole number" in lead.text
    lead.fill("Random seed", "2016").press("Make the groups")
    ones, twos = groups = random_groups(meeting.experts, 2, 2016)
    assert list(map(list, meeting.state.subpanels)) == groups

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

    meeting.until("aggregate")
    lead.run().press("Compute the results")
    assert "the whole panel's median" in screen.run().text
    text = as_text(meeting.until("record").session())
    assert "at random, with seed 2016" in text and "Whole panel | 6 |" in text
    first, second = text.split("The written discussion in Group ")[1:]
    assert "A thought in the first." in first and "The team: A word to the second." in second
