"""The vocabulary in which documents are described."""

import io
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from PIL import Image, ImageOps

from shelf_workshop.charts.spec import Chart, Figure, Panel, Table
from shelf_workshop.workshop.meeting.dossier import Attachment


class Basis(NamedTuple):
    """The quantities whose confidentiality a part of a document shares. None stands for all."""

    shows: Literal["trial", "judgements"]
    of: frozenset[str] | None


PUBLIC = Basis("trial", frozenset())
# Until a section says otherwise, so that nothing new is published by oversight.
EVERYTHING = Basis("trial", None)


@dataclass(frozen=True)
class Heading:
    level: int
    number: str
    text: str
    new_page: bool = False


@dataclass(frozen=True)
class Paragraph:
    """One that `is_finding` gives a result in words, so more than its numbers are confidential."""

    text: str
    lead: str = ""
    basis: Basis = EVERYTHING
    is_finding: bool = False


@dataclass(frozen=True)
class Bullets:
    items: list[str]
    basis: Basis = EVERYTHING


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
    """Stands for the list of the document's main headings."""


@dataclass(frozen=True)
class Attached:
    """A file of the team's. A page fetches it by address, and so needs no `content`."""

    attachment: Attachment
    content: bytes = b""
    is_confidential: bool = False

    def picture(self) -> bytes:
        """As a PNG of printable size, upright, and without a camera's notes."""
        with Image.open(io.BytesIO(self.content)) as opened:
            upright = ImageOps.exif_transpose(opened).convert("RGBA")
        upright.thumbnail((1600, 1600))
        upright.save(png := io.BytesIO(), "PNG")
        return png.getvalue()


Block = Heading | Paragraph | Bullets | Exhibit | Contents | Attached


class Rows(NamedTuple):
    """One quantity's part of a table that several share."""

    title: str
    rows: Sequence[Sequence[str]]
    basis: Basis


class Drawn(NamedTuple):
    """One quantity's part of a figure that several share."""

    title: str
    chart: Chart | None
    basis: Basis


@dataclass
class Document:
    """Any of its text may hold marks, which `marks.runs` reads."""

    title: str
    subtitle: str
    notices: list[str]
    blocks: list[Block] = field(default_factory=list)
    _counts: Counter[str] = field(default_factory=Counter)
    _basis: Basis = EVERYTHING

    @property
    def sections(self) -> list[Heading]:
        return [block for block in self.blocks if isinstance(block, Heading) and block.level == 1]

    @property
    def status(self) -> str:
        """What kind of copy it is, for the foot of pages that may be copied singly."""
        kinds = ("Confidential", "Redacted", "Fictional", "Draft")
        return " · ".join(kind for kind in kinds if any(n.startswith(kind) for n in self.notices))

    @property
    def exhibits(self) -> list[Exhibit]:
        return [block for block in self.blocks if isinstance(block, Exhibit)]

    @contextmanager
    def resting_on(self, basis: Basis) -> Iterator[None]:
        outer, self._basis = self._basis, basis
        yield
        self._basis = outer

    def section(self, text: str, new_page: bool = False) -> None:
        self._counts["section"] += 1
        self._counts["subsection"] = 0
        self.blocks.append(Heading(1, self._section_number, text, new_page))

    def appendix(self, text: str) -> None:
        self._counts["appendix"] += 1
        self._counts["subsection"] = 0
        self.blocks.append(Heading(1, self._section_number, f"Appendix: {text}"))

    @property
    def _section_number(self) -> str:
        lettered = self._counts["appendix"]
        return chr(ord("A") + lettered - 1) if lettered else str(self._counts["section"])

    def subsection(self, text: str) -> None:
        self._counts["subsection"] += 1
        number = f"{self._section_number}.{self._counts['subsection']}"
        self.blocks.append(Heading(2, number, text))

    def say(self, text: str, lead: str = "", basis: Basis | None = None) -> None:
        """Add a paragraph, with an optional lead-in in bold. Empty text adds nothing."""
        if text:
            self.blocks.append(Paragraph(text, lead, basis or self._basis))

    def finding(self, text: str, lead: str = "", basis: Basis | None = None) -> None:
        if text:
            self.blocks.append(Paragraph(text, lead, basis or self._basis, is_finding=True))

    def bullets(self, items: list[str], basis: Basis | None = None) -> None:
        if items:
            self.blocks.append(Bullets(items, basis or self._basis))

    def table(self, caption: str, table: Table, note: str = "", labels: int = 1) -> None:
        bases = [self._basis] * len(table.rows)
        self.blocks.append(
            Exhibit("Table", self._next("Table"), caption, table, bases, note, labels)
        )

    def shared_table(
        self,
        caption: str,
        header: Sequence[str],
        parts: Iterable[Rows],
        note: str = "",
        labels: int = 1,
    ) -> None:
        """With no rows, it adds nothing."""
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
        """Each part has a title. Those with the same header share a table."""
        by_header: dict[tuple[str, ...], list[Rows]] = {}
        for title, table, basis in parts:
            by_header.setdefault(tuple(table.header), []).append(Rows(title, table.rows, basis))
        for header, alike in by_header.items():
            self.shared_table(caption, header, alike)

    def figure(self, caption: str, chart: Chart, note: str = "") -> None:
        drawn = Drawn("", chart, self._basis)
        self.shared_figure(caption, [drawn], Figure.of(chart).inches, note)

    def shared_figure(
        self, caption: str, parts: Iterable[Drawn], inches: float, note: str = "", columns: int = 2
    ) -> None:
        """Small multiples, each `inches` high. With no chart, it adds nothing."""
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
