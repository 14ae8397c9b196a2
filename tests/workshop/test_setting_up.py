"""Setting an appraisal up in a few presses, and copying it as a template."""

import pytest

from elicitation_core import InputError
from elicitation_core.errors import StaleEditError
from elicitation_core.survival.population import Summary
from shelf_workshop.demo import colon
from shelf_workshop.demo.colon import CONTROL, FEW, MANY, TREATED
from shelf_workshop.workshop.commands import data, panel, privacy, relating, results, setup
from shelf_workshop.workshop.meeting.protocols import DELPHI, delphi_round
from shelf_workshop.workshop.meeting.seats import HOST
from shelf_workshop.workshop.queries import trial_evidence
from shelf_workshop.workshop.queries.preparation import to_do
from shelf_workshop.workshop.questions.grid import Grid
from shelf_workshop.workshop.questions.quantities import Survival
from shelf_workshop.workshop.questions.relations import Correlated
from shelf_workshop.workshop.questions.scales import PROPORTION
from shelf_workshop.workshop.service.live import NoAccessError, Workshop
from tests.appraisal import Appraisal
from tests.generated import INVENTED_LIFE_TABLE
from tests.meeting import METHODS

IN_ORDER = [
    (subgroup, kind, arm)
    for kind in ("overall", "recurrence_free")
    for subgroup in (FEW, MANY)
    for arm in (CONTROL, TREATED)
]


@pytest.fixture
def m(store):
    """The trial is stored with recurrence-free survival first."""
    meeting = Appraisal(store.create("Colon"))
    parts = colon.trial()
    meeting.lead(data.add_trial("Colon trial", "years", *parts[3:], *parts[:3]))
    return meeting


def cells(m, subgroups=(FEW, MANY), **times):
    return [
        Survival(
            dataset=cell.facts.digest, arm=cell.arm, time_unit="years", **{"target": 7} | times
        )
        for cell in reversed(Grid(list(m.state.datasets.values())).cells)
        if cell.subgroup in subgroups
    ]


def order(state):
    curves = (quantity.survival for quantity in state.quantities)
    return [(s.subgroup, s.endpoint.kind, s.arm) for s in curves]


def departures(m, kind):
    return sum(departure.what == kind for departure in m.state.departures)


class TestTheGrid:
    def test_one_event_adds_every_cell_in_the_meetings_order(self, m, store):
        before = m.state.seq
        m.lead(setup.add_cells(cells(m), METHODS["tertiles"]))
        assert m.state.seq == before + 1
        assert order(Workshop(store.path / m.workshop.id).state) == IN_ORDER
        last = m.state.quantities[-1]
        assert last.name == f"Recurrence-free survival at 7 years ({TREATED}, {MANY})"
        assert MANY in last.definition and last.method.format == "tertiles"

    def test_cells_that_come_later_take_their_places_until_judging_begins(self, m):
        m.lead(setup.add_cells(cells(m)[4:]))
        m.lead(setup.add_cells(cells(m)[:4]))
        assert order(m.state) == IN_ORDER
        m.invite("Dr Oak (fictional)")
        m.until("individual").lead(setup.add_cells(cells(m, [""])))
        assert order(m.state)[:8] == IN_ORDER
        assert departures(m, "quantity_added") == 4

    def test_one_bad_cell_is_named_and_stops_them_all(self, m):
        *good, _ = cells(m)
        bad = cells(m, target=2)[-1]
        label = rf"Recurrence-free survival \({CONTROL}, {FEW}\)"
        with pytest.raises(InputError, match=f"Nothing was added. {label}: .* already show"):
            m.lead(setup.add_cells([*good, bad]))
        with pytest.raises(InputError, match="already called"):
            m.lead(setup.add_cells([*good, good[0]]))
        with pytest.raises(InputError, match="Tick at least one"):
            m.lead(setup.add_cells([]))
        assert not m.state.elicitations

    def test_it_cannot_show_what_a_seed_hides(self, m):
        m.lead(setup.define_quantity(cells(m, cut=1, target=2)[0], seed=True))
        with pytest.raises(InputError, match="would give away the answer to the seed"):
            m.lead(setup.add_cells(cells(m)[1:]))

    def test_another_trials_arm_of_the_same_name_is_told_apart(self, m):
        m.lead(data.add_trial("Earlier cut", "years", colon.trial(2)[0]))
        m.lead(setup.add_cells(cells(m, [""])))
        names = [quantity.name for quantity in m.state.quantities]
        assert names[4] == f"{names[0]}, Earlier cut: Overall survival"


class TestTheCohort:
    def ages(self, m):
        found = (
            trial_evidence.evidence(m.state, q.survival).population for q in m.state.quantities
        )
        return [None if p.from_patients else round(p.mean_age) for p in found]

    def test_an_arm_comes_before_its_subgroup_and_that_before_the_trial(self, m):
        m.lead(setup.add_cells(cells(m)))
        m.lead(data.set_life_table(INVENTED_LIFE_TABLE))
        m.lead(data.summarise_cohort(m.state.order[-1], Summary(mean_age=50, male_share=1)))
        m.lead(data.give_cohort(m.trial, Summary(mean_age=70, male_share=1), MANY))
        m.lead(data.give_cohort(m.trial, Summary(mean_age=60, male_share=1)))
        assert self.ages(m) == [60, 60, 70, 70, 60, 60, 70, 50]
        m.lead(data.give_cohort(m.trial, None, MANY))
        assert self.ages(m) == [60] * 7 + [50]

    def test_it_outlasts_the_striking_out_of_its_subgroups_name(self, m):
        m.lead(setup.add_cells(cells(m, [MANY])))
        m.lead(data.set_life_table(INVENTED_LIFE_TABLE))
        m.lead(data.give_cohort(m.trial, Summary(mean_age=70, male_share=1), MANY))
        m.lead(privacy.strike_out("over 4"))
        assert self.ages(m) == [70] * 4

    def test_bad_figures_and_unknown_patients_are_refused(self, m):
        with pytest.raises(InputError, match="mean age must be"):
            m.lead(data.give_cohort(m.trial, Summary(mean_age=600, male_share=1)))
        with pytest.raises(InputError, match="have been removed"):
            m.lead(data.give_cohort(m.trial, None, "no such subgroup"))


class TestScenarios:
    def test_all_are_chosen_or_none(self, m):
        m.lead(setup.add_cells(cells(m, [""])))
        *rest, last = m.state.order
        starts = dict.fromkeys(rest, 2.0)
        for bad, why in ((3.5, "must start between"), (" ", "fill in the reason")):
            with pytest.raises(
                InputError, match=rf"free survival at 7 years \({TREATED}\): .*{why}"
            ):
                m.lead(setup.choose_scenarios({**starts, last: bad}))
        assert not any(e.scenario for e in m.state.targets)
        m.lead(setup.choose_scenarios({**starts, last: "A plateau."}))
        assert [e.scenario.reason or e.scenario.scenario.start for e in m.state.targets] == [
            *[2] * 3,
            "A plateau.",
        ]

    def test_a_choice_made_meanwhile_is_not_overwritten_unseen(self, m):
        m.lead(setup.add_cells(cells(m, [""])))
        seen, starts = m.state.seq, dict.fromkeys(m.state.order, 2.0)
        m.lead(setup.choose_scenario(m.state.order[2], 1))
        with pytest.raises(StaleEditError):
            m.workshop.send(m.state.seat("facilitator"), setup.choose_scenarios(starts), seen)

    def test_a_band_that_was_shown_is_a_departure_only_if_it_changes(self, meeting):
        meeting.until("revise", meeting.standard)
        shown = meeting.state.elicitations[meeting.standard].scenario.scenario.start
        meeting.lead(setup.choose_scenarios({meeting.standard: shown, meeting.test: 90.0}))
        assert departures(meeting, "scenario_changed") == 0
        meeting.lead(setup.choose_scenarios({meeting.standard: 90.0}))
        assert departures(meeting, "scenario_changed") == 1


class TestThePanel:
    def test_every_repeat_is_named_and_nobody_is_added(self, m):
        m.lead(panel.add_experts(["Dr Oak", "Dr Elm"]))
        repeats = "“dr oak” is already on the panel and “Dr Ash” is in the list more than once"
        with pytest.raises(InputError, match=repeats):
            m.lead(panel.add_experts(["Dr Ash", "dr  oak", "Dr Fir", "Dr Ash"]))
        with pytest.raises(InputError, match="at most 100"):
            m.lead(panel.add_experts([f"Fictional {n}" for n in range(99)]))
        assert list(map(m.state.name, m.state.present)) == ["Dr Oak", "Dr Elm"]

    def test_those_who_come_late_are_each_counted(self, meeting):
        meeting.until("individual").lead(panel.add_experts(["Dr Late", "Dr Later"]))
        assert departures(meeting, "expert_added") == 2


class TestATemplate:
    @pytest.fixture
    def old(self, m):
        m.lead(setup.describe("Old", "To appraise.", "Adults.", "Through Dr Oak.", "Di Yew"))
        m.lead(setup.add_cells(cells(m, [""], cut=2.5), METHODS["tertiles"]))
        m.lead(data.set_life_table(INVENTED_LIFE_TABLE))
        for name in ("Uptake", "Relapse", "Price"):
            m.lead(setup.define_quantity(PROPORTION, name, "Defined."))
        m.lead(relating.relate(Correlated(name="Both", inputs=tuple(m.state.order[4:6]))))
        m.lead(setup.define_quantity(PROPORTION, "Known", "Defined.", seed=True))
        m.lead(results.answer_seed(m.state.order[-1], 0.4321, "A registry"))
        m.lead(setup.define_quantity(PROPORTION, "Audit", "As Yew's audit has it."))
        m.invite("Dr Oak")
        return m

    def copy(self, store, old, without=()):
        template = old.workshop.template(HOST)
        return store.copy("New", template, template.pieces.keys() - set(without))

    def test_it_has_the_questions_and_no_data_people_or_answers(self, store, old):
        new = self.copy(store, old)
        state = Workshop(store.path / new.id).state
        assert [q.name for q in state.quantities] == ["Uptake", "Relapse", "Price", "Known"]
        assert [r.relation.inputs for r in state.relations.values()] == [tuple(state.order[:2])]
        assert (state.preset.target, state.preset.method.format) == (7, "tertiles")
        assert (state.details.population, state.population.life_table) == (
            "Adults.",
            INVENTED_LIFE_TABLE,
        )
        stored = "".join(p.read_text() for p in (store.path / new.id).rglob("*") if p.is_file())
        words = ("Oak", "Yew", "Colon", CONTROL, "0.4321", "registry", '"Old"', *old.state.datasets)
        assert [word for word in words if word in stored] == []
        assert old.workshop.template(HOST).withheld == 2

    def test_the_copy_carries_on_as_a_workshop_of_its_own(self, store, old):
        new = Appraisal(self.copy(store, old, without=[old.state.order[4]]))
        assert not new.state.relations
        assert "copied" in to_do(new.state)[0].task
        new.lead(setup.describe("New", "To appraise.", "Children.", "By post."))
        assert to_do(new.state)[0].done
        for number in range(12):
            new.lead(setup.define_quantity(PROPORTION, f"Further {number}", "Defined."))
        assert len(new.state.order) == 15
        assert new.workshop.template(HOST).pieces["preset"].content == new.state.preset

    def test_what_is_confidential_stays_and_the_rest_must_be_chosen(self, old):
        old.lead(privacy.mark_confidential(old.state.order[4], True))
        pieces = old.workshop.template(HOST).pieces
        assert not {"Uptake", "Both"} & {word for p in pieces.values() for word in p.words}
        assert [name for name, piece in pieces.items() if piece.is_usual] == ["life_table"]
        with pytest.raises(NoAccessError):
            old.workshop.template(old.state.seat("recorder"))

    def test_added_rounds_stay_behind(self, store):
        old = Appraisal(store.create("Old", protocol=DELPHI.with_stages(delphi_round(3))))
        assert self.copy(store, old).state.protocol == DELPHI
