"""Experts' values as they are pasted from a call's private chat, or from a spreadsheet."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from shelf_workshop.workshop.privacy.anonymity import unaccented, words_of
from shelf_workshop.workshop.questions.asking.forms import Sketch
from shelf_workshop.workshop.questions.quantities import Quantity

_TIME = r"\[?(?:[\d/.-]{8,10},? )?\d{1,2}:\d\d(?::\d\d)?(?: ?[AP]M)?\]?"
_NUMBER = r"[-−£$€]{0,2}\.?\d[\d.,]*(?: ?%|k\b|m\b|bn\b)?"
# Zoom writes "From A to B (Direct Message):", and others only the name.
_SENDER = re.compile(r"(?:From\s+)?(.*?)(?:\s+to\s.*)?", re.I)


class Chat(NamedTuple):
    """Each expert's fields, from their last message, and the lines that could not be used."""

    typed: dict[str, dict[str, str]]
    unused: list[str]


def parse_chat(text: str, names: Mapping[str, str], quantity: Quantity) -> Chat:
    """Read messages of a name, then values, then any reasons. `names` are by expert.

    The name may have a line to itself. It then stands for the next line only, so that a message
    from somebody unknown is never given to the last expert who wrote.
    """
    chat, waiting = Chat({}, []), None
    for line in filter(None, map(str.strip, text.splitlines())):
        plain = re.sub(rf"^{_TIME}|{_TIME}:?$|(?<=\s){_TIME}(?=:)", "", line, flags=re.I).strip()
        if not plain:
            continue
        expert, message = _split(plain, names)
        if expert and not message:
            waiting = expert
            continue
        expert, waiting = expert or waiting, None
        if expert and (typed := _fields(message, quantity)):
            chat.typed[expert] = typed
        else:
            chat.unused.append(line)
    return chat


def _split(line: str, names: Mapping[str, str]) -> tuple[str | None, str]:
    """Return the expert whose name begins a line, and the rest of it, or else the whole line."""
    for pattern in (r"([^:\t]+)[:\t]?(.*)", rf"(\D+?)[\s,;]+({_NUMBER}.*)"):
        if found := re.fullmatch(pattern, line):
            sender = _SENDER.fullmatch(found[1].strip())
            if expert := _named(sender[1] if sender else "", names):
                return expert, found[2].strip()
    return None, line


def _named(sender: str, names: Mapping[str, str]) -> str | None:
    """The one expert who has this name, or a longer or shorter form of it."""

    def words(name: str) -> set[str]:
        numbers = re.findall(r"\d+", name)
        return {word.casefold() for word in [*words_of(unaccented(name)), *numbers]}

    own, panel = words(sender), {expert: words(name) for expert, name in names.items()}
    found = [expert for expert, name in panel.items() if name == own]
    if not (found or re.search(r"\d", sender)):
        found = [e for e, name in panel.items() if own and name and (own < name or name < own)]
    return found[0] if len(found) == 1 else None


def _fields(message: str, quantity: Quantity) -> dict[str, str] | None:
    """Values come in the order asked, or from low to high. No answer is valid both ways."""
    method, scale = quantity.method, quantity.scale
    asked = list(method.read({}, scale).labels)
    run = re.match(rf"(?:{_NUMBER}(?:[\s;/|]+|$))*", message)
    assert run
    values = [value.rstrip(".,").replace(" ", "") for value in re.findall(_NUMBER, run[0])]
    if len(values) == 1:
        values = values[0].split(",")
    if len(values) != len(asked):
        return None
    reasons = {"rationale": message[run.end() :].lstrip("-–—:, ")}
    sketch = method.sketch({}, scale)
    rising = list(sketch.rising) if isinstance(sketch, Sketch) else []
    from_low = dict(zip(dict.fromkeys([*rising, *asked]), values, strict=True))
    if method.read(from_low, scale).statement:
        return from_low | reasons
    return dict(zip(asked, values, strict=True)) | reasons
