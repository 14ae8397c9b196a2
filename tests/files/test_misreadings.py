"""Made-up files that look ordinary, and would give a wrong result if read as such."""

import pytest

import elicitation_core as ec
from elicitation_core.errors import UndecidedError
from tests.files.test_trial import interpreted, rows, workbook

ONE = "All patients"


@pytest.fixture
def file(tmp_path):
    def path(content):
        (tmp_path / "data").write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / "data"

    return path


def answers(read, path, cause, **options):
    """What each answer to the reader's question gives."""
    with pytest.raises(UndecidedError, match=cause) as doubt:
        read(path, **options)
    return [read(path, **options | answer) for answer in doubt.value.answers.values()]


@pytest.mark.parametrize(
    ("param", "unit"),
    [
        ("Progression-Free Survival (days)", "days"),
        ("Time to 6-month progression in weeks", "weeks"),
        ("Survival to 2 years [days]", "days"),
        ("Progression by 6 months", None),
    ],
)
def test_each_endpoint_has_the_unit_in_its_own_rows(param, unit):
    content = f"PARAMCD,PARAM,AVAL,CNSR\nOS,Overall Survival (months),3,0\nX,{param},14,0\n"
    assert interpreted(content, where={"PARAMCD": ["OS"]}).unit == "months"
    assert interpreted(content, where={"PARAMCD": ["X"]}).unit == unit


@pytest.mark.parametrize("mark", ",;")
def test_times_in_several_units_are_turned_into_one(file, mark):
    path = file("time,unit,event\n12,months,1\n1461,Days,0\n".replace(",", mark))
    found = answers(ec.read_survival, path, "several units.*option for that is unit")
    times = [time for arms in found for time in arms[ONE].time]
    assert times == pytest.approx([365.25, 1461, 12, 48, 12, 1461])


def test_a_unit_that_cannot_be_turned_is_named(file):
    with pytest.raises(ec.InputError, match="line 3 has “cycles”"):
        ec.read_survival(file("time,unit,event\n1,months,1\n2,cycles,0\n"), unit="days")
    with pytest.raises(ec.InputError, match="states no unit"):
        ec.read_survival(file("time,event\n1,1\n"), unit="days")


def test_a_unit_of_something_else_is_not_asked_about():
    assert interpreted("time,event,arm,unit\n1,1,a,Ward 3\n2,0,a,ICU\n").unit is None


@pytest.mark.parametrize(
    ("codebook", "asks"),
    [
        ([["time", "months"], ["status", "1=dead, 2=alive"]], True),
        ([["Name", "Code", "Label"], ["status", 1, "Dead"], ["", 2, "Alive"]], True),
        ([["Meaning", "Code"], ["Dead", 1], ["Alive", 2]], True),
        ([["status", "1=yes, 2=no"]], True),
        ([["status", "1=alive, 2=dead"], ["relapse", "1=event, 2=censored"]], False),
        ([["status", 1, "Alive"], ["", 2, "Dead"], ["sex", "1=male, 2=female"]], False),
    ],
)
def test_a_codebook_on_another_sheet_is_heeded(file, codebook, asks):
    data = [["time", "status", "arm", "relapse"], [5, 2, "a", 1], [7, 1, "a", 2]]
    path = file(workbook(Data=data, Codebook=codebook))
    if asks:
        with pytest.raises(UndecidedError, match=r"usual coding.*event_value"):
            ec.read_survival(path, sheet="Data")
    else:
        assert rows(ec.read_survival(path)) == {"a": [(5, 1), (7, 0)]}


@pytest.mark.parametrize(
    ("header", "dead", "alive"), [("text", "Dead", "Alive"), ("DTHFL", "Y", "")]
)
def test_a_column_that_reverses_the_codes_is_asked_about(file, header, dead, alive):
    top = f"time,status,arm,{header}\n"
    with pytest.raises(UndecidedError, match=f"Column “{header}” suggests"):
        ec.read_survival(file(f"{top}1,1,a,{dead}\n2,2,a,{alive}\n"))
    progressed = f"{top}1,2,a,{alive}\n2,2,a,{alive}\n3,2,a,{dead}\n4,1,a,{alive}\n"
    assert ec.read_survival(file(progressed))["a"].events == 3


def test_a_row_of_totals_is_asked_about(file):
    path = file("id,time,event\n1,10,1\n2,12,0\n3,5,0\nTotal,27,1\n")
    found = answers(ec.read_survival, path, "line 5 has “Total”.*drop_totals")
    assert [len(arms[ONE]) for arms in found] == [3, 4]
    path = file("time,event,arm\n10,1,a\n12,1,a\n22,2,Grand total\n")
    assert rows(ec.read_survival(path, drop_totals=True)) == {"a": [(10, 1), (12, 1)]}
    path = file("time,event,arm\n1,1,Total\n2,1,Total\n3,1,Subtotal\n4,0,Subtotal\n")
    assert list(ec.read_survival(path)) == ["Total", "Subtotal"]


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ("Drug\ntime,event\n1,1\n3,0\n\nPlacebo\ntime,event\n2,1\n", ["Drug", "Placebo"]),
        ("time,event\nDrug,\n1,1\n3,0\nPlacebo,\n2,1\n", ["Drug", "Placebo"]),
        ("time,event\n1,1\n3,0\ntime,event\n2,1\n", ["Block 1", "Block 2"]),
    ],
)
def test_stacked_blocks_can_be_the_arms(file, content, names):
    parted, pooled = map(rows, answers(ec.read_survival, file(content), "in blocks"))
    assert parted == {names[0]: [(1, 1), (3, 0)], names[1]: [(2, 1)]}
    assert pooled == {ONE: [(1, 1), (3, 0), (2, 1)]}


def test_stacked_endpoints_are_not_pooled_unasked(file):
    path = file("OS\ntime,event,arm\n9,1,a\nPFS\ntime,event,arm\n2,1,a\n")
    with pytest.raises(UndecidedError, match="“OS” and “PFS”"):
        ec.read_survival(path)
    assert rows(ec.read_survival(path, where={"Block in the file": "PFS"})) == {"a": [(2, 1)]}


def life_table(written, header="age,qx"):
    """A table whose chance of dying is 2% at age 70, and doubles in seven years."""
    chances = {age: 0.02 * 2 ** ((age - 70) / 7) for age in range(40, 101)}
    return f"{header}\n" + "".join(f"{age},{written(q):.12f}\n" for age, q in chances.items())


@pytest.mark.parametrize(
    ("written", "cause"),
    [(lambda q: 1 - q, "98% of people aged 70"), (lambda q: 1 - (1 - q) ** (1 / 12), "far fewer")],
    ids=["px", "monthly"],
)
def test_implausible_mortality_is_asked_about(file, written, cause):
    found = answers(ec.read_life_table, file(life_table(written, "age,male")), cause)
    assert [table.qx(70, "male") for table in found] == pytest.approx([0.02, written(0.02)])


@pytest.mark.parametrize("factor", [0.25, 2.5])
def test_the_mortality_of_any_country_is_not_asked_about(file, factor):
    table = ec.read_life_table(file(life_table(lambda q: q * factor)))
    assert table.qx(70, "male") == pytest.approx(0.02 * factor)


def test_one_mistyped_rate_is_asked_about(file):
    with pytest.raises(UndecidedError, match="20% of people aged 70"):
        ec.read_life_table(file(life_table(float).replace("70,0.02", "70,0.2")))


def test_a_title_with_another_period_is_asked_about(file):
    with pytest.raises(UndecidedError, match="What is under “qx”"):
        ec.read_life_table(file(life_table(lambda q: q / 3, "Quarterly mortality\nage,qx")))


@pytest.mark.parametrize(
    "content",
    [
        "Males\nage,qx\n60,0.01\nFemales\nage,qx\n60,0.005\n",
        "age,qx\nPersons,\n60,0.007\nMen,\n60,0.01\nWomen,\n60,0.005\n",
        "Males\nInvented figures\nage,qx\n60,0.01\nFemales\nage,qx\n60,0.005\n",
    ],
)
def test_the_sexes_can_be_stacked(file, content):
    assert ec.read_life_table(file(content)).rates == {"male": (0.01,), "female": (0.005,)}


def test_rs_summary_of_a_curve(file):
    path = file(
        "Call: survfit(formula = Surv(time, status) ~ 1, data = d)\n\n"
        " time n.risk n.event survival std.err lower 95% CI upper 95% CI\n"
        "    5     23       2    0.913  0.0588       0.8049        1.000\n"
        "    8     21       2    0.826  0.0790       0.6848        0.996\n"
    )
    assert ec.read_curve(path) == ([5, 8], [0.913, 0.826])


def test_rs_summary_of_two_curves(file):
    header = "time n.risk survival lower 95% CI\n"
    path = file(f"x=a\n{header}2 9 0.9 0.7\n5 8 0.7 0.5\nx=b\n{header}4 9 0.8 0.6\n9 7 0.6 0.4\n")
    found = answers(ec.read_curve, path, "Choose one curve")
    assert found == [([2, 5], [0.9, 0.7]), ([4, 9], [0.8, 0.6])]


def test_cumulative_incidence_is_refused_with_what_to_do(file):
    with pytest.raises(ec.InputError, match="100% minus each value"):
        ec.read_curve(file("time,cumulative incidence\n0,0\n3,10\n6,25\n"))


@pytest.mark.parametrize(
    "content",
    [
        "No. at risk\nMonths 0 6 12\nDrug 10 mg 200 150 100\n",
        "Arm,0 months,6 months,12 months\nDrug 10 mg,200,150,100\n",
        "Arm,Month 0,Month 6,Month 12\nDrug 10 mg,200,150,100\n",
    ],
)
def test_numbers_at_risk_with_numbers_or_units_in_their_labels(file, content):
    assert ec.read_at_risk(file(content)) == {"Drug 10 mg": ([0, 6, 12], [200, 150, 100])}


def test_numbers_at_risk_in_several_units_are_refused(file):
    with pytest.raises(ec.InputError, match="are in months and years"):
        ec.read_at_risk(file("Arm,0 months,6 months,1 year\nDrug,200,150,100\n"))
