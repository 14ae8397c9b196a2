"""A real trial is set up from a workbook of many, in few clicks and one question at a time."""

import pandas as pd

from tests.browser.renal import CHECKMATE_9ER, type_into, upload_trial
from tests.browser.test_appraisal import COUNTER
from tests.meeting import Meeting

CLICKS_AND_FIELDS, CONTROLS = 40, 6
# One click opens the dialogue for a file, and one picks the file.
UPLOAD_CLICKS = 2
# Every input, button and fold on the page, scrolled to or not, apart from the links to other pages.
# A group of answers to one question is one control.
COUNT_CONTROLS = """() => {
  const kinds = ["Button", "LinkButton", "ButtonGroup", "Radio", "Checkbox", "Selectbox",
    "MultiSelect", "TextInput", "TextArea", "FileUploader"].map(kind => `[data-testid=st${kind}]`);
  const page = "[class*=st-key-setup-]";
  return [...document.querySelectorAll(`${page} :is(${kinds}, summary)`)]
    .filter(control => control.checkVisibility()).length;
}"""


def test_checkmate_9er_is_set_up_from_an_empty_workshop(store, seats, tmp_path):
    lead, _ = seats(Meeting(store.create("Renal")))
    controls = {}

    def look(moment):
        lead.settle()
        controls[moment] = lead.page.evaluate(COUNT_CONTROLS)
        lead.photograph(moment)
        if moment == "arm-names":
            legend = lead.page.locator(".stPlotlyChart").first
            assert all(arm in legend.text_content() for arm in CHECKMATE_9ER.arms)

    lead.sees("Before the meeting")
    lead.page.evaluate(COUNTER, "")
    lead.press("Do this")
    for label in ("Purpose", "Target population", "How the experts were recruited"):
        type_into(lead, label, "As in the company's submission.")
    look("about")
    lead.press("Save and go on")
    upload_trial(lead, CHECKMATE_9ER, look)
    look("added")
    # Counted with pandas: all patients, and then each subgroup, for each endpoint.
    for events, patients in ((206, 323), (215, 328), (166, 249), (42, 72), (223, 323), (47, 72)):
        lead.sees(f"{events} events in {patients}")
    until_added = lead.page.evaluate("window.clicks") + UPLOAD_CLICKS

    lead.press("Go on to the quantities")
    type_into(lead, "Ask about survival at", 10)
    lead.press("Add 8 quantities")
    lead.press("Go on to the life table")
    ages = pd.Series(range(101))
    rates = pd.DataFrame({"age": ages, "male": 1e-4 * 1.08**ages, "female": 8e-5 * 1.08**ages})
    rates.to_csv(tmp_path / "invented.csv", index=False)
    lead.upload("The ONS workbook", tmp_path / "invented.csv")
    lead.press("Use this life table")
    type_into(lead, "Mean age at the start", 61)
    type_into(lead, "Men (%)", 74)
    for button in ("Match on these figures", "Go on to the scenarios"):
        lead.press(button)
    lead.press("Accept 8 scenarios and go on")
    type_into(lead, "Experts' names", "Dr Ash; Dr Elm; Dr Oak")
    for button in ("Add the experts", "Go on to the last steps", "Let the experts read it"):
        lead.press(button)
    lead.sees("The experts can now read the dossier")

    clicks = lead.page.evaluate("window.clicks") + 2 * UPLOAD_CLICKS
    print(f"{until_added} clicks added the trial, and {clicks} finished set-up.", controls)
    assert clicks <= CLICKS_AND_FIELDS
    assert 0 < min(controls.values()) <= max(controls.values()) <= CONTROLS, controls
