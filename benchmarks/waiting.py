"""What a user waits for: every page, download and command, on workshops of three sizes.

Each figure is CPU time, in units of the CPU time of importing NumPy, scipy.stats and pandas. The
meeting's pages are timed as it is played. Everything else is timed in a fork of the server's
process, so that nothing gains from the work that was timed before it.
"""

import compileall
import gc
import json
import logging
import os
import shutil
import subprocess
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

import anyio
import numpy as np
import scipy.stats  # noqa: F401

import shelf_workshop.web.server  # noqa: F401
from benchmarks.starting import BASELINE, cpu_seconds
from elicitation_core import Arm
from shelf_workshop import main as app
from shelf_workshop.demo import colon
from shelf_workshop.documents.exports import ATTACHMENT, EXPORTS
from shelf_workshop.files.shelf_panels import layouts_for
from shelf_workshop.pages import expert
from shelf_workshop.pages.console import frame, model, setup
from shelf_workshop.pages.console.model import choice, results
from shelf_workshop.site import Site
from shelf_workshop.web.downloads import Downloads
from shelf_workshop.workshop.commands import comparators, data, later_cuts, reporting
from shelf_workshop.workshop.commands import setup as setting_up
from shelf_workshop.workshop.meeting.curve_reviews import reviewed_horizon
from shelf_workshop.workshop.meeting.seats import HOST
from shelf_workshop.workshop.queries.curve_set import recorded
from shelf_workshop.workshop.questions.comparisons import TrialArm
from shelf_workshop.workshop.questions.datasets import TrialPart
from shelf_workshop.workshop.questions.quantities import Survival
from shelf_workshop.workshop.service.store import SeatHolder, Store
from tests.appraisal import LIFE_TABLE, Appraisal
from tests.meeting import General, Meeting
from tests.pages.conftest import Page

REPORTS = ("record.docx", "record.html", "report.docx --short", "slides.pptx", "figures.zip")
PROGRAM = sys.executable, "-m", "shelf_workshop"
Seconds = dict[str, float]


def cpu(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def cpu_in_fork(work: Callable[[], object]) -> float:
    """Return the CPU time of some work, and leave this process's caches as they were."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            os.write(writing, str(cpu(work)).encode())
        except Exception:
            traceback.print_exc()
        os._exit(0)
    os.close(writing)
    os.waitpid(child, 0)
    with os.fdopen(reading) as pipe:
        return float(pipe.read())


class Server:
    """One workshop's pages and downloads, without a browser."""

    def __init__(self, store: Store) -> None:
        self.store, self.site = store, Site(store, "http://127.0.0.1:8501")
        (self.workshop,) = store.workshops.values()
        # Streamlit warns at every page that it has no server, and AppTest cannot set cookies.
        logging.disable(logging.WARNING)
        app.identify = lambda _: app.identify.holder

    def page(self, seat: str, section: str = "", **query: str) -> None:
        state = self.workshop.state
        if seat == "host":
            Page(self.site, SeatHolder(None, HOST))
        else:
            held = state.seat(state.present[0] if seat == "expert" else seat)
            Page(self.site, SeatHolder(self.workshop, held), section, **query)

    def download(self, name: str, options: dict[str, str]) -> None:
        downloads = Downloads(self.store)
        asked = name, self.workshop, self.workshop.state.seat("facilitator"), options
        get = downloads.write_to_temporary_file if EXPORTS[name].is_large else downloads.get
        anyio.run(get, *asked, lambda _: None)

    def choosing(self) -> Seconds:
        """Open the Model page and accept every proposal, at the horizon that the page offers."""
        shown = (review.shown for review in self.workshop.state.curve_reviews.values())
        choose = partial(Meeting(self.workshop).choose_all_models, reviewed_horizon(shown).horizon)
        return {
            "Model, before any choice": cpu(partial(self.page, "facilitator", "model")),
            "Choosing every model at once": cpu(choose),
        }

    def waits(self) -> Iterator[tuple[str, Callable[[], None]]]:
        """Yield every page and download of a finished workshop, or those of its later data cut."""
        state, console = self.workshop.state, partial(partial, self.page, "facilitator")
        if state.later_cuts:
            yield "Afterwards: a later cut", console("afterwards")
            for name in (name for name in EXPORTS if name.startswith("addendum")):
                yield name, partial(self.download, name, {"cut": next(iter(state.later_cuts))})
            return
        for name, (title, _) in frame.SECTIONS.items():
            yield title, console(name)
        for name, page in setup.PAGES.items():
            yield f"Set-up: {page.tab}", console("setup", setup=name)
        yield "Afterwards: pools", console("afterwards", after="pools")
        tabs = {"part": model.PARTS | model.BAYES, "step": choice.STEPS, "results": results.TABS}
        for place, titles in tabs.items() if state.datasets else ():
            for name in list(titles)[1:]:
                yield f"Model: {titles[name]}", console("model", **{place: name})
        for name, (title, _) in expert.SECTIONS.items():
            yield f"Expert: {title}", partial(self.page, "expert", name)
        yield "Shared screen", partial(self.page, "screen")
        yield "Host", partial(self.page, "host")
        for name, options in self._downloads():
            yield name, partial(self.download, name, options)

    def _downloads(self) -> Iterator[tuple[str, dict[str, str]]]:
        state = self.workshop.state
        first = state.quantities[0]
        options = {"quantity": first.id, "expert": state.present[0]}
        options["layout"] = next(iter(layouts_for(first.method)))
        absent = ("addendum", "study", "joint-samples", ATTACHMENT)
        if first.survival:
            selection = next(iter(recorded(state, None).values()))
            options |= {"data": first.survival.dataset, "model": selection[2][0], "n": "1000"}
        else:
            absent += ("workbook", "draws", "curves", "bayesian", "trial")
        return ((name, options) for name in EXPORTS if not name.startswith(absent))


class Watched(Meeting):
    """A meeting that keeps the longest wait at each kind of step of its first and last quantity."""

    def __init__(self, workshop) -> None:
        super().__init__(workshop)
        self.seconds: Seconds = {}

    def keep(self, name: str, work: Callable[[], object]) -> None:
        self.seconds[name] = max(cpu(work), self.seconds.get(name, 0))

    def watch(self) -> None:
        step, order = self.state.step, self.state.order
        if step.quantity in (None, order[0], order[-1]):
            for seat in ("facilitator", "screen", "expert"):
                self.keep(f"Meeting: {step.stage.name}", partial(self.server.page, seat))

    def curves_for(self, *arguments, **options):
        start = time.process_time()
        curves = super().curves_for(*arguments, **options)
        name = "Meeting: preparing the curves for review"
        self.seconds[name] = max(time.process_time() - start, self.seconds.get(name, 0))
        return curves

    def next(self) -> None:
        self.watch()
        super().next()

    def choose_all_models(self, horizon=40) -> None:
        shutil.copytree(self.server.store.path, self.server.store.path.with_name("unchosen"))
        self.seconds |= self.server.choosing()


class Small(Watched, General):
    """Three experts and one proportion."""

    @classmethod
    def concluded(cls, store: Store):
        return cls.about(store).until("record")


class Colon(Watched, Appraisal):
    """Five experts and the eight curves of the colon trial."""

    later = staticmethod(partial(colon.trial, None))


class Large(Watched, Appraisal):
    """Twenty experts, and twelve curves from a simulated trial of 2,400 patients."""

    @staticmethod
    def later(cut: float = 6) -> Iterator[TrialPart]:
        random = np.random.default_rng(1)
        for subgroup, scale in (("Favourable", 6), ("Intermediate", 5), ("Poor", 4.5)):
            parts = {endpoint: {} for endpoint in colon.ENDPOINTS.values()}
            for arm, gain in (("Control", 1), ("Treated", 1.2)):
                death = scale * gain * random.weibull(1.1, 400)
                relapse = np.minimum(death, 3 * scale * gain * random.weibull(0.8, 400))
                lost = random.uniform(2, 9, 400)
                for endpoint, arms in parts.items():
                    times = relapse if endpoint.ends_at_death else death
                    arms[arm] = Arm(np.minimum(times, lost), times <= lost).cut(cut)
            ages = {colon.AGE: tuple(random.normal(62, 8, 400).round()), colon.SEX: ("male",) * 400}
            for endpoint, arms in parts.items():
                yield TrialPart(arms, endpoint, subgroup, dict.fromkeys(arms, ages))

    @classmethod
    def concluded(cls, store: Store):
        self = cls(store.create("Simulated", fictional=True))
        self.lead(data.add_trial("Simulated trial", "years", *cls.later(3)))
        self.lead(
            comparators.name_comparator(self.trial, TrialArm(trial=self.trial, arm="Control"))
        )
        cells = [
            Survival(dataset=facts.digest, arm=arm.name, time_unit="years", target=8)
            for facts in self.state.datasets.values()
            for arm in facts.arms
        ]
        self.lead(setting_up.add_cells(cells))
        self.lead(setting_up.choose_scenarios(dict.fromkeys(self.state.order, 2)))
        self.lead(data.set_life_table(LIFE_TABLE))
        for number in range(20):
            self.invite(f"Fictional {number}")
        self.until("record").choose_all_models()
        return self

    def usual_values(self, quantity, expert=0):
        survival = self.state.elicitations[quantity].quantity.survival
        middle = 22 + 5 * (survival.arm == "Treated") - 8 * survival.endpoint.ends_at_death
        return [middle + expert % 7 - 3 + step for step in (-9, -3, 0, 3, 11)]


WORKSHOPS = {"Appraisal": Colon, "Small": Small, "Large": Large}


def in_new_process(*arguments: object) -> Seconds:
    command = [sys.executable, "-m", __spec__.name, *map(str, arguments)]
    return json.loads(subprocess.check_output(command))


def time_waits(server: Server) -> Seconds:
    return {name: cpu_in_fork(work) for name, work in server.waits()}


def played(name: str, folder: Path) -> Seconds:
    """Play a workshop, and save copies of it as it was before and after any later data cut."""
    store = Store(folder / "live")
    kind = WORKSHOPS[name]
    kind.server = property(lambda _: Server(store))
    meeting = kind.concluded(store)
    meeting.keep("Sending the record to the experts", partial(meeting.lead, reporting.send_draft()))
    shutil.copytree(store.path, folder / "finished")
    is_timed = name == "Appraisal"
    seconds = meeting.seconds | (time_waits(meeting.server) if is_timed else {})
    if meeting.state.datasets:
        meeting.lead(later_cuts.add_cut(meeting.trial, "Final", "years", *meeting.later()))
        shutil.copytree(store.path, folder / "later")
        seconds |= time_waits(meeting.server) if is_timed else {}
    return seconds


def reopened(folder: Path) -> Seconds:
    start = time.process_time()
    store = Store(folder)
    return {"Reopening the workshop": time.process_time() - start} | time_waits(Server(store))


def commands(folder: Path) -> Seconds:
    (workshop,) = (path for path in (folder / "finished").iterdir() if path.is_dir())
    seconds = {}
    for output in (*REPORTS, *(["workbook.xlsx"] if (folder / "later").exists() else [])):
        file, *options = output.split()
        arguments = "report", workshop, "-o", folder / file, *options
        seconds[f"report -o {output}"] = cpu_seconds([*PROGRAM, *map(str, arguments)])
    return seconds


def main() -> None:
    # An installed package has its bytecode, as the libraries in the unit do.
    for package in ("app", "elicitation_core"):
        compileall.compile_dir(Path(__file__).parent.parent / package, quiet=1)
    units, columns = [], {}
    for name in sys.argv[1:] or WORKSHOPS:
        units += [cpu_seconds([sys.executable, "-c", BASELINE]) for _ in range(3)]
        with tempfile.TemporaryDirectory() as temporary:
            folder = Path(temporary)
            live, cold = in_new_process("--play", name, folder), {}
            for stage in ("later", "finished"):
                if (folder / stage).exists():
                    cold |= in_new_process("--reopen", folder / stage)
            if name == "Appraisal":
                cold |= in_new_process("--choose", folder / "unchosen")
            cold |= commands(folder)
        columns |= {name: live, "restarted": cold} if name == "Appraisal" else {name: live | cold}
    unit = median(units)
    rows = {row for seconds in columns.values() for row in seconds}
    print(f"\n{f'In units of {unit:.2f} s':44}", *(f"{name:>10}" for name in columns))
    for row in sorted(rows, key=lambda row: -max(s.get(row, 0) for s in columns.values())):
        cells = (f"{s[row] / unit:10.2f}" if row in s else f"{'':10}" for s in columns.values())
        print(f"{row:44}", *cells)


if __name__ == "__main__":
    # As the server does, once it has loaded.
    gc.freeze()
    match sys.argv[1:]:
        case "--play", name, folder:
            print(json.dumps(played(name, Path(folder))))
        case "--reopen", folder:
            print(json.dumps(reopened(Path(folder))))
        case "--choose", folder:
            print(json.dumps(Server(Store(Path(folder))).choosing()))
        case _:
            main()
