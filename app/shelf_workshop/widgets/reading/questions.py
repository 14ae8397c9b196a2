"""Asking the user, one question at a time, about whatever is ambiguous in a file."""

import hashlib
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeVar

from elicitation_core.errors import InputError, UndecidedError
from shelf_workshop.widgets import text
from shelf_workshop.widgets.reading.preview import Preview

C = TypeVar("C")
T = TypeVar("T")


def settled(
    shown: Preview,
    choices: C,
    read: Callable[[C], T],
    answered: Callable[[C, Mapping[str, Any]], C],
) -> T | None:
    """Read a file with `read(choices)`, asking the user about each ambiguity that it raises.

    Return the result, or None while a question is unanswered. An error that offers no answers is
    raised.
    """
    asked: list[str] = []
    while True:
        try:
            return shown.remembered(f"reading-{len(asked)}", choices, partial(read, choices))
        except UndecidedError as doubt:
            # The key depends on the wording, so a question that changes is asked again.
            question = hashlib.sha256(f"{doubt}{list(doubt.answers)}".encode()).hexdigest()[:12]
            if not doubt.answers or question in asked:
                raise
            asked.append(question)
            text.notice(str(doubt), "warning")
            answer = shown.select("Your answer", {a: a for a in doubt.answers}, None, question)
            if answer is None:
                return None
            choices = answered(choices, doubt.answers[answer])


def refusal(error: InputError) -> None:
    """Show an error from reading a file: as a warning if a choice is needed, else as a problem."""
    text.notice(str(error), "warning" if isinstance(error, UndecidedError) else "problem")
