"""A later data cut: what it shows, and all that it must leave alone."""

import io
import zipfile
from datetime import date
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from lifelines import KaplanMeierFitter
from scipy import stats
from typer.testing import CliRunner

import elicitation_core as ec
from elicitation_core import InputError
from elicitation_core.survival.appraisal import Exclusion
from shelf_workshop.charts import matplotlib_backend
from shelf_workshop.cli import cli
from shelf_workshop.demo import colon
from shelf_workshop.documents import marking
from shelf_workshop.documents.exports import download
from shelf_workshop.documents.sections.addendum import addendum
from shelf_workshop.documents.sections.extrapolations import Extrapolations
from shelf_workshop.presentation import gains
from shelf_workshop.presentation.hindsight import LaterCutFindings
from shelf_workshop.workshop.commands import (
    agreeing,
    data,
    later_cuts,
    privacy,
    relating,
    reporting,
    setup,
)
from shelf_workshop.workshop.commands.modelling import choose_models
from shelf_workshop.workshop.meeting.later_cuts import OnCut
from shelf_workshop.workshop.meeting.seats import HOST
from shelf_workshop.workshop.privacy.redaction import redacted
from shelf_workshop.workshop.privacy.secrecy import free_text
from shelf_workshop.workshop.queries.modelling import Settings
from shelf_workshop.workshop.questions.datasets import TrialPart
from shelf_workshop.workshop.questions.endpoints import OVERALL
from shelf_workshop.workshop.service.live import NoAccessError, Workshop
from shelf_workshop.workshop.service.store import Store, read_session
from shelf_workshop.workshop.state import roster
from shelf_workshop.workshop.storage import disk
from shelf_workshop.workshop.storage.folder import Folder
from shelf_workshop.workshop.storage.recovery import Recovery, RecoverySources
from tests.appraisal import Appraisal
from tests.documents.test_marking import values_in
from tests.figures import ROOT, VETERAN
from tests.meeting import Meeting, as_text, text_of

OS, RFS = "overall", "recurrence_free"


@pytest.fixture(scope="module")
def backup(tmp_path_factory):
    """All patients' four quantities, with one choice of models, and approved by everyone."""
    store = Store(tmp_path_factory.mktemp("finished"))
    meeting = Appraisal.prepared(store, subgroups=("",)).until("record")
    meeting.lead(data.waive_life_table("The horizon is short."))
    meeting.choose_models(meeting.cell(OS), horizon=15)
    meeting.lead(reporting.send_draft())
    for expert in meeting.experts:
        meeting.send(expert, reporting.review_record(meeting.view(expert).me.draft, True))
    yield meeting.workshop.backup(HOST).model_dump_json().encode()
    store.close()


@pytest.fixture
def done(store, backup):
    return Appraisal(store.restore(backup))


def parts(years=None, change=lambda name, arm: (name, arm), kinds=(OS, RFS)):
    return [
        TrialPart(dict(change(*arm) for arm in part.arms.items()), part.endpoint)
        for part in colon.trial(years)
        if not part.subgroup and part.endpoint.kind in kinds
    ]


def trial_of(meeting):
    return next(iter(meeting.state.datasets.values())).trial_id


def add(meeting, later, unit="years", name="Final analysis"):
    meeting.lead(later_cuts.add_cut(trial_of(meeting), name, unit, *later))
    return list(meeting.state.later_cuts)[-1]


def session_of(meeting, cut):
    return meeting.workshop.addendum(HOST, cut)


def revisited(meeting, cut):
    return {e.findings.quantity.id: e for e in LaterCutFindings.all_in(session_of(meeting, cut))}


def fetch(meeting, name, seat="facilitator", **options):
    with patch.object(matplotlib_backend, "image", return_value=b""):
        return download(name, meeting.workshop, meeting.state.seat(seat), options)


def test_the_record_its_approvals_and_the_rooms_views_stay_as_they_were(done):
    def seen():
        return done.session(), [done.view(seat) for seat in ("screen", *done.experts)]

    before, cut = seen(), add(done, parts())
    done.choose_models(done.cell(OS), 15, OnCut(cut, True))
    done.lead(later_cuts.mark_cut(cut, True))
    done.lead(privacy.settle_words(["a key"], False, in_addenda=True))
    assert seen() == before and before[0].approval.approved == 3
    assert done.workshop.record(done.state.seat(done.experts[0])) == before[0]
    for seat in ("screen", done.experts[0]):
        with pytest.raises(NoAccessError):
            fetch(done, "addendum.html", seat, cut=cut)
    done.lead(later_cuts.remove_cut(cut))
    assert seen() == before


def test_each_result_fares_as_lifelines_and_scipy_say(done):
    cut, patients = add(done, parts()), pd.read_csv(colon.FILE).query("arm == @colon.TREATED")
    estimate = KaplanMeierFitter().fit(patients.rfs_days / 365.25, patients.rfs_event).predict(7)
    found = revisited(done, cut)[done.cell(RFS, colon.TREATED)]
    rio = stats.beta(*found.results["RIO"].beta_shapes)
    rows = {row[0]: row[1:] for row in found.accuracy_chart.table.rows}
    assert list(rows) == ["RIO", "Linear pool", "Expert A", "Expert B", "Expert C"]
    assert rows["RIO"] == [
        "{:.1%} ({:.1%} to {:.1%})".format(*rio.ppf([0.5, 0.05, 0.95])),
        f"{round(100 * rio.median(), 1) - round(100 * estimate, 1):+.1f} points".replace("-", "−"),
        "Yes" if 0.05 < rio.cdf(estimate) < 0.95 else "No",
        f"{rio.cdf(estimate):.0%}",
    ]
    for who, letter in roster.record_letters(done.state).items():
        own = done.state.elicitations[found.findings.quantity.id].judged[who].distribution
        assert rows[f"Expert {letter}"][0].startswith(f"{own.ppf(0.5):.1%}")
    text = as_text(session_of(done, cut), addendum)
    assert f"reaches 7 years: {estimate:.1%} were alive and recurrence-free at 7 years" in text
    assert "All four elicited distributions agree with the later data. The cut reaches" in text
    assert "fictional)" not in text
    misses = [
        abs(stats.beta(*each.results["RIO"].beta_shapes).median() - each.at_target.survival)
        for each in revisited(done, cut).values()
    ]
    assert f"RIO | 4 of 4 | {100 * np.mean(misses):.1f} points" in text


def test_rival_views_each_get_a_verdict(meeting):
    meeting.until("rio", meeting.standard).propose(meeting.standard)
    meeting.propose(meeting.standard, at=(0.35, 0.37, 0.39))
    meeting.lead(agreeing.propose_two(meeting.standard, [(1, "Wary"), (2, "Hopeful")]))
    meeting.lead(agreeing.close(meeting.standard, "They differ."))
    meeting.until("record").lead(later_cuts.lift_cut(trial_of(meeting)))
    text = as_text(session_of(meeting, *meeting.state.later_cuts), addendum)
    assert "RIO 1: not contradicted; RIO 2: too high" in text and "RIO 2 (“Hopeful”), at" in text


def test_a_trial_of_format_1_is_matched_to_an_endpoint_and_keeps_its_approvals(tmp_path):
    with zipfile.ZipFile(ROOT / "tests" / "formats" / "format-1.zip") as archive:
        archive.extractall(tmp_path)
    path = next(
        log.parent
        for log in tmp_path.rglob("log.jsonl")
        if read_session(log.parent).has_survival and read_session(log.parent).approval.approved
    )
    meeting = Meeting(Workshop(path))
    before, arms = meeting.session(), ec.read_survival(VETERAN)
    cut = add(meeting, [TrialPart(arms, OVERALL)], "days")
    assert not revisited(meeting, cut)
    names = meeting.state.later_cuts[cut].names(list(meeting.state.datasets.values())[:1])
    meeting.lead(later_cuts.match_names(cut, names | {"endpoint": {"": OVERALL.name}}))
    assert revisited(meeting, cut) and meeting.session() == before


def test_another_unit_gives_the_same_figures_and_a_wrong_one_is_noticed(done):
    days = parts(change=lambda name, arm: (name, arm.rescaled(365.25)))
    right = add(done, days, "days")
    first = revisited(done, right)[done.cell(OS)].comparison
    assert first.curves_agree and first.hindsight.latest.patients == 41
    done.lead(later_cuts.remove_cut(right))
    wrong = add(done, days, "weeks")
    assert "The two cuts disagree" in as_text(session_of(done, wrong), addendum)


def test_other_arm_names_wait_for_the_facilitator_and_capitals_do_not(done):
    renamed = {colon.CONTROL: "OBSERVATION", colon.TREATED: "Lev+5FU"}
    cut = add(done, parts(change=lambda name, arm: (renamed[name], arm)))
    assert set(revisited(done, cut)) == {done.cell(OS), done.cell(RFS)}
    done.choose_models(done.cell(OS), 15, OnCut(cut, True))
    names = done.state.later_cuts[cut].names(list(done.state.datasets.values()))
    with pytest.raises(InputError, match="only once"):
        done.lead(later_cuts.match_names(cut, names | {"arm": dict.fromkeys(renamed, "Lev+5FU")}))
    done.lead(later_cuts.match_names(cut, names | {"arm": renamed}))
    assert [bool(e.comparison.choices) for e in revisited(done, cut).values()] == [1, 0, 0, 0]
    swapped = dict(zip(renamed, reversed(renamed.values()), strict=True))
    done.lead(later_cuts.match_names(cut, names | {"arm": swapped}))
    found = revisited(done, cut).values()
    assert not any(e.comparison.choices or e.comparison.curves_agree for e in found)


def test_a_cut_that_lacks_an_endpoint_says_so_and_a_second_can_bring_it(done):
    first = add(done, parts(kinds=[OS]))
    assert "in this data cut: Recurrence-free survival at 7 years (observation); " in as_text(
        session_of(done, first), addendum
    )
    second = add(done, [*parts(3, kinds=[OS]), *parts(5, kinds=[RFS])])
    later = session_of(done, second).addendum
    assert later.number == 2 and later.no_longer == (done.cell(OS), done.cell(OS, colon.TREATED))
    assert [e.verdict for e in revisited(done, second).values()] == ["Not contradicted"] * 2
    with pytest.raises(InputError, match="adds no follow-up"):
        done.choose_models(done.cell(OS), 15, OnCut(second, False))
    done.lead(later_cuts.remove_cut(first))
    assert "added and then removed one other cut" in as_text(session_of(done, second), addendum)
    assert session_of(done, second).addendum.number == 2


def test_data_that_are_not_later_are_refused_and_leave_nothing(done, store):
    files = set((store.path / done.workshop.id).rglob("*"))
    for same in (parts(3), parts(2)):
        with pytest.raises(InputError, match="no later than the data that the experts saw"):
            add(done, same)
    with pytest.raises(InputError, match="Check the file and its unit"):
        add(done, parts(), "months")
    assert set((store.path / done.workshop.id).rglob("*")) == files
    add(done, parts(5))
    with pytest.raises(InputError, match="no later than later cut 1"):
        add(done, parts(4))


def test_a_cut_waits_for_the_end_and_a_result_that_follows_it_is_no_test(store):
    meeting = Meeting.prepared(store)
    with pytest.raises(InputError, match="once the meeting has finished"):
        meeting.lead(later_cuts.lift_cut(trial_of(meeting)))
    meeting.until("record").lead(later_cuts.lift_cut(trial_of(meeting)))
    (cut,) = meeting.state.later_cuts
    meeting.go(f"rio:{meeting.standard}")
    meeting.propose(meeting.standard, (0.25, 0.15, 0.6))
    meeting.lead(agreeing.close(meeting.standard, "Agreed by letter."))
    assert [e.comparison.changed_since for e in revisited(meeting, cut).values()] == [True, False]


def test_a_file_that_was_cut_short_is_its_own_later_cut_and_outlives_it(meeting, store):
    meeting.until("record").lead(later_cuts.lift_cut(trial_of(meeting)))
    (cut,) = meeting.state.later_cuts
    whole = ec.read_survival(VETERAN)["standard"]
    found = revisited(meeting, cut)[meeting.standard]
    assert found.comparison.hindsight.latest.survival == pytest.approx(
        KaplanMeierFitter().fit(whole.time, whole.event).predict(250)
    )
    assert "followed for up to 553 days" in as_text(session_of(meeting, cut), addendum)
    meeting.lead(later_cuts.remove_cut(cut))
    assert read_session(store.path / meeting.workshop.id) == meeting.session()


def test_short_of_t_the_exported_curves_follow_the_new_data_and_still_meet_rio(done):
    cut, quantity = add(done, parts(3.5)), done.cell(OS)
    done.choose_models(quantity, 15, OnCut(cut, False))
    choice = revisited(done, cut)[quantity].comparison.choices[0]
    model = next(name for name, drawn in choice.draws.items() if not isinstance(drawn, str))
    name, file = fetch(done, "curves.csv", quantity=quantity, cut=cut, model=model, cycle="1")
    at_target = np.loadtxt(io.BytesIO(file), delimiter=",", skiprows=1)[:, 8]
    assert stats.kstest(at_target, revisited(done, cut)[quantity].results["RIO"].cdf)[0] < 0.01
    assert all(
        part in name for part in ("overall-survival-at-7-years", "observation", "-later-cut-1-")
    )
    assert (choice.appraisal.end, done.session().quantities[0].choices[0].appraisal.end) == (3.5, 3)


def test_past_t_the_curves_are_not_calibrated_and_the_addendum_does_not_say_that_they_are(done):
    cut = add(done, parts())
    with pytest.raises(InputError, match="fitted to the data alone"):
        done.choose_models(done.cell(OS), 15, OnCut(cut, False))
    for arm in (colon.CONTROL, colon.TREATED):
        done.choose_models(done.cell(OS, arm), 15, OnCut(cut, True))
    text = as_text(session_of(done, cut), addendum)
    assert "fitted to the trial data alone" in text and "Fitted (base case)" in text
    assert "Calibrat" not in text and "The hazard ratio implied by the base-case" in text


def test_of_several_times_on_a_curve_the_first_beyond_the_cut_takes_the_models(store):
    meeting = Meeting.prepared(store)
    meeting.lead(relating.add_later_times(meeting.standard, [400]))
    later = next(q.id for q in meeting.state.quantities if q.survival.follows)
    for expert in meeting.until("individual").experts:
        meeting.submit(expert, later, (5, 15, 20, 25, 45))
    arms = {name: arm.cut(300) for name, arm in ec.read_survival(VETERAN).items()}
    cut = add(meeting.until("record"), [TrialPart(arms)], "days")
    found = revisited(meeting, cut)
    assert [found[q].comparison.is_modelled for q in (meeting.standard, later)] == [False, True]
    analysis, _ = meeting.workshop.analysis(
        meeting.state.seat("recorder"), later, 0, Settings(1000, 0), OnCut(cut, False)
    )
    first, second = analysis.curves("exp").at([250, 400]).T
    assert stats.kstest(second / first, found[later].results["RIO"].cdf)[0] < 0.01


def test_what_is_confidential_stays_out_of_the_redacted_addendum(done):
    cut = add(done, parts(), name="Secret lock")
    secret = revisited(done, cut)[done.cell(RFS)].comparison.hindsight.latest.survival
    done.lead(privacy.mark_confidential(done.cell(RFS), True))
    public = redacted(session_of(done, cut))
    assert len(public.addendum.comparisons) == 3 and repr(secret) not in public.model_dump_json()
    done.lead(privacy.mark_confidential(done.cell(RFS), False))
    for mark in (
        later_cuts.mark_cut(cut, True),
        privacy.mark_confidential(next(iter(done.state.datasets)), True),
    ):
        done.lead(mark)
        marked, barred = (marking.of_session(addendum, session_of(done, cut), r) for r in (0, 1))
        assert "Confidential" in marked.notices[-1] and f"{secret:.1%}" in text_of(marked)
        release = ec.__version__.rpartition(".")[0]
        assert values_in(barred) <= {"2.5%", "95%", release}
        assert "Secret lock" not in text_of(barred)
        name, _ = fetch(done, "addendum.html", cut=cut, redacted="1")
        assert name == f"redacted-addendum-1-{date.today()}.html"
        said = as_text(redacted(session_of(done, cut)), addendum)
        assert "Every comparison is confidential" in said and "Secret lock" not in said
        done.lead(later_cuts.mark_cut(cut, False))


def test_a_reason_is_masked_and_withheld_until_settled_and_cleared_without_ending_approvals(done):
    cut, reason = add(done, parts()), "It is as flat as a beech leaf, said Dr Aspen (fictional)."
    on = OnCut(cut, True)
    analysis, _ = done.workshop.analysis(
        done.state.seat("recorder"), done.cell(OS), 0, Settings(15, 0), on
    )
    excluded = dict.fromkeys(analysis.models, Exclusion(step=2, reason=reason))
    decisions = [each._replace(excluded=excluded) for each in done.proposals(done.cell(OS), 15, on)]
    done.send("recorder", choose_models(decisions, cut=cut))
    (doubt,) = done.workshop.doubts(done.state.seat("recorder"), cut)
    assert "beech" not in session_of(done, cut).addendum.model_dump_json()
    done.lead(privacy.settle_words([doubt.here], False, in_addenda=True))
    shown = "It is as flat as a beech leaf, said [an expert]."
    assert shown in as_text(session_of(done, cut), addendum)
    assert done.session().approval.approved == 3
    done.lead(privacy.mark_confidential(done.cell(RFS), True))
    assert free_text(session_of(done, cut))[shown] is False
    assert "flat as" not in as_text(redacted(session_of(done, cut)), addendum)


def test_the_report_command_writes_it_from_its_own_file_a_backup_or_the_folder(
    done, store, tmp_path
):
    cut, output = add(done, parts()), tmp_path / "addendum.html"
    for name in ("addendum.json", "backup-confidential.json", "session.json"):
        (tmp_path / name).write_bytes(fetch(done, name, cut=cut)[1])
    folder = store.path / done.workshop.id
    for source in (tmp_path / "addendum.json", tmp_path / "backup-confidential.json", folder):
        assert read_session(source, 1) == session_of(done, cut)
    with patch.object(matplotlib_backend, "image", return_value=b""):
        CliRunner().invoke(cli, ["report", str(folder), "-o", str(output), "--addendum", "1"])
    assert "Addendum 1 to the record" in output.read_text(encoding="utf-8")
    for source, number in ((tmp_path / "session.json", 1), (folder, 2)):
        with pytest.raises(InputError, match="has no"):
            read_session(source, number)


def test_its_patients_are_backed_up_and_go_from_the_disk_when_it_is_removed(done, store):
    def files():
        return {path.name for path in (store.path / done.workshop.id).glob("datasets/*")}

    before, cut = files(), add(done, parts())
    restored = store.restore(done.workshop.backup(HOST).model_dump_json().encode())
    assert restored.addendum(HOST, cut) == session_of(done, cut) and files() > before
    done.lead(later_cuts.remove_cut(cut))
    assert files() == before
    with pytest.raises(InputError, match="has been removed"):
        fetch(done, "addendum.html", cut=cut)


def test_losing_its_data_loses_the_cut_and_no_judgement(done, store):
    before, cut = done.session().quantities, add(done, parts())
    done.choose_models(done.cell(OS), 15, OnCut(cut, True))
    folder = Folder(store.path / done.workshop.id)
    lost = folder.dataset_path(done.state.later_cuts[cut].datasets[0].digest)
    for path in (lost, disk.spare(lost)):
        path.unlink()
    recovery = Recovery(folder, RecoverySources())
    assert "this later cut will be lost" in recovery.damage.faults[0]
    recovery.carry_out()
    assert not folder.open()[1].later_cuts and read_session(folder.path).quantities == before


def test_hazard_ratios_pair_the_arms_of_one_endpoint_and_subgroup_the_same_way_up(store):
    meeting = Appraisal.prepared(store)
    # Asked in the other order for one endpoint and subgroup.
    moved = meeting.state.elicitations[meeting.cell(RFS)].quantity
    meeting.lead(setup.remove_quantity(moved.id))
    meeting.lead(setup.define_quantity(moved.survival))
    meeting.lead(setup.choose_scenario(meeting.state.order[-1], 2))
    meeting.until("record").lead(data.waive_life_table("The horizon is short."))
    meeting.choose_all_models(15)
    found = Extrapolations.of(meeting.session()).comparisons
    assert sorted(map(gains.title, found)) == sorted(
        f"{endpoint.name}, {subgroup}: {colon.TREATED} versus {colon.CONTROL}"
        for endpoint in colon.ENDPOINTS.values()
        for subgroup in (colon.FEW, colon.MANY)
    )
    assert all(each.difference().hazard_ratio.at(2).centre < 1 for each in found)
