"""Experts' values as they are pasted from a call's private chat, or from a spreadsheet."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from shelf_workshop.workshop.privacy.names import name_words
from shelf_workshop.workshop.questions.asking.forms import Sketch
from shelf_workshop.workshop.questions.quantities import Quantity

_TIME = r"\[?(?:[\d/.-]{8,10},? )?\d{1,2}:\d\d(?::\d\d)?(?: ?[AP]M)?\]?"
_NUMBER = r"[-−£$€]{0,2}\.?\d[\d.,]*(?: ?%|k\b|m\b|bn\b)?"
# Zoom writes "From A to B (Direct Message):", and others only the name.
_SENDER = re.compile(r"(?:From\s+)?(.*?)(?:\s+to\s.*)?", re.I)
_ZOOM = re.compile(r"From\s.*\sto\s|.*\((?:direct message|privately)\)", re.I)
_SECOND_RUN = rf"\d[%k.,]?[\s;|]+{_NUMBER}|\d/\d+/\d|\d,\d+,\d"
_RETRACTION = (
    r"\b(?:w?h?oops|sorry|apologies|correction|typo|ignore|disregard|scratch that|make (?:that|it)"
    r"|I meant)\b|\b(?:no|wait|actually|mean|instead|rather|not|should (?:be|read))\W+\d|\*\d|\d\*"
)


class Chat(NamedTuple):
    """Each expert's fields, from their last message, and the lines that could not be used."""

    typed: dict[str, dict[str, str]]
    unused: list[str]


class _Message(NamedTuple):
    """What somebody said, and the lines that it was pasted as."""

    expert: str | None
    said: str
    lines: list[str]


def parse_chat(text: str, names: Mapping[str, str], quantity: Quantity) -> Chat:
    """Read messages of a name, then values, then any reasons. `names` are by expert.

    The name may have a line to itself. It then stands for the next line only, so that a message
    from somebody unknown is never given to the last expert who wrote.
    """
    typed, used = dict[str, dict[str, str]](), dict[str, list[int]]()
    messages = list(_messages(text, names))
    for place, (expert, said, _) in enumerate(messages):
        if expert and (fields := _fields(said, quantity)):
            typed[expert] = fields
            used.setdefault(expert, []).append(place)
        elif expert in typed and re.search(rf"\d|{_RETRACTION}", said, re.I):
            # It may correct their earlier message, so both are left for a person to read.
            del typed[expert], used[expert]
    taken = {place for places in used.values() for place in places}
    left = (message for place, message in enumerate(messages) if place not in taken)
    return Chat(typed, [line for message in left for line in message.lines])


def has_values(text: str) -> bool:
    """Whether a paste has any number in it, other than the times of its messages."""
    return any(re.search(r"\d", _untimed(line)) for line in text.splitlines())


def _untimed(line: str) -> str:
    stamps = rf"^{_TIME}|{_TIME}:?$|(?<=\s){_TIME}(?=:)"
    return re.sub(stamps, "", line.strip(), flags=re.I).strip()


def _messages(text: str, names: Mapping[str, str]) -> Iterator[_Message]:
    heading: _Message | None = None
    for line in filter(_untimed, map(str.strip, text.splitlines())):
        plain = _untimed(line)
        is_stamped = plain != line or bool(_ZOOM.match(plain))
        expert, said = _split(plain, names, is_stamped)
        # A sender's line need not be an expert's.
        is_heading = (
            not said if expert else plain.endswith(":") or (is_stamped and ":" not in plain)
        )
        is_heading = is_heading and not (expert is None and re.search(_SECOND_RUN, plain))
        if heading and (is_heading or is_stamped):
            yield heading
            heading = None
        if is_heading:
            heading = _Message(expert, "", [line])
        elif heading:
            # A message that begins with another's name may be about them, or passed on for them.
            is_theirs = expert in (None, heading.expert)
            yield _Message(heading.expert, said if is_theirs else plain, [*heading.lines, line])
            heading = None
        else:
            yield _Message(expert, said, [line])
    if heading:
        yield heading


def _split(line: str, names: Mapping[str, str], is_stamped: bool) -> tuple[str | None, str]:
    """Return the expert whose name begins a line, and the rest of it, or else the whole line.

    Only where the call's program wrote the name may it have more words than the panel's list has.
    """
    patterns = {r"([^:\t]+)[:\t]?(.*)": is_stamped, rf"([^\d:\t]+?)[\s,;]+({_NUMBER}.*)": False}
    for pattern, is_by_program in patterns.items():
        if found := re.fullmatch(pattern, line):
            sender = _SENDER.fullmatch(found[1].strip()) if is_by_program else None
            if expert := _named(sender[1] if sender else found[1].strip(), names, is_by_program):
                return expert, found[2].strip()
    return None, line


def _named(sender: str, names: Mapping[str, str], may_be_longer: bool) -> str | None:
    """The one expert who has this name, or a form of it."""
    own, panel = name_words(sender), {expert: name_words(name) for expert, name in names.items()}
    found = [expert for expert, name in panel.items() if name == own]
    if own and not (found or re.search(r"\d", sender)):
        found = [
            e for e, name in panel.items() if own < name or (may_be_longer and set() < name < own)
        ]
    return found[0] if len(found) == 1 else None


def _fields(message: str, quantity: Quantity) -> dict[str, str] | None:
    """Values come in the order asked, or from low to high. No answer is valid both ways."""
    method, scale = quantity.method, quantity.scale
    labels = method.read({}, scale).labels
    asked = list(labels)
    run = re.match(rf"(?:{_NUMBER}(?:[\s;/|]+|$))*", message)
    assert run
    values = [value.rstrip(".,").replace(" ", "") for value in re.findall(_NUMBER, run[0])]
    if len(values) == 1:
        values = values[0].split(",")
    if len(values) != len(asked):
        return None
    reasons = {"rationale": message[run.end() :].lstrip("-–—:, ")}
    # Words after the values may take some of them back, as "sorry, median 14" does.
    named = "|".join(map(re.escape, labels.values()))
    changes = rf"{_SECOND_RUN}|{_RETRACTION}|\b(?:{named})(?: is| of| to)?\W+\d"
    if re.search(changes, reasons["rationale"], re.I):
        return None
    sketch = method.sketch({}, scale)
    rising = list(sketch.rising) if isinstance(sketch, Sketch) else []
    from_low = dict(zip(dict.fromkeys([*rising, *asked]), values, strict=True))
    if method.read(from_low, scale).statement:
        return from_low | reasons
    return dict(zip(asked, values, strict=True)) | reasons
