"""Which column of a trial's file is which."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Literal, get_args

from elicitation_core.errors import InputError, UndecidedError
from elicitation_core.files.tables.table import FileTable, HeaderScore, plain, quoted
from elicitation_core.survival.evidence import TimeUnit

MAX_ARMS = 50
ENDPOINT_HEADERS = ("paramcd", "endpoint", "param")
ColumnRole = Literal["time", "event", "arm", "weight"]
ROLES: tuple[ColumnRole, ...] = get_args(ColumnRole)
# A header; False for no such column; None to have it recognised.
ChosenColumn = str | Literal[False] | None

_UNIT = "(?:in)?(days?|weeks?|months?|years?)"
_HEADERS = {
    "time": f"(time|survtime|survivaltime|futime|timetoevent)({_UNIT})?|aval",
    "event": "events?|status|eventstatus|fustat|cnsr|dead|death|died|(event)?cens(or(ed|ing)?)?",
    "arm": "(treatment|trt|treat)(arm|group)?|arm|trt(01)?[pa]|group",
    "weight": "weights",
}
_LIKE_ARMS = re.compile(
    "trt|treat|^arm|arm$|^[rt]x|group|drug|therap|regimen|molecule|cohort|interv"
)
_BODY_WEIGHT = re.compile("kg|lb|body|base|bl$|loss|birth|gr")


def bare(header: str) -> str:
    """A header without a bracketed remark, as in "Time (days)"."""
    return plain(re.sub(r"[(\[].*", "", unicodedata.normalize("NFKC", header)))


def header_score(named: Iterable[ChosenColumn] = ()) -> HeaderScore:
    known = re.compile("|".join([*_HEADERS.values(), *(bare(name) for name in named if name)]))
    return lambda cells, _: sum(bool(known.fullmatch(bare(cell))) for cell in cells)


def named_column(table: FileTable, header: str) -> int:
    found = [i for i, name in enumerate(table.header) if name == header] or [
        i for i, name in enumerate(table.header) if plain(name) == plain(header)
    ]
    if not found:
        raise InputError(f"There is no column “{header}”. The file has {quoted(table.header)}.")
    if len({tuple(table.cells(i)) for i in found}) > 1:
        raise InputError(f"Two columns are called “{header}”. Rename one of them.")
    return found[0]


def column_for(table: FileTable, role: ColumnRole, chosen: ChosenColumn = None) -> int | None:
    if chosen is False and role in ("arm", "weight"):
        return None
    if chosen:
        return named_column(table, chosen)
    found = [i for i, name in enumerate(table.header) if re.fullmatch(_HEADERS[role], bare(name))]
    if len(found) > 1 and not _interchangeable(table, found, role):
        names = quoted(table.header[i] for i in found)
        raise UndecidedError(f"{names} could each be the {role} column. Choose one.", role)
    if not found and (doubt := _doubt(table, role)):
        raise UndecidedError(doubt, role)
    return found[0] if found else None


def _interchangeable(table: FileTable, columns: list[int], role: ColumnRole) -> bool:
    """Return whether columns agree in every row, or are the same arms under other names."""
    rows = {tuple(row[i] for i in columns) for row in table.rows}
    if role == "arm":
        return all(len(set(cells)) == len(rows) for cells in zip(*rows, strict=True))
    return all(len(set(row)) == 1 for row in rows) and (
        role != "event" or len({means_censored(table.header[i]) for i in columns}) == 1
    )


def means_censored(header: str) -> bool:
    return bool(re.search("cens|cnsr", bare(header)))


def _doubt(table: FileTable, role: ColumnRole) -> str | None:
    """Why a column that was not recognised cannot simply be taken as absent."""
    if role in ("time", "event"):
        return f"There is no “{role}” column. The file has {quoted(table.header)}. Choose one."
    names = {i: plain(header) for i, header in enumerate(table.header)}
    if role == "weight":
        like = [i for i in names if re.search("weight|iptw|ipcw|^wts?$", names[i])]
        if like := [i for i in like if not _BODY_WEIGHT.search(names[i])]:
            return (
                f"{quoted(table.header[i] for i in like)} could be body weight or a weight for "
                "the analysis. Choose the column of weights, or none."
            )
        return None
    taken = "|".join([*_HEADERS.values(), ".*weight.*", "sex|gender|age"])
    others = [i for i, header in enumerate(table.header) if not re.fullmatch(taken, bare(header))]
    grouping = [i for i in others if 1 < len(set(table.cells(i))) <= MAX_ARMS]
    if like := [i for i in grouping if len(others) == 1 or _LIKE_ARMS.search(names[i])]:
        return (
            f"There is no “treatment” column, but {quoted(table.header[i] for i in like)} could "
            "hold the arms. Choose the column of arms, or none."
        )
    return None


def stated_unit(table: FileTable, time: int) -> TimeUnit | None:
    """The unit of time, if the time's header or ADaM's AVALU column gives one."""
    said = [table.header[time]]
    if bare(said[0]) == "aval":
        units = [i for i, name in enumerate(table.header) if plain(name) == "avalu"]
        said += [cell for i in units for cell in set(table.cells(i))]
    found = {unit for unit in get_args(TimeUnit) for text in said if unit[:-1] in plain(text)}
    return found.pop() if len(found) == 1 else None
