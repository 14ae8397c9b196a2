"""What the codes in a trial's file mean."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection

from elicitation_core.errors import InputError, UndecidedError
from elicitation_core.files.tables.table import FileTable, bare, code, is_missing, quoted
from elicitation_core.files.trial.columns import MAX_ARMS, means_censored
from elicitation_core.numbers import listed

_YES, _NO = {"1", "true", "yes", "t", "y"}, {"0", "false", "no", "f", "n"}
_HAPPENED = {"dead", "died", "death", "deceased", "event"}
_CENSORED = {"alive", "living", "censored", "censor"}


def codes_in(table: FileTable, column: int) -> set[str]:
    return {code(cell) for cell in set(table.cells(column)) if not is_missing(cell)}


def event_codes(table: FileTable, column: int, stated: Collection[object] = ()) -> set[str]:
    """The codes that mean the event happened. Every other means censored."""
    header, present = table.header[column], codes_in(table, column)
    if present - _YES - _NO:
        # A row of units under the header holds no code.
        present = codes_in(table.with_numbers(), column) or present
    if stated:
        happened = set(map(code, stated))
        for words in (_YES, _NO):
            if happened & words and not happened & present:
                happened = present & words or happened
        if len(present) > 1 and not happened <= present:
            raise InputError(f"No row has {quoted(happened - present)} in column “{header}”.")
        return happened
    # cBioPortal writes a code and its meaning together, as in "1:DECEASED".
    meanings = {value: re.sub(r"^\d+ ?: ?", "", value) for value in present}
    usual, doubt = None, ""
    if set(meanings.values()) <= _HAPPENED | _CENSORED:
        return {value for value in present if meanings[value] in _HAPPENED}
    if bare(header) == "cnsr" and all(map(str.isdecimal, present)):
        # ADaM: zero is an event, and any other whole number a reason for censoring.
        usual = {"0"}
    elif means_censored(header) or re.search("alive|surviv", bare(header)):
        doubt = f"In a column called “{header}”, either value could mean that the event happened."
    elif present == {"1", "2"}:
        usual = {"2"}
    elif not (unknown := present - _YES - _NO - _HAPPENED - _CENSORED):
        usual = _YES | _HAPPENED
    else:
        rows = [i for i, cell in enumerate(table.cells(column)) if code(cell) in unknown]
        doubt = str(table.refusal(column, rows, "That is not an ordinary coding."))
    if usual and not (doubt := _contrary_key(table, column, present, usual)):
        return usual
    raise UndecidedError(
        f"{doubt} Choose which of {quoted(sorted(present))} means the event. The others will "
        "count as censored.",
        "event_value",
    )


def _contrary_key(table: FileTable, column: int, present: set[str], usual: set[str]) -> str:
    """Quote any key in the header, a title or a footnote that may not be the usual one."""
    header, notes = table.header[column], table.above + table.rows[:1] + table.rows[-5:]
    for text in [header, *(cell for row in notes for cell in row)]:
        # What comes before a bracket or a colon is the name of the column, or of the table.
        remark = re.sub(r"^[^=(\[]*?[(\[]|^[^=:]*\D:|^\D*$", "", text)
        words = re.findall(r"[^\W\d_]+|\d+", remark.casefold())
        # Codes and meanings are paired in order, whichever of the two is written first.
        coded = [word in usual for word in words if word in present - _HAPPENED - _CENSORED]
        meant = [word in _HAPPENED for word in words if word in _HAPPENED | _CENSORED]
        if text is header and not meant:
            answers = [word == "yes" for word in words if word in ("yes", "no")]
            meant = [answer != means_censored(header) for answer in answers]
        is_key = text is header or (meant and re.search(r"=|\d:.*\d:", remark))
        # "Dead (1/0)" only lists the codes.
        if is_key and coded and coded != meant and (meant or len(words) > len(coded)):
            return f"The file says “{text[:100]}”, which may not be the usual coding."
    return ""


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
