"""Builds the slides of results, for a client or a committee. Each section starts a slide."""

from collections.abc import Callable
from functools import partial

from shelf_workshop.declared_text import PUBLIC
from shelf_workshop.documents.document import Document
from shelf_workshop.documents.sections import (
    agreement,
    assurance,
    front,
    gains,
    hazard,
    limitations,
    panel_groups,
    relations,
    report,
    scores,
    sized_trials,
    summary,
)
from shelf_workshop.documents.sections.extrapolations import Extrapolations
from shelf_workshop.documents.sections.groups import QuantityGroup, groups
from shelf_workshop.workshop.privacy.session import Session


def slides(session: Session) -> Document:
    """Return the document for the slide deck of a workshop's results, with a section per topic."""
    doc = front.new_document(session, "Results of a structured expert elicitation")
    modelled = Extrapolations.of(session)

    def slide(title: str, fill: Callable[[], None]) -> None:
        doc.section(title)
        before = len(doc.blocks)
        fill()
        if len(doc.blocks) == before:
            doc.blocks.pop()

    with doc.resting_on(PUBLIC):
        slide("The question", partial(_question, doc, session))
        if found := summary.targets(session):
            slide("The results", partial(summary.table, doc, session))
            slide(
                "The gain" if modelled.comparisons else "Mean survival",
                partial(summary.write_gains, doc, modelled),
            )
            slide("The results, in a picture", partial(summary.figure, doc, session, modelled))
        slide("How they were obtained", partial(_method, doc, session))
        slide("The experts", partial(front.panel_table, doc, session))
    for group in groups(found):
        for title, fill in _group_slides(doc, group, session).items():
            slide(f"{group.name}: {title}", fill)
    slide("The treatment effect over time", partial(gains.hazard_ratio_figure, doc, modelled))
    slide("Scenario analyses", partial(gains.main_scenarios, doc, modelled))
    relations.write(doc, session, in_brief=True)
    sized_trials.write(doc, session, in_brief=True)
    panel_groups.write(doc, session, in_brief=True)
    scores.write(doc, session, in_brief=True)
    slide("Limitations", partial(limitations.write, doc, session, modelled))
    return doc


def _question(doc: Document, session: Session) -> None:
    doc.say(session.details.purpose, "Purpose.")
    doc.say(session.details.population, "Target population.")


def _method(doc: Document, session: Session) -> None:
    modelled = (f.evidence.population for f in session.quantities if f.choices and f.evidence)
    sources = [cohort.source for cohort in modelled if cohort]
    said = [
        front.took_part(session),
        front.aim(session),
        *dict.fromkeys(
            f"The curves allow for other causes of death. Source: {s}." for s in sources
        ),
        assurance.tally(session),
        assurance.approval(session),
    ]
    doc.bullets(list(filter(None, said)))


def _group_slides(
    doc: Document, group: QuantityGroup, session: Session
) -> dict[str, Callable[[], None]]:
    """Return the title of each slide about a group, with the function that fills it."""
    revealed = group.where(lambda findings: findings.revealed)
    parts: dict[str, Callable[[], None]] = {}
    for together in hazard.discussions(group, session):
        whose = f" ({together[0].quantity.name})" if len(together) == 1 < len(group) else ""
        parts[f"the hazard after the trial{whose}"] = partial(
            hazard.verdicts, doc, together, session
        )
        if any(findings.hazard and findings.hazard.points for findings in together):
            points = partial(hazard.points, doc, together, session)
            parts[f"what may change the hazard{whose}"] = points
    parts["the experts' judgements"] = partial(report.judgements_figure, doc, revealed)
    if session.protocol.aggregation == "rio":
        parts["the group's reasoning"] = partial(agreement.write_reasoning, doc, revealed, session)
    return parts
