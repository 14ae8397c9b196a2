"""What a new kind of step, event or protocol must fit in with."""

from typing import get_args

import pytest

from shelf_workshop.workshop import events
from shelf_workshop.workshop.commands import comparators, discussion
from shelf_workshop.workshop.meeting.protocols import PROTOCOLS, GeneralNotes, QuantityNotes
from shelf_workshop.workshop.questions.comparisons import TrialArm
from shelf_workshop.workshop.state.fold import fold
from tests.meeting import as_text


def test_the_record_gives_a_note_once_from_every_place_that_a_kind_can_name(meeting):
    control = TrialArm(trial=meeting.trial, arm="standard")
    meeting.lead(comparators.name_comparator(meeting.trial, control))
    steps = meeting.state.steps.values()
    general = [s for s in steps if s.comparisons or not s.about]
    assert {s.rules.general_notes for s in general} == set(get_args(GeneralNotes))
    assert {s.rules.quantity_notes for s in steps if s.about} == set(get_args(QuantityNotes))
    notes = {step.id: f"Remark number {number}." for number, step in enumerate(steps)}
    for step, note in notes.items():
        meeting.lead(discussion.write_note(step, note))
    for stage in ("individual", "record"):
        said = as_text(meeting.until(stage).session())
        assert [step for step, note in notes.items() if said.count(note) != 1] == []


def test_every_event_can_be_read_back_and_has_a_fold():
    """Otherwise it would be written to the log, and the workshop would not open again."""
    stored = set(get_args(get_args(events.Event)[0]))
    defined = {c for c in vars(events).values() if "type" in getattr(c, "model_fields", ())}
    assert defined == stored
    assert stored - fold.registry.keys() == set()


@pytest.mark.parametrize("name", PROTOCOLS)
def test_an_offered_protocol_has_the_shape_that_the_rules_assume(name):
    stages, is_rio = PROTOCOLS[name].stages, PROTOCOLS[name].aggregation == "rio"
    kinds, names = [stage.kind for stage in stages], [stage.name for stage in stages]
    assert (kinds[0], kinds[-1]) == ("prepare", "record")
    assert all(stage.rules.phase == "during" for stage in stages[1:-1])
    assert len(set(names)) == len(names)
    assert all(stage.needs in (None, *names[:at]) for at, stage in enumerate(stages))
    assert [stage.round for stage in stages if stage.rules.task == "answers"][:1] == [1]
    results = [kind for kind in kinds if kind in ("agree", "aggregate")]
    assert results == ["agree" if is_rio else "aggregate"]
