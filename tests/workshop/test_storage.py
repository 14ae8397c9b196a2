import errno
import json
import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count

import pytest

from elicitation_core import InputError
from elicitation_core.errors import NotSavedError, StaleEditError
from shelf_workshop.workshop.commands import data, discussion, dossier, panel, privacy, setup
from shelf_workshop.workshop.events import FORMAT
from shelf_workshop.workshop.meeting.seats import HOST
from shelf_workshop.workshop.privacy.anonymity import key_of
from shelf_workshop.workshop.service.live import NoAccessError, Workshop
from shelf_workshop.workshop.service.store import KEY, SeatHolder, Store, host_link, read_session
from shelf_workshop.workshop.state import progress
from shelf_workshop.workshop.storage import backups, lines, migration
from shelf_workshop.workshop.storage.drafts import Draft, Drafts
from tests.meeting import AGREEING, Meeting


@pytest.fixture
def folder(store, meeting):
    return store.path / meeting.workshop.id


def on_disk(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def test_replaying_the_log_gives_the_live_state_at_every_step(meeting, folder):
    while meeting.state.step.kind != "record":
        meeting.finish_step()
        assert Workshop(folder).state == meeting.state
        meeting.next()


def test_names_and_links_stay_out_of_the_log(store, meeting, folder):
    meeting.until("record")
    assert b"Oak" not in (folder / "log.jsonl").read_bytes()
    signature = store.token(SeatHolder(meeting.workshop, meeting.state.seat("screen"))).split(".")[
        1
    ]
    assert signature.encode() not in on_disk(store.path)


def test_a_repeated_command_is_ignored(meeting):
    for _ in range(2):
        meeting.lead(discussion.write_note("prepare", "Once"), command_id="click")
    assert len(meeting.state.notes) == 1


def test_a_stale_edit_is_refused(meeting):
    meeting.lead(discussion.write_note("prepare", "First"))
    (note,), seen = meeting.state.notes, meeting.state.seq
    meeting.lead(discussion.write_note("prepare", "Facilitator's", note=note), based_on=seen)
    with pytest.raises(StaleEditError):
        meeting.send("recorder", discussion.write_note("prepare", "Mine", note=note), based_on=seen)
    assert meeting.state.notes[note].text == "Facilitator's"


def test_simultaneous_answers_are_all_kept(meeting, folder):
    seen = meeting.until("individual").state.seq
    work = [(expert, quantity) for expert in meeting.experts for quantity in meeting.state.order]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda job: meeting.submit(*job, AGREEING[0], based_on=seen), work))
    assert Workshop(folder).state.seq == seen + 8


def test_a_torn_last_line_is_dropped_and_written_over(meeting, folder):
    with (folder / "log.jsonl").open("ab") as log:
        log.write(b'{"seq": 99, "format": 1, "comm')
    reopened = Meeting(Workshop(folder))
    assert reopened.state == meeting.state
    reopened.next()
    assert Workshop(folder).state.place.step == "evidence"


def test_a_whole_last_line_without_its_newline_is_kept(meeting, folder):
    log = folder / "log.jsonl"
    log.write_bytes(log.read_bytes().rstrip())
    Meeting(Workshop(folder)).next()
    assert Workshop(folder).state.seq == meeting.state.seq + 1


def test_a_full_disk_changes_nothing_and_the_answer_can_be_sent_again(meeting, folder, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    expert, before = meeting.until("individual").experts[0], on_disk(folder)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        with pytest.raises(NotSavedError, match="Not saved"):
            meeting.submit(expert, meeting.standard, AGREEING[0], command_id="click")
    assert on_disk(folder) == before
    meeting.submit(expert, meeting.standard, AGREEING[0], command_id="click")
    assert progress.outstanding(Workshop(folder).state, expert) == [meeting.test]


def test_a_second_store_on_the_same_folder_is_refused(store):
    with pytest.raises(InputError, match="Another server"):
        Store(store.path)


def test_drafts_survive_a_restart_and_stay_out_of_the_backup(meeting, folder):
    draft = Draft(based_on=3, fields={"median": "12,3456"})
    meeting.workshop.drafts.put(meeting.experts[0], "answer", draft)
    meeting.workshop.drafts.write()
    assert Workshop(folder).drafts.of(meeting.experts[0]) == {"answer": draft}
    assert "12,3456" not in meeting.workshop.backup(HOST).model_dump_json()


def test_a_backup_restores_the_whole_workshop_elsewhere_with_new_links(store, meeting, tmp_path):
    meeting.until("rio", meeting.test)
    elsewhere = Store(tmp_path / "elsewhere")
    restored = Meeting(elsewhere.restore(meeting.workshop.backup(HOST).model_dump_json().encode()))
    assert restored.state == meeting.state
    assert restored.session() == meeting.session()
    assert (
        elsewhere.holder(store.token(SeatHolder(meeting.workshop, meeting.state.seat("screen"))))
        is None
    )
    assert restored.until("record").session().finished
    elsewhere.close()


def test_what_is_not_a_whole_backup_is_refused_and_leaves_nothing(store, meeting):
    backup = json.loads(meeting.workshop.backup(HOST).model_dump_json())
    for content, cause in (
        (b"\x00\xff", "not valid JSON"),
        (b"[1]", "not a session or a backup"),
        (meeting.session().model_dump_json().encode(), "choose its backup file"),
        (json.dumps({**backup, "datasets": []}).encode(), "missing or damaged"),
        (json.dumps({**backup, "people": {}}).encode(), "expert is missing"),
        (json.dumps({**backup, "log": backup["log"][1:]}).encode(), "out of sequence"),
        (json.dumps({**backup, "format": FORMAT + 1}).encode(), "newer release"),
    ):
        with pytest.raises(InputError, match=cause):
            store.restore(content)
    assert len([path for path in store.path.iterdir() if path.is_dir()]) == 1


def test_a_link_ends_when_revoked_reissued_or_archived(store, meeting):
    expert = meeting.experts[0]

    def token():
        return store.token(SeatHolder(meeting.workshop, meeting.state.seat(expert)))

    first, seat = token(), meeting.state.seat(expert)
    assert store.holder(first).seat == seat
    assert store.holder(first.replace(expert, "facilitator")) is None
    meeting.lead(panel.change_link(expert, active=False))
    assert store.holder(first) is store.holder(token()) is None
    meeting.lead(panel.change_link(expert, active=True))
    assert store.holder(first) is None
    assert store.holder(token())
    with pytest.raises(NoAccessError):
        meeting.workshop.view(seat)
    meeting.workshop.send(HOST, setup.archive(True))
    assert store.holder(token()) is None


def test_erasing_an_expert_removes_their_name_and_keeps_their_numbers(meeting, folder):
    meeting.until("record").lead(discussion.write_note("record", "Dr Oak left early."))
    meeting.lead(panel.erase_expert(meeting.experts[0]))
    assert b"Oak" not in on_disk(folder)
    session = Meeting(Workshop(folder)).session()
    assert (len(session.panel), session.unnamed, len(session.quantities[0].statements)) == (3, 1, 4)


def test_striking_out_rewrites_every_version_and_is_noted(meeting, folder):
    meeting.lead(discussion.write_note("prepare", "Patient  XQ-17 did well."))
    meeting.lead(
        discussion.write_note(
            "prepare", "As patient XQ-17 did.", note=next(iter(meeting.state.notes))
        )
    )
    meeting.lead(privacy.strike_out("patient XQ-17"))
    assert b"XQ-17" not in on_disk(folder)
    session = Meeting(Workshop(folder)).session()
    assert session.notes[0].text == "As [struck out] did."
    assert (session.departures[0].what, session.departures[0].number) == ("struck_out", 2)


def test_removed_data_and_deleted_workshops_leave_the_disk(store, meeting, folder):
    (digest,) = meeting.state.datasets
    with pytest.raises(InputError, match="cannot be removed, because"):
        meeting.lead(data.remove_trial(meeting.state.datasets[digest].trial_id))
    for quantity in meeting.state.order:
        meeting.lead(setup.remove_quantity(quantity))
    meeting.lead(data.remove_trial(meeting.state.datasets[digest].trial_id))
    assert not list((folder / "datasets").iterdir())
    store.delete(meeting.workshop)
    assert not folder.exists()


def test_erasing_an_expert_removes_their_files_and_anything_half_typed(meeting, folder):
    expert, drafts = meeting.until("individual").experts[0], meeting.workshop.drafts
    meeting.send(expert, dossier.comment("Mine.", upload=dossier.Upload("cv.txt", b"Quokka one")))
    drafts.put(expert, "answer", Draft(based_on=1, fields={"text": "Quokka two"}))
    drafts.put("facilitator", f"declaration-{expert}", Draft(based_on=1, fields={"role": "Quokka"}))
    drafts.write()
    assert on_disk(folder).count(b"Quokka") == 3
    meeting.lead(panel.erase_expert(expert))
    assert b"Quokka" not in on_disk(folder)
    assert not Workshop(folder).backup(HOST).attachments


@pytest.mark.parametrize(("is_name", "left"), [(True, "[an expert]"), (False, "yew")])
def test_erasing_follows_the_verdict_on_a_doubtful_word(meeting, folder, is_name, left):
    meeting.lead(discussion.write_note("prepare", "Ask Dr Yew about yew."))
    meeting.lead(privacy.settle_words([key_of("yew", capital=False)], is_name))
    meeting.lead(panel.erase_expert(meeting.experts[3]))
    assert meeting.session().notes[0].text == f"Ask [an expert] about {left}."
    assert (b"yew" in on_disk(folder)) != is_name


@pytest.mark.parametrize("key", [b"", b"abc123", bytes(64)])
def test_a_damaged_key_is_refused_with_the_remedy(store, key):
    store.serve_at("http://127.0.0.1:8501")
    store.close()
    (store.path / KEY).write_bytes(key)
    for use in (Store, host_link):
        with pytest.raises(InputError, match=r"empty or damaged.*delete it"):
            use(store.path)
    (store.path / KEY).unlink()
    Store(store.path).close()


@pytest.mark.parametrize("failing", [0, 4, 7, 9, 10])
def test_a_restore_that_fails_at_any_write_leaves_no_folder(store, meeting, monkeypatch, failing):
    content, calls = meeting.workshop.backup(HOST).model_dump_json().encode(), count()

    def flush(_):
        if next(calls) >= failing:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", flush)
    with suppress(NotSavedError):
        store.restore(content)
    assert {path.name for path in store.path.iterdir() if path.is_dir()} == {*store.workshops}


def test_what_a_crash_left_is_cleared_at_the_start(store, meeting, folder):
    people = (folder / "people.json").read_bytes()
    meeting.lead(panel.erase_expert(meeting.experts[0]))
    store.close()
    for name in ("people.json", "people.spare", "people.json.partial"):
        (folder / name).write_bytes(people)
    shutil.copytree(folder, store.path / "20270101abcdef12-restored.partial")
    reopened = Store(store.path)
    reopened.close()
    assert (list(reopened.workshops), reopened.damaged) == ([folder.name], {})
    assert b"Oak" not in on_disk(store.path)


def test_a_file_that_would_fill_the_memory_is_not_parsed_as_a_backup(store):
    with pytest.raises(InputError, match="too large for a backup"):
        store.restore(b"[" + b"{}," * 5_000_000 + b"{}]")


def test_a_backup_whose_entries_do_not_fit_together_is_refused(store, meeting):
    backup = meeting.workshop.backup(HOST)
    first, *_, scenario = backup.entries()[:4]
    log = [lines.sealed(first), lines.sealed(scenario.model_copy(update={"seq": 2}))]
    with pytest.raises(InputError, match="inconsistent with one another"):
        store.restore(backup.model_copy(update={"log": tuple(log)}).model_dump_json().encode())


def test_a_draft_is_flushed_later_and_outlasts_a_power_cut(tmp_path, monkeypatch):
    drafts, flushed = Drafts(tmp_path), []
    monkeypatch.setattr(os, "fsync", flushed.append)
    monkeypatch.setattr("shelf_workshop.workshop.storage.drafts.FLUSH_SECONDS", 600)
    first, second = (Draft(based_on=1, fields={"text": text}) for text in ("One", "One two"))
    drafts.put("e1", "answer", first)
    drafts.write()
    assert not flushed
    drafts.flush()
    assert flushed
    drafts.put("e1", "answer", second)
    drafts.write()
    assert Drafts(tmp_path).of("e1") == {"answer": second}
    (tmp_path / "e1.new").write_bytes(b"")
    assert Drafts(tmp_path).of("e1") == {"answer": first}
    drafts.flush()


def test_a_draft_is_flushed_without_being_asked(tmp_path, monkeypatch):
    monkeypatch.setattr("shelf_workshop.workshop.storage.drafts.FLUSH_SECONDS", 0)
    drafts, before = Drafts(tmp_path), set(threading.enumerate())
    drafts.put("e1", "answer", Draft(based_on=1, fields={"text": "One"}))
    drafts.write()
    for timer in set(threading.enumerate()) - before:
        timer.join()
    assert [path.name for path in tmp_path.iterdir()] == ["e1.json"]


def test_every_log_and_session_is_migrated_whole_and_nothing_is_rewritten(
    store, meeting, folder, tmp_path, monkeypatch
):
    """The stand-in for an old format has a field that validation would refuse."""
    (session := tmp_path / "session.json").write_text(
        json.dumps({**meeting.session().model_dump(mode="json"), "old": 1})
    )
    backup = meeting.workshop.backup(HOST)
    old = {k: v for k, v in backup.log[1].items() if k != "checksum"} | {"old": 1}
    log = (backup.log[0], {**old, "checksum": lines._checksum(old)}, *backup.log[2:])
    written = "".join(f"{json.dumps(data)}\n" for data in log).encode()
    store.close()
    (folder / "log.jsonl").write_bytes(written)

    def upgraded(data):
        return {key: value for key, value in data.items() if key != "old"}

    def upgraded_log(entries):
        assert [data["seq"] for data in entries] == list(range(1, len(log) + 1))
        assert not any("checksum" in data for data in entries)
        return list(map(upgraded, entries))

    monkeypatch.setattr(migration, "upgraded_log", upgraded_log)
    monkeypatch.setattr(migration, "upgraded_session", upgraded)
    Store(store.path).close()
    assert (folder / "log.jsonl").read_bytes() == written
    content = backup.model_copy(update={"log": log}).model_dump_json().encode()
    assert backups.unpack(backups.from_upload(content)).state == meeting.state
    assert read_session(session) == read_session(folder) == meeting.session()
    (folder / "log.jsonl").write_bytes(written[:-50])
    damaged = Store(store.path)
    damaged.close()
    assert "intact copy" in damaged.damaged[folder.name].faults[0]
