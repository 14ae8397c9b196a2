"""Writes a document as PowerPoint slides, with real titles and editable tables."""

from shelf_workshop.documents.writers.slides.deck import write
from shelf_workshop.documents.writers.slides.templates import house_style

__all__ = ["house_style", "write"]
