"""An email stops mentioning an unused reply once a later answer has been saved."""

import pytest

from shelf_workshop.presentation.receipts import receipt
from shelf_workshop.workshop.commands import judging, panel, setup
from shelf_workshop.workshop.commands import meeting as moves
from shelf_workshop.workshop.commands.importing import ImportedQuestion, import_answers
from shelf_workshop.workshop.commands.relaying import relay
from shelf_workshop.workshop.questions.challenges import CHECKED
from shelf_workshop.workshop.questions.scales import PROPORTION, Scale
from shelf_workshop.workshop.service.correspondence import correspondence_of
from shelf_workshop.workshop.storage.drafts import Draft
from tests.forms import Post, answer, filled
from tests.meeting import AGREEING, METHODS, General, person, typed

GOOD, QUERIED = typed(AGREEING[0]), typed((2, 3, 14, 19, 30))
UNUSED = "could not be used"


def by_import(m, expert):
    statement = METHODS["quartiles"].read(GOOD, PROPORTION).require()
    answers = {(1, m.state.name(expert)): statement}
    question = ImportedQuestion("Uptake", m.quantity, METHODS["quartiles"], answers)
    m.lead(import_answers([question], {m.state.name(expert): expert}))


ROUTES = {
    "link": lambda m, expert: m.submit(expert, m.quantity, AGREEING[0]),
    "form": lambda m, expert: Post(m).reply(expert, {"answer": answer(GOOD)}),
    "grid": lambda m, expert: m.lead(
        relay("grid", {expert: judging.submit(m.quantity, GOOD, "So.", [CHECKED])})
    ),
    "import": by_import,
}


@pytest.fixture
def m(store):
    general = General.about(store)
    general.lead(moves.open_own_time())
    return general


@pytest.mark.parametrize("route", ROUTES)
def test_a_query_is_dropped_once_another_answer_is_saved(m, route):
    expert, post = m.experts[0], Post(m)
    post.reply(expert, {"answer": answer(QUERIED)})
    assert "Please look at this point" in post.email(expert)
    ROUTES[route](m, expert)
    assert m.state.has_judged(expert)
    assert "Please look at this point" not in post.email(expert)
    assert not receipt(*correspondence_of(m.workshop, post.seat, [expert])).unsaved
    assert UNUSED not in post.email(m.until("rio", m.quantity).experts[0])


@pytest.mark.parametrize("route", ROUTES)
def test_a_reply_to_an_old_definition_is_dropped_once_the_new_one_is_answered(m, route):
    expert, post = m.experts[0], Post(m)
    old = filled(post.form(expert), {"answer": answer(GOOD)})
    m.submit(m.experts[1], m.quantity, AGREEING[1])
    m.lead(
        setup.define_quantity(PROPORTION, "Uptake", "By 2030.", quantity=m.quantity, ask_again=True)
    )
    post.take(old)
    assert UNUSED in post.email(expert)
    ROUTES[route](m, expert)
    assert UNUSED not in post.email(expert)
    post.take(old)
    assert UNUSED not in post.email(expert)


def test_a_query_on_a_revision_is_dropped_if_the_expert_then_keeps_their_answer(m):
    expert, post = m.until("revise", m.quantity).experts[0], Post(m)
    post.reply(expert, {"answer": answer(QUERIED, "Mine.")})
    m.send(expert, judging.keep(m.quantity))
    assert "Please look at this point" not in post.email(expert)
    (kept,) = correspondence_of(m.workshop, post.seat, [expert])[0].unsaved
    assert "Mine." in kept.receipt.why


def test_a_late_form_is_still_mentioned_if_nothing_has_been_saved_since(m):
    expert, post = m.experts[0], Post(m)
    late = filled(post.form(expert), {"answer": answer(typed(AGREEING[2]), "Late.")})
    m.until("revise", m.quantity)
    post.take(late)
    assert UNUSED in post.email(expert)
    m.submit(expert, m.quantity, AGREEING[1])
    assert UNUSED not in post.email(expert)


def test_incomplete_details_are_dropped_once_the_expert_has_given_them(m):
    expert, post = m.invite("Dr Late (fictional)", joins=False), Post(m)
    post.reply(expert, {"person": {"role": "Nurse"}})
    m.send(expert, panel.declare(person("Dr Late (fictional)")))
    assert UNUSED not in post.email(expert)


def test_a_query_that_was_kept_by_the_last_release_is_dropped_too(m):
    expert, post, drafts = m.experts[0], Post(m), m.workshop.drafts
    post.reply(expert, {"answer": answer(QUERIED)})
    ((name, draft),) = (kept for kept in drafts.of(expert).items() if kept[0].startswith("reply"))
    new = ("_saved_before", "_needs_confirming")
    fields = {field: value for field, value in draft.fields.items() if field not in new}
    drafts.put(expert, name, Draft(based_on=0, fields=fields))
    assert "Please look at this point" in post.email(expert)
    ROUTES["link"](m, expert)
    assert "Please look at this point" not in post.email(expert)


def test_a_query_is_given_once_and_a_fault_is_given_in_full(m):
    expert, post = m.experts[0], Post(m)
    post.reply(expert, {"answer": answer(QUERIED)})
    assert "Change your answer or confirm it" not in post.email(expert)
    post.reply(expert, {"answer": {"rationale": " "}})
    assert "Please fill in the reasons" in post.email(expert)


def test_a_mistyped_sum_on_a_form_is_queried(store):
    m = General.about(store, Scale.of("positive", "£")).until("individual")
    values = {"lower": "£5", "q0": "£10", "q1": "£25,00", "q2": "£30,000", "upper": "£50,000"}
    said = Post(m).reply(m.experts[0], {"answer": answer(values)})
    assert "“25,00” could mean 25, or be a larger number" in said
    assert not m.state.has_judged(m.experts[0])


def test_an_unusable_reply_that_is_taken_in_again_revives_no_query(m):
    expert, post = m.experts[0], Post(m)
    misordered = filled(post.form(expert), {"answer": answer(typed((4, 15, 12, 9, 22)))})
    post.take(misordered)
    ROUTES["grid"](m, expert)
    settled = post.email(expert)
    post.take(misordered)
    assert post.email(expert) == settled
