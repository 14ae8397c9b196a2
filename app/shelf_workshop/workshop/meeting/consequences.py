"""What an event means for the experts' approvals, for recovery and for the stored files.

Every event declares its `Consequences`. The tests check each declaration against the event's fold.
"""

from dataclasses import dataclass
from enum import Flag, auto


class Record(Flag):
    """The parts of the record that experts approve. An approval lapses while any part differs.

    They are hashed in this order, which gives a draft its version, so a new part goes last.
    """

    NOTHING = 0
    DETAILS = auto()
    # Who took part, and their declarations, lessons and interviews.
    PANEL = auto()
    # The trials, the life table and the dossier.
    EVIDENCE = auto()
    # Each quantity, with its answers, results and models.
    JUDGEMENTS = auto()
    # The relations, the rule for aggregating, and the points and notes from the discussion.
    DISCUSSION = auto()
    # Departures from the protocol, the checklist, confidential marks and settled words.
    CONDUCT = auto()
    HAZARD_VERDICTS = auto()
    WANING = auto()
    TRAINING = auto()
    TRIAL_SIZES = auto()
    GROUPS = auto()
    COMMENTARY = auto()
    MARKING_SCOPE = auto()
    # The comparators, and whether each trial was adjusted for treatment switching.
    COMPARATORS = auto()
    # The life-years and gains that follow from the choices of model.
    GAINS = auto()
    # The curves that the group reviewed, its responses and its concordances.
    CURVE_REVIEWS = auto()


class Privacy(Flag):
    """The facts that decide who may see what."""

    NOTHING = 0
    # Who has a seat, and which links work.
    SEATS = auto()
    # Which rounds are private, and which answers have been shown.
    REVEALS = auto()
    GROUPS = auto()
    # Which words are names, and who or what has been erased.
    NAMES = auto()
    # What is confidential, and which passages may be published.
    CONFIDENTIALITY = auto()


@dataclass(frozen=True)
class Consequences:
    """What an event may change.

    `changes` names the parts of the record, and `decides` the facts about privacy. `frees_files`
    says that a dataset or an attachment may no longer be needed afterwards.
    """

    changes: Record
    decides: Privacy
    frees_files: bool = False

    @property
    def lapses_approvals(self) -> bool:
        """Whether the event can change the record that the experts approved."""
        return bool(self.changes)

    @property
    def must_be_recovered(self) -> bool:
        """Whether losing the event could expose something, so that a further copy is kept."""
        return bool(self.decides)
