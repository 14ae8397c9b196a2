"""What is confidential in the dossier. Unlike the record, it has people's words unmasked."""

from elicitation_core.model import Text
from shelf_workshop.workshop.privacy.circulation import circulate
from shelf_workshop.workshop.privacy.secrecy import Secrecy, likely_to_disclose, written_by_the_app
from shelf_workshop.workshop.privacy.session import DataSource, Session
from shelf_workshop.workshop.privacy.views import View
from shelf_workshop.workshop.state.state import State
from shelf_workshop.workshop.words import passages


def dossier_secrecy(state: State) -> Secrecy | None:
    """Return what is confidential in the dossier, or None if nothing is.

    Names are taken as they were typed, since one that holds an expert's would otherwise be missed.
    """
    if not state.privacy.confidential:
        return None
    session = circulate(state)
    quantities = tuple(
        findings.model_copy(update={"quantity": state.elicitations[findings.quantity.id].quantity})
        for findings in session.quantities
    )
    datasets = {d: DataSource(name=state.datasets[d].label, reading=()) for d in session.datasets}
    return Secrecy.of(session.model_copy(update={"quantities": quantities, "datasets": datasets}))


def dossier_text(view: View) -> list[str]:
    """Return the dossier's passages of free text that can be cleared for publication.

    Each item is one passage.
    """
    asked = [findings for findings in view.findings.values() if not findings.quantity.seed]
    own = {text for findings in asked for text in written_by_the_app(findings)}
    defined = passages(
        [(findings.quantity, findings.evidence) for findings in asked], (Text.PROSE,)
    )
    texts = [view.purpose, view.population, *defined, *passages(view.switching)]
    texts += [item.as_passage for item in view.items]
    return [text for text in dict.fromkeys(texts) if text and text not in own]


def with_headings(view: View, texts: list[str]) -> list[str]:
    """Return these passages, plus the heading of each dossier item that is among them.

    The record lists the headings separately.
    """
    return [*texts, *(item.title for item in view.items if item.as_passage in texts)]


def withheld_at_first(texts: list[str], session: Session, view: View) -> dict[str, bool]:
    """Return, for each passage, whether it is withheld from publication by default."""
    withheld = likely_to_disclose(session, texts)
    withheld.update(item.as_passage for item in view.items if item.attachment)
    return {text: text in withheld for text in texts}
