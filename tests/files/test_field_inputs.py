"""Made-up files in the layouts that users bring. Each result was worked out by hand."""

import math
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import elicitation_core as ec
from elicitation_core.errors import UndecidedError
from tests.files.test_trial import CLEAN, Wanted, interpreted, rows

INPUTS = Path(__file__).with_name("inputs")
ONE = "All patients"


@pytest.fixture
def file(tmp_path):
    """The path of one of the inputs, or of a new file with this content."""

    def path(content, name="data.csv"):
        if "\n" not in content:
            return INPUTS / content
        (tmp_path / name).write_text(content, encoding="utf-8")
        return tmp_path / name

    return path


@pytest.mark.parametrize(
    ("name", "asks", "options", "arm", "patients", "time", "survival"),
    [
        ("event_key.csv", "event_value", {"event_value": 1}, "A", 6, 9, 0.4167),
        ("repeated_id.csv", "where", {"where": {"etype": 2}}, "A", 4, 9, 0.5),
        ("delayed_entry.csv", "ignore", {"ignore": "entry"}, ONE, 6, 8, 0.6667),
        ("counts.csv", "count", {"count": "count"}, "A", 60, 2, 0.75),
        ("counts.csv", "count", {"count": False}, "A", 3, 2, 0.3333),
        ("arm_unknown.csv", None, {}, ONE, 4, 4, 0.5),
        ("arm_unknown.csv", None, {"arm": "strata"}, "Drug", 2, 5, 0.5),
        ("patient_as_header.csv", "arm", {"arm": False}, ONE, 4, 9, 0.5),
        ("hash_lines.txt", None, {}, ONE, 3, 7, 0.6667),
        ("row_names.txt", None, {}, "1", 4, 4.5, 0.375),
        ("trial.dta", None, {}, "A", 5, 11, 0.2667),
        ("dates.csv", "time", {"time": ("randomised", "last_seen")}, "A", 4, 200, 0.375),
    ],
)
def test_trial_data(name, asks, options, arm, patients, time, survival):
    if asks:
        with pytest.raises(UndecidedError, match=f"The option for that is {asks}"):
            ec.read_survival(INPUTS / name)
    found = ec.read_survival(INPUTS / name, **options)[arm]
    assert (len(found), round(ec.kaplan_meier(found).at(time).survival, 4)) == (patients, survival)


@pytest.mark.parametrize(
    ("top", "codes", "asks"),
    [
        ('time,"status (0=dead, 1=alive)"', "10", True),
        ('time,"status (dead=1, alive=2)"', "12", True),
        ('time,"event (1 = no, 2 = yes)"', "21", False),
        ('time,"event (1 = yes, 2 = no)"', "12", True),
        ('time,"dead (0 = yes)"', "10", True),
        ('time,"status (1=progressed, 2=stable)"', "12", True),
        ('time,"CNSR (1=event)"', "01", True),
        ('time,"CNSR (1=censored)"', "01", False),
        ('time,"status (1=dead, 0=alive)"', "10", False),
        ('time,"status (0=alive, 1=dead)"', "10", False),
        ("time,dead (1/0)", "10", False),
        ("Status: 1=dead 2=alive\ntime,status", "12", True),
        ("Table 1: time to death\ntime,status", "21", False),
        ("Table 1. Death by 2 years of follow-up\ntime,status", "21", False),
        ("Status codes: 1 - dead; 2 - alive\ntime,status", "12", True),
        ("Status codes: 1 - alive; 2 - dead\ntime,status", "21", False),
        ("1 means censored and 0 means death\ntime,status", "01", True),
        ("Patients still alive are coded as 1\ntime,status", "01", True),
        ("Event: 1 if died and 0 otherwise\ntime,status", "10", False),
        ("0 = no event; 1 = event\ntime,status", "10", False),
        ("0 (alive/censored) 1 (dead)\ntime,status", "10", False),
        ("Status: 1 = yes; 2 = no\ntime,status", "12", True),
        ("Smoker: 1 = yes; 2 = no\ntime,status", "21", False),
        ("Alive: 1\ntime,status", "01", True),
        ("time,status (alive: 1)", "01", True),
    ],
)
def test_a_key_to_the_codes_is_asked_about_unless_it_is_the_usual_one(file, top, codes, asks):
    path = file(f"{top}\n5,{codes[0]}\n7,{codes[1]}\n")
    if asks:
        with pytest.raises(UndecidedError, match="may not be the usual coding"):
            ec.read_survival(path)
    else:
        assert rows(ec.read_survival(path)) == {ONE: [(5, 1), (7, 0)]}


@pytest.mark.parametrize(
    ("header", "cells", "cause", "sizes"),
    [
        ("ITTFL", ["Y", "Y", "N"], "outside the analysis population", [2, 3]),
        ("ANL01FL", ["Y", "", ""], "outside the analysis population", [1, 3]),
        ("SUBJID", ["7", "7", "8"], "counted more than once", [3]),
        ("Patient ID", ["a", "a", "b"], "counted more than once", [3]),
        ("PARQUAL", ["IRC", "Site", "IRC"], "several endpoints", [2, 1, 3]),
        ("AVALU", ["DAYS", "MONTHS", "DAYS"], "several units", [3, 3, 3]),
        ("ITTFN", ["1", "1", "0"], "outside the analysis population", [2, 3]),
        ("Excluded", ["", "N", "Y"], "outside the analysis population", [2, 3]),
        ("tstart", ["0", "0.5", "0"], "Delayed entry is not supported", [3]),
        ("Freq", ["2", "0", "5"], "number of patients", [7, 3]),
    ],
)
def test_every_answer_that_a_doubt_offers_settles_it(file, header, cells, cause, sizes):
    path = file(f"AVAL,CNSR,TRTP,{header}\n" + "".join(f"4,0,A,{cell}\n" for cell in cells))
    with pytest.raises(UndecidedError, match=cause) as doubt:
        ec.read_survival(path)
    answers = doubt.value.answers.values()
    assert [len(ec.read_survival(path, **options)["A"]) for options in answers] == sizes


def test_columns_that_cannot_change_the_result_are_not_asked_about(file):
    content = "id,entry,n,ITTFL,DTHFL,time,event,arm\n1,0,1,Y,Y,2,1,a\n1,0,1,Y,,3,0,b\n"
    assert rows(ec.read_survival(file(content))) == {"a": [(2, 1)], "b": [(3, 0)]}


def test_blank_flags_can_be_kept(file):
    path = file("time,event,arm,ANL01FL\n1,1,a,Y\n2,1,a,\n")
    assert rows(ec.read_survival(path, where={"ANL01FL": ""})) == {"a": [(2, 1)]}


def test_ages_in_another_unit_are_asked_about():
    content = "time,event,arm,AGE,AGEU\n1,1,a,18,MONTHS\n2,1,a,4,YEARS\n"
    with pytest.raises(UndecidedError, match="ages are in “months”"):
        interpreted(content, keep=Wanted("AGE"))
    trial = interpreted(content, keep=Wanted("AGE"), convert_ages=True)
    assert trial.characteristics["a"]["Age"] == pytest.approx((1.5, 4))


@pytest.mark.parametrize(
    ("start", "end", "options", "days"),
    [
        ("01/02/2021", "03/02/2021", {"day_first": True}, 2),
        ("01/02/2021", "03/02/2021", {"day_first": False}, 59),
        ("01/02/2021", "13/02/2021", {}, 12),
        ("1/2/21", "1/13/21", {}, 11),
        ("44228", "2021-02-06", {}, 5),
        ("01FEB2021", "3 March 2021", {}, 30),
        ("2021-02-01 09:30:00", "20210204", {}, 3),
    ],
)
def test_dates_are_asked_about_only_where_day_and_month_are_in_doubt(
    file, start, end, options, days
):
    path = file(f"start,end,event\n{start},{end},1\n")
    if options:
        with pytest.raises(UndecidedError, match="which comes first"):
            ec.read_survival(path, time=("start", "end"))
    assert rows(ec.read_survival(path, time=("start", "end"), **options)) == {ONE: [(days, 1)]}


@pytest.mark.parametrize(
    ("row", "cause"),
    [("13/02/2021,02/14/2021", "in one way"), ("2021-03-01,2021-02-01", "line 3 has “-28”")],
)
def test_impossible_dates_are_named(file, row, cause):
    path = file(f"a,b,event\n2021-01-01,2021-01-02,1\n{row},1\n")
    with pytest.raises(ec.InputError, match=cause):
        ec.read_survival(path, time=("a", "b"))


def test_any_table_can_be_read_by_saying_how(file):
    path = file("Exported\n3,9,x\n5,7,x\n")
    columns = {"time": "Column 1", "event": "Column 2", "arm": "Column 3", "event_value": 9}
    assert rows(ec.read_survival(path, header=False, **columns)) == {"x": [(3, 1), (5, 0)]}
    path = file("time,event,note\nt,t,\n3,1,\n5,0,\n")
    arms = ec.read_survival(path, header=2, time="t (time)", event="t (event)")
    assert rows(arms) == {ONE: [(3, 1), (5, 0)]}


def test_a_row_of_units_is_left_out_only_when_asked(file):
    path = file(CLEAN.replace("\n", "\ndays,flag,name\n", 1))
    with pytest.raises(UndecidedError, match="line 2 has “days”"):
        ec.read_survival(path)
    assert rows(ec.read_survival(path, drop_invalid=True)) == rows(ec.read_survival(file(CLEAN)))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("time\tevent\n5\t1\t0\n7\t0\t1\n", "Line 2 has 3 cells"),
        ("age time event\n60 5 1\n7 1\n", "Line 3 has 2 cells"),
        ('time,event,arm,note\n1,1,a,"open\n2,1,a,b\n', "unclosed quotation"),
        ("time,event,arm\n2,5,1,a\n4,5,0,a\n", "Line 2 has 4 cells"),
    ],
)
def test_rows_that_do_not_line_up_are_refused(file, content, cause):
    with pytest.raises(ec.InputError, match=cause):
        ec.read_survival(file(content))


@pytest.mark.parametrize("write", [pyreadstat.write_dta, pyreadstat.write_sav])
def test_the_labels_of_stata_and_spss_are_heeded(tmp_path, write):
    frame, path = pd.DataFrame({"time": [2.5, 4], "status": [1, 2], "arm": [0, 0]}), tmp_path / "t"
    labels = {"status": {1: "Dead", 2: "Alive"}, "arm": {0: "Contrôle"}}
    write(frame, path, variable_value_labels=labels)
    assert rows(ec.read_survival(path)) == {"Contrôle": [(2.5, 1), (4, 0)]}
    write(frame, path, column_labels={"status": "Status (1=dead, 2=alive)"})
    with pytest.raises(UndecidedError, match="may not be the usual coding"):
        ec.read_survival(path)


@pytest.mark.parametrize(
    ("content", "last"),
    [
        ("curve_row_numbers.txt", (4.5, 0.55)),
        ("spaces_curve.txt", (5.6, 0.66)),
        ("curve_index.csv", (11, 0.65)),
        ("curve_notes.csv", (4.4, 0.7)),
        ("0, 100\n3.5, 91\n6, 78\n", (6, 0.78)),
        ("0,0;1\n3,5;0,91\n6,5;0,78\n", (6.5, 0.78)),
        ("Figure 2\nmonths;survival\n0;100\n3,5;91\n6;78\n", (6, 0.78)),
        ("surv\ttime\tlower\n100%\t0\t99\n91%\t3.5\t85\n78%\t6\t70\n", (6, 0.78)),
        ('"","V1","V2"\n"1",0,100\n"2",3.5,91\n"3",6,78\n', (6, 0.78)),
        ("time,n.risk,n.event,estimate\n0,9,0,1\n1,9,1,0.9\n3,7,0,0.9\n6,5,1,0.7\n", (6, 0.7)),
        ("Survival time,Proportion\n0,1\n6,0.78\n", (6, 0.78)),
        ("Months,Event-free survival\n0,1\n6,0.78\n", (6, 0.78)),
        ("1,0\n0.9,3.5\n0.78,6\n", (6, 0.78)),
    ],
)
def test_a_curve_runs_from_the_top_to_its_last_point(file, content, last):
    points = list(zip(*ec.read_curve(file(content)), strict=True))
    assert (points[0], points[-1]) == ((0, 1), last)


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ("two_curves.csv", ["1", "2"]),
        ("0,1\n6,0.86\n12,0.72\n0,1\n6,0.82\n12,0.6\n", ["Curve 1", "Curve 2"]),
        ("Drug,,Placebo,\nX,Y,X,Y\n0,1,0,1\n6,0.86,12,0.6\n12,0.72,,\n", ["Drug", "Placebo"]),
        ("t,Taxol weekly,Cisplatin\n0,1,1\n12,0.72,0.6\n", ["Taxol weekly", "Cisplatin"]),
        ("time,a,b\n0,100,100\n12,72,60\n", ["a", "b"]),
        ("0,1,0,1\n5,0.9,4,0.8\n12,0.72,12,0.6\n", ["Column 2", "Column 4"]),
        ("time,surv,tx\n0,1,0\n0,1,1\n12,0.72,0\n12,0.6,1\n", ["0", "1"]),
        ("g,t,s\na,0,1\nb,0,1\na,12,0.72\nb,12,0.6\n", ["a", "b"]),
    ],
)
def test_several_curves_are_asked_about(file, content, names):
    with pytest.raises(UndecidedError, match="Choose one curve") as doubt:
        ec.read_curve(file(content))
    assert list(doubt.value.answers) == names
    curves = [ec.read_curve(file(content), curve=name) for name in names]
    assert [(c.times[-1], c.survival[-1]) for c in curves] == [(12, 0.72), (12, 0.6)]


@pytest.mark.parametrize(
    ("points", "cause"),
    [
        ("NaN,100\n3,91\n6,78", "line 2"),
        ("0,n/a\n3,91\n6,78", "line 2"),
        (",100\n3,91\n6,78", "line 2"),
        ("0,0\n3,9\n6,22", "cannot be a survival curve"),
        ("0,100\n3,0.91\n6,78\n9,780", "between 0 and 100"),
    ],
)
def test_what_is_no_curve_is_refused(file, points, cause):
    with pytest.raises(ec.InputError, match=cause):
        ec.read_curve(file(f"time,survival\n{points}\n"))


def test_points_in_falling_order_keep_their_axes(file):
    assert ec.read_curve(file("60,0.65\n2.5,0.9\n0,1\n")) == ([60, 2.5, 0], [0.65, 0.9, 1])


def test_rs_row_names_need_not_be_consecutive(file):
    path = file('"time" "event"\n"4" 1.5 1\n"2" 3 0\n')
    assert rows(ec.read_survival(path)) == {ONE: [(1.5, 1), (3, 0)]}


def test_coded_sexes_in_a_life_table_are_asked_about(file):
    path = file("age,sex,qx\n60,1,0.01\n60,2,0.02\n")
    with pytest.raises(UndecidedError, match="try male='1' or male='2'"):
        ec.read_life_table(path)
    assert ec.read_life_table(path, male=2).rates == {"male": (0.02,), "female": (0.01,)}


def test_a_missing_rate_is_named(file):
    with pytest.raises(ec.InputError, match="line 2 has “n/a”"):
        ec.read_life_table(file("age,qx\n60,n/a\n61,0.1\n"))


def test_a_curve_clicked_only_at_its_steps_runs_on_level():
    curve = ec.read_curve(INPUTS / "steps_only.csv")
    arm = ec.reconstruct_survival(*curve, [0, 6, 12, 18], [50, 40, 20, 0]).arm
    assert ec.kaplan_meier(arm).at(12).survival == pytest.approx(0.7, abs=0.02)
    assert [(arm.time >= time).sum() for time in (0, 6, 12, 18)] == [50, 40, 20, 0]


def test_the_inputs_numbers_at_risk():
    assert ec.read_at_risk(INPUTS / "at_risk_corner.csv")["Placebo"].counts == [138, 95, 52, 17]
    drug = ec.read_at_risk(INPUTS / "at_risk_brackets.csv")["Drug"]
    assert (drug.times, drug.counts) == ([0, 6, 12, 18], [150, 121, 77, 28])


@pytest.mark.parametrize(
    "content",
    [
        't,Drug A,b\n0,"1,200",8\n5,4,2\n10,1,\n',
        "Months,0,5,10\nDrug A,1200,4,1\nb,8,2,\n",
        ',0,5,10\nNumber at risk (censored),,,\nDrug A,"1,200 (0)",4 (9),1 (11)\nb,8 (0),2 (1),-\n',
        "Months,0,5,10\nDrug A,1200,4,1\nNumber censored,0,9,11\nb,8,2,\n",
        "Months 0 5 10\nDrug A 1200 (0) 4 (9) 1 (11)\nb 8 (0) 2 (1)\n",
        "arm,time,n.risk,n.event\nDrug A,0,1200,0\nDrug A,5,4,3\nDrug A,10,1,1\nb,0,8,0\nb,5,2,4\n",
        "arm,time,n\nDrug A,0,1200\nDrug A,5,4\nDrug A,10,1\nb,0,8\nb,5,2\n",
    ],
)
def test_numbers_at_risk_in_any_layout(file, content):
    expected = {"Drug A": ([0, 5, 10], [1200, 4, 1]), "b": ([0, 5], [8, 2])}
    assert ec.read_at_risk(file(content)) == expected


def test_rates_are_asked_about_and_turned_into_probabilities():
    with pytest.raises(UndecidedError, match="The option for that is holds"):
        ec.read_life_table(INPUTS / "Country_Mx_2018.csv")
    table = ec.read_life_table(INPUTS / "Country_Mx_2018.csv", holds="rates")
    assert table.qx(90, "male") == pytest.approx(0.157178, abs=5e-7)
    assert "calculated from rates" in table.citation


@pytest.mark.parametrize(
    ("content", "holds", "qx"),
    [
        ("age,mx\n60,0.1\n61,0.11\n110+,.\n", "rates", 1 - math.exp(-0.1)),
        ('age,lx\n60,"100,000"\n61,"90,000"\n62,"81,000"\n', "survivors", 0.1),
        ("Death rates\nage,male,female\n60,0.1,0.1\n", "probabilities", 0.1),
    ],
)
def test_a_table_that_may_not_hold_probabilities_is_asked_about(file, content, holds, qx):
    with pytest.raises(UndecidedError, match="The option for that is holds"):
        ec.read_life_table(file(content))
    assert ec.read_life_table(file(content), holds=holds).qx(60, "male") == pytest.approx(qx)


CDC = (
    '"Table 2. Life table for males: United States, 2019",,\n'
    "Age (years),Probability of dying between ages x and x + 1,Number surviving to age x\n"
    ',qx,lx\n64–65,0.015,"80,000"\n65–66,0.016,"78,800"\n66 and over,1,"77,000"\nSOURCE: NCHS,,\n'
)
SSA = (
    "Exact age,Male,,Female,\n,"
    "Death probability a,Number of lives b,Death probability a,Number of lives b\n"
    '65,0.016,"79,000",0.009,"87,000"\na Probability of dying within one year.,,,,\n'
)


@pytest.mark.parametrize(
    ("content", "age", "expected"),
    [
        ("period_table_M.csv", 70, {"male": 0.0231}),
        ("spaces_life.txt", 71, {"female": 0.0154}),
        ("worded_ages.csv", 65, {"male": 0.0113}),
        (CDC, 65, {"male": 0.016}),
        (SSA, 65, {"male": 0.016, "female": 0.009}),
    ],
)
def test_life_tables_as_published(file, content, age, expected):
    table = ec.read_life_table(file(content))
    assert {sex: table.qx(age, sex) for sex in table.rates} == expected


def test_a_name_and_a_title_that_disagree_on_the_sex_are_asked_about(file):
    with pytest.raises(UndecidedError, match="The option for that is sex"):
        ec.read_life_table(file("Males\nage,qx\n60,0.1\n", "females.csv"))


def test_a_life_table_of_several_places_is_asked_about(file):
    path = file("place,age,qx\nNorth,60,0.01\nNorth,61,0.02\nSouth,60,0.03\nSouth,61,0.04\n")
    with pytest.raises(UndecidedError, match="two male rates") as doubt:
        ec.read_life_table(path)
    answers = doubt.value.answers.values()
    assert [ec.read_life_table(path, **a).qx(60, "male") for a in answers] == [0.01, 0.03]


def test_shelfs_roulette_download_and_its_other_name_for_the_upper_tertile(file):
    path = file('"bins","probs"\n"(0, 10]",0.25\n"(10, 20]",0.5\n"(20, 30]",0.25\n')
    assert ec.read_shelf_csv(path) == {"Expert": ec.Judgement([10, 20, 30], [0.25, 0.75, 1], 0, 30)}
    path = file(",A\nL,0\nT1,2\nM,3\nT2,5\nU,9\n")
    assert ec.read_shelf_csv(path) == {"A": ec.Judgement([2, 3, 5], [1 / 3, 0.5, 2 / 3], 0, 9)}


def test_only_the_scale_says_log_or_uni_in_the_files_that_we_write(tmp_path):
    items = (
        ec.Item("oncology", False, 0.41234567, "Beds in the oncology UNIT"),
        ec.Item("b", True, 2),
    )
    study = ec.Study((0.05, 0.5, 0.95), ("Logan",), items, np.array([[[0.1, 1, 3]] * 2]))
    ec.write_excalibur(study, *(paths := [tmp_path / "a.dtt", tmp_path / "a.rls"]))
    for path in paths:
        assert re.findall(rb"(?i)log|uni", path.read_bytes()) == [b"UNI", b"LOG"]
    assert [line.index(b" UNI") for line in paths[1].read_bytes().splitlines()[:1]] == [35]
    again = ec.read_excalibur(*paths)
    assert (again.items, again.experts) == (items, ("Logan",))
