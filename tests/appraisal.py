"""Plays an appraisal: the colon trial cut at three years, with two endpoints and two arms."""

from elicitation_core.survival.population import LifeTable
from shelf_workshop.demo import colon
from shelf_workshop.workshop.commands import data, setup
from shelf_workshop.workshop.meeting.protocols import SHELF
from shelf_workshop.workshop.questions.quantities import Survival
from tests.meeting import Meeting

LIFE_TABLE = LifeTable(
    source="An invented life table",
    first_age=0,
    rates={
        sex: [min(1, at_birth * 1.095**age) for age in range(101)]
        for sex, at_birth in (("male", 6e-5), ("female", 4e-5))
    },
)


class Appraisal(Meeting):
    @classmethod
    def prepared(cls, store, subgroups=(colon.FEW, colon.MANY), experts=3, protocol=SHELF):
        """With `subgroups=("",)` it asks about all patients, in four quantities."""
        self = cls(store.create("Colon", fictional=True, protocol=protocol))
        self.lead(data.add_trial("Colon trial", "years", *colon.trial()))
        for facts in self.state.datasets.values():
            for arm in facts.arms if facts.subgroup in subgroups else ():
                asked = Survival(dataset=facts.digest, arm=arm.name, time_unit="years", target=7)
                self.lead(setup.define_quantity(asked, method=protocol.question))
                self.lead(setup.choose_scenario(self.state.order[-1], 2))
        for character in colon.CAST[:experts]:
            self.invite(character.name)
        return self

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
            for quantity in self.state.outstanding(expert):
                self.submit(expert, quantity, self.usual_values(quantity, number))

    def propose(self, quantity, probabilities=(0.2, 0.2, 0.5), family="beta", at=None):
        middle = self.usual_values(quantity, -1)[2] / 100
        at = at or [round(middle + step, 2) for step in (-0.05, 0, 0.05)]
        super().propose(quantity, probabilities, family, at)
