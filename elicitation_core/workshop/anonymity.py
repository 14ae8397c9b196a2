"""Keeps names and the meeting's letters out of free text that is circulated."""

import re
import unicodedata
from collections.abc import Iterable, Mapping

REMOVED = "[an expert]"

_CONTEXT = 40
_TITLES = "dr|doctor|prof|professor|mr|mrs|ms|mx|miss|sir|dame"
_NOT_NAMES = re.compile(f"{_TITLES}|expert|the|van|von|de|der|md|phd|frcp|obe", re.I)
_TITLE = rf"(?i:(?:{_TITLES})\.?\s+)"
_STROKED = str.maketrans("øłđıØŁĐ", "oldiOLD")
_LETTER = r"\b[A-Z]{1,2}\b"
_LETTERS = re.compile(rf"\b(?i:experts?)\s+{_LETTER}(?:(?:,? and |,? or |, ?| & |/){_LETTER})*")


def _words(name: str) -> list[str]:
    words = re.findall(r"[^\W\d_]+(?:['’][^\W\d_]+)?", re.sub(r"\(.*?\)", "", name))
    return [word for word in words if len(word) > 1 and not _NOT_NAMES.fullmatch(word)]


def _either(words: Iterable[str]) -> str:
    longest_first = sorted(set(words), key=lambda word: (-len(word), word))
    return re.sub("['’]", "['’]", "|".join(map(re.escape, longest_first))) or "(?!)"


def _unaccented(text: str) -> str:
    """Character for character, so that a match in this has the same place in the text."""
    if text.isascii():
        return text
    return "".join(unicodedata.normalize("NFD", c)[0] for c in text).translate(_STROKED)


class Names:
    """Finds a whole name in any case, and part of one if it has a title or a capital.

    The capital keeps Dr Long from being found in "how long". Nor does "Long-term" match.
    Accents are ignored, since a recorder in a hurry leaves them out. The words in `also` are
    known to be names, and are found without a capital.
    """

    def __init__(self, names: Iterable[str], also: Iterable[str] = ()) -> None:
        names = list(map(_unaccented, names))
        self.words = words = [word for name in names for word in _words(name)]
        forms = [form for name in names for form in (name, " ".join(_words(name))) if " " in form]
        capital = _either(f for w in words for f in (w[0].upper() + w[1:], w.upper(), w.title()))
        forms += also
        start = rf"{_TITLE}?(?i:{_either(forms)})|{_TITLE}(?i:{_either(words)})|{capital}"
        self._pattern = re.compile(rf"(?<!\w)(?:{start})(?:[ -](?:{capital}))*(?!\w|-[a-z])")

    def remove(self, text: str) -> str:
        for found in reversed(list(self._pattern.finditer(_unaccented(text)))):
            text = text[: found.start()] + REMOVED + text[found.end() :]
        return text

    def doubtful(self, texts: Iterable[str]) -> dict[str, list[str]]:
        """Each word that `remove` leaves, though it may be a name, with the words around it."""
        found: dict[str, list[str]] = {}
        pattern = re.compile(rf"(?<!\w)(?i:{_either(self.words)})(?!\w|-[a-z])")
        for text in dict.fromkeys(map(self.remove, texts)):
            for word in pattern.finditer(_unaccented(text)):
                around = text[max(0, word.start() - _CONTEXT) : word.end() + _CONTEXT]
                found.setdefault(word[0].lower(), []).append(around)
        return found


class Anonymiser:
    """`letters` maps each expert's letter in the meeting to their letter in the record."""

    def __init__(self, names: Iterable[str], letters: Mapping[str, str]) -> None:
        self._names, self._letters = Names(names), letters
        self._doubtful = re.compile(
            rf"\b(?:(?i:{_either(self._names.words)})|{_either(letters)})\b"
        )

    def __call__(self, text: str) -> str:
        return _LETTERS.sub(self._reletter, self._names.remove(text))

    def _reletter(self, mention: re.Match[str]) -> str:
        return re.sub(_LETTER, lambda old: self._letters.get(old[0], "?"), mention[0])

    def needs_a_look(self, text: str) -> bool:
        """Whether a name was taken out, or something is left that may be a name or a letter."""
        # "A" that starts a sentence is nearly always the article.
        rest = re.sub(r"(^|[.!?:]\s+)A (?!(and|or|\w+(s|ed)|said|thought)\b)", "", text)
        rest = _LETTERS.sub("", _unaccented(rest))
        return self._names.remove(text) != text or bool(self._doubtful.search(rest))
