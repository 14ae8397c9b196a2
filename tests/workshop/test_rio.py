import pytest
from scipy import optimize, stats

from elicitation_core import InputError
from shelf_workshop.workshop.commands import agreeing, panel
from shelf_workshop.workshop.meeting import rio
from shelf_workshop.workshop.questions.scales import PROPORTION


@pytest.fixture
def at_rio(meeting):
    return meeting.until("rio", meeting.standard)


def answered(*probabilities, lower=0, upper=1):
    return rio.answer(rio.ask([0.1, 0.15, 0.2], lower, upper), probabilities, PROPORTION)


def test_the_three_answers_are_points_on_the_cdf():
    assert answered(0.2, 0.15, 0.55).points == [(0.1, 0.2), (0.15, 0.55), (0.2, 0.85)]
    assert [share for *_, share in answered(0.2, 0.15).allotted()] == [0.2, 0.65, 0.15]


@pytest.mark.parametrize(
    ("probabilities", "cause"),
    [
        ((0,), "above 0%"),
        ((0.3, 0.7), "less than 100%"),
        ((0.2, 0.15, 0.2), "more than 20%"),
        ((0.2, 0.15, 0.85), "less than 85%"),
    ],
)
def test_incoherent_probabilities_are_explained(probabilities, cause):
    with pytest.raises(InputError, match=cause):
        answered(*probabilities)


@pytest.mark.parametrize(
    ("answers", "tail"), [((0.45, 0.1, 0.7), "lower"), ((0.1, 0.4, 0.3), "upper")]
)
def test_a_missing_tail_is_named(answers, tail):
    with pytest.raises(InputError, match=f"{tail} tail"):
        rio.fitted(answered(*answers), "beta", PROPORTION)


def test_the_proposal_matches_an_independent_fit():
    proposal = rio.fitted(answered(0.2, 0.15, 0.55), "beta", PROPORTION)
    shapes, _ = optimize.curve_fit(stats.beta.cdf, [0.1, 0.15, 0.2], [0.2, 0.55, 0.85], [5, 30])
    for level, value in proposal.percentiles.items():
        assert value == pytest.approx(stats.beta.ppf(level / 100, *shapes), abs=1e-6)
    assert proposal.prior_sample == pytest.approx(sum(shapes), rel=1e-4)


@pytest.mark.parametrize("family", ["beta", "skewnormal", "gamma", "histogram"])
def test_the_groups_limits_bound_the_fit_but_not_the_prior_sample(family):
    free = rio.fitted(answered(0.2, 0.15, 0.55), family, PROPORTION)
    limited = rio.fitted(answered(0.2, 0.15, 0.55, lower=0.03, upper=0.3), family, PROPORTION)
    assert (free.distribution.support, limited.distribution.support) == ((0, 1), (0.03, 0.3))
    assert limited.prior_sample == free.prior_sample


def test_suggested_thresholds_fall_in_the_ranges_of_appendix_c1(at_rio):
    pool = at_rio.view().console.for_team[at_rio.standard].pool
    low, middle, high = rio.suggested_thresholds(pool, PROPORTION)
    assert 0.08 <= low <= 0.11 < middle < 0.17 <= high <= 0.22


def test_changing_a_threshold_asks_again_from_that_question(at_rio):
    at_rio.propose(at_rio.standard)
    at_rio.lead(agreeing.set_thresholds(at_rio.standard, [0.1, 0.15, 0.25]))
    findings = at_rio.view().current
    assert (findings.questions.answered, findings.attempt) == ([0.2], None)
    assert len(findings.attempts) == 1


def test_closing_over_dissent_or_silence_needs_a_reason(at_rio):
    quantity, (first, second, third, fourth) = at_rio.standard, at_rio.experts
    at_rio.propose(quantity)
    at_rio.lead(panel.mark_absent(fourth))
    at_rio.send(first, agreeing.respond(quantity, 1, True))
    at_rio.lead(agreeing.respond(quantity, 1, True, expert=second))
    for _ in ("silence", "dissent"):
        with pytest.raises(InputError, match="without everyone's acceptance"):
            at_rio.lead(agreeing.close(quantity))
        at_rio.send(third, agreeing.respond(quantity, 1, False, "Too narrow."))
    at_rio.lead(agreeing.close(quantity, "Out of time."))
    result = at_rio.session().quantities[0].result
    assert (result.responses.accepted, result.responses.objecting) == (2, 1)


def test_a_response_to_an_earlier_attempt_does_not_count_for_the_next(at_rio):
    at_rio.propose(at_rio.standard)
    at_rio.propose(at_rio.standard, (0.25, 0.2, 0.5))
    with pytest.raises(InputError, match="withdrawn"):
        at_rio.send(at_rio.experts[0], agreeing.respond(at_rio.standard, 1, True))


def test_the_pool_needs_a_reason_only_where_there_is_disagreement(at_rio):
    with pytest.raises(InputError, match="despite the disagreement"):
        at_rio.lead(agreeing.propose_pool(at_rio.standard))
    at_rio.until("rio", at_rio.test).lead(agreeing.propose_pool(at_rio.test))
    at_rio.accept(at_rio.test)
    assert len(at_rio.view("screen").current.result.proposal.distribution.members) == 4
