"""The evidence dossier (TSD 26, section 3.3). It is made from a view, which has no model in it."""

from collections.abc import Callable

from elicitation_core.numbers import listed
from shelf_workshop.charts.endpoint import meaning
from shelf_workshop.charts.spec import Table
from shelf_workshop.declared_text import PUBLIC
from shelf_workshop.documents.document import AttachedFile, Contents, Document
from shelf_workshop.documents.sections import comparators, evidence
from shelf_workshop.workshop.meeting.dossier import PARTS, DossierItem, Part
from shelf_workshop.workshop.privacy.views import View

_ABOUT = (
    "Every expert on the panel has this same dossier. It contains only what has been observed, "
    "with no predictions from statistical models. As you read, please consider whether the "
    "questions are clear, whether anything here is wrong or unbalanced, and whether you know of "
    "evidence that is missing."
)


def dossier(view: View, load: Callable[[str], bytes] = lambda _: b"") -> Document:
    """Return the evidence dossier that experts read, leaving out any part that is empty.

    `load` gives an attachment's content from its digest.
    """
    doc = Document(view.title, "Evidence dossier", has_confidential_parts=view.is_confidential)
    if view.fictional:
        doc.statuses["Fictional"] = "Fictional example: the experts are invented."
    doc.blocks.append(Contents())
    view = _without_seeds(view)
    filled = generated_parts(view)
    # The trial's exhibits declare their own basis, and people's own words are marked separately.
    with doc.resting_on(PUBLIC):
        for part, title in PARTS.items():
            items = [item for item in view.items if item.part == part]
            if part in filled or items:
                doc.section(title)
            if part in filled:
                _fill(doc, view, part)
            for item in items:
                _item(doc, item, load)
    return doc


def _item(doc: Document, item: DossierItem, load: Callable[[str], bytes]) -> None:
    doc.subsection(item.title)
    for paragraph in item.text.split("\n\n"):
        doc.say(paragraph.strip())
    if item.table:
        doc.table(f"{item.title}.", Table(item.table[0], item.table[1:]))
    if item.attachment:
        doc.blocks.append(AttachedFile(item.attachment, load(item.attachment.digest)))


def _without_seeds(view: View) -> View:
    """Return a copy of the view that has no seed questions."""
    targets = {q: findings for q, findings in view.findings.items() if not findings.quantity.seed}
    return view.model_copy(update={"findings": targets})


def generated_parts(view: View) -> set[Part]:
    """Return the parts of the dossier that are generated from the quantities and trial data."""
    view = _without_seeds(view)
    endpoints = evidence.curves(view.findings.values())
    arms = [evidence.trial_evidence(member) for endpoint in endpoints for member in endpoint]
    known: dict[Part, object] = {
        "overview": True,
        "quantities": view.findings,
        "summary": arms,
        "survival": arms,
        "characteristics": any(arm.characteristics for arm in arms),
        "population": any(arm.population for arm in arms),
    }
    return {part for part, content in known.items() if content}


def _fill(doc: Document, view: View, part: Part) -> None:
    """Write the generated content of one part of the dossier."""
    endpoints = evidence.curves(view.findings.values())
    match part:
        case "overview":
            doc.say(_ABOUT)
            doc.say(view.purpose, "Purpose.")
            doc.say(view.population, "Target population.")
        case "quantities":
            for findings in view.findings.values():
                doc.say(findings.quantity.definition, f"{findings.quantity.name}.")
        case "summary":
            sources = (view.sources[m.survival.dataset] for found in endpoints for m in found)
            doc.say(f"{listed(list(dict.fromkeys(sources)))}.", "Source.")
            asked = list(view.findings.values())
            comparators.write_switching(doc, asked, view.sources, view.switching)
            evidence.summary(doc, endpoints)
        case "survival":
            for endpoint in endpoints:
                doc.subsection(endpoint.name)
                doc.say(meaning(next(iter(endpoint)).survival))
                evidence.survival(doc, endpoint)
        case "characteristics":
            for endpoint in endpoints:
                evidence.characteristics(doc, endpoint)
        case "population":
            evidence.population(doc, endpoints)
