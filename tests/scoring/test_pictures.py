"""The values that the comparisons' pictures plot, read back from their marks."""

from itertools import product

import numpy as np
import pytest
from scipy import stats

import elicitation_core as ec
from elicitation_core.scoring.classical import standard_five
from elicitation_core.scoring.comparison import compare_groups
from shelf_workshop.charts import measures, scores
from shelf_workshop.charts.spec import Annotation, Boxes, Line
from shelf_workshop.presentation.score_charts import AGAINST_IDEA, ScoreCharts
from shelf_workshop.workshop.meeting.rules import Rule
from tests.scoring.test_classical import LEVELS, STUDIES, delft, invented, with_counts


def pictures(study, aggregation="equal"):
    return ScoreCharts(study, Rule(aggregation=aggregation), standard_five(study))


def named(chart, name):
    return next(m for m in chart.marks if not isinstance(m, Annotation) and m.name == name)


def percentiles(chart, name, levels):
    """Those of the density that is drawn."""
    x, y = np.array(named(chart, name).x), np.array(named(chart, name).y)
    areas = np.append(0, np.cumsum(np.diff(x) * (y[1:] + y[:-1]) / 2))
    return chart.x.reading.values(np.interp(levels, areas, x))


@pytest.mark.parametrize("name", ["Arkansas", "Erie Carps", "Erupt_forecast_factors"])
def test_accuracy_against_information_plots_the_reference_scores(name):
    chart = pictures(delft(name)).against()
    accuracy, information = np.array([row[1:3] for row in STUDIES[name]["experts"]]).T
    dots = named(chart, "Experts")
    assert dots.x == pytest.approx(information, rel=1e-6)
    assert chart.y.reading.values(dots.y) == pytest.approx(accuracy.clip(1e-4), rel=1e-6)
    assert [float(row[2]) for row in chart.table.rows[: len(dots.x)]] == pytest.approx(
        information, rel=1e-3
    )
    equal = named(chart, "Equal weights")
    assert [10 ** equal.y[0], *equal.x] == pytest.approx(
        STUDIES[name]["decision_makers"]["equal"][1:3], rel=1e-6
    )
    assert named(chart, "Median expert").x[0] == pytest.approx(np.median(information), rel=1e-6)
    assert 10 ** named(chart, "Most accurate expert").y[0] == pytest.approx(max(accuracy), rel=1e-6)


def test_hemmings_reference_lines_for_thirteen_seeds():
    chart = pictures(with_counts((1, 5, 5, 2), (0, 13, 0, 0))).against(*AGAINST_IDEA[0])
    lines = ("Accuracy of 0.05", "Most accurate expert", "Highest possible")
    assert [10 ** named(chart, line).y[0] for line in lines] == pytest.approx(
        [0.05, 0.528566, 0.928251], rel=2e-6
    )
    assert named(chart, "Perfect calibration").x == pytest.approx([90, 90])
    assert named(chart, "Experts").x == pytest.approx([100 * 10 / 13, 100])


@pytest.mark.parametrize("seeds", [2, 3, 10, 17])
def test_the_highest_possible_accuracy_is_that_of_the_best_of_all_bin_counts(seeds):
    every = [c for c in product(range(seeds + 1), repeat=4) if sum(c) == seeds]
    least = stats.entropy(every, [0.05, 0.45, 0.45, 0.05], axis=1).min()
    found = ec.compare(with_counts((seeds, 0, 0, 0))).best_accuracy
    assert found == pytest.approx(stats.chi2.sf(2 * seeds * least, 3))


@pytest.mark.parametrize("name", ["ATCEP Error", "CWD", "Food_prices_seeds"])
def test_the_densities_drawn_have_the_reference_percentiles(name):
    study = delft(name)
    makers = {"Equal weights": "equal", "Global weights, optimised": "global_optimised"}
    pools = {label: standard_five(study)[kind] for label, kind in makers.items()}
    chart = scores.on_target(study, pools, 0, scores.UNSCALED)
    for label, kind in makers.items():
        expected = STUDIES[name]["decision_makers"][kind][-1][0]
        assert percentiles(chart, label, study.levels) == pytest.approx(expected, rel=1e-6)
    assert percentiles(chart, "Experts", study.levels) == pytest.approx(study.quantiles[0, 0])


@pytest.mark.parametrize("item", [2, 3])
def test_rios_density_is_on_the_same_scale_as_the_pools(item):
    study, rio = invented(), stats.lognorm(0.5, scale=2)
    pools = {"Equal weights": ec.classical_model(study, "equal")}
    chart = scores.on_target(study, pools, item, scores.UNSCALED, rio)
    line = named(chart, "RIO")
    x = chart.x.reading.values(line.x)
    heights = rio.pdf(x) * (x * np.log(10) if study.items[item].log else 1)
    assert line.y == pytest.approx(heights, abs=0.01 * heights.max())


def test_a_seed_shows_the_rules_pool_with_weights_from_the_other_seeds():
    study = invented()
    chart = pictures(study, "global").item(3)
    weights = ec.classical_model(study.without(items=["seed 3"])).weights
    expected = ec.classical_model(study, weights).quantiles[3]
    assert named(chart, "Global weights").edges[0][:2] == pytest.approx(expected[[0, 2]])
    assert np.array(named(chart, "Experts").edges)[:, :2] == pytest.approx(
        study.quantiles[:, 3, ::2]
    )
    assert named(chart, "True value").x == [1, 1]


def test_a_crowd_takes_no_more_room_than_ten_experts_and_keeps_every_bar():
    study = delft("Erupt_forecast_factors")
    charts = [pictures(s).item(s.seeds[0]) for s in (study, study.without(study.experts[10:]))]
    assert charts[0].height == charts[1].height
    assert len(named(charts[0], "Experts").edges) == 32
    assert [row[0] for row in charts[0].table.rows[:32]] == list(study.experts)


def test_an_expert_who_answered_only_targets_has_no_dot_and_moves_no_line():
    study = invented()
    study.quantiles[1, :8] = np.nan
    chart, fewer = pictures(study).against(), pictures(study.without(["B"])).against()
    for mark, same in zip(chart.marks, fewer.marks, strict=True):
        assert np.array([mark.x, mark.y]) == pytest.approx(np.array([same.x, same.y]))


def test_experts_with_the_same_scores_share_a_label():
    chart = pictures(with_counts((1, 4, 4, 1), (1, 4, 4, 1), (1, 9, 0, 0))).against()
    assert {m.text for m in chart.marks if isinstance(m, Annotation)} == {"A, B", "C"}


def test_one_seed_is_drawn_without_performance_weights():
    chart = pictures(invented(seeds=2).without(items=["seed 0"])).item(0)
    assert [m.name for m in chart.marks if isinstance(m, Boxes)] == ["Experts", "Equal weights"]


def test_groups_are_aggregated_apart_and_scored_on_the_whole_panels_ranges():
    study, expected = delft("Daniela"), STUDIES["Daniela"]
    groups = {who: [who] for who in study.experts} | {"All": study.experts}
    found = compare_groups(study, groups)
    # Every pool of one expert is that expert.
    rows = [*expected["experts"], expected["decision_makers"]["equal"]]
    for column, measure in enumerate((measures.ACCURACY, measures.INFORMATION), 1):
        chart = measures.across_groups(measure, found, ec.compare(study), LEVELS)
        wanted = [row[column] for row in rows]
        plotted = [chart.x.reading.values(named(chart, group).x)[0] for group in groups]
        assert plotted == pytest.approx(np.maximum(wanted, 1e-4), rel=1e-6)
        median = named(chart, "Median group")
        assert isinstance(median, Line)
        assert chart.x.reading.values(median.x)[0] == pytest.approx(np.median(wanted), rel=1e-6)


def test_a_group_that_cannot_be_scored_is_named():
    with pytest.raises(ec.InputError, match="no expert “Z”"):
        compare_groups(invented(), {"North": ["A", "Z"]})
    with pytest.raises(ec.InputError, match="Nobody in group “South” answered a seed"):
        compare_groups(invented(), {"North": ["A"], "South": []})
