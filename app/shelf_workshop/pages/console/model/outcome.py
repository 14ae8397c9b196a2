"""The life-years and gains that follow from the decisions on the page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from elicitation_core.survival.appraisal import DrawsSummary
from elicitation_core.survival.fitted import AnalysisKind
from shelf_workshop.desk import Desk
from shelf_workshop.pages.console.model.decision import Arm, DecisionForm
from shelf_workshop.pages.console.model.subject import EconomicModel
from shelf_workshop.workshop.meeting.named_results import NamedArm, NamedComparison, named_arms
from shelf_workshop.workshop.queries.decisions import Decision, Draft
from shelf_workshop.workshop.service import model_queries


@dataclass(frozen=True)
class Outcome:
    """A group's results, which are the recorded ones unless they come from a `draft`.

    `kind` is the base-case analysis. A draft names experts by id, and `letters` has their letters.
    """

    arms: Sequence[NamedArm]
    comparisons: Sequence[NamedComparison]
    kind: AnalysisKind
    draft: Draft | None
    letters: Mapping[str, str] | None

    def summaries(self, arm: Arm) -> Mapping[str, DrawsSummary | str]:
        """Return a summary of each model that is carried forward in an arm, or why it has none."""
        if self.draft is None:
            return arm.earlier.draws if arm.earlier else {}
        gains = self.draft.gains
        return gains.summaries(gains.among.find(*arm.subject.curve))


def outcome_of(
    desk: Desk,
    model: EconomicModel,
    decisions: DecisionForm,
    unrecorded: Sequence[Decision],
    with_scenarios: bool,
) -> Outcome:
    """Return the results for a group's decisions, as they would be once `unrecorded` are recorded.

    With nothing unrecorded, they are the stored results if those are up to date.
    """
    by_key = {arm.subject.curve: arm for arm in decisions.arms}
    results, draft, letters = model.results, None, None
    if unrecorded or results is None:
        draft = desk.query(model_queries.draft, unrecorded, decisions.settings.analysis, model.cut)
        results = draft.results(by_key, with_scenarios)
        letters = desk.query(model_queries.record_letters)
    everything = [
        replace(arm, uploads=decisions.models)
        for arm in named_arms(results, (each.findings for each in model.subjects))
    ]
    named = {(arm.result.quantity, arm.result.view): arm for arm in everything}
    kind = "fitted" if decisions.is_unaided else decisions.settings.analysis
    comparisons = [
        NamedComparison.of(each, everything, kind, model.indirect_names)
        for each in results.comparisons
        if (each.intervention, each.views[1]) in by_key
    ]
    return Outcome(
        [named[key] for key in by_key if key in named], comparisons, kind, draft, letters
    )
