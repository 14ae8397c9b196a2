"""The report, the record and the slides of an eight-quantity appraisal."""

import re
from collections import Counter

import numpy as np
import pytest

from shelf_workshop.charts.spec import Line
from shelf_workshop.demo.colon import CONTROL, FEW, MANY, TREATED
from shelf_workshop.documents.document import Heading
from shelf_workshop.documents.sections.record import record
from shelf_workshop.documents.sections.report import report
from shelf_workshop.documents.sections.slides import slides
from shelf_workshop.documents.writers import word
from shelf_workshop.workshop.commands import judging, reporting
from shelf_workshop.workshop.meeting.seats import HOST
from tests.appraisal import WHY
from tests.meeting import NAMES, Related, Seeded, as_text
from tests.office import through_libreoffice


def test_the_report_has_at_most_15_pages_and_the_record_60(concluded, tmp_path):
    files = {f"{d.__name__}.docx": word.write(d(concluded[0])) for d in (report, record)}
    pdfs = through_libreoffice(files, tmp_path, "pdf")
    short, whole = (len(re.findall(rb"/Type\s*/Page\b", pdf.read_bytes())) for pdf in pdfs)
    assert 5 < short <= 15
    assert short < whole <= 60


def test_the_report_is_in_the_order_that_an_assessor_reads(appraisal):
    appraisal.send("recorder", reporting.write_report("Why.\n\nAnd how.", "So what."))
    document = report(appraisal.session())
    assert [heading.text for heading in document.sections] == [
        "Summary",
        "Introduction",
        "Methods",
        "Overall survival at 7 years",
        "Recurrence-free survival at 7 years",
        "Survival models",
        "Life-years and the treatment effect",
        "The experts' review of the curves",
        "Discussion",
        "Limitations",
        "Departures from the protocol",
        "Quality assurance",
    ]
    assert [b.text for b in document.blocks if isinstance(b, Heading) and b.number[:2] == "4."] == [
        "The hazard after the end of follow-up",
        "Individual judgements",
        "Disagreements and their resolution",
    ]
    assert "Why.\nAnd how.\n" in as_text(appraisal.session(), report)


def test_the_summary_has_each_elicited_value_and_the_base_case_that_passes_through_it(concluded):
    session = concluded[0]
    table, _, figure = report(session).exhibits[:3]
    for findings, row in zip(session.quantities, table.content.rows, strict=True):
        rio = findings.result.proposal.distribution
        low, median, high = (f"{value:.1%}" for value in rio.ppf([0.05, 0.5, 0.95]))
        assert row[:3] == [findings.quantity.survival.group, median, f"{low} to {high}"]
    assert [p.title for p in figure.content.panels] == [
        f"{endpoint} survival, {subgroup}"
        for endpoint in ("Overall", "Recurrence-free")
        for subgroup in (FEW, MANY)
    ]
    lines = {m.name: m for m in figure.content.panels[0].chart.marks if isinstance(m, Line)}
    for arm, row in zip((CONTROL, TREATED), table.content.rows, strict=False):
        assert f"{np.interp(7, lines[arm].x, lines[arm].y):.1f}%" == row[1]


@pytest.mark.parametrize("describe", [report, record, slides])
def test_no_two_exhibits_have_one_caption(concluded, describe):
    captions = Counter((e.kind, e.caption) for e in describe(concluded[0]).exhibits)
    assert [caption for caption, n in captions.items() if n > 1] == []


def test_the_report_says_why_a_mean_differs_between_its_tables(concluded):
    said = as_text(concluded[0], report)
    capped = f"Capping at overall survival reduced the mean with {CONTROL} from (\\S+) to (\\S+)"
    before, after = re.search(capped, said).groups()
    assert f" | {after} (" in said and f" | {before} (" in as_text(concluded[0])


def test_the_limitations_give_the_range_of_the_gain_and_the_methods_the_life_table(concluded):
    session = concluded[0]
    scenarios = session.results.comparisons[0].scenarios
    gains = [each.gain.deterministic[0] for each in scenarios if each.kind == "models"]
    said = as_text(session, report)
    assert f"ranged from {min(gains):.2f} to {max(gains):.2f} years in the calibrated" in said
    assert (
        said.count("An invented life table") == as_text(session, slides).count("An invented") == 1
    )


def test_what_is_common_is_said_once(concluded):
    said = as_text(concluded[0])
    assert said.count("An invented life table") == 1
    assert said.count("Called to the ward.") == 1
    assert "The meeting continued while one expert was absent. This happened twice." in said
    # Once for each endpoint, though it was given for each of four quantities.
    assert said.count(WHY) == as_text(concluded[0], report).count(WHY) == 2
    assert "No judgement changed in round 2. Five experts kept an earlier answer." in said
    assert "rbeta(" not in said


def test_the_record_still_has_every_answer_and_every_model(concluded):
    session = concluded[0]
    said = as_text(session)
    for findings in session.quantities:
        for who, history in findings.answers.items():
            for answer in history.versions:
                assert " | ".join([who, *answer.statement.cells(findings.quantity.scale)]) in said
                assert f"Expert {who}: {answer.rationale}" in said
        appraisal = findings.choices[0].appraisal
        for name, candidate in appraisal.candidates.items():
            assert f"{appraisal.label(name)} | {candidate.model(name).aic:,.1f} | " in said


def test_departures_that_differ_only_in_their_quantity_are_one_sentence(meeting):
    meeting.until("individual").answer_everything()
    for quantity in meeting.state.order:
        meeting.lead(judging.send_back(meeting.experts[0], quantity, "Alive, not dead."))
    both = "“Alive at 250 days (standard)” and “Alive at 250 days (test)”"
    assert f"An answer for {both} was sent back for correction. | " in as_text(
        meeting.session(), report
    )


def test_there_is_a_report_and_a_deck_at_any_moment_and_under_any_protocol(store, meeting):
    assert "No quantity" in as_text(store.create("Empty").session(HOST), report)
    while meeting.state.step.kind != "record":
        for describe in (report, slides):
            assert "Draft" in describe(meeting.session()).notices[-1]
        meeting.finish_step()
        meeting.next()
    assert "No survival model has been chosen for any quantity." in as_text(
        meeting.session(), report
    )
    assert NAMES[0] in as_text(meeting.session(), slides)
    related, seeded = Related.in_every_way(store), Seeded.under(store, "IDEA")
    for describe in (report, slides):
        assert "The median of “Derived” was" in as_text(related.until("record").session(), describe)
        assert "The experts' scores." in as_text(seeded.until("record").session(), describe)
