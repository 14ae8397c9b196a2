"""The ways in which the core says no."""


class InputError(ValueError):
    """A refusal of input. The message says what is wrong, where, and how to mend it."""


class StaleEditError(InputError):
    """Someone else changed the same thing after this edit was begun."""


class NotSavedError(InputError):
    """The disk did not take a change. Nothing was altered, so it can be sent again."""
