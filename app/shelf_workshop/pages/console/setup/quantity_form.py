"""The form that defines a quantity and says how it is asked about."""

from collections.abc import Callable
from typing import Literal, assert_never

import streamlit as st

from elicitation_core import InputError
from elicitation_core.numbers import number, parse_number
from shelf_workshop.desk import Desk
from shelf_workshop.pages.console.setup.confirming import UNITS
from shelf_workshop.widgets import navigation, refusals, text
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import setup
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.meeting.protocols import Protocol, titled
from shelf_workshop.workshop.questions.asking import METHODS, Method
from shelf_workshop.workshop.questions.asking.forms import Setting
from shelf_workshop.workshop.questions.quantities import Quantity, Survival
from shelf_workshop.workshop.questions.scales import KINDS, PROPORTION, Scale
from shelf_workshop.workshop.storage.drafts import Value

SURVIVAL = "survival"


def default_values(protocol: Protocol) -> dict[str, Value]:
    """Return the quantity form's default values for a new quantity under this protocol."""
    return {
        "format": protocol.question.format,
        "shows_fit": protocol.shows_fit,
        **{s.name: s.default for m in METHODS.values() for s in m.way.settings if s.default},
        "outcome": "alive",
    }


def arm_labels(desk: Desk) -> dict[str, str]:
    """Return a label for each arm of every uploaded dataset, keyed by "digest:arm"."""
    return {
        f"{facts.digest}:{arm.name}": f"{arm.name} ({titled(facts.label, facts.part)})"
        for facts in desk.console.datasets
        for arm in facts.arms
    }


def values_of(quantity: Quantity, protocol: Protocol) -> dict[str, Value]:
    """Return the values that fill the quantity form for an existing quantity.

    The name and the definition are left out.
    """
    scale, method, survival = quantity.scale, quantity.method, quantity.survival
    fields = default_values(protocol) | {"format": method.format, "shows_fit": quantity.shows_fit}
    fields |= {"seed": quantity.seed, "group_judges": quantity.group_judges}
    fields |= method.typed_settings(scale)
    if survival is None:
        bounds = {"lower": scale.typed(scale.lower), "upper": scale.typed(scale.upper)}
        unit = "" if scale.is_proportion else scale.unit
        return fields | bounds | {"kind": scale.kind, "measured_in": unit, "log": scale.log}
    times = {"target": survival.target, "cut": survival.cut, "width": survival.interval_width}
    return fields | {
        "kind": SURVIVAL,
        "curve": survival.curve,
        "unit": survival.time_unit,
        "outcome": survival.outcome,
        "conditional": survival.given is not None,
        **{field: "" if value is None else number(value, 12) for field, value in times.items()},
    }


def draw(desk: Desk, form: Form, editing: Quantity | None = None) -> None:
    """Draw the form that adds a quantity to elicit, or edits an existing one."""
    kinds = {SURVIVAL: "Survival in a trial arm"} if desk.console.datasets else {}
    if editing is None or editing.survival is None:
        form.radio(
            "kind",
            "What kind of quantity is it?",
            dict(KINDS) if editing else kinds | KINDS,
            horizontal=True,
        )
    if form["kind"] is None:
        return
    with st.container(key=form.key(form["kind"])):
        about = survival_fields(desk, form) if form["kind"] == SURVIVAL else _scale(form)
    hint = "Leave this empty to have it written for you" if form["kind"] == SURVIVAL else None
    form.line("name", "Short name", placeholder=hint)
    form.passage(
        "definition",
        "Definition",
        placeholder=hint or "Define it precisely enough that it has a single true value",
    )
    with st.container(key=form.key("method")):
        method = asking_fields(form)
    _special_uses(desk, form)

    def define(ask_again: bool | None = None) -> Command:
        subject = about()
        return setup.define_quantity(
            subject,
            form["name"],
            form["definition"],
            method(subject if isinstance(subject, Scale) else PROPORTION),
            shows_fit=form["shows_fit"],
            quantity=editing.id if editing else None,
            ask_again=ask_again,
            seed=form["seed"],
            group_judges=bool(form["group_judges"]),
        )

    form.submit("Save the quantity" if editing else "Add the quantity", define, primary=True)
    if isinstance(stale := refusals.at(form.key()), setup.MakesStaleError):
        form.submit("Withdraw the answers and ask again", lambda: define(True), action="again")
        if stale.wording_only:
            form.submit(
                "Keep the answers, as the meaning is unchanged",
                lambda: define(False),
                action="keep",
            )


def _special_uses(desk: Desk, form: Form) -> None:
    is_survival, protocol = form["kind"] == SURVIVAL, desk.view.protocol
    label = "Use it as a seed question" + (", or for survextrap" if is_survival else "")
    in_use = form["seed"] or form["conditional"] or protocol.aggregation == "performance"
    with navigation.folded(label, form.key("special"), in_use) as is_open:
        if not is_open:
            return
        if is_survival:
            conditional_field(form)
        form.tick(
            "seed", "It is a seed question, whose true value will be used to score the experts"
        )
        if form["seed"] and is_survival:
            text.say(
                "If follow-up continues past the cut, the data give the true value.", style="quiet"
            )
        if form["seed"] and protocol.aggregation == "rio":
            form.tick(
                "group_judges",
                "The group also agrees a (RIO) distribution for it, so that the group is scored",
            )


def conditional_field(form: Form) -> None:
    """Draw the tick box for asking about survival conditional on reaching the end of follow-up."""
    form.tick(
        "conditional", "Ask only about patients who reach the end of follow-up, as survextrap needs"
    )


def interval_width_field(
    form: Form, unit: str, width: int | Literal["stretch"] = "stretch"
) -> None:
    """Draw the field for the width of the intervals in the chart of the observed hazard."""
    label = f"Interval width for the hazard chart ({unit})"
    form.number("width", label, placeholder="Automatic", width=width)


def survival_fields(desk: Desk, form: Form) -> Callable[[], Survival]:
    """Draw a survival question's arm and time fields, and return a function to read them."""
    units = {facts.digest: facts.time_unit for facts in desk.console.datasets}

    def unit() -> str:
        return str(form["unit"] or units.get((form["curve"] or "").partition(":")[0], "days"))

    with st.container(horizontal=True):
        form.select("curve", "Arm", arm_labels(desk))
        form.select("unit", "Unit of time", UNITS, placeholder=f"{unit()}, as in the file")
    with st.container(horizontal=True):
        form.number("target", f"Ask about survival at ({unit()})")
        form.number("cut", f"Cut the data at ({unit()})", placeholder="Optional")
        interval_width_field(form, unit())
    chosen = (form["curve"] or "").partition(":")[0]
    if not any(facts.endpoint for facts in desk.console.datasets if facts.digest == chosen):
        form.line("outcome", "Count the patients who are", placeholder="alive and progression-free")

    def read() -> Survival:
        if not form["curve"]:
            raise InputError("Choose an arm.")
        dataset, _, arm = form["curve"].partition(":")
        return read_survival(form, dataset, arm, unit())

    return read


def read_survival(form: Form, dataset: str, arm: str, unit: str) -> Survival:
    """Return the survival question about this arm that the form's fields define."""
    return Survival(
        dataset=dataset,
        arm=arm,
        time_unit=unit,
        target=form.parsed("target", "The time to ask about", parse_number),
        cut=form.optional("cut", "The data cut", parse_number),
        interval_width=form.optional("width", "The interval width", parse_number),
        outcome=form["outcome"],
        given=0 if form["conditional"] else None,
    )


def _scale(form: Form) -> Callable[[], Survival | Scale]:
    kind = form["kind"]
    least, most = {"proportion": ("0%", "100%"), "positive": ("0", "None")}.get(kind, ("None",) * 2)
    with st.container(horizontal=True):
        if kind != "proportion":
            form.line("measured_in", "Unit", placeholder="days, mg, £")
        form.line("lower", "Least possible value", placeholder=least)
        form.line("upper", "Greatest possible value", placeholder=most)
    text.say(
        "Give only limits that are impossible to exceed, not the range that you think likely.",
        style="quiet",
    )
    form.tick("log", "Use a log axis, because it could vary by orders of magnitude")

    def scale() -> Scale:
        unit = form["measured_in"] or ""
        parse = Scale.of("proportion" if kind == "proportion" else "real", unit).parse
        return Scale.of(
            kind,
            unit,
            lower=form.optional("lower", "The least possible value", parse),
            upper=form.optional("upper", "The greatest possible value", parse),
            log=form["log"],
        )

    return scale


def asking_fields(form: Form) -> Callable[[Scale], Method]:
    """Draw the choice of elicitation method and its settings, and return a function to read it."""
    proportion = form["kind"] in (SURVIVAL, "proportion")
    ways = {name: method.way for name, method in METHODS.items()}
    offered = {
        name: way.title for name, way in ways.items() if proportion or not way.proportions_only
    }
    form.select("format", "Ask the experts by", offered, width=420)
    if (way := ways.get(form["format"])) and way.settings:
        with st.container(horizontal=len(way.settings) > 1):
            for setting in way.settings:
                _setting(form, setting, " (%)" if proportion else "")
        if way.settings_advice:
            text.say(way.settings_advice, style="quiet")
    form.tick(
        "shows_fit", "Let experts see the curve fitted to their answer, and accept or change it"
    )

    def method(scale: Scale) -> Method:
        if form["format"] not in METHODS:
            raise InputError("Choose how to ask the experts.")
        return METHODS[form["format"]].from_settings(form, scale)

    return method


def _setting(form: Form, setting: Setting, unit: str) -> None:
    label = setting.label.format(unit=unit)
    match setting.box:
        case "text":
            form.line(setting.name, label)
        case "short_text":
            form.line(setting.name, label, width=420)
        case "number":
            form.number(setting.name, label)
        case _:
            assert_never(setting.box)
