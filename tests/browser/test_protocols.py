"""An IDEA workshop and a Classical one, each to its record."""

import docx
import pytest

from shelf_workshop.workshop.commands import judging
from tests.browser.harness import tables_by_caption
from tests.meeting import ANSWERS, Seeded, four_steps, typed


def fits_the_screen(screen, title, *texts):
    screen.sees(*texts)
    screen.photograph(title)
    assert screen.overflow() == [0, 0]


def others_answer(meeting, answer):
    for expert in meeting.experts[1:]:
        for quantity in meeting.state.order:
            meeting.submit(expert, quantity, answer)


def give(expert, fields, check="Yes, that is what I believe"):
    for label, value in fields.items():
        expert.fill(label, value)
    expert.click(check)
    expert.fill("Why this answer?", "From our clinic.")
    expert.photograph("answering")
    expert.press("Submit my answer")


def test_an_idea_workshop_whose_seed_stays_hidden(seats, store):
    meeting = Seeded.under(store, "IDEA", truths=[0.1777]).until("individual")
    others_answer(meeting, four_steps(10, 20, 30, 80))
    meeting.send(meeting.experts[2], judging.decline(meeting.state.order[1], "Unknown to me."))
    lead, screen, expert, other = seats(meeting, 0, 1)

    steps = {"Lowest plausible": 60, "Highest plausible": 98, "Best estimate": 99}
    for label, value in steps.items():
        expert.fill(label, value)
    expert.sees("must be below your highest plausible value of 98%")
    expert.fill("Best estimate", 90)
    expert.fill("Confidence", 50)
    expert.sees("your range would be 42.0% to 100.0%", "shortened")
    give(expert, {})
    expert.sees("Question 2 of 2")
    give(expert, dict(zip([*steps, "Confidence"], (0, 40, 15, 90), strict=True)))

    lead.sees("3 of 3 have finished")
    lead.press("Next")
    lead.press("Reveal the judgements")
    fits_the_screen(screen, "feedback", "so that they would be 80% sure")
    other.fill("Add a comment", "Most <b>clinics</b> lack the *staff*.")
    other.press("Post the comment")
    expert.sees("Most <b>clinics</b> lack the *staff*.")
    expert.photograph("discussion")
    assert expert.overflow()[0] == 0
    lead.photograph("feedback")
    lead.press("Next")
    lead.press("Next")
    expert.press("Revise my answer")
    give(expert, dict(zip([*steps, "Confidence"], (22, 71.37, 50, 80), strict=True)))
    expert.sees("question 2 of 2")
    expert.press("Keep my answer")
    expert.sees("Your answers are in")
    other.press("Keep my answer")
    assert not any(tab.has_received("71.37") for tab in (other, screen))

    lead.press("Next")
    lead.press("Compute the results")
    fits_the_screen(screen, "result", "(median) of 30.0%", "is 80% sure")
    lead.press("Next")
    expert.sees("we will see the true answers")
    for tab in (expert, other, screen):
        assert not any(map(tab.has_received, ("17.77", "0.1777", "A registry")))
    lead.press("Reveal the true values")
    expert.sees("17.77%. A registry.")
    assert expert.has_received("17.77")
    fits_the_screen(screen, "seed", "17.77%")
    lead.press("Next")

    document = docx.Document(lead.download("Record as Word"))
    tables = tables_by_caption(document)
    assert tables["The elicited distributions."][0][:2] == ("Uptake", "30.0%")
    first = [row[1:6] for row in tables["Round 1 judgements: Uptake."]]
    assert ("60%", "90%", "98%", "50%", "42.0% to 100.0% (capped)") in first
    prose = "\n".join(paragraph.text for paragraph in document.paragraphs)
    assert "lack the *staff*." in prose and "0%, 15%, 40% became 0.001%, 15%, 40%" in prose


@pytest.mark.soak
def test_a_classical_workshop(seats, store):
    meeting = Seeded.under(store, "Classical Model", truths=[0.1234, None]).until("individual")
    others_answer(meeting, typed((30, 35, 44, 50, 60)))
    for seed in meeting.state.order[1:]:
        meeting.submit(meeting.experts[0], seed, ANSWERS["quantiles"](0))
    lead, screen, expert, other = seats(meeting, 0, 1)
    labels = ("Lower limit", "Upper limit", "5th percentile", "95th percentile", "Median")
    give(expert, dict(zip(labels, (1, 30, 4, 20, 10), strict=True)))

    lead.click("Scores")
    lead.sees("Decide how the experts will be weighted")
    lead.does_not_see("Range plots")
    lead.select("Aggregate by", "Global weights, optimised")
    lead.press("Record the rule")
    lead.click("Enter or change true values")
    lead.page.get_by_role("textbox", name="True value (%)").nth(1).fill("17.77")
    lead.press("Save the true value", 1)
    lead.sees("entered for both seed questions", "0, 1, 1, 0")
    lead.photograph("scores")
    for part, words in (
        ("Range plots", "Each bar runs from the 5th"),
        ("Robustness", "in each of 2 cases"),
        ("Validation", "Splits won"),
        ("Compare", "Under IDEA"),
    ):
        lead.click(part)
        lead.sees(words)
        lead.photograph(part)

    lead.click("Meeting")
    lead.press("Next")
    lead.press("Compute the results")
    fits_the_screen(screen, "result", "(median) of 10.0%", "90% sure", "range 4.0% to 20.0%")
    lead.press("Next")
    assert not any(tab.has_received("12.34") for tab in (expert, other, screen))
    lead.press("Reveal the true values")
    lead.select("Who should see their own scores?", "Dr Oak")
    lead.press("Show their own scores")
    expert.sees("inside your range for 2 of 2 seed questions")
    expert.photograph("own-scores")
    assert not other.has_received("statistical accuracy")
    lead.press("Next")
    lead.press("Next")

    tables = tables_by_caption(docx.Document(lead.download("Record as Word")))
    best = max(tables["The experts' scores."], key=lambda row: float(row[1]))
    # With one true value in each middle bin, the statistic is 4 ln(0.5 / 0.45), on 3 degrees.
    assert (float(best[1]), best[-1]) == (pytest.approx(0.9358, abs=1e-4), "100.0%")
