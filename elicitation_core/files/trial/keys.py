"""Detection of a key, or another column, that contradicts the usual coding of events."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from elicitation_core.files.tables.table import FileTable, bare, code, has_number, plain
from elicitation_core.files.trial.columns import means_censored

YES, NO = {"1", "true", "yes", "t", "y"}, {"0", "false", "no", "f", "n"}
HAPPENED = {"dead", "died", "death", "deceased", "event"}
CENSORED = {"alive", "living", "censored", "censor"}
_MEANINGS = re.compile("|".join(HAPPENED | CENSORED), re.IGNORECASE)
_NUMBERED = r"\b(table|figure|fig|sheet|phase|study|cohort|arm|part|day|cycle|grade)\.? ?\d[\d.]*"
# What comes before a bracket or a colon, and before any code, names the column or the table.
_UNCODED = r"(?:(?!\b\d\b)[^=])"
_NAME = rf"^{_UNCODED}*?[(\[]|^{_UNCODED}*:(?! ?\d ?([,;]|$))"
_LINKS = r"\b(means?|is|was|are|if|for|as|an?|the|patients?|coded|still|denotes|indicates)\b"
_ANY_EVENT, _ANY_CENSORED = (f"(?:{'|'.join(words)})" for words in (HAPPENED, CENSORED))
_PHRASES = {
    "censored": rf"\b(not? {_ANY_EVENT}|{_ANY_CENSORED}( or | ?/ ?){_ANY_CENSORED})\b",
    "event": rf"\b(not {_ANY_CENSORED}|{_ANY_EVENT}( or | ?/ ?){_ANY_EVENT})\b",
}
_EDGE_ROWS, _SAMPLE = 10, 1000


def contradiction(table: FileTable, column: int, present: set[str], usual: set[str]) -> str:
    """Return a message quoting any evidence against the `usual` event codes, or else ""."""
    header = table.header[column]
    for text, is_own in dict.fromkeys([(header, True), *_possible_keys(table, column, present)]):
        if _is_contrary(text, header if is_own else "", present, usual):
            return f"The file says “{text[:100]}”, which may not be the usual coding."
    sample = table.rows[:: len(table.rows) // _SAMPLE + 1]
    for other, name in enumerate(table.header):
        said = _happened(name, {row[other] for row in sample}) if other != column else {}
        rows = [row for row in sample if row[other] in said and code(row[column]) in present]
        pairs = Counter((code(row[column]) in usual, said[row[other]]) for row in rows)
        # A patient who progressed may be alive, so only a reversal on every side counts.
        if all(
            pairs[is_event, not is_event] > pairs[is_event, is_event] for is_event in (True, False)
        ):
            return f"Column “{name}” suggests that “{header}” may not have the usual coding."
    return ""


def has_key(header: str) -> bool:
    """Return whether a header says what a code means, as "CNSR (1 = censored)" does."""
    return bool(_MEANINGS.search(header) and re.search(r"\b\d\b", header))


def _happened(header: str, cells: set[str]) -> dict[str, bool]:
    """Return whether each value means that the event happened, for those that have a meaning."""
    happened, censored = HAPPENED, CENSORED
    if {code(cell) for cell in cells} <= YES | NO | {""}:
        if bare(header) in HAPPENED | {"dthfl"}:
            happened, censored = YES, NO | {""}
        elif bare(header) in ("alive", "living"):
            happened, censored = NO, YES
    return {cell: code(cell) in happened for cell in cells if code(cell) in happened | censored}


def _possible_keys(table: FileTable, column: int, present: set[str]) -> Iterator[tuple[str, bool]]:
    """Yield each text that could be a key, on any sheet, and whether it names this column."""
    own, names = plain(table.header[column]), set(map(plain, table.header))
    near = table.above + table.rows[:_EDGE_ROWS] + table.rows[-_EDGE_ROWS:]
    about, rows = "", [(list(filter(None, row)), False) for row in near]
    for row in filter(None, table.elsewhere):
        # A codebook names each column once, at the start of the rows about it.
        about = plain(row[0]) if plain(row[0]) in names else about
        if about in ("", own) or len(row) == 1:
            rows.append((row, plain(row[0]) == own))
    for cells, is_own in rows:
        for cell in cells:
            if "=" in cell and (is_own or plain(re.split(r"[:(\[]", cell)[0]) == own):
                yield cell, True
            elif _MEANINGS.search(cell):
                yield cell, False
        if len(cells) > 1 and sum(has_number([cell]) for cell in cells) == 1:
            # A code may have a cell of its own, beside its meaning.
            for first, second in [*pairwise(cells), (cells[-1], cells[-2])]:
                if first in present and _MEANINGS.match(second):
                    yield f"{first} = {second}", False


def _is_contrary(text: str, header: str, present: set[str], usual: set[str]) -> bool:
    """Return whether a text is a key to the codes, and not plainly the usual one.

    A `header` means that the text is known to be about that column.
    """
    remark = re.sub(rf"{_NAME}|^\D*$|{_LINKS}", "", re.sub(_NUMBERED, "", text.casefold()))
    for word, phrase in _PHRASES.items():
        remark = re.sub(phrase, word, remark)
    words = re.findall(r"[^\W\d_]+|\d+", remark)
    codes, meanings = present - HAPPENED - CENSORED, HAPPENED | CENSORED
    # Codes and meanings are paired in order, whichever of the two is written first.
    coded = [word in usual for word in words if word in codes]
    meant = [word in HAPPENED for word in words if word in meanings]
    if header and not meant:
        meant = [
            (word == "yes") != means_censored(header) for word in words if word in ("yes", "no")
        ]
    if len(meant) == 1 and {"otherwise", "else"} & {*words}:
        meant.append(not meant[0])
    is_paired = any(codes & {*pair} and meanings & {*pair} for pair in pairwise(words))
    is_key = header or (meant and (is_paired or "=" in remark or len(set(coded)) > 1))
    # "Dead (1/0)" only lists the codes.
    return bool(is_key and coded and coded != meant and (meant or len(words) > len(coded)))
