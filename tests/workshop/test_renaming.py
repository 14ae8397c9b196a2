"""Correcting the names of arms, endpoints and subgroups loses nothing and swaps nothing."""

import pytest

from elicitation_core import InputError
from elicitation_core.survival.curve_table import CurveTable
from elicitation_core.survival.indirect import HazardRatio
from elicitation_core.survival.population import Summary
from shelf_workshop.demo import colon
from shelf_workshop.demo.colon import CONTROL, MANY, TREATED
from shelf_workshop.presentation import departures
from shelf_workshop.workshop.commands import (
    comparators,
    data,
    discussion,
    later_cuts,
    privacy,
    relating,
    setup,
)
from shelf_workshop.workshop.commands import meeting as moves
from shelf_workshop.workshop.commands.modelling import upload_curves
from shelf_workshop.workshop.commands.renaming import correct_names
from shelf_workshop.workshop.meeting.seats import HOST
from shelf_workshop.workshop.queries import forms, trial_evidence
from shelf_workshop.workshop.questions.comparisons import TrialArm
from shelf_workshop.workshop.questions.endpoints import OVERALL, Endpoint
from tests.appraisal import LIFE_TABLE, Appraisal
from tests.meeting import Meeting
from tests.workshop.test_marker import exports

RFS, EFS = Endpoint(kind="recurrence_free"), Endpoint(kind="event_free")
SWAP = {"standard": "test", "test": "standard"}


def patients(meeting):
    return {
        quantity.survival.arm: len(trial_evidence.arm(meeting.state, quantity.survival))
        for quantity in meeting.state.quantities
    }


def test_a_finished_appraisal_changes_only_in_its_names(store):
    m = Appraisal.prepared(store, subgroups=(MANY,))
    control, treated = m.state.order[:2]
    m.lead(data.set_life_table(LIFE_TABLE))
    m.lead(data.give_cohort(m.trial, Summary(mean_age=70, male_share=0.5), MANY))
    m.lead(data.summarise_cohort(treated, Summary(mean_age=50, male_share=0.5)))
    ratios = dict.fromkeys(m.state.datasets, HazardRatio(estimate=1, lower=0.5, upper=2))
    reference = TrialArm(trial=m.trial, arm=CONTROL)
    m.lead(comparators.set_indirect_comparator("Rival", reference, ratios))
    m.until("record")
    m.lead(discussion.write_point(treated, "timing", "Soon."))
    m.lead(discussion.judge_arm(treated, "waning", "wanes"))
    m.lead(discussion.time_waning(treated, (5, 10), CONTROL))
    table = CurveTable.of([0, 3, 20], [1, 0.7, 0.2])
    m.lead(upload_curves(control, "Own", table, time_unit="years", has_other_causes=True))
    m.choose_all_models(15)
    m.lead(later_cuts.add_cut(m.trial, "Later", "years", *colon.trial(5)))
    m.lead(privacy.mark_confidential(m.state.order[-1], True))
    (cut,) = m.state.later_cuts

    def everything(meeting):
        session = meeting.workshop.addendum(meeting.state.seat("facilitator"), cut)
        kept = {
            "quantities",
            "results",
            "comparisons",
            "indirect_comparators",
            "confidential",
            "addendum",
        }
        for_team = meeting.view().console.model_dump_json(include={"for_team", "agenda"})
        return session.model_dump_json(include=kept) + for_team

    expected = everything(m)
    new_names = {CONTROL: "surgery alone", TREATED: "chemotherapy", MANY: "high risk"}
    m.lead(
        correct_names(
            m.trial, {arm: new_names[arm] for arm in (CONTROL, TREATED)}, {MANY: "high risk"}
        )
    )
    for old, new in new_names.items():
        expected = expected.replace(old, new)
    assert everything(m) == expected
    assert any(comparison.indirect for comparison in m.session().results.comparisons)
    restored = Meeting(store.restore(m.workshop.backup(HOST).model_dump_json().encode()))
    assert everything(restored) == expected
    files = exports(m, ["dossier.html", "trial-confidential.csv", "addendum.html"])
    for text in files.values():
        assert [old for old in new_names if old.lower() in text] == []
    told = [departures.worded(d) for d in m.session().departures if d.what == "name_corrected"]
    assert len(told) == 3 and f"“{CONTROL}” was corrected to “surgery alone”" in told[0]


def test_a_form_that_is_out_stays_valid_and_own_wording_stays(meeting):
    meeting.lead(
        setup.define_quantity(meeting.survival("test"), "Mine", "My words.", quantity=meeting.test)
    )
    meeting.lead(relating.add_later_times(meeting.standard, [400]))
    meeting.lead(moves.open_own_time())
    before = list(forms.parts(meeting.state, meeting.experts[0]))
    meeting.lead(correct_names(meeting.trial, {"standard": "usual care", "test": "new drug"}))
    after = list(forms.parts(meeting.state, meeting.experts[0]))
    assert [part.version for part in after] == [part.version for part in before]
    names = {quantity.name for quantity in meeting.state.quantities}
    assert {"Alive at 250 days (usual care)", "Mine"} < names and "standard" not in str(names)
    (series,) = meeting.state.relations.values()
    assert series.relation.name == "Survival over time (usual care)"


def test_before_judging_an_exchange_moves_the_data_and_keeps_the_comparator(meeting):
    control = TrialArm(trial=meeting.trial, arm="standard")
    meeting.lead(comparators.name_comparator(meeting.trial, control))
    assert patients(meeting) == {"standard": 69, "test": 68}
    meeting.lead(correct_names(meeting.trial, SWAP))
    assert patients(meeting) == {"standard": 68, "test": 69}
    assert meeting.state.comparing.comparators == {meeting.trial: control}
    assert meeting.state.departures == []


def test_judgements_cannot_be_swapped_at_once_or_in_steps(meeting):
    meeting.until("individual").answer_everything()
    with pytest.raises(setup.MakesStaleError):
        meeting.lead(correct_names(meeting.trial, SWAP))
    meeting.lead(correct_names(meeting.trial, {"standard": "for now"}))
    with pytest.raises(setup.MakesStaleError):
        meeting.lead(correct_names(meeting.trial, {"test": "standard"}))
    meeting.lead(correct_names(meeting.trial, {"for now": "standard"}))
    assert all(elicitation.answers for elicitation in meeting.state.targets)


def test_a_confirmed_exchange_sets_the_judgements_aside_and_asks_again(meeting):
    judged_as = [quantity.name for quantity in meeting.until("record").state.quantities]
    meeting.lead(correct_names(meeting.trial, SWAP, ask_again=True))
    state = meeting.state
    assert [e.quantity.name for e in state.elicitations.values() if e.answers] == judged_as
    assert [quantity.name for quantity in state.quantities] == judged_as[::-1]
    assert not any(e.answers for e in state.targets) and state.step.is_round
    assert patients(meeting) == {"standard": 68, "test": 69}
    for quantity in state.order:
        meeting.lead(setup.choose_scenario(quantity, 100))
    (record,) = exports(meeting.until("record"), ["record.html"]).values()
    assert "was corrected to" in record and "the experts were asked again" in record


def test_an_endpoint_keeps_its_meaning_once_judging_has_begun(store):
    m = Appraisal.prepared(store, subgroups=("",))

    def correlations():
        return {f.part: f.correlations for f in m.state.datasets.values()}

    before = correlations()
    for _ in range(2):
        m.lead(correct_names(m.trial, endpoints={OVERALL: RFS, RFS: OVERALL}))
        assert correlations() == before
    m.lead(moves.open_own_time())
    with pytest.raises(setup.MakesStaleError):
        m.lead(correct_names(m.trial, endpoints={OVERALL: RFS, RFS: OVERALL}))
    m.lead(correct_names(m.trial, endpoints={RFS: EFS}))
    assert m.state.quantities[-1].name == f"Event-free survival at 7 years ({TREATED})"


def test_former_and_new_names_can_be_struck_out(meeting):
    meeting.lead(correct_names(meeting.trial, {"standard": "drug X", "test": "drug Y"}))
    for words in ("standard", "X"):
        meeting.lead(privacy.strike_out(words))
    assert patients(meeting) == {"drug [struck out]": 69, "drug Y": 68}
    assert "standard" not in meeting.workshop.backup(HOST).model_dump_json(include={"datasets"})
    with pytest.raises(InputError, match="the same name"):
        meeting.lead(privacy.strike_out("Y"))


def test_the_practice_exercise_follows(store):
    m = Meeting.prepared(store)
    m.lead(setup.remove_quantity(m.test))
    m.lead(data.practise_on(m.survival("test", cut=100, target=200), "Veterans."))
    m.lead(correct_names(m.trial, {"test": "new drug"}))
    (findings,) = m.until("practice").view().practice.findings.values()
    assert "“new drug”" in findings.quantity.definition and findings.evidence.patients == 68


@pytest.mark.parametrize(
    ("arms", "refusal"),
    [
        ({"test": "Standard"}, "a different name"),
        ({"test": " "}, "fill in"),
        ({"gone": "new"}, "changed elsewhere"),
        ({"test": "test"}, "No name has been changed"),
        ({"standard": "third", "test": "standard"}, "Exchange the two names first"),
    ],
)
def test_unusable_names_are_refused(meeting, arms, refusal):
    with pytest.raises(InputError, match=refusal):
        meeting.lead(correct_names(meeting.trial, arms))
