"""What the codes in a trial's file mean."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection

from elicitation_core.errors import InputError, UndecidedError
from elicitation_core.files.tables.table import FileTable, is_missing, quoted
from elicitation_core.files.trial.columns import MAX_ARMS, bare, means_censored
from elicitation_core.numbers import listed

_YES, _NO = {"1", "true", "yes", "t", "y"}, {"0", "false", "no", "f", "n"}
_HAPPENED = {"dead", "died", "death", "deceased", "event"}
_CENSORED = {"alive", "living", "censored", "censor"}


def code(cell: object) -> str:
    """A value with its case and any idle decimals taken off: 1.0 is 1."""
    text = unicodedata.normalize("NFKC", str(cell)).casefold().strip()
    return re.sub(r"(?<=\d)[.,]0*(e\+?0+)?$|(?<=.)\.$", "", text)


def codes_in(table: FileTable, column: int) -> set[str]:
    return {code(cell) for cell in set(table.cells(column)) if not is_missing(cell)}


def event_codes(table: FileTable, column: int, stated: Collection[object] = ()) -> set[str]:
    """The codes that mean the event happened. Every other means censored."""
    header, present = table.header[column], codes_in(table, column)
    if stated:
        happened = set(map(code, stated))
        for words in (_YES, _NO):
            if happened & words and not happened & present:
                happened = present & words or happened
        if len(present) > 1 and not happened <= present:
            raise InputError(f"No row has {quoted(happened - present)} in column “{header}”.")
        return happened
    if present <= _HAPPENED | _CENSORED:
        return _HAPPENED
    if bare(header) == "cnsr" and all(map(str.isdecimal, present)):
        # ADaM: zero is an event, and any other whole number a reason for censoring.
        return {"0"}
    if means_censored(header) or re.search("alive|surviv", bare(header)):
        doubt = f"In a column called “{header}”, either value could mean that the event happened."
    elif present == {"1", "2"}:
        return {"2"}
    elif not (unknown := present - _YES - _NO - _HAPPENED - _CENSORED):
        return _YES | _HAPPENED
    else:
        rows = [i for i, cell in enumerate(table.cells(column)) if code(cell) in unknown]
        doubt = str(table.refusal(column, rows, "That is not an ordinary coding."))
    raise UndecidedError(
        f"{doubt} Choose which of {quoted(sorted(present))} means the event.", "event_value"
    )


def meaning(table: FileTable, column: int, happened: set[str]) -> str:
    present = codes_in(table, column)
    events, censored = quoted(sorted(present & happened)), quoted(sorted(present - happened))
    meanings = [
        f"{events} means that the event happened" if events else "nobody had the event",
        f"{censored} means censored" if censored else "nobody is censored",
    ]
    return f"In “{table.header[column]}”, {listed(meanings)}."


def arm_names(table: FileTable, column: int) -> list[str]:
    cells = table.cells(column)
    # Typed by hand, one arm is often spelled with stray capitals, spaces or a full stop.
    spellings: dict[str, str] = {}
    names = {}
    for cell, _ in Counter(cells).most_common():
        name = " ".join(unicodedata.normalize("NFC", cell).split())
        names[cell] = spellings.setdefault(code(name), name)
        if len(spellings) > MAX_ARMS:
            raise InputError(
                f"Column “{table.header[column]}” names more than the limit of {MAX_ARMS} arms. "
                "It should hold each patient's treatment."
            )
    return [names[cell] for cell in cells]
