"""Each kind of number is written in one way, and a table's column has the same decimals."""

import pytest

from elicitation_core import numbers
from shelf_workshop.workshop.questions.scales import PROPORTION, Scale

DAYS = Scale.of("positive", "days")


def test_small_and_ordinary_survival_both_have_one_decimal():
    low, high = 0.000755, 0.0186
    assert [PROPORTION.rounded(end, high - low) for end in (low, high)] == ["0.1%", "1.9%"]
    assert [numbers.percent(p) for p in (0.0002, low, high, 0.05)] == [
        "<0.1%",
        "0.1%",
        "1.9%",
        "5.0%",
    ]


def test_the_percentiles_of_a_rare_event_stay_distinct():
    assert [PROPORTION.rounded(p, 0.0004) for p in (0.0002, 0.0006)] == ["0.020%", "0.060%"]
    assert (PROPORTION.rounded(0.0003), PROPORTION.rounded(0.3)) == ("0.03%", "30.0%")


@pytest.mark.parametrize(
    ("scale", "values", "spread", "expected"),
    [
        (DAYS, [9.46, 12, 103.27], 6, ["9.5 days", "12.0 days", "103.3 days"]),
        (DAYS, [0.0123, 45600], 900, ["0.0123 days", "45,600 days"]),
        (PROPORTION, [0.0001, 0.004, 0.25], 0.1, ["<0.1%", "0.4%", "25.0%"]),
    ],
)
def test_a_column_has_the_same_decimals_unless_it_spans_orders_of_magnitude(
    scale, values, spread, expected
):
    assert scale.rounded_alike(values, spread) == expected


def test_an_estimated_chance_is_never_written_as_certain():
    said = [numbers.chance(p) for p in (0, 0.354, 1)]
    assert said == ["less than 1%", "35%", "more than 99%"]
