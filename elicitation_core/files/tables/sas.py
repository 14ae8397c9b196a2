"""SAS transport files, in which CDISC data are submitted."""

import io
from itertools import chain

import pyreadstat

from elicitation_core.errors import InputError
from elicitation_core.files.tables.delimited import decode
from elicitation_core.files.tables.table import MAX_ROWS, Table, cell_text, check_size, tabulate

TRANSPORT = b"HEADER RECORD*******LIB"


def read_transport(content: bytes) -> Table:
    try:
        # The format states no encoding, and Latin-1 hands the bytes over unchanged.
        columns, _ = pyreadstat.read_xport(
            io.BytesIO(content),
            encoding="LATIN1",
            disable_datetime_conversion=True,
            row_limit=MAX_ROWS + 1,
            output_format="dict",
        )
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise InputError(f"This SAS transport file cannot be read ({error}).") from None
    check_size(max(map(len, columns.values()), default=0), len(columns))
    texts = {cell for cells in columns.values() for cell in cells if isinstance(cell, str)}
    accented = [text for text in texts if not text.isascii()]
    decoded = decode("\n".join(accented).encode("latin-1")).split("\n")
    spelling = dict(zip(accented, decoded, strict=False))
    rows = (
        [spelling.get(cell) or cell_text(cell) for cell in row]
        for row in zip(*columns.values(), strict=True)
    )
    return tabulate(enumerate(chain([list(columns)], rows)), 0)
