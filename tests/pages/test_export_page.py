"""The Export page: which copy is taken, the team's own text, the house style and the marking."""

import html
import io
import re

import pandas as pd

from elicitation_core.files.snippets import snippets
from shelf_workshop.documents import editions
from shelf_workshop.documents.exports import EXPORTS, download
from shelf_workshop.presentation.marks import plain
from shelf_workshop.widgets.console import redacting
from shelf_workshop.workshop.commands import (
    comparators,
    discussion,
    dossier,
    privacy,
    reporting,
    setup,
)
from shelf_workshop.workshop.questions.comparisons import TrialArm
from shelf_workshop.workshop.words import digest
from tests.house import letterhead, markup


def offered(page):
    """The name and options of each file that the page shows a progress bar for."""
    shown = " ".join(element.proto.body for element in page.test.get("html"))
    return re.findall(r'href="/export/\w+/([^?]+)\?seat=[\w-]+([^"]*)"', html.unescape(shown))


def test_the_report_comes_first_and_every_document_is_offered(meeting, page):
    export = page("recorder", section="export")
    names = [name for name, _ in offered(export)]
    assert names[0] == "report.docx" and set(names) <= EXPORTS.keys()
    elsewhere = {"addendum.docx", "addendum.html", "dossier-and-lessons.docx"}
    assert set(editions.FILES) - set(names) == elsewhere
    assert "downloads are redacted" not in export.text and not export.test.radio


def test_with_confidential_data_every_file_is_of_the_chosen_copy(meeting, page):
    meeting.lead(privacy.mark_confidential(meeting.test, True))
    export = page("recorder", section="export")
    assert {options for _, options in offered(export)} == {"&redacted=1"}
    assert "downloads are redacted" in export.text and "Report as Word, redacted" in export.text
    export.fill("Which copy?", "confidential")
    assert {options for _, options in offered(export)} == {""}
    assert "downloads are confidential" in export.text and "Word, redacted" not in export.text


def test_unanswered_checklist_items_and_gains_that_are_out_of_date_are_listed(meeting, page):
    assert "unanswered" not in page("facilitator", section="export").text
    meeting.until("record").choose_all_models()
    meeting.lead(reporting.answer_checklist_item("A2", "met", "Four specialties."))
    said = page("facilitator", section="export").text
    assert "A3. Conflicts of interest" in said and "A2. " not in said and "out of date" not in said
    assert "R12. " in said.partition("not met, and the report will say so")[2]
    control = TrialArm(trial=meeting.trial, arm="standard")
    meeting.lead(comparators.name_comparator(meeting.trial, control))
    assert "The life-years and gains are out of date." in page("recorder", section="export").text
    meeting.choose_all_models()
    assert "out of date" not in page("recorder", section="export").text
    meeting.lead(comparators.name_comparator(meeting.trial, None))
    assert meeting.session().quantities[0].choices == {}
    assert "out of date" in page("recorder", section="export").text


def test_two_people_editing_the_reports_text_lose_nothing(meeting, page):
    lead, recorder = (page(seat, section="export") for seat in ("facilitator", "recorder"))
    lead.fill("Introduction", "Mine.")
    assert "Save your changes below" in lead.text
    recorder.fill("Introduction", "Theirs.").fill("Discussion", "So.").press("Save the text")
    assert "changed elsewhere" in lead.press("Save the text").text and "Theirs." in lead.text
    assert meeting.state.reporting.commentary.introduction == "Theirs."
    assert page("facilitator", section="export").widget("Introduction").value == "Mine."
    lead.fill("Introduction", "Mine. Theirs.").press("Save the text")
    assert dict(meeting.state.reporting.commentary) == {
        "introduction": "Mine. Theirs.",
        "discussion": "So.",
    }


def test_a_house_style_is_uploaded_and_removed(meeting, page):
    export = page("recorder", section="export")

    def use(content):
        export.test.file_uploader[0].set_value(("house.docx", content, "application/zip"))
        return export.run().press("Use this style").text

    assert "as “house.docx”" not in use(b"Not Word") and not meeting.state.reporting.house_styles
    assert "Word files: as “house.docx”" in use(letterhead("Acme"))
    assert "Word files: the standard design" in export.press("Remove the style for Word").text


def test_a_quantity_can_be_marked_when_its_trial_is(meeting, page):
    export = page("facilitator", section="export").press("Mark")
    export.fill("What is confidential in a marked trial?", True).press("Mark")
    secrecy = meeting.workshop.secrecy(meeting.state.seat("facilitator"))
    assert {meeting.standard, meeting.test} <= secrecy.figures
    assert secrecy.judgements & {meeting.standard, meeting.test} == {meeting.standard}


def test_the_dossiers_text_is_cleared_with_the_records_and_ticks_stay(meeting, page, monkeypatch):
    purpose = "As Dr Oak asked."
    meeting.lead(setup.describe("Veterans", purpose, "", ""))
    meeting.lead(
        dossier.write_item("supporting", "A registry", "It is large.", [["Site"], ["Ely"]])
    )
    meeting.lead(discussion.write_note("prepare", "It was 31%."))
    meeting.lead(privacy.mark_confidential(meeting.test, True))

    def in_dossier():
        seat = meeting.state.seat("recorder")
        found = editions.for_seat("dossier.html", meeting.workshop, seat, redact=True).document
        return [said for said in (purpose, "It is large.", "Ely") if said in plain(repr(found))]

    assert in_dossier() == []
    monkeypatch.setattr(redacting, "SHOWN_PASSAGES", 3)
    export = page("facilitator", section="export").unfold("clearing")
    assert not export.widget("Withhold passage 1").value
    for _ in range(3):
        export.unfold("clearing").widget("Publish the passages").click()
    # The note has a number in it, so it stays out although nobody ticked it.
    assert "leave out 1 passage." in export.unfold("clearing").text
    assert export.widget("Withhold passage 1").value
    assert digest("It was 31%.") not in meeting.state.privacy.public and len(in_dossier()) == 3
    export.widget("Withhold passage 1").uncheck()
    export.unfold("clearing").widget("Publish the passages").click().run()
    assert digest("It was 31%.") in meeting.state.privacy.public
    meeting.lead(privacy.mark_confidential(meeting.standard, True))
    monkeypatch.setattr(redacting, "SHOWN_PASSAGES", 150)
    ticks = page("facilitator", section="export").unfold("clearing").test.checkbox
    assert [tick.value for tick in ticks if tick.label.startswith("Withhold")][-2:] == [False, True]


def test_an_expert_approves_the_report_and_the_record_together(meeting, page):
    meeting.until("record").lead(reporting.send_draft())
    expert = page(meeting.experts[0])
    names = [name for name, _ in offered(expert)]
    assert names == ["report.docx", "report.html", "record.docx", "record.html"]
    expert.press("I approve the report and the record")
    assert meeting.session().approval.approved == 1


def test_the_results_workbook_has_each_results_code_as_text(meeting):
    seat = meeting.until("record").state.seat("recorder")
    content = download("results.xlsx", meeting.workshop, seat, {})[1]
    rows = pd.read_excel(io.BytesIO(content), "Code", engine="calamine").to_numpy()
    assert "<f>" not in markup(content)
    assert [(row[0], row[2], row[-1]) for row in rows] == [
        (findings.quantity.name, software, line)
        for findings in meeting.session().quantities
        for software, line in snippets(findings.result.proposal.distribution).items()
    ]
