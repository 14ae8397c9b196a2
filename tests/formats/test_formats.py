"""What any release stored opens whole, and what a later one stored is refused."""

import json
import shutil

import pytest

from elicitation_core import InputError
from elicitation_core.report.record import record
from elicitation_core.workshop.events import FORMAT
from elicitation_core.workshop.seats import HOST
from elicitation_core.workshop.store import Store, read_session
from tests.formats.freeze import FOLDER

# A release may work these out afresh.
DERIVED = {"software", "format", "evidence", "facts", "checksum"}


def assert_holds(opened, stored):
    """Everything that was stored is still there, whatever has been added since."""
    if isinstance(stored, dict):
        for key in stored.keys() - DERIVED:
            assert_holds(opened[key], stored[key])
    elif isinstance(stored, list):
        for pair in zip(opened, stored, strict=True):
            assert_holds(*pair)
    else:
        assert opened == (pytest.approx(stored, rel=1e-12) if type(stored) is float else stored)


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_the_example_of_each_format_opens_whole(version, tmp_path):
    shutil.unpack_archive(FOLDER / f"format-{version}.zip", tmp_path)
    store = Store(tmp_path)
    assert store.workshops and not store.damaged
    for name, workshop in dict(store.workshops).items():
        backup, session = (tmp_path / f"{name}.{kind}.json" for kind in ("backup", "session"))
        restored = store.restore(backup.read_bytes())
        for opened in (workshop, restored):
            assert_holds(
                opened.backup(HOST).model_dump(mode="json"), json.loads(backup.read_bytes())
            )
        for found in (workshop.session(HOST), restored.session(HOST), read_session(session)):
            assert_holds(found.model_dump(mode="json"), json.loads(session.read_bytes()))
        assert record(read_session(session)).sections
    store.close()


@pytest.mark.parametrize("kind", ["session", "backup"])
def test_a_file_from_a_newer_release_is_refused(kind, tmp_path):
    path = tmp_path / "newer.json"
    path.write_text(json.dumps({"kind": f"shelf-workshop {kind}", "format": FORMAT + 1, "new": 1}))
    with pytest.raises(InputError, match=r"written by a newer release .* Upgrade"):
        read_session(path)
