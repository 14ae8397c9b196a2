"""Which curves share a screen when the evidence is presented."""

from collections.abc import Iterable
from typing import NamedTuple

from shelf_workshop.workshop.meeting.hazard import discussed_with, subject_of
from shelf_workshop.workshop.questions.quantities import Quantity

# More than this cannot be told apart in a video call.
MOST_CURVES, MOST_SUBGROUPS = 4, 2


class EvidenceScreen(NamedTuple):
    """One screen of an endpoint's evidence, with a quantity for each of its curves."""

    title: str
    quantities: list[Quantity]

    @property
    def name(self) -> str:
        """The screen's name as a part of its step. That of a single curve is its quantity's id."""
        first = self.quantities[0].id
        return first if len(self.quantities) == 1 else f"endpoint-{first}"


def _curve(quantity: Quantity) -> object:
    """Return what tells a quantity's curve from the others of its endpoint."""
    survival = quantity.survival
    return survival and (survival.subgroup, survival.arm, survival.cut)


def _by_subgroup(quantities: Iterable[Quantity]) -> list[list[Quantity]]:
    """Return each subgroup's quantities, taking only the first that asks about any one curve."""
    subgroups: dict[str, dict[object, Quantity]] = {}
    for quantity in quantities:
        if survival := quantity.survival:
            curves = subgroups.setdefault(survival.subgroup, {})
            curves.setdefault(_curve(quantity), quantity)
    return [list(curves.values()) for curves in subgroups.values()]


def _pack(subgroups: list[list[Quantity]]) -> list[list[Quantity]]:
    """Divide an endpoint's curves among screens, keeping a subgroup's arms together if they fit."""
    screens: list[list[list[Quantity]]] = []
    for arms in subgroups:
        for start in range(0, len(arms), MOST_CURVES):
            some = arms[start : start + MOST_CURVES]
            last = screens[-1] if screens else []
            if 0 < len(last) < MOST_SUBGROUPS and sum(map(len, last)) + len(some) <= MOST_CURVES:
                last.append(some)
            else:
                screens.append([some])
    return [[quantity for arms in screen for quantity in arms] for screen in screens]


def evidence_screens(quantities: list[Quantity]) -> list[EvidenceScreen]:
    """Return the screens that present these quantities' evidence, usually one for each endpoint."""
    screens = []
    for quantity in quantities:
        together = discussed_with(quantity, quantities)
        if together[0] is not quantity:
            continue
        title, packed = subject_of(together, quantities), _pack(_by_subgroup(together))
        for number, shown in enumerate(packed, 1):
            if len(shown) == 1:
                screens.append(EvidenceScreen(shown[0].name, shown))
            elif len(packed) == 1:
                screens.append(EvidenceScreen(title, shown))
            else:
                screens.append(EvidenceScreen(f"{title} ({number} of {len(packed)})", shown))
    return screens


def screen_with(quantity: Quantity, screens: list[EvidenceScreen]) -> EvidenceScreen:
    """Return the screen that shows a quantity's curve."""
    return next(
        screen
        for screen in screens
        if _curve(quantity) in map(_curve, discussed_with(quantity, screen.quantities))
    )
