"""Reads a filled-in form. Only the keys beside its answers matter, not its layout."""

from elicitation_core.errors import InputError
from elicitation_core.files.tables import isolated
from shelf_workshop.workshop.meeting.replies import Key, Part, Reply

MAX_MEGABYTES = 20
# No real form comes near these. Answers that are refused are still stored, so they need a limit.
MAX_PARTS, MAX_CHARACTERS = 1000, 1_000_000


def parse_reply(content: bytes) -> Reply:
    """Read a filled-in form. Each answer is the cell to the left of its key, as it was shown."""
    if len(content) > MAX_MEGABYTES * 2**20:
        raise InputError(f"The file is larger than the limit of {MAX_MEGABYTES} MB for a form.")
    # The older .xls is refused too, since there a cell that shows 10% cannot be told from 0.1.
    if not content.startswith(b"PK"):
        raise InputError(isolated.NOT_A_FORM)
    experts: set[str] = set()
    parts: dict[Part, dict[str, str]] = {}
    for sheet, packed in isolated.read("form", content).items():
        for line, cells in enumerate(map(list, isolated.rows(packed)), 1):
            for column, cell in enumerate(cells):
                if key := Key.read(cell.strip()):
                    experts.add(key.expert)
                    typed = _answer_before_key(cells[:column], f"Row {line} of the sheet “{sheet}”")
                    fields = parts.setdefault(key.part, {})
                    if typed and fields.get(key.field, "") not in ("", typed):
                        raise InputError(
                            f"The sheet “{sheet}” is a copy of another, with different answers. "
                            "Delete the one that is not wanted."
                        )
                    fields[key.field] = typed or fields.get(key.field, "")
    size = sum(len(field + typed) for fields in parts.values() for field, typed in fields.items())
    if len(parts) > MAX_PARTS or size > MAX_CHARACTERS:
        raise InputError("There is far more in this form than was asked for. Shorten the answers.")
    if not experts:
        raise InputError(
            "This workbook is not one of the app's forms, or its hidden column was deleted. Type "
            "the answers into a fresh copy of the form."
        )
    if len(experts) > 1:
        raise InputError(
            "This workbook has sheets from several experts' forms. Each expert's form must be a "
            "separate file."
        )
    return Reply(experts.pop(), parts)


def _answer_before_key(cells: list[str], place: str) -> str:
    """Return the one filled cell before a key. A column may have been inserted between them."""
    filled = [cell.strip() for cell in cells if cell.strip()]
    if len(filled) > 1:
        raise InputError(f"{place} has more than one answer. Leave only the one in the yellow box.")
    return filled[0] if filled else ""
