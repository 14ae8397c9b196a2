"""Deaths from other causes: no long horizon without a life table, or a reason for having none."""

import pytest

from elicitation_core import InputError
from elicitation_core.survival.population import LifeTable, Summary
from shelf_workshop.documents.sections.addendum import addendum
from shelf_workshop.workshop.commands import data, later_cuts, setup
from shelf_workshop.workshop.meeting.later_cuts import OnCut
from shelf_workshop.workshop.meeting.seats import HOST
from shelf_workshop.workshop.queries import modelling
from tests.documents.spreadsheets import Book
from tests.meeting import as_text
from tests.workshop.test_dossier import fetch

TEN_YEARS, WHY = 3652.5, "Death is not an event."


def table(last_age):
    return LifeTable(source="Invented", first_age=0, rates={"male": (0.02,) * (last_age + 1)})


def curves(meeting, **options):
    asked = {"cycle": "365", "n": "20"}
    return fetch(meeting, "recorder", "workbook.xlsx", **asked, **options)


def match(meeting):
    meeting.lead(data.give_cohort(meeting.trial, Summary(mean_age=60, male_share=1)))


def test_past_five_years_there_are_no_curves_or_means_without_a_matched_table(meeting):
    meeting.until("record").choose_models(meeting.standard, 5 * 365.25)
    with pytest.raises(InputError, match=r"beyond 5 years need a life table.*no life table yet"):
        meeting.choose_models(meeting.standard, 1827)
    meeting.lead(data.set_life_table(table(100)))
    with pytest.raises(InputError, match=r"matched to this arm.*each patient's age and sex"):
        meeting.choose_models(meeting.standard, TEN_YEARS)
    match(meeting)
    meeting.choose_models(meeting.standard, TEN_YEARS)
    assert Book(curves(meeting)).said("Life table") == "Invented"
    assert meeting.session().quantities[0].choices[0].appraisal.is_floored


def test_a_reason_stands_in_for_the_table_and_stays_while_a_choice_rests_on_it(meeting):
    meeting.until("record").lead(data.waive_life_table(WHY))
    meeting.choose_models(meeting.standard, TEN_YEARS)
    assert Book(curves(meeting)).said("Why none applies") == WHY
    assert WHY in as_text(meeting.session())
    with pytest.raises(InputError, match="no life table cannot be removed"):
        meeting.lead(data.waive_life_table(None))


def test_a_stored_short_table_keeps_its_basis_but_gives_no_new_curves(meeting):
    state = meeting.until("record").state
    match(meeting)
    # As a workshop from before the rule holds it.
    state.population.life_table = table(59)
    at_target = 0.98 ** (250 / 365.25)
    assert f"{at_target:.6f}" in modelling.basis(state, state.elicitations[meeting.standard])
    meeting.lead(data.waive_life_table(WHY))
    with pytest.raises(InputError, match="stop at age 59, but are needed for age 69"):
        meeting.choose_models(meeting.standard, TEN_YEARS)


def test_the_model_page_offers_both_ways_past_the_refusal(meeting, page):
    meeting.until("record")
    recorder = page("recorder", section="model").fill("Time horizon", "3650")
    assert "need a life table" in recorder.text and "The facilitator can" in recorder.text
    lead = page("facilitator", section="model").fill("Time horizon", "3650")
    assert "need a life table" in lead.text and "Choice of model" not in lead.text
    assert "Choice of model" not in lead.press("Go on without a life table").text
    lead.fill("Why no life table applies", WHY).press("Go on without a life table")
    assert WHY in lead.text and "Choice of model" in lead.text
    assert "need a life table" in lead.press("Remove this reason").text
    assert "The life table shows the experts" in lead.press("Go to the life table").text


def test_a_table_must_reach_the_ages_in_the_dossier(meeting):
    meeting.lead(data.set_life_table(table(61)))
    match(meeting)
    with pytest.raises(InputError, match="stop at age 60, but are needed for age 61"):
        meeting.lead(data.set_life_table(table(60)))
    with pytest.raises(InputError, match="stop at age 61, but are needed for age 70"):
        meeting.lead(setup.define_quantity(meeting.survival("standard", target=3600)))


def test_a_table_that_stops_at_65_is_shown_and_then_refused_with_its_cause(meeting, page):
    match(meeting)
    meeting.lead(setup.define_quantity(meeting.survival("standard", target=3600)))
    rates = "age,male,female\n" + "".join(f"{age},0.01,0.01\n" for age in range(66))
    lead = page("facilitator", section="setup", setup="population")
    lead.test.file_uploader[0].set_value([("short.csv", rates.encode(), "text/csv")])
    assert "stop at age 65" in lead.run().press("Use this life table").text


def test_a_reason_given_on_a_later_cut_reaches_its_addendum_and_not_the_record(meeting, page):
    meeting.until("record").lead(later_cuts.lift_cut(meeting.trial))
    (cut,), before = meeting.state.later_cuts, meeting.session()
    lead = page("facilitator", section="model").fill("Data", cut)
    assert "A life table changes the record." in lead.fill("Time horizon", "3650").text
    assert (
        "Choice of model"
        in lead.fill("Why no life table applies", WHY).press("Go on without a life table").text
    )
    meeting.choose_models(meeting.standard, TEN_YEARS, OnCut(cut, True))
    assert meeting.session() == before
    said = as_text(meeting.workshop.addendum(HOST, cut), addendum)
    assert "No life table was used." in said and WHY in said
    assert Book(curves(meeting, cut=cut)).said("Why none applies") == WHY
    with pytest.raises(InputError, match="no life table cannot be removed"):
        meeting.lead(data.waive_life_table(None, cut))
    with pytest.raises(InputError, match="need a life table"):
        meeting.choose_models(meeting.standard, TEN_YEARS)
