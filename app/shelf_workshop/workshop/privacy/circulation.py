"""Makes the session that is circulated from a workshop's state."""

from collections import Counter
from collections.abc import Iterator

from elicitation_core.version import __version__
from shelf_workshop.workshop.meeting.curve_reviews import ReviewFindings
from shelf_workshop.workshop.meeting.findings import Findings, RelationFindings, RemarkOnStep
from shelf_workshop.workshop.meeting.gains import ModelResults
from shelf_workshop.workshop.meeting.later_cuts import LaterCut
from shelf_workshop.workshop.meeting.lessons import LESSONS
from shelf_workshop.workshop.meeting.rules import Rule
from shelf_workshop.workshop.meeting.seats import Person
from shelf_workshop.workshop.privacy.anonymity import Mask, PossibleName
from shelf_workshop.workshop.privacy.masking import name_mask
from shelf_workshop.workshop.privacy.session import (
    WITHDRAWN,
    Approval,
    DataSource,
    Declaration,
    DossierAccount,
    DossierRemark,
    Enquiries,
    LessonTally,
    PracticeAccount,
    ReviewRemark,
    Session,
    StepTiming,
    TrainingTally,
)
from shelf_workshop.workshop.queries import modelling, review_subjects, timetable
from shelf_workshop.workshop.queries.assurance import checks
from shelf_workshop.workshop.queries.decisions import standing_results
from shelf_workshop.workshop.queries.disclosure import disclosed, related_so_far, subpanels_shown
from shelf_workshop.workshop.queries.withheld_data import withheld_follow_up
from shelf_workshop.workshop.questions.comparisons import comparisons
from shelf_workshop.workshop.questions.datasets import by_trial
from shelf_workshop.workshop.state import progress, roster
from shelf_workshop.workshop.state.approval import content_digest, standing_of, version
from shelf_workshop.workshop.state.parts import Review
from shelf_workshop.workshop.state.state import State
from shelf_workshop.workshop.words import Change, passages, rewrite


def circulate(state: State) -> Session:
    """Return the workshop as a session fit to circulate, with its judgements anonymised.

    Experts appear under the record's own letters, and their names are masked in all free text.
    """
    session, mask = _unmasked_session(state)
    approval = rewrite(_approval(state), name_mask(state))
    declarations = (_declaration(person, mask) for person in _listed(state))
    panel = sorted(declarations, key=lambda d: (not d.name, d.name.casefold(), d.interests))
    return rewrite(session, mask).model_copy(
        update={"approval": approval, "team": roster.team(state), "panel": tuple(panel)}
    )


def doubts(state: State) -> list[PossibleName]:
    """Return the ambiguous words in the record that may refer to an expert, decided or not."""
    session, mask = _unmasked_session(state)
    declared = [
        _declaration(person, str).model_copy(update={"name": ""}) for person in roster.listed(state)
    ]
    found = mask.doubts(passages([session, declared]))
    return list(dict.fromkeys(found + name_mask(state).doubts(passages(_approval(state)))))


def _approval(state: State) -> Approval:
    content, experts = content_digest(state), state.experts
    standings = Counter(
        standing_of(experts[who].reviews, content)
        for who in roster.participants(state)
        if not experts[who].erased
    )
    # In order of text, since the order of the panel would say who wrote each.
    reviews = (review for expert in experts.values() for review in expert.reviews)
    written = sorted((_comment(state, r), r.content == content) for r in reviews if r.comment)
    return Approval(
        version=version(state),
        sent=state.reporting.draft_sent,
        approved=standings["approved"],
        lapsed=standings["lapsed"],
        objecting=standings["commented"],
        comments=tuple(ReviewRemark(comment=text, on_this_version=now) for text, now in written),
    )


def _comment(state: State, review: Review) -> str:
    """Return a review's comment in today's letters, which move along when someone joins."""
    now = roster.record_letters(state)
    moved = {then: now[who] for who, then in review.letters.items() if who in now}
    return review.comment if review.letters == now else Mask((), letters=moved)(review.comment)


def confidential(state: State) -> set[str]:
    """Return the ids of everything marked as confidential, and of all that depends on it."""
    return _with_dependants(state, set(state.privacy.confidential))


def _through_trial(state: State) -> set[str]:
    return confidential(state) - _with_dependants(
        state, state.privacy.confidential - set(state.datasets)
    )


def _with_dependants(state: State, marked: set[str]) -> set[str]:
    """Add the quantities on marked data, and every version of a marked one."""
    # A trial's endpoints and subgroups are the same patients.
    for datasets in by_trial(state.datasets.values()).values():
        if marked & (digests := {facts.digest for facts in datasets}):
            marked |= digests
    for elicitation in [*state.elicitations.values(), *reversed(state.elicitations.values())]:
        quantity, survival = elicitation.quantity.id, elicitation.quantity.survival
        versions = {quantity, elicitation.replaces or quantity}
        if versions & marked or (survival and survival.dataset in marked):
            marked |= versions
    # A share's result rests on all the other shares.
    relations = [related.relation for related in state.relations.values()]
    marked |= {
        q for r in relations if r.kind == "shares" and marked & set(r.inputs) for q in r.inputs
    }
    marked |= {relation.id for relation in relations if marked & set(relation.inputs)}
    if state.exercise and state.exercise.dataset.digest in marked:
        marked.add("practice")
    return marked


def _listed(state: State) -> list[Person]:
    """Return the experts to list in the record, which is nobody until the meeting is over.

    Before then, a new name beside a new row of answers would identify it.
    """
    return roster.listed(state) if state.is_finished else []


def _declaration(person: Person, mask: Change) -> Declaration:
    shown = ["role", "expertise", "interests"] if person.consents else ["interests"]
    said = rewrite(Declaration(**{field: getattr(person, field) for field in shown}), mask)
    return said.model_copy(update={"name": person.name if person.consents else ""})


def _other_notes(
    state: State, quantities: list[Findings], relations: list[RelationFindings]
) -> Iterator[RemarkOnStep]:
    """Yield the notes on steps with no quantity, and any whose quantity or relation has gone."""
    stages = [stage.name for stage in state.protocol.stages]
    reviewing = [stage.name for stage in state.protocol.stages if stage.kind == "review"]
    reported = {step.id for f in quantities for step in progress.own_steps(state, f.quantity)}
    for note in sorted(state.notes.values(), key=lambda n: stages.index(n.step.partition(":")[0])):
        stage = note.step.partition(":")[0]
        if note.step in stages or stage in reviewing:
            yield RemarkOnStep(stage=stage, text=note.text)
            reported.add(note.step)
    reported |= {progress.step_of(state, state.relations[r.relation.id]).id for r in relations}
    for note in state.notes.values():
        if note.step not in reported:
            yield RemarkOnStep(stage=WITHDRAWN, text=note.text)
    discussed = {point.id for f in quantities if f.hazard for point in f.hazard.points}
    for name, written in state.hazard.points.items():
        if name not in discussed:
            yield RemarkOnStep(stage=WITHDRAWN, text=written.point.text)


def _dossier(state: State, participants: list[str]) -> DossierAccount:
    dossier = state.dossier
    progress = Counter(map(dossier.progress, participants))
    return DossierAccount(
        shared=dossier.shared,
        read=len(participants) - progress["unread"],
        read_latest=progress["read"],
        contents=tuple((item.part, item.title) for item in dossier.items.values()),
        comments=tuple(
            DossierRemark(**comment.model_dump(include={*DossierRemark.model_fields}))
            for comment in dossier.comments.values()
        ),
    )


def _practice(state: State) -> PracticeAccount | None:
    practice, exercise = state.practice, state.exercise
    if not (practice and exercise and "practice" in state.timeline.opened):
        return None
    return PracticeAccount(
        source=exercise.dataset.label,
        question=exercise.quantity.measure,
        took_part=sum(map(practice.has_judged, roster.participants(state))),
        finished=progress.has_outcome(practice),
    )


def _by_letter(rule: Rule, letters: dict[str, str]) -> Rule:
    weights = {mark: rule.weights[who] for who, mark in letters.items() if who in rule.weights}
    return rule.model_copy(update={"weights": weights})


def _curve_reviews(state: State, letters: dict[str, str]) -> Iterator[ReviewFindings]:
    for review in state.curve_reviews.values():
        shown = review.shown
        # A recovery may have lost the results that it rested on.
        if all(len(state.elicitations[q].attempts) >= n for q, n in shown.attempts.items()):
            if not shown.failure:
                shown = shown.model_copy(update={"options": (shown.option(review.concordance),)})
            findings = review_subjects.findings(state, review, letters)
            yield findings.model_copy(update={"shown": shown})


def lettered_results(state: State, cut: LaterCut | None = None) -> ModelResults | None:
    """Return the up-to-date life-years and gains, with the experts under the record's letters."""
    if (results := standing_results(state, cut)) is None:
        return None
    letters, comparisons = roster.record_letters(state), []
    for comparison in results.comparisons:
        others = [each for each in comparison.scenarios if not each.expert]
        without = [
            each.model_copy(update={"expert": letters[each.expert]})
            for each in comparison.scenarios
            if each.expert
        ]
        # In order of letter, since the order of the panel would say who is who.
        without.sort(key=lambda each: (len(each.expert), each.expert))
        comparisons.append(comparison.model_copy(update={"scenarios": (*others, *without)}))
    return results.model_copy(update={"comparisons": tuple(comparisons)})


def _unmasked_session(state: State) -> tuple[Session, Mask]:
    """Return the unmasked session without its lists of names, and the mask to apply to it."""
    participants, letters = roster.participants(state), roster.record_letters(state)
    declared = _listed(state)
    used = {s.dataset for e in state.elicitations.values() if (s := e.quantity.survival)}
    superseded = [e for e in state.elicitations.values() if e.superseded and e.revealed]
    elicitations = [*(state.elicitations[q] for q in state.order), *superseded]
    quantities = [
        # A draft may be passed round, so it has no more than the shared screen.
        disclosed(
            state, e.among((), 0) if progress.is_apart(state, e) else e, letters, all_notes=True
        ).model_copy(update={"choices": modelling.standing(state, e)})
        for e in elicitations
    ]
    relations = [
        related_so_far(state, r, letters, all_notes=True) for r in state.relations.values()
    ]
    unmatched = any(f.evidence and not f.evidence.population for f in quantities)
    session = Session(
        software=f"shelf-workshop {__version__}",
        fictional=state.fictional,
        finished=state.is_finished,
        details=state.details,
        commentary=state.reporting.commentary,
        own_time=state.timeline.own_time,
        days=tuple(sorted(state.timeline.days)),
        protocol=state.protocol,
        rule=state.rule and _by_letter(state.rule, letters),
        all_seeds=all(seed.truth_revealed for seed in state.seeds),
        team={},
        panel=(),
        enquiries=Enquiries(
            knowledge=Counter(sorted(p.knowledge for p in declared if p.knowledge)),
            seen_data=sum(bool(person.seen_data) for person in declared),
            seen_extrapolations=sum(bool(person.seen_extrapolations) for person in declared),
        ),
        unnamed=len(participants) - len(declared),
        invited=sum(not e.erased or who in participants for who, e in state.experts.items()),
        division=state.division,
        subpanels=subpanels_shown(state, letters),
        collected=Counter(sorted(s for expert in state.experts.values() for s in expert.sources)),
        training=tuple(
            LessonTally(
                title=LESSONS[name].title,
                led=name in state.timeline.lessons_led,
                passed=sum(name in state.experts[who].passed for who in participants),
            )
            for name in progress.lessons(state)
        ),
        lessons_by_form=sum(state.experts[who].took_lessons_by_form for who in participants),
        trained_elsewhere=tuple(
            TrainingTally(
                day=had.day,
                subjects=had.subjects,
                attended=sum(who in had.experts for who in participants),
                text=had.text,
            )
            for had in state.trainings.values()
        ),
        practice=_practice(state),
        dossier=_dossier(state, participants),
        datasets={
            digest: DataSource(
                name=facts.label,
                reading=facts.reading,
                switching=state.comparing.switching.get(facts.trial_id),
            )
            for digest, facts in state.datasets.items()
            if digest in used
        },
        no_life_table=state.population.no_life_table if unmatched else "",
        withheld_follow_up=withheld_follow_up(state),
        quantities=tuple(quantities),
        relations=tuple(relations),
        comparisons=tuple(comparisons(state.quantities, state.comparing.comparators)),
        indirect_comparators=tuple(state.comparing.indirect.values()),
        curve_reviews=tuple(_curve_reviews(state, letters)),
        results=lettered_results(state),
        sizings=tuple(state.sizings.values()),
        notes=tuple(_other_notes(state, quantities, relations)),
        departures=tuple(state.departures),
        timings=tuple(
            StepTiming(
                stage=step.stage.title,
                subject=state.subject(step),
                about=next(iter(step.about), None),
                minutes=round(seconds / 60, 1),
                planned=timetable.allowed(state, step),
            )
            for step in state.steps.values()
            if (seconds := state.timeline.clock.seconds.get(step.id)) is not None
        ),
        assurance=checks(state),
        confidential=tuple(sorted(confidential(state))),
        through_trial=tuple(sorted(_through_trial(state))),
        figures_only=state.privacy.figures_only,
        public=tuple(sorted(state.privacy.public)),
    )
    relettered = {old: new for who, new in letters.items() if (old := state.experts[who].letter)}
    spared = roster.team(state).values()
    return session, Mask(
        roster.expert_names(state),
        spared,
        state.privacy.settled,
        letters=relettered,
        may_use_letters=state.privacy.passages.get,
    )
