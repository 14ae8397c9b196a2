"""Recognition of the columns for time, event, arm and weight in a trial's file."""

import re
from collections.abc import Iterable
from typing import Literal

from elicitation_core.errors import UndecidedError
from elicitation_core.files.tables.blocks import BLOCK
from elicitation_core.files.tables.grid import HeaderScore
from elicitation_core.files.tables.table import ChosenColumn, FileTable, bare, plain, quoted
from elicitation_core.files.trial import pairs

MAX_ARMS = 50
ColumnRole = Literal["time", "start", "event", "arm", "weight", "count"]

IDENTIFIER = (
    "(u?subj(ect)?|pat(ient)?|pt|participant|person|case|record)(id|no|nr|num(ber)?)?|[ps]?id"
)
UNIT = "(?:in)?(days?|weeks?|months?|years?)"
UNITS = "avalu|uom|(time)?units?(oftime)?"
ENTRY = (
    f"(delayed)?(entry|enter|start|(left)?trunc(ation)?)(time)?({UNIT})?|t(ime)?(start|entry|0|1)"
)
COUNT = "n|counts?|freq(uency)?|(n|no|num|number)?(of)?(patients|subjects|pts|cases)|number"
EXCLUDED = "excl(uded?|usion)?(fl|flag)?"
FLAG = (
    r"(m?itt|saf|safety|fas|pp|pps|pprot|rand|eff|enrl|eval|anl\d\d)(r?f[ln]|flag|pop(ulation)?)"
    f"|m?itt|fas|included?|eligible|evaluable|{EXCLUDED}"
)
_HEADERS = {
    "time": f"(time|survtime|survivaltime|futime|timetoevent)({UNIT})?|aval",
    "event": "events?|status|eventstatus|fustat|cnsr|dead|death|died|(event)?cens(or(ed|ing)?)?",
    "arm": "(treatment|trt|treat)(arm|group)?|arm|trt(01)?[pa]|group",
    "weight": "weights",
}
# These count where there is none of the above, and no other endpoint to mistake them for.
_OVERALL = {"time": f"os(time|{UNIT})", "event": "(os|vital)(status|event)"}
_LIKE_ARMS = re.compile(
    "trt|treat|^arm|arm$|^[rt]x|group|drug|therap|regimen|molecule|cohort|interv"
)
_BODY_WEIGHT = re.compile("kg|lb|body|base|bl$|loss|birth|gr")


def header_score(named: Iterable[ChosenColumn] = ()) -> HeaderScore:
    """Return a function that counts a row's cells that are usual trial headers, or `named`."""
    known = "|".join([*_HEADERS.values(), *_OVERALL.values(), *(bare(n) for n in named if n)])
    return lambda cells: sum(bool(re.fullmatch(known, bare(cell))) for cell in cells)


def column_for(table: FileTable, role: ColumnRole, chosen: ChosenColumn = None) -> int | None:
    """Return the index of the chosen or recognised column for a role, or None if it has none.

    An `UndecidedError` asks about any doubt.
    """
    if chosen:
        return table.column(chosen)
    if role not in _HEADERS or (chosen is False and role in ("arm", "weight")):
        return None
    found = table.like(_HEADERS[role])
    if not found and role in _OVERALL and not table.like("([pder]fs|tt[dp]).*"):
        found = table.like(_OVERALL[role])
    if len(found) > 1 and not _interchangeable(table, found, role):
        names = quoted(table.header[i] for i in found)
        raise UndecidedError(f"{names} could each be the {role} column. Choose one.", role)
    if not found and (doubt := _doubt(table, role)):
        raise UndecidedError(doubt, role)
    return found[0] if found else None


def outcome_columns(table: FileTable, time: ChosenColumn, event: ChosenColumn) -> tuple[int, int]:
    """Return the indices of one endpoint's time and event columns, either of which may be chosen.

    A column that is not chosen must belong to the same endpoint as the other, or it is asked about.
    """
    if time and event:
        return table.column(time), table.column(event)
    if given := time or event:
        for pair in pairs.column_pairs(table):
            if table.column(given) == pair[0 if time else 1]:
                return pair
    times, events = column_for(table, "time", time), column_for(table, "event", event)
    assert times is not None and events is not None
    if pairs.may_differ(table, times, events):
        role = "time" if event else "event"
        raise UndecidedError(
            f"“{table.header[times]}” and “{table.header[events]}” may belong to different "
            f"endpoints. Choose the {role} column.",
            role,
        )
    return times, events


def _interchangeable(table: FileTable, columns: list[int], role: ColumnRole) -> bool:
    """Return whether columns agree in every row, or are the same arms under other names."""
    rows = {tuple(row[i] for i in columns) for row in table.rows}
    if role == "arm":
        return all(len(set(cells)) == len(rows) for cells in zip(*rows, strict=True))
    return all(len(set(row)) == 1 for row in rows) and (
        role != "event" or len({means_censored(table.header[i]) for i in columns}) == 1
    )


def means_censored(header: str) -> bool:
    """Return whether a header names a censoring indicator, as opposed to an event indicator."""
    return bool(re.search("cens|cnsr", bare(header)))


def _doubt(table: FileTable, role: ColumnRole) -> str | None:
    """Return the question to ask when no column is recognised for a role, if any is needed."""
    if role in ("time", "event"):
        dates = ", or two columns of dates" if role == "time" else ""
        return (
            f"There is no “{role}” column. The file has {quoted(table.header)}. Choose one{dates}."
        )
    if role == "weight":
        if like := possible_weights(table):
            return (
                f"{quoted(table.header[i] for i in like)} could be body weight or a weight for "
                "the analysis. Choose the column of weights, or none."
            )
        return None
    others = _unexplained(table)
    like = [i for i in possible_arms(table) if len(others) == 1 or is_like_arm(table, i)]
    return arm_question(table, like) if like else None


def is_like_arm(table: FileTable, column: int) -> bool:
    """Return whether a column's header suggests a treatment."""
    return bool(_LIKE_ARMS.search(plain(table.header[column])))


def possible_weights(table: FileTable) -> list[int]:
    """Return the indices of the columns whose headers could mean weights for the analysis."""
    names = {i: plain(header) for i, header in enumerate(table.header)}
    like = [i for i in names if re.search("weight|iptw|ipcw|^wts?$", names[i])]
    return [i for i in like if not _BODY_WEIGHT.search(names[i])]


def _unexplained(table: FileTable) -> list[int]:
    """Return the indices of the columns whose headers have no recognised meaning."""
    known = table.like(
        "|".join([*_HEADERS.values(), *_OVERALL.values(), ".*weight.*|sex|gender|age"])
    )
    known += [column for pair in pairs.column_pairs(table) for column in pair]
    return [i for i in range(len(table.header)) if i not in known and table.header[i] != BLOCK]


def possible_arms(table: FileTable) -> list[int]:
    """Return the indices of the unrecognised columns whose values could be treatment arms."""
    spoken_for = table.like("|".join([IDENTIFIER, ENTRY, COUNT, FLAG, UNITS]))
    if any(table.written) and not table.written[0]:
        spoken_for.append(0)  # The rows' names.
    others = [i for i in _unexplained(table) if i not in spoken_for]
    return [i for i in others if 1 < len(set(table.cells(i))) <= MAX_ARMS]


def arm_question(table: FileTable, columns: list[int]) -> str:
    """Return the message that asks which of these columns, if any, holds the arms."""
    return (
        f"There is no “treatment” column, but {quoted(table.header[i] for i in columns)} could "
        "hold the arms. Choose the column of arms, or none."
    )
