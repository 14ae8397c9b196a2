"""One upload is a trial, and the page asks only what its file leaves undecided."""

import pytest

import elicitation_core as ec
from shelf_workshop.demo import colon
from shelf_workshop.files.trials import likely_kind
from tests.files.test_trial import workbook
from tests.files.test_trial_layouts import SUMMED, stacked
from tests.pages.test_reading_files import opened  # noqa: F401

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
ONE, OS, PFS = "All patients", "Overall survival", "Progression-free survival"
NO_ARM, WHOLE, NAMED = "None: all patients form one arm", "No subgroups", "Go on"
OTHER, LEAVE_OUT = "Something else…", "Leave these rows out"
OWN_ENTRY = "Each time is measured from the patient's own entry"


@pytest.fixture
def upload(opened):  # noqa: F811
    return lambda file: opened("data", "Patient-level", file)


def added(meeting, reading):
    """Confirm the upload, and return {(endpoint and subgroup): {arm: patients}}."""
    before = set(meeting.state.datasets)
    reading.press("Use these data")
    return {
        facts.part: {arm.name: meeting.state.data[digest].arm(arm.name) for arm in facts.arms}
        for digest, facts in meeting.state.datasets.items()
        if digest not in before
    }


@pytest.mark.parametrize(
    ("file", "answers", "arm", "patients", "time", "survival"),
    [
        ("event_key.csv", ["“1”", OS, "days", NAMED], "A", 6, 9, 0.4167),
        ("cnsr_is_event.csv", ["“1”", OS, "years"], ONE, 14, 2, 0.3571),
        ("two_endpoints.csv", [PFS, "months"], ONE, 16, 15, 0.3125),
        ("repeated_id.csv", ["“etype”", "Leave it out", OS, "days", NAMED], "A", 4, 9, 0.5),
        ("counts.csv", ["“count”", OS, "days", NAMED], "A", 60, 2, 0.75),
        ("delayed_entry.csv", [OWN_ENTRY, "days"], ONE, 6, 8, 0.6667),
        ("arm_unknown.csv", ["“strata”", OS, "days"], "Drug", 2, 5, 0.5),
        ("patient_as_header.csv", [NO_ARM, WHOLE], ONE, 4, 9, 0.5),
        ("hash_lines.txt", [], ONE, 3, 7, 0.6667),
        ("row_names.txt", [OS, "days", NAMED], "1", 4, 4.5, 0.375),
        ("trial.dta", [OS, "days", NAMED], "A", 5, 11, 0.2667),
        (
            "dates.csv",
            ["It lies between two dates", "“randomised”", "“last_seen”", NAMED],
            "A",
            4,
            200,
            0.375,
        ),
        ("cdiscpilot01_adtte.xpt", [OS, "days", WHOLE], "Placebo", 86, 100, 0.6575),
        ("cdiscpilot01_adtte.csv", [OS, "days", WHOLE], "Placebo", 86, 100, 0.6575),
        ("adtteeff.sas7bdat", [OS, "days", WHOLE], "Xanomeline High Dose", 84, 100, 0.2426),
        ("maicplus_weighted.csv", [OS, NAMED], "A", 500, 365, 0.5159),
        (
            "r_survival_lung.csv",
            [OTHER, "“sex”", "“1”", OS, "days", WHOLE, NAMED],
            "1",
            138,
            365,
            0.3361,
        ),
        (
            "r_colon.csv",
            ["“etype”", "“rx”", "“1.0”", "Leave it out", OS, "days", WHOLE],
            "Lev+5FU",
            304,
            1825,
            0.634,
        ),
        (
            "melanom.txt",
            [["“1”", "“3”"], NO_ARM, "Do not use this column", OS, WHOLE],
            ONE,
            205,
            1825,
            0.7323,
        ),
        ("summit_clinical_patient.txt", [["“deceased”"], NO_ARM, WHOLE], ONE, 25, 5, 1),
    ],
)
def test_a_file_is_read_by_answering(meeting, upload, file, answers, arm, patients, time, survival):
    reading = upload(file)
    for answer in answers:
        assert not reading.offers("Use these data")
        reading.answers(answer)
    parts = added(meeting, reading)
    found = parts.get(PFS, parts[OS])[arm]
    assert (len(found), round(ec.kaplan_meier(found).at(time).survival, 4)) == (patients, survival)


def test_the_myeloma_data_are_not_used_unasked(upload):
    reading = upload("r_myeloma.csv").answers(NO_ARM)
    assert "Delayed entry is not supported" in reading.text
    assert not reading.offers("Use these data")


def test_pairs_of_columns_are_endpoints_with_nothing_to_choose_but_subgroups(meeting, upload):
    reading = upload(colon.FILE.read_bytes())
    assert (
        "overall survival and recurrence-free survival for 619 patients in 2 arms" in reading.text
    )
    parts = added(meeting, reading.answers("“nodes”"))
    assert len(parts) == 6
    # From R's survival package.
    overall = parts[OS]["observation"]
    assert (overall.events, round(ec.kaplan_meier(overall).at(1825).survival, 4)) == (168, 0.5257)
    many = parts["Recurrence-free survival, over 4 positive nodes"]
    assert [len(arm) for arm in many.values()] == [87, 79]


def test_rows_of_adam_are_endpoints_and_a_missing_value_is_in_no_subgroup(meeting, upload):
    reading = upload(ADTTE)
    assert "What is the endpoint “TTD” in “PARAMCD”?" in reading.text
    parts = added(meeting, reading.answers("Leave it out", "“ECOG”", NAMED))
    assert ec.kaplan_meier(parts[OS]["Drug"]).at(6).survival == pytest.approx(0.375)
    assert list(parts[f"{PFS}, ECOG: 0"]["Drug"].time) == [1, 5]
    assert list(parts[f"{OS}, ECOG: 1"]["Drug"].time) == [4]


def test_an_endpoint_of_another_kind_must_be_named(meeting, upload):
    reading = upload(b"time (days),event\n1,1\n2,0\n").answers("Another endpoint", NAMED)
    assert "Please fill in both fields" in reading.text
    reading.choose({"Name": "Time to fracture", "Until the event": "free of fracture"})
    assert list(added(meeting, reading.answers(NAMED))) == ["Time to fracture"]


def test_endpoints_in_different_units_are_stored_in_one(meeting, upload):
    parts = added(meeting, upload(b"os_weeks,os_event,pfs_days,pfs_event\n2,1,7,1\n4,0,21,1\n"))
    assert list(parts[PFS][ONE].time) == pytest.approx([1, 3])


def test_a_question_about_every_endpoint_is_asked_once_and_a_flag_has_two_sides(meeting, upload):
    rows = ["1,1,2,1,Y,Y", "3,1,4,0,Y,", "5,1,6,1,N,Y", "7,0,8,1,Y,"]
    content = "\n".join(["pfs_days,pfs_event,os_days,os_event,ITTFL,PDL1FL", *rows]).encode()
    reading = upload(content).answers(NO_ARM, "Keep those in “ITTFL”", "“PDL1FL”", NAMED)
    times = {part: list(arms[ONE].time) for part, arms in added(meeting, reading).items()}
    assert times[f"{OS}, PDL1FL: Y"] == [2]
    assert times[f"{PFS}, PDL1FL: blank"] == [3, 7]


def test_rows_are_left_out_of_each_endpoint_only_when_the_user_says_so(upload):
    reading = upload(b"os_days,os_event,pfs_days,pfs_event\n,1,7,1\n4,0,,1\n5,1,3,1\n")
    assert not reading.answers(LEAVE_OUT).offers("Use these data")
    assert reading.answers(LEAVE_OUT).offers("Use these data")


def test_a_sheet_header_and_columns_can_all_be_corrected(meeting, upload):
    cells = [["Made", "by hand"], [3, "x"], [5, "y"], [-1, "y"]]
    reading = upload(workbook(Notes=[["a", "b"]], Data=cells)).answers("“Data”")
    reading.change("Header").answers("There is no header", "“Column 1”", "“Column 2”", "“x”")
    assert "line 4 has “-1”" in reading.text
    arm = added(meeting, reading.answers(LEAVE_OUT, OS, "days"))[OS][ONE]
    assert (list(arm.time), list(arm.event)) == ([3, 5], [True, False])


def test_an_answer_lapses_when_its_question_changes(upload):
    reading = upload(b"os_days,os_event,arm,site\n-1,1,ab,x\n2,1,ab,x\n-3,1,ab,y\n4,1,ab,y\n")
    reading.change("Filter").answers("“site”", ["“x”"], LEAVE_OUT)
    assert reading.offers("Use these data")
    assert not reading.change("Values of").answers(["“x”", "“y”"]).offers("Use these data")


def test_a_file_that_cannot_be_read_as_it_stands_is_no_dead_end(meeting, upload):
    reading = upload(b"os_days,os_event,age\n1,1,>89\n2,0,70\n")
    assert "line 2 has “>89”" in reading.text
    assert list(added(meeting, reading.change("Age").answers("None"))) == [OS]
    assert "no patients" in reading.upload("Patient-level", b"time,event\n").text
    reading.press("Use another file").upload("Patient-level", b"time,event\n0,1\n0,0\n")
    assert "Every time is zero" in reading.text


def test_overlapping_subgroups_cannot_be_added_up_and_new_names_show_at_once(meeting, upload):
    reading = upload(stacked("population", SUMMED).encode())
    total = "“0” as all patients, and the others as subgroups"
    assert reading.widget("Your answer").options == [total, "Only “0”", "Only “1”", "Only “2”"]
    assert "50" not in reading.answers("Only “1”").text
    reading.press("Back").answers(total, OS, "weeks").choose({"Arm 1": "Drug", "Arm 2": "drug"})
    assert "Give each arm a different name" in reading.answers(NAMED).text
    reading.choose({"Arm 2": "Placebo"})
    assert "What should the arms be called?" in reading.text
    assert "Drug3030" in reading.text and "Placebo, population: 21111" in reading.text
    (chart,) = reading.tab.test.get("plotly_chart")
    assert '"Placebo"' in chart.proto.spec
    parts = added(meeting, reading.answers(NAMED).choose({"Subgroup 1": "Poor"}).answers(NAMED))
    assert {part: len(arms["Drug"]) for part, arms in parts.items()} == {
        OS: 30,
        f"{OS}, Poor": 20,
        f"{OS}, population: 2": 10,
    }


@pytest.mark.parametrize(
    "header", ["![a](http://x)", "5*3*2", "www.x.org", ":red[x]", "_x_", "a -> b"]
)
def test_a_files_words_never_become_markdown(upload, header):
    reading = upload(f"time,event,{header}\n1,1,a\n2,0,b\n3,0,b\n".encode())
    assert not reading.tab.test.pills
    assert f"“{header}”" in reading.widget("Your answer").options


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
