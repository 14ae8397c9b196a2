"""How a trial's file holds its endpoints and subgroups."""

from dataclasses import replace
from functools import partial

import streamlit as st

from elicitation_core.errors import UndecidedError
from elicitation_core.files.tables.table import FileTable, is_missing
from elicitation_core.files.trial import Choices
from shelf_workshop.files import trials
from shelf_workshop.files.trials import MAX_ENDPOINTS, MAX_SUBGROUPS, EndpointRead
from shelf_workshop.widgets import text
from shelf_workshop.widgets.reading import questions, trial_choices
from shelf_workshop.widgets.reading.preview import Preview, Role

IN_ROWS = 0
LAYOUTS = {
    1: "One endpoint",
    IN_ROWS: "Several endpoints, each in its own rows",
    **{n: f"{n} endpoints, each in its own columns" for n in range(2, MAX_ENDPOINTS + 1)},
}


def read(shown: Preview, table: FileTable) -> list[EndpointRead] | None:
    """Draw every choice and question. Return the endpoints, or None while a question is open."""
    text.heading("Which column is which", 3)
    endpoints, by = _choices(shown, table)
    found = []
    for words, choices in endpoints.items():
        groups = questions.settled(
            shown,
            choices,
            partial(trials.read_endpoint, table, by=by),
            Choices.answered,
            about=f"{words} {by}",
            lead=f"{words}:" if len(endpoints) > 1 else "",
        )
        if groups is None:
            return None
        found.append(EndpointRead(words, groups))
    return found


def _choices(shown: Preview, table: FileTable) -> tuple[dict[str, Choices], list[str]]:
    survey = trial_choices.survey(shown, table)
    pairs = shown.remembered("pairs", None, lambda: trials.column_pairs(table))
    pairs = pairs if len(pairs) > 1 else []
    with st.container(width=420):
        layout = shown.select(
            "The file has", LAYOUTS, IN_ROWS if survey.endpoints else len(pairs) or 1
        )
    usual: list[trial_choices.Columns] = [{"time": time, "event": event} for time, event in pairs]
    first = trial_choices.roles(shown, table, usual[0] if usual else {})
    happened = trial_choices.event_values(shown, table, first["event"]) if first["event"] else []
    columns = [(first, happened)]
    for number in range(2, layout + 1):
        roles = {"time": Role(f"Time {number}"), "event": Role(f"Event {number}")}
        pair = shown.roles(table, roles, dict(enumerate(usual, 1)).get(number, {}))
        if not all(pair.values()) or any(pair.items() <= other.items() for other, _ in columns):
            raise UndecidedError(f"Choose the columns of endpoint {number}.", "time")
        columns.append(
            (first | pair, trial_choices.event_values(shown, table, pair["event"], number))
        )
    header, values = _rows(shown, survey) if layout == IN_ROWS else (None, [])
    used = {header, *(column for chosen, _ in columns for column in chosen.values())}
    few = [h for h, found in survey.levels.items() if 1 < len(found) <= MAX_SUBGROUPS]
    by = shown.several(
        "Subgroups, by these columns", [h for h in few if h not in used], [], placeholder="None"
    )
    where = trial_choices.filters(shown, table)
    keep = trial_choices.kept(shown, table, first)
    trial_choices.require_arm(shown, table, first)
    each = [Choices(chosen, events, where, keep=keep) for chosen, events in columns]
    if header:
        return {v: replace(each[0], where={**where, header: [v]}) for v in values}, by
    return {f"{c.columns['time']}, {c.columns['event']}": c for c in each}, by


def _rows(shown: Preview, survey: trial_choices.Survey) -> tuple[str, list[str]]:
    """The column that tells the endpoints apart, and the values to use."""
    headers = {header: header for header, found in survey.levels.items() if len(found) > 1}
    with st.container(horizontal=True):
        header = shown.select(
            "Each row's endpoint is in", headers, next(iter(survey.endpoints), None)
        )
        values = [value for value in survey.levels.get(header, []) if not is_missing(value)]
        known = [value for value in values if trials.likely_kind(value)][:MAX_ENDPOINTS]
        chosen = shown.several(
            "Endpoints to use", values, known, str(header), max_selections=MAX_ENDPOINTS
        )
    if not chosen:
        raise UndecidedError("Choose the endpoints to use.", "where")
    return header, chosen
