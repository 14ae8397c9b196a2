"""The reader for survival curves that an analyst extrapolated elsewhere, with or without draws."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike

from elicitation_core.errors import InputError, naming_the_option
from elicitation_core.files.own_curves.curves import curves_in
from elicitation_core.files.own_curves.layout import (
    every_sheet,
    is_across,
    likely_header,
    likely_layout,
)
from elicitation_core.files.tables import Source, read_file
from elicitation_core.files.tables.table import ChosenColumn, several, too_many_rows
from elicitation_core.survival.curve_table import CurveTable


def read_own_curves(
    source: str | PathLike[str],
    *,
    time: ChosenColumn = None,
    best: ChosenColumn = None,
    draws: ChosenColumn = None,
    draw: ChosenColumn = None,
    survival: str | None = None,
    across: bool | None = None,
    where: Mapping[str, Collection[object] | object] | None = None,
    ignore: Sequence[str] = (),
    sheet: str | None = None,
    header: int | None = None,
) -> CurveTable:
    """Read one model's extrapolated survival for one arm. Ordinary headers need no options.

    Args:
        source: A text or Excel file, with survival in percent or from 0 to 1. It has a column for
            each curve, a row for each under a header of times, or a row for each draw and time.
        time: The header of the times. Across the page, False accepts a header of cycles.
        best: The name of the best estimate's column or row, or False for the draws' median.
        draws: The draws' names with # for the number, as in "sim_#". Or "all", or False for none.
        draw: The header of a column that says which draw a row is for, or False if there is none.
        survival: The header of the values, if there is a row for each draw and time.
        across: Whether the times run across the page, in the header.
        where: The rows to keep, as in {"model": "Weibull"}.
        ignore: The headers of columns that look as if they name models or arms, but do not.
        sheet, header: As for `read_survival`.

    Returns:
        The `times`, the `best` estimate and up to 1,000 `draws`. They are thinned to 150 times or
        fewer, and `largest_error` says what that cost.
    """
    with naming_the_option(), advising_on_size():
        file = Source(read_file(source))
        grid = file.grid(file.sheet(every_sheet, sheet))
        table = grid.table(likely_header(grid) if header is None else header)
        likely = likely_layout(table, is_across(table) if across is None else across)
        layout = replace(
            likely,
            time=likely.time if time is None else time,
            draw=likely.draw if draw is None else draw,
            survival=survival,
            where={name: several(values) for name, values in (where or {}).items()},
            ignore=several(ignore),
        )
        return curves_in(table, layout).read(best, draws)


@contextmanager
def advising_on_size() -> Iterator[None]:
    """Add advice on a smaller layout to any "too many rows" error raised in this context."""
    try:
        yield
    except InputError as error:
        if str(error) != too_many_rows():
            raise
        raise InputError(
            f"{error} Give each sample a column or a row, or use fewer times."
        ) from None
