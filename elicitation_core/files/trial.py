"""Patient-level survival data."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from typing import Literal

import numpy as np

from elicitation_core.errors import InputError
from elicitation_core.files.delimited import Table, plain, read_file, read_table
from elicitation_core.numbers import listed
from elicitation_core.survival.arm import Arm

MAX_ARMS = 50
ONE_ARM = "All patients"

_HEADERS = {
    "time": {"time", "aval"},
    "event": {"event", "status", "cnsr"},
    "arm": {"treatment", "arm", "trt", "trtp", "trta", "group"},
    "weight": {"weights"},
}
_EVENT_WORDS = {"1", "true", "yes", "dead", "died", "death", "event"}
_CENSORED_WORDS = {"0", "false", "no", "alive", "censored"}
_MISSING_WORDS = {"", "na", "nan", "null"}


@dataclass(frozen=True)
class Trial:
    """A file's arms, and in words how it was read, for the user to confirm."""

    arms: dict[str, Arm]
    reading: list[str]


def read_survival(
    path: str | PathLike[str],
    *,
    time: str | None = None,
    event: str | None = None,
    arm: str | Literal[False] | None = None,
    weight: str | Literal[False] | None = None,
    event_value: object = None,
    where: Mapping[str, object] | None = None,
) -> dict[str, Arm]:
    """Read a CSV or TSV file with one row per patient into {arm name: Arm}.

    `time`, `event`, `arm` and `weight` name columns whose headers are not ordinary ones; False
    says that there is no such column. `event_value` is the code that means the event happened.
    `where` keeps only the rows with the given values.
    """
    columns = {"time": time, "event": event, "arm": arm, "weight": weight}
    return parse_trial(read_file(path), columns, event_value, where).arms


def parse_trial(
    content: bytes,
    columns: Mapping[str, str | Literal[False] | None] | None = None,
    event_value: object = None,
    where: Mapping[str, object] | None = None,
) -> Trial:
    """Read a file's content. `columns` maps time, event, arm and weight to headers."""
    chosen = {role: (columns or {}).get(role) for role in _HEADERS}
    known = set().union(*_HEADERS.values(), (_name(name) for name in chosen.values() if name))
    table = read_table(content, lambda cells, _: sum(_name(cell) in known for cell in cells))
    time = _required(table, "time", chosen["time"])
    event = _required(table, "event", chosen["event"])
    arm, weight = _column(table, "arm", chosen["arm"]), _column(table, "weight", chosen["weight"])
    if weight is None and chosen["weight"] is None:
        _refuse_doubtful_weights(table)
    if arm is None and chosen["arm"] is None:
        _refuse_doubtful_arms(table, {time, event, weight})
    table = _one_endpoint(table, where or {})

    times = _amounts(table, time)
    weights = None if weight is None else _amounts(table, weight)
    events, meaning = _events(table, event, event_value)
    names = np.array([ONE_ARM] * len(times) if arm is None else _arm_names(table, arm), object)
    arms = {}
    for name in dict.fromkeys(names):
        rows = names == name
        arms[name] = Arm(times[rows], events[rows], None if weights is None else weights[rows])
    used = [table.header[i] for i in (time, event, arm, weight) if i is not None]
    reading = [meaning]
    if arm is None:
        reading.append("There is no “treatment” column, so all patients form one arm.")
    if weight is not None:
        reading.append(f"Patients are weighted by “{table.header[weight]}”.")
    reading.append(f"Only {listed([f'“{name}”' for name in used])} will be stored.")
    return Trial(arms, reading)


def _name(header: str) -> str:
    """A header without a bracketed remark, as in "Time (days)"."""
    return plain(re.sub(r"[(\[].*", "", unicodedata.normalize("NFKC", header)))


def _column(table: Table, role: str, chosen: str | Literal[False] | None) -> int | None:
    if chosen is False:
        return None
    if chosen:
        found = [i for i, name in enumerate(table.header) if plain(name) == plain(chosen)]
        if not found:
            raise InputError(f"There is no column “{chosen}”. {_columns_are(table)}")
    else:
        found = [i for i, name in enumerate(table.header) if _name(name) in _HEADERS[role]]
    if len({tuple(table.cells(i)) for i in found}) > 1:
        names = listed([f"“{table.header[i]}”" for i in found])
        raise InputError(f"{names} could each be the {role} column. Keep only the one to use.")
    return found[0] if found else None


def _required(table: Table, role: str, chosen: str | Literal[False] | None) -> int:
    column = _column(table, role, chosen)
    if column is None:
        raise InputError(
            f"There is no “{role}” column. {_columns_are(table)} The header should name "
            "“time”, “event” and “treatment”."
        )
    return column


def _columns_are(table: Table) -> str:
    return f"The file has {listed([f'“{name[:30]}”' for name in table.header[:12] if name])}."


def _refuse_doubtful_weights(table: Table) -> None:
    for header in table.header:
        if "weight" in plain(header):
            raise InputError(
                f"“{header}” could be body weight or a weight for the analysis. Rename it "
                "“weights” to weight the patients by it, or remove it."
            )


def _refuse_doubtful_arms(table: Table, used: set[int | None]) -> None:
    others = [i for i in range(len(table.header)) if i not in used]
    if names := [
        f"“{table.header[i]}”" for i in others if 1 < len(set(table.cells(i))) <= MAX_ARMS
    ]:
        raise InputError(
            f"There is no “treatment” column, but {listed(names[:5])} could hold the arms. Rename "
            "the one that does, or remove them if all patients form one arm."
        )


def _one_endpoint(table: Table, where: Mapping[str, object]) -> Table:
    if not table.rows:
        raise InputError("The file has a header but no patients.")
    for header, value in where.items():
        table = table.where(_required(table, header, header), str(value))
        if not table.rows:
            raise InputError(f"No row has “{value}” in column “{header}”.")
    for i, header in enumerate(table.header):
        if plain(header) in ("paramcd", "endpoint") and len(codes := set(table.cells(i))) > 1:
            raise InputError(
                f"Column “{header}” holds several endpoints: {listed(sorted(codes)[:10])}. "
                "Keep only the rows of one."
            )
    return table


def _amounts(table: Table, column: int) -> np.ndarray:
    values = np.array(table.numbers(column))
    if wrong := np.flatnonzero((values < 0) | np.isinf(values)).tolist():
        raise table.refusal(column, wrong, "It must be a finite number, zero or more.")
    return values


def _code(cell: str) -> str:
    text = unicodedata.normalize("NFKC", cell).casefold()
    return re.sub(r"(?<=\d)[.,]0*(e\+?0+)?$|\.$", "", text)


def _events(table: Table, column: int, event_value: object) -> tuple[np.ndarray, str]:
    header, cells = table.header[column], table.cells(column)
    codes = {cell: _code(cell) for cell in set(cells)}
    present = set(codes.values())
    if event_value is not None:
        happened = {_code(str(event_value))}
        valid = {code for code in present if plain(code) not in _MISSING_WORDS}
        if len(present) > 1 and not happened <= present:
            raise InputError(f"No row has “{event_value}” in column “{header}”.")
    elif _name(header) == "cnsr":
        # ADaM: zero is an event, and any other whole number a reason for censoring.
        happened, valid = {"0"}, {code for code in present if code.isdecimal()}
    elif present == {"1", "2"}:
        happened, valid = {"2"}, present
    else:
        happened, valid = _EVENT_WORDS, _EVENT_WORDS | _CENSORED_WORDS
    if wrong := [i for i, cell in enumerate(cells) if codes[cell] not in valid]:
        raise table.refusal(column, wrong, "Use 1 where the event happened and 0 where censored.")
    events, censored = (
        listed([f"“{code}”" for code in sorted(group)[:5]])
        for group in (present & happened, present - happened)
    )
    meanings = [
        f"{events} means that the event happened" if events else "nobody had the event",
        f"{censored} means censored" if censored else "nobody is censored",
    ]
    flags = np.array([codes[cell] in happened for cell in cells])
    return flags, f"In “{header}”, {listed(meanings)}."


def _arm_names(table: Table, column: int) -> list[str]:
    cells = table.cells(column)
    # Typed by hand, one arm is often spelled with stray capitals, spaces or a full stop.
    spellings: dict[str, str] = {}
    names = {}
    for cell, _ in Counter(cells).most_common():
        name = " ".join(unicodedata.normalize("NFC", cell).split())
        names[cell] = spellings.setdefault(_code(name), name)
    missing = {cell for cell in names if plain(cell) in _MISSING_WORDS and cell not in ("+", "-")}
    if wrong := [i for i, cell in enumerate(cells) if cell in missing]:
        raise table.refusal(column, wrong, "Name the patient's arm there, or remove the row.")
    if len(spellings) > MAX_ARMS:
        raise InputError(
            f"Column “{table.header[column]}” names {len(spellings):,} arms, and the limit is "
            f"{MAX_ARMS}. It should hold each patient's treatment."
        )
    return [names[cell] for cell in cells]
