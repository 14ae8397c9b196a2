"""Every kind of relation, set up and judged through the pages."""

import pytest

from shelf_workshop.workshop.commands import setup
from shelf_workshop.workshop.questions.scales import PROPORTION
from tests.meeting import Related
from tests.workshop.test_shares import Whole


def add(lead, kind, fields):
    lead.fill("Add a relation", kind)
    for label, value in fields.items():
        lead.fill(label, value)
    return lead.press("Add the relation")


def test_each_kind_can_be_set_up(meeting, page):
    for name in ("Third", "Fourth"):
        meeting.lead(setup.define_quantity(PROPORTION, name, "Defined."))
    lead = page("facilitator", section="setup", setup="quantities")
    add(
        lead,
        "derived",
        {"Name": "Gain", "Symbol 1": "old", "Formula": "b - olde", "The result is": True},
    )
    assert "“olde” is not one of the symbols" in lead.text
    lead.fill("Formula", "b / (old + b)").press("Add the relation")
    for kind, fields in {
        "hundred": {"Categories": "Alive = old\n\nOthers = (1 - old) * b"},
        "correlated": {"Quantity 1": True, "Quantity 2": True},
        "shares": {"Quantity 3": True, "Quantity 4": True},
        "cases": {"Supposing 3": "Funded", "Supposing 4": "Not"},
        "along": {"The quantity that": meeting.test, "Supposing 3": "20", "Supposing 4": "10"},
    }.items():
        add(lead, kind, {"Name": kind, **fields})
    add(lead, "series", {"The first time": meeting.standard, "Later times": "400 800"})
    assert len(meeting.state.relations) == 7
    assert meeting.relation("along").points == (0.1, 0.2)
    assert [q.survival.given for q in meeting.state.quantities[-2:]] == [250, 400]


class TestInAMeeting:
    @pytest.fixture
    def meeting(self, store):
        return Related.in_every_way(store).until("individual")

    def test_an_expert_goes_through_each_and_is_offered_the_nearest_coherent_set(
        self, meeting, page
    ):
        meeting.answer_everything()
        expert, agree = page(meeting.experts[0]), "That matches"
        expert.fill("Chance 1", "90").fill("Chance 2", "90").fill("Chance 3", "20")
        assert "must be above 80% and below 100%, not 20%" in expert.text
        assert "add up to" in expert.press("Use the nearest").press(agree).text
        assert "affects it most is “P1”" in expert.press(agree).text
        assert "Everyone else74" in expert.press(agree).text
        expert.press(agree).fill("Chance 1", "30").fill("Chance 2", "60")
        assert "add up to 90%, not 100%" in expert.press(agree).text
        assert "Your answers are in" in expert.fill("Chance 2", "70").press(agree).press(agree).text
        expert.press("Change these answers", 1).fill("Chance 1", "40").fill("Chance 2", "60")
        expert.press(agree)
        assert meeting.view(meeting.experts[0]).me.reflections[meeting.relation("cases").id] == (
            0.4,
            0.6,
        )

    def test_every_seat_follows_each_to_its_acceptance(self, meeting, page):
        meeting.until("relate", meeting.relation("correlated").id)
        lead, others = page("facilitator"), [page("screen"), page(meeting.experts[0])]
        while name := meeting.state.step.relation:
            for number, value in enumerate(values := meeting.values_for(name), 1):
                lead.fill(f"Chance {number}", f"{100 * value:.0f}")
            if values:
                lead.press("Show this to the group")
            assert all(other.run().test.get("plotly_chart") for other in others)
            lead.press("The group accepts").press("Next")
        assert all(related.accepted for related in meeting.session().relations)


class TestSharesFarFromAWhole:
    @pytest.fixture
    def meeting(self, store):
        whole = Whole.of(store, (12, 15, 17))
        return whole.until("relate", whole.relation("shares").id)

    def test_the_console_says_why_they_cannot_be_accepted_and_what_to_do(self, page):
        lead = page("facilitator")
        assert lead.widget("The group accepts").disabled
        assert "more than 10 points out" in lead.text and "reopen a share" in lead.text
