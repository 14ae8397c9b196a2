"""Lays out the content of a personal form, using only what that expert may see."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from elicitation_core.errors import InputError
from shelf_workshop.charts import curve_reviews as review_charts
from shelf_workshop.charts import judgements, question
from shelf_workshop.charts.survival import scenario_fit
from shelf_workshop.documents.forms.layout import AnswerBox, FormChart, FormSheet, LiveRanges
from shelf_workshop.presentation import answers, curve_reviews, phrases, relations
from shelf_workshop.presentation.phrases import own_group_only
from shelf_workshop.presentation.recruiting import PROMISE
from shelf_workshop.presentation.replies import SET_ASIDE, doubts, fault
from shelf_workshop.workshop.meeting.curve_reviews import CONCORDANCES
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.meeting.interview import FACTORS, NET, asks_hazard
from shelf_workshop.workshop.meeting.lessons import LESSONS
from shelf_workshop.workshop.meeting.replies import (
    CHECKS,
    KEEP_OR_REVISE,
    NARROWER,
    YES_NO,
    Part,
    chosen,
    lettered,
)
from shelf_workshop.workshop.meeting.seats import ENQUIRY, ENQUIRY_HINTS, KNOWLEDGE
from shelf_workshop.workshop.queries.shown_beside import other_curves
from shelf_workshop.workshop.questions.asking import Statement
from shelf_workshop.workshop.questions.asking.forms import BinGrid, Sketch
from shelf_workshop.workshop.questions.challenges import CHECKED, confirmation_field
from shelf_workshop.workshop.questions.quantities import Quantity
from shelf_workshop.workshop.questions.scales import PROPORTION, Scale
from shelf_workshop.workshop.service.correspondence import Correspondence

_YES_NO = tuple(YES_NO.values())
_PARAGRAPH_LINES = 5
_COMMENTS = {
    "comment": "Do you have any comments or questions?",
    "missing": "Is any important evidence missing?",
}
_INSTRUCTIONS = (
    "Please fill in the yellow boxes on each sheet, working from the top down. Use the tabs at the "
    "bottom of the window to move between sheets, and choose Enable Editing if Excel asks you to. "
    "When you have finished, save the file as an Excel workbook and send it back to the "
    "facilitator, without copying in anyone else."
)
_BET = (
    f"{CHECKS[True]}: imagine that you can pick one of the ranges above, and will win a prize if "
    "the true figure turns out to be in it. Would you be equally happy to pick any of them?"
)
_CHIPS = (
    "Imagine that you have about 20 chips to place on the ranges below, which we call bins. The "
    "more likely you think it is that the true figure is in a bin, the more chips it should get. "
    "Type the number of chips for each bin."
)


def sheets(correspondence: Correspondence) -> list[FormSheet]:
    """Return the sheets of an expert's form, which ask whatever is now open to them."""
    form = _Form(correspondence)
    for part in correspondence.parts:
        form.add(part)
    return form.finished()


class _Form:
    """Builds one expert's form, with a method for each kind of part that it can ask for."""

    def __init__(self, correspondence: Correspondence) -> None:
        self._correspondence = correspondence
        self._view = correspondence.view
        self._me = correspondence.me
        self._sheets: dict[str, FormSheet] = {}
        self._titles: list[str] = []

    def add(self, part: Part) -> None:
        """Add a part's boxes, filled in with anything that was kept from the last reply."""
        held = self._correspondence.held(part)
        typed, why = (held.typed, held.receipt.why) if held else ({}, "")
        add_part = {
            "person": self._person,
            "lessons": self._lessons,
            "dossier": self._dossier,
            "answer": self._answer,
            "post": self._post,
            "relation": self._relation,
            "curves": self._curves,
            "record": self._record,
        }[part.kind]
        add_part(part, typed, why)

    def finished(self) -> list[FormSheet]:
        """Return the sheets that were added, after a first sheet that lists them."""
        view, start = self._view, FormSheet("Start")
        start.say(view.title, "title")
        start.say(f"Form for {self._me.person.name}", "heading")
        start.say("Fictional example: the experts are invented." if view.fictional else "", "quiet")
        if view.is_confidential:
            start.say("This form is confidential. Please do not pass it on.", "warning")
        start.say(view.purpose)
        start.say(_INSTRUCTIONS)
        start.say(
            "Please do not discuss your figures with the other experts, or forward this form."
        )
        start.say("The sheets in this form", "heading")
        start.say("\n".join(self._titles))
        return [start, *self._sheets.values()]

    def _sheet(self, name: str, title: str, why: str = "") -> FormSheet:
        """Start and return a sheet. `why` is the reason that its last reply was not saved."""
        sheet = self._sheets[name] = FormSheet(name)
        listed = name if title == name else f"{name}: {title}"
        self._titles.append(f"{listed} (NOT SAVED YET)" if why else listed)
        sheet.say(title, "title")
        sheet.say(why and f"Not saved yet. {why}", "warning")
        return sheet

    def _person(self, part: Part, typed: Mapping[str, str], why: str) -> None:
        sheet = self._sheet("About you", "About you", why)
        sheet.say(PROMISE)
        filled = {"name": self._me.person.name, **typed}
        choices = dict.fromkeys(["seen_data", "seen_extrapolations", "consents"], _YES_NO)
        choices["knowledge"] = tuple(KNOWLEDGE.values())
        for field, label in ENQUIRY.items():
            lines = 1 if field in ("name", "role", *choices) else 3
            box = AnswerBox(part, field, filled.get(field, ""), lines, choices.get(field, ()))
            sheet.ask(label, box, ENQUIRY_HINTS.get(field, ""))

    def _lessons(self, part: Part, _: Mapping[str, str], why: str) -> None:
        sheet = self._sheet("Lessons", "Lessons", why)
        sheet.say(
            "The lessons are in the Word document that came with this form. Please read each one, "
            "and then answer its question here."
        )
        for number, name in enumerate(self._view.course, 1):
            if name in self._me.learnt:
                continue
            lesson, letters = LESSONS[name], lettered(len(LESSONS[name].options))
            sheet.say(f"Lesson {number}. {lesson.title}", "heading")
            sheet.say(lesson.question, "label")
            sheet.say("\n".join(f"{letters[i]}. {o.text}" for i, o in enumerate(lesson.options)))
            if tried := self._me.lessons.get(name):
                feedback = lesson.options[tried.option].feedback
                said = f"You chose {letters[tried.option]}. {feedback} Please try again."
                sheet.say(said, "warning")
            sheet.ask(
                "Which letter is the right answer?",
                AnswerBox(part, name, choices=tuple(letters.values())),
            )

    def _dossier(self, part: Part, typed: Mapping[str, str], why: str) -> None:
        sheet = self._sheet("Dossier", "The evidence dossier", why)
        if self._me.dossier == "changed":
            sheet.say("The dossier has changed since you read it.", "warning")
        sheet.say(
            "The dossier summarises the evidence. It is in the Word document that came with this "
            "form. Please read it before you answer the questions."
        )
        sheet.ask("Have you read the dossier?", AnswerBox(part, "read", choices=_YES_NO))
        private = "This is optional. It will appear in the workshop's record, without your name."
        for field, label in _COMMENTS.items():
            sheet.ask(
                label, AnswerBox(part, field, typed.get(field, ""), _PARAGRAPH_LINES), private
            )

    def _question(self, findings: Findings, why: str = "") -> FormSheet:
        """Return a quantity's sheet, with all that the expert may read before answering."""
        view, quantity = self._view, findings.quantity
        name = f"Question {list(view.findings).index(quantity.id) + 1}"
        if name in self._sheets:
            return self._sheets[name]
        sheet, task = self._sheet(name, quantity.name, why), self._me.tasks[quantity.id]
        if task.sent_back:
            sheet.say(
                f"The facilitator has asked you to look at this answer again: {task.sent_back}",
                "warning",
            )
        elif task.asked_again and not task.history.has_answered:
            sheet.say(SET_ASIDE, "warning")
        sheet.say(quantity.definition)
        sheet.say(view.population and f"The population: {view.population}", "quiet")
        if (survival := quantity.survival) and findings.evidence:
            others = other_curves(quantity, view.findings.values())
            chart = question.arms_to_target(survival, findings.evidence, others, {})
            sheet.say("The evidence", "heading")
            sheet.rows.append(FormChart(f"evidence {quantity.id}", chart))
            sheet.say(f"{phrases.arm(findings.evidence, survival)} {chart.summary}", "quiet")
        self._shown(sheet, findings)
        return sheet

    def _shown(self, sheet: FormSheet, findings: Findings) -> None:
        """Add what the group has been shown: the band, everyone's answers and the discussion."""
        quantity, band, evidence = findings.quantity, findings.scenario, findings.evidence
        if findings.statements:
            chart = judgements.bars(findings.statements, quantity, band)
            is_apart = quantity.id in self._view.apart
            sheet.say("Your group's answers" if is_apart else "Everyone's answers", "heading")
            sheet.say(own_group_only(self._me.subpanel) if is_apart else "", "quiet")
            # Forms share a drawing by its name, and one group's must not reach another.
            sheet.rows.append(FormChart(f"answers {quantity.id} {self._me.subpanel}", chart))
            sheet.say(chart.summary, "quiet")
            for who, history in findings.answers.items():
                if answer := history.current:
                    said = answer.statement and answer.statement.in_words(quantity.scale)
                    sheet.say(
                        f"{self._expert_label(who)}: {said or 'chose not to answer'}.", "label"
                    )
                    sheet.say(answers.reasons(answer))
        if band and evidence and (survival := quantity.survival):
            sheet.say("The scenario band", "heading")
            sheet.rows.append(
                FormChart(f"band {quantity.id}", scenario_fit(evidence, survival, band))
            )
            sheet.say(phrases.scenario(band, survival))
            if own := self._me.tasks[quantity.id].history.statement:
                feedback = answers.feedback_to_expert(band, own, survival)
                feedback += answers.beyond_the_trial(own, survival, evidence)
                sheet.say(f"About your own answer: {' '.join(feedback)}")
        sheet.say("Discussion" if findings.posts else "", "heading")
        for post in findings.posts:
            sheet.say(
                f"{self._expert_label(post.expert) if post.expert else 'The team'}: {post.text}"
            )

    def _expert_label(self, letter: str) -> str:
        return f"Expert {letter}{' (you)' if letter == self._me.letter else ''}"

    def _post(self, part: Part, typed: Mapping[str, str], why: str) -> None:
        sheet = self._question(self._view.findings[part.id])
        sheet.say("Your comment for the other experts", "heading")
        sheet.say(why and f"Not saved yet. {why}", "warning")
        sheet.ask(
            "Would you like to add a comment? (optional)",
            AnswerBox(part, "text", typed.get("text", ""), _PARAGRAPH_LINES),
            "Tell the others about anything that they may have missed. They will see your letter, "
            "but not your name. You do not need to agree with them.",
        )

    def _saved(self, part: Part, quantity: Quantity) -> dict[str, str]:
        """Return the expert's last answer, as the fields that it would be read back from."""
        if (last := self._me.tasks[part.id].history.latest) is None:
            return {}
        reasons = last.rationale if last.round == part.round else ""
        if last.statement is None:
            return {"declined": reasons}
        typed = last.statement.typed(quantity.scale) | {"rationale": reasons}
        if view := last.hazard:
            typed |= {"raising": view.raising, "lowering": view.lowering, "net": view.on_balance}
        return typed

    def _answer(self, part: Part, held: Mapping[str, str], why: str) -> None:
        findings, history = self._view.findings[part.id], self._me.tasks[part.id].history
        quantity = findings.quantity
        typed = held or self._saved(part, quantity)
        statement = quantity.method.read(held, quantity.scale).statement
        queries = doubts(self._view, self._me, quantity, statement) if statement else {}
        below = "Please answer the query below your values." if queries else ""
        if kept := self._correspondence.held(part):
            why = fault(kept.receipt, queries)
        sheet = self._question(findings, f"{why} {below}".strip())

        def box(field: str, lines: int = 1, choices: Iterable[str] = ()) -> AnswerBox:
            return AnswerBox(part, field, typed.get(field, ""), lines, tuple(choices))

        sheet.say("Your answer" + (f" in round {part.round}" if part.round > 1 else ""), "heading")
        if late := history.uncounted:
            sheet.say(answers.not_counted(late, history.current, quantity), "warning")
        if history.has_answered and not history.last_in(part.round):
            sheet.ask(
                "Would you like to keep your earlier answer, or revise it?",
                box("keep", choices=KEEP_OR_REVISE.values()),
                "Either is fine. If you keep it, you need not change any of the values below.",
            )
        elif history.current and not held:
            sheet.say("We have saved this answer. Change it only if you want to.", "quiet")
        if asks_hazard(self._view.protocol, quantity):
            for field, label in FACTORS.items():
                sheet.ask(label, box(field, 3))
            sheet.ask(NET.question, box("net", choices=NET.answers.values()))
        sketch = _values(sheet, part, quantity, typed)
        for name, query in queries.items():
            assert statement
            sheet.say(query.text, "warning")
            finer = [NARROWER] if name == "gap" and statement.narrowed() else []
            sheet.ask(
                query.question, box(confirmation_field(statement, name), choices=[*_YES_NO, *finer])
            )
        self._check(sheet, part, sketch, statement, held)
        sheet.ask(
            "What are your reasons for this answer?",
            box("rationale", _PARAGRAPH_LINES),
            "A sentence or two is enough. The other experts will read this without your name, so "
            "please leave out anything that could identify you or a patient.",
        )
        sheet.ask(
            "If you cannot answer this question, please say why",
            box("declined", 2),
            "In that case, leave the values above empty. Your reason will appear in the workshop's "
            "record, without your name.",
        )

    @staticmethod
    def _check(
        sheet: FormSheet,
        part: Part,
        sketch: Sketch | BinGrid,
        statement: Statement | None,
        held: Mapping[str, str],
    ) -> None:
        """Add the question that checks an answer. An earlier yes holds for the same values."""
        is_bet = isinstance(sketch, Sketch) and sketch.is_bet
        hint = "If not, please change your values until it does."
        if is_bet:
            hint = "If you would prefer one range, change your values to make that range narrower."
        with suppress(InputError):
            if statement and any(
                chosen(held, field, YES_NO)
                for field in (CHECKED, confirmation_field(statement, CHECKED))
            ):
                sheet.rows.append(
                    AnswerBox(part, confirmation_field(statement, CHECKED), YES_NO[True], lines=0)
                )
                hint = "You have already said yes. Answer again only if you change your values."
        label = _BET if is_bet else CHECKS[False]
        sheet.ask(label, AnswerBox(part, CHECKED, choices=_YES_NO), hint)

    def _relation(self, part: Part, typed: Mapping[str, str], why: str) -> None:
        view, relation = self._view, self._view.relations[part.id].relation
        number = list(view.relations).index(part.id) + 1
        sheet = self._sheet(f"Together {number}", relation.name, why)
        sheet.say(relations.definition(relation, view.findings), "quiet")
        # The charts are left out if they depend on the answers that are asked for below.
        with suppress(InputError):
            implied = view.own_beliefs(self._me).implied(relation)
            sentence, charts = relations.feedback(relation, implied, view.findings)
            sheet.say("What your answers imply", "heading")
            sheet.say(sentence)
            for place, chart in enumerate(charts):
                sheet.rows.append(FormChart(f"{self._me.id} {part.id} {place}", chart))
                sheet.say(chart.summary, "quiet")
        asked = relations.questions(relation, view.findings)
        sheet.say(relations.GUIDANCE[relation.kind] if asked else "")
        for place, label in enumerate(asked):
            field = f"v{place}"
            if relation.kind == "series":
                sheet.ask(label, AnswerBox(part, field, typed.get(field, ""), choices=_YES_NO))
            else:
                box = AnswerBox(part, field, typed.get(field, ""), scale=PROPORTION)
                sheet.ask(label, box, "Give a percentage, so type 12 for 12%.")
        sheet.ask(
            "Does all this match what you believe?",
            AnswerBox(part, "agrees", choices=_YES_NO),
            "If not, please change one of the answers that it is based on.",
        )

    def _curves(self, part: Part, typed: Mapping[str, str], why: str) -> None:
        reviews = list(self._view.curve_reviews.values())
        number, review = next((n, r) for n, r in enumerate(reviews, 1) if r.id == part.id)
        comparison, shown = review.named(self._view.findings), review.shown
        title = f"Please review the curves. {curve_reviews.subject(shown, self._view.findings)}"
        sheet = self._sheet(f"Curves {number}", title, why)
        sheet.say(
            "These curves follow from the panel's figures, and the report will present them as "
            "its view."
        )
        sheet.say(curve_reviews.gain(comparison), "label")
        table = curve_reviews.landmark_table(comparison)
        outcome, landmarks = comparison.intervention.survival.outcome, []
        for arm, *left in table.rows:
            each = (f"{n} at year {year}" for n, year in zip(left, table.header[1:], strict=True))
            landmarks.append(f"Patients {outcome}, out of 100 on {arm}: {'; '.join(each)}.")
        pictures = [
            (review_charts.curves(comparison), landmarks),
            (
                review_charts.difference(comparison, shown),
                [curve_reviews.difference(comparison), curve_reviews.chance_of_loss(comparison)],
            ),
            (
                review_charts.effect(comparison),
                [curve_reviews.effect(comparison), curve_reviews.waning(comparison)],
            ),
        ]
        for heading, (chart, meaning) in zip(curve_reviews.HEADINGS, pictures, strict=True):
            sheet.say(heading, "heading")
            if chart:
                sheet.rows.append(FormChart(f"{part.id} {heading}", chart))
                sheet.say(chart.summary, "quiet")
            sheet.say("\n".join(filter(None, meaning)))
        sheet.say("Your answers", "heading")
        question = curve_reviews.concordance_question(comparison)
        if review.concordance is None:
            hint = [curve_reviews.CONCORDANCE_HELP, *curve_reviews.concordance_effects(shown)]
            choices = tuple(CONCORDANCES.values())
            box = AnswerBox(part, "concordance", typed.get("concordance", ""), choices=choices)
            sheet.ask(f"{question} (optional)", box, "\n".join(hint))
        else:
            sheet.say(f"{question} {curve_reviews.concordance_answer(review)}")
        if given := self._me.curve_responses.get(part.id):
            said = "accept these curves" if given.accepts else "object to these curves"
            sheet.say(f"We have saved that you {said}. Answer again only to change that.", "quiet")
        sheet.ask(curve_reviews.ACCEPT, AnswerBox(part, "accepts", choices=_YES_NO))
        sheet.ask(
            "If not, what seems wrong?",
            AnswerBox(part, "comment", typed.get("comment", ""), _PARAGRAPH_LINES),
            "If the panel should look again at one of its figures, please say which. The record "
            "will give your comment under your letter, without your name.",
        )

    def _record(self, part: Part, typed: Mapping[str, str], why: str) -> None:
        sheet = self._sheet("Approval", "Please check the report and the record", why)
        sheet.say(
            f"The draft report and the full record (version {part.version}) came with this form. "
            "Please check that they are a fair account of the workshop. To keep the experts "
            "anonymous we have given them new letters, so please look for your own answers by "
            "their values."
        )
        if self._me.standing in ("lapsed", "comment_lapsed"):
            sheet.say("Both documents have changed since you last checked them.", "warning")
        sheet.ask(
            "Do you approve the report and the record?",
            AnswerBox(part, "approves", choices=_YES_NO),
        )
        sheet.ask(
            "If not, what should change?",
            AnswerBox(part, "comment", typed.get("comment", ""), 2 * _PARAGRAPH_LINES),
            "Your comment will appear in the workshop's record, without your name.",
        )


def _values(
    sheet: FormSheet, part: Part, quantity: Quantity, typed: Mapping[str, str]
) -> Sketch | BinGrid:
    """Add the fields in the order asked, and the picture that follows them."""
    method, scale = quantity.method, quantity.scale
    sketch, labels = method.sketch(typed, scale), method.read(typed, scale).labels
    # The fields are worded as if nothing were typed, since a label cannot update in a spreadsheet.
    fields = method.fields({"edges": typed.get("edges", "")}, scale)
    if isinstance(sketch, BinGrid):
        sheet.say(_CHIPS if sketch.chips else method.way.instruction)
        sheet.rows.append(AnswerBox(part, "edges", " ".join(map(repr, sketch.edges)), lines=0))
    elif scale.is_proportion:
        sheet.say("Please give percentages. For example, type 12 for 12%.", "quiet")
    for number, field in enumerate(fields, 1):
        own = {"value": scale, "percent": PROPORTION, "count": Scale.of("positive")}[field.kind]
        label = own.labelled(labels[field.name])
        if isinstance(sketch, Sketch):
            label = f"{number} of {len(fields)}. {label}"
        elif not sketch.chips:
            label = f"{labels[field.name]}: the chance, in percent"
        box = AnswerBox(part, field.name, typed.get(field.name, ""), scale=own)
        sheet.ask(label, box, field.guidance)
    sheet.rows.append(LiveRanges(sketch, labels, scale))
    return sketch
