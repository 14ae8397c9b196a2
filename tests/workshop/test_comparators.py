"""Naming comparators: within a trial, from another upload, and by hazard ratios."""

import pytest

from elicitation_core import InputError
from elicitation_core.survival.indirect import HazardRatio
from shelf_workshop.demo import colon
from shelf_workshop.demo.colon import CONTROL, TREATED
from shelf_workshop.documents.sections.report import report
from shelf_workshop.presentation import answers
from shelf_workshop.presentation.comparators import mismatch
from shelf_workshop.workshop.commands import comparators, data, discussion, privacy, setup
from shelf_workshop.workshop.commands import meeting as moves
from shelf_workshop.workshop.meeting.hazard import SideBySide
from shelf_workshop.workshop.privacy.redaction import redacted
from shelf_workshop.workshop.queries.hazard_views import discussion as said_about
from shelf_workshop.workshop.questions import cells
from shelf_workshop.workshop.questions.comparisons import Switching, TrialArm
from shelf_workshop.workshop.questions.datasets import by_trial
from shelf_workshop.workshop.questions.quantities import Survival
from tests.appraisal import Appraisal
from tests.meeting import text_of
from tests.workshop.test_marker import exports

RATIO = HazardRatio(estimate=0.77, lower=0.61, upper=0.97)


def name(meeting, arm):
    control = arm and TrialArm(trial=meeting.trial, arm=arm)
    meeting.lead(comparators.name_comparator(meeting.trial, control))


def documents(meeting, *names, **options):
    return exports(meeting, [f"{each}.html" for each in names], **options).values()


def test_every_ratio_and_difference_follows_the_named_comparator(meeting):
    meeting.until("record").choose_all_models()
    name(meeting, None)
    for text in documents(meeting, "record", "report"):
        for signed in ("cox hazard ratio", "minus that with", "models imply", "patients in 100."):
            assert signed not in text
    # The ratio of the test arm to the standard one, with the data cut at 150 days.
    ratio = meeting.session().quantities[1].choices[0].against[meeting.standard].hazard_ratio
    assert ratio > 1.1
    for control, treated, expected in (
        ("standard", "test", ratio),
        ("test", "standard", 1 / ratio),
    ):
        name(meeting, control)
        record, report = documents(meeting, "record", "report")
        assert f"{control}{expected:.2f} (" in record.replace("\n", "")
        assert f"{treated}{1 / expected:.2f} (" not in record.replace("\n", "")
        assert [c.arms[0] for c in meeting.session().comparisons] == [getattr(meeting, control)]
        assert "the comparator was" in report


def test_an_experts_feedback_puts_the_intervention_first(meeting):
    meeting.until("individual").answer_everything()

    def feedback():
        view = meeting.view(meeting.experts[0])
        own = view.own_statements(view.me)
        return {answers.differences(quantity, said, own)[0] for quantity, said in own.items()}

    said = {}
    for control, treated in (("standard", "test"), ("test", "standard")):
        name(meeting, control)
        (said[control],) = feedback()
        assert f"with “{treated}” than with “{control}”" in said[control]
    assert ("fewer" in said["standard"]) != ("fewer" in said["test"])


class SingleArm(Appraisal):
    """The colon trial's treated arm, with overall survival from its control arm uploaded apart."""

    @classmethod
    def prepared(cls, store, control=CONTROL):
        self = cls(store.create("Single arm", fictional=True))
        whole = [part for part in colon.trial() if not part.subgroup]
        for title, arm, called, parts in (
            ("Study", TREATED, TREATED, whole),
            ("Registry", CONTROL, control, whole[:1]),
        ):
            alone = [
                part._replace(
                    arms={called: part.arms[arm]}, characteristics=None, correlations=None
                )
                for part in parts
            ]
            self.lead(data.add_trial(title, "years", *alone))
        for facts in self.state.datasets.values():
            asked = Survival(
                dataset=facts.digest, arm=facts.arms[0].name, time_unit="years", target=7
            )
            self.lead(setup.define_quantity(asked, f"{facts.name}: {facts.part}"))
        for expert in colon.CAST[:3]:
            self.invite(expert.name)
        _, self.registry = by_trial(self.state.datasets.values())
        self.control = TrialArm(trial=self.registry, arm=control)
        return self

    def link(self):
        self.lead(comparators.name_comparator(self.trial, self.control))
        return self

    @property
    def discussions(self):
        return [step.quantities for step in self.state.steps.values() if step.kind == "hazard"]


def test_an_external_control_is_another_arm_and_shares_the_discussion(store):
    m = SingleArm.prepared(store).link()
    overall, recurrence, control = m.state.quantities
    assert m.discussions == [(overall.id, control.id), (recurrence.id,)]
    assert cells.other_arms(overall, m.state.quantities) == [control]
    assert cells.other_arms(control, m.state.quantities) == [overall]
    assert cells.other_arms(recurrence, m.state.quantities) == []
    m.lead(discussion.write_point(overall.id, "timing", "For both.", all_arms=True))
    m.lead(discussion.write_point(overall.id, "timing", "For one."))
    assert [point.text for point in said_about(m.state, control).points] == ["For both."]
    together = SideBySide((q, said_about(m.state, q)) for q in (overall, control))
    assert list(together.asked("waning")) == [TREATED]
    assert list(together.asked("net")) == [TREATED, CONTROL]
    m.lead(discussion.judge_arm(overall.id, "waning", "wanes"))
    m.lead(discussion.time_waning(overall.id, (4, 6)))
    waning = said_about(m.state, overall).waning
    assert (waning.trial, waning.comparator) == (m.registry, CONTROL)


def test_a_meeting_with_an_external_control_reaches_its_gain(store):
    m = SingleArm.prepared(store).link()
    overall, _, control = m.state.order
    m.lead(setup.choose_scenarios(dict.fromkeys(m.state.order, 2)))
    m.lead(data.waive_life_table("None was to hand."))
    m.until("record").choose_all_models(15)
    (result,) = m.session().results.comparisons
    assert (result.intervention, result.comparator) == (overall, control)
    for text in documents(m, "record", "report"):
        assert "an external control, so the comparison is not randomised" in text
    assert "used the data from “Study” and “Registry”." in text_of(report(m.session()))


def test_a_workshop_under_way_keeps_its_agenda(store):
    m = SingleArm.prepared(store)
    m.lead(moves.open_own_time())
    steps = dict(m.state.steps)
    others = {name: step for name, step in m.link().state.steps.items() if not step.comparisons}
    assert others == steps and len(m.discussions) == 3
    overall, _, control = m.state.quantities
    assert cells.other_arms(overall, m.state.quantities) == [control]


def test_what_an_external_control_lacks_is_named(store):
    m = SingleArm.prepared(store).link()
    study, registry = by_trial(m.state.datasets.values()).values()
    assert "no data for “Recurrence-free survival”" in mismatch(study, m.control, registry)
    assert mismatch(study[:1], m.control, registry) == ""


def test_linked_uploads_need_different_arm_names_and_one_direction(store):
    with pytest.raises(InputError, match="both have an arm called"):
        SingleArm.prepared(store, control=TREATED).link()
    m = SingleArm.prepared(store).link()
    with pytest.raises(InputError, match="control cannot also use one"):
        m.lead(comparators.name_comparator(m.registry, TrialArm(trial=m.trial, arm=TREATED)))


def test_removing_data_removes_what_refers_to_them(store):
    m = SingleArm.prepared(store).link()
    ratios = {list(m.state.datasets)[-1]: RATIO}
    m.lead(comparators.set_indirect_comparator("Other", m.control, ratios))
    m.lead(comparators.state_switching(m.registry, Switching(status="unadjusted")))
    m.lead(setup.remove_quantity(m.state.order[-1]))
    m.lead(data.remove_trial(m.registry))
    assert m.state.comparing == type(m.state.comparing)()
    assert [quantity.survival.comparator for quantity in m.state.quantities] == [None, None]


def test_switching_and_indirect_ratios_are_reported_and_redacted(meeting):
    (dataset,) = meeting.state.datasets
    control = TrialArm(trial=meeting.trial, arm="standard")
    switching = Switching(status="adjusted", method="By the wombat method.")
    meeting.lead(comparators.state_switching(meeting.trial, switching))
    meeting.lead(comparators.set_indirect_comparator("Rival", control, {dataset: RATIO}, "Dingo."))
    meeting.until("record")
    dossier, record, report = documents(meeting, "dossier", "record", "report")
    for text in (dossier, record, report):
        assert "were adjusted for patients who switched treatment. by the wombat method." in text
    for text in (record, report):
        assert "0.77 (0.61 to 0.97)" in text and "below 1 favours" in text and "dingo" in text
    meeting.lead(privacy.mark_confidential(meeting.test, True))
    public = redacted(meeting.session())
    assert public.indirect_comparators == () and "wombat" not in public.model_dump_json()
    for text in documents(meeting, "dossier", "record", "report", redacted="1"):
        assert [word for word in ("wombat", "dingo", "0.61 to 0.97") if word in text] == []


@pytest.mark.parametrize(
    ("called", "figures", "refusal"),
    [
        ("Test", (0.77, 0.61, 0.97), "already called"),
        ("Rival", (0.5, 0.61, 0.97), "between its lower and upper"),
        ("Rival", (0.77, 0.61, 9.7), "far from the middle"),
        ("Rival", (-0.26, -0.49, -0.03), "their logarithms"),
    ],
)
def test_a_mistyped_indirect_comparator_is_refused(meeting, called, figures, refusal):
    ratio = HazardRatio(**dict(zip(("estimate", "lower", "upper"), figures, strict=True)))
    ratios = dict.fromkeys(meeting.state.datasets, ratio)
    control = TrialArm(trial=meeting.trial, arm="standard")
    with pytest.raises(InputError, match=refusal):
        meeting.lead(comparators.set_indirect_comparator(called, control, ratios))
