"""Takes in replies on forms. Each part goes through the command that the expert's page would send.

A part that cannot be saved is kept among that expert's drafts. The file itself is never stored.
"""

from collections.abc import Callable, Collection, Mapping
from typing import Any, get_args

from elicitation_core.errors import InputError, UnconfirmedError
from elicitation_core.numbers import listed, parse_percent_with_care
from shelf_workshop.workshop.commands import (
    discussion,
    dossier,
    judging,
    panel,
    relating,
    reporting,
    reviewing,
)
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.commands.relaying import relay
from shelf_workshop.workshop.meeting.curve_reviews import CONCORDANCES
from shelf_workshop.workshop.meeting.findings import Answer
from shelf_workshop.workshop.meeting.interview import NET, HazardView
from shelf_workshop.workshop.meeting.lessons import LESSONS
from shelf_workshop.workshop.meeting.replies import (
    CHECKS,
    KEEP_OR_REVISE,
    NARROWER,
    YES_NO,
    Outcome,
    Part,
    PartKind,
    PartReceipt,
    Reply,
    chosen,
    lettered,
)
from shelf_workshop.workshop.meeting.seats import ENQUIRY, KNOWLEDGE, Person, Seat
from shelf_workshop.workshop.privacy.names import is_own
from shelf_workshop.workshop.queries import forms
from shelf_workshop.workshop.questions.asking import Statement
from shelf_workshop.workshop.questions.asking.forms import Sketch
from shelf_workshop.workshop.questions.challenges import CHECKED, confirmation_field
from shelf_workshop.workshop.questions.quantities import Quantity
from shelf_workshop.workshop.service.correspondence import Typed, keep, labels, quoted, unsaved_of
from shelf_workshop.workshop.service.erasing import without_erased_words
from shelf_workshop.workshop.service.live import Workshop
from shelf_workshop.workshop.state import progress
from shelf_workshop.workshop.state.state import State
from shelf_workshop.workshop.texts import LINE, Faults, passage, printable, tidied

# These are the names of the form's sheets.
_SUBJECTS = {
    "person": "“About you”",
    "lessons": "“Lessons”",
    "dossier": "“Dossier”",
    "record": "“Approval”",
}
_CONFIRMING: dict[bool | str, str] = {True: YES_NO[True], False: YES_NO[False], NARROWER: NARROWER}
_CHANGED = "This question has changed since the form was made."
_SET_ASIDE = f"{_CHANGED} This answer was saved earlier, but it no longer counts."
_Result = tuple[Outcome, str]


class _OvertakenError(InputError):
    """Another answer was saved after the form was made. The message gives that answer."""


def take(workshop: Workshop, seat: Seat, reply: Reply) -> dict[Part, PartReceipt]:
    """Import an expert's completed form, and return a receipt for each of its parts.

    A part that cannot be saved is kept among that expert's drafts.
    """
    with workshop.lock:
        state, role = workshop.state, workshop.role(seat, "expert", "facilitator")
        if role == "expert" and reply.expert != seat.id:
            raise InputError(
                "This form was made for someone else. Please download and use your own form."
            )
        if reply.expert not in state.experts:
            raise InputError("This form is from another workshop, so nothing in it was saved.")
        if state.experts[reply.expert].erased:
            raise InputError("This form is from an expert who was erased, so nothing was kept.")
        reply = without_erased_words(workshop, reply)
        _require_own_name(state, reply)
        importer = _ReplyImporter(workshop, seat, reply.expert)
        # Sheets can be reordered, but a declaration must come before any judgement.
        order = get_args(PartKind)
        place = {name: number for number, name in enumerate(state.order)}
        parts = sorted(reply.parts, key=lambda p: (order.index(p.kind), place.get(p.id, 0), p))
        receipts = {part: importer.take(part, reply.parts[part]) for part in parts}
        # An answer may have clashed only with one that a later sheet has now replaced.
        for part in parts:
            if part.kind == "answer" and receipts[part].outcome == "held":
                receipts[part] = importer.take(part, reply.parts[part])
        workshop.drafts.write()
        return receipts


def _require_own_name(state: State, reply: Reply) -> None:
    """Refuse a form with somebody else's name in it, as when it was passed to a colleague."""
    owner = state.people[reply.expert]
    others = [state.name(who) for who in state.experts.keys() & state.people if who != reply.expert]
    for part, typed in reply.parts.items():
        name = tidied(typed.get("name", ""))[:LINE] if part.kind == "person" else ""
        if name and not is_own(name, owner.names, others):
            raise InputError(
                f"This form was made for {owner.name}, but the name in it is “{name}”, so nothing "
                "was kept. Each expert needs a form of their own. If this is the same person, put "
                "the name back as it was. The facilitator can change it afterwards."
            )


class _ReplyImporter:
    """Takes the parts of one expert's reply. A method for each kind of part gives its outcome."""

    def __init__(self, workshop: Workshop, seat: Seat, expert: str) -> None:
        self._workshop, self._seat, self._who = workshop, seat, expert
        self._state = workshop.state

    def take(self, part: Part, written: Mapping[str, str]) -> PartReceipt:
        """Save one part of the reply or else keep it, and return what became of it."""
        typed = {field: printable(words).strip() for field, words in written.items()}
        kinds: dict[str, Callable[[Part, Typed], _Result]] = {
            "person": self._person,
            "lessons": self._lessons,
            "dossier": self._dossier,
            "answer": self._answer,
            "post": self._post,
            "relation": self._relation,
            "curves": self._curves,
            "record": self._record,
        }
        is_blank = not any(words for field, words in typed.items() if field != "edges")
        outcome: Outcome
        refusal: InputError | None = None
        try:
            outcome, why = ("blank", "") if is_blank else kinds[part.kind](part, typed)
        except InputError as error:
            outcome, why, refusal = "held", str(error), error
        now = next(
            (p for p in forms.parts(self._state, self._who) if p.is_same_question(part)), None
        )
        if outcome == "stale" or (outcome == "held" and now is None):
            outcome, why = "stale", f"{why} {quoted(self._state, part, typed)}"
        gives_saved_answer = isinstance(refusal, _OvertakenError)
        if part.kind == "answer" and outcome in ("held", "repeated") and not gives_saved_answer:
            why = f"{why} {self._still_standing(part, typed)}".strip()
        needs_confirming = isinstance(refusal, UnconfirmedError)
        receipt = PartReceipt(self._subject(part), outcome, why, needs_confirming)
        if outcome not in ("blank", "repeated"):
            keep(
                self._workshop,
                self._who,
                now if now and outcome == "held" else part,
                typed,
                receipt,
            )
        return receipt

    def _still_standing(self, part: Part, typed: Typed) -> str:
        """Say which answer counts, if an older copy of the form gives another."""
        asked = self._state.elicitations[part.id]
        quantity, standing = asked.quantity, asked.history(self._who).current
        sent = quantity.method.read(typed, quantity.scale).statement
        is_fresh = part.seen == forms.question(self._state, self._who, part.id).seen
        is_kept = not any(typed.get(name) for name in labels(quantity, typed))
        if standing is None or is_fresh or is_kept or sent == standing.statement:
            return ""
        said = _in_words(standing, quantity)
        return f"This is from an older form. The answer that counts is still {said}."

    def _subject(self, part: Part) -> str:
        if related := self._state.relations.get(part.id):
            return f"“{related.relation.name}”"
        if review := self._state.curve_reviews.get(part.id):
            treated = self._state.elicitations[review.shown.subject.comparison.intervention]
            return f"The review of the curves for “{treated.quantity.name}”"
        if asked := self._state.elicitations.get(part.id):
            return f"{'The comment on ' if part.kind == 'post' else ''}“{asked.quantity.name}”"
        return _SUBJECTS.get(part.kind, "A question that was withdrawn")

    def _send(self, command: Command, based_on: int | None = None) -> None:
        self._workshop.send(self._seat, relay("form", {self._who: command}), based_on)

    def _person(self, part: Part, typed: Typed) -> _Result:
        old = self._state.people[self._who]
        if {field for field, words in typed.items() if words} == {"name"}:
            return "blank", ""
        written = ("name", "role", "expertise", "interests", "strengths", "weaknesses")
        said: dict[str, object] = {field: typed.get(field, "") for field in written}
        faults = Faults()
        for field in (field for field in ENQUIRY if field not in written):
            with faults.noting():
                choices: Mapping[Any, str] = KNOWLEDGE if field == "knowledge" else YES_NO
                said[field] = chosen(typed, field, choices)
        person = Person.model_validate(said)
        if not old.declared:
            # A choice that could not be read is missing, so nothing is saved then.
            with faults.noting():
                self._send(panel.declare(person))
        faults.refuse()
        if not old.declared:
            return "saved", ""
        # An old form must not undo a correction, nor bring back words that were struck out.
        differing = [
            f"“{ENQUIRY[field]}”"
            for field, new in person
            if field in ENQUIRY and tidied(str(new)).split() != str(getattr(old, field)).split()
        ]
        if not differing:
            return "repeated", ""
        return "stale", (
            f"The answers under {listed(differing)} differ from the details that were saved "
            "earlier. The facilitator has been told, and can correct them."
        )

    def _lessons(self, part: Part, typed: Typed) -> _Result:
        answered = self._state.experts[self._who].lessons
        new = False
        faults = Faults()
        for name in (name for name in progress.lessons(self._state) if name in typed):
            lesson, option = LESSONS[name], None
            with faults.noting(lesson.title):
                option = chosen(typed, name, lettered(len(lesson.options)))
            last = answered.get(name)
            if option is not None and not (last and (last.passed or last.option == option)):
                self._send(judging.answer_lesson(name, option))
                new = True
        faults.refuse()
        return "saved" if new else "repeated", ""

    def _dossier(self, part: Part, typed: Typed) -> _Result:
        state, before = self._state, self._state.seq
        sent = [c.text for c in state.dossier.comments.values() if c.expert == self._who]
        for field in ("comment", "missing"):
            if typed.get(field) and tidied(typed[field]) not in sent:
                self._send(dossier.comment(typed[field], missing=field == "missing"))
        seen = min(part.seen, before)
        if chosen(typed, "read", YES_NO) and state.dossier.read.get(self._who, -1) < seen:
            self._send(dossier.confirm_reading(), based_on=seen)
        return "saved" if state.seq > before else "repeated", ""

    def _post(self, part: Part, typed: Typed) -> _Result:
        asked, text = self._state.elicitations.get(part.id), tidied(typed.get("text", ""))
        if asked and any((p.expert, p.text) == (self._who, text) for p in asked.posts):
            return "repeated", ""
        self._send(discussion.post(part.id, text))
        return "saved", ""

    def _relation(self, part: Part, typed: Typed) -> _Result:
        state = self._state
        if (related := state.relations.get(part.id)) is None:
            return "stale", _CHANGED
        fields = [f"v{i}" for i in range(sum(field != "agrees" for field in typed))]
        given, faults = list[float](), Faults()
        if not all(typed.get(field) for field in [*fields, "agrees"]):
            faults.append("Please fill in every box on its sheet.")
        for number, field in enumerate(fields, 1):
            with faults.noting(f"Box {number}"):
                if related.relation.kind == "series":
                    given.append(float(bool(chosen(typed, field, YES_NO))))
                elif typed.get(field):
                    given.append(parse_percent_with_care(typed[field]))
        faults.refuse()
        values = tuple(given)
        last = related.reflections.get(self._who)
        if part != forms.relation(state, self._who, part.id):
            return "stale", "The answers that it is based on have changed since the form was made."
        if (
            last
            and last.values == values
            and part.id not in progress.to_reflect_on(state, self._who)
        ):
            return "repeated", ""
        if not chosen(typed, "agrees", YES_NO):
            raise InputError(
                "If this is not what you believe, please change one of the answers that it is "
                "based on."
            )
        self._send(relating.reflect(part.id, values))
        return "saved", ""

    def _curves(self, part: Part, typed: Typed) -> _Result:
        if (review := self._state.curve_reviews.get(part.id)) is None:
            return "stale", _CHANGED
        accepts, comment = chosen(typed, "accepts", YES_NO), tidied(typed.get("comment", ""))
        if accepts is None:
            raise InputError("Please say whether you accept the curves.")
        concordance = chosen(typed, "concordance", CONCORDANCES)
        given = [said for who, said in review.responses.given if who == self._who]
        is_known = concordance in (None, review.suggested.get(self._who))
        if is_known and any((said.accepts, said.comment) == (accepts, comment) for said in given):
            return "repeated", ""
        self._send(reviewing.respond(part.id, accepts, comment, concordance, seen=part.version))
        return "saved", "" if accepts else f"An objection was made: “{comment}”"

    def _record(self, part: Part, typed: Typed) -> _Result:
        approves, comment = bool(chosen(typed, "approves", YES_NO)), typed.get("comment", "")
        reviews = self._state.experts[self._who].reviews
        said = part.version, approves, tidied(comment)
        if any((r.digest, r.approves, r.comment) == said for r in reviews):
            return "repeated", ""
        self._send(reporting.review_record(part.version, approves, comment))
        if not approves:
            return "saved", f"A change was requested: “{comment}”"
        return "saved", f"Approved, with a comment: “{comment}”" if comment else "Approved."

    def _answer(self, part: Part, typed: Typed) -> _Result:
        state = self._state
        if part.id not in state.elicitations:
            return "stale", _CHANGED
        elicitation, now = state.elicitations[part.id], forms.question(state, self._who, part.id)
        quantity, history = elicitation.quantity, elicitation.history(self._who)
        statement = quantity.method.read(typed, quantity.scale).statement
        is_fresh, standing = part.seen == now.seen, history.current
        keeps = chosen(typed, "keep", KEEP_OR_REVISE)

        # A form that comes twice, or comes back as it went out, says nothing new.
        earlier = [history.last_given] if is_fresh and typed.get(CHECKED) else history.versions
        if any(a and a.round == part.round and _says(a, statement, typed) for a in earlier):
            return ("stale", _SET_ASIDE) if elicitation.superseded else ("repeated", "")
        known = [a.statement for a in history.versions if a.round < part.round]
        is_empty = not any(typed.get(name) for name in labels(quantity, typed))
        if (is_empty or (statement and statement in known)) and not typed.get("declined"):
            if keeps and part.round in history.kept:
                return ("stale", _SET_ASIDE) if elicitation.superseded else ("repeated", "")
            if keeps is None and not (typed.get("rationale") or typed.get(CHECKED)):
                return "blank", ""
        if part.version != now.version or elicitation.superseded:
            return "stale", _CHANGED
        if part.round != now.round:
            return "stale", f"Round {part.round} is no longer open for this question."
        if standing and not is_fresh and self._seat.id != self._who:
            if statement is None and not (keeps or typed.get("declined")):
                # Values that cannot be used are no rival to the answer that has been saved since.
                return "repeated", ""
            said = _in_words(standing, quantity)
            raise _OvertakenError(
                f"Another answer was saved after this form was made: {said}. To replace it with "
                "this one, please send the new form back."
            )
        self._send(self._answering(quantity, standing, statement, typed, keeps))
        return "saved", ""

    def _answering(
        self,
        quantity: Quantity,
        standing: Answer | None,
        statement: Statement | None,
        typed: Typed,
        keeps: bool | None,
    ) -> Command:
        method, scale = quantity.method, quantity.scale
        fields = labels(quantity, typed)
        is_empty = not any(typed.get(name) for name in fields)
        if typed.get("declined"):
            if not is_empty:
                raise InputError(
                    "You have given both an answer and a reason for not answering. Please delete "
                    "one of them."
                )
            return judging.decline(quantity.id, typed["declined"])
        if keeps:
            if not is_empty and statement != (standing and standing.statement):
                raise InputError(
                    "You chose “Keep”, but you also changed your values. Please choose “Revise”, "
                    "or put the values back as they were."
                )
            return judging.keep(quantity.id)
        # Each reply costs the expert an email, so all that is wrong is said at once.
        faults, confirmed = Faults(method.read(typed, scale).faults), list[str]()
        if statement:
            faults.extend(filter(None, [method.why_unfinished(typed, scale)]))
            confirmed = _confirmed(quantity, statement, typed, faults)
        sketch = method.sketch(typed, scale)
        check = f"The question “{CHECKS[isinstance(sketch, Sketch) and sketch.is_bet]}”"
        with faults.noting(check):
            if chosen(typed, CHECKED, YES_NO):
                confirmed.append(CHECKED)
            elif CHECKED not in confirmed:
                faults.append(
                    f"{check} has not been answered “Yes”. If you cannot say yes, please change "
                    "your values until you can."
                )
        with faults.noting():
            _with_net(typed)
        rationale = typed.get("rationale", "")
        with faults.noting():
            passage(rationale, judging.REASONS, required=True)
        faults.refuse()
        return judging.submit(quantity.id, _with_net(typed), rationale, confirmed)


def _confirmed(quantity: Quantity, statement: Statement, typed: Typed, faults: Faults) -> list[str]:
    """Return the doubts that are answered yes. Narrower bins, if asked for, replace the values."""
    # A confirmation's field is named after the values that it was asked about.
    suffix, confirmed = confirmation_field(statement, ""), []
    for field in [field for field in typed if field.endswith(suffix)]:
        choice = None
        with faults.noting():
            choice = chosen(typed, field, _CONFIRMING)
        if choice == NARROWER and (narrowed := statement.narrowed()):
            for name in [*labels(quantity, typed), field, CHECKED]:
                typed.pop(name, None)
            typed |= narrowed.typed(quantity.scale)
            raise InputError("The new form has narrower bins. Please answer again, using those.")
        if choice is True:
            confirmed.append(field.removesuffix(suffix))
    return confirmed


def _in_words(answer: Answer | None, quantity: Quantity) -> str:
    return answer.in_words(quantity.scale) if answer else "declined"


def _with_net(typed: Typed) -> Typed:
    return {**typed, "net": chosen(typed, "net", NET.answers) or ""}


def _says(answer: Answer, statement: Statement | None, typed: Typed) -> bool:
    """Return whether a saved answer is the one in these fields."""
    if answer.statement is None:
        return statement is None and answer.rationale == tidied(typed.get("declined", ""))
    if typed.get("declined"):
        return False
    said = statement, tidied(typed.get("rationale", "")), HazardView.read(_with_net(typed))
    return said == (answer.statement, answer.rationale, answer.hazard)


def confirm(
    workshop: Workshop, seat: Seat, expert: str, part: Part, names: Collection[str]
) -> PartReceipt:
    """Save a queried answer from a form, once the expert has confirmed the queries in `names`."""
    with workshop.lock:
        workshop.role(seat, "facilitator")
        held = next((u for u in unsaved_of(workshop, expert) if u.part == part), None)
        if held is None or held.receipt.outcome != "held" or part.kind != "answer":
            raise InputError("That answer is no longer waiting to be confirmed.")
        quantity = workshop.state.elicitations[part.id].quantity
        statement = quantity.method.read(held.typed, quantity.scale).require()
        yes = dict.fromkeys(
            [CHECKED, *(confirmation_field(statement, name) for name in names)], YES_NO[True]
        )
        receipt = take(workshop, seat, Reply(expert, {part: held.typed | yes}))[part]
        if receipt.outcome in ("held", "stale"):
            raise InputError(receipt.why)
        return receipt
