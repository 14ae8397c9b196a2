"""What is confidential in a session: whose figures, whose judgements, which names and passages."""

import re
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass
from functools import cached_property

from elicitation_core.model import Text
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.privacy.session import Session
from shelf_workshop.workshop.words import digest, passages


def either(texts: Iterable[str]) -> str:
    """A pattern for any of these as whole words, the longest first."""
    found = sorted(filter(None, set(texts)), key=lambda text: (-len(text), text))
    return rf"(?<!\w)(?:{'|'.join(map(re.escape, found)) or '(?!)'})(?!\w)"


@dataclass(frozen=True)
class Names:
    secret: tuple[str, ...]
    public: tuple[str, ...]

    @classmethod
    def of(cls, session: Session, hidden: Container[str]) -> "Names":
        names: dict[bool, list[str]] = {True: [], False: []}
        for findings in session.quantities:
            quantity, survival = findings.quantity, findings.quantity.survival
            names[quantity.id in hidden] += [
                quantity.name,
                *((survival.arm, survival.subgroup) if survival else ()),
            ]
        for related in session.relations:
            names[related.relation.id in hidden].append(related.relation.name)
        for key, source in session.datasets.items():
            names[key in hidden].append(source.name)
        if later := session.addendum:
            names[later.id in hidden].append(later.name)
        return cls(tuple(names[True]), tuple(names[False]))

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        # A public name is left whole, even where a confidential one is part of it.
        return re.compile(either([*self.secret, *self.public]), re.I)

    def replace(self, text: str, change: Callable[[str], str]) -> str:
        """Apply `change` to each confidential name in the text."""
        public = {name.casefold() for name in self.public}
        return self._pattern.sub(
            lambda found: found[0] if found[0].casefold() in public else change(found[0]), text
        )


@dataclass(frozen=True)
class Secrecy:
    """`figures` holds the ids whose trial figures are confidential, and `judgements` those of them
    whose judgements and curves are too. `cleared` holds the digests of public passages.
    """

    figures: frozenset[str]
    judgements: frozenset[str]
    names: Names
    cleared: frozenset[str]

    @classmethod
    def of(cls, session: Session) -> "Secrecy | None":
        if not (secret := frozenset(session.confidential)):
            return None
        itself = secret.difference(session.through_trial)
        every = Names.of(session, itself | secret.intersection(session.datasets))
        # An arm called “A” or “2” gives nothing away, and would blot out the app's own words.
        names = Names(tuple(name for name in every.secret if name[2:]), every.public)
        if session.addendum and session.addendum.id in secret:
            # Whatever an addendum says of a quantity rests on its cut.
            secret |= {findings.quantity.id for findings in session.quantities}
        only_figures = session.through_trial if session.figures_only else ()
        return cls(secret, secret.difference(only_figures), names, frozenset(session.public))

    def is_cleared(self, text: str) -> bool:
        return digest(text) in self.cleared


def peoples_prose(session: Session) -> list[str]:
    own = {text for findings in session.quantities for text in written_by_the_app(findings)}
    if addendum := session.addendum:
        for findings, later in addendum.compared(session.quantities):
            own.update(written_by_the_app(later.findings(findings)))
    return [text for text in passages(session, (Text.PROSE,)) if text not in own]


def free_text(session: Session) -> dict[str, bool]:
    """Each passage that the redacted files could give, and whether it has been cleared."""
    cleared, never = set(session.public), set(_confidential_readings(session))
    return {text: digest(text) in cleared for text in peoples_prose(session) if text not in never}


def written_by_the_app(findings: Findings) -> list[str]:
    survival = findings.quantity.survival
    proposals = passages([choice.appraisal for choice in findings.choices.values()])
    return [*proposals, survival.usual_definition] if survival else []


def _confidential_readings(session: Session) -> list[str]:
    """The account of a file covers all of its arms, endpoints and subgroups: it is never public."""
    curves = {f.quantity.id: s for f in session.quantities if (s := f.quantity.survival)}
    trials = {s.trial_id for quantity, s in curves.items() if quantity in session.confidential}
    files = (session.datasets[s.dataset] for s in curves.values() if s.trial_id in trials)
    later = session.addendum.reading if session.addendum and session.confidential else ()
    return [*(line for source in files for line in source.reading), *later]
