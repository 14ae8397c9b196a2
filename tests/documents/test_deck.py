"""The slides of results: a title that states a finding, over one figure or table."""

from dataclasses import replace

from shelf_workshop.documents.document import Exhibit, Heading
from shelf_workshop.documents.sections.extrapolations import Extrapolations
from shelf_workshop.documents.sections.slide_gains import headline
from shelf_workshop.documents.sections.slides import slides
from shelf_workshop.presentation import marks
from tests.documents.test_marking import copies, mark_the_trial
from tests.documents.test_slides import assert_tidy, read, titles
from tests.meeting import Seeded


def headings(document):
    return [heading.text for heading in document.sections]


def with_gain(comparison, centre, lower, upper):
    found = comparison.difference()
    plain = found.gain.plain.model_copy(update={"centre": centre, "lower": lower, "upper": upper})
    found = found.model_copy(update={"gain": found.gain.model_copy(update={"plain": plain})})
    result = comparison.result.model_copy(update={"analyses": {comparison.base_case: found}})
    return replace(comparison, result=result)


def test_each_finding_takes_one_slide_with_at_most_one_exhibit(concluded):
    document = slides(concluded[0])
    order = "".join(
        "H" if isinstance(block, Heading) else "E"
        for block in document.blocks
        if isinstance(block, Heading | Exhibit)
    )
    assert "EE" not in order
    assert all(heading.text != heading.topic for heading in document.sections)
    deck = read(document)
    assert titles(deck)[1:] == headings(document) and len(deck.slides) == 19
    assert_tidy(deck)


def test_the_headline_gives_the_base_case_gain_with_its_sign(concluded):
    few, many = Extrapolations.of(concluded[0]).comparisons[:2]
    assert headline([with_gain(few, 1.468, 0.31, 2.64)]) == (
        "Levamisole and 5-FU adds an estimated 1.5 life-years "
        "(up to 4 positive nodes; 90% interval 0.3 to 2.6)"
    )
    assert headline([with_gain(few, -0.04, -1.2, 1.1)]).startswith(
        "The estimated gain with levamisole and 5-FU is −0.04 life-years"
    )
    assert headline([with_gain(few, 2.66, 0, 4), with_gain(many, 1.2, 0, 4)]) == (
        "Levamisole and 5-FU adds an estimated 1.2 to 2.7 life-years, depending on the subgroup"
    )


def test_a_confidential_finding_is_highlighted_or_replaced_by_its_topic(appraisal):
    finding = headings(slides(appraisal.session()))[1]
    assert "adds an estimated" in finding
    mark_the_trial(appraisal)
    marked, redacted = map(headings, copies(appraisal, slides))
    assert marked[1] == marks.marked(finding)
    assert redacted[1] == "The gain in mean survival"
    assert redacted[0] == marked[0] and len(redacted) == len(marked)


def test_survival_with_no_models_shows_the_trial_and_the_elicited_values(meeting):
    found = headings(slides(meeting.until("record").session()))
    assert any("the experts expect" in title for title in found)
    assert not any("gain" in title for title in found)


def test_an_idea_workshop_gives_its_result_and_its_scores(store):
    found = headings(slides(Seeded.under(store, "IDEA").until("record").session()))
    assert found[1] == "Uptake: an estimated 15.0% (80% interval 4.7% to 33.3%)"
    assert found[2].endswith("scored highest on the seed questions")
