"""The questions that give a trial's arms, subgroups and characteristics their names."""

from collections.abc import Mapping
from dataclasses import replace

from elicitation_core.files.tables.table import code
from shelf_workshop.files.first_rows import short
from shelf_workshop.files.trial_upload.dialogue import (
    REFUSED,
    Dialogue,
    Question,
    TextField,
    UnansweredError,
    digest,
)
from shelf_workshop.files.trial_upload.survey import label

GO_ON = {"Go on": None}
FIELDS_AT_ONCE = 3


def confirm(dialogue: Dialogue, question: Question[None], problem: str) -> None:
    """Ask for some typed fields, and stay at them until they are confirmed with no `problem`."""
    saved = dialogue.saved.get(question.id)
    if saved == REFUSED or (problem and (saved or question.usual)):
        raise UnansweredError(replace(question, problem=problem))
    dialogue.ask(question)


def is_code(name: str) -> bool:
    """Return whether an arm's name is a code, such as "7" or "B", that experts could not read."""
    return len(name) < 2 or not any(map(str.isalpha, name))


def _field(kind: str, name: str) -> str:
    return f"{kind}-{digest(name)}"


def typed_names(dialogue: Dialogue, kind: str, originals: list[str]) -> dict[str, str]:
    """Map each name in the file to the name typed for it so far, or else to itself."""
    return {name: dialogue.typed(_field(kind, name)) or name for name in originals}


def ask_names(dialogue: Dialogue, kind: str, names: Mapping[str, str], are_clear: bool) -> None:
    """Ask for the names of the things of one `kind`, a few at a time, unless they `are_clear`."""
    originals = list(names)
    for start in range(0, len(originals), FIELDS_AT_ONCE):
        end = min(start + FIELDS_AT_ONCE, len(originals))
        fields = [
            TextField(
                _field(kind, name),
                f"{kind.capitalize()} {number}",
                f"{label(short(name))} in the file",
                short(name),
            )
            for number, name in enumerate(originals[start:end], start + 1)
        ]
        part = f", from number {start + 1}" if start else ""
        question = Question(
            f"Names of the {kind}s{part}",
            f"What should the {kind}s be called?",
            GO_ON,
            list(GO_ON) if are_clear else None,
            about=str(originals),
            note="The experts will read these names, so replace any codes with words.",
            fields=fields,
        )
        distinct = {code(names[name]) for name in originals[:end]}
        problem = f"Give each {kind} a different name." if len(distinct) < end else ""
        confirm(dialogue, question, problem)
