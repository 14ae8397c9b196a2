"""Delimited text as people save it: any usual separator, a title above, gaps between rows."""

import csv
import io
from collections.abc import Iterator
from itertools import chain, islice

import charset_normalizer

from elicitation_core.errors import InputError
from elicitation_core.files.tables.table import (
    TITLE_ROWS,
    FileTable,
    HeaderScore,
    best_header,
    tabulate,
    too_many_rows,
)

# Empty lines count too, and Excel can save a million of them under a table.
MAX_LINES, MAX_ROW_LENGTH = 2_200_000, 100_000
_SEPARATORS = ",;\t|"
# Left to choose among every code page, the detector mistakes short Western files for others.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def decode(content: bytes) -> str:
    decoded = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, threshold=1).best()
    if decoded is None or "\0" in (text := str(decoded)):
        raise InputError("This is not a CSV, Excel or SAS transport file. Save it as one of those.")
    return text


def _lines(text: str) -> Iterator[str]:
    # A `StringIO` would take four bytes for each character.
    return io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")


def _records(text: str, skip: int, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row with its line number. The reader would hold a row of any length, so count first."""
    number, length = skip, 0

    def lines() -> Iterator[str]:
        nonlocal number, length
        for line in islice(_lines(text), skip, None):
            number += 1
            length += len(line)
            if length > MAX_ROW_LENGTH:
                raise _too_long(number)
            if number > MAX_LINES:
                raise InputError(too_many_rows())
            yield line

    for row in csv.reader(lines(), delimiter=separator, skipinitialspace=True):
        length = 0
        yield number, row


def _too_long(number: int) -> InputError:
    return InputError(
        f"Line {number:,} is in a row of more than {MAX_ROW_LENGTH:,} characters. Remove the "
        "columns that are not needed, or look for an unclosed quotation mark."
    )


def read_delimited(text: str, score: HeaderScore) -> FileTable:
    if not text.strip():
        raise InputError("The file is empty.")
    lines = list(islice(_lines(text), TITLE_ROWS))
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_ROW_LENGTH:
            raise _too_long(number)
    try:
        early = {
            s: [next(csv.reader([line], delimiter=s), []) for line in lines] for s in _SEPARATORS
        }
        scores = {separator: best_header(rows, score) for separator, rows in early.items()}
        separator = max(scores, key=scores.__getitem__)
        place = -scores[separator][2]
        # Titles are read line by line, since one may hold a stray quotation mark.
        numbered = _records(text, place, separator)
        return tabulate(chain(enumerate(early[separator][:place]), numbered), place, separator)
    except csv.Error as error:
        raise InputError(
            f"The file cannot be read as CSV ({error}). Look for an unclosed quotation mark."
        ) from None
