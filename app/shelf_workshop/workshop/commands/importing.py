"""Imports judgements that were made outside the app."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from elicitation_core.errors import InputError
from shelf_workshop.workshop import events as ev
from shelf_workshop.workshop.commands.base import Context, command
from shelf_workshop.workshop.commands.panel import new_expert
from shelf_workshop.workshop.commands.setup import check_place
from shelf_workshop.workshop.meeting.findings import Answer
from shelf_workshop.workshop.meeting.histories import OwnHistory, Version
from shelf_workshop.workshop.meeting.protocols import delphi_round
from shelf_workshop.workshop.queries.agenda import MAX_ROUNDS, change_obstacle
from shelf_workshop.workshop.questions.asking import Method, Statement
from shelf_workshop.workshop.questions.quantities import Quantity
from shelf_workshop.workshop.questions.scales import Scale
from shelf_workshop.workshop.texts import line


class ImportedQuestion(NamedTuple):
    """One question in an imported file, with its statements by round and name.

    `about` is the id of the quantity that it answers, or the scale of a new quantity.
    """

    name: str
    about: str | Scale
    method: Method
    statements: Mapping[tuple[int, str], Statement]


class Replacement(NamedTuple):
    """A saved answer that an import would replace with `new`, in the same round.

    `counting` is the expert's answer that would count afterwards, which may be from a later round.
    """

    expert: str
    quantity: str
    round: int
    saved: Answer
    new: Statement
    counting: Answer | None


def replacements(
    questions: Sequence[ImportedQuestion],
    known: Mapping[str, str],
    history_of: Callable[[str, str], OwnHistory],
) -> list[Replacement]:
    """List the saved answers that importing these questions would replace.

    `known` maps names to experts, and `history_of` takes a quantity's id and an expert's.
    """
    found = []
    for question in questions:
        if isinstance(question.about, Scale):
            continue
        for (number, name), new in question.statements.items():
            if name not in known:
                continue
            history = history_of(question.about, known[name])
            sent_back = [a for a in history.versions if a.round == number and a.withdrawn]
            saved = history.held_in(number) or (sent_back[-1] if sent_back else None)
            if saved is None or (saved.statement == new and not saved.withdrawn):
                continue
            in_file = {n: said for (n, who), said in question.statements.items() if who == name}
            counting = _after_import(history, in_file).current
            found.append(Replacement(known[name], question.about, number, saved, new, counting))
    return found


def _after_import(history: OwnHistory, by_round: Mapping[int, Statement]) -> OwnHistory:
    for number, said in sorted(by_round.items()):
        answer = Answer(round=number, statement=said, distribution=None, rationale="", confirmed=())
        version = Version(answer=answer, timing="independent", source="file")
        history = history.with_kept_answer_secured(number).followed_by(version)
    return history


@command("facilitator")
def import_answers(
    ctx: Context,
    questions: Sequence[ImportedQuestion],
    known: Mapping[str, str],
    assumed: str = "",
    listed: Sequence[Replacement] | None = None,
) -> ev.Imported:
    """Import answers. `known` maps names to experts on the panel; other names are added to it.

    An answer replaces that expert's in the same round, and leaves their other rounds as they are,
    including one in which they kept the replaced answer. `listed` holds the replacements that the
    facilitator was shown, and the import is refused if they have changed since.
    """
    if not any(question.statements for question in questions):
        raise InputError("There is nothing to import.")
    if len(set(known.values())) < len(known):
        raise InputError("Two names in the file are matched to the same expert.")
    experts = {name: ctx.expert(who) for name, who in known.items()}
    draws = {}
    quantities: list[Quantity] = []
    answers: list[ev.Answered] = []
    protocol = ctx.state.protocol
    for question in questions:
        quantity = _quantity(ctx, question, quantities)
        quantities.append(quantity)
        for (number, name), statement in sorted(question.statements.items(), key=lambda s: s[0][0]):
            if number > (MAX_ROUNDS if protocol.repeats else protocol.last_round):
                raise InputError(f"This workshop has no round {number}.")
            if name not in experts:
                added = new_expert(ctx, name)
                experts[name], draws[added.expert] = added.expert, added.draw
            if not _is_already_saved(ctx, quantity, experts[name], number, statement):
                answers.append(_answer(quantity, experts[name], name, number, statement))
    if not answers:
        raise InputError("Every one of these answers is already in the workshop.")
    elicitations = ctx.state.elicitations
    replaced = replacements(questions, known, lambda q, who: elicitations[q].history(who))
    if listed is not None and list(listed) != replaced:
        raise InputError(
            "Nothing was imported, because the list of answers to be replaced has changed. Check "
            "it, then try again."
        )
    further = range(protocol.last_round + 1, max(answer.round for answer in answers) + 1)
    return ev.Imported(
        quantities=tuple(q for q in quantities if any(a.quantity == q.id for a in answers)),
        draws=draws,
        answers=tuple(answers),
        reason=assumed,
        respects_kept=True,
        stages=tuple(stage for number in further for stage in delphi_round(number)),
    )


def _is_already_saved(
    ctx: Context, quantity: Quantity, expert: str, number: int, statement: Statement
) -> bool:
    """Return whether an answer is already stored, and refuse a new one that could not count."""
    if (elicitation := ctx.state.elicitations.get(quantity.id)) is None:
        return False
    earlier = elicitation.history(expert).held_in(number)
    if earlier and earlier.statement == statement:
        return True
    if obstacle := change_obstacle(ctx.state, elicitation):
        raise InputError(obstacle)
    return False


def _quantity(ctx: Context, question: ImportedQuestion, earlier: list[Quantity]) -> Quantity:
    if isinstance(question.about, Scale):
        name = line(question.name, "each question's name")
        new = Quantity(
            id=f"{ctx.new_id('q')}x{len(earlier)}",
            name=name,
            definition=f"“{name}”, as it was asked outside this app.",
            scale=question.about,
            method=question.method,
        )
        check_place(new, list({q.id: q for q in (*ctx.state.quantities, *earlier)}.values()))
        return new
    elicitation = ctx.elicitation(question.about)
    subject = elicitation.quantity
    if any(other.id == subject.id for other in earlier):
        raise InputError(f"Two questions in the file are matched to “{subject.name}”.")
    if elicitation.answers and question.method.basis != subject.method.basis:
        raise InputError(
            f"“{subject.name}” already has answers that were elicited by a different method."
        )
    return subject.model_copy(update={"method": question.method})


def _answer(
    quantity: Quantity, expert: str, name: str, number: int, statement: Statement
) -> ev.Answered:
    try:
        judgement = statement.judgement()
        for limit in (judgement.lower, judgement.upper):
            quantity.scale.checked(limit or 0)
        distribution = statement.fitted(quantity.scale).distribution
    except InputError as error:
        raise InputError(
            f"The judgement of {name} cannot be used for “{quantity.name}”. {error}"
        ) from None
    return ev.Answered(
        expert=expert,
        quantity=quantity.id,
        round=number,
        statement=statement,
        distribution=distribution,
        rationale="",
    )
