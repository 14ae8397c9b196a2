"""What experts' answers imply, in words: feedback on each, and their disagreements."""

import math
from bisect import bisect_left
from collections import Counter
from functools import partial
from typing import Literal

from elicitation_core.numbers import count, percent, whole_percent
from elicitation_core.survival.evidence import Evidence
from elicitation_core.survival.scenario import Scenario
from shelf_workshop.workshop.meeting.findings import (
    Answer,
    Findings,
)
from shelf_workshop.workshop.meeting.interview import HazardView
from shelf_workshop.workshop.questions.asking import Statement
from shelf_workshop.workshop.questions.cells import other_arms
from shelf_workshop.workshop.questions.challenges import Disagreement, OwnAnswers
from shelf_workshop.workshop.questions.quantities import Quantity, Survival
from shelf_workshop.workshop.questions.scales import PROPORTION, Scale

MAX_PAIRS = 12


def limit(statement: Statement, value: float, scale: Scale) -> str:
    """Format one of an answer's values: exactly if the expert stated limits, or else rounded."""
    return scale.stated(value) if statement.has_limits else scale.rounded(value)


def reasons(answer: Answer) -> str:
    """Return an answer's reasons, with any view of the hazard on lines of its own."""
    view = answer.hazard or HazardView()
    parts = {
        "The hazard, on balance": view.on_balance,
        "What may raise it": view.raising,
        "What may lower it": view.lowering,
    }
    return "\n".join([answer.rationale, *(f"{k}: {said}" for k, said in parts.items() if said)])


def not_counted(late: Answer, counted: Answer | None, quantity: Quantity) -> str:
    """Tell an expert that an answer came too late to count, and which one counts instead."""
    said = (
        f"Your last answer ({late.in_words(quantity.scale)}) arrived after the group had finished "
        "with this question, so it is not counted."
    )
    if counted is None:
        return said
    return f"{said} Your earlier answer counts: {counted.in_words(quantity.scale)}."


def differences(quantity: Quantity, statement: Statement, own: OwnAnswers) -> list[str]:
    """Say in patients how an answer differs from the same expert's for each other arm."""
    return [
        _difference(quantity, statement, other, own[other]) for other in other_arms(quantity, own)
    ]


def _difference(quantity: Quantity, said: Statement, other: Quantity, theirs: Statement) -> str:
    """Word the difference between two arms' medians, with the intervention first.

    If neither arm is the other's comparator, the one with more survivors goes first.
    """
    assert quantity.survival and other.survival
    survival = quantity.survival
    arms = [
        (said.limits_and_quartiles[2], survival),
        (theirs.limits_and_quartiles[2], other.survival),
    ]
    (high, first), (low, second) = sorted(arms, key=lambda arm: (arm[0], arm[1].arm), reverse=True)
    # Whole patients in a hundred would hide or distort a small difference.
    cohort = 1000 if 0 < round(high - low, 9) < 0.02 or high < 0.05 else 100
    with_first, with_second = (math.floor(cohort * share + 0.5 + 1e-9) for share in (high, low))
    if second.is_compared_with(first):
        first, second = second, first
        with_first, with_second = with_second, with_first
    among = f" in the subgroup “{survival.subgroup}”" if survival.subgroup else ""
    start = f"Of every {cohort:,} patients{among},"
    if with_first == with_second:
        return (
            f"{start} {with_first} would be {survival.state} with either “{first.arm}” or "
            f"“{second.arm}”, so there is no difference."
        )
    direction = "more" if with_first > with_second else "fewer"
    return (
        f"{start} {abs(with_first - with_second)} {direction} would be {survival.state} with "
        f"“{first.arm}” than with “{second.arm}” ({with_first} compared with {with_second})."
    )


def true_value_feedback(truth: float, statement: Statement, scale: Scale) -> str:
    """Return feedback telling an expert which of their ranges contained the true value."""
    values, levels = statement.bar
    say, place = partial(limit, statement, scale=scale), bisect_left(values, truth)
    if not 0 < place < len(values):
        if levels[0]:
            times = round(1 / (levels[0] + 1 - levels[-1]))
            return (
                f"The true figure was outside your range of {say(values[0])} to {say(values[-1])}. "
                f"That should happen about one time in {'five' if times == 5 else times}. If that "
                "happens more often, your ranges are too narrow."
            )
        side, end = ("above your upper", values[-1]) if place else ("below your lower", values[0])
        return (
            f"The true figure was {side} limit of {say(end)}, so you had ruled it out. Most "
            "people's first ranges are too narrow, so consider wider limits in the real questions."
        )
    return (
        f"The true figure was inside your limits, in your range from {say(values[place - 1])} to "
        f"{say(values[place])}, to which you gave a "
        f"{whole_percent(levels[place] - levels[place - 1])} chance. It does not have to be near "
        "your median, since it can fall in any of your ranges."
    )


def _own_limit(statement: Statement, side: str) -> str:
    if statement.has_limits:
        return f"Your {side} limit"
    return f"The {'lowest' if side == 'lower' else 'highest'} figure that your answer allows for"


def feedback_to_expert(band: Scenario, statement: Statement, survival: Survival) -> list[str]:
    """Tell an expert what their limits imply for the hazard, given the constant-hazard band."""
    after, (lower, *_, upper) = survival.time(band.start), statement.limits_and_quartiles
    say = partial(limit, statement, scale=PROPORTION)
    if certain := band.certain_change(lower, upper):
        side, move = ("below", "rise") if certain == "rising" else ("above", "fall")
        return [
            f"Your whole range, {say(lower)} to {say(upper)}, is {side} the scenario band. This "
            f"means that you are almost certain that the risk (hazard) will {move}, compared with "
            f"its level in the trial from {after} onwards. If you are not that sure, please widen "
            "your range."
        ]
    low, high = (_own_limit(statement, side) for side in ("lower", "upper"))
    feedback = {
        "rising": (
            f"{low}, {say(lower)}, is below the scenario band. A figure that low would need the "
            f"risk (hazard) to rise, compared with its level in the trial from {after} onwards. "
            "If you do not think that could happen, please raise your lower values."
        ),
        "falling": (
            f"{high}, {say(upper)}, is above the scenario band. A figure that high would need the "
            f"risk (hazard) to fall, compared with its level in the trial from {after} onwards. "
            "If you do not think that could happen, please reduce your higher values."
        ),
    }
    return [feedback[c] for c in band.implied_changes(lower, upper)] or [
        "Your range is inside the scenario band, so this check raises no query. It does not "
        "confirm your values either, because a risk that rises or falls could also give a figure "
        "inside the band."
    ]


def beyond_the_trial(statement: Statement, survival: Survival, evidence: Evidence) -> list[str]:
    """Return a remark for an expert whose upper limit is above the trial's survival so far."""
    last, upper = evidence.last_reliable, statement.limits_and_quartiles[-1]
    if survival.given is not None or last is None or upper <= last.survival:
        return []
    return [
        f"{_own_limit(statement, 'upper')} is more than the {percent(last.survival)} who were "
        f"{survival.outcome} in the trial at {survival.time(last.time)}, when {last.patients:,} "
        "patients were still being followed. The figure can only fall after that, so patients "
        "would have to do better than those in the trial did."
    ]


def brief_feedback(band: Scenario, statement: Statement) -> str:
    """Return a short phrase on how an answer's limits compare with the constant-hazard band."""
    lower, *_, upper = statement.limits_and_quartiles
    if certain := band.certain_change(lower, upper):
        return f"Every value in their range would need a {certain} hazard"
    changes = band.implied_changes(lower, upper)
    if not changes:
        return "Their range is inside the scenario band"
    return f"Some values in their range would need a {' or '.join(changes)} hazard"


def describe_disagreements(findings: Findings) -> list[str]:
    """Return a sentence for each pair of experts whose judgements disagree.

    If there are too many pairs, there is a sentence for each disputed limit instead.
    """
    pairs, scale = findings.disagreements, findings.quantity.scale
    if len(pairs) <= MAX_PAIRS:
        return [_disagreement(pair, findings) for pair in pairs]
    against = Counter[tuple[str, Literal["less", "more"]]]()
    for pair in pairs:
        against[pair.low, "more"] += pair.above_upper_limit
        against[pair.high, "less"] += pair.below_lower_limit
    statements = findings.statements
    return [
        f"{_rules_out(who, statements[who], side, scale)}, but {count(others, 'other expert')} "
        f"{'gives' if others == 1 else 'give'} that at least a 1 in 4 chance."
        for (who, side), others in (+against).most_common()
    ]


def _disagreement(found: Disagreement, findings: Findings) -> str:
    scale, statements = findings.quantity.scale, findings.statements
    above = _rules_out(found.low, statements[found.low], "more", scale)
    below = _rules_out(found.high, statements[found.high], "less", scale)
    sides = (
        (above, found.high, found.above_upper_limit),
        (below, found.low, found.below_lower_limit),
    )
    return " ".join(
        f"{sure}, but Expert {other} gives such values at least a 1 in 4 chance."
        for sure, other, is_disputed in sides
        if is_disputed
    )


def _rules_out(who: str, statement: Statement, side: Literal["less", "more"], scale: Scale) -> str:
    value = limit(statement, statement.limits_and_quartiles[0 if side == "less" else -1], scale)
    if statement.has_limits:
        beyond = "below" if side == "less" else "above"
        return f"Expert {who} thinks that a value {beyond} {value} is implausible"
    return f"Expert {who}'s answer implies only a 1% chance of {side} than {value}"
