"""A typed number is read as it was meant, or else is asked about."""

import pytest

from elicitation_core import InputError
from shelf_workshop.workshop.commands import judging
from shelf_workshop.workshop.questions.asking.bins import even_edges
from shelf_workshop.workshop.questions.asking.roulette import RouletteMethod
from shelf_workshop.workshop.questions.challenges import CHECKED
from shelf_workshop.workshop.questions.scales import PROPORTION, Scale
from tests.meeting import METHODS, General, chips, four_steps, typed


@pytest.mark.parametrize(
    ("text", "unit", "value"),
    [
        ("£25,000", "£ per year", 25_000),
        ("25,000", "£/QALY", 25_000),
        ("£25,000 per year", "£ per year", 25_000),
        ("£25,000", "GBP", 25_000),
        ("25 000 €", "€", 25_000),
        ("€1.250.000", "€", 1_250_000),
        ("€25.000,50", "€", 25_000.5),
        ("£25k", "£", 25_000),
        ("£1.125m", "£ per year", 1_125_000),
        ("1.1K", "$", 1100),
        ("–3", "", -3),
        ("–£3.50", "£", -3.5),
        ("£–3", "£", -3),
        ("1.825", "", 1.825),
        ("0.250", "€", 0.25),
        ("3m", "m", 3),
        ("£25.00", "£", 25),
        ("€0,50", "€", 0.5),
        ("€2,5m", "€", 2_500_000),
        ("12,5", "days", 12.5),
        ("1,25", "", 1.25),
    ],
)
def test_an_amount_is_read_as_it_was_meant(text, unit, value):
    assert Scale.of("real", unit).parse(text) == value


@pytest.mark.parametrize(
    ("text", "unit", "cause"),
    [
        ("€25.000", "€", "could mean 25 or 25000, since a point can mark thousands"),
        ("12.345", "€ per year", r"could mean 12\.3450 or 12345"),
        ("25.000", "patients", "could mean 25 or 25000"),
        ("1,250", "£ million", r"could mean 1250 or 1\.250"),
        ("£1,250m", "£", r"could mean 1250 or 1\.250"),
        ("£25,00", "£", "could mean 25, or be a larger number with a digit missing"),
        ("25,00", "£ per year", "could mean 25, or be"),
        ("£25,0000", "£", "could mean 25, or be"),
        ("£2500,000", "£", "could mean 2500, or be"),
        ("£12,75", "£", r"could mean 12\.75, or be"),
        ("£25,", "£", "could mean 25, or be"),
        ("-€1,5", "€", r"could mean -1\.5, or be"),
        ("£1,50k", "£", r"could mean 1\.5, or be"),
        ("25,00", "patients", "could mean 25, or be"),
        ("25,0000", "patients", "could mean 25, or be"),
        ("£1,25,000", "£", "not a number"),
        ("$25", "£ per year", r"amount in £, not \$"),
        ("£25k", "£k", "not a number"),
        ("£2.5m", "£ million", "not a number"),
        ("£25 per month", "£ per year", "not a number"),
        ("10–12", "£", "not a number"),
        ("3m", "months", "not a number"),
    ],
)
def test_a_doubtful_amount_is_refused_with_its_cause(text, unit, cause):
    with pytest.raises(InputError, match=cause):
        Scale.of("real", unit).parse(text)


@pytest.mark.parametrize("unit", ["€", "days"])
@pytest.mark.parametrize("value", [1.125, -12.345, 25, 25_000, 1.25, 0.125])
def test_a_saved_value_reads_back_as_itself(unit, value):
    scale = Scale.of("real", unit)
    assert scale.parse(scale.typed(value)) == value


FRACTIONS = [
    *(
        (METHODS[name], PROPORTION, typed((0, 0.15, 0.2, 0.3, 1)))
        for name in ("quartiles", "tertiles", "quantiles")
    ),
    (METHODS["quartiles"], Scale.of("proportion", upper=0.7), typed((0, 0.15, 0.2, 0.3, 0.7))),
    (METHODS["four_step"], PROPORTION, four_steps(0, 0.2, 1, 80)),
    (METHODS["prior_sample"], PROPORTION, {"estimate": "0.2", "size": "200"}),
    (METHODS["intervals"], PROPORTION, chips(0.2, 0.3, 0.3, 0.2)),
    (
        RouletteMethod(format="roulette", edges=even_edges(0, 0.01, 4)),
        PROPORTION,
        chips(2, 5, 5, 2),
    ),
]


@pytest.mark.parametrize(("method", "scale", "fields"), FRACTIONS)
def test_fractions_are_never_saved_as_percentages_unasked(store, method, scale, fields):
    meeting = General.about(store, scale, method, experts=1).until("individual")
    answer = judging.submit(meeting.quantity, fields, "Why", [CHECKED])
    with pytest.raises(InputError, match="check that you typed percentages"):
        meeting.send(meeting.experts[0], answer)
