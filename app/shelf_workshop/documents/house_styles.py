"""A house's Word or PowerPoint file, of which only the look is kept."""

from collections.abc import Callable
from pathlib import PurePath

from elicitation_core.errors import InputError
from shelf_workshop.documents.writers import slides, word
from shelf_workshop.workshop.commands import reporting
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.events import Styled

_STYLED: dict[str, Styled] = {
    ".docx": ".docx",
    ".dotx": ".docx",
    ".pptx": ".pptx",
    ".potx": ".pptx",
}
CLEANERS: dict[Styled, Callable[[bytes], bytes]] = {
    ".docx": word.house_style,
    ".pptx": slides.house_style,
}


def styled_by(name: str) -> Styled:
    """The suffix of the files to which a template with this name can give its look."""
    if (suffix := _STYLED.get(PurePath(name).suffix.lower())) is None:
        raise InputError(
            f"“{name}” cannot be a house style. Choose a Word file (.docx or .dotx) or a "
            "PowerPoint file (.pptx or .potx)."
        )
    return suffix


def adopt(name: str, content: bytes) -> Command:
    """The command that keeps an upload's look. The upload itself is never stored."""
    suffix = styled_by(name)
    return reporting.set_house_style(suffix, name, CLEANERS[suffix](content))
