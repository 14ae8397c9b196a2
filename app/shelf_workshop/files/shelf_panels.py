"""A workshop's judgements and trial data, from and to the SHELF R apps' CSV layouts."""

import csv
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from elicitation_core.errors import InputError
from elicitation_core.files.shelf_csv import FORMULA, ROWS, parse_shelf_csv
from elicitation_core.numbers import number
from shelf_workshop.workshop.questions.asking import Method, Statement
from shelf_workshop.workshop.questions.asking.bins import BinMethod, Bins
from shelf_workshop.workshop.questions.asking.quantiles import QuantileMethod, Quantiles
from shelf_workshop.workshop.questions.datasets import Dataset
from shelf_workshop.workshop.questions.scales import Scale

LAYOUTS = {
    "quartiles": "elicitSHELF, quartiles",
    "tertiles": "elicitSHELF, tertiles",
    "quantiles": "elicitMultiple, quantiles",
    "roulette": "elicitMultiple, roulette",
}


@dataclass(frozen=True)
class ImportedPanel:
    """A file's judgements by name, in the file's own numbers."""

    method: QuantileMethod | BinMethod
    statements: Mapping[str, Quantiles | Bins]

    @property
    def largest(self) -> float:
        return max(s.judgement().upper or 0 for s in self.statements.values())

    def from_percent(self) -> "ImportedPanel":
        def shrink(values: Sequence[float]) -> tuple[float, ...]:
            return tuple(float(f"{value / 100:.14g}") for value in values)

        def converted(model: Method | Statement) -> dict[str, object]:
            fields = {"edges", "values"} & type(model).model_fields.keys()
            return {field: shrink(getattr(model, field)) for field in fields}

        return ImportedPanel(
            self.method.model_copy(update=converted(self.method)),
            {name: s.model_copy(update=converted(s)) for name, s in self.statements.items()},
        )


def parse_panel(content: bytes) -> ImportedPanel:
    found = parse_shelf_csv(content)
    experts = found.experts.items()
    if found.edges:
        bins = {n: Bins(format="roulette", edges=found.edges, amounts=row) for n, row in experts}
        return ImportedPanel(BinMethod(format="roulette", edges=found.edges), bins)
    method = QuantileMethod.at(found.levels)
    return ImportedPanel(method, {n: Quantiles(**dict(method), values=row) for n, row in experts})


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
    labels = ROWS.get(layout) or ["L", *(number(level, 17) for level in method.levels), "U"]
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
    return f"'{text}" if FORMULA.match(text) else text


def _csv(rows: Sequence[Sequence[object]]) -> bytes:
    content = io.StringIO()
    csv.writer(content, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n").writerows(rows)
    return content.getvalue().encode()
