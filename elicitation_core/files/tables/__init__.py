"""Tables from CSV, Excel and SAS transport files, told apart by their content."""

from os import PathLike
from pathlib import Path

from elicitation_core.errors import InputError, UndecidedError
from elicitation_core.files.tables.delimited import decode, read_delimited
from elicitation_core.files.tables.excel import OLD_EXCEL, ZIP, Workbook
from elicitation_core.files.tables.sas import TRANSPORT, read_transport
from elicitation_core.files.tables.table import FileTable, HeaderScore, plain, quoted

MAX_MEGABYTES = 100


def _check(size: int) -> None:
    if size > MAX_MEGABYTES * 2**20:
        raise InputError(f"The file is larger than the limit of {MAX_MEGABYTES} MB.")


def read_file(path: str | PathLike[str]) -> bytes:
    try:
        _check(Path(path).stat().st_size)
        return Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None


class Source:
    """A file that holds one table, or one in each of its `sheets`."""

    def __init__(self, content: bytes) -> None:
        _check(len(content))
        self._content = content
        self.workbook = Workbook(content) if content.startswith((ZIP, OLD_EXCEL)) else None
        self.sheets = self.workbook.sheets if self.workbook else []

    def likely_sheets(self, score: HeaderScore) -> list[str]:
        """Return the sheets whose header scores two or more, or else those that score best."""
        if self.workbook is None or len(self.sheets) == 1:
            return self.sheets
        found = {sheet: self.workbook.header(sheet, score) for sheet in self.sheets}
        marks = {sheet: header[0] for sheet, header in found.items() if header[1]}
        return [sheet for sheet in marks if marks[sheet] >= min(2, max(marks.values()))]

    def table(self, score: HeaderScore, sheet: str | None = None) -> FileTable:
        """The table under the early row with the highest score."""
        if self.workbook is None:
            if self._content.startswith(TRANSPORT):
                return read_transport(self._content)
            return read_delimited(decode(self._content), score)
        named = [name for name in self.sheets if sheet and plain(name) == plain(sheet)]
        if sheet and not named:
            raise InputError(f"There is no sheet “{sheet}”. The file has {quoted(self.sheets)}.")
        likely = [sheet] if sheet in self.sheets else named or self.likely_sheets(score)
        if not likely:
            raise InputError("The file is empty.")
        if len(likely) > 1:
            raise UndecidedError(f"{quoted(likely)} could each be the sheet. Choose one.", "sheet")
        return self.workbook.table(str(likely[0]), score)
