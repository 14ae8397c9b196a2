"""Related quantities in sentences, tables and charts."""

import csv
import io
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from elicitation_core.distributions.forms import Distribution, Parametric, Truncated, span
from elicitation_core.distributions.sampling import correlation_of
from elicitation_core.errors import InputError
from elicitation_core.numbers import listed, number, percent, stated_percent
from shelf_workshop.charts import relations as charts
from shelf_workshop.charts.spec import Chart, Table
from shelf_workshop.files.shelf_panels import as_text
from shelf_workshop.presentation.ready_made import WORDS
from shelf_workshop.workshop.meeting.beliefs import beliefs_of
from shelf_workshop.workshop.meeting.findings import Findings, RelationFindings
from shelf_workshop.workshop.queries import rival_views
from shelf_workshop.workshop.questions import relations as rel
from shelf_workshop.workshop.questions.implications import (
    Beliefs,
    Percentiles,
    RelationResult,
    shares_total_error,
)
from shelf_workshop.workshop.questions.relations import Relation
from shelf_workshop.workshop.questions.scales import PROPORTION, Scale

Known = Mapping[str, Findings]


GUIDANCE = {
    "correlated": "Answer 50% if knowing one figure tells you nothing about the other. Answer more "
    "than 50% if they tend to be high together, and less if one tends to be high when the other is "
    "low.",
    "cases": "Exactly one of these will happen, so the chances add up to 100%.",
    "series": "Answer “Yes” if you used extra knowledge about the later period. Answer “No” if you "
    "simply continued the same trend.",
}


_WITHOUT_ONE_OUTPUT = ("hundred", "correlated", "shares")


class RelationFeedback(NamedTuple):
    sentence: str
    pictures: list[Chart]


def inputs(relation: Relation, known: Known) -> list[Findings]:
    """Return the findings for each of a relation's inputs, in order."""
    return [known[q] for q in relation.inputs]


def questions(relation: Relation, known: Known) -> list[str]:
    """Return the further questions that a relation asks, such as its concordances."""
    return relation.questions([findings.quantity for findings in inputs(relation, known)])


def definition(relation: Relation, known: Known) -> str:
    """Return a sentence that defines a relation in terms of its inputs."""
    quantities = [findings.quantity for findings in inputs(relation, known)]
    names = [f"“{quantity.name}”" for quantity in quantities]
    if words := WORDS.get(relation.kind):
        return words.definition(relation, names)
    match relation:
        case rel.Derived() | rel.Hundred():
            formulas = (
                relation.formula
                if isinstance(relation, rel.Derived)
                else "; ".join(f"{label} = {formula}" for label, formula in relation.categories)
            )
            meanings = [f"{s} is {name}" for s, name in zip(relation.symbols, names, strict=True)]
            return f"{formulas}, where {listed(meanings)}."
        case rel.Shares():
            return f"{listed(names)} add up to 100%. Spread: {rel.TOTALS[relation.total].lower()}."
        case rel.Cases():
            cases = [f"{n} given “{case}”" for n, case in zip(names, relation.cases, strict=True)]
            return f"It is {listed(cases)}."
        case rel.Along():
            points = map(quantities[0].scale.stated, relation.points)
            along = [f"{name} at {point}" for name, point in zip(names[1:], points, strict=True)]
            return f"It depends on {names[0]}, and is {listed(along)}."
    return f"{listed(names)}."


def feedback(relation: Relation, implied: RelationResult, known: Known) -> RelationFeedback:
    """Return the sentence and charts that show what a relation implies."""
    if words := WORDS.get(relation.kind):
        return RelationFeedback(*words.feedback(relation, implied, known[relation.inputs[0]]))
    match relation:
        case rel.Hundred():
            said = (
                "If the best guesses are right, this is how 100 typical patients would be divided."
            )
            return RelationFeedback(said, [charts.icons(implied.patients)])
        case rel.Correlated():
            return RelationFeedback("", charts.scatters(implied))
        case rel.Shares():
            total = implied.stated_total or 1
            said = (
                "The shares should add up to 100%, and these answers add up to about "
                f"{percent(total)}."
            )
            if moved := [
                f"“{judged.name}”"
                for judged, fitted in zip(implied.inputs, implied.outputs, strict=True)
                if not judged.values[1] <= fitted.values[2] <= judged.values[3]
            ]:
                said += (
                    f" Making them add up to 100% changes the best guess for {listed(moved)} "
                    "considerably."
                )
            return RelationFeedback(shares_total_error(total) or said, [charts.shares(implied)])
    output = implied.outputs[-1]
    median, interval = charts.cells(output)
    said = (
        f"These answers give a best guess (median) of {median} for “{output.name}”, with a 90% "
        f"chance that it is in the range {interval}."
    )
    if isinstance(relation, rel.Derived):
        most = f" The figure that affects it most is “{implied.swings[0][0]}”."
        return RelationFeedback(said + most, [charts.tornado(implied)])
    if isinstance(relation, rel.Series):
        asked = inputs(relation, known)
        times = [f.quantity.survival for f in asked if f.quantity.survival]
        evidence = asked[0].evidence
        assert evidence
        draws = charts.implied_curve, charts.implied_hazards
        return RelationFeedback(said, [draw(implied, times, evidence) for draw in draws])
    if isinstance(relation, rel.Along):
        given, *conditionals = implied.inputs
        labels = [f"At {given.scale.stated(point)}" for point in relation.points]
        said += f" It depends on “{given.name}”."
    else:
        assert isinstance(relation, rel.Cases)
        conditionals, labels = list(implied.inputs), [f"If {case}" for case in relation.cases]
    rows = dict(zip(labels, conditionals, strict=True)) | {"Overall": output}
    return RelationFeedback(said, [charts.intervals(rows, output.name)])


def view_awaited(relation: Relation, known: Known) -> str:
    """Say which input still needs one of its two rival views to be chosen, if any does."""
    for findings in rival_views.with_rival_views(known.values(), relation.inputs):
        if not findings.proposal_in_use:
            return f"One of the two views of “{findings.quantity.name}” must be chosen first."
    return ""


def view_in_use(findings: Findings, label: str) -> str:
    """Say which of a quantity's two rival views a calculation uses."""
    return f"Of the two views of “{findings.quantity.name}”, this uses “{label}”."


def views_used(
    relation: Relation, relations: Sequence[RelationFindings], known: Known
) -> list[str]:
    """Say which rival view of each input was used, and what the other view would have given."""
    used = set(relation.inputs)
    for other in (related.relation for related in relations):
        if other.kind == "shares" and used.intersection(other.inputs):
            used.update(other.inputs)
    said = []
    for findings in rival_views.with_rival_views(known.values(), used):
        if not (labels := rival_views.view_labels(findings)):
            continue
        said.append(view_in_use(findings, labels[0]))
        if relation.kind in _WITHOUT_ONE_OUTPUT:
            continue
        # The other view may give impossible values, and then it has no figures.
        with suppress(InputError):
            beliefs = rival_views.beliefs_under_other_view(findings, known.values(), relations)
            median, interval = charts.cells(beliefs.last_output(relation))
            said.append(
                f"With “{labels[1]}”, the median would be {median} (90% interval {interval})."
            )
    return said


def _answer_text(relation: Relation, value: float) -> str:
    """Format an answer to a relation's question, as "Yes" or "No" or as a percentage."""
    return ("Yes" if value else "No") if relation.kind == "series" else stated_percent(value)


def answers_table(related: RelationFindings, known: Known) -> Table | None:
    """Tabulate each expert's and the group's answers to a relation's questions, if any."""
    asked = questions(related.relation, known)
    rows = dict(related.answers)
    if related.values:
        rows["The group"] = related.values
    if not (asked and rows):
        return None
    said = [
        [who, *(_answer_text(related.relation, v) for v in values)] for who, values in rows.items()
    ]
    header = asked if len(asked) < 4 else [f"Question {n}" for n in range(1, len(asked) + 1)]
    return Table(["Expert", *header], said)


def experts_chart(
    related: RelationFindings,
    relations: Sequence[RelationFindings],
    known: Known,
    group: RelationResult,
) -> Chart | None:
    """Chart what each expert's judgements imply beside the group's, if there is one output."""
    relation, rows = related.relation, {}
    if relation.kind in _WITHOUT_ONE_OUTPUT:
        return None
    for letter in known[relation.inputs[0]].distributions:
        # An expert who declined an input, or whose values are impossible together, has no bar.
        with suppress(InputError):
            rows[letter] = beliefs_of(known.values(), relations, letter).last_output(relation)
    return charts.intervals(
        rows | {"The group": group.outputs[-1]}, group.outputs[-1].name, "Expert"
    )


def _marginal(form: Distribution, scale: Scale) -> str:
    if isinstance(form, Parametric):
        return f"Beta({', '.join(map(number, form.parameters.values()))})"
    if isinstance(form, Truncated):
        low, high = map(scale.stated, form.support)
        return f"{_marginal(form.base, scale)}, truncated to {low} to {high}"
    return "No closed form: a histogram of the joint draws"


def _physical_bounds(share: Percentiles) -> str:
    low, high = map(share.scale.stated, span(*share.scale.bounds))
    return f"{share.name}: {low} to {high}"


def parameters(related: RelationFindings, known: Known) -> list[tuple[str, Table]]:
    """Return captioned tables of all that is needed to rebuild an accepted joint distribution."""
    tables = _joint_parameters(related, known)
    chosen = []
    for findings in inputs(related.relation, known):
        if labels := rival_views.view_labels(findings):
            chosen.append([findings.quantity.name, labels[0]])
    if chosen and related.accepted:
        tables.append(("The rival views used", Table(["Quantity", "View"], chosen)))
    return tables


def _joint_parameters(related: RelationFindings, known: Known) -> list[tuple[str, Table]]:
    relation, implied = related.relation, related.accepted
    if implied and (words := WORDS.get(relation.kind)):
        return words.parameters(relation, implied)
    if implied and implied.alpha:
        shares = list(zip(implied.inputs, implied.marginals, strict=True))
        vector = f"Dirichlet({', '.join(map(number, implied.alpha))})"
        if bounded := [s for s in implied.inputs if s.scale.bounds != PROPORTION.bounds]:
            limits = "; ".join(map(_physical_bounds, bounded))
            vector += (
                f", leaving out any draw with a share beyond its physical bounds ({limits}). "
                "The parameters describe the shares only when truncated in this way"
            )
        each = [[share.name, _marginal(form, share.scale)] for share, form in shares]
        return [
            (
                "The Dirichlet's parameter vector",
                Table(
                    ["Shares, in order", "Joint distribution"],
                    [[", ".join(s.name for s, _ in shares), vector]],
                ),
            ),
            (
                "The marginals, which cannot be drawn separately",
                Table(["Share", "Marginal distribution"], each),
            ),
        ]
    if implied and related.values and relation.kind == "correlated":
        asked = zip(questions(relation, known), related.values, strict=True)
        rows = [[q, stated_percent(c), number(float(correlation_of(c)))] for q, c in asked]
        return [("The Gaussian copula", Table(["Question", "Concordance", "Correlation"], rows))]
    return []


def samples(
    beliefs: Beliefs, relation: Relation, n: int, seed: int, quantities: Sequence[Findings] = ()
) -> bytes:
    """Return joint samples as CSV. An input's heading names any rival view of the `quantities`."""
    given, outputs = beliefs.samples(relation, n, seed, exact=True)
    headings = {}
    for findings in quantities:
        if findings.quantity.id in relation.inputs and (
            labels := rival_views.view_labels(findings)
        ):
            headings[findings.quantity.name] = f"{findings.quantity.name} (view: {labels[0]})"
    columns = [(headings.get(name, name), column) for name, column in given]
    columns += [(name, column) for name, _, column in outputs]
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerow(as_text(k) for k, _ in columns)
    np.savetxt(text, np.column_stack([column for _, column in columns]), "%.12g", ",")
    return text.getvalue().encode("utf-8-sig")
