"""The pages of set-up, off the straight path."""

import pytest

from shelf_workshop.demo import colon
from shelf_workshop.workshop.commands import data, setup
from shelf_workshop.workshop.meeting.protocols import CLASSICAL
from shelf_workshop.workshop.meeting.seats import HOST
from shelf_workshop.workshop.queries import trial_evidence
from shelf_workshop.workshop.questions.datasets import TrialPart
from shelf_workshop.workshop.questions.scales import PROPORTION
from tests.appraisal import Appraisal
from tests.generated import INVENTED_LIFE_TABLE
from tests.meeting import METHODS


@pytest.fixture
def meeting(store):
    meeting = Appraisal(store.create("Colon"))
    meeting.lead(data.add_trial("Colon trial", "years", *colon.trial()))
    return meeting


@pytest.fixture
def at(page):
    return lambda part: page("facilitator", section="setup", setup=part)


def ask(at, target="7"):
    return at("quantities").fill("Ask about survival at", target).press("Add 8")


def labels(tab):
    return [widget.label for widget in (*tab.test.button, *tab.test.checkbox)]


def test_rows_and_cells_are_ticked_and_the_rest_can_be_asked_later(meeting, at):
    lead = at("quantities").fill("All of row 3", False).fill("Row 2, column 4", False)
    assert not lead.widget("All of row 2").value
    lead.fill("Unit of time", "months").fill("Ask about survival at", "84").fill("Cut the", "30")
    lead.press("Add 3 quantities")
    assert lead.text.count("Asked") == 3
    assert "Tick at least one" in lead.press("Add the ticked").text
    lead.fill("All of row 2", True).press("Add 1 quantity")
    curves = [quantity.survival for quantity in meeting.state.quantities]
    assert [(s.subgroup, s.time(s.target), s.cut) for s in curves] == [
        (colon.FEW, "84 months", 30)
    ] * 4


def test_a_refused_grid_keeps_its_ticks(meeting, at):
    lead = at("quantities").fill("All of row 1", True).fill("Ask about survival at", "2")
    assert f"Overall survival ({colon.CONTROL}): The data" in lead.press("Add 12").text
    at("quantities").fill("Ask about survival at", "7").press("Add 12")
    assert len(meeting.state.order) == 12


def test_a_second_trial_has_its_own_grid_unit_and_missing_cells(meeting, at):
    ask(at)
    whole, few = colon.trial(0.5)[:2]
    few = few._replace(arms={colon.CONTROL: few.arms[colon.CONTROL]}, characteristics=None)
    meeting.lead(data.add_trial("Short", "months", whole, few))
    lead = at("quantities")
    assert lead.widget("Unit of time").value == "months" and "No data" in lead.text
    assert lead.widget("Ask about survival at").value == ""
    assert lead.fill("Trial", meeting.trial, nth=1).widget("Ask about survival at").value == "7"


def test_a_copy_starts_its_grid_from_the_original(store, meeting, at, page):
    ask(at, "10")
    first = meeting.state.quantities[0]
    meeting.lead(
        setup.define_quantity(first.survival, method=METHODS["roulette"], quantity=first.id)
    )
    meeting.lead(setup.describe("Colon", "*Secret* aims", "Adults."))
    fold, host = f"copy-{meeting.workshop.id}-1", page("host")
    assert "*Secret* aims" in host.unfold(fold).text
    host.widget("Copy part 1").set_value(False)
    host.widget("Make the copy").click()
    assert "fill in the title" in host.unfold(fold).text
    host.widget("Title of the copy").set_value("Next")
    host.press("Make the copy")
    meeting.workshop = list(store.workshops.values())[-1]
    assert (meeting.state.details.purpose, meeting.state.details.population) == ("", "Adults.")
    assert "What the workshop is for" in at("").text
    meeting.lead(data.add_trial("Next trial", "years", *colon.trial(2)))
    at("quantities").press("Add 8")
    asked = {(q.survival.target, q.method) for q in meeting.state.quantities}
    assert asked == {(10, METHODS["roulette"])}
    assert meeting.workshop.template(HOST).withheld == 0


def test_scenarios_are_changed_forgone_and_accepted_in_one_event(meeting, at):
    ask(at)
    lead, before = at("scenarios"), meeting.state.seq
    assert "Only 7 events after t*" in lead.text
    lead.fill("t* (", "4").fill("Show none", True, nth=7)
    assert "Nothing was saved" in lead.press("Accept 8").text
    lead.fill("t* (", "1,5").fill("Why no choice", "Too few events.").press("Accept 8")
    chosen = [e.scenario for e in meeting.state.targets]
    assert [c.scenario.start for c in chosen[:2]] == [1.5, 2.2]
    assert (chosen[-1].reason, meeting.state.seq) == ("Too few events.", before + 1)
    assert "Go on to the panel" in labels(lead.press("Scenarios"))
    assert lead.widget("Why no choice").value == "Too few events."


def test_one_set_of_figures_matches_a_trial_that_has_no_ages(meeting, at):
    meeting.lead(data.remove_trial(meeting.trial))
    bare = [TrialPart(part.arms, part.endpoint, part.subgroup) for part in colon.trial()]
    meeting.lead(data.add_trial("Colon trial", "years", *bare))
    ask(at)
    meeting.lead(data.set_life_table(INVENTED_LIFE_TABLE))
    lead = at("population")
    assert lead.text.count("each patient's age and sex") == 1
    lead.fill("Mean age", "60").fill("Men", "100").press("Match on these")
    lead.fill("Figures for", f"in-{meeting.state.quantities[-1].survival.dataset}")
    lead.fill("Mean age", "70").fill("Men", "100").press("Match on these")
    assert (lead.text.count("60.0"), lead.text.count("70.0")) == (2, 2)


def test_an_arms_stored_figures_can_be_dropped(meeting, at):
    ask(at)
    first = meeting.state.quantities[0]
    meeting.lead(data.set_life_table(INVENTED_LIFE_TABLE))
    meeting.lead(data.summarise_cohort(first.id, data.Summary(mean_age=50, male_share=1)))
    lead = at("population").fill("Figures for", first.id)
    assert lead.widget("Mean age").value == "50"
    assert f"figures of their own: “{first.survival.label}”" in lead.text
    lead.press("Drop these").press("Yes, drop")
    assert trial_evidence.cohort_summary(meeting.state, first.survival) is None


def test_a_refused_list_of_experts_is_kept(meeting, at):
    lead = at("panel").fill("Experts' names", "Dr Oak; Dr Elm; Dr Oak").press("Add the experts")
    assert "“Dr Oak” is in the list more than once" in lead.text
    assert lead.widget("Experts' names").value == "Dr Oak; Dr Elm; Dr Oak"


def test_what_does_not_apply_is_out_of_sight(meeting, at):
    meeting.lead(setup.define_quantity(PROPORTION, "Uptake", "Defined."))
    lead = at("scenarios").press("Quantities").press("Edit")
    assert not {"Life table", "Scenarios"} & set(labels(lead))
    assert not any("seed" in label or "survextrap" in label for label in labels(lead))
    fold = f"edit-{meeting.state.order[0]}-special"
    lead.unfold(fold).fill("It is a seed", True).press("Save the quantity")
    assert "Uptake (seed)" in lead.text


def test_the_last_page_has_what_is_left_and_the_rule(store, meeting, at):
    meeting.workshop = store.create("Weighted", protocol=CLASSICAL)
    lead = at("ready")
    assert "Add about 10 seed questions" in lead.text
    assert "Start the meeting" not in labels(lead)
    lead.press("Record the rule")
    assert meeting.state.rule.aggregation == "best"
