import io
import json
import re
import zipfile
from typing import get_args

import docx
import jsonschema
import plotly.graph_objects as go
import pytest
from typer.testing import CliRunner

from shelf_workshop.charts import matplotlib_backend, plotly_backend, survival
from shelf_workshop.charts.spec import Figure, Mark
from shelf_workshop.cli import cli
from shelf_workshop.documents.editions import WRITERS
from shelf_workshop.documents.exports import download
from shelf_workshop.documents.sections.record import record
from shelf_workshop.workshop.commands import agreeing, discussion, judging, panel, setup
from shelf_workshop.workshop.commands import meeting as moves
from shelf_workshop.workshop.meeting.seats import HOST
from shelf_workshop.workshop.service.store import read_session
from tests.generated import EXAMPLE, SCHEMAS, schema_path
from tests.meeting import Related, Seeded, as_html

AWKWARD = "<script>x</script> & $a^{$ 5*3*2"


def test_the_example_is_finished_and_marked_fictional():
    session = read_session(EXAMPLE)
    assert session.fictional
    assert session.finished
    assert all(findings.result for findings in session.quantities)


def test_report_writes_word_with_real_headings_captions_and_figures(tmp_path):
    output = tmp_path / "record.docx"
    assert CliRunner().invoke(cli, ["report", str(EXAMPLE), "-o", str(output)]).exit_code == 0
    document = docx.Document(output)
    styled = [(paragraph.style.name, paragraph.text) for paragraph in document.paragraphs]
    assert [text.split("  ")[1] for style, text in styled if style == "Heading 1"] == [
        "Summary of results",
        "The workshop",
        "The experts",
        "Training",
        "The evidence",
        "Overall survival at 250 days",
        "Comparison with the linear pool",
        "Survival models",
        "Life-years and the treatment effect",
        "The experts' review of the curves",
        "Quality assurance",
        "Methods and software",
        "Appendix: The time taken",
    ]
    captions = [text for style, text in styled if style == "Caption"]
    assert len(captions) == len(document.tables) + len(document.inline_shapes)


def test_report_writes_html_that_loads_nothing(tmp_path):
    output = tmp_path / "record.html"
    assert CliRunner().invoke(cli, ["report", str(EXAMPLE), "-o", str(output)]).exit_code == 0
    page = output.read_text(encoding="utf-8")
    assert "Fictional example" in page
    assert {source[:5] for source in re.findall(r'src="([^"]*)', page)} == {"data:"}
    assert {target[0] for target in re.findall(r'href="([^"]*)', page)} == {"#"}


@pytest.mark.parametrize(
    ("source", "output", "cause"),
    [
        ("missing.json", "r.docx", "cannot be read"),
        (EXAMPLE, "r.pdf", "must end in"),
        (__file__, "r.html", "not valid JSON"),
    ],
)
def test_report_names_what_is_wrong(tmp_path, source, output, cause):
    result = CliRunner().invoke(cli, ["report", str(source), "-o", str(tmp_path / output)])
    assert result.exit_code == 1
    assert cause in result.output


def test_a_folder_a_backup_and_a_session_give_the_same_record(store, meeting, tmp_path):
    meeting.until("record")
    sources = [store.path / meeting.workshop.id]
    for name in ("session.json", "backup-confidential.json"):
        sources.append(tmp_path / name)
        sources[-1].write_bytes(download(name, meeting.workshop, HOST, {})[1])
    assert all(record(read_session(source)) == record(meeting.session()) for source in sources)


def test_there_is_a_record_at_any_moment(store, meeting):
    assert "No quantity" in as_html(store.create("Empty").session(HOST))
    while meeting.state.step.kind != "record":
        assert "Draft" in record(meeting.session()).notices[-1]
        meeting.finish_step()
        assert record(meeting.session()).sections[0].text == "Summary of results"
        meeting.next()


def test_an_untidy_meeting_is_told_in_full(meeting):
    first, second, _, absent = meeting.until("individual").experts
    meeting.lead(panel.mark_absent(absent, "On call"))
    meeting.send(second, judging.decline(meeting.standard, "Not my field"))
    meeting.lead(setup.forgo_scenario(meeting.standard, "Too few events"))
    meeting.until("rio", meeting.standard).propose(meeting.standard, family="skewnormal")
    meeting.send(first, agreeing.respond(meeting.standard, 1, False, "Too narrow"))
    meeting.lead(agreeing.close(meeting.standard, "Out of time"))
    meeting.until("reveal", meeting.test).lead(moves.skip("No longer needed"))
    page = as_html(meeting.session())
    for words in (
        "On call",
        "Not my field",
        "Too few events",
        "Too narrow",
        "Out of time",
        "No longer needed",
        "Skew-normal, truncated to values from 0% to 100%",
        "1 objected; 2 gave no response",
        "No result",
    ):
        assert words in page


def test_users_text_stays_text(meeting):
    meeting.lead(setup.describe(AWKWARD, purpose=f"{AWKWARD}\x00\x0b"))
    meeting.lead(discussion.write_note("prepare", AWKWARD))
    odd = meeting.survival("standard", outcome=AWKWARD)
    meeting.lead(setup.define_quantity(odd, quantity=meeting.standard))
    session = meeting.session()
    assert "<script>" not in as_html(session)
    content = WRITERS[".docx"](record(session))
    assert docx.Document(io.BytesIO(content)).paragraphs[0].text == AWKWARD
    assert b"python-docx" not in zipfile.ZipFile(io.BytesIO(content)).read("docProps/core.xml")
    chart = survival.kaplan_meier(session.quantities[0].evidence, odd)
    assert (
        "&lt;script&gt;" in go.Figure(plotly_backend.figure(chart, 300, 14)).layout.yaxis.title.text
    )
    assert b"$a^{$" in matplotlib_backend.image(Figure.of(chart), "svg")


@pytest.mark.parametrize("name", SCHEMAS)
def test_the_published_schema_is_current(name):
    assert json.loads(schema_path(name).read_text()) == SCHEMAS[name].model_json_schema()


def test_exports_match_their_published_schemas(meeting):
    meeting.until("record")
    session, backup = (
        json.loads(download(name, meeting.workshop, HOST, {})[1])
        for name in ("session.json", "backup-confidential.json")
    )
    entries = [{k: v for k, v in entry.items() if k != "checksum"} for entry in backup["log"]]
    for name, documents in (("session", [session]), ("backup", [backup]), ("log-entry", entries)):
        validator = jsonschema.Draft202012Validator(json.loads(schema_path(name).read_text()))
        assert [error for data in documents for error in validator.iter_errors(data)] == []


def test_the_figures_that_the_example_lacks_can_be_drawn(store):
    """Related quantities, seeds and rounds, each kind of figure once."""
    meetings = Related.in_every_way(store), Seeded.under(store, "Delphi, by survey")
    charts = [chart for m in meetings for chart in charts_in(m.until("record").session())]
    kinds = {tuple(dict.fromkeys(map(type, chart.marks))): chart for chart in charts}
    assert len(kinds) > 5
    assert all(b"<svg" in matplotlib_backend.image(Figure.of(c), "svg") for c in kinds.values())


def charts_in(session):
    figures = (e.content for e in record(session).exhibits if e.kind == "Figure")
    return [panel.chart for figure in figures for panel in figure.panels]


def test_plotly_accepts_every_kind_of_mark():
    charts = charts_in(read_session(EXAMPLE))
    assert {type(mark) for chart in charts for mark in chart.marks} == set(get_args(Mark))
    assert all(go.Figure(plotly_backend.figure(chart, 300, 14)).data for chart in charts)
