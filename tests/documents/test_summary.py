"""What the report says first, and what it leaves out, for each kind of workshop."""

import re
from itertools import pairwise
from statistics import mean

import pytest

from shelf_workshop.charts import judgements
from shelf_workshop.demo import colon
from shelf_workshop.documents.document import Document, Heading
from shelf_workshop.documents.sections.record import record
from shelf_workshop.documents.sections.report import report
from shelf_workshop.workshop.commands import discussion, trial_design
from shelf_workshop.workshop.questions.sizing import Sizing
from tests.meeting import General, Related, Seeded, as_text, four_steps, text_of
from tests.ready_made import COMMANDS, ReadyMade


def summary_of(session):
    document = report(session)
    end = document.blocks.index(document.sections[1])
    return text_of(Document("", "", blocks=document.blocks[:end]))


def empty_headings(document):
    following = pairwise([*document.blocks, Heading(1, "", "")])
    return [
        first.text
        for first, second in following
        if isinstance(first, Heading)
        and isinstance(second, Heading)
        and second.level <= first.level
    ]


def test_an_appraisals_summary_can_be_read_alone(concluded):
    said = summary_of(concluded[0])
    for part in (
        "Purpose. To judge overall and recurrence-free survival",
        "used the data from “Colon trial”. The longest follow-up analysed was 3 years.",
        "Five experts took part",
        "The base-case model was ",
        "Depending on the model, the deterministic gain ranged from ",
        "observation, up to 4 positive nodes | 52.0% | 42.3% to 61.7%",
        "in the calibrated analysis, and ",
        "The base case was the calibrated analysis.",
        "The experts reviewed the extrapolated curves and the gain.",
    ):
        assert part in said


def test_the_report_gives_the_ages_and_sexes_to_which_the_life_table_was_matched(concluded):
    arms = [
        arm
        for part in colon.trial()
        if part.subgroup and not part.endpoint.ends_at_death
        for arm in part.characteristics.values()
    ]
    ages = sorted(mean(arm[colon.AGE]) for arm in arms)
    men = sorted(mean(sex == "male" for sex in arm[colon.SEX]) for arm in arms)
    assert (
        f"mean age at the start was {ages[0]:.1f} to {ages[-1]:.1f} years, and {men[0]:.0%} to "
        f"{men[-1]:.0%} were men." in text_of(report(concluded[0]))
    )


@pytest.mark.parametrize("describe", [report, record])
def test_no_section_is_empty_and_the_study_is_the_subject(store, concluded, meeting, describe):
    sessions = [concluded[0], meeting.session(), meeting.until("record").session()]
    for other in (General.about(store), Seeded.under(store, "IDEA")):
        sessions.append(other.until("record").session())
    for session in sessions:
        document = describe(session)
        assert empty_headings(document) == []
        assert (
            re.findall(r"(?i)\b(?:the app|bent|drawn curves|not stated\.$)\b", text_of(document))
            == []
        )


def test_the_summary_gives_the_curve_and_the_heterogeneity_prior(store):
    said = summary_of(ReadyMade.asking(store, *COMMANDS).until("record").session())
    assert "curve through the elicited values, the median time to the event was " in said
    assert "The prior fitted for τ was " in said and "The standard deviation of the " in said


def test_the_summary_gives_derived_quantities_and_the_trials_size(store):
    meeting = Related.in_every_way(store)
    inputs = {"sources": tuple(meeting.state.order[:2]), "symbols": ("a", "b")}
    sized = Sizing(name="Next", design="mcnemar", formulas=("a", "b / 2"), **inputs)
    meeting.lead(trial_design.size_trial(sized))
    said = summary_of(meeting.until("record").session())
    assert "The median of “Derived” was 12.1% (90% interval 6.4% to 19.0%)." in said
    assert re.search(r"Sample size: Next\. .* the trial needs \d", said)


def test_the_report_says_who_disagreed_and_gives_the_facilitators_account(store):
    meeting = General.about(store).until("individual")
    answers = (1, 4, 5, 6, 9), (3, 6, 7, 20, 24), (20, 28, 30, 32, 40)
    for expert, values in zip(meeting.experts, answers, strict=True):
        meeting.submit(expert, meeting.quantity, values)
    meeting.until("disagreements", meeting.quantity)
    meeting.lead(discussion.write_note(meeting.state.place.step, "They had different clinics."))
    said = as_text(meeting.until("record").session(), report)
    assert re.search(
        r"5\D* to \D*30\D* \| 0 of 3 \| Expert . \(\D*5\D*\) and Expert . \(\D*30", said
    )
    assert "Facilitator's note. They had different clinics." in said


def test_two_seeds_give_no_table_of_correlations(store):
    said = as_text(Seeded.under(store, "IDEA", truths=(0.12, 0.17)).until("record").session())
    assert "Under IDEA's measures" in said and "Correlations of the medians' errors" not in said


def test_ideas_figure_of_changes_has_no_limits_that_nobody_gave(store):
    quantity = Seeded.under(store, "IDEA", truths=()).state.quantities[0]
    before, after = (
        {"A": quantity.method.read(four_steps(*values, 80), quantity.scale).require()}
        for values in ((10, 20, 40), (15, 25, 35))
    )
    (row,) = judgements.change(before, after, quantity).table.rows
    assert row == ["A", "20.0%", "10.0% to 40.0%", "25.0%", "15.0% to 35.0%"]
