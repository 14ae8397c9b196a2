"""What each seat may see."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from shelf_workshop.workshop.meeting.curve_reviews import Recollection, ReviewFindings
from shelf_workshop.workshop.meeting.findings import Findings, RelationFindings
from shelf_workshop.workshop.meeting.protocols import Step
from shelf_workshop.workshop.meeting.seats import STANDING, TEAM, Role
from shelf_workshop.workshop.privacy.circulation import confidential
from shelf_workshop.workshop.privacy.masking import (
    doubts_in_meeting,
    in_meeting,
    name_mask,
    recollections_in_meeting,
    reviews_in_meeting,
)
from shelf_workshop.workshop.privacy.views import (
    AgendaLine,
    Console,
    ExpertView,
    QuantityForTeam,
    Task,
    UploadedCurves,
    View,
)
from shelf_workshop.workshop.queries import agenda, coherence, hazard_views, modelling, preparation
from shelf_workshop.workshop.queries.disclosure import question_only, related_so_far, true_value
from shelf_workshop.workshop.queries.scores import OwnScore, own_scores
from shelf_workshop.workshop.queries.timetable import timetable
from shelf_workshop.workshop.state import progress, reviews, roster
from shelf_workshop.workshop.state.approval import content_digest, standing_of, version
from shelf_workshop.workshop.state.parts import Elicitation
from shelf_workshop.workshop.state.state import State


class SharedView(NamedTuple):
    """What has been put before the group, which is the same for every seat.

    `version` names the record, once its draft has been sent.
    """

    findings: Mapping[str, Findings]
    version: str
    # Scores by expert id. Each is shown only to that expert.
    scores: Mapping[str, OwnScore]
    parts: dict[str, str]
    part: str | None
    practice: "SharedView | None"
    # Each group's own findings, for quantities that groups see separately. Index 0 is the screen's.
    apart: Sequence[Mapping[str, Findings]]
    curve_reviews: Mapping[str, ReviewFindings]
    recollections: Sequence[Recollection]


def shared_view(state: State) -> SharedView:
    """Return the part of the view that all seats share, so that it is computed only once."""
    practice = state.current_practice
    apart = [
        e for e in map(state.elicitations.__getitem__, state.order) if progress.is_apart(state, e)
    ]
    # Group 0 is the shared screen's, and has no members. While the groups are in doubt, none has.
    groups = [
        (),
        *(() if state.groups_in_doubt else members for members in roster.subpanels(state)),
    ]
    part = agenda.current_part(state)
    return SharedView(
        findings={q: in_meeting(state, state.elicitations[q]) for q in state.order},
        version=version(state) if state.reporting.draft_sent else "",
        scores=own_scores(state),
        parts=agenda.parts(state, state.step),
        part=part,
        practice=shared_view(practice) if practice else None,
        apart=[
            {e.quantity.id: in_meeting(state, e.among(members, number)) for e in apart}
            for number, members in enumerate(groups)
        ],
        curve_reviews=reviews_in_meeting(state),
        recollections=recollections_in_meeting(state, part),
    )


def _sees_curves(state: State, seat: str, role: Role) -> bool:
    """Return whether a seat may see extrapolated curves, and what has been said of them."""
    if role == "expert":
        return reviews.may_see_curves(state, seat)
    return role in TEAM or not reviews.unready(state)


def _curve_reviews(
    state: State, seat: str, role: Role, common: SharedView
) -> dict[str, ReviewFindings]:
    """Return the reviews that a seat may see: the one on the screen, and any still open."""
    if role in TEAM:
        return dict(common.curve_reviews)
    is_expert = role == "expert"
    if not _sees_curves(state, seat, role):
        return {}
    return {
        key: review
        for key, review in common.curve_reviews.items()
        if key == common.part or (is_expert and review.is_open)
    }


def view_for(state: State, seat: str, role: Role, common: SharedView) -> View:
    """Return the view of one seat, with only what that seat may see now."""
    team = role in TEAM
    own = {} if team else common.apart[state.experts[seat].subpanel if role == "expert" else 0]
    shown = {**common.findings, **own}
    withheld = set(progress.withheld_from(state, seat) if role == "expert" else ())
    gated = role == "expert" and bool(
        progress.outstanding(state, seat) or progress.sits_out(state, seat, common.part)
    )
    if gated:
        withheld = set(state.order)
    revisiting = state.timeline.revisited.get(state.step.quantity or "")
    is_open = team or progress.dossier_is_open(state)
    practice = state.current_practice
    # A seed's question waits for the judging, so that nobody looks up its answer.
    elicitations = [
        e
        for e in map(state.elicitations.__getitem__, state.order if is_open else ())
        if team or state.judging_began or not e.quantity.seed
    ]
    used = {survival.dataset for e in elicitations if (survival := e.quantity.survival)}
    return View(
        role=role,
        title=state.details.title,
        purpose=state.details.purpose,
        population=state.details.population,
        fictional=state.fictional,
        protocol=state.protocol,
        step=state.step,
        subject=state.subject(state.step),
        # A rival view's name is in the title of a review's part.
        parts={} if state.step.comparisons and not team else common.parts,
        part=common.part,
        setting=state.place.setting,
        pause=state.timeline.pause and name_mask(state)(state.timeline.pause),
        on_break=state.timeline.break_began is not None,
        course=tuple(progress.lessons(state)),
        own_time=state.timeline.own_time,
        early=state.is_before_first_round,
        findings={
            e.quantity.id: question_only(state, e)
            if e.quantity.id in withheld
            else shown[e.quantity.id]
            for e in elicitations
        },
        apart=tuple(common.apart[0]),
        relations={
            name: RelationFindings(relation=related.relation)
            if (withheld | own.keys()).intersection(related.relation.inputs)
            else related_so_far(state, related, state.letters)
            for name, related in state.relations.items()
            if is_open
        },
        curve_reviews=_curve_reviews(state, seat, role, common),
        recollections=tuple(
            each for each in common.recollections if _sees_curves(state, seat, role)
        ),
        notes=tuple(
            name_mask(state)(note.text)
            for note in state.notes.values()
            if note.on_screen
            and note.step == state.place.step
            and not (gated and state.discussion_began)
        ),
        items=tuple(state.dossier.items.values()) if is_open and role != "screen" else (),
        sources={digest: facts.label for digest, facts in state.datasets.items() if digest in used},
        switching={
            digest: state.comparing.switching[facts.trial_id]
            for digest, facts in state.datasets.items()
            if digest in used and facts.trial_id in state.comparing.switching
        },
        dossier_is_open=progress.dossier_is_open(state),
        is_confidential=bool(state.privacy.confidential),
        revisiting=revisiting if revisiting and withheld.isdisjoint(revisiting.pair) else None,
        practice=view_for(practice, seat, role, common.practice).model_copy(
            update={"title": state.step.stage.title}
        )
        if practice and common.practice
        else None,
        tally=None if role == "expert" else agenda.tally(state),
        me=_expert_view(state, seat, common, gated=gated) if role == "expert" else None,
        console=_console(state, role, common) if team else None,
    )


def _expert_view(state: State, who: str, common: SharedView, *, gated: bool = False) -> ExpertView:
    def task(elicitation: Elicitation) -> Task:
        # The quantity may have been redefined more than once since the expert last answered.
        earlier = state.elicitations.get(elicitation.replaces or "")
        while earlier and who not in earlier.answers:
            earlier = state.elicitations.get(earlier.replaces or "")
        return Task(
            history=elicitation.history(who),
            asked_again=earlier is not None,
            round=agenda.open_round(state, who, elicitation.quantity.id),
            is_fixed=progress.is_fixed(state, elicitation),
            truth_revealed=elicitation.truth_revealed,
            sent_back=elicitation.sent_back.get(who),
            response=elicitation.hearing.latest.get(who) if elicitation.hearing else None,
        )

    expert = state.experts[who]
    return ExpertView(
        id=who,
        person=state.people[who],
        letter=None if gated else expert.letter,
        subpanel=expert.subpanel,
        absent=expert.absent,
        sits_out=progress.sits_out(state, who, common.part),
        lessons={
            name: expert.lessons[name] for name in progress.lessons(state) if name in expert.lessons
        },
        learnt=tuple(sorted(roster.learnt(state, who).intersection(progress.lessons(state)))),
        dossier=state.dossier.progress(who),
        comments=tuple(c for c in state.dossier.comments.values() if c.expert == who),
        draft=common.version if progress.draft_is_open_to(state, who) else None,
        standing=standing_of(expert.reviews, content_digest(state) if expert.reviews else ""),
        reviews=tuple(expert.reviews),
        interviews=tuple(sorted(expert.interviews)),
        reflections={
            name: related.reflections[who].values
            for name, related in state.relations.items()
            if who in related.reflections
        },
        to_reflect_on=tuple(progress.to_reflect_on(state, who)),
        curve_responses={
            name: review.responses.latest[who]
            for name, review in state.curve_reviews.items()
            if who in review.responses.latest
        },
        score=None if gated else common.scores.get(who),
        tasks={q: task(state.elicitations[q]) for q in state.order},
    )


def _quantity_for_team(state: State, elicitation: Elicitation) -> QuantityForTeam:
    survival = elicitation.quantity.survival
    return QuantityForTeam(
        scenario=elicitation.scenario,
        hazard=hazard_views.discussion(state, elicitation.quantity),
        arm_verdicts=hazard_views.verdicts_on_arm(state, survival) if survival else {},
        rationale=elicitation.attempts[-1].rationale if elicitation.attempts else "",
        pool=elicitation.pool() if elicitation.quantity.id == state.step.quantity else None,
        questions=elicitation.questions,
        realisation=true_value(state, elicitation),
        truth_revealed=elicitation.truth_revealed,
        choices=dict(elicitation.choices),
        own_curves={
            name: UploadedCurves(
                label=own.curves.label,
                cut=own.cut,
                last=own.curves.table.times[-1],
                draws=len(own.curves.table.draws),
            )
            for name, own in (modelling.uploaded(state, survival) if survival else {}).items()
        },
        unanimous=progress.is_unanimous(state, elicitation),
        all_can_respond=elicitation.on_table
        and set(agenda.awaited(state)).isdisjoint(progress.expected_to_respond(state, elicitation)),
    )


def _agenda_line(state: State, step: Step, is_held_up: bool) -> AgendaLine:
    status = agenda.status(state, step)
    is_behind = state.position(step.id) < state.position(state.place.step)
    may_go = is_behind or status == "open" or (status != "waiting" and not is_held_up)
    reachable = may_go and state.timeline.pause is None and agenda.is_reachable(state, step)
    return AgendaLine(step=step, title=state.title(step), status=status, reachable=reachable)


def _console(state: State, role: Role, common: SharedView) -> Console:
    panel = [who for who, expert in state.experts.items() if not expert.erased]
    onward = agenda.next_place(state)
    leaving = onward is not None and onward.step != state.place.step
    obstacle = agenda.obstacle(state, state.step)
    clashes = coherence.pending(state)
    seats = [*STANDING, *panel] if role == "facilitator" else []
    return Console(
        details=state.details,
        team=roster.team(state),
        datasets=tuple(state.datasets.values()),
        comparators=dict(state.comparing.comparators),
        switching=dict(state.comparing.switching),
        indirect_comparators=tuple(state.comparing.indirect.values()),
        life_table=state.population.life_table.citation if state.population.life_table else None,
        no_life_table=state.population.no_life_table,
        cohorts=dict(state.population.cohorts),
        preset=state.preset,
        exercise=state.exercise,
        later_cuts=dict(state.later_cuts),
        sizings=tuple(state.sizings.values()),
        marked=tuple(sorted(state.privacy.confidential)),
        confidential=tuple(sorted(confidential(state))),
        figures_only=state.privacy.figures_only,
        commentary=state.reporting.commentary,
        house_styles=dict(state.reporting.house_styles),
        draft_sent=state.reporting.draft_sent is not None,
        assurances=dict(state.reporting.assurances),
        panel=tuple(_expert_view(state, who, common) for who in panel),
        division=state.division,
        groups_in_doubt=state.groups_in_doubt,
        division_obstacle=agenda.division_obstacle(state),
        subpanels=tuple(
            tuple(filter(None, (state.experts[who].letter for who in members)))
            for members in roster.subpanels(state)
        ),
        links={seat: None if seat in state.links.revoked else state.seat(seat) for seat in seats},
        for_team={q: _quantity_for_team(state, state.elicitations[q]) for q in state.order},
        agenda=tuple(_agenda_line(state, step, bool(obstacle)) for step in state.steps.values()),
        timetable=timetable(state),
        passing=agenda.steps_passed_over(state, onward.step) if onward else {},
        reviews_due_again=tuple(step.id for step in agenda.reviews_due_again(state)),
        concordances=dict(state.comparing.concordances),
        clashes=tuple(clashes),
        revisits={
            q: coherence.step_to_change(state, q) for c in clashes for q in (c.part, c.whole)
        },
        trainings=tuple(state.trainings.values()),
        to_do=preparation.to_do(state),
        onward=onward,
        obstacle=obstacle if leaving else agenda.part_obstacle(state),
        caution=agenda.caution(state) if leaving else None,
        may_skip=agenda.may_skip(state),
        may_add_round=agenda.may_add_round(state),
        interview_round=agenda.interview_round(state),
        open_questions=tuple(progress.open_at(state, state.step)),
        rule=state.rule,
        reveal_obstacle=agenda.reveal_obstacle(state),
        aggregate_obstacle=agenda.aggregate_obstacle(state),
        seeds_obstacle=agenda.seeds_obstacle(state),
        notes=tuple(state.notes.values()),
        departures=tuple(state.departures),
        doubts=tuple(doubts_in_meeting(state)),
        latecomers=tuple(
            state.name(who) for who in roster.latecomers(state) if who in state.people
        ),
        erased=tuple(who for who in roster.participants(state) if state.experts[who].erased),
    )
