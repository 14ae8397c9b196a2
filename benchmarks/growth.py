"""How opening a workshop and writing its record grow with its size."""

import tempfile
import time
from pathlib import Path

from shelf_workshop.documents.exports import download
from shelf_workshop.workshop.commands import setup
from shelf_workshop.workshop.questions.scales import PROPORTION
from shelf_workshop.workshop.service.live import Workshop
from shelf_workshop.workshop.service.store import Store
from tests.meeting import General

SIZES = ((6, 5), (6, 50), (60, 5), (60, 50))


def timings(store: Store, experts: int, quantities: int) -> tuple[int, float, float]:
    meeting = General.about(store, experts=experts)
    for number in range(1, quantities):
        meeting.lead(setup.define_quantity(PROPORTION, f"Quantity {number}", "Defined."))
    seat = meeting.until("record").state.seat("facilitator")
    start = time.perf_counter()
    workshop = Workshop(store.path / meeting.workshop.id)
    workshop.view(seat)
    opened = time.perf_counter()
    download("record.docx", workshop, seat, {})
    return workshop.state.seq, opened - start, time.perf_counter() - opened


def main() -> None:
    print(
        f"\n{'experts':>8}{'quantities':>12}{'events':>8}{'opening':>10}"
        f"{'per event':>11}{'record':>10}"
    )
    with tempfile.TemporaryDirectory() as folder:
        store = Store(Path(folder))
        timings(store, 3, 1)
        for size in SIZES:
            events, opening, writing = timings(store, *size)
            print(
                f"{size[0]:8}{size[1]:12}{events:8}{opening:8.2f} s{1e6 * opening / events:8.0f} µs"
                f"{writing:8.1f} s"
            )
        store.close()


if __name__ == "__main__":
    main()
