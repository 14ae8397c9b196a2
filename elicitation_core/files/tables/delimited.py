"""Delimited text as people save it: any usual separator, a title above, gaps between rows."""

import csv
import io
from itertools import chain, islice

import charset_normalizer

from elicitation_core.errors import InputError
from elicitation_core.files.tables.table import (
    TITLE_ROWS,
    HeaderScore,
    Table,
    best_header,
    tabulate,
)

_SEPARATORS = ",;\t|"
# Left to choose among every code page, the detector mistakes short Western files for others.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def decode(content: bytes) -> str:
    decoded = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, threshold=1).best()
    if decoded is None or "\0" in (text := str(decoded)):
        raise InputError("This is not a CSV, Excel or SAS transport file. Save it as one of those.")
    return text


def read_delimited(text: str, score: HeaderScore) -> Table:
    if not text.strip():
        raise InputError("The file is empty.")
    lines = list(islice(io.StringIO(text, newline=""), TITLE_ROWS))
    try:
        early = {
            s: [next(csv.reader([line], delimiter=s), []) for line in lines] for s in _SEPARATORS
        }
        scores = {separator: best_header(rows, score) for separator, rows in early.items()}
        separator = max(scores, key=scores.__getitem__)
        place = -scores[separator][2]
        # Titles are read line by line, since one may hold a stray quotation mark.
        rest = islice(io.StringIO(text, newline=""), place, None)
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True)
        numbered = ((place + reader.line_num, row) for row in reader)
        return tabulate(chain(enumerate(early[separator][:place]), numbered), place, separator)
    except csv.Error as error:
        raise InputError(
            f"The file cannot be read as CSV ({error}). Look for an unclosed quotation mark."
        ) from None
