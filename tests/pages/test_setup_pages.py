"""The pages of set-up, off the straight path."""

import pytest

from shelf_workshop.demo import colon
from shelf_workshop.workshop.commands import comparators, data, setup
from shelf_workshop.workshop.meeting.protocols import CLASSICAL
from shelf_workshop.workshop.meeting.seats import HOST
from shelf_workshop.workshop.queries import trial_evidence
from shelf_workshop.workshop.queries.preparation import to_do
from shelf_workshop.workshop.questions.comparisons import TrialArm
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
    assert "the three combinations of endpoint, arm and subgroup that you ticked" in lead.text
    assert "The general population" in lead.press("Add 3 quantities and go on").text
    assert lead.press("Quantities").text.count("Already added") == 3
    assert "Tick at least one" in lead.press("Add the quantities").text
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
    assert "estimated from only 7 events" in lead.text
    first, *_, last = meeting.state.order
    lead.fill("Examine or change", first).fill("Hazard constant from", "4")
    lead.fill("Examine or change", last).fill("Show the experts no scenario", True)
    assert "Nothing was saved" in lead.press("Accept 8").text
    lead.fill("Why no scenario", "Too few events.").fill("Examine or change", first)
    assert lead.fill("Hazard constant from", "1,5").text.count("Not accepted yet") == 8
    lead.press("Accept 8")
    chosen = [e.scenario for e in meeting.state.targets]
    assert [c.scenario.start for c in chosen[:2]] == [1.5, 2.2]
    assert (chosen[-1].reason, meeting.state.seq) == ("Too few events.", before + 1)
    assert "Go on to the experts" in labels(lead.press("Scenarios"))
    assert "No scenario will be shown. Too few events." in lead.text
    assert lead.text.count("✓ Accepted") == 8


def test_one_set_of_figures_matches_a_trial_that_has_no_ages(meeting, at):
    meeting.lead(data.remove_trial(meeting.trial))
    bare = [TrialPart(part.arms, part.endpoint, part.subgroup) for part in colon.trial()]
    meeting.lead(data.add_trial("Colon trial", "years", *bare))
    ask(at)
    meeting.lead(data.set_life_table(INVENTED_LIFE_TABLE))
    lead = at("population")
    assert lead.text.count("each patient's age and sex") == 1
    lead.fill("Mean age", "60").press("Save and go on")
    assert "The whole trial, percentage of men:" in lead.text
    assert "The constant-hazard scenarios" in lead.fill("Men", "100").press("Save and go on").text
    lead.press("Life table")
    lead.fill("Figures for", f"in-{meeting.state.quantities[-1].survival.dataset}")
    lead.fill("Mean age", "70").fill("Men", "100").press("Match on these")
    assert (lead.text.count("60.0"), lead.text.count("70.0")) == (2, 2)

    # Going on also saves what was typed for a group that is no longer on show.
    lead.fill("Mean age", "72").fill("Figures for", meeting.trial).fill("Mean age", "62")
    lead.press("Save and go on").press("Life table")
    assert (lead.text.count("62.0"), lead.text.count("72.0")) == (2, 2)


def test_an_arms_stored_figures_can_be_dropped(meeting, at):
    ask(at)
    first = meeting.state.quantities[0]
    meeting.lead(data.set_life_table(INVENTED_LIFE_TABLE))
    meeting.lead(data.summarise_cohort(first.id, data.Summary(mean_age=50, male_share=1)))
    lead = at("population").fill("Figures for", first.id)
    assert lead.widget("Mean age").value == "50"
    assert f"figures have been saved for “{first.survival.label}”" in lead.text
    lead.press("Remove these").press("Yes, remove these")
    assert trial_evidence.cohort_summary(meeting.state, first.survival) is None


def test_a_refused_list_of_experts_is_kept(meeting, at):
    lead = at("panel").fill("Experts' names", "Dr Oak; Dr Elm; Dr Oak").press("Add the experts")
    assert "“Dr Oak” is in the list more than once" in lead.text
    assert lead.widget("Experts' names").value == "Dr Oak; Dr Elm; Dr Oak"


def test_going_on_warns_once_of_typing_that_is_not_saved(at):
    lead = at("panel").fill("Experts' names", "Dr Oak").press("Go on to the last")
    assert "What you typed under “Experts' names” has not been saved" in lead.text
    assert "The dossier" in lead.press("Go on to the last").text
    lead.press("Experts").press("Add the experts")
    assert "The dossier" in lead.press("Go on to the last").text


def test_any_quantity_in_the_list_can_be_edited(meeting, at):
    ask(at)
    last = meeting.state.order[-1]
    lead = at("quantities").fill("Choose a quantity", last).press("Edit")
    lead.fill("Short name", "Renamed").press("Save the quantity")
    assert [quantity.name == "Renamed" for quantity in meeting.state.quantities].index(True) == 7


def add_external_control(meeting, endpoint):
    arms = {"registry": colon.trial()[0].arms[colon.CONTROL]}
    meeting.lead(data.add_trial("Registry", "years", TrialPart(arms, endpoint)))
    control = list(meeting.state.datasets.values())[-1].trial_id
    meeting.lead(
        comparators.name_comparator(meeting.trial, TrialArm(trial=control, arm="registry"))
    )
    return control


def test_removing_an_external_control_warns_that_the_comparator_goes_too(meeting, at):
    fold = f"read-{add_external_control(meeting, colon.trial()[0].endpoint)}"
    lead = at("data").unfold(fold)
    lead.widget("Remove these data").click()
    said = "“registry” is the comparator for “Colon trial”, which will have no comparator"
    assert said in lead.unfold(fold).text and meeting.state.comparing.comparators
    lead.widget("Yes, remove these data").click()
    lead.unfold(fold)
    assert not meeting.state.comparing.comparators


def test_a_comparator_that_allows_no_comparison_is_not_ticked_off(meeting, at):
    def tasks():
        return {item.task[:28]: item.done for item in to_do(meeting.state) if "compar" in item.task}

    at("quantities").fill("All of row 1", True).fill("Ask about survival at", "7").press("Add 12")
    add_external_control(meeting, colon.trial()[0].endpoint)
    assert tasks() == {"Nothing can be compared with": False}
    at("quantities").fill("Ask about survival at", "7").press("Add 1 quantity")
    assert tasks() == {"Say which arm is the compara": True}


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
