"""Setting up the colon appraisal from its stored trial: the detours that a straight run skips."""

import pytest
from playwright.sync_api import expect

from shelf_workshop.demo import colon
from shelf_workshop.workshop.commands import data
from shelf_workshop.workshop.service.store import SeatHolder
from tests.meeting import Meeting

THREE_SCREENS = 3 * 720


@pytest.mark.soak
def test_eight_quantities_and_five_experts_on_short_pages(store, start_server, open_tab, tmp_path):
    meeting = Meeting(store.create("Colon"))
    meeting.lead(data.add_trial("Colon trial", "years", *colon.trial()))
    token = store.token(SeatHolder(meeting.workshop, meeting.state.seat("facilitator")))
    store.close()
    server = start_server()
    lead = open_tab(f"{server.url}/join/{token}", "facilitator", 1280, 720)

    def check(title, *texts):
        lead.sees(*texts)
        lead.photograph(title)
        across, down = lead.overflow()
        assert across == 0 and 720 + down <= THREE_SCREENS, title

    check("to-do", "Before the meeting")
    lead.press("Do this")
    lead.does_not_see("Scores")
    for label in ("Purpose", "Target population", "How the experts were recruited"):
        lead.fill(label, "As in the company's submission.")
    check("about", "What the workshop is for")
    lead.press("Save and go on")
    lead.sees("The trial's data")
    lead.photograph("data")
    lead.press("Go on to the quantities")
    lead.click("Choose the endpoints, arms and subgroups")
    row = lead.page.get_by_test_id("stCheckbox").first
    row.click()
    expect(lead.button("Add 12 quantities and go on")).to_be_visible()
    row.click()
    lead.fill("Ask about survival at", 7)
    check("grid", "Follow-up ends at 3 years")
    lead.press("Add 8 quantities and go on")
    lead.click("Quantities")
    check("quantities", f"8. Recurrence-free survival at 7 years ({colon.TREATED}, {colon.MANY})")
    lead.page.reload()
    lead.press("Edit")
    check("editing", "Use it as a seed")
    lead.press("Cancel")
    lead.press("Go on to the life table")
    check("no-life-table", "If no life table applies")
    rates = "".join(f"{age},{1e-4 * 1.08**age},{8e-5 * 1.08**age}\n" for age in range(101))
    (table := tmp_path / "invented.csv").write_text(f"age,male,female\n{rates}")
    lead.upload("The ONS workbook", table)
    lead.press("Use this life table")
    check("life-table", "Each patient's age and sex")
    lead.press("Go on to the scenarios")
    expect(lead.text("Not accepted yet")).to_have_count(8)
    lead.select("Examine or change a scenario", "Overall survival at 7 years")
    check("scenarios", "With the hazard constant from")
    lead.press("Accept 8 scenarios and go on")
    expect(lead.text("The experts").first).to_be_in_viewport()
    outlook = "; ".join(f"{who.name} <e{n}@example.org>" for n, who in enumerate(colon.CAST))
    lead.fill("Experts' names", outlook)
    lead.press("Add the experts")
    lead.click("Show the links and invitations")
    expect(lead.page.locator("code")).to_have_count(7)
    check("panel", colon.CAST[4].name)
    lead.press("Go on to the last steps")
    check("ready", "Five experts will judge eight quantities")
    lead.press("Practise on a breast cancer trial (GBSG2)")
    lead.press("Open the dossier")
    lead.press("Go to the life table")
    lead.sees("Each patient's age and sex")
    lead.click("Ready")
    lead.press("Let the experts read it")
    check("all-done", "The experts can now read the dossier")
    lead.press("Start the meeting")
    lead.sees("The evidence", "Part 1 of")

    host = open_tab(server.host_link, "host", 1280, 720)
    host.click("Copy as a template")
    host.sees("Asked about at 7 years")
    host.fill("Title of the copy", "The next appraisal")
    host.photograph("copying")
    host.press("Make the copy")
    expect(host.link("Open as facilitator")).to_have_count(2)
