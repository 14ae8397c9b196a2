"""The report and the record say when a data cut kept longer follow-up from the experts."""

import pytest

from shelf_workshop.documents.sections.dossier import dossier
from shelf_workshop.documents.sections.record import record
from shelf_workshop.documents.sections.report import report
from shelf_workshop.workshop.commands import setup
from shelf_workshop.workshop.privacy.session import Session
from tests.meeting import as_text, text_of

pytestmark = pytest.mark.parametrize("describe", [report, record])
# The veterans' last times are 553 days in the standard arm, and 999 days in the test arm.
CUT = "The facilitator cut the trial data at 150 days. Longer follow-up"
WITHHELD = "existed, but was withheld from the experts"


def redefine(meeting, arm, **changes):
    quantity = getattr(meeting, arm)
    meeting.lead(setup.define_quantity(meeting.survival(arm, **changes), quantity=quantity))


def test_withheld_follow_up_is_reported_without_its_length_and_not_in_the_dossier(
    meeting, describe
):
    meeting.until(meeting.state.first_round.id)
    during = meeting.session()
    assert f"{CUT} {WITHHELD}" in as_text(during, describe)
    view = meeting.view(meeting.experts[0])
    assert "withheld" not in text_of(dossier(view)) + view.model_dump_json()
    text = as_text(meeting.until("record").session(), describe)
    assert f"{CUT} {WITHHELD}" in text and "553 days" not in text and "999 days" not in text


@pytest.mark.parametrize("cut", [None, 553, 600])
def test_nothing_is_said_of_an_arm_whose_cut_removes_nothing(meeting, describe, cut):
    redefine(meeting, "standard", target=700, cut=cut)
    said = [line for line in as_text(meeting.session(), describe).splitlines() if WITHHELD in line]
    assert len(said) == 1 and "(test)" in said[0]


def test_data_that_another_quantity_shows_were_not_withheld(meeting, describe):
    meeting.lead(setup.define_quantity(meeting.survival("standard", target=700, cut=None)))
    meeting.lead(setup.define_quantity(meeting.survival("test", target=700, cut=300)))
    said = [line for line in as_text(meeting.session(), describe).splitlines() if WITHHELD in line]
    assert len(said) == 1 and "cut the trial data at 300 days" in said[0]


def test_a_seeds_cut_is_reported_too(meeting, describe):
    meeting.lead(setup.define_quantity(meeting.survival("test"), quantity=meeting.test, seed=True))
    text = as_text(meeting.session(), describe)
    assert f"{CUT} {WITHHELD}" in text and "999" not in text


def test_an_older_session_claims_only_what_it_holds(meeting, describe):
    older = meeting.session().model_dump_json(exclude={"withheld_follow_up"})
    text = as_text(Session.model_validate_json(older), describe)
    assert "at 150 days, so any longer follow-up was withheld" in text and WITHHELD not in text


def test_data_that_came_with_a_late_question_were_still_withheld_from_earlier_ones(
    meeting, describe
):
    meeting.until("record")
    meeting.lead(setup.define_quantity(meeting.survival("standard", target=700, cut=None)))
    session = meeting.session()
    assert session.withheld_follow_up == {meeting.standard: 150, meeting.test: 150}
    (said,) = (line for line in as_text(session, describe).splitlines() if WITHHELD in line)
    assert "standard" in said and "test" in said
