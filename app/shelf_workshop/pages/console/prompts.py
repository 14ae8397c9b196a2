"""What the facilitator might say at each step."""

from shelf_workshop.workshop.meeting.hazard import CHECKLIST
from shelf_workshop.workshop.meeting.lessons import LESSONS
from shelf_workshop.workshop.privacy.views import View


def what_to_say(view: View) -> str | None:
    step = view.step
    match step.kind:
        case "judge" if view.protocol.delivery == "interviews":
            return "I will read you each question. Take your time, and tell me your reasons."
        case "evidence":
            return (
                "This is all that the trial can tell us. The line is an estimate, and the band "
                "shows how unsure it is. Is anything missing or surprising? Please keep your own "
                "predictions to yourself for now."
            )
        case "training" if view.part in LESSONS:
            return "Try the slider on your own page, then answer the question beneath it."
        case "training":
            return "Please work through the lessons on your own page. Ask me about any of them."
        case "judge" if step.stage.band:
            return (
                "The dashed lines assume a constant hazard, which nobody is claiming. Your page "
                "says what they mean for your answer. Please press Keep or Revise."
            )
        case "feedback" if view.part:
            return (
                "Each bar is one of you, and your reasons are on your own page. What might make "
                "the highest right, or the lowest? You need not agree."
            )
        case "relate":
            return (
                "We judged these one at a time. Here is what they say together. Is that "
                "believable? "
                "If not, which of them should we look at again?"
            )
        case "answers" if view.part:
            return "Even a perfect judge is sometimes surprised. It is the pattern that counts."
        case "judge" if step.stage.round == 1:
            return (
                "Please answer every question on your own page, without conferring and without "
                "saying any numbers aloud. If anything is unclear, write to me alone in the call's "
                "chat."
            )
        case "judge":
            return (
                "Having heard the discussion and seen the others, you may revise your answer. "
                "Nobody expects you to. Please press Keep or Revise, so that I know you are done."
            )
        case "hazard":
            return CHECKLIST[str(view.part)].prompt
        case "reveal" if view.current.revealed:
            band = (
                " The dashed lines assume a constant hazard, which nobody is claiming. Beyond "
                "them the hazard must change; inside them the test tells us nothing."
            )
            return (
                f"Each bar is one of you.{band if view.current.scenario else ''} Let us take "
                "this in before we debate it."
            )
        case "disagreements":
            return (
                "If you have ruled out what someone else finds likely, what is your reason? Then "
                "let us hear the other side, and everyone who has not spoken. We end with a recap."
            )
        case "outcome":
            return (
                "Here is what really happened. One result cannot show who judges well. If it fell "
                "outside your limits, think about allowing for more surprise."
            )
        case "agree" if view.current.closure:
            return None
        case "agree" if view.current.attempt:
            return (
                "Would RIO agree with these four statements? If the curve is too sure or too "
                "vague, we will change it. Please accept or object on your own page."
            )
        case "agree":
            return (
                "I am not asking what you think now, but what an impartial observer would think "
                "after hearing all of you. Where you still disagree, RIO is less sure."
            )
    return None
