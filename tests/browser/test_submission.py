"""From an accepted RIO to a chosen model, exported curves and an approved record."""

import docx
import numpy as np
from scipy import stats

from shelf_workshop.workshop.service.store import SeatHolder, Store
from tests.browser.harness import tables_by_caption
from tests.documents.spreadsheets import Book
from tests.meeting import Meeting

STANDARD = "Alive at 250 days (standard)"


def test_from_rio_to_a_model_its_curves_and_an_approved_record(start_server, open_tab, tmp_path):
    store = Store(tmp_path / "sessions")
    meeting = Meeting.prepared(store).until("record")
    rio = meeting.session().quantities[0].result.proposal.distribution
    seats = [meeting.state.seat(seat) for seat in ("facilitator", meeting.experts[0])]
    tokens = [store.token(SeatHolder(meeting.workshop, seat)) for seat in seats]
    store.close()
    server = start_server()
    lead = open_tab(f"{server.url}/join/{tokens[0]}", "facilitator")
    expert = open_tab(f"{server.url}/join/{tokens[1]}", "expert", 360, 740)

    lead.press("Choose the survival models")
    lead.fill("Time horizon", 1825)
    lead.sees("No gain or hazard ratio can be given", "Mean survival with standard")
    lead.photograph("no-comparator")
    lead.click("standard")
    lead.sees("Gain with test versus standard")
    lead.select("Exclude a model, or carry one forward", "Exponential")
    lead.select("Decision on Exponential in arm 1", "Exclude: shape of the hazard")
    lead.press("Record this choice")
    lead.sees("why Exponential is excluded")
    lead.fill("Why Exponential is excluded in arm 1", "Nobody expects a constant hazard.")
    lead.press("Record this choice")
    lead.sees("This choice is in the record")
    lead.photograph("choice")
    lead.click("One curve as CSV")
    lead.fill("Cycle length", 10)
    lead.select("Unit of the cycle", "days")
    lead.photograph("curves")
    header, *curves = np.loadtxt(lead.download("Curves as CSV"), delimiter=",", dtype=str)
    at_target = np.array(curves, float)[:, list(header).index("250")]
    assert stats.kstest(at_target, rio.cdf).statistic < 0.02
    lead.press("Go on to the workbook")
    lead.sees("What the workbook contains")
    lead.fill("Number of draws", 4000)
    lead.photograph("workbook")
    with lead.page.expect_download(timeout=60_000) as download:
        lead.link("Workbook as Excel").click()
        lead.sees("Preparing your file")
    assert Book(download.value.path().read_bytes()).said("Draws") == "4,000"
    lead.does_not_see("Preparing your file")
    lead.click("For Bayesian tools")
    lead.sees("for the expertsurv R package only")

    lead.click("Checklist")
    lead.press("Answer")
    lead.click("Met")
    lead.fill("Reasons for your answer", "Nobody was asked about the trial.")
    lead.press("Save")
    lead.photograph("checklist")
    lead.click("Export")
    assert not expert.has_received("Weibull")
    lead.press("Open the draft for approval")
    expert.click("Read the record here")
    expert.sees("Nobody expects a constant hazard.")
    expert.click("Read the record here")
    expert.press("I approve the report and the record")
    expert.photograph("approved")
    lead.sees("Approves this version")
    lead.photograph("export")

    document = docx.Document(lead.download("Record as Word"))
    tables = tables_by_caption(document)
    what = "Fit to the trial data, and the decision on each model"
    decisions = tables[f"{what}: Survival, by arm.", "standard"]
    assert {row[0]: row[-1] for row in decisions}["Exponential"].startswith("Excluded at step 2")
    assert tables["The recommendations of TSD 26, section 6.1."][4][2:4] == ("Met", "Facilitator")
    assert any("experts approved the report" in paragraph.text for paragraph in document.paragraphs)
