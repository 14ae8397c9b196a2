"""A workshop with no trial data, that asks the ready-made questions."""

from shelf_workshop.workshop.commands import ready_made
from shelf_workshop.workshop.meeting.protocols import PROTOCOLS
from tests.meeting import NAMES, General

COMMANDS = {
    "curve": ready_made.add_curve("adults on the drug", "alive", (2, 5), "years"),
    "spread": ready_made.add_spread("adults on the drug", "the response", "mmol/L", 0.4, 0.2),
    "heterogeneity": ready_made.add_heterogeneity("the drug against placebo", "remission"),
}


class ReadyMade(General):
    @classmethod
    def asking(cls, store, *kinds, protocol="SHELF"):
        self = cls(store.create("Ready", fictional=True, protocol=PROTOCOLS[protocol]))
        for kind in kinds:
            self.lead(COMMANDS[kind])
        for name in NAMES[:2]:
            self.invite(name)
        return self
