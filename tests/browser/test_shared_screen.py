"""The shared screen fills the display and never overflows, however much it has to hold."""

import pytest

from shelf_workshop.demo import colon
from shelf_workshop.workshop.commands import (
    agreeing,
    comparators,
    data,
    discussion,
    meeting,
    relating,
    results,
    setup,
)
from shelf_workshop.workshop.events import Place
from shelf_workshop.workshop.meeting.protocols import PROTOCOLS
from shelf_workshop.workshop.meeting.rules import Rule
from shelf_workshop.workshop.questions.comparisons import TrialArm
from shelf_workshop.workshop.questions.quantities import Survival
from shelf_workshop.workshop.service.store import SeatHolder
from shelf_workshop.workshop.state import progress
from tests.appraisal import LIFE_TABLE, Appraisal
from tests.meeting import Divided, Practice, Related, Seeded, four_steps
from tests.ready_made import COMMANDS, ReadyMade

SIZES = ((1280, 720), (1920, 1080))
TITLE = "Adjuvant treatment of resected stage III colon cancer in adults: expert elicitation"
ARMS = {
    colon.CONTROL: "observation with best supportive care",
    colon.TREATED: "levamisole with fluorouracil for one year",
}
SUBGROUP = "up to four positive lymph nodes"
NOTE = (
    "Remember that the trial's patients were younger and fitter than those seen in the clinic "
    "today, and that few of them had surgery for a later metastasis."
)


class Crowded(Appraisal):
    """Twelve experts and long names, in an appraisal of two endpoints and two arms."""

    @classmethod
    def under(cls, store, name):
        protocol = PROTOCOLS[name]
        self = cls(store.create(TITLE, fictional=True, protocol=protocol))
        self.lead(setup.describe(TITLE, colon.PURPOSE, colon.POPULATION))
        parts = [
            part._replace(
                subgroup=SUBGROUP,
                arms={ARMS[arm]: patients for arm, patients in part.arms.items()},
                characteristics={ARMS[arm]: kept for arm, kept in part.characteristics.items()},
                correlations=None,
            )
            for part in colon.trial()
            if part.subgroup == colon.FEW
        ]
        self.lead(data.add_trial("Colon trial", "years", *parts))
        control = TrialArm(trial=self.trial, arm=ARMS[colon.CONTROL])
        self.lead(comparators.name_comparator(self.trial, control))
        self.lead(data.set_life_table(LIFE_TABLE))
        for facts in self.state.datasets.values():
            for arm in facts.arms:
                asked = Survival(dataset=facts.digest, arm=arm.name, time_unit="years", target=7)
                self.lead(setup.define_quantity(asked, method=protocol.question))
                self.lead(setup.choose_scenario(self.state.order[-1], 2))
        for number in range(12):
            self.invite(f"Fictional {number}")
        return self

    def usual_values(self, quantity, expert=0):
        middle = (52, 60, 44, 54, 70)[self.position(quantity)] + 5 * expert % 13 - 6
        return [middle + step for step in (-9, -3, 0, 3, 8)]

    def position(self, quantity):
        asked = sorted(self.state.quantities, key=lambda q: q.survival.follows)
        return [q.id for q in asked].index(quantity)

    def answer_everything(self):
        for number, expert in enumerate(self.state.present):
            for quantity in progress.outstanding(self.state, expert):
                values = self.usual_values(quantity, number)
                if self.state.protocol.question.format == "four_step":
                    values = four_steps(*values[::2], 80)
                self.submit(expert, quantity, values)

    def say_rising(self):
        for quantity in self.state.step.quantities:
            self.lead(discussion.judge_arm(quantity, "net", "increase"))


class Slides:
    """Keeps a copy of a workshop at each moment, and then looks at their shared screens."""

    def __init__(self, store):
        self.store, self.tokens = store, {}

    def keep(self, played, moment=""):
        workshop = played.workshop
        backup = workshop.backup(workshop.state.seat("facilitator"))
        copy = self.store.restore(backup.model_dump_json().encode())
        note = discussion.write_note(played.state.place.step, NOTE, on_screen=True)
        copy.send(copy.state.seat("facilitator"), note, practice=isinstance(played, Practice))
        name = f"{len(self.tokens)}-{played.state.step.stage.name}-{moment}"
        self.tokens[name] = self.store.token(SeatHolder(copy, copy.state.seat("screen")))

    def keep_each_part(self, played):
        view = played.view()
        # Where each quantity has a part, the last has the most beside it.
        parts = list(view.parts)[-1:] if view.step.rules.parts == "results" else list(view.parts)
        for part in parts or [None]:
            if part:
                played.lead(meeting.move(Place(step=played.state.place.step, part=part)))
            self.keep(played, part or "")

    def keep_the_rest(self, played, wanted=lambda step: True):
        """Play to the record, keeping each wanted step before and after its work is done."""
        for _ in range(200):
            step = played.state.step
            if wanted(step) and played.view().console.obstacle:
                self.keep(played, "before")
            played.finish_step()
            if wanted(step):
                self.keep_each_part(played)
            if step.kind == "record":
                return
            played.next()
        raise AssertionError("The meeting never reached the record.")

    def check(self, start_server, open_tab):
        self.store.close()
        url = start_server().url
        tab = open_tab(f"{url}/join/{next(iter(self.tokens.values()))}", "screen", *SIZES[0])
        tab.settle()
        for moment, token in self.tokens.items():
            tab.page.goto(f"{url}/join/{token}")
            for width, height in SIZES:
                tab.resize(width, height)
                tab.does_not_see("Something went wrong")
                slide = tab.fills_the_display(f"{moment}-{height}")
                assert slide["charts"] or "-hazard-" not in moment


def through_a_conflict(played, slides):
    """Agree too few alive for the last arm's recurrence-free survival, and go back to mend it."""
    alive, free = played.state.order[1], played.state.order[3]
    played.until("rio", free).propose(free, at=(0.63, 0.67, 0.71))
    played.lead(agreeing.give_feedback(free, 0.25))
    slides.keep(played, "conflict")
    played.go(f"rio:{alive}")
    played.lead(agreeing.reconsider(alive))
    slides.keep(played, "revisited")
    played.propose(alive, at=(0.69, 0.73, 0.77))
    played.lead(meeting.move(Place(step=f"rio:{alive}", part="compare")))
    slides.keep(played, "compare")


def on_balance(played, slides):
    last = played.state.order[3]
    played.lead(meeting.move(Place(step=played.state.place.step, part="net")))
    for _ in range(4):
        played.lead(discussion.write_point(last, "timing", NOTE, None, True))
    slides.keep(played, "points")


def at_the_last_review(played, slides):
    free = played.state.order[3]
    played.lead(discussion.judge_arm(free, "waning", "uncertain"))
    played.lead(discussion.time_waning(free, (5, 10), ARMS[colon.CONTROL]))
    assert played.until("review", played.state.order[2]).show_curves().is_open
    slides.keep(played)


def test_the_fullest_slides_fit_both_displays(store, start_server, open_tab):
    played, slides = Crowded.under(store, "SHELF"), Slides(store)
    for first in played.state.order[::2]:
        played.until("hazard", first).say_rising()
    on_balance(played, slides)
    through_a_conflict(played, slides)
    at_the_last_review(Crowded.under(store, "SHELF"), slides)
    slides.check(start_server, open_tab)


@pytest.mark.soak
def test_every_step_of_an_appraisal_fits_both_displays(store, start_server, open_tab):
    played, slides = Crowded.under(store, "SHELF"), Slides(store)
    played.lead(data.practise_on_gbsg2())
    last = played.state.order[3]
    played.lead(relating.add_later_times(last, [15]))
    later = next(q.id for q in played.state.quantities if q.survival.follows)
    slides.keep(played)
    for step in ("evidence", "training"):
        slides.keep_each_part(played.until(step))
    practice = Practice(played.until("practice").workshop)
    practice.until("individual")
    for expert in practice.state.present:
        practice.submit(expert, practice.standard, (28, 38, 42, 46, 55))
    slides.keep(practice.until("outcome", practice.standard))
    slides.keep(played.until("individual"))
    played.until("rio", last)
    slides.keep(played, "introduction")
    played.lead(agreeing.set_thresholds(last, (0.5, 0.54, 0.58)))
    for answers in ([], [0.2], [0.2, 0.2, 0.5]):
        played.lead(agreeing.give_probabilities(last, answers))
        slides.keep(played, f"after-{len(answers)}")
    played.propose(last, at=(0.4, 0.44, 0.48))
    played.propose(last, at=(0.5, 0.54, 0.58))
    played.lead(agreeing.propose_two(last, [(1, "Late relapses continue"), (2, "Most are cured")]))
    slides.keep_each_part(played)
    played.propose(last)
    played.accept(last)
    played.next()
    slides.keep_the_rest(played, lambda step: step.kind != "judge" or step.quantity == later)

    played = Crowded.under(store, "SHELF")
    last = played.state.order[3]
    played.until("hazard", played.state.order[2])
    for topic, source in (("raise", "patient"), ("lower", "disease"), ("timing", None)):
        played.lead(discussion.write_point(last, topic, NOTE, source, True))
    slides.keep_the_rest(played, lambda step: last in step.quantities)
    slides.check(start_server, open_tab)


@pytest.mark.soak
@pytest.mark.parametrize("name", ["IDEA", "Delphi, by interviews", "MRC"])
def test_every_step_of_the_other_protocols_fits(name, store, start_server, open_tab):
    played, slides = Crowded.under(store, name), Slides(store)
    played.until("individual")
    slides.keep_the_rest(played, lambda step: step.kind != "hazard")
    slides.check(start_server, open_tab)


@pytest.mark.soak
def test_relations_seeds_and_subpanels_fit(store, start_server, open_tab):
    slides = Slides(store)
    for played in (Related.in_every_way(store), ReadyMade.asking(store, *COMMANDS)):
        slides.keep_the_rest(played, lambda step: step.kind in ("relate", "record"))
    seeded = Seeded.under(store, "Classical Model")
    seeded.lead(results.choose_rule(Rule(aggregation="global")))
    for number in range(9):
        seeded.invite(f"Fictional {number}")
    for played in (seeded, Divided.into(store, groups=4)):
        slides.keep_the_rest(played, lambda step: step.kind in ("answers", "feedback", "aggregate"))
    slides.check(start_server, open_tab)
