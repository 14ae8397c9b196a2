"""The review of the curves in words for clinicians, on the shared screen, pages and forms."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping

from elicitation_core import numbers
from elicitation_core.numbers import count, listed
from elicitation_core.survival.means import Spread
from shelf_workshop.charts.gains import landmarks
from shelf_workshop.charts.spec import Table
from shelf_workshop.presentation import gain_checks, gains
from shelf_workshop.workshop.meeting.curve_reviews import (
    CONCORDANCES,
    Recollection,
    ReviewFindings,
    ShownCurves,
)
from shelf_workshop.workshop.meeting.findings import Findings, Objection
from shelf_workshop.workshop.meeting.gains import Difference
from shelf_workshop.workshop.meeting.named_results import NamedComparison
from shelf_workshop.workshop.questions.endpoints import OVERALL

HEADINGS = "The curves", "The difference between them", "Does the benefit last?"
ACCEPT = "Are these curves a fair picture of what you would expect to see in these patients?"
CONCORDANCE_HELP = (
    "Answer 5 in 10 if one tells you nothing about the other. Answer higher if a surprise with "
    "one treatment, good or bad, would probably happen with the other too."
)
# The table of landmarks has room for this many times on the shared screen.
_MOST_LANDMARKS = 4
# Risks whose ratio is within this of 1 are called about the same.
_SAME_RISK = 0.05
_WANING = {
    "sustained": "The group expected the benefit to last.",
    "wanes": "The group expected the benefit to fade{}.",
    "uncertain": "The group thought that the benefit might last, or might fade{}.",
}


def _difference(comparison: NamedComparison) -> Difference:
    found = comparison.difference()
    assert found
    return found


def subject(shown: ShownCurves, findings: Mapping[str, Findings]) -> str:
    """Name a review by its endpoint and any subgroup."""
    survival = findings[shown.subject.comparison.intervention].quantity.survival
    assert survival
    return gains.subject(survival)


def _range(low: float, high: float, write: Callable[[float], str], words: tuple[str, str]) -> str:
    """Write an interval of a difference with `words` for below and above zero, and no signs."""
    is_low_zero, is_high_zero = (write(abs(end)) == write(0) for end in (low, high))
    first = "no difference" if is_low_zero else f"{write(abs(low))} {words[low > 0]}"
    last = "no difference" if is_high_zero else f"{write(abs(high))} {words[high > 0]}"
    return last if first == last else f"from {first} to {last}"


def _gain_range(gain: Spread) -> str:
    return _range(gain.lower, gain.upper, numbers.life_years, ("years less", "years longer"))


def _in_months(years: float) -> str:
    """Return a short time in months, in brackets, or nothing if it is easier to read in years."""
    months = round(12 * years)
    return f" (about {count(months, 'month')})" if 0 < months < 24 else ""


def _living(comparison: NamedComparison) -> str:
    outcome = comparison.intervention.survival.outcome
    return "live" if outcome == OVERALL.outcome else f"stay {outcome.removeprefix('still ')} for"


def gain(comparison: NamedComparison) -> str:
    """Say how much longer patients are expected to live, over what time, and how sure that is."""
    treated, found = comparison.intervention, _difference(comparison).gain.plain
    size, longer = abs(found.centre), "longer" if found.centre >= 0 else "less"
    return (
        f"Over {numbers.years(comparison.result.horizon)}, patients on {treated.name} would "
        f"{_living(comparison)} {numbers.life_years(size)} years{_in_months(size)} {longer} on "
        f"average than those on {comparison.comparator.name}. The likely range is "
        f"{_gain_range(found)}."
    )


def _in_hundred(share: float) -> str:
    return "<1" if share < 0.005 else f"{100 * share:.0f}"


def landmark_table(comparison: NamedComparison) -> Table:
    """Tabulate how many patients in 100 are left in each arm, at a few landmark times."""
    arms, treated = comparison.arms[::-1], comparison.intervention
    outcomes = [outcome for arm in arms if (outcome := arm.outcome("calibrated"))]
    times = [
        time
        for time in landmarks(arms)
        if time <= treated.target or max(o.survival.centre_at(time) for o in outcomes) >= 0.005
    ][-_MOST_LANDMARKS:]
    rows = [
        [arm.name, *(_in_hundred(outcome.survival.centre_at(time)) for time in times)]
        for arm, outcome in zip(arms, outcomes, strict=True)
    ]
    left = treated.survival.outcome.removeprefix("still ")
    years = [numbers.years(time).split()[0] for time in times]
    return Table([f"% {left} at year", *years], rows)


def _patients(share: float) -> str:
    return f"{100 * share:.0f}"


def difference(comparison: NamedComparison) -> str:
    """Say how many more patients in 100 are left at the elicitation time, and how sure that is."""
    treated, found = comparison.intervention, _difference(comparison)
    apart = found.survival.at(treated.target)
    number, outcome = round(100 * apart.centre), treated.survival.outcome
    more = f"{abs(number)} {'fewer' if number < 0 else 'more'}"
    if number == 0:
        said = f"about as many patients are {outcome} in both arms"
    elif abs(number) == 1:
        said = f"{more} patient in every 100 is {outcome} with {treated.name}"
    else:
        said = f"{more} patients in every 100 are {outcome} with {treated.name}"
    likely = _range(apart.lower, apart.upper, _patients, ("fewer", "more"))
    return f"At {treated.survival.time(treated.survival.target)}, {said} (likely range: {likely})."


def chance_of_loss(comparison: NamedComparison) -> str:
    """Say how likely it is that mean survival to the horizon is longer with the comparator."""
    chance = numbers.chance(_difference(comparison).chance_of_loss)
    return (
        f"Over all {numbers.years(comparison.result.horizon)}, the chance that "
        f"{comparison.intervention.name} really does worse than {comparison.comparator.name} is "
        f"{chance}."
    )


def _risk(ratio: float) -> str:
    if abs(ratio - 1) < _SAME_RISK:
        return "about the same"
    return f"{numbers.whole_percent(abs(ratio - 1))} {'lower' if ratio < 1 else 'higher'}"


def effect(comparison: NamedComparison) -> str:
    """Say how the intervention's risk compares at the end of the trial, and later."""
    treated, band = comparison.intervention, _difference(comparison).hazard_ratio
    if not band.times:
        return ""
    unit = treated.survival.time
    # The last step of the grid is centred just short of the horizon.
    last = band.times[-1] + 0.1 * treated.target
    said = [
        f"{_risk(band.centre_at(time))} at {unit(round(time / treated.unit, 1))}"
        for time in (treated.follow_up, treated.target, 2 * treated.target)
        if 0 < time <= last
    ]
    is_overall = treated.survival.outcome == OVERALL.outcome
    risk = "risk of death" if is_overall else "risk"
    sentences = [f"With {treated.name}, the {risk} is {listed(said)}."] if said else []
    if (turn := gain_checks.harm_begins(comparison)) is not None:
        when = unit(round(turn / treated.unit, 1))
        sentences.append(f"In these curves, the treatment becomes harmful after about {when}.")
    return " ".join(sentences)


def waning(comparison: NamedComparison) -> str:
    """Say what the group expected of the treatment's effect, and if the curves disagree."""
    hazard = comparison.intervention.findings.hazard
    if hazard is None or hazard.verdicts.get("waning") not in _WANING:
        return "The group did not say whether the benefit would last."
    when = ""
    if hazard.waning:
        start, stop = map(numbers.years, hazard.waning.times("years"))
        when = f" at {start}" if start == stop else f" between {start.split()[0]} and {stop}"
    said = _WANING[hazard.verdicts["waning"]].format(when)
    if not gain_checks.waning_contradiction(comparison):
        return said
    if gain_checks.harm_begins(comparison) is not None:
        return f"{said.removesuffix('.')}, rather than turn into harm."
    instead = "disappears" if hazard.verdicts["waning"] == "sustained" else "lasts longer"
    return f"{said.removesuffix('.')}, but in these curves it {instead}."


def concordance_question(comparison: NamedComparison) -> str:
    """Ask whether the two arms would turn out high or low together."""
    return (
        f"Either curve could be too low or too high. If the {comparison.comparator.name} curve "
        f"turns out to be too low, how likely is it that the {comparison.intervention.name} curve "
        "is too low as well?"
    )


def concordance_answer(review: ReviewFindings) -> str:
    """Say which answer to the question on concordance the picture of the difference assumes."""
    if review.concordance is not None:
        return f"The group's answer is {CONCORDANCES[review.concordance]}."
    if (usual := review.shown.options[0].concordance) is None:
        return (
            "For now we assume 5 in 10, like a coin toss. Answer higher if a surprise with one "
            "treatment would probably happen with the other too."
        )
    whose = "for another outcome" if usual.is_borrowed else "earlier"
    return (
        f"For now we assume {numbers.whole_percent(usual.stated)}, which is the answer that the "
        f"group gave {whose}."
    )


def concordance_effects(shown: ShownCurves) -> list[str]:
    """Return a line for each answer on concordance, with the gain's interval that follows."""
    return [
        f"With {label}, the likely range of the difference in survival is "
        f"{_gain_range(shown.option(value).difference.gain.plain)}."
        for value, label in CONCORDANCES.items()
    ]


def suggestions(review: ReviewFindings, write: Callable[[float], str]) -> str:
    """List the experts' own answers on concordance, with how many gave each."""
    counts = Counter(review.suggested).items()
    return listed([f"{write(value)} ({count(n, 'expert')})" for value, n in counts])


def objection(said: Objection) -> str:
    """Return a sentence that gives an objection to the curves, and says if it came late."""
    when = {
        None: "",
        "after_closing": " after the review had been closed",
        "after_setting_aside": " after the curves had been superseded",
    }[said.late]
    then = ", and later accepted" if said.withdrawn else ""
    return f"Expert {said.expert} objected{when}{then}: {said.comment}"


def reminders(recollections: Iterable[Recollection]) -> list[str]:
    """Return a sentence for each reason for reopening a result, and each earlier objection."""
    said = []
    for each in recollections:
        if each.sent_back:
            said.append(f"Why the group went back: “{each.sent_back.reason}”")
        said += [
            f"Expert {o.expert} objected to the earlier curves: “{o.comment}”"
            for o in each.objections
        ]
    return said


def no_curves(shown: ShownCurves, findings: Mapping[str, Findings]) -> str:
    """Tell the experts why there are no curves to review."""
    name = findings[shown.failed].quantity.name
    if shown.failure == "conflict":
        return (
            f"No curve can be drawn for “{name}”. The group's figures allow for more patients "
            "than could be left by then, given the trial's results and deaths from other causes. "
            "Would the group like to look at those figures again?"
        )
    return f"The curves for “{name}” cannot be drawn yet, so there is nothing to review."
