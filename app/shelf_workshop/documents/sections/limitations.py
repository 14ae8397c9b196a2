"""Writes the limitations that an assessor should weigh, as far as the log and results show them."""

from collections.abc import Iterable
from itertools import chain

from elicitation_core.numbers import count
from shelf_workshop.declared_text import PUBLIC, compose
from shelf_workshop.documents.document import Document
from shelf_workshop.documents.sections import summary, two_arms
from shelf_workshop.presentation import cells, influence
from shelf_workshop.presentation.two_arms import compared
from shelf_workshop.workshop.meeting.base_cases import chosen
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.privacy.basis import basis, later_times
from shelf_workshop.workshop.privacy.session import Session


def _named(some: Iterable[Findings], among: list[Findings]) -> str:
    """Return the titles of some quantities, or "every quantity" if that is all of several."""
    names = [cells.title(findings.quantity) for findings in some]
    return "every quantity" if 1 < len(names) == len(among) else "; ".join(names)


def _largest_influence(doc: Document, session: Session) -> None:
    """Write how far leaving out any one expert moves the median of a pooled proportion."""
    found = [
        (abs(without.centre - each.influence.pool.centre), each)
        for each in influence.checked(session)
        if each.findings.quantity.scale.is_proportion
        for without in each.influence.without.values()
    ]
    if found:
        doc.say(
            compose(
                "Leaving out any one expert moves the median of a proportion's equal-weight pool "
                "by at most {} percentage points.",
                f"{100 * max(shift for shift, _ in found):.1f}",
            ),
            "One expert's influence.",
            basis("judgements", (each.findings for _, each in found)),
        )


def _gains(doc: Document, session: Session) -> None:
    """Write how far the choice of model changes the difference in mean survival between arms."""
    curves = chosen(session.quantities)
    # A curve that is capped at another is left out, since its exported means are different.
    alone = {c.key: c for c in curves if c.view == 0 and not c.whole(curves)}
    for arms in compared(session.quantities):
        control, treated = (alone.get((findings.quantity.id, 0)) for findings in arms)
        if not (control and treated and control.horizon == treated.horizon):
            continue
        gains = [a - b for a in treated.means for b in control.means]
        said = (
            f"In the base case, mean survival with “{treated.survival.arm}” minus that with "
            f"“{control.survival.arm}” is {gains[0]:.2f} {treated.survival.time_unit}."
        )
        if len(gains) > 1:
            said += f" Other models carried forward give from {min(gains):.2f} to {max(gains):.2f}."
        if control.assumes_cure != treated.assumes_cure:
            said += " Only one of the base cases assumes that some are cured."
        lead = f"{treated.survival.label}, against “{control.survival.arm}”."
        later = (later_times(arm, session.quantities, session.relations) for arm in arms)
        doc.say(said, lead, basis("judgements", chain(arms, *later)))


def write(doc: Document, session: Session) -> None:
    """Write the study's limitations, such as one expert's influence and any missing results."""
    found = summary.targets(session)
    curves = [findings for findings in found if findings.quantity.is_extrapolated]
    caveat = (
        f"The results are the beliefs of {count(session.took_part, 'expert')}, and another panel "
        "could differ."
    )
    if curves:
        caveat += " Judgements made with a trial in view are not independent of its data."
    doc.say(caveat, "Judgements, not data.", PUBLIC)
    _largest_influence(doc, session)
    if any(findings.choices for findings in curves):
        doc.say(
            "The curves meet the experts' distribution by construction, which is no evidence that "
            "they are right. At other times after the trial, their shape comes from the models.",
            "The extrapolations.",
            PUBLIC,
        )
    _gains(doc, session)
    gaps = {
        "There is no result for": [f for f in found if not f.result],
        "Not every expert accepted the result for": [
            f
            for f in found
            if f.closure and (f.closure.reason or f.attempts[-1].responses.objecting)
        ],
        "No choice of model is recorded for": [f for f in curves if f.result and not f.choices],
        "No life table was used for": [
            f for f in curves if f.evidence and not f.evidence.population
        ],
    }
    doc.bullets([f"{gap} {_named(some, found)}." for gap, some in gaps.items() if some], PUBLIC)
    doc.say(session.no_life_table, "Why there is no life table.", PUBLIC)
    if without := [f for f in curves if any(not c.with_curves for c in f.choices.values())]:
        said = f"No model gives curves for {_named(without, found)}."
        doc.remark(said, basis=basis("judgements", without))
    for title, _, chart, of in two_arms.implied_ratios(session.quantities):
        doc.remark(chart.warning, f"{title}.", basis("judgements", of))
