"""What an assessor should weigh, as far as the log and the results show it."""

from collections.abc import Iterable

from elicitation_core.numbers import count
from shelf_workshop.documents.document import Document
from shelf_workshop.documents.sections import influence, summary, two_arms
from shelf_workshop.documents.sections.groups import basis
from shelf_workshop.documents.wording import cells
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.privacy.session import Session


def _named(some: Iterable[Findings], among: list[Findings]) -> str:
    names = [cells.title(findings.quantity) for findings in some]
    return "every quantity" if 1 < len(names) == len(among) else "; ".join(names)


def _largest_influence(doc: Document, session: Session) -> None:
    found = [
        (abs(without.centre - each.influence.pool.centre), each)
        for each in influence.checked(session)
        if each.findings.quantity.scale.is_proportion
        for without in each.influence.without.values()
    ]
    if found:
        doc.say(
            "Leaving out any one expert moves the median of a proportion's equal-weight pool by at "
            f"most {100 * max(shift for shift, _ in found):.1f} percentage points.",
            "One expert's influence.",
            basis("judgements", (each.findings for _, each in found)),
        )


def write(doc: Document, session: Session) -> None:
    found = summary.targets(session)
    curves = [findings for findings in found if findings.quantity.is_extrapolated]
    doc.say(
        f"The results are the beliefs of {count(session.took_part, 'expert')}, and another panel "
        "could differ."
        + " Judgements made with a trial in view are not independent of its data."
        * bool(curves),
        "Judgements, not data.",
    )
    _largest_influence(doc, session)
    if any(findings.choices for findings in curves):
        doc.say(
            "The curves meet the experts' distribution by construction, which is no evidence that "
            "they are right. At other times after the trial, their shape comes from the models.",
            "The extrapolations.",
        )
    gaps = {
        "There is no result for": [f for f in found if not f.result],
        "Not every expert accepted the result for": [
            f for f in found if f.closure and f.closure.reason
        ],
        "No choice of model is recorded for": [f for f in curves if f.result and not f.choices],
        "No model gives curves for": [
            f for f in curves if any(not choice.with_curves for choice in f.choices.values())
        ],
        "No life table was used for": [
            f for f in curves if f.evidence and not f.evidence.population
        ],
    }
    doc.bullets([f"{gap} {_named(some, found)}." for gap, some in gaps.items() if some])
    doc.say(session.no_life_table, "Why there is no life table.")
    for title, _, chart, of in two_arms.implied_ratios(session.quantities):
        doc.finding(chart.warning, f"{title}.", basis("judgements", of))
