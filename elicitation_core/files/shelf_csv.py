"""The CSV layouts that the SHELF R apps save and load."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from os import PathLike

import numpy as np

from elicitation_core.distributions.judgement import Judgement
from elicitation_core.errors import InputError
from elicitation_core.files.tables import Source, read_file
from elicitation_core.files.tables.table import Table, plain
from elicitation_core.numbers import listed, number, parse_number, tidy
from elicitation_core.workshop.asking import Method, Statement
from elicitation_core.workshop.asking.bins import MAX_CHIPS, BinMethod, Bins
from elicitation_core.workshop.asking.quantiles import (
    QUARTILES,
    TERTILES,
    QuantileMethod,
    Quantiles,
)
from elicitation_core.workshop.datasets import Dataset
from elicitation_core.workshop.scales import Scale

MAX_COLUMNS = 100
LAYOUTS = {
    "quartiles": "elicitSHELF, quartiles",
    "tertiles": "elicitSHELF, tertiles",
    "quantiles": "elicitMultiple, quantiles",
    "roulette": "elicitMultiple, roulette",
}
_ROWS = {"quartiles": ["L", "Q1", "M", "Q3", "U"], "tertiles": ["L", "T1", "M", "T3", "U"]}
_EDGE = r"\s*([+-]?[\d.,]+(?:e[+-]?\d+)?)\s*"
_BIN = re.compile(rf"[(\[]{_EDGE}[-–]{_EDGE}[)\]]", re.IGNORECASE)
# A spreadsheet runs a cell that starts with one of these, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*[=+\-@]")
_ANY = Scale.of("real")


@dataclass(frozen=True)
class Panel:
    """A file's judgements by name, in the file's own numbers."""

    method: QuantileMethod | BinMethod
    statements: Mapping[str, Quantiles | Bins]

    @property
    def largest(self) -> float:
        return max(s.judgement().upper or 0 for s in self.statements.values())

    def from_percent(self) -> "Panel":
        def shrink(values: Sequence[float]) -> tuple[float, ...]:
            return tuple(float(f"{value / 100:.14g}") for value in values)

        def converted(model: Method | Statement) -> dict[str, object]:
            fields = {"edges", "values"} & type(model).model_fields.keys()
            return {field: shrink(getattr(model, field)) for field in fields}

        return Panel(
            self.method.model_copy(update=converted(self.method)),
            {name: s.model_copy(update=converted(s)) for name, s in self.statements.items()},
        )


def read_shelf_csv(path: str | PathLike[str]) -> dict[str, Judgement]:
    """Read a file of quantiles, quartiles, tertiles or roulette chips into {name: Judgement}."""
    return {name: s.judgement() for name, s in parse_panel(read_file(path)).statements.items()}


def parse_panel(content: bytes) -> Panel:
    table = Source(content).table(_header_score)
    if not table.rows:
        raise InputError("The file has a header but no judgements.")
    columns = [i for i in range(len(table.header)) if table.header[i] or any(table.cells(i))]
    if not 1 < len(columns) <= MAX_COLUMNS + 1 or len(table.rows) > MAX_COLUMNS:
        raise InputError(f"A SHELF file needs 1 to {MAX_COLUMNS} experts, each with a name.")
    if bins := [i for i in columns if _BIN.fullmatch(tidy(table.header[i]))]:
        others = [i for i in columns if i not in bins]
        if not others:
            raise InputError("The file needs a column of the experts' names.")
        # A column of remarks may stand beside the names, but one of chips must not be lost.
        names = min(others, key=lambda i: bool(table.header[i]))
        remarks = [i for i in others if i == names or not _has_numbers(table, i)]
        return _roulette(table, names, [i for i in columns if i not in remarks])
    labels = next((i for i in columns if plain(table.rows[0][i]) == "l"), columns[0])
    return _quantiles(table, labels, [i for i in columns if i != labels and _has_numbers(table, i)])


def _has_numbers(table: Table, column: int) -> bool:
    """An empty column counts, so that it is refused by name."""
    cells = table.cells(column)
    return not any(cells) or any(re.match(r"[+\-−]?[.,]?\d|NA$", cell) for cell in cells)


def _header_score(cells: list[str], below: list[str]) -> int:
    """A header holds bins, or else stands above the row of lower limits."""
    above_limits = len(below) > 1 and "l" in map(plain, below)
    return above_limits + 2 * sum(bool(_BIN.fullmatch(tidy(cell))) for cell in cells)


def _names(cells: Sequence[str]) -> list[str]:
    names = [
        " ".join(cell[cell[:1] == "'" and bool(_FORMULA.match(cell)) :].split()) for cell in cells
    ]
    if not all(names):
        raise InputError("An expert has no name. Give each one a name.")
    folded = [name.casefold() for name in names]
    if twice := [name for name in names if folded.count(name.casefold()) > 1]:
        raise InputError(f"“{twice[0]}” appears twice. Give each expert a different name.")
    return names


def _method(labels: list[str]) -> QuantileMethod:
    tidied = [plain(label).upper() for label in labels]
    for method in (QUARTILES, TERTILES):
        if tidied == _ROWS[method.format]:
            return method
    try:
        if (tidied[0], tidied[-1]) != ("L", "U"):
            raise InputError
        levels = [parse_number(label) for label in labels[1:-1]]
    except InputError:
        found = listed([label[:20] for label in labels[:12]])
        raise InputError(
            f"This is not a SHELF layout: its rows are {found}. "
            "They should be L, Q1, M, Q3, U, or L, T1, M, T3, U, or L, probabilities, U."
        ) from None
    return QuantileMethod.at(levels)


def _quantiles(table: Table, labels: int, columns: list[int]) -> Panel:
    method = _method(table.cells(labels))
    if not columns:
        raise InputError("No column holds an expert's numbers.")
    statements = {}
    for name, column in zip(_names([table.header[i] for i in columns]), columns, strict=True):
        if rows := [i for i, cell in enumerate(table.cells(column)) if plain(cell) == "inf"]:
            raise table.refusal(column, rows, "Give this expert a finite plausible limit.")
        values = table.numbers(column)
        if rows := [
            i + 1 for i, (a, b) in enumerate(pairwise(values)) if not -np.inf < a < b < np.inf
        ]:
            raise table.refusal(column, rows, "Each value must be larger than the one above it.")
        statements[name] = Quantiles(
            format=method.format, levels=method.levels, values=tuple(values)
        )
    return Panel(method, statements)


def _roulette(table: Table, labels: int, columns: list[int]) -> Panel:
    bins = {}
    for column in columns:
        if not (found := _BIN.fullmatch(tidy(table.header[column]))):
            raise InputError(f"The bin “{table.header[column]}” should be like (20-40].")
        bins[column] = parse_number(found[1]), parse_number(found[2])
    columns = sorted(bins, key=bins.__getitem__)
    for before, column in pairwise(columns):
        if bins[before][1] != bins[column][0]:
            raise InputError(
                f"The bin “{table.header[column]}” should start where the one before it ends."
            )
    edges = [bins[columns[0]][0], *(bins[column][1] for column in columns)]
    method = BinMethod.between("roulette", edges, _ANY)
    chips = np.array([table.numbers(column) for column in columns])
    for column, counts in zip(columns, chips, strict=True):
        if rows := np.flatnonzero(counts != counts.clip(0, MAX_CHIPS).round()).tolist():
            raise table.refusal(column, rows, f"Chips are whole numbers from 0 to {MAX_CHIPS:,}.")
    statements = {}
    for name, counts in zip(_names(table.cells(labels)), chips.T, strict=True):
        if plain(name) in ("total", "sum"):
            raise InputError(f"The row “{name}” is not an expert. Remove it.")
        if not counts.any():
            raise InputError(f"{name} has placed no chips. Remove that row.")
        statements[name] = Bins(format="roulette", edges=method.edges, amounts=counts.tolist())
    return Panel(method, statements)


def layouts_for(method: Method) -> list[str]:
    """The layouts that can hold answers given this way."""
    if isinstance(method, QuantileMethod):
        return list(dict.fromkeys([method.format, "quantiles"]))
    return ["roulette"] if method.format == "roulette" else []


def write_panel(
    statements: Mapping[str, Statement], method: Method, scale: Scale, layout: str
) -> bytes:
    """Values are written as they were typed, so a proportion is in percent."""
    if layout not in layouts_for(method) or not statements:
        raise InputError("There are no judgements that this layout can hold.")
    names = [as_text(name) for name in statements]
    if isinstance(method, BinMethod):
        header = [f"({scale.typed(a)}-{scale.typed(b)}]" for a, b in pairwise(method.edges)]
        chips = [_on_grid(s, method.edges) for s in statements.values() if isinstance(s, Bins)]
        return _csv(
            [["", *header], *([name, *row] for name, row in zip(names, chips, strict=True))]
        )
    assert isinstance(method, QuantileMethod)
    labels = _ROWS.get(layout) or ["L", *(number(level, 17) for level in method.levels), "U"]
    columns = [[_exact(scale.factor * v) for v in s.bar.values] for s in statements.values()]
    return _csv([["", *names], *zip(labels, *columns, strict=True)])


def _on_grid(statement: Bins, edges: Sequence[float]) -> list[int]:
    """An expert's chips, gathered back into the common bins if they narrowed theirs."""
    chips = [0] * (len(edges) - 1)
    for (low, high), amount in zip(pairwise(statement.edges), statement.amounts, strict=True):
        home = [i for i, (a, b) in enumerate(pairwise(edges)) if a <= low and high <= b]
        if amount and not home:
            raise InputError("The experts used different bins, and this layout has only one set.")
        if amount:
            chips[home[0]] += int(amount)
    return chips


def write_trial(dataset: Dataset) -> bytes:
    """The survival app's upload: time, event, treatment, and weights if there are any."""
    weighted = any(arm.weight for arm in dataset.arms.values())
    rows: list[Sequence[object]] = [["time", "event", "treatment", *["weights"] * weighted]]
    for name, arm in dataset.arms.items():
        weights = [[weight] for weight in arm.weight] if arm.weight else [[]] * len(arm.time)
        rows += [
            [_exact(time), int(event), as_text(name), *weight]
            for time, event, weight in zip(arm.time, arm.event, weights, strict=True)
        ]
    return _csv(rows)


def _exact(value: float) -> float:
    rounded = float(f"{value:.14g}")
    return int(rounded) if rounded.is_integer() else rounded


def as_text(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def _csv(rows: Sequence[Sequence[object]]) -> bytes:
    content = io.StringIO()
    csv.writer(content, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n").writerows(rows)
    return content.getvalue().encode()
