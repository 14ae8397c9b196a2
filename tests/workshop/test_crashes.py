"""No acknowledged judgement is lost or doubled, however the process ends."""

import multiprocessing
import os
import random
import threading
import time
from collections import Counter
from itertools import count

import pytest

from shelf_workshop.workshop.service.live import Workshop
from tests.meeting import AGREEING, Meeting

pytestmark = pytest.mark.skipif(os.name != "posix", reason="It needs fork and kill -9.")


def send(meeting, name):
    expert = name.split()[0]
    # Long enough to take several blocks on the disk.
    meeting.submit(expert, meeting.standard, AGREEING[0], f"{name}:{'.' * 4900}", command_id=name)


def write_for_ever(folder, life, receipts):
    meeting = Meeting(Workshop(folder))

    def write(expert):
        for number in count():
            os.write(receipts, f"sent {expert} {life} {number}\n".encode())
            send(meeting, f"{expert} {life} {number}")
            os.write(receipts, f"saved {expert} {life} {number}\n".encode())

    for expert in meeting.experts:
        threading.Thread(target=write, args=[expert]).start()


@pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork")
@pytest.mark.parametrize("kills", [10, pytest.param(100, marks=pytest.mark.soak)])
def test_killing_the_process_during_concurrent_writes(store, meeting, kills):
    folder, delays, sent = (
        store.path / meeting.until("individual").workshop.id,
        random.Random(1),
        [],
    )
    for life in range(kills):
        reader, writer = os.pipe()
        process = multiprocessing.get_context("fork").Process(
            target=write_for_ever, args=(folder, life, writer)
        )
        process.start()
        os.close(writer)
        with os.fdopen(reader) as receipts:
            lines = [receipts.readline() for _ in range(6)]
            time.sleep(delays.uniform(0, 0.02))
            process.kill()
            lines += receipts.readlines()
        process.join()
        told = [line.strip().split(" ", 1) for line in lines]
        reopened = Meeting(Workshop(folder))
        assert {name for what, name in told if what == "saved"} <= reopened.state.commands
        # A page that heard nothing sends its command again, and so may one that did.
        sent += (again := [name for what, name in told if what == "sent"])
        for name in again:
            send(reopened, name)
    histories = Workshop(folder).state.elicitations[meeting.standard].answers.values()
    kept = Counter(answer.rationale.partition(":")[0] for h in histories for answer in h.versions)
    assert kept == dict.fromkeys(sent, 1)
