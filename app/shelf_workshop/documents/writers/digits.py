"""Writes out whole arrays of numbers, for the files that hold millions of them."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import orjson

from elicitation_core.arrays import rounded


def joined(values: Any) -> bytes:
    """Return numbers as their shortest exact text, between commas, with "null" if not finite.

    >>> joined(np.array([0.25, 1e-20, np.nan]))
    b'0.25,1e-20,null'
    """
    return orjson.dumps(np.ascontiguousarray(values), option=orjson.OPT_SERIALIZE_NUMPY)[1:-1]


def written(values: Any) -> list[str]:
    """Return each number's text, as `joined` writes it."""
    return joined(values).decode().split(",")


def csv_line(cells: Iterable[object], ending: str = "\n") -> str:
    """Return one line of a CSV file."""
    csv.writer(text := io.StringIO(), lineterminator=ending).writerow(cells)
    return text.getvalue()


def csv_lines(cells: Sequence[str | np.ndarray], digits: int, ending: str = "\n") -> str:
    """Return a line of CSV for each value of the arrays in `cells`. Texts are in every line.

    >>> csv_lines(["5%, or less", np.array([1, 2]), np.array([2 / 3, np.nan])], 2)
    '"5%, or less",1,0.67\\n"5%, or less",2,\\n'
    """
    line = csv_line((c.replace("%", "%%") if isinstance(c, str) else "%s" for c in cells), ending)
    arrays = (cell for cell in cells if not isinstance(cell, str))
    texts = (joined(rounded(a, digits) if a.dtype.kind == "f" else a) for a in arrays)
    columns = [text.decode().replace("null", "").split(",") for text in texts]
    return "".join(map(line.__mod__, zip(*columns, strict=True))) if columns else line % ()
