"""Scores as tables and sentences, for the console, the command line and the record."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, fields
from itertools import pairwise

import numpy as np

from elicitation_core.numbers import (
    amount,
    count,
    count_in_words,
    fixed,
    listed,
    number,
    ordinal,
    percent,
    stated_percent,
    whole_percent,
)
from elicitation_core.scoring.classical import DecisionMaker, Score
from elicitation_core.scoring.comparison import Comparison
from elicitation_core.scoring.study import Study
from elicitation_core.scoring.validation import Split
from shelf_workshop.charts.spec import Table
from shelf_workshop.declared_text import public
from shelf_workshop.workshop.meeting.rules import AGGREGATIONS, BACKGROUNDS, Rule
from shelf_workshop.workshop.queries.preparation import FEW_SEEDS
from shelf_workshop.workshop.queries.scores import OwnScore, Panel
from shelf_workshop.workshop.questions.scales import Scale

COLUMNS = ["Statistical accuracy", "Bin counts", "Information", "Combined score"]


ABOUT_SCORES = (
    "An expert's percentiles divide the possible values into ranges. The bin counts show how many "
    "true values fell in each range, from the lowest range to the highest. Statistical accuracy "
    "runs from 0 to 1, and is high when those counts match the probabilities that the expert gave "
    "to the ranges. Information is high when the expert's intervals are narrow. The combined score "
    "is statistical accuracy multiplied by information."
)


ABOUT_COMPARISON = (
    "Performance weights were cross-validated: the pooled answer to each seed question used "
    "weights calculated from the other seed questions. Higher is better for statistical "
    "accuracy, information and the quadratic score. Lower is better for width, the average "
    "log-ratio error (ALRE), the logarithmic score and squared error."
)


def figure(value: float) -> str:
    """Format a score to four significant figures, as an exponent if tiny, or a dash if NaN."""
    if math.isnan(value):
        return "–"
    return f"{value:.2e}" if 0 < abs(value) < 1e-4 else amount(value, 4)


def cells(score: Score) -> list[str]:
    """Return a score's accuracy, bin counts, information and combined score as table cells."""
    counts = ", ".join(map(str, score.bin_counts))
    return [
        figure(score.statistical_accuracy),
        counts,
        figure(score.information),
        figure(score.combined_score),
    ]


def labelled(makers: Mapping[str, DecisionMaker]) -> dict[str, DecisionMaker]:
    """Return the decision makers (pools) keyed by their display labels, in display order."""
    return {label: makers[name] for name, label in AGGREGATIONS.items() if name in makers}


def experts_table(makers: Mapping[str, DecisionMaker]) -> Table:
    """Tabulate each expert's Classical Model scores, with their global and optimised weights."""
    plain, optimised = makers["global"], makers["global_optimised"]
    weights = plain.weights, optimised.weights
    return Table(
        ["Expert", *COLUMNS, "Global weight", "Optimised weight"],
        [
            [who, *cells(score), *(percent(given[who]) for given in weights)]
            for who, score in plain.experts.items()
        ],
    )


def makers_table(makers: Mapping[str, DecisionMaker]) -> Table:
    """Tabulate each decision maker's scores, cut-off and number of experts with weight."""
    return Table(
        ["Decision maker", *COLUMNS, "Cut-off", "Experts with weight"],
        [
            [label, *cells(maker), figure(maker.cut_off), str(sum(maker.merit > 0))]
            for label, maker in labelled(makers).items()
        ],
    )


def targets_table(study: Study, maker: DecisionMaker, scales: Sequence[Scale] | None) -> Table:
    """Tabulate the pooled quantiles of each target question.

    With `scales`, the values have units and keep within their bounds.
    """
    rows = []
    for i, item in enumerate(study.items):
        values = maker.quantiles[i].tolist()
        said = list(map(figure, values))
        if scales and not math.isnan(values[0]):
            values = maker.distribution(i, scales[i].bounds).ppf(study.levels).tolist()
            said = [scales[i].rounded(value, values[-1] - values[0]) for value in values]
        if item.realisation is None:
            rows.append([item.id, *said])
    return Table(["Target", *(ordinal(100 * level) for level in study.levels)], rows)


def as_data(study: Study, makers: Mapping[str, DecisionMaker]) -> dict[str, object]:
    """Return the experts' and decision makers' scores at full precision, for JSON."""

    def scored(score: Score) -> dict[str, object]:
        own = {field.name: getattr(score, field.name) for field in fields(Score)}
        return {**own, "combined_score": score.combined_score}

    def pooled(maker: DecisionMaker) -> dict[str, object]:
        rows = zip(study.items, maker.quantiles.tolist(), strict=True)
        return {
            **scored(maker),
            "cut_off": maker.cut_off,
            "weights": maker.weights,
            "quantiles": {item.id: None if math.isnan(row[0]) else row for item, row in rows},
        }

    return {
        "levels": study.levels,
        "items": list(map(asdict, study.items)),
        "experts": {who: scored(score) for who, score in makers["equal"].experts.items()},
        "decision_makers": {name: pooled(maker) for name, maker in makers.items()},
    }


def left_out_table(scores: Mapping[tuple[str, ...], Score], whole: Score) -> Table:
    """Tabulate the scores with some seeds or experts left out, the worst first."""
    ranked = sorted(scores.items(), key=lambda pair: pair[1].combined_score)
    rows = [[listed(left), *cells(score)] for left, score in ranked]
    return Table(["Left out", *COLUMNS], [["Nothing", *cells(whole)], *rows])


def splits_table(splits: Sequence[Split]) -> Table:
    """Tabulate cross-validated performance against equal weights, by size of training set."""
    return Table(
        [
            "Seeds for weighting",
            "Splits",
            "Mean combined score",
            "With equal weights",
            "Splits won",
        ],
        [
            [
                str(s.training),
                str(s.splits),
                figure(s.weighted),
                figure(s.equal),
                whole_percent(s.wins),
            ]
            for s in splits
        ],
    )


def comparison_tables(found: Comparison, levels: Sequence[float]) -> Iterator[tuple[str, Table]]:
    """Yield captioned tables of experts' and aggregations' scores and error correlations."""
    everyone = [*found.experts.items(), *found.aggregations.items()]
    inside = stated_percent(round(levels[-1] - levels[0], 9))
    yield (
        "Under the Classical Model's measures",
        Table(["Who", *COLUMNS], [[name, *cells(m.classical)] for name, m in everyone]),
    )
    yield (
        "Under IDEA's measures and the scoring rules",
        Table(
            [
                "Who",
                public(f"True values inside the {inside} interval"),
                "Width (informativeness)",
                "ALRE",
                "Logarithmic",
                "Quadratic",
                "Squared error",
            ],
            [
                [
                    name,
                    "–" if math.isnan(m.calibration) else whole_percent(m.calibration),
                    *map(_short, (m.informativeness, m.alre, m.logarithmic, m.quadratic)),
                    _short(m.squared_error),
                ]
                for name, m in everyone
            ],
        ),
    )
    # With very few seeds, no correlation can be estimated.
    if np.isnan(found.correlations).all():
        return
    yield (
        "Correlations of the medians' errors",
        Table(
            ["", *(public(str(n)) for n in range(1, len(everyone) + 1))],
            [
                [public(f"{n}. {name}"), *("–" if math.isnan(r) else fixed(r, 2) for r in row)]
                for n, ((name, _), row) in enumerate(
                    zip(everyone, found.correlations, strict=True), 1
                )
            ],
        ),
    )


def _short(value: float) -> str:
    return "–" if math.isnan(value) else amount(value, 3)


def rule_in_words(rule: Rule) -> str:
    """Describe an aggregation rule, with its scoring settings if it uses seed questions."""
    said = f"{AGGREGATIONS[rule.aggregation]}."
    if rule.uses_seeds:
        said += (
            " The scoring settings were: background measure, "
            f"{BACKGROUNDS[rule.background].lower()}; overshoot, {number(rule.overshoot)}; cut-off "
            f"for statistical accuracy, {number(rule.cut_off)} (unless optimised); and calibration "
            f"power, {number(rule.power)}."
        )
    return said


def caution(study: Study) -> str:
    """Return a warning if the study has few seeds or an expert skipped some, or else ""."""
    seeds, said = len(study.seeds), []
    answered = (~np.isnan(study.quantiles[:, study.seeds]).any(axis=-1)).sum(axis=1)
    if seeds < FEW_SEEDS:
        said.append(
            f"With only {count_in_words(seeds, 'seed question')}, the scores cannot reliably "
            f"distinguish between experts. Studies usually have about {FEW_SEEDS}."
        )
    if (fewest := int(answered[answered > 0].min(initial=seeds))) < seeds:
        said.append(
            f"An expert answered only {fewest} of the {seeds} seeds, so for fairness everyone's "
            f"accuracy is scored as if there were {fewest}."
        )
    return " ".join(said)


def own_score(score: OwnScore) -> tuple[str, Table]:
    """Return a summary of an expert's own scores, and a table of where the true values fell."""
    counts, names = score.bin_counts, [ordinal(100 * level) for level in score.levels]
    total, shares = sum(counts), [b - a for a, b in pairwise([0, *score.levels, 1])]
    places = [
        f"Below your {names[0]} percentile",
        *(f"Between your {a} and {b}" for a, b in pairwise(names)),
        f"Above your {names[-1]}",
    ]
    rows = [
        [place, str(n), number(total * share, 2)]
        for place, n, share in zip(places, counts, shares, strict=True)
    ]
    return (
        f"The true answer was inside your range for {sum(counts[1:-1])} of "
        f"{count(total, 'seed question')}, and ideally it would be for about "
        f"{fixed(total * sum(shares[1:-1]), 0)}. Your score for how well those agree (statistical "
        f"accuracy) is {figure(score.statistical_accuracy)}, where 1 is best and below 0.05 is "
        "poor. Your score for how narrow your ranges were (information) is "
        f"{figure(score.information)}, where higher means narrower.",
        Table(["The true value was", "Times", "Ideally"], rows),
    )


def _values(values: Sequence[float], scale: Scale) -> str:
    return ", ".join(scale.stated(float(f"{value:.6g}")) for value in values)


def adjustments(panel: Panel) -> list[str]:
    """Return a sentence for each answer that was moved off a bound so that it could be scored."""
    return [
        f"{who}, “{quantity.name}”: {_values(before, quantity.scale)} became "
        f"{_values(after, quantity.scale)}."
        for quantity, who, before, after in panel.adjustments()
    ]
