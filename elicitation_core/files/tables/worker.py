"""The program that reads one Excel or SAS file, in a process of its own. See `isolated`.

It imports nothing from this package, which would take seconds. It prints its process id, reads the
file from standard input, and writes a pickle: each sheet's batches of rows, or the limit passed.
"""

import io
import os
import pickle
import sys
import zipfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple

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


def _sas(content: bytes, limits: Limits) -> Sheets:
    import pyreadstat

    # The format states no encoding, and Latin-1 hands the bytes over unchanged.
    read: Callable[..., Any] = partial(
        pyreadstat.read_xport, encoding="LATIN1", output_format="dict"
    )
    # Nor does it state the number of rows, but each has the same length.
    widths = read(io.BytesIO(content), metadataonly=True)[1].variable_storage_width
    beyond_headers = len(content) - 1000 * (len(widths) + 2)
    _check(beyond_headers // sum(widths.values()), len(widths), limits)
    columns, _ = read(io.BytesIO(content), disable_datetime_conversion=True)
    yield "", chain([list(columns)], zip(*columns.values(), strict=True))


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
        result = _batched({"excel": _excel, "sas": _sas}[kind](content, limits), limits)
    except RefusedError as refusal:
        result = str(refusal)
    except MemoryError:
        result = "memory"
    pickle.dump(result, sys.stdout.buffer)


if __name__ == "__main__":
    main(*sys.argv[1:])
