"""The ways in which the core says no."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

# Each answer to a question in words, and the options that it stands for.
Answers = Mapping[str, Mapping[str, Any]]


class InputError(ValueError):
    """A refusal of input. The message says what is wrong, where, and how to mend it.

    It is a `ValueError`, and the base of every refusal that the core raises.
    """


class UndecidedError(InputError):
    """A file can be read in more than one way. `option` names the choice that settles it.

    Where the `answers` can be listed, the app offers them.
    """

    def __init__(self, message: str, option: str, answers: Answers | None = None) -> None:
        super().__init__(message)
        self.option, self.answers = option, answers or {}


class StaleEditError(InputError):
    """Someone else changed the same thing after this edit was begun."""


class NotSavedError(InputError):
    """The disk did not take a change. Nothing was altered, so it can be sent again."""


class DamagedError(InputError):
    """Something that was stored is missing, or cannot be read."""


@contextmanager
def naming_the_option() -> Iterator[None]:
    """Add to an `UndecidedError` the name of the argument that a script should pass."""
    try:
        yield
    except UndecidedError as error:
        ways = [f"{k}={v!r}" for options in error.answers.values() for k, v in options.items()]
        shown = " or ".join(ways[:3] + ways[3:][-1:])
        advice = f"{error} The option for that is {error.option}{shown and f': try {shown}'}."
        raise UndecidedError(advice, error.option, error.answers) from None
