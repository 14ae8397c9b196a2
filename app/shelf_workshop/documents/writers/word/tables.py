"""Lays out a Word table: its column widths, its alignment, and where a page may break it."""

from collections.abc import Sequence
from math import floor
from typing import NamedTuple

from shelf_workshop.charts.spec import Table
from shelf_workshop.documents.document import Exhibit
from shelf_workshop.documents.writers import columns
from shelf_workshop.documents.writers.text_widths import arial_ems
from shelf_workshop.documents.writers.word.markup import paragraph, runs
from shelf_workshop.documents.writers.word.styles import Styles
from shelf_workshop.presentation import marks

# In twips: the margin on each side of a cell, and what a narrow table adds to each column.
_MARGIN, _AIR = 70, 280
# Between numbers aligned right and words aligned left, which would otherwise read as one.
_GAP = 120
# In lines of text: a table no taller is kept on one page, and so is a row.
_SHORT_TABLE, _SHORT_ROW = 10, 6
_SMALLEST_POINTS = 6.5
_SHADED = '<w:shd w:val="clear" w:color="auto" w:fill="EDF1F5"/>'


class _Layout(NamedTuple):
    """A table's column widths in twips, row heights in lines (header first) and font size.

    `points` is 0 for the style's own size.
    """

    widths: list[int]
    heights: list[int]
    points: float


def _layout(exhibit: Exhibit, table: Table, styles: Styles, room: int) -> _Layout:
    """Choose a table's widths and font size, shrinking the font only to keep words unbroken."""
    usual = max(styles.points("Table Text"), styles.points("Table Heading"))
    edges, count = 2 * _MARGIN + styles.indents("Table Text"), len(table.header)
    per_point = 20 * styles.breadth("Table Text")
    for_text = max(room - edges * count, room / 4)
    measured = columns.measured(table, for_text / (per_point * usual))
    fitting = floor(2 * for_text / (per_point * sum(column.least for column in measured))) / 2
    points = min(usual, max(_SMALLEST_POINTS, fitting))
    em = per_point * points
    shares = columns.shared(measured, for_text / em)
    needed = sum(shares) * em + edges * count
    band = max((arial_ems(marks.plain(text)) for text in exhibit.bands.values()), default=0)
    wanted = max(needed + _AIR * count, 1.1 * band * em + edges)
    # A table that is nearly as wide as the text looks like a mistake, so it gets the full width.
    spare = ((room if wanted > 0.85 * room else wanted) - needed) / count
    heights = [
        max(column.lines(row, share) for column, share in zip(measured, shares, strict=True))
        for row in range(len(table.rows) + 1)
    ]
    widths = [floor(share * em + edges + spare) for share in shares]
    return _Layout(widths, heights, points if points < usual else 0)


def _row(cells: str, may_split: bool = False, is_header: bool = False) -> str:
    properties = ("" if may_split else "<w:cantSplit/>") + ("<w:tblHeader/>" if is_header else "")
    return f"<w:tr>{properties and f'<w:trPr>{properties}</w:trPr>'}{cells}</w:tr>"


def _cell(width: int, look: str, content: str) -> str:
    return f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/>{look}</w:tcPr>{content}</w:tc>'


def markup(exhibit: Exhibit, table: Table, styles: Styles, room: int) -> str:
    """Return the Word XML for a table, laid out to fit a width of `room` twips."""
    numeric = columns.numeric(table, exhibit.labels)
    before_words = [at for at in numeric if at + 1 not in (*numeric, len(table.header))]
    widths, heights, points = _layout(exhibit, table, styles, room - _GAP * len(before_words))
    sides = [f'<w:jc w:val="{"right" if at in numeric else "left"}"/>' for at in range(len(widths))]
    for at in before_words:
        widths[at] += _GAP
        sides[at] = f'<w:ind w:right="{_GAP}"/>{sides[at]}'

    def cells(texts: Sequence[str], properties: str, look: str = "") -> str:
        return "".join(
            _cell(width, look, paragraph(properties + side, runs(text, points=points)))
            for text, width, side in zip(texts, widths, sides, strict=True)
        )

    heading = styles.properties("Table Heading", keeps=bool(table.rows))
    header = cells(table.header, heading, '<w:vAlign w:val="bottom"/>')
    rows, last = [_row(header, is_header=True)], len(table.rows) - 1
    is_short = sum(heights) + len(exhibit.bands) <= _SHORT_TABLE
    body = {keeps: styles.properties("Table Text", keeps) for keeps in (False, True)}
    across = f'<w:gridSpan w:val="{len(widths)}"/>{_SHADED}'
    for at, (texts, height) in enumerate(zip(table.rows, heights[1:], strict=True)):
        if at in exhibit.bands:
            properties = styles.properties("Table Subheading", keeps=True)
            band = paragraph(properties, runs(exhibit.bands[at], points=points))
            rows.append(_row(_cell(sum(widths), across, band)))
        is_tall = height > _SHORT_ROW
        # Neither the first row nor the last is left alone on a page.
        keeps = bool(exhibit.note) if at == last else is_short or at in (0, last - 1)
        rows.append(_row(cells(texts, body[keeps and not is_tall]), may_split=is_tall))
    margins = "".join(f'<w:{side} w:w="{_MARGIN}" w:type="dxa"/>' for side in ("left", "right"))
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    return (
        f'<w:tbl><w:tblPr><w:tblStyle w:val="{styles.table}"/>'
        f'<w:tblW w:w="{sum(widths)}" w:type="dxa"/><w:tblLayout w:type="fixed"/>'
        f"<w:tblCellMar>{margins}</w:tblCellMar>"
        '<w:tblLook w:val="0620" w:firstRow="1" w:noHBand="1" w:noVBand="1"/></w:tblPr>'
        f"<w:tblGrid>{grid}</w:tblGrid>{''.join(rows)}</w:tbl>"
    )
