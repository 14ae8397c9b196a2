"""A future trial's sample size and assurance, in sentences and tables."""

import math
import re
from collections.abc import Mapping

import numpy as np

from elicitation_core.numbers import amount, count, percent, ratio, stated_percent, tidy
from elicitation_core.sizing.assurance import LARGEST_TRIAL, TrialSize
from elicitation_core.sizing.designs import DESIGNS, HazardRatio, LogRank
from shelf_workshop.charts.spec import Table
from shelf_workshop.declared_text import public
from shelf_workshop.presentation.relations import view_in_use
from shelf_workshop.workshop.privacy.session import Session
from shelf_workshop.workshop.queries import required_size as sizes
from shelf_workshop.workshop.queries.rival_views import view_labels, with_rival_views
from shelf_workshop.workshop.questions.scales import PROPORTION
from shelf_workshop.workshop.questions.sizing import Sizing

ABOUT = (
    "A conventional sample size treats each input as if it were known exactly. Assurance is the "
    "chance that the trial succeeds, with a significant result in the direction of benefit, once "
    "the experts' uncertainty about the inputs is allowed for. It is the trial's power averaged "
    "over 10,000 samples from the elicited distributions."
)
NO_FIGURES = "The sample size cannot be calculated."
_ROWS = (
    "The main analysis uses the distributions that the workshop reports. Each other row replaces "
    "them with the judgements that it names, such as one expert's own. Experts have the same "
    "letters as in the record. The 90% interval covers the sample sizes that would be needed "
    "across the plausible values of the inputs. Its upper end is unlimited if there is a real "
    "chance that the treatment has no benefit. Maximum assurance is the chance of success in a "
    "trial of unlimited size."
)
_ASSURANCE_LEVELS = (0.5, 0.6, 0.7, 0.8, 0.9)


def sized(sizing: Sizing, session: Session) -> dict[str, TrialSize]:
    """Return a trial's size and assurance under each set of beliefs in a session, by its label."""
    return sizes.sizes_by_beliefs(
        sizing, session.quantities, session.relations, session.rule, session.all_seeds
    )


def benefit(sizing: Sizing) -> str:
    """Return a clause that says what counts as a benefit in a trial."""
    design = DESIGNS[sizing.design]
    higher, lower = design.benefits
    return f"{design.subject} is better if {higher if sizing.higher_is_better else lower}"


def _named_inputs(sizing: Sizing, session: Session) -> list[str]:
    """Return a sentence for each input, with the quantities' names in place of their symbols."""
    names = {findings.quantity.id: findings.quantity.name for findings in session.quantities}
    names |= {related.relation.id: related.relation.name for related in session.relations}
    meanings = {
        symbol: f"“{names[source]}”" if source in names else "a withdrawn quantity"
        for symbol, source in zip(sizing.symbols, sizing.sources, strict=True)
    }
    sentences = []
    for label, formula in zip(DESIGNS[sizing.design].inputs, sizing.formulas, strict=True):
        named = re.sub(r"\w+", lambda word: meanings.get(tidy(word[0]), word[0]), formula)
        if re.fullmatch(r"\w+ *[+-] *[\d.]+ *%", formula):
            # "A rate + 10%" would be read as a tenth more.
            named = f"{named[:-1].rstrip()} percentage points"
        sentences.append(f"{label} is {'fixed at' if named == formula else 'given by'} {named}.")
    return sentences


def definition(sizing: Sizing, session: Session) -> list[str]:
    """Return sentences that state a sized trial's inputs, design and assumptions."""
    sentences = _named_inputs(sizing, session)
    needed = sizes.quantities_of(sizing, session.relations)
    for findings in with_rival_views(session.quantities, needed):
        if labels := view_labels(findings):
            sentences.append(view_in_use(findings, labels[0]))
    sentences += [
        f"{DESIGNS[sizing.design].assumes} The two-sided significance level is "
        f"{stated_percent(sizing.alpha)}, and the target power is {stated_percent(sizing.power)}.",
        f"{benefit(sizing).capitalize()}.",
    ]
    if sizing.planned:
        sentences.append(f"The planned size is {sizing.planned:,} {DESIGNS[sizing.design].unit}.")
    if sizing.no_effect:
        sentences.append(
            f"Assurance allows for a probability of {stated_percent(sizing.no_effect)}, set by "
            "the study team, that there is no effect at all."
        )
    return sentences


def next_step(sizing: Sizing, session: Session) -> str:
    """Return what the study team should do about a trial whose size cannot be calculated."""
    known = session.quantities, session.relations
    if sizes.why_not_ready(sizing, *known) and not sizes.has_lost_input(sizing, *known):
        return (
            "Carry on with the workshop under “Meeting”, and the sample size will appear here once "
            "every input has been settled. For a conventional sample size in the meantime, press "
            "“Size a trial” and enter fixed numbers."
        )
    return "Press “Change this trial” to correct its inputs."


def direction_warning(sizing: Sizing, result: TrialSize, session: Session) -> str:
    """Return advice if the direction of benefit looks reversed, or else an empty string."""
    survival = {f.quantity.id for f in session.quantities if f.quantity.survival}
    is_about_survival = isinstance(result.design, LogRank) and survival & set(sizing.sources)
    if result.is_worse:
        doubt = "the values of the inputs point the other way"
    elif is_about_survival and not sizing.higher_is_better:
        doubt = "higher survival is usually the benefit"
    else:
        return ""
    return (
        f"You have said that {benefit(sizing)}, but {doubt}. Press “Change this trial” to check "
        "that choice, and that the inputs are the right way round."
    )


def _size(n: float) -> str:
    return f"{max(2, math.ceil(n)):,}" if n <= LARGEST_TRIAL else "Not achievable"


def _size_for_assurance(sizing: Sizing, result: TrialSize) -> int | None:
    """Return the size at which to report assurance: the planned one, or else the usual one."""
    usual = max(2, math.ceil(result.at_medians)) if result.at_medians <= LARGEST_TRIAL else None
    return sizing.planned or usual


def _medians(result: TrialSize) -> str:
    """Return a clause that names both inputs and gives their medians."""
    design, written = result.design, []
    for value, is_proportion in zip(result.medians, design.are_proportions, strict=True):
        if is_proportion:
            written.append(PROPORTION.rounded(value))
        else:
            written.append(ratio(value) if isinstance(design, HazardRatio) else amount(value, 4))
    return design.values.format(*written)


def headline(sizing: Sizing, result: TrialSize) -> str:
    """Return the sample size with both inputs at their medians, and what those medians are."""
    design, size = result.design, result.at_medians
    basis = "With each input at its median," if sizing.sources else "The calculation assumes that"
    medians = f"{basis} {_medians(result)}."
    if size > LARGEST_TRIAL:
        verdict = "is worse" if result.is_worse else "has little or no benefit"
        return (
            f"{medians} On these values {design.subject} {verdict}, so no sample size gives "
            f"{stated_percent(sizing.power)} power."
        )
    said = (
        f"{medians} On these values the trial needs {_size(size)} {design.unit} for "
        f"{stated_percent(sizing.power)} power"
    )
    if isinstance(design, LogRank):
        treated, control = design.survivals(*map(np.asarray, result.medians))
        said += f", with {count(math.ceil(size * (2 - treated - control)), 'event')} in total"
    return f"{said}."


def chance_of_success(sizing: Sizing, result: TrialSize) -> str:
    """Return sentences on the assurance at the calculated and planned sizes, and its maximum."""
    design, sentences = result.design, []
    if not (sizing.sources or sizing.no_effect):
        sentences.append(
            "Both inputs are fixed numbers, so this is a conventional sample size, and the chance "
            "of success is simply the power."
        )
    elif result.at_medians <= LARGEST_TRIAL:
        sentences.append(
            "Allowing for the uncertainty in the inputs, the chance that a trial of this size "
            f"succeeds (its assurance) is {percent(result.assurance(max(2, result.at_medians)))}."
        )
    if planned := sizing.planned:
        sentences.append(
            f"With the planned {planned:,} {design.unit}, the chance of success is "
            f"{percent(result.assurance(planned))}."
        )
    if result.ceiling < 0.9995:
        sentences.append(
            f"In a very large trial the chance of success would approach {percent(result.ceiling)}"
            f", which is about the probability that {design.subject} really is better."
        )
    return " ".join(sentences) or "A large enough trial would be almost certain to succeed."


def _interval(trial: TrialSize) -> str:
    low, high = np.quantile(trial.sizes, [0.05, 0.95], method="inverted_cdf")
    if high <= LARGEST_TRIAL:
        return f"{_size(low)} to {_size(high)}"
    return f"From {_size(low)}, no upper limit" if low <= LARGEST_TRIAL else _size(low)


def tables(sizing: Sizing, found: Mapping[str, TrialSize]) -> list[tuple[str, Table, str]]:
    """Return the tables of a trial's size and assurance, each with its caption and note.

    There are none if both inputs are fixed, since there is then only one analysis.
    """
    if not sizing.sources:
        return []
    result = found[sizes.RESULT]
    at = _size_for_assurance(sizing, result)
    rows = [
        [
            who,
            _size(trial.at_medians),
            _interval(trial),
            percent(trial.assurance(at)) if at else "–",
            percent(trial.ceiling),
        ]
        for who, trial in found.items()
    ]
    header = [
        "Analysis",
        "Sample size at the medians",
        public("90% interval for the sample size"),
        "Assurance at the planned size" if sizing.planned else "Assurance at the main sample size",
        "Maximum assurance",
    ]
    needed = [_size(result.size_for(wanted)) for wanted in _ASSURANCE_LEVELS]
    by_assurance = Table(
        ["Assurance", *(public(stated_percent(wanted)) for wanted in _ASSURANCE_LEVELS)],
        [[result.design.unit.capitalize(), *needed]],
    )
    note = public(f"Sample sizes are numbers of {result.design.unit}. {_ROWS}")
    return [
        ("Sample size and assurance in each analysis", Table(header, rows), note),
        ("Sample size needed for a given assurance in the main analysis", by_assurance, ""),
    ]
