"""The ways in which the core says no."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """A refusal of input. The message says what is wrong, where, and how to mend it."""


class UndecidedError(InputError):
    """A file can be read in more than one way. `option` names the choice that settles it."""

    def __init__(self, message: str, option: str) -> None:
        super().__init__(message)
        self.option = option


class StaleEditError(InputError):
    """Someone else changed the same thing after this edit was begun."""


class NotSavedError(InputError):
    """The disk did not take a change. Nothing was altered, so it can be sent again."""


class DamagedError(InputError):
    """Something that was stored is missing, or cannot be read."""


@contextmanager
def naming_the_option() -> Iterator[None]:
    """A page asks its user to decide. A script is told which argument to pass."""
    try:
        yield
    except UndecidedError as error:
        advice = f"{error} The option for that is {error.option}."
        raise UndecidedError(advice, error.option) from None
