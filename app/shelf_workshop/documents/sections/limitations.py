"""Writes the limitations that an assessor should weigh, as far as the log and results show them."""

from collections.abc import Iterable

from elicitation_core.numbers import count_in_words, points
from shelf_workshop.declared_text import PUBLIC, compose
from shelf_workshop.documents.document import Document
from shelf_workshop.documents.sections import summary
from shelf_workshop.documents.sections.extrapolations import Extrapolations, basis_of, curve_name
from shelf_workshop.documents.sections.gain_scenarios import (
    largest_influence,
    range_over_models,
    with_experts_left_out,
)
from shelf_workshop.presentation import cells, gain_checks, influence
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.privacy.basis import basis
from shelf_workshop.workshop.privacy.session import Session


def _named(some: Iterable[Findings], among: list[Findings]) -> str:
    """Return the titles of some quantities, or "any quantity" if that is all of several."""
    names = [cells.title(findings.quantity) for findings in some]
    return "any quantity" if 1 < len(names) == len(among) else "; ".join(names)


def _largest_influence(doc: Document, session: Session, found: Extrapolations) -> None:
    """Write how far leaving out any one expert moves the gain, or else a pooled proportion."""
    lead = "Influence of one expert."
    if checked := with_experts_left_out(found):
        said = (
            "In a scenario that averaged the experts' individual distributions, leaving out one "
            "expert changed that scenario's gain by up to {}."
        )
        doc.say(compose(said, largest_influence(checked)), lead, basis_of("judgements", checked))
        return
    shifts = [
        (abs(without.centre - each.influence.pool.centre), each)
        for each in influence.checked(session)
        if each.findings.quantity.scale.is_proportion
        for without in each.influence.without.values()
    ]
    if shifts:
        doc.say(
            compose(
                "For each quantity elicited as a percentage, the experts' individual distributions "
                "were averaged with and without each expert. Leaving out one expert changed the "
                "median by at most {} percentage points.",
                points(max(shift for shift, _ in shifts)),
            ),
            lead,
            basis("judgements", (each.findings for _, each in shifts)),
        )


def _extrapolation(doc: Document, found: Extrapolations) -> None:
    """Write what calibration does not show, and how much the gain depends on the model."""
    if any(member.choice.with_curves for member in found.curves):
        doc.say(
            "The calibrated curves match the elicited distributions by construction, so the match "
            "does not validate them. Before and after the elicitation time, the extrapolation "
            "still depends on the choice of model.",
            "Extrapolation.",
            PUBLIC,
        )
    if found.results and found.results.base_case == "bayesian":
        doc.say(
            "The Bayesian base case counts the trial data twice, because the experts had seen "
            "them, so its intervals are likely to be too narrow.",
            basis=PUBLIC,
        )
    # The summary gives this range for the comparisons that it states in words.
    for each in () if summary.headlines(found) else found.main_comparisons:
        doc.remark(
            range_over_models(each), f"{found.short_title(each)}.", basis_of("trial", [each])
        )
    if contradicted := list(filter(gain_checks.waning_contradiction, found.comparisons)):
        doc.remark(
            "The hazard ratio in the base case is inconsistent with the experts' view of how long "
            "the treatment effect lasts.",
            f"{'; '.join(map(found.short_title, contradicted))}.",
            basis_of("trial", found.comparisons),
        )
    for member in found.curves:
        if not member.choice.with_curves:
            said = f"No model gave calibrated curves for {curve_name(member)}."
            doc.remark(said, basis=member.basis("judgements"))


def _not_examined(doc: Document, session: Session, found: Extrapolations) -> None:
    """Write what the analysis left out: longer follow-up, treatment switching and waning."""
    if not found.arms:
        return
    stated = (session.datasets[member.survival.dataset].switching for member in found.curves)
    kinds = {scenario.kind for each in found.comparisons for scenario in each.result.scenarios}
    gaps = {
        "use the longer follow-up that was withheld from the experts": session.withheld_follow_up,
        "adjust for treatment switching": any(s and s.status == "unadjusted" for s in stated),
        "examine waning of the treatment effect": found.comparisons and "waning" not in kinds,
    }
    omitted = ", or ".join(what for what, applies in gaps.items() if applies)
    rests_on = basis("trial", summary.targets(session))
    doc.remark(omitted and f"The analysis did not {omitted}.", "Scope.", rests_on)


def write(doc: Document, session: Session, found: Extrapolations) -> None:
    """Write the study's limitations, such as one expert's influence and any missing results."""
    targets = summary.targets(session)
    curves = [findings for findings in targets if findings.quantity.is_extrapolated]
    caveat = (
        f"The elicited distributions describe the beliefs of "
        f"{count_in_words(session.took_part, 'expert')}, and a different panel might have reached "
        "different values."
    )
    if curves:
        caveat += (
            " The experts had seen the trial data, so their judgements are not independent "
            "evidence."
        )
    doc.say(caveat, "Expert judgement.", PUBLIC)
    _largest_influence(doc, session, found)
    _extrapolation(doc, found)
    _not_examined(doc, session, found)
    gaps = {
        "No distribution was obtained for": [f for f in targets if not f.result],
        "Acceptance was not unanimous for": [
            f
            for f in targets
            if f.closure and (f.closure.reason or f.attempts[-1].responses.objecting)
        ],
        "No survival model has been chosen for": [f for f in curves if f.result and not f.choices],
        "No life table was used for": [
            f for f in curves if f.evidence and not f.evidence.population
        ],
    }
    doc.bullets([f"{gap} {_named(some, targets)}." for gap, some in gaps.items() if some], PUBLIC)
    doc.say(session.no_life_table, "Reason for using no life table.", PUBLIC)
