"""Deciding whether users' text can go on a button, whose label Streamlit reads as Markdown."""

import re

_STARTS_A_LIST = re.compile(r"\s*(\d+[.)]|[+-])( |$)")
# Words, numbers and punctuation that Markdown leaves as they are.
_PLAIN = re.compile(
    r"(?i)(?:[^\W_]|[ “”,+%/…'()]|(?<=[^\W_])(?<!www)[._-](?=[^\W_])|[:.](?= |$)|(?<= )-(?= ))+"
)


def is_plain(label: str) -> bool:
    """Return whether a button or radio button would show this text exactly as it is written."""
    return bool(_PLAIN.fullmatch(label)) and not _STARTS_A_LIST.match(label)
