"""Departures from the protocol, as data. The documents put them into words."""

from datetime import date
from typing import Literal

from elicitation_core.model import Id, Label, Model, Prose, Wording

DepartureKind = Literal[
    "absent",
    "adjourned",
    "after_discussion",
    "after_other_groups",
    "after_reveal",
    "as_worded",
    "came_back",
    "closed_in_dispute",
    "cohort_changed",
    "curve_changed",
    "definition_reworded",
    "divided_after_answers",
    "dossier_changed",
    "ended_early",
    "entered_for_expert",
    "expert_added",
    "expert_erased",
    "imported",
    "life_table_changed",
    "moved_after_answering",
    "name_corrected",
    "pooled_in_dispute",
    "population_reworded",
    "quantity_added",
    "quantity_withdrawn",
    "recovered",
    "recovered_in_part",
    "redefined",
    "relation_added",
    "relation_withdrawn",
    "reopened",
    "reopened_at_review",
    "resumed",
    "rule_after_reveal",
    "rule_after_scores",
    "scenario_changed",
    "seed_judgement_corrected",
    "sent_back",
    "set_aside",
    "set_aside_for_seed",
    "skipped",
    "struck_out",
    "truth_changed",
    "undecided",
    "untrained",
    "went_back",
]


class Conflict(Model):
    """Two results in which an endpoint has more patients than the endpoint that contains it.

    At the percentile `level`, the quantity `part` had `more` patients and `whole` had `fewer`.
    """

    part: Id
    whole: Id
    level: int
    more: float
    fewer: float

    @property
    def pair(self) -> tuple[str, str]:
        """The ids of the two quantities: the contained endpoint, then the containing one."""
        return self.part, self.whole


class Departure(Model):
    """A departure from the protocol, which never says which expert it concerned.

    `stage` and `subject` give the step at which it happened.

    `about` holds the ids of the quantities that it concerns, or "dossier". Each kind fills in what
    it needs of the rest: the `name` of a quantity, `quoted` text, and a `term` of the app's own.
    `conflict` is one that existed between two endpoints when the meeting went back, or reopened a
    result.
    """

    what: DepartureKind
    stage: Wording
    subject: Label = ""
    about: tuple[Id, ...] = ()
    name: Label = ""
    quoted: Prose = ""
    term: Wording = ""
    number: int = 0
    figures: tuple[float, ...] = ()
    day: date | None = None
    reason: Prose = ""
    conflict: Conflict | None = None
