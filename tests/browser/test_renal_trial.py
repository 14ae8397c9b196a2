"""A real trial is set up from a workbook of many, in few clicks and one question at a time."""

import pandas as pd

from tests.browser.renal import CHECKMATE_9ER, type_into, upload_trial
from tests.browser.test_appraisal import COUNTER
from tests.meeting import Meeting

CLICKS_AND_FIELDS, CONTROLS = 40, 6
# One click opens the dialogue for a file, and one picks the file.
UPLOAD_CLICKS = 2
# Every input, button and fold on the page, scrolled to or not. A group of answers to one question
# is one control, and so is an upload box. Only the tabs and the links in a list of tasks are left
# out, as navigation: "Back" and "Go on" are counted.
LIST_CONTROLS = """() => {
  const groups = ["ButtonGroup", "Radio", "Checkbox", "Selectbox", "MultiSelect", "TextInput",
    "TextArea", "FileUploader", "Code"].map(kind => `[data-testid=st${kind}]`).join();
  const navigation = "nav, .st-key-stepper, [class*=st-key-todo-]";
  const all = `[data-testid=stMain] :is(${groups}, button, input, textarea, summary, a[href])`;
  return [...document.querySelectorAll(all)]
    .filter(control => control.checkVisibility() && !control.closest(navigation))
    .filter(control => !control.parentElement.closest(groups))
    .map(control => control.innerText.split("\\n")[0] || control.ariaLabel);
}"""


def test_checkmate_9er_is_set_up_from_an_empty_workshop(store, seats, tmp_path):
    lead, _ = seats(Meeting(store.create("Renal")))
    controls = {}

    def look(moment):
        lead.settle()
        controls[moment] = lead.page.evaluate(LIST_CONTROLS)
        lead.photograph(moment)
        if moment == "arm-names":
            legend = lead.page.locator(".stPlotlyChart").first
            assert all(arm in legend.text_content() for arm in CHECKMATE_9ER.arms)

    lead.sees("Before the meeting")
    look("tasks")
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

    def leave(moment, button):
        look(moment)
        lead.press(button)

    lead.press("Go on to the quantities")
    lead.sees("separately for “intermediate or poor risk” and “favourable risk”")
    type_into(lead, "Ask about survival at", 10)
    leave("grid", "Add 8 quantities and go on")
    look("no-life-table")
    ages = pd.Series(range(101))
    rates = pd.DataFrame({"age": ages, "male": 1e-4 * 1.08**ages, "female": 8e-5 * 1.08**ages})
    rates.to_csv(tmp_path / "invented.csv", index=False)
    lead.upload("The ONS workbook", tmp_path / "invented.csv")
    leave("life-table", "Use this life table")
    type_into(lead, "Mean age at baseline", 61)
    type_into(lead, "Men (%)", 74)
    leave("age-and-sex", "Save and go on to the scenarios")
    leave("scenarios", "Accept 8 scenarios and go on")
    type_into(lead, "Experts' names", "Dr Ash; Dr Elm; Dr Oak")
    leave("no-experts", "Add the experts")
    leave("experts", "Go on to the last steps")
    leave("ready", "Let the experts read it")
    lead.sees("The experts can now read the dossier")
    look("finished")
    clicks = lead.page.evaluate("window.clicks") + 2 * UPLOAD_CLICKS

    for tab in ("Trial data", "Quantities", "Life table", "Scenarios"):
        lead.click(tab)
        look(f"{tab} revisited")
        if tab == "Life table":
            lead.sees("61.0", "74%")
    lead.select("Examine or change a scenario", "Overall survival at 10 years")
    look("one-scenario")

    counts = {moment: len(shown) for moment, shown in controls.items()}
    print(f"{until_added} clicks added the trial, and {clicks} finished set-up.", counts)
    assert clicks <= CLICKS_AND_FIELDS
    assert all(controls.values())
    assert not {moment: shown for moment, shown in controls.items() if len(shown) > CONTROLS}
