"""Harmless things are ignored, real damage is reported, and all that can be read is recovered."""

import codecs
import json
import shutil
import threading

import pytest
from typer.testing import CliRunner

import elicitation_core as ec
from elicitation_core import InputError
from shelf_workshop.cli import cli
from shelf_workshop.documents.sections.record import record
from shelf_workshop.workshop import events as ev
from shelf_workshop.workshop.commands import agreeing, data, discussion, dossier, panel
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.meeting.seats import HOST, STANDING
from shelf_workshop.workshop.questions.datasets import TrialPart
from shelf_workshop.workshop.service.live import Workshop
from shelf_workshop.workshop.service.store import SeatHolder, Store, read_session
from shelf_workshop.workshop.storage import lines
from shelf_workshop.workshop.storage.log import Log
from tests.figures import VETERAN
from tests.meeting import Meeting, Related, Seeded
from tests.workshop.test_storage import on_disk

LOGS = ("log.jsonl", "log.spare")


class Scene:
    """A workshop whose files are harmed between one start of the server and the next."""

    def __init__(self, store, meeting):
        self.store, self.meeting = store, meeting
        self.name = meeting.workshop.id
        self.folder = store.path / self.name

    def harm(self, change, *patterns):
        for path in (path for pattern in patterns for path in self.folder.glob(pattern)):
            if change is None:
                path.unlink()
            else:
                path.write_bytes(change(path.read_bytes()))

    def as_format_1(self):
        self.harm(None, "**/*.spare", "*.mark")

    def lose(self, *seqs):
        def without(content):
            return b"".join(x for n, x in enumerate(content.splitlines(True), 1) if n not in seqs)

        self.harm(without, *LOGS)

    def restart(self):
        self.store.close()
        self.store = Store(self.store.path)
        return " ".join(self.store.damaged[self.name].faults) if self.store.damaged else ""

    def recover(self, backup=None):
        recovered = Meeting(self.store.recover(self.name, backup))
        assert not self.store.damaged
        assert Workshop(self.folder).state == recovered.state
        return recovered

    def entries(self, kind=object):
        return [e for e in Log(self.folder / "log.jsonl").entries if isinstance(e.event, kind)]

    @property
    def noted(self):
        return self.entries(ev.Recovered)[-1].event

    def token(self, seat):
        return self.store.token(SeatHolder(self.meeting.workshop, self.meeting.state.seat(seat)))

    def backup(self):
        return self.store.workshops[self.name].backup(HOST).model_dump_json().encode()

    def attach(self):
        upload = dossier.Upload("paper.txt", b"A paper")
        self.meeting.lead(dossier.write_item("supporting", "Paper", "", (), upload, True))
        return next(iter(self.meeting.state.dossier.attachments))


@pytest.fixture
def scene(store, meeting):
    opened = Scene(store, meeting)
    yield opened
    opened.store.close()


def flipped(content, at=None):
    at = len(content) // 2 if at is None else at
    return content[:at] + b"\xff" + content[at + 1 :]


CUTS = {
    "zeroed": lambda log: log[:-4096] + bytes(4096),
    "halved": lambda log: log[: len(log) // 2],
    "halved at a line's end": lambda log: log[: log.index(b"\n", len(log) // 2) + 1],
    "bad byte": lambda log: flipped(log, 3 * len(log) // 4),
    "bad last entry": lambda log: flipped(log, len(log) - 30),
}
HARMS = CUTS | {
    "bad first entry": lambda log: flipped(log, 30),
    "empty": lambda _: b"",
    "gone": None,
}


@pytest.mark.parametrize("harm", HARMS)
def test_a_damaged_log_is_reported_and_put_back_from_its_spare(scene, harm):
    scene.meeting.until("hazard", scene.meeting.standard)
    entries, link, healthy = scene.entries(), scene.token("screen"), scene.store.create("Healthy")
    scene.harm(HARMS[harm], "log.jsonl")
    original = [path.read_bytes() for path in scene.folder.glob("log.jsonl")]
    assert "The log is missing entr" in scene.restart()
    assert list(scene.store.workshops) == [healthy.id]
    scene.recover().until("record")
    assert scene.entries()[: len(entries)] == entries
    assert scene.noted == ev.Recovered() and scene.store.holder(link)
    assert [path.read_bytes() for path in scene.folder.glob("damaged/*/log.jsonl")] == original


@pytest.mark.parametrize("harm", CUTS)
def test_entries_with_no_copy_left_are_counted_and_keep_their_places(scene, harm):
    last = scene.meeting.until("hazard", scene.meeting.standard).state.seq
    links = [scene.token(seat) for seat in (*STANDING, *scene.meeting.experts)]
    scene.harm(CUTS[harm], *LOGS)
    assert "No copy is left" in scene.restart()
    assert scene.recover().state.seq == last + 1
    assert scene.noted.entries == len(scene.entries(ev.Lost)) > 0
    assert not scene.noted.open_ended and all(map(scene.store.holder, links))


def test_a_cut_is_noticed_by_the_spare_when_the_mark_is_gone_too(scene):
    scene.harm(CUTS["halved at a line's end"], "log.jsonl")
    scene.harm(flipped, "log.mark")
    scene.harm(lambda mark: b"9" + mark[1:], "log.mark")
    assert "intact copy" in scene.restart()


def test_a_folder_of_format_1_is_guarded_from_its_first_opening(scene):
    scene.as_format_1()
    assert not scene.restart()
    scene.harm(CUTS["halved at a line's end"], "log.jsonl")
    assert "intact copy" in scene.restart()


def test_zeros_at_the_end_of_an_unmarked_log_are_a_loss_of_unknown_size(scene):
    scene.meeting.until("hazard", scene.meeting.standard)
    scene.as_format_1()
    scene.harm(CUTS["zeroed"], "log.jsonl")
    assert "later entries may be lost" in scene.restart()
    scene.recover()
    assert scene.noted.open_ended


def test_a_lost_line_break_loses_neither_of_its_entries(scene):
    scene.as_format_1()
    scene.harm(lambda log: flipped(log, log.index(b"\n")), "log.jsonl")
    assert scene.restart()
    scene.recover()
    assert scene.noted == ev.Recovered()


@pytest.mark.parametrize("marked", [True, False])
@pytest.mark.parametrize(
    "change",
    [
        lambda text: text + b"\n\n  \n",
        lambda text: text.replace(b"\n", b"\n\n"),
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: codecs.BOM_UTF8 + text,
    ],
    ids=["blank last lines", "blank lines", "CRLF", "BOM"],
)
def test_what_an_editor_does_is_harmless(scene, change, marked):
    link = scene.token("screen")
    if not marked:
        scene.as_format_1()
    scene.harm(change, "log.*", "people.*", "datasets/*", "../.key")
    assert not scene.restart()
    reopened = Meeting(scene.store.holder(link).workshop)
    assert reopened.state == scene.meeting.state
    reopened.next()
    assert not scene.restart()
    assert scene.store.workshops[scene.name].state == reopened.state


@pytest.mark.parametrize("torn", [b'{"seq": 99, "for', bytes(900), bytes(900) + b'"}\n'])
def test_a_write_that_was_never_acknowledged_is_harmless(scene, torn):
    scene.harm(lambda log: log + torn, "log.jsonl")
    assert not scene.restart()


def test_strays_are_ignored_and_left_alone(scene):
    scene.attach()
    (scene.folder / "drafts").mkdir(exist_ok=True)
    folders = [scene.store.path, *(p for p in scene.store.path.rglob("*") if p.is_dir())]
    strays = [f / n for f in folders for n in ("._a.json", "._log.jsonl", ".DS_Store", "copy.json")]
    for stray in strays:
        stray.write_bytes(b"\x00\x05\x16\x07")
    for folder in folders:
        (folder / "@eaDir").mkdir()
        (folder / "mine.partial").mkdir()
    scene.as_format_1()
    assert not scene.restart()
    assert (scene.folder / "log.mark").exists()
    reopened = Meeting(scene.store.workshops[scene.name])
    reopened.lead(dossier.remove_item(next(iter(reopened.state.dossier.items))))
    assert all(stray.exists() for stray in strays)


def test_a_newer_releases_log_is_not_offered_for_recovery(scene):
    newer = scene.entries()[-1].model_copy(update={"format": ev.FORMAT + 1})
    scene.harm(lambda log: log + lines.encoded([newer]), "log.jsonl")
    assert "newer release" in scene.restart()
    assert not scene.store.damaged[scene.name].recoverable
    with pytest.raises(InputError, match="newer release"):
        scene.store.recover(scene.name)


def test_a_workshop_beyond_recovery_is_listed_and_can_be_deleted(scene):
    scene.harm(None, "log.*")
    assert "from a backup" in scene.restart()
    scene.store.delete_unopened(scene.name)
    assert not (scene.folder.exists() or scene.store.damaged)


def test_no_loss_undoes_a_revocation_an_erasure_a_reveal_or_a_confidence(scene):
    meeting = scene.meeting.until("reveal", scene.meeting.standard)
    (erased, revoked, reissued, _), before = meeting.experts, meeting.state.seq
    ended = list(map(scene.token, (erased, revoked, reissued)))
    meeting.finish_step()
    meeting.lead(panel.erase_expert(erased))
    meeting.lead(panel.change_link(revoked, active=False))
    meeting.lead(panel.change_link(reissued, active=True))
    marked = ev.MarkedConfidential(id=meeting.test, confidential=True)
    meeting.lead(Command(("facilitator",), lambda _: marked, whole_workshop=True))
    scene.lose(*range(before, meeting.state.seq + 1))
    scene.restart()
    state = scene.recover().state
    assert not any(map(scene.store.holder, ended)) and scene.store.holder(scene.token(reissued))
    assert (state.letters, state.privacy.confidential) == (meeting.state.letters, {meeting.test})
    assert b"Oak" not in on_disk(scene.folder)


def test_an_erasure_lost_from_an_unmarked_log_is_repeated(scene):
    expert, link = scene.meeting.experts[0], scene.token(scene.meeting.experts[0])
    scene.meeting.lead(panel.erase_expert(expert))
    scene.meeting.next()
    scene.as_format_1()
    scene.lose(scene.meeting.state.seq - 1)
    assert "erasure of 1 expert will be repeated" in scene.restart()
    assert scene.recover().state.experts[expert].erased and not scene.store.holder(link)


def test_an_acceptance_never_passes_to_an_earlier_distribution(scene):
    meeting, quantity = scene.meeting, scene.meeting.standard
    meeting.until("rio", quantity).propose(quantity)
    meeting.lead(agreeing.propose_fit(quantity, "normal"))
    second = meeting.state.seq
    meeting.accept(quantity)
    scene.lose(second)
    assert "6 will be lost in all" in scene.restart()
    assert scene.recover().state.elicitations[quantity].closure is None


def test_an_acceptance_outlives_the_loss_of_one_response(scene):
    meeting, quantity = scene.meeting, scene.meeting.standard
    meeting.until("rio", quantity).finish_step()
    scene.lose(scene.entries(ev.Responded)[0].seq)
    scene.restart()
    assert scene.recover().state.elicitations[quantity].closure


def test_erasing_after_a_recovery_removes_the_damaged_originals(scene):
    scene.harm(flipped, "log.jsonl")
    scene.restart()
    recovered = scene.recover()
    assert (scene.folder / "damaged").exists()
    recovered.lead(panel.erase_expert(recovered.experts[0]))
    assert b"Oak" not in on_disk(scene.folder)


@pytest.mark.parametrize("harm", [lambda _: b"", lambda _: b"{}", flipped, None])
@pytest.mark.parametrize(
    ("file", "fault"), [("people.json", "list of people"), ("datasets/*.json", "Veterans' trial")]
)
def test_people_and_datasets_are_put_back_from_their_spares(scene, harm, file, fault):
    scene.harm(harm, file)
    assert fault in scene.restart()
    state = scene.recover().state
    assert (state.people, state.data) == (scene.meeting.state.people, scene.meeting.state.data)
    assert scene.noted == ev.Recovered()


@pytest.mark.parametrize("with_backup", [False, True])
def test_people_who_cannot_be_read_keep_their_seats(scene, with_backup):
    backup, last = scene.backup(), scene.meeting.experts[3]
    scene.harm(lambda people: people[: people.index(b"Yew")], "people.*")
    assert "1 expert must declare again" in scene.restart()
    state = scene.recover(backup if with_backup else None).state
    assert [state.people[who].declared for who in state.experts] == [True, True, True, False]
    assert ("Yew" in state.name(last)) == with_backup
    assert scene.noted.declarations == 1 and scene.store.holder(scene.token(last))


@pytest.mark.parametrize("source", ["backup", "upload", None])
def test_a_dataset_that_is_gone_can_be_supplied(scene, source):
    scene.meeting.until("hazard", scene.meeting.standard)
    backup = scene.backup() if source == "backup" else None
    scene.harm(None, "datasets/*")
    assert "Provide a backup" in scene.restart()
    if source == "upload":
        again = data.add_trial("Again", "days", TrialPart(ec.read_survival(VETERAN)))
        Meeting(scene.store.create("Other")).lead(again)
    left = scene.store.damage_left(scene.name, backup) if backup else None
    assert ("intact copy" in (left or scene.store.damaged[scene.name]).faults[0]) == bool(source)
    assert len(scene.recover(backup).session().quantities) == (2 if source else 0)
    assert bool(scene.noted.entries) != bool(source)


@pytest.mark.parametrize("with_backup", [False, True])
@pytest.mark.parametrize("harm", [flipped, None])
def test_a_lost_attachment_is_reported_while_the_workshop_runs(scene, harm, with_backup):
    digest, backup = scene.attach(), scene.backup()
    scene.harm(harm, "attachments/*")
    assert "paper.txt" in scene.store.damaged[scene.name].faults[0]
    with pytest.raises(InputError, match="missing or damaged"):
        scene.meeting.workshop.attachment(scene.meeting.state.seat("facilitator"), digest)
    assert "paper.txt" in scene.restart() and scene.name in scene.store.workshops
    state = scene.recover(backup if with_backup else None).state
    assert (digest in state.dossier.attachments) == with_backup
    assert scene.noted.files == (() if with_backup else (digest,))


@pytest.mark.parametrize("harm", [flipped, None])
def test_a_backup_says_what_it_lacks_and_restores_with_the_loss_noted(scene, harm):
    digest = scene.attach()
    scene.harm(harm, "attachments/*")
    backup = json.loads(scene.backup())
    assert "lacks 1 attachment" in backup["notice"] and backup["lacks"][0]["name"] == "paper.txt"
    # An earlier release put the damaged file into the backup.
    earlier = {**backup, "lacks": [], "attachments": {digest: "AAAA"}}
    for content in (backup, earlier):
        restored = scene.store.restore(json.dumps(content).encode())
        assert restored.backup(HOST).entries()[-1].event == ev.Recovered(files=(digest,))
        assert restored.id not in scene.store.damaged


@pytest.mark.parametrize("file", ["log.jsonl", "people.json", "datasets/*.json", "attachments/*"])
def test_the_report_command_names_damage_and_changes_nothing(scene, tmp_path, file):
    scene.attach()
    scene.harm(CUTS["halved"], file)
    before, output = on_disk(scene.folder), tmp_path / "record.html"
    result = CliRunner().invoke(cli, ["report", str(scene.folder), "-o", str(output)])
    assert result.exit_code == 1 and "missing" in result.output and "host's page" in result.output
    assert on_disk(scene.folder) == before and not output.exists()


def test_a_folder_can_be_read_while_it_is_written(scene):
    def write():
        for number in range(12):
            expert = scene.meeting.invite(f"Fictional{number}")
            scene.meeting.lead(discussion.write_note("prepare", "A note."))
            scene.attach()
            scene.meeting.lead(dossier.remove_item(next(iter(scene.meeting.state.dossier.items))))
            scene.meeting.lead(panel.erase_expert(expert))

    writer = threading.Thread(target=write)
    writer.start()
    try:
        while writer.is_alive():
            assert read_session(scene.folder).quantities
    finally:
        writer.join()


@pytest.mark.soak
@pytest.mark.parametrize("marked", [True, False])
@pytest.mark.parametrize(
    "prepare",
    [Meeting.prepared, Related.in_every_way, lambda store: Seeded.under(store, "IDEA")],
)
def test_whatever_is_lost_every_seat_has_a_view_and_there_is_a_record(
    store, tmp_path, prepare, marked
):
    meeting = prepare(store).until("record")
    last = meeting.state.seq
    for seq in range(2 + marked, last, 2):
        for lost in ([seq], range(seq, last + marked)):
            shutil.copytree(store.path, copy := tmp_path / "copy")
            scene = Scene(Store(copy), meeting)
            if not marked:
                scene.as_format_1()
            scene.lose(*lost)
            assert scene.restart()
            recovered = scene.recover()
            for seat in (*STANDING, *recovered.state.present):
                recovered.view(seat)
            assert record(recovered.session()).sections
            scene.store.close()
            shutil.rmtree(copy)


@pytest.mark.parametrize("protocol", ["Delphi, by survey", "IDEA"])
def test_a_result_is_set_aside_when_an_answer_behind_it_is_lost(store, protocol):
    scene = Scene(store, Seeded.under(store, protocol, truths=()).until("record"))
    scene.lose(scene.entries(ev.Answered)[0].seq)
    assert "It will be withdrawn" in scene.restart()
    (findings,) = scene.recover().session().quantities
    assert (len(findings.statements), findings.result) == (2, None)
    scene.store.close()
