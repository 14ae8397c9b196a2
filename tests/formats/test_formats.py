"""What any release stored opens whole, and what a later one stored is refused."""

import json
import shutil
from collections import Counter

import pytest

from elicitation_core import InputError
from shelf_workshop.presentation import departures
from shelf_workshop.workshop.commands import discussion, panel
from shelf_workshop.workshop.events import FORMAT
from shelf_workshop.workshop.meeting.seats import HOST
from shelf_workshop.workshop.service.live import Workshop
from shelf_workshop.workshop.service.store import Store, read_session
from shelf_workshop.workshop.storage import migration
from tests.formats.freeze import FOLDER
from tests.meeting import Meeting, as_text

# The detours are format 1's faults: a round imported again, and an answer given after going back.
EXAMPLES = [*(f"format-{version}" for version in range(1, FORMAT + 1)), "format-1-detours"]
# A release may work these out afresh.
DERIVED = {"software", "format", "evidence", "facts", "checksum", "basis", "has_constant_k"}
# A later format holds these in another shape. They are checked on their own.
RESHAPED = {"curve", "round"}
# Format 1 stored each departure as a sentence. These have been reworded since.
REWORDED = {
    "1 expert had not finished this round.": "One expert had not finished this round when the "
    "meeting moved on.",
    "4 experts had not finished this round.": "Four experts had not finished this round when the "
    "meeting moved on.",
    "3 experts had not finished the lessons.": "Three experts had not finished the training "
    "when the meeting moved on.",
    "4 experts had not finished the lessons.": "Four experts had not finished the training "
    "when the meeting moved on.",
    "A first-round answer for “Uptake” was given after a reveal.": "A first-round answer for "
    "“Uptake” was given after other experts' answers had been shared.",
    "For “Uptake”, 1 judgement came from a file, unchallenged.": "For “Uptake”, the facilitator "
    "imported one judgement from a file, without the usual checks.",
    "For “Uptake”, 6 judgements came from a file, unchallenged.": "For “Uptake”, the facilitator "
    "imported six judgements from a file, without the usual checks.",
    "The meeting went on without an expert.": "The meeting continued while one expert was absent.",
    "The quantity was closed without every expert's acceptance.": "A distribution was adopted "
    "although not every expert had accepted it.",
    "The results had been computed, but were set aside.": "The aggregated distributions were "
    "discarded after they had been computed.",
    "The rule for aggregating was changed after scores could be seen. It had been: equal-weight "
    "linear pool.": "The method of aggregation was changed after the scores could be seen. The "
    "original method was “Equal-weight linear pool”.",
    "Words were struck out of 4 passages of free text.": "Words were deleted from four passages of "
    "free text.",
}


def assert_holds(opened, stored, unchecked=frozenset()):
    """Everything that was stored is still there, whatever has been added since."""
    if isinstance(stored, dict) and stored.get("type") == "dataset_added":
        assert_holds(opened["datasets"], [stored["dataset"]])
    elif isinstance(stored, dict) and stored.get("type") == "dataset_removed":
        assert opened["digests"] == [stored["digest"]]
    elif isinstance(stored, dict) and "choice" in stored and "choices" in opened:
        # An event once held a single choice of models, and now holds several.
        (only,) = opened["choices"]
        assert_holds({"type": opened["type"], "cut": opened.get("cut"), **only}, stored, unchecked)
    elif isinstance(stored, dict):
        for key in stored.keys() - DERIVED - unchecked:
            assert_holds(opened[key], stored[key], unchecked)
    elif isinstance(stored, list):
        for pair in zip(opened, stored, strict=True):
            assert_holds(*pair, unchecked)
    else:
        assert opened == (pytest.approx(stored, rel=1e-12) if type(stored) is float else stored)


def counted_in_format_1(history):
    """The answer that was written last, unless that was after the result."""
    timely = [answer for answer in history["versions"] if answer["timing"] != "after_result"]
    return timely[-1]["statement"] if timely and not timely[-1]["withdrawn"] else None


def assert_whole(session, stored):
    """`stored` is a session.json as its release wrote it."""
    found = session.model_dump(mode="json")
    assert session.format == FORMAT
    if stored["format"] > 1:
        return assert_holds(found, stored)
    reshaped = {"answers", "responses", "departures", "timings", "panel", "unnamed", "enquiries"}
    if stored["approval"]["sent"] is None:
        reshaped.add("version")
    assert_holds(found, stored, reshaped | {"assurance"})
    assert [c.text for c in session.assurance] == [c["text"] for c in stored["assurance"]]
    assert found["panel"] == (stored["panel"] if stored["finished"] else [])
    # An answer that was typed after going back now counts as the revision that it was.
    told = Counter(REWORDED.get(d["what"], d["what"]) for d in stored["departures"])
    told.subtract(REWORDED.get(what, what) for what in map(departures.worded, session.departures))
    assert all(n == 0 or (n == 1 and "had been shared" in what) for what, n in told.items())
    assert [t.minutes for t in session.timings] == [t["minutes"] for t in stored["timings"]]
    text = as_text(session)
    for findings, old in zip(session.quantities, stored["quantities"], strict=True):
        standing = {who: said.model_dump(mode="json") for who, said in findings.statements.items()}
        assert standing == {
            who: said for who, h in old["answers"].items() if (said := counted_in_format_1(h))
        }
        reasons = [a["rationale"] for h in old["answers"].values() for a in h["versions"]]
        for attempt, before in zip(findings.attempts, old["attempts"], strict=True):
            responses = before["responses"].values()
            assert attempt.responses.accepted == sum(said["accepts"] for said in responses)
            reasons += [said["comment"] for said in responses]
        assert [reason for reason in reasons if reason not in text] == []
    return None


@pytest.mark.parametrize("example", EXAMPLES)
def test_the_example_of_each_format_opens_whole(example, tmp_path):
    shutil.unpack_archive(FOLDER / f"{example}.zip", tmp_path)
    store = Store(tmp_path)
    assert store.workshops and not store.damaged
    for name, workshop in dict(store.workshops).items():
        backup, session = (tmp_path / f"{name}.{kind}.json" for kind in ("backup", "session"))
        restored, stored = store.restore(backup.read_bytes()), json.loads(backup.read_bytes())
        for opened in (workshop, restored):
            unchecked = RESHAPED if stored["format"] == 1 else set()
            assert_holds(opened.backup(HOST).model_dump(mode="json"), stored, unchecked)
        for found in (workshop.session(HOST), restored.session(HOST), read_session(session)):
            assert_whole(found, json.loads(session.read_bytes()))
    store.close()


def test_the_released_example_session_opens_whole():
    path = FOLDER / "example-format-1.json"
    session = read_session(path)
    assert_whole(session, json.loads(path.read_bytes()))
    assert session.approval.approved == 4


def test_a_workshop_of_format_1_can_be_carried_on(tmp_path):
    shutil.unpack_archive(FOLDER / "format-1-detours.zip", tmp_path)
    store = Store(tmp_path)
    meeting = next(Meeting(w) for w in store.workshops.values() if w.state.reporting.draft_sent)
    meeting.lead(discussion.write_note("record", "A year later."))
    reopened = Workshop(tmp_path / meeting.workshop.id).session(HOST)
    assert reopened == meeting.session()
    assert (reopened.approval.approved, reopened.approval.lapsed) == (0, 3)
    store.close()


@pytest.mark.parametrize("example", ["format-1", "format-2"])
def test_an_approved_workshop_is_carried_on_in_a_log_of_mixed_formats(example, tmp_path):
    shutil.unpack_archive(FOLDER / f"{example}.zip", tmp_path)
    store = Store(tmp_path)
    meeting = next(Meeting(w) for w in store.workshops.values() if w.state.reporting.draft_sent)
    folder = tmp_path / meeting.workshop.id
    written = (folder / "log.jsonl").read_bytes()
    stored = json.loads((tmp_path / f"{meeting.workshop.id}.session.json").read_bytes())["approval"]
    assert stored["approved"] > 0

    meeting.lead(panel.change_link("screen", active=True))
    log = (folder / "log.jsonl").read_bytes()
    assert log.startswith(written) and json.loads(log[len(written) :])["format"] == FORMAT
    restored = store.restore(meeting.workshop.backup(HOST).model_dump_json().encode())
    for opened in (Workshop(folder), restored):
        assert {entry.format for entry in opened.backup(HOST).entries()} == {FORMAT}
        assert opened.session(HOST).approval.approved == stored["approved"]

    meeting.lead(discussion.write_note("record", "A year later."))
    approval = Workshop(folder).session(HOST).approval
    assert (approval.approved, approval.lapsed) == (0, stored["approved"] + stored["lapsed"])
    store.close()


@pytest.mark.parametrize(
    "concluded", ["proposed", "aggregated", "seeds_revealed", "record_reviewed"]
)
def test_an_old_import_respects_kept_answers_unless_something_was_concluded_after_it(concluded):
    kinds = ["imported", concluded, "imported", "moved"]
    stored = [{"format": 2, "event": {"type": kind}} for kind in kinds]
    # What is concluded after the upgrade rests on the upgraded import, and must not undo it.
    stored.append({"format": 3, "event": {"type": concluded}})
    upgraded = migration.upgraded_log(stored)
    assert [n for n, entry in enumerate(upgraded) if entry["event"].get("respects_kept")] == [2]
    assert stored[2] == {"format": 2, "event": {"type": "imported"}}


@pytest.mark.parametrize("version", range(1, FORMAT))
def test_an_old_entry_without_its_event_is_reported_as_damage(version):
    with pytest.raises(InputError, match=f"does not match format {version}"):
        migration.upgraded_log([{"seq": 1, "format": version}])


@pytest.mark.parametrize("kind", ["session", "backup"])
def test_a_file_from_a_newer_release_is_refused(kind, tmp_path):
    path = tmp_path / "newer.json"
    path.write_text(json.dumps({"kind": f"shelf-workshop {kind}", "format": FORMAT + 1, "new": 1}))
    with pytest.raises(InputError, match=r"written by a newer release .* Upgrade"):
        read_session(path)
