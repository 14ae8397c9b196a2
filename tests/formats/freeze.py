"""Makes the example of the current stored format. One that exists is never written again."""

import shutil
import tempfile
from datetime import date
from pathlib import Path
from typing import get_args

from elicitation_core import Arm
from elicitation_core.survival.curve_table import CurveTable
from elicitation_core.survival.indirect import HazardRatio
from elicitation_core.survival.population import Summary
from shelf_workshop import demo
from shelf_workshop.demo import colon
from shelf_workshop.documents import house_styles
from shelf_workshop.workshop.commands import (
    agreeing,
    comparators,
    data,
    discussion,
    dividing,
    dossier,
    importing,
    judging,
    later_cuts,
    panel,
    privacy,
    relating,
    relaying,
    reporting,
    results,
    reviewing,
    setup,
    training,
    trial_design,
)
from shelf_workshop.workshop.commands import meeting as moves
from shelf_workshop.workshop.commands.modelling import remove_curves, upload_curves
from shelf_workshop.workshop.commands.renaming import correct_names
from shelf_workshop.workshop.events import FORMAT, Event
from shelf_workshop.workshop.meeting.later_cuts import OnCut
from shelf_workshop.workshop.meeting.rules import Rule
from shelf_workshop.workshop.meeting.seats import HOST
from shelf_workshop.workshop.privacy.anonymity import key_of
from shelf_workshop.workshop.questions.comparisons import Switching, TrialArm
from shelf_workshop.workshop.questions.datasets import TrialPart
from shelf_workshop.workshop.questions.quantities import Survival
from shelf_workshop.workshop.questions.scales import PROPORTION
from shelf_workshop.workshop.service.store import KEY, Store
from tests.appraisal import LIFE_TABLE, Appraisal
from tests.generated import Example
from tests.house import letterhead
from tests.meeting import ANSWERS, METHODS, Divided, General, Meeting, Related, Seeded, person
from tests.ready_made import ReadyMade

FOLDER = Path(__file__).parent


def _untidy(store):
    m = Seeded.under(store, "Delphi, by interviews")
    for name, method in METHODS.items():
        m.lead(setup.define_quantity(PROPORTION, name, "Defined.", method))
    m.lead(data.add_trial("Unused", "days", TrialPart({"all": Arm([1, 2], [1, 0])})))
    m.lead(comparators.state_switching(m.trial, Switching(status="unadjusted")))
    m.lead(data.remove_trial(m.trial))
    for _ in range(2):
        upload = dossier.Upload("note.txt", b"Observed.")
        m.lead(dossier.write_item("supporting", "A file", "", (), upload, observed_only=True))
    m.lead(dossier.remove_item(next(iter(m.state.dossier.items))))
    m.lead(moves.open_own_time())
    first, second, third = m.experts
    m.send(first, dossier.comment("A registry is missing."))
    m.lead(dossier.answer_comment(next(iter(m.state.dossier.comments)), "Added."))
    method = METHODS["quartiles"]
    said = {(1, "Imported (fictional)"): method.read(ANSWERS["quartiles"](0), PROPORTION).require()}
    m.lead(importing.import_answers([importing.ImportedQuestion("", m.quantity, method, said)], {}))
    m.until("individual").answer_everything()
    m.lead(moves.log_interview(first))
    m.lead(judging.send_back(second, m.quantity, "Look again."))
    m.until("feedback2").lead(moves.add_round())
    for command in (
        moves.pause("Until Tuesday."),
        moves.resume(),
        moves.skip("No time."),
        panel.mark_absent(third),
        panel.change_link(third, active=True),
        results.choose_rule(Rule(aggregation="best")),
    ):
        m.lead(command)
    m.until("record")
    seed = m.state.seeds[0].quantity
    corrected = ANSWERS[seed.method.format](3)
    for command in (
        results.set_results_aside(),
        results.correct_seed_judgement(first, seed.id, corrected, "It was mistyped."),
        results.aggregate(),
        results.share_scores([first]),
        privacy.mark_confidential(m.quantity, True),
        privacy.scope_marking(True),
        reporting.write_report("Why we asked.", "What it means."),
        house_styles.adopt("withdrawn.docx", letterhead("Withdrawn")),
        reporting.remove_house_style(".docx"),
        house_styles.adopt("house.docx", letterhead("A fictional house")),
        privacy.strike_out("registry"),
        privacy.clear_passages(["Defined."]),
        privacy.settle_words([key_of("Imported", True)], False),
        data.waive_life_table("Nobody dies of it."),
        panel.erase_expert(third),
    ):
        m.lead(command)
    m.invite("Late (fictional)")
    m.answer_everything()
    m.lead(privacy.relist_panel())
    m.workshop.send(HOST, setup.archive(True))


def _the_rest(store):
    Related.in_every_way(store).until("record")
    trial = Meeting(demo.diagnostic.create(store))
    (sized,) = trial.state.sizings.values()
    trial.lead(trial_design.size_trial(sized.model_copy(update={"id": "", "name": "Another"})))
    trial.lead(trial_design.remove_sizing(sized.id))
    ReadyMade.asking(store, "curve", "spread", "heterogeneity").until("record")
    idea = Seeded.under(store, "IDEA").until("round2")
    idea.send(idea.experts[0], discussion.post(idea.quantity, "A thought."))
    revised = judging.submit(idea.quantity, ANSWERS["four_step"](3), "On reflection.", ["checked"])
    idea.lead(relaying.relay("form", {idea.experts[0]: revised}))
    idea.lead(relaying.relay("grid", dict.fromkeys(idea.experts[1:], judging.keep(idea.quantity))))
    divided = Divided.into(store)
    divided.invite("Late (fictional)")
    divided.lead(dividing.move_expert(divided.experts[-1], 2))
    divided.until("record")
    aloud = General.about(store)
    aloud.until("rio", aloud.quantity).propose(aloud.quantity)
    aloud.lead(agreeing.close(aloud.quantity, aloud=True))
    aloud.lead(agreeing.reconsider(aloud.quantity))
    m = Meeting.prepared(store)
    m.lead(setup.define_quantity(PROPORTION, "Withdrawn", "Defined."))
    m.lead(setup.remove_quantity(m.state.order[-1]))
    m.lead(relating.add_later_times(m.test, [400]))
    m.lead(relating.remove_relation(m.relation("series").id))
    m.lead(relating.add_later_times(m.test, [500]))
    for expert in m.until("individual").experts:
        m.submit(expert, m.state.order[-1], ANSWERS["quartiles"](0))
    m.until("rio", m.standard).propose(m.standard)
    m.lead(agreeing.give_feedback(m.standard, level=0.3))
    m.propose(m.standard, (0.1, 0.2, 0.5), "lognormal")
    m.lead(agreeing.propose_two(m.standard, [(1, "Low"), (2, "High")], "log"))
    m.lead(agreeing.propose_two(m.standard, [(1, "Low"), (2, "High")], None))
    m.lead(agreeing.close(m.standard, "They could not agree."))
    m.lead(relating.choose_view(m.standard, 1))


def _appraisal(store):
    m = Appraisal(store.create("Colon", fictional=True))
    m.lead(data.add_trial("Colon trial", "years", *colon.trial()))
    facts = list(m.state.datasets.values())
    trial = facts[0].trial_id
    control = TrialArm(trial=trial, arm=colon.CONTROL)
    m.lead(comparators.name_comparator(trial, control))
    m.lead(comparators.state_switching(trial, Switching(status="adjusted", method="Two-stage.")))
    ratios = {each.digest: HazardRatio(estimate=0.9, lower=0.75, upper=1.08) for each in facts}
    m.lead(comparators.set_indirect_comparator("levamisole", control, ratios, "An invented NMA."))
    cells = [
        Survival(dataset=each.digest, arm=colon.CONTROL, time_unit="years", target=7)
        for each in facts
        if each.subgroup == colon.MANY
    ]
    m.lead(setup.add_cells(cells))
    m.lead(setup.choose_scenarios(dict.fromkeys(m.state.order, 2)))
    m.lead(data.set_life_table(LIFE_TABLE))
    m.lead(data.give_cohort(trial, Summary(mean_age=60, age_sd=12, male_share=0.5)))
    m.lead(panel.add_experts([expert.name for expert in colon.CAST[:3]]))
    for expert in m.experts:
        m.send(expert, panel.declare(person(m.state.name(expert))))
    m.lead(training.record_training(date(2026, 1, 5), ["probability"], m.experts, "A webinar."))
    m.lead(discussion.judge_hazard(m.standard, "net", "increase"))
    m.lead(discussion.judge_arm(m.test, "waning", "uncertain"))
    m.lead(discussion.time_waning(m.test, (4, 6), colon.TREATED))
    m.until("record")
    m.lead(correct_names(trial, {colon.CONTROL: "surgery alone"}))
    m.lead(correct_names(trial, {"surgery alone": colon.CONTROL}))
    for label in ("Withdrawn", "Joint model"):
        table = CurveTable.of([0, 3, 20], [1, 0.7, 0.2], [[1, 0.72, 0.25], [1, 0.68, 0.15]])
        m.lead(upload_curves(m.standard, label, table, time_unit="years", has_other_causes=True))
    m.lead(remove_curves(next(iter(m.state.own_curves))))
    for name, years in (("Wrong", 4), ("Interim", 5)):
        m.lead(later_cuts.add_cut(trial, name, "years", *colon.trial(years)))
    wrong, cut = m.state.later_cuts.values()
    m.lead(later_cuts.remove_cut(wrong.id))
    m.lead(later_cuts.match_names(cut.id, cut.names(facts)))
    m.lead(later_cuts.mark_cut(cut.id, True))
    m.lead(data.waive_life_table("None was to hand.", cut.id))
    m.choose_models(m.standard, 15, OnCut(cut.id, False))
    template = m.workshop.template(HOST)
    store.copy("The next appraisal", template, template.pieces)


def _reviewed(store):
    m = Meeting.prepared(store)
    m.lead(comparators.name_comparator(m.trial, TrialArm(trial=m.trial, arm="standard")))
    review = m.until("review", m.standard).show_curves().id
    m.lead(reviewing.give_concordance(review, 0.7))
    m.send(m.experts[0], reviewing.respond(review, False, "The tail is too high.", 0.8))
    m.lead(reviewing.send_back(review, m.test, "It seemed too hopeful."))
    review = m.until("review", m.standard).show_curves().id
    m.lead(relaying.relay("form", {m.experts[0]: reviewing.respond(review, True)}))
    m.lead(reviewing.close_review(review, aloud=True))


def _recovered(store):
    """Two workshops lose their last entry, from the log and the spare. One loses its mark too."""
    m, unsure = General.about(store), Divided.into(store)
    for meeting in (m, unsure):
        meeting.lead(discussion.write_note("prepare", "Lost."))
    store.close()
    for path in (store.path / m.workshop.id).glob("log.*"):
        if path.suffix != ".mark":
            path.write_bytes(b"".join(path.read_bytes().splitlines(keepends=True)[:-1]))
    folder = unsure.workshop.path
    for name in ("log.jsonl", "log.spare"):
        (folder / name).write_bytes((folder / name).read_bytes().replace(b"Lost.", b"?"))
    (folder / "log.mark").unlink()
    store = Store(store.path)
    store.recover(m.workshop.id)
    Meeting(store.recover(folder.name)).lead(dividing.confirm_groups())
    return store


def main():
    target = FOLDER / f"format-{FORMAT}"
    if target.with_suffix(".zip").exists():
        return
    with tempfile.TemporaryDirectory() as folder:
        store = Store(root := Path(folder))
        Example(demo.veterans.create(store)).play()
        _untidy(store)
        _the_rest(store)
        _appraisal(store)
        _reviewed(store)
        store = _recovered(store)
        unused = set(get_args(get_args(Event)[0]))
        for name, workshop in store.workshops.items():
            backup = workshop.backup(HOST)
            unused -= {type(entry.event) for entry in backup.entries()}
            (root / f"{name}.backup.json").write_text(backup.model_dump_json(), encoding="utf-8")
            session = workshop.session(HOST).model_dump_json()
            (root / f"{name}.session.json").write_text(session, encoding="utf-8")
        assert not unused, unused
        store.close()
        for private in (KEY, ".lock"):
            (root / private).unlink(missing_ok=True)
        shutil.make_archive(str(target), "zip", root)


if __name__ == "__main__":
    main()
