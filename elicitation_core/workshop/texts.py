"""Free text: its limits, and the means of finding every passage of it in stored data."""

import re
import unicodedata
from collections.abc import Callable, Container
from typing import Any

from elicitation_core.errors import InputError
from elicitation_core.model import Model

LINE, PASSAGE = 200, 5000
FREE_TEXT = {"text", "rationale", "reason", "comment", "message", "recruitment"}
# Word refuses a document that holds any of these.
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("", "\n".join(text.splitlines()))


def passage(text: str, name: str, *, required: bool = False, limit: int = PASSAGE) -> str:
    """Typed text, ready to store. `name` says which field it is in a refusal."""
    tidy = unicodedata.normalize("NFC", printable(text)).strip()
    if required and not tidy:
        raise InputError(f"Please fill in {name}.")
    if len(tidy) > limit:
        raise InputError(
            f"Please shorten {name}: it has {len(tidy):,} characters, and the limit is {limit:,}."
        )
    return tidy


def line(text: str, name: str, *, required: bool = True) -> str:
    return passage(" ".join(text.split()), name, required=required, limit=LINE)


def rewrite(data: Any, change: Callable[[str], str], keys: Container[str] = FREE_TEXT) -> Any:
    """A copy of JSON data, or of models, with `change` applied to every passage of free text."""
    if isinstance(data, Model):
        return data.model_copy(update=rewrite(dict(data), change, keys))
    if isinstance(data, list | tuple):
        return type(data)(rewrite(item, change, keys) for item in data)
    if isinstance(data, dict):
        return {
            key: change(value)
            if key in keys and isinstance(value, str)
            else rewrite(value, change, keys)
            for key, value in data.items()
        }
    return data


def passages(data: Any) -> list[str]:
    """Every passage of free text in JSON data."""
    found: list[str] = []

    def collect(text: str) -> str:
        found.append(text)
        return text

    rewrite(data, collect)
    return found
