"""The size of a trial in words and tables, for its page and the documents."""

import math
from collections.abc import Mapping

import numpy as np

from elicitation_core.errors import InputError
from elicitation_core.numbers import percent, stated_percent
from elicitation_core.sizing import DESIGNS, TrialSize
from shelf_workshop.charts import sizing as charts
from shelf_workshop.charts.spec import Table
from shelf_workshop.documents.document import PUBLIC, Basis, Document
from shelf_workshop.workshop.privacy.session import Session
from shelf_workshop.workshop.queries import sizing as sizes
from shelf_workshop.workshop.questions.sizing import Sizing

ABOUT = (
    "The usual sample size takes each input at its median, as if it were known. Assurance is the "
    "chance of success once the doubt about them is allowed for: power, averaged over 10,000 joint "
    "draws. No size of trial takes it past its ceiling, which is about the chance that the "
    "treatment is better."
)
UNREACHABLE = "“No size” means that the treatment would be no better."
# A size beyond this is no more use than none.
_LARGEST = 10**7


def sized(sizing: Sizing, session: Session) -> dict[str, TrialSize]:
    return sizes.sized(
        sizing, session.quantities, session.relations, session.rule, session.all_seeds
    )


def definition(sizing: Sizing, session: Session) -> list[str]:
    design = DESIGNS[sizing.design]
    names = {findings.quantity.id: findings.quantity.name for findings in session.quantities}
    names |= {related.relation.id: related.relation.name for related in session.relations}
    symbols = (
        f"{symbol} is “{names[source]}”" if source in names else f"{symbol} was withdrawn"
        for symbol, source in zip(sizing.symbols, sizing.sources, strict=True)
    )
    better = "higher" if sizing.higher_is_better else "lower"
    nothing = f" The team gives {stated_percent(sizing.no_effect)} to there being no effect at all."
    return [
        f"{design.label}, two-sided at {stated_percent(sizing.alpha)}, with "
        f"{stated_percent(sizing.power)} power. {design.assumes}",
        *(
            f"{label}: {formula}"
            for label, formula in zip(design.inputs, sizing.formulas, strict=True)
        ),
        f"Here {'; '.join(symbols)}.",
        f"The treatment is better if the first input is {better}."
        + nothing * bool(sizing.no_effect),
    ]


def _size(n: float) -> str:
    if not math.isfinite(n):
        return "no size"
    return f"over {_LARGEST:,}" if n > _LARGEST else f"{max(2, math.ceil(n)):,}"


def _usual(result: TrialSize) -> int | None:
    return max(2, math.ceil(result.at_medians)) if result.at_medians <= _LARGEST else None


def headline(result: TrialSize) -> str:
    ceiling = f"The ceiling on assurance is {percent(result.ceiling)}."
    if (usual := _usual(result)) is None:
        return (
            f"At the medians the treatment is little or no better, so no size would do. {ceiling}"
        )
    return (
        f"At the medians, the trial needs {usual:,} {result.design.unit}. With that many, its "
        f"assurance is {percent(result.assurance(usual))}. {ceiling}"
    )


def table(found: Mapping[str, TrialSize]) -> Table:
    usual, rows = _usual(found[sizes.RESULT]), []
    for who, trial in found.items():
        low, high = np.quantile(trial.sizes, [0.05, 0.95], method="inverted_cdf")
        rows.append(
            [
                who,
                _size(trial.at_medians).capitalize(),
                f"{_size(low)} to {_size(high)}".capitalize() if low < math.inf else "No size",
                percent(trial.assurance(usual)) if usual else "–",
                percent(trial.ceiling),
            ]
        )
    header = ["Size at the medians", "90% interval for the size", "Assurance at the result's size"]
    return Table(["Beliefs", *header, "Ceiling"], rows)


def write(doc: Document, session: Session, in_brief: bool = False) -> None:
    if session.sizings:
        doc.section("The size of a trial")
        doc.say(ABOUT, basis=PUBLIC)
    seeds = {findings.quantity.id for findings in session.quantities if findings.quantity.seed}
    for sizing in session.sizings:
        rests_on = {*sizing.sources, *sizes.quantities_of(sizing, session.relations), *seeds}
        with doc.resting_on(Basis("judgements", frozenset(rests_on))):
            doc.subsection(sizing.name)
            _trial(doc, sizing, session, in_brief)


def _trial(doc: Document, sizing: Sizing, session: Session, in_brief: bool) -> None:
    doc.bullets(definition(sizing, session))
    try:
        found = sized(sizing, session)
    except InputError as error:
        doc.say(str(error), "There are no figures.")
        return
    doc.finding(headline(found[sizes.RESULT]))
    chart = charts.assurance(found)
    doc.figure(f"Assurance against size: {sizing.name}.", chart)
    unit = f"Sizes count {DESIGNS[sizing.design].unit}. {UNREACHABLE}"
    doc.table(f"Size and assurance: {sizing.name}.", table(found), unit)
    if not in_brief:
        doc.table(f"Assurance by size: {sizing.name}.", chart.table)
