"""Turns one template into both a cell's formula and the value that is stored with it.

A template is in Excel's syntax, with names in lower case standing for cells and ranges. The stored
value is what Protected View and previews show, since they do not calculate.
"""

import ast
import operator
import re
from collections.abc import Callable, Mapping
from functools import lru_cache, reduce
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


class ColumnRef(NamedTuple):
    """A column of cells and their values. `column` and `top` count from 0.

    In another column's formula, it stands for the cell in the corresponding row. Its cells are
    `step` rows apart.
    """

    sheet: str
    column: int
    top: int
    value: Any
    step: int = 1

    def _address(self, first: int, last: int) -> str:
        column = xl_col_to_name(self.column)
        cells = (f"${column}${self.top + i * self.step + 1}" for i in (first, last))
        return f"{quote_sheetname(self.sheet)}!{':'.join(dict.fromkeys(cells))}"

    def at(self, row: int) -> Ref:
        """Return a fixed reference to one of the column's cells."""
        return Ref(self._address(row, row), self.value[row])

    @property
    def whole(self) -> Ref:
        """Return a fixed reference to the whole column."""
        return Ref(self._address(0, len(self.value) - 1), self.value)

    def after(self, rows: int, step: int = 1) -> "ColumnRef":
        """Return the column without its first rows, and with only one in `step` of the rest."""
        return self._replace(top=self.top + rows, value=self.value[rows::step], step=step)

    def part(self, rows: slice) -> "ColumnRef":
        """Return only these rows of the column."""
        return self._replace(top=self.top + rows.start * self.step, value=self.value[rows])

    @property
    def before(self) -> "ColumnRef":
        """Return the column shifted to refer to the row above. Its first value is meaningless."""
        return self._replace(top=self.top - self.step, value=np.roll(self.value, 1))


Names = Mapping[str, Ref | ColumnRef]


class FilledDown(NamedTuple):
    """A column's formula, with {} for the row number of each of the `columns` that it uses."""

    pattern: str
    columns: list[ColumnRef]

    def in_rows(self, rows: range) -> list[str]:
        """Return the formula in each of these rows of its table, counted from 0."""
        numbers = [
            range(c.top + 1 + rows.start * c.step, c.top + 1 + rows.stop * c.step, c.step)
            for c in self.columns
        ]
        return list(map(self.pattern.format, *numbers)) if numbers else [self.pattern] * len(rows)


def in_excel(formula: str, names: Names, sheet: str) -> str:
    """Return the formula for one cell of a sheet, with an address in place of each name."""
    return filled_down(formula, names, sheet).in_rows(range(1))[0]


def filled_down(formula: str, names: Names, sheet: str) -> FilledDown:
    """Return the formula for a column of a sheet, with an address in place of each name."""
    here, columns = f"{quote_sheetname(sheet)}!", list[ColumnRef]()

    def address(match: re.Match[str]) -> str:
        if match[0].startswith('"'):
            return match[0]
        found = names[match[0]]
        if isinstance(found, Ref):
            return found.text.removeprefix(here)
        columns.append(found)
        column = f"{quote_sheetname(found.sheet)}!{xl_col_to_name(found.column)}"
        return column.removeprefix(here) + "{}"

    return FilledDown(_NAME.sub(address, formula), columns)


def _index(cells: Any, row: Any, column: Any = None) -> Any:
    """Return what INDEX does, with NaN for its error when there is no such row or column."""
    if not (1 <= row <= len(cells) and (column is None or np.all(np.isfinite(column)))):
        return np.nan
    found = np.asarray(cells)[int(row) - 1]
    if column is None or np.all(column == 0):
        return found
    return found[np.asarray(column, int) - 1]


def _match(wanted: Any, cells: Any, is_sorted: int) -> Any:
    return np.searchsorted(cells, wanted, "right") if is_sorted else list(cells).index(wanted) + 1


def _folding(join: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    return lambda *terms: reduce(join, terms)


def _if(condition: Any, then: Any, otherwise: Any) -> Any:
    if np.ndim(condition):
        return np.where(condition, then, otherwise)
    return then if condition else otherwise


def _is_number(cell: Any) -> bool:
    return not np.isnan(cell)


def _divide(numerator: Any, denominator: Any) -> Any:
    """Divide, giving NaN for Excel's #DIV/0!, since MIN or MAX would hide an infinity."""
    return np.where(denominator == 0, np.nan, np.divide(numerator, denominator))


def _beta_quantile(level: float, a: float, b: float) -> Any:
    return special.betaincinv(a, b, level) if a > 0 and b > 0 else np.nan


# Excel 2010 and LibreOffice have all of these, and none is volatile.
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "ABS": np.abs,
    "AND": _folding(np.logical_and),
    "BETAINV": _beta_quantile,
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
    "MAX": _folding(np.maximum),
    "MIN": _folding(np.minimum),
    "NA": lambda: np.nan,
    "NORMSDIST": special.ndtr,
    "PI": lambda: np.pi,
    "SQRT": np.sqrt,
    "SUMPRODUCT": lambda *factors: reduce(operator.mul, factors).sum(axis=0),
    "TANH": np.tanh,
}
_OPERATORS = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: _divide,
    ast.Pow: np.float_power,
    ast.USub: np.negative,
    ast.Eq: operator.eq,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


@lru_cache(maxsize=1024)
def _parsed(formula: str) -> ast.AST:
    """Return a template as Python's syntax tree. Every curve uses much the same templates."""
    return ast.parse(re.sub(r"(?<![<>])=", "==", formula).replace("^", "**")).body[0]


def evaluate(formula: str, names: Names) -> Any:
    """Return the value that Excel would calculate, or an array of them if a name is a column.

    Never negate a power without brackets: Excel takes −x^2 as (−x)^2.
    """
    values = {name: names[name].value for name in _NAME.findall(formula) if name[0] != '"'}
    with np.errstate(all="ignore"):
        evaluator = SimpleEval(_OPERATORS, FUNCTIONS, values | {"TRUE": True})
        found = evaluator.eval(formula, _parsed(formula))
    return np.asarray(found)[()]
