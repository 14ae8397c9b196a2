"""The questions about a trial's endpoints, and the reader's own doubts about their rows."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from elicitation_core.errors import InputError, UndecidedError
from elicitation_core.files.tables.table import FileTable
from elicitation_core.files.trial import Choices, InvalidRowsError, Trial, interpret
from elicitation_core.numbers import count
from shelf_workshop.files import trials
from shelf_workshop.files.first_rows import short
from shelf_workshop.files.trial_upload.dialogue import Dialogue, Question, Rows, TextField, digest
from shelf_workshop.files.trial_upload.naming import GO_ON, confirm
from shelf_workshop.files.trial_upload.survey import label, values_in
from shelf_workshop.workshop.questions.endpoints import KINDS, Endpoint, EndpointKind

LISTED_ROWS = 500
SKIP, SKIP_REST = "Leave it out", "Leave out this one and the rest"


class Candidate(NamedTuple):
    """An endpoint in the file: its `words` there, how to describe it, and how to read it."""

    words: str
    description: str
    kind: EndpointKind | None
    choices: Choices


def candidates(each: Sequence[Choices], rows: FileTable, column: str) -> list[Candidate]:
    """Return the endpoints in columns of their own, or else in the rows by `column`.

    Those that the file names come first.
    """
    found = []
    for choices in each:
        time, event = str(choices.columns["time"]), str(choices.columns["event"])
        if not column:
            description = f"the endpoint in {label(time)} and {label(event)}"
            kind = trials.likely_kind(time, event)
            found.append(Candidate(f"{time}, {event}", description, kind, choices))
            continue
        for value in values_in(rows, column):
            only = choices.answered({"where": {column: [value]}})
            description = f"the endpoint {label(value)} in {label(column)}"
            found.append(Candidate(value, description, trials.likely_kind(value), only))
    # Two endpoints of one kind, such as two assessments of progression, need a choice.
    kinds = [candidate.kind for candidate in found]
    found = [c._replace(kind=None) if kinds.count(c.kind) > 1 else c for c in found]
    return sorted(found, key=lambda candidate: candidate.kind is None)


def choose_kind(
    dialogue: Dialogue, candidate: Candidate, chosen: Collection[Endpoint], later: int
) -> Endpoint | str:
    """Ask what an endpoint is, and return it, or else `SKIP` or `SKIP_REST`.

    `later` is the number of endpoints that have still to be asked about.
    """
    taken = {endpoint.kind for endpoint in chosen} - {"other"}
    options: dict[str, Any] = {said.name: kind for kind, said in KINDS.items() if kind not in taken}
    if chosen or later:
        options[SKIP] = SKIP
    if chosen and later:
        options[SKIP_REST] = SKIP_REST
    further = f" The file has {count(later, 'more endpoint')} after this one." if later else ""
    kind = dialogue.ask(
        Question(
            f"Endpoint {label(short(candidate.words))}",
            f"What is {candidate.description}?",
            options,
            [name for name in options if options[name] == candidate.kind] or None,
            about=candidate.description,
            note=f"Your answer decides how the experts' questions are worded.{further}",
        )
    )
    if kind in (SKIP, SKIP_REST):
        return str(kind)
    return _own_endpoint(dialogue, candidate) if kind == "other" else Endpoint(kind=kind)


def _own_endpoint(dialogue: Dialogue, candidate: Candidate) -> Endpoint:
    key = digest(candidate.description)
    name = TextField(f"endpoint-{key}", "Name", placeholder="Time to next treatment")
    outcome = TextField(
        f"outcome-{key}", "Until the event, patients are", placeholder="alive and untreated"
    )
    typed = dialogue.typed(name.name), dialogue.typed(outcome.name)
    question = Question(
        f"Name of endpoint {label(short(candidate.words))}",
        f"What should the experts' questions call {candidate.description}?",
        GO_ON,
        about=key,
        fields=[name, outcome],
    )
    confirm(dialogue, question, "" if all(typed) else "Please fill in both fields.")
    return Endpoint(kind="other", own_name=typed[0], own_outcome=typed[1])


def glimpse(dialogue: Dialogue, table: FileTable, candidate: Candidate) -> Trial:
    """Read an endpoint only to show its curves, passing over any rows with missing values."""
    choices = replace(candidate.choices, drop_invalid=True)
    return dialogue.remembered("glimpse", (table, choices), partial(interpret, table, choices))


def read(
    dialogue: Dialogue, table: FileTable, candidate: Candidate, by: Sequence[str]
) -> trials.EndpointRead:
    """Read an endpoint and its subgroups `by` some columns, asking about each doubt that arises."""
    choices, asked = candidate.choices, list[str]()
    while True:
        name = f"reading-{candidate.words}-{bool(by)}-{len(asked)}"
        work = partial(trials.read_endpoint, table, choices, by)
        try:
            groups = dialogue.remembered(name, (table, choices, list(by)), work)
        except UndecidedError as doubt:
            question = _doubt_question(doubt)
            if not doubt.answers or question.id in asked:
                raise
            asked.append(question.id)
            choices = choices.answered(dialogue.ask(question))
        else:
            if not any(arm.follow_up for arm in groups[None].arms.values()):
                raise InputError(f"Every time is zero for {candidate.description}.")
            return trials.EndpointRead(candidate.words, groups)


def _doubt_question(doubt: UndecidedError) -> Question[Mapping[str, Any]]:
    """Return a doubt as a question, which is asked once however many endpoints share it."""
    rows = doubt.rows if isinstance(doubt, InvalidRowsError) else []
    listed = [[str(line), column, cell or "(empty)"] for line, column, cell in rows[:LISTED_ROWS]]
    table: Rows = [["Line", "Column", "Value"], *listed] if rows else ()
    return Question(
        short(str(doubt), 60),
        "How should this be read?",
        doubt.answers,
        about=f"{doubt}{list(doubt.answers)}{rows}",
        note=str(doubt),
        table=table,
    )
