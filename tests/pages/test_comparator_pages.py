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
    shown.press("Add a comparator from").fill("The comparator's name", "Rival")
    for label, value in (("Hazard ratio", "2"), ("Lower 95%", "1"), ("Upper 95%", "4")):
        shown.fill(label, value)
    assert "which way round the ratios are" in shown.press("Save this comparator").text
    shown.fill("Which way round", "comparator").press("Save this comparator")
    assert "0.50 (0.25 to 1.00)" in shown.text and "below 1 favours “Rival”" in shown.text


def test_one_click_saves_the_answer_on_switching_and_keeps_the_details(meeting, card):
    shown, saved = card().fill("Were these data adjusted", "adjusted"), meeting.state.comparing
    assert saved.switching[meeting.trial].status == "adjusted"
    assert "have not been saved yet" in shown.fill("Details for the dossier", "By RPSFT.").text
    assert "have not been saved yet" not in shown.press("Save the details").text
    shown.fill("Were these data adjusted", "unadjusted")
    assert "were not adjusted for patients who switched treatment. By RPSFT." in card().text


def test_names_can_be_corrected_before_the_comparator_is_chosen(meeting, card):
    meeting.lead(comparators.name_comparator(meeting.trial, None))
    shown = card().press("Correct the names").fill("New name for arm 2", "new drug")
    shown.press("Save these names")
    assert shown.widget("Which arm is the comparator?").options == ["standard", "new drug"]


def test_exchanging_names_after_answers_needs_a_second_press(meeting, card):
    shown = card().fill("Which arm is the comparator?", f"{meeting.trial}:standard")
    meeting.until("individual").answer_everything()
    shown = card().press("Correct the names")
    shown.fill("New name for arm 1", "test").fill("New name for arm 2", "standard")
    assert "would be withdrawn" in shown.press("Save these names").text
    assert meeting.state.quantities[0].survival.arm == "standard"
    shown.press("Change them, and ask again")
    assert meeting.state.quantities[0].survival.arm == "test"
