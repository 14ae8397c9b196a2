"""From a CDISC file and the ONS workbook to a dossier that is read, and the practice exercise."""

import docx
from playwright.sync_api import expect

from tests.browser.harness import tables_by_caption
from tests.figures import real_file
from tests.meeting import NAMES


def import_trial(lead):
    lead.click("Set-up")
    lead.click("Trial data")
    lead.upload("Patient-level data", real_file("cdiscpilot01_adtte.xpt"))
    lead.sees("“0” means that the event happened and “1” means censored", "Xanomeline High Dose")
    lead.select("Change how the file is read", "Arm column")
    lead.click("“TRTA”")
    for section in ("Dossier", "Set-up"):
        lead.click(section)
    lead.sees("You uploaded", "The arms are in “TRTA”")
    for answer in ("Event-free survival", "days", "No subgroups"):
        lead.click(answer)
    lead.select("Change how the file is read", "Names of the arms")
    lead.fill("Arm 2", "High dose")
    lead.press("Go on")
    lead.photograph("import")
    lead.press("Use these data")
    lead.click("See how the data were read, or remove them")
    lead.sees("is called “High dose”")
    lead.click("Choose the time to ask about")
    lead.fill("Elicitation time to try", 730)
    lead.sees("Generalised gamma", "still diverging", "Is 730 days a good time")
    lead.photograph("choosing")
    lead.click("Choose the time to ask about")
    lead.press("Go on to the quantities")
    lead.click("Choose the endpoints, arms and subgroups")
    for column in (2, 3):
        box = lead.page.get_by_role("checkbox", name=f"Row 1, column {column}")
        lead.page.get_by_test_id("stCheckbox").filter(has=box).click()
        lead.settle()
    lead.fill("Ask about survival at", 730)
    lead.press("Add 1 quantity and go on")
    lead.click("Ready")
    lead.press("Practise on a breast cancer trial (GBSG2)")
    lead.sees("The experts will practise on")


def build_dossier(lead, folder):
    lead.click("Life table")
    lead.upload("The ONS workbook", real_file("ons_uk_2020-2022.xlsx"))
    lead.sees("0.013021", "0.008366")
    lead.press("Use this life table")
    lead.sees("Each patient's age and sex", "75.2", "38%")
    lead.click("Dossier")
    lead.press("Add text, a table or a file", nth=6)
    lead.fill("Heading", "A registry")
    lead.fill("A table, pasted", "Year\tAlive\n1\t<b>91%")
    (paper := folder / "registry.txt").write_text("Invented for a test.")
    lead.upload("A file or a picture", paper)
    lead.press("Save in the dossier")
    lead.press("I have checked that it contains no extrapolation")
    lead.press("Let the experts read it")
    lead.photograph("dossier")


def read_dossier(lead, expert):
    expert.press("Read the dossier")
    expert.sees(
        "Last reliable estimate (95% interval)", "<b>91%", "Age, mean (SD)", "11 January 2024"
    )
    assert expert.download("registry.txt").read_text() == "Invented for a test."
    expert.click("Evidence that is missing")
    expert.fill("What you would like to say", "The Nordic cohort.")
    expert.press("Send it")
    expert.press("I have read the dossier")
    expert.photograph("dossier")
    assert expert.overflow()[0] == 0
    lead.sees("The Nordic cohort.")
    expect(lead.page.get_by_role("cell", name="Yes", exact=True)).to_have_count(1)
    tables = tables_by_caption(docx.Document(expert.download("Dossier as Word")))
    assert tables["The trial data.", "Event-free survival"][0][:4] == (
        "Placebo",
        "198 days",
        "86",
        "29",
    )
    assert (
        tables["The general population, matched to each group of patients."][0][0] == "Still alive"
    )
    assert not any(map(expert.has_received, ("Weibull", "Gompertz")))


def practise(lead, screen, expert):
    lead.click("Meeting")
    for label in ("Start the meeting", "Next", "Next"):
        lead.press(label)
    screen.sees("Practice exercise", "440 patients")
    lead.press("Next")
    expert.judge((45, 52, 55, 58, 65))
    expert.sees("Your answers are in")
    lead.press("Next")
    lead.click("No, so the whole hazard is considered")
    lead.select("On the shared screen", "On balance")
    lead.click("Fall")
    lead.press("Next")
    expect(lead.button("Reveal the judgements")).to_be_disabled()
    for label in ("Use this scenario", "Reveal the judgements", "Next", "Next"):
        lead.press(label)
    lead.press("Show the pool to the group")
    expert.press("I accept it")
    lead.press("Close with this distribution")
    for tab in (screen, expert):
        assert not tab.has_received("What happened")
    lead.press("Next")
    # lifelines gives 43.7% at five years.
    screen.sees("43.7% of patients were alive and free of recurrence at 5 years")
    expert.sees("below your lower limit of 45%")
    for tab in (lead, screen, expert):
        tab.photograph("outcome")
    assert screen.overflow() == [0, 0]
    lead.press("Next")
    expert.sees("Event-free survival at 730 days (Placebo)")
    expect(expert.field("Lower limit")).to_have_value("")


def test_from_real_files_to_a_read_dossier_and_through_the_practice(
    start_server, open_tab, tmp_path
):
    host = open_tab(start_server().host_link, "host")
    host.fill("Title of a new workshop", "Skin reactions")
    host.press("Create the workshop")
    lead = open_tab(host.link("Open as facilitator").get_attribute("href"), "facilitator")
    import_trial(lead)
    lead.click("Experts")
    lead.fill("Experts' names", NAMES[0])
    lead.press("Add the experts")
    lead.sees("advises at least three")
    lead.click("Show the links and invitations")
    link, shared, _ = lead.page.locator("code").all_inner_texts()
    lead.press("Invitation")
    lead.sees(f"Dear {NAMES[0]}")
    expert, screen = open_tab(link, "expert", 360, 740), open_tab(shared, "screen", 1280, 720)
    expert.sees("Welcome")
    expert.photograph("enquiry")
    expert.join()
    build_dossier(lead, tmp_path)
    read_dossier(lead, expert)
    practise(lead, screen, expert)
    assert not any(
        b"01-701" in path.read_bytes() for path in tmp_path.glob("sessions/*/**/*.json*")
    )
