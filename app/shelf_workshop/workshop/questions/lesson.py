"""The shape of a lesson."""

from typing import NamedTuple


class Option(NamedTuple):
    text: str
    feedback: str
    right: bool = False


class Lesson(NamedTuple):
    """`settings` are the positions of the one control that changes the lesson's picture."""

    title: str
    paragraphs: tuple[str, ...]
    control: str
    settings: tuple[str, ...]
    start: int
    question: str
    options: tuple[Option, ...]
