"""Finding what is wrong with a workshop's folder, and rebuilding it from all that can be read."""

import json
import re
import secrets
from collections.abc import Container, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from elicitation_core.errors import DamagedError, InputError
from elicitation_core.numbers import count, listed
from shelf_workshop.workshop import events as ev
from shelf_workshop.workshop.meeting.dossier import Attachment
from shelf_workshop.workshop.meeting.seats import FEWEST_EXPERTS, Person
from shelf_workshop.workshop.questions.datasets import Dataset
from shelf_workshop.workshop.state.fold import apply, replay
from shelf_workshop.workshop.state.state import State
from shelf_workshop.workshop.storage import disk, lines, migration
from shelf_workshop.workshop.storage.folder import LOG, PEOPLE, Folder, load_dataset
from shelf_workshop.workshop.storage.gaps import by_host, replayable, showable, unsupported_results
from shelf_workshop.workshop.storage.log import Log, Scan
from shelf_workshop.workshop.storage.mark import HighWaterMark

_PRECAUTIONS: dict[ev.InDoubt, str] = {
    "links": "A lost log entry may have revoked a link, so every link will be replaced. The "
    "facilitator must send out the new ones.",
    "groups": "A lost log entry may have changed the groups, so no expert will see another's "
    "answers until the facilitator has checked them.",
    "names": "A lost log entry may have marked a word as an expert's name, so all words that could "
    "be names will be hidden until the facilitator has checked them again.",
    "confidentiality": "A confidential marking may have been lost, so every trial, quantity and "
    "later data cut will be marked as confidential, and all free text will be withheld from the "
    "redacted files. The facilitator can then unmark whatever is public.",
}


class Damage(NamedTuple):
    """What the host is told: each fault, with what a recovery would do about it."""

    title: str
    faults: tuple[str, ...]
    recoverable: bool = True
    # Whether something is missing that a backup could supply.
    wants_backup: bool = True


@dataclass
class RecoverySources:
    """What a backup, or another workshop, can give in place of files that are gone.

    A backup gives no entries or declarations, since they may hold words erased since it was made.
    """

    datasets: dict[str, Dataset] = field(default_factory=dict)
    attachments: dict[str, bytes] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)


def diagnose(folder: Folder, supplies: RecoverySources, refusal: InputError) -> Damage:
    """Return the faults of a workshop folder that failed to open, and if it can be recovered."""
    if isinstance(refusal, DamagedError):
        try:
            damage = Recovery(folder, supplies).damage
            return damage if damage.faults else damage._replace(faults=(str(refusal),))
        except InputError as error:
            refusal = error
    return Damage("", (str(refusal),), recoverable=False)


def attachment_faults(
    lost: Mapping[str, Attachment], supplied: Container[str] = ()
) -> tuple[str, ...]:
    """Describe each lost attachment for the host. A backup has those that are `supplied`."""
    faults = []
    for digest, attachment in lost.items():
        if digest in supplied:
            remedy = "The backup has it."
        else:
            remedy = (
                "Unless you provide a backup that contains it, it will be removed from the "
                "workshop."
            )
        faults.append(f"The attachment “{attachment.name}” is missing or damaged. {remedy}")
    return tuple(faults)


class Recovery:
    """A plan for a folder that will not open. Nothing is written until `carry_out`."""

    def __init__(self, folder: Folder, supplies: RecoverySources) -> None:
        self._folder, self._supplies = folder, supplies
        self._mark = HighWaterMark(folder.path / LOG)
        self._faults: list[str] = []
        self._originals = [folder.path / LOG]
        self._datasets: dict[str, Dataset] = {}
        self._mended: list[Dataset] = []
        self._gone: set[str] = set()
        log, gaps, open_ended = self._read_log()
        self._entries = self._fit_together(log, gaps)
        dropped = [old.event for old, new in zip(log, self._entries, strict=True) if old is not new]
        lost = len(gaps) + len(dropped)
        state = replay(self._entries)
        if dropped:
            self._faults.append(
                f"Other log entries depend on what is missing, so {lost:,} will be lost in all."
            )
        state.attach({}, self._datasets)
        for event in unsupported_results(state) if gaps else ():
            self._add(state, event)
            self._faults.append(
                "A result is based on an answer that has been lost. It will be withdrawn, and "
                "must be agreed or computed again."
            )
        is_unsure = open_ended or bool(gaps and not self._mark.vouches_for(gaps))
        self._people, declarations = self._read_people(state, is_unsure)
        in_doubt: tuple[ev.InDoubt, ...] = ()
        if is_unsure:
            in_doubt = _all_that_is_in_doubt(state, lost, open_ended)
        elif lost and _may_have_lost_an_inherited_mark(state, dropped):
            in_doubt = ("confidentiality",)
        self._faults += (_PRECAUTIONS[doubt] for doubt in in_doubt)
        files = folder.lost_attachments(state.attachments)
        self._faults += attachment_faults(files, supplies.attachments)
        self._originals += map(folder.attachment_path, files)
        self._attachments = [supplies.attachments[d] for d in files if d in supplies.attachments]
        noted = ev.Recovered(
            entries=lost,
            open_ended=open_ended,
            declarations=declarations,
            files=tuple(digest for digest in files if digest not in supplies.attachments),
            in_doubt=in_doubt,
            # Random, since there is no telling how many links the lost entries issued.
            generation=secrets.randbits(48) if "links" in in_doubt else 0,
        )
        self._add(state, noted)
        self._in_use = {*state.needed_data, *state.attachments}
        wants_backup = bool(noted.files or declarations or self._gone)
        self.damage = Damage(state.details.title, tuple(self._faults), True, wants_backup)

    def carry_out(self) -> None:
        """Set the damaged files aside, and write the recovered ones in their place."""
        folder = self._folder
        # Files that only lost entries referred to are kept with the originals too.
        unused = [
            path
            for path in [*folder.path.glob("datasets/*.json"), *folder.path.glob("attachments/*")]
            if path.stem not in self._in_use and path.is_file()
        ]
        originals = [*self._originals, folder.path / PEOPLE, *unused]
        folder.keep_damaged([*originals, *map(disk.spare, originals), self._mark.path])
        for dataset in self._mended:
            folder.save_dataset(dataset)
        for content in self._attachments:
            folder.save_attachment(content)
        # The log comes before the people, so that no crash can hide that names were lost.
        Log.write(folder.path / LOG, self._entries)
        folder.save_people(self._people)
        folder.keep_only(self._in_use)

    def _add(self, state: State, event: ev.Event) -> None:
        self._entries.append(by_host(len(self._entries) + 1, event))
        apply(state, self._entries[-1])

    def _read_log(self) -> tuple[list[ev.Entry], set[int], bool]:
        """Return the log with `Lost` in its gaps, their numbers, and whether its end is unknown."""
        path = self._folder.path / LOG
        mark, content = self._mark, disk.remains(path)
        scan, acknowledged = Scan.of(content, LOG), mark.read()
        found: dict[int, migration.Data] = {}
        for copy in (content, disk.remains(disk.spare(path)), disk.remains(mark.path)):
            for data in lines.intact(copy, LOG):
                found.setdefault(data["seq"], data)
        if 1 not in found:
            raise DamagedError(
                "The start of the workshop's log is missing, so the rest cannot be read. Restore "
                "the workshop from a backup."
            )
        numbers = range(1, max(*found, acknowledged or 0) + 1)
        log, gaps = self._with_gaps_held(found, numbers)
        last = scan.found[-1]["seq"] if scan.found else 0
        open_ended = scan.ends_badly(acknowledged) and (acknowledged is None or last >= len(log))
        unreadable = {*numbers} - {data["seq"] for data in scan.found}
        if copied := unreadable - gaps:
            self._faults.append(
                f"The log is missing {_numbered(copied)} of {len(log):,}. An intact copy was "
                "found, and will be put back."
            )
        if gaps:
            self._faults.append(
                f"The log is missing {_numbered(gaps)} of {len(log):,}, made after "
                f"{log[min(gaps) - 1].at:%H:%M on %d %B %Y}. No copy is left."
            )
        if open_ended:
            self._faults.append("The end of the log is unreadable, so later entries may be lost.")
        if not unreadable and len(scan.found) > len(log):
            self._faults.append("The log repeats some entries. The first of each will be kept.")
        return log, gaps, open_ended

    @staticmethod
    def _with_gaps_held(
        found: Mapping[int, migration.Data], numbers: range
    ) -> tuple[list[ev.Entry], set[int]]:
        gaps, held = {*numbers} - found.keys(), list[migration.Data]()
        for seq in numbers:
            lost = by_host(seq, ev.Lost()).model_dump(mode="json") if seq in gaps else None
            held.append({**lost, "at": held[-1]["at"]} if lost else found[seq])
        return lines.as_entries(held, LOG), gaps

    def _fit_together(self, log: list[ev.Entry], gaps: set[int]) -> list[ev.Entry]:
        """Find each dataset that the log needs, and drop the entries that cannot stand."""
        entries = replayable(log, gaps)
        state, gone = replay(entries), self._gone
        later = {facts.digest for cut in state.later_cuts.values() for facts in cut.datasets}
        for digest, facts in state.needed_data.items():
            path = self._folder.dataset_path(digest)
            if dataset := load_dataset(path, digest):
                self._datasets[digest] = dataset
                continue
            self._originals.append(path)
            fault = f"The patient-level data “{facts.name}” are missing or damaged. "
            copy = load_dataset(disk.spare(path), digest) or self._supplies.datasets.get(digest)
            if copy:
                self._datasets[digest] = copy
                self._mended.append(copy)
                fault += "An intact copy was found, and will be put back."
            else:
                gone.add(digest)
                loss = (
                    "this later cut will be lost, with the models chosen on it"
                    if digest in later - state.datasets.keys()
                    else "every quantity that uses them will be lost, with its judgements"
                )
                fault += (
                    "Provide a backup, or upload the same file with the same choices to a new "
                    f"workshop. Without these data, {loss}."
                )
            self._faults.append(fault)
        return showable(entries, self._datasets, gone) if gaps or gone else entries

    def _read_people(self, state: State, is_unsure: bool) -> tuple[dict[str, Person], int]:
        """Return the people, with stand-ins for any who are lost, and the number of stand-ins."""
        path = self._folder.path / PEOPLE
        try:
            people, is_sound = self._folder.people(), True
        except DamagedError:
            people, is_sound = _legible_people(path), False
        panel = [who for who, expert in state.experts.items() if not expert.erased]
        if not is_sound or any(who not in people for who in panel):
            people |= _legible_people(disk.spare(path))
            self._faults.append("The list of people is missing or damaged.")
        missing = [who for who in panel if who not in people]
        if is_sound and is_unsure and missing:
            # Only an erasure takes someone off a sound list.
            self._faults[-1] = f"The erasure of {count(len(missing), 'expert')} will be repeated."
            for who in missing:
                self._add(state, ev.ExpertErased(expert=who))
            missing = []
        elif missing:
            named = all(who in self._supplies.names for who in missing)
            self._faults[-1] += f" {count(len(missing), 'expert')} must declare again. " + (
                "The backup has their names."
                if named
                else "Their names are lost unless a backup has them. Until a name is entered "
                "again, it will not be hidden where it appears in notes."
            )
        elif not is_sound:
            self._faults[-1] += " Every expert's details were found, and will be put back."
        for number, who in enumerate(missing, 1):
            people[who] = Person(name=self._supplies.names.get(who, f"Unnamed-{number}"))
        erased = {who for who, expert in state.experts.items() if expert.erased}
        return {who: person for who, person in people.items() if who not in erased}, len(missing)


def _may_have_lost_an_inherited_mark(state: State, dropped: Iterable[ev.Event]) -> bool:
    """Return whether a quantity may have been confidential only through something that is lost."""
    # A marked quantity passes its mark to its earlier versions and its fellow shares.
    marked_and_gone = state.privacy.confidential - state.elicitations.keys() - state.datasets.keys()
    relations = (event.relation for event in dropped if isinstance(event, ev.RelationAdded))
    lost_shares = any(relation.kind == "shares" for relation in relations)
    return bool(marked_and_gone or (lost_shares and state.privacy.confidential))


def _all_that_is_in_doubt(state: State, lost: int, open_ended: bool) -> tuple[ev.InDoubt, ...]:
    """Return what may have been hidden by lost entries that could have been of any kind."""
    in_doubt: list[ev.InDoubt] = ["links", "confidentiality"]
    may_be_large = open_ended or len(state.experts) + lost >= 2 * FEWEST_EXPERTS
    if may_be_large and state.protocol.aggregation != "rio":
        in_doubt.append("groups")
    if False in (*state.privacy.settled.values(), *state.privacy.settled_later.values()):
        in_doubt.append("names")
    return tuple(in_doubt)


def _legible_people(path: Path) -> dict[str, Person]:
    text, people = disk.remains(path).decode(errors="surrogateescape"), {}
    for start in re.finditer(r'"(\w+)":\s*(?=\{)', text):
        with suppress(ValueError, RecursionError):
            end = json.JSONDecoder().raw_decode(text, start.end())[1]
            people[start[1]] = Person.model_validate_json(text[start.end() : end].encode())
    return people


def _numbered(seqs: Iterable[int]) -> str:
    """Return entries' numbers in words, such as “entries 3 and 7 to 9”."""
    ordered, runs = sorted(seqs), list[list[int]]()
    for seq in ordered:
        if runs and runs[-1][1] == seq - 1:
            runs[-1][1] = seq
        else:
            runs.append([seq, seq])
    spans = [f"{a:,}" if a == b else f"{a:,} to {b:,}" for a, b in runs]
    shown = spans if len(spans) <= 6 else [*spans[:6], "others"]
    return f"{'entry' if len(ordered) == 1 else 'entries'} {listed(shown)}"
