"""What is known about a quantity, with no name in it. Pages and the record are drawn from these."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from pydantic import Field

from elicitation_core.distributions.forms import Distribution, Pool
from elicitation_core.errors import InputError
from elicitation_core.model import Id, Label, Model, Prose, Wording
from elicitation_core.survival.evidence import Evidence
from elicitation_core.survival.kaplan_meier import Estimate
from elicitation_core.survival.scenario import Scenario
from elicitation_core.survival.selection import Appraisal, DrawsSummary, Exclusion
from elicitation_core.workshop.asking import Statement
from elicitation_core.workshop.challenges import Disagreement, disagreements
from elicitation_core.workshop.hazard import Discussion
from elicitation_core.workshop.implications import Beliefs, Implied
from elicitation_core.workshop.quantities import Quantity
from elicitation_core.workshop.relations import Relation
from elicitation_core.workshop.rio import Proposal, Questions

Timing = Literal["independent", "after_discussion", "after_reveal", "after_result"]


class Answer(Model):
    """One version of an expert's answer. With no statement, the expert declined."""

    round: int
    statement: Statement | None
    distribution: Distribution | None
    rationale: Prose
    timing: Timing
    by_facilitator: bool
    confirmed: tuple[Id, ...]
    withdrawn: bool = False


class History(Model):
    """An expert's answers about one quantity, oldest first, and the rounds they kept one in.

    `late` says that they had no answer at the reveal.
    """

    versions: tuple[Answer, ...] = ()
    kept: tuple[int, ...] = ()
    late: bool = False

    @property
    def counted(self) -> Answer | None:
        """The answer that stands. One given after the result was agreed played no part in it."""
        timely = [answer for answer in self.versions if answer.timing != "after_result"]
        return timely[-1] if timely and not timely[-1].withdrawn else None

    @property
    def current(self) -> Answer | None:
        return self.versions[-1] if self.versions and not self.versions[-1].withdrawn else None

    @property
    def statement(self) -> Statement | None:
        return self.current.statement if self.current else None

    @property
    def counted_statement(self) -> Statement | None:
        return self.counted.statement if self.counted else None

    def up_to(self, round: int) -> "History":
        versions = tuple(answer for answer in self.versions if answer.round <= round)
        kept = tuple(number for number in self.kept if number <= round)
        return self.model_copy(update={"versions": versions, "kept": kept})

    def decided(self, round: int) -> bool:
        return self.current is not None and (round in self.kept or self.current.round >= round)


class Response(Model):
    accepts: bool
    comment: Prose
    by_facilitator: bool


class Camp(Model):
    """One of two views that the group could not reconcile: its label, and an earlier attempt."""

    text: Label
    attempt: int
    proposal: Proposal


class Feedback(Model):
    """A further point on a distribution that was put to the group: P(X <= value)."""

    value: float
    probability: float

    @classmethod
    def of(cls, form: Distribution, level: float | None, value: float | None) -> "Feedback":
        """The point at a percentile, given as a proportion, or else at a value."""
        if level is None:
            if value is None:
                raise InputError("Type a percentile or a value.")
            return cls(value=value, probability=float(form.cdf(value)))
        if not 0 < level < 1 or not math.isfinite(found := float(form.ppf(level))):
            raise InputError("Choose a percentile above 0 and below 100, and not too near either.")
        return cls(value=found, probability=level)


class Outcome(NamedTuple):
    label: str
    proposal: Proposal
    feedback: tuple[Feedback, ...]


class Attempt(Model):
    """What was put to the group, and the experts' responses.

    Two `camps` with no `proposal` are kept apart. `members` says whose a pool's members are, and
    `reason` justifies it despite a disagreement. Each round of `feedback` has one per outcome.
    `computed_by` names the aggregation, where a rule gave the result and nobody was asked.
    """

    number: int
    proposal: Proposal | None
    camps: tuple[Camp, ...] = ()
    members: tuple[Id, ...] = ()
    reason: Prose = ""
    feedback: tuple[tuple[Feedback, ...], ...] = ()
    responses: dict[Id, Response]
    computed_by: Wording = ""

    @property
    def outcomes(self) -> list[Outcome]:
        """The one distribution, or the two that are kept apart."""
        apart = [(camp.text, camp.proposal) for camp in self.camps]
        return [
            Outcome(label, proposal, tuple(given[i] for given in self.feedback))
            for i, (label, proposal) in enumerate([("", self.proposal)] if self.proposal else apart)
        ]

    @property
    def acceptances(self) -> int:
        return sum(response.accepts for response in self.responses.values())


class Closure(Model):
    """The end of a quantity. `reason` explains closing without everyone's acceptance."""

    reason: Prose
    pool: Pool | None


class ModelChoice(Model):
    """`draws` has, for each model carried forward, its curves or the conflict that refused them."""

    basis: Id
    appraisal: Appraisal
    excluded: dict[Id, Exclusion]
    # Why each of these was kept, although the app proposed to exclude it at that step.
    overruled: dict[Id, Exclusion]
    draws: dict[Id, DrawsSummary | Wording]


class Truth(Model):
    """What a practice exercise hid: the estimate at the time asked about, and the whole curve."""

    estimate: Estimate
    evidence: Evidence


class Realisation(Model):
    """A seed's true value, and where it comes from."""

    value: float
    text: Prose


class Post(Model):
    """A contribution to a written discussion. With no expert, it is the team's."""

    expert: Id | None
    text: Prose


class RemarkOnStep(Model):
    stage: Id
    text: Prose


class Findings(Model):
    """Experts are keyed by letter. Whatever a seat may not see yet is empty."""

    quantity: Quantity
    evidence: Evidence | None
    superseded: bool = False
    hazard: Discussion | None = None
    revealed: bool = False
    answers: dict[Id, History] = Field(default_factory=dict)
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
    # By RIO's view. Only the record has these.
    choices: dict[int, ModelChoice] = Field(default_factory=dict)

    @property
    def statements(self) -> dict[str, Statement]:
        """Each expert's judgement as it now stands."""
        return {who: a.statement for who, a in self.current_answers.items() if a.statement}

    @property
    def current_answers(self) -> dict[str, Answer]:
        return {who: a for who, h in self.answers.items() if (a := h.counted) and a.statement}

    @property
    def respondents(self) -> list[str]:
        """The experts who can accept or object: those who judged this quantity, or declined to."""
        responded = self.attempts[-1].responses if self.attempts else {}
        return [who for who, h in self.answers.items() if h.counted or who in responded]

    @property
    def distributions(self) -> dict[str, Distribution]:
        return {who: a.distribution for who, a in self.current_answers.items() if a.distribution}

    @property
    def first_statements(self) -> dict[str, Statement]:
        """Each expert's judgement as it was revealed."""
        shown = {who: h.versions for who, h in self.answers.items() if not h.late}
        firsts = {who: versions[0].statement for who, versions in shown.items() if versions}
        return {who: statement for who, statement in firsts.items() if statement}

    @property
    def rounds(self) -> dict[int, dict[str, Statement]]:
        """The judgements that stood at the end of each round that anyone finished."""
        histories = self.answers.values()
        numbers = {n for h in histories for n in (*h.kept, *(a.round for a in h.versions))}
        return {
            n: {who: s for who, h in self.answers.items() if (s := h.up_to(n).counted_statement)}
            for n in sorted(numbers)
        }

    @property
    def was_revised(self) -> bool:
        first = self.first_statements
        return any(first.get(who, now) != now for who, now in self.statements.items())

    @property
    def disagreements(self) -> list[Disagreement]:
        return disagreements(self.statements)

    @property
    def attempt(self) -> Attempt | None:
        """The attempt that is before the group, or that it accepted."""
        return self.attempts[-1] if self.on_table else None

    @property
    def result(self) -> Attempt | None:
        return self.attempt if self.closure else None


class Reflection(Model):
    """An expert's answers about a relation. `seen` counts the versions of its inputs by then."""

    values: tuple[float, ...]
    seen: int


class RelationFindings(Model):
    """`answers` are by letter, and `values` are the group's. `accepted` is what it was shown."""

    relation: Relation
    answers: dict[Id, tuple[float, ...]] = Field(default_factory=dict)
    values: tuple[float, ...] | None = None
    accepted: Implied | None = None
    notes: tuple[RemarkOnStep, ...] = ()


def own_beliefs(
    shown: Beliefs, answers: Mapping[str, Answer | None], values: Mapping[str, Sequence[float]]
) -> Beliefs:
    """One expert's, about the same quantities and relations."""
    said = {q: a.statement for q, a in answers.items() if a and a.statement}
    return replace(
        shown,
        marginals={q: a.distribution for q, a in answers.items() if a and a.distribution},
        judgements={q: s.judgement() for q, s in said.items() if not s.gap()},
        values=values,
    )


def beliefs_of(
    quantities: Iterable[Findings], relations: Iterable[RelationFindings], letter: str | None = None
) -> Beliefs:
    """Those of the expert with this letter, or else of the group, as far as they are revealed."""
    known, related = {f.quantity.id: f for f in quantities}, list(relations)
    results = {q: f.result.proposal for q, f in known.items() if f.result and f.result.proposal}
    group = Beliefs(
        {q: findings.quantity for q, findings in known.items()},
        [r.relation for r in related],
        {q: proposal.distribution for q, proposal in results.items()},
        {
            q: proposal.questions.judgement()
            for q, proposal in results.items()
            if proposal.questions
        },
        {r.relation.id: r.values for r in related if r.values is not None},
    )
    if letter is None:
        return group
    answers = {q: f.answers[letter].counted for q, f in known.items() if letter in f.answers}
    values = {r.relation.id: r.answers[letter] for r in related if letter in r.answers}
    return own_beliefs(group, answers, values)
