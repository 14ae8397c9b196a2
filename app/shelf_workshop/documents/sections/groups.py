"""Quantities that are reported together, so that an endpoint's arms share tables and figures."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

from elicitation_core.numbers import listed
from shelf_workshop.charts.spec import Chart, Figure, Table
from shelf_workshop.declared_text import Basis, compose, is_public, public
from shelf_workshop.documents.document import Document, FigurePart, TablePart
from shelf_workshop.presentation import cells
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.meeting.model_choice import ModelChoice
from shelf_workshop.workshop.privacy.basis import Shows, basis
from shelf_workshop.workshop.questions.quantities import Quantity, Survival

T = TypeVar("T")
PANEL_INCHES = 1.85
_MOST_BESIDE_A_TITLE = 3


class GroupMember(NamedTuple):
    """A quantity in a group, or one of the rival views of its result.

    Text about it is also confidential if any of the `others` is.
    """

    findings: Findings
    title: str
    view: int = 0
    others: tuple[Findings, ...] = ()

    @property
    def quantity(self) -> Quantity:
        """Return the quantity that this member reports on."""
        return self.findings.quantity

    @property
    def survival(self) -> Survival:
        """Return the quantity's survival definition (arm, endpoint, time), which must exist."""
        assert self.quantity.survival
        return self.quantity.survival

    @property
    def choice(self) -> ModelChoice:
        """Return the recorded choice of survival models for this member's quantity and view."""
        return self.findings.choices[self.view]

    def basis(self, shows: Shows) -> Basis:
        """Return the confidentiality basis of content about this member and those it depends on."""
        return basis(shows, [self.findings, *self.others])


_Parts = list[tuple[GroupMember, Sequence[Sequence[str]]]]


@dataclass(frozen=True)
class QuantityGroup:
    """Quantities that are reported under one heading, `name`, and share tables and figures.

    The methods that add to a document call `part` for each member's share, which may be None.
    `shows` says whether the content reveals trial data, only judgements, or nothing confidential.
    """

    name: str
    members: Sequence[GroupMember]

    def __iter__(self) -> Iterator[GroupMember]:
        return iter(self.members)

    def __len__(self) -> int:
        return len(self.members)

    def basis(self, shows: Shows) -> Basis:
        """Return the confidentiality basis of content about all the members together."""
        return basis(shows, (f for member in self for f in (member.findings, *member.others)))

    def where(self, wanted: Callable[[Findings], object]) -> "QuantityGroup":
        """Return a copy of the group with only the members whose findings satisfy `wanted`."""
        return replace(self, members=[member for member in self if wanted(member.findings)])

    def views(self, labels: Callable[[Findings], dict[int, str]]) -> "QuantityGroup":
        """Return a copy of the group with a member for each view of each quantity's result.

        `labels` gives a quantity's views by number. A label is added to the title, and may be
        empty.
        """
        members = [
            member._replace(title=", ".join(filter(None, [member.title, label])), view=view)
            for member in self
            for view, label in labels(member.findings).items()
        ]
        return replace(self, members=members)

    def resting_on(self, others: Callable[[GroupMember], Iterable[Findings]]) -> "QuantityGroup":
        """Return a copy in which each member also shares the confidentiality of its `others`."""
        members = [m._replace(others=(*m.others, *others(m))) for m in self]
        return replace(self, members=members)

    def caption(self, what: str, members: Sequence[GroupMember] = ()) -> str:
        """Return a table's or figure's caption: `what`, the group's name and the members shown."""
        first, *rest = members or self.members
        if not rest:
            return compose("{}: {}{}.", what, self.name, f" ({first.title})" if first.title else "")
        curves = [s for member in (first, *rest) if (s := member.quantity.survival)]
        by = [word for word in ("arm", "subgroup") if len({getattr(s, word) for s in curves}) > 1]
        return compose("{}: {}{}.", what, self.name, f", by {listed(by)}" if by else "")

    def table(
        self,
        doc: Document,
        what: str,
        part: Callable[[GroupMember], Table | None],
        shows: Shows,
        note: str = "",
        labels: int = 1,
    ) -> None:
        """Add a table to the document, with each member's rows under a subheading of its own.

        Members whose headers differ get separate tables.
        """
        for header, found in self._by_header(doc, part):
            self._banded(doc, what, header, found, shows, note, labels)

    def _banded(
        self,
        doc: Document,
        what: str,
        header: Sequence[str],
        found: _Parts,
        shows: Shows,
        note: str,
        labels: int,
    ) -> None:
        """Add one table of these members' rows, with subheadings if there are several members."""
        parts = [
            TablePart(m.title if len(found) > 1 else "", rows, m.basis(shows)) for m, rows in found
        ]
        doc.shared_table(self.caption(what, [m for m, _ in found]), header, parts, note, labels)

    def listing(
        self,
        doc: Document,
        what: str,
        part: Callable[[GroupMember], Table | None],
        shows: Shows,
        note: str = "",
        labels: int = 0,
    ) -> None:
        """Add a compact table of the members' rows, with each member's title in the first column.

        This suits a row or two for each member. A wide table gets subheadings instead.
        """
        for header, found in self._by_header(doc, part):
            if len(header) > _MOST_BESIDE_A_TITLE or not any(member.title for member, _ in found):
                self._banded(doc, what, header, found, shows, note, labels)
                continue
            parts = [
                TablePart("", [[m.title, *r] for r in rows], m.basis(shows)) for m, rows in found
            ]
            first = "Arm" if found[0][0].quantity.survival else "View"
            caption = self.caption(what, [member for member, _ in found])
            doc.shared_table(caption, [first, *header], parts, note, labels + 1)

    def _by_header(
        self, doc: Document, part: Callable[[GroupMember], Table | None]
    ) -> list[tuple[Sequence[str], _Parts]]:
        tables = [(member, part(member)) for member in self]
        return doc.by_header((t.header, (member, t.rows)) for member, t in tables if t and t.rows)

    def figure(
        self,
        doc: Document,
        what: str,
        part: Callable[[GroupMember], Chart | None],
        shows: Shows,
        note: str = "",
        inches: float = PANEL_INCHES,
        columns: int = 2,
    ) -> None:
        """Add a figure to the document, with a panel for each member that has a chart."""
        found = [(member, chart) for member in self if (chart := part(member))]
        if not found:
            return
        if len(found) > 1:
            found = _on_one_scale(found)
            inches = max(inches, *(0.4 + 0.11 * chart.rows for _, chart in found))
        else:
            inches = Figure.of(found[0][1]).inches * inches / PANEL_INCHES
        parts = [
            FigurePart(m.title if len(found) > 1 else "", chart, m.basis(shows))
            for m, chart in found
        ]
        caption = self.caption(what, [member for member, _ in found])
        doc.shared_figure(caption, parts, min(8, inches), note, columns)

    def say(
        self,
        doc: Document,
        part: Callable[[GroupMember], str | Iterable[str]],
        shows: Shows,
        lead: str = "",
        is_remark: bool = False,
    ) -> None:
        """Add a paragraph for each distinct text that `part` gives for the members.

        A paragraph names the members that it is about, unless it is about them all.
        """
        said = list(self.members_by_text(part).items())
        may_be_barred = shows != "nothing" and not all(is_public(text) for text, _ in said)
        if doc.has_confidential_parts and may_be_barred:
            # That two members share a text would itself be revealing.
            said = []
            for member in self:
                said += replace(self, members=[member]).members_by_text(part).items()
        add = doc.remark if is_remark else doc.say
        for text, members in said:
            add(text, self.lead(members, lead), replace(self, members=members).basis(shows))

    def members_by_text(
        self, part: Callable[[GroupMember], str | Iterable[str]]
    ) -> dict[str, list[GroupMember]]:
        """Return each distinct text that `part` gives, mapped to the members that gave it."""
        found: dict[str, list[GroupMember]] = {}
        for member in self:
            said = part(member)
            texts = [said] if isinstance(said, str) else said
            for text in dict.fromkeys(filter(None, texts)):
                found.setdefault(text, []).append(member)
        return found

    def lead(self, members: Sequence[GroupMember], lead: str = "") -> str:
        """Return a paragraph's bold lead-in, naming these members unless it is about them all."""
        if len(members) == len(self):
            return lead
        whose = "; ".join(member.title for member in members)
        if lead:
            return compose("{} ({}).", public(lead.rstrip(".")), whose)
        return f"{whose[:1].upper()}{whose[1:]}."


def _on_one_scale(found: list[tuple[GroupMember, Chart]]) -> list[tuple[GroupMember, Chart]]:
    """Give charts of the experts' ranges a common x axis, so that the arms can be compared."""
    charts = [chart for _, chart in found]
    if not all(c.rows and c.x.ticks is None and c.x.title == charts[0].x.title for c in charts):
        return found
    low, high = min(chart.x.low for chart in charts), max(chart.x.high for chart in charts)
    # The shared axis reveals something about every arm, so each panel depends on them all.
    everyone = tuple(f for member, _ in found for f in (member.findings, *member.others))
    return [
        (member._replace(others=everyone), replace(chart, x=replace(chart.x, low=low, high=high)))
        for member, chart in found
    ]


def in_batches(items: Sequence[T], size: int) -> list[Sequence[T]]:
    """Split items into batches of this size, such as the panels that fit on a page."""
    return [items[first : first + size] for first in range(0, len(items), size)]


def transposed(table: Table) -> Table:
    """Return a table of names and values transposed, so that the names become its header."""
    names, *values = zip(*table.rows, strict=True)
    return Table(names, values)


def _endpoint(survival: Survival) -> str:
    if survival.endpoint:
        return survival.endpoint.name
    return "Survival" if survival.outcome == "alive" else f"Patients {survival.outcome}"


def _alone(findings: Findings) -> QuantityGroup:
    name = cells.title(findings.quantity) + (" (superseded)" if findings.superseded else "")
    return QuantityGroup(name, [GroupMember(findings, "")])


def _together(quantities: Sequence[Findings], name: str, with_times: bool) -> QuantityGroup:
    """Return a group of several survival quantities, giving each the shortest clear title."""
    curves = [survival for f in quantities if (survival := f.quantity.survival)]
    at_once = len({(s.time(s.target), s.given) for s in curves}) == 1 and curves[0].given is None
    if with_times and at_once:
        name += f" at {curves[0].time(curves[0].target)}"
    groups, members = Counter(survival.group for survival in curves), []
    for findings, survival in zip(quantities, curves, strict=True):
        is_usual = at_once and cells.has_usual_name(findings.quantity)
        is_enough = groups[survival.group] == 1 and (is_usual or not with_times)
        members.append(
            GroupMember(findings, survival.group if is_enough else findings.quantity.name)
        )
    return QuantityGroup(name, members)


def groups(quantities: Iterable[Findings], with_times: bool = True) -> list[QuantityGroup]:
    """Group quantities for reporting: survival by endpoint, each other alone, and seeds last.

    If `with_times` is false, the groups are named as a trial's curves rather than as questions.
    """
    found: dict[object, list[Findings]] = {}
    for findings in sorted(quantities, key=lambda findings: findings.quantity.seed):
        quantity, survival = findings.quantity, findings.quantity.survival
        key: object = quantity.id
        if survival and not (with_times and findings.superseded):
            role = (quantity.seed, quantity.group_judges) if with_times else None
            key = survival.trial_id, survival.endpoint, survival.outcome, role
        found.setdefault(key, []).append(findings)
    first_curves = (together[0].quantity.survival for together in found.values())
    names = Counter(_endpoint(curve) for curve in first_curves if curve)
    made = []
    for together in found.values():
        curves = [survival for f in together if (survival := f.quantity.survival)]
        if not curves or (with_times and len(together) == 1):
            made.append(_alone(together[0]))
            continue
        name = _endpoint(curves[0])
        if names[name] > 1:
            name += f" ({listed(list(dict.fromkeys(survival.arm for survival in curves)))})"
        made.append(_together(together, name, with_times))
    return made
