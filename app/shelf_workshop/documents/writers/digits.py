"""Rounds and writes out whole arrays of numbers, for the files that hold millions of them."""

from typing import Any

import numpy as np
import orjson
from numpy.typing import ArrayLike

from elicitation_core.arrays import Array

_SMALLEST = 1e-290


def rounded(values: ArrayLike, digits: int) -> Array:
    """Return numbers to so many significant digits, with zero for any too small for Excel.

    >>> rounded([1234.5, -0.012345, 1e-310, -0.0], 3).tolist()
    [1230.0, -0.0123, 0.0, 0.0]
    """
    values = np.asarray(values, dtype=float)
    size = np.abs(values)
    with np.errstate(all="ignore"):
        places = digits - 1 - np.floor(np.log10(size))
        scale = 10.0 ** np.abs(places)
        found = np.where(
            places > 0, np.rint(values * scale) / scale, np.rint(values / scale) * scale
        )
    return np.where(size < _SMALLEST, 0.0, found)


def written(values: Any) -> list[str]:
    """Return each number as its shortest exact text, or "null" if it is not finite.

    >>> written(np.array([0.25, 1e-20, np.nan]))
    ['0.25', '1e-20', 'null']
    """
    listed = orjson.dumps(np.ascontiguousarray(values), option=orjson.OPT_SERIALIZE_NUMPY)
    return listed.decode()[1:-1].split(",")
