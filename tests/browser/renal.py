"""Uploading a trial from NICE's renal cancer workbook, as a facilitator would."""

from typing import NamedTuple

from tests.figures import real_file

WORKBOOK = "nice_rcc_pseudo_ipd.xlsx"


class RenalTrial(NamedTuple):
    """A trial in the workbook. Its `arms` and `subgroups` are in the order that the page asks."""

    code: int
    name: str
    arms: tuple[str, str]
    comparator: str
    subgroups: tuple[str, ...] = ()


CHECKMATE_9ER = RenalTrial(
    0,
    "CheckMate 9ER",
    ("cabozantinib with nivolumab", "sunitinib"),
    "sunitinib",
    ("intermediate or poor risk", "favourable risk"),
)
CHECKMATE_025 = RenalTrial(1, "CheckMate 025", ("nivolumab", "everolimus"), "everolimus")


def type_into(tab, label, words):
    """Click in a field before filling it, so that a count of clicks includes it."""
    tab.settle()
    tab.field(label).click()
    tab.fill(label, words)


def upload_trial(tab, trial, look=lambda moment: None):
    """Add a trial's overall and progression-free survival, and name its comparator.

    The tab must be on the page for trial data. `look` is called at each question.
    """

    def answer(moment, question, option):
        tab.sees(question)
        look(moment)
        tab.settle()
        tab.page.locator(".st-key-file-question").get_by_text(option, exact=True).click()
        tab.settle()

    def name(kind, names):
        for number, words in enumerate(names, 1):
            type_into(tab, f"{kind} {number}", words)
        answer(f"{kind.lower()}-names", f"What should the {kind.lower()}s be called?", "Go on")

    tab.settle()
    if tab.text("Add more data").count():
        tab.click("Add more data")
    look("no-file")
    tab.upload("Patient-level data", real_file(WORKBOOK))
    answer("event", "which value means that the event happened?", "“1”")
    answer("arm", "Which column holds each patient's treatment arm?", "“molecule”")
    answer("trial", "Which values of “trial”", f"Only “{trial.code}”")
    if trial.subgroups:
        everyone = "“0” as all patients, and the others as subgroups"
        answer("population", "Which values of “population”", everyone)
    answer("os", "What is the endpoint “0”", "Overall survival")
    answer("pfs", "What is the endpoint “1”", "Progression-free survival")
    if trial == CHECKMATE_9ER:
        answer("other-endpoints", "What is the endpoint “2”", "Leave out this one and the rest")
    answer("unit", "Which unit are the times in?", "weeks")
    name("Arm", trial.arms)
    if trial.subgroups:
        name("Subgroup", trial.subgroups)
    type_into(tab, "Name for these data", trial.name)
    answer("check", "Is this right?", "Use these data")
    # COMPARATOR
    tab.sees("Which arm is the comparator?")
    look("comparator")
    question = tab.page.locator("[class*=st-key-comparator-]")
    question.get_by_text(trial.comparator, exact=True).click()
    tab.sees(f"The comparator is “{trial.comparator}”")
