"""One module for each kind of step: its console, shared screen, expert's page and prompt."""

from typing import assert_never

from shelf_workshop.steps.aggregate import AggregatePages
from shelf_workshop.steps.agree import AgreePages
from shelf_workshop.steps.answers import AnswersPages
from shelf_workshop.steps.base import StepPages
from shelf_workshop.steps.disagreements import DisagreementsPages
from shelf_workshop.steps.evidence import EvidencePages
from shelf_workshop.steps.feedback import FeedbackPages
from shelf_workshop.steps.hazard import HazardPages
from shelf_workshop.steps.judge import JudgePages
from shelf_workshop.steps.outcome import OutcomePages
from shelf_workshop.steps.practice import PracticePages
from shelf_workshop.steps.prepare import PreparePages
from shelf_workshop.steps.record import RecordPages
from shelf_workshop.steps.relate import RelatePages
from shelf_workshop.steps.reveal import RevealPages
from shelf_workshop.steps.review import ReviewPages
from shelf_workshop.steps.training import TrainingPages
from shelf_workshop.workshop.meeting.protocols import Step


def pages_for(step: Step) -> StepPages:
    """Return the object that draws this kind of step on the console, screen and experts' pages."""
    match step.kind:
        case "prepare":
            return PreparePages()
        case "evidence":
            return EvidencePages()
        case "training":
            return TrainingPages()
        case "practice":
            return PracticePages()
        case "judge":
            return JudgePages()
        case "hazard":
            return HazardPages()
        case "reveal":
            return RevealPages()
        case "feedback":
            return FeedbackPages()
        case "disagreements":
            return DisagreementsPages()
        case "agree":
            return AgreePages()
        case "aggregate":
            return AggregatePages()
        case "relate":
            return RelatePages()
        case "review":
            return ReviewPages()
        case "answers":
            return AnswersPages()
        case "outcome":
            return OutcomePages()
        case "record":
            return RecordPages()
        case unknown:
            assert_never(unknown)
