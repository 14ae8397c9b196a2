"""A file is made once for all who may have it, and for nobody else."""

import asyncio
import threading

import anyio
import pytest

from elicitation_core import InputError
from shelf_workshop.documents import exports
from shelf_workshop.web import downloads
from shelf_workshop.workshop.commands import discussion, panel, reporting
from shelf_workshop.workshop.meeting.seats import HOST
from shelf_workshop.workshop.service.live import NoAccessError
from shelf_workshop.workshop.storage import backups


class Counter:
    """Downloads whose documents are numbered, and not drawn."""

    def __init__(self, store, meeting):
        self.downloads, self.meeting, self.made = downloads.Downloads(store), meeting, 0
        self.meanwhile = lambda: None

    def write(self, _):
        self.made += 1
        self.meanwhile()
        return b"%d" % self.made

    async def get(self, seat, name="record.docx", **options):
        seat = HOST if seat == "host" else self.meeting.state.seat(seat)
        asked = {"seat": seat.id, **options}
        return (await self.downloads.get(name, self.meeting.workshop, seat, asked))[1]

    def fetch(self, *seats, **options):
        async def together():
            return await asyncio.gather(*(self.get(seat, **options) for seat in seats))

        return asyncio.run(together())


@pytest.fixture
def counter(store, meeting, monkeypatch):
    meeting.until("record").lead(reporting.send_draft())
    counter = Counter(store, meeting)
    monkeypatch.setitem(exports.WRITERS, ".docx", counter.write)
    return counter


@pytest.mark.parametrize("name", ["record.docx", "dossier.docx"])
def test_a_document_is_made_once_until_the_workshop_changes(counter, meeting, name):
    assert counter.fetch(*meeting.experts * 2, name=name) == [b"1"] * 8
    assert counter.fetch("facilitator", name=name) == [b"2"]
    meeting.lead(discussion.write_note("record", "One more thing."))
    assert counter.fetch(*meeting.experts, name=name) == [b"3"] * 4


def test_a_redacted_record_is_a_file_of_its_own(counter):
    assert counter.fetch("recorder") != counter.fetch("recorder", redacted="1")


def test_a_kept_file_goes_to_no_seat_that_may_not_have_it(counter, meeting):
    late = meeting.invite("Dr Late (fictional)")
    for name, refused in (("record.docx", [late, "screen"]), ("dossier.docx", ["screen", "host"])):
        counter.fetch(meeting.experts[0], "facilitator", name=name)
        for seat in refused:
            with pytest.raises(NoAccessError):
                counter.fetch(seat, name=name)


@pytest.mark.parametrize("during", [False, True])
@pytest.mark.parametrize("deleting", [False, True])
def test_nothing_is_kept_after_an_erasure_or_a_deletion(counter, store, meeting, deleting, during):
    def remove():
        if deleting:
            store.delete(meeting.workshop)
        else:
            meeting.lead(panel.erase_expert(meeting.experts[0]))

    if during:
        counter.meanwhile = remove
    counter.fetch("recorder")
    if not during:
        remove()
    assert not counter.downloads._kept


def test_the_least_used_file_makes_room(counter, monkeypatch):
    monkeypatch.setattr(downloads, "MAX_KEPT_MEGABYTES", 2 / 2**20)
    assert [counter.fetch("recorder", n=n)[0] for n in "abacab"] == b"1 2 1 3 1 4".split()


def test_waiting_downloads_hold_none_of_the_pages_threads(counter, meeting):
    started, release = threading.Event(), threading.Event()
    counter.meanwhile = lambda: (started.set(), release.wait(60))

    async def crowd():
        anyio.to_thread.current_default_thread_limiter().total_tokens = 1
        waiting = asyncio.gather(*map(counter.get, meeting.experts * 11))
        await anyio.to_thread.run_sync(started.wait, 60)
        assert await counter.get("recorder", "session.json")
        assert not waiting.done()
        release.set()
        return await waiting

    assert set(asyncio.run(crowd())) == {b"1"}


def test_a_backup_too_large_to_restore_is_not_given(counter, monkeypatch):
    monkeypatch.setattr(backups, "MAX_MEGABYTES", 0.001)
    with pytest.raises(InputError, match="Copy the workshop's folder"):
        counter.fetch("host", name="backup-confidential.json")
