"""The departures from the protocol, in words."""

from collections.abc import Iterable, Mapping, Sequence
from typing import assert_never

from elicitation_core.numbers import (
    amount,
    capitalised,
    count_in_words,
    listed,
    number,
    percent,
)
from shelf_workshop.charts.spec import Table
from shelf_workshop.workshop.meeting.departures import Conflict, Departure
from shelf_workshop.workshop.meeting.nesting import LEVELS
from shelf_workshop.workshop.meeting.protocols import titled
from shelf_workshop.workshop.meeting.rules import AGGREGATIONS

HEADER = ("During", "What happened", "Reason or message")


def by_kind(departures: Iterable[Departure]) -> list[list[Departure]]:
    """Group the departures by kind, in the order in which each kind first occurred."""
    found: dict[str, list[Departure]] = {}
    for d in departures:
        found.setdefault(d.name if d.what == "as_worded" else d.what, []).append(d)
    return list(found.values())


def _times(n: int) -> str:
    return "twice" if n == 2 else count_in_words(n, "time")


def _what_happened(alike: Sequence[Departure]) -> str:
    """Describe departures of one kind, merging sentences that differ only in the quantity."""
    # Sentences are grouped by how they read with a placeholder for the quantity's name.
    blank = "\0"
    named: dict[str, list[str]] = {}
    for d in alike:
        frame = worded(d.model_copy(update={"name": blank}))
        named.setdefault(frame if f"“{blank}”" in frame else worded(d), []).append(f"“{d.name}”")
    lines = []
    for frame, names in named.items():
        distinct = list(dict.fromkeys(names))
        sentence = frame.replace(f"“{blank}”", listed(distinct))
        is_counted = len(names) == (len(distinct) if blank in frame else 1)
        lines.append(sentence if is_counted else f"{sentence} This happened {_times(len(names))}.")
    return "\n".join(lines)


def row(alike: Sequence[Departure], names: Mapping[str, str]) -> list[str]:
    """Return the table row for departures of one kind. `names` has the quantities' names, by id."""
    steps: dict[str, list[str]] = {}
    for d in alike:
        steps.setdefault(d.stage, []).append(d.subject)
    during = (
        titled(stage, "; ".join(filter(None, dict.fromkeys(of)))) for stage, of in steps.items()
    )
    reasons = []
    for d in alike:
        if d.conflict:
            reasons.append(conflict(d.conflict, names))
        if d.reason:
            reasons.append(d.reason)
    return ["\n".join(during), _what_happened(alike), "\n".join(dict.fromkeys(reasons)) or "–"]


def table(departures: Iterable[Departure], names: Mapping[str, str]) -> Table:
    """Tabulate the departures, with one row for each kind."""
    return Table(HEADER, [row(alike, names) for alike in by_kind(departures)])


def conflict(found: Conflict, names: Mapping[str, str]) -> str:
    """Return a sentence saying that one endpoint's result exceeded another's that bounds it."""
    part, whole = (f"“{names[q]}”" if q in names else "a withdrawn quantity" for q in found.pair)
    return (
        f"Two endpoints conflicted: the {LEVELS[found.level]} was {percent(found.more)} for "
        f"{part}, but only {percent(found.fewer)} for {whole}."
    )


def worded(d: Departure) -> str:
    """Describe one departure from the protocol, as the record gives it."""
    name, day = f"“{d.name}”", f"{d.day.day} {d.day:%B %Y}" if d.day else ""
    judged = "after judgements had been made"
    experts = capitalised(count_in_words(d.number, "expert"))
    match d.what:
        case "as_worded":
            return d.name
        case "absent":
            return "The meeting continued while one expert was absent."
        case "came_back":
            return "An absent expert rejoined the meeting."
        case "expert_added":
            return "An expert was added after the individual judgements had begun."
        case "expert_erased":
            return "An expert's personal details were erased. Their judgements were kept."
        case "divided_after_answers":
            how = f"divided into {d.number} groups" if d.number else "merged into one group again"
            return f"The panel was {how} after the study team could see some of the answers."
        case "moved_after_answering":
            return (
                "An expert was moved to another group after answering, but before any answers were "
                "shared."
            )
        case "after_other_groups":
            return (
                f"An answer for {name} was given after the groups could see one another's answers."
            )
        case "untrained":
            return f"{experts} had not finished the training when the meeting moved on."
        case "undecided":
            return f"{experts} had not finished this round when the meeting moved on."
        case "adjourned":
            return f"The meeting was adjourned on {day}."
        case "resumed":
            return f"The meeting resumed on {day}."
        case "went_back":
            return f"The meeting went back to “{titled(d.term, d.name)}”."
        case "skipped":
            also = (
                f", together with {count_in_words(d.number, 'step')} that depended on it"
                if d.number
                else ""
            )
            return f"This step was skipped{also}."
        case "ended_early":
            return "This step was ended early."
        case "entered_for_expert":
            return f"The facilitator entered an expert's answer for {name}."
        case "after_discussion":
            return (
                f"A first-round answer for {name} was given after the group discussion had begun."
            )
        case "after_reveal":
            return (
                f"A first-round answer for {name} was given after other experts' answers had been "
                "shared."
            )
        case "imported":
            return _imported(d, name)
        case "seed_judgement_corrected":
            said = (
                f"The facilitator corrected an expert's answer for {name} after its true value had "
                "been revealed."
            )
            unchanged = " The group's distribution predates the correction, and was not changed."
            return said + unchanged if d.number else said
        case "sent_back":
            return f"An answer for {name} was sent back for correction."
        case "scenario_changed":
            return (
                f"The constant-hazard scenario for {name} was changed after it had been shown. "
                f"{_first_band(d)}"
            )
        case "pooled_in_dispute":
            return (
                "A pooled distribution was proposed although the experts disagreed significantly."
            )
        case "closed_in_dispute":
            return "A distribution was adopted although not every expert had accepted it."
        case "reopened":
            whose = f" for {name}" if d.name else ""
            return f"Proposal {d.number}{whose} had been accepted, but was later reconsidered."
        case "reopened_at_review":
            return (
                f"After reviewing the curves, the group reconsidered its distribution for {name}."
            )
        case "rule_after_scores" | "rule_after_reveal":
            seen = "scores" if d.what == "rule_after_scores" else "judgements"
            before = next(label for rule, label in AGGREGATIONS.items() if rule == d.term)
            return (
                f"The method of aggregation was changed after the {seen} could be seen. The "
                f"original method was “{before}”."
            )
        case "set_aside":
            return "The aggregated distributions were discarded after they had been computed."
        case "set_aside_for_seed":
            return "The aggregated distributions were discarded because a seed question changed."
        case "truth_changed":
            said = f"The true value of {name} was changed after the experts had answered."
            if d.figures:
                said += f" It had been revealed as {amount(d.figures[0])}{d.term}."
            return said
        case "name_corrected":
            return (
                f"The name of the {d.term} “{d.quoted}” was corrected to {name} after the "
                "individual judgements had begun. Any earlier answers used the former name."
            )
        case "quantity_added":
            return f"{name} was added after the individual judgements had begun."
        case "quantity_withdrawn":
            return f"{name} was withdrawn from the workshop."
        case "redefined":
            return (
                f"{name} was redefined {judged}. Those judgements were discarded, and the experts "
                "were asked again."
            )
        case "definition_reworded":
            return (
                f"The definition of {name} was reworded {judged}, and those judgements were kept. "
                f"The earlier wording was: {d.quoted}"
            )
        case "population_reworded":
            return f"The target population was reworded. The earlier wording was: {d.quoted}"
        case "relation_added":
            return f"{name} was added after the individual judgements were over."
        case "curve_changed":
            return f"The family or horizon of {name} was changed after the group had seen it."
        case "relation_withdrawn":
            return f"{name} was withdrawn."
        case "dossier_changed" | "life_table_changed" | "cohort_changed":
            item = {
                "dossier_changed": f"“{d.quoted}”",
                "life_table_changed": "The life table",
                "cohort_changed": "The age and sex profile for general population mortality",
            }[d.what]
            return f"{item} was added to the dossier, changed or removed {judged}."
        case "struck_out":
            files = int(d.figures[0])
            removed = (
                f" The facilitator also removed {count_in_words(files, 'attached file')}."
                if files
                else ""
            )
            return (
                f"Words were deleted from {count_in_words(d.number, 'passage')} of free "
                f"text.{removed}"
            )
        case "recovered" | "recovered_in_part":
            return f"The workshop's files were damaged, and were recovered on {day}. {_lost(d)}"
    assert_never(d.what)


def _imported(d: Departure, name: str) -> str:
    shown, *overridden = d.figures
    judgements = count_in_words(d.number, "judgement")
    said = (
        f"For {name}, the facilitator imported {judgements} from a file, without the usual checks."
    )
    if shown:
        said += (
            f" The file replaced {count_in_words(int(shown), 'answer')} that the panel had already "
            "seen."
        )
    if overridden:
        said += (
            f" The file also replaced {count_in_words(int(overridden[0]), 'answer')} that had been "
            "kept in a later round, so the file's values counted instead."
        )
    return said


def _first_band(d: Departure) -> str:
    """Describe the scenario band that was shown before the scenario was changed."""
    if not d.figures:
        return "No range of survival had been shown."
    lower, upper, start = d.figures
    return (
        f"The range of survival first shown was {percent(lower)} to {percent(upper)}, with the "
        f"hazard constant from {number(start)} {d.term}."
    )


def _lost(d: Departure) -> str:
    """Say what was lost when a damaged workshop was recovered."""
    amounts = zip(
        (d.number, *d.figures), ("logged action", "declaration", "attached file"), strict=True
    )
    lost = [count_in_words(int(n), noun) for n, noun in amounts if n]
    if d.what == "recovered_in_part":
        lost.append("anything logged after the last readable entry")
    return f"The recovery lost {listed(lost)}." if lost else "Nothing was lost."
