"""The table of the kinds of step."""

from typing import get_args

from shelf_workshop.workshop.commands import discussion
from shelf_workshop.workshop.meeting.protocols import GeneralNotes, QuantityNotes
from tests.meeting import as_text


def test_the_record_gives_a_note_once_from_every_place_that_a_kind_can_name(meeting):
    steps = meeting.state.steps.values()
    assert {s.rules.general_notes for s in steps if not s.about} == set(get_args(GeneralNotes))
    assert {s.rules.quantity_notes for s in steps if s.about} == set(get_args(QuantityNotes))
    notes = {step.id: f"Remark number {number}." for number, step in enumerate(steps)}
    for step, note in notes.items():
        meeting.lead(discussion.write_note(step, note))
    for stage in ("individual", "record"):
        said = as_text(meeting.until(stage).session())
        assert [step for step, note in notes.items() if said.count(note) != 1] == []
