"""A marker is typed or uploaded into every field. Then it is erased, struck out and redacted."""

import base64
import html
import io
import re
import zipfile
from contextlib import suppress
from datetime import date
from typing import get_args, get_type_hints

import docx
import pytest
from PIL import Image
from PIL.PngImagePlugin import PngInfo

import elicitation_core as ec
from elicitation_core import InputError
from elicitation_core.model import Model, Text
from elicitation_core.survival.appraisal import Exclusion
from elicitation_core.survival.curve_table import CurveTable
from elicitation_core.survival.indirect import HazardRatio
from elicitation_core.survival.population import Summary
from elicitation_core.survival.reconstruction import reconstruct_survival
from shelf_workshop.charts import matplotlib_backend
from shelf_workshop.documents import editions, house_styles
from shelf_workshop.documents.exports import ATTACHMENT, EXPORTS, download
from shelf_workshop.workshop.commands import (
    agreeing,
    comparators,
    data,
    discussion,
    dossier,
    importing,
    judging,
    later_cuts,
    panel,
    privacy,
    ready_made,
    relating,
    relaying,
    reporting,
    results,
    reviewing,
    setup,
    training,
    trial_design,
)
from shelf_workshop.workshop.commands import meeting as moves
from shelf_workshop.workshop.commands.modelling import choose_models, upload_curves
from shelf_workshop.workshop.commands.renaming import correct_names
from shelf_workshop.workshop.events import Entry
from shelf_workshop.workshop.meeting.later_cuts import OnCut
from shelf_workshop.workshop.meeting.protocols import SHELF
from shelf_workshop.workshop.meeting.seats import HOST, Person
from shelf_workshop.workshop.privacy.dossier_text import dossier_text
from shelf_workshop.workshop.privacy.erasure import Erasure
from shelf_workshop.workshop.privacy.redaction import redacted
from shelf_workshop.workshop.privacy.secrecy import free_text
from shelf_workshop.workshop.privacy.session import Session
from shelf_workshop.workshop.questions import relations as rel
from shelf_workshop.workshop.questions.comparisons import Switching, TrialArm
from shelf_workshop.workshop.questions.datasets import Dataset, TrialPart
from shelf_workshop.workshop.questions.endpoints import Endpoint
from shelf_workshop.workshop.questions.scales import PROPORTION, Scale
from shelf_workshop.workshop.questions.sizing import Sizing
from shelf_workshop.workshop.service.store import Store
from shelf_workshop.workshop.state.fold import replay
from shelf_workshop.workshop.storage.drafts import Draft
from shelf_workshop.workshop.storage.folder import Backup
from shelf_workshop.workshop.words import WORDS, passages, strings_in
from tests.figures import VETERAN
from tests.generated import INVENTED_LIFE_TABLE
from tests.house import deck, letterhead
from tests.meeting import (
    AGREEING,
    ANSWERS,
    METHODS,
    NAMES,
    General,
    Meeting,
    person,
    typed,
)

# The first is in all that people write, and the second in their free text alone.
MARK, PROSE = "Quokka", "Numbat"
JUDGED = {"quantities", "relations"}
SAID = f"{PROSE} and {MARK}."
# The account of a file is never offered for clearing, and nor would any passage that equals it be.
READ = f"Read by {SAID}"


def named(name):
    return f"{name} {MARK}"


def word_file():
    document, content = docx.Document(), io.BytesIO()
    for piece in (MARK[:3], MARK[3:]):
        (document.paragraphs or [document.add_paragraph()])[0].add_run(piece).bold = True
    document.save(content)
    return content.getvalue()


def picture():
    (notes := PngInfo()).add_text("Comment", PROSE, zip=True)
    Image.new("RGB", (2, 2)).save(content := io.BytesIO(), "PNG", pnginfo=notes)
    return content.getvalue()


def prepare(m):
    m.lead(setup.describe(named("Title"), SAID, SAID, SAID))
    arms = {named(name): arm for name, arm in ec.read_survival(VETERAN).items()}
    endpoint = Endpoint(kind="other", own_name=named("Endpoint"), own_outcome=named("alive"))
    sites = {name: {named("Site"): [named("North")] * len(arm)} for name, arm in arms.items()}
    part = TrialPart(arms, endpoint, named("Subgroup"), sites, [READ])
    part = part._replace(correlations=dict.fromkeys(arms, 0.5))
    m.lead(data.add_trial(named("Trial"), "days", part))
    traced = reconstruct_survival([0, 5, 10], [1, 0.8, 0.5], [0], [50])
    m.lead(data.add_trial(named("Paper"), "days", TrialPart.traced([(named("Traced"), traced)])))
    first, second = (m.survival(arm, outcome=named("alive")) for arm in arms)
    m.lead(setup.define_quantity(first, named("First"), SAID))
    control = TrialArm(trial=m.trial, arm=second.arm)
    m.lead(comparators.name_comparator(m.trial, control))
    m.lead(comparators.state_switching(m.trial, Switching(status="adjusted", method=SAID)))
    ratios = {first.dataset: HazardRatio(estimate=0.9, lower=0.75, upper=1.08)}
    m.lead(comparators.set_indirect_comparator(named("Indirect"), control, ratios, SAID))
    m.lead(data.add_trial(named("Old"), "days", TrialPart({second.arm: arms[second.arm].cut(400)})))
    old = {"dataset": list(m.state.datasets)[-1], "cut": 100, "target": 200}
    m.lead(data.practise_on(second.model_copy(update=old), SAID))
    m.lead(setup.define_quantity(second, named("Second"), SAID))
    for quantity in m.state.order:
        m.lead(setup.forgo_scenario(quantity, SAID))
    table = {"source": named("Tables"), "period": named("Lately")}
    m.lead(data.waive_life_table(SAID))
    m.lead(data.set_life_table(INVENTED_LIFE_TABLE.model_copy(update=table)))
    m.lead(data.summarise_cohort(m.standard, Summary(mean_age=58, age_sd=10, male_share=1)))
    m.lead(data.give_cohort(m.trial, Summary(mean_age=60, male_share=1), named("Subgroup")))
    m.lead(
        setup.define_quantity(Scale.of("positive", named("per")), named("Cost"), SAID, seed=True)
    )
    m.lead(results.answer_seed(m.state.order[-1], 15, SAID))
    for name in ("Uptake", "Relapse"):
        m.lead(setup.define_quantity(PROPORTION, named(name), SAID))
    both = {"inputs": tuple(m.state.order[-2:])}
    formula = {"symbols": (MARK.lower(), "b"), **both}
    for relation in (
        rel.Derived(
            name=named("Derived"), formula=f"{MARK.lower()} * b", scale=PROPORTION, **formula
        ),
        rel.Hundred(name=named("Hundred"), categories=[(named("Some"), MARK.lower())], **formula),
        rel.Cases(name=named("Cases"), cases=(named("Funded"), named("Not")), **both),
    ):
        m.lead(relating.relate(relation))
    trial = {"name": named("Trial"), "design": "proportions", "sources": both["inputs"]}
    m.lead(
        trial_design.size_trial(
            Sizing(**trial, symbols=formula["symbols"], formulas=formula["symbols"])
        )
    )
    # A quantity that is saved again carries its trial's comparator.
    linked = m.state.quantities[0].survival
    m.lead(setup.define_quantity(linked, named("First"), SAID, quantity=m.standard))
    m.lead(setup.define_quantity(linked.model_copy(update={"target": 300})))
    m.lead(relating.add_later_times(m.state.order[-1], [400]))
    renamed = endpoint.model_copy(update={"own_name": named("Outcome")})
    names = {first.arm: named("Usual")}, {named("Subgroup"): named("Part")}, {endpoint: renamed}
    m.lead(correct_names(m.trial, *names))
    *_, series = m.state.relations
    m.lead(relating.remove_relation(series))
    m.lead(setup.remove_quantity(m.state.order[-1]))
    m.lead(ready_made.add_spread(named("adults"), named("weight"), named("kg"), 70, 80))
    for upload in (
        dossier.Upload(f"{MARK}_2020.docx", word_file()),
        dossier.Upload("note.txt", f"By {MARK}.".encode("utf-16")),
        dossier.Upload(f"{MARK}.png", picture()),
    ):
        m.lead(dossier.write_item("supporting", SAID, SAID, [[SAID]], upload, observed_only=True))


def record_models(m, quantity, on=None):
    """Give a reason for every exclusion, for a model that is kept, and for two families."""
    decisions = []
    for decision, base in zip(m.proposals(quantity, on=on), ("exp", "weibull"), strict=False):
        seat = m.state.seat("recorder")
        analysis, _ = m.workshop.analysis(seat, *decision.key, decision.settings, on)
        dropped = analysis.appraisal.candidates.keys() - {"exp", "weibull", "gompertz"}
        own = {
            "excluded": dict.fromkeys(dropped, Exclusion(step=1, reason=SAID)),
            "why_kept": dict.fromkeys(analysis.models, SAID),
        }
        decisions.append(decision._replace(**own, base_case=base, why_different=SAID))
    m.lead(choose_models(decisions, cut=on.cut if on else ""))


def play(store):
    written = tuple(stage.model_copy(update={"written": True}) for stage in SHELF.stages)
    protocol = SHELF.model_copy(update={"stages": written, "delivery": "interviews"})
    m = General(store.create(named("Title"), protocol=protocol))
    prepare(m)
    marked, other, third = (m.invite(name) for name in (f"Dr {MARK}", *NAMES[:2]))
    about = dict.fromkeys(["role", "expertise", "interests", "strengths", "weaknesses"], SAID)
    m.send(other, panel.declare(person(NAMES[0], **about)))
    m.send(marked, panel.declare(person(f"Dr Ann {MARK}")))
    m.lead(training.record_training(date(2020, 1, 6), ["survival"], [marked, other], SAID))
    m.until("practice").lead(moves.skip(SAID))
    m.lead(relaying.relay("form", {other: dossier.comment(SAID)}))
    m.lead(dossier.answer_comment(next(iter(m.state.dossier.comments)), SAID))
    quantity, method = m.standard, METHODS["quartiles"]
    said = {(1, "Third"): method.read(ANSWERS["quartiles"](1), PROPORTION).require()}
    question = importing.ImportedQuestion("", quantity, method, said)
    m.lead(importing.import_answers([question], {"Third": third}, SAID))
    m.submit(other, quantity, AGREEING[0], SAID)
    m.lead(judging.send_back(other, quantity, SAID))
    view = {"net": "increase", "raising": SAID, "lowering": SAID}
    m.submit(other, quantity, typed((40, 44, 45, 46, 50)) | view, SAID)
    for command in (panel.mark_absent(third, SAID), panel.mark_back(third), moves.pause(SAID)):
        m.lead(command)
    m.lead(moves.resume())
    m.until("hazard", quantity).lead(discussion.write_point(quantity, "timing", SAID))
    m.lead(discussion.judge_arm(quantity, "waning", "wanes"))
    m.until("rio", quantity).send(other, discussion.post(quantity, SAID))
    m.lead(discussion.write_note(m.state.place.step, SAID))
    m.lead(agreeing.reconsider(quantity, reason=SAID))
    m.lead(agreeing.propose_pool(quantity, SAID))
    m.send(other, agreeing.respond(quantity, 1, False, SAID))
    m.propose(quantity)
    m.lead(agreeing.propose_two(quantity, [(1, named("High")), (2, named("Low"))]))
    m.propose(quantity)
    m.lead(agreeing.close(quantity, SAID, SAID))
    m.lead(agreeing.explain(quantity, 1, SAID))
    m.until("review", quantity).lead(reviewing.send_back(m.show_curves().id, m.test, SAID))
    review = m.until("review", quantity).show_curves().id
    m.lead(relaying.relay("form", {other: reviewing.respond(review, False, SAID)}))
    m.lead(reviewing.close_review(review, SAID))
    m.until("record")
    seed = m.state.seeds[0].quantity.id
    m.lead(results.correct_seed_judgement(other, seed, ANSWERS["quartiles"](7), SAID))
    asked = m.state.elicitations[quantity].quantity.survival
    (control,) = {arm.name for arm in m.state.datasets[asked.dataset].arms} - {asked.arm}
    m.lead(discussion.judge_hazard(quantity, "waning", "wanes"))
    m.lead(discussion.time_waning(quantity, (200, 400), control))
    table = CurveTable.of([0, 150, 2000], [1, 0.3, 0.01])
    m.lead(upload_curves(quantity, named("Joint"), table, time_unit="days", has_other_causes=True))
    record_models(m, quantity)
    trial = next(iter(m.state.datasets.values()))
    patients = trial.named(m.state.data[trial.digest])
    longer = {f"Later {arm}": patients.arm(arm) for arm in trial.arm_names}
    part = TrialPart(longer, trial.endpoint, trial.subgroup, reading=[READ])
    m.lead(later_cuts.add_cut(trial.trial_id, named("Cut"), "days", part))
    (cut,) = m.state.later_cuts.values()
    arms = {"arm": {arm.name: f"Later {arm.name}" for arm in trial.arms}}
    m.lead(later_cuts.match_names(cut.id, cut.names([trial]) | arms))
    m.lead(data.waive_life_table(SAID, cut.id))
    on = OnCut(cut.id, True)
    record_models(m, quantity, on)
    m.lead(reporting.answer_checklist_item("A2", "met", SAID))
    m.lead(reporting.write_report(SAID, SAID))
    m.lead(house_styles.adopt("house.docx", letterhead(named("Header"), SAID)))
    m.lead(house_styles.adopt("house.pptx", deck(named("Footer"), SAID)))
    m.lead(reporting.send_draft())
    m.send(other, reporting.review_record(m.view(other).me.draft, False, SAID))
    return m


@pytest.fixture(scope="module")
def backup(tmp_path_factory):
    store = Store(tmp_path_factory.mktemp("marked"))
    yield play(store).workshop.backup(HOST)
    store.close()


@pytest.fixture
def marked(store, backup):
    meeting = Meeting(store.restore(backup.model_dump_json().encode()))
    meeting.workshop.drafts.put("recorder", "note", Draft(based_on=1, fields={"text": SAID}))
    meeting.workshop.drafts.write()
    return meeting


@pytest.fixture(scope="module", autouse=True)
def legible_pictures():
    """Draw each figure once, and small. A PNG ends with its SVG, so its words can be searched."""
    draw, drawn = matplotlib_backend.image, {}

    def image(figure, kind, *_, **__):
        if (key := repr(figure)) not in drawn:
            svg = draw(figure, "svg")
            drawn[key] = {"svg": svg, "png": draw(figure, "png", dpi=12) + svg}
        return drawn[key][kind]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(matplotlib_backend, "image", image)
        yield


def declared_fields(hint, seen):
    """Every field that can hold a string of people's own, as (class that declares it, name)."""
    if isinstance(hint, type) and issubclass(hint, Model) and hint not in seen:
        seen.add(hint)
        for name in hint.model_fields:
            field = get_type_hints(hint, include_extras=True)[name]
            if any(kind in WORDS for kind in own_kinds(field)):
                yield owner(hint, name), name
            yield from declared_fields(field, seen)
    for argument in get_args(hint):
        yield from declared_fields(argument, seen)


def own_kinds(hint):
    for argument in get_args(hint):
        yield from [argument] if isinstance(argument, Text) else own_kinds(argument)


def owner(model, name):
    return next(c for c in model.__mro__ if name in vars(c).get("__annotations__", ())).__name__


def marked_fields(value):
    if isinstance(value, Model):
        for name, field in value:
            if MARK.lower() in repr(field).lower():
                yield owner(type(value), name), name
                yield from marked_fields(field)
    elif isinstance(value, tuple | list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from marked_fields(item)


def everything_in(content):
    """As lower-case text, with archives, embedded files and pictures' metadata unpacked."""
    if zipfile.is_zipfile(io.BytesIO(content)):
        archive = zipfile.ZipFile(io.BytesIO(content))
        return " ".join(n.lower() + everything_in(archive.read(n)) for n in archive.namelist())
    text = content.replace(b"\0", b"").decode("latin-1")
    embedded = map(base64.b64decode, re.findall(r";base64,([\w+/=]+)", text))
    found = [text, *map(everything_in, embedded)]
    if content.startswith(b"\x89PNG"):
        found.append(str(Image.open(io.BytesIO(content)).text))
    elif content.lstrip().startswith(b"<"):
        # A word may be split among runs.
        found.append(html.unescape(re.sub(r"<[^<>]*>", "", text)))
    return " ".join(found).lower()


def exports(meeting, names, **options):
    """Each file, with its own name, for every quantity, relation and dataset that has one."""
    state, found = meeting.state, {}
    usual = {"n": "5", "cycle": "365", "model": "exp", "layout": "quartiles", **options}
    usual["expert"] = meeting.experts[1]
    subjects = [
        *({"quantity": quantity} for quantity in state.order),
        *({"relation": relation} for relation in state.relations),
        *({"data": digest} for digest in state.datasets),
    ]
    for name in names:
        whole = name.startswith(("session", "results", "backup", "study", "form"))
        whole |= name in editions.FILES
        cuts = [{"cut": cut} for cut in state.later_cuts]
        for subject in cuts if name.startswith("addendum") else [{}] if whole else subjects:
            with suppress(InputError):
                file, content = download(
                    name, meeting.workshop, state.seat("facilitator"), usual | subject
                )
                found[name] = found.get(name, "") + file.lower() + everything_in(content)
    assert found.keys() == set(names)
    return found


def holding(mark, meeting, store, names):
    files = (path for path in (store.path / meeting.workshop.id).rglob("*") if path.is_file())
    found = {path.name: everything_in(path.read_bytes()) for path in files}
    found |= exports(meeting, names)
    return [name for name, text in found.items() if mark.lower() in text]


@pytest.mark.parametrize("stored", [Entry, Backup, Session, Draft])
def test_every_stored_string_says_whose_it_is(stored):
    hints = get_type_hints(stored, include_extras=True)
    assert all(None not in strings_in(hints[name]) for name in stored.model_fields if name != "log")


def test_the_marker_is_in_every_field_that_holds_peoples_words_and_in_no_other(backup):
    stored = [
        backup.entries(),
        backup.people,
        backup.datasets,
        replay(backup.entries()).dossier.comments,
    ]
    assert set(marked_fields(stored)) >= set(declared_fields(Entry | Person | Dataset, set()))
    own = passages(stored, (Text.IDENTIFIER, Text.WORDING))
    assert [text for text in own if MARK.lower() in text.lower()] == []


def test_nothing_that_is_circulated_has_the_name_outside_the_list_of_experts(marked):
    assert MARK.lower() not in marked.session().model_dump_json(exclude={"panel"}).lower()
    assert [MARK in d.model_dump_json(exclude={"name"}) for d in marked.session().panel] == [
        False
    ] * 3


def test_erasing_leaves_the_name_nowhere_and_changes_no_number(marked, store):
    expert, before = marked.experts[0], marked.session()
    preview = marked.workshop.preview(
        marked.state.seat("facilitator"), lambda state: Erasure.of_expert(state, expert)
    )
    assert [a.name for a in preview.files] == [
        "house.docx",
        "house.pptx",
        f"{MARK}_2020.docx",
        "note.txt",
    ]
    marked.lead(privacy.settle_words([doubt.here for doubt in preview.doubts], True))
    marked.lead(panel.erase_expert(expert))
    assert holding(MARK, marked, store, EXPORTS.keys() - {ATTACHMENT}) == []
    after = marked.session()
    # A dataset is named by its hash, which its arms' new names have changed.
    renamed = after.model_dump_json(include=JUDGED).replace(*after.datasets, *before.datasets)
    assert renamed == before.model_dump_json(include=JUDGED)
    assert after.quantities[0].choices


def test_striking_out_leaves_the_words_nowhere(marked, store):
    marked.lead(privacy.strike_out(MARK.upper()))
    assert holding(MARK, marked, store, EXPORTS.keys() - {ATTACHMENT}) == []
    assert [a.name for a in marked.state.attachments.values()] == ["[struck out].png"]
    with pytest.raises(InputError, match="nothing to strike"):
        marked.lead(privacy.strike_out(MARK))


def test_a_passage_can_be_spared_from_striking_out(marked):
    marked.lead(privacy.strike_out(MARK, spared=[named("Title")], files=[]))
    assert marked.state.details.title == named("Title")
    assert marked.state.details.purpose == f"{PROSE} and [struck out]."
    assert len(marked.state.attachments) == 5


def test_the_search_sees_into_pictures_and_split_words():
    page = b'<img src="data:image/png;base64,%s">' % base64.b64encode(picture())
    assert PROSE.lower() in everything_in(page) and MARK.lower() in everything_in(word_file())


def test_only_the_marked_files_have_free_text_and_confidential_names(marked):
    marked.lead(privacy.mark_confidential(marked.state.order[3], True))
    names = {*editions.FILES, "session.json", "results.xlsx", "addendum.json"}
    found, public = exports(marked, names), exports(marked, names, redacted="1")
    assert all(text.startswith("confidential-") for text in found.values())
    assert all(text.startswith("redacted-") for text in public.values())
    for word in (PROSE.lower(), "uptake"):
        having = {name.partition(".")[0] for name, text in found.items() if word in text}
        assert having >= {"report", "record", "dossier", "session", "results"}
        assert [name for name, text in public.items() if word in text] == []
    for name in names:
        look = {".docx": "header", ".pptx": "footer"}.get(name[-5:])
        assert not look or all(f"{look} {MARK}".lower() in copy[name] for copy in (found, public))


def test_no_redacted_file_has_a_confidential_trials_curves_or_its_files_account(marked):
    marked.lead(privacy.mark_confidential(next(iter(marked.state.datasets)), True))
    names = ["figures.zip", "slides.pptx", "dossier.docx", "report.html"]
    # The label of a curve's axis, which only a picture has.
    axis = re.compile(">time in (days|years)[^<>]*</text>")
    assert all(map(axis.search, exports(marked, names).values()))
    public = exports(marked, [*names, "record.html", "addendum.html"], redacted="1")
    assert [name for name, text in public.items() if axis.search(text)] == []
    assert [name for name, text in public.items() if PROSE.lower() in text] == []


def test_cleared_text_is_in_the_redacted_files(marked):
    marked.lead(privacy.mark_confidential(marked.state.order[2], True))
    marked.lead(privacy.clear_passages(list(free_text(marked.session()))))
    assert redacted(marked.session()).details.purpose == f"{PROSE} and [an expert]."
    assert PROSE.lower() not in exports(marked, ["dossier.html"], redacted="1")["dossier.html"]
    marked.lead(privacy.clear_passages(dossier_text(marked.view("facilitator"))))
    found = exports(marked, ["dossier.html", "report.html"], redacted="1")
    assert all(PROSE.lower() in text for text in found.values())
