import pytest

import elicitation_core as ec
from elicitation_core.files import delimited

CLEAN = "time,event,treatment\n2.5,1,contrôle\n4,0,contrôle\n6,1,active\n1200,0,active\n"


@pytest.fixture
def read(tmp_path):
    def read_content(content, **options):
        path = tmp_path / "trial.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return ec.read_survival(path, **options)

    return read_content


def rows(arms):
    return {name: list(zip(arm.time, arm.event, strict=True)) for name, arm in arms.items()}


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", "),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace("1200", '"1,200"'),
        CLEAN.replace("time,event,treatment", " Time (days),STATUS,Arm"),
        CLEAN.replace(",1,", ",TRUE,").replace(",0,", ",false,"),
        CLEAN.replace(",1,", ",2,").replace(",0,", ",1,"),
        CLEAN.replace(",1,", ",1.0,"),
        CLEAN.replace("0,active", "0,Active "),
        "Trial export, final\n\n" + CLEAN.replace("\n6", "\n,,\n6") + "\n\n",
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, content):
    assert rows(read(content)) == {"contrôle": [(2.5, 1), (4, 0)], "active": [(6, 1), (1200, 0)]}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        (b"PK\x03\x04\x00\x00\x81\x8d\xff", "not a CSV"),
        ("time,event,treatment\n", "no patients"),
        (CLEAN.replace("event", "dead"), "no “event” column"),
        (CLEAN.replace("4,0", "NA,0"), "line 3 has “NA”"),
        (CLEAN.replace("4,0", "-4,0"), "line 3 has “-4”.*zero or more"),
        (CLEAN.replace("4,0", "4,"), "line 3 is empty"),
        (CLEAN.replace("4,0", "4,2"), "line 3 has “2”"),
        (CLEAN.replace("1,active", "1,"), "line 4 is empty"),
        (CLEAN.replace("2.5", "2,5"), "Line 2 has 4 cells"),
        (CLEAN.replace("2.5", "2").replace("1200", '"1,200"'), "decimals or thousands"),
        (CLEAN.replace("treatment", "rx"), "“rx” could hold the arms"),
        ("time,event,weight\n1,1,70\n2,0,82\n", "body weight"),
        ("time,event,status\n1,1,0\n2,0,1\n", "could each be the event column"),
    ],
)
def test_a_doubtful_file_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(ec.InputError, match=cause):
        read(content)


def test_an_adam_file_needs_its_endpoint_chosen(read):
    adtte = "PARAMCD,AVAL,CNSR,TRTP\nOS,2,0,A\nOS,4,1,A\nOS,6,0,A\nOS,8,2,A\nPFS,1,0,A\n"
    with pytest.raises(ec.InputError, match="several endpoints: OS and PFS"):
        read(adtte)
    arm = read(adtte, where={"PARAMCD": "OS"})["A"]
    assert (arm.events, ec.kaplan_meier(arm).at(6).survival) == (2, 0.375)


def test_other_headers_and_codes_can_be_named(read):
    arms = read(
        "t,d,treat,w\n1,9,x,2\n2,7,x,3\n",
        time="t",
        event="d",
        arm="treat",
        weight="w",
        event_value=7,
    )
    assert rows(arms) == {"x": [(1, 0), (2, 1)]}
    assert list(arms["x"].weight) == [2, 3]


def test_a_file_past_the_row_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(delimited, "MAX_ROWS", 3)
    with pytest.raises(ec.InputError, match="limit of 3 rows"):
        read(CLEAN)
