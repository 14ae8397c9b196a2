"""The Classical Model against Anduryl, on the TU Delft studies. Reading the files is not timed."""

import json
import os
import subprocess
import sys
from pathlib import Path

import elicitation_core as ec
from benchmarks.survival import typical
from elicitation_core.scoring.classical import standard_five
from elicitation_core.scoring.engine import Engine
from elicitation_core.scoring.validation import without_seeds

ROOT = Path(__file__).parent.parent
FOLDER = Path(os.environ.get("REAL_FILES", ROOT.parent / "shared" / "files")) / "excalibur"
ROBUST = "Erupt_forecast_factors"


def main(peers_python: str) -> None:
    listed = json.loads((ROOT / "tests" / "reference" / "classical.json").read_text())["studies"]
    files = {
        name: [str(FOLDER / file) for file in study["files"]] for name, study in listed.items()
    }
    if not FOLDER.exists():
        print("\nThe TU Delft studies are not here: set REAL_FILES to the folder that holds them.")
        return
    command = [peers_python, "-Wignore", Path(__file__).with_name("anduryl_worker.py")]
    request = json.dumps([list(files.values()), files[ROBUST]])
    theirs = json.loads(subprocess.check_output(command, input=request, text=True))
    studies = {name: ec.read_excalibur(*pair) for name, pair in files.items()}
    jobs = (
        (
            "Five decision makers, 20 studies",
            lambda: list(map(standard_five, studies.values())),
            15,
        ),
        (
            "Leaving out up to two seeds",
            lambda: without_seeds(Engine(studies[ROBUST]), "global", None, 2),
            30,
        ),
    )
    print(f"\n{'':34}{'ours':>10}{'Anduryl':>11}{'ratio':>8}{'target':>8}")
    for (name, work, target), peer in zip(jobs, theirs, strict=True):
        ours = typical(work)
        print(f"{name:34}{1e3 * ours:7.0f} ms{1e3 * peer:8.0f} ms{peer / ours:7.0f}x{target:7}x")


if __name__ == "__main__":
    main(sys.argv[1])
