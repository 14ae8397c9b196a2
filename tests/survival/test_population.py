import numpy as np
import pytest

import elicitation_core as ec
from elicitation_core.survival.characteristics import describe
from elicitation_core.survival.population import LifeTable, Summary
from tests.files.test_trial import workbook


def constant(**hazards):
    rates = {sex: (-np.expm1(-hazard),) * 101 for sex, hazard in hazards.items()}
    return LifeTable(source="Invented", first_age=0, rates=rates)


GOMPERTZ = LifeTable(
    source="Invented", first_age=0, rates={"male": tuple(5e-5 * np.exp(0.09 * np.arange(101)))}
)


def test_survival_curves_are_averaged_and_not_hazards():
    cohort, table = ec.Cohort.of([60, 60], ["male", "female"]), constant(male=0.2, female=0.02)
    assert cohort.survival(table, 10) == pytest.approx(0.477, abs=5e-4)
    alive = np.exp([-2, -0.2])
    assert cohort.hazard(table, 10) == pytest.approx(alive @ [0.2, 0.02] / alive.sum())


def test_a_spread_of_ages_differs_from_their_mean_and_the_last_rate_goes_on():
    def alone(age):
        return np.prod(
            [1 - GOMPERTZ.rates["male"][min(year, 100)] for year in range(age, age + 30)]
        )

    pair = ec.Cohort.of([45, 85], ["male"] * 2).survival(GOMPERTZ, 30)
    assert pair == pytest.approx((alone(45) + alone(85)) / 2)
    one = ec.Cohort.summarised(Summary(mean_age=65, male_share=1))
    assert one.survival(GOMPERTZ, 30) == pytest.approx(alone(65))
    assert pair > 5 * alone(65)


def test_a_table_must_reach_95_or_the_oldest_age_attained():
    def ending_at(age):
        return GOMPERTZ.model_copy(update={"rates": {"male": GOMPERTZ.rates["male"][: age + 1]}})

    cohort, rates = ec.Cohort.of([60], ["male"]), np.array(GOMPERTZ.rates["male"])
    assert cohort.survival(ending_at(65), 6) == pytest.approx(np.prod(1 - rates[60:66]))
    assert cohort.survival(ending_at(95), 40) == pytest.approx(
        np.prod(1 - rates[60:96]) * (1 - rates[95]) ** 4
    )
    for read in (cohort.survival, cohort.hazard):
        with pytest.raises(ec.InputError, match=r"stop at age 65.*needed for age 66"):
            read(ending_at(65), 6.1)
        with pytest.raises(ec.InputError, match=r"stop at age 94.*reaches age 95"):
            read(ending_at(94), [1, 40])
    with pytest.raises(ec.InputError, match="stop at age 65"):
        ending_at(65).qx(85, "male")


def test_a_table_for_men_is_not_used_for_women():
    with pytest.raises(ec.InputError, match="no female rates"):
        ec.Cohort.summarised(Summary(mean_age=65, male_share=0.9)).survival(GOMPERTZ, 1)


def test_characteristics_are_summarised_but_never_for_a_handful():
    kept = {"Age": (50, 60, 70, 80, 90, None), "Sex": ("male",) * 3 + ("female",) * 3}
    rows = describe(ec.Arm(range(1, 7), [0, 1, 1, 1, 0, 1]), kept, 5)
    assert [(row.label, row.at_start, row.among_survivors) for row in rows] == [
        ("Patients", "6", "2"),
        ("Age, mean (SD)", "70 (15.8)", "Too few"),
        ("Age: not known", "1", "1"),
        ("Sex: female", "50%", "Too few"),
        ("Sex: male", "50%", "Too few"),
    ]


RATES = [[60, 0.01, 0.005], [61, 0.02, 0.006]]
SIDE_BY_SIDE = [[age, 9, men, "", age, 9, women] for age, men, women in RATES]
ONE_AGE = [[age, 9, men, "", 9, women] for age, men, women in RATES]
LAYOUTS = {
    "long": b"Age,Sex,qx\n60,M,0.01\n61,M,0.02\n60,F,0.005\n61,F,0.006\n",
    "wide": b"age;Males;Females\n60;0,01;0,005\n61+;0,02;0,006\n",
    "suffixed": b"age,qx_female,qx_male\n60,0.005,0.01\n61,0.006,0.02\nSource: invented,,\n",
    "years": b"year,age,male,qx\n2019,60,1,0.5\n"
    b"2020,60,1,0.01\n2020,61,1,0.02\n2020,60,0,0.005\n2020,61,0,0.006\n",
    "recent ONS": workbook(
        Notes=[["Read me"]],
        **{
            "2020": [
                ["Males", "", "", "", "Females"],
                ["age", "mx", "qx", "", "age", "mx", "qx"],
                *SIDE_BY_SIDE,
            ]
        },
    ),
    "older ONS": workbook(
        **{
            "2020": [
                ["National Life Tables"],
                ["Age", "Males", "", "", "Females"],
                ["x", "mx", "qx", "", "mx", "qx"],
                *ONE_AGE,
            ]
        }
    ),
}


@pytest.fixture
def read(tmp_path):
    def read_content(content, name="table", **options):
        (tmp_path / name).write_bytes(content)
        return ec.read_life_table(tmp_path / name, **options)

    return read_content


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_table(read, layout):
    table = read(LAYOUTS[layout], period=2020)
    assert (table.first_age, table.rates) == (60, {"male": (0.01, 0.02), "female": (0.005, 0.006)})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (LAYOUTS["years"], "holds “2020” and “2019”"),
        (b"age,qx\n60,12.5\n", "from 0 to 1"),
        (b"age,qx\n60,0.1\n65,0.2\n", "no male rate for age 61"),
        (b"age,qx\n60-64,0.1\n", "each single year"),
        (b"age,sex,qx\n60,1,0.1\n60,2,0.2\n", "Write “male” or “female”"),
        (b"age,qx\n60,0.1\n60,0.2\n", "two male rates"),
        (b"time,event\n1,1\n", "needs the columns"),
    ],
)
def test_a_doubtful_life_table_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(ec.InputError, match=cause):
        read(content)


def test_a_files_name_can_say_whose_rates_it_holds(read):
    assert list(read(b"age,qx\n60,0.1\n", "uk_females.csv").rates) == ["female"]
    assert list(read(b"age,qx\n60,0.1\n", "treatment.csv").rates) == ["male", "female"]
