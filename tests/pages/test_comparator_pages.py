"""Naming a comparator, adding an indirect one and correcting names, on the trial's card."""

import pytest

from shelf_workshop.workshop.commands import comparators
from shelf_workshop.workshop.commands.renaming import correct_names


@pytest.fixture
def card(meeting, page):
    """Opens the page of trial data, whose fold has to be opened again for each run."""

    def open_card():
        shown = page("facilitator", section="setup", setup="data")
        run = shown.run

        def run_unfolded():
            shown.test.session_state[f"fold-comparators-{meeting.trial}"] = True
            return run()

        shown.run = run_unfolded
        return shown.run()

    return open_card


def test_one_click_names_the_comparator_and_none_is_preselected(meeting, card):
    meeting.lead(comparators.name_comparator(meeting.trial, None))
    shown = card()
    question = shown.widget("Which arm is the comparator?")
    assert (question.type, question.value, question.options) == (
        "radio",
        None,
        ["standard", "test"],
    )
    shown.fill("Which arm is the comparator?", f"{meeting.trial}:test")
    assert meeting.state.comparing.comparators[meeting.trial].arm == "test"
    assert "The comparator is “test”." in shown.text


def test_a_name_that_markdown_would_change_goes_in_a_list(meeting, card):
    meeting.lead(correct_names(meeting.trial, {"test": "*drug* www.example.org"}))
    assert card().widget("Which arm is the comparator?").type == "selectbox"


def test_a_ratio_typed_the_other_way_round_is_inverted(meeting, card):
    shown = card().fill("Which arm is the comparator?", f"{meeting.trial}:standard")
    shown.press("Add a comparator from").fill("Its name", "Rival")
    for label, value in (("Hazard ratio", "2"), ("Lower 95%", "1"), ("Upper 95%", "4")):
        shown.fill(label, value)
    assert "and their direction" in shown.press("Save this comparator").text
    shown.fill("Which way round", "comparator").press("Save this comparator")
    assert "0.50 (0.25 to 1.00)" in shown.text and "below 1 favours “Rival”" in shown.text
    shown.fill("Were these data adjusted", "unadjusted").press("Save this label")
    assert "were not adjusted" in shown.text


def test_exchanging_names_after_answers_needs_a_second_press(meeting, card):
    shown = card().fill("Which arm is the comparator?", f"{meeting.trial}:standard")
    meeting.until("individual").answer_everything()
    shown = card().press("Correct the names")
    shown.fill("New name for arm 1", "test").fill("New name for arm 2", "standard")
    assert "would be withdrawn" in shown.press("Save these names").text
    assert meeting.state.quantities[0].survival.arm == "standard"
    shown.press("Change them, and ask again")
    assert meeting.state.quantities[0].survival.arm == "test"
