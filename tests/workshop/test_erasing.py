"""An erasure outlasts a crash, reaches every copy, and is not undone by an old backup or reply."""

import errno
import os
import shutil
from contextlib import contextmanager, suppress
from itertools import count

import pytest

import elicitation_core as ec
from elicitation_core import InputError
from shelf_workshop.workshop.commands import data, discussion, dossier, panel, privacy
from shelf_workshop.workshop.commands import meeting as moves
from shelf_workshop.workshop.meeting.replies import Part, Reply
from shelf_workshop.workshop.meeting.seats import HOST
from shelf_workshop.workshop.privacy.erasure import Erasure
from shelf_workshop.workshop.questions.datasets import TrialPart
from shelf_workshop.workshop.service.erasing import without_erased_words
from shelf_workshop.workshop.service.store import Store, read_session
from shelf_workshop.workshop.state import roster
from shelf_workshop.workshop.storage.drafts import Draft
from shelf_workshop.workshop.storage.erasing import ERASED
from tests.forms import Post, answer, filled
from tests.meeting import AGREEING, General, Meeting, typed
from tests.workshop.test_storage import on_disk

NAME = "Dr Tom Quokka (fictional)"
ERASURES = {
    "erasing": lambda m: panel.erase_expert(m.experts[0]),
    "striking out": lambda _: privacy.strike_out("quokka"),
}
either_erasure = pytest.mark.parametrize("erasure", ERASURES.values(), ids=ERASURES)


@pytest.fixture(autouse=True)
def no_waiting_for_the_disk(monkeypatch):
    """These tests open hundreds of folders, and none of them cuts the power."""
    monkeypatch.setattr(os, "fsync", lambda _: None)


def holding_the_name(path):
    files = [file for file in path.rglob("*") if file.is_file() and file.name != ".lock"]
    return sorted(str(f.relative_to(path)) for f in files if b"quokka" in f.read_bytes().lower())


def backup_of(workshop):
    return workshop.backup(HOST).model_dump_json().encode()


def notes(workshop):
    return [note.text for note in workshop.state.notes.values()]


def type_draft(meeting, seat, text):
    meeting.workshop.drafts.put(seat, "note", Draft(based_on=1, fields={"text": text}))
    meeting.workshop.drafts.write()


@pytest.fixture
def named(store):
    """A workshop with one expert's name in every kind of file that it stores."""
    m = Meeting(store.create("With Dr Quokka", fictional=True))
    for name in (NAME, "Dr Pine (fictional)"):
        m.invite(name)
    m.lead(data.add_trial("Trial", "days", TrialPart({"Dr Quokka's": ec.Arm([1, 2], [1, 0])})))
    for name, content in (("named.txt", b"By Dr Quokka"), ("other.txt", b"A paper")):
        m.lead(
            dossier.write_item("supporting", "Paper", "", (), dossier.Upload(name, content), True)
        )
    m.lead(discussion.write_note("prepare", "Dr Quokka left early."))
    folder = store.path / m.workshop.id
    (folder / "damaged/1").mkdir(parents=True)
    shutil.copy(folder / "log.jsonl", folder / "damaged/1")
    (folder / "drafts").mkdir()
    (folder / "drafts/screen.json").write_bytes(b'{"unreadable": "Quokka')
    m.workshop = store.workshops[m.workshop.id] = type(m.workshop)(folder, copies=store.copies)
    type_draft(m, "recorder", "Ask Dr Quokka.")
    m.workshop.drafts.flush()
    type_draft(m, "recorder", "Ask Dr Quokka again.")
    type_draft(m, m.experts[0], "I am Tom Quokka.")
    return m


@contextmanager
def before_each_write(action):
    """Call `action` before every step that changes the disk, but not for its own steps."""
    is_acting = False

    def watched(step):
        def run(*args, **kwargs):
            nonlocal is_acting
            if not is_acting:
                is_acting = True
                try:
                    action()
                finally:
                    is_acting = False
            return step(*args, **kwargs)

        return run

    with pytest.MonkeyPatch.context() as patch:
        for name in ("replace", "unlink", "rmdir", "mkdir", "fsync"):
            patch.setattr(os, name, watched(getattr(os, name)))
        yield


def as_killed_at_each_write(path, into, work):
    """Return copies of a data folder as a kill would leave it, at each write during `work`."""
    copies = []

    def copy():
        target = into / str(len(copies))
        copies.append(shutil.copytree(path, target, ignore=shutil.ignore_patterns(".lock")))

    with before_each_write(copy):
        work()
    return copies


def assert_erased(store, copies=1):
    assert (len(store.workshops), store.damaged) == (copies, {})
    assert holding_the_name(store.path) == []
    for workshop in store.workshops.values():
        assert [file.name for file in workshop.state.attachments.values()] == ["other.txt"]
        assert notes(workshop) in (["[an expert] left early."], ["Dr [struck out] left early."])
        assert (workshop.path / "log.spare").exists() and (workshop.path / "log.mark").exists()


def test_the_name_starts_in_every_kind_of_file(named):
    held = {name.replace("\\", "/").split("/")[0] for name in holding_the_name(named.workshop.path)}
    assert held == {
        *("log.jsonl", "log.spare", "log.mark", "people.json", "people.spare"),
        *("datasets", "attachments", "drafts", "damaged"),
    }


@either_erasure
def test_a_kill_at_any_write_leaves_it_finished_on_opening_or_not_begun(
    store, named, tmp_path, erasure
):
    store.restore(backup_of(named.workshop))
    before, command = backup_of(named.workshop), erasure(named)
    killed = as_killed_at_each_write(store.path, tmp_path / "killed", lambda: named.lead(command))
    finished = []
    for path in killed:
        reopened = Store(path)
        workshop = reopened.workshops[named.workshop.id]
        finished.append(backup_of(workshop) != before)
        if not finished[-1]:
            assert workshop.drafts.of("recorder")["note"].fields["text"] == "Ask Dr Quokka again."
            Meeting(workshop).lead(command)
        assert_erased(reopened, copies=2)
        assert workshop.drafts.of("recorder") == named.workshop.drafts.of("recorder") != {}
        reopened.close()
    # One write commits it.
    assert finished == sorted(finished) and 0 < sum(finished) < len(finished)


def test_a_second_kill_while_it_is_being_finished_does_no_harm(store, named, tmp_path):
    command = panel.erase_expert(named.experts[0])
    killed = as_killed_at_each_write(store.path, tmp_path / "first", lambda: named.lead(command))
    committed = next(path for path in killed if (path / named.workshop.id / "erasing").exists())
    for path in as_killed_at_each_write(
        committed, tmp_path / "second", lambda: Store(committed).close()
    ):
        reopened = Store(path)
        assert_erased(reopened)
        reopened.close()


def test_the_report_command_does_not_read_a_half_erased_folder(named, monkeypatch):
    (named.workshop.path / "erasing").mkdir()
    monkeypatch.setattr("time.sleep", lambda _: None)
    with pytest.raises(InputError, match="Start the app to finish it"):
        read_session(named.workshop.path)


@either_erasure
def test_a_disk_that_fails_from_any_write_on_loses_nothing(store, named, tmp_path, erasure):
    command, before = erasure(named), named.state.seq
    for failing in range(500):
        path = shutil.copytree(
            store.path, tmp_path / str(failing), ignore=shutil.ignore_patterns(".lock")
        )
        opened, writes = Store(path), count()
        m = Meeting(opened.workshops[named.workshop.id])

        def fail(writes=writes, failing=failing):
            if next(writes) >= failing:
                raise OSError(errno.EIO, "Input/output error")

        with before_each_write(fail), suppress(InputError):
            m.lead(command)
        type_draft(m, "facilitator", "Typed meanwhile.")
        m.lead(panel.change_link("screen", active=True))
        if m.state.seq == before + 1:
            m.lead(command)
        assert holding_the_name(path) == []
        opened.close()
        reopened = Store(path)
        assert_erased(reopened)
        assert reopened.workshops[m.workshop.id].state == m.state
        assert reopened.workshops[m.workshop.id].drafts.of("facilitator")
        reopened.close()
        if next(writes) <= failing:
            return
    pytest.fail("The erasure never got through.")


def test_what_an_earlier_releases_interrupted_erasure_left_is_deleted(store, named, tmp_path):
    folder, expert = named.workshop.path, named.experts[0]
    type_draft(named, "recorder", "Nothing.")
    named.workshop.drafts.flush()
    old = shutil.copytree(folder, tmp_path / "old")
    named.lead(panel.erase_expert(expert))
    store.close()
    for part in ("attachments", "datasets"):
        shutil.copytree(old / part, folder / part, dirs_exist_ok=True)
    for file in ("log.mark", "log.spare", "people.json", f"drafts/{expert}.json"):
        shutil.copy(old / file, folder / file)
    reopened = Store(store.path)
    assert_erased(reopened)
    reopened.close()


@either_erasure
@pytest.mark.parametrize("start_in_the_copy", [False, True])
def test_it_reaches_every_restored_copy(store, named, erasure, start_in_the_copy):
    copies = [Meeting(store.restore(backup_of(named.workshop))) for _ in range(2)]
    type_draft(copies[1], "recorder", "Only this copy asks Dr Quokka.")
    unrelated = Meeting.prepared(store, [NAME])
    m = copies[0] if start_in_the_copy else named
    preview = m.workshop.preview(m.state.seat("facilitator"), lambda _: Erasure.of_words("quokka"))
    assert {*preview.copies, m.workshop.id} == {each.workshop.id for each in (named, *copies)}
    m.lead(erasure(m))
    assert roster.expert_names(unrelated.state) == (NAME,)
    store.delete(unrelated.workshop)
    assert_erased(store, copies=3)
    assert len({each.session().model_dump_json() for each in (named, *copies)}) == 1


@either_erasure
@pytest.mark.parametrize("original", ["open", "deleted"])
def test_an_older_backup_is_erased_as_it_is_restored(store, named, erasure, original):
    older = backup_of(named.workshop)
    named.lead(erasure(named))
    newer, session = backup_of(named.workshop), named.session()
    if original == "deleted":
        store.delete(named.workshop)
    assert store.restore(older).session(HOST) == session
    assert backup_of(store.restore(newer)) == newer
    assert_erased(store, copies=3 if original == "open" else 2)


def test_a_damaged_copy_is_named_and_is_erased_once_it_is_recovered(store, named):
    copy = store.restore(backup_of(named.workshop))
    store.close()
    (copy.path / "log.jsonl").write_bytes(b"")
    reopened = Store(store.path)
    m = Meeting(reopened.workshops[named.workshop.id])
    assert reopened.copies.folders(m.workshop) == [copy.id]
    m.lead(panel.erase_expert(m.experts[0]))
    reopened.recover(copy.id)
    assert_erased(reopened, copies=2)
    reopened.close()


def test_a_copy_that_cannot_be_changed_is_reported_until_it_has_been(store, named):
    copy = store.restore(backup_of(named.workshop))
    (obstacle := copy.path / "erasing.partial").write_bytes(b"")
    with pytest.raises(
        InputError, match=f"made in this workshop, but failed in the copy .* {copy.id}"
    ):
        named.lead(panel.erase_expert(named.experts[0]))
    assert store.copies.is_behind(copy) and not store.copies.is_behind(named.workshop)
    obstacle.unlink()
    store.copies.catch_up(copy)
    assert_erased(store, copies=2)


def test_a_copy_that_an_earlier_release_did_not_erase_is_pointed_out(store, named):
    older = backup_of(named.workshop)
    named.lead(panel.erase_expert(named.experts[0]))
    shutil.rmtree(store.path / ERASED)
    copy = Meeting(store.restore(older))
    assert store.copies.erased_elsewhere(copy.workshop) == [NAME]
    copy.lead(panel.erase_expert(copy.experts[0]))
    assert store.copies.erased_elsewhere(copy.workshop) == []
    assert_erased(store, copies=2)


def test_a_copy_keeps_what_the_facilitator_chose_to_keep(store, named):
    for text in ("A quokka is a marsupial.", "Mrs Zed did well.", "The zed test."):
        named.lead(discussion.write_note("prepare", text))
    older, seat = backup_of(named.workshop), named.state.seat("facilitator")
    preview = named.workshop.preview(seat, lambda s: Erasure.of_expert(s, named.experts[0]))
    named.lead(privacy.settle_words([doubt.here for doubt in preview.doubts], False))
    named.lead(panel.erase_expert(named.experts[0], files=[]))
    named.lead(privacy.strike_out("zed", spared=["The zed test."]))
    copy = store.restore(older)
    assert notes(copy) == [
        "[an expert] left early.",
        "A quokka is a marsupial.",
        "Mrs [struck out] did well.",
        "The zed test.",
    ]
    assert len(copy.state.attachments) == 2


def test_a_backup_from_before_the_expert_joined_loses_their_name_too(store):
    m = General.about(store)
    m.lead(discussion.write_note("prepare", "Invite Quokka, Tom, or DrQuokka."))
    older = backup_of(m.workshop)
    expert = m.invite(NAME)
    m.lead(
        privacy.settle_words([d.here for d in m.workshop.doubts(m.state.seat("recorder"))], True)
    )
    m.lead(panel.erase_expert(expert))
    assert notes(store.restore(older)) == notes(m.workshop)
    assert holding_the_name(store.path) == []


def test_a_copy_with_nothing_to_strike_out_has_nothing_added_to_its_record(store):
    m = General.about(store)
    copy = store.restore(backup_of(m.workshop))
    before = copy.session(HOST)
    m.lead(discussion.write_note("prepare", "Mrs Zed did well."))
    m.lead(privacy.strike_out("Mrs Zed"))
    assert copy.session(HOST) == before and not store.copies.is_behind(copy)


def test_no_backup_has_the_hashes_of_erased_words(store, named):
    named.lead(panel.erase_expert(named.experts[0]))
    (remembered,) = (store.path / ERASED).iterdir()
    assert b'"salt"' in remembered.read_bytes()
    assert b'"salt"' not in backup_of(named.workshop) + on_disk(named.workshop.path)


@pytest.fixture
def by_form(store):
    m = General.about(store, experts=0)
    for name in (NAME, "Dr Pine (fictional)", "Dr Ann Good (fictional)"):
        m.invite(name)
    m.lead(moves.open_own_time())
    return m


@either_erasure
@pytest.mark.parametrize("was_taken_before", [True, False])
@pytest.mark.parametrize("values", [AGREEING[0], (9, 4, 12, 15, 22)], ids=["saved", "held"])
def test_an_old_reply_does_not_bring_the_name_back(
    store, by_form, erasure, was_taken_before, values
):
    m, expert = by_form, by_form.experts[1]
    said = {
        "person": {"interests": "I work with Tom Quokka."},
        "dossier": {"read": "Yes", "comment": "Ask Dr. QUOKKA for the registry."},
        "answer": answer(typed(values), f"As {NAME} said."),
    }
    reply = filled(Post(m).form(expert), said)
    if was_taken_before:
        Post(m).take(reply)
    m.lead(erasure(m))
    version = m.state.seq
    receipt = Post(m).take(reply)
    assert "quokka" not in (receipt + Post(m).email(expert)).lower()
    m.workshop.drafts.flush()
    assert holding_the_name(store.path) == []
    assert (m.state.seq == version) == was_taken_before
    assert len(m.state.dossier.comments) == 1
    assert bool(m.state.elicitations[m.quantity].judged) == (values == AGREEING[0])


def cleaned(m, **fields):
    reply = Reply(m.experts[1], {Part("answer"): fields})
    return without_erased_words(m.workshop, reply).parts[Part("answer")]


def test_a_replys_numbers_choices_and_ordinary_words_are_left_alone(by_form):
    m = by_form
    m.lead(discussion.write_note("prepare", "Patient 12 did well."))
    m.lead(privacy.strike_out("12"))
    m.lead(panel.erase_expert(m.experts[2]))
    unchanged = {
        "median": "12",
        "lower": "12 %",
        "knowledge": "Very good",
        "text": "A good result.",
    }
    assert cleaned(m, **unchanged) == unchanged
    assert cleaned(m, rationale="Patient 12, says Good.", checked="Ask Dr Good") == {
        "rationale": "Patient [struck out], says [an expert].",
        "checked": "Ask [an expert]",
    }


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Prof. Zoë O'Brien-Smith", "Zoe OBrien Smith, O’Brien-Smith and Prof O'Brien agree."),
        (NAME, "See Quokka_2020.pdf, TomQuokka, TQuokka and quokka@example.org."),
        ("王小明", "我同意王小明的看法"),
    ],
)
def test_a_reply_loses_a_name_however_it_is_spelt(store, name, text):
    m = General.about(store)
    expert = m.invite(name)
    expected = Erasure.of_expert(m.state, expert).change(text)
    m.lead(panel.erase_expert(expert))
    assert cleaned(m, text=text)["text"] == expected != text


def test_a_reply_may_name_a_namesake_who_is_still_on_the_panel(by_form):
    by_form.invite("Dr Anna Quokka")
    by_form.lead(panel.erase_expert(by_form.experts[0]))
    assert cleaned(by_form, name="Dr Anna Quokka", text="Anna Quokka, not Tom Quokka.") == {
        "name": "Dr Anna Quokka",
        "text": "Anna Quokka, not [an expert].",
    }
