"""Interpretation of the codes for events and arms in a trial's file."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from difflib import SequenceMatcher

from elicitation_core.errors import InputError, UndecidedError
from elicitation_core.files.tables.table import FileTable, bare, code, is_missing, quoted
from elicitation_core.files.trial.columns import MAX_ARMS, means_censored
from elicitation_core.files.trial.keys import CENSORED, HAPPENED, NO, YES, contradiction, has_key
from elicitation_core.numbers import count, listed

# A slip comes once for each of its patient's endpoints.
_RARE_ROWS = 3


def codes_in(table: FileTable, column: int) -> set[str]:
    """Return a column's distinct values, normalised by `code`, without missing values."""
    return {code(cell) for cell in set(table.cells(column)) if not is_missing(cell)}


def event_codes(table: FileTable, column: int, stated: Collection[object] = ()) -> set[str]:
    """Return the codes that mean the event happened.

    Every other code means censored. Unless they are `stated`, they are recognised, and an
    `UndecidedError` asks about any doubt.
    """
    header, present = table.header[column], codes_in(table, column)
    if present - YES - NO:
        # A row of units under the header holds no code.
        present = codes_in(table.with_numbers(), column) or present
    if stated:
        happened = set(map(code, stated))
        for words in (YES, NO):
            if happened & words and not happened & present:
                happened = present & words or happened
        if len(present) > 1 and not happened <= present:
            raise InputError(f"No row has {quoted(happened - present)} in column “{header}”.")
        return happened
    # cBioPortal writes a code and its meaning together, as in "1:DECEASED".
    meanings = {value: re.sub(r"^\d+ ?: ?", "", value) for value in present}
    usual, doubt = None, ""
    if set(meanings.values()) <= HAPPENED | CENSORED:
        return {value for value in present if meanings[value] in HAPPENED}
    follows_adam = bare(header) == "cnsr" and (table.like("aval|paramcd") or has_key(header))
    if follows_adam and all(map(str.isdecimal, present)):
        # Zero is an event, and any other whole number a reason for censoring. Other files borrow
        # the name CNSR for the opposite coding, so the name alone is not enough.
        usual = {"0"}
    elif means_censored(header) or re.search("alive|surviv", bare(header)):
        doubt = f"In a column called “{header}”, either value could mean that the event happened."
    elif present == {"1", "2"}:
        usual = {"2"}
    elif not (unknown := present - YES - NO - HAPPENED - CENSORED):
        usual = YES | HAPPENED
    else:
        rows = [i for i, cell in enumerate(table.cells(column)) if code(cell) in unknown]
        doubt = str(table.refusal(column, rows, "That is not an ordinary coding."))
    if usual:
        doubt = contradiction(table, column, present, usual)
        if not doubt:
            return usual
    raise UndecidedError(
        f"{doubt} Choose which of {quoted(sorted(present))} means the event. The others will "
        "count as censored.",
        "event_value",
    )


def meaning(table: FileTable, column: int, happened: set[str]) -> str:
    """Return a sentence that says which of a column's codes mean an event and which censored."""
    present = codes_in(table, column)
    events, censored = quoted(sorted(present & happened)), quoted(sorted(present - happened))
    meanings = [
        f"{events} means that the event happened" if events else "nobody had the event",
        f"{censored} means censored" if censored else "nobody is censored",
    ]
    return f"In “{table.header[column]}”, {listed(meanings)}."


def arm_key(name: str) -> str:
    """Return an arm's name for matching, without capitals, spaces or unseen characters."""
    # A workbook writes a control character as "_x000D_".
    visible = re.sub(r"_x00[01][0-9A-Fa-f]_|[\s\x00-\x1f\xad\u200b-\u200f\u2060\ufeff]", "", name)
    return code(visible)


def _tidied(name: str) -> str:
    spaced = re.sub(r"_x00[01][0-9A-Fa-f]_|[\x00-\x1f]", " ", unicodedata.normalize("NFC", name))
    return " ".join(spaced.split())


def arm_spellings(table: FileTable, column: int) -> dict[str, str]:
    """Map each value in a column of arms to its arm's name, which is the commonest spelling."""
    cells = Counter(table.cells(column))
    spellings: dict[str, str] = {}
    # Between equally common spellings, one that needs no tidying is the better.
    ranked = sorted(cells, key=lambda cell: (-cells[cell], cell != _tidied(cell)))
    return {cell: spellings.setdefault(arm_key(cell), _tidied(cell)) for cell in ranked}


def arm_names(table: FileTable, column: int) -> list[str]:
    """Return each row's arm, with variant spellings replaced by the commonest."""
    return list(map(arm_spellings(table, column).__getitem__, table.cells(column)))


def check_arm_count(header: str, names: Collection[str]) -> None:
    """Raise `InputError` if a column names too many arms to be the treatment."""
    if len(names) > MAX_ARMS:
        raise InputError(
            f"Column “{header}” names more than the limit of {MAX_ARMS} arms. It should hold each "
            "patient's treatment."
        )


def slips(table: FileTable, column: int, merge: bool | None) -> dict[str, str]:
    """Map each arm's name that seems to be a slip of typing to the arm that it resembles.

    With `merge` as None, an `UndecidedError` asks about any. With False there are none.
    """
    spellings = arm_spellings(table, column)
    rows = Counter(spellings[cell] for cell in table.cells(column) if not is_missing(cell))
    if merge is False or len(rows) > 2 * MAX_ARMS:
        return {}
    first_lines = {name: re.split(r"[\t\r\n]", cell)[0] for cell, name in spellings.items()}
    found = {}
    for name in rows:
        for other, _ in rows.most_common():
            is_rare = rows[name] <= _RARE_ROWS and rows[other] >= 5 * rows[name]
            is_broken = arm_key(first_lines[name]) == arm_key(other) and rows[name] <= rows[other]
            if other != name and (is_broken or (is_rare and _are_alike(name, other))):
                found[name] = other
                break
    if found and merge is None:
        doubts = [
            f"“{name[:60]}”, in {count(rows[name], 'row')}, may be a misspelling of “{other[:60]}”"
            for name, other in found.items()
        ]
        raise UndecidedError(
            f"In column “{table.header[column]}”, {listed(doubts)}.",
            "merge_arms",
            {
                "Correct the name": {"merge_arms": True},
                "It is a separate arm": {"merge_arms": False},
            },
        )
    return found


def _are_alike(name: str, other: str) -> bool:
    short, long = sorted([arm_key(name)[:200], arm_key(other)[:200]], key=len)
    is_part = len(short) > 2 and short in long
    return is_part or SequenceMatcher(None, short, long).ratio() > 0.8
