import pytest

from shelf_workshop.workshop.meeting.seats import HOST
from shelf_workshop.workshop.service.store import Store
from tests.appraisal import Appraisal


@pytest.fixture(scope="session")
def concluded(tmp_path_factory):
    """The eight-quantity appraisal: its session, and a backup for tests that change it."""
    store = Store(tmp_path_factory.mktemp("concluded"))
    meeting = Appraisal.concluded(store)
    yield meeting.session(), meeting.workshop.backup(HOST).model_dump_json().encode()
    store.close()


@pytest.fixture
def appraisal(store, concluded):
    return Appraisal(store.restore(concluded[1]))
