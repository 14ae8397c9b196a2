"""Curves that were extrapolated elsewhere, in the layouts that analysts have."""

import numpy as np
import pytest

from elicitation_core.errors import InputError, UndecidedError
from elicitation_core.files.own_curves import read_own_curves
from elicitation_core.files.tables import grid, table
from tests.files.test_trial import workbook

TIMES, BEST = (0, 1, 2, 5), (1, 0.8, 0.5, 0.3)
DRAWS = ((1, 0.9, 0.6, 0.4), (1, 0.7, 0.4, 0.1), (1, 0.8, 0.5, 0.3))
LONG = [f"{n},{t},{s}" for n, d in enumerate(DRAWS, 1) for t, s in zip(TIMES, d, strict=True)]
ALONE = {
    "flexsurv": '"","time","est","lcl","ucl"\n"1",1,.8,.7,.9\n"2",2,.5,.4,.6\n"3",5,.3,.1,.4',
    "cycles beside times": "Cycle,Years,OS\n0,0,1\n4,1,.8\n8,2,.5\n20,5,.3",
    "percent": "Model B\n\nTime;Survival\n0;100%\n1;80,0%\n2;50,0 %\n5;30%\nSource: R",
    "one row": "Years,0,1,2,5\nWeibull,100,80,50,30",
}
WITH_DRAWS = {
    "columns": "time,sim_1,sim_2,sim_3\n0,1,1,1\n1,.9,.7,.8\n2,.6,.4,.5\n5,.4,.1,.3",
    "rows": "draw,0,1,2,5\n1,1,.9,.6,.4\n2,1,.7,.4,.1\n3,1,.8,.5,.3",
    "long": "\n".join(["draw,time,survival", *LONG]),
    "numbered with decimals": "\n".join(["sim,time,S", *(r.replace(",", ".0,", 1) for r in LONG)]),
    "long by time": "\n".join([".draw,t,value", *sorted(LONG, key=lambda row: row[2])]),
}
STACKED = "arm,time,surv\nA,0,1\nA,1,.9\nA,5,.6\nB,0,1\nB,1,.8\nB,2,.5\nB,5,.3"
SIDE_BY_SIDE = "time,Treatment,Control\n0,1,1\n1,.9,.8\n2,.6,.5\n5,.4,.3"
DOUBTS = [
    (STACKED, {"where": {"arm": ["B"]}}),
    (STACKED.replace("A", "0").replace("B", "1"), {"where": {"arm": ["1"]}}),
    (SIDE_BY_SIDE, {"best": "Control"}),
    (ALONE["one row"] + "\nGompertz,100,70,40,10", {"best": "Weibull"}),
    ("cycle,surv\n1,.8\n2,.5\n5,.3", {"time": "cycle"}),
    ("weeks,years,surv\n52,1,.8\n104,2,.5\n260,5,.3", {"time": "years"}),
    ("cycle,0,1,2,5\nS,1,.8,.5,.3", {"time": False}),
    ("0,1\n1,.8\n2,.5\n5,.3", {"time": "Column 1"}),
    (WITH_DRAWS["columns"].replace("sim_", "V"), {"draws": "V#"}),
    (WITH_DRAWS["columns"].replace("sim_", ""), {"draws": "#"}),
    (WITH_DRAWS["columns"].replace("sim_", "model "), {"draws": "model #"}),
    ("arm,draw,1,2,5\nA,1,.9,.8,.7\nB,2,.8,.5,.3\nB,3,.8,.5,.3", {"where": {"arm": ["B"]}}),
    (
        "A\ntime,surv\n1,.9\n2,.8\n\nB\ntime,surv\n1,.8\n2,.5\n5,.3",
        {"where": {"Block in the file": ["B"]}},
    ),
]


@pytest.fixture
def read(tmp_path):
    def read_content(content, **options):
        (path := tmp_path / "file").write_bytes(
            content.encode() if isinstance(content, str) else content
        )
        return read_own_curves(path, **options)

    return read_content


@pytest.mark.parametrize("layout", ALONE | WITH_DRAWS)
def test_a_usual_layout_needs_no_options(read, layout):
    found = read((ALONE | WITH_DRAWS)[layout])
    assert (found.times, found.best) == (TIMES, BEST)
    assert found.draws == (DRAWS if layout in WITH_DRAWS else ())


@pytest.mark.parametrize(
    "content",
    [
        "time,draw1,draw2,Base case,lower\n1,.9,.7,.85,.6\n2,.6,.4,.55,.3\n5,.4,.1,.2,.1",
        "draw,1,2,5\nmean,.85,.55,.2\n1,.9,.6,.4\n2,.7,.4,.1\nlower,.6,.3,.1",
    ],
)
def test_a_best_estimate_and_limits_are_not_draws(read, content):
    found = read(content)
    assert (found.best, found.draws) == ((1, 0.85, 0.55, 0.2), DRAWS[:2])


@pytest.mark.parametrize(("content", "answer"), DOUBTS)
def test_a_doubt_is_asked_and_its_answer_settles_it(read, content, answer):
    with pytest.raises(UndecidedError) as doubt:
        read(content)
    assert answer in doubt.value.answers.values()
    found = read(content, **answer)
    assert (found.times, found.best) == (TIMES, BEST)


def test_a_workbook_with_several_sheets_is_asked_about(read):
    rows = [[n, *draw] for n, draw in enumerate(DRAWS, 1)]
    book = workbook(OS=[["time", "surv"], [1, 0.5]], PFS=[["Draw", *TIMES], *rows])
    with pytest.raises(UndecidedError, match="“OS” and “PFS”"):
        read(book)
    assert read(book, sheet="PFS").draws == DRAWS


def test_many_numbered_columns_are_draws(read):
    draws = np.linspace(0.2, 0.8, 61).round(2)
    found = read(f"time,{','.join(f'V{n}' for n in range(61))}\n1,{','.join(map(str, draws))}")
    assert found.best == (1, 0.5) and [draw[1] for draw in found.draws] == list(draws)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("time,draw1,draw2\n0,1,1\n1,.8,.7\n2,.6,.75", "“draw2”, line 4 has “.75”.*higher"),
        ("draw,0,1,3\n1,1,.8,.7\n2,1,.5,.6", "“3”, line 3 has “.6”.*higher"),
        ("time,surv\n0,1\n1,\n2,.5", "line 3 is empty"),
        ("time,surv\n0,0\n1,.2", "must start at 1"),
        ("time,surv\n0,1\n2,.5\n0,1\n2,.4", "line 4.*Time 0 follows time 2"),
        ("time,mean,draw1,draw2\n1,.8,90,70", "every curve in percent"),
        ("draw,time,surv\n1,1,.9\n1,2,.8\n2,1,.9\n2,3,.8", "“draw 2”, from line 4"),
        ("draw,1,2,5\n1,.9,.8,.7\n1,.8,.5,.3", "appears twice"),
        ("draw,1,2,5,10y\n1,.9,.8,.7,.6", "line 1 has “10y”"),
        ("time,hazard\n1,.2\n2,.1", "needs survival"),
    ],
)
def test_a_fault_is_named(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_too_many_rows_have_a_remedy(read, monkeypatch):
    for module in (grid, table):
        monkeypatch.setattr(module, "MAX_ROWS", 5)
    with pytest.raises(InputError, match="Give each sample a column or a row"):
        read(WITH_DRAWS["long"])


def simulated(strategy, outcome, across=False):
    """Two strategies and two outcomes, where only the second of each has `DRAWS`."""
    lines = [f"sample,{strategy},patient_id,weight,{outcome},"]
    lines[0] += ",".join(map(str, TIMES)) if across else "t,survival"
    for number, draw in enumerate(DRAWS, 1):
        for first, second in ((1, 1), (1, 2), (2, 1), (2, 2)):
            labels = f"{number},{first},1,0.5,{second}"
            values = [s ** (5 - first - second) for s in draw]
            if across:
                lines.append(",".join(map(str, [labels, *values])))
            else:
                lines += [f"{labels},{t},{s}" for t, s in zip(TIMES, values, strict=True)]
    return "\n".join(lines)


@pytest.mark.parametrize("across", [False, True])
@pytest.mark.parametrize(("strategy", "outcome"), [("strategy_id", "curve"), ("option", "k")])
def test_numbered_strategies_and_outcomes_are_asked_about(read, strategy, outcome, across):
    content, where = simulated(strategy, outcome, across), {}
    for column in (strategy, outcome):
        with pytest.raises(UndecidedError, match=f"“{column}” has “1” and “2”"):
            read(content, where=where)
        where[column] = 2
    assert read(content, where=where).draws == DRAWS


def test_strategies_whose_draws_are_numbered_on_are_not_pooled(read):
    rows = [f"{1 if row < '2' else 2},{row}" for row in LONG]
    with pytest.raises(UndecidedError, match="“option” has"):
        read("\n".join(["option,draw,time,survival", *rows]))


def test_numbered_strategies_need_no_draws(read):
    rows = [f"1,{row}" for row in LONG]
    content = "\n".join(["patient_id,option,t,survival", *rows])
    assert read(content, where={"option": 3}).best == BEST
    with pytest.raises(UndecidedError, match="“option” has"):
        read(content)


def test_survival_in_whole_percentages_is_not_taken_for_a_label(read):
    assert read("time,OS\n0,100\n1,100\n2,50\n5,50").best[-1] == 0.5
