"""What a fictional expert is."""

from typing import NamedTuple


class Opinion(NamedTuple):
    """Five rising values in percent, with the reasons for them."""

    values: str
    rationale: str


class Character(NamedTuple):
    """Opinions are by a curve's label, or by a quantity's name."""

    name: str
    role: str
    expertise: str
    interests: str
    opinions: dict[str, Opinion]
    revisions: dict[str, Opinion]
    concordance: float = 0.6
