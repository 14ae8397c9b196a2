"""Uploaded files, which stay in memory on any page until they are used or discarded."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from shelf_workshop.streamlit_internals import UploadedFile
from shelf_workshop.widgets import memory, text

T = TypeVar("T")


@dataclass(frozen=True)
class HeldFile:
    """An uploaded file. Its `id` is a hash, so uploading it again finds what was typed for it."""

    id: str
    name: str
    content: bytes = field(repr=False)
    _kept: dict[str, Any] = field(default_factory=dict, repr=False, compare=False)

    @classmethod
    def of(cls, upload: UploadedFile) -> "HeldFile":
        """Return an in-memory copy of an upload, identified by a hash of its name and content."""
        digest = hashlib.sha256(upload.name.encode())
        content = upload.getvalue()
        digest.update(content)
        return cls(digest.hexdigest()[:16], upload.name, content)

    def remembered(self, name: str, depends_on: object, work: Callable[[], T]) -> T:
        """Return the result of `work`, cached with this file until `depends_on` changes."""
        return memory.remembered(name, depends_on, work, self._kept)


@dataclass
class _Slot:
    """The files that one upload box holds. Raising its `edition` replaces the widget."""

    edition: int = 0
    files: dict[str, HeldFile] = field(default_factory=dict)
    # The files that the widget itself lists, by Streamlit's id. It forgets them when not drawn.
    listed: dict[str, HeldFile] = field(default_factory=dict)

    def take_out(self, file: HeldFile) -> None:
        """Remove a file from those that this upload box holds."""
        self.files.pop(file.id, None)


def _slot(name: str) -> _Slot:
    slot: _Slot = st.session_state.setdefault("uploads", {}).setdefault(name, _Slot())
    return slot


def one(name: str, label: str, megabytes: int) -> HeldFile | None:
    """Draw an upload box for one file, and return the latest file uploaded, or None."""
    return next(iter(_uploader(name, label, megabytes, many=False)), None)


def several(name: str, label: str, megabytes: int) -> list[HeldFile]:
    """Draw an upload box for several files, and return all that it holds so far."""
    return _uploader(name, label, megabytes, many=True)


def holds(*names: str) -> bool:
    """Return whether any of the named upload boxes holds a file."""
    return any(_slot(name).files for name in names)


def names(name: str) -> list[str]:
    """Return the names of the files that an upload box holds."""
    return [file.name for file in _slot(name).files.values()]


def held(name: str) -> HeldFile | None:
    """Return the file that an upload box for one file holds, without drawing the box."""
    return next(iter(_slot(name).files.values()), None)


def release(*names: str) -> None:
    """Empty the named upload boxes, and drop their files from memory."""
    for slot in map(_slot, names):
        slot.edition += 1
        slot.files, slot.listed = {}, {}


def _uploader(name: str, label: str, megabytes: int, many: bool) -> list[HeldFile]:
    slot = _slot(name)
    edition = slot.edition
    key = f"upload-{name}-{edition}"

    def changed() -> None:
        # A request sent just before `release` still lists the files, and would bring them back.
        if slot.edition != edition:
            return
        value = st.session_state[key] or []
        uploads = [u for u in (value if many else [value]) if isinstance(u, UploadedFile)]
        listed = {u.file_id: slot.listed.get(u.file_id) or HeldFile.of(u) for u in uploads}
        gone = slot.listed.values() if many or not listed else slot.files.values()
        dropped = {file.id for file in gone}
        slot.files = {id: file for id, file in slot.files.items() if id not in dropped}
        slot.files |= {file.id: file for file in listed.values()}
        slot.listed = listed

    if not st.file_uploader(
        label, accept_multiple_files=many, key=key, max_upload_size=megabytes, on_change=changed
    ):
        slot.listed = {}
    with st.container(key=f"held-{name}"):
        for file in slot.files.values():
            if file not in slot.listed.values():
                with st.container(horizontal=True, vertical_alignment="center"):
                    text.say(f"You uploaded “{file.name}”.")
                    take_out = partial(slot.take_out, file)
                    st.button("Remove this file", key=f"{key}-{file.id}", on_click=take_out)
    return list(slot.files.values())
