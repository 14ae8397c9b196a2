"""A trial's endpoints, and the wording for each kind."""

from typing import Literal, NamedTuple

from elicitation_core.model import Label, Model

EndpointKind = Literal[
    "overall", "progression_free", "recurrence_free", "event_free", "on_treatment", "other"
]


class EndpointWording(NamedTuple):
    name: str
    # Completes "12% of patients are ...".
    outcome: str
    # Completes "the risk of ...".
    event: str = ""


KINDS: dict[EndpointKind, EndpointWording] = {
    "overall": EndpointWording("Overall survival", "alive", "death"),
    "progression_free": EndpointWording(
        "Progression-free survival", "alive and progression-free", "progression or death"
    ),
    "recurrence_free": EndpointWording(
        "Recurrence-free survival", "alive and recurrence-free", "recurrence or death"
    ),
    "event_free": EndpointWording("Event-free survival", "alive and event-free"),
    "on_treatment": EndpointWording(
        "Time on treatment", "still on treatment", "stopping treatment"
    ),
    "other": EndpointWording("Another endpoint", "event-free"),
}


def event_ending(outcome: str) -> str:
    """Return the event that ends an outcome, such as "death" for "alive", or "" if unknown."""
    return next((kind.event for kind in KINDS.values() if kind.outcome == outcome), "")


class Endpoint(Model):
    """A trial's endpoint. One of the kind "other" has the facilitator's own name and outcome."""

    kind: EndpointKind
    own_name: Label = ""
    own_outcome: Label = ""

    @property
    def name(self) -> str:
        """The endpoint's name for display, such as "Overall survival"."""
        return self.own_name or KINDS[self.kind].name

    @property
    def outcome(self) -> str:
        """The words for patients who have not had the event, such as "alive"."""
        return self.own_outcome or KINDS[self.kind].outcome

    @property
    def ends_at_death(self) -> bool:
        """Whether this is an endpoint, such as PFS, that cannot exceed overall survival."""
        return self.kind not in ("overall", "other")

    @property
    def is_overall(self) -> bool:
        """Whether this is overall survival."""
        return self.kind == "overall"

    def is_like(self, other: "Endpoint") -> bool:
        """Return whether two endpoints could be names for one thing, as PFS and EFS could."""
        alike = {"progression_free", "recurrence_free", "event_free"}
        return self.kind == other.kind or {self.kind, other.kind} <= alike


OVERALL = Endpoint(kind="overall")
