"""How a document's text says which of its words are confidential.

The marks are Unicode noncharacters, which `printable` keeps out of people's own text.
"""

import re
from typing import Literal, NamedTuple

OPEN, CLOSE = "\ufdd0", "\ufdd1"
# Stands for what was redacted. It is always as long, since a length could give a value away.
BAR = "████"
_SPAN = re.compile(f"{OPEN}([^{CLOSE}]*){CLOSE}")


class Run(NamedTuple):
    text: str
    kind: Literal["plain", "confidential", "barred"]


def marked(text: str) -> str:
    return f"{OPEN}{text}{CLOSE}"


def barred(text: str) -> str:
    """Take the confidential words out."""
    return _SPAN.sub(OPEN + CLOSE, text)


def runs(text: str) -> list[Run]:
    """Split a text for a writer.

    >>> [run.kind for run in runs(f"From {marked('3%')} to {barred(marked('9%'))}")]
    ['plain', 'confidential', 'plain', 'barred']
    """
    return [
        (Run(part, "confidential") if part else Run(BAR, "barred")) if i % 2 else Run(part, "plain")
        for i, part in enumerate(_SPAN.split(text))
        if part or i % 2
    ]


def plain(text: str) -> str:
    """The text for a place that has no formatting."""
    return "".join(run.text for run in runs(text))
