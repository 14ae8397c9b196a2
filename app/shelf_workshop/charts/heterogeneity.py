"""What the studies' effects would look like, and how likely each degree of heterogeneity is."""

import math
from collections.abc import Mapping
from itertools import pairwise

import numpy as np
from scipy import special

from elicitation_core.distributions.heterogeneity import DEGREES, WIDTH, tau_of
from elicitation_core.numbers import amount, percent
from shelf_workshop.charts.relations import named_rows, ruler_for
from shelf_workshop.charts.spec import BLUE, Annotation, Axis, Boxes, Chart, Dots, Table
from shelf_workshop.workshop.questions.implications import Percentiles
from shelf_workshop.workshop.questions.scales import Scale

# As many as the question asks the experts to imagine.
_STUDIES = 40


def studies(ratio: Percentiles) -> Chart:
    """Chart example studies' odds ratios under low, median and high elicited heterogeneity."""
    ratios = dict(zip(("Most alike", "Best guess", "Least alike"), ratio.values[::2], strict=True))
    scores = special.ndtri((np.arange(_STUDIES) + 0.5) / _STUDIES)
    effects = np.exp(np.outer(tau_of(list(ratios.values())), scores))
    title, scale = "Compared with the middle study", Scale.of("positive", log=True)
    ruler = ruler_for(title, scale, [0.5, 2, effects.min(), effects.max()])
    # Staggered, so that studies which all but agree can still be counted.
    heights = np.add.outer(range(len(ratios)), 0.14 * (2 * np.arange(_STUDIES) % 5 - 2))
    return Chart(
        "Each cluster shows one way that the 40 studies could turn out, with a dot for each "
        "study. The middle study is placed at 1, so a dot at 2 has twice its odds ratio.",
        ruler.axis,
        named_rows(list(ratios)),
        [Dots(ruler.at(effects.ravel()), heights.ravel().tolist(), BLUE, size=6)],
        Table(
            ["Studies", "Highest ÷ lowest", "Range of 95% of the odds ratios (typical study = 1)"],
            [
                [name, ratio.scale.rounded(r), f"{amount(r**-0.5, 3)} to {amount(r**0.5, 3)}"]
                for name, r in ratios.items()
            ],
        ),
    )


def spans() -> dict[str, str]:
    """Return each degree of heterogeneity's range for the highest odds ratio over the lowest."""
    starts = [amount(math.exp(WIDTH * tau), 2) for tau in DEGREES.values()]
    return dict(
        zip(DEGREES, [*map(" to ".join, pairwise(starts)), f"over {starts[-1]}"], strict=True)
    )


def degrees(chances: Mapping[str, float]) -> Chart:
    """Chart the probability of each degree of between-study heterogeneity as a bar."""
    rows = [(name.capitalize(), span, chances[name]) for name, span in spans().items()]
    return Chart(
        "The bars show how likely each level of variation is. The numbers in brackets are the "
        "highest odds ratio divided by the lowest, leaving out the two extreme studies.",
        Axis("Chance", 0, 135, [(x, f"{x}%") for x in (0, 50, 100)], grid=False),
        named_rows([f"{name}\n({span})" for name, span, _ in rows]),
        [
            Boxes([(0, 100 * chance, y - 0.25, y + 0.25) for y, (*_, chance) in enumerate(rows)]),
            *(
                Annotation(100 * chance + 18, y, percent(chance), sits="on")
                for y, (*_, chance) in enumerate(rows)
            ),
        ],
        Table(
            ["Heterogeneity", "Highest ÷ lowest", "Chance"],
            [[name, span, percent(chance)] for name, span, chance in rows],
        ),
    )
