"""Reading and writing Excalibur's files: experts' quantiles (.dtt) and true values (.rls)."""

import math
import re
from collections.abc import Iterator
from itertools import pairwise
from os import PathLike
from pathlib import Path

import numpy as np

from elicitation_core.errors import InputError
from elicitation_core.files.tables import read_file
from elicitation_core.files.tables.delimited import decode
from elicitation_core.numbers import number
from elicitation_core.scoring.study import MAX_LEVELS, Item, Study, check_size, problem

_MISSING = (-999.5, -999.6)
_HEADER = re.compile(r"NQ=\s*(\d{1,2})\s+QU=\s*(.*)", re.IGNORECASE)
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,4})?", re.IGNORECASE | re.ASCII)
_SCALES = {"uni": False, "log": True}
_SOFT_HYPHEN = "\xad"


def read_excalibur(dtt: str | PathLike[str], rls: str | PathLike[str] | None = None) -> Study:
    """Read a Classical Model study from the files of the program Excalibur.

    Args:
        dtt: The path of the experts' quantiles.
        rls: The path of the seeds' true values. Without it, the study has no seeds.

    Returns:
        The `Study`.
    """
    return parse_study(read_file(dtt), None if rls is None else read_file(rls))


def _lines(content: bytes, kind: str) -> Iterator[tuple[str, str]]:
    """Yield a description of where each non-blank line is, for messages, and the line itself."""
    try:
        text = decode(content)
    except InputError:
        raise InputError(f"The {kind} file is not text.") from None
    for place, line in enumerate(re.split(r"\r\n|\r|\n", text), 1):
        if line.strip(" \t\x1a"):
            yield f"Line {place} of the {kind} file", line


def _hide_scale_words(text: str) -> str:
    """Insert soft hyphens into "log" and "uni", as in "oncology".

    Otherwise Anduryl may take them for the scale's column.
    """
    return re.sub("(?i)(l(?=og)|u(?=ni))", rf"\1{_SOFT_HYPHEN}", text)


def _cleaned(text: str) -> str:
    """Remove soft hyphens, non-breaking spaces and padding from a field."""
    return text.replace(_SOFT_HYPHEN, "").replace("\xa0", " ").strip()


def _values(words: list[str], count: int, where: str) -> list[float]:
    if len(words) < count or not all(map(_NUMBER.fullmatch, words[:count])):
        found = " ".join(words[:count])[:80]
        raise InputError(
            f"{where} should have {count} number{'s' if count > 1 else ''}, but has “{found}”."
        )
    return [np.nan if value in _MISSING else value for value in map(float, words[:count])]


def _is_log(words: list[str], where: str) -> bool:
    if not words or words[0].lower() not in _SCALES:
        raise InputError(f"{where} should give the scale as UNI or LOG. Check its columns.")
    return _SCALES[words[0].lower()]


def _levels(where: str, line: str) -> tuple[float, ...]:
    if not (found := _HEADER.search(line)) or not 0 < int(found[1]) <= MAX_LEVELS:
        raise InputError(f"{where} should be like “* CLASS ASCII OUTPUT FILE. NQ= 3 QU= 5 50 95”.")
    levels = [value / 100 for value in _values(found[2].split(), int(found[1]), where)]
    if not all(a < b for a, b in pairwise([0, *levels, 1])):
        raise InputError(f"{where} should have percentiles that rise, between 0 and 100.")
    return tuple(levels)


def parse_study(dtt: bytes, rls: bytes | None) -> Study:
    """Parse the contents of a .dtt file, and of an .rls file if given, into a `Study`."""
    lines = _lines(dtt, ".dtt")
    levels = _levels(*next(lines, ("Line 1 of the .dtt file", "")))
    items: dict[str, Item] = {}
    answers: dict[str, dict[str, list[float]]] = {}
    for where, line in lines:
        expert, name, words = (
            _cleaned(line[6:14]),
            _cleaned(line[20:34]),
            _cleaned(line[34:]).split(),
        )
        if not (
            expert and name and line[:5].strip().isdecimal() and line[14:19].strip().isdecimal()
        ):
            raise InputError(f"{where} should have an expert in columns 1-14 and an item in 15-34.")
        log, values = _is_log(words, where), _values(words[1:], len(levels), where)
        item = items.setdefault(name, Item(name, log, text=" ".join(words[1 + len(levels) :])))
        if item.log != log:
            raise InputError(f"{where} gives “{name}” a different scale from an earlier line.")
        if name in answers.setdefault(expert, {}):
            raise InputError(f"{where} repeats the answer of “{expert}” to “{name}”.")
        if fault := problem(values, log):
            raise InputError(f"{where} has an answer that {fault}.")
        answers[expert][name] = values
        check_size(len(answers), len(items), len(levels))
    if not answers:
        raise InputError("The .dtt file has no answers after line 1.")
    seen = set()
    for where, line in _lines(rls or b"", ".rls"):
        name, words = _cleaned(line[6:20]), _cleaned(line[20:]).split()
        (value,) = _values(words, 1, where)
        _is_log(words[1:], where)  # Only to refuse a line with no scale.
        is_known = not math.isnan(value)
        if name in seen:
            raise InputError(f"{where} repeats “{name}”.")
        if name not in items and is_known:
            raise InputError(
                f"{where} has “{name}”, but the .dtt file has no answer to it. That file may have "
                "been cut short, or belong to another study."
            )
        seen.add(name)
        if name in items:
            item = items[name]
            if fault := problem([value], item.log):
                raise InputError(f"{where} has a true value that {fault}.")
            items[name] = Item(
                name, item.log, value if is_known else None, item.text or " ".join(words[2:])
            )
    blank = [np.nan] * len(levels)
    quantiles = np.array([[given.get(name, blank) for name in items] for given in answers.values()])
    return Study(levels, tuple(answers), tuple(items.values()), quantiles)


def _format_number(value: float | None) -> str:
    """Format a number as Excalibur does, with up to nine digits where six would change it.

    A wider number would shift the columns, and Anduryl would read 0.41 as 4.1.
    """
    value = _MISSING[0] if value is None or math.isnan(value) else value
    mantissa, exponent = f"{value:.5E}".split("E")
    usual = f"{mantissa:>8}E{int(exponent):+05}"
    if float(usual) == value:
        return usual
    more_precise = (f"{value:.{digits}E}" for digits in (8, 7, 6))
    return next(text for text in more_precise if len(text) == len(usual))


def _ids(names: list[str], width: int, prefix: str) -> list[str]:
    """Return the ids, or numbered ones if any will not fit its column or the encoding."""
    # Anduryl is not misled by a few ids that have no room to be broken.
    few = 3 * sum(len(_hide_scale_words(name)) > width for name in names) < len(names)
    names = [
        name if few and len(_hide_scale_words(name)) > width else _hide_scale_words(name)
        for name in names
    ]
    fits = all(
        0 < len(name) <= width
        and name == name.strip() == name.encode("cp1252", "replace").decode("cp1252")
        and _cleaned(name).isprintable()
        for name in names
    )
    return names if fits else [f"{prefix}{n}" for n in range(1, len(names) + 1)]


def write_study(study: Study) -> tuple[bytes, bytes]:
    """Return the contents of a study's .dtt and .rls files."""
    experts, names = (
        _ids(list(study.experts), 8, "E"),
        _ids([i.id for i in study.items], 14, "Item "),
    )
    levels = "".join(f" {number(100 * level, 10):>3}" for level in study.levels)
    dtt, rls = [f"* CLASS ASCII OUTPUT FILE. NQ={len(study.levels):4}   QU={levels}"], []
    for e, expert in enumerate(experts):
        for i, (name, item) in enumerate(zip(names, study.items, strict=True)):
            scale = "LOG" if item.log else "UNI"
            text = item.text if _cleaned(name) == item.id else f"{item.id}. {item.text}"
            text = _hide_scale_words(" ".join(text.split()))
            values = " ".join(map(_format_number, study.quantiles[e, i].tolist()))
            dtt.append(
                f"{e + 1:5} {expert:>8}{i + 1:5} {name:>14} {scale} {values} {'' if e else text}"
            )
            if e == 0:
                rls.append(
                    f"{i + 1:5} {name:>14} {_format_number(item.realisation)} {scale} {text}"
                )
    return _encoded(dtt), _encoded(rls)


def _encoded(lines: list[str]) -> bytes:
    return "".join(f"{line.rstrip()}\r\n" for line in lines).encode("cp1252", "replace")


def write_excalibur(study: Study, dtt: str | PathLike[str], rls: str | PathLike[str]) -> None:
    """Write a study as Excalibur's two files, replacing any that are there.

    Args:
        study: What to write.
        dtt, rls: The paths for the experts' quantiles and for the seeds' true values.
    """
    for path, content in zip((dtt, rls), write_study(study), strict=True):
        Path(path).write_bytes(content)
