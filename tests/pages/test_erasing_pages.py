"""What the console and the host's page say about restored copies, and about groups in doubt."""

import shutil

import pytest

from elicitation_core import InputError
from shelf_workshop.site import Site
from shelf_workshop.workshop import events as ev
from shelf_workshop.workshop.commands import discussion, panel
from shelf_workshop.workshop.service.store import SeatHolder
from shelf_workshop.workshop.storage.erasing import ERASED
from tests.pages.conftest import Page
from tests.workshop.test_damage import Scene
from tests.workshop.test_erasing import backup_of, notes
from tests.workshop.test_recovery_hides import after_losing, in_groups


def test_the_console_names_the_copy_that_it_will_change_too(store, meeting, page):
    meeting.lead(discussion.write_note("prepare", "Dr Oak saw Mr Zed."))
    copy = store.restore(backup_of(meeting.workshop))
    named = f"The host has another copy of this workshop, in folder {copy.id}."
    export = page("facilitator", section="export").fill("The exact words", "zed")
    assert f"{named} The words will be struck out of that copy too." in export.text
    export.press("Strike them out permanently")

    fold = f"person-{meeting.experts[0]}"
    console = page("facilitator", section="panel").press("Details")
    console.unfold(fold).widget("Erase this person").click()
    assert f"{named} They will be erased from that copy too." in console.unfold(fold).text
    console.press("Erase them permanently")
    assert notes(copy) == ["[an expert] saw Mr [struck out]."]


def test_the_host_can_repeat_an_erasure_that_a_copy_missed(store, meeting, page):
    copy = store.restore(backup_of(meeting.workshop))
    (obstacle := copy.path / "erasing.partial").write_bytes(b"")
    with pytest.raises(InputError, match="failed in the copy"):
        meeting.lead(panel.erase_expert(meeting.experts[0]))
    obstacle.unlink()
    host = page("host")
    assert "this copy could not be changed" in host.text
    assert "another copy" not in host.press("Repeat the erasure").text
    assert copy.state.people == meeting.state.people


def test_the_host_is_told_of_a_copy_that_an_earlier_release_left_alone(store, meeting, page):
    older = backup_of(meeting.workshop)
    meeting.lead(panel.erase_expert(meeting.experts[0]))
    shutil.rmtree(store.path / ERASED)
    store.restore(older)
    assert page("host").text.count("This copy still names Dr Oak (fictional)") == 1


@pytest.mark.usefixtures("page")
@pytest.mark.parametrize(
    ("lost", "button"),
    [(ev.NoteWritten, "Confirm these groups"), (ev.PanelDivided, "Confirm that there were no")],
)
def test_answers_are_held_back_until_the_groups_are_confirmed(store, tmp_path, lost, button):
    m = in_groups(store)
    scene, _ = after_losing(store, m, Scene(store, m).entries(lost)[0].seq, "gone", tmp_path / "a")
    recovered, site = scene.recover(), Site(scene.store, "http://127.0.0.1:8501")

    def page(seat, **query):
        return Page(site, SeatHolder(recovered.workshop, recovered.state.seat(seat)), **query)

    assert "Reason 2." not in page(m.experts[1]).text + page("screen").text
    assert "until the groups are confirmed" in page("facilitator").text
    page("facilitator", section="panel").press(button)
    assert "Reason 2." in page(m.experts[1]).text
    scene.store.close()
