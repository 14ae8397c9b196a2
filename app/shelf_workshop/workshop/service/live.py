"""An open workshop: the one place where commands become events and state becomes views."""

import hashlib
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from elicitation_core.errors import DamagedError, InputError, StaleEditError
from elicitation_core.model import Model
from elicitation_core.survival.selection import Analysis
from shelf_workshop.workshop import events as ev
from shelf_workshop.workshop.commands import panel
from shelf_workshop.workshop.commands.base import Command, Context
from shelf_workshop.workshop.meeting.beliefs import beliefs_of
from shelf_workshop.workshop.meeting.dossier import Attachment
from shelf_workshop.workshop.meeting.later_cuts import OnCut
from shelf_workshop.workshop.meeting.seats import TEAM, Role, Seat
from shelf_workshop.workshop.privacy import addenda
from shelf_workshop.workshop.privacy.anonymity import PossibleName
from shelf_workshop.workshop.privacy.circulation import circulate, doubts
from shelf_workshop.workshop.privacy.dossier_text import dossier_secrecy
from shelf_workshop.workshop.privacy.erased import PastErasure
from shelf_workshop.workshop.privacy.erasure import Erasure, Preview
from shelf_workshop.workshop.privacy.secrecy import Secrecy
from shelf_workshop.workshop.privacy.session import Session
from shelf_workshop.workshop.privacy.template import Template
from shelf_workshop.workshop.privacy.views import View
from shelf_workshop.workshop.privacy.visibility import SharedView, shared_view, view_for
from shelf_workshop.workshop.queries import modelling
from shelf_workshop.workshop.queries.curve_set import CurveSet, curve_set, omissions_of, recorded
from shelf_workshop.workshop.queries.decisions import DraftCache
from shelf_workshop.workshop.queries.scores import Panel
from shelf_workshop.workshop.questions.asking import Statement
from shelf_workshop.workshop.questions.datasets import Dataset
from shelf_workshop.workshop.state import progress
from shelf_workshop.workshop.state.fold import apply
from shelf_workshop.workshop.state.state import State
from shelf_workshop.workshop.storage import disk, erasing
from shelf_workshop.workshop.storage.drafts import Drafts
from shelf_workshop.workshop.storage.folder import DRAFTS, Backup, Folder


class NoAccessError(InputError):
    """The seat's link has ended, or the seat is not allowed this."""


def now() -> datetime:
    """Return the local time, to the second."""
    return datetime.now().astimezone().replace(microsecond=0)


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def circulated_curves(state: State, session: Session, analyses: modelling.Analyses) -> CurveSet:
    """Return the appraisal's curves, labelled in the session's words and on its addendum's data."""
    addendum = session.addendum
    cuts = state.later_cuts.values()
    later = next(cut for cut in cuts if cut.number == addendum.number) if addendum else None
    quantities = list(session.quantities)
    if addendum:
        compared = addendum.compared(quantities)
        quantities = [on_cut.findings(f) for f, on_cut in compared if on_cut.is_modelled]
    sources = {findings.quantity.id: findings.evidence for findings in session.quantities}
    results = {f.quantity.id: f for f in quantities if f.quantity.survival and not f.superseded}
    selections = {k: each for k, each in recorded(state, later).items() if k.quantity in results}
    # The life table's name is in the original evidence.
    labels = {q: f.model_copy(update={"evidence": sources[q]}) for q, f in results.items()}
    trials = {digest: source.name for digest, source in session.datasets.items()}
    among = curve_set(state, analyses, selections, later, labels, trials)
    omitted = [
        each for findings in results.values() for each in omissions_of(state, findings, later)
    ]
    return replace(
        among,
        beliefs=beliefs_of(session.quantities, session.relations),
        omissions=[*omitted, *among.omissions],
        indirect_names={each.id: each.name for each in session.indirect_comparators},
        base_case=modelling.base_case_analysis(state, later),
        no_life_table=(addendum or session).no_life_table,
        cut=f"Later cut {addendum.number}: {addendum.name}" if addendum else "",
    )


def house_style(state: State, suffix: str, read: Callable[[str], bytes]) -> bytes | None:
    """Return the stored house style for files with this suffix, if there is one."""
    file = next(
        (file for styled, file in state.reporting.house_styles.items() if styled == suffix), None
    )
    try:
        return read(file.digest) if file else None
    except DamagedError:
        raise DamagedError(
            "The house style's file is missing or damaged. The team can upload it again, or remove "
            "it, under “Export”."
        ) from None


@contextmanager
def _finishing() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"An erasure has been saved, but the server could not replace the old files "
            f"({error.strerror}). Nothing else can be saved until it has. Try again, or restart "
            "the app."
        ) from error


class Copies:
    """The other copies of a workshop, as restored from its backups. On its own it has none."""

    def folders(self, workshop: "Workshop") -> list[str]:
        """Return the names of the other copies' folders."""
        return []

    def repeat_erasures(self, workshop: "Workshop") -> None:
        """Repeat in the other copies what has been erased from this one."""


class Workshop:
    """An open workshop, safe to use from many threads. `on_change` is called after every event.

    Copies that were restored from its backups have the same `origin`.
    `removals` counts the times that words or data have gone for good, and with them any copies.
    """

    def __init__(
        self,
        path: Path,
        on_change: Callable[[str], None] = lambda _: None,
        copies: Copies | None = None,
    ) -> None:
        self.id, self.path = path.name, path
        self.copies = copies or Copies()
        self._folder = Folder(path)
        with _finishing():
            erasing.finish(self._folder)
        self._unfinished: Erasure | None = None
        self._log, self.state = self._folder.open()
        self.origin = self._log.entries[0].command
        self.drafts = Drafts(path / DRAFTS)
        self.lock = threading.RLock()
        self.removals = 0
        self._on_change = on_change
        self._views: dict[str, View] = {}
        # Cached hashes by `id(model)`, which is safe because `_views` keeps those models alive.
        self._digests: dict[int, str] = {}
        self._room: SharedView | None = None
        self._addenda: dict[str, Session] = {}
        self.models = DraftCache()

    def role(self, seat: Seat, *allowed: Role) -> Role:
        """Return a seat's role, refusing an ended link or a role that is not `allowed`."""
        role = self.state.role(seat)
        if role is None:
            raise NoAccessError("This link no longer works. Ask the facilitator for a new one.")
        if allowed and role not in allowed:
            raise NoAccessError(f"Only the {' or '.join(allowed)} can do that.")
        return role

    def view(self, seat: Seat) -> tuple[View, int]:
        """Return what the seat may see, and the version of the workshop that it shows."""
        with self.lock:
            role = self.role(seat)
            if self._room is None or not self._views:
                self._room = shared_view(self.state)
            if seat.id not in self._views:
                self._views[seat.id] = view_for(self.state, seat.id, role, self._room)
            return self._views[seat.id], self.state.seq

    def fingerprint(self, seat: Seat) -> str:
        """Return a hash of the seat's view. What the whole room sees is hashed just once."""
        with self.lock:
            view = self.view(seat)[0]
            shown = "".join(map(self._digest, view.findings.values()))
            return self._digest(view, exclude={"findings"}) + _hash(shown)

    def _digest(self, model: Model, exclude: set[str] | None = None) -> str:
        if id(model) not in self._digests:
            self._digests[id(model)] = _hash(model.model_dump_json(exclude=exclude))
        return self._digests[id(model)]

    def send(
        self,
        seat: Seat,
        command: Command,
        based_on: int | None = None,
        command_id: str | None = None,
        practice: bool = False,
    ) -> None:
        """Carry out a command, returning once it is on disk. A repeated id does nothing."""
        with self.lock:
            self._finish_erasure()
            state = self.state
            role = self.role(seat, *command.roles)
            if command_id in state.commands:
                return
            if practice := practice and not command.whole_workshop:
                state = self.practice_state()
            context = Context(state, seat.id, role, self._folder.attachment, self.models)
            event = command.decide(context)
            based_on = state.seq if based_on is None else based_on
            if any(state.versions.get(subject, 0) > based_on for subject in event.subjects):
                raise StaleEditError(
                    "Not saved: this was changed elsewhere a moment ago. Check the latest "
                    "version, then try again if you still want your change."
                )
            entry = ev.Entry(
                seq=state.seq + 1,
                command=command_id or uuid.uuid4().hex,
                based_on=based_on,
                at=now(),
                by=seat.id,
                practice=practice,
                event=event,
            )
            try:
                with disk.saving():
                    if context.erasure:
                        self._erase(entry, context.erasure)
                    else:
                        self._commit(entry, context)
            finally:
                self._forget_views()
                self.drafts.write()
            if panel.shows_return(state, seat.id, event):
                self.send(seat, panel.mark_back(seat.id))
        self._on_change(self.id)
        if context.erasure and context.erasure.words:
            self.copies.repeat_erasures(self)

    def _forget_views(self) -> None:
        self._views.clear()
        self._digests.clear()
        self._addenda.clear()

    def practice_state(self) -> State:
        """Return the state of the practice exercise, refusing if the meeting is not at it."""
        if (practice := self.state.current_practice) is None:
            raise InputError("The practice exercise is over.")
        return practice

    def _commit(self, entry: ev.Entry, context: Context) -> None:
        folder, state = self._folder, self.state
        held = {*state.data, *state.dossier.attachments}
        # What an entry refers to is written before it, and removed only after it.
        added = {seat: person for seat, person in context.people.items() if person}
        if added:
            folder.save_people(state.people | added)
        for dataset in context.datasets:
            folder.save_dataset(dataset)
        for content in context.files.values():
            folder.save_attachment(content)
        self._log.append(entry)
        datasets = {dataset.digest: dataset for dataset in context.datasets}
        state.attach(state.people | added, state.data | datasets)
        apply(state, entry)
        if gone := context.people.keys() - added.keys():
            remaining = {seat: p for seat, p in state.people.items() if seat not in gone}
            state.attach(remaining, state.data)
            folder.save_people(state.people)
        if entry.event.consequences.frees_files:
            state.attach(state.people, {digest: state.data[digest] for digest in state.needed_data})
            needed = {*state.data, *state.attachments}
            self.removals += bool(held - needed)
            folder.keep_only(needed)

    def _erase(self, entry: ev.Entry, erasure: Erasure) -> None:
        state = self.state
        entries, people, datasets = erasure.applied(self._log.entries, state)
        erasing.commit(
            self._folder,
            [*entries, entry],
            people,
            [dataset for dataset in datasets if dataset.digest not in state.data],
            self.drafts.after_erasing(erasure.change, erasure.expert),
            # One that is being repeated from another copy is already remembered.
            PastErasure.of(erasure, entry, state) if erasure.words else None,
        )
        self._unfinished = erasure
        self._finish_erasure()

    def _finish_erasure(self) -> None:
        """Complete any erasure that has been committed. Nothing else may be saved until then."""
        if (erasure := self._unfinished) is None:
            return
        with _finishing():
            with self.drafts.erasing(erasure.change, erasure.expert):
                erasing.finish(self._folder)
                self._log, self.state = self._folder.open()
                self._folder.keep_only({*self.state.data, *self.state.attachments})
            self._unfinished, self.models = None, DraftCache()
            self._forget_views()
            self.removals += 1
        self.tidy()

    def tidy(self) -> None:
        """Delete what a crash left behind, and update the spare copies of the files."""
        with self.lock:
            for who, expert in self.state.experts.items():
                if expert.erased:
                    self.drafts.discard(who)
            self.drafts.write()
            self.drafts.flush()
            # A full disk must not keep a workshop from being read.
            with suppress(OSError, InputError):
                self._folder.tidy(self._log.entries, self.state)

    def attachment(self, seat: Seat, digest: str) -> tuple[Attachment, bytes]:
        """Return an attachment and its content, provided that the seat's own view has it."""
        with self.lock:
            self.role(seat, "expert", *TEAM)
            for attachment in self.view(seat)[0].attachments:
                if attachment.digest == digest:
                    return attachment, self._folder.attachment(digest)
        raise NoAccessError("Your link does not give access to this file.")

    def house_style(self, seat: Seat, suffix: str) -> bytes | None:
        """Return the stored design template for documents with this suffix, if there is one.

        It is only for making documents, and is never offered as a download.
        """
        with self.lock:
            self.role(seat)
            return house_style(self.state, suffix, self._folder.attachment)

    def dataset(self, seat: Seat, digest: str) -> Dataset:
        """Return a dataset's patient-level data, for the facilitator."""
        with self.lock:
            self.role(seat, "facilitator")
            if digest not in self.state.data:
                raise InputError("There are no such data.")
            return self.state.needed_data[digest].named(self.state.data[digest])

    def statements_by_name(self, seat: Seat, quantity: str) -> dict[str, Statement]:
        """Return each expert's current statement about a quantity, by name, for the team."""
        with self.lock:
            self.role(seat, *TEAM)
            elicitation, people = self.state.elicitations[quantity], self.state.people
            statements = {}
            for who in self.state.experts:
                if who in people and (statement := elicitation.history(who).statement):
                    statements[people[who].name] = statement
            return statements

    def panel(self, seat: Seat) -> Panel:
        """Return the judgements by name with the seeds' true values, for scoring the experts."""
        with self.lock:
            self.role(seat, *TEAM)
            if self.state.rule is None and self.state.protocol.aggregation != "rio":
                raise InputError("Record the aggregation rule before you look at any scores.")
            return Panel.of(self.state, by_name=True)

    def session(self, seat: Seat) -> Session:
        """Return the workshop in the form that is circulated, with no name tied to a letter."""
        with self.lock:
            self.role(seat, "host", *TEAM)
            return circulate(self.state)

    def record(self, seat: Seat) -> Session:
        """Return the session to the team, or to an expert once the draft has been sent to them."""
        with self.lock:
            if self.role(seat) == "expert" and progress.draft_is_open_to(self.state, seat.id):
                return circulate(self.state)
            return self.session(seat)

    def secrecy(self, seat: Seat) -> Secrecy | None:
        """Return the rule for what is confidential in the dossier, or None if nothing is."""
        with self.lock:
            self.role(seat)
            return dossier_secrecy(self.state)

    def addendum(self, seat: Seat, cut: str) -> Session:
        """Return the session with a later cut's addendum."""
        with self.lock:
            self.role(seat, "host", *TEAM)
            if cut not in self._addenda:
                self._addenda[cut] = addenda.with_addendum(self.state, cut)
            return self._addenda[cut]

    def analysis(
        self,
        seat: Seat,
        quantity: str,
        view: int,
        settings: modelling.Settings,
        on: OnCut | None = None,
    ) -> tuple[Analysis, str]:
        """Return a result's survival analysis, and a fingerprint of what it depends on.

        The analysis does its slow work later, outside the lock.
        """
        with self.lock:
            self.role(seat, *TEAM)
            found = self.models.analyses.get(self.state, quantity, view, settings, on)
            return found, modelling.full_basis(self.state, self.state.elicitations[quantity])

    def curve_set(self, seat: Seat, cut: str = "") -> CurveSet:
        """Return all the survival curves to export. They are sampled later, outside the lock."""
        with self.lock:
            self.role(seat, *TEAM)
            session = self.addendum(seat, cut) if cut else self.session(seat)
            return circulated_curves(self.state, session, self.models.analyses)

    def doubts(self, seat: Seat, cut: str = "") -> list[PossibleName]:
        """Return the words that may name an expert, in the record or in a later cut's addendum."""
        with self.lock:
            self.role(seat, *TEAM)
            return addenda.doubts(self.state, cut) if cut else doubts(self.state)

    def preview(self, seat: Seat, erasure: Callable[[State], Erasure]) -> Preview:
        """Return what erasing a person, or striking out words, would change."""
        with self.lock:
            self.role(seat, "facilitator")
            preview = erasure(self.state).preview(self.state, self._folder.attachment)
        return preview.model_copy(update={"copies": tuple(self.copies.folders(self))})

    def template(self, seat: Seat) -> Template:
        """Return the parts of the workshop that the host may copy to a new one."""
        with self.lock:
            self.role(seat, "host")
            return Template.of(self.state)

    def backup(self, seat: Seat) -> Backup:
        """Return the complete, confidential backup."""
        with self.lock:
            self.role(seat, "host", "facilitator")
            return self._folder.backup(self._log.entries, self.state)
