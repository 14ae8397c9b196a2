"""A preview of a file's first rows, and the choice of its sheet, header and columns."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar

import streamlit as st

from elicitation_core.errors import UndecidedError
from elicitation_core.files.tables import Source
from elicitation_core.files.tables.delimited import SEPARATORS
from elicitation_core.files.tables.grid import NO_HEADER, Grid, HeaderScore
from elicitation_core.files.tables.table import TITLE_ROWS, FileTable
from shelf_workshop.charts.spec import Table
from shelf_workshop.files.first_rows import first_rows, short
from shelf_workshop.widgets import text
from shelf_workshop.widgets.binding import among
from shelf_workshop.widgets.uploads import HeldFile

T = TypeVar("T")


class Role(NamedTuple):
    """A purpose for which the user chooses a column, or `many` columns.

    `absent` is the label of the option that there is no such column.
    """

    label: str
    absent: str = ""
    many: bool = False


def source(upload: HeldFile) -> Source:
    """Return an upload opened as a `Source` of sheets and tables, cached with the file."""
    return upload.remembered("source", None, lambda: Source(upload.content))


@dataclass(frozen=True)
class Preview:
    """One sheet of an upload. Its `key` changes with the layout, which resets later choices."""

    upload: HeldFile
    sheet: str
    key: str
    grid: Grid
    header: int = NO_HEADER

    @classmethod
    def of(
        cls,
        upload: HeldFile,
        score: HeaderScore,
        sheet: str | None = None,
        likely_header: Callable[[Grid], int] | None = None,
    ) -> "Preview":
        """Draw a file's first rows and the choice of sheet, separator and header line.

        Return the preview as chosen. If `sheet` is given, the user is not asked for one.
        """
        found = source(upload)
        shown = cls(upload, "", upload.id, Grid([], []))
        if sheet:
            text.say(sheet, "Sheet:")
        place = st.container(horizontal=True)
        if sheet is None and len(found.sheets) > 1:
            likely = upload.remembered("likely", None, lambda: found.likely_sheets(score))
            with place:
                names = {name: name for name in found.sheets}
                sheet = shown.select("Which sheet?", names, likely[0] if len(likely) == 1 else None)
            if sheet is None:
                raise UndecidedError("Choose the sheet.", "sheet")
        sheet = sheet or "".join(found.sheets[:1])
        number = found.sheets.index(sheet) if sheet else ""
        with place:
            shown = replace(shown, sheet=sheet, key=f"{upload.id}{number}")._with_grid(found)
            if not (grid := shown.grid).has_names:
                usual = likely_header(grid) if likely_header else grid.likely_header(score)
                shown = shown._with_header(usual)
        shown._draw_rows()
        return shown

    def _with_grid(self, found: Source) -> "Preview":
        """Return a copy with the sheet's cells, asking for the separator if it is a text file."""
        if (usual := self.remembered("separator", None, found.separator)) is None:
            return replace(self, grid=self.remembered("grid", None, lambda: found.grid(self.sheet)))
        mark = self.select("Columns are separated by", SEPARATORS, usual)
        grid = self.remembered("grid", mark, lambda: found.grid(separator=mark))
        return replace(self, key=f"{self.key}-{ord(mark)}", grid=grid)

    def _with_header(self, usual: int) -> "Preview":
        """Ask which line is the header, and return a copy with that choice."""
        early = zip(self.grid.lines[:TITLE_ROWS], self.grid.rows, strict=False)
        lines = {n: f"Line {n}: {short(', '.join(filter(None, row)))}" for n, row in early}
        line = self.select(
            "The column headings are in",
            {NO_HEADER: "No line (there are no headings)", **lines},
            usual,
        )
        return replace(self, key=f"{self.key}-{line}", header=line)

    def _draw_rows(self) -> None:
        header, *rows = first_rows(self.grid, self.header)
        with st.container(key=f"preview-{self.key}"):
            text.table(Table(header, rows))

    def remembered(self, name: str, depends_on: object, work: Callable[[], T]) -> T:
        """Return the result of `work`, cached until the sheet's layout or `depends_on` changes."""
        return self.upload.remembered(f"{name}-{self.sheet}", (self.key, depends_on), work)

    def table(self) -> FileTable:
        """Return the sheet as a table, with the chosen line as its header."""
        return self.remembered("table", None, lambda: self.grid.table(self.header))

    def select(self, label: str, choices: Mapping[Any, str], usual: object, about: str = "") -> Any:
        """Draw a select box that defaults to `usual`, and return the chosen key.

        The choice is remembered while the file is held and `about` stays the same.
        """
        key = f"{label}-{about}-{self.key}"
        return st.selectbox(label, **among(choices, usual), key=key, persist_state="session")

    def several(
        self,
        label: str,
        values: Sequence[str],
        usual: Sequence[str],
        about: str = "",
        **options: Any,
    ) -> list[str]:
        """Draw a multi-select box that defaults to `usual`, and return the chosen values."""
        return st.multiselect(
            label,
            values,
            usual,
            format_func=lambda value: value or "(empty)",
            key=f"{label}-{about}-{self.key}",
            persist_state="session",
            **options,
        )

    def roles(
        self, table: FileTable, roles: Mapping[Any, Role], usual: Mapping[Any, Any], about: str = ""
    ) -> dict[Any, Any]:
        """Draw a column selector for each role, and return the chosen columns by role.

        A selector starts empty if `usual` has no column for it.
        """
        chosen, headers = {}, {header: header for header in table.header}
        with st.container(horizontal=True):
            for name, (label, absent, many) in roles.items():
                if many:
                    chosen[name] = self.several(label, table.header, usual.get(name) or [], about)
                else:
                    none = {False: absent} if absent else {}
                    chosen[name] = self.select(label, none | headers, usual.get(name), about)
        return chosen
