"""The sequence of questions that takes a trial's file to its endpoints, arms and subgroups."""

from contextlib import suppress
from dataclasses import dataclass, field

from elicitation_core.errors import InputError
from elicitation_core.files.tables import Source
from elicitation_core.files.trial import Choices
from elicitation_core.numbers import count, listed
from elicitation_core.survival.evidence import DAYS, TimeUnit
from shelf_workshop.files import trials
from shelf_workshop.files.first_rows import first_rows
from shelf_workshop.files.trial_upload import columns, endpoints, naming, rows, survey
from shelf_workshop.files.trial_upload.dialogue import Dialogue, Question, Rows, UnansweredError
from shelf_workshop.files.trial_upload.endpoints import SKIP_REST, Candidate
from shelf_workshop.files.trial_upload.survey import Survey
from shelf_workshop.files.trials import MAX_ENDPOINTS, EndpointRead, Names
from shelf_workshop.workshop.questions.datasets import TrialPart
from shelf_workshop.workshop.questions.endpoints import Endpoint


@dataclass
class TrialUpload:
    """What is known of a trial's file, as far as its questions have been answered.

    `read` holds the data whose curves can be shown, and `endpoints` what they are, once known.
    """

    dialogue: Dialogue
    first_rows: Rows = ()
    read: list[EndpointRead] = field(default_factory=list)
    endpoints: list[Endpoint] = field(default_factory=list)
    unit: TimeUnit | None = None

    def ask(self, source: Source) -> None:
        """Go through the questions, and raise `UnansweredError` at the first that is undecided."""
        file = self._table(source)
        found, kept, roles, used = self._layout(file)
        chosen = self._endpoints(file, found)
        self.read = [endpoints.read(self.dialogue, file.table, each, []) for each in chosen]
        self._unit(chosen)
        if by := rows.choose_subgroup_columns(self.dialogue, file, kept, roles, used):
            self.read = [endpoints.read(self.dialogue, file.table, each, by) for each in chosen]
        self._names()

    def _table(self, source: Source) -> Survey:
        dialogue = self.dialogue
        grid = survey.choose_grid(dialogue, source)
        self.first_rows = first_rows(grid)
        line = survey.choose_header(dialogue, grid)
        self.first_rows = first_rows(grid, line)
        file = dialogue.remembered("survey", (grid, line), lambda: Survey(grid.table(line)))
        if not file.table.rows:
            raise InputError("The file has a header but no patients.")
        dialogue.findings.append(f"The file has {count(len(file.table.rows), 'row')}.")
        return file

    def _layout(
        self, file: Survey
    ) -> tuple[list[Candidate], rows.KeptRows, columns.Columns, list[object]]:
        """Ask about the columns and rows.

        Return the endpoints found, the rows kept, the first endpoint's columns by role, and the
        headers of all the columns in use.
        """
        dialogue = self.dialogue
        outcomes = columns.choose_outcomes(dialogue, file)
        events = dict.fromkeys(outcome.event for outcome in outcomes)
        codes = {event: columns.choose_event_values(dialogue, file, event) for event in events}
        used: list[object] = [header for outcome in outcomes for header in outcome]
        column = rows.choose_endpoint_column(dialogue, file, [*used]) if len(outcomes) == 1 else ""
        shared: columns.Columns = {"arm": columns.choose_arm(dialogue, file, [*used, column])}
        shared |= columns.choose_weight_and_count(dialogue, file, [*used, column, shared["arm"]])
        used += [column, *shared.values()]
        roles = shared | outcomes[0].columns
        kept = rows.choose_rows(dialogue, file, roles, column)
        keep = columns.choose_characteristics(dialogue, file, used)
        each = [
            Choices(shared | o.columns, codes[o.event], kept.where, keep=keep) for o in outcomes
        ]
        return endpoints.candidates(each, kept.table, column), kept, roles, used

    def _endpoints(self, file: Survey, found: list[Candidate]) -> list[Candidate]:
        """Ask what each endpoint is, with its curves on show, and return those that are wanted."""
        dialogue = self.dialogue
        if len(found) == 1:
            self.read = [endpoints.read(dialogue, file.table, found[0], [])]
        chosen: dict[str, Endpoint] = {}
        for number, candidate in enumerate(found, 1):
            try:
                answer = endpoints.choose_kind(
                    dialogue, candidate, chosen.values(), len(found) - number
                )
            except UnansweredError:
                # An endpoint that may yet be left out is not worth further questions.
                with suppress(InputError):
                    self.read = self.read or [
                        EndpointRead(
                            candidate.words,
                            {None: endpoints.glimpse(dialogue, file.table, candidate)},
                        )
                    ]
                raise
            if isinstance(answer, Endpoint):
                chosen[candidate.words] = answer
            if answer == SKIP_REST or len(chosen) == MAX_ENDPOINTS:
                break
        if not chosen:
            raise InputError("The rows that are kept name no endpoint.")
        self.endpoints = list(chosen.values())
        return [candidate for candidate in found if candidate.words in chosen]

    def _unit(self, chosen: list[Candidate]) -> None:
        trials.check_units(self.read)
        stated = trials.stated_unit(self.read)
        self.unit = self.dialogue.ask(
            Question(
                "Unit of time",
                "Which unit are the times in?",
                {unit: unit for unit in DAYS},
                [stated] if stated else None,
                about=str(chosen[0].choices.columns["time"]),
            )
        )

    def _names(self) -> None:
        dialogue, names = self.dialogue, self.names
        naming.ask_names(dialogue, "arm", names.arms, not any(map(naming.is_code, names.arms)))
        suggested = trials.subgroup_names(self.read)
        typed = {suggested[subgroup]: name for subgroup, name in names.subgroups.items()}
        are_clear = all(name == subgroup.value for subgroup, name in suggested.items())
        naming.ask_names(dialogue, "subgroup", typed, are_clear)
        naming.ask_names(dialogue, "characteristic", names.characteristics, are_clear=True)

    @property
    def names(self) -> Names:
        """The names of all that has been read, as they have been typed so far."""
        dialogue, suggested = self.dialogue, trials.subgroup_names(self.read)
        subgroups = naming.typed_names(dialogue, "subgroup", list(suggested.values()))
        return Names(
            self.endpoints,
            naming.typed_names(dialogue, "arm", trials.arm_names(self.read)),
            {subgroup: subgroups[name] for subgroup, name in suggested.items()},
            naming.typed_names(dialogue, "characteristic", trials.other_characteristics(self.read)),
        )

    @property
    def summary(self) -> str:
        """A sentence on the trial as it has been read, or "" until its endpoints are known."""
        if not (self.read and self.endpoints):
            return ""
        names = self.names
        patients = max(sum(map(len, endpoint.whole.arms.values())) for endpoint in self.read)
        kinds = listed([endpoint.own_name or endpoint.name.lower() for endpoint in self.endpoints])
        subgroups = f", with {count(len(names.subgroups), 'subgroup')}" if names.subgroups else ""
        return (
            f"The file gives {kinds} for {count(patients, 'patient')} in "
            f"{count(len(names.arms), 'arm')}{subgroups}."
        )

    def parts(self) -> list[TrialPart]:
        """Return the data to store, once every question has been answered."""
        return trials.parts(self.read, self.names)
