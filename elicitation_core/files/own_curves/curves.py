"""Extraction of the curves from a table of any layout, as a best estimate and draws."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from elicitation_core.errors import InputError, UndecidedError
from elicitation_core.files.own_curves.layout import (
    BEST,
    DRAW,
    NOT_SURVIVAL,
    Layout,
    header_matches,
    likely_survival,
    numbers_curves,
    numeric_indices,
    sole_item,
    value_columns,
)
from elicitation_core.files.tables.blocks import with_blocks
from elicitation_core.files.tables.table import (
    MAX_LEVELS,
    ChosenColumn,
    FileTable,
    code,
    has_number,
    is_missing,
    quoted,
)
from elicitation_core.survival.curve_table import CurveTable, CurveValueError

ALL = "all"
_GROUP = (
    "(model|dist|distribution|arm|trt|treat|treatment|strategy|group|strata|scenario|endpoint)"
    "(id|no)?"
)
# Fewer curves than this, with names such as V1 and V2, could well be models or arms.
_SURELY_DRAWS = 50
_CYCLES = (
    "Cycle numbers can be used as times only if each lasts exactly a day, a week, a month or a "
    "year."
)


def _choose(message: str, option: str, names: Sequence[str], none: str = "") -> UndecidedError:
    """Return an error that asks the user to choose one of `names` for an option."""
    answers: dict[str, dict[str, Any]] = {f"“{n}”": {option: n} for n in names[:MAX_LEVELS]}
    return UndecidedError(message, option, answers | ({none: {option: False}} if none else {}))


@dataclass(frozen=True, eq=False)
class Curves:
    """The location of every curve in a table.

    `times` is a one-column table, and `places` gives the row and column indices of each curve's
    cells in `table`.
    """

    table: FileTable
    times: FileTable
    places: dict[str, tuple[Sequence[int], Sequence[int]]]

    def series(self) -> dict[str, list[str]]:
        """Group the curves whose names differ only in their last number, as in "draw #"."""
        found = defaultdict(list)
        for name in self.places:
            found[re.sub(r"\d+(?=\D*$)", "#", name)].append(name)
        return {stem: names for stem, names in found.items() if len(names) > 1}

    def likely_draws(self) -> ChosenColumn:
        """Return the series that holds the draws: False if there is none, or None if unsure."""
        series = self.series()
        stem = sole_item(list(series))
        if stem is None:
            return None if series else False
        is_many = len(series[stem]) >= _SURELY_DRAWS and header_matches(
            f"|v|x|column|line|{BEST}", stem
        )
        return stem if is_many or header_matches(DRAW, stem) else None

    def others(self, draws: ChosenColumn) -> list[str]:
        """Return the names of the curves, other than `draws`, that could be the best estimate."""
        taken = set(self.series().get(draws or "", ()))
        return [n for n in self.places if n not in taken and not header_matches(NOT_SURVIVAL, n)]

    def likely_best(self, draws: ChosenColumn) -> ChosenColumn:
        """Return the best estimate's name: False if there is none, or None if unsure."""
        if not (others := self.others(draws)):
            return False
        return sole_item(others) if not draws or header_matches(BEST, others[0]) else None

    def read(self, best: ChosenColumn = None, draws: ChosenColumn = None) -> CurveTable:
        """Read the best estimate and the draws into a `CurveTable`.

        Either is recognised if it is None, and an `UndecidedError` asks about any doubt.
        """
        series = self.series()
        if draws is None:
            draws = self.likely_draws()
        if draws is None:
            raise _choose(
                f"{quoted(self.places, 4)} could be probabilistic samples of one model, or "
                "different models or arms. Say which are samples, if any.",
                "draws",
                list(series),
                "None of them",
            )
        if best is None:
            best = self.likely_best(draws)
        if best is None:
            raise _choose(
                f"The file has {quoted(self.others(draws), 6)}. Each upload is for one model and "
                "one arm, so choose the one to use as this model's deterministic curve.",
                "best",
                self.others(draws),
                "None: use the median of the samples" if draws else "",
            )
        series[ALL] = self.others(False)
        for name, known in ((best, self.places), (draws, series)):
            if name and name not in known:
                raise InputError(f"There is no “{name}”. Choose among {quoted(known)}.")
        names = [best] if best else []
        names += [name for name in series[draws] if name != best] if draws else []
        if not names:
            raise InputError(
                "The file needs survival at each time, as a deterministic curve or as "
                "probabilistic samples."
            )
        values = self._values(names)
        times = self.times.only(range(values.shape[1])).numbers(0)
        try:
            return CurveTable.of(times, values[0] if best else None, values[bool(best) :])
        except CurveValueError as error:
            name = names[0 if error.draw is None else error.draw + bool(best)]
            raise self._refusal(name, error.row, error.problem) from None

    def _refusal(self, name: str, point: int, problem: str) -> InputError:
        row, column = (places[point] for places in self.places[name])
        return self.table.refusal(column, [row], problem[0].upper() + problem[1:])

    def _values(self, names: list[str]) -> np.ndarray:
        """Return a row of proportions for each curve, without any shared empty tail."""
        rows = self.table.rows
        cells = [[rows[r][c] for r, c in zip(*self.places[name], strict=True)] for name in names]
        end = len(self.times.rows)
        while end > 1 and all(is_missing(curve[end - 1]) for curve in cells):
            end -= 1
        values = np.empty((len(names), end))
        for name, curve, numbers in zip(names, cells, values, strict=True):
            for i, cell in enumerate(curve[:end]):
                try:
                    # Survival has no thousands, so a comma is a decimal mark.
                    numbers[i] = float(cell.removesuffix("%").replace(",", "."))
                except ValueError:
                    raise self._refusal(name, i, "Put a number there.") from None
        in_percent = (values[:, 0] > 1.05) | [curve[0].endswith("%") for curve in cells]
        if in_percent.any() != in_percent.all():
            mixed = f"Give every curve in percent, as “{names[in_percent.argmax()]}” is, or none."
            raise self._refusal(names[in_percent.argmin()], 0, mixed)
        return values / 100 if in_percent.any() else values


def _is_numbered_group(table: FileTable, column: int, layout: Layout) -> bool:
    """Return whether a column of numbers divides the curves into groups, whatever its header."""
    if layout.time and not layout.across:
        return numbers_curves(table, column, table.column(layout.time))
    # Across the page, a label has no time above it, and that of a group is repeated.
    is_label = not numeric_indices([table.written[column]])
    return is_label and len(set(table.cells(column))) < len(table.rows)


def _one_group(table: FileTable, layout: Layout) -> FileTable:
    """Return the chosen rows, or ask if a column could still name several models or arms."""
    table = with_blocks(table).with_numbers()
    for header, values in layout.where.items():
        table = table.where(header, values)
    used = [layout.time, layout.draw, layout.survival, *layout.ignore, *layout.where]
    for i in sorted(set(range(len(table.header))) - {table.column(h) for h in used if h}):
        name, has_decimals = table.header[i], any(re.match(r"\d*[.,]\d", r[i]) for r in table.rows)
        is_label = any(row[i] for row in table.rows) and not has_number(r[i] for r in table.rows)
        is_group = header_matches(_GROUP, name) and not has_decimals
        if (is_label or is_group or _is_numbered_group(table, i, layout)) and len(
            table.levels(i)
        ) > 1:
            keep = table.filters([i]) if all(table.levels(i)) else {}
            raise UndecidedError(
                f"Column “{name}” has {quoted(table.levels(i), 6)}. Each upload is for one model "
                f"and one arm, so {'choose its rows' if keep else 'name it in each of its rows'}.",
                "where",
                {**keep, "It does not name models or arms": {"ignore": [*layout.ignore, name]}},
            )
    if not table.rows:
        raise InputError("There are no numbers under the header. Check which line is the header.")
    return table


def _column(table: FileTable, name: str, cells: list[str], lines: list[int]) -> FileTable:
    """Return a table that has only the given column."""
    return replace(table, header=[name], rows=[[cell] for cell in cells], lines=lines)


def _rows_by_curve(table: FileTable, draw: ChosenColumn) -> dict[str, list[int]]:
    """Return the row indices of each curve, by the curve's name."""
    if not draw:
        return {f"line {line}": [i] for i, line in enumerate(table.lines)}
    found, column = defaultdict(list), table.column(draw)
    cells, header = table.cells(column), table.written[column]
    names = {c: f"{header} {code(c)}".strip() if code(c).isdecimal() else c for c in set(cells)}
    for i, cell in enumerate(cells):
        found[names[cell]].append(i)
    if "" in found:
        raise table.refusal(column, found[""], "Say which sample each row is for.")
    return found


def _curves_across(table: FileTable, layout: Layout) -> Curves:
    """Locate the curves in a table whose times run across the header."""
    if layout.time is None:
        message = (
            f"The header holds cycle numbers. {_CYCLES} If a line has times, make it the header."
        )
        raise UndecidedError(message, "time", {"The cycles are the times": {"time": False}})
    table = _one_group(table, layout)
    if not (places := numeric_indices(table.written)):
        raise InputError(
            "When the times run across the columns, each column heading must be a plain number, "
            "such as 12."
        )
    # To the last header, so that a time which is not a number is refused, and not left out.
    columns = range(places[0], max(i for i, head in enumerate(table.written) if head) + 1)
    labelled = _rows_by_curve(table, layout.draw)
    for rows in labelled.values():
        if rows[1:]:
            problem = "That sample appears twice. Upload the samples of only one model for one arm."
            raise table.refusal(table.column(layout.draw or ""), rows, problem)
    heads = [table.written[i] for i in columns]
    times = _column(table, "Time", heads, [table.lines[0] - 1] * len(heads))
    return Curves(table, times, {n: (rows * len(heads), columns) for n, rows in labelled.items()})


def curves_in(table: FileTable, layout: Layout) -> Curves:
    """Locate the times and every curve in a table with the given layout."""
    if layout.across:
        return _curves_across(table, layout)
    if not layout.time:
        raise _choose(f"Say which column has the times. {_CYCLES}", "time", table.header)
    if layout.draw is None:
        raise _choose("Choose the column of sample numbers.", "draw", table.header, "None does")
    table = _one_group(table, layout if layout.draw else replace(layout, survival=None))
    time, rows = table.column(layout.time), list(range(len(table.rows)))
    used = table.header[time], layout.draw, *layout.where
    if not layout.draw:
        names = value_columns(table, *used)
        places = {name: (rows, [table.column(name)] * len(rows)) for name in names}
    elif not (survival := layout.survival or likely_survival(table, *used)):
        raise _choose(
            "Choose the column that holds each sample's survival.", "survival", table.header
        )
    else:
        value, cells = table.column(survival), table.cells(time)
        labelled = _rows_by_curve(table, layout.draw)
        places = {name: (own, [value] * len(own)) for name, own in labelled.items()}
        longest, (rows, _) = max(places.items(), key=lambda item: len(item[1][0]))
        for name, (own, _) in places.items():
            if [cells[i] for i in own] != [cells[i] for i in rows]:
                raise InputError(
                    f"“{name}”, from line {table.lines[own[0]]}, does not have the same times as "
                    f"“{longest}”. Give every sample the same times, in the same order."
                )
    timed = table.only(rows)
    return Curves(table, _column(table, layout.time, timed.cells(time), timed.lines), dict(places))
