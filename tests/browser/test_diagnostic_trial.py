"""The second demo, to its record."""

import docx
import pandas as pd
import pytest

from shelf_workshop.demo import diagnostic
from tests.browser.harness import tables_by_caption
from tests.browser.test_protocols import fits_the_screen
from tests.meeting import Meeting


def judge(expert, values):
    expert.type_values(values)
    expert.click("I have no favourite")
    expert.click("I accept this curve")
    expert.fill("Why this answer?", "From my clinic.")
    expert.press("Submit my answer")


@pytest.mark.soak
def test_the_diagnostic_trial_from_private_checks_to_joint_samples(seats, store):
    meeting = Meeting(diagnostic.create(store))
    meeting.invite("Dr Yew (fictional)")
    meeting.until("individual")
    for quantity in meeting.state.order[1:]:
        meeting.submit(meeting.experts[3], quantity, (20, 42, 50, 58, 80))
    lead, screen, expert = seats(meeting, 3)

    judge(expert, (2, 15, 20, 25, 40))
    expert.fill("Chance 1", 80)
    expert.sees("Each dot is one way")
    expert.photograph("concordance")
    expert.press("That matches what I believe")
    expert.sees("best guess (median) of 39")
    expert.photograph("derived")
    expert.press("Change this answer")
    judge(expert, (30, 52, 60, 68, 90))
    expert.sees("best guess (median) of 19")
    for _ in range(3):
        expert.press("That matches what I believe")
    expert.sees("30: Early case, found by the new test")
    expert.photograph("hundred")
    assert expert.overflow()[0] == 0
    expert.press("That matches what I believe")
    expert.sees("Your answers are in")
    lead.press("Let the fictional experts answer")
    screen.sees("4 of 4 have answered")

    for name, _ in diagnostic.TARGETS.values():
        lead.press("Next")
        lead.press("Reveal the judgements")
        lead.press("Next")
        lead.go_on_to_rio()
        lead.sees(f"RIO's distribution: {name}")
        if not lead.button("Show the pool to the group").is_visible():
            lead.click("Adopt a pool of the experts instead")
            lead.fill("Why use the pool anyway?", "It keeps both views.")
        lead.press("Show the pool to the group")
        expert.press("I accept it")
        lead.press("Let the fictional experts answer")
        lead.press("Close with this distribution")
    lead.press("Next")
    fits_the_screen(screen, "concordances", "80%")
    lead.fill("Chance 1", 70)
    lead.photograph("concordance")
    lead.press("Show this to the group")
    for name in ("The new test in early", *diagnostic.DERIVED, "A hundred patients"):
        fits_the_screen(screen, "together", f"Taken together: {name}")
        lead.press("The group accepts this")
        lead.press("Next")
    lead.press("Reveal the true values")
    for _ in diagnostic.SEEDS:
        lead.press("Next")

    lead.text("Parameters and joint samples").nth(3).click()
    drawn = pd.read_csv(lead.download("Joint samples as CSV"))
    eta, psi, early, late, sensitivity = drawn.to_numpy().T
    cases = eta + (1 - eta) * psi
    assert sensitivity == pytest.approx((eta * early + (1 - eta) * psi * late) / cases)
    high = drawn > drawn.median()
    assert (high.iloc[:, 2] == high.iloc[:, 3]).mean() == pytest.approx(0.7, abs=0.015)

    path = lead.download("Record as Word")
    tables = tables_by_caption(docx.Document(path))
    hundred = tables["Values shown in the figure: A hundred patients in the trial."]
    assert sum(int(row[1]) for row in hundred) == 100
    *experts, group = tables["What each expert's judgements imply: Sensitivity of the new test."]
    assert len(experts) == 4
    assert float(group[1].rstrip("%")) == pytest.approx(100 * drawn.iloc[:, -1].median(), abs=0.1)
    assert len(tables["The experts' scores."]) == 4
