"""CheckMate 025, from NICE's workbook to the gain, with the comparator second in the file."""

import re

import pytest
from playwright.sync_api import expect

from elicitation_core.survival.population import Summary
from shelf_workshop.workshop.commands import data, setup
from shelf_workshop.workshop.questions.quantities import Survival
from shelf_workshop.workshop.service.store import SeatHolder, Store
from shelf_workshop.workshop.state import progress
from tests.appraisal import LIFE_TABLE
from tests.browser.renal import CHECKMATE_025, upload_trial
from tests.meeting import NAMES, Meeting

# RIO's 5th, 50th and 95th percentiles, in percent: overall survival at 10 years, and
# progression-free survival at 5.
RIO = {
    ("overall", "nivolumab"): (5.4, 11.7, 21.0),
    ("overall", "everolimus"): (1.7, 5.0, 11.0),
    ("progression_free", "nivolumab"): (2.6, 5.5, 9.8),
    ("progression_free", "everolimus"): (0.08, 0.55, 1.85),
}
TALLEST = 2200


class Renal(Meeting):
    def hold(self):
        """Play the meeting on the uploaded trial, cut at two and a half years."""
        self.lead(data.set_life_table(LIFE_TABLE))
        self.lead(data.give_cohort(self.trial, Summary(mean_age=62, age_sd=10, male_share=0.75)))
        for facts in self.state.datasets.values():
            times = {"target": 10 if facts.endpoint.kind == "overall" else 5, "cut": 2.5}
            for arm in facts.arm_names:
                asked = Survival(dataset=facts.digest, arm=arm, time_unit="years", **times)
                self.lead(setup.define_quantity(asked))
                self.lead(setup.choose_scenario(self.state.order[-1], 1))
        for name in NAMES[:3]:
            self.invite(name)
        return self.until("record")

    def percentiles(self, quantity):
        survival = self.state.elicitations[quantity].quantity.survival
        return RIO[survival.endpoint.kind, survival.arm]

    def answer_everything(self):
        for number, expert in enumerate(self.state.present):
            for quantity in progress.unanswered(self.state, expert):
                low, middle, high = self.percentiles(quantity)
                values = (low / 2, 0.75 * middle, middle, 1.3 * middle, 1.3 * high)
                scaled = [f"{value * (0.9 + 0.1 * number):.2f}%" for value in values]
                self.submit(expert, quantity, scaled)

    def propose(self, quantity):
        at = [value / 100 for value in self.percentiles(quantity)]
        super().propose(quantity, (0.05, 0.05, 0.5), at=at)


def gain_in_view(tab):
    """The gain and its interval, as the bar at the top of the window gives them."""
    tab.settle()
    bar = tab.page.locator(".st-key-gain-bar")
    expect(bar).to_be_in_viewport(ratio=1)
    said = r"nivolumab versus everolimus: (\S+) life-years \(90% interval (\S+) to (\S+)\)"
    return [float(n.replace("−", "-")) for n in re.search(said, bar.inner_text()).groups()]


def test_checkmate_025_goes_from_its_file_to_the_gain(store, start_server, open_tab, tmp_path):
    workshop = store.create("Renal")
    token = store.token(SeatHolder(workshop, workshop.state.seat("facilitator")))
    store.close()
    server = start_server()
    lead = open_tab(f"{server.url}/join/{token}", "facilitator")
    lead.click("Set-up")
    lead.click("Trial data")
    upload_trial(lead, CHECKMATE_025)

    lead.page.goto("about:blank")
    server.kill()
    reopened = Store(tmp_path / "sessions")
    meeting = Renal(reopened.holder(token).workshop).hold()
    assert next(iter(meeting.state.datasets.values())).arm_names[1] == "everolimus"
    reopened.close()
    server.start()

    lead.page.goto(f"{server.url}/join/{token}")
    lead.press("Choose the survival models")
    lead.fill("Time horizon", 40)
    gain, lower, upper = gain_in_view(lead)
    # The arms' agreed medians differ by 6.7 points at ten years, and by about 9 within the trial.
    assert 1 < gain < 2 and lower < gain < upper
    lead.sees("everolimus (comparator)", "11.7% (5.4% to 21.0%)", "Implied hazard ratio")
    assert lead.overflow()[0] == 0 and 900 + lead.overflow()[1] < TALLEST
    lead.photograph("proposal")

    lead.select("Base-case analysis", "Fitted")
    assert 0 < gain_in_view(lead)[0] < gain
    lead.select("Base-case analysis", "Calibrated")
    lead.press("Accept the proposals for every comparison")
    lead.sees("This choice is in the record", "2 of 2 comparisons recorded")
    lead.click("Step 2. Shape of the hazard")
    lead.click("Three analyses")
    lead.sees("Recommendation 21")
    lead.photograph("analyses")
    lead.click("Step 3. Long-term survival")
    lead.click("Scenario analyses")
    lead.text("Linear pool of all the experts").scroll_into_view_if_needed()
    # Progression-free survival now shares the draws, which moves the figures very slightly.
    assert gain_in_view(lead) == pytest.approx([gain, lower, upper], abs=0.1)
    lead.photograph("scenarios")
