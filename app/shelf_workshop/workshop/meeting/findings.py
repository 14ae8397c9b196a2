"""The anonymised answers and results for each quantity, from which pages and records are made."""

import math
from collections.abc import Container, Iterable, Sequence
from typing import Literal, NamedTuple

from pydantic import Field

from elicitation_core.distributions.forms import Distribution, Pool
from elicitation_core.errors import InputError
from elicitation_core.model import Id, Label, Model, Prose, Wording
from elicitation_core.survival.evidence import Evidence
from elicitation_core.survival.kaplan_meier import Estimate
from elicitation_core.survival.scenario import Scenario
from shelf_workshop.workshop.meeting.hazard import Discussion
from shelf_workshop.workshop.meeting.interview import HazardView
from shelf_workshop.workshop.meeting.model_choice import ModelChoice
from shelf_workshop.workshop.meeting.rio import Proposal, Questions, pooled
from shelf_workshop.workshop.questions.asking import Statement
from shelf_workshop.workshop.questions.challenges import Disagreement, disagreements
from shelf_workshop.workshop.questions.implications import RelationResult
from shelf_workshop.workshop.questions.quantities import Quantity
from shelf_workshop.workshop.questions.relations import Relation
from shelf_workshop.workshop.questions.scales import Scale


class Answer(Model):
    """A version of an expert's answer. With no statement, the expert declined."""

    round: int
    statement: Statement | None
    distribution: Distribution | None
    rationale: Prose
    confirmed: tuple[Id, ...]
    withdrawn: bool = False
    # Only an interview asks for this.
    hazard: HazardView | None = None
    # A copy of an earlier answer that the expert kept in this round, before an import changed it.
    kept: bool = Field(default=False, exclude_if=lambda kept: not kept)
    # The facilitator put these values in place of the expert's, after a seed's truth was shown.
    corrected: bool = Field(default=False, exclude_if=lambda corrected: not corrected)

    def in_words(self, scale: Scale) -> str:
        """Return the answer's values as a phrase, or "declined"."""
        return self.statement.in_words(scale) if self.statement else "declined"


def last_answer(answers: Sequence[Answer]) -> Answer | None:
    """Return the last answer given in the highest round, or None if it was withdrawn."""
    last = None
    for answer in answers:
        if last is None or answer.round >= last.round:
            last = answer
    return last if last and not last.withdrawn else None


class History(Model):
    """The answers of one expert that count and have been shown, oldest first."""

    versions: tuple[Answer, ...]

    @property
    def current(self) -> Answer | None:
        """The expert's latest answer, which is the one that counts, or None if withdrawn."""
        return last_answer(self.versions)

    def after(self, round: int) -> Answer | None:
        """Return the answer that counted at the end of a round."""
        return last_answer([answer for answer in self.versions if answer.round <= round])

    @property
    def before_revision(self) -> Answer | None:
        """The answer that the expert held before any revision. A correction is not a revision."""
        first_round = min(answer.round for answer in self.versions)
        held = self.after(first_round)
        for round in sorted({answer.round for answer in self.versions} - {first_round}):
            later = self.after(round)
            if later is None or not later.kept:
                break
            held = later
        return held

    def revised_in(self, round: int) -> bool:
        """Return whether the expert's values in a round differ from those they held before it."""
        before, now = self.after(round - 1), self.after(round)
        if not (before and before.statement and now and now.statement) or now.kept:
            return False
        return now.statement != before.statement


class RoundTally(Model):
    """Counts of the ways in which a round's answers came.

    They are never given by letter, since any of them could identify an expert.
    """

    round: int
    kept: int = 0
    by_facilitator: int = 0
    imported: int = 0
    after_discussion: int = 0
    after_reveal: int = 0


# What had already happened to an attempt when a response to it arrived.
Lateness = Literal["after_closing", "after_setting_aside"]


class Objection(Model):
    """An expert's objection to an attempt, which is `withdrawn` if they went on to accept it.

    A `late` objection is `pending` until the facilitator next closes the quantity or decides to
    keep its result.
    """

    expert: Id
    comment: Prose
    withdrawn: bool = False
    late: Lateness | None = Field(default=None, exclude_if=lambda late: late is None)
    pending: bool = Field(default=False, exclude_if=lambda pending: not pending)


class Responses(Model):
    """The experts' responses to an attempt: counts, and the objections by letter.

    Only an objection has a letter, since a list of acceptances would show who was absent.

    Of those `asked`, the `absent` gave no response. `remarks` came with an acceptance. Of those
    entered `by_facilitator`, some may have accepted together, `aloud`.
    """

    asked: int = 0
    accepted: int = 0
    absent: int = 0
    by_facilitator: int = 0
    aloud: int = 0
    objections: tuple[Objection, ...] = ()
    remarks: tuple[Prose, ...] = ()

    @property
    def objecting(self) -> int:
        """The number of experts with an objection that they have not withdrawn."""
        return len({objection.expert for objection in self.objections if not objection.withdrawn})

    @property
    def silent(self) -> int:
        """The number of experts who were asked and present, but did not respond."""
        return self.asked - self.accepted - self.objecting - self.absent


class RivalView(Model):
    """A view that the group could not reconcile with another: its label, and its attempt."""

    text: Label
    attempt: int
    proposal: Proposal


class Feedback(Model):
    """A further point on a distribution that was put to the group: P(X <= value)."""

    value: float
    probability: float

    @classmethod
    def of(cls, form: Distribution, level: float | None, value: float | None) -> "Feedback":
        """Return the point on a distribution's CDF at a probability `level`, or else at `value`."""
        if level is None:
            if value is None:
                raise InputError("Type a percentile or a value.")
            return cls(value=value, probability=float(form.cdf(value)))
        if not 0 < level < 1 or not math.isfinite(found := float(form.ppf(level))):
            raise InputError("Choose a percentile above 0 and below 100, and not too near either.")
        return cls(value=found, probability=level)


class Outcome(NamedTuple):
    """A distribution put to the group, with its feedback. Only a rival view has a `label`."""

    label: str
    proposal: Proposal
    feedback: tuple[Feedback, ...]


class SubpanelResult(Model):
    """The aggregated distribution within one group of experts, of whom `judges` answered."""

    number: int
    judges: int
    computed_by: Wording
    proposal: Proposal


class Attempt(Model):
    """A distribution, or two rival views, proposed to the group, with the experts' responses.

    Rival views are in `camps`, and then there is no `proposal`. `members` names the experts in a
    pool, and `reason` justifies pooling despite a disagreement. Each round of `feedback` has one
    point per outcome. `computed_by` names the aggregation, where a rule gave the result and nobody
    was asked. `rationale` says why the group chose these values.
    """

    number: int
    proposal: Proposal | None
    camps: tuple[RivalView, ...] = ()
    members: tuple[Id, ...] = ()
    reason: Prose = ""
    feedback: tuple[tuple[Feedback, ...], ...] = ()
    responses: Responses = Responses()
    computed_by: Wording = ""
    rationale: Prose = ""
    subpanels: tuple[SubpanelResult, ...] = Field(default=(), exclude_if=lambda found: not found)

    @property
    def outcomes(self) -> list[Outcome]:
        """The attempt's one distribution, or its two rival views, each with its feedback."""
        if self.proposal:
            labelled = [("", self.proposal)]
        else:
            labelled = [(camp.text, camp.proposal) for camp in self.camps]
        outcomes = []
        for position, (label, proposal) in enumerate(labelled):
            feedback = tuple(points[position] for points in self.feedback)
            outcomes.append(Outcome(label, proposal, feedback))
        return outcomes


class Closure(Model):
    """The closing of a quantity. `reason` explains closing without everyone's acceptance."""

    reason: Prose
    pool: Pool | None
    # Which of two rival views is used where a calculation needs one distribution.
    chosen_view: int | None = None

    def proposal_in_use(self, result: Attempt) -> Proposal | None:
        """Return the result's one distribution, or the chosen one of its two rival views."""
        if self.chosen_view is None:
            return result.proposal
        return result.camps[self.chosen_view].proposal


class Truth(Model):
    """What a practice exercise hid: the estimate at the time asked about, and the whole curve."""

    estimate: Estimate
    evidence: Evidence


class Realisation(Model):
    """A seed's true value, and where it comes from."""

    value: float
    text: Prose


class Post(Model):
    """A contribution to a written discussion. With no expert, it is the team's.

    The team's is for one `subpanel`, or with 0 for all. An expert's is for their own.
    """

    expert: Id | None
    text: Prose
    subpanel: int = Field(default=0, exclude_if=lambda number: not number)

    def is_for(self, subpanel: int, members: Container[str]) -> bool:
        """Return whether the group with this number and these members may read the post."""
        return self.expert in members if self.expert else self.subpanel in (0, subpanel)


class RemarkOnStep(Model):
    """A note that the team wrote at a stage of the meeting."""

    stage: Id
    text: Prose


class Findings(Model):
    """What the group has been shown about one quantity, with the experts keyed by letter.

    Whatever a seat may not see yet is empty.
    """

    quantity: Quantity
    evidence: Evidence | None
    superseded: bool = False
    hazard: Discussion | None = None
    revealed: bool = False
    answers: dict[Id, History] = Field(default_factory=dict)
    tallies: tuple[RoundTally, ...] = ()
    # Answers that came too late to count. They have no letter, since the room knows who was late.
    uncounted: tuple[Answer, ...] = ()
    scenario: Scenario | None = None
    # Why no scenario was shown.
    reason: Prose = ""
    questions: Questions | None = None
    attempts: tuple[Attempt, ...] = ()
    on_table: bool = False
    closure: Closure | None = None
    notes: tuple[RemarkOnStep, ...] = ()
    truth: Truth | None = None
    realisation: Realisation | None = None
    posts: tuple[Post, ...] = ()
    # The chosen models, by the number of the result's view. Only the record has these.
    choices: dict[int, ModelChoice] = Field(default_factory=dict)

    def within(self, subpanel: int, letters: Container[str]) -> "Findings":
        """Return a copy with only one group's answers and posts, but the whole panel's counts."""
        answers = {who: history for who, history in self.answers.items() if who in letters}
        posts = tuple(post for post in self.posts if post.is_for(subpanel, letters))
        return self.model_copy(update={"answers": answers, "posts": posts})

    @property
    def statements(self) -> dict[str, Statement]:
        """The values of each expert's counted answer, by letter."""
        return {who: a.statement for who, a in self.current_answers.items() if a.statement}

    @property
    def current_answers(self) -> dict[str, Answer]:
        """The answer that counts for each expert, by letter, omitting those who declined."""
        counted = {who: history.current for who, history in self.answers.items()}
        return {who: answer for who, answer in counted.items() if answer and answer.statement}

    @property
    def respondents(self) -> list[str]:
        """The letters of the experts who judged this quantity or declined, and so may object."""
        return [who for who, history in self.answers.items() if history.current]

    @property
    def distributions(self) -> dict[str, Distribution]:
        """The distribution fitted to each expert's counted answer, by letter."""
        return {who: a.distribution for who, a in self.current_answers.items() if a.distribution}

    @property
    def first_statements(self) -> dict[str, Statement]:
        """The first judgement of each expert, by letter, even if it was corrected later."""
        firsts = {who: min(h.versions, key=lambda a: a.round) for who, h in self.answers.items()}
        return {who: answer.statement for who, answer in firsts.items() if answer.statement}

    @property
    def rounds(self) -> dict[int, dict[str, Statement]]:
        """The judgements that counted at the end of each round held, by round and letter."""
        return {tally.round: self._statements_after(tally.round) for tally in self.tallies}

    def _statements_after(self, round: int) -> dict[str, Statement]:
        held = {who: history.after(round) for who, history in self.answers.items()}
        return {who: a.statement for who, a in held.items() if a and a.statement}

    @property
    def is_imported(self) -> bool:
        """Whether every answer for this quantity was imported from a file."""
        given = 0
        for history in self.answers.values():
            given += len({answer.round for answer in history.versions if not answer.kept})
        return 0 < given == sum(tally.imported for tally in self.tallies)

    @property
    def statements_before_revision(self) -> dict[str, Statement]:
        """The judgement of each expert before any revision, by letter, with corrections applied."""
        held = {who: history.before_revision for who, history in self.answers.items()}
        return {who: a.statement for who, a in held.items() if a and a.statement}

    @property
    def revisers(self) -> list[str]:
        """The experts whose final judgement differs from their first because they revised it."""
        before = self.statements_before_revision
        return [who for who, now in self.statements.items() if before.get(who, now) != now]

    @property
    def revisions_by_round(self) -> dict[int, int]:
        """The number of experts who revised their judgement in each round that was held."""
        return {
            tally.round: sum(history.revised_in(tally.round) for history in self.answers.values())
            for tally in self.tallies
        }

    @property
    def was_revised(self) -> bool:
        """Whether any expert revised their judgement."""
        return bool(self.revisers)

    @property
    def corrected_after_truth(self) -> int:
        """The number of this seed's answers that were corrected after its true value was shown."""
        return sum(answer.corrected for answer in self.current_answers.values())

    @property
    def disagreements(self) -> list[Disagreement]:
        """The pairs of experts whose counted judgements disagree significantly."""
        return disagreements(self.statements)

    @property
    def attempt(self) -> Attempt | None:
        """The proposal that the group is considering or has accepted, or None."""
        return self.attempts[-1] if self.on_table else None

    @property
    def result(self) -> Attempt | None:
        """The attempt that was accepted or computed, once the quantity is closed."""
        return self.attempt if self.closure else None

    @property
    def proposal_in_use(self) -> Proposal | None:
        """The distribution that calculations use: the result, or its chosen rival view."""
        return self.closure.proposal_in_use(self.result) if self.closure and self.result else None


class Reflection(Model):
    """An expert's answers about a relation. `seen` counts the versions of its inputs by then."""

    values: tuple[float, ...]
    seen: int


class RelationFindings(Model):
    """What the group has been shown about a relation between quantities.

    `answers` are by letter, `values` are the group's, and `accepted` is the joint result it
    accepted.

    `reflected` counts the experts who saw in private what their own judgements imply.
    """

    relation: Relation
    reflected: int = 0
    answers: dict[Id, tuple[float, ...]] = Field(default_factory=dict)
    values: tuple[float, ...] | None = None
    accepted: RelationResult | None = None
    notes: tuple[RemarkOnStep, ...] = ()


def final_outcomes(findings: Findings, relations: Iterable[RelationFindings]) -> list[Outcome]:
    """Return a quantity's final distribution, or its two rival views, or [] if it has none.

    For a share, it is the marginal of the joint distribution, once the group has accepted that.
    """
    quantity = findings.quantity
    for related in relations:
        inputs = related.relation.inputs
        if related.accepted and related.relation.kind == "shares" and quantity.id in inputs:
            share = related.accepted.marginals[inputs.index(quantity.id)]
            return [Outcome("", pooled(share, quantity.scale), ())]
    return findings.result.outcomes if findings.result else []
