from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, stats

import elicitation_core as ec
from elicitation_core.files.excalibur import parse_study, write_study
from elicitation_core.scoring import validation
from elicitation_core.scoring.classical import standard_five
from elicitation_core.scoring.comparison import proper_scores
from elicitation_core.scoring.engine import Engine
from tests.figures import real_file, reference

STUDIES = reference("classical")["studies"]
LEVELS = (0.05, 0.5, 0.95)


def delft(name):
    return ec.read_excalibur(*(real_file(f"excalibur/{file}") for file in STUDIES[name]["files"]))


def figures(score):
    return [score.statistical_accuracy, score.information, score.information_all]


@pytest.mark.parametrize("name", STUDIES)
def test_a_delft_study_matches_the_reference_and_its_published_scores(name):
    expected, makers = STUDIES[name], standard_five(delft(name))
    experts = makers["equal"].experts.values()
    for score, (counts, *numbers) in zip(experts, expected["experts"], strict=True):
        assert list(score.bin_counts) == counts
        assert figures(score) == pytest.approx(numbers, rel=1e-6, abs=1e-300)
    for kind, (counts, *numbers, cut_off, quantiles) in expected["decision_makers"].items():
        maker = makers[kind]
        assert list(maker.bin_counts) == counts
        assert [*figures(maker), maker.cut_off] == pytest.approx([*numbers, cut_off], rel=1e-6)
        assert maker.quantiles[:3] == pytest.approx(
            np.array(quantiles, float), rel=1e-6, nan_ok=True
        )
    scores = makers | {"best_expert": max(experts, key=lambda score: score.combined_score)}
    for kind, published in expected["published"].items():
        found = [*figures(scores[kind])[:2], scores[kind].combined_score]
        assert found == pytest.approx(published, abs=0.0056)


@pytest.mark.parametrize("name", STUDIES)
def test_a_delft_study_survives_writing_and_reading_back(name):
    study = delft(name)
    again = parse_study(*write_study(study))
    assert (again.levels, again.experts, again.items) == (study.levels, study.experts, study.items)
    assert np.array_equal(again.quantiles, study.quantiles, equal_nan=True)


def with_counts(*experts):
    """A study in which the truth, always zero, falls in each expert's bins so many times."""
    answers = [(1, 2, 3), (-1, 0.8, 1), (-1, -0.2, 1), (-3, -2, -1)]
    quantiles = np.array([np.repeat(answers, counts, axis=0) for counts in experts], dtype=float)
    items = tuple(ec.Item(f"q{i}", realisation=0) for i in range(quantiles.shape[1]))
    return ec.Study(LEVELS, tuple("ABC"[: len(experts)]), items, quantiles)


@pytest.mark.parametrize(
    ("counts", "accuracy"),
    [
        ((1, 4, 4, 1), 0.828308),
        ((1, 9, 0, 0), 0.00309777),
        ((1, 5, 6, 1), 0.928251),
        ((1, 5, 5, 2), 0.528566),
    ],
)
def test_statistical_accuracy_of_known_counts(counts, accuracy):
    score = ec.classical_model(with_counts(counts)).experts["A"]
    assert (score.bin_counts, score.statistical_accuracy) == (
        counts,
        pytest.approx(accuracy, rel=2e-6),
    )


def test_hemmings_box_1_where_the_two_protocols_rank_the_experts_differently():
    a, b = ec.compare(with_counts((1, 4, 4, 1), (1, 9, 0, 0))).experts.values()
    assert (round(a.classical.statistical_accuracy, 2), a.calibration) == (0.83, 0.8)
    assert (round(b.classical.statistical_accuracy, 3), b.calibration) == (0.003, 0.9)
    assert a.informativeness == pytest.approx(b.informativeness)
    assert b.classical.information > a.classical.information


def invented(seed=1, experts=5, seeds=8):
    generator = np.random.default_rng(seed)
    centres = generator.normal(0, 1, (experts, seeds + 1, 1))
    quantiles = np.exp(centres + generator.uniform(0.3, 3, (experts, 1, 1)) * [-1, 0, 1])
    quantiles[0, 0] = np.nan
    items = [ec.Item(f"seed {i}", i % 2 == 0, 1.0, "How many?") for i in range(seeds)]
    return ec.Study(LEVELS, tuple("ABCDE"[:experts]), (*items, ec.Item("target")), quantiles)


@pytest.mark.parametrize("weights", ["global", "item"])
def test_leaving_out_seeds_or_experts_is_the_same_as_never_having_them(weights):
    study = invented()
    for kind, found in (
        ("items", validation.without_seeds(Engine(study), weights, None, most=2)),
        ("experts", validation.without_experts(study, weights, None)),
    ):
        assert len(found) == (36 if kind == "items" else 5)
        for left_out, score in found.items():
            afresh = ec.classical_model(study.without(**{kind: left_out}), weights, optimise=True)
            assert figures(score)[:2] == pytest.approx(figures(afresh)[:2])


def test_cross_validation_weights_each_seed_without_its_own_answer():
    study = invented()
    engine = Engine(study)
    held_out = validation.left_out_quantiles(engine, "global", 0)
    weights = ec.classical_model(study.without(items=["seed 3"])).weights
    assert held_out[3] == pytest.approx(ec.classical_model(study, weights).quantiles[3])
    splits = validation.over_splits(engine, "equal", 0)
    assert [(s.training, s.splits, s.wins) for s in splits[:2]] == [(1, 8, 0), (2, 28, 0)]


def test_a_targets_distribution_has_the_pools_quantiles_and_keeps_inside_its_bounds():
    maker = ec.classical_model(invented(), "item")
    assert maker.distribution(8).support[0] < 0
    for item in (0, 8):
        pool = maker.distribution(item, (0, None))
        assert pool.support[0] >= 0
        assert pool.ppf(LEVELS[1:]) == pytest.approx(maker.quantiles[item, 1:], rel=1e-3)


def test_the_proper_scores_match_their_definitions():
    normal = stats.norm(0.3, 0.1)
    logarithmic, quadratic = proper_scores(normal.ppf([LEVELS]), np.array(LEVELS), np.array([0.45]))
    area = integrate.quad(lambda x: normal.pdf(x) ** 2, -2, 2)[0]
    assert [*logarithmic, *quadratic] == pytest.approx(
        [-normal.logpdf(0.45), 2 * normal.pdf(0.45) - area]
    )


def test_alre_runs_from_zero_to_log_two_and_errors_correlate():
    quantiles = np.array(
        [[[m - 1, m, m + 1] for m in medians] for medians in ([5, 5, 5], [6, 8, 7], [4.5, 3.5, 4])]
    )
    items = tuple(ec.Item(name, realisation=5) for name in "xyz")
    pair = ec.compare(ec.Study(LEVELS, ("A", "B"), items, quantiles[:2])).experts
    assert (pair["A"].alre, pair["B"].alre) == pytest.approx((0, np.log10(2)))
    assert ec.compare(ec.Study(LEVELS, ("B", "C"), items, quantiles[1:])).correlations[
        0, 1
    ] == pytest.approx(-1)


def test_ideas_measures_take_a_log_items_values_as_given():
    quantiles = np.array([[[1, 10, 100]] * 2, [[10, 100, 1000]] * 2], dtype=float)
    items = tuple(ec.Item(name, log=True, realisation=55) for name in "ab")
    rio = np.array([[1, 55, 5000]] * 2, dtype=float)
    found = ec.compare(ec.Study(LEVELS, ("A", "B"), items, quantiles), {"RIO": rio})
    a, mean = found.experts["A"], found.aggregations["Quantile aggregation"]
    # The intervals span 1 to 1,000, and the truth is midway between the best estimates.
    assert (a.informativeness, a.alre) == pytest.approx((99 / 999, np.log10(1.5)))
    assert (mean.informativeness, mean.alre) == pytest.approx((544.5 / 999, 0))
    assert found.aggregations["RIO"].informativeness == pytest.approx(4999 / 999)


def test_a_four_step_answer_is_stretched_capped_and_never_reordered():
    assert ec.standardise(0.6, 0.9, 0.98, 0.5)[:3] == pytest.approx((0.42, 0.9, 1.028))
    assert ec.standardise(0.6, 0.9, 0.98, 0.5, bounds=(0, 1)) == (0.42, 0.9, 1, True)
    with pytest.raises(ec.InputError, match="must lie between"):
        ec.standardise(0.2, 0.6, 0.5, 0.8)


FILES = write_study(invented(experts=2, seeds=3))


def test_a_damaged_line_is_named():
    lines = FILES[0].split(b"\n")
    lines[3] = lines[3].replace(b"E", b"F", 1)
    with pytest.raises(ec.InputError, match=r"Line 4 of the \.dtt file should have 3 numbers"):
        parse_study(b"\n".join(lines), FILES[1])


@settings(derandomize=True, max_examples=1500, deadline=None)
@given(
    st.lists(
        st.tuples(
            st.integers(0, 1),
            st.integers(0, len(FILES[0])),
            st.integers(0, 30),
            st.binary(max_size=3)
            | st.sampled_from([b"9", b"-", b" ", b"\n", b"E+999", b"0", b"LOG"]),
        ),
        min_size=1,
        max_size=3,
    )
)
def test_any_mutation_gives_a_study_that_scores_or_an_input_error(edits):
    files = list(FILES)
    for which, place, length, new in edits:
        place %= len(files[which]) + 1
        files[which] = files[which][:place] + new + files[which][place + length :]
    with suppress(ec.InputError):
        assert np.isfinite(ec.classical_model(parse_study(*files), optimise=True).combined_score)
