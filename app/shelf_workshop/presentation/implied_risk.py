"""What a median of survival means for patients, in words for clinicians."""

import math
from collections.abc import Collection

from elicitation_core.numbers import count, percent
from elicitation_core.survival.evidence import DAYS
from shelf_workshop.charts.times import span_in_words
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.queries.implied_risk import (
    PERIODS,
    Contradiction,
    ImpliedRisk,
    implied_risk,
)
from shelf_workshop.workshop.queries.shown_beside import group_share

_EXPECTED = {"increase": "rise", "decrease": "fall", "constant": "stay about the same"}
WHAT_TO_DO = (
    "Ask the group which it believes. Then change RIO's answers, go back to the hazard discussion "
    "to change the verdict, or say why both hold when you give the reasons for these values."
)


def _risk(hazard: float) -> str:
    return percent(-math.expm1(-hazard))


def _each(period: str) -> str:
    return f"every {period}" if period.endswith("s") else f"a {period}"


def _of_a_hundred(share: float) -> str:
    patients = round(100 * share)
    if patients == 0:
        return "fewer than 1 is"
    return "nearly all are" if patients == 100 else f"{patients} {'is' if patients == 1 else 'are'}"


def meaning(findings: Findings, known: Collection[Findings], median: float, whose: str) -> str:
    """Say how many patients a median leaves, and how their risk compares with known risks.

    `whose` names it, as in "RIO's best guess". Return "" if nothing can be said.
    """
    survival, evidence = findings.quantity.survival, findings.evidence
    risk = implied_risk(survival, evidence, median) if survival and evidence else None
    if not (survival and evidence and risk):
        return ""
    start, end = survival.time(risk.start), survival.time(survival.target)
    last, whose = evidence.last_reliable, whose[0].upper() + whose[1:]
    if risk.left >= 1:
        said = [
            f"{whose} means that every patient who is {survival.outcome} at {start} is "
            f"{survival.still} at {end}, with no exceptions."
        ]
    else:
        said = [
            f"{whose} means that, of 100 patients {survival.outcome} at {start}, "
            f"{_of_a_hundred(risk.left)} {survival.still} at {end}."
        ]
    said += [from_the_start(findings, known, [median]), _compared(risk)]
    if last and evidence.has_thin_tail:
        said.append(
            f"The trial is taken to end at {survival.time(last.time)}, when "
            f"{count(last.patients, 'patient')} were still being followed, since too few were "
            "followed for longer."
        )
    return " ".join(filter(None, said))


def _compared(risk: ImpliedRisk) -> str:
    said = (
        f"Between those times the risk averages {_risk(risk.ahead.patients)} {_each(risk.period)}"
    )
    if risk.trial:
        said += f", compared with {_risk(risk.trial.patients)} in the trial's last {risk.period}"
    if (usual := risk.ahead.population) is None:
        return f"{said}."
    general = f"{_risk(usual)} {_each(risk.period)}"
    if usual > risk.ahead.patients and _risk(usual) != _risk(risk.ahead.patients):
        return (
            f"{said}. That is even lower than the general population's risk of dying, which is "
            f"{general}."
        )
    return f"{said}. The general population's risk of dying is {general}."


def from_the_start(findings: Findings, known: Collection[Findings], values: list[float]) -> str:
    """Give conditional survival as a share of all the patients, or return "" if that is unknown.

    Several `values` are given as their range.
    """
    survival, evidence = findings.quantity.survival, findings.evidence
    share = group_share(findings, known)
    if not (survival and evidence and values) or survival.given is None or share is None:
        return ""
    ends = dict.fromkeys(percent(share * pick(values)) for pick in (min, max))
    source = "the group's result" if survival.follows else "the trial's figure"
    is_rough = evidence.has_thin_tail and not survival.follows
    return (
        f"That is {'only roughly' if is_rough else 'about'} {' to '.join(ends)} of all the "
        f"patients who started, based on {source} of {percent(share)} at "
        f"{survival.time(survival.given)}."
    )


def experts_medians(findings: Findings, known: Collection[Findings]) -> str:
    """Give the experts' medians of conditional survival beside the same counted from the start."""
    survival = findings.quantity.survival
    medians = [said.limits_and_quartiles[2] for said in findings.statements.values()]
    counted = from_the_start(findings, known, medians)
    if not (survival and counted) or survival.given is None:
        return ""
    ends = dict.fromkeys(percent(pick(medians)) for pick in (min, max))
    return (
        f"The experts' best guesses are that {' to '.join(ends)} of those {survival.outcome} at "
        f"{survival.time(survival.given)} are {survival.still} at "
        f"{survival.time(survival.target)}. {counted}"
    )


def expectation(found: Contradiction) -> str:
    """Return what the group expected, as in "the hazard to rise"."""
    hazard = "the hazard beyond the effect of age" if found.is_residual else "the hazard"
    return f"{hazard} to {_EXPECTED[found.verdict]}"


def against_the_verdict(findings: Findings, found: Contradiction, whose: str) -> str:
    """Say that a median needs the hazard to change in a way that the group did not expect.

    If the hazard charts use another period, the risks are given for that too.
    """
    survival, evidence, each = findings.quantity.survival, findings.evidence, _each(found.period)
    assert survival and evidence
    said = (
        f"The group expected {expectation(found)} after the trial, but {whose} would need it to "
        f"{found.needs}, from {_risk(found.before)} {each} to {_risk(found.after)} {each}"
    )
    periods = evidence.interval_width * DAYS[survival.time_unit] / PERIODS[found.period]
    if math.isclose(periods, 1, rel_tol=0.01):
        return f"{said}."
    before, after = _risk(periods * found.before), _risk(periods * found.after)
    return f"{said} ({before} to {after} per {span_in_words(survival, evidence.interval_width)})."
