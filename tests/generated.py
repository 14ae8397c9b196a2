"""Writes the files that are derived from the code: `make generated`."""

import json
import tempfile
from pathlib import Path

from elicitation_core.survival.population import LifeTable, Summary
from shelf_workshop import demo
from shelf_workshop.workshop.commands import (
    agreeing,
    data,
    discussion,
    dossier,
    reporting,
    reviewing,
)
from shelf_workshop.workshop.events import Entry
from shelf_workshop.workshop.privacy.session import Session
from shelf_workshop.workshop.service.store import Store
from shelf_workshop.workshop.storage.folder import Backup
from tests.figures import ROOT
from tests.meeting import Meeting, Practice

EXAMPLE = ROOT / "sessions" / "example-fictional.json"
SCHEMAS = {"session": Session, "backup": Backup, "log-entry": Entry}

POINTS = [
    ("raise", "Tumours that responded at first become resistant.", "disease", True),
    ("raise", "Weight loss and frailty build up in those who survive.", "patient", True),
    ("lower", "The sickest patients die early, leaving a fitter group.", "patient", True),
    ("timing", "Any change would be gradual, and would begin within the first year."),
]


GROUNDS = {
    "R5": ("met", "Nobody was asked about the trial before being invited."),
    "R20": ("met", "The economic model uses the drawn curves."),
    "R21": ("not_applicable", "No Bayesian synthesis was done."),
    "A1": ("met", "Every expert read the dossier, and none knew of other evidence."),
    "A2": ("met", "The panel covers oncology, respiratory medicine and palliative care."),
    "A3": ("met", "Two experts have interests, which pull in opposite directions."),
    "A4": ("met", "No answer had to be sent back."),
    "A6": ("not_met", "These fictional experts answered in seconds."),
    "A8": ("met", "Everyone spoke, and one objection changed the result."),
    "A9": ("met", "The pooled judgements held no significant disagreement."),
}
INVENTED_LIFE_TABLE = LifeTable(
    source="An invented life table",
    first_age=0,
    rates={"male": [min(1, 4e-5 * 1.095**age) for age in range(101)]},
)


def schema_path(name):
    return ROOT / "docs" / "schemas" / f"{name}.schema.json"


class Example(Meeting):
    """The demo, played to its end by its own fictional experts."""

    def play(self):
        self.lead(data.practise_on_gbsg2())
        self.lead(data.set_life_table(INVENTED_LIFE_TABLE))
        for quantity in self.state.order:
            self.lead(
                data.summarise_cohort(quantity, Summary(mean_age=58, age_sd=10, male_share=1))
            )
        self.lead(dossier.share())
        demo.play(self.workshop)
        self.until("record")
        for quantity in self.state.order:
            self.choose_models(quantity)
        for item, (status, grounds) in GROUNDS.items():
            self.lead(reporting.answer_checklist_item(item, status, grounds))
        self.lead(reporting.send_draft())
        demo.play(self.workshop)
        return self.session()

    def finish_step(self):
        step, standard = self.state.step, self.state.step.quantity == self.standard
        if step.kind == "hazard" and self.view().part == "age":
            for quantity in step.quantities:
                self.discuss_hazard(quantity, quantity == self.standard)
        elif step.kind == "disagreements" and standard:
            low, high = (self.view(self.experts[i]).me.letter for i in (0, 3))
            recap = (
                f"Expert {low} expects resistance to dominate. Expert {high} stressed how fit the "
                "survivors are. Neither argument was answered, so RIO allows for both."
            )
            self.send("recorder", discussion.write_note(step.id, recap, on_screen=True))
        elif step.kind == "agree":
            self.agree(step.quantity, standard)
        elif step.kind == "review":
            self.lead(reviewing.give_concordance(self.show_curves(horizon=5).id, 0.7))
        elif step.kind == "practice":
            practice = Practice(self.workshop)
            practice.until("outcome", practice.standard)
        elif step.kind == "reveal":
            super().finish_step()
        demo.play(self.workshop)

    def discuss_hazard(self, quantity, standard):
        verdicts = ("no", "none", "uncertain") if standard else ("no", "wanes", "decrease")
        for verdict, answer in zip(("age", "waning", "net"), verdicts, strict=True):
            self.send("recorder", discussion.judge_arm(quantity, verdict, answer))
        own = [("disagreement", "One expert expects late toxicity to raise the hazard.")]
        for point in POINTS if standard else own:
            self.send("recorder", discussion.write_point(quantity, *point))

    def agree(self, quantity, standard):
        if standard:
            self.propose(quantity, (0.1, 0.1, 0.55))
            objection = "It all but rules out 7%, which one of us argued for."
            self.send(self.experts[0], agreeing.respond(quantity, 1, False, objection))
            self.propose(quantity, (0.2, 0.15, 0.55))
        else:
            self.lead(agreeing.propose_pool(quantity))
        self.accept(quantity)
        why = (
            "Resistance and the survivors' fitness both seemed credible, so RIO allows for either."
            if standard
            else "The experts' ranges largely overlapped, and no argument favoured one of them."
        )
        attempt = len(self.state.elicitations[quantity].attempts)
        self.send("recorder", agreeing.explain(quantity, attempt, why))


def main():
    for name, model in SCHEMAS.items():
        schema_path(name).parent.mkdir(exist_ok=True)
        schema_path(name).write_text(json.dumps(model.model_json_schema(), indent=1) + "\n")
    with tempfile.TemporaryDirectory() as folder:
        store = Store(Path(folder))
        session = Example(demo.veterans.create(store)).play()
        EXAMPLE.write_text(session.model_dump_json(indent=1) + "\n", encoding="utf-8")
        store.close()


if __name__ == "__main__":
    main()
