"""A trial to be sized from the elicited priors."""

from collections.abc import Collection, Sequence

from elicitation_core.joint.formulas import Formula
from elicitation_core.model import Id, Label, Model, Symbols
from elicitation_core.numbers import listed
from elicitation_core.sizing.designs import DesignName
from elicitation_core.sizing.typed import without_percentages
from shelf_workshop.workshop.questions.relations import JOINING, Relation

# These relations give one number, which can be an input as a quantity can.
ONE_NUMBER = ("derived", "spread", "cases", "along")


class Sizing(Model):
    """The design and inputs of a future trial whose sample size is to be calculated.

    `sources` are the ids of quantities or relations, each with one of the `symbols`. There is one
    of the `formulas` for each of the design's inputs.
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
        """The formula for each of the design's two inputs, ready to evaluate."""
        return [Formula(without_percentages(formula), self.symbols) for formula in self.formulas]

    def quantities(self, relations: Sequence[Relation]) -> set[str]:
        """Return the quantities that the trial's size depends on, including correlated ones."""
        inputs = {relation.id: relation.inputs for relation in relations}
        own: set[str] = set()
        for source in self.sources:
            own.update(inputs.get(source, [source]))
        joined = [r.inputs for r in relations if isinstance(r, JOINING) and own & set(r.inputs)]
        return own.union(*joined)

    def relations(self, relations: Sequence[Relation]) -> list[Relation]:
        """Return the relations that are the trial's inputs, or that join its quantities."""
        needed = self.quantities(relations)
        return [
            relation
            for relation in relations
            if relation.id in self.sources
            or (isinstance(relation, JOINING) and needed.intersection(relation.inputs))
        ]

    def depends_on(self, ids: Collection[str], relations: Sequence[Relation]) -> bool:
        """Return whether the trial's size depends on any of these quantities or relations."""
        used = self.quantities(relations) | {r.id for r in self.relations(relations)}
        return not used.isdisjoint(ids)


def _trials(sizings: Sequence[Sizing]) -> str:
    names = listed([f"“{sizing.name}”" for sizing in sizings])
    return f"The sized trial{'s' if len(sizings) > 1 else ''} {names}"


def removal_warning(
    removed: Collection[str], sizings: Collection[Sizing], relations: Sequence[Relation]
) -> str:
    """Say how removing or replacing these quantities or relations would affect sized trials.

    The text is empty if none is affected. Otherwise it begins with a space, to follow a sentence.
    """
    affected = [sizing for sizing in sizings if sizing.depends_on(removed, relations)]
    losing_input = [sizing for sizing in affected if set(sizing.sources) & set(removed)]
    changing = [sizing for sizing in affected if sizing not in losing_input]
    warning = ""
    if losing_input:
        warning += (
            f" {_trials(losing_input)} would lose an input, and have no figures until you choose "
            "another under “Trial size”."
        )
    if changing:
        warning += f" {_trials(changing)} would have to be recalculated, and may change."
    return warning


def reopening_warning(
    quantities: Collection[str], sizings: Collection[Sizing], relations: Sequence[Relation]
) -> str:
    """Say which sized trials would have no figures while these quantities have no result.

    The text is empty if there are none. Otherwise it begins with a space, to follow a sentence.
    """
    affected = [sizing for sizing in sizings if sizing.depends_on(quantities, relations)]
    if not affected:
        return ""
    return f" {_trials(affected)} would have no figures until there is a result again."
