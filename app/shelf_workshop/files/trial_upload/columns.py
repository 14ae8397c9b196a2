"""The questions about which column of a trial's file holds what."""

from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import NamedTuple

from elicitation_core.errors import InputError
from elicitation_core.files.tables.table import ChosenColumn, code, quoted
from elicitation_core.files.trial import characteristics, codes, columns
from elicitation_core.files.trial.columns import ColumnRole
from elicitation_core.numbers import listed
from shelf_workshop.files.first_rows import short
from shelf_workshop.files.trial_upload.dialogue import Dialogue, Question
from shelf_workshop.files.trial_upload.survey import Survey, label
from shelf_workshop.files.trials import MAX_ENDPOINTS

Columns = dict[ColumnRole, ChosenColumn]
# No header has spaces around it.
_DATES = " dates "


class Outcome(NamedTuple):
    """The headers of one endpoint's columns. With a `start`, that and `time` hold dates."""

    time: str
    event: str
    start: str = ""

    @property
    def columns(self) -> Columns:
        """The columns by role, as the reader takes them."""
        return {"time": self.time, "event": self.event, "start": self.start or None}


def choose_outcomes(dialogue: Dialogue, survey: Survey) -> list[Outcome]:
    """Ask for the time and event columns of each endpoint that has columns of its own."""
    outcomes: list[Outcome] = []
    while len(outcomes) < MAX_ENDPOINTS and (outcome := _outcome(dialogue, survey, outcomes)):
        outcomes.append(outcome)
    times = [
        f"from {label(o.start)} to {label(o.time)}" if o.start else f"in {label(o.time)}"
        for o in outcomes
    ]
    events = quoted(dict.fromkeys(outcome.event for outcome in outcomes))
    dialogue.findings.append(f"The times are {listed(times)}, and the events in {events}.")
    return outcomes


def _outcome(dialogue: Dialogue, survey: Survey, earlier: Sequence[Outcome]) -> Outcome | None:
    """Ask for the next endpoint's columns, and return None if there is no further endpoint."""
    whose = f" of endpoint {len(earlier) + 1}" if earlier else ""
    used = [outcome.time for outcome in earlier]
    unused = [header for header in survey.times[len(earlier) :] if header not in used]
    others = {"It lies between two dates": _DATES}
    if earlier:
        others["There is no further endpoint"] = ""
    time = dialogue.ask(
        survey.column_question(
            f"Time column{whose}",
            f"Which column holds the time to the event or censoring{whose}?",
            next(iter(unused), "" if earlier else None),
            survey.likely["time"],
            others,
        )
    )
    if not time:
        return None
    start = ""
    if time == _DATES:
        wording = "Which column holds the date on which follow-up began?"
        start = dialogue.ask(survey.column_question(f"First date{whose}", wording, None))
        wording = "Which column holds the date of the event or censoring?"
        time = dialogue.ask(
            survey.column_question(f"Last date{whose}", wording, None, used=[start])
        )

    def partner() -> str | None:
        with suppress(InputError):
            return survey.table.header[columns.outcome_columns(survey.table, time, None)[1]]
        return None

    event = dialogue.ask(
        survey.column_question(
            f"Event column{whose}",
            f"Which column says whether the time in {label(time)} ended in an event?",
            dialogue.remembered(f"event{whose}", (survey, time), partner),
            survey.likely["event"],
            used=[time, start],
            about=time,
        )
    )
    outcome = Outcome(time, event, start)
    if outcome in earlier:
        raise InputError("Two endpoints have the same columns. Choose others for the second.")
    return outcome


def choose_event_values(dialogue: Dialogue, survey: Survey, header: str) -> list[str]:
    """Ask which values in an event column mean that the event happened."""
    table, column = survey.table, survey.table.column(header)
    if not (values := survey.values[header]):
        raise InputError(f"{label(header)} has no values, or too many, to be the event column.")

    def examine() -> tuple[set[str] | None, Counter[str]]:
        rows = Counter[str]()
        for cell, n in Counter(table.cells(column)).items():
            rows[code(cell)] += n
        with suppress(InputError):
            return codes.event_codes(table, column), rows
        return None, rows

    usual, rows = dialogue.remembered(f"codes-{column}", survey, examine)
    options = {label(code(value)): code(value) for value in values}
    asks_several = len(options) > 2
    which = "values mean" if asks_several else "value means"
    chosen = dialogue.ask_several(
        Question(
            f"Code for an event in {label(short(header))}",
            f"In {label(header)}, which {which} that the event happened?",
            options,
            None if usual is None else [name for name in options if options[name] in usual],
            about=header,
            note="Every other value will count as censored. Files differ in this, so check the "
            "file's documentation.",
            table=[["Value", "Rows"], *([short(v), f"{rows[code(v)]:,}"] for v in values)],
            takes_several=asks_several,
        )
    )
    happened, censored = quoted(chosen), quoted(v for v in options.values() if v not in chosen)
    meanings = [
        f"{happened} means that the event happened" if happened else "nobody had the event",
        f"{censored} means censored" if censored else "nobody is censored",
    ]
    dialogue.findings.append(f"In {label(header)}, {listed(meanings)}.")
    return chosen


def choose_arm(dialogue: Dialogue, survey: Survey, used: Collection[object]) -> ChosenColumn:
    """Ask which column holds the treatment, unless one is recognised or none could."""
    likely = [header for header in survey.likely["arm"] if header not in used]
    usual = survey.recognised.get("arm")
    if usual in used or not usual:
        usual = None if likely else ""
    arm = dialogue.ask(
        survey.column_question(
            "Arm column",
            "Which column holds each patient's treatment arm?",
            usual,
            likely,
            {"None: all patients form one arm": ""},
            used,
        )
    )
    dialogue.findings.append(f"The arms are in {label(arm)}." if arm else "There is one arm.")
    return arm or False


def choose_weight_and_count(
    dialogue: Dialogue, survey: Survey, used: Collection[object]
) -> Columns:
    """Ask for any columns of weights and of counts, if the file's headers suggest them."""
    weight = dialogue.ask(
        survey.column_question(
            "Weights",
            "Which column holds the patients' weights for the analysis?",
            survey.recognised.get("weight"),
            survey.likely["weight"],
            {"None: the analysis is unweighted": ""},
            used,
            note="These come from an adjustment such as MAIC. Body weight is not wanted here.",
        )
    )
    likely = [header for header in survey.likely["count"] if header not in (*used, weight)]
    count = dialogue.ask(
        survey.column_question(
            "Count of patients",
            "Which column holds the number of patients that each row stands for?",
            None if likely else "",
            likely,
            {"None: each row is one patient": ""},
            [*used, weight],
        )
    )
    if weight:
        dialogue.findings.append(f"Patients are weighted by {label(weight)}.")
    if count:
        dialogue.findings.append(f"Each row stands for the number of patients in {label(count)}.")
    return {"weight": weight or False, "count": count or False}


def choose_characteristics(
    dialogue: Dialogue, survey: Survey, used: Collection[object]
) -> characteristics.Wanted:
    """Ask which columns hold age, sex and any other characteristics to keep."""
    usual = characteristics.usual(survey.table)
    note = "Age and sex are used to match the general population."
    wording = "Which column holds each patient's age in years?"
    age = dialogue.ask(
        survey.column_question("Age", wording, usual.age or "", (), {"None": ""}, note=note)
    )
    wording = "Which column holds each patient's sex?"
    sex = dialogue.ask(
        survey.column_question("Sex", wording, usual.sex or "", (), {"None": ""}, note=note)
    )
    male, values = None, survey.values.get(sex, [])
    if values and not set(map(code, values)) & characteristics.SEX_WORDS.keys():
        options = {label(value): value for value in values} | {"Do not use this column": ""}
        wording = f"In {label(sex)}, which value means male?"
        male = dialogue.ask(Question("Code for men", wording, options, about=sex, note=note))
        sex = sex if male else ""
    free = [header for header in survey.table.header if header not in (*used, age, sex)]
    others = dialogue.ask_several(
        Question(
            "Other characteristics",
            "Which other characteristics of the patients should the dossier describe?",
            {label(h): h for h in free if not characteristics.may_identify(h)},
            [],
            takes_several=True,
            may_be_empty=True,
        )
    )
    if kept := quoted([age, sex, *others], 20):
        dialogue.findings.append(f"Of the patients' characteristics, the app keeps {kept}.")
    return characteristics.Wanted(age or None, sex or None, male or None, tuple(others))
