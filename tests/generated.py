"""Writes the files that are derived from the code: `make generated`."""

import json
import tempfile
from pathlib import Path

from app import demo
from elicitation_core.workshop.commands import agreeing, discussion
from elicitation_core.workshop.events import Entry
from elicitation_core.workshop.session import Session
from elicitation_core.workshop.storage.folder import Backup
from elicitation_core.workshop.store import Store
from tests.figures import ROOT
from tests.meeting import Meeting

EXAMPLE = ROOT / "sessions" / "example-fictional.json"
SCHEMAS = {"session": Session, "backup": Backup, "log-entry": Entry}

POINTS = [
    ("raise", "Tumours that responded at first become resistant.", "disease", True),
    ("raise", "Weight loss and frailty build up in those who survive.", "patient", True),
    ("lower", "The sickest patients die early, leaving a fitter group.", "patient", True),
    ("timing", "Any change would be gradual, and would begin within the first year."),
]


def schema_path(name):
    return ROOT / "docs" / "schemas" / f"{name}.schema.json"


class Example(Meeting):
    """The demo, played to its end by its own fictional experts."""

    def finish_step(self):
        step, standard = self.state.step, self.state.step.quantity == self.standard
        if step.kind == "hazard" and self.view().part == "age":
            self.discuss_hazard(step.quantity, standard)
        elif step.kind == "disagreements" and standard:
            low, high = (self.view(self.experts[i]).me.letter for i in (0, 3))
            recap = (
                f"Expert {low} expects resistance to dominate. Expert {high} stressed how fit the "
                "survivors are. Neither argument was answered, so RIO allows for both."
            )
            self.send("recorder", discussion.write_note(step.id, recap, on_screen=True))
        elif step.kind == "agree":
            self.agree(step.quantity, standard)
        elif step.kind == "reveal":
            super().finish_step()
        demo.play(self.workshop)

    def discuss_hazard(self, quantity, standard):
        verdicts = ("no", "none", "uncertain") if standard else ("no", "wanes", "decrease")
        for verdict, answer in zip(("age", "waning", "net"), verdicts, strict=True):
            self.send("recorder", discussion.judge_hazard(quantity, verdict, answer))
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


def main():
    for name, model in SCHEMAS.items():
        schema_path(name).parent.mkdir(exist_ok=True)
        schema_path(name).write_text(json.dumps(model.model_json_schema(), indent=1) + "\n")
    with tempfile.TemporaryDirectory() as folder:
        store = Store(Path(folder))
        session = Example(demo.create(store)).until("record").session()
        EXAMPLE.write_text(session.model_dump_json(indent=1) + "\n", encoding="utf-8")
        store.close()


if __name__ == "__main__":
    main()
