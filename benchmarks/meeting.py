"""A live meeting against a bare Streamlit page, with a crowd of light clients on loopback."""

import asyncio
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import psutil

from shelf_workshop.workshop.commands import meeting as moves
from shelf_workshop.workshop.commands import setup
from shelf_workshop.workshop.events import Place
from shelf_workshop.workshop.service.store import SeatHolder, Store
from tests.crowd import Client
from tests.meeting import Meeting
from tests.server import Server

REPEATS, IDLE_SECONDS = 5, 20
LABELS = ("Lower limit", "Upper limit", "Median", "Lower quartile", "Upper quartile")


def panel(store: Store, experts: int, stage: str) -> list[str]:
    """The facilitator's token, the screen's, and then the experts'."""
    meeting = Meeting.prepared(store, [f"Fictional {n}" for n in range(experts)])
    meeting.lead(setup.remove_quantity(meeting.test))
    meeting.until("individual")
    if stage == "reveal":
        for n, expert in enumerate(meeting.experts):
            values = [value + n / 10 for value in (3, 9, 12, 15, 22)]
            meeting.submit(expert, meeting.standard, values)
        meeting.lead(moves.move(Place(step=f"hazard:{meeting.standard}")))
        meeting.until("reveal", meeting.standard)
    seats = map(meeting.state.seat, ["facilitator", "screen", *meeting.experts])
    return [store.token(SeatHolder(meeting.workshop, seat)) for seat in seats]


@contextmanager
def serving(folder: Path, *program: str) -> Iterator[Server]:
    server = Server("serve", folder, program=(sys.executable, "-m", *program))
    try:
        yield server
    finally:
        server.finish()


async def seated(url: str, tokens: list[str], follow: bool = True) -> list[Client]:
    clients = [await Client(url, token).open(follow) for token in tokens]
    await asyncio.sleep(1)
    return clients


async def leave(clients: list[Client]) -> None:
    await asyncio.gather(*(client.close() for client in clients))


async def reveal(url: str, tokens: list[str]) -> float:
    """From the press to the last screen's and expert's finished page."""
    lead, *room = clients = await seated(url, tokens)
    runs, start = [client.runs for client in room], time.perf_counter()
    await lead.press("Reveal the judgements")
    for _ in range(6000):
        if all(client.runs > before for client, before in zip(room, runs, strict=True)):
            break
        await asyncio.sleep(0.01)
    assert all(client.sees("Each bar runs") for client in room)
    await leave(clients)
    return max(client.finished for client in room) - start


async def rerun(url: str, clients: int) -> float:
    crowd, start = await seated(url, [""] * clients, follow=False), time.perf_counter()
    await asyncio.gather(*(client.run() for client in crowd))
    await leave(crowd)
    return max(client.finished for client in crowd) - start


async def typing(url: str, bare_url: str, token: str) -> dict[str, list[float]]:
    """For each field: the time to the picture, to the whole form, and of the bare page's rerun."""
    (expert,), (bare,) = await seated(url, [token]), await seated(bare_url, [""], follow=False)
    await expert.fill(LABELS[0], 3)
    found = {}
    for label, value in zip(LABELS[1:], (22, 12, 9, 15), strict=True):
        times = []
        for n in range(60):
            start = time.perf_counter()
            await expert.fill(label, f"{value + n / 100:.2f}")
            await asyncio.sleep(0.02)
            then = time.perf_counter()
            await bare.fill("Value", n)
            times.append((expert.pictured - start, expert.finished - start, bare.finished - then))
            await asyncio.sleep(0.02)
        found[label] = list(map(median, zip(*times, strict=True)))
    assert expert.sees("A bet")
    await leave([expert, bare])
    return found


async def idle(server: Server, tokens: list[str]) -> float:
    clients, process = await seated(server.url, tokens), psutil.Process(server.process.pid)
    process.cpu_percent()
    await asyncio.sleep(IDLE_SECONDS)
    used = process.cpu_percent()
    await leave(clients)
    return used


def row(name: str, ours: float, bare: float, target: float | None = None) -> None:
    limit = f"{target:7}x" if target else ""
    print(f"{name:34}{1e3 * ours:7.1f} ms{1e3 * bare:8.1f} ms{ours / bare:7.2f}x{limit}")


def main() -> None:
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        store = Store(Path(one) / "sessions")
        panels = {n: [panel(store, n, "reveal") for _ in range(REPEATS)] for n in (15, 60)}
        answering = panel(store, 60, "individual")
        store.close()
        with (
            serving(Path(one), "shelf_workshop") as app,
            serving(Path(other), "benchmarks.bare_page") as bare,
        ):
            print(f"\n{'':34}{'ours':>10}{'bare page':>11}{'ratio':>8}{'at most':>8}")
            for experts, meetings in panels.items():
                ours, theirs = [], []
                for tokens in meetings:
                    ours.append(asyncio.run(reveal(app.url, tokens)))
                    theirs.append(asyncio.run(rerun(bare.url, len(tokens))))
                row(f"The reveal, {experts} experts", median(ours), median(theirs), 2)
            timed = asyncio.run(typing(app.url, bare.url, answering[2]))
            for label, (picture, form, peer) in timed.items():
                row(f"{label}, to the picture", picture, peer, 1.5)
                row("  and to the whole form", form, peer)
            print(f"Sixty idle experts use {asyncio.run(idle(app, answering)):.1f}% of one core.")


if __name__ == "__main__":
    main()
