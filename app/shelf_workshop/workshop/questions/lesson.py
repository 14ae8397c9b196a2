"""The shape of a lesson."""

from typing import NamedTuple


class Option(NamedTuple):
    text: str
    feedback: str
    right: bool = False


class Lesson(NamedTuple):
    """`settings` are the positions of the one control that changes the lesson's picture.

    Paper has no control, so a document has the `stills`: a caption for each setting that it shows.
    """

    title: str
    paragraphs: tuple[str, ...]
    control: str
    settings: tuple[str, ...]
    start: int
    stills: dict[int, str]
    question: str
    options: tuple[Option, ...]
