"""One upload is a trial, with its endpoints, arms and subgroups."""

import pytest

import elicitation_core as ec
from elicitation_core.files.tables import Source
from elicitation_core.files.trial.columns import header_score
from shelf_workshop.demo import colon
from shelf_workshop.files.trials import column_pairs, likely_kind
from tests.pages.test_reading_files import answer, opened  # noqa: F401

ADTTE = b"""USUBJID,PARAMCD,TRTP,AVAL,AVALU,CNSR,ECOG
1,OS,Drug,2,months,0,0
2,OS,Drug,4,months,1,1
3,OS,drug,6,months,0,0
4,OS,Drug,8,months,2,
1,PFS,Drug,1,months,0,0
2,PFS,Drug,3,months,0,1
3,PFS,drug,5,months,0,0
4,PFS,Drug,8,months,1,
1,TTD,Drug,1,months,0,0
"""


def added(meeting, reading):
    """Confirm the upload, and return {(endpoint and subgroup): {arm: patients}}."""
    before = set(meeting.state.datasets)
    reading.press("Use these data")
    return {
        facts.part: {arm.name: meeting.state.data[digest].arm(arm.name) for arm in facts.arms}
        for digest, facts in meeting.state.datasets.items()
        if digest not in before
    }


def test_pairs_of_columns_are_endpoints_with_nothing_to_choose_but_subgroups(meeting, opened):  # noqa: F811
    reading = opened("data", "Patient-level", colon.FILE.read_bytes())
    parts = added(meeting, reading.choose({"Subgroups": ["nodes"]}))
    assert len(parts) == 6
    # From R's survival package.
    overall = parts["Overall survival"]["observation"]
    assert (overall.events, round(ec.kaplan_meier(overall).at(1825).survival, 4)) == (168, 0.5257)
    many = parts["Recurrence-free survival, over 4 positive nodes"]
    assert [len(arm) for arm in many.values()] == [87, 79]


def test_rows_of_adam_are_endpoints_and_a_missing_value_is_in_no_subgroup(meeting, opened):  # noqa: F811
    reading = opened("data", "Patient-level", ADTTE).choose({"Subgroups": ["ECOG"]})
    assert reading.widget("Endpoints to use").value == ["OS", "PFS"]
    parts = added(meeting, reading)
    assert ec.kaplan_meier(parts["Overall survival"]["Drug"]).at(6).survival == pytest.approx(0.375)
    assert list(parts["Progression-free survival, ECOG: 0"]["Drug"].time) == [1, 5]
    assert list(parts["Overall survival, ECOG: 1"]["Drug"].time) == [4]


def test_an_endpoint_that_the_file_does_not_name_is_asked_about(meeting, opened):  # noqa: F811
    reading = opened("data", "Patient-level", b"time (days),event\n1,1\n2,0\n")
    assert added(meeting, reading) == {}
    assert "Say what each endpoint is" in reading.text
    reading.choose({"This endpoint is": "other"})
    reading.choose({"Its name": "Time to fracture", "Until the event": "free of fracture"})
    assert list(added(meeting, reading)) == ["Time to fracture"]


def test_endpoints_in_different_units_are_stored_in_one(meeting, opened):  # noqa: F811
    content = b"os_weeks,os_event,pfs_days,pfs_event\n2,1,7,1\n4,0,21,1\n"
    parts = added(meeting, opened("data", "Patient-level", content))
    assert list(parts["Progression-free survival"]["All patients"].time) == pytest.approx([1, 3])


def test_a_question_about_every_endpoint_is_asked_once_and_a_flag_has_two_sides(meeting, opened):  # noqa: F811
    rows = ["1,1,2,1,Y,Y", "3,1,4,0,Y,", "5,1,6,1,N,Y", "7,0,8,1,Y,"]
    content = "\n".join(["pfs_days,pfs_event,os_days,os_event,ITTFL,PDL1FL", *rows]).encode()
    reading = opened("data", "Patient-level", content).choose({"Arm": False})
    reading.choose(answer("Keep those in “ITTFL”")).choose({"Subgroups": ["PDL1FL"]})
    times = {
        part: list(arms["All patients"].time) for part, arms in added(meeting, reading).items()
    }
    assert times["Overall survival, PDL1FL: Y"] == [2]
    assert times["Progression-free survival, PDL1FL: blank"] == [3, 7]


def test_rows_are_left_out_of_each_endpoint_only_when_the_user_says_so(opened):  # noqa: F811
    content = b"os_days,os_event,pfs_days,pfs_event\n,1,7,1\n4,0,,1\n5,1,3,1\n"
    reading = opened("data", "Patient-level", content).choose(answer("Leave these rows out"))
    assert not reading.offers("Use these data")
    assert reading.choose(answer("Leave these rows out"), nth=1).offers("Use these data")


@pytest.mark.parametrize(
    ("header", "pairs"),
    [
        ("OS,OS.time,PFI,PFI.time", [("OS.time", "OS"), ("PFI.time", "PFI")]),
        ("OS_STATUS,OS_MONTHS,DFS_STATUS,age", [("OS_MONTHS", "OS_STATUS")]),
        ("time_os,event_os,pfs,pfs_cnsr", [("time_os", "event_os"), ("pfs", "pfs_cnsr")]),
        ("time,event,smoking status,age_years", []),
    ],
)
def test_columns_are_paired_by_their_headers(header, pairs):
    table = Source(f"{header}\n1,1,1,1\n".encode()).table(header_score(), None, 1)
    assert column_pairs(table) == pairs


@pytest.mark.parametrize(
    ("words", "kind"),
    [
        (["OS"], "overall"),
        (["time", "death"], "overall"),
        (["PFSINV"], "progression_free"),
        (["Progression or death"], None),
        (["TTD"], None),
        (["dose", "status"], None),
        (["pfs_days", "death"], None),
    ],
)
def test_a_kind_is_proposed_only_where_the_file_names_it(words, kind):
    assert likely_kind(*words) == kind
