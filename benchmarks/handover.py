"""Time, size and peak memory of the exports of an appraisal with eight curves, over 40 years."""

import resource
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from shelf_workshop.documents.exports import write_export
from shelf_workshop.workshop.commands import data
from shelf_workshop.workshop.service.live import Workshop
from shelf_workshop.workshop.service.store import Store
from tests.appraisal import LIFE_TABLE, Appraisal

MOST_WORKBOOK_MB = 10
# By the number of draws. Ten thousand draws of some 200 models take 160 MB by themselves.
MOST_PEAK_MB = {1000: 500, 10_000: 700}
CASES = [(name, n) for name in ("workbook.xlsx", "draws.csv", "curves.csv") for n in (1000, 10_000)]


def export(folder: Path, name: str, n: int) -> None:
    """Make one file in a process that has loaded the whole server, as a real one has."""
    import shelf_workshop.main
    import shelf_workshop.web.server  # noqa: F401

    workshop = Workshop(folder)
    seat = workshop.state.seat("facilitator")
    among = workshop.curve_set(seat)
    curve = among.pairs[0].part
    options = {"n": str(n), "quantity": curve.quantity.id, "model": curve.usual}
    with tempfile.TemporaryFile() as out:
        start = time.perf_counter()
        write_export(name, workshop, seat, options, out, lambda _: None)
        seconds, size = time.perf_counter() - start, out.seek(0, 2) / 1e6
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
    models = sum(len(curve.models) for curve in among.curves)
    print(
        f"{name:>14}{len(among.curves):>8}{models:>8}{n:>8,}"
        f"{seconds:>8.1f} s{size:>8.2f} MB{peak:>7.0f} MB"
    )
    assert peak < MOST_PEAK_MB[n]
    assert size < MOST_WORKBOOK_MB or (name, n) != CASES[0]


def prepare(folder: Path) -> Path:
    store = Store(folder)
    meeting = Appraisal.prepared(store)
    meeting.lead(data.set_life_table(LIFE_TABLE))
    meeting.until("record").choose_all_models(40)
    store.close()
    return folder / meeting.workshop.id


def main() -> None:
    print(
        f"\n{'file':>14}{'curves':>8}{'models':>8}{'draws':>8}{'time':>10}{'size':>11}{'peak':>10}",
        flush=True,
    )
    with tempfile.TemporaryDirectory() as folder:
        # A process inherits its parent's peak, so the parent does no work.
        with ProcessPoolExecutor(1) as pool:
            workshop = pool.submit(prepare, Path(folder)).result()
        for name, n in CASES:
            subprocess.run(
                [sys.executable, "-m", __spec__.name, workshop, name, str(n)], check=True
            )


if __name__ == "__main__":
    if sys.argv[1:]:
        export(Path(sys.argv[1]), sys.argv[2], int(sys.argv[3]))
    else:
        main()
