"""Windows refuses to touch a file that another program is using, so each attempt is retried."""

import os
from collections import Counter
from pathlib import Path

import pytest

from elicitation_core.errors import NotSavedError
from shelf_workshop.workshop.commands import dossier, panel
from shelf_workshop.workshop.meeting.seats import HOST
from shelf_workshop.workshop.service.live import Workshop
from shelf_workshop.workshop.service.store import Store
from shelf_workshop.workshop.storage import erasing
from shelf_workshop.workshop.storage.drafts import Draft
from shelf_workshop.workshop.storage.folder import Folder
from tests.meeting import Meeting


@pytest.fixture
def refuse(monkeypatch):
    """Make every rename fail so many times before it works. Return the renames that worked."""

    def install(times):
        attempts, renamed, replace = Counter(), [], os.replace

        def refusing(source, target):
            attempts[source] += 1
            if attempts[source] <= times:
                raise PermissionError(13, "Access is denied")
            del attempts[source]
            replace(source, target)
            renamed.append(Path(target).name)

        monkeypatch.setattr(os, "replace", refusing)
        monkeypatch.setattr(os, "rename", refusing)
        monkeypatch.setattr("time.sleep", lambda _: None)
        return renamed

    return install


@pytest.mark.parametrize("times", [1, 5])
def test_a_workshop_outlasts_a_refusal_of_every_rename(tmp_path, refuse, times):
    renamed = refuse(times)
    store = Store(tmp_path)
    store.serve_at("http://127.0.0.1:8501")
    meeting = Meeting.prepared(store)
    workshop, draft = meeting.workshop, Draft(based_on=1, fields={"text": "Half typed"})
    upload = dossier.Upload("paper.txt", b"A paper")
    meeting.lead(dossier.write_item("supporting", "Paper", "", (), upload, True))
    workshop.drafts.put("recorder", "note", draft)
    workshop.drafts.write()
    meeting.lead(panel.erase_expert(meeting.experts[0]))
    restored = store.restore(workshop.backup(HOST).model_dump_json().encode())

    reopened = Workshop(tmp_path / workshop.id)
    assert reopened.state == restored.state == workshop.state
    assert reopened.drafts.of("recorder") == {"note": draft}
    store.delete(workshop)
    store.close()
    assert not list(tmp_path.glob(f"{workshop.id}*"))
    files = {".key", ".url", "log.jsonl", "log.spare", "log.mark", "people.json", "recorder.new"}
    assert {*files, workshop.id, restored.id, f"{workshop.id}.partial"} <= set(renamed)


def test_a_lasting_refusal_is_reported_and_changes_nothing(store, meeting, refuse):
    before = sorted(store.path.rglob("*"))
    refuse(1000)
    for action in (
        lambda: store.create("Another"),
        lambda: store.restore(meeting.workshop.backup(HOST).model_dump_json().encode()),
        lambda: meeting.lead(panel.add_expert("Dr Ash (fictional)")),
        lambda: meeting.lead(panel.erase_expert(meeting.experts[0])),
        lambda: store.delete(meeting.workshop),
    ):
        with pytest.raises(NotSavedError, match="Access is denied"):
            action()
    assert sorted(store.path.rglob("*")) == before
    assert Workshop(store.path / meeting.workshop.id).state == meeting.state


def test_an_erasure_outlasts_a_refusal_to_delete_each_file(meeting, monkeypatch):
    refused, unlink = set(), os.unlink

    def refusing(path, **options):
        if (name := Path(path).name) not in refused:
            refused.add(name)
            raise PermissionError(13, "Sharing violation")
        unlink(path, **options)

    monkeypatch.setattr(os, "unlink", refusing)
    expert, folder = meeting.experts[0], Folder(meeting.workshop.path)
    meeting.lead(panel.erase_expert(expert))
    assert "log.mark" in refused and not erasing.is_unfinished(folder)
    assert expert not in folder.open()[1].people


def test_a_workshop_opens_although_each_file_is_at_first_refused(meeting, monkeypatch):
    refused, read = set(), Path.read_bytes

    def refusing(path):
        if path.name not in refused:
            refused.add(path.name)
            raise PermissionError(13, "Permission denied")
        return read(path)

    monkeypatch.setattr(Path, "read_bytes", refusing)
    assert Folder(meeting.workshop.path).open()[1] == meeting.state
    assert "people.json" in refused
