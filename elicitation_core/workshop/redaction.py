"""The session without what is confidential."""

import re
from typing import Any

from elicitation_core.workshop.session import Session
from elicitation_core.workshop.texts import FREE_TEXT, rewrite

REDACTED = "[redacted]"
WORDS = FREE_TEXT | {"title", "purpose", "population", "definition", "what"}


def redacted(session: Session) -> Session:
    """Leaves out confidential data and quantities, and all that is derived from them.

    Free text that belongs to no one quantity goes too, since it may be about any of them.
    """
    if not session.confidential:
        return session
    hidden = [f for f in session.quantities if f.quantity.id in session.confidential]
    kept = [f for f in session.quantities if f.quantity.id not in session.confidential]
    related = [r for r in session.relations if r.relation.id not in session.confidential]
    public = {findings.quantity.id for findings in kept} | {r.relation.id for r in related}
    used = {survival.dataset for f in kept if (survival := f.quantity.survival)}
    departures = [
        departure.model_copy(update={"reason": departure.reason if departure.about else ""})
        for departure in session.departures
        if public.issuperset(departure.about)
    ]
    practice = session.practice
    names = [f.quantity.name for f in hidden] + [
        source.name for digest, source in session.datasets.items() if digest in session.confidential
    ]
    names += [r.relation.name for r in session.relations if r not in related]
    rest = session.model_copy(
        update={
            "quantities": tuple(kept),
            "relations": tuple(related),
            "all_seeds": session.all_seeds and not any(f.quantity.seed for f in hidden),
            "datasets": {digest: s for digest, s in session.datasets.items() if digest in used},
            "departures": tuple(departures),
            "timings": tuple(t for t in session.timings if t.about in (None, *public)),
            "practice": practice.model_copy(update={"source": REDACTED, "question": REDACTED})
            if practice and "practice" in session.confidential
            else practice,
            "notes": (),
            "dossier": session.dossier.model_copy(update={"contents": (), "comments": ()}),
            "assurance": tuple(
                check.model_copy(update={"text": ""}) for check in session.assurance
            ),
            "approval": session.approval.model_copy(update={"comments": ()}),
            "confidential": (),
            "withheld": (len(hidden), len(session.departures) - len(departures)),
        }
    )
    # A name that is part of a public one is no secret.
    visible = " ".join(f.quantity.name for f in kept)
    secret = sorted({name for name in names if name not in visible}, key=len, reverse=True)
    pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, secret)) or '(?!)'})(?!\w)", re.I)
    prose: Any = rewrite(rest, lambda text: pattern.sub(REDACTED, text), WORDS)
    assert isinstance(prose, Session)
    return prose
