"""The session for publication, from which the redacted JSON and Excel files are written.

It follows the documents' rule: a part stays only if its basis is public. A file of data has no
black bars, so a confidential part is left out whole, and uncleared free text becomes `REDACTED`.
"""

from collections.abc import Mapping
from typing import Any

from elicitation_core.model import Text
from shelf_workshop.declared_text import Basis
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.meeting.gains import ModelResults
from shelf_workshop.workshop.meeting.later_cuts import Addendum
from shelf_workshop.workshop.meeting.model_choice import ModelChoice
from shelf_workshop.workshop.privacy.basis import (
    PRACTICE,
    basis,
    departure_basis,
    later_times,
    of_the_same_trial,
    relation_basis,
    results_basis,
    sizing_basis,
)
from shelf_workshop.workshop.privacy.secrecy import Names, Secrecy, free_text
from shelf_workshop.workshop.privacy.session import DataSource, Session, public_fields
from shelf_workshop.workshop.questions.comparisons import IndirectComparator
from shelf_workshop.workshop.words import rewrite

REDACTED = "[redacted]"


def redacted(session: Session) -> Session:
    """Return the session without anything that is confidential, or that declares no basis."""
    # A confidential later cut hides its addendum, and leaves the record as public as it was.
    if (secrecy := Secrecy.of(session.model_copy(update={"addendum": None}))) is None:
        return session
    about_the_meeting = {name: getattr(session, name) for name in public_fields()}
    public = Session(**about_the_meeting, **_PublicParts(session, secrecy).parts())
    uncleared = {text for text in free_text(public) if not secrecy.is_cleared(text)}
    public = rewrite(public, lambda text: REDACTED if text in uncleared else text, (Text.PROSE,))
    # A title or a cleared passage may still name a quantity that has been left out.
    names = Names.of(session, set(session.confidential))
    return rewrite(public, lambda text: names.replace(text, lambda _: REDACTED))


class _PublicParts:
    """Selects, by their bases, the public parts of the fields that are not public as a whole."""

    def __init__(self, session: Session, secrecy: Secrecy) -> None:
        self.session, self.secrecy, self.hides = session, secrecy, secrecy.hides
        # A quantity's findings hold its trial's figures as well as the judgements.
        self.kept = {
            findings.quantity.id: findings
            for findings in session.quantities
            if not self.hides(basis("trial", [findings]))
        }

    def parts(self) -> dict[str, Any]:
        session, hides, kept = self.session, self.hides, self.kept
        seeds = [findings for findings in session.quantities if findings.quantity.seed]
        departures = [d for d in session.departures if not hides(departure_basis(d))]
        practice, follow_up = session.practice, session.withheld_follow_up
        if practice and hides(PRACTICE):
            practice = practice.model_copy(update={"source": REDACTED, "question": REDACTED})
        return {
            "all_seeds": session.all_seeds and not hides(basis("trial", seeds)),
            "practice": practice,
            "datasets": self._datasets(),
            "withheld_follow_up": follow_up and {q: follow_up[q] for q in follow_up if q in kept},
            "quantities": [
                findings.model_copy(update={"choices": self._choices(findings, findings.choices)})
                for findings in kept.values()
            ],
            "relations": [
                related
                for related in session.relations
                if not hides(relation_basis("trial", related.relation))
            ],
            "comparisons": [c for c in session.comparisons if kept.keys() >= set(c.arms)],
            "indirect_comparators": list(filter(self._is_public, session.indirect_comparators)),
            "curve_reviews": [
                review
                for review in session.curve_reviews
                if not hides(results_basis("trial", review.shown.attempts))
            ],
            "results": self._results(session.results),
            "sizings": [
                sizing
                for sizing in session.sizings
                if not hides(sizing_basis("trial", sizing, session.quantities, session.relations))
            ],
            "departures": departures,
            "withheld": (
                len(session.quantities) - len(kept),
                len(session.departures) - len(departures),
            ),
            "addendum": session.addendum and self._addendum(session.addendum),
        }

    def _is_public(self, comparator: IndirectComparator) -> bool:
        """Return whether a comparator's hazard ratios refer to a trial that is wholly public."""
        trial = of_the_same_trial(comparator.reference.trial, self.session.quantities)
        return bool(trial) and not self.hides(basis("trial", trial))

    def _datasets(self) -> dict[str, DataSource]:
        session, datasets = self.session, {}
        for findings in self.kept.values():
            if survival := findings.quantity.survival:
                source = session.datasets[survival.dataset]
                trial = of_the_same_trial(survival.trial_id, session.quantities)
                reading = () if self.hides(basis("trial", trial)) else source.reading
                datasets[survival.dataset] = source.model_copy(update={"reading": reading})
        return datasets

    def _hides_models(self, findings: Findings) -> bool:
        times = later_times(findings, self.session.quantities, self.session.relations)
        return self.hides(basis("trial", times))

    def _choices(
        self, findings: Findings, choices: Mapping[int, ModelChoice]
    ) -> dict[int, ModelChoice]:
        """Return the public choices of model, without hazard ratios to a confidential arm."""
        if self._hides_models(findings):
            return {}
        public = {}
        for view, choice in choices.items():
            if self.hides(results_basis("trial", choice.rests_on)):
                continue
            against = {q: found for q, found in choice.against.items() if q in self.kept}
            public[view] = choice.model_copy(update={"against": against})
        return public

    def _results(self, results: ModelResults | None) -> ModelResults | None:
        if results is None:
            return None
        public = {
            name: [each for each in found if not self.hides(results_basis("trial", each.rests_on))]
            for name, found in (("curves", results.curves), ("comparisons", results.comparisons))
        }
        # The fingerprint is a hash of every curve's choice.
        return ModelResults(**dict(results) | public | {"basis": ""}) if public["curves"] else None

    def _addendum(self, addendum: Addendum) -> Addendum:
        is_secret = self.hides(Basis("trial", frozenset({addendum.id})))
        about = {*addendum.comparisons, *addendum.missing, *addendum.no_longer}
        hidden = about if is_secret else about - self.kept.keys()
        comparisons = {}
        for findings, comparison in addendum.compared(self.session.quantities):
            if findings.quantity.id not in hidden:
                models = {
                    "is_modelled": comparison.is_modelled and not self._hides_models(findings),
                    "choices": self._choices(findings, comparison.choices),
                }
                comparisons[findings.quantity.id] = comparison.model_copy(update=models)
        return Addendum(
            id=addendum.id,
            number=addendum.number,
            name=REDACTED if is_secret else addendum.name,
            trial=addendum.trial,
            reading=() if is_secret or hidden else addendum.reading,
            added=addendum.added,
            changed=addendum.changed,
            removed=addendum.removed,
            comparisons=comparisons,
            missing=tuple(quantity for quantity in addendum.missing if quantity not in hidden),
            no_longer=tuple(quantity for quantity in addendum.no_longer if quantity not in hidden),
            results=None if is_secret else self._results(addendum.results),
            withheld=len(hidden),
            no_life_table="" if is_secret else addendum.no_life_table,
        )
