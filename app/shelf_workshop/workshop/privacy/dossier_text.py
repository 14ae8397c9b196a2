"""The dossier's free text, which is cleared for publication as the record's is."""

from elicitation_core.model import Text
from shelf_workshop.workshop.privacy.secrecy import written_by_the_app
from shelf_workshop.workshop.privacy.views import View
from shelf_workshop.workshop.words import passages


def dossier_text(view: View) -> list[str]:
    """Each item is one passage. No name is masked, so the rest can differ from the record's."""
    asked = [findings for findings in view.findings.values() if not findings.quantity.seed]
    own = {text for findings in asked for text in written_by_the_app(findings)}
    defined = passages(
        [(findings.quantity, findings.evidence) for findings in asked], (Text.PROSE,)
    )
    texts = [view.purpose, view.population, *defined, *(item.as_passage for item in view.items)]
    return [text for text in dict.fromkeys(texts) if text and text not in own]
