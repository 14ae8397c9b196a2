"""How quantities are related, and what more must be judged about them."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import Annotated, Literal

from pydantic import Field

from elicitation_core.errors import InputError
from elicitation_core.joint import copula
from elicitation_core.joint.dirichlet import Total
from elicitation_core.joint.extension import check_chances, check_points
from elicitation_core.joint.formulas import Formula
from elicitation_core.model import Label, Symbols
from shelf_workshop.workshop.questions.base_relation import BaseRelation
from shelf_workshop.workshop.questions.quantities import Quantity
from shelf_workshop.workshop.questions.ready_made.curve import ParametricCurve
from shelf_workshop.workshop.questions.ready_made.heterogeneity import Heterogeneity
from shelf_workshop.workshop.questions.ready_made.spread import Spread
from shelf_workshop.workshop.questions.scales import Scale

MAX_INPUTS, MAX_CORRELATED, MAX_CATEGORIES = 12, 5, 8
READY_MADE = {
    "curve": "A parametric survival curve",
    "spread": "A population's spread",
    "heterogeneity": "Between-study heterogeneity",
}
KINDS = {
    "derived": "A derived quantity",
    "hundred": "A hundred patients, divided into categories",
    "series": "Survival at several times",
    "correlated": "Correlated quantities",
    "shares": "Shares of a whole",
    "cases": "A quantity judged under each of several assumptions",
    "along": "A quantity judged at several values of another",
    **READY_MADE,
}
TOTALS: dict[Total, str] = {
    "opt": "The best match to their spreads",
    "min": "As unsure as the least sure share",
    "med": "Midway between the least and most sure",
    "mean": "The average of their sample sizes",
}


def _at_least_two(inputs: Sequence[Quantity], most: int = MAX_INPUTS) -> None:
    if not 2 <= len(inputs) <= most:
        raise InputError(f"Choose 2 to {most} quantities.")


def _alike(conditionals: Sequence[Quantity]) -> None:
    _at_least_two(conditionals)
    if len({(q.scale.kind, q.scale.unit, q.scale.bounds) for q in conditionals}) > 1:
        raise InputError("The conditional quantities must have the same unit and bounds.")


class Derived(BaseRelation):
    """A quantity that is calculated from others by a formula."""

    kind: Literal["derived"] = "derived"
    symbols: tuple[Symbols, ...]
    formula: Symbols
    scale: Scale

    @property
    def parsed(self) -> Formula:
        """The derived quantity's formula, parsed and ready to evaluate."""
        return Formula(self.formula, self.symbols)

    def check(self, inputs: Sequence[Quantity]) -> None:
        """Raise InputError if the formula is invalid or uses no quantity's symbol."""
        if not self.parsed.used:
            raise InputError("The formula must use at least one quantity's symbol.")


class Hundred(BaseRelation):
    """A hundred patients divided into `categories`, each with a label and a formula."""

    kind: Literal["hundred"] = "hundred"
    symbols: tuple[Symbols, ...]
    categories: tuple[tuple[Label, Symbols], ...]

    @property
    def parsed(self) -> dict[str, Formula]:
        """The formula for each category of patients, parsed and ready to evaluate, by label."""
        return {label: Formula(formula, self.symbols) for label, formula in self.categories}

    def check(self, inputs: Sequence[Quantity]) -> None:
        """Raise InputError unless there are inputs and 1 to 7 distinct categories with formulas."""
        if not 0 < len(self.parsed) == len(self.categories) < MAX_CATEGORIES or not inputs:
            raise InputError(
                f"Give 1 to {MAX_CATEGORIES - 1} categories with different names, whose formulas "
                "use the quantities' symbols."
            )


class Series(BaseRelation):
    """Survival at several times, each later one among those who reached the time before."""

    kind: Literal["series"] = "series"

    @property
    def added(self) -> tuple[str, ...]:
        """The ids of the later times' quantities, which are created and removed with the series."""
        return self.inputs[1:]

    def questions(self, inputs: Sequence[Quantity]) -> list[str]:
        """Return a question for each later time, on whether it draws on further knowledge."""
        return [
            f"Is the answer for {s.time(s.target)} based on any knowledge that was not used for "
            f"{s.time(s.given or 0)}?"
            for quantity in inputs[1:]
            if (s := quantity.survival)
        ]


class Correlated(BaseRelation):
    """Quantities that are joined by a Gaussian copula, from concordance probabilities."""

    kind: Literal["correlated"] = "correlated"

    def check(self, inputs: Sequence[Quantity]) -> None:
        """Raise InputError unless there are 2 to 5 quantities to correlate."""
        _at_least_two(inputs, MAX_CORRELATED)

    def questions(self, inputs: Sequence[Quantity]) -> list[str]:
        """Return a question about the concordance probability of each pair of quantities."""
        return [
            f"If “{a.name}” turns out above its median, what is the chance that “{b.name}” does "
            "too?"
            for a, b in combinations(inputs, 2)
        ]

    def check_answers(self, values: Sequence[float], inputs: Sequence[Quantity]) -> None:
        """Raise InputError unless the concordance probabilities give a valid correlation matrix."""
        super().check_answers(values, inputs)
        copula.check(copula.as_matrix(values), [quantity.name for quantity in inputs])


class Shares(BaseRelation):
    """Proportions that add up to 100%, joined by a Dirichlet distribution."""

    kind: Literal["shares"] = "shares"
    total: Total = "opt"

    def check(self, inputs: Sequence[Quantity]) -> None:
        """Raise InputError unless the shares are 2 to 12 proportions, none of them survival."""
        _at_least_two(inputs)
        if not all(quantity.scale.is_proportion for quantity in inputs):
            raise InputError("Every share must be a proportion.")
        if any(quantity.survival for quantity in inputs):
            raise InputError(
                "Survival cannot be a share: its curves pass through its own distribution, which "
                "adding up to 100% would change."
            )


class Cases(BaseRelation):
    """A quantity that is judged in each of several cases, with an input for each of `cases`."""

    kind: Literal["cases"] = "cases"
    cases: tuple[Label, ...]

    def check(self, inputs: Sequence[Quantity]) -> None:
        """Raise InputError unless each case has its own name and a quantity on a common scale."""
        _alike(inputs)
        if len(set(self.cases)) != len(inputs):
            raise InputError("Give each case a different name.")

    def questions(self, inputs: Sequence[Quantity]) -> list[str]:
        """Return a question about the probability of each case."""
        return [f"What is the chance of “{case}”?" for case in self.cases]

    def check_answers(self, values: Sequence[float], inputs: Sequence[Quantity]) -> None:
        """Raise InputError unless each case has a probability and they add up to 1."""
        super().check_answers(values, inputs)
        check_chances(values)


class Along(BaseRelation):
    """A quantity that is judged at several values of another.

    The first input is that other quantity. The rest are conditional on its being at the `points`.
    """

    kind: Literal["along"] = "along"
    points: tuple[float, ...]

    def check(self, inputs: Sequence[Quantity]) -> None:
        """Raise InputError unless the conditional quantities have one scale and valid points."""
        _alike(inputs[1:])
        if len(self.points) != len(inputs) - 1:
            raise InputError("Give a value for each conditional quantity.")
        check_points(list(map(inputs[0].scale.checked, self.points)))


Relation = Annotated[
    Derived
    | Hundred
    | Series
    | Correlated
    | Shares
    | Cases
    | Along
    | ParametricCurve
    | Spread
    | Heterogeneity,
    Field(discriminator="kind"),
]
# These say how their inputs vary together, so a quantity can be in only one of them.
JOINING = (Series, Correlated, Shares)


def series_successors(relations: Iterable[Relation]) -> dict[str, str]:
    """Map the first quantity of each series of survival times to the quantity that follows it."""
    return {r.inputs[0]: r.inputs[1] for r in relations if isinstance(r, Series)}


def inputs_of(relation: Relation, quantities: Mapping[str, Quantity]) -> list[Quantity]:
    """Return a relation's input quantities, in its own order."""
    return [quantities[q] for q in relation.inputs]
