"""The default distribution respects the expert, however they were asked."""

import io

import numpy as np
import pytest
from scipy import stats

import elicitation_core as ec
from shelf_workshop.documents.exports import download
from shelf_workshop.workshop.commands import setup
from shelf_workshop.workshop.meeting import rio
from shelf_workshop.workshop.meeting.protocols import PROTOCOLS
from shelf_workshop.workshop.questions.asking.bins import even_edges
from shelf_workshop.workshop.questions.asking.four_step import FourStepMethod
from shelf_workshop.workshop.questions.asking.quantiles import QUARTILES
from shelf_workshop.workshop.questions.asking.roulette import RouletteMethod
from shelf_workshop.workshop.questions.scales import PROPORTION, Scale
from tests.figures import APPENDIX_C1, TABLE_1
from tests.meeting import METHODS, NAMES, General, chips, four_steps, typed

POUNDS = Scale.of("positive", "£")
COSTS = [(0, 200, 1000, 8000, 50000), (0, 1500, 3000, 6000, 20000), (0, 1000, 2500, 5000, 20000)]


def default(values, scale=PROPORTION):
    return QUARTILES.read(typed(values), scale).require().fitted(scale)


def test_a_delphi_panels_costs_stay_near_their_limits(store):
    protocol = next(p for name, p in PROTOCOLS.items() if "Delphi" in name)
    meeting = General(store.create("Costs", fictional=True, protocol=protocol))
    meeting.lead(setup.define_quantity(POUNDS, "Cost", "Defined.", QUARTILES))
    for name in NAMES[:3]:
        meeting.invite(name)
    meeting.until(meeting.state.first_round.id)
    for expert, values in zip(meeting.experts, COSTS, strict=True):
        meeting.submit(expert, meeting.quantity, values)
    seat, asked = meeting.until("record").state.seat("recorder"), {"quantity": meeting.quantity}
    content = download("samples.csv", meeting.workshop, seat, asked)[1]
    drawn = np.loadtxt(io.BytesIO(content), skiprows=1)
    # The means of a beta, a gamma and a beta, fitted with SciPy's least_squares.
    assert drawn.mean() == pytest.approx(np.mean([5410.7, 4239.1, 3383.2]), rel=1e-3)
    assert drawn.max() < 60_000


def test_appendix_c1_is_still_four_betas():
    fits = list(map(default, APPENDIX_C1.values()))
    assert [fit.family for fit in fits] == ["beta"] * 4
    assert ec.linear_pool(fits).ppf([0.1, 0.3, 0.7, 0.9]) == pytest.approx(
        [0.0820, 0.1113, 0.1684, 0.2178], abs=5e-5
    )


def test_an_answer_that_no_family_respects_is_a_histogram():
    assert default(TABLE_1["C"]).family == "histogram"


def test_a_family_with_a_negligible_tail_beyond_a_limit_is_kept():
    quartiles = stats.gamma(3, scale=100).ppf([0.25, 0.5, 0.75]).tolist()
    assert default((0, *quartiles, 900), POUNDS).family == "gamma"
    assert default((0, *quartiles, 800), POUNDS).family != "gamma"


def any_answer(name, generator):
    values = (np.cumsum(10 ** generator.uniform(-0.7, 1.2, 5)) + 1).round(2).tolist()
    if name == "roulette":
        amounts = [0, *generator.integers(0, 9, 4), 1, 0, 0, 0, 0]
        return RouletteMethod(format=name, edges=even_edges(0, 1, 10)), chips(*amounts)
    if name == "intervals":
        return METHODS[name], chips(*generator.multinomial(100, generator.dirichlet([1] * 3)), 0)
    if name == "four_step":
        return FourStepMethod(), four_steps(*values[1:4], generator.integers(50, 100))
    if name == "prior_sample":
        return METHODS[name], {"estimate": str(values[2]), "size": "40"}
    return METHODS[name], typed(values)


@pytest.mark.parametrize("scale", [PROPORTION, POUNDS, Scale.of("real")], ids=lambda s: s.kind)
@pytest.mark.parametrize("name", METHODS)
def test_every_default_keeps_to_the_experts_limits_and_probabilities(name, scale):
    generator = np.random.default_rng(1)
    scale = PROPORTION if name == "prior_sample" else scale
    for _ in range(25):
        method, fields = any_answer(name, generator)
        statement = method.read(fields, scale).require()
        fit, said = statement.fitted(scale), statement.judgement()
        assert fit.stays_within(scale.bounds)
        assert fit.cdf(statement.limits_and_quartiles[0]) <= 0.01 + 1e-12
        assert fit.cdf(statement.limits_and_quartiles[-1]) >= 0.99 - 1e-12
        assert fit.cdf(said.values) == pytest.approx(said.probs, abs=0.05)


@pytest.mark.parametrize("scale", [PROPORTION, POUNDS], ids=lambda s: s.kind)
@pytest.mark.parametrize("answers", [(0.2, 0.15, 0.55), (0.1, 0.3, 0.6), (0.3, 0.05, 0.45)])
def test_rios_default_misses_no_answer_by_five_points_where_any_choice_does(scale, answers):
    questions = rio.answer(rio.ask([0.1, 0.15, 0.2], *scale.bounds), answers, scale)
    fits, usual = rio.fits(questions, scale)
    values, probs = np.transpose(questions.points)
    misses = {name: np.abs(fit.cdf(values) - probs).max() for name, fit in fits.items()}
    assert misses[usual] <= 0.05 or min(misses.values()) > 0.05
    assert (usual == "beta") == (scale.is_proportion and misses["beta"] <= 0.05)
