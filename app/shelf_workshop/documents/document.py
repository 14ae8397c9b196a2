"""The vocabulary in which documents are described."""

import io
from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from PIL import Image, ImageOps

from shelf_workshop.charts.spec import Chart, Table
from shelf_workshop.workshop.meeting.dossier import Attachment


@dataclass(frozen=True)
class Heading:
    level: int
    number: str
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str
    lead: str = ""


@dataclass(frozen=True)
class Bullets:
    items: list[str]


@dataclass(frozen=True)
class Exhibit:
    """A numbered, captioned table or figure."""

    kind: Literal["Table", "Figure"]
    number: int
    caption: str
    content: Table | Chart


@dataclass(frozen=True)
class Contents:
    """Stands for the list of the document's main headings."""


@dataclass(frozen=True)
class Attached:
    """A file of the team's. A page fetches it by address, and so needs no `content`."""

    attachment: Attachment
    content: bytes = b""

    def picture(self) -> bytes:
        """As a PNG of printable size, upright, and without a camera's notes."""
        with Image.open(io.BytesIO(self.content)) as opened:
            upright = ImageOps.exif_transpose(opened).convert("RGBA")
        upright.thumbnail((1600, 1600))
        upright.save(png := io.BytesIO(), "PNG")
        return png.getvalue()


Block = Heading | Paragraph | Bullets | Exhibit | Contents | Attached


@dataclass
class Document:
    title: str
    subtitle: str
    notices: list[str]
    blocks: list[Block] = field(default_factory=list)
    _counts: Counter[str] = field(default_factory=Counter)

    @property
    def sections(self) -> list[Heading]:
        return [block for block in self.blocks if isinstance(block, Heading) and block.level == 1]

    def section(self, text: str) -> None:
        self._counts["section"] += 1
        self._counts["subsection"] = 0
        self.blocks.append(Heading(1, str(self._counts["section"]), text))

    def subsection(self, text: str) -> None:
        self._counts["subsection"] += 1
        number = f"{self._counts['section']}.{self._counts['subsection']}"
        self.blocks.append(Heading(2, number, text))

    def say(self, text: str, lead: str = "") -> None:
        """Add a paragraph, with an optional lead-in in bold. Empty text adds nothing."""
        if text:
            self.blocks.append(Paragraph(text, lead))

    def bullets(self, items: list[str]) -> None:
        if items:
            self.blocks.append(Bullets(items))

    def table(self, caption: str, table: Table) -> None:
        self._exhibit("Table", caption, table)

    def figure(self, caption: str, chart: Chart) -> None:
        self._exhibit("Figure", caption, chart)

    def _exhibit(
        self, kind: Literal["Table", "Figure"], caption: str, content: Table | Chart
    ) -> None:
        self._counts[kind] += 1
        self.blocks.append(Exhibit(kind, self._counts[kind], caption, content))
