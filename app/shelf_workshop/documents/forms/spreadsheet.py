"""Writes a form as an Excel workbook: one narrow column, with no macro and no merged cell.

Every box is formatted as text, so that a program keeps what was typed, and never takes 10% for 0.1
or a reason for a formula. No formula or chart title holds anyone's words.
"""

import io
import math
from collections.abc import Mapping, Sequence
from textwrap import wrap
from typing import Any, assert_never

import xlsxwriter
from PIL import Image

from shelf_workshop.charts.judgements import range_colours
from shelf_workshop.charts.spec import BLUE, INK, PALE, Figure
from shelf_workshop.documents.forms import workings
from shelf_workshop.documents.forms.layout import (
    AnswerBox,
    FormChart,
    FormSheet,
    FormText,
    LiveRanges,
    Style,
)
from shelf_workshop.documents.forms.workings import Formula
from shelf_workshop.documents.writers.excel import DefinedNames, write_text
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


def write(sheets: Sequence[FormSheet], expert: str, drawn: dict[str, bytes]) -> bytes:
    """Return one expert's form as an Excel file.

    `drawn` keeps the pictures by name, so that the next expert's form can reuse them.
    """
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        pages = [book.add_worksheet(sheet.name) for sheet in sheets]
        writer = _FormWriter(book, expert, drawn)
        for sheet, page in zip(sheets, pages, strict=True):
            writer.fill(page, sheet)
    return content.getvalue()


def _lines(text: str, size: float, bold: bool) -> list[str]:
    """Break text as a cell would, erring towards more lines, since fonts differ."""
    letters = int(WIDTH / (size * (0.72 if bold else 0.66)))
    return [line for row in text.splitlines() for line in wrap(row, letters) or [""]] or [""]


class _FormWriter:
    """Fills a form's sheets from the top down, and keeps their formulas on a hidden sheet."""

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
        self._numbers: dict[str, Formula] = {}
        self._names = DefinedNames(book)

    def fill(self, page: Any, sheet: FormSheet) -> None:
        """Write a form's sheet into an Excel worksheet, locking all but the answer boxes."""
        self._page, self._row = page, 0
        page.set_column_pixels(0, 0, WIDTH)
        page.set_column(1, 1, None, None, {"hidden": True})
        page.hide_gridlines(2)
        page.ignore_errors({"number_stored_as_text": "A1:A9999"})
        # There is no password. It only keeps typing to the boxes.
        page.protect("", {"format_rows": True})
        for row in sheet.rows:
            match row:
                case FormText():
                    self._words(row)
                case AnswerBox():
                    self._input(row)
                case FormChart():
                    self._picture(row)
                case LiveRanges(Sketch() as sketch):
                    self._ranges(sketch, row.labels, row.scale)
                case LiveRanges():
                    assert isinstance(row.sketch, BinGrid)
                    self._bins(row.sketch, row.labels)
                case _:
                    assert_never(row)

    def _next(self, points: float) -> int:
        """Give the next row a height, and return its index."""
        self._page.set_row(self._row, min(points, 409))
        self._row += 1
        return self._row - 1

    def _words(self, words: FormText) -> None:
        style, text = _STYLES[words.style], printable(words.text)
        size, bold = style.get("font_size", 11), "bold" in style
        lines = _lines(text, size, bold)
        for start in range(0, len(lines), _MOST_LINES):
            some = lines[start : start + _MOST_LINES]
            above = {"heading": 14, "label": 8}.get(words.style, 5)
            row = self._next(1.33 * size * len(some) + above)
            piece = text if len(some) == len(lines) else "\n".join(some)
            write_text(self._page, row, 0, piece, self._formats[words.style])

    def _input(self, box: AnswerBox) -> None:
        key, filled = Key(self._expert, box.part, box.field).text, printable(box.filled)
        if not box.lines:
            self._workings.write_string(self._worked, 0, filled)
            self._workings.write_string(self._worked, 1, key)
            self._worked += 1
            return
        row = self._next(15 * max(box.lines, len(_lines(filled, 11, False))) + 9)
        page, cell = self._page, f"A{row + 1}"
        if filled:
            write_text(page, row, 0, filled, self._box)
        else:
            page.write_blank(row, 0, None, self._box)
        self._names.add(f"{page.name} {box.field}", page.name, row, 0)
        page.write_string(row, 1, key)
        if box.choices:
            page.data_validation(cell, {"validate": "list", "source": list(box.choices)})
        elif box.scale:
            page.data_validation(cell, _within_bounds(cell, box.scale))
            there = f"'{page.name}'!{cell}"
            self._numbers[box.field] = self._work(workings.box_number(there, filled, box.scale))

    def _work(self, formula: Formula) -> Formula:
        """Put a formula in the next row of the hidden sheet, and return its address and value."""
        self._workings.write_formula(self._worked, 3, formula.text, None, formula.cached)
        self._worked += 1
        return Formula(f"{_WORKINGS}!$D${self._worked}", formula.value)

    def _sentence(self, formula: Formula, lines: int) -> None:
        """Add the sentence that restates what has been typed."""
        row = self._next(15 * max(lines, 3) + 5)
        self._page.write_formula(row, 0, formula.text, self._formats["plain"], formula.cached)
        self._names.add(f"{self._page.name} summary", self._page.name, row, 0)

    def _picture(self, picture: FormChart) -> None:
        from shelf_workshop.charts import matplotlib_backend  # Slow to import.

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
        """Add a chart of the ranges that the boxes imply, and the same in words."""
        boxes = {field: self._numbers[field] for field in labels}
        points = [self._work(workings.range_end(value, boxes)) for value in sketch.values]
        suffix = "%" if scale.is_proportion else ""
        self._ranges_chart(points, sketch.levels, scale, suffix)
        # Typed values are repeated exactly, and those that are worked out are rounded.
        places = self._work(workings.decimals(points[0], points[-1]))
        ends = [
            point if value.strip("{}") in boxes else workings.rounded(point, places)
            for point, value in zip(points, sketch.values, strict=True)
        ]
        self._sentence(workings.ranges_in_words(sketch, ends, boxes, labels, suffix), len(ends) - 1)

    def _ranges_chart(
        self, points: Sequence[Formula], levels: Sequence[float], scale: Scale, suffix: str
    ) -> None:
        chart = self._book.add_chart({"type": "scatter", "subtype": "straight_with_markers"})
        first, least = self._worked, scale.lower or 0
        xs: list[float | None] = []
        ys: list[float | None] = []
        # Spreadsheets plot a missing x as 1, 2, 3, so a value not yet given is hidden through y.
        for point in points:
            y = workings.one_if_known(point)
            self._workings.write_formula(self._worked, 4, y.text, None, y.cached)
            xs.append(self._work(workings.first_known([point, *points], scale.typed(least))).number)
            ys.append(y.number)
        # Two invisible points set the axis to the scale's bounds until a value is typed.
        # The second stops short, or the axis would run on to 120%.
        for bound in (least, least if scale.upper is None else 0.1 * least + 0.9 * scale.upper):
            self._workings.write_number(self._worked, 4, 1)
            xs.append(self._work(workings.first_known(points, scale.typed(bound))).number)
            ys.append(1)

        def series(start: int, end: int, **options: object) -> None:
            x, y = ([_WORKINGS, first + start, c, first + end, c] for c in (3, 4))
            # Without this, #N/A would be cached as text, which cannot be plotted.
            cached = {"categories_data": xs[start : end + 1], "values_data": ys[start : end + 1]}
            chart.add_series({"categories": x, "values": y, **cached, **options})

        series(len(points), len(points) + 1, line={"none": True}, marker={"type": "none"})
        for place, colour in enumerate(range_colours(levels)):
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

    def _bins(self, grid: BinGrid, labels: Mapping[str, str]) -> None:
        """Add a chart of the amount in each bin, and a sentence on their total."""
        first, typed = self._worked, []
        for field, label in labels.items():
            write_text(self._workings, self._worked, 4, printable(label), None)
            typed.append(self._work(workings.amount(self._numbers[field])))
        names, amounts = ([_WORKINGS, first, c, self._worked - 1, c] for c in (4, 3))
        chart = self._book.add_chart({"type": "column"})
        chart.add_series(
            {"categories": names, "values": amounts, "fill": {"color": BLUE}, "gap": 8}
        )
        chart.set_x_axis({"num_font": {"size": 8}})
        chart.set_y_axis({"min": 0, "major_gridlines": {"visible": True, "line": {"color": PALE}}})
        self._place(chart, "Your answer for each range, as you type it.")
        cells = f"{_WORKINGS}!D{first + 1}:D{self._worked}"
        self._sentence(workings.total_in_words(cells, typed, grid.chips), 2)


def _within_bounds(cell: str, scale: Scale) -> dict[str, str]:
    """Return a validation rule that warns of a number outside the scale's bounds.

    It does not refuse one, since the app reads more spellings than a spreadsheet does.
    """
    value, tests, limits = workings.as_number(cell, scale), [], ""
    for word, sign, bound in zip(("least", "most"), (">=", "<="), scale.bounds, strict=True):
        if bound is not None:
            tests.append(f"{value}{sign}{scale.typed(bound)}")
            limits += f", at {word} {scale.typed(bound)}"
    return {
        "validate": "custom",
        "value": f"=AND({','.join(tests or [f'ISNUMBER({value})'])})",
        "error_type": "warning",
        "error_title": "Please check this number",
        "error_message": f"Type one number, in digits{limits}.",
    }
