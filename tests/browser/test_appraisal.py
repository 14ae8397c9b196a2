"""A whole appraisal in the browser, with the facilitator's clicks counted."""

import docx
import pandas as pd
import pytest
from playwright.sync_api import expect

from shelf_workshop.demo import colon
from tests.browser.harness import tables_by_caption
from tests.meeting import Meeting

# The README quotes these.
SET_UP_CLICKS, MEETING_CLICKS = 26, 89
HAZARDS = ("Stay about the same", "Uncertain: it could rise or fall")
THREE_SCREENS = 3 * 720
# Typing a title, creating the workshop and opening its link. Only a fictional one has experts who
# answer by themselves, so the test creates it.
HOST_CLICKS = 3
# It stands for the experts' own pages, so it is none of the facilitator's work.
EXPERTS_ANSWER = "Let the fictional experts answer"
COUNTER = """spared => {
  window.clicks = 0;
  document.addEventListener("pointerdown", ({ isTrusted, target }) => {
    window.clicks += isTrusted && target.closest("button")?.innerText.trim() !== spared;
  }, true);
}"""


def invented_life_table(folder):
    rates = [(age, 1e-4 * 1.08**age, 8e-5 * 1.08**age) for age in range(101)]
    table = folder / "invented.csv"
    pd.DataFrame(rates, columns=["age", "male qx", "female qx"]).to_csv(table, index=False)
    return table


def set_up(tab, folder):
    """Go from an empty workshop to one that is ready to start, and return the clicks."""

    def type_into(label, words):
        tab.field(label).click()
        tab.fill(label, words)

    def upload(label, path):
        uploader = tab.page.get_by_test_id("stFileUploader").filter(has_text=label)
        with tab.uploading(path):
            with tab.page.expect_file_chooser() as dialog:
                uploader.locator("button").first.click()
            dialog.value.set_files(path)
        tab.page.evaluate("window.clicks += 1")

    def leave(page, button):
        expect(tab.button(button)).to_be_visible()
        tab.photograph(page)
        across, down = tab.overflow()
        assert across == 0 and tab.page.viewport_size["height"] + down <= THREE_SCREENS, page
        tab.press(button)

    tab.page.evaluate(COUNTER, EXPERTS_ANSWER)
    tab.press("Do this")
    for label in ("Purpose", "Target population", "How the experts were recruited"):
        type_into(label, "As in the company's submission.")
    leave("about", "Save and go on")
    upload("Patient-level data", colon.FILE)
    tab.click("“nodes”")
    tab.sees("Is this right?", f"{colon.CONTROL}, {colon.MANY}")
    leave("upload", "Use these data")
    tab.page.locator("[class*=st-key-comparator-]").get_by_text(colon.CONTROL, exact=True).click()
    leave("data", "Go on to the quantities")
    type_into("Ask about survival at", 7)
    type_into("Cut the data at", 3)
    leave("grid", "Add 8 quantities and go on")
    upload("The ONS workbook", invented_life_table(folder))
    leave("life-table-file", "Use this life table")
    leave("life-table", "Go on to the scenarios")
    leave("scenarios", "Accept 8 scenarios and go on")
    type_into("Experts' names", "; ".join(expert.name for expert in colon.CAST))
    tab.press("Add the experts")
    leave("panel", "Go on to the last steps")
    leave("ready", "Let the experts read it")
    return HOST_CLICKS + tab.page.evaluate("window.clicks")


def run_meeting(tab, endpoints=2, quantities=8, look=lambda moment: None, hazards=HAZARDS):
    """Lead a meeting of the demo's experts from its start to the record, and return the clicks.

    The page counts every press of the mouse. Words go only to a field that already has the
    cursor, and the only other key is the Enter that ends a number.
    """
    tab.page.evaluate("window.clicks = 0")
    tab.press("Start the meeting")
    look("evidence")
    for _ in range(endpoints):
        tab.press("Next")
    for moment in ("training", "individual"):
        tab.press(EXPERTS_ANSWER)
        look(moment)
        tab.press("Next")
    for _ in range(endpoints):
        discuss_hazard(tab, look, hazards)
        for _ in range(quantities // endpoints):
            agree_quantity(tab, look)
        for _ in range(quantities // endpoints // 2):
            review_curves(tab, look)
    tab.sees("After the meeting")
    look("record")
    return tab.page.evaluate("window.clicks")


def discuss_hazard(tab, look, hazards=HAZARDS):
    def answer(*verdicts):
        for arm, verdict in enumerate(verdicts):
            tab.click(verdict, arm)

    tab.sees("Is growing older the main influence")
    answer("No, so the whole hazard is considered")
    for item in ("age", "raise", "lower", "waning"):
        look(f"hazard-{item}")
        tab.press("Next")
    tab.sees("On balance, what will the hazard do")
    answer(*hazards)
    look("hazard-net")
    tab.press("Next")


def agree_quantity(tab, look):
    def type_into(label, words):
        expect(tab.field(label)).to_be_focused()
        tab.page.keyboard.insert_text(words)

    tab.press("Reveal the judgements")
    look("reveal")
    tab.press("Next")
    tab.press(EXPERTS_ANSWER)
    look("revise")
    tab.go_on_to_rio(lambda: look("disagreements"))
    look("thresholds")
    tab.press("Ask the first question")
    for number, probability in enumerate(("20", "20", "50"), 1):
        tab.sees(f"Question {number} of 3.")
        tab.settle()
        look(f"question-{number}")
        type_into("RIO's probability", probability)
        tab.page.keyboard.press("Enter")
    tab.press("Show this fit to the group")
    type_into("Why were these values chosen?", "Most relapses come early, but ageing takes over.")
    tab.press(EXPERTS_ANSWER)
    look("fit")
    tab.press("Close and go on")


def review_curves(tab, look):
    tab.press("Show the curves to the group")
    tab.click("7 in 10")
    expect(tab.page.get_by_role("radio", name="7 in 10")).to_be_checked()
    tab.press(EXPERTS_ANSWER)
    look("review")
    tab.press("Close and go on")


@pytest.mark.soak
def test_from_one_upload_to_the_record_in_few_clicks(store, seats, tmp_path):
    lead, screen = seats(Meeting(store.create("Colon", fictional=True)))
    seen = []

    def look(moment):
        """Look once at each kind of step: for a quantity, at the last, which has the most."""
        seen.append(moment)
        is_quantity = "reveal" in seen and not moment.startswith(("hazard", "review", "record"))
        if seen.count(moment) == (8 if is_quantity else 1):
            assert screen.overflow() == [0, 0], moment
            for tab in (lead, screen):
                tab.photograph(moment)

    lead.sees("Before the meeting")
    clicks = set_up(lead, tmp_path), run_meeting(lead, look=look)
    print("Set-up took {} clicks, and the meeting {}.".format(*clicks))
    assert clicks[0] <= SET_UP_CLICKS and clicks[1] <= MEETING_CLICKS
    lead.click("Export")
    record = docx.Document(lead.download("Record as Word"))
    assert sum("Most relapses come early" in p.text for p in record.paragraphs) == 2
    caption = "Round 1 judgements: Recurrence-free survival at 7 years, by arm and subgroup."
    assert len(tables_by_caption(record)[caption, f"{colon.TREATED}, {colon.MANY}"]) == 5
