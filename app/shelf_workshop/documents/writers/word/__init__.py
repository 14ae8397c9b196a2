"""Writes a document as Word, with real styles, so that it can be pasted into a submission."""

from collections.abc import Callable

from shelf_workshop.documents.document import Document
from shelf_workshop.documents.writers.word.body import Body
from shelf_workshop.documents.writers.printing import plain
from shelf_workshop.documents.writers.word.package import WordFile
from shelf_workshop.documents.writers.word.styles import Styles


def write(
    document: Document,
    template: bytes | None = None,
    progress: Callable[[float], None] = lambda done: None,
) -> bytes:
    file = WordFile()
    styles = Styles(file)
    file.fill(Body(document, file, styles).markup(progress), plain(document.title))
    file.number_pages(lambda: styles.properties("footer"))
    content = file.saved()
    progress(1)
    return content
