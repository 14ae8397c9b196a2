import pytest
from lifelines import KaplanMeierFitter
from lifelines.datasets import load_gbsg2

import elicitation_core as ec
from elicitation_core import InputError
from shelf_workshop.workshop.commands import data, judging, panel, setup
from shelf_workshop.workshop.commands import meeting as moves
from shelf_workshop.workshop.meeting.findings import RoundTally
from shelf_workshop.workshop.questions.datasets import TrialPart
from shelf_workshop.workshop.service.store import Store
from tests.figures import VETERAN
from tests.meeting import Meeting, Practice, as_html


@pytest.fixture
def practice(meeting):
    meeting.lead(data.practise_on_gbsg2())
    return Practice(meeting.until("practice").workshop)


def test_the_truth_is_shown_only_at_the_end_and_matches_lifelines(meeting, practice):
    for seat in ("screen", meeting.experts[0]):
        assert practice.until("rio", practice.standard).view(seat).current.truth is None
    with pytest.raises(InputError, match="Finish the practice"):
        meeting.next()
    patients = load_gbsg2().query("horTh == 'no'")
    expected = KaplanMeierFitter().fit(patients["time"], patients["cens"]).predict(5 * 365.25)
    truth = practice.until("outcome", practice.standard).view("screen").current.truth
    assert truth.estimate.survival == pytest.approx(expected)


def test_nothing_that_is_shown_before_the_end_depends_on_the_hidden_follow_up(store):
    def seen(later):
        meeting = Meeting.prepared(store)
        arm = ec.Arm([*range(1, 41), *later], [1, 0] * 25)
        meeting.lead(data.add_trial("Old trial", "days", TrialPart({"old": arm})))
        digest = list(meeting.state.datasets)[-1]
        survival = meeting.survival("old", dataset=digest, cut=40, target=60)
        meeting.lead(data.practise_on(survival, "Earlier patients."))
        practice = Practice(meeting.until("practice").workshop)
        practice.until("hazard", practice.standard)
        # The version's name depends on the experts' ids, which are random.
        session = meeting.session().model_dump_json(exclude={"approval": {"version"}})
        shown = meeting.view("screen").model_dump_json() + session
        return shown.replace(digest, "")

    assert seen(range(55, 65)) == seen(range(100, 200, 10))


def test_practice_never_mixes_with_the_results(store, meeting, practice):
    practice.until("outcome", practice.standard)
    meeting.next()
    assert meeting.state.letters == {}
    assert meeting.view(meeting.experts[0]).me.outstanding == meeting.state.order
    with pytest.raises(InputError, match="practice exercise is over"):
        practice.send(meeting.experts[0], judging.decline(practice.standard, "Late"))
    session = meeting.until("record").session()
    assert [f.tallies[0] for f in session.quantities] == [RoundTally(round=1)] * 2
    assert "Four experts judged survival from trial data" in as_html(session)
    assert "“Patients alive and free of recurrence" in as_html(session)

    store.close()
    reopened = Store(store.path)
    assert reopened.workshops[meeting.workshop.id].state.practice == meeting.state.practice
    reopened.close()


def test_an_absence_during_practice_holds_for_the_workshop_which_can_end_it_early(
    meeting, practice
):
    practice.lead(panel.mark_absent(meeting.experts[3]))
    assert meeting.state.present == practice.state.present == meeting.experts[:3]
    meeting.lead(moves.skip("No time"))
    assert not meeting.session().practice.finished


def test_an_arm_cannot_serve_for_practice_and_in_earnest(meeting):
    with pytest.raises(InputError, match="give the answer away"):
        meeting.lead(data.practise_on(meeting.survival("test", cut=50, target=100), "Men"))
    meeting.lead(
        data.add_trial("Copy", "days", TrialPart({"old": ec.read_survival(VETERAN)["test"]}))
    )
    survival = meeting.survival("old", dataset=list(meeting.state.datasets)[-1])
    meeting.lead(data.practise_on(survival, "Men"))
    with pytest.raises(InputError, match="remove the exercise first"):
        meeting.lead(setup.define_quantity(survival))
