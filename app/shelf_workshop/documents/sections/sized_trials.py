"""Writes the documents' section on the sample size and assurance of each planned trial."""

from elicitation_core.errors import InputError
from shelf_workshop.charts import assurance_curve as charts
from shelf_workshop.declared_text import PUBLIC
from shelf_workshop.documents.document import Document
from shelf_workshop.presentation import sample_size as words
from shelf_workshop.workshop.privacy.basis import sizing_basis
from shelf_workshop.workshop.privacy.session import Session
from shelf_workshop.workshop.queries import required_size as sizes
from shelf_workshop.workshop.questions.sizing import Sizing


def write(doc: Document, session: Session, in_brief: bool = False) -> None:
    """Write the section on the sample size and assurance of each planned trial, if there are any.

    In brief, it omits the table of assurance by size.
    """
    if session.sizings:
        doc.section("Sample size and assurance")
        doc.say(words.ABOUT, basis=PUBLIC)
    for sizing in session.sizings:
        rests_on = sizing_basis("judgements", sizing, session.quantities, session.relations)
        with doc.resting_on(rests_on):
            doc.subsection(sizing.name)
            _trial(doc, sizing, session, in_brief)


def write_findings(doc: Document, session: Session) -> None:
    """Write each planned trial's sample size and assurance, for the summary."""
    for sizing in session.sizings:
        try:
            result = words.sized(sizing, session)[sizes.RESULT]
        except InputError:
            said = words.NO_FIGURES
        else:
            said = f"{words.headline(sizing, result)} {words.chance_of_success(sizing, result)}"
        of = sizing_basis("judgements", sizing, session.quantities, session.relations)
        doc.say(said, f"Sample size: {sizing.name}.", of)


def _trial(doc: Document, sizing: Sizing, session: Session, in_brief: bool) -> None:
    try:
        found = words.sized(sizing, session)
    except InputError as error:
        doc.bullets(words.definition(sizing, session))
        doc.say(str(error), words.NO_FIGURES)
        return
    result = found[sizes.RESULT]
    doc.say(f"{words.headline(sizing, result)} {words.chance_of_success(sizing, result)}")
    doc.bullets(words.definition(sizing, session))
    chart = charts.assurance(found)
    doc.figure(f"Assurance against sample size: {sizing.name}.", chart)
    for caption, table, note in words.tables(sizing, found):
        doc.table(f"{caption}: {sizing.name}.", table, note=note)
    if not in_brief:
        doc.table(f"Assurance by sample size: {sizing.name}.", chart.table)
