"""axe on every page that an expert sees, and their whole path by keyboard."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from shelf_workshop.pages.expert import SECTIONS
from shelf_workshop.workshop.commands import dossier, relating, reporting, setup
from shelf_workshop.workshop.meeting.protocols import PROTOCOLS
from shelf_workshop.workshop.questions.relations import Correlated
from shelf_workshop.workshop.questions.scales import PROPORTION
from shelf_workshop.workshop.service.store import SeatHolder
from shelf_workshop.workshop.storage.drafts import Draft
from tests.meeting import ANSWERS, METHODS, NAMES, Meeting, Seeded

# A phone, and a laptop at 200% zoom.
SIZES = ((360, 740), (640, 360))
# Streamlit's own widgets are left out, since their markup is not ours to mend.
OURS = "nav, [data-testid=stHtml], [data-testid=stBidiComponentIsolated], .stPlotlyChart"


def audit(tab, title):
    for width, height in SIZES:
        tab.resize(width, height)
        assert tab.overflow()[0] == 0, title
    found = Axe().run(tab.page, OURS).response["violations"]
    serious = [v for v in found if v["impact"] in ("serious", "critical")]
    assert not [(title, v["id"], v["nodes"][0]["html"]) for v in serious]


def copies_at_each_step(store, meeting):
    """A link for the first expert into a copy of the workshop at each kind of step."""
    links, facilitator = {}, meeting.state.seat("facilitator")
    while True:
        step = meeting.state.step
        if step.kind == "agree":
            meeting.propose(step.quantity)
        elif step.kind == "record":
            meeting.lead(reporting.send_draft())
        else:
            meeting.finish_step()
        if (step.kind, step.stage.round) not in links:
            copy = store.restore(meeting.workshop.backup(facilitator).model_dump_json().encode())
            links[step.kind, step.stage.round] = store.token(
                SeatHolder(copy, copy.state.seat(meeting.experts[0]))
            )
        if step.kind == "record":
            return links
        if step.kind == "agree":
            meeting.accept(step.quantity)
        meeting.next()


def test_axe_finds_nothing_serious_on_any_experts_page(store, start_server, open_tab):
    shelf = Meeting.prepared(store)
    shelf.lead(relating.relate(Correlated(name="Both arms", inputs=shelf.state.order)))
    shelf.values_for = lambda _: [0.7]
    shelf.lead(
        dossier.write_item("supporting", "A registry", "Observed.", [["Age", "n"], ["60", "9"]])
    )
    tokens = copies_at_each_step(store, Seeded.under(store, "IDEA")) | copies_at_each_step(
        store, shelf
    )
    asking = Meeting(store.create("Asking", protocol=PROTOCOLS["MRC"]))
    for name, method in METHODS.items():
        asking.lead(setup.define_quantity(PROPORTION, name, "Defined.", method, shows_fit=True))
    asking.lead(relating.relate(Correlated(name="Two", inputs=asking.state.order[:2])))
    for number in range(len(METHODS) + 2):
        asking.invite(f"Fictional {number}", joins=number <= len(METHODS))
    asking.until("individual")
    for done, expert in enumerate(asking.experts):
        for number, quantity in enumerate(asking.state.quantities * (done <= len(METHODS))):
            typed = ANSWERS[quantity.method.format](0)
            if number < done:
                asking.submit(expert, quantity.id, typed)
            elif number == done:
                draft = Draft(based_on=0, fields=typed)
                asking.workshop.drafts.put(expert, f"answer-{expert}-{quantity.id}", draft)
        tokens["asking", done] = store.token(SeatHolder(asking.workshop, asking.state.seat(expert)))
    asking.workshop.drafts.write()
    store.close()

    url, tab = start_server().url, open_tab("about:blank", "expert")
    for title, token in tokens.items():
        tab.page.goto(f"{url}/join/{token}")
        tab.page.wait_for_selector("h1.sw")
        audit(tab, title)
        for section, _ in list(SECTIONS.values())[1:] if title == ("agree", 0) else ():
            tab.click(section)
            audit(tab, section)


class Keyboard:
    """Uses a tab with no pointer at all."""

    def __init__(self, tab):
        self.tab, self.keys = tab, tab.page.keyboard

    def reach(self, target):
        target.first.wait_for(state="attached")
        self.tab.settle()
        for _ in range(120):
            if target.evaluate_all("all => all.includes(document.activeElement)"):
                return
            self.keys.press("Tab")
        raise AssertionError(f"Tab never reaches {target}")

    def type(self, label, value):
        self.reach(self.tab.field(label))
        self.keys.type(str(value))
        self.keys.press("Tab")

    def choose(self, label):
        option = self.tab.page.get_by_role("radio", name=label, exact=True)
        self.reach(self.tab.page.get_by_role("radiogroup").filter(has=option).get_by_role("radio"))
        for _ in range(8):
            if option.evaluate("e => e === document.activeElement"):
                break
            self.keys.press("ArrowRight")
            self.tab.settle()
        self.keys.press("Space")

    def press(self, label):
        self.reach(self.tab.button(label))
        self.keys.press("Enter")
        self.tab.settle()


@pytest.mark.parametrize("size", [SIZES[0], pytest.param(SIZES[1], marks=pytest.mark.soak)])
def test_an_experts_whole_path_by_keyboard(seats, store, size):
    meeting = Meeting.prepared(store, NAMES[:0])
    meeting.lead(setup.remove_quantity(meeting.test))
    meeting.invite(NAMES[0], joins=False)
    meeting.lead(dossier.share())
    lead, _, expert = seats(meeting, 0)
    expert.resize(*size)
    keys = Keyboard(expert)

    for label in ("Role", "Experience", "Interests"):
        keys.type(label, "Some")
    for answer in ("Good", "Yes, I have seen them", "No, I have not seen any", "Yes, name me"):
        keys.choose(answer)
    keys.press("Join the workshop")
    keys.press("Read the dossier")
    keys.press("I have read the dossier")
    keys.reach(expert.link("Training"))
    keys.keys.press("Enter")
    keys.choose("We know different things, or weigh them differently")
    expert.sees("Finding out why you differ")
    keys.press("Next lesson")
    for label in ("Start the meeting", "Next", "Next"):
        lead.press(label)

    labels = ("Lower limit", "Upper limit", "Median", "Lower quartile", "Upper quartile")
    for label, value in zip(labels, (4, 22, 12, 9, 15), strict=True):
        keys.type(label, value)
    keys.choose("I have no favourite")
    keys.type("Why this answer?", "Typed.")
    keys.press("Submit my answer")
    expert.sees("median 12%, quartiles 9% and 15%")
    lead.press("Next")
    lead.click("Go back, skip or adjourn")
    lead.fill("Reason for skipping", "Not needed here.")
    for label in ("Skip this step", "Reveal the judgements", "Next"):
        lead.press(label)
    keys.press("Keep my answer")
    lead.sees("Kept")
    for label in ("Next", "Show the pool to the group"):
        lead.press(label)
    keys.press("I accept it")
    for label in ("Close with this distribution", "Next", "Open the draft for approval"):
        lead.press(label)
    keys.press("I approve the report and the record")
    lead.sees("Approves this version")
    assert expert.overflow()[0] == 0
