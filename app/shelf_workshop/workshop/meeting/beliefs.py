"""The beliefs of the group, or of one expert, as far as the findings reveal them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from shelf_workshop.workshop.meeting.findings import Answer, Findings, RelationFindings
from shelf_workshop.workshop.questions.implications import Beliefs


def own_beliefs(
    shown: Beliefs, answers: Mapping[str, Answer | None], values: Mapping[str, Sequence[float]]
) -> Beliefs:
    """Return one expert's beliefs about the same quantities and relations as the group's."""
    said = {q: a.statement for q, a in answers.items() if a and a.statement}
    return replace(
        shown,
        marginals={q: a.distribution for q, a in answers.items() if a and a.distribution},
        judgements={q: s.judgement() for q, s in said.items() if not s.why_unfittable()},
        values=values,
        accepted={},
    )


def beliefs_of(
    quantities: Iterable[Findings], relations: Iterable[RelationFindings], letter: str | None = None
) -> Beliefs:
    """Return the revealed beliefs of the expert with this letter, or else of the group."""
    known, related = {f.quantity.id: f for f in quantities}, list(relations)
    results = {q: f.proposal_in_use for q, f in known.items() if f.proposal_in_use}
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
        return group.with_accepted({r.relation.id: r.accepted for r in related})
    answers = {q: f.answers[letter].current for q, f in known.items() if letter in f.answers}
    values = {r.relation.id: r.answers[letter] for r in related if letter in r.answers}
    return own_beliefs(group, answers, values)
