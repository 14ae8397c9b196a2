"""Keeps names and the meeting's letters out of free text that is circulated."""

import re
from collections.abc import Iterable, Mapping

REMOVED = "[an expert]"

_TITLES = "dr|doctor|prof|professor|mr|mrs|ms|mx|miss|sir|dame"
_NOT_NAMES = re.compile(f"{_TITLES}|expert|the|van|von|de|der|md|phd|frcp|obe", re.I)
_TITLE = rf"(?i:(?:{_TITLES})\.?\s+)"
_LETTER = r"\b[A-Z]{1,2}\b"
_LETTERS = re.compile(rf"\b(?i:experts?)\s+{_LETTER}(?:(?:,? and |,? or |, ?| & |/){_LETTER})*")


def _words(name: str) -> list[str]:
    words = re.findall(r"[^\W\d_]+(?:['’][^\W\d_]+)?", re.sub(r"\(.*?\)", "", name))
    return [word for word in words if len(word) > 1 and not _NOT_NAMES.fullmatch(word)]


def _either(words: Iterable[str]) -> str:
    longest_first = sorted(set(words), key=lambda word: (-len(word), word))
    return re.sub("['’]", "['’]", "|".join(map(re.escape, longest_first))) or "(?!)"


def name_pattern(names: Iterable[str]) -> re.Pattern[str]:
    """Matches a whole name in any case, and part of one if it has a title or a capital.

    The capital keeps Dr Long from being found in "how long". Nor does "Long-term" match.
    """
    names = list(names)
    words = [word for name in names for word in _words(name)]
    forms = [form for name in names for form in (name, " ".join(_words(name))) if " " in form]
    capitalised = _either(f for w in words for f in (w[0].upper() + w[1:], w.upper(), w.title()))
    start = rf"{_TITLE}?(?i:{_either(forms)})|{_TITLE}(?i:{_either(words)})|{capitalised}"
    return re.compile(rf"(?<!\w)(?:{start})(?:[ -](?:{capitalised}))*(?!\w|-[a-z])")


class Anonymiser:
    """`letters` maps each expert's letter in the meeting to their letter in the record."""

    def __init__(self, names: Iterable[str], letters: Mapping[str, str]) -> None:
        names = list(names)
        self._names, self._letters = name_pattern(names), letters
        words = _either(word for name in names for word in _words(name))
        self._doubtful = re.compile(rf"\b(?:(?i:{words})|{_either(letters)})\b")

    def __call__(self, text: str) -> str:
        return _LETTERS.sub(self._reletter, self._names.sub(REMOVED, text))

    def _reletter(self, mention: re.Match[str]) -> str:
        return re.sub(_LETTER, lambda old: self._letters.get(old[0], "?"), mention[0])

    def needs_a_look(self, text: str) -> bool:
        """Whether a name was taken out, or something is left that may be a name or a letter."""
        # "A" that starts a sentence is nearly always the article.
        rest = re.sub(r"(^|[.!?:]\s+)A (?!(and|or|\w+(s|ed)|said|thought)\b)", "", text)
        return bool(self._names.search(text) or self._doubtful.search(_LETTERS.sub("", rest)))
