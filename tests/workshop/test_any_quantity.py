import io

import numpy as np
import pytest
from scipy import stats

import elicitation_core as ec
from shelf_workshop.documents.exports import download
from shelf_workshop.files.shelf_panels import parse_panel
from shelf_workshop.workshop.commands import agreeing, judging, setup
from shelf_workshop.workshop.commands import meeting as moves
from shelf_workshop.workshop.commands.importing import ImportedQuestion, import_answers
from shelf_workshop.workshop.meeting.expert_pools import PoolSpecification
from shelf_workshop.workshop.questions.asking.quantiles import QUARTILES, QuantileMethod
from shelf_workshop.workshop.questions.asking.roulette import RouletteMethod
from shelf_workshop.workshop.questions.challenges import CHECKED, FIT
from shelf_workshop.workshop.questions.scales import PROPORTION, Scale
from shelf_workshop.workshop.service.live import NoAccessError, Workshop
from shelf_workshop.workshop.state import progress
from tests.files.test_shelf_csv import LAYOUTS
from tests.meeting import ANSWERS, METHODS, General, as_html, chips, typed

DAYS = Scale.of("positive", "days")


def export(meeting, name, seat="recorder", **options):
    options = {"quantity": meeting.quantity, **options}
    return download(name, meeting.workshop, meeting.state.seat(seat), options)[1]


def answer_of(meeting, expert=0):
    return meeting.view(meeting.experts[expert]).me.tasks[meeting.quantity].history.current


@pytest.mark.parametrize(
    ("text", "scale", "value"),
    [
        ("£1,250,000", Scale.of("positive", "£"), 1250000),
        ("12,5 Days", DAYS, 12.5),
        ("−3.5", Scale.of("real"), -3.5),
        ("2e-6", DAYS, 2e-6),
    ],
)
def test_amounts_can_be_typed_as_they_are_written(text, scale, value):
    assert scale.parse(text) == value


def importing(quantity, panel, known):
    statements = {(1, name): said for name, said in panel.statements.items()}
    return import_answers([ImportedQuestion("", quantity, panel.method, statements)], known)


def test_a_value_outside_the_physical_bounds_is_refused():
    with pytest.raises(ec.InputError, match="cannot be more than 365 days"):
        Scale.of("positive", "days", upper=365).parse("400")
    with pytest.raises(ec.InputError, match="log axis needs"):
        Scale.of("real", log=True)


def test_close_values_are_shown_with_enough_digits():
    assert [DAYS.rounded(v, 0.02) for v in (1000.011, 1000.024)] == [
        "1,000.011 days",
        "1,000.024 days",
    ]


def test_without_trial_data_there_are_no_survival_steps_or_lessons(store):
    meeting = General.about(store, DAYS)
    assert {"evidence", "hazard"}.isdisjoint(step.kind for step in meeting.state.steps.values())
    assert progress.lessons(meeting.state) == [
        "probability",
        "density",
        "biases",
        "quartiles",
        "rio",
    ]
    page = as_html(meeting.until("record").session())
    assert "Kaplan" not in page
    assert "hazard" not in page.partition("The recommendations of TSD 26")[0]


def test_survival_and_general_quantities_mix(meeting):
    meeting.lead(setup.define_quantity(DAYS, "Stay", "Defined.", METHODS["tertiles"]))
    mixed = General(meeting.workshop).until("record")
    assert [step.kind for step in mixed.state.steps.values()].count("hazard") == 1
    assert all(findings.result for findings in mixed.session().quantities)


@pytest.mark.parametrize("name", METHODS)
def test_every_way_of_asking_reaches_the_record_and_replays(store, name):
    meeting = General.about(store, method=METHODS[name]).until("record")
    assert Workshop(store.path / meeting.workshop.id).state == meeting.state
    statement = answer_of(meeting).statement
    assert METHODS[name].read(statement.typed(PROPORTION), PROPORTION).statement == statement
    page = as_html(meeting.session())
    assert all(cell in page for cell in statement.cells(PROPORTION))


def test_the_methods_give_the_points_that_they_ask_for():
    def judgement(name):
        return METHODS[name].read(ANSWERS[name](0), PROPORTION).require().judgement()

    assert judgement("tertiles") == ec.Judgement([0.11, 0.14, 0.17], [1 / 3, 0.5, 2 / 3], 0.02, 0.4)
    assert judgement("intervals").points == [(0.1, 0.25), (0.15, 0.55), (0.2, 0.8)]
    assert judgement("roulette").points == [(0.1, 0.25), (0.2, 0.7), (0.3, 0.9)]
    assert judgement("prior_sample").values == pytest.approx(
        stats.beta(4.2, 25.8).ppf([0.25, 0.5, 0.75])
    )


def test_interval_probabilities_must_add_up():
    with pytest.raises(ec.InputError, match="add up to 90%"):
        METHODS["intervals"].read(chips(20, 30, 20, 20), PROPORTION).require()


def test_chosen_percentiles_must_reach_both_tails():
    with pytest.raises(ec.InputError, match="both tails"):
        QuantileMethod.at([0.5, 0.9])


def test_all_chips_in_one_bin_are_kept_and_the_others_still_fitted(store):
    meeting = General.about(store, method=METHODS["roulette"]).until("individual")
    piled = chips(0, 0, 0, 20)
    with pytest.raises(ec.InputError, match="use narrower bins"):
        meeting.send(meeting.experts[0], judging.submit(meeting.quantity, piled, "Why", [CHECKED]))
    meeting.submit(meeting.experts[0], meeting.quantity, piled)
    meeting.until("rio", meeting.quantity)
    kept = answer_of(meeting)
    assert (kept.statement.amounts[3], kept.distribution.form) == (20, "histogram")
    assert [answer_of(meeting, i).distribution.family for i in (1, 2)] == ["beta", "beta"]
    narrowed = kept.statement.narrowed()
    assert (narrowed.edges[:2], narrowed.edges[-1], narrowed.amounts) == (
        (0.3, 0.31),
        0.4,
        (2,) * 10,
    )


def test_a_missing_lower_tail_is_named():
    method = RouletteMethod(format="roulette", edges=(0, 0.1, 0.2, 0.3, 0.4))
    assert (
        "cannot tell how low"
        in method.read(chips(12, 4, 3, 1), PROPORTION).require().why_unfittable()
    )


def test_tied_quartiles_get_a_prompt_explanation():
    with pytest.raises(ec.InputError, match="above your lower limit of 0%"):
        QUARTILES.read(typed((0, 0, 0, 2, 10)), PROPORTION).require()


def test_an_expert_who_skips_a_question_leaves_a_pool_of_two(store):
    meeting = General.about(store).until("individual")
    meeting.send(meeting.experts[0], judging.decline(meeting.quantity, "Outside my field."))
    meeting.until("rio", meeting.quantity).lead(agreeing.propose_pool(meeting.quantity))
    meeting.accept(meeting.quantity)
    page = as_html(meeting.session())
    assert "pool of 2 distributions" in page
    assert "Outside my field." in page


@pytest.mark.parametrize("scale", [DAYS, Scale.of("real", lower=-5, upper=60), Scale.of("real")])
def test_no_fit_that_is_offered_strays_beyond_the_physical_bounds(scale):
    statement = QUARTILES.read(typed((1, 3, 6, 14, 50)), scale).require()
    fits = statement.fits(scale)
    assert len(fits) == 11
    assert all(fit.stays_within(scale.bounds) for fit in fits.values())
    untruncated = [fit for fit in fits.values() if fit.distribution.form == "family"]
    assert statement.fitted(scale) == next(f for f in untruncated if f.cdf(50) >= 0.99)


def test_an_expert_accepts_the_fit_or_picks_another_only_where_that_is_allowed(store):
    for shows_fit, family in ((True, "gamma"), (False, "beta")):
        meeting = General.about(store, shows_fit=shows_fit).until("individual")
        answer = meeting.quantity, ANSWERS["quartiles"](0), "Why"
        if shows_fit:
            with pytest.raises(ec.InputError, match="Accept the curve"):
                meeting.send(meeting.experts[0], judging.submit(*answer, [CHECKED]))
        meeting.send(meeting.experts[0], judging.submit(*answer, [CHECKED, FIT], family="gamma"))
        distribution = answer_of(meeting).distribution
        assert getattr(distribution, "base", distribution).family == family


def test_experts_can_answer_days_before_the_meeting(store):
    meeting = General.about(store)
    assert meeting.view(meeting.experts[0]).findings == {}
    meeting.lead(moves.open_own_time())
    meeting.answer_everything()
    meeting.submit(meeting.experts[0], meeting.quantity, (1, 10, 15, 20, 50))
    assert meeting.view("screen").findings[meeting.quantity].answers == {}
    session = meeting.until("record").session()
    assert session.own_time
    assert [departure.stage for departure in session.departures] == ["Training"]
    assert (
        session.quantities[0].tallies[0].after_discussion,
        answer_of(meeting).statement.values[-1],
    ) == (
        0,
        0.5,
    )


@pytest.mark.parametrize(("kind", "pool"), [("linear", ec.linear_pool), ("log", ec.log_pool)])
def test_a_pool_takes_any_weights_and_families_and_keeps_them_with_the_right_expert(
    store, kind, pool
):
    meeting = General.about(store, DAYS).until("rio", "q2")
    letters = [meeting.view(expert).me.letter for expert in meeting.experts]
    recipe = PoolSpecification(
        kind=kind,
        weights=dict(zip(letters, (3, 1, 0), strict=True)),
        families={letters[0]: "lognormal"},
    )
    meeting.lead(agreeing.propose_pool(meeting.quantity, recipe=recipe))
    findings = meeting.session().quantities[0]
    members = [
        ec.fit(answer_of(meeting).statement.judgement(), "lognormal"),
        answer_of(meeting, 1).distribution,
    ]
    proposal = findings.attempt.proposal
    assert proposal.percentiles[90] == pytest.approx(pool(members, [3, 1]).ppf(0.9))
    weights = dict(zip(findings.attempt.members, proposal.distribution.weights, strict=True))
    assert {findings.statements[who].values[2]: w for who, w in weights.items()} == {
        14: 0.75,
        15: 0.25,
    }


@pytest.mark.parametrize("kind", [None, "linear", "log"])
def test_a_group_that_cannot_agree_records_two_distributions(store, kind):
    meeting = General.about(store).until("rio", "q2")
    meeting.propose(meeting.quantity, (0.3, 0.05, 0.8))
    meeting.lead(agreeing.reconsider(meeting.quantity, afresh=True))
    meeting.propose(meeting.quantity, (0.05, 0.35, 0.3))
    meeting.lead(agreeing.propose_two(meeting.quantity, [(1, "Wanes"), (2, "Lasts")], kind, (1, 3)))
    meeting.lead(agreeing.give_feedback(meeting.quantity, value=0.15))
    meeting.accept(meeting.quantity)
    outcomes = meeting.session().quantities[0].result.outcomes
    below = [outcome.feedback[0].probability for outcome in outcomes]
    if kind != "log":
        assert below == pytest.approx([0.25 * 0.8 + 0.75 * 0.3] if kind else [0.8, 0.3], abs=0.03)
    assert "“Wanes” (proposal 1)" in as_html(meeting.session())
    draws = np.loadtxt(
        io.BytesIO(export(meeting, "samples.csv")), delimiter=",", skiprows=1, ndmin=2
    )
    assert (draws <= 0.15).mean(axis=0) == pytest.approx(below, abs=0.015)


def test_samples_are_seeded(store):
    meeting = General.about(store, DAYS).until("record")
    first, again, other = (export(meeting, "samples.csv", n="50", seed=seed) for seed in "112")
    assert first == again != other
    assert len(first.splitlines()) == 51
    with pytest.raises(ec.InputError, match="number of draws"):
        export(meeting, "samples.csv", n="2000000")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_judgements_from_r_go_back_out_with_their_names(store, layout):
    meeting = General.about(store, DAYS, experts=0)
    panel = parse_panel(LAYOUTS[layout].encode())
    meeting.lead(importing(meeting.quantity, panel, {}))
    assert export(meeting, "judgements-confidential.csv", layout=layout) == LAYOUTS[layout].encode()
    with pytest.raises(NoAccessError):
        export(meeting, "judgements-confidential.csv", meeting.experts[0], layout=layout)
    with pytest.raises(ec.InputError, match="no judgements"):
        export(meeting, "judgements.csv", layout=layout)
    by_letter = parse_panel(export(meeting.until("record"), "judgements.csv", layout=layout))
    assert list(by_letter.statements) == ["A", "B"]


def test_an_imported_name_among_declared_ones_is_left_out_of_the_record(store):
    meeting = General.about(store, DAYS, experts=2)
    panel = parse_panel(LAYOUTS["quartiles"].encode())
    known = {"B, jr": meeting.experts[0]}
    meeting.lead(importing(meeting.quantity, panel, known))
    session = meeting.until("record").session()
    assert (len(session.panel), session.unnamed) == (2, 1)


def test_a_file_that_does_not_suit_the_quantity_changes_nothing(store):
    meeting = General.about(store, Scale.of("positive", upper=31), experts=0)
    panel = parse_panel(LAYOUTS["quartiles"].encode())
    with pytest.raises(ec.InputError, match=r"B, jr cannot be used for.*more than 31"):
        meeting.lead(importing(meeting.quantity, panel, {}))
    assert meeting.state.experts == meeting.state.people == {}
