"""The marked copy of a document, and the redacted one."""

import re

import pytest

import elicitation_core as ec
from shelf_workshop.charts.spec import Table
from shelf_workshop.declared_text import EVERYTHING, compose, public, sensitive
from shelf_workshop.demo import colon
from shelf_workshop.demo.colon import CONTROL, FEW, MANY, TREATED
from shelf_workshop.documents import marking
from shelf_workshop.documents.document import AttachedFile, Document, Exhibit, Heading
from shelf_workshop.documents.sections.addendum import addendum
from shelf_workshop.documents.sections.briefing import briefing
from shelf_workshop.documents.sections.dossier import dossier
from shelf_workshop.documents.sections.record import record
from shelf_workshop.documents.sections.report import report
from shelf_workshop.documents.sections.slides import slides
from shelf_workshop.presentation import marks
from shelf_workshop.workshop.commands import data, discussion, later_cuts, privacy, relating, setup
from shelf_workshop.workshop.commands import dossier as items
from shelf_workshop.workshop.meeting.seats import HOST
from shelf_workshop.workshop.privacy import redaction
from shelf_workshop.workshop.privacy.secrecy import free_text
from shelf_workshop.workshop.questions.datasets import TrialPart
from tests.appraisal import WHY, Appraisal
from tests.figures import VETERAN
from tests.meeting import AGREEING, NAMES, Meeting, Related, Seeded, text_of
from tests.workshop.test_marker import picture

# These hold the app's constants, the checklist's counts and the timings.
FIXED = ("Methods and software", "Quality assurance", "Appendix: The time taken")


def mark_the_trial(meeting):
    meeting.lead(privacy.mark_confidential(next(iter(meeting.state.datasets)), True))


def copies(meeting, describe):
    """The marked copy, and the redacted one."""
    if describe is dossier:
        secrecy = meeting.workshop.secrecy(meeting.state.seat("recorder"))
        return [marking.of_view(dossier, meeting.view(), secrecy, r) for r in (False, True)]
    return [marking.of_session(describe, meeting.session(), r) for r in (False, True)]


def values_in(document):
    """Every percentage and decimal outside the fixed sections."""
    kept, is_fixed = [], False
    for block in document.blocks:
        is_fixed = (
            block.text in FIXED if isinstance(block, Heading) and block.level == 1 else is_fixed
        )
        kept += [] if is_fixed else [block]
    text = text_of(Document("", "", blocks=kept))
    constants = (
        r"(80|90|95)% (interval|band|confidence)|section [\d.]+|(up|0%) to 100%|3.5% a year"
        r"|(at least|less than) 25%|the 5% level|error of 1% to 3%|given with 60% confidence"
        r"|a 10?% chance|aim: 90%|Assurance( \| \d0%)+|[\d.]+ (years?|days)"
    )
    text = re.sub(constants, "", text)
    return set(re.findall(r"\d+\.\d+%?|\d+%", text))


def outline(document):
    return [
        (b.number, b.topic or b.text)
        if isinstance(b, Heading)
        else (b.kind, b.number, b.caption, len(b.bases))
        for b in document.blocks
        if isinstance(b, Heading | Exhibit)
    ]


def charts_in(document):
    figures = (e.content for e in document.exhibits if e.kind == "Figure")
    return [panel for figure in figures for panel in figure.panels if panel.chart]


@pytest.mark.parametrize("describe", [report, record, slides, dossier])
def test_a_confidential_trial_leaves_the_shape_and_none_of_the_values(appraisal, describe):
    plain, _ = copies(appraisal, describe)
    mark_the_trial(appraisal)
    marked, redacted = copies(appraisal, describe)
    assert marked.notices[-1].startswith("Confidential") and redacted.notices[-1][:8] == "Redacted"
    assert outline(marked) == outline(redacted)
    assert plain.sections == redacted.sections or describe is slides
    assert len(values_in(marked)) > (50 if describe is slides else 100)
    assert values_in(redacted) == set()
    assert "228" in text_of(marked) or describe is slides
    assert not re.search(r"\b228\b|Fall", text_of(redacted))
    assert charts_in(marked) and all(panel.is_confidential for panel in charts_in(marked))
    assert charts_in(redacted) == []


def test_only_the_value_is_marked_and_its_label_is_not(appraisal):
    mark_the_trial(appraisal)
    marked, redacted = (copy.exhibits[0].content for copy in copies(appraisal, report))
    assert marked.header == redacted.header and "90% interval" in marked.header
    assert [marks.runs(cell) for cell in marked.rows[0][:2]] == [
        [("observation, up to 4 positive nodes", "plain")],
        [("52.0%", "confidential")],
    ]
    assert marks.runs(redacted.rows[0][1]) == [(marks.BAR, "barred")]


def test_with_the_trials_figures_only_the_judgements_and_means_are_public(appraisal):
    plain, _ = copies(appraisal, report)
    mark_the_trial(appraisal)
    appraisal.lead(privacy.scope_marking(figures_only=True))
    _, redacted = copies(appraisal, report)
    assert redacted.exhibits[0].content == plain.exhibits[0].content
    unchanged = {
        e.caption.partition(":")[0]
        for e, before in zip(redacted.exhibits, plain.exhibits, strict=True)
        if (e.kind == "Figure" and e.content == before.content)
        or (e.kind == "Table" and list(map(list, before.content.rows)) == e.content.rows)
    }
    assert {
        "Differences between the final judgements",
        "The experts' final judgements and the group's distribution",
        "The undiscounted gain in years when one expert is left out of the linear pool.",
    } <= unchanged
    said = text_of(copies(appraisal, record)[1])
    for findings in appraisal.session().quantities:
        band, best = findings.scenario, findings.choices[0].appraisal
        aic = best.candidates[best.by_fit[0]].model(best.by_fit[0]).aic
        assert f"{band.lower:.1%} to {band.upper:.1%}" not in said and f"{aic:,.1f}" not in said
        unbent = best.candidates[findings.choices[0].with_curves[0]].mean
        assert f"({unbent.lower:.2f} to {unbent.upper:.2f})" not in said
    assert not re.search(r"\b228\b|and ████-FU", said)
    assert not any(
        "Kaplan" in repr(panel.chart) for panel in charts_in(copies(appraisal, record)[1])
    )


def test_one_confidential_arm_is_barred_by_name_and_the_other_is_public(appraisal):
    before = copies(appraisal, report)[0].exhibits[0].content.rows
    for quantity in appraisal.state.quantities:
        if quantity.survival.arm == TREATED:
            appraisal.lead(privacy.mark_confidential(quantity.id, True))
    appraisal.lead(privacy.scope_marking(figures_only=True))
    for describe in (report, record, slides, dossier):
        _, redacted = copies(appraisal, describe)
        assert "levamisole and 5-FU" not in repr(redacted.blocks)
        assert not any(f"{row[1]} | {row[2]}" in text_of(redacted) for row in before[1::2])
    # The arms' judgements share an axis, whose ends would give the other's range away.
    assert not any(panel.chart.rows for panel in charts_in(copies(appraisal, report)[1]))
    after = copies(appraisal, report)[1].exhibits[0].content.rows
    assert after[::2] == before[::2] and after[0][0].startswith(CONTROL)


def test_free_text_is_barred_until_cleared_and_then_stands_whole(appraisal):
    note = "It was 57.3%, or \ufdd1so.\n\nThe second paragraph."
    appraisal.lead(discussion.write_note("record", note))
    mark_the_trial(appraisal)
    marked, redacted = map(text_of, copies(appraisal, record))
    assert WHY in marked and "57.3%, or so." in marked
    assert not any(words in redacted for words in (WHY, "57.3", "second paragraph"))
    appraisal.lead(privacy.clear_passages(list(free_text(appraisal.session()))))
    cleared = text_of(copies(appraisal, record)[1])
    assert WHY in cleared and "It was 57.3%, or so.\n\nThe second paragraph." in cleared


@pytest.mark.parametrize("wider", ["scope", "quantity"])
def test_free_text_must_be_cleared_again_when_more_is_marked(meeting, wider):
    meeting.lead(discussion.write_note("prepare", "RIO gave 63%."))
    mark_the_trial(meeting)
    meeting.lead(privacy.scope_marking(figures_only=True))
    meeting.lead(privacy.clear_passages(list(free_text(meeting.session()))))
    assert "63%" in text_of(copies(meeting, record)[1])
    meeting.lead(
        privacy.scope_marking(False)
        if wider == "scope"
        else privacy.mark_confidential(meeting.test, True)
    )
    assert "63%" not in text_of(copies(meeting, record)[1])


def test_the_lessons_are_not_confidential(meeting):
    mark_the_trial(meeting)
    secrecy = meeting.workshop.secrecy(meeting.state.seat("recorder"))
    lessons = marking.of_view(lambda view: briefing(view, bytes), meeting.view(), secrecy, True)
    assert charts_in(lessons) and marks.BAR not in text_of(lessons).partition("The lessons")[2]


def test_the_account_of_a_confidential_file_is_barred_wherever_it_is_quoted(store):
    said, meeting = "It has 137 rows.", Meeting(store.create("Quoted"))
    meeting.lead(
        data.add_trial("Lock 3", "days", TrialPart(ec.read_survival(VETERAN), reading=[said]))
    )
    meeting.lead(setup.define_quantity(meeting.survival("standard")))
    meeting.lead(discussion.write_note("prepare", said))
    mark_the_trial(meeting)
    meeting.lead(privacy.clear_passages([said]))
    marked, redacted = map(text_of, copies(meeting, record))
    assert marked.count(said) == 2 and not re.search("137|Lock 3", redacted)


def test_a_dossiers_item_is_cleared_as_a_whole(meeting):
    upload = items.Upload("Curve.png", picture())
    meeting.lead(
        items.write_item("supporting", "Registry", "A\n\nB 41", [["Wombat"], ["7"]], upload, True)
    )
    mark_the_trial(meeting)
    marked, redacted = copies(meeting, dossier)
    assert [b.is_confidential for b in marked.blocks if isinstance(b, AttachedFile)] == [True]
    assert not re.search("Registry|B 41|Wombat|Curve.png|Attached\\(", repr(redacted.blocks))
    meeting.lead(privacy.clear_passages([item.as_passage for item in meeting.view().items]))
    _, cleared = copies(meeting, dossier)
    assert "Registry\nA\nB 41\nRegistry.\nWombat\n7" in text_of(cleared)
    assert [b.is_confidential for b in cleared.blocks if isinstance(b, AttachedFile)] == [False]


def test_curves_that_pass_through_a_confidential_later_time_are_barred(meeting):
    meeting.lead(relating.add_later_times(meeting.standard, [400]))
    later = meeting.until("individual").state.order[-1]
    for expert in meeting.experts:
        meeting.submit(expert, later, AGREEING[0])
    meeting.until("record")
    for quantity in (meeting.standard, meeting.test):
        meeting.choose_models(quantity)
    meeting.lead(privacy.mark_confidential(later, True))
    for describe in (report, record):
        exhibits = copies(meeting, describe)[1].exhibits
        means = next(e for e in exhibits if e.caption == "Mean survival, in years.")
        barred = {
            min(b.of - {later}): marks.plain(r[1]) == marks.BAR
            for b, r in zip(means.bases, means.content.rows, strict=True)
        }
        assert barred == {meeting.standard: True, meeting.test: False}


def test_relations_and_scores_are_barred_with_their_quantities(store):
    for meeting in (Related.in_every_way(store), Seeded.under(store, "IDEA")):
        meeting.until("record")
        for quantity in meeting.state.order:
            meeting.lead(privacy.mark_confidential(quantity, True))
        for describe in (report, record):
            marked, redacted = copies(meeting, describe)
            # The methods give these two for a four-step answer.
            assert len(values_in(marked)) > 20 and values_in(redacted) <= {"1%", "80%"}
            assert charts_in(redacted) == []


def test_a_section_that_says_nothing_of_its_basis_is_confidential(meeting):
    def new(_):
        document = Document("Title", "")
        document.say("It rose to 12.5% at 250 days.")
        document.say(compose("With 95% confidence, it {} at {}.", "rose", public("250 days")))
        document.remark("It fell in between.")
        document.table("At 8.8 days.", Table(["Up to 12.5%", sensitive("Rise")], [["A", "Yes"]]))
        return document

    meeting.lead(setup.describe("Title"))
    meeting.lead(privacy.mark_confidential(meeting.test, True))
    assert text_of(copies(meeting, new)[1]).replace(marks.BAR, "#").splitlines()[2:] == [
        "#",
        "With 95% confidence, it # at 250 days.",
        "At # days.",
        "Up to # | #",
        "A | #",
    ]


def test_a_confidential_subgroup_cannot_be_found_by_subtraction(store):
    meeting = Appraisal.prepared(store, subgroups=("", FEW, MANY)).until("individual")
    meeting.lead(privacy.mark_confidential(meeting.cell("overall", CONTROL, MANY), True))
    for describe in (report, record, dossier):
        marked, hidden = map(text_of, copies(meeting, describe))
        # All patients have 315 with 109 deaths, and the other subgroup has 228 with 58.
        assert all(f"| {counts} |" in marked for counts in ("315 | 109", "228 | 58", "87 | 51"))
        assert not re.search(r"(?<![\d.])(315|228|87)(?![\d.%])", hidden)
        assert "| 304 |" in hidden
    arms = {
        findings.quantity.survival.arm
        for findings in redaction.redacted(meeting.session()).quantities
    }
    assert arms == {TREATED}


def test_a_name_of_one_letter_is_barred_but_the_same_letter_elsewhere_is_not(store):
    meeting = Meeting(store.create("Drug A against usual care"))
    arms = dict(zip(("standard", "A"), ec.read_survival(VETERAN).values(), strict=True))
    meeting.lead(data.add_trial("Trial", "days", TrialPart(arms)))
    for arm in arms:
        meeting.lead(setup.define_quantity(meeting.survival(arm)))
        meeting.lead(setup.choose_scenario(meeting.state.order[-1], 100))
    for name in NAMES:
        meeting.invite(name)
    meeting.until("record").lead(privacy.mark_confidential(meeting.test, True))
    for describe in (report, record, dossier):
        said = text_of(copies(meeting, describe)[1])
        assert said.startswith(f"Drug {marks.BAR} against") and not re.search(
            r"“A”|days \(A\)", said
        )
    said = text_of(copies(meeting, record)[1])
    assert "Expert A:" in said and "A lesson counted as completed" in said


def test_every_share_is_confidential_with_one_of_them(store):
    meeting = Related.in_every_way(store).until("record")
    marked, sibling = meeting.relation("shares").inputs
    meeting.lead(privacy.mark_confidential(marked, True))
    assert sibling not in {f.quantity.id for f in redaction.redacted(meeting.session()).quantities}
    results = copies(meeting, report)[1].exhibits[0].content.rows
    assert [marks.plain(row[1]) == marks.BAR for row in results] == [False] * 3 + [True] * 2


@pytest.mark.parametrize("describe", [report, record, slides])
def test_every_paragraph_of_an_appraisal_declares_its_basis(concluded, describe):
    paragraphs = [block for block in describe(concluded[0]).blocks if hasattr(block, "basis")]
    assert [block for block in paragraphs if block.basis == EVERYTHING] == []


def test_the_gains_that_rest_on_a_confidential_result_are_barred_and_no_other_result(appraisal):
    appraisal.lead(privacy.mark_confidential(appraisal.cell("overall", CONTROL, MANY), True))
    elicited, gains = (
        [marks.plain(row[1]) == marks.BAR for row in exhibit.content.rows]
        for exhibit in copies(appraisal, report)[1].exhibits[:2]
    )
    assert sum(elicited) == 1 and gains == [False, True, False, True]


def test_an_addendums_tables_bar_only_the_rows_of_a_confidential_arm(appraisal):
    appraisal.lead(later_cuts.add_cut(appraisal.trial, "Final", "years", *colon.trial(None)))
    appraisal.lead(privacy.mark_confidential(appraisal.cell("overall", CONTROL, MANY), True))
    session = appraisal.workshop.addendum(HOST, next(iter(appraisal.state.later_cuts)))
    tables = {e.caption: e.content for e in marking.of_session(addendum, session, True).exhibits}
    for caption in ("The elicited values and the later data.", "The two cuts."):
        rows = tables[caption].rows
        assert len(rows) == 8
        assert all((marks.plain(row[2]) == marks.BAR) == (CONTROL in row[0]) for row in rows)
