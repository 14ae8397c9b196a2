"""Upgrades what earlier releases stored to the current format, one format at a time.

It works on plain JSON data. A new format adds one step to `_LOG_STEPS` and one to `_SESSION_STEPS`.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from typing import Any

from elicitation_core.errors import InputError

Data = dict[str, Any]


def upgraded_log(entries: Sequence[Data]) -> list[Data]:
    """Return a log's entries in the current format. They come without checksums, in any formats."""
    upgraded = list(entries)
    for version, upgrade in _LOG_STEPS.items():
        places = [n for n, entry in enumerate(upgraded) if entry.get("format") == version]
        with _reporting_damage("log", version):
            events = upgrade([upgraded[n]["event"] for n in places])
        for n, event in zip(places, events, strict=True):
            upgraded[n] = upgraded[n] | {"format": version + 1, "event": event}
    return upgraded


def upgraded_session(session: Data) -> Data:
    """Return the data of a session.json in the current format."""
    for version, upgrade in _SESSION_STEPS.items():
        if session.get("format") == version:
            with _reporting_damage("session", version):
                session = upgrade(deepcopy(session)) | {"format": version + 1}
    return session


@contextmanager
def _reporting_damage(what: str, version: int) -> Iterator[None]:
    try:
        yield
    except (KeyError, TypeError, AttributeError, ValueError) as error:
        raise InputError(
            f"The {what} is damaged: it does not match format {version} ({error})."
        ) from None


def _events_from_1(stored: list[Data]) -> list[Data]:
    events = deepcopy(stored)
    _keep_standing_answers(events)
    for event in events:
        _event_from_1(event)
    return events


def _event_from_1(event: Data) -> None:
    if "curve" in event:
        event["dataset"], _, event["arm"] = event.pop("curve").partition(":")
    if event["type"] == "models_chosen":
        _choice_from_1(event["choice"])
    if event["type"] == "dataset_added":
        event.update(type="trial_added", datasets=[event.pop("dataset")])
    if event["type"] == "dataset_removed":
        event.update(type="trial_removed", digests=[event.pop("digest")])


def _choice_from_1(choice: Data) -> None:
    # Its basis quoted the life table's source, which is people's words.
    choice["basis"] = re.sub(r"(?s)^((?:[^;]*; ){3}).* (\d\.\d{6})$", r"\1\2", choice["basis"])


def _keep_standing_answers(events: Sequence[Data]) -> None:
    """Move answers to the round in which they count, so that format 1's results stay the same.

    In format 1 the answer written last counted, even if it was under an earlier round.
    One that an expert typed was their latest view, so it joins their latest round. So does one
    from a file if a result was computed from it. Otherwise the later round stands again.
    """
    highest: dict[tuple[str, str], int] = {}
    imported: dict[tuple[str, str], Data] = {}
    for event in events:
        for answer in [event] if event["type"] == "answered" else event.get("answers", ()):
            key = answer["expert"], answer["quantity"]
            highest[key] = max(highest.get(key, 0), answer["round"])
            imported[key] = answer
            if answer is event:
                answer["round"] = highest[key]
        concluded = event.get("results", ())
        if event["type"] in ("proposed", "accepted"):
            concluded = [event["quantity"]]
        for key, answer in imported.items() if concluded else ():
            if key[1] in concluded:
                answer["round"] = highest[key]


def _session_from_1(session: Data) -> Data:
    for findings in session["quantities"]:
        imported = any(
            findings["quantity"]["id"] in d["about"] and d["what"].endswith("a file, unchallenged.")
            for d in session["departures"]
        )
        for attempt in findings["attempts"]:
            attempt["responses"] = _responses_from_1(attempt, findings["answers"])
        _answers_from_1(findings, imported)
        for choice in findings["choices"].values():
            _choice_from_1(choice)
    for related in session["relations"]:
        related["reflected"] = len(related["answers"])
        related["answers"] = {who: said for who, said in related["answers"].items() if said}
    for departure in session["departures"]:
        departure["stage"], _, departure["subject"] = departure["stage"].partition(": ")
        departure["name"], departure["what"] = departure["what"], "as_worded"
    for timing in session["timings"]:
        timing["stage"], _, timing["subject"] = timing.pop("step").partition(": ")
    if not session["finished"]:
        session["unnamed"], session["panel"] = session["unnamed"] + len(session["panel"]), []
    return session


def _timely(history: Data) -> Iterator[Data]:
    return (answer for answer in history["versions"] if answer["timing"] != "after_result")


def _responses_from_1(attempt: Data, answers: Data) -> Data:
    given = attempt["responses"]
    asked = given.keys() | {who for who, history in answers.items() if any(_timely(history))}
    return {
        "asked": 0 if attempt["computed_by"] else len(asked),
        "accepted": sum(said["accepts"] for said in given.values()),
        "by_facilitator": sum(said["by_facilitator"] for said in given.values()),
        "objections": [
            {"expert": who, "comment": said["comment"]}
            for who, said in given.items()
            if not said["accepts"]
        ],
        "remarks": sorted(s["comment"] for s in given.values() if s["accepts"] and s["comment"]),
    }


def _answers_from_1(findings: Data, imported: bool) -> None:
    """Replace the notes on how each expert's answers came with counts for each round."""
    answers = {}
    uncounted = []
    tallies: dict[int, Counter[str]] = {}
    for who, history in findings["answers"].items():
        timely, highest = list(_timely(history)), 0
        uncounted += [a for a in history["versions"] if a["timing"] == "after_result"]
        for answer in timely:
            highest = answer["round"] = max(highest, answer["round"])
        for number, answer in {answer["round"]: answer for answer in timely}.items():
            tally = tallies.setdefault(number, Counter())
            tally["by_facilitator"] += answer["by_facilitator"]
            # Only an answer from a file could be without reasons.
            if imported and not answer["rationale"]:
                tally["imported"] += 1
            elif number == 1 and answer["timing"] != "independent":
                tally[answer["timing"]] += 1
        for number in set(history["kept"]) - {answer["round"] for answer in timely}:
            tallies.setdefault(number, Counter())["kept"] += 1
        for answer in history["versions"]:
            del answer["timing"], answer["by_facilitator"]
        if timely:
            answers[who] = {"versions": timely}
    findings["answers"], findings["uncounted"] = answers, uncounted
    findings["tallies"] = [{"round": number, **tallies[number]} for number in sorted(tallies)]


def _events_from_2(stored: list[Data]) -> list[Data]:
    """Restore each kept answer that an import overrode, unless anything was concluded since."""
    events = [_models_from_2(event) if "choice" in event else event for event in stored]
    for place, event in reversed(list(enumerate(events))):
        if event["type"] in ("proposed", "aggregated", "seeds_revealed", "record_reviewed"):
            break
        if event["type"] == "imported":
            events[place] = event | {"respects_kept": True}
    return events


def _models_from_2(event: Data) -> Data:
    """Turn an event that chose one curve's models into one that lists its choices."""
    rest = dict(event)
    chosen = {field: rest.pop(field) for field in ("quantity", "view")}
    return {"choices": [chosen | {"choice": _choice_from_2(rest.pop("choice"))}]} | rest


def _choice_from_2(choice: Data) -> Data:
    """Drop the flag for format 1's curves, which are known by their having no base case."""
    return {field: value for field, value in choice.items() if field != "has_constant_k"}


def _session_from_2(session: Data) -> Data:
    comparisons = (session.get("addendum") or {}).get("comparisons", {})
    for part in [*session["quantities"], *comparisons.values()]:
        part["choices"] = {view: _choice_from_2(c) for view, c in part["choices"].items()}
    return session


# Each step takes data from the format that is its key to the next format.
_LOG_STEPS: dict[int, Callable[[list[Data]], list[Data]]] = {1: _events_from_1, 2: _events_from_2}
_SESSION_STEPS: dict[int, Callable[[Data], Data]] = {1: _session_from_1, 2: _session_from_2}
