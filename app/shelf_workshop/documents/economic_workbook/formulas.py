"""A formula is written once, in Excel's syntax over names in lower case.

The same text gives the cell's formula, and the value that is shown until it is recalculated.
"""

import ast
import operator
import re
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from scipy import special
from simpleeval import SimpleEval
from xlsxwriter.utility import quote_sheetname, xl_col_to_name

_NAME = re.compile(r'"[^"]*"|\b[a-z]\w*')


class Ref(NamedTuple):
    """A fixed cell or range, by its address or its defined name."""

    text: str
    value: Any


class Column(NamedTuple):
    """In a column's formula, this is the cell in the corresponding row. `top` counts from 0."""

    sheet: str
    column: int
    top: int
    value: Any

    def _address(self, first: int, last: int) -> str:
        cells = (f"${xl_col_to_name(self.column)}${self.top + i + 1}" for i in (first, last))
        return f"{quote_sheetname(self.sheet)}!{':'.join(dict.fromkeys(cells))}"

    def at(self, row: int) -> Ref:
        return Ref(self._address(row, row), self.value[row])

    @property
    def whole(self) -> Ref:
        return Ref(self._address(0, len(self.value) - 1), self.value)

    def after(self, rows: int) -> "Column":
        return self._replace(top=self.top + rows, value=self.value[rows:])

    @property
    def before(self) -> "Column":
        """The row above. It means nothing in the first row."""
        return self._replace(top=self.top - 1, value=np.roll(self.value, 1))


Names = Mapping[str, Ref | Column]


def written(formula: str, names: Names, sheet: str, row: int = 0) -> str:
    """Return the formula as it stands on a sheet, in one row of a column."""
    here = f"{quote_sheetname(sheet)}!"

    def address(match: re.Match[str]) -> str:
        if match[0].startswith('"'):
            return match[0]
        if isinstance(found := names[match[0]], Ref):
            return found.text.removeprefix(here)
        cell = f"{xl_col_to_name(found.column)}{found.top + row + 1}"
        return f"{quote_sheetname(found.sheet)}!{cell}".removeprefix(here)

    return _NAME.sub(address, formula)


def _index(cells: Any, row: Any, column: Any = None) -> Any:
    found = np.asarray(cells)[int(row) - 1]
    if column is None or np.all(column == 0):
        return found
    return found[np.asarray(column, int) - 1]


def _match(wanted: Any, cells: Any, is_sorted: int) -> Any:
    return np.searchsorted(cells, wanted, "right") if is_sorted else list(cells).index(wanted) + 1


def _all(join: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    return lambda *terms: reduce(join, terms)


def _if(condition: Any, then: Any, otherwise: Any) -> Any:
    if np.ndim(condition):
        return np.where(condition, then, otherwise)
    return then if condition else otherwise


def _is_number(cell: Any) -> bool:
    return not np.isnan(cell)


# Excel 2010 and LibreOffice have all of these, and none is volatile.
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "ABS": np.abs,
    "AND": _all(np.logical_and),
    "CHOOSE": lambda which, *options: np.choose(np.asarray(which, int) - 1, options),
    "EXP": np.exp,
    "GAMMADIST": lambda x, shape, scale, _: special.gammainc(shape, x / scale),
    "GAMMALN": special.gammaln,
    "IF": _if,
    "INDEX": _index,
    "INT": np.floor,
    "ISNUMBER": _is_number,
    "LN": np.log,
    "MATCH": _match,
    "MAX": _all(np.maximum),
    "MIN": _all(np.minimum),
    "NA": lambda: np.nan,
    "NORMSDIST": special.ndtr,
    "PI": lambda: np.pi,
    "SUMPRODUCT": lambda *factors: reduce(operator.mul, factors).sum(axis=0),
    "TANH": np.tanh,
}
_OPERATORS = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.float_power,
    ast.USub: np.negative,
    ast.Eq: operator.eq,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


def evaluated(formula: str, names: Names) -> Any:
    """Never negate a power without brackets: Excel takes −x^2 as (−x)^2."""
    python = re.sub(r"(?<![<>])=", "==", formula).replace("^", "**")
    values = {name: names[name].value for name in _NAME.findall(formula) if name[0] != '"'}
    with np.errstate(all="ignore"):
        found = SimpleEval(_OPERATORS, FUNCTIONS, values | {"TRUE": True}).eval(python)
    return np.asarray(found)[()]
