"""`shelf-workshop report` writes every document, and refuses what makes no sense."""

import os
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from shelf_workshop.cli import cli
from shelf_workshop.documents import economic_workbook, editions, house_styles
from shelf_workshop.documents.exports import download
from shelf_workshop.workshop.commands import dossier, later_cuts, privacy
from shelf_workshop.workshop.meeting.later_cuts import OnCut
from shelf_workshop.workshop.meeting.seats import HOST
from shelf_workshop.workshop.service.store import Store
from tests.documents.spreadsheets import Book
from tests.forms import cells
from tests.house import BODY, deck, letterhead, markup
from tests.meeting import Meeting
from tests.server import SOURCES


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    store = Store(folder / "sessions")
    m = Meeting.prepared(store).until("record")
    note = dossier.Upload("note.txt", b"Observed.")
    m.lead(dossier.write_item("supporting", "A file", "", (), note, observed_only=True))
    m.lead(later_cuts.lift_cut(next(iter(m.state.datasets.values())).trial_id))
    m.choose_models(m.standard, 400)
    m.choose_models(m.test, 1500, OnCut(next(iter(m.state.later_cuts)), True))
    m.lead(privacy.mark_confidential(m.test, True))
    m.lead(house_styles.adopt("stored.docx", letterhead("Stored")))
    (folder / "backup.json").write_text(m.workshop.backup(HOST).model_dump_json(), encoding="utf-8")
    (folder / "session.json").write_text(m.session().model_dump_json(), encoding="utf-8")
    (folder / "house.docx").write_bytes(letterhead("Given"))
    (folder / "house.pptx").write_bytes(deck("Given"))
    (folder / "bad.pptx").write_bytes(b"Not slides")
    yield folder, m
    store.close()


@pytest.fixture
def report(saved, monkeypatch):
    folder, meeting = saved
    monkeypatch.chdir(folder)

    def run(words):
        words = words.replace("FOLDER", f"sessions/{meeting.workshop.id}")
        return CliRunner().invoke(cli, ["report", *words.split()])

    return run


@pytest.fixture
def written(monkeypatch):
    """Each document and template that a writer is given. Nothing is drawn."""
    found = []

    def write(document, progress, template=None):
        found.append((document, template))
        return b"Drawn"

    for suffix in editions.WRITERS:
        monkeypatch.setitem(editions.WRITERS, suffix, write)
    return found


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("FOLDER -o out.docx", "record.docx"),
        ("backup.json -o out.DOCX --short --redacted", "report.docx"),
        ("session.json -o out.html --short", "report.html"),
        ("session.json -o out.pptx --redacted", "slides.pptx"),
        ("session.json -o out.zip", "figures.zip"),
        ("backup.json -o out.pptx --dossier", "dossier.pptx"),
        ("FOLDER -o out.docx --dossier --redacted", "dossier.docx"),
        ("FOLDER -o out.docx --addendum 1", "addendum.docx"),
    ],
)
def test_the_command_writes_what_the_console_offers(saved, report, written, words, name):
    folder, meeting = saved
    result, redact = report(words), "--redacted" in words
    assert result.exit_code == 0, result.output
    assert ("It contains confidential data" in result.output) != redact
    assert (folder / words.split()[2]).read_bytes() == b"Drawn"
    options = {"redacted": "1" if redact else "", "cut": next(iter(meeting.state.later_cuts))}
    own_name, _ = download(name, meeting.workshop, meeting.state.seat("recorder"), options)
    assert own_name.startswith("redacted-" if redact else "confidential-")
    assert written[0] == written[1]


@pytest.mark.parametrize("words", ["FOLDER", "backup.json", "FOLDER --addendum 1"])
def test_the_command_writes_the_workbook_that_the_console_offers(saved, report, words):
    folder, meeting = saved
    result = report(f"{words} -o model.XLSX")
    assert result.exit_code == 0, result.output
    assert "It contains confidential data." in result.output and "--redacted" not in result.output
    options = {"cut": next(iter(meeting.state.later_cuts))} if "--addendum" in words else {}
    _, offered = download(
        "workbook.xlsx", meeting.workshop, meeting.state.seat("recorder"), options
    )
    content = (folder / "model.XLSX").read_bytes()
    assert cells(content) == cells(offered)
    assert "Confidential" in Book(content).said("Notice")
    assert Book(content).said("Data").startswith("Later cut 1") == bool(options)


def test_a_workbook_that_cannot_be_made_leaves_the_last_one_alone(
    saved, report, meeting, store, monkeypatch
):
    (last := saved[0] / "last.xlsx").write_bytes(b"The last one")
    monkeypatch.setattr(economic_workbook, "MAX_CYCLE_ROWS", 10)
    for source, why in (
        ([str(store.path / meeting.workshop.id)], "Record a choice of models"),
        (["backup.json", "--addendum", "2"], "no later cut 2"),
        (["backup.json"], "download the workbook from the console"),
    ):
        result = CliRunner().invoke(cli, ["report", *source, "-o", "last.xlsx"])
        assert result.exit_code == 1 and why in result.output
    assert last.read_bytes() == b"The last one"


def test_a_given_style_takes_the_place_of_the_stored_one(report, written):
    for words in ("FOLDER", "FOLDER --template house.docx", "session.json"):
        report(f"{words} -o out.docx --short")
    report("FOLDER -o out.pptx --template house.pptx")
    stored, given, none, slides = (template and markup(template) for _, template in written)
    assert "Stored" in stored and "Given" in given and "Given" in slides and none is None
    assert BODY not in given + slides


@pytest.mark.parametrize(
    ("words", "why"),
    [
        ("-o no.pdf", "must end in .docx, .html, .pptx, .zip or .xlsx"),
        ("-o no.xlsx", "session.json does not contain the patient-level data"),
        ("-o no.xlsx --redacted", "The workbook has no redacted copy"),
        ("-o no.xlsx --short", "workbook, which does not take --short."),
        ("-o no.xlsx --dossier --template house.docx", "does not take --dossier or --template."),
        ("-o no.pptx --short", "The report cannot be written as .pptx"),
        ("-o no.zip --dossier", "End the output's name in .docx, .html or .pptx"),
        ("-o no.pptx --addendum 1", "The addendum cannot be written as .pptx"),
        ("-o no.docx --short --dossier", "both the report and the dossier"),
        ("-o no.docx --dossier", "Give a backup or the workshop's folder"),
        ("-o no.html --template house.docx", "for .docx files, not .html"),
        ("-o no.docx --template house.pptx", "for .pptx files, not .docx"),
        ("-o no.docx --template session.json", "cannot be a house style"),
        ("-o no.docx --template absent.docx", "absent.docx cannot be read"),
        ("-o no.pptx --template bad.pptx", "not a PowerPoint file"),
        ("-o house.docx --template house.docx", "overwrite the house style"),
    ],
)
def test_a_combination_that_makes_no_sense_is_refused(saved, report, words, why):
    result = report(f"session.json {words}")
    assert result.exit_code == 1 and why in result.output
    assert not list(saved[0].glob("no.*"))


def test_the_help_loads_no_heavy_library():
    script = (
        "import sys; from shelf_workshop.cli import cli; "
        "cli(['report', '--help'], standalone_mode=False); "
        "print({'numpy', 'docx', 'pptx', 'streamlit'} & set(sys.modules))"
    )
    environment = {**os.environ, "PYTHONPATH": SOURCES}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment)
    assert b"short" in printed and printed.strip().endswith(b"set()")


def test_the_command_loads_no_library_that_only_one_format_needs():
    code = (
        "import sys, shelf_workshop.documents.report_command\n"
        "print({'matplotlib', 'pandas', 'docx', 'pptx'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
