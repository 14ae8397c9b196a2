"""Reads experts' values as they are pasted from a call's private chat, or from a spreadsheet.

The lines are first grouped into messages, each with its sender. A message is used only if nothing
that follows could correct it. Whatever is not used is returned with its heading, for a person to
read.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from shelf_workshop.workshop.privacy.names import name_words
from shelf_workshop.workshop.questions.quantities import Quantity

_DAY = (
    r"(?:\d{1,4}[/.-]\d\d?(?:[/.-]\d{2,4})?|today|yesterday"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day|[a-z]{3,9} \d\d?, \d{4})"
)
_CLOCK = r"\d\d?:\d\d(?::\d\d(?:\.\d{3})?)?(?:\s*[AP]M\b)?"
_TIME = rf"[\[(]?(?:\b{_DAY},? (?:at )?)?{_CLOCK}(?: • {_DAY}|,{_CLOCK})?[\])]?"
_TIMESTAMP = re.compile(rf"^{_TIME}|{_TIME}(?: Edited)?:?$|(?<= ){_TIME}(?=:)", re.I)
# Meet saves its chat as subtitles, with a start and an end above each message.
_SUBTITLE_TIMES = re.compile(f"{_CLOCK},{_CLOCK}")
# Zoom and Webex write "From A to B (Direct Message):", and the others only the name.
_SENDER = re.compile(r"(?:From\s+)?(.*?)(?:\s+to\s.*|\s*\(privately\))?", re.I)
_ROUTE = re.compile(r"From\s.*\sto\s+(?:me|everyone)\b|.*\((?:direct message|privately)\)", re.I)
# Lines that Zoom and Teams add to what was typed. Some quote an earlier message's values.
_ANNOTATION = re.compile(
    r"(?:Replying to|Reacted to|Removed an? .* reaction from) [\"“].*|Edited"
    r"|\d+ \w+ reactions?\b.*|(?:like|heart|laugh|surprised) \d+",
    re.I,
)

_NUMBER = r"[-−£$€]{0,2}\.?\d[\d.,]*(?: ?%|k\b|m\b|bn\b)?"
_RUN_OF_VALUES = rf"\d[%k.,]?[\s;|]+{_NUMBER}|\d/\d+/\d|\d,\d+,\d"
_RETRACTION = (
    r"\b(?:w?h?oops|sorry|apologies|correction|typo|ignore|disregard|scratch that|make (?:that|it)"
    r"|I meant|my mistake|swap)\b|\*\d|\d\*|\d%? ?(?:-+>|=>|→)"
    r"|\b(?:no|wait|actually|mean|instead|rather|not|change|more like|should (?:be|read))\W+\d"
)
_VALUE_NAME = r"median|middle|quartiles?|tertiles?|limits?|best (?:guess|estimate)|[LU]Q|Q[13]"
_NAMED_VALUE = (
    rf"\b(?:{_VALUE_NAME}|lower|upper|lowest|highest)(?: is| of| to| at)?\W+\d"
    rf"|\d%? (?:for|as) (?:the|my) (?:{_VALUE_NAME}|lower|upper|lowest|highest)\b"
)
_SECOND_THOUGHTS = (
    rf"\b(?:{_VALUE_NAME}|actually|wait|change|revised?|wrong|instead"
    r"|(?:lower|upper|lowest|highest)(?: one| value)? (?:should|is))\b"
)
# In reasons, "5 years" and "300 patients" are not values, unless those are the quantity's unit.
_TIME_OR_COUNT = r"\d[\d.,]*[ -]?(year|month|week|day|patient)s?\b"
# Only a whole message counts, since "keep the median but..." or "I won't keep" is no decision.
_KEEPING = (
    r"(?:I(?:['’]ll| will|['’]m| am)? )?keep(?:ing)?"
    r"(?: (?:it|mine|them|my (?:answers?|values|numbers)))?"
    r"(?:[,.]? (?:please|thanks|thank you))?[.!]?"
)
# The field that stands in for an expert's values when they keep their earlier answer.
KEEPS = "keeps"


class Chat(NamedTuple):
    """A parsed chat: the fields of each expert's last answer, and the lines that were not used."""

    typed: dict[str, dict[str, str]]
    unused: list[str]


class _Line(NamedTuple):
    """One pasted line. `text` has no timestamp, and `said` is what follows any expert's name."""

    pasted: str
    text: str
    is_stamped: bool
    expert: str | None
    said: str


@dataclass
class _Message:
    """The lines from one sender. `expert` is None if the sender is not on the panel."""

    expert: str | None
    has_heading: bool = False
    is_stamped: bool = False
    said: list[str] = field(default_factory=list)
    pasted: list[str] = field(default_factory=list)
    # Other experts whose names begin its lines, and whose values it may be passing on.
    mentioned: set[str] = field(default_factory=set)


def parse_chat(
    text: str, names: Mapping[str, str], quantity: Quantity, may_keep: Collection[str] = ()
) -> Chat:
    """Return the values and reasons that each expert sent. `names` are keyed by expert.

    An expert's later answer replaces an earlier one. An answer that may have been corrected is
    left unused, together with the correction. Experts in `may_keep` can send "keep" instead of
    values. After values it could mean either answer, so neither message is used.
    """
    messages = _messages(text, names, quantity)
    typed: dict[str, dict[str, str]] = {}
    answered_at: dict[str, int] = {}
    for position, message in enumerate(messages):
        fields = _answer_in(message, quantity)
        for expert in _experts_corrected(messages, position, quantity):
            typed.pop(expert, None)
        if message.expert and fields:
            typed[message.expert] = fields
            answered_at[message.expert] = position
        elif message.expert and message.expert in may_keep and _says_keep(message):
            if any(_gives_values(m, message.expert, quantity) for m in messages[:position]):
                typed.pop(message.expert, None)
            else:
                typed[message.expert] = {KEEPS: "yes"}
                answered_at[message.expert] = position
    unused = []
    for position, message in enumerate(messages):
        expert = message.expert or ""
        is_up_to_answer = expert in typed and position <= answered_at[expert]
        # Earlier values are replaced by the answer, but earlier words may be its reasons.
        is_used = is_up_to_answer and (
            _says_keep(message) or _may_change_values(message.said, quantity)
        )
        if not is_used or message.mentioned:
            unused += message.pasted
    return Chat(typed, unused)


def _says_keep(message: _Message) -> bool:
    return bool(re.fullmatch(_KEEPING, " ".join(message.said).strip(), re.I))


def _gives_values(message: _Message, expert: str, quantity: Quantity) -> bool:
    return message.expert == expert and _may_change_values(message.said, quantity)


def experts_with_new_values(text: str, names: Mapping[str, str], quantity: Quantity) -> set[str]:
    """Return the experts for whom a paste holds values, or anything that may correct them."""
    messages = _messages(text, names, quantity)
    experts: set[str] = set()
    for position in range(len(messages)):
        experts |= _experts_corrected(messages, position, quantity)
    return experts


def has_values(text: str) -> bool:
    """Return whether a paste has any number in it, other than the times of its messages."""
    return any(re.search(r"\d", _without_timestamp(line)) for line in text.splitlines())


def _without_timestamp(line: str) -> str:
    return _TIMESTAMP.sub("", _spaced(line)).strip()


def _spaced(line: str) -> str:
    """Return a line with single, ordinary spaces, and no invisible marks. Tabs are kept."""
    visible = re.sub("[\u200b-\u200f\u202a-\u202e\ufeff]", "", line)
    return re.sub(r"[^\S\t]+", " ", visible).strip()


def _messages(text: str, names: Mapping[str, str], quantity: Quantity) -> list[_Message]:
    """Group the lines by sender. A line that does not begin a message continues the last one."""
    messages = [_Message(None)]
    for line in _lines(text, names):
        message = messages[-1]
        if _is_heading(line):
            message = _Message(line.expert, has_heading=True, is_stamped=line.is_stamped)
            messages.append(message)
        elif _begins_message(line, message):
            message = _Message(line.expert, is_stamped=line.is_stamped, said=[line.said])
            messages.append(message)
        elif line.expert in (None, message.expert):
            message.said.append(line.said)
        else:
            message.said.append(line.text)
            message.mentioned.add(line.expert or "")
        message.pasted += line.pasted.splitlines()
    grouped = []
    for message in messages:
        message.said = [said for said in message.said if not _ANNOTATION.fullmatch(said)]
        grouped.append(message)
        # After a typed line, as in "Oak: 4 9 12 15 22", a line with no name may be anybody's. It is
        # kept with that line if it may be a correction, but is never taken as the reasons.
        is_typed = not (message.has_heading or message.is_stamped)
        if is_typed and not _may_change_values(message.said[1:], quantity):
            grouped.append(_Message(None, pasted=message.pasted[1:]))
            del message.said[1:], message.pasted[1:]
    return grouped


def _lines(text: str, names: Mapping[str, str]) -> Iterator[_Line]:
    """Yield the lines that say something. A name with a time on the next line counts as one."""
    rows = [row.strip() for row in text.splitlines() if _spaced(row)]
    for before, row, following in zip(["", *rows], rows, [*rows[1:], ""], strict=False):
        plain = _without_timestamp(row)
        # Teams puts a preview, "29 37 41... by Ann Oak", above the sender's name.
        is_preview = bool(following) and plain.endswith(f" by {_without_timestamp(following)}")
        if not plain or is_preview:
            continue
        is_stamped = plain != _spaced(row) or bool(_ROUTE.match(plain))
        if _SUBTITLE_TIMES.fullmatch(before):
            row, is_stamped = f"{before}\n{row}", True
        elif _is_name_above_time(plain, following, names):
            row, is_stamped = f"{row}\n{following}", True
        expert, said = _split(plain, names, is_stamped)
        yield _Line(row, plain, is_stamped, expert, said)


def _is_name_above_time(text: str, following: str, names: Mapping[str, str]) -> bool:
    """Return whether a line is a sender's name, and the following line the time of sending."""
    if not following or _without_timestamp(following) or _SUBTITLE_TIMES.fullmatch(following):
        return False
    # Teams also puts a time between two messages from one sender.
    is_sentence = text.islower() or text.endswith((".", "!"))
    return _looks_like_name(text) and (not is_sentence or bool(_expert_named(text, names, False)))


def _looks_like_name(text: str) -> bool:
    """Return whether text could be a sender's name, as opposed to part of what they wrote."""
    found = _SENDER.fullmatch(text.removesuffix(":").strip())
    assert found
    name = found[1]
    # As in "back at 10:30", where the time is no timestamp.
    leads_to_time = re.search(r"\b(?:at|by|until|till|before|after|around)$", name)
    is_about_values = re.search(f"{_RUN_OF_VALUES}|{_RETRACTION}|{_NAMED_VALUE}", name, re.I)
    is_one_name = bool(re.search(r"[^\W\d_]", name)) and not re.search(r"[:\t?]", name)
    return is_one_name and not (leads_to_time or is_about_values)


def _is_heading(line: _Line) -> bool:
    """Return whether a line names a sender and has none of their words."""
    if line.expert:
        return not line.said
    return line.is_stamped and _looks_like_name(line.text)


def _begins_message(line: _Line, last: _Message) -> bool:
    """Return whether a line has both a sender and their words, as in "Oak: 4 9 12 15 22"."""
    sender, *words = re.split(r"[:\t]", line.text, maxsplit=1)
    has_sender = bool(line.expert) or (bool(words) and _looks_like_name(sender))
    if line.is_stamped:
        return has_sender
    # Under a heading, a name may only be mentioned. An unknown word may be "Revised:".
    is_table_row = has_sender and "\t" in line.text
    return not last.has_heading and (bool(line.expert) or is_table_row)


def _split(line: str, names: Mapping[str, str], is_stamped: bool) -> tuple[str | None, str]:
    """Return the expert whose name begins a line, and the rest of it, or else the whole line.

    Only where the call's program wrote the name may it have more words than the panel's list has.
    """
    patterns = {r"([^:\t]+)[:\t]?(.*)": is_stamped, rf"([^\d:\t]+?)[\s,;]+({_NUMBER}.*)": False}
    for pattern, is_by_program in patterns.items():
        if found := re.fullmatch(pattern, line):
            sender = _SENDER.fullmatch(found[1].strip()) if is_by_program else None
            if expert := _expert_named(
                sender[1] if sender else found[1].strip(), names, is_by_program
            ):
                return expert, found[2].strip()
    return None, line


def _expert_named(sender: str, names: Mapping[str, str], may_be_longer: bool) -> str | None:
    """Return the one expert who has this name or a form of it, or None if there is not just one."""
    words = name_words(sender)
    panel = {expert: name_words(name) for expert, name in names.items()}
    found = [expert for expert, name in panel.items() if name == words]
    if words and not (found or re.search(r"\d", sender)):
        for expert, name in panel.items():
            if words < name or (may_be_longer and name and name < words):
                found.append(expert)
    return found[0] if len(found) == 1 else None


def _experts_corrected(messages: list[_Message], position: int, quantity: Quantity) -> set[str]:
    """Return the experts whose earlier values a message may replace or correct."""
    message = messages[position]
    if not _may_change_values(message.said, quantity):
        return set()
    if message.expert:
        return {message.expert, *message.mentioned}
    # What was taken for a stranger's heading may have been a line of the message before.
    said, previous = "\n".join(message.said), messages[position - 1].expert if position else None
    is_correction = re.search(r"\d", said) and re.search(
        f"{_RETRACTION}|{_NAMED_VALUE}", said, re.I
    )
    return {previous, *message.mentioned} if previous and is_correction else message.mentioned


def _may_change_values(lines: list[str], quantity: Quantity) -> bool:
    """Return whether these lines hold a possible value, or words that take one back."""

    def unless_the_unit(found: re.Match[str]) -> str:
        return found[0] if found[1].lower() in quantity.scale.unit.lower() else ""

    said = "\n".join(lines)
    has_value = re.search(r"\d", re.sub(_TIME_OR_COUNT, unless_the_unit, said, flags=re.I))
    return bool(has_value or re.search(f"{_RETRACTION}|{_SECOND_THOUGHTS}", said, re.I))


def _answer_in(message: _Message, quantity: Quantity) -> dict[str, str] | None:
    """Return a message's values and reasons, unless it has none or goes on to correct them."""
    lines = list(message.said)
    # Where headings have times, an unknown sender's would be seen, so a greeting can be passed.
    while message.is_stamped and lines and not re.search(r"\d", lines[0]):
        lines.pop(0)
    said = "\n".join(lines)
    run = re.match(rf"(?:{_NUMBER}(?:[\s;/|]+|$))*", said)
    assert run
    values = [value.rstrip(".,").replace(" ", "") for value in re.findall(_NUMBER, run[0])]
    if len(values) == 1:
        values = values[0].split(",")
    labels = quantity.method.read({}, quantity.scale).labels
    if len(values) != len(labels):
        return None
    # Values come on one line or on a line each. Otherwise the last may be a correction.
    if len(run[0].strip().splitlines()) not in (1, len(labels)):
        return None
    following = said[len(run[0].rstrip()) :].split("\n")
    if _may_change_values(following, quantity):
        return None
    reasons = " ".join(following).lstrip("-–—:, \t").strip()
    return _in_fields(values, quantity) | {"rationale": reasons}


def _in_fields(values: list[str], quantity: Quantity) -> dict[str, str]:
    """Return the values by field. They come from low to high, or else in the order asked.

    No answer is valid both ways.
    """
    method, scale = quantity.method, quantity.scale
    asked = list(method.read({}, scale).labels)
    from_low = dict(zip(method.labels_from_low_to_high(scale), values, strict=True))
    if method.read(from_low, scale).statement:
        return from_low
    return dict(zip(asked, values, strict=True))
