"""The format-independent model of a document: headings, paragraphs, lists, tables and figures."""

import io
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeVar, get_args

from PIL import Image, ImageOps

from shelf_workshop.charts.spec import Chart, Figure, Panel, Table
from shelf_workshop.declared_text import EVERYTHING, PUBLIC, Basis, is_sensitive
from shelf_workshop.workshop.meeting.dossier import Attachment

T = TypeVar("T")
Status = Literal["Confidential", "Redacted", "Fictional", "Draft"]


@dataclass(frozen=True)
class Heading:
    """A numbered heading: level 1 for a section or appendix, and 2 for a subsection.

    For `topic` and `basis`, see `Document.slide`.
    """

    level: int
    number: str
    text: str
    new_page: bool = False
    topic: str = ""
    basis: Basis = PUBLIC


@dataclass(frozen=True)
class Paragraph:
    """A paragraph, with an optional `lead` in bold. For `is_remark`, see `Document.remark`."""

    text: str
    lead: str = ""
    basis: Basis = EVERYTHING
    is_remark: bool = False


@dataclass(frozen=True)
class Bullets:
    """A bulleted list. For `is_remark`, see `Document.remark`."""

    items: list[str]
    basis: Basis = EVERYTHING
    is_remark: bool = False


@dataclass(frozen=True)
class Exhibit:
    """A numbered, captioned table or figure, with one of `bases` for each row or panel.

    A table's first `labels` columns name its rows. `bands` are subheadings across it, by the row
    that they stand above. The `note` goes underneath.
    """

    kind: Literal["Table", "Figure"]
    number: int
    caption: str
    content: Table | Figure
    bases: Sequence[Basis]
    note: str = ""
    labels: int = 1
    bands: Mapping[int, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Contents:
    """A placeholder for the table of contents."""


@dataclass(frozen=True)
class AttachedFile:
    """A file attached to the dossier. A web page fetches it by URL, and needs no `content`."""

    attachment: Attachment
    content: bytes = b""
    is_confidential: bool = False

    def picture(self) -> bytes:
        """Return the image as an upright PNG of printable size, without its metadata."""
        with Image.open(io.BytesIO(self.content)) as opened:
            upright = ImageOps.exif_transpose(opened).convert("RGBA")
        upright.thumbnail((1600, 1600))
        upright.save(png := io.BytesIO(), "PNG")
        return png.getvalue()


Block = Heading | Paragraph | Bullets | Exhibit | Contents | AttachedFile


class TablePart(NamedTuple):
    """One quantity's part of a table that several share."""

    title: str
    rows: Sequence[Sequence[str]]
    basis: Basis


class FigurePart(NamedTuple):
    """One quantity's part of a figure that several share."""

    title: str
    chart: Chart | None
    basis: Basis


@dataclass
class Document:
    """A document's content, independent of its file format.

    `statuses` holds a notice for each thing that the reader must know about this copy. Any of its
    text may hold marks, which `marks.runs` reads.
    """

    title: str
    subtitle: str
    statuses: dict[Status, str] = field(default_factory=dict)
    blocks: list[Block] = field(default_factory=list)
    has_confidential_parts: bool = False
    _counts: Counter[str] = field(default_factory=Counter)
    _basis: Basis = EVERYTHING

    @property
    def sections(self) -> list[Heading]:
        """Return the document's top-level headings, including those of appendices."""
        return [block for block in self.blocks if isinstance(block, Heading) and block.level == 1]

    @property
    def notices(self) -> list[str]:
        """Return the notices to print under the title, such as that this copy is a draft."""
        return list(self.statuses.values())

    @property
    def status(self) -> str:
        """Return a short label for page footers, such as "Confidential · Draft"."""
        return " · ".join(status for status in get_args(Status) if status in self.statuses)

    @property
    def exhibits(self) -> list[Exhibit]:
        """Return the document's tables and figures, in order."""
        return [block for block in self.blocks if isinstance(block, Exhibit)]

    @contextmanager
    def resting_on(self, basis: Basis) -> Iterator[None]:
        """Set the default confidentiality basis for blocks added inside the `with` statement."""
        outer, self._basis = self._basis, basis
        yield
        self._basis = outer

    def section(self, text: str, new_page: bool = False) -> None:
        """Start a new numbered section with this heading."""
        self._counts["section"] += 1
        self._counts["subsection"] = 0
        self.blocks.append(Heading(1, self._section_number, text, new_page))

    @contextmanager
    def slide(self, topic: str, finding: str, basis: Basis) -> Iterator[None]:
        """Put the blocks added inside the `with` statement on a slide, unless there are none.

        The title states the `finding`, which rests on `basis`, as the blocks do by default. The
        `topic` is the title if there is no finding, or if the redacted copy must hide it.
        """
        start = len(self.blocks)
        with self.resting_on(basis):
            yield
        if len(self.blocks) > start:
            self._counts["section"] += 1
            title = Heading(1, self._section_number, finding or topic, topic=topic, basis=basis)
            self.blocks.insert(start, title)

    def appendix(self, text: str) -> None:
        """Start a new lettered appendix with this heading."""
        self._counts["appendix"] += 1
        self._counts["subsection"] = 0
        self.blocks.append(Heading(1, self._section_number, f"Appendix: {text}"))

    @property
    def _section_number(self) -> str:
        lettered = self._counts["appendix"]
        return chr(ord("A") + lettered - 1) if lettered else str(self._counts["section"])

    def subsection(self, text: str) -> None:
        """Start a new numbered subsection of the current section, with this heading."""
        self._counts["subsection"] += 1
        number = f"{self._section_number}.{self._counts['subsection']}"
        self.blocks.append(Heading(2, number, text))

    def say(self, text: str, lead: str = "", basis: Basis | None = None) -> None:
        """Add a paragraph, with an optional lead-in in bold. Empty text adds nothing."""
        if text:
            self.blocks.append(Paragraph(text, lead, basis or self._basis))

    def remark(self, text: str, lead: str = "", basis: Basis | None = None) -> None:
        """Add a paragraph that only some data or judgements give rise to, such as a warning.

        If it is confidential, the redacted copy leaves it out, since even a bar would be revealing.
        """
        if text:
            self.blocks.append(Paragraph(text, lead, basis or self._basis, is_remark=True))

    def bullets(
        self, items: list[str], basis: Basis | None = None, is_remark: bool = False
    ) -> None:
        """Add a bulleted list, unless it is empty."""
        if items:
            self.blocks.append(Bullets(items, basis or self._basis, is_remark))

    def table(self, caption: str, table: Table, note: str = "", labels: int = 1) -> None:
        """Add a numbered table with a caption. Its first `labels` columns name its rows."""
        bases = [self._basis] * len(table.rows)
        self.blocks.append(
            Exhibit("Table", self._next("Table"), caption, table, bases, note, labels)
        )

    def shared_table(
        self,
        caption: str,
        header: Sequence[str],
        parts: Iterable[TablePart],
        note: str = "",
        labels: int = 1,
    ) -> None:
        """Add one table with the rows of several quantities, unless there are no rows."""
        rows, bases, bands = list[Sequence[str]](), list[Basis](), dict[int, str]()
        for part in parts:
            if part.title and part.rows:
                bands[len(rows)] = part.title
            rows += part.rows
            bases += [part.basis] * len(part.rows)
        if rows:
            table, number = Table(header, rows), self._next("Table")
            self.blocks.append(Exhibit("Table", number, caption, table, bases, note, labels, bands))

    def shared_tables(self, caption: str, parts: Iterable[tuple[str, Table, Basis]]) -> None:
        """Add titled tables, merging those that have the same header."""
        tables = (
            (table.header, TablePart(title, table.rows, basis)) for title, table, basis in parts
        )
        for header, alike in self.by_header(tables):
            self.shared_table(caption, header, alike)

    def by_header(
        self, parts: Iterable[tuple[Sequence[str], T]]
    ) -> list[tuple[Sequence[str], list[T]]]:
        """Group the parts that can share a table, each of which is given with its header."""
        groups: dict[object, tuple[Sequence[str], list[T]]] = {}
        for position, (header, part) in enumerate(parts):
            # Sharing a table would show that a barred header is the same as another.
            stands_alone = self.has_confidential_parts and any(map(is_sensitive, header))
            key = position if stands_alone else tuple(header)
            groups.setdefault(key, (header, []))[1].append(part)
        return list(groups.values())

    def figure(self, caption: str, chart: Chart, note: str = "") -> None:
        """Add a numbered figure of one chart, with a caption and an optional note."""
        drawn = FigurePart("", chart, self._basis)
        self.shared_figure(caption, [drawn], Figure.of(chart).inches, note)

    def shared_figure(
        self,
        caption: str,
        parts: Iterable[FigurePart],
        inches: float,
        note: str = "",
        columns: int = 2,
    ) -> None:
        """Add a figure of small charts, each `inches` high, unless there are no charts."""
        if drawn := [part for part in parts if part.chart]:
            panels = [Panel(part.title, part.chart) for part in drawn]
            figure = Figure(panels, min(columns, len(panels)), inches)
            bases = [part.basis for part in drawn]
            self.blocks.append(
                Exhibit("Figure", self._next("Figure"), caption, figure, bases, note)
            )

    def _next(self, kind: str) -> int:
        self._counts[kind] += 1
        return self._counts[kind]
