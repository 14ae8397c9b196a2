"""Makes the session that is circulated from a workshop's state."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from typing import Any

from elicitation_core.version import __version__
from elicitation_core.workshop import modelling
from elicitation_core.workshop.accounts import Review
from elicitation_core.workshop.anonymity import Anonymiser, Names
from elicitation_core.workshop.assurance import checks
from elicitation_core.workshop.disclosure import disclosed, related_so_far
from elicitation_core.workshop.findings import RemarkOnStep
from elicitation_core.workshop.lessons import LESSONS
from elicitation_core.workshop.rules import Rule
from elicitation_core.workshop.seats import TEAM, Person, letter
from elicitation_core.workshop.session import (
    Approval,
    Declaration,
    DossierAccount,
    DossierRemark,
    Enquiries,
    LessonTally,
    PracticeAccount,
    ReviewRemark,
    Session,
    Source,
    Standing,
    Timing,
)
from elicitation_core.workshop.state import State
from elicitation_core.workshop.texts import passages, rewrite


def circulate(state: State) -> Session:
    """The workshop so far, under the record's own letters."""
    session, anonymise = _as_written(state)
    circulated: Session = rewrite(session, anonymise)
    # Comments on the draft already use the record's letters.
    approval = rewrite(_approval(state, _digest(state, session)), Names(state.expert_names).remove)
    return circulated.model_copy(update={"approval": approval})


def content_digest(state: State) -> str:
    return _digest(state, _as_written(state)[0])


def _digest(state: State, session: Session) -> str:
    """Of what people said and decided: no timings, and nothing that a release may recompute."""
    derived: Any = {
        **dict.fromkeys(["software", "timings", "approval"], True),
        "quantities": {"__all__": {"evidence"}},
        "assurance": {"__all__": {"facts"}},
    }
    content = session.model_dump_json(exclude=derived, exclude_defaults=True)
    return hashlib.sha256(f"{content}{state.dossier.changed}".encode()).hexdigest()[:12]


def standing_of(reviews: Sequence[Review], digest: str) -> Standing:
    if not reviews:
        return "waiting"
    if reviews[-1].approves:
        return "approved" if reviews[-1].digest == digest else "lapsed"
    return "commented"


def _approval(state: State, digest: str) -> Approval:
    reviews = [expert.reviews for expert in state.experts.values()]
    standings = Counter(standing_of(own, digest) for own in reviews)
    # In order of text, since the order of the panel would say who wrote each.
    written = sorted((r.comment, r.digest == digest) for own in reviews for r in own if r.comment)
    return Approval(
        version=digest,
        sent=state.draft_sent,
        approved=standings["approved"],
        lapsed=standings["lapsed"],
        objecting=standings["commented"],
        comments=tuple(ReviewRemark(comment=text, on_this_version=now) for text, now in written),
    )


def confidential(state: State) -> set[str]:
    """What is marked, with the quantities on marked data, and every version of a marked one."""
    marked = set(state.confidential)
    for elicitation in [*state.elicitations.values(), *reversed(state.elicitations.values())]:
        quantity, survival = elicitation.quantity.id, elicitation.quantity.survival
        versions = {quantity, elicitation.replaces or quantity}
        if versions & marked or (survival and survival.dataset in marked):
            marked |= versions
    # A share's draws rest on all the other shares.
    relations = [related.relation for related in state.relations.values()]
    behind = marked | {
        q for r in relations if r.kind == "shares" and marked & set(r.inputs) for q in r.inputs
    }
    marked |= {relation.id for relation in relations if behind & set(relation.inputs)}
    if state.exercise and state.exercise.dataset.digest in marked:
        marked.add("practice")
    return marked


def passages_to_check(state: State) -> list[tuple[str, str]]:
    """Free text that held a name, or may still point to someone, as written and as circulated."""
    session, anonymise = _as_written(state)
    remove = Names(state.expert_names).remove
    written = {text: anonymise(text) for text in passages(session)}
    written |= {text: remove(text) for text in passages(_approval(state, ""))}
    return [(text, shown) for text, shown in written.items() if anonymise.needs_a_look(text)]


def _declarations(people: list[Person]) -> list[Declaration]:
    withheld = Names(person.name for person in people if not person.consents)

    def declaration(person: Person) -> Declaration:
        shown = ["role", "expertise", "interests"] if person.consents else ["interests"]
        said = {field: withheld.remove(getattr(person, field)) for field in shown}
        return Declaration(name=person.name if person.consents else "", **said)

    return list(map(declaration, people))


def _dossier(state: State, participants: list[str]) -> DossierAccount:
    dossier, remove = state.dossier, Names(state.expert_names).remove
    progress = Counter(map(dossier.progress, participants))
    return DossierAccount(
        shared=dossier.shared,
        read=len(participants) - progress["unread"],
        read_latest=progress["read"],
        contents=tuple((item.part, remove(item.title)) for item in dossier.items.values()),
        comments=tuple(
            DossierRemark(missing=comment.missing, text=comment.text, message=comment.message)
            for comment in dossier.comments.values()
        ),
    )


def _practice(state: State) -> PracticeAccount | None:
    practice, exercise = state.practice, state.exercise
    if not (practice and exercise and "practice" in state.opened):
        return None
    return PracticeAccount(
        source=exercise.dataset.label,
        question=exercise.quantity.measure,
        took_part=sum(map(practice.has_judged, state.participants)),
        finished=practice.has_outcome,
    )


def _by_letter(rule: Rule, letters: dict[str, str]) -> Rule:
    weights = {mark: rule.weights[who] for who, mark in letters.items() if who in rule.weights}
    return rule.model_copy(update={"weights": weights})


def _as_written(state: State) -> tuple[Session, Anonymiser]:
    participants = sorted(state.participants, key=lambda who: state.experts[who].draw)
    letters = {who: letter(i) for i, who in enumerate(participants)}
    declared = [p for who in participants if (p := state.people.get(who)) and p.declared]
    # A sole expert is Expert A, so nothing can be said of them.
    named = _declarations(declared) if len(letters) > 1 else []
    used = {s.dataset for e in state.elicitations.values() if (s := e.quantity.survival)}
    superseded = [e for e in state.elicitations.values() if e.superseded and e.revealed]
    elicitations = [*(state.elicitations[q] for q in state.order), *superseded]
    session = Session(
        software=f"shelf-workshop {__version__}",
        fictional=state.fictional,
        finished=state.step.kind == "record",
        details=state.details,
        own_time=state.own_time,
        days=tuple(sorted(state.days)),
        protocol=state.protocol,
        rule=state.rule and _by_letter(state.rule, letters),
        all_seeds=all(seed.truth_revealed for seed in state.seeds),
        team={seat: state.name(seat) for seat in TEAM if seat in state.people},
        panel=tuple(sorted(named, key=lambda d: (not d.name, d.name.casefold(), d.interests))),
        enquiries=Enquiries(
            knowledge=Counter(sorted(p.knowledge for p in declared if p.knowledge)),
            seen_data=sum(bool(person.seen_data) for person in declared),
            seen_extrapolations=sum(bool(person.seen_extrapolations) for person in declared),
        ),
        unnamed=len(participants) - len(named),
        invited=sum(not e.erased or who in letters for who, e in state.experts.items()),
        training=tuple(
            LessonTally(
                title=LESSONS[name].title,
                led=name in state.lessons_led,
                passed=sum(name in state.experts[who].passed for who in participants),
            )
            for name in state.course
        ),
        practice=_practice(state),
        dossier=_dossier(state, participants),
        datasets={
            digest: Source(name=facts.label, reading=facts.reading)
            for digest, facts in state.datasets.items()
            if digest in used
        },
        quantities=tuple(
            disclosed(state, e, letters, all_notes=True).model_copy(
                update={"choices": modelling.standing(state, e)}
            )
            for e in elicitations
        ),
        relations=tuple(related_so_far(state, r, letters, True) for r in state.relations.values()),
        notes=tuple(
            RemarkOnStep(stage=stage.name, text=note.text)
            for stage in state.protocol.stages
            for note in state.notes.values()
            if note.step == stage.name
        ),
        departures=tuple(state.departures),
        timings=tuple(
            Timing(
                step=state.title(step),
                about=step.quantity or step.relation,
                minutes=round(seconds / 60, 1),
            )
            for step in state.steps.values()
            if (seconds := state.clock.seconds.get(step.id)) is not None
        ),
        assurance=checks(state),
        confidential=tuple(sorted(confidential(state))),
    )
    anonymiser = Anonymiser(
        state.expert_names,
        {old: new for who, new in letters.items() if (old := state.experts[who].letter)},
    )
    return session, anonymiser
