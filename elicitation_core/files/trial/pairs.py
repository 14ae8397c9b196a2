"""Matching of each time column with the event column of the same endpoint, by their headers."""

import re

from elicitation_core.files.tables.table import FileTable, code, has_number, is_missing

_UNIT = "(?:in)?(?:days?|weeks?|months?|years?)"
# A word that can be run together with the endpoint's name, and then those that must stand apart.
_TIME = f"time(?:to)?(?:{_UNIT})?|{_UNIT}|aval", "t|tt|tte|to|dur|duration|mos?|mths?|wks?|yrs?"
_EVENT = "events?|status|cnsr|cens(?:or(?:ed|ing)?)?", "e|ev|evt|stat|ind|indicator|flag|fl|yn"
_GENERAL = re.compile("fu|followup|surv(ival)?|obs|events?|fustat|[dwmy]|cens(or(ed|ing)?)?")
DEATH = "death"
_DEATH = re.compile("os|overall(survival)?|vital|dead|deaths?|died|dth|mortality")
_NOT_DEATH = re.compile("([pder]|df|dm|mf)fs|pfi|dfi|tt[dpf]|tot$|prog|relaps|recur")
_NOT_TIMES = re.compile("age|entry|enter|start|birth|^year$|units?$")
_MAX_CODES = 5


def _stem(header: str, words: tuple[str, str]) -> tuple[str, bool]:
    """Return what a header says of its endpoint, and whether it held any of these words.

    The stem is "" if the header names no endpoint, and `DEATH` for any name of overall survival.
    """
    joined, apart = words
    unbracketed = re.sub(r"(?s)[(\[].*", "", header)
    tokens = re.findall(r"[^\W_]+", unbracketed.casefold())
    rest = "".join(token for token in tokens if not re.fullmatch(apart, token))
    stem = re.sub(f"^(?:{joined})+|(?:{joined})+$", "", rest)
    has_word = stem != "".join(tokens)
    if _DEATH.fullmatch(stem):
        return DEATH, has_word
    return "" if _GENERAL.fullmatch(stem) else stem, has_word


def time_stem(table: FileTable, column: int) -> str:
    """Return the endpoint that a time column's header names: "relapse" for "relapse_t"."""
    return _stem(table.header[column], _TIME)[0]


def event_stem(table: FileTable, column: int) -> str:
    """Return the endpoint that an event column's header names: "pfs" for "PFS_STATUS"."""
    return _stem(table.header[column], _EVENT)[0]


def _sample(table: FileTable, column: int) -> list[str]:
    rows = table.rows[:: len(table.rows) // 1000 + 1]
    return [row[column] for row in rows if not is_missing(row[column])]


def holds_numbers(table: FileTable, column: int) -> bool:
    """Return whether most of a column's values are numbers."""
    cells = _sample(table, column)
    return 2 * sum(has_number([cell]) for cell in cells) > len(cells)


def holds_codes(table: FileTable, column: int) -> bool:
    """Return whether a column has few enough values to say whether an event happened."""
    return len(set(map(code, set(_sample(table, column))))) <= _MAX_CODES


def likely_times(table: FileTable) -> list[int]:
    """Return the indices of the columns of numbers whose headers suggest a length of time."""
    return [
        i
        for i, header in enumerate(table.header)
        if _stem(header, _TIME)[1]
        and not _NOT_TIMES.search(header.casefold())
        and holds_numbers(table, i)
    ]


def likely_events(table: FileTable) -> list[int]:
    """Return the indices of the columns of codes whose headers suggest an event."""
    stems = {i: _stem(header, _EVENT) for i, header in enumerate(table.header)}
    return [
        i
        for i, (stem, has_word) in stems.items()
        if (has_word or stem == DEATH or _NOT_DEATH.match(stem))
        and not _stem(table.header[i], _TIME)[1]
        and holds_codes(table, i)
    ]


def column_pairs(table: FileTable) -> list[tuple[int, int]]:
    """Return each time and event column that name one endpoint, as os_days and os_event do.

    One of the two may be the endpoint's name alone, as in OS and OS.time.
    """
    times, events = likely_times(table), likely_events(table)
    everything = range(len(table.header))
    pairs = []
    for time in times:
        stem = time_stem(table, time)
        same = [i for i in everything if i not in times and event_stem(table, i) == stem]
        alone = [i for i in same if stem and _holds_indicator(table, i)]
        pairs += [(time, event) for event in [i for i in same if i in events] or alone]
    for event in events:
        stem = event_stem(table, event)
        if stem and _stem(table.header[event], _EVENT)[1] and all(event != e for _, e in pairs):
            alone = [i for i in everything if i != event and time_stem(table, i) == stem]
            pairs += [(time, event) for time in alone if holds_numbers(table, time)]
    # A column with two possible partners settles nothing.
    used = [column for pair in pairs for column in pair]
    return [pair for pair in pairs if all(used.count(column) == 1 for column in pair)]


def _holds_indicator(table: FileTable, column: int) -> bool:
    codes = set(map(code, set(_sample(table, column))))
    return codes <= {"0", "1", "2", "true", "false", "yes", "no", "y", "n"}


def may_differ(table: FileTable, time: int, event: int) -> bool:
    """Return whether the headers leave room for two columns to belong to different endpoints."""
    stems = time_stem(table, time), event_stem(table, event)
    if stems[0] == stems[1]:
        return False
    others = {time_stem(table, i) for i in likely_times(table) if i != time}
    if set(stems) <= {"", DEATH}:
        return stems[1] in others
    return bool(others) or (all(stems) and any(map(_NOT_DEATH.match, stems)))
