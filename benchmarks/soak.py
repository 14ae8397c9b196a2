"""Twenty minutes of a busy meeting, to see whether the server's memory levels off."""

import asyncio
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import psutil

from benchmarks.meeting import leave, panel, seated, serving
from shelf_workshop.workshop.service.store import Store
from tests.crowd import Client
from tests.server import Server

# The most that the last quarter may stand above the one before it.
MOST_GROWTH = 0.03


async def busy(server: Server, tokens: list[list[str]], minutes: float) -> list[float]:
    """Each second, five experts type, five look at a reveal, and one reloads their page."""
    typists, watchers = [await seated(server.url, own[2:]) for own in tokens]
    lead = await Client(server.url, tokens[1][0]).open(follow=True)
    await lead.press("Reveal the judgements")
    for typist in typists:
        await typist.fill("Lower limit", 3)
    process, memory, end = psutil.Process(server.process.pid), [], time.monotonic() + 60 * minutes
    while time.monotonic() < end:
        turn = 5 * len(memory) % len(typists)
        await asyncio.gather(
            *(t.fill("Upper limit", 20 + len(memory) / 100) for t in typists[turn : turn + 5]),
            *(watcher.run() for watcher in watchers[turn : turn + 5]),
            asyncio.sleep(1),
        )
        await watchers[turn].close()
        watchers[turn] = await Client(server.url, tokens[1][2 + turn]).open(follow=True)
        memory.append(process.memory_info().rss / 2**20)
    await leave([lead, *typists, *watchers])
    return memory


def main(minutes: float = 20) -> None:
    with tempfile.TemporaryDirectory() as folder:
        store = Store(Path(folder) / "sessions")
        tokens = [panel(store, 30, stage) for stage in ("individual", "reveal")]
        store.close()
        with serving(Path(folder), "shelf_workshop") as server:
            memory = asyncio.run(busy(server, tokens, minutes))
    size = len(memory) // 4
    quarters = [median(memory[i * size : (i + 1) * size]) for i in range(4)]
    print("Megabytes in each quarter:", *(f"{quarter:.0f}" for quarter in quarters))
    if quarters[3] > (1 + MOST_GROWTH) * quarters[2]:
        sys.exit("Memory was still growing.")


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
