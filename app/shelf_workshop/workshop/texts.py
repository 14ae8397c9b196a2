"""Typed text, made ready to store."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager

from elicitation_core.errors import InputError

LINE, PASSAGE = 200, 5000
# Word refuses most of these, and documents keep the noncharacters for their own marks.
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff\ufdd0-\ufdef\ufffe\uffff]")


class Faults(list[str]):
    """All that is wrong with what was typed, so that one refusal can name it all."""

    @contextmanager
    def noting(self, label: str = "") -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.append(f"{label}: {error}" if label else str(error))

    def refuse(self) -> None:
        if self:
            raise InputError(" ".join(self))


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("", "\n".join(text.splitlines()))


def tidied(text: str) -> str:
    return unicodedata.normalize("NFC", printable(text)).strip()


def passage(text: str, name: str, *, required: bool = False, limit: int = PASSAGE) -> str:
    """Typed text, ready to store. `name` says which field it is in a refusal."""
    tidy = tidied(text)
    if required and not tidy:
        raise InputError(f"Please fill in {name}.")
    if len(tidy) > limit:
        raise InputError(
            f"Please shorten {name}: it has {len(tidy):,} characters, and the limit is {limit:,}."
        )
    return tidy


def line(text: str, name: str, *, required: bool = True) -> str:
    return passage(" ".join(text.split()), name, required=required, limit=LINE)
