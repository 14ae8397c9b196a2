"""Made-up life tables with the titles, headings and ages that publishers write."""

import math

import pytest

import elicitation_core as ec

MODIFIED = "\tLast modified: 02 Feb 2024;  Methods Protocol: v6 (2017)"
RATES = """

  Year          Age             Female            Male           Total
  2018          64             0.009000        0.014000        0.011000
  2018          65             0.010000        0.015000        0.012000
  2019          64             0.008000        0.013000        0.010000
  2019          65             0.009000        0.014000        0.011000
"""


@pytest.fixture
def read(tmp_path):
    def read_content(content, **options):
        (path := tmp_path / "table.txt").write_text(content)
        return ec.read_life_table(path, **options)

    return read_content


@pytest.mark.parametrize(
    "title",
    [
        f"Eastmark, Death rates (period 1x1), {MODIFIED}",
        f"The United Isles of Eastmark, Death rates (period 1x1),{MODIFIED}",
        "Eastmark, Death rates (period 1x1)     Last modified: 16-Aug-2011, MPv5 (May07)",
        "Eastmark death rates, revised 2024",
    ],
)
def test_a_title_with_a_date_is_not_a_row_of_data(read, title):
    table = read(title + RATES, period=2019, holds="rates")
    assert table.qx(65, "male") == pytest.approx(1 - math.exp(-0.014))
    assert table.source.startswith(" ".join(title.split()))


def test_a_title_that_says_death_rates_is_believed_where_it_leaves_no_doubt(read):
    expected = pytest.approx(1 - math.exp(-0.014))
    assert (
        read("Eastmark, Death rates (period 1x1)" + RATES, period=2019).qx(65, "male") == expected
    )
    assert read("Central death rates\nage,male,female\n65,0.014,0.01\n").qx(65, "male") == expected
    with pytest.raises(ec.InputError, match="The option for that is holds"):
        read("Eastmark, Deaths (period 1x1)" + RATES, period=2019)


def test_the_human_mortality_databases_life_table_for_one_sex(read):
    table = read(
        f"Eastmark, Life tables (period 1x1), Females{MODIFIED}\n\n"
        "  Year  Age       mx       qx    ax   lx   dx   Lx   Tx    ex\n"
        "  2019  109  0.70000  0.51852  0.50   27   14   20   37  1.37\n"
        "  2019  110+ 0.76000  1.00000  1.32   13   13   17   17  1.32\n"
    )
    assert (table.first_age, table.rates) == (109, {"female": (0.51852, 1)})


@pytest.mark.parametrize(
    "heading",
    [
        ",Males,,Females,\n,lx,qx,lx,qx\nAge,no.,rate,no.,rate",
        ",Males,,Females,\n,lx,qx,lx,qx\n,no.,rate,no.,rate\nAge (years),,,,",
        "Age,Males,,Females,\n,lx,qx,lx,qx\nyears,no.,rate,no.,rate",
    ],
)
def test_age_can_be_named_in_any_row_of_the_heading(read, heading):
    table = read(f"{heading}\n64,88000,0.012,92000,0.007\n65,86944,0.013,91356,0.008\n")
    assert (table.first_age, table.rates) == (
        64,
        {"male": (0.012, 0.013), "female": (0.007, 0.008)},
    )


def test_tables_side_by_side_keep_their_own_ages_under_a_row_of_units(read):
    table = read(
        "Males,,Females,\n,qx,,qx\nAge,rate,Age,rate\n64,0.012,63,0.006\n65,0.013,64,0.007\n"
    )
    assert (table.qx(64, "male"), table.qx(64, "female")) == (0.012, 0.007)


@pytest.mark.parametrize("written", ["{:.2E}", "{:.18e}", "{:G}"])
@pytest.mark.parametrize("mark", ".,")
def test_ages_can_be_in_scientific_notation(read, written, mark):
    rows = [f"{written.format(age)};0.{age + 1:04}" for age in range(1, 106)]
    content = "\n".join(["age;qx", "0E+00;0.0001", *rows, f"{written.format(106)};"])
    table = read(content.replace(".", mark), allow_unusual=True)
    assert table.rates["male"] == pytest.approx([n / 10_000 for n in range(1, 107)])


def test_a_fraction_of_a_year_is_still_refused(read):
    with pytest.raises(ec.InputError, match="each single year of age"):
        read("age,qx\n6.4E+01,0.01\n6.45E+01,0.011\n")


def test_the_table_ends_where_too_few_are_left_to_give_a_rate(read):
    table = read(
        "Year Age Female Male Total\n"
        "2019 103 0.5 0.6 0.5\n"
        "2019 104 0.6 0.000000 0.5\n"
        "2019 105 0.7 . 0.7\n"
        "2019 106 0.000000 6.000000 1.2\n"
        "2019 107 0.000000 . 0.000000\n"
        "2019 108 . . .\n",
        holds="rates",
    )
    assert table.qx(110, "male") == pytest.approx(1 - math.exp(-0.6))
    assert table.qx(110, "female") == pytest.approx(1 - math.exp(-0.7))
