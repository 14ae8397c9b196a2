import io
import zipfile
from pathlib import Path

import pandas as pd
import pyreadstat
import pytest
import xlsxwriter

import elicitation_core as ec
from elicitation_core.files.tables import Source, delimited, grid, isolated, table
from elicitation_core.files.trial import Choices, InvalidRowsError, interpret
from elicitation_core.files.trial.characteristics import Wanted
from elicitation_core.files.trial.columns import header_score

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
        (b"PK\x03\x04\x00\x00\x81\x8d\xff", "cannot be read as an Excel workbook"),
        (b"\x00\x01\x81\x8d\xff", "not a CSV"),
        ("time,event,treatment\n", "no patients"),
        (CLEAN.replace("event", "d"), "no “event” column"),
        (CLEAN.replace("4,0", "NA,0"), "line 3 has “NA”"),
        (CLEAN.replace("4,0", "-4,0"), "line 3 has “-4”.*missing or negative"),
        (CLEAN.replace("4,0", "4,"), "line 3 is empty"),
        (CLEAN.replace("4,0", "4,2"), "line 3 has “2”"),
        (CLEAN.replace("1,active", "1,"), "line 4 is empty"),
        (CLEAN.replace("2.5", "2,5"), "Line 2 has 4 cells"),
        (CLEAN.replace("2.5", "2").replace("1200", '"1,200"'), "decimals or thousands"),
        (CLEAN.replace("event", "event_censor"), "either value could mean"),
        ("USUBJID,AVAL,CNSR\n1,2,0\n1,3,1\n", "counted more than once"),
        ("AVAL,CNSR,TRTP,TRTA\n1,0,a,a\n2,0,a,b\n", "could each be the arm column"),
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
    with pytest.raises(ec.InputError, match="several endpoints: “OS” and “PFS”"):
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
    monkeypatch.setattr(table, "MAX_ROWS", 3)
    with pytest.raises(ec.InputError, match="limit of 3 rows"):
        read(CLEAN)


def workbook(**sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        for name, cells in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in cells.items() if isinstance(cells, dict) else enumerate(cells):
                sheet.write_row(number, 0, row)
    return content.getvalue()


HEADER = ["Time", "Status", "Arm"]
CELLS = [
    HEADER,
    [2.5, True, "contrôle"],
    [4, False, "contrôle"],
    [6, 1, "active"],
    [1200, 0, "active"],
]


def test_a_workbook_reads_like_a_csv_file_and_asks_only_between_likely_sheets(read):
    titled = [["Final data cut"], [], *CELLS]
    assert rows(read(workbook(Notes=[["See", "over"]], Empty=[], OS=titled))) == rows(read(CLEAN))
    both = workbook(OS=CELLS, PFS=CELLS[:2])
    with pytest.raises(ec.InputError, match=r"“OS” and “PFS” could each be the sheet"):
        read(both)
    assert rows(read(both, sheet="pfs")) == {"contrôle": [(2.5, 1)]}


def test_a_fault_in_a_workbook_has_the_row_number_that_excel_shows(read):
    with pytest.raises(ec.InputError, match="line 5 has “-1”"):
        read(workbook(OS={2: HEADER, 3: [1, 1, "a"], 4: [-1, 1, "a"]}))


def test_a_transport_file_keeps_its_zeros_and_accents(read, tmp_path):
    frame = pd.read_csv(io.StringIO(CLEAN)).set_axis(["AVAL", "CNSR", "TRTP"], axis=1)
    pyreadstat.write_xport(frame.assign(CNSR=1 - frame["CNSR"]), tmp_path / "adtte.xpt")
    content = (tmp_path / "adtte.xpt").read_bytes()
    assert rows(read(content)) == rows(read(CLEAN))
    with pytest.raises(ec.InputError, match="cannot be read"):
        read(content[:500])


def test_limits_are_measured_before_a_workbook_is_unpacked(read, monkeypatch):
    with pytest.raises(ec.InputError, match="cells"):
        read(workbook(OS={0: HEADER, 400_000: [None] * 16_000 + ["stray"]}))
    monkeypatch.setattr("elicitation_core.files.tables.isolated.MAX_UNPACKED_MEGABYTES", 1)
    content = io.BytesIO(workbook(OS=CELLS))
    with zipfile.ZipFile(content, "a", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("xl/padding.xml", bytes(2**21))
    with pytest.raises(ec.InputError, match="unpacks to more than"):
        read(content.getvalue())


@pytest.mark.parametrize(
    "make",
    [
        lambda: workbook(OS=[HEADER, *[[1, 1, "x" * 32_000]] * 10_000]),
        lambda: workbook(OS={0: HEADER, 3000: [None] * 3000 + ["stray"]}),
        # Twelve sheets, each with a cell in its furthest corner.
        Path(__file__).with_name("far_flung.xls").read_bytes,
    ],
    ids=["repeated text", "far-flung xlsx", "far-flung xls"],
)
def test_a_small_workbook_that_needs_much_memory_is_refused(read, monkeypatch, make):
    monkeypatch.setattr(isolated, "MAX_MEMORY_MEGABYTES", 100)
    with pytest.raises(ec.InputError, match="too much memory"):
        read(make())
    assert rows(read(workbook(OS=CELLS))) == rows(read(CLEAN))


def test_repeated_text_counts_towards_a_workbooks_unpacked_size(read, monkeypatch):
    monkeypatch.setattr(isolated, "MAX_UNPACKED_MEGABYTES", 1)
    with pytest.raises(ec.InputError, match="unpacks to more than"):
        read(workbook(OS=[HEADER, *[[1, 1, "x" * 32_000]] * 100]))


@pytest.mark.parametrize("fate", ["os._exit(134)", "time.sleep(60)"])
def test_a_reader_that_dies_or_hangs_takes_nothing_with_it(read, monkeypatch, tmp_path, fate):
    (worker := tmp_path / "worker.py").write_text(
        f"import os, time; print(os.getpid(), flush=True); {fate}"
    )
    monkeypatch.setattr(isolated, "_WORKER", worker)
    monkeypatch.setattr(isolated, "MAX_SECONDS", 0)
    with pytest.raises(ec.InputError, match="too much memory or time"):
        read(workbook(OS=CELLS))


def test_a_transport_file_is_measured_before_it_is_read(read, monkeypatch, tmp_path):
    pyreadstat.write_xport(pd.DataFrame({"AVAL": range(5000)}), tmp_path / "long.xpt")
    monkeypatch.setattr(table, "MAX_CELLS", 1000)
    with pytest.raises(ec.InputError, match="limit of 1,000 cells"):
        read((tmp_path / "long.xpt").read_bytes())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("," * 200_000, "Line 1 is in a row of more than"),
        (CLEAN + "1,1,a\n" * 60 + ('"\n",' + "," * 2000) * 60, "is in a row of more than"),
        (CLEAN + "\n" * 2000, "rows"),
        (CLEAN + "".join(f"{i},1,a\n" for i in range(600)), "different values"),
    ],
    ids=["long line", "row over many lines", "empty lines", "no repeats"],
)
def test_text_that_would_fill_the_memory_is_refused(read, monkeypatch, content, cause):
    monkeypatch.setattr(delimited, "MAX_LINES", 1000)
    monkeypatch.setattr(grid, "MAX_DISTINCT", 500)
    with pytest.raises(ec.InputError, match=cause):
        read(content)


def interpreted(content, **choices):
    return interpret(Source(content.encode()).table(header_score()), Choices(**choices))


def test_invalid_rows_are_listed_and_dropped_only_when_asked(read):
    content = CLEAN + "-1,1,active\n3,,active\n3,1,NA\n"
    with pytest.raises(InvalidRowsError) as refusal:
        interpreted(content)
    assert refusal.value.rows == [(6, "time", "-1"), (7, "event", ""), (8, "treatment", "NA")]
    assert rows(read(content, drop_invalid=True)) == rows(read(CLEAN))


def test_status_1_and_2_keeps_its_meaning_in_a_subgroup_with_no_deaths(read):
    content = "time,status,site\n2,2,x\n4,1,y\n6,2,x\n8,1,y\n"
    assert ec.kaplan_meier(read(content, arm=False)["All patients"]).at(6).survival == 0.375
    assert read(content, where={"site": "y"})["All patients"].events == 0


def test_characteristics_are_kept_and_identifiers_refused():
    content = "time,event,arm,age,sex,stage,serial,NHS no\n" + "".join(
        f"{i},1,a,{60 + i % 5},{1 + i % 2},{'I' * (1 + i % 3)},{7000 + i},{i % 9}\n"
        for i in range(40)
    )
    with pytest.raises(ec.InputError, match="which of “1” and “2” means male"):
        interpreted(content, keep=Wanted(sex="sex"))
    kept = interpreted(content, keep=Wanted("age", "sex", "2", ("stage",))).characteristics["a"]
    assert {name: cells[1] for name, cells in kept.items()} == {
        "Age": 61,
        "Sex": "male",
        "stage": "II",
    }
    for header in ("serial", "NHS no"):
        with pytest.raises(ec.InputError, match="could identify patients"):
            interpreted(content, keep=Wanted(others=(header,)))
