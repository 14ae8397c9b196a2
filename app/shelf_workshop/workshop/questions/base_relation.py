"""What every kind of relation provides."""

from collections.abc import Sequence

from elicitation_core.errors import InputError
from elicitation_core.model import Id, Label, Model
from shelf_workshop.workshop.questions.quantities import Quantity


class BaseRelation(Model):
    """`inputs` are quantities' ids. The methods are given those quantities, in the same order."""

    id: Id = ""
    name: Label
    inputs: tuple[Id, ...]

    @property
    def added(self) -> tuple[str, ...]:
        """The inputs that came with it, and go with it."""
        return ()

    def check(self, inputs: Sequence[Quantity]) -> None:
        """Refuse a definition that makes no sense."""

    def questions(self, inputs: Sequence[Quantity]) -> list[str]:
        """List what is judged besides the inputs. Each answer is from 0 to 1."""
        return []

    def check_answers(self, values: Sequence[float], inputs: Sequence[Quantity]) -> None:
        if len(values) != len(self.questions(inputs)) or not all(0 <= v <= 1 for v in values):
            raise InputError("Answer every question.")
