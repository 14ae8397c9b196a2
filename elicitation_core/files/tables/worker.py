"""The program that reads one binary file, in a process of its own. See `isolated`.

It imports nothing from this package, which would take seconds. It prints its process id, reads the
file from standard input, and writes a pickle: each sheet's batches of rows, or the limit passed.
"""

import io
import os
import pickle
import sys
import zipfile
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

Sheets = Iterator[tuple[str, Iterator[Sequence[object]]]]
_BATCH = 200


class Limits(NamedTuple):
    rows: int
    cells: int
    unpacked: int


class RefusedError(Exception):
    """The file cannot be read. The argument is a key of the messages in `isolated`."""


def _check(rows: int, columns: int, limits: Limits) -> None:
    if rows * columns > limits.cells:
        raise RefusedError("cells")
    if rows > limits.rows:
        raise RefusedError("rows")


def _excel(content: bytes, limits: Limits) -> Sheets:
    from python_calamine import CalamineError, CalamineWorkbook

    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as packed:
            if sum(part.file_size for part in packed.infolist()) > limits.unpacked:
                raise RefusedError("unpacked")
            if "xl/workbook.xml" not in packed.namelist():
                raise RefusedError("kind")
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    for name in book.sheet_names:
        try:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        except CalamineError as error:
            raise RefusedError("cells" if "Cell limit" in str(error) else "unreadable") from None
        if sheet.end:
            _check(sheet.end[0] + 1, sheet.end[1] + 1, limits)
        yield name, iter(sheet.iter_rows() if sheet.end else ())


def _variables(kind: str, content: bytes, limits: Limits) -> Sheets:
    """The variables' labels, their names, and the observations, with labels in place of codes."""
    import pyreadstat

    encoding = "LATIN1" if kind == "xport" else None
    read = partial(getattr(pyreadstat, f"read_{kind}"), encoding=encoding, output_format="dict")
    about = read(io.BytesIO(content), metadataonly=True)[1]
    # A transport file does not state its number of rows, but each has the same length.
    widths = about.variable_storage_width
    rows = about.number_rows or (len(content) - 1000 * (len(widths) + 2)) // sum(widths.values())
    _check(rows, len(widths), limits)
    columns, about = read(io.BytesIO(content))
    for name, labels in about.variable_value_labels.items():
        columns[name] = [labels.get(value, value) for value in columns[name]]
    yield "", chain([about.column_labels, list(columns)], zip(*columns.values(), strict=True))


def _batched(sheets: Sheets, limits: Limits) -> dict[str, list[bytes]]:
    found, size = dict[str, list[bytes]](), 0
    for name, rows in sheets:
        found[name] = []
        while batch := list(islice(rows, _BATCH)):
            found[name].append(pickle.dumps(batch))
            size += len(found[name][-1])
            if size > limits.unpacked:
                raise RefusedError("unpacked")
    return found


def main(kind: str, *numbers: str) -> None:
    print(os.getpid(), flush=True)
    content, limits = sys.stdin.buffer.read(), Limits(*map(int, numbers))
    result: object
    try:
        read = _excel if kind == "excel" else partial(_variables, kind)
        result = _batched(read(content, limits), limits)
    except RefusedError as refusal:
        result = str(refusal)
    except MemoryError:
        result = "memory"
    pickle.dump(result, sys.stdout.buffer)


if __name__ == "__main__":
    main(*sys.argv[1:])
