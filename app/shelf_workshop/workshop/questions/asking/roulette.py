"""Roulette: chips are piled on equal bins, in proportion to belief."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import ClassVar, Literal, Self, final

from elicitation_core.distributions.judgement import MAX_BINS, MAX_CHIPS
from elicitation_core.errors import InputError
from elicitation_core.numbers import number
from shelf_workshop.workshop.questions.asking.base import BaseStatement, MethodDescription, Reading
from shelf_workshop.workshop.questions.asking.bins import (
    COVER_EVERYTHING,
    BinMethod,
    Bins,
    even_edges,
)
from shelf_workshop.workshop.questions.asking.forms import (
    AnswerField,
    BinGrid,
    Setting,
    TypedSettings,
)
from shelf_workshop.workshop.questions.asking.illustrations import ChipPiles
from shelf_workshop.workshop.questions.lesson import Lesson, Option
from shelf_workshop.workshop.questions.scales import Scale

FEW_CHIPS = 10
_PILES = {
    "Fairly sure": (0, 3, 14, 3, 0, 0, 0),
    "Unsure": (1, 5, 7, 4, 2, 1, 0),
    "Very unsure": (2, 3, 4, 4, 3, 2, 2),
}
_LESSON = Lesson(
    title="Placing chips",
    paragraphs=(
        "You will pile chips on a row of ranges, called bins, as if betting on where the true "
        "figure lies. A bin with twice the chips is one that you find twice as likely.",
        "About 20 chips is enough, and then each is worth 5%. Put at least one in every bin that "
        "you think is possible. If they all land in one or two bins, ask for narrower ones.",
    ),
    control="Place 20 chips for someone who is",
    settings=tuple(_PILES),
    start=1,
    stills={
        0: "The 20 chips of someone who is fairly sure.",
        2: "The 20 chips of someone who is very unsure.",
    },
    question="You put 5 of your 20 chips in one bin. What have you said?",
    options=(
        Option(
            "There is a 1 in 4 chance that the true figure is in that bin",
            "Yes. The chips show your belief about one true figure.",
            right=True,
        ),
        Option(
            "A quarter of patients are in that bin",
            "The chips are not patients. They show how sure you are of one overall figure.",
        ),
        Option("There is a 5% chance", "One chip in 20 is 5%, so five of them are 25%."),
    ),
)


def _illustration(setting: int) -> ChipPiles:
    piles = list(_PILES.values())[setting]
    return ChipPiles(
        f"{piles[2]} of the 20 chips are on 30 to 40 minutes, so they give that range a chance of "
        f"{5 * piles[2]}%.",
        piles,
    )


@final
class Chips(Bins):
    """A roulette answer: the number of chips in each bin."""

    format: Literal["roulette"]

    def _split_amount(self, amount: float, parts: int) -> list[float]:
        each, spare = divmod(int(amount), parts)
        first = (parts - spare) // 2
        return [each + 1 if first <= i < first + spare else each for i in range(parts)]

    def _stated(self, amount: float) -> str:
        return number(amount)

    def _typed(self, amount: float) -> str:
        return number(amount)

    def in_words(self, scale: Scale) -> str:
        """Return a phrase that lists the chips that the expert put in each bin."""
        return f"chips for {'; '.join(self._labelled_amounts(scale))}"

    def on_grid(self, edges: Sequence[float]) -> list[int]:
        """Return the chip count in each of the given bins, merging any narrower bins into them."""
        chips = [0] * (len(edges) - 1)
        for (low, high), amount in zip(pairwise(self.edges), self.amounts, strict=True):
            home = [i for i, (a, b) in enumerate(pairwise(edges)) if a <= low and high <= b]
            if amount and not home:
                raise InputError(
                    "The experts used different bins, and this layout has only one set."
                )
            if amount:
                chips[home[0]] += int(amount)
        return chips


@final
class RouletteMethod(BinMethod):
    """Asks an expert to place chips in equally wide bins."""

    format: Literal["roulette"]

    way: ClassVar[MethodDescription] = MethodDescription(
        title="Roulette: chips in bins",
        asked_for="to place chips in bins, which they could make narrower",
        interpretation="A bin's probability is its share of the chips. Limits and quartiles are "
        "read off the histogram.",
        lesson=_LESSON,
        illustration=_illustration,
        coverage=90,
        entry="on_picture",
        instruction="Place about 20 chips on the ranges (bins) below, with more where the true "
        "figure is more likely to be. Click or tap at the height you want, or use the arrow keys.",
        settings=(
            Setting("from", "Bins run from{unit}"),
            Setting("to", "Bins run to{unit}"),
            Setting("bins", "Number of bins", "number", "10"),
        ),
        settings_advice=COVER_EVERYTHING,
        tied_to_quantity=True,
        shelf_layouts=("roulette",),
    )

    @classmethod
    def from_settings(cls, typed: TypedSettings, scale: Scale) -> Self:
        """Create the roulette method from the range and number of bins in the set-up form."""
        low, high = (typed.parsed(end, f"Bins run {end}", scale.parse) for end in ("from", "to"))
        bins = typed["bins"].strip()
        if not (bins.isdecimal() and len(bins) < 12 and 3 <= int(bins) <= MAX_BINS):
            raise InputError(f"The number of bins must be a whole number from 3 to {MAX_BINS}.")
        return cls.between(even_edges(low, high, int(bins)), scale)

    @property
    def header(self) -> list[str]:
        """The column headings for a table of roulette answers."""
        return ["Chips in each bin", "Implied median", "Implied middle half"]

    def read(self, typed: Mapping[str, str], scale: Scale) -> Reading[Chips]:
        """Parse each bin's chip count into values and error messages. A blank counts as zero."""
        reading = Reading[Chips](self._labels(typed, scale))
        for field in reading.labels:
            reading.take(field, {field: typed.get(field) or "0"}, _chips)
        if not any(reading.values.values()):
            reading.problem = "Place some chips first."
        elif reading.is_complete:
            amounts = tuple(reading.values.values())
            reading.statement = Chips(
                format="roulette", edges=self.edges_in(typed, scale), amounts=amounts
            )
        return reading

    def fields(self, typed: Mapping[str, str], scale: Scale) -> list[AnswerField]:
        """Return a form field for each bin's number of chips."""
        labels = self._labels(typed, scale)
        return [AnswerField(name, label, "count", hint="chips") for name, label in labels.items()]

    def sketch(self, typed: Mapping[str, str], scale: Scale) -> BinGrid:
        """Describe the grid of chips that a spreadsheet form draws."""
        return BinGrid(self.edges_in(typed, scale), chips=True)

    def live_picture(self, typed: Mapping[str, str], scale: Scale) -> BinGrid:
        """Describe the interactive grid on which the expert places chips."""
        return self.sketch(typed, scale)

    def why_unfinished(self, typed: Mapping[str, str], scale: Scale) -> str | None:
        """Return a prompt to place more chips if there are too few to fit, or else None."""
        # The first few chips always leave a tail unknown, which is no cause for a warning.
        chips = self.read(typed, scale).statement
        if chips and sum(chips.amounts) < FEW_CHIPS and chips.why_unfittable():
            return f"Keep going: place at least {FEW_CHIPS} chips."
        return None

    def shelf_table(
        self, statements: Sequence[tuple[str, BaseStatement]], scale: Scale, layout: str
    ) -> list[Sequence[object]]:
        """Return each named expert's chip counts as rows in SHELF's roulette CSV layout."""
        header = [f"({scale.typed(a)}-{scale.typed(b)}]" for a, b in pairwise(self.edges)]
        rows = [[name, *s.on_grid(self.edges)] for name, s in statements if isinstance(s, Chips)]
        return [["", *header], *rows]

    def shelf_caveat(self, statements: Sequence[BaseStatement]) -> str | None:
        """Return a warning if exporting for SHELF would merge narrowed bins, or else None."""
        if all(isinstance(s, Chips) and s.edges == self.edges for s in statements):
            return None
        return (
            "The layout has one set of bins, so chips on narrower bins are gathered back into it. "
            "The record and session.json hold them as they were placed."
        )


def _chips(text: str) -> float:
    if not (text.isdecimal() and len(text) < 9 and int(text) <= MAX_CHIPS):
        raise InputError(f"A bin holds a whole number of chips, at most {MAX_CHIPS:,}.")
    return int(text)
