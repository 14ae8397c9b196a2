"""Random commands from random seats, under every protocol."""

import tempfile
from collections import defaultdict
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from elicitation_core import InputError
from shelf_workshop.documents.sections.record import record
from shelf_workshop.workshop.commands import (
    agreeing,
    comparators,
    discussion,
    dividing,
    importing,
    judging,
    panel,
    relating,
    reporting,
    results,
    reviewing,
    setup,
)
from shelf_workshop.workshop.commands import meeting as moves
from shelf_workshop.workshop.meeting.protocols import PROTOCOLS
from shelf_workshop.workshop.meeting.rules import AGGREGATIONS, Rule
from shelf_workshop.workshop.meeting.seats import HOST
from shelf_workshop.workshop.privacy.session import Session
from shelf_workshop.workshop.queries.results_by_rule import quantile_mean
from shelf_workshop.workshop.questions import relations
from shelf_workshop.workshop.questions.comparisons import TrialArm
from shelf_workshop.workshop.questions.scales import PROPORTION
from shelf_workshop.workshop.service.live import Workshop
from shelf_workshop.workshop.service.store import Store
from shelf_workshop.workshop.state import progress
from tests.meeting import ANSWERS, NAMES, Meeting, as_text, final_rows

PICK = st.integers(0, 59)
TRUTH = "The secret source"


def one_of(items, pick):
    return list(items)[pick % len(items)]


class Marked(Meeting):
    """Every answer has a mark of its own, so that it can be traced into any view."""

    def __init__(self, workshop):
        super().__init__(workshop)
        self.marks, self._numbers = {}, count()
        # The marks of the answers that were called saved, by expert and quantity.
        self.saved = defaultdict(list)

    def answer(self, expert, quantity, shift):
        mark, method = self.mark(), self.state.elicitations[quantity].quantity.method
        step = self.state.step
        is_revision = self.state.elicitations[quantity].history(expert).has_answered
        self.submit(expert, quantity, ANSWERS[method.format](shift), mark)
        self.marks[mark] = expert, quantity, step.id if step.stage.private and is_revision else None
        self.saved[expert, quantity].append(mark)
        assert self.state.elicitations[quantity].history(expert).last_given.rationale == mark

    def mark(self):
        return f"<{next(self._numbers)}>"

    def answer_everything(self):
        for shift, expert in enumerate(self.state.present):
            for quantity in progress.outstanding(self.state, expert):
                self.answer(expert, quantity, shift % 4)


class Machine(RuleBasedStateMachine):
    compares_arms = False

    def __init__(self, protocol, reached):
        super().__init__()
        self.folder, self.reached = tempfile.TemporaryDirectory(), reached
        self.store = Store(Path(self.folder.name))
        self.m = m = Marked.prepared(self.store, NAMES[:2], protocol)
        if self.compares_arms:
            m.lead(comparators.name_comparator(m.trial, TrialArm(trial=m.trial, arm="standard")))
        else:
            m.lead(setup.remove_quantity(m.test))
        m.lead(setup.define_quantity(PROPORTION, "Uptake", "Defined.", protocol.question))
        product = {"symbols": ("a", "b"), "formula": "a * b", "scale": PROPORTION}
        m.lead(
            relating.relate(relations.Derived(name="Both", inputs=m.state.order[-2:], **product))
        )
        m.lead(setup.define_quantity(PROPORTION, "Seed", "Known.", protocol.question, seed=True))
        m.lead(results.answer_seed(m.state.order[-1], 0.15, TRUTH))
        if protocol.aggregation == "performance":
            m.lead(results.choose_rule(Rule(aggregation="best")))
        m.until("individual")
        # What the facilitator has done, kept apart from the app's own account of it.
        self.revealed, self.truths_revealed = set(), False
        self.written, self.names = [], {}

    def attempt(self, action):
        before = self.m.state.seq
        with suppress(InputError):
            action()
        for entry in self.m.workshop.backup(HOST).entries()[before:]:
            event = entry.event
            self.reached.add(event.type)
            if event.type in ("responded", "curves_answered", "record_reviewed"):
                self.written.append(event.comment)
            elif event.type == "note_written":
                self.written.append(event.note.text)
            elif event.type == "revealed":
                self.revealed |= set(event.quantities)
            elif event.type == "aggregated":
                self.revealed |= set(event.results)
            elif event.type == "seeds_revealed":
                self.truths_revealed = True
                self.revealed |= {q.id for q in self.m.state.quantities if q.seed}

    @initialize(steps=st.sampled_from([9, 0, 22, 6, 13, 18]))
    def start_anywhere(self, steps):
        self.go_on(steps)

    @rule(steps=st.integers(1, 6))
    def go_on(self, steps):
        self.attempt(lambda: self.m.lead(moves.resume()))
        for _ in range(steps):
            self.attempt(self.m.finish_step)
            if self.m.view().console.onward:
                self.attempt(self.m.next)

    @rule(who=PICK, what=PICK, shift=st.integers(0, 3))
    def answer(self, who, what, shift):
        m = self.m
        self.attempt(lambda: m.answer(one_of(m.experts, who), one_of(m.state.order, what), shift))

    @rule(who=PICK, what=PICK, which=PICK)
    def an_expert_acts(self, who, what, which):
        m = self.m
        expert, quantity = one_of(m.experts, who), one_of(m.state.order, what)
        attempts = len(m.state.elicitations[quantity].attempts)
        commands = [
            judging.keep(quantity),
            judging.decline(quantity, "Not my field."),
            discussion.post(quantity, "A thought."),
            agreeing.respond(quantity, attempts, True),
            agreeing.respond(quantity, attempts, False, f"Too sure {m.mark()}."),
            reporting.review_record("", False, f"A change {m.mark()}."),
            moves.skip("An expert cannot."),
        ]
        self.attempt(lambda: m.send(expert, one_of(commands, which)))

    @rule(who=PICK, what=PICK, which=st.integers(0, 19))
    def the_facilitator_acts(self, who, what, which):
        m = self.m
        expert, quantity = one_of(m.experts, who), one_of(m.state.order, what)
        about = m.state.elicitations[quantity].quantity
        again = {"quantity": quantity, "ask_again": True, "seed": about.seed}
        commands = [
            moves.skip("No time."),
            moves.add_round(),
            moves.pause() if m.state.timeline.pause is None and who < 9 else moves.resume(),
            moves.reveal(m.state.step.id),
            judging.send_back(expert, quantity, "Look again."),
            panel.mark_absent(expert) if expert in m.state.present else panel.mark_back(expert),
            panel.erase_expert(expert) if who < 9 else panel.change_link(expert, active=True),
            agreeing.reconsider(quantity),
            results.aggregate(),
            results.set_results_aside(),
            results.reveal_seeds(),
            results.share_scores([expert]),
            results.choose_rule(Rule(aggregation=one_of(AGGREGATIONS, who))),
            setup.define_quantity(
                about.survival or about.scale, about.name, f"As {who}.", about.method, **again
            ),
            setup.remove_quantity(quantity),
            relating.remove_relation(next(iter(m.state.relations), "")),
            discussion.write_note(m.state.step.id, f"A private note {m.mark()}."),
            reporting.send_draft(),
            agreeing.propose_pool(m.state.step.quantity or quantity, "No time."),
            results.choose_rule(Rule(aggregation="own", weights=dict.fromkeys(m.experts, 2))),
        ]
        self.attempt(lambda: m.lead(commands[which]))

    @rule(where=PICK)
    def go_elsewhere(self, where):
        self.attempt(lambda: self.m.go(one_of(self.m.state.steps, where)))

    @rule(number=st.integers(1, 2))
    def ask_something_new(self, number):
        question = PROPORTION, f"Late {number}", "Defined.", self.m.state.protocol.question
        self.attempt(lambda: self.m.lead(setup.define_quantity(*question)))

    @rule(who=PICK, what=PICK, number=st.integers(1, 3), shift=st.integers(4, 6))
    def import_an_answer(self, who, what, number, shift):
        m = self.m
        about = m.state.elicitations[one_of(m.state.order, what)].quantity
        said = about.method.read(ANSWERS[about.method.format](shift), PROPORTION).require()
        question = importing.ImportedQuestion(
            "", about.id, about.method, {(number, "Someone"): said}
        )
        known = {"Someone": one_of(m.experts, who)}
        self.attempt(lambda: m.lead(importing.import_answers([question], known)))

    @rule(number=st.integers(2, 3))
    def invite(self, number):
        self.attempt(lambda: self.m.invite(NAMES[number]))

    @invariant()
    def no_view_breaks_the_visibility_table(self):
        m, state = self.m, self.m.state
        # An erased expert's name is remembered here, so that it is still looked for.
        self.names |= {e: state.name(e) for e in m.experts if e in state.people}
        for seat in ["screen", *(e for e in m.experts if state.role(state.seat(e)))]:
            view = m.view(seat)
            seen, waiting = (
                view.model_dump_json(),
                seat != "screen" and progress.outstanding(state, seat),
            )
            for mark, (author, quantity, private_round) in m.marks.items():
                asked = quantity in progress.open_at(state, state.step)
                hidden = private_round == state.place.step and asked
                hidden &= not state.elicitations[quantity].closure
                if seat != "screen" and not state.is_finished:
                    hidden |= quantity in progress.unanswered(state, seat)
                if author != seat and (waiting or hidden or quantity not in self.revealed):
                    assert mark not in seen
            assert (self.truths_revealed and not waiting) or TRUTH not in seen
            watching = state.present if seat == "screen" else [seat]
            if any(progress.unanswered(state, who) for who in watching):
                assert '"chance_of_loss"' not in seen
            assert view.console is None and "A private note" not in seen
            others = {*m.experts, *self.names.values()} - {seat, self.names.get(seat)}
            assert [other for other in others if other in seen] == []
            assert state.discussion_began or '"scenario":{' not in seen
        assert m.view("recorder").console.links == {}

    @invariant()
    def each_result_rests_on_exactly_the_final_judgements(self):
        for findings in self.m.view("screen").findings.values():
            result = findings.result
            if result and result.members:
                members = zip(result.members, result.proposal.distribution.members, strict=True)
                assert dict(members) == findings.distributions
            elif result and result.computed_by == AGGREGATIONS["quantile"]:
                mean = quantile_mean(findings.statements.values())
                assert result.proposal.distribution.values == pytest.approx(mean.values)

    def check_the_record(self, session):
        state, text = self.m.state, as_text(session)
        for findings in (f for f in session.quantities if f.result and not f.superseded):
            scale = findings.quantity.scale
            stated = {who: said.cells(scale) for who, said in findings.statements.items()}
            assert final_rows(session, findings.quantity.name) == stated
        assert [words for words in self.written if words not in text] == []
        for (expert, quantity), marks in self.m.saved.items():
            elicitation = state.elicitations[quantity]
            current = elicitation.history(expert).last_given
            hidden = progress.hidden_round(state, elicitation)
            # Anything else was replaced or sent back, which its author saw, or is not shown yet.
            stands = current and current.rationale == marks[-1]
            if stands and elicitation.revealed and not (hidden and current.round >= hidden):
                assert (marks[-1] in text) != progress.is_apart(state, elicitation)

    def teardown(self):
        try:
            live = self.m.workshop
            assert Workshop(self.store.path / live.id).state == live.state
            session = live.session(HOST)
            self.check_the_record(session)
            restored = self.store.restore(live.backup(HOST).model_dump_json().encode())
            assert restored.session(HOST) == session
            assert record(Session.model_validate_json(session.model_dump_json())) == record(session)
        finally:
            self.store.close()
            self.folder.cleanup()


class DividedMachine(Machine):
    def __init__(self, protocol, reached):
        super().__init__(protocol, reached)
        for name in ("Alder", "Birch", "Cedar", "Hazel", "Larch"):
            self.m.invite(f"Dr {name} (fictional)")
        # By hand, since a draw follows the experts' ids, which differ from run to run.
        places = {who: 1 + n % 2 for n, who in enumerate(self.m.experts)}
        self.attempt(lambda: self.m.lead(dividing.divide_by_hand(places)))
        self.posts = {}

    @rule(who=PICK, to=st.integers(1, 2))
    def move_an_expert(self, who, to):
        self.attempt(lambda: self.m.lead(dividing.move_expert(one_of(self.m.experts, who), to)))

    @rule(who=PICK, what=PICK)
    def post(self, who, what):
        m = self.m
        expert, quantity, mark = one_of(m.experts, who), one_of(m.state.order, what), m.mark()
        self.posts[mark] = expert, quantity
        self.attempt(lambda: m.send(expert, discussion.post(quantity, mark)))

    @invariant()
    def no_group_sees_what_another_can_still_change(self):
        m, state = self.m, self.m.state
        group = {who: expert.subpanel for who, expert in state.experts.items()}
        for seat in ["screen", *(e for e in m.experts if state.role(state.seat(e)))]:
            seen = m.view(seat).model_dump_json()
            for mark, (author, quantity, *_) in (m.marks | self.posts).items():
                is_over = state.is_finished or progress.is_fixed(
                    state, state.elicitations[quantity]
                )
                assert is_over or group.get(seat) == group[author] or mark not in seen


class ReviewingMachine(Machine):
    compares_arms = True

    @initialize(actions=st.sampled_from([(2, 1, 3), (0,), (1, 4), (7,), ()]))
    def start_anywhere(self, actions):
        for _ in range(30):
            if not self.m.state.step.comparisons:
                self.go_on(1)
        self.attempt(self.m.show_curves)
        for which in actions:
            self.review_the_curves(1, 0, which)

    @rule(who=PICK, what=PICK, which=st.integers(0, 7))
    def review_the_curves(self, who, what, which):
        m = self.m
        expert, review = one_of(m.experts, who), one_of([*m.state.curve_reviews] or [""], what)
        control = TrialArm(trial=m.trial, arm=one_of(["standard", "test"], what))
        actions = [
            lambda: m.send(expert, reviewing.respond(review, True, concordance=0.6)),
            lambda: m.send(expert, reviewing.respond(review, False, f"Too high {m.mark()}.")),
            lambda: m.lead(reviewing.give_concordance(review, one_of([None, 0.8], who))),
            lambda: m.lead(reviewing.close_review(review, "No time.")),
            lambda: m.lead(reviewing.send_back(review, one_of(m.state.order, who), "Too high.")),
            lambda: m.show_curves(horizon=3),
            lambda: m.lead(comparators.name_comparator(m.trial, one_of([control, None], who))),
            m.finish_review,
        ]
        self.attempt(actions[which])

    @invariant()
    def a_current_review_shows_the_present_results(self):
        view = self.m.view()
        for review in view.curve_reviews.values():
            for arm in [] if review.shown.failure else review.named(view.findings).arms:
                now = view.findings[arm.result.quantity].result.proposal.percentiles[50]
                drawn = arm.outcome("calibrated").survival.at(arm.target).centre
                assert drawn == pytest.approx(now, abs=0.001)


@pytest.mark.parametrize("examples", [10, pytest.param(300, marks=pytest.mark.soak)])
@pytest.mark.parametrize("name", [name for name in PROTOCOLS if "survey" not in name])
def test_replay_export_and_visibility_hold(name, examples):
    reached = run(Machine, name, examples)
    assert {"answered", "imported", "quantity_defined", "seeds_revealed"} <= reached


@pytest.mark.parametrize(
    ("name", "examples"),
    [
        ("IDEA", 2),
        *(
            pytest.param(name, 100, marks=pytest.mark.soak)
            for name in ("IDEA", "MRC", "Classical Model", "Delphi, by survey")
        ),
    ],
)
def test_they_hold_in_a_divided_panel(name, examples):
    assert {"panel_divided", "answered", "aggregated"} <= run(DividedMachine, name, examples)


@pytest.mark.parametrize(
    ("name", "examples"),
    [
        ("SHELF", 3),
        ("IDEA", 2),
        *(pytest.param(n, 40, marks=pytest.mark.soak) for n in PROTOCOLS if "survey" not in n),
    ],
)
def test_they_hold_through_a_review_of_the_curves(name, examples):
    assert {"curves_shown", "review_closed"} <= run(ReviewingMachine, name, examples)


def run(machine, name, examples):
    """Return the types of the events that the meetings reached."""
    reached = set()
    run_state_machine_as_test(
        seed(1)(lambda: machine(PROTOCOLS[name], reached)),
        settings=settings(
            max_examples=examples,
            stateful_step_count=40,
            deadline=None,
            database=None,
            # Shrinking a failure would replay whole meetings for many minutes.
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        ),
    )
    return reached
