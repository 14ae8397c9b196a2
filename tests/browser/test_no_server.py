"""A SHELF appraisal in which no expert ever opens a link."""

import pytest

from shelf_workshop.demo import colon
from shelf_workshop.workshop.commands import judging, panel
from shelf_workshop.workshop.service.live import Workshop
from tests.appraisal import Appraisal
from tests.browser.test_appraisal import discuss_hazard
from tests.forms import HOMEWORK, answer, filled, unzipped
from tests.meeting import typed
from tests.office import through_libreoffice

PROBABILITIES = (0.2, 0.2, 0.5)


def conclusions(state):
    """Each quantity's result, and every answer to it."""
    return [
        (e.attempts[-1].proposal, [h.versions for h in map(e.history, state.experts)])
        for e in state.targets
    ]


@pytest.mark.soak
def test_an_appraisal_by_forms_has_the_results_of_one_by_links(store, seats, tmp_path):
    live, m = (Appraisal.prepared(store, ("",), experts) for experts in (3, 0))
    names = [character.name for character in colon.CAST[:3]]
    m.lead(panel.add_experts(names))
    first = m.state.order[0]
    revised = [value + 1 for value in m.usual_values(first)]
    said = [
        HOMEWORK | {q: answer(typed(m.usual_values(q, number))) for q in m.state.order}
        for number in range(3)
    ]
    # A slip, which the second form mends.
    slip = said[0] | {first: answer(typed(v / 100 for v in m.usual_values(first)))}
    lead, screen = seats(m)

    def send_back(files):
        lead.upload("Completed forms", *through_libreoffice(files, tmp_path))
        lead.press(f"Save {len(files)} {'replies' if len(files) > 1 else 'reply'}")

    lead.press("Use forms by email")
    lead.photograph("forms-before")
    lead.does_not_see("Download everyone's forms")
    lead.press("Open the questions")
    lead.photograph("forms-open")
    sent = unzipped(lead.download("Download everyone's forms").read_bytes())
    forms = [name for name in sent if name.endswith(".xlsx")]
    send_back({n: filled(sent[n], own) for n, own in zip(forms, [slip, *said[1:]], strict=True)})
    lead.page.reload()
    lead.sees("needs attention", "Please check that you typed percentages", "Answer 1 query")
    lead.press("Show email text")
    lead.sees("Please look at this point")
    lead.photograph("forms-query")
    assert lead.overflow()[0] == 0
    with lead.page.expect_download() as again:
        lead.link("Download form").first.click()
    send_back({"again.xlsx": filled(again.value.path().read_bytes(), said[0])})
    lead.does_not_see("Answer 1 query")

    lead.click("Meeting")
    lead.press("Start the meeting")
    for _ in range(3):
        lead.press("Next")
    for number in range(4):
        if number % 2 == 0:
            discuss_hazard(lead, lambda _: None)
        lead.press("Reveal the judgements")
        lead.press("Next")
        if number == 0:
            values = " ".join(map(str, revised))
            message = f"10:02:11 From {names[0]} to Me (Direct Message):\n\t{values}"
            lead.fill("Paste their private messages", message)
            lead.press("Fill the grid")
            lead.field("Row 1, reasons").press_sequentially("Persuaded.")
            lead.photograph("grid")
            assert lead.overflow()[0] == 0 and screen.overflow() == [0, 0]
            lead.press("Save these answers")
            lead.sees("Persuaded.", "Change")
            lead.photograph("grid-saved")
        lead.press("All keep their answers" if number else "The rest keep their answers")
        lead.sees("3 of 3 have finished")
        lead.go_on_to_rio()
        lead.press("Ask the first question")
        for question, probability in enumerate(PROBABILITIES, 1):
            lead.sees(f"Question {question} of 3.")
            lead.settle()
            lead.field("RIO's probability").fill(str(round(100 * probability)))
            lead.page.keyboard.press("Enter")
        lead.press("Show this fit to the group")
        if number == 0:
            lead.photograph("aloud")
        lead.press("All accept aloud: close and go on")
        if number % 2:
            lead.press("Show the curves to the group")
            lead.press("All accept aloud: close and go on")
    lead.sees("After the meeting")

    m.workshop = Workshop(store.path / m.workshop.id)
    by_forms = m.state
    assert not by_forms.departures and m.session().collected == {
        "form": 3,
        "grid": 1,
        "all_keep": 3,
    }
    live.workshop = Workshop(store.path / live.workshop.id)
    live.until("revise", first).submit(live.experts[0], first, revised, "Persuaded.")
    for expert in live.experts[1:]:
        live.send(expert, judging.keep(first))
    for target in by_forms.targets:
        quantity, asked = target.quantity.id, target.questions.asked
        at = [question.threshold for question in asked]
        family = target.attempts[-1].proposal.distribution.family
        live.until("rio", quantity).propose(quantity, PROBABILITIES, family, sorted(at))
        live.accept(quantity)
    assert conclusions(by_forms) == conclusions(live.state)
