"""Plays a workshop through its commands, for tests that need one at some step."""

from itertools import product
from unittest.mock import patch

import elicitation_core as ec
from shelf_workshop.charts import matplotlib_backend
from shelf_workshop.documents.document import Bullets, Exhibit, Heading, Paragraph
from shelf_workshop.documents.editions import WRITERS
from shelf_workshop.documents.sections.record import record
from shelf_workshop.presentation import marks
from shelf_workshop.workshop.commands import (
    agreeing,
    data,
    discussion,
    dividing,
    judging,
    meeting,
    panel,
    relating,
    results,
    reviewing,
    setup,
)
from shelf_workshop.workshop.commands.modelling import choose_models
from shelf_workshop.workshop.events import Place
from shelf_workshop.workshop.meeting import rio
from shelf_workshop.workshop.meeting.protocols import PROTOCOLS, SHELF
from shelf_workshop.workshop.meeting.seats import Person
from shelf_workshop.workshop.queries.modelling import CurveKey, Settings
from shelf_workshop.workshop.questions import relations
from shelf_workshop.workshop.questions.asking.bins import even_edges
from shelf_workshop.workshop.questions.asking.four_step import FourStepMethod
from shelf_workshop.workshop.questions.asking.intervals import IntervalMethod
from shelf_workshop.workshop.questions.asking.prior_sample import PriorSampleMethod
from shelf_workshop.workshop.questions.asking.quantiles import QUARTILES, TERTILES, QuantileMethod
from shelf_workshop.workshop.questions.asking.roulette import RouletteMethod
from shelf_workshop.workshop.questions.challenges import CHECKED, ENDPOINTS, FIT
from shelf_workshop.workshop.questions.datasets import TrialPart
from shelf_workshop.workshop.questions.quantities import Survival
from shelf_workshop.workshop.questions.scales import PROPORTION
from shelf_workshop.workshop.service import model_queries, review_queries
from shelf_workshop.workshop.state import progress, reviews
from tests.figures import APPENDIX_C1, VETERAN

NAMES = ("Dr Oak (fictional)", "Dr Pine (fictional)", "Dr Rowan (fictional)", "Dr Yew (fictional)")
AGREEING = [(4, 9, 12, 15, 22), (5, 10, 13, 16, 23), (3, 8, 11, 14, 21), (6, 11, 14, 17, 24)]
USUAL_VERDICTS = {"age": "no", "net": "uncertain"}
GROUP_VALUES = {"correlated": (0.8, 0.35, 0.45), "cases": (0.3, 0.7)}
METHODS = {
    method.format: method
    for method in (
        QUARTILES,
        TERTILES,
        QuantileMethod.at([0.05, 0.5, 0.95]),
        IntervalMethod(format="intervals", edges=(0, 0.1, 0.15, 0.2, 1)),
        RouletteMethod(format="roulette", edges=even_edges(0, 1, 10)),
        PriorSampleMethod(),
        FourStepMethod(),
    )
}


def typed(values):
    return dict(zip(QUARTILES.rising, map(str, values), strict=True))


def person(name, **changes):
    usual = {"role": "Oncologist", "expertise": "Long", "interests": "None", "knowledge": 3}
    seen = {"seen_data": True, "seen_extrapolations": False, "consents": True}
    return Person(name=name, **{**usual, **seen, **changes})


def as_html(session):
    """With blanks for its figures, which take most of the time."""
    with patch.object(matplotlib_backend, "image", return_value=b""):
        return WRITERS[".html"](record(session)).decode()


def tables_in(exhibit):
    """A table, or the numbers behind each panel of a figure."""
    if exhibit.kind == "Table":
        return [exhibit.content]
    return [panel.chart.table for panel in exhibit.content.panels if panel.chart]


def text_of(document):
    """All that a document says, without the time that drawing its figures takes."""
    lines = [document.title, *document.notices]
    for block in document.blocks:
        if isinstance(block, Exhibit):
            lines += [block.caption, block.note, *block.bands.values()]
            if block.kind == "Figure":
                lines += [block.content.summary, *(panel.title for panel in block.content.panels)]
            lines += [" | ".join(row) for t in tables_in(block) for row in [t.header, *t.rows]]
        elif isinstance(block, Bullets):
            lines += block.items
        elif isinstance(block, Paragraph | Heading):
            lines.append(f"{getattr(block, 'lead', '')} {block.text}".strip())
    return marks.plain("\n".join(filter(None, lines)))


def as_text(session, describe=record):
    return text_of(describe(session))


def rows_on(session, what, quantity):
    """A quantity's rows in the record's tables whose captions begin so, each as a dictionary."""
    found = []
    for exhibit in record(session).exhibits:
        if exhibit.kind == "Table" and exhibit.caption.startswith(f"{what}:"):
            table = exhibit.content
            rows = zip(table.rows, exhibit.bases, strict=True)
            found += [dict(zip(table.header, r, strict=True)) for r, b in rows if quantity in b.of]
    return found


def final_rows(session, name):
    """The table of the judgements that stand, from the record: by letter, the values as written."""
    asked = next(f.quantity for f in session.quantities if f.quantity.name == name)
    rows = rows_on(session, "Final judgements", asked.id)
    return {
        row["Expert"]: values
        for row in rows or rows_on(session, "Round 1 judgements", asked.id)
        if (values := [row[column] for column in asked.method.header])[0] != "–"
        and "Withdrawn" not in row.get("Remarks", "")
    }


class Meeting:
    def __init__(self, workshop):
        self.workshop = workshop

    @classmethod
    def prepared(cls, store, names=NAMES, protocol=SHELF):
        self = cls(store.create("Veterans", fictional=True, protocol=protocol))
        self.lead(data.add_trial("Veterans' trial", "days", TrialPart(ec.read_survival(VETERAN))))
        for arm in ("standard", "test"):
            self.lead(setup.define_quantity(self.survival(arm)))
            self.lead(setup.choose_scenario(self.state.order[-1], 100))
        for name in names:
            self.invite(name)
        return self

    @property
    def state(self):
        return self.workshop.state

    @property
    def experts(self):
        return list(self.state.experts)

    @property
    def trial(self):
        return next(iter(self.state.datasets.values())).trial_id

    @property
    def standard(self):
        return self.state.order[0]

    @property
    def test(self):
        return self.state.order[1]

    def survival(self, arm, **changes):
        dataset = next(iter(self.state.datasets))
        usual = {"dataset": dataset, "arm": arm, "time_unit": "days", "target": 250, "cut": 150}
        return Survival(**{**usual, **changes})

    def send(self, seat, command, **options):
        self.workshop.send(self.state.seat(seat), command, **options)

    def lead(self, command, **options):
        self.send("facilitator", command, **options)

    def view(self, seat="facilitator"):
        return self.workshop.view(self.state.seat(seat))[0]

    def session(self):
        return self.workshop.session(self.state.seat("recorder"))

    def invite(self, name, joins=True):
        self.lead(panel.add_expert(name))
        expert = self.experts[-1]
        if joins:
            self.send(expert, panel.declare(person(name)))
        return expert

    def submit(self, expert, quantity, values, rationale="From experience.", **options):
        confirmed = [CHECKED, FIT, "near_lower", "near_upper", "above_trial", "gap", ENDPOINTS]
        self.send(
            expert,
            judging.submit(
                quantity,
                values if isinstance(values, dict) else typed(values),
                rationale,
                confirmed,
            ),
            **options,
        )

    def answer_everything(self, standard=None, test=AGREEING):
        for quantity, answers in (
            (self.standard, standard or APPENDIX_C1.values()),
            (self.test, test),
        ):
            for expert, values in zip(self.state.present, answers, strict=False):
                if quantity in progress.unanswered(self.state, expert):
                    self.submit(expert, quantity, values)

    def go(self, step):
        self.lead(meeting.move(Place(step=step)))

    def propose(
        self, quantity, probabilities=(0.2, 0.15, 0.55), family="beta", at=(0.1, 0.15, 0.2)
    ):
        self.lead(agreeing.set_thresholds(quantity, at))
        self.lead(agreeing.give_probabilities(quantity, probabilities))
        self.lead(agreeing.propose_fit(quantity, family))

    def accept(self, quantity):
        attempt = len(self.state.elicitations[quantity].attempts)
        for expert in self.state.present:
            self.send(expert, agreeing.respond(quantity, attempt, accepts=True))
        self.lead(agreeing.close(quantity))

    def proposals(self, quantity, horizon=1825, on=None, discount=0.035):
        """The proposed decisions for a quantity, with any other arms of its comparison."""
        seat, settings = self.state.seat("facilitator"), Settings(horizon, discount)
        groups = model_queries.groups(self.workshop, seat, on.cut if on else "")
        own = CurveKey(quantity)
        group = next((group for group in groups if own in group), [own])
        return [model_queries.proposal(self.workshop, seat, key, settings, on) for key in group]

    def choose_models(self, quantity, horizon=1825, on=None, discount=0.035, analysis=None, **own):
        """Record the proposal for a quantity's comparison, with `own` changes to its decision."""
        decisions = [
            decision._replace(**own) if decision.key == (quantity, 0) else decision
            for decision in self.proposals(quantity, horizon, on, discount)
        ]
        self.lead(choose_models(decisions, analysis, on.cut if on else ""))

    def choose_all_models(self, horizon=1825):
        """Accept the proposals for every comparison at once."""
        seat, settings = self.state.seat("facilitator"), Settings(horizon, 0.035)
        keys = [key for group in model_queries.groups(self.workshop, seat) for key in group]
        self.lead(
            choose_models([model_queries.proposal(self.workshop, seat, k, settings) for k in keys])
        )

    def curves_for(self, key=None, horizon=None):
        """What the group would be shown at a review: by default, of the part on the screen."""
        seat, key = self.state.seat("facilitator"), key or self.view().part
        return review_queries.preparation(self.workshop, seat, key, horizon).compute()

    def show_curves(self, horizon=None):
        self.lead(reviewing.show_curves([self.curves_for(horizon=horizon).shown]))
        return self.review

    @property
    def review(self):
        view = self.view()
        return view.curve_reviews.get(view.part)

    def show_curves_once(self):
        return self.review or self.show_curves()

    def finish_review(self):
        """Show the curves on the screen and accept them, which also moves the meeting on."""
        self.lead(reviewing.close_review(self.show_curves_once().id, aloud=True))

    def relation(self, kind):
        return next(r.relation for r in self.state.relations.values() if r.relation.kind == kind)

    def values_for(self, relation):
        found = self.state.relations[relation].relation
        later_times = (1,) * (len(found.inputs) - 1) if found.kind == "series" else ()
        return GROUP_VALUES.get(found.kind, later_times)

    def finish_step(self):
        step = self.state.step
        elicitation = self.state.elicitations.get(step.quantity)
        if step == self.state.first_round:
            self.answer_everything()
            for expert in self.state.present:
                for name in progress.to_reflect_on(self.state, expert):
                    self.send(expert, relating.reflect(name, self.values_for(name)))
        elif step.relation:
            self.lead(relating.judge_relation(step.relation, self.values_for(step.relation)))
            self.lead(relating.accept_relation(step.relation))
        elif step.kind == "hazard":
            judge = discussion.judge_arm if step.stage.per_endpoint else discussion.judge_hazard
            for quantity, (verdict, answer) in product(step.quantities, USUAL_VERDICTS.items()):
                if verdict not in self.view().console.for_team[quantity].hazard.verdicts:
                    self.lead(judge(quantity, verdict, answer))
        elif step.kind in ("reveal", "feedback") and self.view().console.obstacle:
            self.lead(meeting.reveal(step.id))
        elif step.kind == "aggregate" and self.view().console.obstacle:
            self.lead(results.aggregate())
        elif step.kind == "answers" and self.view().console.obstacle:
            self.lead(results.reveal_seeds())
        elif step.kind == "agree" and not elicitation.closure:
            self.propose(step.quantity)
            self.accept(step.quantity)
        elif step.comparisons and self.view().part and not reviews.unready(self.state):
            self.show_curves_once()

    def next(self):
        if not (self.state.step.comparisons and self.view().console.obstacle):
            self.lead(meeting.move(self.view().console.onward))
        elif reviews.unready(self.state):
            self.lead(meeting.skip("Not everyone has judged every quantity."))
        else:
            self.finish_review()

    def until(self, stage, quantity=None):
        """Do whatever each step needs until the meeting arrives at this one."""
        wanted = f"{stage}:{quantity}" if quantity else stage
        assert wanted in self.state.steps
        while self.state.place.step != wanted:
            self.finish_step()
            self.go(wanted) if wanted in self.view().console.passing else self.next()
        return self


class Practice(Meeting):
    """The practice exercise of a workshop that has reached it."""

    @property
    def state(self):
        return self.workshop.state.practice

    def send(self, seat, command, **options):
        super().send(seat, command, practice=True, **options)

    def view(self, seat="facilitator"):
        return super().view(seat).practice

    def answer_everything(self):
        for expert, values in zip(self.state.present, AGREEING, strict=False):
            self.submit(expert, self.standard, values)

    def finish_step(self):
        if self.state.step.kind == "reveal":
            self.lead(setup.forgo_scenario(self.standard, "Only practice."))
        super().finish_step()


def four_steps(*values):
    return dict(zip(("lowest", "best", "highest", "confidence"), map(str, values), strict=True))


def chips(*amounts):
    return {f"bin{i}": str(amount) for i, amount in enumerate(amounts)}


# For each way of asking, an answer that can be shifted a little for each expert.
ANSWERS = {
    "quartiles": lambda k: typed((2, 10 + k, 14 + k, 19 + k, 40)),
    "tertiles": lambda k: typed((2, 11 + k, 14 + k, 17 + k, 40)),
    "quantiles": lambda k: typed((1, 5 + k, 14 + k, 30 + k, 45)),
    "intervals": lambda k: chips(25 - k, 30, 25, 20 + k),
    "roulette": lambda k: chips(5, 9, 4 + k, 2),
    "prior_sample": lambda k: {"estimate": str(14 + k), "size": "30"},
    "four_step": lambda k: four_steps(5 + k, 14 + k, 30 + k, 70),
}


class General(Meeting):
    """A workshop with no trial data, and one quantity."""

    @classmethod
    def about(cls, store, scale=PROPORTION, method=QUARTILES, experts=3, shows_fit=False):
        self = cls(store.create("General", fictional=True))
        self.lead(setup.define_quantity(scale, "Uptake", "Defined.", method, shows_fit))
        for number in range(experts):
            self.invite(f"Fictional {number}")
        return self

    @property
    def quantity(self):
        return self.state.order[0]

    def answer_everything(self):
        for quantity in self.state.quantities:
            for k, expert in enumerate(self.state.present):
                if quantity.id in progress.unanswered(self.state, expert):
                    self.submit(
                        expert,
                        quantity.id,
                        ANSWERS[quantity.method.format](k % 20 / 4 if k > 3 else k),
                    )

    def propose(self, quantity, probabilities=(0.2, 0.15, 0.55), family=None):
        scale = self.state.elicitations[quantity].quantity.scale
        self.lead(agreeing.set_thresholds(quantity, [x / scale.factor for x in (10, 15, 20)]))
        self.lead(agreeing.give_probabilities(quantity, probabilities))
        usual = rio.fits(self.state.elicitations[quantity].questions, scale)[1]
        self.lead(agreeing.propose_fit(quantity, family or usual))


TRUTHS = (0.1234, 0.1777, 0.3391)


class Seeded(General):
    """Any protocol, with one target and then three seeds."""

    @classmethod
    def under(cls, store, name, truths=TRUTHS, group_judges=False):
        protocol = PROTOCOLS[name]
        self = cls(store.create(name, fictional=True, protocol=protocol))
        self.lead(setup.define_quantity(PROPORTION, "Uptake", "Defined.", protocol.question))
        for number, truth in enumerate(truths, 1):
            about = PROPORTION, f"Seed {number}", "Known.", protocol.question
            self.lead(setup.define_quantity(*about, seed=True, group_judges=group_judges))
            self.lead(results.answer_seed(self.state.order[-1], truth, "A registry."))
        for name in NAMES[:3]:
            self.invite(name)
        return self


class Divided(Seeded):
    """Experts 0 to 2 are Group 1, the next three are Group 2, and so on."""

    @classmethod
    def into(cls, store, groups=2, name="IDEA", truths=()):
        self = cls.under(store, name, truths)
        self.enlarge(3 * groups)
        self.lead(dividing.divide_by_hand({who: n // 3 + 1 for n, who in enumerate(self.experts)}))
        return self

    def enlarge(self, size):
        for number in range(len(self.experts), size):
            self.invite(f"Fictional {number}")


class Related(General):
    """Five proportions, related in every way but the one that needs survival."""

    @classmethod
    def in_every_way(cls, store, name="SHELF"):
        self = cls(store.create("Related", fictional=True, protocol=PROTOCOLS[name]))
        for number in range(5):
            self.lead(setup.define_quantity(PROPORTION, f"P{number}", "Defined."))
        ids = tuple(self.state.order)
        named = {"inputs": ids, "symbols": tuple("abcde")}
        for relation in (
            relations.Derived(name="Derived", **named, formula="(1 - a) * b", scale=PROPORTION),
            relations.Hundred(name="Hundred", **named, categories=[("A", "a"), ("B", "(1-a)*b")]),
            relations.Correlated(name="Correlated", inputs=ids[:3]),
            relations.Shares(name="Shares", inputs=ids[3:]),
            relations.Cases(name="Cases", inputs=ids[:2], cases=("Funded", "Not funded")),
            relations.Along(name="Along", inputs=ids[:3], points=(0.1, 0.2)),
        ):
            self.lead(relating.relate(relation))
        for name in NAMES[:3]:
            self.invite(name)
        return self

    def _is_share(self, quantity):
        return any(
            r.relation.kind == "shares" and quantity in r.relation.inputs
            for r in self.state.relations.values()
        )

    def submit(self, expert, quantity, values, *rest, **options):
        """The two shares are near a half each, so that they add up."""
        if self._is_share(quantity) and isinstance(values, dict):
            values = {k: v if k == "confidence" else str(float(v) + 35) for k, v in values.items()}
        super().submit(expert, quantity, values, *rest, **options)

    def propose(self, quantity, *rest, **options):
        if self._is_share(quantity):
            Meeting.propose(self, quantity, *rest, at=(0.45, 0.5, 0.55), **options)
        else:
            super().propose(quantity, *rest, **options)
