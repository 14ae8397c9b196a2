"""The checklist of TSD 26's recommendations and assurances, as a table."""

from shelf_workshop.workshop.events import CheckStatus
from shelf_workshop.workshop.queries.assurance import ITEMS, Check

STATUSES: dict[CheckStatus, str] = {
    "met": "Met",
    "not_met": "Not met",
    "not_applicable": "Not applicable",
    "open": "Not answered",
}


LISTS = {
    "R": "The recommendations of TSD 26, section 6.1.",
    "A": "The assurances of TSD 26, section 2.9.",
}


def row(check: Check) -> list[str]:
    """Return a checklist item's table row: number, wording, status, who settled it, and why."""
    settled_by = (
        "Workshop log" if check.from_log else "–" if check.status == "open" else "Facilitator"
    )
    grounds = [check.facts, check.text and f"Facilitator: {check.text}"]
    return [
        check.item[1:],
        ITEMS[check.item],
        STATUSES[check.status],
        settled_by,
        " ".join(filter(None, grounds)) or "–",
    ]
