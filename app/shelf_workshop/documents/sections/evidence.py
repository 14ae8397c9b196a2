"""A trial arm's evidence in a document. The dossier and the record give the same exhibits."""

from collections.abc import Iterable
from typing import NamedTuple

from elicitation_core.survival.evidence import Evidence
from shelf_workshop.charts import survival as charts
from shelf_workshop.documents.document import Document
from shelf_workshop.documents.wording import phrases
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.questions.quantities import Survival

HAZARD = (
    "The hazard of an interval is the share of those at risk at its start who had the event in it, "
    "allowing for those whose follow-up ended during it."
)


class Shown(NamedTuple):
    survival: Survival
    evidence: Evidence

    def curves(self, doc: Document) -> None:
        survival, evidence = self
        doc.say(phrases.arm(evidence, survival))
        curve = charts.kaplan_meier(evidence, survival)
        doc.figure(f"Kaplan-Meier estimate and numbers at risk: {survival.label}.", curve)
        doc.figure(f"Hazard by interval: {survival.label}.", charts.hazards(evidence, survival))
        doc.table(f"Estimates and hazards by time: {survival.label}.", curve.table)

    def characteristics(self, doc: Document) -> None:
        if self.evidence.characteristics:
            table = charts.characteristics_table(self.evidence, self.survival)
            later = f"those known to be {self.survival.still}"
            doc.table(f"The patients at the start, and {later}: {self.survival.label}.", table)

    def population(self, doc: Document) -> None:
        if population := self.evidence.population:
            doc.say(phrases.population(population))
            table = charts.population_table(population, self.survival)
            doc.table(f"The general population, matched to {self.survival.group}.", table)


def arms(quantities: Iterable[Findings]) -> list[Shown]:
    """Each arm once for each way that it is cut, with the latest time that is asked about."""
    shown: dict[object, Shown] = {}
    for findings in quantities:
        if (survival := findings.quantity.survival) and findings.evidence:
            key = survival.model_copy(update={"target": 0, "given": None, "follows": False})
            if key not in shown or shown[key].survival.target < survival.target:
                shown[key] = Shown(survival, findings.evidence)
    return list(shown.values())
