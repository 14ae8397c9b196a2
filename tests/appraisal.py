"""Plays an appraisal: the colon trial cut at three years, with two endpoints and two arms."""

from elicitation_core.survival.population import LifeTable
from shelf_workshop import demo
from shelf_workshop.demo import colon
from shelf_workshop.workshop.commands import agreeing, comparators, data, discussion, panel, setup
from shelf_workshop.workshop.meeting.protocols import SHELF
from shelf_workshop.workshop.questions.comparisons import TrialArm
from shelf_workshop.workshop.questions.quantities import Survival
from shelf_workshop.workshop.state import progress
from tests.meeting import Meeting

LIFE_TABLE = LifeTable(
    source="An invented life table",
    first_age=0,
    rates={
        sex: [min(1, at_birth * 1.095**age) for age in range(101)]
        for sex, at_birth in (("male", 6e-5), ("female", 4e-5))
    },
)

FACTORS = (
    ("raise", "patient", "Other causes of death grow with age, and many are over seventy."),
    ("raise", "disease", "Those who relapsed in the third year die in the next two."),
    ("lower", "disease", "Most recurrences come early, so those who are left are often cured."),
    ("lower", "treatment", "Surgery for a single metastasis saves some who relapse."),
    ("timing", None, "The fall should be clear by five years, and level off afterwards."),
)
WHY = (
    "The group kept the middle of its range, since most recurrences come early. It widened the "
    "lower tail to allow for patients who are older and frailer than those in the trial."
)


class Appraisal(Meeting):
    @classmethod
    def prepared(cls, store, subgroups=(colon.FEW, colon.MANY), experts=3, protocol=SHELF):
        """With `subgroups=("",)` it asks about all patients, in four quantities."""
        self = cls(store.create("Colon", fictional=True, protocol=protocol))
        self.lead(data.add_trial("Colon trial", "years", *colon.trial()))
        control = TrialArm(trial=self.trial, arm=colon.CONTROL)
        self.lead(comparators.name_comparator(self.trial, control))
        for facts in self.state.datasets.values():
            for arm in facts.arms if facts.subgroup in subgroups else ():
                asked = Survival(dataset=facts.digest, arm=arm.name, time_unit="years", target=7)
                self.lead(setup.define_quantity(asked, method=protocol.question))
                self.lead(setup.choose_scenario(self.state.order[-1], 2))
        for character in colon.CAST[:experts]:
            self.invite(character.name)
        return self

    @classmethod
    def concluded(cls, store, subgroups=(colon.FEW, colon.MANY)):
        """All that a real one holds: five experts, reasons, revisions, departures and models."""
        self = cls.prepared(store, subgroups, experts=0)
        self.lead(setup.describe(colon.TITLE, colon.PURPOSE, colon.POPULATION, colon.RECRUITMENT))
        self.lead(data.set_life_table(LIFE_TABLE))
        for character in colon.CAST:
            self.invite(character.name, joins=False)
        demo.play(self.workshop)
        while self.state.place.step != "record":
            if self.state.step.kind != "judge":
                demo.play(self.workshop)
            self.talk()
            self.finish_step()
            self.next()
        for quantity in self.state.order:
            self.lead(agreeing.explain(quantity, 1, WHY))
        self.choose_all_models(horizon=40)
        return self

    def talk(self):
        step, experts = self.state.step, self.state.present
        if step == self.state.first_round:
            demo.play(self.workshop)
        elif step.kind == "hazard" and self.state.place.part in (None, "age"):
            for topic, source, text in FACTORS:
                self.lead(discussion.write_point(step.quantities[0], topic, text, source, True))
            for quantity in step.quantities:
                self.lead(discussion.judge_arm(quantity, "net", "decrease"))
            for quantity in step.quantities:
                if self.state.elicitations[quantity].quantity.survival.arm == colon.TREATED:
                    self.lead(discussion.judge_arm(quantity, "waning", "uncertain"))
                    self.lead(discussion.time_waning(quantity, (5, 10), colon.CONTROL))
        elif step.kind == "judge" and step.quantity:
            if self.state.order.index(step.quantity) % 3 == 0:
                values = [value + 2 for value in self.usual_values(step.quantity)]
                self.submit(experts[0], step.quantity, values, "I had given age too much weight.")
            demo.play(self.workshop)
            if self.state.order.index(step.quantity) in (2, 5):
                self.lead(panel.mark_absent(experts[-1], "Called to the ward."))
                self.lead(panel.mark_back(experts[-1]))

    def cell(self, kind, arm=colon.CONTROL, subgroup=None):
        """The id of a quantity: by default, in the first subgroup that is asked about."""
        return next(
            q.id
            for q in self.state.quantities
            if (q.survival.endpoint.kind, q.survival.arm) == (kind, arm)
            and subgroup in (None, q.survival.subgroup)
        )

    def usual_values(self, quantity, expert=0):
        label = self.state.elicitations[quantity].quantity.survival.label
        return [int(value) for value in colon.CAST[expert].opinions[label].values.split()]

    def answer_everything(self):
        for number, expert in enumerate(self.state.present):
            for quantity in progress.unanswered(self.state, expert):
                self.submit(expert, quantity, self.usual_values(quantity, number))

    def propose(self, quantity, probabilities=(0.2, 0.2, 0.5), family="beta", at=None):
        middle = self.usual_values(quantity, -1)[2] / 100
        at = at or [round(middle + step, 2) for step in (-0.05, 0, 0.05)]
        super().propose(quantity, probabilities, family, at)
