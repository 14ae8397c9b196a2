"""Sizing a trial from the results."""

import math
from functools import partial
from string import ascii_lowercase
from typing import NamedTuple

import streamlit as st

from elicitation_core import InputError
from elicitation_core.numbers import parse_number, stated_percent
from elicitation_core.sizing.designs import DESIGNS
from elicitation_core.sizing.typed import parse_proportion, parse_significance
from shelf_workshop.charts import assurance_curve as charts
from shelf_workshop.charts.spec import Chart, Table
from shelf_workshop.desk import Desk
from shelf_workshop.presentation import sample_size as words
from shelf_workshop.widgets import memory, rival_views, text
from shelf_workshop.widgets.charts import chart
from shelf_workshop.widgets.confirming import confirmed
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import trial_design as commands
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.privacy.session import Session
from shelf_workshop.workshop.queries.required_size import RESULT, quantities_of
from shelf_workshop.workshop.questions import relations as rel
from shelf_workshop.workshop.questions.sizing import ONE_NUMBER, Sizing
from shelf_workshop.workshop.service.live import Workshop

_RATES = {
    "alpha": ("Significance level, two-sided", parse_significance),
    "power": ("Power", parse_proportion),
    "no_effect": ("Prior probability of no effect", parse_proportion),
}
# The form lists the log-rank test once, and then asks how its effect is given.
_LOG_RANK = {"logrank": "Survival in each arm", "hazard_ratio": "A hazard ratio"}
_LISTED = {name: design.label for name, design in DESIGNS.items() if name != "hazard_ratio"}


class _Figures(NamedTuple):
    """What the page shows of a trial whose size could be calculated."""

    warning: str
    headline: str
    chance_of_success: str
    chart: Chart
    tables: list[tuple[str, Table, str]]


def section(desk: Desk) -> None:
    """Draw the Trial size page: each sized trial, and the form for another."""
    with st.container(width=980):
        text.heading("Trial size", 1)
        text.say(words.ABOUT)
        session = desk.query(Workshop.session) if desk.console.sizings else None
        for sizing in desk.console.sizings:
            assert session
            with st.container(border=True, key=f"sizing-{sizing.id}"):
                _trial(desk, sizing, session)
        _form(desk, None)


def _figures_or_error(sizing: Sizing, session: Session) -> _Figures | str:
    try:
        found = words.sized(sizing, session)
    except InputError as error:
        return str(error)
    return _Figures(
        words.direction_warning(sizing, found[RESULT], session),
        words.headline(sizing, found[RESULT]),
        words.chance_of_success(sizing, found[RESULT]),
        charts.assurance(found),
        words.tables(sizing, found),
    )


def _trial(desk: Desk, sizing: Sizing, session: Session) -> None:
    text.heading(sizing.name)
    figures = memory.remembered(
        f"sizing-{sizing.id}", desk.version, partial(_figures_or_error, sizing, session)
    )
    if isinstance(figures, str):
        text.notice(f"{figures} {words.next_step(sizing, session)}", "warning", words.NO_FIGURES)
        text.bullets(words.definition(sizing, session))
    else:
        if figures.warning:
            text.notice(figures.warning, "warning", "The direction of benefit looks reversed.")
        text.say(figures.headline, style="large")
        text.say(figures.chance_of_success)
        text.bullets(words.definition(sizing, session))
        chart(figures.chart, f"assurance-{sizing.id}")
        for caption, table, note in figures.tables:
            text.say("", f"{caption}.")
            text.table(table)
            if note:
                text.say(note, style="quiet")
    rival_views.chooser(desk, quantities_of(sizing, session.relations), sizing.id)
    _form(desk, sizing)
    confirmed(
        desk,
        "Remove this trial",
        f"remove-{sizing.id}",
        commands.remove_sizing(sizing.id),
        "It will no longer be in the report or the record. The experts' judgements are kept.",
        "Yes, remove it",
    )


def _sources(desk: Desk) -> dict[str, str]:
    """Return the names, by id, of the quantities and relations that can be inputs."""
    view = desk.view
    targets = {q: f.quantity.name for q, f in view.findings.items() if not f.quantity.seed}
    relations = (related.relation for related in view.relations.values())
    return targets | {r.id: r.name for r in relations if r.kind in ONE_NUMBER}


def _symbols(desk: Desk, form: Form, saved: Sizing | None) -> dict[str, str]:
    """Return a symbol for each possible input: the one already in use, or an unused letter."""
    sources, relations = _sources(desk), [r.relation for r in desk.view.relations.values()]
    pairs = [(source, form[f"symbol-{source}"]) for source in sources if form[f"symbol-{source}"]]
    if saved:
        pairs += zip(saved.sources, saved.symbols, strict=True)
    for relation in relations:
        if isinstance(relation, rel.Derived | rel.Hundred):
            pairs += zip(relation.inputs, relation.symbols, strict=True)
    found: dict[str, str] = {}
    for source, symbol in pairs:
        if source in sources and symbol not in found.values():
            found.setdefault(source, symbol)
    letters = (f"{letter}{n or ''}" for n in range(10) for letter in ascii_lowercase)
    unused = (letter for letter in letters if letter not in found.values())
    return {source: found.get(source) or next(unused) for source in sources}


def _form(desk: Desk, saved: Sizing | None) -> None:
    start = saved or Sizing(
        name="", design="proportions", sources=(), symbols=(), formulas=("", "")
    )
    has_ratio = start.design == "hazard_ratio"
    form = Form(
        desk,
        f"sizing-{start.id}",
        title=start.name,
        design="logrank" if has_ratio else start.design,
        effect="hazard_ratio" if has_ratio else "logrank",
        first="" if has_ratio else start.formulas[0],
        ratio=start.formulas[0] if has_ratio else "",
        second=start.formulas[1],
        planned=str(start.planned or ""),
        higher=start.higher_is_better,
        **{rate: stated_percent(getattr(start, rate)) for rate in _RATES},
    )
    if not form.is_begun:
        form.opener("Change this trial" if saved else "Size a trial", not desk.console.sizings)
        return
    form.line("title", "A name for the trial")
    form.select("design", "Design and test", _LISTED, width=420)
    design = DESIGNS[form["design"] or start.design]
    text.say(design.assumes, style="quiet")
    if design.name in _LOG_RANK:
        form.radio("effect", "Give the treatment's effect as", _LOG_RANK, horizontal=True)
        design = DESIGNS[form["effect"]]
    symbols = _symbols(desk, form, saved)
    # So that a symbol keeps its meaning if another seat adds a quantity meanwhile.
    form.update(**{f"symbol-{source}": symbol for source, symbol in symbols.items()})
    names = _sources(desk)
    text.table(Table(["Symbol", "Stands for"], [[symbols[s], names[s]] for s in symbols]))
    text.say(
        "Each input can be a symbol from this table, a number such as 40% or 0.4, or a formula. "
        "For example, a + 10% is ten percentage points more than a, and a * 1.1 is a tenth more."
    )
    fields = ("ratio" if design.name == "hazard_ratio" else "first", "second")
    for field, label in zip(fields, design.inputs, strict=True):
        form.line(field, label)
    benefits = dict(zip((True, False), design.benefits, strict=True))
    form.radio("higher", f"{design.subject.capitalize()} is better if", benefits)
    with st.container(horizontal=True):
        for rate, (label, _) in _RATES.items():
            form.number(rate, label, width=260)
    text.say(
        "Leave the prior probability of no effect at 0% unless you want to allow for a chance "
        "that the treatment does nothing at all, in addition to the experts' uncertainty.",
        style="quiet",
    )
    form.number("planned", f"Planned number of {design.unit} (optional)", width=420)

    def make() -> Command:
        # As in a sum of money, a comma in a count separates thousands.
        planned = form.optional("planned", "The planned number", partial(parse_number, money=True))
        return commands.size_trial(
            Sizing(
                id=start.id,
                name=form["title"],
                design=design.name,
                sources=tuple(symbols),
                symbols=tuple(symbols.values()),
                formulas=(form[fields[0]], form[fields[1]]),
                higher_is_better=form["higher"],
                planned=None if planned is None else math.ceil(planned),
                **{rate: form.parsed(rate, *_RATES[rate]) for rate in _RATES},
            )
        )

    form.submit("Save the trial", make, primary=True)
    form.cancel()
