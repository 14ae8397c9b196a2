"""The questions about which rows of a trial's file belong together."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import Literal, NamedTuple

from elicitation_core.files.tables.table import FileTable, either
from elicitation_core.files.trial import columns, groups
from elicitation_core.files.trial.groups import Division
from elicitation_core.files.trial.linking import identifier_column
from elicitation_core.numbers import listed
from shelf_workshop.files.first_rows import short
from shelf_workshop.files.trial_upload.columns import Columns
from shelf_workshop.files.trial_upload.dialogue import Dialogue, Question, Rows
from shelf_workshop.files.trial_upload.survey import Survey, label
from shelf_workshop.files.trials import MAX_SUBGROUPS

Where = Mapping[str, Sequence[str]]
_LIKELY_SUBGROUPS = 6


class KeptRows(NamedTuple):
    """The rows that are all the trial's patients, and the filter that gives them.

    `subgroup_columns` holds any column in `where` whose other rows are subgroups of these.
    """

    table: FileTable
    where: Where
    subgroup_columns: Sequence[str] = ()


def choose_endpoint_column(dialogue: Dialogue, survey: Survey, used: Collection[object]) -> str:
    """Ask which column names each row's endpoint, and return "" if there is none."""
    named = survey.endpoint_columns
    likely = named or dialogue.remembered(
        "repeats", (survey, used), lambda: _telling_repeats_apart(survey, used)
    )
    return dialogue.ask(
        survey.column_question(
            "Endpoint column",
            "Which column says which endpoint each row is for?",
            named[0] if named else None if likely else "",
            likely,
            {"None: every row is for the same endpoint": ""},
            used,
            survey.categories + named,
            note="Most patients have more than one row." if likely and not named else "",
        )
    )


def _telling_repeats_apart(survey: Survey, used: Collection[object]) -> list[str]:
    """Return the headers that distinguish a patient's rows, if most patients have several."""
    table = survey.table
    identifier = identifier_column(table, ())
    if identifier is None or len(set(table.cells(identifier))) > 0.6 * len(table.rows):
        return []
    taken = [i for i, header in enumerate(table.header) if header in used]
    # A row's arm, trial or population is asked about in its own right.
    divided = [division.header for division in groups.divisions(table, {})]
    headers = survey.headers(table.separating([identifier], [identifier, *taken]))
    known = [*divided, survey.recognised.get("arm")]
    return [header for header in headers if header in survey.categories and header not in known]


def choose_rows(dialogue: Dialogue, survey: Survey, roles: Columns, endpoint: str) -> KeptRows:
    """Ask which rows to keep, wherever a column divides them into groups that may not belong."""
    kept = _filtered(dialogue, survey, endpoint)
    indices = {role: survey.table.column(header) for role, header in roles.items() if header}
    column = survey.table.column(endpoint) if endpoint else None
    pooled: list[str] = []
    while True:
        name = f"divisions-{len(kept.where)}"
        find = partial(groups.divisions, kept.table, indices, column)
        found = dialogue.remembered(name, (kept.table, indices, column), find)
        # Rows that the user picked out by a column are wanted together, unless they overlap.
        undecided = [d for d in found if d.overlaps or d.header not in (*pooled, *kept.where)]
        if not undecided:
            break
        header = undecided[0].header
        use, value = dialogue.ask(_division_question(undecided[0], kept.where, len(undecided) == 1))
        if use == "pool":
            pooled.append(header)
            continue
        kept = _narrowed(dialogue, kept, header, [value])
        if use == "total":
            kept = kept._replace(subgroup_columns=[*kept.subgroup_columns, header])
    filters = [
        f"{either(values)} in {label(header)}"
        for header, values in kept.where.items()
        if header not in kept.subgroup_columns
    ]
    if filters:
        dialogue.findings.append(f"Only rows with {listed(filters)} are used.")
    for header in kept.subgroup_columns:
        total = either(kept.where[header])
        dialogue.findings.append(
            f"In {label(header)}, {total} is all patients and the other values are subgroups."
        )
    return kept


def _narrowed(dialogue: Dialogue, kept: KeptRows, header: str, values: list[str]) -> KeptRows:
    name, narrow = f"rows-{header}-{len(kept.where)}", partial(kept.table.where, header, values)
    table = dialogue.remembered(name, (kept.table, values), narrow)
    return kept._replace(table=table, where={**kept.where, header: values})


def _filtered(dialogue: Dialogue, survey: Survey, endpoint: str) -> KeptRows:
    """Ask for any filters of the user's own. There are none until the user looks for them."""
    kept = KeptRows(survey.table, {})
    while header := dialogue.ask(
        survey.column_question(
            f"Filter {len(kept.where) + 1} on the rows" if kept.where else "Filter on the rows",
            "Which column decides which rows to keep?",
            "",
            others={"None": ""},
            used=[endpoint, *kept.where],
            among=survey.categories,
        )
    ):
        values = dialogue.ask_several(
            Question(
                f"Values of {label(short(header))} to keep",
                f"Which values of {label(header)} do you want to keep?",
                {label(value): value for value in kept.table.levels(kept.table.column(header))},
                about=header,
                takes_several=True,
            )
        )
        kept = _narrowed(dialogue, kept, header, values)
    return kept


def _division_question(
    division: Division, where: Where, is_last: bool
) -> Question[tuple[Literal["only", "total", "pool"], str]]:
    options: dict[str, tuple[Literal["only", "total", "pool"], str]] = {}
    if (total := division.total) is not None:
        options[f"{label(total)} as all patients, and the others as subgroups"] = "total", total
    options |= {f"Only {label(group)}": ("only", group) for group in division.patients}
    if not division.overlaps:
        options["All of them together: no patient is in two groups"] = "pool", ""
    return Question(
        f"Rows to keep by {label(short(division.header))}",
        f"Which values of {label(division.header)} do you want to use?",
        options,
        about=f"{division.header}{where}",
        note=division.finding,
        table=_group_table(division, is_last),
    )


def _group_table(division: Division, with_patients: bool) -> Rows:
    """Return a table of each group's arms.

    Patients are counted only once no other division is left, since that could count some twice.
    """
    rows = [[short(division.header), "Patients" if with_patients else "Arms"]]
    for group, arms in division.patients.items():
        names = {arm: label(short(arm)) if arm else "one arm" for arm in arms}
        counted = [f"{arms[arm]:,} in {name}" for arm, name in names.items()]
        rows.append([short(group), listed(counted if with_patients else list(names.values()))])
    return rows


def choose_subgroup_columns(
    dialogue: Dialogue, survey: Survey, kept: KeptRows, roles: Columns, used: Collection[object]
) -> list[str]:
    """Ask which columns define subgroups, if any column that is not `used` could."""
    chosen = list(kept.subgroup_columns)
    few = [header for header in survey.categories if len(survey.values[header]) <= MAX_SUBGROUPS]
    free = [header for header in few if header not in (*used, *kept.where)]
    likely = dialogue.remembered(
        "subgroups", (kept.table, roles, free), lambda: _likely_subgroups(kept.table, roles, free)
    )
    while header := dialogue.ask(
        survey.column_question(
            f"Subgroup column {len(chosen) + 1}" if chosen else "Subgroup column",
            "Which column, if any, divides the patients into subgroups?",
            None if likely and not chosen else "",
            likely,
            {"No further subgroups" if chosen else "No subgroups": ""},
            chosen,
            free,
            note="Choose one if the experts will judge each subgroup separately. The data for all "
            "patients are kept either way.",
        )
    ):
        chosen.append(header)
    return chosen


def _likely_subgroups(table: FileTable, roles: Columns, headers: Sequence[str]) -> list[str]:
    """Return the headers that divide the patients in a way that the arm and event do not."""
    technical = table.like(
        "|".join([columns.IDENTIFIER, columns.FLAG, columns.UNITS, columns.ENTRY, "a?age|param.*"])
    )
    known = [table.cells(table.column(h)) for h in (roles.get("arm"), roles.get("event")) if h]
    likely = []
    for header in headers:
        cells = table.cells(table.column(header))
        groups = len(set(cells))
        if table.column(header) in technical or not 1 < groups <= _LIKELY_SUBGROUPS:
            continue
        if all(
            len(set(zip(cells, other, strict=True))) > groups
            for other in known
            if len(set(other)) > 1
        ):
            likely.append(header)
    return likely
