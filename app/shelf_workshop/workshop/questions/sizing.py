"""A trial to be sized from the elicited priors."""

from elicitation_core.joint.formulas import Formula
from elicitation_core.model import Id, Label, Model, Symbols
from elicitation_core.sizing.designs import DesignName

# These relations give one number, which can be an input as a quantity can.
ONE_NUMBER = ("derived", "spread", "cases", "along")


class Sizing(Model):
    """`sources` are the ids of quantities or relations, each with one of the `symbols`.

    There is one of the `formulas` for each of the design's inputs.
    """

    id: Id = ""
    name: Label
    design: DesignName
    sources: tuple[Id, ...]
    symbols: tuple[Symbols, ...]
    formulas: tuple[Symbols, Symbols]
    higher_is_better: bool = True
    alpha: float = 0.05
    power: float = 0.8
    no_effect: float = 0
    # A size that the team has in mind.
    planned: int | None = None

    @property
    def parsed(self) -> list[Formula]:
        return [Formula(formula, self.symbols) for formula in self.formulas]
