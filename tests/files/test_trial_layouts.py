"""Columns and rows that belong together: endpoints' pairs, arms' names and overlapping groups."""

import pytest

import elicitation_core as ec
from elicitation_core.errors import UndecidedError
from elicitation_core.files.tables import Source
from elicitation_core.files.trial import columns, groups, pairs
from tests.files.test_field_inputs import INPUTS, ONE
from tests.files.test_trial import read, workbook  # noqa: F401


def table_of(content):
    return Source(content.encode()).table(columns.header_score(), None, 1)


def under(header):
    """Return a table in which the columns named in capitals hold times, and the others codes."""
    names = header.split(",")
    rows = [[str(2.5 + n if h.isupper() else n % 2) for h in names] for n in range(12)]
    return table_of("\n".join(map(",".join, [names, *rows])))


def test_cnsr_is_asked_about_in_a_file_that_is_not_adam():
    with pytest.raises(UndecidedError, match="The option for that is event_value"):
        ec.read_survival(INPUTS / "cnsr_is_event.csv")
    arm = ec.read_survival(INPUTS / "cnsr_is_event.csv", event_value=1)[ONE]
    assert (arm.events, round(ec.kaplan_meier(arm).at(2).survival, 4)) == (9, 0.3571)


@pytest.mark.parametrize("option", [{"time": "relapse_t"}, {"event": "relapse"}])
def test_a_column_is_read_with_its_own_endpoints_partner(option):
    arm = ec.read_survival(INPUTS / "two_endpoints.csv", **option)[ONE]
    assert (arm.events, round(ec.kaplan_meier(arm).at(15).survival, 4)) == (12, 0.3125)


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("os,OS.TIME,pfi,PFI.TIME", [("OS.TIME", "os"), ("PFI.TIME", "pfi")]),
        ("os_status,OS_MONTHS,dfs_status,AGE", [("OS_MONTHS", "os_status")]),
        ("TIME_OS,event_os,PFS,pfs_cnsr", [("TIME_OS", "event_os"), ("PFS", "pfs_cnsr")]),
        ("T_PROG,prog,OS_DAYS,dead", [("T_PROG", "prog"), ("OS_DAYS", "dead")]),
        ("TIME,event,smoking status,AGE_YEARS", [("TIME", "event")]),
        ("OS_DAYS,OS_MONTHS,os_event", []),
    ],
)
def test_columns_are_paired_by_their_headers(header, expected):
    table = under(header)
    assert [(table.header[t], table.header[e]) for t, e in pairs.column_pairs(table)] == expected


@pytest.mark.parametrize(
    ("header", "time", "event"),
    [
        ("TIME,status,PFS_TIME", "PFS_TIME", None),
        ("PFS_MONTHS,died", "PFS_MONTHS", None),
        ("RTIME,recur,DTIME,death", "RTIME", None),
        ("TIME,relapse,TIME_TO_DEATH,dead", None, None),
        ("TIME,status,PFS_TIME,pfs_status", "PFS_TIME", "pfs_status"),
        ("TIME,dead,WAIT_TIME", None, "dead"),
        ("LENFOL,dead", "LENFOL", "dead"),
        ("PFS_MONTHS,status", "PFS_MONTHS", "status"),
    ],
)
def test_an_event_column_that_may_be_another_endpoints_is_asked_about(header, time, event):
    table = under(header)
    if event is None:
        with pytest.raises(UndecidedError, match="may belong to different endpoints"):
            columns.outcome_columns(table, time, None)
    else:
        assert table.header[columns.outcome_columns(table, time, None)[1]] == event


def with_arm(name):
    cells = [[n + 1, 1, "New drug" if n % 2 else "Placebo"] for n in range(20)]
    return workbook(Data=[["time", "event", "arm"], *cells, [30, 1, name]])


def sizes(arms):
    return {name: len(arm) for name, arm in arms.items()}


@pytest.mark.parametrize(
    "name", ["New\tdrug", "New\r\ndrug", "New dr\nug", "Newdrug", "New drug\u200b", "New drug\r"]
)
def test_a_stray_tab_or_line_break_makes_no_arm(read, name):  # noqa: F811
    assert sizes(read(with_arm(name))) == {"Placebo": 10, "New drug": 11}


@pytest.mark.parametrize("name", ["New drug\tmore", "New drug\nsecond line", "New", "New drog"])
def test_a_rare_name_like_another_arms_is_asked_about(read, name):  # noqa: F811
    with pytest.raises(UndecidedError, match="in 1 row, may be a misspelling of “New drug”"):
        read(with_arm(name))
    assert sizes(read(with_arm(name), merge_arms=True)) == {"Placebo": 10, "New drug": 11}
    assert len(read(with_arm(name), merge_arms=False)) == 3


def stacked(header, sizes, numbered=False):
    """Return a file with the given numbers of patients in each group's arms."""
    rows = [
        f"{n + 1},1,{arm},{group},{arm}{n if numbered else f'{group}{n}'}"
        for group, arms in sizes.items()
        for arm, patients in arms.items()
        for n in range(patients)
    ]
    return "\n".join([f"time,event,arm,{header},id", *rows])


SUMMED = {0: {"a": 30, "b": 32}, 1: {"a": 20, "b": 21}, 2: {"a": 10, "b": 11}}
UNSUMMED = {"ITT": {"a": 30, "b": 32}, "PD-L1": {"a": 20, "b": 21}}


@pytest.mark.parametrize(
    ("content", "total", "overlaps"),
    [
        (stacked("population", SUMMED), "0", True),
        (stacked("risk", SUMMED), "0", False),
        (stacked("subgroup", UNSUMMED), "ITT", True),
        (stacked("marker", UNSUMMED), "ITT", False),
        (stacked("marker", UNSUMMED, numbered=True), "ITT", True),
        (stacked("source", {1: {"a": 30, "b": 30}, 2: {"a": 30, "c": 30}}), None, False),
        (stacked("line", {1: {"a": 30, "b": 30}, 2: {"a": 9, "b": 8}}), None, False),
    ],
)
def test_groups_that_may_not_belong_together_are_found(content, total, overlaps):
    (division,) = groups.divisions(table_of(content), {"time": 0, "event": 1, "arm": 2})
    assert (division.total, division.overlaps) == (total, overlaps)


@pytest.mark.parametrize(
    "content",
    [
        stacked("sex", {"f": {"a": 30, "b": 30}, "m": {"a": 30, "b": 30}}),
        stacked("site", {1: {"a": 30, "b": 30, "c": 30}, 2: {"a": 2, "b": 1}}),
        stacked("dose", {0: {"a": 30}, 54: {"b": 30}}),
        stacked("crossed_over", {"N": {"a": 30, "b": 60}, "Y": {"a": 30}}),
    ],
)
def test_a_characteristic_of_one_trials_patients_is_not_asked_about(content):
    assert not groups.divisions(table_of(content), {"time": 0, "event": 1, "arm": 2})


@pytest.mark.parametrize(
    "options", [{}, {"ignore": "population"}, {"where": {"population": [0, 1, 2]}}]
)
def test_overlapping_subgroups_are_never_added_up(read, options):  # noqa: F811
    content = stacked("population", SUMMED)
    with pytest.raises(UndecidedError, match="patients in common"):
        read(content, **options)
    assert sizes(read(content, where={"population": 0})) == {"a": 30, "b": 32}
    assert sizes(read(content, where={"population": [1, 2]})) == {"a": 30, "b": 32}
