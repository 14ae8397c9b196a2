"""A whole appraisal in the browser, with the facilitator's clicks counted."""

from playwright.sync_api import expect

from shelf_workshop.demo import colon
from shelf_workshop.workshop.commands import data
from tests.appraisal import LIFE_TABLE, Appraisal

MEETING_CLICKS = 90
# It stands for the experts' own pages, so it is none of the facilitator's work.
EXPERTS_ANSWER = "Let the fictional experts answer"
COUNTER = """spared => {
  window.clicks = 0;
  document.addEventListener("pointerdown", ({ isTrusted, target }) => {
    window.clicks += isTrusted && target.closest("button")?.innerText.trim() !== spared;
  }, true);
}"""


def run_meeting(tab, endpoints=2, quantities=8, look=lambda moment: None):
    """Lead a meeting of the demo's experts from its start to the record, and return the clicks.

    The page counts every press of the mouse. Words go only to a field that already has the
    cursor, and the only other key is the Enter that ends a number.
    """
    tab.page.evaluate(COUNTER, EXPERTS_ANSWER)
    tab.press("Start the meeting")
    look("evidence")
    for _ in range(quantities):
        tab.press("Next")
    for moment in ("training", "individual"):
        tab.press(EXPERTS_ANSWER)
        look(moment)
        tab.press("Next")
    for _ in range(endpoints):
        discuss_hazard(tab, look)
        for _ in range(quantities // endpoints):
            agree_quantity(tab, look)
    tab.sees("After the meeting")
    look("record")
    return tab.page.evaluate("window.clicks")


def discuss_hazard(tab, look):
    def answer(*verdicts):
        for arm, verdict in enumerate(verdicts):
            tab.click(verdict, arm)

    tab.sees("Is growing older the main influence")
    answer(*["No: the total hazard is judged"] * 2)
    for item in ("age", "raise", "lower", "waning"):
        look(f"hazard-{item}")
        tab.press("Next")
    tab.sees("On balance, what will the hazard do")
    answer("Stay about the same", "Uncertain: it could rise or fall")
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


def test_eight_quantities_take_at_most_ninety_clicks(store, seats):
    meeting = Appraisal.prepared(store, experts=len(colon.CAST))
    meeting.lead(data.set_life_table(LIFE_TABLE))
    lead, screen = seats(meeting)
    seen = []

    def look(moment):
        """Look once at each kind of step: for a quantity, at the last, which has the most."""
        seen.append(moment)
        is_quantity = "reveal" in seen and not moment.startswith(("hazard", "record"))
        if seen.count(moment) == (8 if is_quantity else 1):
            lead.page.wait_for_timeout(500)
            assert screen.overflow() == [0, 0], moment
            for tab in (lead, screen):
                tab.photograph(moment)

    lead.sees("Start the meeting")
    clicks = run_meeting(lead, look=look)
    print(f"The meeting took {clicks} clicks.")
    assert clicks <= MEETING_CLICKS
    lead.click("Notes")
    expect(lead.text("Most relapses come early")).to_have_count(8)
