"""Taking a person, or some words, out of everything that a workshop stores."""

import html
import io
import re
import zipfile
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import PurePath

from charset_normalizer import from_bytes

from elicitation_core.errors import InputError
from elicitation_core.model import Model, Text
from shelf_workshop.workshop.events import Entry
from shelf_workshop.workshop.meeting.dossier import Attachment
from shelf_workshop.workshop.meeting.seats import Person
from shelf_workshop.workshop.privacy.anonymity import (
    Mask,
    Mention,
    PossibleName,
    key_of,
    replaced,
    unaccented,
    words_of,
)
from shelf_workshop.workshop.privacy.masking import name_mask
from shelf_workshop.workshop.questions.datasets import Dataset
from shelf_workshop.workshop.state.state import State
from shelf_workshop.workshop.texts import line
from shelf_workshop.workshop.words import Change, digest, passages, rewrite

STRUCK = "[struck out]"
_MOST_UNPACKED, _NEAR = 50 * 2**20, 8


class Preview(Model):
    """What an erasure would do. `changes` has each passage before and after.

    `files` are the attachments that hold the words, and `unread` those that cannot be searched.
    `copies` names the folders of the workshop's other copies, which the erasure reaches too.
    """

    changes: tuple[tuple[str, str], ...]
    doubts: tuple[PossibleName, ...]
    files: tuple[Attachment, ...]
    unread: tuple[Attachment, ...]
    copies: tuple[str, ...] = ()

    @property
    def digest(self) -> str:
        """A hash of the changes, which shows whether they are still those that were previewed."""
        return digest(self.model_dump_json(exclude={"copies"}))


@dataclass(frozen=True)
class Erasure:
    """A change that takes `words` out of people's text, except from the `spared` passages.

    `forgotten` holds keys that would hint at what was taken out.
    """

    change: Change
    mask: Mask | None = None
    expert: str | None = None
    forgotten: Collection[str] = field(default_factory=set)
    words: Collection[str] = ()
    spared: Collection[str] = ()

    @classmethod
    def of_expert(cls, state: State, expert: str) -> "Erasure":
        """Return an erasure that removes all an expert's current and former names from text."""
        names, others = state.people[expert].names, other_names(state, expert)
        mask = Mask(names, others, state.privacy.settled)
        return cls(mask, mask, expert, _keys(names) - _keys(others), words=names)

    @classmethod
    def of_words(cls, words: str, spared: Collection[str] = ()) -> "Erasure":
        """Return the erasure of these words, in any case or accents, outside `spared` passages."""
        parts = unaccented(line(words, "the words to strike out")).split()
        phrase = r"[\s_]+".join(map(re.escape, parts))
        pattern = re.compile(rf"(?<![^\W_]){phrase}(?![^\W_])", re.IGNORECASE)

        def strike(text: str) -> str:
            found = () if text in spared else pattern.finditer(unaccented(text))
            return replaced(text, (Mention(*match.span(), STRUCK) for match in found))

        return cls(cache(strike), words=[" ".join(parts)], spared=spared)

    def preview(self, state: State, read: Callable[[str], bytes]) -> Preview:
        """Return what the erasure would change. `read` gives an attachment's content."""
        people = [person for seat, person in state.people.items() if seat != self.expert]
        texts = list(dict.fromkeys([*state.privacy.passages, *passages([people, state.data])]))
        own = [c.attachment for c in state.dossier.comments.values() if c.expert == self.expert]
        files, unread = [], []
        for attachment in state.attachments.values():
            inside = _text_of(attachment, read)
            if attachment in own or (inside and self.change(inside) != inside):
                files.append(attachment)
            elif inside is None:
                unread.append(attachment)
        return Preview(
            changes=tuple((text, new) for text in texts if (new := self.change(text)) != text),
            doubts=tuple(self.mask.doubts(texts)) if self.mask else (),
            files=tuple(files),
            unread=tuple(unread),
        )

    def applied(
        self, entries: Sequence[Entry], state: State
    ) -> tuple[list[Entry], dict[str, Person], list[Dataset]]:
        """Return the log, the people and the datasets as they are after the erasure.

        A dataset is named by its hash, so the log follows any whose names have changed.
        """
        datasets = {old: rewrite(dataset, self.change) for old, dataset in state.data.items()}
        ids = {old: dataset.digest for old, dataset in datasets.items()}
        if len(set(ids.values())) < len(ids):
            raise InputError("That would make two datasets identical. Remove one of them first.")
        ids |= self._moved_doubts(state) | dict.fromkeys(self.forgotten, "")
        log = rewrite(list(entries), self.change)
        log = rewrite(log, lambda old: ids.get(old, old), (Text.IDENTIFIER,))
        people = {
            seat: rewrite(person, self.change)
            for seat, person in state.people.items()
            if seat != self.expert
        }
        return log, people, list(datasets.values())

    def _moved_doubts(self, state: State) -> dict[str, str]:
        """Return the new key of each word that was called ordinary and whose neighbours change."""
        mask, moved = name_mask(state), {}
        for text in state.privacy.passages:
            if (changed := self.change(text)) != text:
                kept = [doubt for doubt in mask.doubts([text]) if doubt.means_expert is False]
                later = mask.doubts([changed])
                for old in kept:
                    sides = (old.before[-_NEAR:], old.after[:_NEAR])
                    for new in (doubt for doubt in later if doubt.word == old.word):
                        if new.before[-_NEAR:] == sides[0] or new.after[:_NEAR] == sides[1]:
                            moved[old.here] = new.here
        return moved


def other_names(state: State, expert: str | None) -> list[str]:
    """Return the present and former names of everyone but this expert."""
    others = (person for seat, person in state.people.items() if seat != expert)
    return [name for person in others for name in person.names]


def _keys(names: Collection[str]) -> set[str]:
    words = (word for name in names for word in words_of(name))
    return {key_of(word, capital) for word in words for capital in (True, False)}


def _text_of(attachment: Attachment, read: Callable[[str], bytes]) -> str | None:
    """Return the words in a text or Office file, or None for a file that cannot be searched."""
    if attachment.is_picture:
        return None
    with suppress(InputError, zipfile.BadZipFile, RuntimeError):
        content = read(attachment.digest)
        if zipfile.is_zipfile(io.BytesIO(content)):
            return _office_text(zipfile.ZipFile(io.BytesIO(content)))
        if PurePath(attachment.name).suffix.lower() in (".txt", ".csv"):
            return str(from_bytes(content).best() or "") or None
    return None


def _office_text(archive: zipfile.ZipFile) -> str | None:
    parts = [part for part in archive.infolist() if part.filename.endswith(".xml")]
    if sum(part.file_size for part in parts) > _MOST_UNPACKED:
        return None
    markup = " ".join(archive.read(part).decode(errors="replace") for part in parts)
    # Authors, and the descriptions of pictures such as a logo.
    unseen = re.findall(r'(?:author|displayName|descr|title)="([^"]*)"', markup)
    # Word may split a name across runs, so only the tags of a run leave no space.
    joined = re.sub(r"</?(?:\w+:)?[rt](?: [^<>]*)?>|<(\w+:|)rPr>.{0,999}?</\1rPr>", "", markup)
    return html.unescape(" ".join([re.sub(r"(?:<[^<>]*>)+", " ", joined), *unseen]))
