import gc
import os

import pytest
from hypothesis.internal.conjecture import providers

from shelf_workshop.workshop.service.store import Store
from tests.meeting import Meeting
from tests.server import Server

# Hypothesis also draws the constants of whichever of our modules a worker has imported, so that
# even seeded examples would differ from run to run.
providers._get_local_constants = providers.Constants


def pytest_collection_finish():
    """Everything that is loaded by now lasts, so the garbage collector need not search it."""
    gc.freeze()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI everything is installed, so a skipped test is a failure."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"A test may not be skipped in CI: {report.longrepr}"
    return report


@pytest.fixture
def store(tmp_path):
    opened = Store(tmp_path / "sessions")
    yield opened
    opened.close()


@pytest.fixture
def meeting(store):
    """The veterans' workshop, prepared, with four experts who have joined."""
    return Meeting.prepared(store)


@pytest.fixture
def start_server(tmp_path):
    servers = []

    def start(command="serve", *options):
        servers.append(Server(command, tmp_path, *options))
        return servers[-1]

    yield start
    for server in servers:
        server.finish()
