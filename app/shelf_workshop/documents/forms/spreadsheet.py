"""Writes a form as an Excel workbook: one narrow column, with no macro and no merged cell.

Every box is formatted as text, so that a program keeps what was typed, and never takes 10% for 0.1
or a reason for a formula. No formula or chart title holds anyone's words.
"""

import io
import math
from collections.abc import Mapping, Sequence
from itertools import pairwise
from textwrap import wrap
from typing import Any, assert_never

import xlsxwriter
from PIL import Image

from elicitation_core.numbers import number
from shelf_workshop.charts import matplotlib_backend
from shelf_workshop.charts.judgements import range_colours
from shelf_workshop.charts.spec import BLUE, INK, PALE, Figure
from shelf_workshop.documents.forms.layout import Box, LiveRanges, Picture, Sheet, Style, Words
from shelf_workshop.workshop.meeting.replies import Key
from shelf_workshop.workshop.questions.asking.forms import BinGrid, Sketch
from shelf_workshop.workshop.questions.scales import Scale
from shelf_workshop.workshop.texts import printable

# A phone is 360 pixels wide, less the row numbers.
WIDTH = 330
_PICTURE_INCHES, _CHART_HEIGHT = 3.9, 190
# A row cannot be taller than 409 points.
_MOST_LINES, _MOST_PIXELS = 18, 540
_WORKINGS = "Workings"
_STYLES: dict[Style, dict[str, Any]] = {
    "plain": {},
    "title": {"bold": True, "font_size": 15, "font_color": BLUE},
    "heading": {"bold": True, "font_size": 13, "font_color": BLUE, "valign": "bottom"},
    "label": {"bold": True, "valign": "bottom"},
    "quiet": {"font_size": 10, "font_color": "#4a5562"},
    "warning": {"bg_color": "#fde7d9", "valign": "vcenter"},
}
_BOX = {"locked": False, "bg_color": "#fff6c4", "border": 1, "num_format": "@", "align": "left"}


def write(sheets: Sequence[Sheet], expert: str, drawn: dict[str, bytes]) -> bytes:
    """`drawn` keeps the pictures by name, for the next expert's form."""
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        pages = [book.add_worksheet(sheet.name) for sheet in sheets]
        writer = _Writer(book, expert, drawn)
        for sheet, page in zip(sheets, pages, strict=True):
            writer.fill(page, sheet)
    return content.getvalue()


def _as_number(cell: str, scale: Scale) -> str:
    """A formula for the number in a text cell. No percentage has thousands, so any mark will do."""
    for sign in (sign for sign in "%£$€" if sign in scale.unit):
        cell = f'SUBSTITUTE({cell},"{sign}","")'
    if scale.is_proportion:
        cell = f'SUBSTITUTE(SUBSTITUTE({cell},",","."),".",MID(1/2,2,1))'
    # Only a plain number can take an exponent, so 1/4 and 10-12 are not read as dates.
    return f'VALUE(TRIM({cell})&"E0")'


def _lines(text: str, size: float, bold: bool) -> list[str]:
    """Break text as a cell would, erring towards more lines, since fonts differ."""
    letters = int(WIDTH / (size * (0.72 if bold else 0.66)))
    return [line for row in text.splitlines() for line in wrap(row, letters) or [""]] or [""]


class _Writer:
    def __init__(self, book: Any, expert: str, drawn: dict[str, bytes]) -> None:
        self._book, self._expert, self._drawn = book, expert, drawn
        usual = {"text_wrap": True, "valign": "top", "font_color": INK}
        self._formats = {name: book.add_format(usual | own) for name, own in _STYLES.items()}
        self._box = book.add_format(usual | _BOX)
        self._workings, self._worked = book.add_worksheet(_WORKINGS), 0
        self._workings.hide()
        self._page: Any = None
        self._row = 0
        # Where each box's number is worked out.
        self._numbers: dict[str, str] = {}

    def fill(self, page: Any, sheet: Sheet) -> None:
        self._page, self._row = page, 0
        page.set_column_pixels(0, 0, WIDTH)
        page.set_column(1, 1, None, None, {"hidden": True})
        page.hide_gridlines(2)
        page.ignore_errors({"number_stored_as_text": "A1:A9999"})
        # There is no password. It only keeps typing to the boxes.
        page.protect("", {"format_rows": True})
        for row in sheet.rows:
            match row:
                case Words():
                    self._words(row)
                case Box():
                    self._input(row)
                case Picture():
                    self._picture(row)
                case LiveRanges(Sketch() as sketch):
                    self._ranges(sketch, row.labels, row.scale)
                case LiveRanges():
                    assert isinstance(row.sketch, BinGrid)
                    self._bins(row.sketch, row.labels)
                case _:
                    assert_never(row)

    def _next(self, points: float) -> int:
        self._page.set_row(self._row, min(points, 409))
        self._row += 1
        return self._row - 1

    def _words(self, words: Words) -> None:
        style, text = _STYLES[words.style], printable(words.text)
        size, bold = style.get("font_size", 11), "bold" in style
        lines = _lines(text, size, bold)
        for start in range(0, len(lines), _MOST_LINES):
            some = lines[start : start + _MOST_LINES]
            above = {"heading": 14, "label": 8}.get(words.style, 5)
            row = self._next(1.33 * size * len(some) + above)
            piece = text if len(some) == len(lines) else "\n".join(some)
            self._page.write_string(row, 0, piece, self._formats[words.style])

    def _input(self, box: Box) -> None:
        key, filled = Key(self._expert, box.part, box.field).text, printable(box.filled)
        if not box.lines:
            self._workings.write_string(self._worked, 0, filled)
            self._workings.write_string(self._worked, 1, key)
            self._worked += 1
            return
        row = self._next(15 * max(box.lines, len(_lines(filled, 11, False))) + 9)
        page, cell = self._page, f"A{row + 1}"
        write_cell = page.write_string if filled else page.write_blank
        write_cell(row, 0, filled, self._box)
        page.write_string(row, 1, key)
        if box.choices:
            page.data_validation(cell, {"validate": "list", "source": list(box.choices)})
        elif box.scale:
            page.data_validation(cell, _within_bounds(cell, box.scale))
            there = f"'{page.name}'!{cell}"
            worked = f'IF({there}="","",IFERROR({_as_number(there, box.scale)},""))'
            self._numbers[box.field] = self._work(worked)

    def _work(self, formula: str) -> str:
        """Put a formula in the hidden sheet, and return its address."""
        self._workings.write_formula(self._worked, 3, f"={formula}", None, "")
        self._worked += 1
        return f"{_WORKINGS}!$D${self._worked}"

    def _sentence(self, formula: str, lines: int) -> None:
        row = self._next(15 * max(lines, 3) + 5)
        self._page.write_formula(row, 0, f"={formula}", self._formats["plain"], "")

    def _picture(self, picture: Picture) -> None:
        if picture.name not in self._drawn:
            png = matplotlib_backend.image(Figure.of(picture.chart), "png", _PICTURE_INCHES)
            with Image.open(io.BytesIO(png)) as opened:
                opened.convert("RGB").quantize(64).save(small := io.BytesIO(), "PNG")
            self._drawn[picture.name] = small.getvalue()
        content = io.BytesIO(self._drawn[picture.name])
        with Image.open(io.BytesIO(content.getvalue())) as opened:
            shrink = min((WIDTH - 4) / opened.width, _MOST_PIXELS / opened.height)
            row = self._next(math.ceil(0.75 * shrink * opened.height) + 3)
        options = {"x_scale": shrink, "y_scale": shrink, "description": picture.chart.summary}
        self._page.insert_image(row, 0, "picture.png", {"image_data": content, **options})

    def _place(self, chart: Any, description: str) -> None:
        chart.set_legend({"none": True})
        chart.set_title({"none": True})
        chart.set_size({"width": WIDTH - 4, "height": _CHART_HEIGHT})
        row = self._next(0.75 * _CHART_HEIGHT + 12)
        self._page.insert_chart(row, 0, chart, {"y_offset": 12, "description": description})

    def _ranges(self, sketch: Sketch, labels: Mapping[str, str], scale: Scale) -> None:
        numbers = {field: self._numbers[field] for field in labels}
        points = []
        for value in sketch.values:
            needed = [cell for field, cell in numbers.items() if f"{{{field}}}" in value]
            worked = f"IFERROR({value.format(**numbers)},NA())"
            points.append(self._work(f"IF(COUNT({','.join(needed)})={len(needed)},{worked},NA())"))
        suffix = "%" if scale.is_proportion else ""
        chart = self._book.add_chart({"type": "scatter", "subtype": "straight_with_markers"})
        # A program makes up 1, 2, 3 for a missing x, so it is y that hides a value not yet given.
        first = self._worked
        for point in points:
            self._workings.write_formula(
                self._worked, 4, f"=IF(ISNUMBER({point}),1,NA())", None, ""
            )
            self._work(_first_of([point, *points], scale.typed(scale.lower or 0)))
        # It would make up an axis too, so two unseen points span the bounds until one is typed.
        # The second stops short, or the axis would run on to 120%.
        least = scale.lower or 0
        for bound in (least, least if scale.upper is None else 0.1 * least + 0.9 * scale.upper):
            self._workings.write_number(self._worked, 4, 1)
            self._work(_first_of(points, scale.typed(bound)))

        def series(start: int, end: int, **options: object) -> None:
            x, y = ([_WORKINGS, first + start, c, first + end, c] for c in (3, 4))
            # Without this the empty cells would be cached as text, which cannot be plotted.
            unknown = dict.fromkeys(["categories_data", "values_data"], [None] * (end - start + 1))
            chart.add_series({"categories": x, "values": y, **unknown, **options})

        series(len(points), len(points) + 1, line={"none": True}, marker={"type": "none"})
        for place, colour in enumerate(range_colours(sketch.levels)):
            series(place, place + 1, line={"color": colour, "width": 16}, marker={"type": "none"})
        ink = {"color": INK}
        dots = {"type": "circle", "size": 6, "fill": ink, "border": {"color": "white"}}
        series(0, len(points) - 1, line={"none": True}, marker=dots)
        grid = {"visible": True, "line": {"color": PALE}}
        numerals = {"num_format": f'General"{suffix}"', "num_font": {"size": 8}}
        chart.set_x_axis({**numerals, "major_gridlines": grid})
        chart.set_y_axis(
            {"visible": False, "min": 0, "max": 2, "major_gridlines": {"visible": False}}
        )
        self._place(chart, "Your ranges, as you type them. The words below say the same.")

        # Values that are worked out are rounded, to three figures of their spread.
        digits = self._work(f"MAX(0,2-INT(LOG10({points[-1]}-{points[0]})))")
        shown = [
            (point if value.strip("{}") in numbers else f"ROUND({point},{digits})") + f'&"{suffix}"'
            for point, value in zip(points, sketch.values, strict=True)
        ]
        ranges = [
            f'"{number(100 * (q - p), 3)}% chance: from "&{low}&" to "&{high}'
            for (low, high), (p, q) in zip(pairwise(shown), pairwise(sketch.levels), strict=True)
        ]
        said = f'IFERROR({"&CHAR(10)&".join(ranges)},"Please check the values above.")'
        for low, high in reversed(list(pairwise(sketch.rising))):
            # Two values may be equal at a physical bound, which the app checks.
            wrong = f"Your {labels[high].lower()} must be above your {labels[low].lower()}."
            said = f'IF({numbers[high]}<{numbers[low]},"Please look again. {wrong}",{said})'
        waiting = "Type a number in each box above. Your ranges then appear here."
        complete = f"COUNT({','.join(numbers.values())})={len(numbers)}"
        self._sentence(f'IF({complete},{said},"{waiting}")', len(ranges))

    def _bins(self, grid: BinGrid, labels: Mapping[str, str]) -> None:
        first = self._worked
        for field, label in labels.items():
            self._workings.write_string(self._worked, 4, printable(label))
            self._work(f"N({self._numbers[field]})")
        names, amounts = ([_WORKINGS, first, c, self._worked - 1, c] for c in (4, 3))
        chart = self._book.add_chart({"type": "column"})
        chart.add_series(
            {"categories": names, "values": amounts, "fill": {"color": BLUE}, "gap": 8}
        )
        chart.set_x_axis({"num_font": {"size": 8}})
        chart.set_y_axis({"min": 0, "major_gridlines": {"visible": True, "line": {"color": PALE}}})
        self._place(chart, "Your answer for each range, as you type it.")
        total = f"ROUND(SUM({_WORKINGS}!D{first + 1}:D{self._worked}),6)"
        if grid.chips:
            self._sentence(f'{total}&" chips are placed."', 1)
        else:
            advice = f'IF({total}=100,""," It must come to 100%. Type 0 for a range you rule out.")'
            self._sentence(f'{total}&"% is shared out."&{advice}', 2)


def _first_of(cells: Sequence[str], otherwise: str) -> str:
    """A formula for the first of these cells that holds no error."""
    return "".join(f"IFERROR({cell}," for cell in cells) + otherwise + ")" * len(cells)


def _within_bounds(cell: str, scale: Scale) -> dict[str, str]:
    """It warns and does not refuse, since the app reads more spellings than a spreadsheet does."""
    value = _as_number(cell, scale)
    sides = zip(("least", "most"), "><", scale.bounds, strict=True)
    ends = [side for side in sides if side[2] is not None]
    tests = [f"{value}{sign}={scale.typed(bound)}" for _, sign, bound in ends]
    limits = "".join(f", at {word} {scale.typed(bound)}" for word, _, bound in ends)
    return {
        "validate": "custom",
        "value": f"=AND({','.join(tests or [f'ISNUMBER({value})'])})",
        "error_type": "warning",
        "error_title": "Please check this number",
        "error_message": f"Type one number, in digits{limits}.",
    }
