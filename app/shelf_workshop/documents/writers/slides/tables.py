"""Sets a table on as many slides as it needs."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple
from xml.sax.saxutils import quoteattr

from pptx.util import Pt

from shelf_workshop.charts.spec import Table
from shelf_workshop.documents.document import Exhibit
from shelf_workshop.documents.writers.slides import fitting, text
from shelf_workshop.documents.writers.slides.fitting import CONTINUED, LINE, Rectangle
from shelf_workshop.documents.writers.slides.layouts import TextArea
from shelf_workshop.presentation import marks

_SIZES, _LARGEST_WRAPPED = (20, 18, 16, 14, 12), 16
# A cell's margins, and the most that is added to a row when there is room, in ems.
_SIDE, _ABOVE, _AIR = 0.55, 0.2, 1.2
# A cell with no more letters than this, such as “25 days”, stays on one line.
_SHORT = 14
_NUMBER = re.compile(r"[-−+<>≤≥£$€(~ ]*\.?\d(?:[^A-Za-z]|\bto\b|\bof\b|e[-−+]?\d)*[A-Za-z]*\)?")
_NEUTRAL = {"", "-", "–", "—", "n/a", "NA", "NR", marks.BAR}
_NO_STYLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"
_ACCENT = '<a:solidFill><a:schemeClr val="accent1">{}</a:schemeClr></a:solidFill>'
_PALE = '<a:satMod val="25000"/><a:lumMod val="40000"/><a:lumOff val="60000"/>'
_HEADER_RULE = f'<a:lnB w="{Pt(1.5)}">{_ACCENT.format("")}</a:lnB>'
_RULE = f'<a:lnB w="{Pt(0.5)}">{_ACCENT.format(_PALE)}</a:lnB>'
# See-through, to suit a background of any colour.
_BAND = _ACCENT.format('<a:alpha val="12000"/>')


@dataclass(frozen=True)
class _Grid:
    """A table laid out at one font size, within the width of a text area."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    bands: Mapping[int, str]
    labels: int
    place: TextArea
    size: float

    @cached_property
    def _columns(self) -> list[list[str]]:
        return [
            list(map(fitting.shown, cells)) for cells in zip(self.header, *self.rows, strict=True)
        ]

    @cached_property
    def is_numeric(self) -> list[bool]:
        """Return whether each column holds mostly numbers, and so is aligned to the right."""

        def numeric(cells: list[str]) -> bool:
            said = [cell for cell in cells if cell not in _NEUTRAL]
            return sum(bool(_NUMBER.fullmatch(cell)) for cell in said) >= 0.6 * len(said)

        return [n >= self.labels and numeric(cells[1:]) for n, cells in enumerate(self._columns)]

    def _width(self, words: str, bold: bool = False) -> float:
        return fitting.width(words, self.size * self.place.stretch, bold) + self._margins + 1

    @property
    def _margins(self) -> float:
        return 2 * _SIDE * self.size

    @cached_property
    def least(self) -> list[float]:
        """Return the least width of each column that breaks no word."""
        found = []
        for head, *cells in self._columns:
            words = []
            for cell in cells:
                words += [cell] if len(cell) <= _SHORT or _NUMBER.fullmatch(cell) else cell.split()
            widths = [*map(self._width, words), *(self._width(w, True) for w in head.split())]
            found.append(min(self.place.box.width / 3, max(widths, default=self._width(""))))
        return found

    @cached_property
    def natural(self) -> list[float]:
        """Return the width of each column at which no cell wraps, though its header may."""
        return [
            max(
                least,
                self._width(head, True) / (1.7 if len(head) > _SHORT else 1),
                *map(self._width, cells),
            )
            for least, (head, *cells) in zip(self.least, self._columns, strict=True)
        ]

    @cached_property
    def widths(self) -> list[float]:
        """Return the width of each column, in points. Together they fill the text area."""
        room, least = self.place.box.width, self.least
        wanted = [min(room, width) for width in self.natural]
        if sum(wanted) <= room:
            return [width + (room - sum(wanted)) / len(wanted) for width in wanted]
        if sum(least) >= room:
            return [width * room / sum(least) for width in least]
        share = (room - sum(least)) / (sum(wanted) - sum(least))
        return [a + share * (b - a) for a, b in zip(least, wanted, strict=True)]

    def height_of(self, cells: Sequence[str], widths: Sequence[float], bold: bool = False) -> float:
        """Return the height of a row with these cells and column widths."""
        size = self.size * self.place.stretch
        lines = max(
            fitting.lines(fitting.shown(cell), width - self._margins, size, bold)
            for cell, width in zip(cells, widths, strict=True)
        )
        return self.size * (LINE * lines + 2 * _ABOVE) + 0.5

    @cached_property
    def _heights(self) -> list[float]:
        return [self.height_of(row, self.widths) for row in self.rows]

    @cached_property
    def header_height(self) -> float:
        return self.height_of(self.header, self.widths, bold=True)

    def lines(self, page: range) -> Iterator[tuple[str, Sequence[str], float]]:
        """Yield the kind, cells and height of each line of a slide that shows these rows.

        A band is repeated over any of its rows that continue on the slide.
        """
        yield "header", self.header, self.header_height
        for row in page:
            band = self.bands.get(row)
            if row == page.start and not band:
                above = [n for n in self.bands if n < row]
                band = self.bands[max(above)] + CONTINUED if above else None
            if band:
                yield "band", [band], self.height_of([band], [sum(self.widths)], bold=True)
            yield "row", self.rows[row], self._heights[row]

    def height(self, page: range) -> float:
        """Return the height of a slide's table that shows these rows, with its header and bands."""
        return sum(height for _, _, height in self.lines(page))

    def pages(self, room: float) -> list[range]:
        """Return the range of rows for each slide, for slides with this height of room."""
        return fitting.pages(len(self.rows), self.height, room, self.bands) or [range(0)]

    def side_by_side(self) -> list[list[int]]:
        """Return the columns for each slide, splitting a table that is too wide.

        Every part repeats the columns that name the rows.
        """
        least, room = self.least, self.place.box.width
        if sum(least) <= room:
            return [list(range(len(least)))]
        names = list(range(self.labels if sum(least[: self.labels]) < room / 2 else 1))
        rest = least[len(names) :]
        room -= sum(least[: len(names)])
        parts = fitting.pages(len(rest), lambda part: sum(rest[n] for n in part), room)
        return [names + [len(names) + n for n in part] for part in parts]

    def only(self, columns: Sequence[int]) -> "_Grid":
        """Return a copy that has only these columns."""
        header, *rows = ([row[n] for n in columns] for row in (self.header, *self.rows))
        return replace(self, header=header, rows=rows)

    def with_rows_cut(self, room: float) -> "_Grid":
        """Return a copy in which each row that is taller than a slide is split into several."""
        room -= self.header_height + (3 * self.size * LINE if self.bands else 0)

        def cut(cell: str, width: float) -> list[str]:
            most = max(room, 4 * self.size * LINE)
            return fitting.cut(cell, lambda piece: self.height_of([piece], [width]) <= most)

        rows, bands = list[Sequence[str]](), {}
        for n, row in enumerate(self.rows):
            if n in self.bands:
                bands[len(rows)] = self.bands[n]
            pieces = list(map(cut, row, self.widths))
            for line in range(max(map(len, pieces))):
                rows.append([cell[line] if line < len(cell) else "" for cell in pieces])
        cut_up = replace(self, rows=rows, bands=bands)
        # The cuts hold only for these widths.
        vars(cut_up)["widths"] = self.widths
        return cut_up


class TablePart(NamedTuple):
    """The part of a table that is on one slide."""

    grid: _Grid
    page: range

    def heights(self, room: Rectangle) -> list[float]:
        """Return the height of each line, with some of any spare room added to it."""
        least = [height for _, _, height in self.grid.lines(self.page)]
        air = max(0, min(_AIR * self.grid.size, (room.height - sum(least)) / len(least)))
        return [height + air for height in least]

    def markup(self, room: Rectangle, description: str) -> str:
        """Return the XML of this part as an editable table in `room`, with its alternative text."""
        grid = self.grid
        lines = list(grid.lines(self.page))
        widths, heights = [Pt(width) for width in grid.widths], self.heights(room)
        box = Rectangle(room.left, room.top, sum(grid.widths), sum(heights))
        columns = "".join(f'<a:gridCol w="{width}"/>' for width in widths)
        rows = "".join(
            f'<a:tr h="{Pt(height)}">{self._cells(kind, cells)}</a:tr>'
            for (kind, cells, _), height in zip(lines, heights, strict=True)
        )
        return (
            '<p:graphicFrame><p:nvGraphicFramePr><p:cNvPr id="0" name="Table" '
            f'descr={quoteattr(description)}/><p:cNvGraphicFramePr><a:graphicFrameLocks noGrp="1"/>'
            "</p:cNvGraphicFramePr><p:nvPr/></p:nvGraphicFramePr>"
            f"<p:xfrm>{text.position(box)}</p:xfrm><a:graphic>"
            '<a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/table"><a:tbl>'
            f'<a:tblPr firstRow="1"><a:tableStyleId>{_NO_STYLE}</a:tableStyleId></a:tblPr>'
            f"<a:tblGrid>{columns}</a:tblGrid>{rows}</a:tbl></a:graphicData></a:graphic>"
            "</p:graphicFrame>"
        )

    def _cells(self, kind: str, cells: Sequence[str]) -> str:
        grid, markup = self.grid, []
        side, above = Pt(_SIDE * grid.size), Pt(_ABOVE * grid.size)
        style = (
            f'marR="{side}" marT="{above}" marB="{above}" '
            f'anchor="{"b" if kind == "header" else "ctr"}">'
            + "".join(f'<a:ln{edge} w="0"><a:noFill/></a:ln{edge}>' for edge in "LR")
            + (_HEADER_RULE if kind == "header" else _RULE)
            + (_BAND if kind == "band" else "<a:noFill/>")
        )
        for n, is_numeric in enumerate(grid.is_numeric):
            span, align = "", "r" if is_numeric and kind != "band" else "l"
            if kind == "band" and len(grid.header) > 1:
                span = ' hMerge="1"' if n else f' gridSpan="{len(grid.header)}"'
            cell = cells[n] if n < len(cells) else ""
            words = text.runs(cell, grid.size, grid.place.ink, bold=kind != "row")
            markup.append(
                f'<a:tc{span}><a:txBody><a:bodyPr/><a:p><a:pPr algn="{align}"/>{words}</a:p>'
                f'</a:txBody><a:tcPr marL="{side}" {style}</a:tcPr></a:tc>'
            )
        return "".join(markup)


def parts(exhibit: Exhibit, table: Table, place: TextArea, scale: float) -> list[TablePart]:
    """Return a table in the largest type that fits one slide, or else in a part for each slide."""
    room, rows = place.box.height, range(len(table.rows))
    for size in _SIZES:
        grid = _Grid(table.header, table.rows, exhibit.bands, exhibit.labels, place, size * scale)
        # A little smaller is better than wrapped.
        narrowest = grid.natural if size > _LARGEST_WRAPPED else grid.least
        if sum(narrowest) <= place.box.width and grid.height(rows) <= room:
            return [TablePart(grid, rows)]
    narrower = (grid.only(columns).with_rows_cut(room) for columns in grid.side_by_side())
    return [TablePart(part, page) for part in narrower for page in part.pages(room)]
