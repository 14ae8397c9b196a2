"""SAS transport files, in which CDISC data are submitted."""

from elicitation_core.files.tables import isolated
from elicitation_core.files.tables.delimited import decode
from elicitation_core.files.tables.table import FileTable, cell_text, tabulate

TRANSPORT = b"HEADER RECORD*******LIB"
_UNREADABLE = "This SAS transport file cannot be read. Export it again, or save it as CSV."


def read_transport(content: bytes) -> FileTable:
    (sheet,) = isolated.read("sas", content, _UNREADABLE).values()
    accented = {
        cell
        for row in isolated.rows(sheet)
        for cell in row
        if isinstance(cell, str) and not cell.isascii()
    }
    decoded = decode("\n".join(accented).encode("latin-1")).split("\n")
    spelling = dict[object, str](zip(accented, decoded, strict=False))
    rows = ([spelling.get(cell) or cell_text(cell) for cell in row] for row in isolated.rows(sheet))
    return tabulate(enumerate(rows), 0)
