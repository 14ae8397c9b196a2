"""A redacted file is the same whatever the confidential data and judgements were.

Each test plays one workshop twice, with different secrets, and compares what would be published.
"""

import difflib
import io
import itertools
import random
import secrets
import zipfile
from contextlib import contextmanager
from datetime import UTC, datetime
from unittest.mock import patch

import numpy as np
import pytest

import elicitation_core as ec
from shelf_workshop.demo import colon
from shelf_workshop.documents import editions
from shelf_workshop.documents.document import Bullets, Exhibit, Heading, Paragraph
from shelf_workshop.documents.exports import download
from shelf_workshop.presentation import marks
from shelf_workshop.workshop.commands import (
    comparators,
    data,
    discussion,
    later_cuts,
    privacy,
    results,
    setup,
    trial_design,
)
from shelf_workshop.workshop.meeting.later_cuts import OnCut
from shelf_workshop.workshop.meeting.rules import Rule
from shelf_workshop.workshop.meeting.seats import HOST
from shelf_workshop.workshop.questions.asking.bins import even_edges
from shelf_workshop.workshop.questions.asking.intervals import IntervalMethod
from shelf_workshop.workshop.questions.asking.quantiles import QUARTILES
from shelf_workshop.workshop.questions.asking.roulette import RouletteMethod
from shelf_workshop.workshop.questions.comparisons import TrialArm
from shelf_workshop.workshop.questions.quantities import Survival
from shelf_workshop.workshop.questions.scales import Scale
from shelf_workshop.workshop.questions.sizing import Sizing
from shelf_workshop.workshop.service import live
from shelf_workshop.workshop.service.store import Store
from tests.appraisal import LIFE_TABLE, Appraisal
from tests.meeting import ANSWERS, Divided, General, Meeting, Related, chips
from tests.ready_made import COMMANDS, ReadyMade

DOCUMENTS = ("report.html", "record.html", "slides.pptx", "figures.zip", "dossier.html")


@contextmanager
def repeatable():
    """Two workshops then have the same ids, letters and times."""
    generator, ticks = random.Random(1), itertools.count()
    start = datetime(2026, 3, 2, 9, tzinfo=UTC).timestamp()
    with (
        patch.object(secrets, "token_hex", lambda n: generator.randbytes(n).hex()),
        patch.object(secrets, "randbits", generator.getrandbits),
        patch.object(secrets, "SystemRandom", lambda: generator),
        patch.object(live, "now", lambda: datetime.fromtimestamp(start + next(ticks), UTC)),
    ):
        yield


def without_shape(document):
    """All that a document shows. Rows and panels that are alike count once, as do tables."""
    shown = [document.title, document.subtitle, *document.notices]
    for block in document.blocks:
        if isinstance(block, Heading):
            shown.append(block.text)
        elif isinstance(block, Paragraph):
            shown.append(f"{block.lead} {block.text}")
        elif isinstance(block, Bullets):
            shown += block.items
        elif isinstance(block, Exhibit):
            if block.kind == "Figure":
                parts = [f"{p.title}: {p.chart!r}" for p in block.content.panels]
            else:
                rows = [block.content.header, *block.content.rows]
                parts = [" | ".join(cell for cell, _ in itertools.groupby(row)) for row in rows]
            shown += dict.fromkeys([block.caption, block.note, *block.bands.values(), *parts])
    return list(map(marks.plain, shown))


def published(meeting, names=DOCUMENTS, cut=""):
    """Each redacted file. Digests, which identify data without disclosing them, are left out."""
    seat, files = meeting.state.seat("facilitator"), {}
    options = {"redacted": "1", "cut": cut}
    for name in names:
        edition = editions.for_seat(name, meeting.workshop, seat, redact=True, cut=cut)
        files[name] = "\n".join(without_shape(edition.document))
    name = "addendum.json" if cut else "session.json"
    files[name] = download(name, meeting.workshop, seat, options)[1].decode()
    workbook = io.BytesIO(download("results.xlsx", meeting.workshop, seat, options)[1])
    with zipfile.ZipFile(workbook) as parts:
        cells = [parts.read(name) for name in parts.namelist() if name.startswith("xl/")]
    files["results.xlsx"] = b"".join(cells).decode().replace("><", ">\n<")
    digests = [meeting.session().approval.version, *meeting.state.needed_data]
    digests += [facts.trial_id for facts in meeting.state.datasets.values()]
    for digest in digests:
        files = {name: text.replace(digest, "digest") for name, text in files.items()}
    return {name: text.splitlines() for name, text in files.items()}


def assert_same(first, second):
    for name in first:
        changes = difflib.unified_diff(first[name], second[name], name, lineterm="", n=0)
        assert "\n".join(changes) == ""


def twice(tmp_path, play):
    found = []
    for variant in (0, 1):
        store = Store(tmp_path / str(variant))
        with repeatable():
            found.append(play(store, variant))
        store.close()
    return found


class Secret(Appraisal):
    """In variant 1, the treated arm has other patients, follow-up, answers and verdicts."""

    variant = 0

    @classmethod
    def parts(cls, variant, years):
        parts = []
        for part in colon.trial(None):
            if part.subgroup:
                continue
            arms = {name: arm.cut(years) for name, arm in part.arms.items()}
            kept = dict(part.characteristics)
            if variant:
                whole = part.arms[colon.TREATED]
                times = np.asarray(whole.time[:200]) ** 1.1
                arms[colon.TREATED] = ec.Arm(times, whole.event[:200]).cut(years * 1.1)
                kept[colon.TREATED] = {k: v[:200] for k, v in kept[colon.TREATED].items()}
            parts.append(part._replace(arms=arms, characteristics=kept, correlations={}))
        return parts

    @classmethod
    def played(cls, store, variant):
        self = cls(store.create("Colon", fictional=True))
        self.variant = variant
        self.lead(data.add_trial("Colon trial", "years", *cls.parts(variant, 3)))
        self.lead(data.set_life_table(LIFE_TABLE))
        control = TrialArm(trial=self.trial, arm=colon.CONTROL)
        self.lead(comparators.name_comparator(self.trial, control))
        for facts in self.state.datasets.values():
            for arm in facts.arms:
                asked = Survival(dataset=facts.digest, arm=arm.name, time_unit="years", target=7)
                self.lead(setup.define_quantity(asked))
                quantity = self.state.order[-1]
                self.lead(setup.choose_scenario(quantity, 1.5 if self.differs(quantity) else 2))
        for character in colon.CAST[:3]:
            self.invite(character.name)
        self.until("record")
        self.choose_all_models(horizon=30)
        return self

    def is_treated(self, quantity):
        return self.state.elicitations[quantity].quantity.survival.arm == colon.TREATED

    def differs(self, quantity):
        return self.variant and self.is_treated(quantity)

    def usual_values(self, quantity, expert=0):
        shift = -6 if self.differs(quantity) else 0
        return [value + shift for value in super().usual_values(quantity, expert)]

    def finish_step(self):
        step = self.state.step
        for quantity in filter(self.is_treated, step.quantities if step.kind == "hazard" else ()):
            age, net = ("yes", "uncertain") if self.variant else ("no", "decrease")
            for verdict, answer in {"age": age, "net": net, "waning": "uncertain"}.items():
                self.lead(discussion.judge_arm(quantity, verdict, answer))
            self.lead(discussion.time_waning(quantity, (5 - self.variant, 10), colon.CONTROL))
        super().finish_step()


@pytest.fixture(scope="module")
def appraisals(tmp_path_factory):
    def backup(store, variant):
        return Secret.played(store, variant).workshop.backup(HOST).model_dump_json().encode()

    return twice(tmp_path_factory.mktemp("secret"), backup)


def test_a_confidential_trial(tmp_path, appraisals):
    def play(store, variant):
        meeting = Secret(store.restore(appraisals[variant]))
        meeting.lead(privacy.mark_confidential(next(iter(meeting.state.datasets)), True))
        return published(meeting)

    assert_same(*twice(tmp_path, play))


def test_one_confidential_arm(tmp_path, appraisals):
    def play(store, variant):
        meeting = Secret(store.restore(appraisals[variant]))
        for quantity in filter(meeting.is_treated, meeting.state.order):
            meeting.lead(privacy.mark_confidential(quantity, True))
        return published(meeting)

    first, second = twice(tmp_path, play)
    assert_same(first, second)
    assert any("| 315 |" in line for line in first["report.html"])
    assert any(line.startswith(f"Gain | {marks.BAR}") for line in first["report.html"])


@pytest.mark.parametrize("years", [(4, 5.5), (7.2, 8.5)])
def test_a_confidential_later_cut(tmp_path, appraisals, years):
    def play(store, variant):
        meeting = Secret(store.restore(appraisals[0]))
        later = Secret.parts(variant, years[variant])
        meeting.lead(later_cuts.add_cut(meeting.trial, "Final", "years", *later))
        (cut,) = meeting.state.later_cuts
        for quantity in meeting.state.order[:2]:
            meeting.choose_models(quantity, 30, OnCut(cut, years[0] > 7))
        meeting.lead(later_cuts.mark_cut(cut, True))
        return published(meeting, ["addendum.html"], cut)

    assert_same(*twice(tmp_path, play))


@pytest.mark.parametrize("way", ["quartiles", "roulette", "intervals"])
def test_a_confidential_quantitys_name_unit_bounds_and_bins(tmp_path, way):
    def play(store, variant):
        low, high = [(4100, 9700), (12, 82)][variant]
        name, unit = [("Zq", "£ per vial of Wombatumab"), ("X", "koalas")][variant]
        meeting = General(store.create("Prices", fictional=True))
        method = {
            "quartiles": QUARTILES,
            "roulette": RouletteMethod(format="roulette", edges=even_edges(low, high, 7)),
            "intervals": IntervalMethod(format="intervals", edges=even_edges(low, high, 4)),
        }[way]
        scale = Scale.of("positive", unit, low, high)
        meeting.lead(setup.define_quantity(scale, name, f"The price of {name}.", method))
        for number in range(3):
            meeting.invite(f"Fictional {number}")

        def at(*shares):
            return [round(low + share * (high - low)) for share in shares]

        meeting.until("individual")
        for k, expert in enumerate(meeting.experts):
            values = {
                "quartiles": at(0.05, 0.3 + k / 50, 0.45, 0.6, 0.95),
                "roulette": chips(2, 9 - 4 * variant, 4 + k, 2),
                "intervals": ANSWERS["intervals"](k + 3 * variant),
            }[way]
            meeting.submit(expert, meeting.quantity, values)
        meeting.until("rio", meeting.quantity)
        Meeting.propose(
            meeting, meeting.quantity, (0.2 + variant / 20, 0.2, 0.5), at=at(0.3, 0.45, 0.6)
        )
        meeting.accept(meeting.quantity)
        meeting.until("record").lead(privacy.mark_confidential(meeting.quantity, True))
        return published(meeting)

    assert_same(*twice(tmp_path, play))


def shifted(kind, by):
    """A meeting whose experts all answer a little higher."""

    class Shifted(kind):
        def submit(self, expert, quantity, values, *rest, **options):
            shift = by * (1 + self.state.order.index(quantity) % 2)
            higher = {
                k: v if k == "confidence" else str(float(v) + shift) for k, v in values.items()
            }
            super().submit(expert, quantity, higher, *rest, **options)

        def propose(self, quantity):
            super().propose(quantity, (0.2 - by / 50, 0.15, 0.55 - by / 50))

    return Shifted


def all_confidential(meeting):
    meeting.until("record")
    for quantity in meeting.state.order:
        meeting.lead(privacy.mark_confidential(quantity, True))
    return published(meeting)


@pytest.mark.parametrize("protocol", ["SHELF", "Delphi, by survey"])
def test_confidential_related_quantities(tmp_path, protocol):
    def play(store, variant):
        return all_confidential(shifted(Related, 2 * variant).in_every_way(store, protocol))

    assert_same(*twice(tmp_path, play))


@pytest.mark.parametrize("protocol", ["IDEA", "Classical Model"])
def test_confidential_seeds_in_a_divided_panel(tmp_path, protocol):
    def play(store, variant):
        truths = [(0.12, 0.17, 0.33), (0.5, 0.02, 0.2)][variant]
        meeting = shifted(Divided, 3 * variant).into(store, 2, protocol, truths)
        meeting.lead(results.choose_rule(Rule(aggregation="global_optimised")))
        return all_confidential(meeting)

    assert_same(*twice(tmp_path, play))


def test_confidential_ready_made_questions(tmp_path):
    def play(store, variant):
        return all_confidential(shifted(ReadyMade, variant).asking(store, *COMMANDS))

    assert_same(*twice(tmp_path, play))


def test_a_trial_sized_from_confidential_results(tmp_path):
    def play(store, variant):
        meeting = shifted(Related, 2 * variant).in_every_way(store)
        inputs = {"sources": tuple(meeting.state.order[:2]), "symbols": ("a", "b")}
        sized = Sizing(name="Next", design="mcnemar", formulas=("a", "b / 2"), **inputs)
        meeting.lead(trial_design.size_trial(sized))
        return all_confidential(meeting)

    assert_same(*twice(tmp_path, play))
