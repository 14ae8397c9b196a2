"""Saying how the quantities are related."""

from collections.abc import Callable, Mapping
from string import ascii_lowercase

import streamlit as st

from elicitation_core import InputError
from elicitation_core.joint.formulas import FUNCTIONS
from elicitation_core.numbers import listed, parse_number
from shelf_workshop.desk import Desk
from shelf_workshop.pages.console.setup import ready_made
from shelf_workshop.presentation.relations import definition
from shelf_workshop.widgets import curve_family, rival_views, sized_trials, text
from shelf_workshop.widgets.confirming import confirmed
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import relating
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.questions import relations as rel
from shelf_workshop.workshop.questions.quantities import Quantity
from shelf_workshop.workshop.questions.scales import PROPORTION, Scale

Quantities = Mapping[str, Quantity]
READY_MADE_FORM = "new-ready-made"
ABOUT = {
    "derived": "A formula over the quantities, such as (1 - a) * b.",
    "hundred": "A picture of 100 patients in categories, each with a formula for its share.",
    "series": "Later times on a survival curve, each judged among those who reach the one before.",
    "correlated": "Quantities where knowing the value of one would change your view of another.",
    "shares": "Proportions that must add up to 100%.",
    "cases": "A quantity that is easier to judge in each of a few cases. First add a quantity for "
    "each case, such as “Uptake if it is funded”.",
    "along": "A quantity that is easier to judge given another. First add a quantity for each of "
    "two or more values of that other, such as “Uptake if the price is £100”.",
    "curve": "A whole curve from two questions: survival to a first time, and to a second among "
    "those who reach the first. It needs no trial data.",
    "spread": "The standard deviation of a measurement, from one question about a share of "
    "patients.",
    "heterogeneity": "A prior for a random-effects meta-analysis, from one question about how far "
    "apart the studies' odds ratios could be.",
}


def section(desk: Desk) -> None:
    """Draw the list of relations among the quantities, and the form for adding one."""
    view = desk.view
    text.say(
        "If quantities are related, each expert is shown what their answers imply when taken "
        "together, and can revise them. The group later sees the same for the agreed distributions."
    )
    for name, related in view.relations.items():
        with st.container(border=True, key=f"relation-{name}"):
            text.heading(related.relation.name, 3)
            kind = rel.KINDS[related.relation.kind]
            text.say(definition(related.relation, view.findings), f"{kind}.")
            curve_family.changer(desk, related.relation)
            rival_views.chooser(desk, related.relation.inputs, name)
            confirmed(
                desk,
                "Remove the relation",
                f"remove-{name}",
                relating.remove_relation(name),
                "Any answers to the relation's own questions will be withdrawn, as will any "
                "quantities that it added and their judgements."
                + sized_trials.if_removed(desk, [name, *related.relation.added]),
                "Yes, remove the relation",
            )
    others = {kind: name for kind, name in rel.KINDS.items() if kind not in rel.READY_MADE}
    _add_form(desk, Form(desk, "new-relation"), "Add a relation", others)


def ready_questions(desk: Desk) -> Form:
    """Draw and return the form for adding ready-made questions, such as a heterogeneity prior."""
    form = Form(desk, READY_MADE_FORM)
    _add_form(desk, form, "Or add ready-made questions", rel.READY_MADE)
    return form


def _add_form(desk: Desk, form: Form, label: str, kinds: Mapping[str, str]) -> None:
    view = desk.view
    form.select("kind", label, kinds, width=420)
    if kind := form["kind"]:
        targets = {q: f.quantity for q, f in view.findings.items() if not f.quantity.seed}
        text.say(ABOUT[kind], style="quiet")
        with st.container(key=form.key(kind)):
            if kind in ready_made.FIELDS:
                make = ready_made.FIELDS[kind](view, form)
            else:
                make = _series(form, targets) if kind == "series" else _fields(desk, form, targets)
        form.submit(
            "Add the questions" if kind in rel.READY_MADE else "Add the relation",
            make,
            primary=True,
        )
        form.cancel()


def _series(form: Form, targets: Quantities) -> Callable[[], Command]:
    firsts = {q: t.name for q, t in targets.items() if t.survival and t.survival.given is None}
    form.select("first", "The first time", firsts)
    form.line("times", "Later times, in the same unit, with spaces between")
    return lambda: relating.add_later_times(
        _chosen(form, "first"), form.several("times", "The times", parse_number)
    )


def _chosen(form: Form, field: str) -> str:
    if form[field] is None:
        raise InputError("Choose a quantity in each list.")
    return str(form[field])


def _field_per_quantity(
    form: Form, targets: Quantities, field: str, label: str, width: int
) -> None:
    """Draw a short field or tick box beside each quantity's name."""
    for n, (q, quantity) in enumerate(targets.items(), 1):
        with st.container(
            horizontal=True, vertical_alignment="center", key=form.key(f"{field}-{q}")
        ):
            if field == "in":
                form.tick(f"in-{q}", f"{label} {n}", label_visibility="collapsed")
            else:
                form.line(f"{field}-{q}", f"{label} {n}", label_visibility="collapsed", width=width)
            text.say(quantity.name)


def _filled_fields(form: Form, targets: Quantities, field: str) -> dict[str, str]:
    return {q: form[f"{field}-{q}"] for q in targets if form[f"{field}-{q}"].strip()}


def _conditioning_value(form: Form, quantity: str, scale: Scale) -> float:
    if scale.is_proportion:
        return form.percentage(f"along-{quantity}", "A value")
    return form.parsed(f"along-{quantity}", "A value", scale.parse)


def _fields(desk: Desk, form: Form, targets: Quantities) -> Callable[[], Command]:
    kind = form["kind"]
    form.line("name", "Name")
    if kind in ("derived", "hundred"):
        return _formulas(desk, form, targets)
    if kind == "along":
        form.select(
            "given", "The quantity that it depends on", {q: t.name for q, t in targets.items()}
        )
    if kind in ("cases", "along"):
        what = "the name of its case" if kind == "cases" else "the value that it assumes"
        text.say(f"Beside each conditional quantity, type {what}. Leave the others empty.")
        _field_per_quantity(form, targets, kind, "Supposing", 200)
    else:
        text.say("Tick the quantities that are related.")
        _field_per_quantity(form, targets, "in", "Quantity", 0)
    if kind == "shares":
        form.default("total", "opt")
        form.select("total", "How to set the fitted shares' precision", rel.TOTALS, width=420)

    def relation() -> rel.Relation:
        name = form["name"]
        if kind == "cases":
            cases = _filled_fields(form, targets, kind)
            return rel.Cases(name=name, inputs=tuple(cases), cases=tuple(cases.values()))
        if kind == "along":
            given = targets[_chosen(form, "given")]
            typed = _filled_fields(form, targets, kind)
            points = sorted((_conditioning_value(form, q, given.scale), q) for q in typed)
            inputs = (given.id, *(q for _, q in points))
            return rel.Along(name=name, inputs=inputs, points=[point for point, _ in points])
        ticked = tuple(q for q in targets if form[f"in-{q}"])
        if kind == "shares":
            return rel.Shares(name=name, inputs=ticked, total=form["total"])
        return rel.Correlated(name=name, inputs=ticked)

    return lambda: relating.relate(relation())


def _formulas(desk: Desk, form: Form, targets: Quantities) -> Callable[[], Command]:
    used: dict[str, str] = {}
    for related in desk.view.relations.values():
        other = related.relation
        if isinstance(other, rel.Derived | rel.Hundred):
            used.update(zip(other.inputs, other.symbols, strict=True))
    for n, q in enumerate(targets):
        form.default(f"symbol-{q}", used.get(q, ascii_lowercase[n % 26] + str(n // 26 or "")))
    text.say("Each quantity has a symbol, which you can change.")
    _field_per_quantity(form, targets, "symbol", "Symbol", 120)
    text.say(
        "In a formula, proportions run from 0 to 1. You can use + - * / ^, brackets, and the "
        f"functions {listed(list(FUNCTIONS))}.",
        style="quiet",
    )
    if form["kind"] == "hundred":
        example = "Responds = a\nRelapses = (1 - a) * b"
        form.passage("categories", "Categories, one to a line", 130, placeholder=example)
    else:
        form.line("formula", "Formula")
        kinds = {True: "A proportion, from 0% to 100%", False: "Any number, such as a difference"}
        form.radio("proportion", "The result is", kinds, horizontal=True)
        if form["proportion"] is False:
            form.line("unit", "The result's unit", width=200)

    def relate() -> Command:
        named = _filled_fields(form, targets, "symbol")
        common = {"name": form["name"], "inputs": tuple(named), "symbols": tuple(named.values())}
        if form["kind"] == "derived":
            if form["proportion"] is None:
                raise InputError("Say whether the result is a proportion.")
            scale = PROPORTION if form["proportion"] else Scale.of("real", form["unit"] or "")
            return relating.relate(rel.Derived(**common, formula=form["formula"], scale=scale))
        lines = [line.rpartition("=") for line in form["categories"].splitlines() if line.strip()]
        if not all(equals for _, equals, _ in lines):
            raise InputError("Write each category as a name, then =, then a formula.")
        categories = [(label, formula) for label, _, formula in lines]
        return relating.relate(rel.Hundred(**common, categories=categories))

    return relate
