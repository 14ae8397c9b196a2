"""A trial with several endpoints and subgroups."""

import pytest

import elicitation_core as ec
from shelf_workshop import demo
from shelf_workshop.demo import colon
from shelf_workshop.workshop.commands import data, privacy, setup
from shelf_workshop.workshop.queries import trial_evidence
from shelf_workshop.workshop.questions import cells
from shelf_workshop.workshop.questions.datasets import TrialPart
from shelf_workshop.workshop.questions.endpoints import OVERALL, Endpoint
from shelf_workshop.workshop.questions.quantities import Survival
from tests.appraisal import Appraisal
from tests.meeting import as_text


@pytest.fixture
def appraisal(store):
    return Appraisal.prepared(store)


def test_a_question_is_worded_for_its_endpoint_and_subgroup(appraisal):
    asked = appraisal.state.elicitations[appraisal.cell("recurrence_free", subgroup=colon.MANY)]
    assert asked.quantity.name == (
        "Recurrence-free survival at 7 years (observation, over 4 positive nodes)"
    )
    assert "in the subgroup “over 4 positive nodes”" in asked.quantity.definition
    assert trial_evidence.evidence(appraisal.state, asked.quantity.survival).patients == 87


def test_the_record_names_each_curve_in_full(appraisal):
    text = as_text(appraisal.until("record").session())
    assert "at risk: Recurrence-free survival, by arm and subgroup." in text
    assert "\nobservation, over 4 positive nodes\n" in text


def test_cells_are_related_only_within_a_subgroup(appraisal):
    asked = {q.id: q for q in appraisal.state.quantities}
    overall, free = (asked[appraisal.cell(kind)] for kind in ("overall", "recurrence_free"))
    treated = asked[appraisal.cell("overall", colon.TREATED)]
    assert cells.other_arms(overall, asked.values()) == [treated]
    assert cells.nested_pairs(overall, asked.values()) == [(free, overall)]
    assert cells.nested_pairs(free, asked.values()) == [(free, overall)]


def test_marking_a_trial_covers_all_of_its_endpoints_and_subgroups(appraisal):
    appraisal.lead(privacy.mark_confidential(next(iter(appraisal.state.datasets)), True))
    assert set(appraisal.state.order) <= set(appraisal.view().console.confidential)


def test_another_endpoint_joins_a_trial_by_its_name_but_only_once(appraisal):
    arms = {colon.CONTROL: ec.Arm([1, 2], [1, 0])}
    with pytest.raises(ec.InputError, match="already includes “Overall survival”"):
        appraisal.lead(data.add_trial("Colon trial", "years", TrialPart(arms, OVERALL)))
    treatment = TrialPart(arms, Endpoint(kind="on_treatment"))
    appraisal.lead(data.add_trial("Colon trial", "years", treatment))
    assert len({facts.trial_id for facts in appraisal.state.datasets.values()}) == 1


def test_a_further_endpoint_keeps_to_the_trials_arms_and_can_be_removed_alone(appraisal):
    def add(arm):
        part = TrialPart({arm: ec.Arm([1, 2], [1, 0])}, Endpoint(kind="on_treatment"))
        appraisal.lead(data.add_trial("Colon trial", "years", part))

    with pytest.raises(ec.InputError, match="and not “Placebo”"):
        add("Placebo")
    add("Observation")
    *before, added = appraisal.state.datasets.values()
    assert [arm.name for arm in added.arms] == [colon.CONTROL]
    appraisal.lead(privacy.mark_confidential(before[0].digest, True))
    with pytest.raises(ec.InputError, match="marked as confidential"):
        appraisal.lead(data.remove_trial(added.trial_id, only=before[0].digest))
    appraisal.lead(data.remove_trial(added.trial_id, only=added.digest))
    assert list(appraisal.state.datasets.values()) == before


def test_a_seed_is_not_given_away_by_the_same_patients_other_data(appraisal):
    everyone = next(iter(appraisal.state.datasets))
    seed = Survival(dataset=everyone, arm=colon.CONTROL, time_unit="years", target=2, cut=1)
    with pytest.raises(ec.InputError, match="would give away the answer to the seed"):
        appraisal.lead(setup.define_quantity(seed, seed=True))


def test_the_demos_experts_have_a_view_on_every_question(store):
    meeting = Appraisal(colon.create(store)).until("individual")
    demo.play(meeting.workshop)
    assert [len(e.judged) for e in meeting.state.elicitations.values()] == [5] * 4
